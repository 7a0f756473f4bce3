// The figures around the field, and the hint below it.

import { plotErrors } from "./curve.js";
import { byId, write } from "./elements.js";
import { minutes, number } from "./words.js";

const STROKES_TO_LEARN = 5;
const WARNING_SECONDS = 5; // Long enough to be read by someone who is busy with the next ship.

let plotted = null;

export function showBar({ errors, timeline, unlearned }, moment) {
  const { autopilot } = timeline.latest;
  write("score", number(moment.score));
  write("time", minutes(moment.duration - moment.t));
  const warning = unlearned !== null && moment.t < unlearned.t + WARNING_SECONDS;
  write("hint", warning ? `Stroke not learned: ${unlearned.why}.` : hint(errors.length, autopilot));
  byId("hint").classList.toggle("warning", warning);
  byId("autopilot").setAttribute("aria-pressed", autopilot);
  if (errors !== plotted) plotErrors(byId("live-errors"), (plotted = errors));
}

function hint(strokes, autopilot) {
  if (autopilot) return "Your ghost is flying. Drag any ship to take it back.";
  if (strokes === 0) return "Drag a ship all the way to the planet of its colour.";
  if (strokes < STROKES_TO_LEARN) return "The dots are what your ghost expects. Draw arcs, and watch them bend.";
  return "Hold a ship to see your ghost's path. Tap it to hand it over.";
}
