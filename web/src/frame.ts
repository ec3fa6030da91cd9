// Frames, as client-sdk/src/web/flat_scenes.cpp writes them.
import { toText } from "./engine.js";
import type { Entity } from "./entity.js";
import { copy, Row } from "./layout.js";
import { type Scene, SceneRows } from "./scene.js";
import type { FieldsIn, NameIn, Schema } from "./schema.js";

type TypedEvent<S extends Schema, Name = NameIn<S["events"]>> = Name extends string
  ? { readonly name: Name; readonly fields: FieldsIn<S["events"], Name> }
  : never;

/** One that the schema does not list has no name, and only its data. It can be kept. */
export type GameEvent<S extends Schema = Schema> = { readonly tick: number; readonly data: Uint8Array } & (
  TypedEvent<S> | { readonly name: null; readonly fields: null }
);

/** What a prediction has played, such as a muzzle flash. */
export interface Effect {
  readonly name: string;
  readonly number: number;
  readonly data: Uint8Array;
}

export interface ChatMessage {
  readonly from: number;
  /** Null for everybody. */
  readonly to: number | null;
  readonly channel: number;
  /** A player's own words: treat it as untrusted text. */
  readonly text: string;
}

/** What to draw for one present time. */
export interface Frame<S extends Schema = Schema> extends Scene<S> {
  /** What differs from the last frame. One that has despawned no longer has fields. */
  readonly spawned: readonly Entity<S>[];
  readonly changed: readonly Entity<S>[];
  readonly despawned: readonly Entity<S>[];

  /** Each is in one frame only. With rollback, an event comes as predicted, and is later confirmed or cancelled. */
  readonly events: readonly GameEvent<S>[];
  readonly confirmedEvents: readonly GameEvent<S>[];
  readonly cancelledEvents: readonly GameEvent<S>[];
  readonly effects: readonly Effect[];
  readonly chat: readonly ChatMessage[];

  /** When it will be on the screen, as by `performance.now`. */
  readonly presentTime: number;
  /** The game time that is shown. */
  readonly renderTick: number;
  readonly newestTick: number;
  readonly verifiedTick: number;
  /** Motion is held until more state arrives. */
  readonly starved: boolean;
  readonly paused: boolean;
  /** How far the render time is behind the server, besides the latency. With rollback it is negative. */
  readonly delayMs: number;
  /** The game's seconds a second, for animation and sound to follow. */
  readonly speed: number;
}

const none: readonly never[] = Object.freeze([]);

export class FrameRows extends SceneRows implements Frame {
  events: readonly GameEvent[] = none;
  confirmedEvents: readonly GameEvent[] = none;
  cancelledEvents: readonly GameEvent[] = none;
  effects: readonly Effect[] = none;
  chat: readonly ChatMessage[] = none;
  presentTime = 0;
  renderTick = 0;
  newestTick = 0;
  verifiedTick = 0;
  starved = false;
  paused = false;
  delayMs = 0;
  speed = 1;
  #next = 0;

  follow(): this {
    const { cells } = this.engine;
    const first = this.engine.firstCell(this.image);
    this.renderTick = cells[first];
    this.newestTick = cells[first + 1];
    this.verifiedTick = cells[first + 2];
    this.starved = cells[first + 3] !== 0;
    this.paused = cells[first + 4] !== 0;
    this.delayMs = cells[first + 5];
    this.speed = cells[first + 6];
    this.presentTime = cells[first + 7];
    this.#next = first + this.read(8);
    this.events = this.#takeList(this.#takeEvent);
    this.confirmedEvents = this.#takeList(this.#takeEvent);
    this.cancelledEvents = this.#takeList(this.#takeEvent);
    this.effects = this.#takeList(this.#takeEffect);
    this.chat = this.#takeList(this.#takeChat);
    return this;
  }

  #take(): number {
    return this.engine.cells[this.#next++];
  }

  #takeBytes(): Uint8Array {
    this.#next += 2;
    return this.engine.bytesAt(this.image, this.#next - 2).slice();
  }

  #takeList<T>(takeOne: () => T): readonly T[] {
    const count = this.engine.cells[this.#next++] | 0;
    if (count === 0) return none;
    const list: T[] = [];
    while (list.length < count) list.push(takeOne.call(this));
    return list;
  }

  #takeEvent(): GameEvent {
    const [tick, data, kind] = [this.#take(), this.#takeBytes(), this.#take()];
    if (kind < 0) return { tick, data, name: null, fields: null };
    const layout = this.layouts.events[kind];
    const row = new Row(this.engine, this.image);
    row.at = this.#next - this.engine.firstCell(this.image);
    this.#next += layout.width;
    return { tick, data, name: this.layouts.schema.events[kind].name, fields: copy(layout.view(row, 0)) };
  }

  #takeEffect(): Effect {
    return { number: this.#take(), name: toText(this.#takeBytes()), data: this.#takeBytes() };
  }

  #takeChat(): ChatMessage {
    const [from, to, channel] = [this.#take(), this.#take(), this.#take()];
    return { from, to: to < 0 ? null : to, channel, text: toText(this.#takeBytes()) };
  }
}
