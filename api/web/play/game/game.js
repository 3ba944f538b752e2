/** @file One lobby or match, kept up to date from the socket. It fires `change`, and draws nothing. */
import { sendForJson } from '../../common/api.js';
import { sketch } from '../board/sketch.js';
import { deadlineIn } from '../clock.js';

/** @import { Connection, Message } from '../connection.js' */
/** @import { Hints, Match } from '../types.js' */

const ASK_AGAIN_MS = 500;

export class Game extends EventTarget {
  /** Empty until `loaded`. */
  match = /** @type {Match} */ ({});
  loaded = false;
  /** @type {Hints | undefined} for the present position, once they have come */
  hints;
  /** A spectator does without, unless they ask, so that a crowd costs the server little. */
  wantsHints = false;
  deadline = 0;
  /** @type {Map<number, number>} by seat, the deadline for coming back */
  absences = new Map();
  /** @type {string | undefined} why the clocks stand */
  pause;
  /** @type {{move: string, ply: number, early: boolean} | undefined} on its way to the server */
  sent;
  /** @type {string | undefined} */
  premove;
  /** @type {{deadline: number, confirmed: boolean} | undefined} */
  check;
  /** @type {{rtt_ms: number, rtt_max_ms: number} | undefined} */
  link;
  /** @type {string | undefined} the code with which we lost our seat */
  unseated;
  superseded = false;
  /** The last event that changed the position. */
  #positionSeq = 0;
  #reloading = false;

  /**
   * @param {string} id
   * @param {string} playerId
   * @param {Connection} connection
   */
  constructor(id, playerId, connection) {
    super();
    this.id = id;
    this.playerId = playerId;
    this.connection = connection;
  }

  get ownSeats() {
    const { seats = [] } = this.match;
    return seats.filter(({ player_id }) => player_id === this.playerId).map(({ seat }) => seat);
  }

  /** The seat that the player can move for, which on one device is whichever is to move. */
  get seat() {
    const own = this.ownSeats.filter((seat) => this.match.position?.pawns[seat]);
    return this.isLive ? (own.find((seat) => seat === this.match.turn) ?? own.at(0)) : undefined;
  }

  get isLive() {
    return ['playing', 'paused'].includes(this.match.status);
  }

  get isOver() {
    return ['ended', 'closed'].includes(this.match.status) || this.unseated !== undefined;
  }

  get holdsSeat() {
    return !this.isOver && (!this.isLive || this.seat !== undefined);
  }

  get isMyTurn() {
    return this.seat !== undefined && this.seat === this.match.turn && !this.pause;
  }

  /** Nobody else is in it but the computer. */
  get isSolo() {
    return this.match.seats.every((one) => one.computer || one.player_id === this.playerId);
  }

  /** @param {string} type */
  send(type) {
    this.connection.send({ type, id: this.id });
  }

  confirm() {
    this.check &&= { ...this.check, confirmed: true };
    this.send('ready');
    this.#changed();
  }

  /** Takes the seat back from another tab. */
  reclaim() {
    this.superseded = false;
    this.connection.follow(this.id);
  }

  /** @param {string} [move] is played now, or as the turn starts. None takes a premove back */
  play(move) {
    if (move && this.isMyTurn && !this.sent && !this.#reloading) {
      this.#send(move, false);
    } else {
      this.premove = move;
    }
    this.#changed();
  }

