"use strict";

const PLAYERS_AT_A_TIME = matchMedia("(max-width: 700px)").matches ? 3 : 8;

function followContents(nav) {
  const folder = nav.querySelector("details");
  const narrow = matchMedia("(max-width: 900px)");
  const fold = () => (folder.open = !narrow.matches);
  const links = [...nav.querySelectorAll("a")];
  const mark = () => {
    const passed = (link) =>
      document.querySelector(link.hash).getBoundingClientRect().top < innerHeight / 3;
    const current = links.findLast(passed) ?? links[0];
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  };
  narrow.addEventListener("change", fold);
  for (const link of links) link.addEventListener("click", fold);
  addEventListener("scroll", mark, { passive: true });
  fold();
  mark();
}

function findPlayers(gallery) {
  const [search, output, more] = ["input", "output", "button"].map((tag) =>
    gallery.querySelector(tag),
  );
  const list = gallery.querySelector(".portraits");
  const folded = (text) => text.normalize("NFKC").toLowerCase().trim();
  const players = [...list.children].map((card) => ({
    card,
    name: folded(card.querySelector("h3 span").textContent),
    habits: folded(card.querySelector("p").textContent),
  }));
  const leftOut = Number(gallery.dataset.leftOut);
  let most = PLAYERS_AT_A_TIME;
  const show = () => {
    const wanted = folded(search.value);
    // Player 1 comes before player 10, and both before those who merely have the word in a habit.
    const found = [
      ...new Set([
        ...players.filter(({ name }) => name === wanted),
        ...players.filter(({ name }) => name.includes(wanted)),
        ...players.filter(({ habits }) => habits.includes(wanted)),
      ]),
    ];
    const shown = found.slice(0, most).map(({ card }) => card);
    for (const { card } of players) card.hidden = true;
    for (const card of shown) card.hidden = false;
    list.prepend(...shown);
    more.hidden = found.length <= most;
    output.value = found.length
      ? `Showing ${shown.length} of ${found.length.toLocaleString("en")}`
      : "Nobody on this page matches.";
    if (leftOut) output.value += ` (${leftOut.toLocaleString("en")} more are not on this page)`;
  };
  search.addEventListener("input", () => {
    most = PLAYERS_AT_A_TIME;
    show();
  });
  more.addEventListener("click", () => {
    most *= 3;
    show();
  });
  show();
}

function controlReplay(replay) {
  const [svg, button, slider] = ["svg", "button", "input"].map((tag) => replay.querySelector(tag));
  const play = (playing) => {
    if (playing) svg.unpauseAnimations();
    else svg.pauseAnimations();
    button.textContent = playing ? "Pause" : "Play";
  };
  button.addEventListener("click", () => play(svg.animationsPaused()));
  slider.addEventListener("input", () => {
    play(false);
    // At the very end, the replay would have begun again.
    svg.setCurrentTime(Math.min(slider.value, slider.max - 0.01));
  });
  setInterval(() => {
    if (!svg.animationsPaused()) slider.value = svg.getCurrentTime() % slider.max;
  }, 100);
  play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
}

followContents(document.querySelector("nav"));
document.querySelectorAll(".gallery").forEach(findPlayers);
document.querySelectorAll(".replay").forEach(controlReplay);
