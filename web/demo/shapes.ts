// Works out where an entity is, and how large, from the names and types of its fields. The viewer has the same rules.
import type { Entity, Field, Kind, Vector2 } from "tactus";

export class Shape {
  readonly angle?: string;
  readonly maxHealth?: number;
  /** That of its position, if that has one. */
  readonly range?: Field;
  readonly #axes?: [Field, Field];
  readonly #vector?: Field;

  constructor({ fields }: Kind) {
    const numbers = fields.filter(({ type }) => type === "scalar" || type === "real");
    const [x, y] = ["x", "y"].map((name) => numbers.find((field) => field.name === name));
    this.#vector = fields.find(({ type }) => type === "vector2" || type === "vector3");
    this.#axes = x && y ? [x, y] : numbers.length >= 2 ? [numbers[0], numbers[1]] : undefined;
    this.range = [this.#vector ?? this.#axes?.[0]].find((field) => field?.max !== undefined);
    this.angle = fields.find(({ type }) => type === "angle")?.name;
    this.maxHealth = fields.find(({ name }) => name === "health")?.max;
  }

  placeOf(entity: Entity): Vector2 | undefined {
    if (this.#vector) return entity.world().position;
    return this.#axes && { x: entity.fields[this.#axes[0].name], y: entity.fields[this.#axes[1].name] };
  }
}
