// The swarm workload on Colyseus, set up to be cheap: inputs are two raw bytes, neither buffered nor acknowledged, and
// each step sends its own patch. Listens on a free loopback port, and prints it.
import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { HEADING_LEVELS, HERTZ, INPUT_MESSAGE, ROOM_SIZE, seeded } from "./workload.mjs";

const WANDERERS = 30;
const ENTITIES = 100;
const WORLD_METRES = 200;
const PLAYER_SPEED = 6;
const TAU = 2 * Math.PI;

const Entity = schema({ x: t.uint16(), y: t.uint16(), heading: t.uint16() }, "Entity");
const State = schema({ entities: t.array(Entity) }, "State");

const rooms = [];
let measuringSince = null;

function publish(body) {
  body.entity.x = Math.round(body.x * 100);
  body.entity.y = Math.round(body.y * 100);
  body.entity.heading = Math.round((body.heading / TAU) * HEADING_LEVELS) & (HEADING_LEVELS - 1);
}

function walk(body, dt) {
  body.x = Math.min(WORLD_METRES, Math.max(0, body.x + PLAYER_SPEED * dt * Math.cos(body.heading)));
  body.y = Math.min(WORLD_METRES, Math.max(0, body.y + PLAYER_SPEED * dt * Math.sin(body.heading)));
}

function wander(body, dt, uniform) {
  body.timer -= dt;
  if (body.timer <= 0) {
    body.timer = uniform(0.5, 2);
    body.speed = uniform(1, 6);
    body.turn = uniform(-2, 2);
  }
  body.heading += body.turn * dt;
  body.x += body.speed * dt * Math.cos(body.heading);
  body.y += body.speed * dt * Math.sin(body.heading);
  if (body.x < 0 || body.x > WORLD_METRES) {
    body.x = body.x < 0 ? -body.x : 2 * WORLD_METRES - body.x;
    body.heading = Math.PI - body.heading;
  }
  if (body.y < 0 || body.y > WORLD_METRES) {
    body.y = body.y < 0 ? -body.y : 2 * WORLD_METRES - body.y;
    body.heading = -body.heading;
  }
}

class Swarm extends Room {
  maxClients = ROOM_SIZE;
  patchRate = 1000 / HERTZ;
  state = new State();
  // The players come first, then the wanderers. The rest stand still.
  bodies = [];
  stepTimes = [];

  onCreate() {
    rooms.push(this);
    const uniform = seeded(Math.imul(rooms.length, 0x9e3779b9));
    this.uniform = uniform;
    for (let i = 0; i < ENTITIES; i++) {
      const body = { x: uniform(0, WORLD_METRES), y: uniform(0, WORLD_METRES), heading: uniform(0, TAU),
                     speed: 0, turn: 0, timer: 0, owner: null, entity: new Entity() };
      publish(body);
      this.bodies.push(body);
      this.state.entities.push(body.entity);
    }
    this.setFixedTimestep((context) => this.step(context.dt), HERTZ);
    // The step sends the patch, which saves a second timer.
    this.patchRate = null;
    this.onMessageBytes(INPUT_MESSAGE, (client, bytes) => {
      client.userData.heading = ((bytes[0] | (bytes[1] << 8)) / HEADING_LEVELS) * TAU;
    });
    this.onMessage("mark", () => { measuringSince = performance.now(); });
    this.onMessage("report", (client) => client.send("report", report()));
  }

  onJoin(client) {
    client.userData = this.bodies.find((body) => body.owner === null);
    client.userData.owner = client.sessionId;
  }

  onLeave(client) {
    client.userData.owner = null;
  }

  step(dt) {
    if (measuringSince !== null) this.stepTimes.push(performance.now());
    for (let i = 0; i < ROOM_SIZE; i++) {
      const body = this.bodies[i];
      if (body.owner === null) continue;
      walk(body, dt);
      publish(body);
    }
    for (let i = ROOM_SIZE; i < ROOM_SIZE + WANDERERS; i++) {
      const body = this.bodies[i];
      wander(body, dt, this.uniform);
      publish(body);
    }
    this.broadcastPatch();
  }
}

function report() {
  const seconds = (performance.now() - measuringSince) / 1000;
  const intervalsOf = ({ stepTimes }) => stepTimes.slice(1).map((time, i) => time - stepTimes[i]);
  const intervals = Float64Array.from(rooms.flatMap(intervalsOf)).sort();
  return {
    rooms: rooms.length,
    tick_hz: (intervals.length / rooms.length + 1) / seconds,
    tick_interval_ms_p50: intervals[intervals.length >> 1],
    tick_interval_ms_p99: intervals[Math.floor(0.99 * (intervals.length - 1))],
    tick_interval_ms_max: intervals.at(-1),
  };
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("swarm", Swarm);
await server.listen(0, "127.0.0.1");
console.log(String(transport.server.address().port));
