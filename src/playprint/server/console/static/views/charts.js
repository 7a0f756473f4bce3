// Pictures in SVG. Colours come from the classes "own" and "population".

import { html, svg } from "../shared/dom.js";
import { figure, percent } from "../shared/format.js";
import { shownName } from "../shared/names.js";

const [WIDTH, HEIGHT, MARGIN] = [320, 240, 16];

const pathOf = (points) =>
  points.map(([x, y], at) => `${at ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
const picture = (label, height, ...parts) =>
  svg(
    "svg.picture",
    { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": label },
    parts,
  );

/** Each point is [share of the width, value]. A value of null leaves a gap. */
export function sparkline(points, top, label) {
  const steps = points.map(([x, value], at) => {
    if (value == null) return "";
    const place = `${(100 * x).toFixed(1)} ${(29 - (27 * value) / top).toFixed(1)}`;
    return points[at - 1]?.[1] == null ? `M${place}h0` : `L${place}`;
  });
  return svg(
    "svg.sparkline",
    { viewBox: "0 0 100 30", preserveAspectRatio: "none", role: "img", "aria-label": label },
    svg("path.grid", { d: "M0 29H100" }),
    svg("path.line.own", { d: steps.join("") }),
  );
}

/** Lines in the plane, to scale and with y up. A dot marks the end of each of the player's. */
export function plane(label, { own, population = [], objects = [], scaled = true }) {
  const points = [...own, ...population].flat();
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    return [Math.min(...values), Math.max(...values)];
  });
  const scale =
    1 /
    (Math.max((right - left) / (WIDTH - 2 * MARGIN), (top - bottom) / (HEIGHT - 4 * MARGIN)) || 1);
  const place = ([x, y]) => [
    WIDTH / 2 + (x - (left + right) / 2) * scale,
    HEIGHT / 2 - (y - (bottom + top) / 2) * scale,
  ];
  const circle = (selector, point, r) =>
    svg(selector, { cx: place(point)[0], cy: place(point)[1], r });
  return picture(
    label,
    HEIGHT,
    objects.map(([x, y, radius]) => circle("circle.object", [x, y], Math.max(3, radius * scale))),
    population.map((line) => svg("path.line.population", { d: pathOf(line.map(place)) })),
    own.map((line) => [
      svg("path.line.own", { d: pathOf(line.map(place)) }),
      circle("circle.fill.own", line.at(-1), 3),
    ]),
    scaled && scaleBar(scale),
  );
}

function scaleBar(scale) {
  const most = WIDTH / 4 / scale;
  const power = 10 ** Math.floor(Math.log10(most));
  const length = power * ([5, 2].find((step) => step * power <= most) ?? 1);
  return [
    svg("path.axis", { d: `M10 ${HEIGHT - 14}v4h${length * scale}v-4` }),
    svg(
      "text",
      { x: 16 + length * scale, y: HEIGHT - 8 },
      `${figure(length)} ${length === 1 ? "unit" : "units"}`,
    ),
  ];
}

/** Each row is `{ name, own, population }`, and the last may be left out. */
export function bars(rows, written) {
  const top = Math.max(...rows.flatMap(({ own, population = 0 }) => [own, population])) || 1;
  const bar = (whose, value) =>
    value != null && [
      svg(
        "svg.bar",
        { role: "img", "aria-label": whose === "own" ? "this player" : whose },
        svg(`rect.fill.${whose}`, { width: `${(100 * value) / top}%`, height: "100%", rx: 2 }),
      ),
      html(whose === "own" ? "span.number" : "span.number.muted", written(value)),
    ];
  return html(
    "div.bars",
    rows.map(({ name, own, population }) => [
      shownName(name),
      html("div.pair", bar("own", own), bar("population", population)),
    ]),
  );
}

/** The score so far after each game, over a mark for each outcome. `aim` is a score, or null. */
export function runningScore(label, outcomes, aim) {
  const [left, right, top, bottom] = [40, WIDTH - 8, 14, 134];
  const step = (right - left) / outcomes.length;
  const y = (score) => bottom - score * (bottom - top);
  let sum = 0;
  const points = outcomes.map((outcome, at) => [
    left + (at + 0.5) * step,
    y((sum += outcome) / (at + 1)),
  ]);
  const mark = (outcome) =>
    (outcome > 0.5 ? "good W" : outcome < 0.5 ? "bad L" : "muted D").split(" ");
  return picture(
    label,
    180,
    [0, 0.5, 1].map((score) => [
      svg("path.grid", { d: `M${left} ${y(score)}H${right}` }),
      svg("text.end", { x: left - 5, y: y(score) + 4 }, percent(score)),
    ]),
    aim != null && svg("path.line.population", { d: `M${left} ${y(aim)}H${right}` }),
    svg("path.line.own", { d: pathOf(points) }),
    points.map(([cx, cy], at) => {
      const [tone, letter] = mark(outcomes[at]);
      return [
        svg("circle.fill.own", { cx, cy, r: 2.5 }),
        svg(`text.outcome.${tone}`, { x: cx, y: bottom + 18 }, letter),
      ];
    }),
    svg("text", { x: left, y: bottom + 36 }, "oldest"),
    svg("text.end", { x: right, y: bottom + 36 }, "latest"),
  );
}
