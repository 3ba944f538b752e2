/** @file One chaos run: three nodes on default settings, PostgreSQL, players, neighbours and faults. */
import assert from 'node:assert/strict';

import { everyRoute, createFixture } from '../costliest/fixture.js';
import { DEFAULTS } from '../faults/helpers.js';
import { Sandbox } from '../support/sandbox.js';
import { now, sleep, until } from '../support/wait.js';
import { readAdoptions, readBooks } from './books.js';
import { AFTERMATH_MS, check, eachDecided, timeOf } from './check.js';
import { describeFault, inflict, isAimed, NODES, plan, takeAim } from './faults.js';
import { StallProbe } from './stall-probe.js';
import { Triggers, LosingPair } from './losing-pair.js';
import { Neighbours, SEATLESS_ACCOUNTS } from './neighbours.js';
import { Pair } from './pair.js';

/** The quiet node's one setting of its own, so that deadlines pass between the faults. */
const SHORT_TURNS = { 'turn-ms': 8000 };
/** The well-behaved pairs who play there, beside the losers. */
const QUIET_PAIRS = 2;
/** At the full run's history, they fill a page. */
const GAMES_PER_LONG_GAME = 20;
/** Some pairs are always between two matches. */
const PAIRS_PER_MATCH = 1.2;
const ARRIVAL_GAP_MS = 10;
const CALM_MS = 500;
/** Longer than any deadline, so that a match that hangs shows as the loss that it becomes. */
const PATIENCE_MS = 180_000;
const FINDINGS_SHOWN = 5;
const LOG_SHOWN_CHARS = 3000;

const RECOVERED = `
  (select count(*) = ${NODES} and bool_and(lease_until > now()) from nodes where retired_at is null)
  and not exists (select from matches where owner is null
                  and status in ('open', 'readying', 'playing'))`;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const most = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);

class Run {
  /** @type {{faults: object[], beganAt: number, inPlay: number, exitMs: number}[]} */
  rounds = [];
  /** @type {import('./check.js').Disturbance[]} */
  faults = [];
  /** Whatever went wrong that is not one of the checks. */
  mishaps = [];

  /** @param {import('../costliest/fixture.js').Fixture} fixture */
  constructor(sandbox, fixture, { seed, matches }) {
    Object.assign(this, { sandbox, fixture, matches });
    const { cluster, nodes } = sandbox;
    this.neighbours = new Neighbours(nodes, fixture, seed);
    this.context = {
      seed,
      cluster,
      nodes,
      neighbours: this.neighbours,
      triggers: new Triggers(),
      cutOff: new Set(),
      patienceMs: PATIENCE_MS,
      clients: () => this.pairs.flatMap(({ clients }) => clients),
    };

    const [busy, quiet] = [nodes.slice(0, -1), nodes.slice(-1)];
    const length = Math.ceil(matches * PAIRS_PER_MATCH);
    const homeOf = (number) => (number < QUIET_PAIRS ? quiet : busy);
    this.pairs = [
      ...Array.from({ length }, (_, number) => new Pair(this.context, number, homeOf(number))),
      ...fixture.accounts
        .slice(SEATLESS_ACCOUNTS)
        .map((loser, number) => new LosingPair(this.context, length + number, quiet, loser)),
    ];
    this.playing = Promise.all(this.pairs.map((pair) => this.#keepPlaying(pair)));
  }

  async #keepPlaying(pair) {
    await sleep(pair.number * ARRIVAL_GAP_MS);
    await pair.run().catch((error) => this.mishaps.push(error.message));
  }

  #assertAlive() {
    this.sandbox.nodes.forEach(({ child: { ending } }, number) => {
      assert(!ending, `Node ${number} ended by itself: ${JSON.stringify(ending)}`);
    });
  }

