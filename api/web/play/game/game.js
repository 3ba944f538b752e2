/**
 * @file One lobby or match, kept up to date from the socket. It fires `change`, and draws nothing.
 */
import { sendForJson } from '../../common/api.js';
import { announce } from '../../common/form.js';
import { previewMove } from '../../common/position.js';
import { deadlineIn, startElapsed } from '../clock.js';
import { COMMAND_REFUSALS } from './commands.js';

/** @import { Connection } from '../../client/src/index.js' */
/** @import { Hints, Position } from '../../common/position.js' */
/** @import { Match, Message } from '../types.js' */

const POLL_MS = 5000;

/**
 * Notices that the tab which took our seat has gone, when no `vacated` says so: that misses a
 * socket that is down or on another node, and does not come when the match ends.
 * @param {Game} game one that has just been superseded
 * @param {AbortSignal} signal ends the watch
 */
function watchOtherTab(game, signal) {
  let mayHaveMissed = false;

  async function poll() {
    /** @type {Match} */
    const { status, seats } = await sendForJson(`/v1/matches/${game.id}`);
    const own = seats.find(({ player_id }) => player_id === game.playerId);
    // Only the match's own node says who is connected. In doubt, the tab in view takes the seat.
    const isHeld = own?.connected ?? !(mayHaveMissed && !document.hidden);
    mayHaveMissed &&= own?.connected === undefined;
    if (!signal.aborted && (!own || !isHeld || ['ended', 'closed'].includes(status))) {
      game.reclaim();
    }
  }

  /** @param {Event} event */
  function onChange(event) {
    mayHaveMissed ||= /** @type {CustomEvent} */ (event).detail.type === 'offline';
  }

  const timer = setInterval(() => game.connection.isUp && poll().catch(() => {}), POLL_MS);
  game.addEventListener('change', onChange, { signal });
  signal.addEventListener('abort', () => clearInterval(timer));
}

const ASK_AGAIN_MS = 500;
/** A ready check whose deadline is this near the last one's is the same check, repeated. */
const SAME_CHECK_MS = 2000;
/** A countdown rounds up to the second. */
const ROUNDING_MS = 1000;
const BEFORE_LOADED = ['state', 'lobby', 'error', 'unseated', 'superseded', 'vacated'];
const MOVED_ON = 'The game has moved on.';

/** @param {Match} match */
const playersOf = ({ seats = [] }) => `${seats.map(({ player_id }) => player_id)}`;

export class Game extends EventTarget {
  /** Empty until `loaded`. */
  match = /** @type {Match} */ ({});
  loaded = false;
  /** @type {Hints | undefined} for the present position, once they have come */
  hints;
  #askedForHints = false;
  /** The present socket has attached and caught up. */
  synced = false;
  /** The round trip, as the server measures it. */
  rttMs = 0;
  /** @type {Map<number, number>} by seat, the deadline for coming back */
  absences = new Map();
  /** @type {string | undefined} why the clocks stand */
  pause;
  /** @type {{move: string, ply: number, early: boolean, refused?: boolean} | undefined} until it is accepted or dropped */
  sent;
  /** @type {string | undefined} */
  premove;
  /** @type {{deadline: number, confirmed: boolean} | undefined} */
  check;
  /** @type {number | undefined} while a full lobby waits for its host: until when */
  hostDeadline;
  /** @type {{rtt_ms: number, rtt_max_ms: number} | undefined} */
  link;
  /** @type {string | undefined} the code with which we lost our seat */
  unseated;
  /** `hostsInvitation`, as it was while the player had their seat. */
  hostedInvitation = false;
  superseded = false;
  /** The last event that changed the position. */
  #positionSeq = 0;
  #reloading = false;
  /** The turn's deadline, as if messages took no time. */
  #deadline = 0;
  /** @type {(() => number) | undefined} the ms since the server surely heard from us */
  #sinceHeard;
  #sincePing = startElapsed();
  #overdueTimer = 0;
  /** The number of moves on the board when the premove was chosen. */
  #premovePly = 0;
  #otherTab = new AbortController();
  /** A pause could not be stored, so nothing else can be. */
  #databaseAway = false;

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

  /** As far as we know, which may be out of date. */
  get hasTurn() {
    return this.seat !== undefined && this.seat === this.match.turn && !this.superseded;
  }

  /** A move would be taken now. */
  get isMyTurn() {
    return this.hasTurn && this.synced && !this.pause;
  }

