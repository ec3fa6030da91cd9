import type { GatewayAddress } from "./gateway.js";
import {
  type Line,
  type LineListener,
  openWebSocket,
  openWebTransport,
  type TransportName,
  type WebSocketClass,
} from "./lines.js";

export interface DialerOptions {
  readonly transport?: TransportName;
  readonly WebSocket?: WebSocketClass;
}

// WebTransport has this long to itself. If it opens later, it still takes over.
const headStartMs = 250;
// A server that is there answers several times a second, even in a pause.
const silenceMs = 1000;
const redialMs = 250;
const attemptMs = 4000;
const upgradeMs = 30_000;
// What is on its way over a line that has been replaced still arrives.
const lingerMs = 1000;

/**
 * Keeps a line to one gateway: WebTransport if that works, and otherwise WebSocket. When the line ends or goes silent,
 * it tries both again. The session goes on over whichever opens, as it would from a new address.
 */
export class Dialer implements LineListener {
  onReceive: (datagram: Uint8Array) => void = () => {};
  onReady: () => void = () => {};

  readonly #webSocket: WebSocketClass | undefined;
  readonly #hasWebTransport: boolean;
  readonly #query: string;
  #line: Line | undefined;
  readonly #attempts = new Map<TransportName, Line>();
  readonly #deadlines = new Map<Line, number>(); // of the attempts, and of lines that linger
  #unanswered = 0;
  #unansweredSince = 0;
  #dialledAt = -Infinity;
  #webSocketDue = Infinity;
  #isFetching = false;
  #isClosed = false;

  constructor(
    readonly address: GatewayAddress,
    options: DialerOptions,
    followsRoom: boolean,
  ) {
    const Socket = options.WebSocket ?? globalThis.WebSocket;
    this.#webSocket = options.transport !== "webtransport" && !address.isMixedContent ? Socket : undefined;
    // A page that is no secure context does not have it.
    this.#hasWebTransport = options.transport !== "websocket" && typeof WebTransport !== "undefined";
    this.#query = followsRoom ? "moved=1" : "";
  }

  get canDial(): boolean {
    return this.#hasWebTransport || this.#webSocket !== undefined;
  }
  get transport(): TransportName | null {
    return this.#line?.transport ?? null;
  }

  send(datagram: Uint8Array): void {
    if (this.#unanswered++ === 0) this.#unansweredSince = performance.now();
    this.#line?.send(datagram);
  }

  /** Runs its timers. */
  update(now: number): void {
    if (this.#isClosed) return;
    if (this.#deadlines.size > 0) this.#deadlines.forEach((deadline, line) => now >= deadline && this.#drop(line));
    if (this.#needsLine(now)) {
      if (now >= this.#dialledAt + redialMs) this.#dial(now);
      if (now >= this.#webSocketDue) this.#attempt("websocket");
    } else if (this.transport === "websocket" && this.#hasWebTransport && now >= this.#dialledAt + upgradeMs) {
      this.#dial(now);
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const line of [...this.#deadlines.keys(), this.#line]) line?.close();
  }

  onOpen(line: Line): void {
    const now = performance.now();
    const isWanted = this.#attempts.get(line.transport) === line && !this.#isClosed;
    if (!isWanted || (line.transport === "websocket" && !this.#needsLine(now))) return this.#drop(line);
    this.#attempts.delete(line.transport);
    this.#deadlines.delete(line);
    if (this.#line) this.#deadlines.set(this.#line, now + lingerMs);
    this.#line = line;
    this.#unanswered = 0;
    this.#webSocketDue = Infinity;
    this.onReady();
  }

  onDatagram(line: Line, datagram: Uint8Array): void {
    if (line === this.#line) this.#unanswered = 0;
    if (!this.#isClosed) this.onReceive(datagram);
  }

  onEnd(line: Line): void {
    if (this.#attempts.get(line.transport) === line) {
      this.#attempts.delete(line.transport);
      if (line.transport === "webtransport") this.#webSocketDue = 0;
    }
    this.#deadlines.delete(line);
    if (line === this.#line) this.#line = undefined;
  }

  // Several datagrams, so that a page which was itself asleep does not blame the line.
  #needsLine(now: number): boolean {
    return !this.#line || (this.#unanswered > 3 && now > this.#unansweredSince + silenceMs);
  }

  #dial(now: number): void {
    const isFirst = this.#dialledAt === -Infinity;
    this.#dialledAt = now;
    this.#webSocketDue = Math.min(this.#webSocketDue, this.#hasWebTransport ? now + headStartMs : now);
    if (!this.#hasWebTransport || this.#isFetching) return;
    if (isFirst) return this.#attempt("webtransport");

    // A server that has started again may have another certificate. Chrome also waits longer after each failure, so
    // nothing is tried while the server is known to be down.
    this.#isFetching = true;
    void this.address
      .fetchInfo()
      .then(
        () => true,
        () => this.address.isMixedContent,
      )
      .then((mayBeUp) => {
        this.#isFetching = false;
        if (mayBeUp && (this.transport !== "webtransport" || this.#needsLine(performance.now()))) {
          this.#attempt("webtransport");
        }
      });
  }

  #attempt(transport: TransportName): void {
    if (transport === "websocket") this.#webSocketDue = Infinity;
    if (this.#isClosed || this.#attempts.has(transport) || (transport === "websocket" && !this.#webSocket)) return;
    const url = this.address.endpoint("play");
    url.search = this.#query;
    try {
      const line =
        transport === "websocket"
          ? openWebSocket(url, this.#webSocket!, this)
          : openWebTransport(url, this.address.hashes, this);
      this.#attempts.set(transport, line);
      this.#deadlines.set(line, performance.now() + attemptMs);
    } catch {
      // The browser or the page's policy forbids it, so it is one more way that does not open.
    }
  }

  #drop(line: Line): void {
    this.onEnd(line);
    line.close();
  }
}
