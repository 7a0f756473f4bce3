// The ghost's error and the generic model's, stroke by stroke.

import { line } from "./elements.js";

/** Single strokes vary too much to show a trend, so each point is the mean of so many. */
export const SMOOTHING = 5;
const [WIDTH, HEIGHT, MARGIN] = [100, 100, 4];
const LEAST_STROKES = 8;
const MODELS = ["generic", "ghost"];

export const mean = (errors, model) => errors.reduce((sum, each) => sum + each[model], 0) / errors.length;

/** Fill a figure of class `errors`, from a list of {ghost, generic}. */
export function plotErrors(figure, errors) {
  const recent = errors.map((_, index) => errors.slice(Math.max(0, index + 1 - SMOOTHING), index + 1));
  const curves = MODELS.map((model) => recent.map((strokes) => mean(strokes, model)));
  MODELS.forEach((model, index) => {
    figure.querySelector(`.key.${model} b`).textContent = curves[index].at(-1)?.toFixed(3) ?? "–";
  });

  const chart = figure.querySelector("svg");
  chart.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  chart.setAttribute("preserveAspectRatio", "none");
  chart.replaceChildren();
  if (errors.length === 0) return;
  const top = 1.15 * Math.max(...curves.flat(), 1e-6);
  const step = (WIDTH - 2 * MARGIN) / (Math.max(errors.length, LEAST_STROKES) - 1);
  const lines = curves.map((curve) =>
    curve.map((error, index) => [MARGIN + index * step, (HEIGHT - MARGIN) * (1 - error / top)]),
  );
  chart.append(line([...lines[0], ...[...lines[1]].reverse()], "gain"));
  MODELS.forEach((model, index) => {
    const last = lines[index].at(-1);
    chart.append(line(lines[index], model), line([last, last], `${model} latest`));
  });
}
