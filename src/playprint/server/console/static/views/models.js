// The served models, and what each could not load or learn.

import { get, modelPath } from "../shared/api.js";
import { fill, html, notice, table } from "../shared/dom.js";
import { count, counted, figure, inWords } from "../shared/format.js";
import { playerLink } from "./players.js";

const LISTED = 20; // names of one list, such as a model's features

export async function modelsView({ signal }) {
  const { models, store_error } = await get("/v1/status", signal);
  return html(
    "div.stack",
    html("h1", { tabindex: -1 }, "Models"),
    store_error && notice("bad", `The store does not answer: ${store_error}`),
    html(
      "div.cards",
      models.map((model) => modelCard(model, signal)),
    ),
  );
}

function modelCard({ name, kind, fit, reload_error, set_aside, partly_learned, faults }, signal) {
  const facts = html("div", html("p.muted", "Counting…"));
  // A summary counts all players, so it is asked for once.
  get(modelPath(name), signal).then(
    (summary) => fill(facts, factList({ ...summary, kind: null, fit: fit.slice(0, 12) })),
    (error) => fill(facts, notice("bad", error.message)),
  );
  return html(
    "section.card.stack.close",
    html("div.row", html("h2", name), html("span.badge", kind)),
    reload_error &&
      notice(
        "bad",
        "A newer file could not be loaded, so the older fit is still served.",
        reload_error,
      ),
    set_aside > 0 &&
      notice(
        "warn",
        `Set aside: ${counted(set_aside, "stored record")} that this fit cannot learn. Nothing is deleted.`,
      ),
    partly_learned > 0 &&
      notice("warn", `Learned without some value: ${counted(partly_learned, "stored record")}.`),
    faults.length > 0 && table(["Reason", ["Records", ".number"]], faults.map(faultRow)),
    facts,
  );
}

function faultRow({ reason, set_aside, records, player, id }) {
  const example = html(
    "p.muted.small",
    `${set_aside ? "Set aside" : "Partly learned"}, such as ${id} of `,
    playerLink(player),
  );
  return [[html("p", reason), example], count(records)];
}

function factList(summary) {
  const facts = Object.entries(summary).map(([key, value]) => [inWords(key), written(value)]);
  return html(
    "dl.facts",
    facts.map(([key, text]) => text && [html("dt", key), html("dd", text)]),
  );
}

function written(value) {
  if (value == null) return "";
  if (typeof value === "number") return figure(value);
  if (typeof value !== "object") return String(value);
  const items = Array.isArray(value)
    ? value.map(written)
    : Object.entries(value).map(
        ([key, each]) => `${key.replaceAll("_", " ")}: ${written(each) || "none"}`,
      );
  return (
    items.slice(0, LISTED).join(", ") +
    (items.length > LISTED ? ` and ${items.length - LISTED} more` : "")
  );
}
