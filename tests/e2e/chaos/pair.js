/** @file Two players who play one staked match after another, and keep what they were told. */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';

import { DRAW_BY_REPETITION, WIN_FOR_SEAT_0, WIN_FOR_SEAT_1 } from '../support/match.js';
import { bodyOf } from '../support/rest.js';
import { now, sleep } from '../support/wait.js';
import { Client } from './client.js';
import { Rng } from '../support/rng.js';

const STAKE = [25, 200];
const THINK_MS = [100, 900];
const RETRY_MS = [100, 400];
const RETRY_FOR_MS = 120_000;

/** Clear of the files that the pawns use. */
const WALLS = ['a', 'g'].flatMap((file) => [1, 2, 3, 4, 5, 6, 7, 8].map((n) => `${file}${n}h`));

export class Pair {
  /** @type {import('./check.js').Account[]} */
  accounts = [];
  /** @type {Client[]} those of the current match */
  clients = [];
  surprises = [];
  lobbiesGivenUp = 0;
  #players = [];
  #lastMatch = false;
  #abandoned = false;

  /**
   * @param {{nodes: import('../support/node.js').Node[], cutOff: Set<string>, seed: number}} context
   * @param {import('../support/node.js').Node[]} home the nodes where it opens its lobbies
   */
  constructor(context, number, home) {
    Object.assign(this, { context, number, home });
    this.games = new Rng(context.seed, 'games', number);
    this.whims = new Rng(context.seed, 'whims', number);
  }

  get inPlay() {
    return this.clients.length > 0 && this.clients.every((client) => client.inPlay);
  }

  /** Plays until `finish` or `abandon`. */
  async run() {
    while (!this.#lastMatch) {
      const stake = this.games.between(...STAKE);
      if (this.#players.length === 0 || this.#players.some(({ balance }) => balance < stake)) {
        this.#players = await this.enrol();
      }
      await this.#play(stake, this.drawGame());
    }
  }

  /** The host and the guest. */
  async enrol() {
    return [await this.signIn(), await this.signIn()];
  }

  /** Some walls, and then a win for either seat, a draw, or a few moves and a resignation. */
  drawGame() {
    const unfinished = WIN_FOR_SEAT_0.slice(0, this.games.between(4, 12));
    const wins = [WIN_FOR_SEAT_0, WIN_FOR_SEAT_1];
    const ending = this.games.pick([...wins, DRAW_BY_REPETITION, unfinished]);
    const moves = [...WALLS.slice(0, 2 * this.games.between(1, 8)), ...ending];
    return {
      movesOf: () => moves,
      endsInGoal: wins.includes(ending),
      takeTurn: (client) => client.moveIn(this.whims.between(...THINK_MS)),
    };
  }

  onMatchOver() {}

  finish() {
    this.#lastMatch = true;
  }

  abandon() {
    this.finish();
    this.#abandoned = true;
    this.clients.forEach((client) => client.stop());
  }

  /** Asks any node, again and again under one key, until one gives an answer. */
  async #call(player, method, target, body, nodes = this.context.nodes) {
    const options = { token: player.token, from: player.from, key: randomUUID(), body };
    for (const deadline = now() + RETRY_FOR_MS; now() < deadline && !this.#abandoned;) {
      try {
        const reply = await this.whims.pick(nodes).request(method, target, options);
        if (reply.status !== 503 && !(reply.status === 429 && player.selfish)) {
          return reply;
        }
      } catch (error) {
        if (error instanceof assert.AssertionError) {
          throw error;
        }
      }
      await sleep(this.whims.between(...RETRY_MS));
    }
    throw new Error(`No node answered ${method} ${target}`);
  }

  /** A new player. No two who are seated at once share an address. */
  async signIn() {
    const count = this.accounts.length;
    const username = `chaos_${this.number}_${count}`;
    const from = `127.${10 + (count % 2)}.${Math.floor(this.number / 250)}.${(this.number % 250) + 1}`;
    const reply = await this.#call({ from }, 'POST', '/v1/sandbox/sign-in', { username });
    const { token, player } = bodyOf(reply);
    return this.openAccount({ id: player.id, token, from });
  }

  /** Begins the record of what a player is told. */
  async openAccount(player) {
    const { available } = bodyOf(await this.#call(player, 'GET', '/v1/wallet'));
    const account = { id: player.id, selfish: player.selfish, opening: available, matches: [] };
    this.accounts.push(account);
    return { ...player, account, balance: available };
  }

  async #play(stake, game) {
    const [host, guest] = this.#players;
    const { id } = bodyOf(await this.#call(host, 'POST', '/v1/lobbies', { stake }, this.home), 201);
    bodyOf(await this.#call(guest, 'POST', `/v1/lobbies/${id}/join`));

    const seat = (player) => new Client({ id, ...game }, player, this.context, this.whims);
    this.clients = this.#abandoned ? [] : this.#players.map(seat);
    const finish = async (client) => {
      const ended = await client.done;
      this.onMatchOver();
      if (!ended) {
        this.clients.forEach((other) => other.stop());
      }
      await this.#record(client, stake, ended);
      return ended;
    };
    const [ended] = await Promise.all(this.clients.map(finish));
    this.lobbiesGivenUp += ended ? 0 : 1;
  }

  async #record({ game, player, seat, heard, decisions, surprises }, stake, ended) {
    const record = { id: game.id, stake, seat, heard, decisions };
    player.account.matches.push(record);
    this.surprises.push(...surprises);
    if (!ended) {
      await this.#call(player, 'POST', `/v1/lobbies/${game.id}/leave`);
    }
    record.wallet = bodyOf(await this.#call(player, 'GET', '/v1/wallet'));
    player.balance = record.wallet.available;
  }
}
