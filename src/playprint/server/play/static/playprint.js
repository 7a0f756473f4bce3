// A client for `playprint serve`, for browsers and Node. See docs/clients.md and docs/routes.md.

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
const MESSAGE_BYTES = 1_000_000; // The server hangs up on a larger message.
const NO_ANSWER = 0; // The status of an error that the server did not send.
const EXPIRED = 401;
const TOO_LARGE = 413;
const TOO_FAST = 429;
const BUSY = 503;
const PLAYERS_TOKEN = /^eyJ[^.]*\.[^.]+\.[^.]+$/; // A JWT.
// These calls take `time_unit` if they have one of these arguments. Those of decisions have none.
const TIMED_CALLS = "learn strokes predict paths identify record infer segment observe".split(" ");
const TIMED_ARGUMENTS = ["points", "strokes", "start", "rows", "t"];

// Each point that a Stroke made, so that a copy or a part of its points is known too.
const pointsInSeconds = new WeakSet();

/** A refused or unanswered call. `status` is the HTTP status, or 0 if no answer came. */
export class PlayprintError extends Error {
  constructor(message, status) {
    super(message);
    this.name = "PlayprintError";
    this.status = status;
  }
}

/** Collects the points of one stroke, as [t, x, y] with t in seconds from 0. */
export class Stroke {
  points = [];
  #began = 0;

  /** `t` is in seconds, by default from the wall clock. A point that is no later is left out. */
  add(x, y, t = performance.now() / 1000) {
    if (this.points.length === 0) this.#began = t;
    else if (t - this.#began <= this.points.at(-1)[0]) return;
    const point = [t - this.#began, x, y];
    pointsInSeconds.add(point);
    this.points.push(point);
  }
}

/** One WebSocket to the server, which is opened again whenever it breaks. */
export class Playprint {
  /** Called with (connected, reason) after the first attempt to connect, and at each change. */
  onstatus = null;
  /** Called with (call, message) for each of the server's warnings. Without it, they are logged. */
  onwarning = null;
  /** The unit of the times in calls that state none: "s", "ms", ..., or a tick rate. */
  timeUnit = null;

  #address;
  #WebSocket;
  #outboxLimit;
  #timeoutMs;
  #socket = null;
  #connected = null;
  #closed = false;
  #calls = new Map(); // Unanswered calls by id, oldest first.
  #lastId = 0;
  #retryMs = FIRST_RETRY_MS;
  #retryTimer = null;
  #silenceTimer = null;
  #rateLimited = false; // The connection was made with a player's token.
  #backOffMs = 0; // Above 0 from a 429 or 503 until the server accepts from the outbox again.
  #backOffTimer = null;

  /** `timeout` is how many seconds the server may owe an answer before the connection is remade. */
  constructor({
    url = globalThis.location?.origin,
    token,
    WebSocket = globalThis.WebSocket,
    onstatus = null,
    outboxLimit = 1000,
    timeout = 30,
    timeUnit = null,
    onwarning = null,
  } = {}) {
    if (!url) throw new TypeError("url: give the address that `playprint serve` printed");
    if (!WebSocket) throw new TypeError("WebSocket: there is none built in here, so pass one");
    const address = new URL(url);
    address.protocol = address.protocol.replace("http", "ws");
    address.pathname = address.pathname.replace(/\/*$/, "/v1/ws");
    this.#address = address;
    if (token) this.setToken(token);
    this.#WebSocket = WebSocket;
    this.#outboxLimit = outboxLimit;
    this.#timeoutMs = timeout * 1000;
    this.onstatus = onstatus;
    this.onwarning = onwarning;
    this.timeUnit = timeUnit;
    this.#connect();
  }

  get connected() {
    return this.#connected === true;
  }

  /** How many strokes, decisions and records wait in the outbox. */
  get unacknowledged() {
    return [...this.#calls.values()].filter((call) => call.kept).length;
  }

  /** Use this token from the next connection on. The present one and the outbox stay. */
  setToken(token) {
    if (token) this.#address.searchParams.set("token", token);
    else this.#address.searchParams.delete("token");
  }

  /** Make any call, once. It fails with status 0 if the server cannot be reached. */
  call(name, model, args = {}) {
    return this.#ask(name, model, args, false);
  }

  predict(model, args) {
    return this.call("predict", model, args);
  }

  /**
   * `act` for each of [{handle, state, others?}], in one message. The result's `actions` has, in
   * the same order, {action, arrived} or else {error, status}.
   */
  actMany(bots) {
    return this.call("act_many", null, { bots });
  }

  /**
   * Send a stroke, {player, points, objects?, context?}, or a decision,
   * {player, action, episode?, state?, options?}, again and again until it is acknowledged.
   */
  learn(model, args) {
    return this.#ask("learn", model, { ...args, id: args.id ?? uniqueId() }, true);
  }

  /** Send {player, rows}, again and again until it is acknowledged. */
  record(model, table) {
    return this.#ask("record", model, { ...table, id: table.id ?? uniqueId() }, true);
  }

  /** Hang up for good. Whatever is unanswered fails, the outbox too. */
  close() {
    this.#closed = true;
    clearTimeout(this.#retryTimer);
    clearTimeout(this.#backOffTimer);
    this.#drop("the client is closed");
  }

  #ask(name, model, args, kept) {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw new PlayprintError("the client is closed", NO_ANSWER);
      if (kept && this.unacknowledged >= this.#outboxLimit) {
        throw new PlayprintError(`the outbox is full, at ${this.#outboxLimit}`, NO_ANSWER);
      }
      const id = String(++this.#lastId);
      const message = { id, call: name, model: model ?? undefined };
      message.args = withTimeUnit(name, args, this.timeUnit);
      const text = JSON.stringify(message, spellBigInt);
      if (new TextEncoder().encode(text).length > MESSAGE_BYTES) {
        throw new PlayprintError("the message is too large; send it in parts", TOO_LARGE);
      }
      const call = { id, name, text, kept, resolve, reject, sent: false };
      this.#calls.set(id, call);
      this.#sendWaiting();
    });
  }

  #connect() {
    this.#rateLimited = PLAYERS_TOKEN.test(this.#address.searchParams.get("token") ?? "");
    const socket = (this.#socket = new this.#WebSocket(this.#address.href));
    socket.onopen = () => this.#opened();
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onerror = () => this.#drop("the server is away, or refused the token or the origin");
    socket.onclose = (event) => this.#drop(event.reason || "the connection was lost");
    this.#watchSilence(true);
  }

  #opened() {
    this.#connected = true;
    this.#watchSilence(false);
    this.#sendWaiting();
    this.onstatus?.(true, "");
  }

  // Where a refusal is likely, the outbox goes one by one, so that none overtakes a refused one.
  #sendWaiting() {
    if (!this.connected) return;
    const oneByOne = this.#rateLimited || this.#backOffMs > 0;
    let held = this.#backOffTimer !== null;
    for (const call of this.#calls.values()) {
      if (!call.sent && !(call.kept && held)) this.#send(call);
      held ||= call.kept && oneByOne;
    }
  }

  #backOff() {
    if (this.#backOffTimer !== null) return;
    this.#backOffMs = Math.min(2 * this.#backOffMs || FIRST_RETRY_MS, LONGEST_RETRY_MS);
    this.#backOffTimer = setTimeout(() => {
      this.#backOffTimer = null;
      this.#sendWaiting();
    }, this.#backOffMs);
  }

  #send(call) {
    call.sent = true;
    this.#socket.send(call.text);
    if (this.#silenceTimer === null) this.#watchSilence(true);
  }

  #receive(answer) {
    this.#retryMs = FIRST_RETRY_MS;
    // Answers come in order, so one without an id refuses the oldest message as unreadable.
    const call = answer.id == null ? this.#inFlight()[0] : this.#calls.get(answer.id);
    if (!call) return;
    call.sent = false;
    if (!answer.error) {
      this.#calls.delete(call.id);
      if (call.kept) this.#backOffMs = 0;
      call.resolve(answer.result);
    } else if (call.kept && [TOO_FAST, BUSY].includes(answer.status)) {
      this.#backOff();
    } else if (!call.kept || answer.status !== EXPIRED) {
      this.#fail(call, answer.error, answer.status);
    }
    // The server reads a token only when a connection is made.
    if (answer.status === EXPIRED) return this.#drop(answer.error);
    this.#sendWaiting();
    this.#watchSilence(this.#inFlight().length > 0);
    for (const warning of answer.result?.warnings ?? []) this.#warn(call.name, warning);
  }

  #warn(name, message) {
    if (this.onwarning) this.onwarning(name, message);
    else console.warn(`playprint: ${name}: ${message}`);
  }

