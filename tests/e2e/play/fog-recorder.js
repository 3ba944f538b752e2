/** @file Plays one game of a FogGamePair, and writes down all that an observer and a spectator get. */
import assert from 'node:assert/strict';

import { ROUTES } from '../accounts/routes.js';
import { OPENAPI_TEXT } from '../support/contract.js';
import { Match } from '../support/match.js';
import { HALF, isWall } from './fog-game-pair.js';
import { isAnswerOrEvent } from '../support/socket.js';

/** Every route and message is tried, a new one too, unless it is listed here. */
const ROUTES_LEFT_OUT = /^\/v1\/(ws|openapi\.json|me\/close|matches|puzzles\b.*)$/;
const MESSAGES_TRIED_APART = ['auth', 'pong', 'attach', 'move', 'resign', 'hints', 'subscribe'];

const OPEN_ROUTES = ROUTES.filter(
  ({ path, access }) =>
    access.some((who) => ['player', 'public', 'probe', 'sign_in', 'sandbox'].includes(who)) &&
    !ROUTES_LEFT_OUT.test(path),
);
const OTHER_MESSAGES = Object.keys(
  JSON.parse(OPENAPI_TEXT).components.schemas.ClientMessage.discriminator.mapping,
).filter((type) => !MESSAGES_TRIED_APART.includes(type));

/** The length of a reply follows from its body, in which ids and times vary. */
const VARYING_HEADERS = ['date', 'x-request-id', 'content-length'];

export class FogRecorder {
  /** What came over REST, in order. */
  #replies = [];
  /** The observer's sockets, each with the part of its messages that counts. */
  #stretches = [];
  #keys = 0;

  /** @param {import('./fog-game-pair.js').FogGamePair} games */
  static async start(sandbox, games, which, terms) {
    const [spectator, ...players] = await sandbox.players(games.format === 'four' ? 5 : 3);
    const { id } = await players[0].host({ ...terms, mode: 'fog', format: games.format });
    for (const player of players) {
      await (player === players[0] || player.join({ id }));
      await player.attach(id);
    }
    await Promise.all(players.map(({ socket }) => socket.next('ready_check')));
    const match = await Match.confirm(id, players);
    const line = games.lines[which];
    const observer = match.seats[games.observer];
    const recorder = Object.assign(new FogRecorder(), {
      sandbox,
      games,
      line,
      match,
      spectator,
      observer,
    });
    spectator.socket = await spectator.connect();
    // What came before depends on the draw for seats.
    recorder.#listen(({ messages }) => messages.findIndex(({ type }) => type === 'started') + 1);
    return recorder;
  }

