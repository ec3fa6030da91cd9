import { type Layout, type Row, TextCache } from "./layout.js";
import type { AnyFields, EntityId, Field, Fields, FieldsIn, NameIn, Rotation, Schema, Vector3 } from "./schema.js";

export interface Transform {
  readonly position: Vector3;
  readonly rotation: Rotation;
}

/** It is the same object in every frame for as long as the entity lasts, so it can be the key of a Map. */
export type Entity<S extends Schema = Schema, Name = NameIn<S["kinds"]>> = Name extends string
  ? {
      readonly id: EntityId;
      readonly kind: Name;
      readonly owner: number | null;
      /** How often it has jumped. */
      readonly teleports: number;
      readonly fields: FieldsIn<S["kinds"], Name>;
      /** Its first vector, and its first rotation or angle, put together with those of its parents. */
      world(): Transform;
    }
  : never;

export interface Player<S extends Schema = Schema> {
  readonly id: number;
  /** As they gave it: treat it as untrusted text. */
  readonly name: string;
  /** The connection is gone, and the seat is being held. */
  readonly away: boolean;
  readonly fields: Fields<S["player"]>;
}

// What comes before the fields in each row.
export const enum EntityCell {
  index,
  generation,
  kind,
  owner,
  teleports,
  hasChanged,
  fields,
}
export const enum PlayerCell {
  id,
  away,
  name,
  fields = 4,
}

export class PlayerRow implements Player {
  away = false;
  readonly fields: AnyFields;
  readonly #name = new TextCache();

  constructor(
    readonly id: number,
    readonly row: Row,
    layout: Layout,
  ) {
    this.fields = layout.view(row, PlayerCell.fields);
  }

  get name(): string {
    return this.row.at < 0 ? this.#name.text : this.#name.follow(this.row, PlayerCell.name).text;
  }
}

/** One kind of a schema, with the names of the fields that place its entities. */
export class KindLayout {
  readonly position?: string;
  readonly rotation?: string;
  readonly angle?: string;
  readonly parent?: string;

  constructor(
    readonly number: number,
    readonly name: string,
    readonly layout: Layout,
  ) {
    const first = (...types: Field["type"][]) => layout.fields.find(({ type }) => types.includes(type))?.name;
    this.position = first("vector2", "vector3");
    this.rotation = first("rotation");
    this.angle = first("angle");
    this.parent = first("parent");
  }
}

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

export class EntityRow {
  owner: number | null = null;
  teleports = 0;
  readonly kind: string;
  readonly fields: AnyFields;
  #world?: { position: Writable<Vector3>; rotation: Writable<Rotation> };
  readonly #find: (id: EntityId) => EntityRow | null;

  constructor(
    readonly id: EntityId,
    readonly of: KindLayout,
    readonly row: Row,
    find: (id: EntityId) => EntityRow | null,
  ) {
    this.kind = of.name;
    this.fields = of.layout.view(row, EntityCell.fields);
    this.#find = find;
  }

  world(): Transform {
    const world = (this.#world ??= { position: { x: 0, y: 0, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 } });
    const { fields, of } = this;
    const position = of.position === undefined ? undefined : fields[of.position];
    const rotation = of.rotation === undefined ? undefined : fields[of.rotation];
    const half = of.angle === undefined ? 0 : fields[of.angle] / 2;
    world.position.x = position?.x ?? 0;
    world.position.y = position?.y ?? 0;
    world.position.z = position?.z ?? 0;
    world.rotation.x = rotation?.x ?? 0;
    world.rotation.y = rotation?.y ?? 0;
    world.rotation.z = rotation?.z ?? Math.sin(half);
    world.rotation.w = rotation?.w ?? Math.cos(half);
    const parentId = of.parent === undefined ? null : fields[of.parent];
    const parent = parentId && this.#find(parentId);
    if (parent) placeWithin(parent.world(), world.position, world.rotation);
    return world;
  }

  toJSON(): unknown {
    return { id: this.id, kind: this.kind, owner: this.owner, fields: this.fields };
  }
}

function placeWithin(parent: Transform, position: Writable<Vector3>, rotation: Writable<Rotation>): void {
  const { x, y, z, w } = parent.rotation;
  const twiceX = 2 * (y * position.z - z * position.y);
  const twiceY = 2 * (z * position.x - x * position.z);
  const twiceZ = 2 * (x * position.y - y * position.x);
  position.x += parent.position.x + w * twiceX + y * twiceZ - z * twiceY;
  position.y += parent.position.y + w * twiceY + z * twiceX - x * twiceZ;
  position.z += parent.position.z + w * twiceZ + x * twiceY - y * twiceX;

  const { x: ownX, y: ownY, z: ownZ, w: ownW } = rotation;
  rotation.x = w * ownX + x * ownW + y * ownZ - z * ownY;
  rotation.y = w * ownY - x * ownZ + y * ownW + z * ownX;
  rotation.z = w * ownZ + x * ownY - y * ownX + z * ownW;
  rotation.w = w * ownW - x * ownX - y * ownY - z * ownZ;
}
