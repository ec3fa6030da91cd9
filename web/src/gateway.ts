import { TactusError } from "./error.js";

/** What a gateway says of itself. */
export interface GatewayInfo {
  readonly game: string;
  readonly needs_token: boolean;
  readonly allows_origin: boolean;
  readonly certificate_hashes: readonly string[];
}

const infoTimeoutMs = 3000;

/** Where a gateway is: its URL and, after a #, the hashes of any certificates of its own making. */
export class GatewayAddress {
  readonly url: URL;
  hashes: readonly string[];

  /** Also takes HOST:PORT, ws:// or a path. A host of 0.0.0.0 or :: stands for that of `from`. */
  constructor(text: string, from?: GatewayAddress) {
    if (/^[./]/.test(text) && globalThis.location) text = new URL(text, location.href).href;
    const scheme = globalThis.location?.protocol === "https:" ? "https://" : "http://";
    const whole = text.includes("://") ? text.trim().replace(/^ws/i, "http") : scheme + text.trim();
    if (!/^https?:/i.test(whole) || !URL.canParse(whole)) {
      throw new TypeError(`the server must be a URL, such as http://localhost:8080, not ${JSON.stringify(text)}`);
    }
    this.url = new URL(whole);
    this.hashes = this.url.hash
      .slice(1)
      .split(",")
      .filter((hash) => /^[\w-]{43}$/.test(hash));
    this.url.hash = "";
    if (from && ["0.0.0.0", "[::]"].includes(this.url.hostname)) this.url.hostname = from.url.hostname;
  }

  /** A browser keeps an HTTPS page from plain HTTP and WebSocket, but not from WebTransport. */
  get isMixedContent(): boolean {
    const isLocal = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(this.url.hostname);
    return globalThis.location?.protocol === "https:" && this.url.protocol === "http:" && !isLocal;
  }

  endpoint(name: "info" | "play"): URL {
    return new URL(`${this.url.origin}${this.url.pathname.replace(/\/+$/, "")}/tactus/${name}`);
  }

  /** Also takes its latest hashes. Throws a TactusError. */
  async fetchInfo(): Promise<GatewayInfo> {
    const refuse = (why: string) => new TactusError("unreachable", `cannot reach ${this.url.origin}: ${why}`);
    if (this.isMixedContent) throw refuse("a page on HTTPS needs a server on HTTPS, or else its whole web address");
    const options = { cache: "no-store", signal: AbortSignal.timeout(infoTimeoutMs) } as const;
    const reply = await fetch(this.endpoint("info"), options).catch(() => {
      throw refuse(`no gateway answers there${this.url.protocol === "https:" ? " with a trusted certificate" : ""}`);
    });
    if (reply.status === 403) throw refuse((await reply.text()).slice(0, 200).trim());
    if (reply.status >= 500) throw refuse(`it is not running just now (status ${reply.status})`);
    const info = (await reply.json().catch(() => null)) as GatewayInfo | null;
    if (!Array.isArray(info?.certificate_hashes)) throw refuse(`it answers ${reply.status}, and is no Tactus gateway`);
    this.hashes = info.certificate_hashes;
    return info;
  }
}
