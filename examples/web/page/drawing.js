// The drawing game. Each stroke is first predicted, so the score is fair, and only then learned.

import { Ghost } from "./ghost.js";
import { KeyboardPen, followPointer } from "./pen.js";
import { distance, gap, pathData, randomEnds } from "./strokes.js";

const SHORTEST = 60; // From start to end, in the board's units. Less is a tap or a slip.
const CLEAR_GAIN = 0.1; // A guess that is closer by a smaller share may be luck.
const FADE = { delay: 1200, duration: 800, fill: "forwards" };

const element = (id) => document.getElementById(id);

export class Drawing {
  #memory;
  #stranger;
  #ghost;
  #keyboard;

  constructor(memory) {
    this.#memory = memory;
    this.#stranger = memory.stranger();
    this.#ghost = new Ghost(memory);
    const onEnd = (points) => this.#learn(points);
    this.#keyboard = new KeyboardPen(element("board"), element("preview"), onEnd);
    followPointer(element("board"), (points) => show(points, []), onEnd);
  }

  begin() {
    show([], []);
    this.#next(
      this.#memory.notes.strokes
        ? "Welcome back. The ghost remembers how you draw."
        : "The ghost does not know you yet, so it draws like anyone.",
    );
  }

  #learn(points) {
    const { profile, notes } = this.#memory;
    if (distance(points[0], points.at(-1)) < SHORTEST) {
      show([], []);
      element("verdict").textContent = "That ended where it began. Draw across to the ring.";
      return;
    }
    const ends = { start: points[0].slice(1), goal: points.at(-1).slice(1) };
    const guess = profile.predict(ends);
    const gain = 1 - gap(points, guess) / gap(points, this.#stranger.predict(ends));
    profile.learn({ points });
    this.#memory.save({ strokes: (notes.strokes ?? 0) + 1 });
    show(points, guess);
    this.#next(verdict(notes.strokes, gain));
  }

  #next(news) {
    const [ends, strokes] = [randomEnds(), this.#memory.notes.strokes ?? 0];
    for (const [id, [x, y]] of Object.entries(ends)) {
      element(id).setAttribute("cx", x);
      element(id).setAttribute("cy", y);
    }
    element("strokes").textContent = `${strokes} stroke${strokes === 1 ? "" : "s"} learned`;
    element("verdict").textContent = news;
    this.#keyboard.aim(ends);
    this.#ghost.refresh();
  }
}

function show(points, guess) {
  element("ink").setAttribute("d", pathData(points));
  element("guess").setAttribute("d", pathData(guess));
  // A finished stroke fades, to clear the board for the next.
  element("drawn").getAnimations()[0]?.cancel();
  if (guess.length) element("drawn").animate({ opacity: 0.35 }, FADE);
}

function verdict(earlierStrokes, gain) {
  if (!earlierStrokes) return "Dashed is the ghost's guess, from before it knew you. Draw another.";
  return gain > CLEAR_GAIN
    ? `The ghost's guess, dashed, was ${Math.floor(100 * gain)}% closer than a stranger's.`
    : "The ghost's guess, dashed, was no better than a stranger's. It is still learning.";
}
