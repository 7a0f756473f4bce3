// The ghost's board, on which it draws one sampled stroke after another, at the player's pace.

import { HEIGHT, WIDTH, pathData, randomEnds, until } from "./strokes.js";

const TRAILS = 4;
const REST_SECONDS = 0.5;
const LONGEST_SECONDS = 4; // A slower stroke is sped up, so that there is something to watch.
const PEN_RADIUS = 9;

const [trails, pen] = ["trails", "pen"].map((id) => document.getElementById(id));
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Ghost {
  #memory;
  #frame = 0;

  constructor(memory) {
    this.#memory = memory;
  }

  /** Fills the board with strokes by the profile as it is now, and goes on drawing. */
  refresh() {
    cancelAnimationFrame(this.#frame);
    pen.setAttribute("r", 0);
    for (let drawn = 0; drawn < TRAILS; drawn++) {
      newTrail().setAttribute("d", pathData(this.#sample()));
    }
    if (!stillness.matches) this.#draw();
  }

  #sample() {
    const query = { ...randomEnds(), sample: true, bounds: [0, 0, WIDTH, HEIGHT] };
    return this.#memory.profile.predict(query);
  }

  #draw() {
    const [points, trail, began] = [this.#sample(), newTrail(), performance.now()];
    const seconds = points.at(-1)[0];
    const speed = Math.max(1, seconds / LONGEST_SECONDS);
    const step = () => {
      const elapsed = (performance.now() - began) / 1000;
      if (elapsed > seconds / speed + REST_SECONDS) return this.#draw();
      const drawn = until(points, elapsed * speed);
      const [, cx, cy] = drawn.at(-1);
      trail.setAttribute("d", pathData(drawn));
      Object.entries({ cx, cy, r: PEN_RADIUS }).forEach((pair) => pen.setAttribute(...pair));
      this.#frame = requestAnimationFrame(step);
    };
    step();
  }
}

function newTrail() {
  if (trails.childElementCount >= TRAILS) trails.firstElementChild.remove();
  return trails.appendChild(document.createElementNS(trails.namespaceURI, "path"));
}
