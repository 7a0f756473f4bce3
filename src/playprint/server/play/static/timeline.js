// The server's snapshots, and the moments between them.

// The server is kept this many ticks ahead of the screen, so there is a snapshot to move towards.
const LEAD = 2;
// After a stall the game goes on from where it was, rather than racing to catch up.
const MOST_BEHIND = 8;

export class Timeline {
  #snapshots;
  #clock;
  #rate;

  constructor(snapshot, ticksPerSecond) {
    this.#snapshots = [snapshot];
    this.#clock = snapshot.tick;
    this.#rate = ticksPerSecond;
  }

  get latest() {
    return this.#snapshots.at(-1);
  }

  /** How many ticks to ask the server for. */
  get owed() {
    return this.latest.over ? 0 : Math.max(0, Math.floor(this.#clock) + LEAD - this.latest.tick);
  }

  add(snapshot) {
    if (snapshot.tick === this.latest.tick) this.#snapshots.pop();
    this.#snapshots.push(snapshot);
  }

  pass(seconds) {
    this.#clock = Math.min(this.#clock + seconds * this.#rate, this.latest.tick + MOST_BEHIND);
  }

  /** The snapshot to show now, with its ships on their way to where the next one has them. */
  moment() {
    while (this.#snapshots[1]?.tick <= this.#clock) this.#snapshots.shift();
    const [before, after = before] = this.#snapshots;
    const share = after === before ? 0 : (this.#clock - before.tick) / (after.tick - before.tick);
    const between = (from, to, key) => from[key] + share * (to[key] - from[key]);
    const ships = before.ships.map((ship) => {
      const find = ({ ships }) => ships.find(({ id }) => id === ship.id) ?? ship;
      const [x, y, vx, vy] = ["x", "y", "vx", "vy"].map((key) => between(ship, find(after), key));
      return { ...find(this.latest), x, y, angle: Math.atan2(vy, vx) };
    });
    return { ...before, t: between(before, after, "t"), ships };
  }
}
