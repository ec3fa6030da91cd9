// A game's schema, as `tactus schema` prints it, and the types that follow from one that is known at compile time.
import { TactusError } from "./error.js";

export interface Field {
  readonly name: string;
  readonly type:
    | "scalar"
    | "real"
    | "angle"
    | "integer"
    | "boolean"
    | "enumeration"
    | "vector2"
    | "vector3"
    | "rotation"
    | "text"
    | "bytes"
    | "reference"
    | "parent"
    | "list";
  readonly min?: number;
  readonly max?: number;
  readonly precision?: number;
  readonly names?: readonly string[];
  readonly max_size?: number;
  readonly element?: readonly Field[];
  readonly owner_only?: boolean;
}

/** Of entity, of command or of event. */
export interface Kind {
  readonly name: string;
  readonly fields: readonly Field[];
}

export interface Schema {
  readonly game: string;
  readonly game_version: string;
  readonly axes: readonly Field[];
  readonly buttons: readonly { readonly name: string }[];
  readonly kinds: readonly Kind[];
  readonly room: readonly Field[];
  readonly player: readonly Field[];
  readonly commands: readonly Kind[];
  readonly events: readonly Kind[];
}

export interface Vector2 {
  readonly x: number;
  readonly y: number;
}
export interface Vector3 extends Vector2 {
  readonly z: number;
}
export interface Rotation extends Vector3 {
  readonly w: number;
}
export interface EntityId {
  readonly index: number;
  readonly generation: number;
}

interface Values {
  scalar: number;
  real: number;
  angle: number;
  integer: number;
  boolean: boolean;
  vector2: Vector2;
  vector3: Vector3;
  rotation: Rotation;
  text: string;
  bytes: Uint8Array;
  reference: EntityId | null;
  parent: EntityId | null;
}

type ValueOf<F> = F extends { names: readonly (infer Name)[] }
  ? Name
  : F extends { element: infer Element extends readonly Field[] }
    ? readonly Fields<Element>[]
    : F extends { type: infer Type extends keyof Values }
      ? Values[Type]
      : never;

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- without `types`, only the server knows them
export type AnyFields = Readonly<Record<string, any>>;

/** The values of these fields, by name. */
export type Fields<List extends readonly Field[]> = string extends List[number]["name"]
  ? AnyFields
  : { readonly [F in List[number] as F["name"]]: ValueOf<F> };

export type NameIn<List extends readonly { name: string }[]> = List[number]["name"];

/** Those of the kind with this name. */
export type FieldsIn<List extends readonly Kind[], Name> =
  string extends NameIn<List> ? AnyFields : Fields<Extract<List[number], { name: Name }>["fields"]>;

/** Each axis is a number, and each button is true while it is held. */
export type Controls<S extends Schema = Schema> =
  string extends NameIn<S["axes"]>
    ? AnyFields
    : Readonly<Record<NameIn<S["axes"]>, number> & Record<NameIn<S["buttons"]>, boolean>>;

/** Throws a TypeError that lists the names there are. */
export function positionIn(list: readonly { name: string }[], name: string, what: string): number {
  for (let at = 0; at < list.length; at++) {
    if (list[at].name === name) return at;
  }
  const names = list.map((entry) => entry.name).join(", ");
  throw new TypeError(`there is no ${what} ${JSON.stringify(name)}; there ${names ? `are: ${names}` : "are none"}`);
}

/** Throws unless the server has all that the page was compiled for. It may have more, and other ranges. */
export function checkTypes(own: Schema, server: Schema): void {
  const refuse = (why: string): never => {
    throw new TactusError("wrong_game", `the page's types are not those of the server's game: ${why}`);
  };
  const each = <T extends { name: string }>(
    list: readonly T[],
    others: readonly T[],
    what: string,
    compare?: (one: T, other: T, name: string) => void,
  ): void => {
    for (const one of list) {
      const name = `${what} ${JSON.stringify(one.name)}`;
      const other = others.find((entry) => entry.name === one.name) ?? refuse(`the server lacks ${name}`);
      compare?.(one, other, name);
    }
  };
  const compareFields = (one: Field, other: Field, name: string): void => {
    if (one.type !== other.type) refuse(`${name} has the type ${other.type}, and not ${one.type}`);
    if (JSON.stringify(one.names) !== JSON.stringify(other.names)) refuse(`${name} has other names`);
    each(one.element ?? [], other.element ?? [], `${name}, its field`, compareFields);
  };
  const compareKinds = (one: Kind, other: Kind, name: string): void =>
    each(one.fields, other.fields, `${name}, its field`, compareFields);

  each(own.axes, server.axes, "the axis", compareFields);
  each(own.buttons, server.buttons, "the button");
  each(own.kinds, server.kinds, "the kind", compareKinds);
  each(own.room, server.room, "the room's field", compareFields);
  each(own.player, server.player, "the players' field", compareFields);
  each(own.events, server.events, "the event", compareKinds);
  each(own.commands, server.commands, "the command", (one, other, name) => {
    compareKinds(one, other, name);
    if (other.fields.length > one.fields.length) refuse(`${name} has more fields`);
  });
}
