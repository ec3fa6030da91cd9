// The package under Node, against the game of mirror.cpp. slow_package.py runs it where the package is installed.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { connect, copy } from "tactus";
import WebSocket from "ws";

const server = process.env.SERVER;
const types = JSON.parse(readFileSync("mirror.json", "utf8"));
const sample = {
  place: { x: 1.25, y: -2, z: 63.75 },
  far: { x: -(2 ** 100), y: 0.5 },
  share: 0.375,
  mass: 1.5e9,
  heading: Math.PI,
  spin: { x: 0, y: 1, z: 0, w: 0 },
  level: -30000,
  lit: true,
  colour: "blue",
  label: "naïve",
  blob: Uint8Array.of(0, 255, 0, 7, 0),
  target: { index: 7, generation: 2 },
  stacks: [
    { colour: "green", count: 99, note: "a" },
    { colour: "red", count: 1, note: "" },
  ],
  laps: [{ seconds: 0 }, { seconds: -3.5 }],
};

async function join(context, options) {
  const client = await connect({ server, WebSocket, room: context.name.slice(0, 60), ...options });
  context.after(() => client.leave());
  return client;
}

async function frameWhere(client, holds) {
  for (let count = 0; count < 3000; count++) {
    const frame = client.frame();
    if (holds(frame)) return frame;
    await new Promise((resolve) => setTimeout(resolve, 16));
  }
  assert.fail("no such frame came");
}

test("a field of every type goes out as a command, and comes back in an event and an entity", async (context) => {
  const client = await join(context, { types });
  assert.equal(client.send("everything", sample), "queued");
  const events = [];
  const frame = await frameWhere(client, (one) => events.push(...one.events) > 0 && one.ofKind("everything")[0]);
  assert.deepEqual(
    events.map(({ name, fields }) => [name, fields]),
    [["everything", sample]],
  );
  const [first] = frame.ofKind("everything");
  assert.deepEqual(copy(first.fields), sample);
  assert.equal(frame.entity(first.fields.target), first);
  assert.deepEqual([...frame.column("everything", "place")], [1.25, -2, 63.75]);
  assert.equal(client.frame().ofKind("everything")[0], first);

  client.send("everything", { ...sample, label: "\ufeffa", target: null, stacks: [] });
  const { spawned, despawned } = await frameWhere(client, (one) => one.despawned.length > 0);
  assert.deepEqual([despawned[0], spawned[0].id], [first, { index: 7, generation: 3 }]);
  assert.deepEqual(copy(spawned[0].fields), { ...sample, label: "\ufeffa", target: null, stacks: [] });
  assert.throws(() => first.fields.level, /has gone/);
});

test("no press is missed, a secret is its owner's, and a passenger is placed by its mount", async (context) => {
  const [owner, other] = [await join(context), await join(context, { name: "<b>" })];
  for (const pay of [true, false, true, false]) owner.setControls({ pay });
  await frameWhere(owner, ({ own }) => own.fields.gold === 2);
  assert.equal(owner.sendChat("hi", { to: 1 }), "queued");
  const frame = await frameWhere(other, ({ chat }) => chat.length > 0);
  assert.deepEqual(frame.chat, [{ from: 0, to: 1, channel: 0, text: "hi" }]);
  assert.deepEqual([frame.own, frame.entities[0].fields.gold, frame.player(1).name], [null, 0, "<b>"]);
  const { x, y } = frame.entities[1].world().position;
  assert.ok(Math.hypot(x, y - 7) < 1e-3);
});

test("a prediction in JavaScript moves, spawns and plays at once, and agrees with the server", async (context) => {
  const client = await join(context, {
    predict(step) {
      const { position, gold } = step.own.fields;
      step.edit(step.own, { position: { ...position, x: position.x + step.controls.speed * step.seconds } });
      if (step.presses("pay") === 0) return;
      step.edit(step.scene.entity(step.own.id), { gold: gold + 1 });
      step.play("coin", step.own.fields.gold, "€");
      step.spawn("everything", { index: 9, generation: 0 }, { label: "guess" });
    },
  });
  await frameWhere(client, ({ renderTick }) => renderTick > 60);
  client.setControls({ speed: 6, pay: true });
  const frame = await frameWhere(client, ({ effects }) => effects.length > 0);
  assert.deepEqual(frame.effects, [{ name: "coin", number: 1, data: new TextEncoder().encode("€") }]);
  assert.equal(frame.ofKind("everything")[0].fields.label, "guess");
  assert.ok(frame.own.fields.position.x > 0);
  await frameWhere(client, (one) => one.own.fields.position.x > 6 && one.ofKind("everything").length === 0);
  assert.equal(client.state, "playing");
});

