// The C++ client, as a WebAssembly module. client-sdk/src/web/web_exports.cpp has the other side.
import { TactusError } from "./error.js";

const interfaceVersion = 1;

/** Each is rows of numbers, with the characters of their texts. */
export const enum Image {
  request,
  reply,
  frame,
  replay,
  own,
  scene,
}

type Call =
  | "resize"
  | "open"
  | "receive"
  | "poll"
  | "leave"
  | "state"
  | "describeMatch"
  | "describeState"
  | "setInput"
  | "sendTyped"
  | "sendBytes"
  | "sendChat"
  | "frame"
  | "replayFrame"
  | "readStep"
  | "readPredictedScene"
  | "edit"
  | "spawn"
  | "despawn"
  | "play";

type Exports = Record<Call | "interfaceVersion" | "sharedAddress" | "_initialize", (...numbers: number[]) => number> & {
  memory: WebAssembly.Memory;
};

/** What the module asks of the page. The bytes last only for the call. */
export interface Page {
  send(datagram: Uint8Array, toHeir: boolean): void;
  openHeir(webAddress: string): boolean;
  changeToHeir(): void;
  predict(): boolean;
}

/** A URL to load it from, or its bytes. */
export type WasmSource = string | URL | Uint8Array | ArrayBuffer;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();
export const noBytes = new Uint8Array();
export const toText = (bytes: Uint8Array): string => decoder.decode(bytes);
export const toBytes = (data: string | Uint8Array): Uint8Array =>
  typeof data === "string" ? encoder.encode(data) : data;

async function readWasm(source: WasmSource): Promise<BufferSource> {
  if (typeof source !== "string" && !(source instanceof URL)) return source as BufferSource;
  // Not by an import, which a bundler would try to follow.
  const node = (globalThis as { process?: { getBuiltinModule?(name: string): unknown } }).process;
  const files = node?.getBuiltinModule?.("node:fs") as { readFileSync(path: string | URL): BufferSource } | undefined;
  if (files && !/^(https?|data|blob):/.test(String(source))) return files.readFileSync(source);
  const reply = await fetch(source);
  if (!reply.ok) throw new Error(`the server answers ${reply.status}`);
  return reply.arrayBuffer();
}

const modules = new Map<string, Promise<WebAssembly.Module>>();

/** A URL is loaded once, however many clients use it. */
export async function compile(source: WasmSource = new URL("./tactus.wasm", import.meta.url)) {
  if (typeof WebAssembly === "undefined" || !("Tag" in WebAssembly)) {
    throw new TactusError("unsupported", "this browser lacks WebAssembly with exceptions, or has it turned off");
  }
  const name = typeof source === "string" || source instanceof URL ? String(source) : "";
  const module = modules.get(name) ?? readWasm(source).then((bytes) => WebAssembly.compile(bytes));
  if (name) modules.set(name, module);
  try {
    return await module;
  } catch (error) {
    modules.delete(name);
    throw new TactusError("unsupported", `cannot load the module ${name}: ${(error as Error).message}`);
  }
}

/** One client's instance of the module. */
export class Engine {
  // Both are all of its memory, and are replaced when that grows.
  cells = new Float64Array();
  bytes = noBytes;
  exports!: Exports;
  #shared = 0;

  static async start(module: WebAssembly.Module, page: Page): Promise<Engine> {
    const engine = new Engine();
    engine.exports = (await WebAssembly.instantiate(module, engine.#imports(module, page))).exports as Exports;
    if (engine.exports.interfaceVersion?.() !== interfaceVersion) {
      throw new TactusError("unsupported", "the module was not built with this package's release of Tactus");
    }
    engine.#followMemory();
    engine.exports._initialize();
    engine.#shared = engine.exports.sharedAddress() / 8;
    return engine;
  }

  /** The module reads no clock for the time of a call. */
  setTime(milliseconds: number): void {
    this.cells[this.#shared] = milliseconds;
  }

  /** Takes the result of a call, and throws what that has thrown. */
  check(result: number): number {
    if (result < 0) throw new Error(this.reply());
    return result;
  }

  firstCell(image: Image): number {
    return (this.cells[this.#shared + 1 + 3 * image] / 8) | 0;
  }

  firstCharacter(image: Image): number {
    return this.cells[this.#shared + 2 + 3 * image] | 0;
  }

  /** Of the text whose two cells begin there. They last until the next call. */
  bytesAt(image: Image, cell: number): Uint8Array {
    const first = this.firstCharacter(image) + this.cells[cell];
    return this.bytes.subarray(first, first + this.cells[cell + 1]);
  }

  reply(): string {
    const first = this.firstCharacter(Image.reply);
    return toText(this.bytes.subarray(first, first + this.cells[this.#shared + 3 + 3 * Image.reply]));
  }

  /** Begins the arguments of the next call, and returns their first cell. */
  request(cellCount: number, characters: Uint8Array = noBytes): number {
    this.check(this.exports.resize(cellCount, characters.length));
    this.bytes.set(characters, this.firstCharacter(Image.request));
    return this.firstCell(Image.request);
  }

  requestWith(cells: ArrayLike<number>, characters?: Uint8Array): void {
    const first = this.request(cells.length, characters);
    this.cells.set(cells, first);
  }

  #followMemory(): void {
    this.cells = new Float64Array(this.exports.memory.buffer);
    this.bytes = new Uint8Array(this.exports.memory.buffer);
  }

  #imports(module: WebAssembly.Module, page: Page): WebAssembly.Imports {
    const view = (first: number, size: number) => this.bytes.subarray(first, first + size);
    const memory = () => new DataView(this.bytes.buffer);
    const provided: Record<string, WebAssembly.ImportValue> = {
      clock: () => performance.now(),
      send: (first: number, size: number, toHeir: number) => page.send(view(first, size), toHeir !== 0),
      openHeir: (first: number, size: number) => page.openHeir(toText(view(first, size))),
      changeToHeir: () => page.changeToHeir(),
      predict: () => page.predict(),

      // As much of a system as the client and a game's rules can need. A result of 0 is success.
      emscripten_notify_memory_growth: () => this.#followMemory(),
      random_get: (first: number, size: number) => (crypto.getRandomValues(view(first, size)), 0),
      clock_time_get: (clock: number, _precision: bigint, result: number) => {
        const milliseconds = clock === 0 ? Date.now() : performance.now();
        memory().setBigUint64(result, BigInt(Math.round(1e6 * milliseconds)), true);
        return 0;
      },
      environ_sizes_get: (count: number, size: number) => (view(count, 4).fill(0), view(size, 4).fill(0), 0),
      environ_get: () => 0,
      fd_write: (_file: number, parts: number, count: number, written: number) => {
        const word = (at: number) => memory().getUint32(parts + 4 * at, true);
        const pieces = Array.from({ length: count }, (_, part) => view(word(2 * part), word(2 * part + 1)));
        console.log(pieces.map(toText).join("").trimEnd());
        memory().setUint32(
          written,
          pieces.reduce((sum, piece) => sum + piece.length, 0),
          true,
        );
        return 0;
      },
    };
    const imports: WebAssembly.Imports = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      (imports[from] ??= {})[name] =
        provided[name] ??
        (() => {
          throw new Error(`the module has called ${name}, which a browser does not have`);
        });
    }
    return imports;
  }
}