  /** A command would be answered now. */
  get isReachable() {
    return this.synced && !this.#databaseAway;
  }

  /** Our move, while it cannot get through. */
  get waitingMove() {
    return this.isMyTurn && !this.sent?.refused ? undefined : this.sent?.move;
  }

  /** The turn began half a round trip before we heard of it, and our move needs the other half. */
  get deadline() {
    return this.#deadline - this.rttMs / (this.hasTurn ? 1 : 2);
  }

  /** While we are cut off from our seat: the earliest that staying away could lose the game. */
  get returnBy() {
    if (this.synced || this.seat === undefined || !this.#sinceHeard) {
      return undefined;
    }
    const spentMs = this.#sinceHeard() + this.rttMs + ROUNDING_MS;
    const absence = deadlineIn(this.match.reconnect_ms - spentMs);
    return this.hasTurn && !this.pause ? Math.min(absence, this.deadline) : absence;
  }

  /** The player has a private lobby, which waits for them if they are away. */
  get hostsInvitation() {
    const { code, origin, position } = this.match;
    return Boolean(code) && origin === 'lobby' && !position && this.ownSeats[0] === 0;
  }

  /** Nobody else is in it but the computer. */
  get isSolo() {
    return this.match.seats.every((one) => one.computer || one.player_id === this.playerId);
  }

  /**
   * In Fog of War, until the end. A spectator sees from nowhere.
   * @param {Position} position
   */
  fogOver({ pawns }) {
    const around = this.seat === undefined ? null : pawns[this.seat];
    return this.match.mode === 'fog' && this.isLive ? { around } : undefined;
  }

  /** @param {'ready' | 'resign' | 'undo' | 'detach'} type */
  send(type) {
    this.connection.send({ type, id: this.id });
  }

  /** @param {boolean} [ifVacant] another tab that holds the seat keeps it */
  follow(ifVacant) {
    this.connection.follow(this.id, { ifVacant, hints: true });
  }

  confirm() {
    this.check &&= { ...this.check, confirmed: true };
    this.send('ready');
    this.#changed();
  }

  /** For when the player has left it, or gone on to another game. */
  close() {
    this.#otherTab.abort();
    this.connection.forget(this.id);
  }

  /** Takes the seat back from another tab. */
  reclaim() {
    if (this.superseded) {
      this.superseded = false;
      this.#otherTab.abort();
      this.#reload();
      this.#changed();
    }
  }

  /**
   * @param {string} [move] is played as soon as it can be, in place of one that is waiting. None
   *   takes a premove back; a waiting move may have arrived, so it cannot be taken back
   */
  play(move) {
    if (move && this.superseded) {
      announce(`${move} was not played. Press “Play here” first.`);
    } else if (move && this.hasTurn && (!this.sent || this.waitingMove) && !this.#reloading) {
      this.#send(move, false);
    } else {
      this.premove = move;
      this.#premovePly = this.match.moves.length + (this.sent ? 1 : 0);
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

  /** @param {string} move */
  #playPremove(move) {
    // While we were cut off, another tab may have played the turn that it was meant for.
    if (this.match.moves.length - this.#premovePly < this.match.seats.length) {
      this.#send(move, true);
    } else {
      this.premove = undefined;
      announce(`Your premove was dropped. ${MOVED_ON}`);
    }
  }

  /** @param {string} why */
  #drop(why) {
    if (this.sent) {
      const { move, early } = this.sent;
      announce(`${early ? 'Your premove was dropped' : `${move} was not played`}. ${why}`);
      this.sent = this.premove = undefined;
    }
  }

