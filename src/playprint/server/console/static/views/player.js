// One player: what is kept, a portrait in each model, export and erase.

import { callOnPlayer, modelPath, post } from "../shared/api.js";
import { fill, html, notice } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { shownName } from "../shared/names.js";
import { confirmErasure, erasureReport } from "./erasure.js";
import { RECORDS, playersView } from "./players.js";
import { portraitCard } from "./portraits.js";

const DOWNLOAD_MS = 60_000; // for which the browser may still read an export

export async function playerView({ health, query, signal }) {
  const name = query.get("name");
  if (!name) return playersView({ query, signal });
  const [kept, messages, portraits] = [
    html("p.muted"),
    html("div.stack.close"),
    html("div.portraits"),
  ];

  async function refresh() {
    const counts = JSON.parse(await callOnPlayer("player", name));
    const parts = Object.entries(RECORDS).filter(([key]) => counts[key]);
    kept.textContent = parts.length
      ? `Stored: ${parts.map(([key, one]) => counted(counts[key], one, key)).join(", ")}.`
      : "No records are stored under this name.";
    drawPortraits(portraits, Object.keys(health.models), name, signal);
  }

  async function erase() {
    if (!(await confirmErasure(name, kept.textContent))) return;
    fill(messages, erasureReport(JSON.parse(await callOnPlayer("erase", name))));
    await refresh();
  }

  function button(selector, text, act) {
    let busy = false;
    async function onclick() {
      if (busy) return;
      busy = true;
      await act().catch((error) => fill(messages, notice("bad", error.message)));
      busy = false;
    }
    return html(selector, { onclick }, text);
  }

  await refresh().catch((error) => fill(messages, notice("bad", error.message)));
  return html(
    "div.stack",
    html(
      "div.row",
      html("div.grow.heading", html("h1", { tabindex: -1 }, shownName(name)), kept),
      button("button", "Export JSON", () => download(name)),
      button("button.danger", "Erase…", erase),
    ),
    messages,
    portraits,
  );
}

async function drawPortraits(element, models, player, signal) {
  const slots = models.map(() => html("div.stack"));
  const rest = html("p.muted", { "aria-busy": "true" }, "Drawing…");
  fill(element, slots, rest);
  const isEmpty = await Promise.all(
    models.map(async (model, at) => {
      try {
        const portrait = await post(`${modelPath(model)}/portraits`, { player }, signal);
        if (!portrait[portrait.kind] && !portrait.in_base_model) return true;
        fill(slots[at], portraitCard(model, portrait));
      } catch (error) {
        fill(slots[at], notice("bad", `${model}: ${error.message}`));
      }
      return false;
    }),
  );
  const empty = models.filter((_, at) => isEmpty[at]);
  rest.removeAttribute("aria-busy");
  fill(rest, empty.length > 0 && `Nothing is known of this player in ${empty.join(", ")}.`);
}

async function download(name) {
  const href = URL.createObjectURL(
    new Blob([await callOnPlayer("export", name)], { type: "application/json" }),
  );
  const stem = [...name.replace(/[^\p{L}\p{N}_-]+/gu, "_")].slice(0, 50).join("");
  html("a", { href, download: `player-${stem}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
