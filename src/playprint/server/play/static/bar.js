// The figures around the field, and the hint below it.

import { plotErrors } from "./curve.js";
import { byId, write } from "./elements.js";
import { minutes, number } from "./words.js";

const STROKES_TO_LEARN = 5;

let plotted = null;

export function showBar({ errors, timeline }, moment) {
  const { autopilot } = timeline.latest;
  write("score", number(moment.score));
  write("time", minutes(moment.duration - moment.t));
  write("hint", hint(errors.length, autopilot));
  byId("autopilot").setAttribute("aria-pressed", autopilot);
  if (errors !== plotted) plotErrors(byId("live-errors"), (plotted = errors));
}

function hint(strokes, autopilot) {
  if (autopilot) return "Your ghost is flying. Drag any ship to take it back.";
  if (strokes === 0) return "Drag a ship all the way to the planet of its colour.";
  if (strokes < STROKES_TO_LEARN) return "The dots are what your ghost expects. Draw arcs, and watch them bend.";
  return "Tap a ship to hand it to your ghost.";
}
