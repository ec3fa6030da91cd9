// Fields by name, over rows of the module's memory. client-sdk/src/web/flat_records.hpp has the same layout.
import { type Engine, type Image, noBytes, toBytes, toText } from "./engine.js";
import { type AnyFields, type Field, positionIn } from "./schema.js";

/** Where a record is in an image. It moves from frame to frame, and its views follow. */
export class Row {
  at = -1;

  constructor(
    readonly engine: Engine,
    readonly image: Image,
  ) {}

  cell(offset: number): number {
    if (this.at < 0) throw new Error("an entity or a player that has gone has no fields");
    return this.engine.firstCell(this.image) + this.at + offset;
  }
}

/** Keeps a text's string for as long as its bytes stay the same. */
export class TextCache {
  bytes: Uint8Array = noBytes;
  #text: string | undefined = "";

  follow(row: Row, offset: number): this {
    const { cells, bytes } = row.engine;
    const cell = row.cell(offset);
    const first = row.engine.firstCharacter(row.image) + (cells[cell] | 0);
    let isSame = this.bytes.length === cells[cell + 1];
    for (let at = 0; isSame && at < this.bytes.length; at++) isSame = this.bytes[at] === bytes[first + at];
    if (!isSame) {
      this.bytes = row.engine.bytesAt(row.image, cell).slice();
      this.#text = undefined;
    }
    return this;
  }

  get text(): string {
    return (this.#text ??= toText(this.bytes));
  }
}

// Symbols, so that no field's name can clash with them.
const rowOf = Symbol("row");
const offsetOf = Symbol("offset");
const partsOf = Symbol("parts");

interface View {
  readonly [rowOf]: Row;
  readonly [offsetOf]: number;
  readonly [partsOf]: unknown[]; // by field: what it was last read as, if that is an object
}

/** Fields are views that change with each frame. This makes a plain value of them, or of one of them, to keep. */
export function copy<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copy) as T;
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, copy(part)])) as T;
}

const numberAt = (view: View, offset: number): number =>
  view[rowOf].engine.cells[view[rowOf].cell(view[offsetOf] + offset)];

const components: Partial<Record<Field["type"], string[]>> = {
  vector2: ["x", "y"],
  vector3: ["x", "y", "z"],
  rotation: ["x", "y", "z", "w"],
  reference: ["index", "generation"],
  parent: ["index", "generation"],
};

/** The arguments of a call, as they are gathered. */
export class Request {
  readonly cells: number[];
  readonly #characters: number[] = [];

  constructor(size: number) {
    this.cells = new Array<number>(size).fill(0);
  }

  putText(cell: number, bytes: Uint8Array): void {
    this.cells[cell] = this.#characters.length;
    this.cells[cell + 1] = bytes.length;
    for (const byte of bytes) this.#characters.push(byte);
  }

