// Plays the bots against server.mjs, measures it, and prints one line of JSON.
// Usage: node clients.mjs PORT SERVER_PID CLIENTS SECONDS
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { Client } from "@colyseus/sdk";

import { HEADING_LEVELS, HERTZ, INPUT_MESSAGE, ROOM_SIZE, seeded } from "./workload.mjs";

const PERIOD_MS = 1000 / HERTZ;
const WARMUP_MS = 5000;
const MICROSECONDS_PER_JIFFY = 10_000;

const [port, serverPid, count, seconds] = process.argv.slice(2).map(Number);
const totals = { bytes: 0, messages: 0, inputs: 0 };

function cpuMicroseconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  const [user, system] = fields.slice(11, 13).map(Number);
  return (user + system) * MICROSECONDS_PER_JIFFY;
}

function residentMebibytes(pid) {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}

async function join(sdk, { decodes }) {
  const room = await sdk.joinOrCreate("swarm");
  room.reconnection.enabled = false;
  const socket = room.connection.transport.ws;
  socket.on("close", () => { throw new Error("a bot was disconnected"); });
  if (!decodes) {
    socket.removeAllListeners("message");
    socket.binaryType = "nodebuffer";
  }
  socket.on("message", (data) => {
    totals.bytes += data.byteLength;
    totals.messages++;
  });
  return { room, direction: 0, ticksLeft: 0 };
}

// Groups of ten are spread over the tick. The schedule is absolute, so a late timer does not lower the rate.
function keepSteering(bots) {
  const uniform = seeded(1);
  const input = Buffer.alloc(2);
  const start = performance.now();
  let turn = 0;
  setInterval(() => {
    for (const now = performance.now(); start + (turn * ROOM_SIZE * PERIOD_MS) / count <= now; turn++) {
      for (let i = 0; i < ROOM_SIZE; i++) {
        const bot = bots[(turn * ROOM_SIZE + i) % count];
        if (--bot.ticksLeft <= 0) {
          bot.ticksLeft = uniform(0.2, 1) * HERTZ;
          bot.direction = Math.floor(uniform(0, HEADING_LEVELS));
        }
        input.writeUInt16LE(bot.direction);
        bot.room.sendBytes(INPUT_MESSAGE, input);
        totals.inputs++;
      }
    }
  }, 1);
}

function sample(room) {
  return { ...totals, ms: performance.now(), serverCpu: cpuMicroseconds(serverPid), ownCpu: cpuMicroseconds("self"),
           places: room.state.entities.map(({ x, y }) => `${x},${y}`) };
}

const sdk = new Client(`ws://127.0.0.1:${port}`);
const bots = [];
// Only the first bot decodes, so that one CPU can play them all.
for (let i = 0; i < count; i++) bots.push(await join(sdk, { decodes: i === 0 }));
keepSteering(bots);

const watcher = bots[0].room;
await sleep(WARMUP_MS);
watcher.send("mark");
const before = sample(watcher);
await sleep(seconds * 1000);
const after = sample(watcher);
const memory = residentMebibytes(serverPid);
watcher.send("report");
const ticks = await new Promise((resolve) => { watcher.onMessage("report", resolve); });

const rate = (key) => (after[key] - before[key]) / ((after.ms - before.ms) / 1000);
console.log(JSON.stringify({
  name: "colyseus-lean",
  node: process.version,
  clients: count,
  seconds,
  cpu_us_per_client_tick: rate("serverCpu") / count / HERTZ,
  down_bytes_per_client_s: rate("bytes") / count,
  send_hz: rate("messages") / count,
  input_hz: rate("inputs") / count,
  ...ticks,
  rss_mib: memory,
  server_core_share: rate("serverCpu") / 1e6,
  client_core_share: rate("ownCpu") / 1e6,
  entities_decoded: after.places.length,
  entities_moved: after.places.filter((place, i) => place !== before.places[i]).length,
}, (_, value) => (typeof value === "number" ? Number(value.toFixed(2)) : value)));
process.exit(0);
