/**
 * @file A pair in which a player with a long history always loses, to a goal or on time, and keeps
 * costly requests in flight around each loss. Its matches give the triggers for the aimed faults.
 */
import { WIN_FOR_SEAT_0, WIN_FOR_SEAT_1 } from '../support/match.js';
import { Pair } from './pair.js';

const THINK_MS = [20, 100];
const STALL_PERCENT = 25;
/** How long before its loss the loser begins to send. */
const SURGE_LEAD_MS = 700;
/** How long before its deadline the winner sends a move that it has held back. */
const LATE_MS = 1500;

/** Where a fault waits for its moment, which the first match to get there gives it. */
export class Triggers {
  #waiting = new Map();

  /**
   * @param {'win' | 'late win' | 'deadline'} moment
   * @returns {Promise<string>} the address of the match's node
   */
  await(moment) {
    return new Promise((resolve) => this.#waiting.set(moment, resolve));
  }

  /** The function that fires the trigger, if a fault waits for this one. */
  take(moment) {
    const give = this.#waiting.get(moment);
    this.#waiting.delete(moment);
    return give;
  }
}

export class LosingPair extends Pair {
  /**
   * @param {import('../costliest/fixture.js').Account} loser
   * @param {{triggers: Triggers, neighbours: import('./neighbours.js').Neighbours}} context and see Pair
   */
  constructor(context, number, home, loser) {
    super(context, number, home);
    this.loser = loser;
  }

  async enrol() {
    return [await this.signIn(), await this.openAccount({ ...this.loser, selfish: true })];
  }

  drawGame() {
    const loses = (client) => client.player.selfish;
    const winningSeat = (client) => (loses(client) ? 1 - client.seat : client.seat);
    const movesOf = (client) => [WIN_FOR_SEAT_0, WIN_FOR_SEAT_1][winningSeat(client)];
    let mayStall = this.games.chance(STALL_PERCENT);
    return {
      movesOf,
      endsInGoal: true,
      takeTurn: (client) => {
        const left = movesOf(client).length - client.ply;
        if (left > 2) {
          return client.moveIn(this.whims.between(...THINK_MS));
        }
        if (!loses(client)) {
          return this.#win(client);
        }
        const trigger = this.context.triggers.take('deadline');
        if (trigger || mayStall) {
          mayStall = false;
          return this.#stall(client, trigger);
        }
        client.moveIn(0);
      },
    };
  }

  /** The surge comes only now, so that the loser's allowance is whole when it counts. */
  #surgeBefore(client, inMs) {
    const { address } = client;
    const surge = () =>
      this.clients.includes(client) && this.context.neighbours.surge(this.loser, address);
    setTimeout(surge, inMs - SURGE_LEAD_MS).unref();
  }

  #stall(client, trigger) {
    const { address, remainingMs } = client;
    client.stall();
    this.#surgeBefore(client, remainingMs);
    setTimeout(() => trigger?.(address), remainingMs).unref();
  }

  #win(client) {
    const { triggers } = this.context;
    const { address } = client;
    const late = triggers.take('late win');
    const trigger = late ?? triggers.take('win');
    const inMs = late ? client.remainingMs - LATE_MS : SURGE_LEAD_MS;
    this.#surgeBefore(client, inMs);
    setTimeout(() => trigger?.(address), inMs).unref();
    // Just after the trigger, so that the database is frozen by the time that the token is looked up.
    client.moveIn(inMs + 1, { reconnect: Boolean(late) });
  }

  onMatchOver() {
    this.context.neighbours.relent(this.loser);
  }
}
