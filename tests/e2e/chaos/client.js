/**
 * @file One seat of one match, played by a well-behaved client. It moves in good time, reconnects
 * to any node, follows redirects, resumes by seq and resends a move that got no answer. It sends a
 * refused move again only when told that play has resumed.
 */
import WebSocket from 'ws';

const SILENCE_MS = 12_000;
const HANDSHAKE_MS = 2000;
const RECONNECT_MS = [100, 400];

/** Refusals that faults bring about. Any other is the server's mistake, or ours. */
const EXPECTED = ['not_playing', 'not_attached', 'no_ready_check', 'unavailable', 'busy'];
const UNSEATED = ['not_seated', 'lobby_closed'];

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {(client: Client) => string[]} movesOf whoever is to move after the last move resigns
 * @property {boolean} endsInGoal
 * @property {(client: Client) => void} takeTurn calls `moveIn` or `stall`
 */

export class Client {
  /** Every event with a seq and every `state`, as they came. */
  heard = [];
  /** Refusals that no fault explains. */
  surprises = [];
  /** @type {import('./check.js').Decision[]} */
  decisions = [];
  seat = null;
  ply = 0;
  /** Resolves to true at the match's end, and to false if the lobby was given up. */
  done = new Promise((resolve) => (this.resolve = resolve));

  #seq = 0;
  #deadline = 0;
  #stalledAt = null;
  #heldBack = false;
  #turn = null;
  #status = 'open';
  #attached = false;
  #unanswered = null;
  #ws;
  #thinking;
  #watchdog;

  /**
   * @param {Game} game
   * @param {{id: string, token: string, from: string, selfish?: boolean}} player
   * @param {{nodes: import('../support/node.js').Node[], cutOff: Set<string>}} context
   *   `cutOff` has the addresses of the nodes that cannot be reached
   * @param {import('../support/rng.js').Rng} rng
   */
  constructor(game, player, { nodes, cutOff }, rng) {
    Object.assign(this, { game, player, nodes, cutOff, rng });
    this.#connect();
  }

  get inPlay() {
    return this.#attached && this.#status === 'playing';
  }

  get toMove() {
    return this.inPlay && this.#turn === this.seat;
  }

  get remainingMs() {
    return this.#deadline - Date.now();
  }

  /** Of the node that it has a socket to, if any. */
  get address() {
    return this.#ws && new URL(this.#ws.url).host;
  }

  /** With `reconnect`, the move goes out on a new socket, right behind `auth` and `attach`. */
  moveIn(ms, { reconnect = false } = {}) {
    this.#heldBack ||= ms > this.remainingMs / 2;
    clearTimeout(this.#thinking);
    const move = () => (reconnect ? this.#connect(this.#ws.url, { hurry: true }) : this.#move());
    this.#thinking = setTimeout(move, ms);
  }

  /** Lets this turn run out. */
  stall() {
    this.#stalledAt = this.#seq;
    this.decisions.push({ reason: 'timeout', seq: this.#seq, at: this.#deadline });
  }

  /** Loses its socket, and tries again soon. */
  drop() {
    this.#hangUp();
    this.#watchdog = setTimeout(() => this.#connect(), this.rng.between(...RECONNECT_MS));
  }

  stop(ended = false) {
    this.#hangUp();
    this.resolve(ended);
  }

  #connect(url = this.rng.pick(this.nodes).socketUrl, { hurry = false } = {}) {
    if (this.cutOff.has(new URL(url).host)) {
      return this.drop();
    }
    this.#hangUp();
    const options = { handshakeTimeout: HANDSHAKE_MS, localAddress: this.player.from };
    const ws = (this.#ws = new WebSocket(url, options));
    this.#watchdog = setTimeout(() => this.#connect(), SILENCE_MS);
    ws.on('error', () => {}); // 'close' follows
    ws.on('open', () => {
      ws.send(JSON.stringify({ type: 'auth', token: this.player.token }));
      this.#send('attach', { after: this.#seq || undefined });
      if (hurry) {
        this.#move();
      }
    });
    ws.on('message', (data) => ws === this.#ws && this.#receive(JSON.parse(data)));
    ws.on('close', () => ws === this.#ws && this.drop());
  }

  #hangUp() {
    clearTimeout(this.#watchdog);
    clearTimeout(this.#thinking);
    this.#ws?.terminate();
    this.#ws = null;
    this.#attached = false;
  }

  #send(type, fields) {
    this.#ws.send(JSON.stringify({ type, id: this.game.id, ...fields }));
  }

  #receive(message) {
    this.#watchdog.refresh();
    if ('seq' in message) {
      return this.#onEvent(message);
    }
    switch (message.type) {
      case 'ping':
        return this.#send('pong', { id: undefined, n: message.n });
      case 'ready_check':
        return this.#send('ready');
      case 'state':
        return this.#onState(message.match);
      case 'synced':
        return this.#onAttached(message.remaining_ms);
      case 'redirect':
        return this.#connect(message.socket_url);
      case 'superseded':
        // A node that wakes can read the attach of a socket that we gave up on.
        return this.#connect();
      case 'unseated':
        return this.stop();
      case 'error':
        return this.#onError(message);
    }
  }

  #onError(error) {
    if (UNSEATED.includes(error.code) && this.#seq === 0) {
      this.stop();
    } else if (error.code === 'rate_limited' && this.player.selfish) {
      this.drop();
    } else if (!EXPECTED.includes(error.code)) {
      this.surprises.push(error);
    }
  }

  #onState({ seq, status, seats, moves, turn, remaining_ms, result, settlement }) {
    this.heard.push({ type: 'state', seq, moves, result, settlement });
    this.#takeSeat(seats);
    [this.#seq, this.#status, this.ply, this.#turn] = [seq, status, moves.length, turn];
    return result ? this.stop(true) : this.#onAttached(remaining_ms);
  }

  #takeSeat(seats) {
    this.seat = seats.find(({ player_id }) => player_id === this.player.id).seat;
  }

  #onAttached(remainingMs) {
    this.#deadline = Date.now() + remainingMs;
    this.#attached = true;
    if (this.#unanswered) {
      this.#send('move', this.#unanswered);
    }
    this.#think();
  }

  #onEvent(event) {
    this.heard.push(event);
    if (event.seq <= this.#seq) {
      return;
    }
    this.#seq = event.seq;
    this.#turn = event.turn;
    this.#deadline = Date.now() + event.remaining_ms;
    this.#status = event.type === 'paused' ? 'paused' : 'playing';
    if (event.type === 'started') {
      this.#takeSeat(event.seats);
    } else if (event.type === 'moved') {
      this.ply = event.ply + 1;
      this.#unanswered = null;
    }
    return event.type === 'ended' ? this.stop(true) : this.#think();
  }

  #think() {
    clearTimeout(this.#thinking);
    if (this.toMove && this.#stalledAt !== this.#seq) {
      this.game.takeTurn(this);
    }
  }

  #move() {
    const moves = this.game.movesOf(this);
    const move = moves[this.ply];
    if (move === undefined) {
      return this.#send('resign');
    }
    this.#unanswered = { ply: this.ply, move };
    this.#send('move', this.#unanswered);
    if (this.game.endsInGoal && this.ply === moves.length - 1) {
      this.decisions.push({
        reason: 'goal',
        seq: this.#seq,
        at: Date.now(),
        heldBack: this.#heldBack,
      });
    }
  }
}
