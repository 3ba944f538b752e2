/**
 * @file One misbehaving client of a node on loopback. It runs on a thread of its own, so that the
 * players of a test do not wait for it, and stops by itself after LIFE_MS.
 */
import assert from 'node:assert/strict';
import { isMainThread, Worker, workerData } from 'node:worker_threads';

import { sleep, until } from '../support/wait.js';
import { dial, frame, handshake, head, join, PING, post, repeat } from './raw-client.js';

export const FLOODER = '127.0.0.66';
const LIFE_MS = 180_000;
const OPENED_AT_ONCE = 100;

/** Counters that the two threads share. Those of the senders follow. */
const [STALLED, FIRST_SENDER] = [0, 1];

const STALLS = [
  '',
  'GET /v1/info HTTP/1.1\r\nHost: barr',
  post('/v1/sandbox/sign-in', ' '.repeat(1000)).slice(0, -1),
  handshake(),
];

/** JSON of about this size that is costly to parse. */
const dense = (bytes) => `{"type":"pong","n":[${'{},'.repeat(bytes / 3 - 10)}{}]}`;

/**
 * A sender sends its `bytes` on one connection after another. If `deaf`, it reads nothing. With
 * `everyMs`, it opens one that often, whether or not the last has closed.
 */
export const STRANGER_SENDERS = [
  { bytes: repeat(10, head('GET', '/v1/me', { Authorization: 'Bearer bar_unknown' })) },
  { bytes: repeat(200, head('GET', '/v1/openapi.json')), deaf: true },
  { bytes: repeat(2, post('/v1/sandbox/sign-in', dense(64_000))) },
  { bytes: join('\0not HTTP\r\n\r\n') },
  { bytes: join(handshake(), frame({ type: 'auth', token: 'bar_unknown' })) },
  { bytes: join(handshake(), repeat(4, frame(dense(16_000)))) },
  { bytes: join(handshake(), repeat(320, frame('ping', { opcode: PING }))) },
];

/** For the player who is to make move number `ply`. */
export function opponentSenders({ token }, id, ply) {
  const attach = frame({ type: 'attach', id });
  const seated = (count, ...frames) =>
    join(handshake(), frame({ type: 'auth', token }), attach, repeat(count, ...frames));
  return [
    { bytes: seated(0) },
    { bytes: seated(200, frame({ type: 'move', id, ply, move: 'a5' })) },
    { bytes: seated(200, attach) },
    { bytes: seated(100, frame('garbage'), frame({ type: 'ready', id })) },
    { bytes: seated(500, attach), deaf: true },
  ];
}

export class Flood {
  #counters;
  #worker;
  #error = null;

  /**
   * @param {{stalled?: number, stalls?: (string | Buffer)[], senders: object[]}} plan a stalled
   *   connection sends one of `stalls` and stays open, and one that closes is replaced
   */
  constructor({ address }, { stalled = 0, stalls = STALLS, senders }) {
    this.#counters = new Int32Array(new SharedArrayBuffer(4 * (FIRST_SENDER + senders.length)));
    const plan = { address, stalled, stalls, senders, counters: this.#counters };
    this.#worker = new Worker(new URL(import.meta.url), { workerData: plan });
    this.#worker.on('error', (error) => (this.#error = error));
  }

  /** How many stalled connections are open. */
  get stalled() {
    return Atomics.load(this.#counters, STALLED);
  }

  /** How many connections each sender has been through. */
  get rounds() {
    return [...this.#counters.slice(FIRST_SENDER)];
  }

  /** Waits until `stalled` connections are open, and every sender has been round once more. */
  underWay(stalled = 0) {
    const before = this.rounds;
    return until('the flood', () => {
      assert.ifError(this.#error);
      return (
        this.stalled >= stalled && this.rounds.every((count, sender) => count > before[sender])
      );
    });
  }

  stop() {
    return this.#worker.terminate();
  }
}

const event = (tcp, name) => new Promise((resolve) => tcp.once(name, resolve));

function stall(plan, bytes) {
  const tcp = dial(plan.address, FLOODER);
  tcp.resume().write(bytes);
  tcp.on('connect', () => {
    Atomics.add(plan.counters, STALLED, 1);
    tcp.on('close', () => {
      Atomics.sub(plan.counters, STALLED, 1);
      stall(plan, bytes);
    });
  });
  return event(tcp, 'connect');
}

async function runSender({ address, counters }, { bytes, deaf, everyMs }, sender) {
  for (;;) {
    const tcp = dial(address, FLOODER);
    const closed = event(tcp, 'close');
    let connected = false;
    tcp.on('connect', () => (connected = true));
    if (deaf) {
      tcp.pause().write(bytes);
      await sleep(500);
      tcp.destroy();
    } else {
      tcp.resume().end(bytes);
    }
    const counted = closed.then(() =>
      Atomics.add(counters, FIRST_SENDER + sender, Number(connected)),
    );
    await (everyMs ? sleep(everyMs) : counted);
  }
}

async function run(plan) {
  setTimeout(() => process.exit(), LIFE_MS);
  for (let opened = 0; opened < plan.stalled; opened += OPENED_AT_ONCE) {
    const length = Math.min(OPENED_AT_ONCE, plan.stalled - opened);
    const { stalls } = plan;
    await Promise.all(Array.from({ length }, (_, i) => stall(plan, stalls[i % stalls.length])));
  }
  await Promise.all(plan.senders.map((sender, i) => runSender(plan, sender, i)));
}

if (!isMainThread) {
  await run(workerData);
}
