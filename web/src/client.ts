import { type Engine, Image, toBytes } from "./engine.js";
import { type Frame, FrameRows } from "./frame.js";
import { Request } from "./layout.js";
import type { TransportName } from "./lines.js";
import { checkedOptions, type ClientOptions } from "./options.js";
import { maxAxes, PredictionStep } from "./prediction.js";
import { Layouts } from "./scene.js";
import {
  type AnyFields,
  checkTypes,
  type Controls,
  type FieldsIn,
  type NameIn,
  positionIn,
  type Schema,
} from "./schema.js";
import { type ClientState, type ClientStats, type Ending, Session } from "./session.js";

/** What the server said at the join. */
export interface Match {
  readonly room: string;
  /** Null for a spectator. */
  readonly player: number | null;
  readonly tickRate: number;
  readonly mode: "snapshot" | "lockstep";
  readonly schema: Schema;
}

const sendResults = ["queued", "not_playing", "too_large", "queue_full", "not_offered"] as const;
export type SendResult = (typeof sendResults)[number];

/** A command without fields needs no argument for them. */
type Needed<Fields> = object extends Fields ? [fields?: Fields] : [fields: Fields];

/** One player's connection to a server. */
export interface Client<S extends Schema = Schema> {
  readonly match: Match;
  /** While it is reconnecting, frames hold and commands queue up. */
  readonly state: ClientState;
  /** Null while it has no connection. */
  readonly transport: TransportName | null;
  /** Resolves when the match is over for this client, for any reason. */
  readonly closed: Promise<Ending>;
  /** Set once the server has begun to drain: about when it will close the room, as by `performance.now`. */
  readonly closingTime: number | null;

  /** Changes the controls that it names. They hold until the page is hidden, which releases them. */
  setControls(controls: Partial<Controls<S>>): void;
  /** Throws a TypeError that names any field that is missing or wrong. */
  send<Name extends NameIn<S["commands"]>>(command: Name, ...fields: Needed<FieldsIn<S["commands"], Name>>): SendResult;
  /** For a game whose commands are not typed. */
  sendBytes(command: string | Uint8Array): SendResult;
  sendChat(text: string, options?: { to?: number; channel?: number }): SendResult;

  /** Calls `draw` with a frame at each animation frame, or in Node 60 times a second, until the client has closed. */
  run(draw: (frame: Frame<S>) => void): Promise<Ending>;
  /** For a page with a loop of its own. It takes the time that `requestAnimationFrame` gave. */
  frame(time?: number): Frame<S>;
  /** What the frames showed at an earlier render tick, for a kill-cam. It needs the option `replayMs`. */
  replayFrame(tick: number): Frame<S>;

  stats(): ClientStats;
  leave(): void;
}

/** Resolves once the client plays. Rejects with a TactusError, or with a TypeError for a wrong option. */
export async function connect<S extends Schema = Schema>(given: ClientOptions<S> = {}): Promise<Client<S>> {
  const options = checkedOptions(given);
  const session = new Session(options);
  await session.joined;
  try {
    return new PageClient(session, options) as unknown as Client<S>;
  } catch (error) {
    session.leave();
    throw error;
  }
}

// As long as a server holds the input of a client that has gone silent.
const maxHeldMs = 250;

class PageClient implements Client {
  readonly match: Match;

  readonly #session: Session;
  readonly #engine: Engine;
  readonly #layouts: Layouts;
  readonly #frame: FrameRows;
  readonly #replay: FrameRows;
  readonly #input = new Float64Array(maxAxes + 1); // the axes, and a mask of the buttons
  readonly #controls = new Map<string, number>(); // an axis's position, or maxAxes and a button's
  readonly #canReplay: boolean;
  #steeredAt = 0;

