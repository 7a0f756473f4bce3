// playprint's runtime for browsers and Node: the live calls of a pack, over WebAssembly.
// playprint-runtime.d.mts documents each call. This is one file so that a game ships only two.
//
// Every call first reads its arguments into plain arrays, and only then enters the module. So a
// getter or an iterator of the caller's cannot run while a pointer or a view of memory is held.

// ---- Errors ----

export class PlayprintError extends Error {
  name = "PlayprintError";
}
export class InputError extends PlayprintError {
  name = "InputError";
}
export class DamagedError extends InputError {
  name = "DamagedError";
}
export class NewerVersionError extends InputError {
  name = "NewerVersionError";
}
export class WrongModelError extends InputError {
  name = "WrongModelError";
}
export class NoPathError extends InputError {
  name = "NoPathError";
}
export class OutOfMemoryError extends PlayprintError {
  name = "OutOfMemoryError";
}
export class DisposedError extends PlayprintError {
  name = "DisposedError";
}

// ---- What playprint.h defines ----

const ERRORS = {
  1: InputError,
  2: DamagedError,
  3: NewerVersionError,
  4: WrongModelError,
  5: OutOfMemoryError,
  6: NoPathError,
};
const KINDS = ["trajectories", "decisions", "activities", "bots", "strategy"];
const GROUPS = [
  "players",
  "features",
  "optionFeatures",
  "objectKinds",
  "actions",
  "labels",
  "maps",
  "outputs",
  "styles",
  "phases",
];
const POSE = ["x", "y", "z", "yaw", "pitch"];
const MOTION_VALUES = 5;
const NONE = -1;
const NULL = 0;
const PATH_POINTS = 50;
const ERROR_BYTES = 160;
const OPPONENT_BYTES = 32;

// ---- The module and its memory ----

const SCRATCH_BYTES = 65536; // Enough for the arguments of nearly every call.
const MOST_BYTES = 2 ** 31; // A larger size would wrap around on its way into the module.

/** An instance of the module. What `put` and `take` give lasts until the end of `call`. */
class Core {
  #view = null;
  #bytes = new Uint8Array(0);
  #scratch;
  #used = 0;
  #overflow = [];
  #error;

  constructor(exports) {
    this.exports = exports;
    exports._initialize?.();
    this.#scratch = this.#allocate(SCRATCH_BYTES);
    this.#error = this.#allocate(ERROR_BYTES);
  }

  /** When memory grows, the views of it become empty. */
  get bytes() {
    if (this.#bytes.length === 0) {
      this.#bytes = new Uint8Array(this.exports.memory.buffer);
      this.#view = new DataView(this.exports.memory.buffer);
    }
    return this.#bytes;
  }

  get view() {
    return this.bytes && this.#view;
  }