  /** @param {string | undefined} played at the ply of our move */
  #settle(played) {
    // In fog on one device, our own wall is hidden from the next seat.
    if (played === this.sent?.move || played === '?') {
      this.sent = undefined;
    }
    this.#drop(this.isOver ? 'The game is over.' : MOVED_ON);
  }

  /** @param {Message} [message] what it was about */
  #changed(message = { type: 'own' }) {
    this.dispatchEvent(new CustomEvent('change', { detail: message }));
  }

  /**
   * Hints come with the player's turns. Any others cost a request, so only what needs them asks.
   * It does nothing if they have come or are on their way.
   */
  askForHints() {
    if (this.hints || this.#askedForHints || this.#reloading || !this.match.position) {
      return;
    }
    this.#askedForHints = true;
    if (this.seat !== undefined) {
      this.connection.send({ type: 'hints', id: this.id, seat: this.seat });
    } else {
      const take = (/** @type {object} */ hints) => this.receive({ ...hints, type: 'hints' });
      // The preview stands if this fails.
      sendForJson(`/v1/matches/${this.id}/hints`).then(take, () => {});
    }
  }

  /** @param {Message} message one that may carry them */
  #takeHints({ position, paths, effects }) {
    this.#askedForHints = false;
    if (effects) {
      this.hints = { position, paths, effects };
      this.match.position = position;
    }
  }

  #sync() {
    this.synced = true;
    this.#databaseAway = false;
    this.#sinceHeard = this.#sincePing = startElapsed();
  }

  /** @param {Message} ping */
  #pinged({ rtt_ms = this.rttMs }) {
    if (this.synced) {
      // Our answer to this ping may be lost, so absence may count from the one before.
      [this.#sinceHeard, this.#sincePing] = [this.#sincePing, startElapsed()];
    }
    if (rtt_ms !== this.rttMs) {
      this.rttMs = rtt_ms;
      this.#changed();
    }
  }

  #cutOff() {
    this.synced = false;
    clearTimeout(this.#overdueTimer);
    const leftMs = (this.returnBy ?? 0) - performance.now();
    this.#overdueTimer = leftMs > 0 ? setTimeout(() => this.#changed(), leftMs + 1) : 0;
  }

  #supersede() {
    const move = this.sent?.move ?? this.premove;
    if (move) {
      announce(`${move} is no longer waiting, since the game was opened in another tab.`);
    }
    this.sent = this.premove = this.#sinceHeard = undefined;
    this.synced = false;
    this.superseded = true;
    this.#otherTab.abort();
    this.#otherTab = new AbortController();
    watchOtherTab(this, this.#otherTab.signal);
  }

  /**
   * The server asks again on each new socket. Consent carries over only within one check.
   * @param {number} deadline
   */
  #checkBegan(deadline) {
    const last = this.check;
    this.check = { deadline, confirmed: false };
    this.hostDeadline = undefined;
    if (this.isSolo || (last?.confirmed && Math.abs(deadline - last.deadline) < SAME_CHECK_MS)) {
      this.confirm();
    } else if (last?.confirmed) {
      announce('The ready check has begun again. Please confirm again.');
    }
  }

  /** @param {Message} message */
  #load(message) {
    /** @type {Match} */
    const match = message.match;
    const before = this.match;
    const wasSeated = this.ownSeats.length > 0;
    this.#reloading = false;
    this.#sync();
    Object.assign(this, { match, loaded: true });
    this.hostedInvitation ||= this.hostsInvitation && match.status === 'open';
    // The seat was given up elsewhere, or word of why it was lost did not reach us.
    if (wasSeated && this.ownSeats.length === 0) {
      this.unseated ??= 'closed';
    }
    this.#deadline = deadlineIn(match.remaining_ms);
    this.pause = match.status === 'paused' ? (this.pause ?? 'unknown') : undefined;
    if (match.status !== 'readying' || playersOf(match) !== playersOf(before)) {
      if (this.check?.confirmed && match.status === 'readying') {
        announce('The players have changed. Please confirm again.');
      }
      this.check = this.hostDeadline = undefined;
    }
    if (this.sent && (this.sent.ply !== match.moves.length || !this.hasTurn)) {
      this.#settle(match.moves[this.sent.ply]);
    }
    const away = match.seats.filter(({ remaining_ms }) => typeof remaining_ms === 'number');
    this.absences = new Map(away.map((one) => [one.seat, deadlineIn(one.remaining_ms)]));
    if (match.position && !this.hasTurn) {
      match.position.legal_moves = [];
    }
    this.hints = undefined;
    this.#positionSeq = match.seq;
    this.#takeHints(message);
  }

  /** @param {Message} event */
  #moved(event) {
    const { seq, ply, seat, move, seen, bank_ms, turn } = event;
    const { match } = this;
    if (this.#reloading) {
      return; // the state that we have asked for will have it
    }
    const arrives = match.position.goals[seat].includes(move);
    match.moves[ply] = move;
    match.seats[seat].bank_ms = bank_ms;
    match.position = previewMove(match.position, seat, move, seen);
    this.#settle(move);
    this.hints = undefined;
    this.#positionSeq = seq;
    this.#takeHints(event);
    if (match.mode === 'fog' && this.ownSeats.length > 1) {
      this.#reload();
    } else if (arrives && turn !== null) {
      // A flag was picked up, which a preview does not show.
      this.askForHints();
    }
  }

  /** For a change that cannot be previewed. */
  #reload() {
    this.#reloading = true;
    this.follow();
  }

  /** @param {Message} event */
  #ended({ result, settlement, forfeited_by }) {
    Object.assign(this.match, { status: 'ended', turn: null, result, settlement, forfeited_by });
    this.#settle(undefined);
    this.premove = this.pause = undefined;
    this.absences.clear();
    // The fog lifts, and a state that we had asked for may no longer come.
    if (this.match.mode === 'fog' || this.#reloading) {
      const lift = (/** @type {Match} */ match) => this.receive({ type: 'state', match });
      sendForJson(`/v1/matches/${this.id}`).then(lift, () => {});
    }
  }

  /** @param {Message} error */
  #refused({ code, detail, ply, retrying }) {
    if (ply !== undefined) {
      if (this.sent && retrying) {
        this.sent.refused = true;
      } else if (ply === this.sent?.ply) {
        this.#drop(code === 'stale_ply' ? MOVED_ON : detail);
      }
    } else if (code === 'rate_limited') {
      setTimeout(() => {
        this.#askedForHints = false;
        this.#changed();
      }, ASK_AGAIN_MS);
    } else if (['not_seated', 'lobby_closed', 'not_found'].includes(code) && !this.isLive) {
      this.unseated ??= this.isOver ? undefined : 'closed';
    } else if (this.check?.confirmed && COMMAND_REFUSALS.includes(code)) {
      this.check = { ...this.check, confirmed: false };
      announce('Your confirmation was not taken. Please confirm again.');
    }
  }

  /** @param {Message} message */
  #apply(message) {
    const { type, seat, remaining_ms } = message;
    switch (type) {
      case 'state':
      case 'lobby':
        return this.#load(message);
      case 'ready_check':
        return this.#checkBegan(deadlineIn(remaining_ms));
      case 'awaiting_host':
        this.check = undefined;
        return (this.hostDeadline = deadlineIn(remaining_ms));
      case 'connection':
        this.rttMs ||= message.rtt_ms;
        return (this.link = { rtt_ms: message.rtt_ms, rtt_max_ms: message.rtt_max_ms });
      case 'unseated':
        return message.player_id === this.playerId && (this.unseated = message.code);
      case 'moved':
        return this.#moved(message);
      case 'undone':
        this.#drop(MOVED_ON);
        this.premove = undefined;
        return this.#reload();
      case 'started':
      case 'eliminated':
        return this.#reload();
      case 'synced':
        this.#sync();
        this.match.status = message.status;
        this.pause = message.status === 'paused' ? (this.pause ?? 'unknown') : undefined;
        // Whoever is still away is announced next.
        this.absences.clear();
        return this.#takeHints(message);
      case 'presence':
        return typeof remaining_ms === 'number'
          ? this.absences.set(seat, deadlineIn(remaining_ms))
          : this.absences.delete(seat);
      case 'paused':
        this.#databaseAway = message.seq === undefined;
        return (this.pause = message.cause);
      case 'resumed':
        this.match.status = 'playing';
        this.pause = undefined;
        this.#databaseAway = false;
        return this.#takeHints(message);
      case 'hints':
        if (message.seq >= this.#positionSeq && message.ply === this.match.moves.length) {
          this.#takeHints(message);
        }
        return undefined;
      case 'ended':
        return this.#ended(message);
      case 'superseded':
        return this.#supersede();
      case 'vacated':
        return this.reclaim();
      case 'offline':
      case 'redirect':
        return this.#cutOff();
      default:
        return type === 'error' && this.#refused(message);
    }
  }

  /** @param {Message} message */
  receive(message) {
    const { type, seq, turn, remaining_ms } = message;
    if (type === 'ping') {
      this.#pinged(message);
      return;
    }
    if (!this.loaded && !BEFORE_LOADED.includes(type)) {
      return;
    }
    if (type !== 'hints' && turn !== undefined) {
      Object.assign(this.match, { turn, remaining_ms, seq: seq ?? this.match.seq });
      this.#deadline = deadlineIn(remaining_ms);
    }
    this.#apply(message);
    if (this.seat === undefined) {
      this.premove = undefined;
    }
    if (this.premove && this.hasTurn && this.synced && !this.sent && !this.#reloading) {
      this.#playPremove(this.premove);
    }
    this.#changed(message);
  }
}
