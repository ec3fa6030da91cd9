// Plays in a browser: WASD steers. The module has the game's own C++, so the runner is predicted.
import { connect } from "./tactus.js";

const status = document.getElementById("status");
const pen = document.getElementById("field").getContext("2d");
const pixelsPerMetre = 30;

function draw(frame, self) {
  pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
  for (const { kind, owner, fields } of frame.entities) {
    pen.fillStyle = kind === "coin" ? "gold" : owner === self ? "springgreen" : "tomato";
    pen.beginPath();
    pen.arc(pixelsPerMetre * fields.position.x, pixelsPerMetre * fields.position.y, 10, 0, 2 * Math.PI);
    pen.fill();
  }
  status.textContent = `Score: ${frame.player(self)?.fields.score ?? 0}`;
}

try {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  const client = await connect({ game: "coins", wasm: "coins_web.wasm", token });

  const held = { KeyW: 0, KeyA: 0, KeyS: 0, KeyD: 0 };
  onkeydown = onkeyup = ({ type, code }) => {
    held[code] = type === "keydown" ? 1 : 0;
    client.setControls({ move_x: held.KeyD - held.KeyA, move_y: held.KeyS - held.KeyW });
  };

  const { message, text } = await client.run((frame) => draw(frame, client.match.player));
  status.textContent = `${message} ${text}`;
} catch (error) {
  status.textContent = error.message;
}
