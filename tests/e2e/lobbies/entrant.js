/** @file A scripted arena player, who plays whatever comes and finds the way back after a crash. */
import { DRAW_BY_REPETITION, WIN_FOR_SEAT_0 } from '../support/match.js';
import { until } from '../support/wait.js';

/** By the match's number, so that both players agree: seat 0 wins, a draw, or seat 0 gives up. */
const SCRIPTS = [WIN_FOR_SEAT_0, DRAW_BY_REPETITION, ['e2', 'e8'], ['e2', 'e8']];
const scriptOf = (id) => SCRIPTS[Number(id.slice(2)) % SCRIPTS.length];

export class Entrant {
  /** How many of their games they have seen end. */
  ended = 0;
  /** While set, they make no move but a game's first, and so leave it under way. */
  stalls = false;
  #games = new Map();
  #done = false;

  constructor(player) {
    this.player = player;
  }

  /** Keeps a socket open until `stop`. */
  async run() {
    while (!this.#done) {
      await until('the node', () => this.#done || this.#connect().catch(() => false));
      await this.socket.closed(600_000);
    }
  }

  stop() {
    this.#done = true;
    this.socket.ws.close();
  }

  async #connect() {
    this.socket = await this.player.connect();
    this.socket.on('received', (message) => this.#hear(message));
    const { match_id } = await this.player.read('/v1/me');
    if (match_id) {
      this.socket.send({ type: 'attach', id: match_id });
    }
    return true;
  }

  #hear(message) {
    const { type, id, match } = message;
    const seatIn = (seats) => seats.findIndex(({ player_id }) => player_id === this.player.id);
    const game = this.#games.get(id);
    if (type === 'paired') {
      this.socket.send({ type: 'attach', id });
    } else if (type === 'ready_check') {
      this.socket.send({ type: 'ready', id });
    } else if (type === 'state' || type === 'started') {
      this.#games.set(id, {
        seat: seatIn((match ?? message).seats),
        ply: match?.moves.length ?? 0,
      });
      this.#play(id, match?.status === 'paused' ? null : (match ?? message).turn);
    } else if (type === 'moved' || type === 'resumed') {
      game.ply = type === 'moved' ? message.ply + 1 : game.ply;
      this.#play(id, message.turn);
    }
    this.ended += type === 'ended';
  }

  #play(id, turn) {
    const { seat, ply } = this.#games.get(id);
    const move = scriptOf(id)[ply];
    if (turn === seat && !(this.stalls && ply > 0)) {
      this.socket.send(move ? { type: 'move', id, ply, move } : { type: 'resign', id });
    }
  }
}
