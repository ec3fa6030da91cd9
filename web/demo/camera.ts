import type { Vector2 } from "tactus";

export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const marginPixels = 44;
const maxZoom = 16;

/** Fits the ground to the canvas. Zoomed in, it follows a point. */
export class Camera {
  /** Pixels a unit. */
  scale = 1;
  #zoom = 1;
  #originX = 0;
  #originY = 0;

  zoomBy(factor: number): void {
    this.#zoom = Math.min(Math.max(this.#zoom * factor, 1), maxZoom);
  }

  aim(canvas: HTMLCanvasElement, ground: Bounds, follow: Vector2 | undefined): void {
    const { clientWidth: width, clientHeight: height } = canvas;
    const fit = Math.min(
      (width - Math.min(marginPixels, width / 20)) / (ground.right - ground.left),
      (height - 2 * marginPixels) / (ground.bottom - ground.top),
    );
    this.scale = Math.max(fit, 1e-9) * this.#zoom;
    const pull = follow ? 1 - 1 / this.#zoom : 0;
    const centre = (low: number, high: number, followed = 0) => ((low + high) / 2) * (1 - pull) + followed * pull;
    this.#originX = width / 2 - this.scale * centre(ground.left, ground.right, follow?.x);
    this.#originY = height / 2 - this.scale * centre(ground.top, ground.bottom, follow?.y);
  }

  x(worldX: number): number {
    return this.#originX + this.scale * worldX;
  }
  y(worldY: number): number {
    return this.#originY + this.scale * worldY;
  }

  toWorld({ x, y }: Vector2): Vector2 {
    return { x: (x - this.#originX) / this.scale, y: (y - this.#originY) / this.scale };
  }
}
