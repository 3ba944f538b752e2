/** @file One chaos run: two nodes on default settings, PostgreSQL, players and faults. */
import assert from 'node:assert/strict';

import { DEFAULTS } from '../faults/rig.js';
import { Sandbox } from '../support/sandbox.js';
import { now, sleep, until } from '../support/wait.js';
import { readAdoptions, readBooks } from './books.js';
import { check } from './check.js';
import { describeFault, inflict, plan } from './faults.js';
import { Pair } from './pair.js';

/** Some pairs are always between two matches. */
const PAIRS_PER_MATCH = 1.2;
const ARRIVAL_GAP_MS = 10;
const CALM_MS = 500;
/** Longer than any deadline, so that a match that hangs shows as the loss that it becomes. */
const PATIENCE_MS = 180_000;
const FINDINGS_SHOWN = 5;
const LOG_SHOWN_CHARS = 3000;

const RECOVERED = `
  (select count(*) = 2 and bool_and(lease_until > now()) from nodes where retired_at is null)
  and not exists (select from matches where owner is null
                  and status in ('open', 'readying', 'playing'))`;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const most = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);

class Run {
  /** @type {{faults: object[], beganAt: number, inPlay: number, exitMs: number}[]} */
  rounds = [];
  /** Whatever went wrong that is not one of the checks. */
  mishaps = [];

  constructor(sandbox, seed, matches) {
    this.sandbox = sandbox;
    this.matches = matches;
    const length = Math.ceil(matches * PAIRS_PER_MATCH);
    this.pairs = Array.from({ length }, (_, number) => new Pair(sandbox.nodes, seed, number));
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

  async round(faults) {
    const inPlay = await this.#fullPlay();
    const beganAt = Date.now();
    const outcomes = await Promise.allSettled(faults.map((fault) => inflict(this.sandbox, fault)));
    outcomes.forEach(({ reason }) => assert.ifError(reason));
    const exitMs = most(outcomes.map(({ value }) => value?.exitMs ?? 0));
    this.rounds.push({ faults, beganAt, inPlay, exitMs });
    await until('every match to have a live owner', async () => {
      await sleep(CALM_MS / 2);
      this.#assertAlive();
      return this.sandbox.database.value(RECOVERED);
    });
  }

  /** Lets every match run to its end. */
  async finish(patienceMs) {
    this.pairs.forEach((pair) => pair.finish());
    const timer = setTimeout(() => this.pairs.forEach((pair) => pair.abandon()), patienceMs);
    await this.playing;
    clearTimeout(timer);
  }

  /** From the start of a round to its last adoption, at worst. */
  slowestAdoptionMs(adoptions, counts) {
    const delayOf = (at) => {
      const round = this.rounds.findLast(({ beganAt }) => beganAt <= at);
      return round && counts(round.faults) ? at - round.beganAt : 0;
    };
    return most(adoptions.map(delayOf));
  }

  figures(books, adoptions) {
    const { rounds, pairs } = this;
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
      'lobbies given up': sum(pairs.map(({ lobbiesGivenUp }) => lobbiesGivenUp)),
      'slowest adoption, ms': this.slowestAdoptionMs(adoptions, alone),
      'slowest adoption amid other faults, ms': this.slowestAdoptionMs(adoptions, (f) => !alone(f)),
      'slowest exit on SIGTERM, ms': Math.round(most(rounds.map(({ exitMs }) => exitMs))),
    };
  }

  async judge() {
    const { database } = this.sandbox;
    const accounts = this.pairs.flatMap((pair) => pair.accounts);
    const books = await readBooks(database);
    const surprises = this.pairs.flatMap((pair) => pair.surprises).map((e) => JSON.stringify(e));
    const findings = { ...check(accounts, books), 'other errors': [...this.mishaps, ...surprises] };
    const figures = this.figures(books, await readAdoptions(database));
    return { accounts, books, findings, figures };
  }
}

/**
 * @param {{seed: number, faults: number, matches: number}} options
 * @param {(line: string) => void} [progress]
 * @returns {Promise<{accounts: object[], books: object, findings: object, figures: object}>}
 */
export async function runChaos({ seed, faults, matches }, progress = () => {}) {
  const began = now();
  const seconds = () => Math.round((now() - began) / 1000);
  const sandbox = await new Sandbox().open(DEFAULTS, { ownCluster: true });
  await sandbox.addNode();

  const run = new Run(sandbox, seed, matches);
  try {
    for (const round of plan(seed, faults)) {
      await run.round(round);
      progress(`${seconds()} s: ${round.map(describeFault).join(' and ')}`);
    }
    await run.finish(PATIENCE_MS);
  } catch (error) {
    const logs = sandbox.nodes.map(({ child }) => child.stderr.slice(-LOG_SHOWN_CHARS));
    run.mishaps.push([error.message, ...logs].join('\n\n'));
    await run.finish(0);
  }

  const outcome = await run.judge();
  await sandbox.close().catch((error) => outcome.findings['other errors'].push(error.message));
  outcome.figures.seconds = seconds();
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
