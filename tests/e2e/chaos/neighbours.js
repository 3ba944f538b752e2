/**
 * @file The selfish neighbours: accounts and strangers who send the table of costliest requests at
 * twice their allowance. They run on a thread of their own, so that the players do not wait for
 * them, and stop by themselves after LIFE_MS.
 */
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';

import { Caller, Unexpected } from '../costliest/caller.js';
import { senderOf, TABLE } from '../costliest/table.js';
import { now, sleep, sleepUntil } from '../support/wait.js';
import { Rng } from '../support/rng.js';

const LIFE_MS = 3_600_000;
const IN_FLIGHT = 6;
/** Twice the default rates of an address and of an account. */
const PER_SECOND = { stranger: 200, account: 100 };
/** What slow entries leave unused, quick ones make up for. */
const CATCH_UP_MS = 10_000;
const TURN_MS = 300;
const PASSES_PER_NODE = 3;
const SURGE_MAX_MS = 10_000;
const RETRY_MS = 100;
const PATIENT_RETRY_MS = 250;
const STRANGERS = 2;

/** Counters that the two threads share. Each entry's count of being served follows. */
const [CALLS, LIMITED, FIRST_ENTRY] = [0, 1, 2];

const isOverRate = ({ answer }) => [429, 'rate_limited'].includes(answer);
const entriesBy = (...senders) => TABLE.filter(({ by }) => senders.includes(by));

/** The first account quits, the next two have no seat, and the rest are the losers'. */
export const SEATLESS_ACCOUNTS = 3;

export class Neighbours {
  /** What the server should never answer, and the thread's own failure. */
  errors = [];
  #counters = new Int32Array(new SharedArrayBuffer(4 * (FIRST_ENTRY + TABLE.length)));
  #worker;

