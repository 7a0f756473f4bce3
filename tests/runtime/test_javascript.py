"""The JavaScript binding, in Node. That its numbers are Python's is shown by replaying calls."""

import json
import re
import shutil
import subprocess

import pytest

PRELUDE = """
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
const pp = await import(RUNTIME);
const bytes = readFileSync(PACK), warnings = [];
const model = await pp.load(bytes, { onWarning: (message) => warnings.push(message) });
const refused = (call, name, message) => assert.throws(call, { name, message });
const invalid = (call, message) => refused(call, "InputError", message);
const { deepEqual: same, notDeepEqual: differ } = assert;
"""
STROKES = """
const query = { start: [100, 500], goal: [500, 500], context: { wind: 0 } };
const arc = (bow, count = 20) => Array.from({ length: count }, (_, at) => at / (count - 1))
    .map((share) => [share / 2, 100 + 400 * share, 500 + 400 * bow * Math.sin(Math.PI * share)]);
const taught = (points) => {
    const profile = model.profile();
    assert(profile.learn({ points, context: query.context }));
    return profile.predict(query);
};
"""


@pytest.fixture
def node(need, wasm_runtime, recording, tmp_path):
    """Runs a script in which `model` is that of a recorded case, and returns what it prints."""
    need(shutil.which("node"), "no Node on the PATH")

    def run(case, script, **values):
        values["RUNTIME"] = (wasm_runtime / "playprint-runtime.mjs").as_uri()
        values["PACK"] = str(recording(case).pack)
        constants = "".join(f"const {name} = {json.dumps(v)};\n" for name, v in values.items())
        (path := tmp_path / "script.mjs").write_text(constants + PRELUDE + script, "utf-8")
        done = subprocess.run(["node", "--expose-gc", path], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_the_module_is_small_imports_nothing_and_has_a_type_for_each_export(node, wasm_runtime):
    module = wasm_runtime / "playprint-runtime.wasm"
    assert module.stat().st_size < 300_000
    script = """
        same(WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(MODULE))), []);
        console.log(Object.keys(pp).join(" "));
    """
    types = (wasm_runtime / "playprint-runtime.d.mts").read_text(encoding="utf-8")
    declared = re.findall(r"^export (?:class|function) (\w+)", types, re.MULTILINE)
    assert node("choices", script, MODULE=str(module)).split() == sorted(declared)


def test_a_pack_is_any_bytes_and_a_refusal_names_its_cause(node):
    script = """
        const padded = new Uint8Array([0, ...bytes]);
        const wasm = new URL("playprint-runtime.wasm", RUNTIME);
        for (const each of [new DataView(padded.buffer, 1), padded.slice(1).buffer]) {
            same((await pp.load(each, { kind: "decisions" })).actions, model.actions);
        }
        same((await pp.load(bytes, { wasm: readFileSync(wasm) })).notice, model.notice);
        await assert.rejects(pp.load(bytes.subarray(0, 999)), pp.DamagedError);
        await assert.rejects(pp.load(new Uint8Array()), pp.DamagedError);
        await assert.rejects(pp.load("ghost.pack"), /the pack is "ghost.pack", not bytes/);
        await assert.rejects(pp.load(bytes, { kind: "bots" }), pp.WrongModelError);
        await assert.rejects(pp.load(bytes, { wasm: "lost.wasm" }), /loaded from lost.wasm/);
        refused(() => model.watch(), "WrongModelError", /model of decisions/);
        refused(() => model.spawn(), "WrongModelError", /spawn on a profile/);
        invalid(() => model.profile("nobody"), /its players are: bold/);
        refused(() => model.profile(model.profile().save().slice(0, -1)), "DamagedError", /./);
        const other = await pp.load(readFileSync(OTHER));
        refused(() => model.profile(other.profile().save()), "WrongModelError", /another/);
    """
    node("choices", script, OTHER=node("options", "process.stdout.write(PACK)"))


def test_a_profile_learns_strokes_and_comes_back_from_its_bytes(node):
    script = """
        const profile = model.profile(), before = profile.predict(query);
        same([before.length, before[0], before[49].slice(1)], [50, [0, 100, 500], [500, 500]]);
        for (let n = 0; n < 8; n++) profile.learn({ points: arc(0.2), context: { wind: 0 } });
        assert(profile.predict(query)[25][2] > before[25][2] + 40);
        same(model.profile(profile.save()).predict(query), profile.predict(query));
        assert(model.profile("left").predict(query)[25][2] > 560);
        const sample = (seed) => profile.predict({ ...query, sample: true, seed });
        same(sample(7), sample(2n ** 64n + 7n));
        differ(sample(), sample());
        for (const points of [[], [[0, 1, 1]], [[0, 1, 1], [1, 1, 1]], [[1, 1], [1, 1]]]) {
            same(profile.learn({ points, context: { wind: null } }), false);
        }
    """
    node("arcs", STROKES + script)


def test_points_and_places_may_be_lists_or_objects(node):
    script = """
        const points = arc(0.2), usual = taught(points), profile = model.profile();
        same(taught(points.map(([t, x, y]) => ({ t, X: x, y }))), usual);
        const backwards = points.map((row) => Float64Array.from(row)).reverse();
        same(taught([...backwards, [9, null, 0]]), usual);
        same(warnings, ["dropped points with an empty cell"]);
        assert(Math.abs(taught(points.map((row) => row.slice(1)))[25][2] - usual[25][2]) < 1);
        assert(Math.abs(taught(arc(0.2, 9000))[25][2] - usual[25][2]) < 5);
        same(
            profile.predict({ ...query, start: { x: 100, y: 500 }, context: { " Wind": "0" },
                              objects: [{ kind: "rock", x: 300, y: 510 }] }),
            profile.predict({ ...query, objects: [["rock", 300, 510]] }),
        );
        for (const [change, message] of [
            [{ start: [1] }, /start is \\[1\\], not \\[x, y\\]/],
            [{ goal: [1, NaN] }, /y of goal is NaN/],
            [{ context: {} }, /context lacks wind/],
            [{ objects: [["rock", 1, 1, -1]] }, /radius of objects\\[0\\]/],
            [{ never_touch: "rock" }, /takes no never_touch; .* neverTouch/],
            [{ sample: true, seed: 0.5 }, /seed is 0.5/],
            [{ bounds: [0, 0, 0, 0] }, /bounds is/],
        ]) invalid(() => profile.predict({ ...query, ...change }), message);
    """
    node("arcs", STROKES + script)


def test_a_path_keeps_clear_of_forbidden_objects_and_within_bounds(node):
    script = """
        const profile = model.profile(), objects = [["pit", 300, 505, 40]];
        const ask = (more) => profile.predict({ ...query, objects, ...more });
        const path = ask({ neverTouch: { pit: 10 }, bounds: [0, 480, 1000, Infinity] });
        assert(path.every(([, x, y]) => Math.hypot(x - 300, y - 505) >= 50 && y >= 480));
        refused(() => ask({ neverTouch: "pit", bounds: [0, 480, 1000, 520] }), "NoPathError", /./);
        invalid(() => ask({ neverTouch: ["pit"], objects: [["pit", 1, 1]] }), /radius/);
        same(warnings, []);
        same(ask(), ask());
        same(warnings, ["left out an object of a kind the model lacks: pit"]);
    """
    node("arcs", STROKES + script)


def test_a_forbidden_kind_that_is_nowhere_is_warned_of_once(node):
    script = """
        const profile = model.profile(), objects = [["pit", 300, 505, 40]];
        profile.predict({ ...query, objects, neverTouch: ["pit", "rock"] });
        same(warnings, []);
        for (const _ of "ab") profile.predict({ ...query, objects, neverTouch: ["pit", "rocks"] });
        same(warnings.length, 1);
        assert.match(warnings[0], /no effect for "rocks".* coin, rock/);
    """
    node("arcs", STROKES + script)


def test_a_stroke_in_another_unit_of_time_is_warned_of_once(node):
    script = """
        const paced = (factor) => arc(0.2).map(([t, x, y]) => [t * factor, x, y]);
        for (const factor of [1, 20, 1 / 20, 0]) taught(paced(factor));
        same(warnings, []);
        const profile = model.profile(), stroke = { points: paced(1000), context: query.context };
        for (let n = 0; n < 9; n++) assert(profile.learn(stroke));
        same(warnings.length, 1);
        assert.match(warnings.pop(), /slower .* seconds/);

        const again = await pp.load(bytes, { onWarning: (message) => warnings.push(message) });
        again.profile(profile.save()).learn(stroke);
        assert.match(warnings.pop(), /slower/);
        taught(paced(1 / 1000));
        assert.match(warnings.pop(), /faster .* --time-unit/);
    """
    node("arcs", STROKES + script)


def test_names_and_values_are_read_as_python_reads_them(node, recording):
    states = [
        {"hand": "weak", "pot": 250},
        {" Hand ": " weak", "POT": "250", "unused": [1]},
        {"hand": "never seen", "pot": True},
        {"hand": None, "pot": "no"},
        {"hand": "", "pot": ""},
    ]
    legal = [None, ["raise", " fold", "raise"], "call | all in|", {"call": None, "1.0": {}}]
    queries = [{"state": state, "options": options} for state in states for options in legal]
    script = "console.log(JSON.stringify(QUERIES.map((each) => model.profile().predict(each))))"
    found = json.loads(node("choices", script, QUERIES=queries))
    model = recording("choices").model
    assert found == [pytest.approx(model.predict_one(**each), abs=1e-5) for each in queries]


def test_a_profile_learns_decisions_and_its_ghost_plays_them(node):
    script = """
        const profile = model.profile(), state = { hand: "strong", pot: 50 };
        const before = profile.predict({ state }).fold;
        for (let n = 0; n < 60; n++) profile.learn({ state, action: "fold" });
        profile.beginEpisode();
        assert(profile.predict({ state }).fold > 2 * before);
        const saved = profile.save();
        invalid(() => profile.learn({ state, action: "fold", options: ["call"] }), /call/);
        invalid(() => profile.learn({ state: { hand: "weak" }, action: "call" }), /lacks pot/);
        invalid(() => profile.predict({ state: { ...state, pot: "big" } }), /pot .* "big"/);
        invalid(() => profile.predict({ state, options: [] }), /options is/);
        same(profile.save(), saved);
        profile.learn({ state, action: "a new one" });

        const play = (ghost) => Array.from({ length: 30 }, () => ghost.act(state));
        same(play(profile.spawn({ seed: 1 })), play(profile.spawn({ seed: 1 })));
        const ghost = profile.spawn({ weights: { fold: 0 } });
        profile.dispose();
        assert(!play(ghost).includes("fold"));
        same(ghost.act(state, null, { weights: { call: 0 } }), "raise");
        invalid(() => ghost.act(state, ["fold"]), /weight/);
    """
    node("choices", script)


def test_options_have_features_of_their_own(node):
    script = """
        const profile = model.profile("brute"), state = { mana: 5 };
        const options = { card1: { damage: 8, cost: 3 }, "new card": { Damage: 1, cost: 3 } };
        const odds = profile.predict({ state, options });
        assert(odds.card1 > 0.8);
        const moved = new Map(Object.entries(options));
        for (const [name, { cost, ...rest }] of moved) moved.set(name, { ...rest, ...state });
        same(profile.predict({ state: { cost: 3 }, options: moved }), odds);
        invalid(() => profile.predict({ state }), /chooses among options/);
        invalid(() => profile.predict({ state, options: ["card1"] }), /card1 lacks/);
    """
    node("options", script)


def test_a_watch_takes_the_fluents_that_hold_as_a_list_or_as_flags(node):
    script = """
        const follow = (form) => {
            const watch = model.watch();
            const names = [..."abc"].flatMap((name) => Array(10).fill(name));
            return names.map((name, t) => watch.observe(t, form(name)));
        };
        const seen = follow((name) => [name]), { label, probability, probabilities } = seen.at(-1);
        same(probability, probabilities[label]);
        assert(probabilities.greet > Math.max(probabilities.leave, probabilities.feint));
        same(Object.keys(probabilities), model.labels);
        same(follow((name) => new Set([name, "unknown"])), seen);
        same(follow((name) => ({ [name]: true, wind: false })), seen);
        const watch = model.watch();
        watch.observe(new Date(5000), []);
        invalid(() => watch.observe(4, []), /before/);
        invalid(() => watch.observe(6, "a"), /channels is "a"/);
        refused(() => model.profile(), "WrongModelError", /no profiles/);
    """
    node("intervals", script)


def test_a_watch_of_series_needs_every_channel(node):
    script = """
        const sample = { x: 1, y: 2, yaw: 0, "Other X": 9, other_y: null, armed: true };
        const seen = model.watch().observe(0, sample);
        same(model.watch().observe(0, { ...sample, armed: "yes" }), seen);
        invalid(() => model.watch().observe(0, { x: 1 }), /channels lacks .*other_x/);
    """
    node("series", script)


def test_a_bot_fights_those_who_are_alive_and_not_of_its_team(node):
    script = """
        const state = { x: 1080, y: 790, z: 0, yaw: 0, pitch: 0, team: 1 };
        const play = (others) => {
            const bot = model.spawn({ player: "p01", skill: 0.9, seed: 3 });
            return Array.from({ length: 40 }, () => bot.act(state, others));
        };
        const other = { id: "b", x: 1250, y: 830 }, alone = play(), fighting = play([other]);
        same(Object.keys(alone[0]), ["vx", "vy", "vz", "yawRate", "pitchRate", ...model.outputs]);
        differ(fighting, alone);
        same(play([{ ...other, id: 7, team: 2, alive: true }]), fighting);
        same(play([{ ...other, team: "1" }, { ...other, alive: false }]), alone);
        same(play([{ x: 1080, y: 790 }]), alone);
        invalid(() => play([{ x: 1 }]), /others\\[0\\] has no y/);
        invalid(() => model.spawn().act({ x: 1, y: 1 }), /the state has no z, yaw/);
        invalid(() => model.spawn({ skill: 2 }), /skill is 2/);
    """
    node("fighter", script)


def test_a_bot_says_when_it_has_met_its_goal(node):
    script = """
        const state = { x: 1080, y: 790, z: 0, yaw: 0, pitch: 0 };
        const bot = model.spawn({ goal: { X: 1080, y: 790 } });
        same(bot.arrived, false);
        bot.act(state);
        same(bot.arrived, true);
        bot.goTo({ x: 100, y: 100 });
        bot.act(state);
        same(bot.arrived, false);
        bot.goTo(null);
        invalid(() => bot.goTo({ gold: 1 }), /the goal has gold/);
        invalid(() => bot.goTo({ x: null }), /x of the goal is null/);
        invalid(() => model.spawn({ map: "moon" }), /no map "moon"/);
    """
    node("runner", script)


def test_a_match_names_its_strategy_and_teaches_the_opponents_profile(node):
    script = """
        const profile = model.profile(), match = profile.start({ winRate: 0.5 });
        const saved = profile.save();
        const side = { phase: 0, n_pikes: 0, n_riders: 0, "N Archers": 0, safety: 20 };
        same([match.winProbability, match.style], [null, null]);
        assert(model.categories("strategy").includes(match.observe(0, side, side)));
        match.observe(1, { ...side, phase: "late", safety: null }, { ...side, n_pikes: 1 });
        assert.match(warnings[0], /passed over the phase "late"/);
        assert(match.winProbability > 0 && model.styles.includes(match.style));
        invalid(() => match.observe(2, side, { n_pikes: 1 }), /theirs lacks/);
        invalid(() => match.observe(2, side), /theirs has no n_/);
        invalid(() => match.finish(2), /outcome is 2/);
        match.finish(true);
        differ(profile.save(), saved);
        invalid(() => match.finish(1), /finished/);
        profile.dispose();
        refused(() => match.style, "DisposedError", /match has been disposed, with its profile/);
    """
    node("commander", script)


def test_nothing_can_be_used_once_it_or_its_model_is_disposed(node):
    script = """
        const state = { hand: "weak", pot: 1 }, [one, other] = [model.profile(), model.profile()];
        const ghost = other.spawn();
        const treacherous = { hand: "weak", get pot() { one.dispose(); return 1; } };
        refused(() => one.predict({ state: treacherous }), "DisposedError", /disposed$/);
        one.dispose();
        same([one.disposed, other.disposed], [true, false]);
        model[Symbol.dispose]();
        for (const call of [() => other.save(), () => other.spawn(), () => ghost.act(state)]) {
            refused(call, "DisposedError", /disposed, with its model/);
        }
        refused(() => model.profile(), "DisposedError", /this model has been disposed/);
        ghost.dispose();
        assert((await pp.load(bytes)).profile().predict({ state }).fold > 0);
    """
    node("choices", script)


def test_memory_may_grow_and_what_is_let_go_is_used_again(node):
    script = """
        let memory;
        const { instantiate } = WebAssembly, state = { hand: "weak", pot: 1 };
        WebAssembly.instantiate = async (source) => {
            const made = await instantiate(source);
            memory = made.instance.exports.memory;
            return made;
        };
        const wasm = `${new URL("playprint-runtime.wasm", RUNTIME)}?own`;
        const kept = (await pp.load(bytes, { wasm })).profile("bold");
        const [odds, saved] = [kept.predict({ state }), kept.save()];
        const sizes = [memory.buffer.byteLength];
        for (let round = 0; round < 8; round++) {
            await pp.load(bytes, { wasm }).then((own) => {
                for (let n = 0; n < 20; n++) same(own.profile(saved).predict({ state }), odds);
            });
            for (let n = 0; n < 3; n++) await new Promise((done) => setTimeout(done, 2, gc()));
            sizes.push(memory.buffer.byteLength);
        }
        assert(sizes[1] > sizes[0] && sizes[8] < 2 * sizes[1], `${sizes}`);
        same([kept.predict({ state }), kept.save()], [odds, saved]);
    """
    node("choices", script)
