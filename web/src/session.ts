import { Dialer } from "./dialer.js";
import { compile, Engine, type Page, toBytes } from "./engine.js";
import { TactusError } from "./error.js";
import { GatewayAddress } from "./gateway.js";
import { type ClientOptions, moduleOptions } from "./options.js";

export type ClientState = "connecting" | "playing" | "reconnecting" | "closed";
const states: readonly ClientState[] = ["connecting", "playing", "reconnecting", "closed"];

export interface Ending {
  /** Such as match_over, kicked or timed_out. */
  readonly reason: string;
  /** A phrase for that reason, which can be shown to a player. */
  readonly message: string;
  /** The result for match_over, the game's text for a kick or its refusal, and otherwise detail or nothing. */
  readonly text: string;
}

/** As the C++ client's ClientStats. */
export type ClientStats = Readonly<
  Record<
    | "roundTripMs"
    | "jitterMs"
    | "lossUp"
    | "lossDown"
    | "serverLostMs"
    | "serverPausedMs"
    | "bytesSent"
    | "bytesReceived"
    | "datagramsDropped"
    | "commandsSent"
    | "commandsConfirmed"
    | "stalePresses"
    | "resumes"
    | "recoveries"
    | "handOvers"
    | "desyncs"
    | "repairs"
    | "rollbackDepthMs"
    | "resimulatedSteps"
    | "mispredictions"
    | "mispredictionSize"
    | "maxMispredictionSize"
    | "predictionErrors"
    | "droppedFrames",
    number
  > & { congested: boolean }
>;

interface Details {
  readonly stats: ClientStats;
  readonly ending: Ending;
  readonly joinProgress: number;
  readonly closingTime?: number;
}

const camelCase = (name: string) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

const timerMs = 25;
// A page that has asked for no frame for this long is hidden, or busy.
const idleMs = 100;
// For the last datagrams to leave.
const farewellMs = 100;
// An heir is dialled only while it is being greeted, as its hand-over may have been called off.
const greetingMs = 1000;

function errorFor({ reason, message, text }: Ending): TactusError {
  const hint = reason === "needs_game" ? ". Lockstep needs a module with that game in it, as the option wasm" : "";
  return new TactusError(reason, (text ? `${message}: ${text}` : message) + hint);
}

/**
 * Joins the module to its lines, and keeps it running when the page does not. A hidden tab gets no frames and few
 * timers, but its datagrams still come, so each of those can drive the module too.
 */
export class Session implements Page {
  engine!: Engine;
  state: ClientState = "connecting";
  /** Settles as it begins to play. */
  readonly joined: Promise<void>;
  readonly closed: Promise<Ending>;
  predict: () => boolean = () => true;
  /** Is called before each turn that the page has not asked for. */
  onIdle: (now: number) => void = () => {};

  #server: Dialer;
  #heir: Dialer | undefined;
  #isOpen = false;
  #calledAt = -Infinity;
  #turnedAt = -Infinity;
  #greetedAt = -Infinity;
  #timer: ReturnType<typeof setInterval> | undefined;
  #settleJoin!: (error?: Error) => void;
  #settleEnd!: (ending: Ending) => void;
  readonly #onPageHide = () => this.leave();

