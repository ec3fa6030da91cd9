// The two kinds of connection to a gateway. Each carries whole datagrams, and drops what it cannot send at once.

export type TransportName = "webtransport" | "websocket";

export interface Line {
  readonly transport: TransportName;
  send(datagram: Uint8Array): void;
  close(): void;
}

/** `onEnd` is called once, also for a line that never opened. */
export interface LineListener {
  onOpen(line: Line): void;
  onDatagram(line: Line, datagram: Uint8Array): void;
  onEnd(line: Line): void;
}

/** The browser's, or in Node before 22 that of the package `ws`. */
export type WebSocketClass = new (url: string) => unknown;

const maxUnsentBytes = 4096;
const maxDatagramAgeMs = 100;
// A server sends up to 64 at once, and a busy page may not look for several frames.
const maxUnreadDatagrams = 1024;
const maxUnsentDatagrams = 16;

export function openWebSocket(url: URL, Socket: WebSocketClass, listener: LineListener): Line {
  const socket = new Socket(url.href.replace(/^http/, "ws")) as WebSocket;
  const line: Line = {
    transport: "websocket",
    send(datagram) {
      if (socket.readyState === socket.OPEN && socket.bufferedAmount < maxUnsentBytes) socket.send(datagram.slice());
    },
    close: () => socket.close(),
  };
  socket.binaryType = "arraybuffer";
  socket.onopen = () => listener.onOpen(line);
  socket.onmessage = ({ data }) => data instanceof ArrayBuffer && listener.onDatagram(line, new Uint8Array(data));
  socket.onerror = () => {}; // its closing follows
  socket.onclose = () => listener.onEnd(line);
  return line;
}

/** Each hash is of a certificate, in base64 with the URL alphabet. With none, the certificate must be a trusted one. */
export function openWebTransport(url: URL, hashes: readonly string[], listener: LineListener): Line {
  const serverCertificateHashes = hashes.map((hash) => ({
    algorithm: "sha-256",
    value: Uint8Array.from(atob(hash.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0)),
  }));
  const session = new WebTransport(
    `https://${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}${url.pathname}${url.search}`,
    {
      requireUnreliable: true,
      congestionControl: "low-latency",
      ...(hashes.length > 0 && { serverCertificateHashes }),
    },
  );
  let writer: WritableStreamDefaultWriter<Uint8Array> | undefined;
  const ignore = () => {};
  const line: Line = {
    transport: "webtransport",
    send(datagram) {
      if ((writer?.desiredSize ?? 0) > -maxUnsentDatagrams) writer?.write(datagram.slice()).catch(ignore);
    },
    close() {
      try {
        session.close();
      } catch {
        // Some browsers throw for a session that has not opened.
      }
    },
  };

  const run = async () => {
    await session.ready;
    const datagrams: typeof session.datagrams & { createWritable?(): WritableStream } = session.datagrams;
    datagrams.outgoingMaxAge = maxDatagramAgeMs;
    datagrams.incomingHighWaterMark = maxUnreadDatagrams;
    writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
    const reader = datagrams.readable.getReader();
    listener.onOpen(line);
    for (let next; !(next = await reader.read()).done;) listener.onDatagram(line, next.value);
  };
  void Promise.race([run(), session.closed])
    .catch(ignore)
    .then(() => (line.close(), listener.onEnd(line)));
  return line;
}
