import type { Client, Field, Vector2 } from "tactus";

import { element, setText } from "./page.js";
import type { Sample } from "./samples.js";
import type { Pen, Stage } from "./stage.js";

const stickPixels = 45;
const leastDragPixels = 8;

/** A thumb on the screen, from where it came down. */
class Stick {
  pointer: number | undefined;
  x = 0;
  y = 0;
  #from: Vector2 = { x: 0, y: 0 };

  constructor(private readonly view: HTMLElement) {}

  press(pointer: number, at: Vector2): void {
    this.pointer = pointer;
    this.#from = at;
    Object.assign(this.view.style, { left: `${at.x}px`, top: `${at.y}px` });
    this.view.hidden = false;
    this.move(at);
  }

  move({ x, y }: Vector2): void {
    const reach = Math.max(Math.hypot(x - this.#from.x, y - this.#from.y), stickPixels);
    this.x = (x - this.#from.x) / reach;
    this.y = (y - this.#from.y) / reach;
    (this.view.firstElementChild as HTMLElement).style.translate =
      `${this.x * stickPixels}px ${this.y * stickPixels}px`;
  }

  release(): void {
    this.pointer = undefined;
    this.x = this.y = 0;
    this.view.hidden = true;
  }
}

/**
 * Gives any game the keyboard, the mouse and touch. Its first two scalar axes move, its first angle aims, and its
 * buttons follow the mouse's and the digits.
 */
export class Controls {
  readonly #moves: Field[];
  readonly #aim: Field | undefined;
  readonly #held = new Set<string>(); // the codes of keys, and Mouse0 and so on
  readonly #left = new Stick(element("left-stick"));
  readonly #right = new Stick(element("right-stick"));
  #mouse: Vector2 | undefined;
  #drag: [Vector2, Vector2] | undefined;
  #selection: [Vector2, Vector2] | undefined;

  /** It listens until the signal. */
  constructor(
    private readonly client: Client,
    private readonly stage: Stage,
    private readonly sample: Sample,
    signal: AbortSignal,
  ) {
    const { axes } = client.match.schema;
    this.#moves = axes.filter(({ type }) => type === "scalar").slice(0, 2);
    this.#aim = axes.find(({ type }) => type === "angle");

    const { canvas } = stage;
    const options = { signal, passive: false };
    addEventListener("keydown", (event) => this.#onKey(event), options);
    addEventListener("keyup", ({ code }) => this.#setHeld(code, false), options);
    addEventListener("blur", () => this.#held.clear(), options);
    canvas.addEventListener("mousedown", ({ button }) => this.#setHeld(`Mouse${button}`, true), options);
    addEventListener("mouseup", ({ button }) => this.#setHeld(`Mouse${button}`, false), options);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), options);
    canvas.addEventListener("wheel", ({ deltaY }) => stage.camera.zoomBy(deltaY < 0 ? 1.15 : 1 / 1.15), options);
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
      canvas.addEventListener(type, (event) => this.#onPointer(event), options);
    }
    element("chat").addEventListener("submit", (event) => this.#onChat(event), options);
    this.#explain();
  }

  /** Before each frame, and at each press, so that none is missed. */
  update(): void {
    const held = (...codes: string[]) => Number(codes.some((code) => this.#held.has(code)));
    const ways = [
      held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft") || this.#left.x,
      held("KeyS", "ArrowDown") - held("KeyW", "ArrowUp") || this.#left.y,
    ];
    const controls = this.#moves.map(({ name, min = 0, max = 0 }, axis): [string, unknown] => [
      name,
      ways[axis] * (ways[axis] > 0 ? max : -min),
    ]);
    const isAiming = Math.hypot(this.#right.x, this.#right.y) > 0.3;
    const [mouse, own] = [this.#mouse && this.stage.camera.toWorld(this.#mouse), this.stage.ownPlace];
    const aim = isAiming ? this.#right : mouse && own && { x: mouse.x - own.x, y: mouse.y - own.y };
    if (this.#aim && aim) controls.push([this.#aim.name, Math.atan2(aim.y, aim.x)]);

    const isTouched = this.#aim ? isAiming : this.#right.pointer !== undefined;
    this.client.match.schema.buttons.forEach(({ name }, button) => {
      const isFirst = button === 0 && (isTouched || held("Space"));
      controls.push([name, isFirst || held(`Digit${button + 1}`, `Mouse${[0, 2, 1][button]}`)]);
    });
    this.client.setControls(Object.fromEntries(controls));
  }

  draw(pen: Pen): void {
    const { camera } = this.stage;
    const [from, to] = this.#drag ?? this.#selection ?? [];
    if (!from || !to) return;
    Object.assign(pen, { strokeStyle: "#4ee1b0", lineWidth: 1 });
    pen.strokeRect(camera.x(from.x), camera.y(from.y), camera.scale * (to.x - from.x), camera.scale * (to.y - from.y));
  }

  #setHeld(code: string, isHeld: boolean): void {
    if (isHeld) this.#held.add(code);
    else this.#held.delete(code);
    this.update();
  }

  #onKey(event: KeyboardEvent): void {
    if (event.key === "Escape") element("chat").hidden = true;
    if (event.target !== document.body || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (event.key === "Enter") {
      event.preventDefault();
      element("chat").hidden = false;
      element("chat-text").focus();
    }
    this.sample.actions?.find(({ key }) => key === event.key.toLowerCase())?.act(this.client);
    this.#setHeld(event.code, true);
  }

  #onChat(event: SubmitEvent): void {
    event.preventDefault();
    const input = element<HTMLInputElement>("chat-text");
    const isRefused = input.value !== "" && this.client.sendChat(input.value) === "not_offered";
    Object.assign(input, { value: "", placeholder: isRefused ? "This game has no chat" : "Say something" });
    element("chat").hidden = !isRefused;
    if (!isRefused) input.blur();
  }

  #onPointer(event: PointerEvent): void {
    const at = { x: event.offsetX, y: event.offsetY };
    const isDown = event.type === "pointerdown";
    if (isDown) this.stage.canvas.setPointerCapture(event.pointerId);
    if (this.sample.order) return this.#onOrder(event.type, this.stage.camera.toWorld(at));
    this.#mouse = event.pointerType === "mouse" ? at : undefined;
    if (this.#mouse) return;

    event.preventDefault(); // or a tap would be a click too
    const stick = [this.#left, this.#right].find(({ pointer }) => pointer === event.pointerId);
    if (isDown) (at.x < this.stage.canvas.clientWidth / 2 ? this.#left : this.#right).press(event.pointerId, at);
    else if (event.type === "pointermove") stick?.move(at);
    else stick?.release();
    this.update();
  }

  #onOrder(type: string, at: Vector2): void {
    const from = type === "pointerdown" ? at : this.#drag?.[0];
    this.#drag = from && (type === "pointerdown" || type === "pointermove") ? [from, at] : undefined;
    if (!from || type !== "pointerup") return;
    const isDrag = Math.hypot(at.x - from.x, at.y - from.y) * this.stage.camera.scale > leastDragPixels;
    if (!isDrag) {
      this.sample.order!(this.client, this.#selection, at);
      this.stage.flash(at, 24 / this.stage.camera.scale);
    }
    this.#selection = isDrag ? [from, at] : undefined;
  }

  #explain(): void {
    const isTouch = matchMedia("(pointer: coarse)").matches;
    const button = this.client.match.schema.buttons[0]?.name;
    const help = [
      this.sample.help,
      this.#moves.length > 0 && (isTouch ? "Move with your left thumb." : "Move with WASD or the arrows."),
      this.#aim && (isTouch ? "Aim with your right." : "Aim with the mouse."),
      button && !(isTouch && this.#aim) && `${isTouch ? "Tap on the right" : "Click or press space"} to ${button}.`,
    ];
    setText("help", this.client.match.player === null ? "You are watching." : help.filter(Boolean).join(" "));
    element("actions").replaceChildren(
      ...(this.sample.actions ?? []).map(({ label, key, act }) => {
        const view = document.createElement("button");
        view.textContent = isTouch ? label : `${label} (${key.toUpperCase()})`;
        view.onclick = () => (act(this.client), view.blur());
        return view;
      }),
    );
  }
}