  #inFlight() {
    return [...this.#calls.values()].filter((call) => call.sent);
  }

  #fail(call, message, status) {
    this.#calls.delete(call.id);
    call.reject(new PlayprintError(message, status));
  }

  #watchSilence(owed) {
    clearTimeout(this.#silenceTimer);
    const giveUp = () => this.#drop("the server did not answer in time");
    this.#silenceTimer = owed ? setTimeout(giveUp, this.#timeoutMs) : null;
  }

  #drop(reason) {
    const socket = this.#socket;
    this.#socket = null;
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = socket.onerror = () => {};
      socket.close();
    }
    this.#watchSilence(false);
    for (const call of this.#calls.values()) {
      if (call.kept && !this.#closed) call.sent = false;
      else this.#fail(call, reason, NO_ANSWER);
    }
    if (!this.#closed) {
      this.#retryTimer = setTimeout(() => this.#connect(), this.#retryMs);
      this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    }
    const changed = this.#connected !== false;
    this.#connected = false;
    if (changed) this.onstatus?.(false, reason);
  }
}

// A Stroke is in seconds. Other times are in the call's unit, the client's, or else the model's.
function withTimeUnit(name, args, unit) {
  if (!args) return args;
  const stating = (part) =>
    unit == null || part?.time_unit !== undefined ? part : { ...part, time_unit: unit };
  if (name === "act_many" && Array.isArray(args.bots)) {
    return { ...args, bots: args.bots.map(stating) };
  }
  // A decision model's ghost acts too, but has no time, and refuses a unit.
  if (name === "act") return args.state?.t === undefined ? args : stating(args);
  if (!TIMED_CALLS.includes(name)) return args;
  if (isFromStroke(args.points) || args.strokes?.some?.(isFromStroke)) {
    return { ...args, time_unit: "s" };
  }
  return TIMED_ARGUMENTS.some((field) => args[field] !== undefined) ? stating(args) : args;
}

function isFromStroke(points) {
  return Array.isArray(points) && points.some((point) => pointsInSeconds.has(point));
}

function spellBigInt(_key, value) {
  return typeof value === "bigint" ? String(value) : value;
}

// crypto.randomUUID is missing from pages that are served over plain HTTP on a local network.
function uniqueId() {
  const random = () => Math.random().toString(36).slice(2, 12);
  return `${Date.now().toString(36)}-${random()}${random()}`;
}
