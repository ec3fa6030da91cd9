import { type Engine, Image, toBytes } from "./engine.js";
import { type Entity, EntityRow } from "./entity.js";
import { Request } from "./layout.js";
import { type Layouts, type Scene, SceneRows } from "./scene.js";
import {
  type AnyFields,
  type Controls,
  type EntityId,
  type FieldsIn,
  type NameIn,
  positionIn,
  type Schema,
} from "./schema.js";

export const maxAxes = 16;

/**
 * One tick of a guess at what the server will make of the player's input. Each tick is guessed many times, so `predict`
 * keeps no state and has no other effect.
 */
export interface Prediction<S extends Schema = Schema> {
  readonly tick: number;
  readonly seconds: number;
  /** A button is true if it was down at any time in the step. */
  readonly controls: Controls<S>;
  /** How often a button went down in the step. */
  presses(button: NameIn<S["buttons"]>): number;
  /** The player's first entity, and all of theirs. Reading these costs less than reading the scene. */
  readonly own: Entity<S> | null;
  readonly owned: readonly Entity<S>[];
  /** The server's newest, with the edits of the ticks since. */
  readonly scene: Scene<S>;

  /** Sets some of an entity's fields. Those that are edited are the ones that frames show ahead of the rest. */
  edit<E extends Entity<S>>(entity: E, fields: Partial<E["fields"]>): void;
  /** The same for a move that is a jump. */
  teleport<E extends Entity<S>>(entity: E, fields: Partial<E["fields"]>): void;
  /** Give it the id that the server's step will, so that the server's entity takes its place. */
  spawn<Name extends NameIn<S["kinds"]>>(
    kind: Name,
    id: EntityId,
    fields: Partial<FieldsIn<S["kinds"], Name>>,
    owner?: number | null,
  ): void;
  despawn(entity: Entity<S>): void;
  /** Puts an effect in one frame, however often its tick is guessed. Its name and number make it the same effect. */
  play(name: string, number: number, data?: string | Uint8Array): void;
}

export class PredictionStep implements Prediction {
  tick = 0;
  seconds = 0;
  readonly controls = Object.create(null) as Record<string, number | boolean>;

  readonly #presses: number[] = [];
  readonly #ownRows: SceneRows;
  readonly #allRows: SceneRows;
  readonly #fresh = new Set<SceneRows>();

  constructor(
    private readonly engine: Engine,
    private readonly layouts: Layouts,
    player: number | null,
  ) {
    this.#ownRows = new SceneRows(engine, Image.own, layouts, player);
    this.#allRows = new SceneRows(engine, Image.scene, layouts, player);
  }

  begin(): this {
    this.engine.check(this.engine.exports.readStep());
    const { cells } = this.engine;
    const first = this.engine.firstCell(Image.reply);
    this.tick = cells[first];
    this.seconds = cells[first + 1];
    this.layouts.schema.axes.forEach(({ name }, axis) => (this.controls[name] = cells[first + 3 + axis]));
    this.layouts.schema.buttons.forEach(({ name }, button) => {
      this.#presses[button] = cells[first + 3 + maxAxes + button];
      this.controls[name] = this.#presses[button] > 0 || ((cells[first + 2] >>> button) & 1) !== 0;
    });
    this.#fresh.clear();
    return this;
  }

  presses(button: string): number {
    return this.#presses[positionIn(this.layouts.schema.buttons, button, "button")];
  }

  get own(): EntityRow | null {
    return this.#load(this.#ownRows, Image.own).own;
  }
  get owned(): EntityRow[] {
    return this.#load(this.#ownRows, Image.own).entities;
  }
  get scene(): Scene {
    return this.#load(this.#allRows, Image.scene);
  }

  edit(entity: Entity, fields: AnyFields): void {
    this.#edit(entity, fields, 0);
  }
  teleport(entity: Entity, fields: AnyFields): void {
    this.#edit(entity, fields, 1);
  }

  spawn(kind: string, id: EntityId, fields: AnyFields, owner: number | null = null): void {
    const { number, layout } = this.layouts.kinds[positionIn(this.layouts.kinds, kind, "kind")];
    const request = new Request(3 + layout.fields.length + layout.width);
    request.cells.splice(0, 3, id.index, id.generation, owner ?? -1);
    layout.writeSome(request, 3, fields, kind);
    request.submit(this.engine);
    this.engine.check(this.engine.exports.spawn(number));
  }

  despawn(entity: Entity): void {
    const { row } = this.#rowOf(entity);
    this.engine.check(this.engine.exports.despawn(row.image, row.at));
  }

  play(name: string, number: number, data: string | Uint8Array = ""): void {
    const nameBytes = toBytes(name);
    this.engine.requestWith([number, nameBytes.length], Uint8Array.of(...nameBytes, ...toBytes(data)));
    this.engine.check(this.engine.exports.play());
  }

  #load(rows: SceneRows, image: Image): SceneRows {
    if (!this.#fresh.has(rows)) {
      this.engine.check(this.engine.exports.readPredictedScene(image));
      rows.read(0);
      this.#fresh.add(rows);
    }
    return rows;
  }

  #rowOf(entity: Entity): EntityRow {
    const isOfStep = entity instanceof EntityRow && entity.row.image >= Image.own && entity.row.at >= 0;
    if (!isOfStep) throw new TypeError("the entity must be one of this step's");
    return entity;
  }

  #edit(entity: Entity, fields: AnyFields, isTeleport: number): void {
    const { row, of, owner } = this.#rowOf(entity);
    const request = new Request(of.layout.fields.length + of.layout.width);
    of.layout.writeSome(request, 0, fields, of.name);
    request.submit(this.engine);
    this.engine.check(this.engine.exports.edit(row.image, row.at, isTeleport));
    // The module has brought only that image up to date.
    if (owner !== null) this.#fresh.delete(row.image === Image.own ? this.#allRows : this.#ownRows);
  }
}
