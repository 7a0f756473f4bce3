// The things that come and go: no-fly zones, bonuses and ships. `t` is the game clock.

import { BONUS, COLOURS, GHOST, HAZARD, NIGHT } from "./paint.js";
import { at, caption, circle, emblem, faded, fill, glow, outline, polygon, trace } from "./paint.js";

const HATCHING = 15;

export function paintZone(pen, view, zone, t) {
  const { radius } = zone;
  at(pen, zone, view.upright, () => {
    circle(pen, 0, 0, radius);
    fill(pen, faded(HAZARD, 0.08));
    outline(pen, faded(HAZARD, 0.7), 1.6 * view.emphasis, [0.1 * Math.PI * radius - 9, 9], -6 * t);
    pen.beginPath();
    for (let across = HATCHING / 2 - radius; across < radius; across += HATCHING) {
      const half = Math.sqrt(radius ** 2 - across ** 2);
      pen.moveTo((across - half) * Math.SQRT1_2, (across + half) * Math.SQRT1_2);
      pen.lineTo((across + half) * Math.SQRT1_2, (across - half) * Math.SQRT1_2);
    }
    outline(pen, faded(HAZARD, 0.13), 1.5);
    caption(pen, "NO FLY", 13 * view.emphasis, faded(HAZARD, 0.8));
  });
}

export function paintBonus(pen, bonus, t) {
  const pulse = 1 + 0.1 * Math.sin(4 * t + bonus.x);
  at(pen, bonus, 0.25 * Math.sin(t + bonus.y), () => {
    glow(pen, 0, 0, 2.4 * bonus.radius * pulse, BONUS, 0.4);
    polygon(pen, 1.15 * bonus.radius * pulse, 8, 0.34);
    fill(pen, BONUS);
  });
}

export function paintShip(pen, view, ship, t) {
  const { radius, colour } = ship;
  const tint = COLOURS[colour];
  const inRadii = (points) => points.map(([x, y]) => [x * radius, y * radius]);
  at(pen, ship, ship.angle, () => {
    glow(pen, 0, 0, 2.1 * radius, ship.in_zone ? HAZARD : tint, ship.in_zone ? 0.9 : 0.35);
    if (ship.ghost) {
      circle(pen, 0, 0, 1.4 * radius);
      fill(pen, faded(GHOST, 0.14));
      outline(pen, GHOST, 1.5 * view.emphasis);
    } else if (ship.path.length === 0) {
      // A ship without a path calls for attention.
      const beat = (0.9 * t) % 1;
      circle(pen, 0, 0, radius * (1.2 + 1.1 * beat));
      outline(pen, faded(tint, 0.8 * (1 - beat)), 2 * view.emphasis);
    }
    const flame = 1.45 + 0.15 * Math.sin(28 * t + ship.id);
    trace(pen, inRadii([[-0.5, -0.25], [-flame, 0], [-0.5, 0.25]]));
    fill(pen, "#ffd9a0");
    trace(pen, inRadii([[1.1, 0], [0.25, 0.5], [-0.8, 0.85], [-0.55, 0], [-0.8, -0.85], [0.25, -0.5]]));
    pen.closePath();
    fill(pen, tint);
    outline(pen, "#ffffffd0", 1.4);
  });
  at(pen, ship, view.upright, () => {
    emblem(pen, colour, 0.36 * radius);
    fill(pen, faded(NIGHT, 0.8));
  });
}

/** Rings around the ship under the pointer, and around the planet that it is bound for. */
export function paintFocus(pen, view, ship, planet, t) {
  circle(pen, ship.x, ship.y, 1.7 * ship.radius);
  outline(pen, "#ffffffb0", 1.5 * view.emphasis);
  circle(pen, planet.x, planet.y, planet.radius + ship.radius + 2 * Math.sin(5 * t));
  outline(pen, COLOURS[ship.colour], 2 * view.emphasis);
}
