// The geometry of strokes, which are lists of [t, x, y] on a board.

export const [WIDTH, HEIGHT] = [600, 400];
const COMPARED_POINTS = 40;

const between = (low, high) => low + Math.random() * (high - low);

export const distance = ([, x, y], [, otherX, otherY]) => Math.hypot(x - otherX, y - otherY);

/** A start on the left and a goal on the right, with room to bend. */
export function randomEnds() {
  const height = () => between(0.33, 0.67) * HEIGHT;
  const [start, goal] = [between(0.07, 0.25), between(0.75, 0.93)].map((x) => [
    x * WIDTH,
    height(),
  ]);
  return { start, goal };
}

export function pathData(points) {
  return points.map(([, x, y], at) => `${at ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
}

/** The part of a stroke that has been drawn by a time. */
export function until(points, t) {
  const next = points.findIndex(([own]) => own > t);
  if (next < 1) return next ? points : points.slice(0, 1);
  const [from, to] = [points[next - 1], points[next]];
  const share = (t - from[0]) / (to[0] - from[0]);
  return [...points.slice(0, next), from.map((value, axis) => value + share * (to[axis] - value))];
}

/** The mean distance between two strokes' shapes, whatever their pace. */
export function gap(one, other) {
  const [first, second] = [one, other].map(evenlySpaced);
  return first.reduce((sum, point, at) => sum + distance(point, second[at]), 0) / COMPARED_POINTS;
}

function evenlySpaced(points) {
  let length = 0;
  const byLength = points.map((point, at) => {
    length += at && distance(point, points[at - 1]);
    return [length, point[1], point[2]];
  });
  const pointAt = (_, at) => until(byLength, (length * at) / (COMPARED_POINTS - 1)).at(-1);
  return Array.from({ length: COMPARED_POINTS }, pointAt);
}