  /** Waits for full play, so that no fault falls on an idle server, and returns the count. */
  async #fullPlay() {
    await sleep(CALM_MS);
    const count = () => {
      this.#assertAlive();
      const inPlay = this.pairs.filter((pair) => pair.inPlay).length;
      return inPlay >= this.matches && inPlay;
    };
    return until(`${this.matches} matches in play`, count, PATIENCE_MS);
  }

  /** With no fault to blame, any pause in this time is the neighbours' doing. */
  async meetNeighbours() {
    const allServed = () => {
      this.#assertAlive();
      assert.deepEqual(this.neighbours.errors, []);
      return this.neighbours.unserved.length === 0 && this.neighbours.limited > 0;
    };
    await until(
      'every entry of the table to be served, and a rate to be passed',
      allServed,
      PATIENCE_MS,
    ).catch((error) => {
      throw new Error(`${error.message}: ${this.neighbours.unserved.join('; ')}`);
    });
  }

  /** Returns its faults, each with the victim that it had. */
  async round(planned) {
    const aimed = planned.some(isAimed);
    // The last round must not excuse what an aimed fault brings about.
    await sleep(aimed ? AFTERMATH_MS - CALM_MS : 0);
    const inPlay = await this.#fullPlay();
    const faults = aimed ? [await takeAim(this.context, planned[0])] : planned;

    const beganAt = Date.now();
    const outcomes = await Promise.allSettled(faults.map((fault) => inflict(this.context, fault)));
    outcomes.forEach(({ reason }) => assert.ifError(reason));
    const inflicted = outcomes.map(({ value }) => ({ ...value, to: Infinity }));
    this.faults.push(...inflicted);
    this.rounds.push({
      faults,
      beganAt,
      inPlay,
      exitMs: most(inflicted.map((f) => f.exitMs ?? 0)),
    });
    await until('every match to have a live owner', async () => {
      await sleep(CALM_MS / 2);
      this.#assertAlive();
      return this.sandbox.database.value(RECOVERED);
    });
    inflicted.forEach((fault) => (fault.to = Date.now()));
    return faults;
  }

  /** Lets every match run to its end. */
  async finish(patienceMs) {
    this.pairs.forEach((pair) => pair.finish());
    const timer = setTimeout(() => this.pairs.forEach((pair) => pair.abandon()), patienceMs);
    await this.playing;
    clearTimeout(timer);
    await this.neighbours.stop();
  }

  /** From the start of a round to its last adoption, at worst. */
  slowestAdoptionMs(adoptions, counts) {
    const delayOf = (at) => {
      const round = this.rounds.findLast(({ beganAt }) => beganAt <= at);
      return round && counts(round.faults) ? at - round.beganAt : 0;
    };
    return most(adoptions.map(delayOf));
  }

  figures(books, adoptions, decided) {
    const { rounds, pairs, neighbours } = this;
    const finals = (reason) => decided.filter((one) => one.final && one.reason === reason);
    const events = Object.values(books.matches).flatMap(({ events }) => events);
    const count = (type) => events.filter((event) => event.type === type).length;
    const alone = (faults) => faults.length === 1;
    return {
      faults: sum(rounds.map(({ faults }) => faults.length)),
      'faults that overlapped': sum(
        rounds.map(({ faults }) => (alone(faults) ? 0 : faults.length)),
      ),
      'fewest matches in play at a fault': Math.min(...rounds.map(({ inPlay }) => inPlay)),
      'matches played': count('ended'),
      moves: count('moved'),
      pauses: count('paused'),
      adoptions: adoptions.length,
      'calls by neighbours': neighbours.calls,
      'of which refused for their rate': neighbours.limited,
      'wins with no fault near': finals('goal').length,
      'deadlines with no fault near': finals('timeout').length,
      'slowest such win, ms': most(finals('goal').map(({ at, ending }) => ending?.at - at)),
      'lobbies given up': sum(pairs.map(({ lobbiesGivenUp }) => lobbiesGivenUp)),
      'slowest adoption, ms': this.slowestAdoptionMs(adoptions, alone),
      'slowest adoption amid other faults, ms': this.slowestAdoptionMs(adoptions, (f) => !alone(f)),
      'slowest exit on SIGTERM, ms': Math.round(most(rounds.map(({ exitMs }) => exitMs))),
    };
  }

  /** @param {number} since the last match of the fixture */
  async judge(since, stalls) {
    const { database } = this.sandbox;
    const accounts = this.pairs.flatMap((pair) => pair.accounts);
    const books = await readBooks(database, since);
    const faults = [...this.faults, ...stalls];
    const surprises = this.pairs.flatMap((pair) => pair.surprises).map((e) => JSON.stringify(e));
    const findings = {
      ...check(accounts, books, faults),
      'other errors': [...this.mishaps, ...surprises, ...this.neighbours.errors],
    };
    const decided = [...eachDecided(accounts, books, faults)];
    const figures = this.figures(books, await readAdoptions(database, since), decided);
    return { accounts, books, faults, findings, figures };
  }
}

