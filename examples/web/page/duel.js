// Rock, paper, scissors. The opponent counters what it expects, and only then learns the move.

const BEATS = { rock: "scissors", paper: "rock", scissors: "paper" };
const MOVES = Object.keys(BEATS);
const SHOWN_ROUNDS = 20;
const NO_ROUND = { yours: null, theirs: null, result: null };
const FRESH = { state: NO_ROUND, odds: null, won: 0, lost: 0, tied: 0, history: [] };
const MARKS = { won: "W", lost: "L", tied: "–" };

const element = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;
const best = (value) => MOVES.reduce((one, other) => (value(other) > value(one) ? other : one));

export class Duel {
  #memory;

  constructor(memory) {
    this.#memory = memory;
    for (const button of document.querySelectorAll(".moves button")) {
      button.onclick = () => this.#play(button.value);
    }
    addEventListener("keydown", (event) => {
      const move = MOVES.find((name) => name[0] === event.key.toLowerCase());
      if (!move || event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
      element("outcome").scrollIntoView({ block: "nearest" });
      this.#play(move);
    });
  }

  get #game() {
    return { ...FRESH, ...this.#memory.notes };
  }

  begin() {
    show(this.#game);
    element("outcome").textContent = this.#game.history.length
      ? "Welcome back. The opponent remembers your habits."
      : "Your move. Try to be unpredictable.";
  }

  #play(yours) {
    const [{ profile }, game] = [this.#memory, this.#game];
    const odds = profile.predict({ state: game.state });
    // A move wins against what it beats, and loses against what that beats in turn.
    const theirs = best((move) => odds[BEATS[move]] - odds[BEATS[BEATS[move]]]);
    profile.learn({ state: game.state, action: yours });

    const result = yours === theirs ? "tied" : BEATS[yours] === theirs ? "won" : "lost";
    const foreseen = best((move) => odds[move]) === yours;
    const history = [...game.history, { result, foreseen }].slice(-SHOWN_ROUNDS);
    const state = { yours, theirs, result };
    this.#memory.save({ ...game, state, odds, history, [result]: game[result] + 1 });
    show(this.#game);
    element("outcome").textContent =
      `You ${result}, with ${yours} against ${theirs}. It gave your move ${percent(odds[yours])}.`;
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const hand of document.querySelectorAll(".hand")) hand.animate({ scale: [0.8, 1] }, 160);
  }
}

function show({ state, odds, won, lost, tied, history }) {
  const rounds = won + lost + tied;
  element("rounds").textContent = `${rounds} round${rounds === 1 ? "" : "s"} learned`;
  element("won").textContent = won;
  element("lost").textContent = lost;
  for (const side of ["yours", "theirs"]) {
    element(side).setAttribute("href", `#${state[side] ?? "unknown"}`);
  }
  document.querySelector(".table").dataset.result = state.result ?? "";
  for (const row of element("odds").children) {
    const share = odds?.[row.dataset.move];
    row.style.setProperty("--share", share ?? 0);
    row.classList.toggle("played", row.dataset.move === state.yours);
    row.lastElementChild.textContent = odds ? percent(share) : "–";
  }
  const marks = Array.from({ length: SHOWN_ROUNDS }, (_, at) => {
    const result = history[at]?.result;
    const look = { className: result ?? "", textContent: MARKS[result] ?? "" };
    return Object.assign(document.createElement("span"), look);
  });
  element("history").replaceChildren(...marks);
  const foreseen = history.filter((round) => round.foreseen).length;
  element("foreseen").textContent = history.length
    ? `It foresaw ${foreseen} of ${history.length}. Chance is one in three.`
    : "None yet.";
}
