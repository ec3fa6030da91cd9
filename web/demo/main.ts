// Joins the server that served this page, and plays until the match ends. The URL's fragment may give `room`, `name`,
// `token`, `transport` and `spectate`.
import { type Client, connect, type Ending, type Frame, type TransportName } from "tactus";

import { Controls } from "./controls.js";
import { addNews, ask, element, setText, shortName } from "./page.js";
import { Panel, showState } from "./panel.js";
import { type Sample, sampleFor } from "./samples.js";
import { Stage } from "./stage.js";

const given = new URLSearchParams(location.hash.slice(1));
const server = new URL(".", location.href);
const name = given.get("name") || `guest-${Math.floor(Math.random() * 900) + 100}`;
const tokenReasons = ["needs_token", "wrong_key", "bad_token", "token_expired", "wrong_audience"];
const decoder = new TextDecoder();

async function join(token: string | undefined): Promise<Client> {
  const info = await fetch("tactus/info")
    .then((reply) => reply.json())
    .catch(() => ({}));
  return connect({
    token: info.needs_token ? token : undefined,
    name,
    room: given.get("room") ?? undefined,
    spectate: given.has("spectate"),
    transport: (given.get("transport") ?? undefined) as TransportName | undefined,
    wasm: new URL("samples.wasm", server),
    maxRollbackMs: sampleFor(info.game).maxRollbackMs,
    onProgress: (share) => setText("banner", `${Math.round(100 * share)}%`),
  });
}

// The link never has the token, which is one player's own.
function offerInvitation(client: Client): void {
  const link = new URL(location.href);
  link.hash = new URLSearchParams({ room: client.match.room }).toString();
  const button = element<HTMLButtonElement>("invite");
  button.disabled = false;
  button.onclick = async () => {
    button.blur();
    try {
      await navigator.clipboard.writeText(link.href);
      addNews(`Copied ${link.href}`);
    } catch {
      prompt("Send this link to a friend", link.href); // a page on plain HTTP has no clipboard
    }
  };
}

function showEvents(frame: Frame, stage: Stage, sample: Sample): void {
  const nameOf = (player: number) => shortName(frame.player(player)?.name ?? `player ${player}`);
  for (const { from, text } of frame.chat) addNews(`${nameOf(from)}: ${text}`);
  if (frame.effects.length > 0 && stage.ownPlace) stage.flash({ ...stage.ownPlace }, 1.2);
  for (const event of frame.events) {
    const text = event.name === null ? decoder.decode(event.data) : `${event.name} ${JSON.stringify(event.fields)}`;
    const line = /^line (\S+) (\S+) (\S+) (\S+)$/.exec(text)?.map(Number);
    if (line) stage.flash({ x: line[1], y: line[2] }, 0.5, { x: line[3], y: line[4] });
    if (event.fields?.position) stage.flash(event.fields.position, 2);
    const news = line ? null : sample.describe ? sample.describe(event, text, nameOf) : text;
    if (news !== null) addNews(news);
  }
}

async function play(client: Client): Promise<Ending> {
  const sample = sampleFor(client.match.schema.game);
  const listening = new AbortController();
  const stage = new Stage(client, sample);
  const controls = new Controls(client, stage, sample, listening.signal);
  const panel = new Panel(client);
  offerInvitation(client);
  try {
    return await client.run((frame) => {
      showEvents(frame, stage, sample);
      controls.draw(stage.draw(frame));
      controls.update();
      panel.update(frame);
      setText("banner", frame.paused ? "Paused" : (sample.banner?.(frame) ?? ""));
    });
  } finally {
    listening.abort();
  }
}

addEventListener("hashchange", () => location.reload());

for (let token = given.get("token") ?? undefined; ;) {
  showState("connecting");
  try {
    const client = await join(token);
    Object.assign(globalThis, { client }); // for the console
    const { reason, message, text } = await play(client);
    const isOver = reason === "match_over";
    await ask(isOver ? "The match is over" : "Disconnected", isOver ? text : `${message}. ${text}`, "Play again");
  } catch (error) {
    showState("closed");
    const { reason = "", message } = error as Error & { reason?: string };
    if (!tokenReasons.includes(reason)) await ask("Cannot join", message, "Try again");
    else token = await ask("Your token", `${message}. The command "tactus token" makes one.`, "Join", true);
  }
}