  get #viewers() {
    return [this.observer, this.spectator].filter(Boolean);
  }

  #listen(start = () => 0) {
    this.#stretches.push(...this.#viewers.map(({ socket }) => ({ socket, from: start(socket) })));
  }

  /** Keeps the order in which a stopping node closes its sockets out of the record. */
  stopListening() {
    this.#stretches.forEach((stretch) => (stretch.to ??= stretch.socket.messages.length));
  }

  #everyone(type, fields) {
    return Promise.all(this.match.seats.map(({ socket }) => socket.next(type, fields)));
  }

  async #ask(player, message, answers) {
    player.socket.sendRaw({ id: this.match.id, ...message });
    return player.socket.next(answers);
  }

  async #call(player, method, path, options) {
    const target = path
      .replace('{id}', this.match.id)
      .replace('{player_id}', this.match.seats[0].id)
      .replace(/\{\w+\}/, 'unknown');
    const { status, headers, text } = await player.request(method, target, options);
    VARYING_HEADERS.forEach((name) => delete headers[name]);
    this.#replies.push(`${method} ${path}: ${status} ${JSON.stringify(headers)} ${text}`);
  }

  /** Plays on until `count` moves are made. */
  async playTo(count) {
    const { match, games, observer } = this;
    for (; match.ply < count; match.ply++) {
      const { ply } = match;
      const mover = match.seats[games.seatAt(ply)];
      if (mover === observer) {
        await this.#tryRefusedMoves();
      }
      match.send(this.line[ply], { socket: mover.socket });
      await this.#everyone('moved', { ply });
      if (ply + 1 === HALF && games.quitter !== undefined) {
        match.seats[games.quitter].socket.send({ type: 'resign', id: match.id });
        await this.#everyone('eliminated');
      }
      if (observer) {
        const { position } = await this.#ask(observer, { type: 'hints' }, 'hints');
        const known = (move, at) => at <= ply && isWall(move) && games.sees(move, at, ply + 1);
        assert.deepEqual(position.walls, this.line.filter(known).sort());
      }
    }
  }

  async #tryRefusedMoves() {
    const { ply } = this.match;
    for (const move of [...(await this.games.refusedAt(ply)), '-', '?', 'xa1h']) {
      await this.#ask(this.observer, { type: 'move', ply, move }, 'error');
    }
  }

  /** After a restart. The seat to move comes last, since that resumes the match. */
  async comeBack() {
    const { id, seats, ply } = this.match;
    const mover = seats[this.games.seatAt(ply)];
    for (const player of [...seats.filter((other) => other !== mover), mover]) {
      await player.attach(id);
    }
    this.spectator.socket = await this.spectator.connect();
    this.#listen();
    await this.#everyone('resumed');
  }

  async lookEverywhere() {
    for (const viewer of this.#viewers) {
      await this.#tryRoutes(viewer);
      await this.#tryMessages(viewer);
    }
  }

  async #tryRoutes(viewer) {
    for (const { method, path } of OPEN_ROUTES) {
      const { username } = viewer;
      const caller = path === '/v1/sign-out' ? await this.sandbox.player({ username }) : viewer;
      const options = method === 'POST' ? { body: {}, key: `key ${this.#keys++}` } : {};
      await this.#call(caller, method, path, options);
      if (method === 'POST' && path.includes('{id}')) {
        await this.#call(caller, method, path, options);
      }
    }
    const wishes = this.match.seats.flatMap((_, seat) => [`seat=${seat}`, `seen_by=${seat}`]);
    for (const wish of [...wishes, `ply=${this.match.ply - 1}`, `ply=${HALF / 2}`]) {
      await this.#call(viewer, 'GET', `/v1/matches/{id}/hints?${wish}`);
    }
  }

  async #tryMessages(viewer) {
    const attach = (after) =>
      this.#ask(viewer, { type: 'attach', after }, ['state', 'synced', 'error']);
    const { match } = await attach();
    for (const after of [0, match?.seq - 12, match?.seq - 3].filter((seq) => seq >= 0)) {
      await attach(after);
    }
    // The observer's own moves are repeated. The rest are right guesses in one game only.
    for (const [ply, move] of this.games.lines[0].slice(0, this.match.ply).entries()) {
      viewer.socket.sendRaw({ type: 'move', id: this.match.id, ply, move });
      await this.#settle(viewer);
    }
    for (const seat of this.match.seats.keys()) {
      viewer.socket.sendRaw({ type: 'hints', id: this.match.id, seen_by: seat });
    }
    await this.#ask(viewer, { type: 'subscribe', topic: 'lobbies' }, 'lobbies');
    for (const type of OTHER_MESSAGES) {
      viewer.socket.sendRaw({ type, id: this.match.id, topic: 'lobbies' });
      await this.#settle(viewer);
    }
  }

  /** Waits for the answer to what was just sent, and marks all that came as read. */
  async #settle({ socket }) {
    socket.send({ type: 'move', id: this.match.id, ply: 9999, move: 'a1' });
    await socket.next('error', { ply: 9999 });
    socket.skipUnread();
  }

  /** A line for each reply and message, with players named by seat, and no other ids or times. */
  record() {
    const names = new Map(
      [...this.match.seats, this.spectator].flatMap(({ id, username }, seat) => [
        [id, `id of ${seat}`],
        [username, `name of ${seat}`],
      ]),
    );
    const messages = this.#stretches
      .flatMap(({ socket, from, to }) => socket.messages.slice(from, to))
      .filter(isAnswerOrEvent)
      .map((message) => JSON.stringify(message));
    return [...this.#replies, ...messages].map((line) =>
      line
        .replace(/\b([a-z]|player)_\d+\b/g, (id, kind) => names.get(id) ?? kind)
        .replace(/_ms" ?: ?\d+/g, '_ms":0')
        .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'time'),
    );
  }
}
