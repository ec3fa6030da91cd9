import type { Client, Entity, Frame, Vector2 } from "tactus";

import { type Bounds, Camera } from "./camera.js";
import { beginDrawing, colours, element, playerColour, shortName, teamColour } from "./page.js";
import type { Sample } from "./samples.js";
import { Shape } from "./shapes.js";

export type Pen = CanvasRenderingContext2D;

/** A tracer from one place to another, or without the second a ring that spreads. */
interface Flash {
  readonly from: Vector2;
  readonly to?: Vector2;
  readonly radius: number;
  readonly began: number;
}

const flashMs = 320;
const maxFlashes = 128;
// Smaller entities are plain marks, as a crowd of them must be cheap.
const leastDetailedPixels = 5;
const maxNamedPlayers = 24;

export function circle(pen: Pen, x: number, y: number, radius: number): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/** Draws any game's frames from above, with what a sample adds. */
export class Stage {
  readonly canvas = element<HTMLCanvasElement>("stage");
  readonly camera = new Camera();
  /** Of the player's own entity. */
  ownPlace: Vector2 | undefined;

  readonly #shapes: Map<string, Shape>;
  readonly #seen: Bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  readonly #colours = new Map<number, string>();
  readonly #named = new Set<number>();
  #flashes: Flash[] = [];

  constructor(
    private readonly client: Client,
    private readonly sample: Sample,
  ) {
    this.#shapes = new Map(client.match.schema.kinds.map((kind) => [kind.name, new Shape(kind)]));
  }

  flash(from: Vector2, radius: number, to?: Vector2): void {
    if (this.#flashes.length < maxFlashes) this.#flashes.push({ from, to, radius, began: performance.now() });
  }

  draw(frame: Frame): Pen {
    const pen = beginDrawing(this.canvas);
    const ground = this.#findGround(frame);
    this.ownPlace = frame.own ? this.#placeOf(frame.own) : undefined;
    this.camera.aim(this.canvas, ground, this.ownPlace);
    this.#drawGround(pen, ground);
    this.sample.drawGround?.(pen, this.camera);

    this.#colours.clear();
    this.#named.clear();
    const usualRadius = (ground.right - ground.left) * (frame.entities.length > 300 ? 0.003 : 0.012);
    for (const entity of frame.entities) if (entity.owner === null) this.#drawEntity(pen, frame, entity, usualRadius);
    this.#drawFlashes(pen);
    for (const entity of frame.entities) if (entity.owner !== null) this.#drawEntity(pen, frame, entity, usualRadius);
    return pen;
  }

  #placeOf(entity: Entity): Vector2 | undefined {
    return this.#shapes.get(entity.kind)!.placeOf(entity);
  }

