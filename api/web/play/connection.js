/**
 * @file A Barricade socket that stays up. It needs only a WebSocket, so any client can start from it.
 *
 *     const connection = new Connection('ws://127.0.0.1:8080/v1/ws', token, console.log);
 *     connection.follow('m_1');
 *     connection.move('m_1', 0, 'e2');
 *
 * It answers pings, follows redirects, and reconnects. `hear` gets each event once and in order, and
 * `{type: 'offline'}` when the socket is lost or `{type: 'signed_out'}` when the token is.
 */

/** In a live match the server speaks every 5 s, and otherwise every 30 s. */
const QUIET_IN_MATCH_MS = 12_000;
const QUIET_IDLE_MS = 45_000;
const RETRY_FIRST_MS = 200;
const RETRY_MAX_MS = 3000;
const CLOSE_UNAUTHORIZED = 4401;
const NOTHING_TO_FOLLOW = ['not_found', 'not_seated', 'lobby_closed', 'damaged_match'];

/** @typedef {{type: string} & Record<string, any>} Message */

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<string, number>} the last seq of each match that we follow, or 0 */
  #followed = new Map();
  /** @type {Message | undefined} our move, until it is accepted or refused */
  #unanswered;
  #failures = 0;
  #timer = 0;

  /**
   * @param {string} url of any node, or of a balancer
   * @param {string} token
   * @param {(message: Message) => void} hear
   */
  constructor(url, token, hear) {
    this.url = url;
    this.token = token;
    this.hear = hear;
    this.#open(url);
  }

  /** @param {Message} message is dropped while offline, so send again after `welcome` what matters */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify(message));
    }
  }

  /** @param {string} id gets a `state`, and then its events until it ends */
  follow(id) {
    this.#followed.set(id, 0);
    this.send({ type: 'attach', id });
    if (this.#socket) {
      this.#watch();
    }
  }

  /** @param {string} id */
  forget(id) {
    this.#followed.delete(id);
  }

  /**
   * Safe to lose: it is sent again after a reconnection, and `ply` keeps it from counting twice.
   * @param {string} id
   * @param {number} ply
   * @param {string} move
   */
  move(id, ply, move) {
    this.#unanswered = { type: 'move', id, ply, move };
    this.send(this.#unanswered);
  }

  close() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = undefined;
    }
  }

  /** @param {string} url */
  #open(url) {
    this.close();
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code }) => this.#lost(code);
    this.#socket.onopen = () => {
      this.send({ type: 'auth', token: this.token });
      this.#followed.forEach((seq, id) =>
        this.send({ type: 'attach', id, after: seq || undefined }),
      );
    };
    this.#watch(QUIET_IN_MATCH_MS);
  }

  /** A dead link may never close by itself. */
  #watch(quietMs = this.#followed.size > 0 ? QUIET_IN_MATCH_MS : QUIET_IDLE_MS) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lost(), quietMs);
  }

  /** @param {number} [code] */
  #lost(code) {
    this.close();
    if (code === CLOSE_UNAUTHORIZED) {
      this.hear({ type: 'signed_out' });
      return;
    }
    // To the first address, since the node that we were sent to may be gone. At a random time, so
    // that all its players do not come back at once.
    const waitMs = Math.min(RETRY_MAX_MS, RETRY_FIRST_MS * 2 ** this.#failures++);
    this.#timer = setTimeout(() => this.#open(this.url), waitMs * (0.5 + Math.random() / 2));
    this.hear({ type: 'offline' });
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === 'redirect') {
      this.#open(message.socket_url);
      return;
    }
    if (message.type === 'ping') {
      this.send({ type: 'pong', n: message.n });
    } else if (message.type === 'welcome') {
      this.#failures = 0;
    }
    this.#settleMove(message);
    const isNews = this.#keepPlace(message);
    this.#watch();
    if (isNews) {
      this.hear(message);
    }
  }

  /** @param {Message} message */
  #settleMove({ type, id, ply, match, status = match?.status }) {
    const own = this.#unanswered;
    if (own === undefined || own.id !== id) {
      return;
    }
    if (ply === own.ply && ['moved', 'error'].includes(type)) {
      this.#unanswered = undefined;
    } else if (type === 'resumed' || (['state', 'synced'].includes(type) && status === 'playing')) {
      this.send(own);
    }
  }

  /** @param {Message} message false for an event that we have had */
  #keepPlace({ type, id, seq, code, match, status = match?.status }) {
    const last = this.#followed.get(id);
    // Hints name the seq that they are for, and are no event.
    const isEvent = seq !== undefined && type !== 'hints';
    if (last === undefined || (isEvent && seq <= last)) {
      return !isEvent;
    }
    this.#followed.set(id, type === 'state' ? match.seq : isEvent ? seq : last);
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
