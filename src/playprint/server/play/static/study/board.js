// The paused scene: its blinking ship, the stroke under the pointer, and the three paths.

import { paintBackdrop } from "../backdrop.js";
import { NIGHT, at, caption, circle, faded, fill, outline, traceSmoothly } from "../paint.js";
import { paintCourse, paintStroke } from "../paths.js";
import { paintBonus, paintFocus, paintShip, paintZone } from "../sprites.js";
import { View } from "../view.js";

// The look goes with the letter, so it says nothing of a path's kind. Dashes and the labels' places
// along the paths keep those apart that lie on one another.
export const LOOKS = {
  A: { colour: "#ffffff", dashes: [], along: 0.3 },
  B: { colour: "#ff8df0", dashes: [11, 8], along: 0.5 },
  C: { colour: "#c4ff4d", dashes: [0.01, 8], along: 0.7 },
};
const BLINK_MS = 800; // well under the three flashes a second that can do harm
const MOST_POINTS = 10_000; // the server's limit

export class Board {
  /** The letter of the path that stands out. */
  selected = null;
  /** Called with the rows of [t, x, y] of a stroke from the ship to its planet. */
  ondrawn = null;
  /** Called when a stroke begins or ends somewhere else. */
  onmissed = null;

  #view;
  #backdrop = null;
  #trial = null;
  #stroke = null;

  constructor(canvas) {
    this.#view = new View(canvas);
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#lift(event));
    canvas.addEventListener("pointercancel", (event) => this.#lift(event));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    const frame = (now) => {
      requestAnimationFrame(frame);
      if (this.#trial) this.#paint(now);
    };
    requestAnimationFrame(frame);
  }

  /** Show the server's `scene`, or none. Without `paths`, it can be drawn on. */
  show(scene, paths) {
    this.#stroke = this.selected = this.#trial = null;
    if (!scene) return;
    const ship = scene.snapshot.ships.find(({ id }) => id === scene.ship);
    const planet = scene.snapshot.planets.find(({ colour }) => colour === ship.colour);
    this.#trial = { ...scene, ship, planet, paths };
    this.#paint(performance.now());
  }

  #press(event) {
    if (!this.#trial || this.#trial.paths || this.#stroke || event.button !== 0) return;
    const { ship, start_reach } = this.#trial;
    if (gap(this.#view.place(event), ship) > start_reach) return this.onmissed();
    this.#view.canvas.setPointerCapture(event.pointerId);
    this.#stroke = { pointerId: event.pointerId, began: event.timeStamp, points: [] };
    this.#move(event);
  }

  #move(event) {
    if (event.pointerId !== this.#stroke?.pointerId) return;
    const { points, began } = this.#stroke;
    const [x, y] = this.#view.place(event);
    const [, lastX, lastY] = points.at(-1) ?? [];
    if (points.length === MOST_POINTS || (x === lastX && y === lastY)) return;
    points.push([(event.timeStamp - began) / 1000, x, y]);
  }

  #lift(event) {
    if (event.pointerId !== this.#stroke?.pointerId) return;
    const { points } = this.#stroke;
    const { planet, goal_reach } = this.#trial;
    // As in the game, what is drawn beyond the planet does not count.
    const last = points.findLastIndex(([, ...place]) => gap(place, planet) <= goal_reach);
    this.#stroke = null;
    if (last < 1 || event.type === "pointercancel") this.onmissed();
    else this.ondrawn(points.slice(0, last + 1));
  }

  #paint(now) {
    const [view, { snapshot, ship, planet, paths }] = [this.#view, this.#trial];
    const pen = view.canvas.getContext("2d", { alpha: false });
    if (view.fit(snapshot)) this.#backdrop = paintBackdrop(view, snapshot);
    pen.resetTransform();
    pen.drawImage(this.#backdrop, 0, 0);
    view.aim(pen);

    const paintStill = (each) => paintShip(pen, view, { ...each, angle: Math.atan2(each.vy, each.vx) }, 0);
    const others = snapshot.ships.filter((each) => each !== ship);
    for (const zone of snapshot.no_fly_zones) paintZone(pen, view, zone, 0);
    for (const bonus of snapshot.bonuses) paintBonus(pen, bonus, 0);
    // The other ships' courses must not be taken for paths to choose from.
    pen.globalAlpha = paths ? 0.25 : 1;
    for (const other of others) paintCourse(pen, view, other);
    pen.globalAlpha = 1;
    others.forEach(paintStill);
    if (this.#stroke) paintStroke(pen, view, this.#stroke.points, ship.colour);
    if (paths) paintPaths(pen, view, paths, this.selected);
    const dark = !paths && !this.#stroke && now % BLINK_MS > BLINK_MS / 2;
    pen.globalAlpha = dark ? 0.2 : 1;
    paintFocus(pen, view, ship, planet, 0);
    paintStill(ship);
    pen.globalAlpha = 1;
  }
}

function gap([x, y], thing) {
  return Math.hypot(x - thing.x, y - thing.y);
}

function paintPaths(pen, view, paths, selected) {
  const size = view.emphasis;
  const tint = (letter) => faded(LOOKS[letter].colour, selected && letter !== selected ? 0.4 : 1);
  for (const [letter, path] of Object.entries(paths)) {
    traceSmoothly(pen, path);
    const dashes = LOOKS[letter].dashes.map((length) => length * size);
    outline(pen, tint(letter), (letter === selected ? 5.5 : 3.5) * size, dashes);
  }
  for (const [letter, path] of Object.entries(paths)) {
    at(pen, placeAlong(path, LOOKS[letter].along), view.upright, () => {
      circle(pen, 0, 0, 11 * size);
      fill(pen, NIGHT);
      outline(pen, tint(letter), 2 * size);
      caption(pen, letter, 14 * size, tint(letter));
    });
  }
}

/** The first point with this share of the path's length behind it. */
function placeAlong(path, share) {
  const places = path.map(([x, y]) => ({ x, y }));
  let length = 0;
  const behind = path.map((point, index) => (length += gap(point, places[index - 1] ?? places[0])));
  return places[behind.findIndex((way) => way >= share * length)];
}
