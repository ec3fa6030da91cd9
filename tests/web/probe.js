// Plays with the package in a page that draws nothing, and measures what a player would see.
import { connect } from "./tactus.js";

const warmUpMs = 3000;
const quantile = (values, share) => values.sort((a, b) => a - b)[Math.floor(share * (values.length - 1))];
let tally;

/** Resolves to null, or to why it could not. */
export async function join(options) {
  try {
    globalThis.client = await connect(options);
    return null;
  } catch ({ reason, message }) {
    return { reason, message };
  }
}

/** Steers at random, and from then on tallies the frames as `tactus bots` does. */
export function play() {
  const { client } = globalThis;
  const { schema, tickRate } = client.match;
  const countedFrom = performance.now() + warmUpMs;
  const steer = () =>
    client.setControls(
      Object.fromEntries([
        ...schema.axes.map(({ name }) => [name, 2 * Math.random() - 1]),
        ...schema.buttons.map(({ name }) => [name, Math.random() < 0.3]),
      ]),
    );
  const order = () => client.sendBytes(Uint8Array.of(0, 0, 255, 255, 255 * Math.random(), 255 * Math.random()));
  const timer = setInterval(schema.game === "skirmish" ? order : steer, 500);

  tally = { judders: [], starved: 0, delayMs: 0 };
  let [tick, time] = [0, 0];
  client
    .run((frame) => {
      if (time > countedFrom && frame.presentTime > time) {
        tally.judders.push(Math.abs((frame.renderTick - tick) / tickRate / ((frame.presentTime - time) / 1000) - 1));
        tally.starved += frame.starved;
        tally.delayMs += frame.delayMs;
      }
      [tick, time] = [frame.renderTick, frame.presentTime];
    })
    .then(() => clearInterval(timer));
}

export function report() {
  const { client } = globalThis;
  const frames = tally?.judders.length;
  const seen = frames ? { judder: quantile(tally.judders, 0.99), starved: tally.starved / frames } : {};
  return {
    ...client.stats(),
    ...seen,
    frames,
    delayMs: tally?.delayMs / frames,
    state: client.state,
    transport: client.transport,
    player: client.match.player,
  };
}

/** The mean time of a frame with every field of every entity read, and what it leaves on the heap. */
export async function timeFrames(count, way) {
  const { client } = globalThis;
  const { kinds } = client.match.schema;
  const sum = new Float64Array(1);
  let [entities, totalMs] = [0, 0];
  const growths = [];
  const byName = ({ entities: all }) => {
    for (let at = 0; at < all.length; at++) sum[0] += all[at].fields.x + all[at].fields.y + all[at].fields.heading;
  };
  const byColumn = (frame) => {
    for (let kind = 0; kind < kinds.length; kind++) {
      for (let field = 0; field < kinds[kind].fields.length; field++) {
        const column = frame.column(kinds[kind].name, kinds[kind].fields[field].name);
        for (let at = 0; at < column.length; at++) sum[0] += column[at];
      }
    }
  };
  const read = (time) => {
    const frame = client.frame(time);
    (way === "name" ? byName : byColumn)(frame);
    entities = frame.entities.length;
  };
  for (let number = -count; number < count; number++) {
    const time = await new Promise(requestAnimationFrame);
    const heap = performance.memory.usedJSHeapSize;
    const began = performance.now();
    read(time);
    if (number < 0) continue;
    totalMs += performance.now() - began;
    growths.push(performance.memory.usedJSHeapSize - heap);
  }
  return { entities, ms: totalMs / count, garbageBytes: quantile(growths, 0.5) };
}
