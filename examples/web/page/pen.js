// Turns a mouse, a finger or the keyboard into strokes.

import { HEIGHT, WIDTH, pathData } from "./strokes.js";

const MOST_POINTS = 5000; // Over a minute of drawing, and within what the runtime takes.
const BEND_STEP = 0.05; // of a stroke's length
const MOST_BEND = 0.3;
const MOST_WAVES = 5;
const TYPED_POINTS = 60;
const TYPED_SECONDS = 1;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Calls `onMove` with the stroke so far, and `onEnd` with the whole. */
export function followPointer(board, onMove, onEnd) {
  let [pointer, points] = [null, []];
  const add = ({ clientX, clientY, timeStamp }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM().inverse());
    if (points.length >= MOST_POINTS) return;
    points.push([timeStamp / 1000, clamp(x, 0, WIDTH), clamp(y, 0, HEIGHT)]);
    onMove(points);
  };
  // A quick stroke would count as a fling, and the browser would spend the next tap on stopping it.
  board.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  board.onpointerdown = (event) => {
    if (pointer !== null || event.button !== 0) return;
    [pointer, points] = [event.pointerId, []];
    board.setPointerCapture(pointer);
    add(event);
  };
  board.onpointermove = (event) => event.pointerId === pointer && add(event);
  board.onpointerup = board.onpointercancel = (event) => {
    if (event.pointerId !== pointer) return;
    pointer = null;
    board.blur(); // Or any key would bring up the keyboard's stroke.
    if (event.type === "pointerup") onEnd(points);
    else onMove([]);
  };
}

/** A stroke that the arrow keys shape, and that Enter hands to `onEnd`. */
export class KeyboardPen {
  #bend = 3 * BEND_STEP;
  #waves = 1;
  #ends;
  #preview;

  constructor(board, preview, onEnd) {
    this.#preview = preview;
    const keys = {
      ArrowUp: () => this.#reshape(BEND_STEP, 0),
      ArrowDown: () => this.#reshape(-BEND_STEP, 0),
      ArrowRight: () => this.#reshape(0, 1),
      ArrowLeft: () => this.#reshape(0, -1),
      Enter: () => onEnd(this.#points()),
    };
    board.onkeydown = (event) => {
      const action = keys[event.key === " " ? "Enter" : event.key];
      if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action();
    };
  }

  aim(ends) {
    this.#ends = ends;
    this.#reshape(0, 0);
  }

  #reshape(bend, waves) {
    this.#bend = clamp(this.#bend + bend, -MOST_BEND, MOST_BEND);
    this.#waves = clamp(this.#waves + waves, 1, MOST_WAVES);
    this.#preview.setAttribute("d", pathData(this.#points()));
  }

  #points() {
    const [[x, y], goal] = [this.#ends.start, this.#ends.goal];
    const [wayX, wayY] = [goal[0] - x, goal[1] - y];
    return Array.from({ length: TYPED_POINTS }, (_, at) => {
      const time = at / (TYPED_POINTS - 1);
      const along = (1 - Math.cos(Math.PI * time)) / 2;
      const aside = (this.#bend * Math.sin(Math.PI * this.#waves * along)) / Math.sqrt(this.#waves);
      return [
        time * TYPED_SECONDS,
        x + along * wayX + aside * wayY,
        y + along * wayY - aside * wayX,
      ];
    });
  }
}
