// What the parts of the page share. All that comes from a player or a game goes in as text, and never as markup.
import type { Client, Frame } from "tactus";

export const element = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;

export function setText(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** Matches a canvas's pixels to its size on the page, and returns it cleared, to be drawn on in the page's units. */
export function beginDrawing(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const ratio = Math.min(devicePixelRatio, 2);
  const width = Math.round(canvas.clientWidth * ratio);
  const height = Math.round(canvas.clientHeight * ratio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d")!;
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return pen;
}

export const colours = { own: "#4ee1b0", roundTrip: "#6cb2ff", lost: "#ff6b81", faint: "#8b99b3", line: "#202a3e" };
const teamColours = ["#ff6b81", "#6cb2ff"];
const seatColours = ["#ff6b81", "#6cb2ff", "#ffc857", "#c792ff", "#ff9f5a", "#f78fd4", "#b8d962", "#8fa2ff"];

export function teamColour(team: unknown): string | undefined {
  return teamColours[typeof team === "number" ? team : ["red", "blue"].indexOf(team as string)];
}

/** Their team's, if they or their entity have one. */
export function playerColour(client: Client, frame: Frame, player: number): string {
  const team = client.match.schema.kinds.some(({ fields }) => fields.some(({ name }) => name === "team"))
    ? frame.entities.find((entity) => entity.owner === player && "team" in entity.fields)?.fields.team
    : frame.player(player)?.fields.team;
  return teamColour(team) ?? (player === client.match.player ? colours.own : seatColours[player % seatColours.length]);
}

/** A bot's name has a part that only keeps it apart from the bots of other programs. */
export const shortName = (name: string) => name.replace(/^bot-[0-9a-f]{8}-/, "bot ");

const maxNews = 3;

export function addNews(text: string): void {
  const item = element("news").appendChild(document.createElement("li"));
  item.textContent = text.slice(0, 200);
  item.onanimationend = () => item.remove();
  if (element("news").childElementCount > maxNews) element("news").firstElementChild?.remove();
}

/** Resolves when its button is pressed, with the token if it has asked for one. */
export function ask(title: string, text: string, button: string, asksForToken = false): Promise<string> {
  setText("dialog-title", title);
  setText("dialog-text", text.charAt(0).toUpperCase() + text.slice(1));
  setText("dialog-button", button);
  const token = element<HTMLInputElement>("token");
  Object.assign(token, { hidden: !asksForToken, required: asksForToken, value: "" });
  const dialog = element<HTMLDialogElement>("dialog");
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(token.value.trim())));
}