  call(work) {
    try {
      return work(this);
    } finally {
      this.#used = 0;
      while (this.#overflow.length) this.exports.free(this.#overflow.pop());
    }
  }

  /** Calls a function that takes a `pp_error` last, and throws what it reports. */
  run(name, ...parts) {
    const status = this.exports[name](...parts, this.#error);
    if (status) throw new (ERRORS[status] ?? PlayprintError)(this.text(this.#error));
  }

  /** The same, for one that makes an object. */
  create(name, ...parts) {
    const result = this.take(4);
    this.run(name, ...parts, result);
    return this.view.getUint32(result, true);
  }

  take(size) {
    const aligned = Math.ceil(size / 8) * 8;
    if (this.#used + aligned > SCRATCH_BYTES) {
      this.#overflow.push(this.#allocate(size));
      return this.#overflow.at(-1);
    }
    this.#used += aligned;
    return this.#scratch + this.#used - aligned;
  }

  putBytes(bytes) {
    const at = this.take(bytes.length);
    this.bytes.set(bytes, at);
    return at;
  }

  putDoubles(values) {
    if (!values) return NULL;
    const at = this.take(8 * values.length);
    const view = this.view;
    for (let i = 0; i < values.length; i++) view.setFloat64(at + 8 * i, values[i], true);
    return at;
  }

  /** Also for a struct of pointers and counts, which all have 32 bits here. */
  putWords(values) {
    const at = this.take(4 * values.length);
    const view = this.view;
    for (let i = 0; i < values.length; i++) view.setInt32(at + 4 * i, values[i], true);
    return at;
  }

  doubles(at, count) {
    const view = this.view;
    const values = [];
    for (let i = 0; i < count; i++) values.push(view.getFloat64(at + 8 * i, true));
    return values;
  }

  word(at) {
    return this.view.getInt32(at, true);
  }

  text(pointer) {
    const at = pointer >>> 0;
    return UTF8.decode(this.bytes.subarray(at, this.bytes.indexOf(0, at)));
  }

  #allocate(size) {
    const at = size < MOST_BYTES ? this.exports.malloc(size) >>> 0 : NULL;
    if (at === NULL) throw new OutOfMemoryError(`there is no memory for ${size} bytes`);
    return at;
  }
}

const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });
const cores = new Map(); // By address, so that all models share one instance.

function coreFrom(wasm = new URL("playprint-runtime.wasm", import.meta.url)) {
  if (typeof wasm !== "string" && !(wasm instanceof URL)) return instantiate(wasm);
  const address = String(wasm);
  if (!cores.has(address)) {
    cores.set(address, instantiate(address));
    cores.get(address).catch(() => cores.delete(address));
  }
  return cores.get(address);
}

async function instantiate(wasm) {
  try {
    const source = typeof wasm === "string" ? await download(wasm) : wasm;
    const made = await WebAssembly.instantiate(source);
    return new Core((made.instance ?? made).exports);
  } catch (cause) {
    const where = typeof wasm === "string" ? wasm : "the option wasm";
    throw new PlayprintError(`the runtime cannot be loaded from ${where}: ${cause.message}`, {
      cause,
    });
  }
}

async function download(address) {
  if (globalThis.process?.versions?.node && !/^(https?|data|blob):/.test(address)) {
    // Named by a variable, so that a bundler for browsers does not look for it.
    const files = "node:fs/promises";
    const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ files);
    return readFile(address.startsWith("file:") ? new URL(address) : address);
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

// ---- Lifetimes ----

/** An object in the module. It is freed after all that was made from it, as the core demands. */
class Handle {
  #pointer;
  #parent;
  #children = new Set();
  #disposedWith = null;

  constructor(core, noun, pointer, parent = null) {
    Object.assign(this, { core, noun });
    this.#pointer = pointer;
    this.#parent = parent;
    parent?.#children.add(this);
  }

  get disposed() {
    return this.#disposedWith !== null;
  }

  /** Runs `work(core, pointer)`. */
  call(work) {
    if (this.disposed) {
      const how = this.#disposedWith === this.noun ? "" : `, with its ${this.#disposedWith}`;
      throw new DisposedError(`this ${this.noun} has been disposed${how}`);
    }
    return this.core.call((core) => work(core, this.#pointer));
  }

  /** The handle of what `create(core, pointer)` makes, which must not outlast `parent`. */
  make(noun, create, parent = this) {
    return new Handle(this.core, noun, this.call(create), parent);
  }

  free(cause = this.noun) {
    if (this.disposed) return;
    for (const child of this.#children) child.free(cause);
    this.core.exports[`pp_${this.noun}_destroy`](this.#pointer);
    this.#parent?.#children.delete(this);
    this.#disposedWith = cause;
  }
}

const collector = new FinalizationRegistry((handle) => handle.free());
const HANDLE = Symbol("handle");
const SCHEMA = Symbol("schema");
const OWNER = Symbol("owner"); // Held so that a model is not collected while its profile is in use.

class Resource {
  constructor(handle, owner, schema = owner[SCHEMA]) {
    Object.defineProperties(this, {
      [HANDLE]: { value: handle },
      [SCHEMA]: { value: schema },
      [OWNER]: { value: owner },
    });
    collector.register(this, handle, this);
  }

  get disposed() {
    return this[HANDLE].disposed;
  }

  dispose() {
    collector.unregister(this);
    this[HANDLE].free();
  }

  [Symbol.dispose ?? Symbol.for("Symbol.dispose")]() {
    this.dispose();
  }
}

// ---- Reading arguments, as the Python API reads them ----

const MOST_LISTED = 20; // Enough names to recognise a model by, in a line or two.
const LONGEST_SHOWN = 60; // A longer value would hide the rest of a message.
const MOST_REMEMBERED = 4096; // Bounds the spellings and the warnings that are kept.
const FLAG_WORDS = new Map([
  ["true", 1],
  ["yes", 1],
  ["false", 0],
  ["no", 0],
]);
const spellings = new Map();

const isMissing = (value) => value === null || value === undefined || Number.isNaN(value);
const isObject = (value) => typeof value === "object" && value !== null;
const isList = (value) => isObject(value) && Symbol.iterator in value && !(value instanceof Map);
const isMapping = (value) => isObject(value) && !isList(value);
const entriesOf = (mapping) => (mapping instanceof Map ? [...mapping] : Object.entries(mapping));
const textOf = (value) => String(value).normalize("NFC");

function shown(value) {
  let text;
  try {
    text = isObject(value) || typeof value === "string" ? JSON.stringify(value) : String(value);
  } catch {
    text = "an object";
  }
  return text?.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}...` : text;
}

function listing(names) {
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : "";
  return names.slice(0, MOST_LISTED).join(", ") + more || "none";
}

function refuse(what, value, wanted) {
  throw new InputError(`${what} is ${shown(value)}, not ${wanted}`);
}

/** A column's name in lower case, with underscores for spaces. */
function standardName(name) {
  if (!spellings.has(name)) {
    if (spellings.size >= MOST_REMEMBERED) spellings.clear();
    spellings.set(name, textOf(name).trim().toLowerCase().replace(/\s+/g, "_"));
  }
  return spellings.get(name);
}

/** One spelling for a name that programs write in several ways, such as 1.0 and True. */
function plainName(value) {
  const name = textOf(value).trim();
  if (/^(True|TRUE|False|FALSE)$/.test(name)) return name.toLowerCase();
  return name.replace(/^(-?\d+)\.0+$/, "$1");
}

/** The values of an object or a Map, whatever the case and the spaces of their names. */
class Fields {
  #given;
  #standard = null;

  constructor(what, given) {
    if (!isMapping(given)) refuse(what, given, "an object of names and values");
    this.what = what;
    this.#given = given;
  }

  get names() {
    return [...this.#byStandardName().keys()];
  }

  get(name) {
    const value = this.#given instanceof Map ? this.#given.get(name) : this.#given[name];
    if (value !== undefined && typeof value !== "function") return value;
    return this.#byStandardName().get(name);
  }

  #byStandardName() {
    return (this.#standard ??= new Map(
      entriesOf(this.#given).map(([name, value]) => [standardName(name), value]),
    ));
  }
}

/** The one argument of a call with named parts. A misspelled part must not pass unnoticed. */
function named(call, given, ...known) {
  if (!isMapping(given) || given instanceof Map) {
    refuse(`the argument of ${call}`, given, `an object with any of ${listing(known)}`);
  }
  for (const name of Object.keys(given)) {
    if (!known.includes(name)) {
      throw new InputError(`${call} takes no ${name}; it takes ${listing(known)}`);
    }
  }
  return given;
}

/** For values that only the core knows the need of: if it refuses, say which were left out. */
function noting(fields, lacking, call) {
  try {
    call();
  } catch (error) {
    if (!(error instanceof InputError) || lacking().length === 0) throw error;
    throw new InputError(`${error.message}; ${fields.what} has no ${listing(lacking())}`);
  }
}

/** NaN if the value is missing. */
function numberOf(what, value) {
  if (typeof value === "number") return value;
  if (isMissing(value)) return NaN;
  if (typeof value === "boolean" || typeof value === "bigint") return Number(value);
  if (typeof value === "string") {
    const text = value.trim().toLowerCase();
    if (text === "" || text === "nan") return NaN;
    const number = FLAG_WORDS.get(text) ?? Number(text);
    if (!Number.isNaN(number)) return number;
  }
  return refuse(what, value, "a number");
}

function finite(what, value) {
  const number = numberOf(what, value);
  return Number.isFinite(number) ? number : refuse(what, value, "a finite number");
}

function fromZero(what, value) {
  const number = finite(what, value);
  return number >= 0 ? number : refuse(what, value, "a number from 0 up");
}

/** NaN if it is not given. */
function share(what, value) {
  if (value === undefined || value === null) return NaN;
  const fits = typeof value === "number" && value >= 0 && value <= 1;
  return fits ? value : refuse(what, value, "a number from 0 to 1");
}

function secondsOf(what, value) {
  return finite(what, value instanceof Date ? value.getTime() / 1000 : value);
}

function seedOf(seed) {
  const number = seed ?? Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
  const whole = typeof number === "bigint" || Number.isInteger(number);
  if (!whole || number < 0) refuse("seed", seed, "a whole number of 0 or more");
  return BigInt.asUintN(64, BigInt(number));
}

function listOf(what, value, wanted) {
  return isList(value) ? Array.from(value) : refuse(what, value, wanted);
}

/** The cells of a row that is given as a list, or as an object with these names. */
function cellsOf(what, row, names, least = names.length) {
  const fields = isMapping(row) ? new Fields(what, row) : null;
  const cells = fields ? names.map((name) => fields.get(name)) : isList(row) ? [...row] : [];
  const whole = cells.length >= least && !cells.slice(0, least).includes(undefined);
  return whole && cells.length <= names.length ? cells : refuse(what, row, `[${names.join(", ")}]`);
}

function bytesOf(what, value, wanted) {
  if (ArrayBuffer.isView(value)) {
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  }
  // By its tag, since a buffer from a frame or a test's sandbox is of another class.
  const isBuffer = Object.prototype.toString.call(value).endsWith("ArrayBuffer]");
  return isBuffer ? new Uint8Array(value) : refuse(what, value, wanted);
}

/** One of a model's lists of names, with the categories of those that hold text. */
class Group {
  #slots;
  #codes;

  constructor(core, model, group) {
    const pp = core.exports;
    const texts = (length, at) =>
      Object.freeze(Array.from({ length }, (_, index) => core.text(at(index))));
    this.names = texts(pp.pp_model_count(model, group), (slot) =>
      pp.pp_model_name(model, group, slot),
    );
    this.categories = this.names.map((_, slot) =>
      texts(pp.pp_model_category_count(model, group, slot), (category) =>
        pp.pp_model_category_name(model, group, slot, category),
      ),
    );
    this.#slots = new Map(this.names.map((name, slot) => [name, slot]));
    this.#codes = this.categories.map((own) => {
      const exact = own.map((text, code) => [text, code]);
      const plain = exact.map(([text, code]) => [plainName(text), code]).reverse();
      return own.length ? new Map([...plain, ...exact]) : null;
    });
  }

  slot(name) {
    return this.#slots.get(name) ?? this.#slots.get(textOf(name)) ?? NONE;
  }

  /** A value as the core takes it. */
  encode(slot, value, whose) {
    const codes = this.#codes[slot];
    if (isMissing(value)) return NaN;
    if (codes && isObject(value)) refuse(`${this.names[slot]} of ${whose}`, value, "text");
    if (codes) {
      const code = codes.get(value) ?? codes.get(textOf(value)) ?? codes.get(plainName(value));
      return code ?? (value === "" ? NaN : NONE);
    }
    const number =
      typeof value === "number" ? value : numberOf(`${this.names[slot]} of ${whose}`, value);
    return Number.isFinite(number) ? number : NaN;
  }

  /** A value for each slot: from `fields`, or else from `fallback`. None may be left out. */
  encodeAll(fields, fallback = null) {
    const values = this.names.map((name) => {
      const value = fields.get(name);
      return value === undefined ? fallback?.get(name) : value;
    });
    if (values.includes(undefined)) {
      const missing = this.names.filter((_, slot) => values[slot] === undefined);
      throw new InputError(
        `${fields.what} lacks ${listing(missing)}, which the model was fitted with; ` +
          "give null for a value that is not known",
      );
    }
    return values.map((value, slot) => this.encode(slot, value, fields.what));
  }

  /** The same, where what is left out is missing. */
  encodeSome(fields) {
    return this.names.map((name, slot) => this.encode(slot, fields.get(name), fields.what));
  }

  /** The core's values, as pairs of a name and a number or text. */
  decode(values) {
    return this.names.map((name, slot) => {
      const [categories, value] = [this.categories[slot], values[slot]];
      if (Number.isNaN(value)) return [name, null];
      return [name, categories.length ? (categories[value] ?? null) : value];
    });
  }
}

/** What a model's profiles and sessions need of it: each of GROUPS, and a way to warn. */
class Schema {
  #onWarning;
  #warned = new Set();

  constructor(core, model, onWarning) {
    this.kind = KINDS[core.exports.pp_model_kind(model)];
    GROUPS.forEach((name, group) => (this[name] = new Group(core, model, group)));
    this.#onWarning = onWarning;
  }

  /** Once only, since the same call may come on every frame. */
  warn(message) {
    if (this.#warned.has(message) || this.#warned.size >= MOST_REMEMBERED) return;
    this.#warned.add(message);
    this.#onWarning(message);
  }

  player(name) {
    if (name === undefined || name === null) return NONE;
    const slot = this.players.slot(name);
    if (slot !== NONE) return slot;
    const packed = listing(this.players.names);
    throw new InputError(`the pack has no player ${shown(name)}; its players are: ${packed}`);
  }

  /** The only map needs no name, and recordings that had no map do for any. */
  map(name) {
    const { names } = this.maps;
    if (names.length === 0) return NONE;
    if (names.length === 1 && (isMissing(name) || names[0] === "")) return 0;
    const slot = this.maps.slot(name ?? "");
    if (slot !== NONE) return slot;
    const problem = isMissing(name) ? "say which map" : `there is no map ${shown(name)}`;
    throw new InputError(`${problem}; the model knows ${listing(names)}`);
  }
}

// ---- Models and profiles ----

const BOT_OPTIONS = ["player", "goal", "map", "skill", "seed"];

export async function load(pack, options = {}) {
  const { kind, wasm, onWarning } = named("load", options, "kind", "wasm", "onWarning");
  const bytes = bytesOf("the pack", pack, "bytes, such as `await response.arrayBuffer()`");
  if (kind !== undefined && !KINDS.includes(kind)) refuse("kind", kind, `one of ${listing(KINDS)}`);
  const core = await coreFrom(wasm ?? undefined);
  const pointer = core.call(() =>
    core.create("pp_model_open", core.putBytes(bytes), bytes.length, NULL),
  );
  const warn = onWarning ?? ((message) => console.warn(`playprint: ${message}`));
  const model = new Model(new Handle(core, "model", pointer), new Schema(core, pointer, warn));
  if (kind === undefined || kind === model.kind) return model;
  model.dispose();
  throw new WrongModelError(`the pack has a model of ${model.kind}, not one of ${kind}`);
}

class Model extends Resource {
  constructor(handle, schema) {
    super(handle, null, schema);
    this.kind = schema.kind;
    for (const group of GROUPS) this[group] = schema[group].names;
    handle.call((core, model) => {
      this.notice = core.text(core.exports.pp_model_notice(model));
      this.runtimeVersion = core.text(core.exports.pp_version());
    });
  }

  categories(name) {
    const { features, optionFeatures, outputs } = this[SCHEMA];
    for (const group of [features, optionFeatures, outputs]) {
      const slot = group.slot(name) === NONE ? group.slot(standardName(name)) : group.slot(name);
      if (slot !== NONE) return group.categories[slot];
    }
    throw new InputError(`the model has no feature or output ${shown(name)}`);
  }

  profile(source) {
    const isSaved = isObject(source);
    const saved = isSaved && bytesOf("the profile", source, "saved bytes or a player's name");
    const player = isSaved ? NONE : this[SCHEMA].player(source);
    const handle = this[HANDLE].make("profile", (core, model) =>
      isSaved
        ? core.create("pp_profile_load", model, core.putBytes(saved), saved.length)
        : core.create("pp_profile_create", model, player),
    );
    const own = { trajectories: PathProfile, decisions: DecisionProfile, strategy: MatchProfile };
    return new own[this.kind](handle, this);
  }

  watch() {
    const handle = this[HANDLE].make("watch", (core, model) =>
      core.create("pp_watch_create", model),
    );
    return new Watch(handle, this);
  }

  spawn(options = {}) {
    const schema = this[SCHEMA];
    if (this.kind !== "bots") {
      const hint = this.kind === "decisions" ? "; for a ghost, call spawn on a profile" : "";
      throw new WrongModelError(`this call is not for a model of ${this.kind}${hint}`);
    }
    const { player, goal, map, skill, seed } = named("spawn", options, ...BOT_OPTIONS);
    const parts = [schema.map(map), schema.player(player), share("skill", skill), seedOf(seed)];
    const handle = this[HANDLE].make("bot", (core, model) =>
      core.create("pp_bot_create", model, ...parts),
    );
    const bot = new Bot(handle, this);
    try {
      if (!isMissing(goal)) bot.goTo(goal);
    } catch (error) {
      bot.dispose();
      throw error;
    }
    return bot;
  }
}

class Profile extends Resource {
  save() {
    return this[HANDLE].call((core, profile) => {
      const size = core.exports.pp_profile_size(profile);
      const at = core.take(size);
      core.run("pp_profile_save", profile, at, size);
      return core.bytes.slice(at, at + size);
    });
  }
}

// ---- Trajectories ----

const SCENE = ["objects", "context"];
const PATH_QUERY = ["start", "goal", ...SCENE, "sample", "seed", "neverTouch", "bounds"];
// Times the usual duration. People seldom stray so far, and milliseconds are ten times further.
const ODD_PACE = 100;
const usualSeconds = new WeakMap(); // By model: how long a newcomer was last expected to take.

class PathProfile extends Profile {
  predict(query) {
    const { start, goal, sample, seed } = named("predict", query, ...PATH_QUERY);
    const ends = [...placeOf("start", start), ...placeOf("goal", goal)];
    return this.#path(ends, sceneOf(this[SCHEMA], query), sample ? seedOf(seed) : null);
  }

  learn(stroke) {
    const { points } = named("learn", stroke, "points", ...SCENE);
    const scene = sceneOf(this[SCHEMA], stroke);
    const rows = this.#timed(pointsOf(this[SCHEMA], points), scene);
    const isLearned = this[HANDLE].call((core, profile) => {
      if (rows.length === 0) return false;
      const learned = core.take(1);
      const given = core.putDoubles(rows.flat());
      core.run("pp_stroke_learn", profile, given, rows.length, putScene(core, scene), learned);
      return core.bytes[learned] !== 0;
    });
    if (isLearned) this.#warnOfPace(rows[0], rows.at(-1), scene);
    return isLearned;
  }

  /** The measure is a newcomer's pace, since this profile may have learned a wrong one already. */
  #warnOfPace([began, ...start], [ended, ...goal], scene) {
    const [model, seconds] = [this[OWNER], ended - began];
    const isNear = (usual) => seconds < usual * ODD_PACE && seconds > usual / ODD_PACE;
    if (seconds === 0 || isNear(usualSeconds.get(model))) return;
    const usual = PathProfile.#newcomersSeconds(model, [...start, ...goal], scene);
    usualSeconds.set(model, usual);
    if (!(usual > 0) || isNear(usual)) return;
    this[SCHEMA].warn(
      seconds > usual
        ? `learned a stroke over ${ODD_PACE} times slower than those of training; t must be in ` +
            "seconds, whatever the log had, so divide event.timeStamp by 1000"
        : `learned a stroke over ${ODD_PACE} times faster than those of training; t must be in ` +
            "seconds, and a log in another unit must be fitted with --time-unit",
    );
  }

  /** NaN if there is no answer, as a stroke that has been learned must not end in an error. */
  static #newcomersSeconds(model, ends, scene) {
    let newcomer;
    try {
      newcomer = model.profile();
      return newcomer.#path(ends, scene, null).at(-1)[0];
    } catch (error) {
      if (error instanceof PlayprintError) return NaN;
      throw error;
    } finally {
      newcomer?.dispose();
    }
  }

  #path(ends, scene, seed) {
    return this[HANDLE].call((core, profile) => {
      const points = core.take(8 * 3 * PATH_POINTS);
      const query = [profile, core.putDoubles(ends), putScene(core, scene)];
      if (seed === null) core.run("pp_path_predict", ...query, points);
      else core.run("pp_path_sample", ...query, seed, points);
      return Array.from({ length: PATH_POINTS }, (_, row) => core.doubles(points + 8 * 3 * row, 3));
    });
  }

  /** Rows of t, x and y. Points without times are spread over the time that was expected. */
  #timed(rows, scene) {
    if (rows.length < 2) return [];
    if (rows[0].length === 3) return rows.sort((one, other) => one[0] - other[0]);
    const [seconds] = this.#path([...rows[0], ...rows.at(-1)], scene, null).at(-1);
    return rows.map((row, at) => [(seconds * at) / (rows.length - 1), ...row]);
  }
}

function placeOf(what, place) {
  const [x, y] = cellsOf(what, place, ["x", "y"]);
  return [finite(`x of ${what}`, x), finite(`y of ${what}`, y)];
}

function pointsOf(schema, points) {
  const given = listOf("points", points, "a list of [t, x, y]");
  const [first] = given;
  const timed = isMapping(first)
    ? new Fields("", first).get("t") !== undefined
    : first?.length !== 2;
  const names = timed ? ["t", "x", "y"] : ["x", "y"];
  const rows = given.map((row, at) =>
    cellsOf(`points[${at}]`, row, names).map((cell) => numberOf(`a cell of points[${at}]`, cell)),
  );
  const whole = rows.filter((row) => row.every(Number.isFinite));
  if (whole.length < rows.length) schema.warn("dropped points with an empty cell");
  return whole;
}

function sceneOf(schema, { objects, context, neverTouch, bounds }) {
  const margins = marginsOf(neverTouch);
  const [known, forbidden] = [[], []];
  const absent = new Set(margins.keys());
  listOf("objects", objects ?? [], "a list of [kind, x, y, radius]").forEach((object, at) => {
    const what = `objects[${at}]`;
    const [name, x, y, size] = cellsOf(what, object, ["kind", "x", "y", "radius"], 3);
    const [kind, slot, place] = [
      textOf(name),
      schema.objectKinds.slot(name),
      placeOf(what, [x, y]),
    ];
    const radius = isMissing(size) ? NaN : fromZero(`the radius of ${what}`, size);
    absent.delete(kind);
    if (slot !== NONE) known.push(slot, ...place, radius);
    if (margins.has(kind)) forbidden.push(...place, reachOf(kind, radius, margins.get(kind)));
    else if (slot === NONE) schema.warn(`left out an object of a kind the model lacks: ${kind}`);
  });
  for (const kind of absent) {
    if (schema.objectKinds.slot(kind) !== NONE) continue;
    schema.warn(
      `neverTouch has no effect for ${shown(kind)}, a kind that is in neither the objects nor ` +
        `the model; the model's kinds are: ${listing(schema.objectKinds.names)}`,
    );
  }
  const features = schema.features.encodeAll(new Fields("context", context ?? {}));
  return { features, known, forbidden, bounds: isMissing(bounds) ? null : boundsOf(bounds) };
}

/** The distance to keep from an object's centre. */
function reachOf(kind, radius, margin) {
  const reach = (radius || 0) + margin;
  if (reach > 0) return reach;
  throw new InputError(
    `an object of the kind ${kind} has no radius, so it cannot be touched; give it one, ` +
      `or a distance to keep from that kind, as in neverTouch: {${shown(kind)}: 0.5}`,
  );
}

function marginsOf(neverTouch) {
  const given = typeof neverTouch === "string" ? [neverTouch] : (neverTouch ?? []);
  const pairs = isMapping(given)
    ? entriesOf(given)
    : listOf("neverTouch", given, "kinds, or a distance for each kind").map((kind) => [kind, 0]);
  return new Map(
    pairs.map(([kind, margin]) => [textOf(kind), fromZero(`neverTouch of ${kind}`, margin)]),
  );
}

function boundsOf(bounds) {
  const wanted = "[least x, least y, greatest x, greatest y]";
  const box = listOf("bounds", bounds, wanted)
    .flat()
    .map((cell) => numberOf("a bound", cell));
  const isBox = box.length === 4 && box[0] < box[2] && box[1] < box[3];
  return isBox ? box : refuse("bounds", bounds, wanted);
}

function putScene(core, { features, known, forbidden, bounds }) {
  const pointers = [features, known, forbidden, bounds].map((each) => core.putDoubles(each));
  return core.putWords([...pointers, known.length / 4, forbidden.length / 3]);
}

// ---- Decisions ----

class DecisionProfile extends Profile {
  predict(query = {}) {
    const { state, options } = named("predict", query, "state", "options");
    const decision = decisionOf(this[SCHEMA], state, options);
    const { names } = decision;
    const odds = this[HANDLE].call((core, profile) => {
      const result = core.take(8 * names.length);
      core.run("pp_decision_predict", profile, putDecision(core, decision), result);
      return core.doubles(result, names.length);
    });
    return Object.fromEntries(names.map((name, at) => [name, odds[at]]));
  }

  learn(taken) {
    const { action, state, options } = named("learn", taken, "action", "state", "options");
    const name = actionOf(action);
    const decision = decisionOf(this[SCHEMA], state, options, name);
    const chosen = decision.names.indexOf(name);
    if (chosen === NONE) refuse("action", action, `one of the options ${listing(decision.names)}`);
    this[HANDLE].call((core, profile) =>
      core.run("pp_decision_learn", profile, putDecision(core, decision), chosen),
    );
  }

  beginEpisode() {
    this[HANDLE].call((core, profile) => core.run("pp_episode_begin", profile));
  }

  spawn(options = {}) {
    const { temperature, weights, seed } = named(
      "spawn",
      options,
      "temperature",
      "weights",
      "seed",
    );
    const parts = [fromZero("temperature", temperature ?? 1), seedOf(seed)];
    const factors = weightsOf(weights);
    const create = (core, profile) => core.create("pp_ghost_create", profile, ...parts);
    const handle = this[HANDLE].make("ghost", create, this[OWNER][HANDLE]);
    return new Ghost(handle, this[OWNER], factors);
  }
}

class Ghost extends Resource {
  #weights;

  constructor(handle, model, weights) {
    super(handle, model);
    this.#weights = weights;
  }

  act(state, options, more = {}) {
    const decision = decisionOf(this[SCHEMA], state, options);
    const [lasting, passing] = [this.#weights, weightsOf(named("act", more, "weights").weights)];
    const factors = decision.names.map(
      (name) => (lasting.get(name) ?? 1) * (passing.get(name) ?? 1),
    );
    return this[HANDLE].call((core, ghost) => {
      const chosen = core.take(4);
      core.run(
        "pp_ghost_act",
        ghost,
        putDecision(core, decision),
        core.putDoubles(factors),
        chosen,
      );
      return decision.names[core.word(chosen)];
    });
  }
}

function actionOf(action) {
  const name = isMissing(action) || isObject(action) ? "" : plainName(action);
  return name || refuse("action", action, "the name of one");
}

function weightsOf(weights) {
  if (!isMapping(weights ?? {})) refuse("weights", weights, "an object such as {fold: 0.5}");
  const weight = ([name, value]) => [actionOf(name), fromZero(`the weight of ${name}`, value)];
  return new Map(entriesOf(weights ?? {}).map(weight));
}

/** Each option's features by its name. Without options, all known actions and that `taken`. */
function optionsOf(schema, options, taken) {
  const bare = (names) => new Map(names.map((name) => [name, null]));
  const isText = typeof options === "string";
  const given = isText ? options.split("|").filter((name) => name.trim()) : options;
  if (isMissing(given) || (isText && given.length === 0)) {
    if (schema.optionFeatures.names.length) {
      throw new InputError("this model chooses among options, so give options: {name: features}");
    }
    return bare([...schema.actions.names, ...(taken ? [taken] : [])]);
  }
  if (!isMapping(given)) return bare(listOf("options", given, "a list of actions").map(actionOf));
  const entries = entriesOf(given);
  const found = new Map(entries.map(([name, own]) => [actionOf(name), own]));
  if (found.size === entries.length) return found;
  const names = entries.map(([name]) => shown(name));
  throw new InputError(`two of the options ${listing(names)} have the same name`);
}

function decisionOf(schema, state, options, taken) {
  const shared = new Fields("the state", state ?? {});
  const found = optionsOf(schema, options, taken);
  if (found.size === 0) refuse("options", options, "one action or more");
  const names = [...found.keys()];
  const own = schema.optionFeatures.names.length
    ? names.map((name) => new Fields(`the option ${name}`, found.get(name) ?? {}))
    : [];
  return {
    names,
    // As in a table's row, a feature may stand with the state or with the options.
    features: schema.features.encodeAll(shared, own[0]),
    actions: names.map((name) => schema.actions.slot(name)),
    optionFeatures: own.flatMap((fields) => schema.optionFeatures.encodeAll(fields, shared)),
  };
}

function putDecision(core, { features, actions, optionFeatures }) {
  const pointers = [
    core.putDoubles(features),
    core.putWords(actions),
    core.putDoubles(optionFeatures),
  ];
  return core.putWords([...pointers, actions.length]);
}

// ---- Activities ----

class Watch extends Resource {
  observe(t, channels) {
    const [seconds, values] = [secondsOf("t", t), sampleOf(this[SCHEMA], channels)];
    const labels = this[SCHEMA].labels.names;
    return this[HANDLE].call((core, watch) => {
      const [label, result] = [core.take(4), core.take(8 * labels.length)];
      core.run("pp_watch_observe", watch, seconds, core.putDoubles(values), label, result);
      const [best, odds] = [core.word(label), core.doubles(result, labels.length)];
      const probabilities = Object.fromEntries(labels.map((name, at) => [name, odds[at]]));
      return { label: labels[best], probability: odds[best], probabilities };
    });
  }
}

/** Flags alone say which fluents hold, so those that do not may be left out. */
function sampleOf({ features }, channels) {
  if (!isMapping(channels)) {
    const names = listOf("channels", channels, "values, or the names of fluents").map(textOf);
    return features.names.map((name) => (names.includes(name) ? 1 : NaN));
  }
  const fields = new Fields("channels", channels);
  const areFlags = entriesOf(channels).every(([, value]) => typeof value === "boolean");
  return areFlags ? features.encodeSome(fields) : features.encodeAll(fields);
}

// ---- Bots ----

class Bot extends Resource {
  get arrived() {
    return this[HANDLE].call((core, bot) => core.exports.pp_bot_arrived(bot) !== 0);
  }

  goTo(goal) {
    const fields = new Fields("the goal", goal ?? {});
    const parts = fields.names.length ? goalOf(this[SCHEMA], fields) : [null, null];
    this[HANDLE].call((core, bot) =>
      core.run("pp_bot_go_to", bot, ...parts.map((each) => core.putDoubles(each))),
    );
  }

  act(state, others) {
    const { features, outputs } = this[SCHEMA];
    const fields = new Fields("the state", state);
    const t = isMissing(fields.get("t")) ? NaN : secondsOf("t of the state", fields.get("t"));
    const [pose, conditions] = [poseOf(fields, "x", "y"), features.encodeSome(fields)];
    const opponents = opponentsOf(others ?? [], pose, fields.get("team"));
    return this[HANDLE].call((core, bot) => {
      const [motion, inputs] = [core.take(8 * MOTION_VALUES), core.take(8 * outputs.names.length)];
      const own = [core.putDoubles(pose), core.putDoubles(conditions)];
      const seen = [putOpponents(core, opponents), opponents.length];
      const lacking = () => POSE.filter((_, at) => Number.isNaN(pose[at]));
      noting(fields, lacking, () =>
        core.run("pp_bot_act", bot, t, ...own, ...seen, motion, inputs),
      );
      const [vx, vy, vz, yawRate, pitchRate] = core.doubles(motion, MOTION_VALUES);
      const action = { vx, vy, vz, yawRate, pitchRate };
      for (const [name, value] of outputs.decode(core.doubles(inputs, outputs.names.length))) {
        action[name] = value;
      }
      return action;
    });
  }
}

/** What is not given is NaN. The core knows whether the tracks had z, yaw and pitch. */
function poseOf(fields, ...needed) {
  return POSE.map((name) => {
    const value = fields.get(name);
    if (Number.isFinite(value)) return value;
    if (value === undefined && needed.includes(name)) {
      throw new InputError(`${fields.what} has no ${name}; it has ${listing(fields.names)}`);
    }
    const optional = isMissing(value) && !needed.includes(name);
    return optional ? NaN : finite(`${name} of ${fields.what}`, value);
  });
}

function goalOf({ features }, goal) {
  const known = [...POSE, ...features.names];
  const unknown = goal.names.filter((name) => !known.includes(name));
  if (unknown.length) {
    throw new InputError(
      `the goal has ${listing(unknown)}, but a state has only ${listing(known)}`,
    );
  }
  const conditions = features.encodeSome(goal);
  features.names.forEach((name, slot) => {
    const [value, categories] = [goal.get(name), features.categories[slot]];
    if (value === undefined) return;
    if (!categories.length) finite(`${name} of the goal`, value);
    else if (!(conditions[slot] >= 0)) {
      refuse(`${name} of the goal`, value, `one of ${listing(categories)}`);
    }
  });
  return [poseOf(goal, ...goal.names), conditions];
}

/** Those who are alive and not of the bot's team. With no id, the index stands in. */
function opponentsOf(others, [ownX, ownY, ownZ], team) {
  const found = new Map();
  listOf("others", others, 'a list such as [{id: "b", x: 64, y: 128}]').forEach((other, at) => {
    const fields = new Fields(`others[${at}]`, other);
    const theirs = fields.get("team");
    if (!isMissing(team) && !isMissing(theirs) && textOf(team) === textOf(theirs)) return;
    if (/^(false|no|0)$/i.test(fields.get("alive"))) return;
    const [x, y, z] = poseOf(fields, "x", "y");
    // Some engines list the viewer too.
    if (x === ownX && y === ownY) return;
    const name = fields.get("id") ?? fields.get("player");
    const id = isMissing(name) ? BigInt(-1 - at) : idOf(textOf(name));
    found.set(id, { x, y, z: Number.isNaN(z) ? ownZ : z, id });
  });
  return [...found.values()];
}

/** A whole number is its own id. Other text is hashed (FNV-1a), so that no table of names grows. */
function idOf(name) {
  if (/^(0|-?[1-9]\d{0,17})$/.test(name)) return BigInt(name);
  let hash = 0xcbf29ce484222325n;
  for (let at = 0; at < name.length; at++) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(name.charCodeAt(at))) * 0x100000001b3n);
  }
  return hash;
}

function putOpponents(core, opponents) {
  const first = core.take(OPPONENT_BYTES * opponents.length);
  const view = core.view;
  opponents.forEach(({ x, y, z, id }, index) => {
    const at = first + OPPONENT_BYTES * index;
    [x, y, z].forEach((value, axis) => view.setFloat64(at + 8 * axis, value, true));
    view.setBigInt64(at + 8 * 3, id, true);
  });
  return first;
}

// ---- Strategy ----

class MatchProfile extends Profile {
  start(options = {}) {
    const { map, winRate, seed } = named("start", options, "map", "winRate", "seed");
    const parts = [this[SCHEMA].map(map), share("winRate", winRate), seedOf(seed)];
    const handle = this[HANDLE].make("match", (core, profile) =>
      core.create("pp_match_create", profile, ...parts),
    );
    return new Match(handle, this);
  }
}

class Match extends Resource {
  get winProbability() {
    const found = this[HANDLE].call((core, match) => core.exports.pp_match_win_probability(match));
    return Number.isNaN(found) ? null : found;
  }

