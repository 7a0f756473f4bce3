// Replays recorded calls through the binding: node replay.mjs RUNTIME_FOLDER PACK CALLS
// The calls have slots, which are turned back into the names that a game would give.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, pack, calls] = process.argv.slice(2);
const { load } = await import(pathToFileURL(resolve(folder, "playprint-runtime.mjs")));
const model = await load(readFileSync(pack), { onWarning: () => {} });
const UNSEEN = "never seen";
const current = {};
let words = [];

const number = () => Number(words.shift());
const numbers = (length) => Array.from({ length }, number);
const optional = (value) => (Number.isNaN(value) ? null : value);
const several = (read) => Array.from({ length: number() }, (_, at) => read(at));
const byName = (names) => Object.fromEntries(names.map((name) => [name, optional(number())]));

function seed() {
  const value = BigInt(words.shift());
  return value < 0n ? null : value;
}

function values(names = model.features) {
  const named = Object.entries(byName(names)).map(([name, value]) => {
    const categories = model.categories(name);
    return [name, categories.length && value !== null ? (categories[value] ?? UNSEEN) : value];
  });
  return Object.fromEntries(named);
}

function scene() {
  const context = values();
  const objects = several(() => [model.objectKinds[number()] ?? UNSEEN, ...numbers(3)]);
  return { context, objects };
}

function decision() {
  const state = values();
  const names = several((at) => model.actions[number()] ?? `${UNSEEN} ${at}`);
  const options = new Map(names.map((name) => [name, values(model.optionFeatures)]));
  return [{ state, options }, names];
}

function outputs(answer) {
  return model.outputs.map((name) => {
    const categories = model.categories(name);
    return categories.length ? categories.indexOf(answer[name]) : (answer[name] ?? NaN);
  });
}

function replace(name, made) {
  current[name]?.dispose();
  current[name] = made;
}

const CALLS = {
  profile: () => replace("profile", model.profile(model.players[number()])),
  reload: () => replace("profile", model.profile(current.profile.save())),
  path() {
    const [drawn, start, goal] = [seed(), numbers(2), numbers(2)];
    const query = { start, goal, sample: drawn !== null, seed: drawn, ...scene() };
    return current.profile.predict(query).flat();
  },
  stroke: () => [current.profile.learn({ ...scene(), points: several(() => numbers(3)) })],
  odds() {
    const [faced, names] = decision();
    const odds = current.profile.predict(faced);
    return names.map((name) => odds[name]);
  },
  choose() {
    const [faced, names] = decision();
    current.profile.learn({ ...faced, action: names[number()] });
  },
  episode: () => current.profile.beginEpisode(),
  ghost: () => replace("ghost", current.profile.spawn({ temperature: number(), seed: seed() })),
  play() {
    const [{ state, options }, names] = decision();
    return [names.indexOf(current.ghost.act(state, options))];
  },
  watch: () => replace("watch", model.watch()),
  observe() {
    const { label, probabilities } = current.watch.observe(number(), values());
    return [model.labels.indexOf(label), ...model.labels.map((name) => probabilities[name])];
  },
  bot() {
    const [map, player] = [model.maps[number()], model.players[number()]];
    replace("bot", model.spawn({ map, player, skill: optional(number()), seed: seed() }));
  },
  goal: () => current.bot.goTo(byName(["x", "y"])),
  act() {
    const state = { ...byName(["t", "x", "y", "z", "yaw", "pitch"]), ...values() };
    const action = current.bot.act(
      state,
      several(() => byName(["x", "y", "z", "id"])),
    );
    const { vx, vy, vz, yawRate, pitchRate } = action;
    return [vx, vy, vz, yawRate, pitchRate, ...outputs(action), current.bot.arrived];
  },
  match() {
    const options = { map: model.maps[number()], winRate: optional(number()), seed: seed() };
    replace("match", current.profile.start(options));
  },
  look() {
    const [{ match }, t, phase] = [current, number(), model.phases[number()] ?? null];
    const strategy = match.observe(t, { ...values(), phase }, values());
    const chosen = outputs(typeof strategy === "string" ? { strategy } : strategy);
    return [...chosen, match.winProbability ?? NaN, model.styles.indexOf(match.style)];
  },
  finish: () => current.match.finish(number()),
};

const printed = (value) => (Number.isNaN(value) ? "nan" : value.toPrecision(17));

for (const line of readFileSync(calls, "utf8")
  .split("\n")
  .filter((each) => each.trim())) {
  words = line.trim().split(/\s+/);
  console.log((CALLS[words.shift()]() ?? []).map(Number).map(printed).join(" "));
}
