// The mouse or finger on the field: which ship it is over, and the stroke that it is drawing.

// How far from a ship's centre it can be picked up: in its radii, but at least in CSS pixels.
const REACH_RADII = 2;
const REACH_PIXELS = { mouse: 20, other: 34 };

export class Pointer {
  /** The ships that can be picked up, as they are on the screen. */
  ships = [];
  /** The ship that is held, rows of [t, x, y], and once it is let go, the seconds it was held. */
  stroke = null;
  /** Called with the stroke when it is let go, and whether the browser broke it off. */
  onrelease = null;

  #view;
  #hover = null;

  constructor(view) {
    this.#view = view;
    const listen = (type, listener) => view.canvas.addEventListener(type, listener);
    listen("pointerdown", (event) => this.#press(event));
    listen("pointermove", (event) => this.#move(event));
    listen("pointerup", (event) => this.#lift(event, false));
    listen("pointercancel", (event) => this.#lift(event, true));
    listen("pointerleave", () => (this.#hover = null));
    // A browser may take a flick for a fling, and then spend the next tap on stopping it.
    listen("touchstart", (event) => event.cancelable && event.preventDefault());
    listen("contextmenu", (event) => event.preventDefault());
  }

  /** The id of the ship that is held, or else of the one under the mouse. */
  get focus() {
    return this.stroke?.ship ?? (this.#hover && this.#shipAt(this.#hover)?.id) ?? null;
  }

  /** Let go of the ship, leaving it with what was drawn so far. */
  drop() {
    if (this.stroke) this.#lift({ pointerId: this.stroke.pointerId }, true);
  }

  #press(event) {
    const ship = this.#shipAt(event);
    if (!ship || this.stroke || event.button !== 0) return;
    this.#view.canvas.setPointerCapture(event.pointerId);
    this.stroke = { ship: ship.id, pointerId: event.pointerId, began: event.timeStamp, points: [] };
    this.#move(event);
  }

  #move(event) {
    this.#hover = event.pointerType === "touch" ? null : event;
    if (event.pointerId !== this.stroke?.pointerId) return;
    const { points, began } = this.stroke;
    const [x, y] = this.#view.place(event);
    const [, lastX, lastY] = points.at(-1) ?? [];
    if (x !== lastX || y !== lastY) points.push([(event.timeStamp - began) / 1000, x, y]);
  }

  #lift(event, cancelled) {
    const stroke = this.stroke;
    if (event.pointerId !== stroke?.pointerId) return;
    if (!cancelled) {
      this.#move(event);
      stroke.seconds = (event.timeStamp - stroke.began) / 1000;
    }
    this.stroke = null;
    this.onrelease?.(stroke, cancelled);
  }

  #shipAt(event) {
    const [x, y] = this.#view.place(event);
    const gap = (ship) => Math.hypot(ship.x - x, ship.y - y);
    const least = (REACH_PIXELS[event.pointerType] ?? REACH_PIXELS.other) / this.#view.scale;
    const near = this.ships.filter((ship) => gap(ship) <= Math.max(REACH_RADII * ship.radius, least));
    return near.sort((first, second) => gap(first) - gap(second))[0];
  }
}
