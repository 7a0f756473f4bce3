// The bursts and the floating points that mark what just happened.

import { BONUS, HAZARD, TURN, at, caption, circle, faded, fill, glow, outline } from "./paint.js";
import { signed } from "./words.js";

export const EFFECT_SECONDS = 1.3;

const LOOKS = {
  landing: { colour: "#ffffff", reach: 60, sparks: 10 },
  bonus: { colour: BONUS, reach: 45, sparks: 8 },
  collision: { colour: "#ff5c5c", reach: 95, sparks: 22 },
  zone_entry: { colour: HAZARD, reach: 30, sparks: 0 },
  zone_second: { colour: HAZARD, reach: 30, sparks: 0 },
};

export function paintEffect(pen, view, event, t) {
  const age = (t - event.t) / EFFECT_SECONDS;
  if (!(event.kind in LOOKS) || age < 0 || age > 1) return;
  const { colour, reach, sparks } = LOOKS[event.kind];
  const spread = reach * (1 - (1 - age) ** 3);
  const strength = (1 - age) ** 2;
  at(pen, event, view.upright, () => {
    glow(pen, 0, 0, reach, colour, 0.6 * strength);
    circle(pen, 0, 0, spread);
    outline(pen, faded(colour, 0.7 * strength), 2);
    for (let spark = 0; spark < sparks; spark++) {
      const angle = (TURN * spark) / sparks + event.ship;
      const out = spread * (0.95 + 0.35 * Math.sin(7 * spark));
      circle(pen, out * Math.cos(angle), out * Math.sin(angle), 2.5);
      fill(pen, faded(colour, strength));
    }
    pen.translate(0, -26 - 36 * age);
    caption(pen, signed(event.points), 22 * view.emphasis, faded(colour, 2 * (1 - age)));
  });
}
