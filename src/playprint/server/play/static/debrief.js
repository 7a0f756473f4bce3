// The end screen: the score, the player's style, and how well the ghost did.

import { mean, plotErrors } from "./curve.js";
import { byId, element, line, shape, write } from "./elements.js";
import { counted, number, signed } from "./words.js";

export function showResult({ timeline, tally, earned, errors }) {
  const { landing = 0, bonus = 0, collision = 0, zone_entry: entries = 0, exit = 0 } = tally;
  const worth = (...kinds) => {
    const points = kinds.reduce((sum, kind) => sum + (earned[kind] ?? 0), 0);
    return points ? ` (${signed(points)})` : "";
  };
  const counts = [
    counted(landing, "landing") + worth("landing"),
    counted(bonus, "bonus", "bonuses") + worth("bonus"),
    `${counted(collision, "ship")} wrecked${worth("collision")}`,
    counted(entries, "zone entry", "zone entries") + worth("zone_entry", "zone_second"),
    `${number(exit)} flown away`,
  ];
  write("final-score", number(timeline.latest.score));
  write("tally", counts.map((count) => count.replaceAll(" ", "\u00a0")).join(", "));
  plotErrors(byId("final-errors"), errors);
  write("verdict", verdict(errors));
}

export function clearStyle() {
  for (const id of ["habits", "figures", "compass"]) byId(id).replaceChildren();
}

export function showStyle({ strokes, strokes_needed: needed, habits, figures, compass }) {
  const phrases = strokes < needed ? [`draw ${counted(needed - strokes, "more stroke")} to find out`] : habits;
  byId("habits").replaceChildren(...phrases.map((phrase) => element("li", phrase)));
  byId("figures").replaceChildren(
    ...Object.entries({ ...figures, "Learned from": counted(strokes, "stroke") }).flatMap(
      ([name, value]) => [element("dt", name), element("dd", value)],
    ),
  );
  byId("compass").replaceChildren(
    ...["generic", "ghost"].flatMap((model) => compass[model].map((path) => line(path, model))),
    ...compass.ghost.map((path) => shape("circle", { cx: path.at(-1)[0], cy: path.at(-1)[1], r: 0.05 })),
  );
}

function verdict(errors) {
  if (errors.length === 0) return "Your ghost learned no stroke in this game.";
  const [ghost, generic] = ["ghost", "generic"].map((model) => mean(errors, model).toFixed(3));
  return (
    `Over the ${counted(errors.length, "stroke")} of this game, your ghost's error (ACD) was ${ghost} ` +
    `and the generic model's ${generic}. Each stroke was predicted before it was learned.`
  );
}
