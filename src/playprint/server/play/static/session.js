// One game, which runs in the server: what is sent to it, and what has come back.

import { EFFECT_SECONDS } from "./effects.js";
import { Timeline } from "./timeline.js";

export const MODEL = "space-navigator";

export class Session {
  /** The latest events, and the path that the ghost expects of one ship. */
  events = [];
  expected = null;
  /** Why the latest stroke was not learned, and the game's time then. Null if it was learned. */
  unlearned = null;
  /** The seconds for which the game has waited for the server. */
  waited = 0;
  /** Called with the error of a call that failed. The game then stands until it is joined again. */
  onerror = null;

  #client;
  #handle = null;
  #advancing = false;
  #stroke = null;
  #pointsSent = 0;

  /** `saved` is a player and a difficulty, or what `saved` gave earlier. */
  constructor(client, { player, difficulty, snapshot = null, errors = [], tally = {}, earned = {} }) {
    this.#client = client;
    // By kind of event, `tally` has how many there were, and `earned` their points.
    Object.assign(this, { player, difficulty, errors, tally, earned });
    this.timeline = snapshot && new Timeline(snapshot, 0);
  }

  get joined() {
    return this.#handle !== null;
  }

  get saved() {
    const { player, difficulty, errors, tally, earned } = this;
    return { player, difficulty, errors, tally, earned, snapshot: this.timeline.latest };
  }

  /** Start the game in the server, or go on with it from the latest snapshot. */
  async join() {
    const { player, difficulty, timeline } = this;
    const opened = await (timeline
      ? this.#client.call("resume_game", MODEL, { player, snapshot: timeline.latest })
      : this.#client.call("new_game", MODEL, { player, difficulty }));
    this.timeline = new Timeline(opened.snapshot, opened.ticks_per_second);
    this.#handle = opened.handle;
  }

  leave() {
    // A game also ends with its connection, so it does not matter if this call fails.
    if (this.joined && this.#client.connected) {
      this.#client.call("close", null, { handle: this.#handle }).catch(() => {});
    }
    this.#handle = null;
  }

  /** Let time pass, and send what the pointer has done. One such call is under way at a time. */
  async advance(seconds, { stroke, focus }) {
    this.timeline.pass(seconds);
    const ticks = this.timeline.owed;
    if (this.#advancing) this.waited += seconds;
    if (this.#advancing || ticks === 0) return;
    this.#advancing = true;
    const points = stroke ? this.#newPoints(stroke) : [];
    const answer = await this.#call("advance", { ticks, points, hovered: focus });
    [this.#advancing, this.waited] = [false, 0];
    if (!answer) return;
    this.expected = answer.expected;
    for (const { kind, points } of answer.events) {
      this.tally[kind] = (this.tally[kind] ?? 0) + 1;
      this.earned[kind] = (this.earned[kind] ?? 0) + points;
    }
    const showing = (event) => event.t > answer.snapshot.t - 2 * EFFECT_SECONDS;
    this.events = [...this.events.filter(showing), ...answer.events];
  }

  async release(stroke, cancelled) {
    const points = this.#newPoints(stroke);
    const answer = await this.#call("release", { points, seconds: stroke.seconds, cancelled });
    if (answer?.errors) [this.errors, this.unlearned] = [[...this.errors, answer.errors], null];
    if (answer?.unlearned) this.unlearned = { why: answer.unlearned, t: answer.snapshot.t };
  }

  setAutopilot(on) {
    return this.#call("autopilot", { on });
  }

  #newPoints(stroke) {
    if (stroke !== this.#stroke) {
      [this.#stroke, this.#pointsSent] = [stroke, 0];
      this.#call("grab", { ship: stroke.ship });
    }
    const points = stroke.points.slice(this.#pointsSent);
    this.#pointsSent += points.length;
    return points;
  }

  async #call(name, args) {
    const handle = this.#handle;
    if (handle === null) return null;
    try {
      const answer = await this.#client.call(name, null, { handle, ...args });
      if (answer.snapshot) this.timeline.add(answer.snapshot);
      return answer;
    } catch (error) {
      if (handle === this.#handle) this.onerror?.(error);
      return null;
    }
  }
}
