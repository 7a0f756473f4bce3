// A body for each route, made to suit a served model from its summary.

import { get, modelPath, post } from "../shared/api.js";

/** Examples are stored like any record, so they get a name that no real player is likely to have. */
export const PLAYER = "api-example";

const player = PLAYER;
const summaries = new Map();
// By handle: the next sample's number, since a live object's time must go on.
const steps = new Map();

const each = (names, value) => Object.fromEntries(names.map((name) => [name, value]));
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const rounded = (value) => Number(value.toPrecision(6));
const newId = () => Date.now().toString(36);

const points = [
  [0, 0, 0],
  [0.1, 40, 25],
  [0.2, 110, 40],
  [0.3, 170, 22],
  [0.4, 200, 0],
];
const context = ({ features }) => (features.length ? { context: each(features, 0) } : {});

function situation({ form, features, option_features }) {
  const state = each(features, null);
  return form === "options"
    ? { state, options: each(["first", "second"], each(option_features, null)) }
    : { state };
}

async function choice(summary, model) {
  const { probabilities } = await post(`${modelPath(model)}/probabilities`, situation(summary));
  return { action: Object.keys(probabilities)[0], ...situation(summary) };
}

function episodeRows({ takes, tick, features }) {
  if (takes === "series")
    return times(12, (at) => ({ episode: "1", t: rounded(at * tick), ...each(features, at) }));
  return ["a", "b"].map((fluent, at) => ({
    episode: "1",
    fluent,
    start: rounded(10 * at * tick),
    end: rounded(10 * (at + 1) * tick),
  }));
}

const botState = ({ state, tick }, at) => ({
  t: rounded(at * tick),
  ...each(state, 0),
  x: 100 + 5 * at,
  y: 100,
});
const onMap = ({ maps }) => (maps[0] ? { map: maps[0] } : {});
const side = ({ features }, value) => ({ ...each(features, value), phase: 0 });

function matchRows(summary) {
  const row = (name, t) => ({
    game: "1",
    player: name,
    t,
    ...onMap(summary),
    outcome: name === player ? 1 : 0,
    ...side(summary, t + 1),
  });
  return times(2, (t) => [row(player, t), row("ai", t)]).flat();
}

const EXAMPLES = {
  portraits: () => ({ player }),
  strokes: (summary) => ({ player, id: newId(), points, time_unit: "s", ...context(summary) }),
  paths: (summary) => ({ player, start: [0, 0], goal: [200, 0], ...context(summary) }),
  styles: () => ({ player }),
  identities: () => ({ strokes: [points], time_unit: "s" }),
  decisions: async (summary, { model }) => ({
    player,
    id: newId(),
    ...(await choice(summary, model)),
  }),
  probabilities: (summary) => ({ player, ...situation(summary) }),
  ghosts: () => ({ player, temperature: 1 }),
  choices: situation,
  "decision-identities": async (summary, { model }) => ({
    decisions: [await choice(summary, model)],
  }),
  episodes: (summary) => ({
    player,
    id: newId(),
    rows: episodeRows(summary).map(({ episode, ...row }) => row),
  }),
  labels: (summary) => ({ rows: episodeRows(summary) }),
  fluents: (summary) => ({ rows: episodeRows(summary) }),
  segments: (summary) => ({ rows: episodeRows(summary) }),
  watches: () => ({ player }),
  samples: ({ takes, tick, features }, { step }) => ({
    t: rounded(step * tick),
    channels: takes === "series" ? each(features, 0) : ["a"],
  }),
  tracks: (summary) => ({
    player,
    id: newId(),
    rows: times(4, (at) => ({ ...botState(summary, at), ...onMap(summary) })),
  }),
  bots: onMap,
  actions: (summary, { step }) => ({ state: botState(summary, step) }),
  act_many: (summary, { step, handle }) => ({ bots: [{ handle, state: botState(summary, step) }] }),
  goals: () => ({ goal: { x: 200, y: 200 } }),
  matches: (summary) => ({
    player,
    id: newId(),
    rows: matchRows(summary).map(({ game, ...row }) => row),
  }),
  chances: (summary) => ({ rows: matchRows(summary) }),
  games: (summary) => ({ opponent: player, ...onMap(summary) }),
  observations: (summary, { step }) => ({
    t: step,
    own: side(summary, 1),
    theirs: side(summary, 1),
  }),
  outcomes: () => ({ outcome: 1 }),
};

export function noteCallOn(handle) {
  steps.set(handle, (steps.get(handle) ?? 0) + 1);
}

/** The body as text. Without a model of the route's kind, it has only the required fields' names. */
export async function exampleBody(route, model, handle) {
  const make = EXAMPLES[route.id];
  if (!make || !model) {
    const required = route.fields.filter((field) => field.required && !field.place);
    return JSON.stringify(
      each(
        required.map(({ name }) => name),
        null,
      ),
    );
  }
  // A summary counts all players, so each is asked for once.
  if (!summaries.has(model)) summaries.set(model, await get(modelPath(model)));
  return JSON.stringify(
    await make(summaries.get(model), { model, handle, step: steps.get(handle) ?? 0 }),
  );
}
