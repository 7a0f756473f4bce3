// Opens the two packs, and starts a game on each.

import { Drawing } from "./drawing.js";
import { Duel } from "./duel.js";
import { Memory } from "./memory.js";
import { load } from "./playprint-runtime.mjs";

const [notice, kept] = ["notice", "kept"].map((id) => document.getElementById(id));

async function remember(name) {
  const response = await fetch(`${name}.pack`);
  if (!response.ok) throw new Error(`${name}.pack is missing; build.py writes it`);
  return new Memory(name, await load(await response.arrayBuffer()));
}

function showKept(memories) {
  const kilobytes = Math.ceil(memories.reduce((sum, each) => sum + each.size, 0) / 1000);
  if (memories.some((each) => each.isUnsaved)) {
    kept.textContent = "This browser is not storing anything, so a reload will forget you.";
  } else if (kilobytes) {
    kept.textContent = `What it has learned of you takes ${kilobytes} kB, in this browser alone.`;
  } else {
    kept.textContent = "Nothing. To this page, you are a stranger.";
  }
}

try {
  const memories = await Promise.all(["ghost", "duel"].map(remember));
  const games = [new Drawing(memories[0]), new Duel(memories[1])];
  memories.forEach((memory, at) => {
    memory.addEventListener("save", () => showKept(memories));
    memory.addEventListener("recall", () => {
      games[at].begin();
      showKept(memories);
    });
    memory.recall();
  });
  document.getElementById("forget").onclick = () => memories.forEach((each) => each.forget());
  document.querySelector("main").inert = false;
  notice.hidden = true;
} catch (error) {
  notice.textContent = `The page cannot start: ${error.message}`;
}
