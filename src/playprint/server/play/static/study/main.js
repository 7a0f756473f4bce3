// The study's screens. The server says what comes next, so a reload loses nothing.

import { recall, remember } from "../storage.js";
import { Board, LOOKS } from "./board.js";

const PATIENCE_MS = 15_000; // for an answer, before the server counts as hung
const DRAW = "Draw a path from the blinking ship to its planet.";
const MISSED = "That did not count. Start on the blinking ship, and end on the ringed planet.";
const CHOOSE = "Which path is most similar to the one that you drew?";

const element = (id) => document.getElementById(id);
const letters = [...document.querySelectorAll("[data-letter]")];
const board = new Board(element("scene"));
let participant = null;
let sceneNumber = null;

/** Make a call, with the page held still. If it fails, say so and return nothing. */
async function ask(call, args) {
  document.body.inert = true;
  try {
    const response = await fetch(`../v1/study/${call}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ participant, ...args }),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const answer = await response.json();
    if (response.ok) return warn("") ?? answer;
    if (response.status === 405) return warn("This server runs no study. Start it with playprint play --study.");
    // The answers were erased in another window.
    if (response.status === 409) return await ask("state");
    return warn(`That did not work: ${answer.error}`);
  } catch {
    return warn("The server does not answer. Your earlier answers are safe; try this again.");
  } finally {
    document.body.inert = false;
  }
}

function warn(text) {
  Object.assign(element("trouble"), { textContent: text, hidden: !text });
}

function turnTo(screen) {
  for (const id of ["welcome", "trial", "thanks"]) element(id).hidden = id !== screen;
}

function show(state) {
  if (!state) return;
  const { scene, scenes, paths } = state;
  remember("sessionStorage", "participant", participant);
  turnTo(scene ? "trial" : "thanks");
  sceneNumber = scene?.number;
  element("progress").textContent = `Scene ${sceneNumber} of ${scenes} · ${participant}`;
  element("task").textContent = paths ? CHOOSE : DRAW;
  element("choices").inert = !paths;
  board.show(scene, paths);
  select(null);
}

function select(letter) {
  board.selected = letter;
  for (const button of letters) button.setAttribute("aria-pressed", button.dataset.letter === letter);
  element("confirm").disabled = !letter;
}

function leave() {
  remember("sessionStorage", "participant", null);
  board.show(null);
  element("outcome").textContent = "";
  turnTo("welcome");
}

/** Take the name from the first screen. Returns whether there is one. */
function named() {
  participant = element("participant").value.trim();
  return element("entry").reportValidity();
}

async function exportAnswers() {
  const kept = named() && (await ask("export"));
  if (!kept) return;
  element("outcome").textContent = kept.trials.length ? "Exported." : "Nothing is stored under this name.";
  if (!kept.trials.length) return;
  const href = URL.createObjectURL(new Blob([JSON.stringify(kept)], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "study-answers.json" }).click();
}

async function eraseAnswers() {
  const sure = named() && confirm(`Erase all answers of ${participant}? This cannot be undone.`);
  const done = sure && (await ask("erase"));
  if (done) element("outcome").textContent = done.erased ? "Erased." : "Nothing is stored under this name.";
}

board.ondrawn = async (points) => show(await ask("draw", { scene: sceneNumber, points }));
board.onmissed = () => (element("task").textContent = MISSED);
for (const button of letters) {
  button.style.setProperty("--path", LOOKS[button.dataset.letter].colour);
  button.onclick = () => select(button.dataset.letter);
}
element("confirm").onclick = async () => show(await ask("choose", { scene: sceneNumber, choice: board.selected }));
element("leave").onclick = element("finish").onclick = leave;
element("export").onclick = exportAnswers;
element("erase").onclick = eraseAnswers;
element("entry").onsubmit = async (event) => {
  event.preventDefault();
  if (named()) show(await ask("state"));
};

participant = recall("sessionStorage", "participant");
if (participant) {
  element("participant").value = participant;
  show(await ask("state"));
}
