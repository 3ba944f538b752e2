/** @file Seating two players, and playing their match. */
import assert from 'node:assert/strict';

import { until } from './wait.js';

const moves = (text) => text.split(' ');

/** Seat 0 walks straight to its goal. */
export const WIN_FOR_SEAT_0 = moves('e2 d9 e3 d8 e4 d7 e5 d6 e6 d5 e7 d4 e8 d3 e9');

/** The start occurs for the third time. */
export const DRAW_BY_REPETITION = moves('e2 e8 e1 e9 e2 e8 e1 e9');

/**
 * Seats both in a new lobby and attaches them. Returns its id once both have the ready check.
 * @param {import('./player.js').Player[]} players the first one hosts
 */
export async function seat(players, terms = { stake: 500 }) {
  const [host, guest] = players;
  // Sockets first, so that no seat stands unattached for long.
  const sockets = await Promise.all(players.map((player) => player.connect()));
  const lobby = await host.host(terms);
  assert.equal((await host.attach(lobby.id, { socket: sockets[0] })).type, 'state');
  await guest.join(lobby);
  assert.equal((await guest.attach(lobby.id, { socket: sockets[1] })).type, 'state');
  await Promise.all(players.map(({ socket }) => socket.next('ready_check')));
  return lobby.id;
}

export class Match {
  /** Moves made through `play`. */
  ply = 0;

  /** Seats both, passes the ready check, and returns the match once both have seen it start. */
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

  /** @param {import('./player.js').Player[]} seats by seat number; seat 0 moves first */
  constructor(id, seats, started) {
    this.id = id;
    this.seats = seats;
    this.started = started;
  }

  /** The player to move. */
  get mover() {
    return this.seats[this.ply % this.seats.length];
  }

  /** Sends a move without waiting for anything. */
  send(move, { ply = this.ply, socket = this.seats[ply % this.seats.length].socket } = {}) {
    socket.send({ type: 'move', id: this.id, ply, move });
  }

  /** Plays the moves in turn, and returns the last `moved` once every open socket has it. */
  async play(...moves) {
    let moved;
    for (const move of moves) {
      this.send(move);
      moved = await this.#next('moved', { ply: this.ply });
      this.ply++;
    }
    return moved;
  }

  /** Resigns for a seat, and returns the `ended`. */
  resign(seat) {
    this.seats[seat].socket.send({ type: 'resign', id: this.id });
    return this.ended();
  }

  /** Waits until every open socket has the `ended`, and returns it. */
  ended(patienceMs) {
    return this.#next('ended', {}, patienceMs);
  }

  /** The match, as REST shows it. */
  read() {
    return this.seats[0].read(`/v1/matches/${this.id}`);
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

  async #next(type, fields, patienceMs) {
    const open = this.seats.map(({ socket }) => socket).filter(({ closing }) => !closing);
    assert(open.length > 0, 'Nobody is attached');
    const [first, ...others] = await Promise.all(
      open.map((socket) => socket.next(type, { id: this.id, ...fields }, patienceMs)),
    );
    others.forEach((other) => assert.deepEqual(other, first));
    return first;
  }
}