  constructor(session: Session, { types, predict, replayMs = 0 }: ClientOptions) {
    this.#canReplay = replayMs > 0;
    const engine = (this.#engine = session.engine);
    engine.check(engine.exports.describeMatch());
    this.match = JSON.parse(engine.reply());
    const { schema, player } = this.match;
    if (types) checkTypes(types, schema);

    this.#session = session;
    this.#layouts = new Layouts(schema);
    this.#frame = new FrameRows(engine, Image.frame, this.#layouts, player);
    this.#replay = new FrameRows(engine, Image.replay, this.#layouts, player);
    schema.axes.forEach(({ name }, axis) => this.#controls.set(name, axis));
    schema.buttons.forEach(({ name }, button) => this.#controls.set(name, maxAxes + button));
    session.onIdle = (now) => this.#releaseIfHidden(now);
    if (!predict) return;

    const step = new PredictionStep(engine, this.#layouts, player);
    session.predict = () => {
      try {
        predict(step.begin());
        return true;
      } catch (error) {
        console.error(error); // for its stack
        engine.request(0, toBytes(String(error)));
        return false;
      }
    };
  }

  get state() {
    return this.#session.state;
  }
  get transport() {
    return this.#session.transport;
  }
  get closed() {
    return this.#session.closed;
  }
  get closingTime() {
    return this.#session.details().closingTime ?? null;
  }

  setControls(controls: AnyFields): void {
    for (const name in controls) {
      const value = controls[name];
      if (value === undefined) continue;
      const { axes, buttons } = this.match.schema;
      const place = this.#controls.get(name) ?? positionIn([...axes, ...buttons], name, "control");
      if (place >= maxAxes) {
        const bit = 1 << (place - maxAxes);
        this.#input[maxAxes] = (value ? this.#input[maxAxes] | bit : this.#input[maxAxes] & ~bit) >>> 0;
      } else if (Number.isFinite(value) || typeof value === "boolean") {
        this.#input[place] = +value;
      } else {
        throw new TypeError(`the control ${name} must be a finite number`);
      }
    }
    this.#steeredAt = performance.now();
    this.#submitInput();
  }

  send(command: string, fields: AnyFields = {}): SendResult {
    const kind = positionIn(this.match.schema.commands, command, "command");
    const layout = this.#layouts.commands[kind];
    const request = new Request(layout.width);
    layout.write(request, 0, fields, command);
    request.submit(this.#engine);
    return this.#sendWith(() => this.#engine.exports.sendTyped(kind));
  }

  sendBytes(command: string | Uint8Array): SendResult {
    this.#engine.request(0, toBytes(command));
    return this.#sendWith(this.#engine.exports.sendBytes);
  }

  sendChat(text: string, { to = -1, channel = 0 } = {}): SendResult {
    if (!Number.isInteger(to)) throw new TypeError("to must be a player's id");
    this.#engine.requestWith([to, channel], toBytes(text));
    return this.#sendWith(this.#engine.exports.sendChat);
  }

  run(draw: (frame: Frame) => void): Promise<Ending> {
    const periodMs = 1000 / 60;
    let due = performance.now();
    const atNextFrame =
      globalThis.requestAnimationFrame ??
      ((callback: (time: number) => void) => {
        due += periodMs * Math.max(1, Math.ceil((performance.now() - due) / periodMs));
        setTimeout(callback, due - performance.now(), due);
      });
    return new Promise((resolve, reject) => {
      const onFrame = (time: number) => {
        try {
          draw(this.frame(time));
        } catch (error) {
          reject(error);
          return this.leave();
        }
        if (this.state === "closed") resolve(this.closed);
        else atNextFrame(onFrame);
      };
      atNextFrame(onFrame);
    });
  }

  frame(time = performance.now()): Frame {
    const cell = this.#engine.request(1);
    this.#engine.cells[cell] = time;
    this.#session.beginCall();
    this.#session.endCall(this.#engine.exports.frame());
    return this.#frame.follow();
  }

  replayFrame(tick: number): Frame {
    if (!this.#canReplay) throw new TypeError("replayFrame needs the option replayMs");
    this.#engine.requestWith([tick]);
    this.#engine.check(this.#engine.exports.replayFrame());
    return this.#replay.follow();
  }

  stats(): ClientStats {
    return this.#session.details().stats;
  }
  leave(): void {
    this.#session.leave();
  }

  #sendWith(call: () => number): SendResult {
    this.#engine.setTime(performance.now());
    return sendResults[this.#engine.check(call())];
  }

  #submitInput(): void {
    this.#engine.requestWith(this.#input);
    this.#engine.check(this.#engine.exports.setInput());
  }

  // A hidden page never hears of the keys that go up. Angles and integers stay, as on a server that hears nothing.
  #releaseIfHidden(now: number): void {
    if (!globalThis.document?.hidden || now < this.#steeredAt + maxHeldMs) return;
    const { axes } = this.match.schema;
    this.#input.forEach((value, at) => (this.#input[at] = axes[at] && axes[at].type !== "scalar" ? value : 0));
    this.#submitInput();
  }
}
