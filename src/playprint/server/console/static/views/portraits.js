// A player's portrait in one model: a sentence, and pictures.

import { html, notice, svg, table } from "../shared/dom.js";
import { count, counted, figure, inWords, percent } from "../shared/format.js";
import { bars, plane, runningScore } from "./charts.js";

const PAINTERS = { trajectories, decisions, strategy, bots, activities };

export function portraitCard(model, portrait) {
  const { kind, in_base_model, warnings = [] } = portrait;
  return html(
    `section.card.stack.portrait.${kind}`,
    { "aria-label": model },
    html(
      "div.row",
      html("h2", model),
      html("span.badge", kind),
      in_base_model && html("span.badge", "in the model's file"),
    ),
    warnings.length > 0 && notice("warn", ...warnings),
    portrait[kind]
      ? PAINTERS[kind](portrait[kind])
      : html(
          "p.muted",
          "The model was fitted on this player, but the server has no records of them to draw.",
        ),
  );
}

const last = (number, noun) => `last ${number === 1 ? noun : counted(number, noun)}`;
const captioned = (title, drawing, caption) =>
  html("figure.stack.close", html("h3", title), drawing, html("figcaption.muted.small", caption));
const planeFigure = (title, lines, caption) => captioned(title, plane(title, lines), caption);

function legend(own, population, asBars = false) {
  const mark = (whose) =>
    asBars
      ? svg(`rect.fill.${whose}`, { width: 24, height: 10, rx: 2 })
      : svg(`path.line.${whose}`, { d: "M1 5H23" });
  const entry = (whose, text) =>
    text && html("span.row", svg("svg.swatch", { "aria-hidden": "true" }, mark(whose)), text);
  return html("p.row.legend.small", entry("own", own), entry("population", population));
}

function trajectories({ style, outward, sampled, objects, latest }) {
  const reactions = style.reactions
    .filter(({ reaction }) => reaction !== "ignores")
    .map(({ kind, reaction }) => `${reaction} ${kind}`)
    .join("; ");
  const traits = Object.entries(style.traits).map(([name, value]) => [
    inWords(name),
    figure(value),
  ]);
  return [
    html(
      "p",
      `From ${counted(style.strokes, "stroke")}: `,
      html("strong", style.description),
      ".",
      reactions && ` Objects: ${reactions}.`,
    ),
    legend("This player", "The population"),
    html(
      "div.figures",
      planeFigure(
        "Eight directions",
        { ...outward, scaled: false },
        "The likeliest path outward from the centre. In all pictures y points up.",
      ),
      planeFigure(
        "One stroke, many times",
        { ...sampled, objects },
        `Sampled paths to one goal${objects.length ? ", among objects" : ""}. A dot marks the end.`,
      ),
      latest.length > 0 &&
        planeFigure(
          "Latest strokes",
          { own: latest },
          `Their ${last(latest.length, "stroke")}, as recorded.`,
        ),
    ),
    html(
      "details",
      html("summary.muted.small", "Their typical stroke in figures"),
      table(["Trait", ["Value", ".number"]], traits),
    ),
  ];
}

function decisions({ decisions, description, shares }) {
  const rows = shares.map(({ action, own, population }) => ({ name: action, own, population }));
  return [
    html("p", `From ${counted(decisions, "decision")}: `, html("strong", description), "."),
    legend("This player", "The population", true),
    html(
      "div.figures",
      captioned(
        "How often each action is taken",
        bars(rows, percent),
        "As the model expects it, with both in the same situations from training.",
      ),
    ),
  ];
}

function gap(deficit) {
  const wins = figure(Math.abs(deficit));
  if (wins === "0") return "level with";
  return `${wins} ${wins === "1" ? "win" : "wins"} ${deficit > 0 ? "short of" : "ahead of"}`;
}

function strategy({ outcomes, win_rate, deficit }) {
  const [won, drawn, lost] = [1, 0.5, 0].map(
    (value) => outcomes.filter((each) => each === value).length,
  );
  const standing =
    deficit != null &&
    win_rate != null &&
    ` The AI aims to score ${percent(win_rate)} against them, and is ${gap(deficit)} that.`;
  if (!outcomes.length) return html("p", "None of their latest games has an outcome.", standing);
  const aim = win_rate == null ? null : 1 - win_rate;
  const score = html("strong", `won ${won}, drew ${drawn} and lost ${lost}`);
  return [
    html("p", `Of their ${last(outcomes.length, "game")} they `, score, ".", standing),
    legend("This player's score so far", aim != null && "What the AI aims to leave them"),
    html(
      "div.figures",
      captioned(
        "Running score",
        runningScore("Running score", outcomes, aim),
        "W, D and L are the player's wins, draws and losses. A draw scores a half.",
      ),
    ),
  ];
}

function bots({ episode, map, rows, points }) {
  return [
    html(
      "p",
      "Their latest track",
      episode && `, episode “${episode}”,`,
      ` has ${counted(rows, "row")}`,
      map && ` on ${map}`,
      ". Bots learn from it at the next fit.",
    ),
    points.length > 0 &&
      html(
        "div.figures",
        planeFigure(
          "Latest track",
          { own: [points] },
          "From above, with y up. The dot marks the end.",
        ),
      ),
  ];
}

function activities({ recordings, rows, labels, fluents, channels }) {
  const tally = (title, pairs, caption) =>
    pairs.length > 0 &&
    captioned(
      title,
      bars(
        pairs.map(([name, own]) => ({ name, own })),
        count,
      ),
      caption,
    );
  return [
    html(
      "p",
      `${counted(rows, "row")} in their ${last(recordings, "recording")}, kept for the next fit.`,
      channels.length > 0 && ` Channels: ${channels.join(", ")}.`,
    ),
    html(
      "div.figures",
      tally("Activities", labels, "Episodes with each label."),
      tally("Fluents", fluents, "Intervals in which each held."),
    ),
  ];
}
