import type { Client, ClientStats, Frame } from "tactus";

import { beginDrawing, colours, element, playerColour, setText, shortName } from "./page.js";

const sampleMs = 100;
const graphSamples = 150;
const maxRows = 50;
const maxColumns = 4;
const stateNames = {
  connecting: "Connecting",
  playing: "Playing",
  reconnecting: "Reconnecting",
  closed: "Not connected",
};
const transportNames = { webtransport: "WebTransport", websocket: "WebSocket" };

interface Reading {
  readonly time: number;
  readonly delayMs: number;
  readonly lostMs: number;
  readonly stats: ClientStats;
}

export function showState(state: keyof typeof stateNames): void {
  element("state").dataset.state = state;
  setText("state", stateNames[state]);
}

/** The state of the connection, its graph, and the table of players. */
export class Panel {
  readonly #readings: Reading[] = [];
  #frames = 0;
  #starved = 0;
  #table = "";

  constructor(private readonly client: Client) {
    const { schema, room, mode, tickRate } = client.match;
    setText("match", `${schema.game} · ${room}`);
    element("match").title = `${mode}, at ${tickRate} ticks a second`;
    document.title = `${schema.game} · Tactus`;
  }

  update(frame: Frame): void {
    this.#frames++;
    this.#starved += Number(frame.starved);
    const time = performance.now();
    const last = this.#readings.at(-1);
    if (last && time < last.time + sampleMs && this.client.state !== "closed") return;

    const stats = this.client.stats();
    const lostMs = Math.max(stats.serverLostMs - (last?.stats.serverLostMs ?? 0), 0);
    const delayMs = stats.rollbackDepthMs > 0 ? stats.rollbackDepthMs : Math.max(frame.delayMs, 0);
    if (this.#readings.push({ time, delayMs, lostMs, stats }) > graphSamples) this.#readings.shift();
    this.#showLink();
    this.#drawGraph();
    this.#showPlayers(frame);
  }

  #showLink(): void {
    const { time, delayMs, stats } = this.#readings.at(-1)!;
    const before = this.#readings.at(-11) ?? this.#readings[0];
    const ms = (value: number) => `${value.toFixed(value < 10 ? 1 : 0)} ms`;
    const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
    const kilobytes = (stats.bytesReceived - before.stats.bytesReceived) / Math.max(time - before.time, 1);
    showState(this.client.state);
    setText("transport", this.client.transport ? transportNames[this.client.transport] : "");
    setText("round-trip", ms(stats.roundTripMs));
    setText("delay-name", stats.rollbackDepthMs > 0 ? "Rollback" : "Render delay");
    setText("delay", ms(delayMs));
    setText("lost", ms(stats.serverLostMs));
    setText(
      "detail",
      [
        `Loss ${percent(stats.lossUp)} up, ${percent(stats.lossDown)} down${stats.congested ? " · congested" : ""}`,
        `${kilobytes.toFixed(1)} kB/s · ${percent(this.#starved / this.#frames)} of frames starved`,
      ].join("\n"),
    );
  }

  #drawGraph(): void {
    const canvas = element<HTMLCanvasElement>("graph");
    const pen = beginDrawing(canvas);
    const { clientWidth: width, clientHeight: height } = canvas;
    const highest = Math.max(...this.#readings.flatMap((one) => [one.delayMs, one.lostMs, one.stats.roundTripMs]));
    const topMs = [50, 100, 200, 500, 1000].find((bound) => bound >= 1.1 * highest) ?? 2000;
    const x = (at: number) => (width * (graphSamples - this.#readings.length + at)) / (graphSamples - 1);
    const y = (ms: number) => 1 + (height - 2) * Math.max(1 - ms / topMs, 0);

    pen.fillStyle = colours.line;
    for (const share of [0, 0.5, 1]) pen.fillRect(0, y(share * topMs), width, 1);
    Object.assign(pen, { fillStyle: colours.faint, font: "11px Inter, system-ui, sans-serif" });
    pen.fillText(`${topMs} ms`, 0, 15);
    pen.fillStyle = colours.lost;
    this.#readings.forEach(({ lostMs }, at) => pen.fillRect(x(at) - 1.5, y(lostMs), 3, y(0) - y(lostMs)));

    const plot = (colour: string, read: (reading: Reading) => number) => {
      pen.beginPath();
      this.#readings.forEach((reading, at) => pen.lineTo(x(at), y(read(reading))));
      Object.assign(pen, { strokeStyle: colour, fillStyle: `${colour}1c`, lineWidth: 1.5, lineJoin: "round" }).stroke();
      pen.lineTo(width, y(0));
      pen.lineTo(x(0), y(0));
      pen.fill();
    };
    plot(colours.own, ({ delayMs }) => delayMs);
    plot(colours.roundTrip, ({ stats }) => stats.roundTripMs);
  }

  #showPlayers(frame: Frame): void {
    const { schema, player: self } = this.client.match;
    const columns = schema.player
      .filter(({ type, name }) => type === "integer" && name !== "team")
      .slice(0, maxColumns);
    const rows = frame.players
      .map(({ id, name, away, fields }) => ({ id, name, away, scores: columns.map((column) => fields[column.name]) }))
      .sort((one, other) => (other.scores[0] ?? 0) - (one.scores[0] ?? 0))
      .filter(({ id }, rank) => rank < maxRows || id === self)
      .map((row) => ({ ...row, colour: playerColour(this.client, frame, row.id) }));
    if (this.#table === (this.#table = JSON.stringify(rows))) return;

    const table = element<HTMLTableElement>("scores");
    table.replaceChildren();
    const heading = table.insertRow();
    for (const name of [`${frame.players.length} playing`, ...columns.map((column) => column.name)]) {
      heading.appendChild(document.createElement("th")).textContent = name;
    }
    for (const { id, name, away, scores, colour } of rows) {
      const row = table.insertRow();
      row.className = id === self ? "own" : away ? "away" : "";
      const mark = document.createElement("i");
      mark.style.background = colour;
      row.insertCell().append(mark, shortName(name));
      for (const score of scores) row.insertCell().textContent = String(score);
    }
  }
}
