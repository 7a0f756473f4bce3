// The console: finds the view that the address names.

import { start } from "../shared/gate.js";
import { loadView } from "./load.js";
import { modelsView } from "./models.js";
import { playerView } from "./player.js";
import { playersView } from "./players.js";

const VIEWS = {
  "#/": { view: loadView, tab: "#/", title: "Load" },
  "#/models": { view: modelsView, tab: "#/models", title: "Models" },
  "#/players": { view: playersView, tab: "#/players", title: "Players" },
  "#/player": { view: playerView, tab: "#/players", title: "Player" },
};

start((health, signal) => {
  const [path, ...query] = location.hash.split("?");
  const { view, tab, title } = VIEWS[path] ?? VIEWS["#/"];
  document.title = `${title} · playprint`;
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.getAttribute("href") === tab ? "page" : null;
  }
  return view({ health, signal, query: new URLSearchParams(query.join("?")) });
});

addEventListener("keydown", (event) => {
  if (
    event.key !== "/" ||
    event.ctrlKey ||
    event.metaKey ||
    event.target.closest("input, textarea, dialog")
  )
    return;
  event.preventDefault();
  const search = document.querySelector("#search");
  if (search) search.focus();
  else location.hash = "#/players";
});
