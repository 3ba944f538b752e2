/**
 * @file A Barricade socket that stays up. It answers pings, follows redirects, and reconnects.
 * `onMessage` gets each event once and in order.
 */
import { platform } from './platform.js';

/** @import { Schemas } from '../types/openapi.js' */

/**
 * Follows the message that brought these hints, if a move would be taken now and none is on its
 * way. It may come again for one `ply`, as after a reconnection.
 * @typedef {{type: 'your_turn', id: string, ply: number, seat: number}
 *   & Pick<Schemas['Hints'], 'position' | 'paths' | 'effects'>} YourTurn
 */
/**
 * What the server sends, and `offline` when the socket is lost or `signed_out` when the token is.
 * An `error` has `retrying: true` if it refuses a move that will be sent again.
 * @typedef {Exclude<Schemas['ServerMessage'], {type: 'error'}>
 *   | (Schemas['ErrorMessage'] & {retrying: boolean})
 *   | YourTurn
 *   | {type: 'offline'}
 *   | {type: 'signed_out'}} Message
 */

/** In a live match the server speaks every 5 s, and otherwise every 30 s. */
const QUIET_IN_MATCH_MS = 12_000;
const QUIET_IDLE_MS = 45_000;
/** A command that meets silence for this long has the link probed, and a probe gets as long again. */
const ANSWER_MS = 3000;
const RESEND_MS = 1000;
const RETRY_FIRST_MS = 200;
const RETRY_MAX_MS = 3000;
const OPEN = 1;
const CLOSE_UNAUTHORIZED = 4401;
const NOTHING_TO_FOLLOW = ['not_found', 'not_seated', 'lobby_closed', 'damaged_match'];
/** Refusals that say nothing against the message itself. */
const TEMPORARY = ['not_playing', 'not_attached', 'rate_limited', 'backlog', 'busy', 'unavailable'];

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {'opening' | 'up' | 'awaiting' | 'probing'} */
  #link = 'opening';
  /**
   * The matches that we follow. `seq` is the last, or 0. `status` is absent until this socket is told.
   * @type {Map<string, {seq: number, ply: number, status?: string, ifVacant?: boolean, hints?: boolean}>}
   */
  #followed = new Map();
  /** @type {{id: string, ply: number, move: string} | undefined} until it is accepted or cannot be */
  #move;
  #moveInFlight = false;
  /** @type {string | undefined} the last that was subscribed to */
  #topic;
  #failures = 0;
  #timer = 0;
  #resendTimer = 0;

  /**
   * @param {string} url of any node, or of a balancer
   * @param {string} token
   * @param {(message: Message) => void} onMessage
   */
  constructor(url, token, onMessage) {
    this.url = url;
    this.token = token;
    this.onMessage = onMessage;
    this.#open(url);
  }

  /** The server has answered on the present socket. */
  get isUp() {
    return this.#link !== 'opening';
  }

  /** @param {Schemas['ClientMessage']} message is dropped while offline, so send again after `welcome` what matters */
  send(message) {
    if (this.#socket?.readyState !== OPEN) {
      return;
    }
    this.#socket.send(JSON.stringify(message));
    if (message.type === 'subscribe') {
      this.#topic = message.topic;
    } else if (['move', 'resign', 'undo', 'ready'].includes(message.type) && this.#link === 'up') {
      this.#link = 'awaiting';
      this.#after(ANSWER_MS, () => this.#probe());
    }
  }

  /**
   * @param {string} id gets a `state`, and then its events until it ends
   * @param {object} [options]
   * @param {boolean} [options.ifVacant] gets `superseded` instead if another socket holds the seat
   * @param {boolean} [options.hints] gets hints with each of its turns, and `your_turn`
   */
  follow(id, { ifVacant, hints } = {}) {
    this.#followed.set(id, { seq: 0, ply: 0, ifVacant, hints });
    this.#attach(id);
    if (this.#link === 'up') {
      this.#watch();
    }
  }

  /** @param {string} id */
  forget(id) {
    this.#followed.delete(id);
    if (this.#move?.id === id) {
      this.#move = undefined;
    }
  }

  /** @param {string} id */
  follows(id) {
    return this.#followed.has(id);
  }

  /** @param {string} id counts us as away, until we follow it again */
  stepAway(id) {
    if (this.follows(id)) {
      this.forget(id);
      this.#open(this.url);
    }
  }

  /**
   * Safe to lose: it is sent again after a reconnection, a pause or a temporary refusal, and `ply`
   * keeps it from counting twice, or in a later position.
   * @param {string} id of a match that we follow
   * @param {number} ply
   * @param {string} move
   */
  move(id, ply, move) {
    this.#move = { id, ply, move };
    this.#moveInFlight = false;
    this.#sendMove();
  }

  /** For when the device has slept or changed networks: reconnects now, unless the socket answers. */
  check() {
    if (this.#socket?.readyState !== OPEN) {
      this.#failures = 0;
      if (this.isUp) {
        this.#lost();
      }
      this.#open(this.url);
    } else if (['up', 'awaiting'].includes(this.#link)) {
      this.#probe();
      // Our clock may have stood still, so we ask for the match's.
      this.#followed.forEach(({ status }, id) => status === 'playing' && this.#attach(id));
    }
  }

  /** Ends the socket, and does not reconnect. */
  close() {
    clearTimeout(this.#timer);
    clearTimeout(this.#resendTimer);
    this.#link = 'opening';
    this.#moveInFlight = false;
    this.#followed.forEach((match) => (match.status = undefined));
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = undefined;
    }
  }

  /** @param {string} url */
  #open(url) {
    this.close();
    this.#socket = new platform.WebSocket(url);
    // A close follows each error, and in Node one without a listener would end the process.
    this.#socket.onerror = () => {};
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code }) => this.#lost(code);
    // Nothing waits for `welcome`, since a move counts from when it arrives.
    this.#socket.onopen = () => {
      this.send({ type: 'auth', token: this.token });
      this.#resend();
    };
    this.#watch(QUIET_IN_MATCH_MS);
  }

  /** @param {string} id */
  #attach(id) {
    const { seq, ifVacant, hints } = this.#followed.get(id) ?? {};
    const after = seq || undefined;
    this.send({ type: 'attach', id, after, if_vacant: ifVacant || undefined, hints });
  }

  #sendMove() {
    const move = this.#move;
    const isOpen = this.#socket?.readyState === OPEN;
    if (move && isOpen && !this.#moveInFlight && this.#followed.get(move.id)?.status !== 'paused') {
      this.#moveInFlight = true;
      this.send({ type: 'move', ...move });
    }
  }

  /** Sends what this socket has yet to get through. */
  #resend() {
    this.#followed.forEach(({ status }, id) => status === undefined && this.#attach(id));
    this.#sendMove();
  }

  /**
   * @param {number} ms
   * @param {() => void} act
   */
  #after(ms, act) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, ms);
  }

  /** A dead link may never close by itself. */
  #watch(quietMs = this.#followed.size > 0 ? QUIET_IN_MATCH_MS : QUIET_IDLE_MS) {
    this.#after(quietMs, () => this.#lost());
  }

  /** Leaving a topic that we are not on changes nothing, and is answered without the database. */
  #probe() {
    this.#link = 'probing';
    this.send({ type: 'unsubscribe', topic: this.#topic === 'arena' ? 'lobbies' : 'arena' });
    this.#watch(ANSWER_MS);
  }

  /** @param {number} [code] */
  #lost(code) {
    this.close();
    if (code === CLOSE_UNAUTHORIZED) {
      this.onMessage({ type: 'signed_out' });
      return;
    }
    // To the first address, since the node that we were sent to may be gone. At a random time, so
    // that all its players do not come back at once.
    const waitMs = Math.min(RETRY_MAX_MS, RETRY_FIRST_MS * 2 ** this.#failures++);
    this.#after(waitMs * (0.5 + Math.random() / 2), () => this.#open(this.url));
    this.onMessage({ type: 'offline' });
  }

  /** @param {Schemas['ServerMessage']} message */
  #receive(message) {
    if (message.type === 'redirect') {
      this.#open(message.socket_url);
      this.onMessage(message);
      return;
    }
    this.#link = 'up';
    if (message.type === 'ping') {
      this.send({ type: 'pong', n: message.n });
    } else if (message.type === 'welcome') {
      this.#failures = 0;
    }
    const isNews = this.#keepPlace(message);
    this.#watch();
    if (message.type === 'error') {
      this.onMessage({ ...message, retrying: this.#refused(message) });
    } else {
      this.#settleMove(message);
      if (isNews) {
        this.onMessage(message);
        this.#tellTurn(message);
      }
    }
  }

  /** @param {Record<string, any>} message a replayed event's turn may be over, so `synced` tells */
  #tellTurn({ type, id, match, turn = match?.turn, position, paths, effects }) {
    const known = this.#followed.get(id);
    const hasMoved = this.#move?.id === id && this.#move?.ply === known?.ply;
    if (effects && type !== 'hints' && known?.status === 'playing' && !hasMoved) {
      const { ply } = known;
      this.onMessage({ type: 'your_turn', id, ply, seat: turn, position, paths, effects });
    }
  }

  /** @param {Record<string, any>} error true if it refuses our move, which is kept */
  #refused({ id, ply, code }) {
    const match = this.#followed.get(id);
    const isOfMove = ply !== undefined && ply === this.#move?.ply && id === this.#move?.id;
    const isTemporary = match !== undefined && TEMPORARY.includes(code);
    if (isOfMove) {
      this.#moveInFlight = false;
      this.#move = isTemporary ? this.#move : undefined;
    }
    if (isTemporary) {
      match.status = code === 'not_attached' ? undefined : match.status;
      clearTimeout(this.#resendTimer);
      this.#resendTimer = setTimeout(() => this.#resend(), RESEND_MS);
    }
    return isOfMove && isTemporary;
  }

  /** @param {Record<string, any>} message */
  #settleMove({ type, id, ply }) {
    if (this.#move === undefined || this.#move.id !== id) {
      return;
    }
    if (type === 'undone' || (type === 'moved' && ply >= this.#move.ply)) {
      this.#move = undefined;
    } else if (['state', 'synced', 'resumed'].includes(type)) {
      // A move that was on its way as the match changed nodes may never be answered.
      this.#moveInFlight &&= type !== 'resumed';
      this.#sendMove();
    }
  }

  /** @param {Record<string, any>} message false for an event that we have had */
  #keepPlace({ type, id, seq, ply, code, match, status = match?.status }) {
    const known = this.#followed.get(id);
    // Hints name the seq that they are for, and are no event.
    const isEvent = seq !== undefined && type !== 'hints';
    if (known === undefined || (isEvent && seq <= known.seq)) {
      return !isEvent;
    }
    known.seq = type === 'state' ? match.seq : isEvent ? seq : known.seq;
    known.ply =
      type === 'moved' ? ply + 1 : type === 'undone' ? ply : (match?.moves.length ?? known.ply);
    if (['state', 'synced'].includes(type)) {
      known.status = status;
      // The seat is ours, and a socket that still holds it after a cut is our own.
      known.ifVacant = false;
    } else if (known.status && ['started', 'paused', 'resumed'].includes(type)) {
      known.status = type === 'paused' ? 'paused' : 'playing';
    }
    if (
      ['ended', 'superseded'].includes(type) ||
      ['ended', 'closed'].includes(status) ||
      (type === 'error' && NOTHING_TO_FOLLOW.includes(code))
    ) {
      this.forget(id);
    }
    return true;
  }
}
