// Scenes, as client-sdk/src/web/flat_scenes.cpp writes them.
import type { Engine, Image } from "./engine.js";
import { type Entity, EntityCell, EntityRow, KindLayout, type Player, PlayerCell, PlayerRow } from "./entity.js";
import { Layout, Row } from "./layout.js";
import {
  type AnyFields,
  type EntityId,
  type Fields,
  type FieldsIn,
  type NameIn,
  positionIn,
  type Schema,
} from "./schema.js";

/** What exists at one moment. Its lists and fields change in place with the next frame. */
export interface Scene<S extends Schema = Schema> {
  readonly room: Fields<S["room"]>;
  /** In order of id. */
  readonly players: readonly Player<S>[];
  /** In order of index. */
  readonly entities: readonly Entity<S>[];
  /** The first entity that this client's player owns. */
  readonly own: Entity<S> | null;

  ofKind<Name extends NameIn<S["kinds"]>>(kind: Name): readonly Entity<S, Name>[];
  entity(id: EntityId | null): Entity<S> | null;
  player(id: number | null): Player<S> | null;
  /** One field of all the entities of a kind, in their order. A vector's components are side by side. */
  column<Name extends NameIn<S["kinds"]>>(kind: Name, field: keyof FieldsIn<S["kinds"], Name> & string): Float64Array;
}

/** All that follows from a match's schema. */
export class Layouts {
  readonly room: Layout;
  readonly player: Layout;
  readonly kinds: KindLayout[];
  readonly commands: Layout[];
  readonly events: Layout[];

  constructor(readonly schema: Schema) {
    this.room = new Layout(schema.room);
    this.player = new Layout(schema.player);
    this.kinds = schema.kinds.map(({ name, fields }, number) => new KindLayout(number, name, new Layout(fields)));
    this.commands = schema.commands.map(({ fields }) => new Layout(fields));
    this.events = schema.events.map(({ fields }) => new Layout(fields));
  }
}

/** An array that is filled again and again. Emptying one first would let go of its memory. */
class Refill<T> {
  readonly items: T[] = [];
  #count = 0;