  /**
   * @param {string} move
   * @param {boolean} early
   */
  #send(move, early) {
    this.sent = { move, ply: this.match.moves.length, early };
    this.premove = undefined;
    this.connection.move(this.id, this.sent.ply, move);
  }

  /** @param {Message} [message] what it was about */
  #changed(message = { type: 'own' }) {
    this.dispatchEvent(new CustomEvent('change', { detail: message }));
  }

  /** @param {boolean} [anyway] also for a spectator who has not asked for them */
  askForHints(anyway = false) {
    if (this.seat !== undefined) {
      this.connection.send({ type: 'hints', id: this.id, seat: this.seat });
    } else if (this.match.position && (anyway || this.wantsHints || this.ownSeats.length > 0)) {
      const take = (/** @type {object} */ hints) => this.hear({ ...hints, type: 'hints' });
      // The sketch stands if this fails.
      sendForJson(`/v1/matches/${this.id}/hints`).then(take, () => {});
    }
  }

  /** @param {Match} match */
  #load(match) {
    this.#reloading = false;
    Object.assign(this, { match, loaded: true, deadline: deadlineIn(match.remaining_ms) });
    this.pause = match.status === 'paused' ? (this.pause ?? 'unknown') : undefined;
    this.check = match.status === 'readying' ? this.check : undefined;
    this.sent = this.sent?.ply === match.moves.length ? this.sent : undefined;
    const away = match.seats.filter(({ remaining_ms }) => typeof remaining_ms === 'number');
    this.absences = new Map(away.map((one) => [one.seat, deadlineIn(one.remaining_ms)]));
    if (match.position && !this.isMyTurn) {
      match.position.legal_moves = [];
    }
    this.hints = undefined;
    this.#positionSeq = match.seq;
    this.askForHints();
  }

  /** @param {Message} event */
  #moved({ seq, ply, seat, move, seen, bank_ms }) {
    const { match } = this;
    if (this.#reloading) {
      return; // the state that we have asked for will have it
    }
    const arrives = match.position.goals[seat].includes(move);
    match.moves[ply] = move;
    match.seats[seat].bank_ms = bank_ms;
    match.position = sketch(match.position, seat, move, seen);
    this.sent = this.hints = undefined;
    this.#positionSeq = seq;
    if (match.mode === 'fog' && this.ownSeats.length > 1) {
      this.#reload();
    } else {
      this.askForHints(arrives);
    }
  }

  /** For a change that cannot be sketched. */
  #reload() {
    this.#reloading = true;
    this.connection.follow(this.id);
  }

  /** @param {Message} event */
  #ended({ result, settlement, forfeited_by }) {
    Object.assign(this.match, { status: 'ended', turn: null, result, settlement, forfeited_by });
    this.premove = this.sent = this.pause = undefined;
    this.absences.clear();
    // The fog lifts, and a state that we had asked for may no longer come.
    if (this.match.mode === 'fog' || this.#reloading) {
      const lift = (/** @type {Match} */ match) => this.hear({ type: 'state', match });
      sendForJson(`/v1/matches/${this.id}`).then(lift, () => {});
    }
  }

  /** @param {Message} error */
  #refused({ code, ply }) {
    if (ply !== undefined) {
      this.sent = undefined;
    } else if (code === 'rate_limited') {
      setTimeout(() => this.askForHints(), ASK_AGAIN_MS);
    } else if (['not_seated', 'lobby_closed', 'not_found'].includes(code) && !this.isLive) {
      this.unseated ??= this.isOver ? undefined : 'closed';
    }
  }

  /** @param {Message} message */
  #apply(message) {
    const { type, seat, remaining_ms } = message;
    switch (type) {
      case 'state':
      case 'lobby':
        return this.#load(message.match);
      case 'ready_check':
        this.check = { deadline: deadlineIn(remaining_ms), confirmed: false };
        return this.isSolo && this.confirm();
      case 'connection':
        return (this.link = { rtt_ms: message.rtt_ms, rtt_max_ms: message.rtt_max_ms });
      case 'unseated':
        return message.player_id === this.playerId && (this.unseated = message.code);
      case 'moved':
        return this.#moved(message);
      case 'undone':
        this.premove = undefined;
        return this.#reload();
      case 'started':
      case 'eliminated':
        return this.#reload();
      case 'synced':
        this.match.status = message.status;
        this.pause = message.status === 'paused' ? (this.pause ?? 'unknown') : undefined;
        // Whoever is still away is announced next.
        this.absences.clear();
        return this.askForHints();
      case 'presence':
        return typeof remaining_ms === 'number'
          ? this.absences.set(seat, deadlineIn(remaining_ms))
          : this.absences.delete(seat);
      case 'paused':
        return (this.pause = message.cause);
      case 'resumed':
        this.match.status = 'playing';
        this.pause = undefined;
        return this.askForHints();
      case 'hints':
        if (message.seq >= this.#positionSeq && message.ply === this.match.moves.length) {
          this.hints = /** @type {Hints & Message} */ (message);
          this.match.position = message.position;
        }
        return undefined;
      case 'ended':
        return this.#ended(message);
      case 'superseded':
        return (this.superseded = true);
      default:
        return type === 'error' && this.#refused(message);
    }
  }

  /** @param {Message} message */
  hear(message) {
    const { type, seq, turn, remaining_ms } = message;
    const early = this.sent?.early;
    if (!this.loaded && !['state', 'lobby', 'error', 'unseated'].includes(type)) {
      return;
    }
    if (type !== 'hints' && turn !== undefined) {
      Object.assign(this.match, { turn, remaining_ms, seq: seq ?? this.match.seq });
      this.deadline = deadlineIn(remaining_ms);
    }
    this.#apply(message);
    if (this.premove && this.isMyTurn && !this.sent && !this.#reloading) {
      this.#send(this.premove, true);
    }
    this.#changed({ ...message, early });
  }
}
