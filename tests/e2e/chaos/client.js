/**
 * @file One seat of one match, played by a well-behaved client. It moves in good time, reconnects
 * to any node, follows redirects, resumes by seq and resends a move that got no answer. It sends a
 * refused move again only when told that play has resumed.
 */
import WebSocket from 'ws';

const SILENCE_MS = 12_000;
const HANDSHAKE_MS = 2000;
const RECONNECT_MS = [100, 400];
const THINK_MS = [100, 900];

/** Refusals that faults bring about. Any other is the server's mistake, or ours. */
const EXPECTED = ['not_playing', 'not_attached', 'no_ready_check', 'unavailable', 'busy'];
const UNSEATED = ['not_seated', 'lobby_closed'];

export class Client {
  /** Every event with a seq and every `state`, as they came. */
  heard = [];
  /** Refusals that no fault explains. */
  surprises = [];
  seat = null;
  /** Resolves to true at the match's end, and to false if the lobby was given up. */
  done = new Promise((resolve) => (this.resolve = resolve));

  #seq = 0;
  #ply = 0;
  #turn = null;
  #status = 'open';
  #attached = false;
  #unanswered = null;
  #ws;
  #thinking;
  #watchdog;

  /**
   * @param {{id: string, moves: string[]}} game whoever is to move after the last move resigns
   * @param {{id: string, token: string}} player
   * @param {import('../support/node.js').Node[]} nodes
   * @param {import('./dice.js').Dice} dice
   */
  constructor(game, player, nodes, dice) {
    Object.assign(this, { game, player, nodes, dice });
    this.#connect();
  }

  get inPlay() {
    return this.#attached && this.#status === 'playing';
  }

  stop(ended = false) {
    this.#hangUp();
    this.resolve(ended);
  }

  #connect(url = this.dice.pick(this.nodes).socketUrl) {
    this.#hangUp();
    const ws = (this.#ws = new WebSocket(url, { handshakeTimeout: HANDSHAKE_MS }));
    this.#watchdog = setTimeout(() => this.#connect(), SILENCE_MS);
    ws.on('error', () => {}); // 'close' follows
    ws.on('open', () => ws.send(JSON.stringify({ type: 'auth', token: this.player.token })));
    ws.on('message', (data) => ws === this.#ws && this.#receive(JSON.parse(data)));
    ws.on('close', () => {
      if (ws === this.#ws) {
        this.#hangUp();
        this.#watchdog = setTimeout(() => this.#connect(), this.dice.between(...RECONNECT_MS));
      }
    });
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
      case 'welcome':
        return this.#send('attach', { after: this.#seq || undefined });
      case 'ping':
        return this.#send('pong', { id: undefined, n: message.n });
      case 'ready_check':
        return this.#send('ready');
      case 'state':
        return this.#onState(message.match);
      case 'synced':
        return this.#onAttached();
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
    } else if (!EXPECTED.includes(error.code)) {
      this.surprises.push(error);
    }
  }

  #onState({ seq, status, seats, moves, turn, result, settlement }) {
    this.heard.push({ type: 'state', seq, moves, result, settlement });
    this.#takeSeat(seats);
    [this.#seq, this.#status, this.#ply, this.#turn] = [seq, status, moves.length, turn];
    return result ? this.stop(true) : this.#onAttached();
  }

  #takeSeat(seats) {
    this.seat = seats.find(({ player_id }) => player_id === this.player.id).seat;
  }

  #onAttached() {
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
    this.#status = event.type === 'paused' ? 'paused' : 'playing';
    if (event.type === 'started') {
      this.#takeSeat(event.seats);
    } else if (event.type === 'moved') {
      this.#ply = event.ply + 1;
      this.#unanswered = null;
    }
    return event.type === 'ended' ? this.stop(true) : this.#think();
  }

  #think() {
    clearTimeout(this.#thinking);
    if (this.inPlay && this.#turn === this.seat) {
      this.#thinking = setTimeout(() => this.#move(), this.dice.between(...THINK_MS));
    }
  }

  #move() {
    const move = this.game.moves[this.#ply];
    if (move === undefined) {
      this.#send('resign');
    } else {
      this.#unanswered = { ply: this.#ply, move };
      this.#send('move', this.#unanswered);
    }
  }
}
