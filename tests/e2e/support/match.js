/** @file Seating players, and playing their match. */
import assert from 'node:assert/strict';

import { until } from './wait.js';

const moves = (text) => text.split(' ');

/** Seat 0 walks straight to its goal. */
export const WIN_FOR_SEAT_0 = moves('e2 d9 e3 d8 e4 d7 e5 d6 e6 d5 e7 d4 e8 d3 e9');

/** Seat 1 does. */
export const WIN_FOR_SEAT_1 = moves('d1 e8 d2 e7 d3 e6 d4 e5 d5 e4 d6 e3 d7 e2 d8 e1');

/** The start occurs for the third time. */
export const DRAW_BY_REPETITION = moves('e2 e8 e1 e9 e2 e8 e1 e9');

/** One game from each seat's own moves. Seat 0 has the most. */
export function inTurn(...seats) {
  const lists = seats.map(moves);
  return lists[0].flatMap((_, round) => lists.flatMap((list) => list[round] ?? []));
}

/**
 * Seats them in a new lobby and attaches them. Returns its id once all have the ready check.
 * @param {import('./player.js').Player[]} players the first one hosts
 */
export async function seat(players, terms = { stake: 500 }) {
  const [host, ...guests] = players;
  // Sockets first, so that no seat stands unattached for long.
  const sockets = await Promise.all(players.map((player) => player.connect()));
  const lobby = await host.host(terms);
  assert.equal((await host.attach(lobby.id, { socket: sockets[0] })).type, 'state');
  for (const [index, guest] of guests.entries()) {
    await guest.join(lobby);
    assert.equal((await guest.attach(lobby.id, { socket: sockets[index + 1] })).type, 'state');
  }
  await Promise.all(players.map(({ socket }) => socket.next('ready_check')));
  return lobby.id;
}

export class Match {
  /** Moves made through `play`. */
  ply = 0;
  /** How far the turn has run ahead of the ply, by passing over seats that are out. */
  #passed = 0;

  /** Seats them, passes the ready check, and returns the match once all have seen it start. */
  static async start(players, terms) {
    return Match.confirm(await seat(players, terms), players);
  }

  /** The same, for players who are attached to a full lobby. */
  static confirm(id, players) {
    players.forEach(({ socket }) => socket.send({ type: 'ready', id }));
    return Match.started(id, players);
  }

  /** The same, for players who have confirmed. */
  static async started(id, players) {
    const [started] = await Promise.all(
      players.map(({ socket }) => socket.next('started', { id })),
    );
    const seats = started.seats.map((seat) => players.find(({ id }) => id === seat.player_id));
    return new Match(id, seats, started);
  }

  /** @param {import('./player.js').Player[]} seats by number; the computer's are undefined */
  constructor(id, seats, started) {
    this.id = id;
    this.seats = seats;
    this.started = started;
  }

  /** The player to move. */
  get mover() {
    return this.#moverAt(this.ply);
  }

  /** Each person at the table, once. */
  get players() {
    return [...new Set(this.seats.filter(Boolean))];
  }

  /** Sends a move without waiting for anything. */
  send(move, { ply = this.ply, socket = this.#moverAt(ply).socket } = {}) {
    socket.send({ type: 'move', id: this.id, ply, move });
  }

  /** Plays the moves in turn, and returns the last `moved` once every open socket has it. */
  async play(...moves) {
    let moved;
    for (const move of moves) {
      this.send(move);
      moved = await this.#next('moved', { ply: this.ply });
      this.#follow(this.ply + 1, moved);
    }
    return moved;
  }

  /** Lets the first turn run for longer than its bank will be credited for the network. */
  spendBank() {
    const trips = () => this.mover.socket.all('ping').map(({ rtt_ms }) => rtt_ms ?? 0);
    const spentMs = async () => this.started.remaining_ms - (await this.read()).remaining_ms;
    return until('the clock to run', async () => (await spentMs()) > Math.max(...trips()) + 50);
  }

  /** Resigns for a seat, and returns the `ended`. */
  resign(seat) {
    this.seats[seat].socket.send({ type: 'resign', id: this.id });
    return this.ended();
  }

  /** Resigns for a seat that others play on without, and returns the `eliminated`. */
  retire(seat) {
    this.seats[seat].socket.send({ type: 'resign', id: this.id });
    return this.eliminated();
  }

  /** Waits until every open socket has the next `eliminated`, and returns it. */
  async eliminated() {
    const eliminated = await this.#next('eliminated');
    this.#follow(this.ply, eliminated);
    return eliminated;
  }

  /** Takes the last move back, and returns the `undone`. */
  async undo() {
    this.players[0].socket.send({ type: 'undo', id: this.id });
    const undone = await this.#next('undone');
    this.#follow(undone.ply, undone);
    return undone;
  }

  /** Waits until every open socket has the `ended`, and returns it. */
  ended(patienceMs) {
    return this.#next('ended', {}, patienceMs);
  }

  /** The match, as REST shows it. */
  read() {
    return this.players[0].read(`/v1/matches/${this.id}`);
  }

  /** The same, once it has ended. */
  readEnded() {
    return until('the match to end', async () => {
      const match = await this.read();
      return match.status === 'ended' && match;
    });
  }

  /** Each seat's `[available, in_play]`. */
  money() {
    return Promise.all(this.seats.map((player) => player.money()));
  }

  #moverAt(ply) {
    return this.seats[(ply + this.#passed) % this.seats.length];
  }

  #follow(ply, { turn }) {
    const count = this.seats.length;
    this.ply = ply;
    this.#passed = turn === null ? this.#passed : (turn + count - (ply % count)) % count;
  }

  async #next(type, fields, patienceMs) {
    const open = this.players.map(({ socket }) => socket).filter(({ closing }) => !closing);
    assert(open.length > 0, 'Nobody is attached');
    const [first, ...others] = await Promise.all(
      open.map((socket) => socket.next(type, { id: this.id, ...fields }, patienceMs)),
    );
    // In fog, each is told of a move in their own way. Hints go to the next mover alone.
    const common = (message) => ({
      ...message,
      ...('seen' in message && { move: 0, seen: 0 }),
      ...{ position: 0, paths: 0, effects: 0 },
    });
    others.forEach((other) => assert.deepEqual(common(other), common(first)));
    return first;
  }
}