  // The room's size; or else all that has been seen, which snaps to its field's range once it fills much of that.
  #findGround(frame: Frame): Bounds {
    if (frame.room.size_m > 0) return { left: 0, top: 0, right: frame.room.size_m, bottom: frame.room.size_m };
    const seen = this.#seen;
    for (const entity of frame.entities) {
      const place = this.#placeOf(entity);
      if (!place) continue;
      seen.left = Math.min(seen.left, place.x);
      seen.right = Math.max(seen.right, place.x);
      seen.top = Math.min(seen.top, place.y);
      seen.bottom = Math.max(seen.bottom, place.y);
      const { min = 0, max = 0 } = this.#shapes.get(entity.kind)!.range ?? {};
      if (max > min && Math.max(seen.right - seen.left, seen.bottom - seen.top) > (max - min) / 4) {
        return { left: min, top: min, right: max, bottom: max };
      }
    }
    if (seen.left > seen.right) return { left: -1, top: -1, right: 1, bottom: 1 };
    return { left: seen.left - 1, top: seen.top - 1, right: seen.right + 1, bottom: seen.bottom + 1 };
  }

  #drawGround(pen: Pen, { left, top, right, bottom }: Bounds): void {
    const { camera } = this;
    pen.beginPath();
    pen.roundRect(camera.x(left), camera.y(top), camera.scale * (right - left), camera.scale * (bottom - top), 10);
    pen.fillStyle = "#101828";
    pen.fill();
    pen.strokeStyle = "#2f3f5e";
    pen.lineWidth = 2;
    pen.stroke();

    const step = 2 ** Math.round(Math.log2(Math.max(right - left, bottom - top) / 20));
    pen.beginPath();
    for (let x = left + step; x < right; x += step) {
      pen.moveTo(camera.x(x), camera.y(top));
      pen.lineTo(camera.x(x), camera.y(bottom));
    }
    for (let y = top + step; y < bottom; y += step) {
      pen.moveTo(camera.x(left), camera.y(y));
      pen.lineTo(camera.x(right), camera.y(y));
    }
    pen.strokeStyle = "#7fa6ff12";
    pen.lineWidth = 1;
    pen.stroke();
  }

  #colourOf(frame: Frame, { owner, fields, kind }: Entity): string {
    const fixed = teamColour(fields.team) ?? this.sample.colours?.[kind];
    if (fixed || owner === null) return fixed ?? ("radius" in fields ? "#3a4a6b" : "#d9b96a");
    if (!this.#colours.has(owner)) this.#colours.set(owner, playerColour(this.client, frame, owner));
    return this.#colours.get(owner)!;
  }

  #drawEntity(pen: Pen, frame: Frame, entity: Entity, usualRadius: number): void {
    const shape = this.#shapes.get(entity.kind)!;
    const place = shape.placeOf(entity);
    if (!place) return;
    const { fields, owner } = entity;
    const [x, y] = [this.camera.x(place.x), this.camera.y(place.y)];
    const size = typeof fields.radius === "number" ? fields.radius : (this.sample.radii?.[entity.kind] ?? usualRadius);
    const radius = Math.max(size * this.camera.scale, 1.5);
    pen.fillStyle = pen.strokeStyle = this.#colourOf(frame, entity);
    if (this.sample.drawEntity?.(pen, entity, x, y, radius)) return;
    if (radius < leastDetailedPixels && frame.entities.length > 300) {
      if (fields.selected && owner === this.client.match.player) pen.fillStyle = "#fff";
      return pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    }

    pen.globalAlpha = fields.health === 0 ? 0.05 : 0.16;
    circle(pen, x, y, owner === null ? radius : radius * 1.7);
    if (owner !== null) pen.fill();
    pen.globalAlpha = fields.health === 0 ? 0.25 : 1;
    if (shape.angle) this.#drawPointer(pen, x, y, radius, fields[shape.angle]);
    circle(pen, x, y, radius);
    pen.fill();
    pen.strokeStyle = entity === frame.own ? "#fff" : "#ffffff26";
    pen.lineWidth = 2;
    pen.stroke();
    pen.globalAlpha = 1;
    if (shape.maxHealth)
      this.#drawHealth(pen, x, y + radius + 9, Math.max(2 * radius, 16), fields.health / shape.maxHealth);
    if (owner !== null) this.#drawName(pen, frame, owner, x, y - radius - 11);
  }

  #drawPointer(pen: Pen, x: number, y: number, radius: number, angle: number): void {
    pen.beginPath();
    for (const [turn, reach] of [
      [-0.7, 1],
      [0, 1.9],
      [0.7, 1],
    ]) {
      pen.lineTo(x + reach * radius * Math.cos(angle + turn), y + reach * radius * Math.sin(angle + turn));
    }
    pen.fill();
  }

  #drawHealth(pen: Pen, x: number, y: number, width: number, share: number): void {
    pen.fillStyle = "#ffffff24";
    pen.fillRect(x - width / 2, y, width, 3);
    pen.fillStyle = share > 0.4 ? "#e6ecf7" : colours.lost;
    pen.fillRect(x - width / 2, y, width * share, 3);
  }

  // Over a player's first entity.
  #drawName(pen: Pen, frame: Frame, owner: number, x: number, y: number): void {
    const isOwn = owner === this.client.match.player;
    if (this.#named.has(owner) || (frame.players.length > maxNamedPlayers && !isOwn)) return;
    this.#named.add(owner);
    pen.font = `${isOwn ? 600 : 400} 12px Inter, system-ui, sans-serif`;
    pen.textAlign = "center";
    pen.fillStyle = isOwn ? "#fff" : colours.faint;
    pen.fillText(isOwn ? "You" : shortName(frame.player(owner)?.name ?? ""), x, y, 120);
  }

  #drawFlashes(pen: Pen): void {
    const { camera } = this;
    const now = performance.now();
    this.#flashes = this.#flashes.filter(({ began }) => now < began + flashMs);
    pen.strokeStyle = "#ffe3a1";
    pen.lineCap = "round";
    for (const { from, to, radius, began } of this.#flashes) {
      const age = (now - began) / flashMs;
      pen.globalAlpha = (1 - age) ** 2;
      pen.lineWidth = 3 - 2 * age;
      circle(pen, camera.x((to ?? from).x), camera.y((to ?? from).y), camera.scale * radius * Math.sqrt(age));
      if (to) {
        pen.moveTo(camera.x(from.x), camera.y(from.y));
        pen.lineTo(camera.x(to.x), camera.y(to.y));
      }
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }
}
