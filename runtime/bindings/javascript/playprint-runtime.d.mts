/** playprint's runtime for browsers and Node. Times are in seconds, and angles in degrees. */

export type Bytes = ArrayBufferLike | ArrayBufferView;
/** A name of a player, an action, a map or a kind of object. */
export type Name = string | number | boolean;
/** A number, a flag or text. Null is a value that is not known. */
export type Value = number | bigint | boolean | string | null;
/** Values by name, in any object or a Map. The case and the spaces of a name do not matter. */
export type Values = object;
export type ByName<T> = Readonly<Record<string, T>> | ReadonlyMap<Name, T>;
/** A whole number from 0 up. Without one, each draw is another. */
export type Seed = number | bigint;

/** Opens a pack, which `playprint pack` wrote. With `kind`, a pack of another is refused. */
export function load<K extends Kind = Kind>(
  pack: Bytes,
  options?: LoadOptions<K>,
): Promise<Extract<Model, { kind: K }>>;

export interface LoadOptions<K extends Kind = Kind> {
  kind?: K;
  /** The module's address or bytes, or the compiled module. By default it is beside this file. */
  wasm?: string | { readonly href: string } | Bytes | object;
  /** Told once of each thing that is passed over or looks wrong. By default, `console.warn` is. */
  onWarning?: (message: string) => void;
}

/** What holds memory in the module. The garbage collector frees it too, but in its own time. */
export interface Resource extends DisposableIfKnown {
  /** Frees it, and what depends on it. A second call does nothing. */
  dispose(): void;
  readonly disposed: boolean;
}

/** `Disposable`, in a project whose `lib` has it. */
type DisposableIfKnown = {
  [Key in SymbolConstructor extends { dispose: infer S extends symbol } ? S : never]: () => void;
};

export type Model = TrajectoryModel | DecisionModel | ActivityModel | BotModel | StrategyModel;
export type Kind = "trajectories" | "decisions" | "activities" | "bots" | "strategy";

/** The lists that a model's kind does not use are empty. */
export interface ModelOf<K extends Kind> extends Resource {
  readonly kind: K;
  /** What recorded play the pack holds. */
  readonly notice: string;
  readonly runtimeVersion: string;
  /** Those who were packed. */
  readonly players: readonly string[];
  /** The context, state, channels, fluents or conditions of a call. */
  readonly features: readonly string[];
  readonly optionFeatures: readonly string[];
  readonly objectKinds: readonly string[];
  readonly actions: readonly string[];
  /** The activities, and last "none". */
  readonly labels: readonly string[];
  readonly maps: readonly string[];
  /** The inputs that a bot presses, or the parameters of a strategy. */
  readonly outputs: readonly string[];
  readonly styles: readonly string[];
  readonly phases: readonly string[];
  /** The known values of a feature or an output that holds text; none if it holds numbers. */
  categories(name: string): readonly string[];
}

export interface HasProfiles<P extends Profile> {
  /** A profile from saved bytes, that of a packed player, or with neither a newcomer's. */
  profile(source?: Bytes | string | null): P;
}

/** What has been learned of one player. */
export interface Profile extends Resource {
  /** Bytes for a saved game. Any pack of the same fit loads them, on any platform. */
  save(): ReturnType<Uint8Array["slice"]>;
}

// ---- Trajectories ----

export interface TrajectoryModel extends ModelOf<"trajectories">, HasProfiles<PathProfile> {}

/** [x, y] */
export type Place = readonly number[] | { readonly x: number; readonly y: number };
/** [t, x, y]; or [x, y], if the points are evenly spaced in time. */
export type Point = Place | { readonly t: number; readonly x: number; readonly y: number };
/** [kind, x, y] or [kind, x, y, radius] */
export type SceneObject =
  | readonly (Name | null)[]
  | {
      readonly kind: Name;
      readonly x: number;
      readonly y: number;
      readonly radius?: number | null;
    };

export interface Scene {
  /** What is in view at the start. Unknown kinds are left out. */
  objects?: Iterable<SceneObject>;
  /** A value, or null, for each of the model's `features`. */
  context?: Values;
}

export interface PathQuery extends Scene {
  start: Place;
  goal: Place;
  /** Draw a varied, human-like path in place of the best guess. */
  sample?: boolean;
  /** Fixes the sample. The best guess does not depend on it. */
  seed?: Seed;
  /** Kinds that the path must not touch, or the distance to keep from the edges of each.
   * An object without a radius counts as a point here. A kind that is in neither `objects` nor
   * the model is warned of. */
  neverTouch?: string | Iterable<string> | ByName<number>;
  /** The least x and y, then the greatest, that the path may have. */
  bounds?: readonly number[];
}

export interface PathProfile extends Profile {
  /** 50 points, with t from 0. Throws a NoPathError if none meets the demands. */
  predict(query: PathQuery): [t: number, x: number, y: number][];
  /** False for a stroke that shows nothing, such as one that ends where it began. t is in seconds:
   * a stroke 100 times slower or faster than those of training is learned, with a warning. */
  learn(stroke: Scene & { points: Iterable<Point> }): boolean;
}

