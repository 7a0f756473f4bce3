// Lines in the field: what ships will fly, what is being drawn, and what the ghost expects.

import { COLOURS, GHOST, NIGHT } from "./paint.js";
import { at, caption, circle, faded, fill, outline, traceSmoothly } from "./paint.js";

export function paintCourse(pen, view, ship) {
  const tint = COLOURS[ship.colour];
  traceSmoothly(pen, [[ship.x, ship.y], ...ship.path]);
  outline(pen, faded(ship.ghost ? GHOST : tint, ship.ghost ? 0.2 : 0.1), 9 * view.emphasis);
  outline(pen, faded(tint, 0.8), 2.4 * view.emphasis);
}

/** The stroke under the pointer, as rows of [t, x, y]. */
export function paintStroke(pen, view, points, colour) {
  const places = points.map(([, x, y]) => [x, y]);
  traceSmoothly(pen, places);
  outline(pen, faded(COLOURS[colour], 0.2), 12 * view.emphasis);
  outline(pen, COLOURS[colour], 4 * view.emphasis);
  circle(pen, ...places.at(-1), 8 * view.emphasis);
  fill(pen, "#ffffff40");
  outline(pen, "#ffffff", 1.5 * view.emphasis);
}

export function paintExpected(pen, view, path, t) {
  const size = view.emphasis;
  traceSmoothly(pen, path);
  outline(pen, faded(GHOST, 0.07), 30 * size);
  outline(pen, faded(GHOST, 0.12), 16 * size);
  outline(pen, GHOST, 6 * size, [0.01, 13 * size], -30 * t);
  at(pen, beside(path, 58 * size), view.upright, () => {
    pen.scale(size, size);
    pen.translate(0, 8 + 2 * Math.sin(3 * t));
    paintGhost(pen);
  });
}

/** A place off the middle of a path, on the inside of its bow, where it hides neither end. */
function beside(path, gap) {
  const [[startX, startY], [x, y], [goalX, goalY]] = [0, path.length >> 1, -1].map((index) => path.at(index));
  const bow = (goalX - startX) * (y - startY) - (goalY - startY) * (x - startX);
  const angle = Math.atan2(goalY - startY, goalX - startX) + (bow > 0 ? -1 : 1) * (Math.PI / 2);
  return { x: x + gap * Math.cos(angle), y: y + gap * Math.sin(angle) };
}

function paintGhost(pen) {
  pen.beginPath();
  pen.arc(0, -3, 11, Math.PI, 0);
  for (let fold = 0; fold <= 6; fold++) pen.lineTo(11 - (22 * fold) / 6, fold % 2 ? 8 : 12);
  fill(pen, GHOST);
  for (const side of [-4, 4]) {
    circle(pen, side, -3, 2.2);
    fill(pen, NIGHT);
  }
  pen.translate(0, -25);
  caption(pen, "your ghost", 13, GHOST);
}