test("a predict that throws closes the client, with the error", async (context) => {
  context.mock.method(console, "error", () => {});
  const client = await join(context, { predict: (step) => step.edit(step.own, { colour: 1 }) });
  const { reason, text } = await client.run(() => {});
  assert.equal(reason, "desynced");
  assert.match(text, /no field of rider "colour"/);
});

test("a module that fails ends the client, once", async (context) => {
  let isBroken = false;
  class Failing extends WebSocket {
    send(data) {
      if (isBroken) throw new WebAssembly.RuntimeError("unreachable");
      super.send(data);
    }
  }
  const [drawing, hidden] = [await join(context, { WebSocket: Failing }), await join(context, { WebSocket: Failing })];
  isBroken = true;
  await assert.rejects(
    drawing.run(() => {}),
    /unreachable/,
  );
  for (const client of [drawing, hidden]) assert.equal((await client.closed).reason, "client_crashed");
});

test("a kill-cam shows the past, and run ends with the match", async (context) => {
  const client = await join(context, { replayMs: 5000 });
  const { renderTick } = await frameWhere(client, (frame) => frame.renderTick > 30);
  client.setControls({ speed: 10 });
  const ending = await client.run((frame) => frame.own.fields.position.x > 5 && client.leave());
  assert.deepEqual([ending.reason, client.send("everything", sample)], ["left", "not_playing"]);
  assert.equal(client.replayFrame(renderTick).own.fields.position.x, 0);
});

test("what is wrong is named", async (context) => {
  const client = await join(context);
  const sending = (change) => () => client.send("everything", { ...sample, ...change });
  assert.throws(sending({ level: "1" }), /everything.level must be a number/);
  assert.throws(sending({ place: { x: 1, y: 2 } }), /everything.place.z must be a number/);
  assert.throws(sending({ stacks: [{ colour: "pink" }] }), /stacks\[0\].colour must be one of red, green, blue/);
  assert.throws(sending({ laps: Array(5).fill({ seconds: 0 }) }), /laps must be an array of at most 4/);
  assert.throws(sending({ blob: new Uint8Array(10) }), /blob/);
  assert.throws(sending({ levle: 1 }), /no field of everything "levle"/);
  assert.throws(() => client.setControls({ speed: NaN }), /speed must be a finite number/);
  assert.throws(() => client.send("fly"), /no command "fly"; there are: everything/);
  assert.throws(() => client.setControls({ sped: 1 }), /no control "sped"; there are: speed, pay/);
  assert.throws(() => client.frame().ofKind("cow"), /no kind "cow"/);
  assert.throws(() => client.replayFrame(1), /replay/);

  const changed = structuredClone(types);
  changed.kinds[0].fields[1].type = "integer";
  for (const [options, error] of [
    [{ types: changed }, { reason: "wrong_game", message: /"rider", its field "heading" has the type angle/ }],
    [{ game: "chess" }, { reason: "wrong_game" }],
    [{ token: "abc" }, { reason: "bad_token" }],
    [{ server: process.env.ADMIN }, { reason: "unreachable", message: /no Tactus gateway/ }],
    [{ server: "ftp://a" }, /must be a URL/],
    [{ transport: "webtransport" }, { reason: "unsupported" }],
    [{ wasm: "missing.wasm" }, /missing.wasm/],
    [{ maxRollbackMs: 5000 }, /^TypeError: maxRollbackMs must be from 0 to 1 s/],
    [{ replayMs: -1 }, /replayMs must/],
    [{ nmae: "a" }, /no option "nmae"/],
  ]) {
    await assert.rejects(join(context, options), error);
  }
});