  submit(engine: Engine): void {
    engine.requestWith(this.cells, Uint8Array.from(this.#characters));
  }
}

export class Layout {
  readonly width: number = 0;
  readonly offsets: number[] = [];
  /** By field: that of a list's element, or of the components of a vector, a rotation or a reference. */
  readonly parts: (Layout | undefined)[] = [];
  readonly #getters: PropertyDescriptorMap = Object.create(null);

  constructor(readonly fields: readonly Field[]) {
    for (const [position, field] of fields.entries()) {
      const inner = field.element ?? components[field.type]?.map((name): Field => ({ name, type: "real" }));
      this.parts.push(inner && new Layout(inner));
      this.offsets.push(this.width);
      this.width += this.widthOf(position);
      this.#getters[field.name] = { get: this.#getter(position), enumerable: true };
    }
  }

  widthOf(position: number): number {
    const { type, max_size: most = 0 } = this.fields[position];
    const part = this.parts[position]?.width;
    return type === "list" ? 1 + most * part! : (part ?? (type === "text" || type === "bytes" ? 2 : 1));
  }

  /** Its fields are its own properties, so it can be spread and listed as a plain object can. */
  view(row: Row, offset: number): AnyFields {
    const place = { [rowOf]: { value: row }, [offsetOf]: { value: offset }, [partsOf]: { value: [] } };
    return Object.defineProperties(Object.defineProperties({}, place), this.#getters);
  }

  #getter(position: number): (this: View) => unknown {
    const { type, names } = this.fields[position];
    const offset = this.offsets[position];
    const part = this.parts[position]!;
    const viewOf = (view: View) => (view[partsOf][position] ??= part.view(view[rowOf], view[offsetOf] + offset));
    const cacheOf = (view: View) =>
      ((view[partsOf][position] ??= new TextCache()) as TextCache).follow(view[rowOf], view[offsetOf] + offset);

    switch (type) {
      case "boolean":
        return function () {
          return numberAt(this, offset) !== 0;
        };
      case "enumeration":
        return function () {
          return names![numberAt(this, offset)];
        };
      case "text":
        return function () {
          return cacheOf(this).text;
        };
      case "bytes":
        return function () {
          return cacheOf(this).bytes;
        };
      case "vector2":
      case "vector3":
      case "rotation":
        return function () {
          return viewOf(this);
        };
      case "reference":
      case "parent":
        return function () {
          return numberAt(this, offset) < 0 ? null : viewOf(this);
        };
      case "list":
        return function () {
          const list = (this[partsOf][position] ??= []) as AnyFields[];
          const size = numberAt(this, offset);
          if (list.length > size) list.length = size;
          while (list.length < size) {
            list.push(part.view(this[rowOf], this[offsetOf] + offset + 1 + list.length * part.width));
          }
          return list;
        };
      default:
        return function () {
          return numberAt(this, offset);
        };
    }
  }

  /** Writes all the fields. Throws a TypeError that names the one that is missing or wrong. */
  write(request: Request, first: number, values: AnyFields, path: string, isPart = false): void {
    if (typeof values !== "object" || values === null) throw new TypeError(`${path} must be an object`);
    if (!isPart) for (const name in values) positionIn(this.fields, name, `field of ${path}`);
    this.fields.forEach(({ name }, position) => this.#writeField(request, first, position, values[name], path));
  }

  /** Writes a flag for each field, and after those the fields that are given. */
  writeSome(request: Request, first: number, values: AnyFields, path: string): void {
    for (const name in values) {
      const position = positionIn(this.fields, name, `field of ${path}`);
      request.cells[first + position] = 1;
      this.#writeField(request, first + this.fields.length, position, values[name], path);
    }
  }

  #writeField(request: Request, first: number, position: number, value: unknown, within: string): void {
    const { name, type, names, max_size: most = 0 } = this.fields[position];
    const cell = first + this.offsets[position];
    const part = this.parts[position];
    const path = `${within}.${name}`;
    const refuse = (wanted: string) => new TypeError(`${path} must be ${wanted}`);

    if (type === "list") {
      if (!Array.isArray(value) || value.length > most) throw refuse(`an array of at most ${most}`);
      request.cells[cell] = value.length;
      value.forEach((element, at) => part!.write(request, cell + 1 + at * part!.width, element, `${path}[${at}]`));
    } else if (value === null && (type === "reference" || type === "parent")) {
      request.cells[cell] = -1;
    } else if (part) {
      part.write(request, cell, value as AnyFields, path, true); // an engine's own vector may have more
    } else if (type === "text" || type === "bytes") {
      if (typeof value !== "string" && !(value instanceof Uint8Array)) throw refuse("a string or a Uint8Array");
      request.putText(cell, toBytes(value));
    } else if (names) {
      request.cells[cell] = names.indexOf(value as string);
      if (request.cells[cell] < 0) throw refuse(`one of ${names.join(", ")}`);
    } else {
      if (typeof value !== (type === "boolean" ? type : "number"))
        throw refuse(type === "boolean" ? "a boolean" : "a number");
      request.cells[cell] = Number(value);
    }
  }
}