  get style() {
    const slot = this[HANDLE].call((core, match) => core.exports.pp_match_style(match));
    return this[SCHEMA].styles.names[slot] ?? null;
  }

  observe(t, own, theirs) {
    const { features, outputs } = this[SCHEMA];
    const [ours, other] = [new Fields("own", own), new Fields("theirs", theirs ?? {})];
    const when = [secondsOf("t", t), phaseOf(this[SCHEMA], ours.get("phase"))];
    const isSeen = features.names.some((name) => other.get(name) !== undefined);
    const sides = [features.encodeAll(ours), isSeen ? features.encodeAll(other) : null];
    const parameters = this[HANDLE].call((core, match) => {
      const result = core.take(8 * outputs.names.length);
      const values = sides.map((side) => core.putDoubles(side));
      const lacking = () => (isSeen ? [] : features.names);
      noting(other, lacking, () => core.run("pp_match_observe", match, ...when, ...values, result));
      return outputs.decode(core.doubles(result, outputs.names.length));
    });
    const isName = parameters.length === 1 && parameters[0][0] === "strategy";
    return isName ? String(parameters[0][1]) : Object.fromEntries(parameters);
  }

  finish(outcome) {
    const score = typeof outcome === "boolean" ? Number(outcome) : outcome;
    if (![0, 0.5, 1].includes(score)) {
      refuse("outcome", outcome, "1 for a win, 0 for a loss or 0.5 for a draw");
    }
    this[HANDLE].call((core, match) => core.run("pp_match_finish", match, score));
  }
}

function phaseOf(schema, phase) {
  const { names } = schema.phases;
  if (names.length && phase === undefined) {
    throw new InputError("own has no phase, which the matches had");
  }
  if (!names.length || isMissing(phase) || phase === "") return NONE;
  const slot = schema.phases.slot(phase);
  if (slot === NONE) {
    schema.warn(`passed over the phase ${shown(phase)}, as the matches had only ${listing(names)}`);
  }
  return slot;
}
