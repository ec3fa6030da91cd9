// What each sample game has beyond what its schema says.
import type { Client, Entity, Frame, GameEvent, Vector2 } from "tactus";

import type { Camera } from "./camera.js";
import { teamColour } from "./page.js";
import { circle, type Pen } from "./stage.js";

export interface Sample {
  readonly help?: string;
  readonly maxRollbackMs?: number;
  /** By kind. */
  readonly colours?: Record<string, string>;
  readonly radii?: Record<string, number>;
  /** Buttons, each with its key. */
  readonly actions?: readonly { label: string; key: string; act(client: Client): void }[];

  /** For a game that is played by selecting a rectangle, and then pointing at a goal. */
  order?(client: Client, corners: readonly [Vector2, Vector2] | undefined, goal: Vector2): void;
  banner?(frame: Frame): string;
  /** Null to leave it out. */
  describe?(event: GameEvent, text: string, nameOf: (player: number) => string): string | null;
  drawGround?(pen: Pen, camera: Camera): void;
  /** True if it has drawn it. The pen has its colour. */
  drawEntity?(pen: Pen, entity: Entity, x: number, y: number, radius: number): boolean;
}

const arena: Sample = {
  describe: (_event, text, nameOf) => text.replace(/\d+/g, (player) => nameOf(Number(player))),
};

const capture: Sample = {
  help: "Bring the other team's flag home.",
  radii: { runner: 0.55, rocket: 0.2, flag: 1, crate: 0.45 },
  actions: [
    { label: "Use rockets", key: "q", act: (client) => client.send("use", { item: "rockets" }) },
    { label: "Use bandage", key: "e", act: (client) => client.send("use", { item: "bandage" }) },
  ],
  banner({ own }) {
    if (own?.kind !== "runner") return "";
    const items = own.fields.inventory.map((slot: { item: string }) => slot.item).join(", ");
    return `${own.fields.ammunition} rockets${items && `   ·   in your pack: ${items}`}`;
  },
  describe: ({ name, fields }, _text, nameOf) =>
    name === "captured" ? `${nameOf(fields.player)} has scored for ${fields.team}` : null,
  drawEntity(pen, { kind, fields }, x, y, radius) {
    pen.beginPath();
    if (kind === "flag") {
      for (const [right, up] of [
        [0, -0.6],
        [0, 1.2],
        [1.1, 0.75],
        [0, 0.3],
      ])
        pen.lineTo(x + right * radius, y - up * radius);
      pen.lineWidth = 2.5;
      pen.stroke();
    } else if (kind === "crate") {
      pen.fillStyle = fields.item === "rockets" ? "#ffc857" : "#e6ecf7";
      pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, 3);
    } else if (kind === "rocket") {
      pen.lineTo(x, y);
      pen.lineTo(x - (fields.velocity.x * radius) / 5, y - (fields.velocity.y * radius) / 5);
      Object.assign(pen, { lineWidth: 1.5 * radius, lineCap: "round" }).stroke();
    }
    pen.fill();
    return kind !== "runner";
  },
};

const hockey: Sample = {
  help: "Red defends the left goal.",
  maxRollbackMs: 150,
  colours: { puck: "#fff", post: "#8b99b3" },
  actions: [{ label: "Pause", key: "p", act: (client) => client.sendBytes("pause") }],
  banner: ({ room }) => `${room.left_goals} : ${room.right_goals}`,
  describe: (_event, text) => (text.startsWith("goal") ? text : null),
  drawGround(pen, camera) {
    const [side, middle] = [24, 12];
    Object.assign(pen, { strokeStyle: "#7fa6ff40", lineWidth: 2 });
    circle(pen, camera.x(middle), camera.y(middle), 3 * camera.scale);
    pen.moveTo(camera.x(middle), camera.y(0));
    pen.lineTo(camera.x(middle), camera.y(side));
    pen.stroke();
    for (const team of [0, 1]) {
      pen.fillStyle = `${teamColour(team)}26`;
      pen.beginPath();
      pen.arc(camera.x(team * side), camera.y(middle), 3.5 * camera.scale, -Math.PI / 2, Math.PI / 2, team === 1);
      pen.fill();
    }
  },
};

const skirmish: Sample = {
  help: "Yours are green. Click or tap where they are to go, or drag to select some first.",
  order(client, corners, goal) {
    const [a, b] = corners ?? [
      { x: 0, y: 0 },
      { x: 255, y: 255 },
    ];
    const metres = [Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(a.x, b.x), Math.max(a.y, b.y), goal.x, goal.y];
    client.sendBytes(new Uint8Array(Uint8ClampedArray.from(metres)));
  },
};

const swarm: Sample = { colours: { wanderer: "#52658f", rock: "#2f3f5e" }, describe: () => null };

const samples = new Map(Object.entries({ arena, capture, hockey, skirmish, swarm }));

export const sampleFor = (game: string): Sample => samples.get(game) ?? {};
