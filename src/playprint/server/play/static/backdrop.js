// What never moves: the sky and the planets. It is painted once for each size of the screen.

import { COLOURS, NIGHT, TURN, at, circle, emblem, faded, fill, glow, outline } from "./paint.js";

const STARS = 260;
// Across and down as shares of the field, the radius as a share of its width, and the colour.
const NEBULAE = [
  [0.12, 0.1, 0.5, "#4a2aa8"],
  [0.88, 0.95, 0.5, "#0d6a94"],
  [0.62, 0.25, 0.3, "#5b2483"],
];

export function paintBackdrop(view, { width, height, planets }) {
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: view.canvas.width, height: view.canvas.height });
  const pen = canvas.getContext("2d");
  pen.fillStyle = NIGHT;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  view.aim(pen);
  for (const [across, down, size, colour] of NEBULAE) {
    glow(pen, across * width, down * height, size * width, colour, 0.3);
  }
  const random = sameEveryTime();
  for (let star = 0; star < STARS; star++) {
    const brightness = random() ** 3;
    circle(pen, random() * width, random() * height, (0.55 + brightness) * view.emphasis);
    fill(pen, faded("#dfe6ff", 0.22 + 0.55 * brightness));
  }
  for (const planet of planets) {
    at(pen, planet, view.upright, () => paintPlanet(pen, planet, random));
  }
  return canvas;
}

function paintPlanet(pen, { colour, radius }, random) {
  const tint = COLOURS[colour];
  glow(pen, 0, 0, 2.4 * radius, tint, 0.5);
  circle(pen, 0, 0, radius);
  fill(pen, tint);

  pen.save();
  pen.clip();
  const tilt = random() - 0.5;
  for (let band = 0; band < 7; band++) {
    pen.beginPath();
    pen.ellipse(0, (band / 3.2 - 1.5) * radius, 1.5 * radius, 0.6 * radius, tilt, 0, TURN / 2);
    outline(pen, faded(band % 2 ? "#ffffff" : NIGHT, 0.12), (0.06 + 0.16 * random()) * radius);
  }
  const sun = -0.4 * radius;
  const shade = pen.createRadialGradient(sun, sun, 0, sun, sun, 1.65 * radius);
  shade.addColorStop(0, "#ffffff80");
  shade.addColorStop(0.4, "#ffffff00");
  shade.addColorStop(0.41, faded(NIGHT, 0));
  shade.addColorStop(1, faded(NIGHT, 0.75));
  circle(pen, 0, 0, radius);
  fill(pen, shade);
  pen.restore();

  circle(pen, 0, 0, radius);
  outline(pen, faded(tint, 0.6), 1.2);
  emblem(pen, colour, 0.34 * radius);
  fill(pen, faded(NIGHT, 0.55));
}

/** Park and Miller's generator, so that the stars stay put when the window is resized. */
function sameEveryTime() {
  let state = 20_240;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}