  constructor(private readonly options: ClientOptions) {
    const server = options.server ?? (globalThis.location && ".");
    if (!server) throw new TypeError("outside a page, the option server is needed");
    this.#server = this.#dialerFor(new GatewayAddress(server), false);
    this.joined = new Promise((resolve, reject) => (this.#settleJoin = (error) => (error ? reject(error) : resolve())));
    this.closed = new Promise((resolve) => (this.#settleEnd = resolve));
    this.#start().catch((error: Error) => this.abort(error));
  }

  get transport() {
    return this.#server.transport;
  }

  details(): Details {
    this.engine.check(this.engine.exports.describeState());
    return JSON.parse(this.engine.reply());
  }

  /** Before a call of the page's that receives and sends. */
  beginCall(): void {
    this.engine.setTime((this.#calledAt = this.#turnedAt = performance.now()));
  }

  /** After it, with its result. */
  endCall(result: number): void {
    this.engine.check(result);
    if (this.state === "closed") return;
    const before = this.state;
    this.state = states[this.engine.exports.state()];
    if (this.state === "closed") {
      const { ending } = this.details();
      this.#finish(errorFor(ending), ending);
    } else if (before === "connecting" && this.state !== before) {
      this.#settleJoin();
    }
  }

  leave(): void {
    if (!this.#isOpen) return;
    this.#guard(() => {
      this.beginCall();
      this.endCall(this.engine.exports.leave());
    });
  }

  /** Ends it without the module, which may be broken, as after a crash in a game's C++. */
  abort(error: Error): void {
    this.#finish(error, { reason: "client_crashed", message: "the client has failed", text: String(error) });
  }

  send(datagram: Uint8Array, toHeir: boolean): void {
    if (toHeir) this.#greetedAt = performance.now();
    (toHeir ? this.#heir : this.#server)?.send(datagram);
  }

  openHeir(webAddress: string): boolean {
    this.#heir?.close();
    this.#heir = undefined;
    if (!/^https?:/.test(webAddress) || !URL.canParse(webAddress)) return false;
    this.#heir = this.#dialerFor(new GatewayAddress(webAddress, this.#server.address), true);
    this.#heir.update(performance.now());
    return this.#heir.canDial;
  }

  changeToHeir(): void {
    this.#server.close();
    this.#server = this.#heir!;
    this.#heir = undefined;
  }

  async #start(): Promise<void> {
    const { options } = this;
    const { address } = this.#server;
    const needsInfo = !address.isMixedContent || address.hashes.length === 0;
    const [module, info] = await Promise.all([compile(options.wasm), needsInfo ? address.fetchInfo() : undefined]);
    if (info && !info.allows_origin) {
      throw new TactusError("wrong_origin", `the server does not allow ${location.origin}; list it in --web-origins`);
    }
    if (info?.needs_token && !options.token?.trim()) throw new TactusError("needs_token", "the server needs a token");
    if (!this.#server.canDial) throw new TactusError("unsupported", this.#whatIsLacking());
    this.engine = await Engine.start(module, this);

    this.#timer = setInterval(() => this.#guard(() => this.#turn()), timerMs);
    await new Promise<void>((resolve, reject) => {
      const why = `${address.url.origin} opens no connection. It may be full, or a proxy may be in the way; see its log`;
      const timer = setTimeout(() => reject(new TactusError("unreachable", why)), options.connectTimeoutMs ?? 5000);
      this.#server.onReady = () => (clearTimeout(timer), resolve());
      this.#turn();
    });

    this.engine.request(0, toBytes(moduleOptions(options)));
    this.engine.setTime(performance.now());
    if (this.engine.exports.open() < 0) {
      const why = this.engine
        .reply()
        .replace(
          /^(\w+?_\w+?)(?<!_time) must|^(\w+)_time must/,
          (_, name?: string, timed?: string) => `${camelCase(name ?? timed!)}Ms must`,
        );
      throw /token/.test(why) && options.token ? new TactusError("bad_token", why) : new TypeError(why);
    }
    this.#isOpen = true;
    globalThis.addEventListener?.("pagehide", this.#onPageHide);
  }

  #whatIsLacking(): string {
    if (this.options.transport !== "webtransport" && !this.#server.address.isMixedContent) {
      return "there is no WebSocket here; in Node, give that of the package ws as the option WebSocket";
    }
    return globalThis.isSecureContext === false
      ? "WebTransport needs a page on HTTPS or on localhost"
      : "this browser lacks WebTransport, and WebSocket cannot be used";
  }

  #dialerFor(address: GatewayAddress, followsRoom: boolean): Dialer {
    const dialer = new Dialer(address, this.options, followsRoom);
    dialer.onReceive = (datagram) =>
      this.#guard(() => {
        if (!this.#isOpen || this.state === "closed") return;
        const now = performance.now();
        this.engine.request(0, datagram);
        this.engine.setTime(now);
        this.engine.check(this.engine.exports.receive(dialer === this.#heir ? 1 : 0));
        if (this.state === "connecting" || (now > this.#calledAt + idleMs && now > this.#turnedAt + timerMs))
          this.#turn();
      });
    return dialer;
  }

  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.abort(error as Error);
    }
  }

  #turn(): void {
    const now = performance.now();
    this.#server.update(now);
    if (now < this.#greetedAt + greetingMs) this.#heir?.update(now);
    if (!this.#isOpen || now < this.#calledAt + idleMs) return;
    this.onIdle(now);
    this.engine.setTime((this.#turnedAt = now));
    this.endCall(this.engine.exports.poll());
    if (this.state === "connecting") this.options.onProgress?.(this.details().joinProgress);
  }

  // The error is for a join that is still awaited.
  #finish(error: Error, ending: Ending): void {
    this.state = "closed";
    clearInterval(this.#timer);
    globalThis.removeEventListener?.("pagehide", this.#onPageHide);
    this.#heir?.close();
    setTimeout(() => this.#server.close(), this.#isOpen ? farewellMs : 0);
    this.#settleJoin(error);
    this.#settleEnd(ending);
  }
}