  /** @param {import('../costliest/fixture.js').Fixture} fixture */
  constructor(nodes, fixture, seed) {
    const addresses = nodes.map(({ address }) => address);
    const neighbours = { addresses, fixture, seed, counters: this.#counters };
    this.#worker = new Worker(new URL(import.meta.url), { workerData: { neighbours } });
    this.#worker.on('message', (error) => this.errors.push(error));
    this.#worker.on('error', (error) => this.errors.push(error.stack));
  }

  get calls() {
    return this.#counters[CALLS];
  }

  get limited() {
    return this.#counters[LIMITED];
  }

  /** The names of the entries that have yet to be served in full. */
  get unserved() {
    return TABLE.filter((_, i) => this.#counters[FIRST_ENTRY + i] === 0).map(({ name }) => name);
  }

  /** Has a loser keep requests in flight at a node, until `relent`. */
  surge({ id }, address) {
    this.#worker.postMessage({ id, address });
  }

  relent({ id }) {
    this.#worker.postMessage({ id });
  }

  stop() {
    return this.#worker.terminate();
  }
}

class Sender {
  #nextAt = now();

  /** @param {import('../costliest/fixture.js').Account} account */
  constructor(plan, account, from) {
    Object.assign(this, plan, { account, from });
  }

  #callerFor(entry, address, around) {
    const { token, from } = senderOf(entry, this.account, this.fixture);
    return new Caller(address, { token, from: this.from ?? from }, around);
  }

  /** Sends an entry once, and waits whenever it is over the rate, so that every call gets through. */
  async sendPatiently(entry, address) {
    const patient = (name, send) => {
      Atomics.add(this.counters, CALLS, 1);
      const again = () => sleep(PATIENT_RETRY_MS).then(() => patient(name, send));
      return send().catch((error) => (isOverRate(error) ? again() : Promise.reject(error)));
    };
    const caller = this.#callerFor(entry, address, patient);
    await this.#sendOnce(entry, caller);
    caller.close();
  }

  /** Repeats an entry, on several connections if it allows that, for as long as `goOn` says. */
  async repeat(entry, address, goOn, perSecond) {
    const paced = async (name, send) => {
      if (!entry.floods) {
        this.#nextAt = Math.max(this.#nextAt, now() - CATCH_UP_MS) + 1000 / perSecond;
        await sleepUntil(this.#nextAt);
      }
      Atomics.add(this.counters, CALLS, 1);
      return send();
    };
    const worker = async () => {
      const caller = this.#callerFor(entry, address, paced);
      let served;
      do {
        served = await this.#sendOnce(entry, caller);
      } while (goOn());
      caller.close();
      // Cut short, it may still hold a seat or a ticket, which would bar the entries that follow.
      if (!served && entry.by === 'unseated') {
        await this.sendPatiently(entry, address);
      }
    };
    const alone = entry.floods || !['stranger', 'player'].includes(entry.by);
    await Promise.all(Array.from({ length: alone ? 1 : IN_FLIGHT }, worker));
  }

  /** Returns whether it was served in full. */
  async #sendOnce(entry, caller) {
    try {
      await entry.send(caller, this.account, this.fixture);
      Atomics.add(this.counters, FIRST_ENTRY + TABLE.indexOf(entry), 1);
      return true;
    } catch (error) {
      if (!(error instanceof Unexpected)) {
        throw error;
      }
      if (isOverRate(error)) {
        Atomics.add(this.counters, LIMITED, 1);
      } else if ([500, 'internal', 'damaged_match'].includes(error.answer)) {
        parentPort.postMessage(error.message);
      } else if (error.answer === 'lost') {
        await sleep(RETRY_MS);
      }
      return false;
    }
  }

  /**
   * Gives each entry a turn, again and again. It stays with a node for some passes, since each
   * node has a burst of its own. An entry that nobody has had served yet goes to the next node too.
   */
  async cycle(entries, first) {
    const perSecond = PER_SECOND[this.from ? 'stranger' : 'account'];
    const addressOf = (node) => this.addresses[node % this.addresses.length];
    for (let pass = 0; ; pass++) {
      const home = first + Math.floor(pass / PASSES_PER_NODE);
      for (const entry of entries) {
        const until = now() + TURN_MS;
        await this.repeat(entry, addressOf(home), () => now() < until, perSecond);
        for (let node = home + 1; this.counters[FIRST_ENTRY + TABLE.indexOf(entry)] === 0; node++) {
          await this.sendPatiently(entry, addressOf(node));
        }
      }
    }
  }
}

/** A loser sends two entries at once, of which one writes to their own rows. */
function serveSurges(plan, accounts) {
  const rng = new Rng(plan.seed, 'surges');
  const entries = entriesBy('player');
  const locking = entries.filter(({ locks }) => locks);
  const endsAt = new Map();
  let surges = 0;
  parentPort.on('message', ({ id, address }) => {
    const underWay = now() < endsAt.get(id);
    if (!address) {
      endsAt.delete(id);
    } else if (!underWay) {
      endsAt.set(id, now() + SURGE_MAX_MS);
      const account = accounts.find((account) => account.id === id);
      for (const entry of [locking[surges++ % locking.length], rng.pick(entries)]) {
        const goOn = () => now() < endsAt.get(id);
        new Sender(plan, account).repeat(entry, address, goOn, PER_SECOND.account);
      }
    }
  });
}

/** Each list is shared out, so that a short run gets through all of it. */
function run(plan) {
  setTimeout(() => process.exit(), LIFE_MS);
  const [quitter, ...others] = plan.fixture.accounts;
  const seatless = others.splice(0, SEATLESS_ACCOUNTS - 1);
  const share = (entries, number, count) => entries.filter((_, i) => i % count === number);

  new Sender(plan, quitter).cycle(entriesBy('quitter', 'soloist'), 0);
  seatless.forEach((account, number) => {
    const entries = share(entriesBy('player', 'unseated'), number, seatless.length);
    new Sender(plan, account).cycle(entries, number + 1);
  });
  for (let number = 0; number < STRANGERS; number++) {
    const entries = share(entriesBy('stranger'), number, STRANGERS);
    new Sender(plan, null, `127.3.0.${number + 1}`).cycle(entries, number);
  }
  serveSurges(plan, others);
}

if (!isMainThread && workerData?.neighbours) {
  run(workerData.neighbours);
}