  add(item: T): void {
    this.items[this.#count++] = item;
  }

  finish(): void {
    if (this.items.length > this.#count) this.items.length = this.#count;
    this.#count = 0;
  }
}

export class SceneRows implements Scene {
  own: EntityRow | null = null;
  readonly room: AnyFields;

  readonly #roomRow: Row;
  readonly #players = new Refill<PlayerRow>();
  readonly #playersById: (PlayerRow | undefined)[] = [];
  #entities = new Refill<EntityRow>();
  #earlier = new Refill<EntityRow>();
  readonly #spawned = new Refill<EntityRow>();
  readonly #changed = new Refill<EntityRow>();
  readonly #despawned = new Refill<EntityRow>();
  readonly #byKind: Refill<EntityRow>[];
  readonly #columns: Float64Array[][];
  readonly #find = (id: EntityId) => this.entity(id);

  constructor(
    protected readonly engine: Engine,
    protected readonly image: Image,
    protected readonly layouts: Layouts,
    private readonly self: number | null,
  ) {
    this.#roomRow = new Row(engine, image);
    this.room = layouts.room.view(this.#roomRow, 0);
    this.#byKind = layouts.kinds.map(() => new Refill());
    this.#columns = layouts.kinds.map(() => []);
  }

  get players(): PlayerRow[] {
    return this.#players.items;
  }
  get entities(): EntityRow[] {
    return this.#entities.items;
  }
  get spawned(): EntityRow[] {
    return this.#spawned.items;
  }
  get changed(): EntityRow[] {
    return this.#changed.items;
  }
  get despawned(): EntityRow[] {
    return this.#despawned.items;
  }

  ofKind<Name extends string>(kind: Name): Entity<Schema, Name>[] {
    return this.#byKind[positionIn(this.layouts.kinds, kind, "kind")].items as unknown as Entity<Schema, Name>[];
  }

  entity(id: EntityId | null): EntityRow | null {
    const all = this.entities;
    for (let low = 0, high = all.length; id && low < high;) {
      const middle = (low + high) >>> 1;
      const { index, generation } = all[middle].id;
      if (index === id.index) return generation === id.generation ? all[middle] : null;
      if (index < id.index) low = middle + 1;
      else high = middle;
    }
    return null;
  }

  player(id: number | null): PlayerRow | null {
    const found = id === null ? undefined : this.#playersById[id];
    return found && found.row.at >= 0 ? found : null;
  }

  column(kind: string, field: string): Float64Array {
    const { number, layout } = this.layouts.kinds[positionIn(this.layouts.kinds, kind, "kind")];
    const position = positionIn(layout.fields, field, "field");
    const { type } = layout.fields[position];
    if (type === "text" || type === "bytes" || type === "list") throw new TypeError(`${field} is not made of numbers`);

    const rows = this.#byKind[number].items;
    const width = layout.widthOf(position);
    const size = rows.length * width;
    let column: Float64Array | undefined = this.#columns[number][position];
    if (column?.length !== size) {
      const buffer = column && column.buffer.byteLength >= 8 * size ? column.buffer : new ArrayBuffer(16 * size);
      column = this.#columns[number][position] = new Float64Array(buffer, 0, size);
    }
    const { cells } = this.engine;
    const first = this.engine.firstCell(this.image) + EntityCell.fields + layout.offsets[position];
    for (let row = 0; row < rows.length; row++) {
      for (let part = 0; part < width; part++) column[row * width + part] = cells[first + rows[row].row.at + part];
    }
    return column;
  }

  /** Follows the scene that begins at this cell of the image, and returns where it ends. */
  read(at: number): number {
    this.#roomRow.at = at;
    return this.#readEntities(this.#readPlayers(at + this.layouts.room.width));
  }

  #readPlayers(at: number): number {
    const { cells } = this.engine;
    const first = this.engine.firstCell(this.image);
    for (let number = 0; number < this.players.length; number++) this.players[number].row.at = -1;
    for (let count = cells[first + at++] | 0; count > 0; count--) {
      const id = cells[first + at + PlayerCell.id] | 0;
      const player = (this.#playersById[id] ??= new PlayerRow(
        id,
        new Row(this.engine, this.image),
        this.layouts.player,
      ));
      player.row.at = at;
      player.away = cells[first + at + PlayerCell.away] !== 0;
      this.#players.add(player);
      at += PlayerCell.fields + this.layouts.player.width;
    }
    this.#players.finish();
    return at;
  }

  // Both lists are in order of index, so one pass finds who has come and gone.
  #readEntities(at: number): number {
    const { cells } = this.engine;
    const first = this.engine.firstCell(this.image);
    const earlier = this.#entities;
    this.#entities = this.#earlier;
    this.#earlier = earlier;
    this.own = null;

    let passed = 0;
    for (let count = cells[first + at++] | 0; count > 0; count--) {
      const row = first + at;
      const index = cells[row + EntityCell.index];
      const kind = this.layouts.kinds[cells[row + EntityCell.kind] | 0];
      let entity: EntityRow | undefined;
      while (!entity && passed < earlier.items.length && earlier.items[passed].id.index <= index) {
        const one = earlier.items[passed++];
        const isSame = one.id.index === index && one.id.generation === cells[row + EntityCell.generation];
        if (isSame && one.of === kind) entity = one;
        else this.#despawn(one);
      }
      if (!entity) {
        const id = { index, generation: cells[row + EntityCell.generation] };
        this.#spawned.add((entity = new EntityRow(id, kind, new Row(this.engine, this.image), this.#find)));
      } else if (cells[row + EntityCell.hasChanged] !== 0) {
        this.#changed.add(entity);
      }

      entity.row.at = at;
      entity.owner = cells[row + EntityCell.owner] < 0 ? null : cells[row + EntityCell.owner] | 0;
      entity.teleports = cells[row + EntityCell.teleports] | 0;
      if (entity.owner !== null && entity.owner === this.self) this.own ??= entity;
      this.#entities.add(entity);
      this.#byKind[kind.number].add(entity);
      at += EntityCell.fields + kind.layout.width;
    }
    while (passed < earlier.items.length) this.#despawn(earlier.items[passed++]);

    this.#entities.finish();
    this.#spawned.finish();
    this.#changed.finish();
    this.#despawned.finish();
    for (let kind = 0; kind < this.#byKind.length; kind++) this.#byKind[kind].finish();
    return at;
  }

  #despawn(entity: EntityRow): void {
    entity.row.at = -1;
    this.#despawned.add(entity);
  }
}