// ---- Decisions ----

export interface DecisionModel extends ModelOf<"decisions">, HasProfiles<DecisionProfile> {}

/** The legal actions, by default all; or each option's `optionFeatures` by its name. */
export type Options = string | Iterable<Name> | ByName<Values | null>;
/** A factor on the odds of each action named. 0 forbids it. */
export type Weights = ByName<number>;

export interface Decision {
  /** A value, or null, for each of the model's `features`. */
  state?: Values;
  options?: Options;
}

export interface DecisionProfile extends Profile {
  /** The probability of each option. The profile is not changed. */
  predict(decision?: Decision): Record<string, number>;
  /** Learns that `action` was taken, and adds it to the episode's history. */
  learn(decision: Decision & { action: Name }): void;
  /** Empties the history. What was learned stays. */
  beginEpisode(): void;
  /** A ghost that plays as this player does now. A lower temperature than 1 varies less. */
  spawn(options?: { temperature?: number; weights?: Weights; seed?: Seed }): Ghost;
}

/** It keeps its own history, and may outlast the profile. */
export interface Ghost extends Resource {
  /** Chooses an option, and takes it that it is played. The weights multiply those of `spawn`. */
  act(state?: Values | null, options?: Options | null, more?: { weights?: Weights }): string;
}

// ---- Activities ----

export interface ActivityModel extends ModelOf<"activities"> {
  /** Starts to follow one player. */
  watch(): Watch;
}

export interface Watch extends Resource {
  /** Takes in the value of each channel, or the names of the fluents that hold from now on. */
  observe(t: number | Date, channels: Values | Iterable<string>): Recognition;
}

export interface Recognition {
  /** The activity, or "none" when nothing that the model knows is likely. */
  label: string;
  probability: number;
  probabilities: Record<string, number>;
}

// ---- Bots ----

export interface BotModel extends ModelOf<"bots"> {
  /** A bot for one life. */
  spawn(options?: BotOptions): Bot;
}

export interface BotOptions {
  /** Whose style to keep to. By default, everyone's. */
  player?: string | null;
  goal?: Values | null;
  /** Which map, if the model knows several. */
  map?: string | null;
  /** From 0 to 1. By default, as the recorded people. */
  skill?: number | null;
  seed?: Seed;
}

export interface Bot extends Resource {
  /**
   * Says what to do now.
   *
   * @param state x and y; z, yaw and pitch if the tracks had them; and any of `features`, `team`
   *   and `t`. Without `t`, each call is one tick of the recordings.
   * @param others Those in sight, each with x and y, and if it can be z and an `id` that lasts. One
   *   whose `team` is the state's, or who is not `alive`, is left alone.
   */
  act(state: Values, others?: Iterable<Values> | null): Action;
  /** Sets a goal in any parts of a state, such as `{x: 640, y: 128}`. With null the bot roams. */
  goTo(goal: Values | null): void;
  /** Whether the last goal has been met. From then on, the bot plays freely. */
  readonly arrived: boolean;
}

/** The wanted motion by the second, and each of the model's `outputs`. A button is 1 or 0. */
export interface Action {
  vx: number;
  vy: number;
  vz: number;
  yawRate: number;
  pitchRate: number;
  [input: `action_${string}`]: number | string;
}

// ---- Strategy ----

export interface StrategyModel extends ModelOf<"strategy">, HasProfiles<MatchProfile> {}

export interface MatchProfile extends Profile {
  /** Begins a game against this player. It is played to win, or to hold `winRate` over games.
   * No choice is random, so `seed` has no effect. */
  start(options?: { map?: string | null; winRate?: number | null; seed?: Seed }): Match;
}

/** A name, if the matches had only the column `strategy`, and else each of `outputs`. */
export type Strategy = string | Record<string, number | string | null>;

export interface Match extends Resource {
  /**
   * Takes in both sides' `features`, where null keeps the last value, and says what to play.
   * `own` also has `phase` if the matches had it. A model of one-sided matches needs no `theirs`.
   */
  observe(t: number | Date, own: Values, theirs?: Values | null): Strategy;
  /** Ends the game with the AI's outcome, from which the profile learns. */
  finish(outcome: 0 | 0.5 | 1 | boolean): void;
  /** The AI's, as the game stands; null if that is not known. */
  readonly winProbability: number | null;
  /** The opponent's so far, as one of `styles`. */
  readonly style: string | null;
}

// ---- Errors ----

/** The root of every error that the runtime throws on purpose. */
export class PlayprintError extends Error {}
/** An argument cannot be used. Nothing has changed. */
export class InputError extends PlayprintError {}
/** The bytes are no whole pack, or no whole profile. */
export class DamagedError extends InputError {}
/** The bytes were written by a later version of playprint. */
export class NewerVersionError extends InputError {}
/** The model is of another kind, or the profile is another model's. */
export class WrongModelError extends InputError {}
/** No path meets `neverTouch` and `bounds`. */
export class NoPathError extends InputError {}
export class OutOfMemoryError extends PlayprintError {}
/** The object, or what it was made from, has been disposed. */
export class DisposedError extends PlayprintError {}

export {};
