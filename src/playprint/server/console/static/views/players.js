// The list of players, searched and paged by the server.

import { get } from "../shared/api.js";
import { fill, html, notice, table, tableRow } from "../shared/dom.js";
import { count, counted, inWords } from "../shared/format.js";
import { NAME_LENGTH, nameField, shownName } from "../shared/names.js";

const PAGE = 50;
const TYPING_MS = 200; // without a key, after which the search is sent

/** What is kept of a player, each with its singular. */
export const RECORDS = {
  strokes: "stroke",
  decisions: "decision",
  episodes: "episode",
  tracks: "track",
  matches: "match",
};

const COLUMNS = [
  "Player",
  ["Models", ".wide.muted"],
  ...Object.keys(RECORDS).map((key) => [inWords(key), ".number.wide"]),
  ["Records", ".number"],
];

const addressOf = (name) => `#/player?${new URLSearchParams({ name })}`;
export const playerLink = (name) => html("a", { href: addressOf(name) }, shownName(name));

export function playersView({ query, signal }) {
  const search = nameField(query.get("search") ?? "", {
    id: "search",
    "aria-label": "Search players",
    placeholder: "Search, or type a name",
    maxlength: 2 * NAME_LENGTH,
    "data-focus": matchMedia("(pointer: fine)").matches,
  });
  const list = table(COLUMNS, []);
  list.classList.add("players");
  const rows = list.tBodies[0];
  const state = html("div.grow.muted", { role: "status" });
  const more = html("button", { hidden: true, onclick: () => load(next) }, "Show more");
  let [next, typing, asking] = [null, 0, new AbortController()];

  async function load(after = "") {
    asking.abort();
    const own = (asking = new AbortController());
    const text = search.value.normalize("NFC");
    try {
      const page = await get(
        `/v1/players?${new URLSearchParams({ search: text, after, limit: PAGE })}`,
        own.signal,
      );
      const added = page.players.map(playerRow);
      if (!after) rows.replaceChildren();
      rows.append(...added);
      if (after) added[0]?.querySelector("a").focus();
      next = page.next;
      list.hidden = !rows.rows.length;
      more.hidden = next === null;
      fill(state, listed(rows.rows.length, next !== null, text));
    } catch (error) {
      if (!own.signal.aborted) fill(state, notice("bad", error.message));
    }
  }

  search.addEventListener("input", () => {
    clearTimeout(typing);
    asking.abort();
    more.hidden = true;
    typing = setTimeout(() => {
      history.replaceState(null, "", `#/players?${new URLSearchParams({ search: search.value })}`);
      load();
    }, TYPING_MS);
  });
  signal.addEventListener("abort", () => {
    clearTimeout(typing);
    asking.abort();
  });

  function onsubmit(event) {
    event.preventDefault();
    clearTimeout(typing);
    if (search.value) location.hash = addressOf(search.value);
  }

  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [search, ...rows.querySelectorAll("a")];
    const at = stops.indexOf(event.target);
    if (!step || at < 0 || !stops[at + step]) return;
    event.preventDefault();
    stops[at + step].focus();
  }

  load();
  return html(
    "div.stack",
    { onkeydown },
    html("h1", { tabindex: -1 }, "Players"),
    html(
      "form.stack.close",
      { onsubmit, role: "search" },
      html("div.row", html("div.grow", search), html("button", "Open name")),
      html(
        "p.muted.small",
        "The list has those with stored records. To see a player who is only in a model's file, type the whole name and open it.",
      ),
    ),
    html("section.card.stack.close", list, html("div.row", state, more)),
  );
}

function playerRow(player) {
  const counts = Object.keys(RECORDS).map((key) => player[key]);
  const cells = counts.map((each) => (each ? count(each) : html("span.muted", "–")));
  const total = counts.reduce((a, b) => a + b);
  return tableRow(COLUMNS, [
    playerLink(player.player),
    player.models.join(", "),
    ...cells,
    count(total),
  ]);
}

function listed(shown, hasMore, search) {
  if (shown) return hasMore ? `The first ${counted(shown, "player")}` : counted(shown, "player");
  return search ? "No stored player has this in their name." : "No player has sent anything yet.";
}
