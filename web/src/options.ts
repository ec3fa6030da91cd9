import type { WasmSource } from "./engine.js";
import type { TransportName, WebSocketClass } from "./lines.js";
import type { Prediction } from "./prediction.js";
import type { Schema } from "./schema.js";

/** Those that end in Ms are the C++ client's, in milliseconds, with the same defaults and limits. */
export interface ClientOptions<S extends Schema = Schema> {
  /** The gateway's URL, or its whole web address. By default it is the page's own folder. */
  readonly server?: string;
  /** From the game's backend. An open server takes the next three instead. */
  readonly token?: string | null;
  readonly name?: string | null;
  /** Without it, the first with space. */
  readonly room?: string | null;
  readonly spectate?: boolean;

  /** From `tactus schema --format typescript`. A server whose game lacks any of it is left, with an error. */
  readonly types?: S;
  /** If given, a server that runs another game or version refuses the join. The first is that of `types` by default. */
  readonly game?: string;
  readonly gameVersion?: string;
  /** A module with the game's own C++ in it, for its prediction or for lockstep. */
  readonly wasm?: WasmSource;
  /** Predicts the game in snapshot mode, if the module does not. */
  readonly predict?: (step: Prediction<S>) => void;

  /** Uses only this one. By default it prefers WebTransport. */
  readonly transport?: TransportName;
  /** For Node before 22, which has none: that of the package `ws`. */
  readonly WebSocket?: WebSocketClass;
  /** Is called as the first scene or the state comes, with a share from 0 to 1. */
  readonly onProgress?: (share: number) => void;

  readonly correctionMs?: number;
  readonly maxExtrapolationMs?: number;
  readonly connectTimeoutMs?: number;
  readonly timeoutMs?: number;
  readonly reconnectMs?: number;
  readonly maxRollbackMs?: number;
  readonly inputDelayMs?: number;
  readonly starvationCostMs?: number;
  readonly replayMs?: number;
}

const optionTypes: Record<keyof ClientOptions, string> = {
  server: "string",
  token: "string",
  name: "string",
  room: "string",
  spectate: "boolean",
  types: "object",
  game: "string",
  gameVersion: "string",
  wasm: "string object",
  predict: "function",
  transport: "string",
  WebSocket: "function",
  onProgress: "function",
  correctionMs: "number",
  maxExtrapolationMs: "number",
  connectTimeoutMs: "number",
  timeoutMs: "number",
  reconnectMs: "number",
  maxRollbackMs: "number",
  inputDelayMs: "number",
  starvationCostMs: "number",
  replayMs: "number",
};

/** Leaves out what is null, as from URLSearchParams, and throws a TypeError for what cannot be meant. */
export function checkedOptions(options: object): ClientOptions {
  const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== null);
  for (const [name, value] of given) {
    if (!Object.hasOwn(optionTypes, name)) throw new TypeError(`there is no option ${JSON.stringify(name)}`);
    const types = optionTypes[name as keyof ClientOptions].split(" ");
    if (!types.includes(typeof value) || (typeof value === "number" && !Number.isFinite(value))) {
      throw new TypeError(`the option ${name} must be of the type ${types.join(" or ")}`);
    }
    if (name === "transport" && value !== "webtransport" && value !== "websocket") {
      throw new TypeError('the option transport must be "webtransport" or "websocket"');
    }
  }
  return Object.fromEntries(given);
}

/** As client-sdk/src/web/web_client.cpp reads them. */
export function moduleOptions(options: ClientOptions): string {
  const plain = Object.entries(options).filter(([, value]) => typeof value !== "object");
  return JSON.stringify({ game: options.types?.game, ...Object.fromEntries(plain), predicts: "predict" in options });
}
