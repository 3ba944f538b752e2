/** @file Two players who play one staked match after another, and keep what they were told. */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';

import { DRAW_BY_REPETITION, WIN_FOR_SEAT_0 } from '../support/match.js';
import { bodyOf } from '../support/rest.js';
import { now, sleep } from '../support/wait.js';
import { Client } from './client.js';
import { Dice } from './dice.js';

const STAKE = [25, 200];
const RETRY_MS = [100, 400];
const RETRY_FOR_MS = 120_000;

const WIN_FOR_SEAT_1 = 'd1 e8 d2 e7 d3 e6 d4 e5 d5 e4 d6 e3 d7 e2 d8 e1'.split(' ');
/** Clear of the files that the pawns use. */
const WALLS = ['a', 'g'].flatMap((file) => [1, 2, 3, 4, 5, 6, 7, 8].map((n) => `${file}${n}h`));

/** Some walls, and then a win for either seat, a draw, or a few moves and a resignation. */
function drawMoves(dice) {
  const unfinished = WIN_FOR_SEAT_0.slice(0, dice.between(4, 12));
  const ending = dice.pick([WIN_FOR_SEAT_0, WIN_FOR_SEAT_1, DRAW_BY_REPETITION, unfinished]);
  return [...WALLS.slice(0, 2 * dice.between(1, 8)), ...ending];
}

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

  constructor(nodes, seed, number) {
    this.nodes = nodes;
    this.number = number;
    this.games = new Dice(seed, 'games', number);
    this.whims = new Dice(seed, 'whims', number);
  }

  get inPlay() {
    return this.clients.length > 0 && this.clients.every((client) => client.inPlay);
  }

  /** Plays until `finish` or `abandon`. */
  async run() {
    while (!this.#lastMatch) {
      const stake = this.games.between(...STAKE);
      if (this.#players.length === 0 || this.#players.some(({ balance }) => balance < stake)) {
        this.#players = [await this.#signIn(), await this.#signIn()];
      }
      await this.#play(stake, drawMoves(this.games));
    }
  }

  finish() {
    this.#lastMatch = true;
  }

  abandon() {
    this.finish();
    this.#abandoned = true;
    this.clients.forEach((client) => client.stop());
  }

  /** Asks any node, again and again under one key, until one gives an answer. */
  async #call(player, method, target, body) {
    const options = { token: player?.token, key: randomUUID(), body };
    for (const deadline = now() + RETRY_FOR_MS; now() < deadline && !this.#abandoned;) {
      try {
        const reply = await this.whims.pick(this.nodes).request(method, target, options);
        if (reply.status !== 503) {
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

  async #signIn() {
    const username = `chaos_${this.number}_${this.accounts.length}`;
    const reply = await this.#call(null, 'POST', '/v1/sandbox/sign-in', { username });
    const { token, player } = bodyOf(reply);
    const { available } = bodyOf(await this.#call({ token }, 'GET', '/v1/wallet'));
    const account = { id: player.id, opening: available, matches: [] };
    this.accounts.push(account);
    return { id: player.id, token, account, balance: available };
  }

  async #play(stake, moves) {
    const [host, guest] = this.#players;
    const { id } = bodyOf(await this.#call(host, 'POST', '/v1/lobbies', { stake }), 201);
    bodyOf(await this.#call(guest, 'POST', `/v1/lobbies/${id}/join`));

    const seat = (player) => new Client({ id, moves }, player, this.nodes, this.whims);
    this.clients = this.#abandoned ? [] : this.#players.map(seat);
    const finish = async (client) => {
      const ended = await client.done;
      if (!ended) {
        this.clients.forEach((other) => other.stop());
      }
      await this.#record(client, stake, ended);
      return ended;
    };
    const [ended] = await Promise.all(this.clients.map(finish));
    this.lobbiesGivenUp += ended ? 0 : 1;
  }

  async #record({ game, player, seat, heard, surprises }, stake, ended) {
    const record = { id: game.id, stake, seat, heard };
    player.account.matches.push(record);
    this.surprises.push(...surprises);
    if (!ended) {
      await this.#call(player, 'POST', `/v1/lobbies/${game.id}/leave`);
    }
    record.wallet = bodyOf(await this.#call(player, 'GET', '/v1/wallet'));
    player.balance = record.wallet.available;
  }
}