/** The full run's. */
export const FULL = { seed: 1, faults: 100, matches: 200, losers: 4, history: 2000, crowd: 1200 };

/**
 * @param {typeof FULL & {sharedMachine?: boolean}} options `history` is each selfish account's
 *   games, and `crowd` a stranger's connections. On a shared machine, its stalls count as faults
 * @param {(line: string) => void} [progress]
 * @returns {Promise<{accounts: object[], books: object, faults: object[], findings: object,
 *   figures: object}>}
 */
export async function runChaos(options, progress = () => {}) {
  const { seed, faults, losers, history, crowd, sharedMachine } = options;
  const began = now();
  const seconds = () => Math.round((now() - began) / 1000);
  const settings = { ...DEFAULTS, ...everyRoute(), 'rate-limits': null };
  const sandbox = await new Sandbox().open(settings, { ownCluster: true });
  const histories = Array(SEATLESS_ACCOUNTS + losers).fill(history);
  const longGames = Math.floor(history / GAMES_PER_LONG_GAME);
  const fixture = await createFixture(sandbox, { histories, longGames, crowd });
  const since = await sandbox.database.value('select max(id) from matches');
  await sandbox.addNode();
  await sandbox.addNode(SHORT_TURNS);
  progress(`${timeOf(Date.now())}: the fixture is set`);

  const stallProbe = sharedMachine ? new StallProbe() : null;
  const run = new Run(sandbox, fixture, options);
  try {
    await run.meetNeighbours();
    progress(`${timeOf(Date.now())}: the neighbours have sent the whole table`);
    for (const round of plan(seed, faults)) {
      const inflicted = await run.round(round);
      progress(
        `${timeOf(run.rounds.at(-1).beganAt)}: ${inflicted.map(describeFault).join(' and ')}`,
      );
    }
    await run.finish(PATIENCE_MS);
  } catch (error) {
    const logs = sandbox.nodes.map(({ child }) => child.stderr.slice(-LOG_SHOWN_CHARS));
    run.mishaps.push([error.message, ...logs].join('\n\n'));
    await run.finish(0);
  }
  await stallProbe?.stop();

  const outcome = await run.judge(since, stallProbe?.seen ?? []);
  await sandbox.close().catch((error) => outcome.findings['other errors'].push(error.message));
  Object.assign(outcome.figures, stallProbe && { machineStalls: stallProbe.seen.length }, {
    seconds: seconds(),
  });
  return outcome;
}

export const isClean = ({ findings }) => Object.values(findings).flat().length === 0;

/** The totals, with the first few findings of each check. */
export function report({ findings, figures }) {
  const line = (name, value) => `${name.padEnd(40)}${String(value).padStart(8)}`;
  return [
    ...Object.entries(figures).map(([name, value]) => line(name, value)),
    ...Object.entries(findings).flatMap(([name, found]) => [
      line(name, found.length),
      ...found.slice(0, FINDINGS_SHOWN).map((finding) => `  ${finding}`),
    ]),
  ].join('\n');
}
