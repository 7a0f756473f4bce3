// The colours and the brush strokes that all of the field's art is made of.

export const COLOURS = { red: "#ff6379", blue: "#4db5ff", green: "#45dfa2", yellow: "#ffd25e" };
export const GHOST = "#d3b8ff";
export const HAZARD = "#ff8a4c";
export const BONUS = "#a8fbff";
export const NIGHT = "#080c20";
export const TURN = 2 * Math.PI;

// Each colour also has an emblem, for those who cannot tell the colours apart.
const EMBLEM_CORNERS = { red: 3, blue: 24, green: 4, yellow: 10 };

export function faded(colour, opacity) {
  const alpha = Math.round(255 * Math.min(Math.max(opacity, 0), 1));
  return colour + alpha.toString(16).padStart(2, "0");
}

export function circle(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
}

export function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

/** Like `trace`, with the corners rounded: a quick hand leaves its points far apart. */
export function traceSmoothly(pen, points) {
  pen.beginPath();
  points.forEach(([x, y], index) => {
    const [nextX, nextY] = points[index + 1] ?? [x, y];
    pen.quadraticCurveTo(x, y, (x + nextX) / 2, (y + nextY) / 2);
  });
}

export function fill(pen, style) {
  pen.fillStyle = style;
  pen.fill();
}

export function outline(pen, style, width, dashes = [], offset = 0) {
  Object.assign(pen, { strokeStyle: style, lineWidth: width, lineDashOffset: offset });
  pen.lineCap = pen.lineJoin = "round";
  pen.setLineDash(dashes);
  pen.stroke();
}

export function glow(pen, x, y, radius, colour, opacity) {
  const light = pen.createRadialGradient(x, y, 0, x, y, radius);
  light.addColorStop(0, faded(colour, opacity));
  light.addColorStop(0.5, faded(colour, opacity * 0.35));
  light.addColorStop(1, faded(colour, 0));
  circle(pen, x, y, radius);
  fill(pen, light);
}

/** A polygon whose every other corner is `inner` of the way out, which makes it a star. */
export function polygon(pen, radius, corners, inner = 1) {
  pen.beginPath();
  for (let corner = 0; corner < corners; corner++) {
    const reach = radius * (corner % 2 ? inner : 1);
    const angle = (TURN * corner) / corners;
    pen.lineTo(reach * Math.sin(angle), -reach * Math.cos(angle));
  }
  pen.closePath();
}

export function emblem(pen, colour, radius) {
  const size = colour === "blue" ? 0.8 * radius : radius;
  polygon(pen, size, EMBLEM_CORNERS[colour], colour === "yellow" ? 0.48 : 1);
}

/** Paint with the origin at a place, turned by an angle. */
export function at(pen, { x, y }, angle, paint) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  paint();
  pen.restore();
}

export function caption(pen, text, size, style) {
  pen.font = `700 ${size}px system-ui, "Segoe UI", Roboto, "Liberation Sans", sans-serif`;
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", fillStyle: style });
  pen.fillText(text, 0, 0);
}
