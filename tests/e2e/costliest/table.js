/**
 * @file The costliest legal form of every route and socket message, and of what needs no route.
 * costliest.test.js fails while the program serves one that no entry sends. Each call names the
 * answer that shows that the work was done, so an entry cannot decay into a cheap refusal.
 */
import { randomBytes, randomInt } from 'node:crypto';

import { frame, handshake, head, join, PING, repeat } from '../network/raw-client.js';
import { sleep } from '../support/wait.js';
import { Unexpected } from './caller.js';
import { LONG_GAME, LONG_MODE } from './long-game.js';

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {'stranger' | 'player' | 'unseated' | 'soloist' | 'quitter'} by who can send it: anyone;
 *   any account; one without a seat, whose wallet may change; the fixture's soloist; or an account
 *   that can do without its tokens and its right to play
 * @property {(caller: import('./caller.js').Caller, own: import('./fixture.js').Account,
 *   fixture: import('./fixture.js').Fixture) => Promise<unknown>} send
 * @property {boolean} [locks] it writes to the sender's own rows, which an ending may need
 * @property {boolean} [floods] it keeps up a load for a time, and waits for no answer
 */

const PAGE = { limit: 100 };
const MOST = Number.MAX_SAFE_INTEGER;
const LAST_PLY = LONG_GAME.length - 1;
const BUDGETS = ['day', 'week', 'month'].flatMap((span) => [`loss_${span}`, `deposit_${span}`]);
const BODY_BYTES = 64_000;
const FLOOD_MS = 500;
/** Longer than the database may be silent. */
const CROWD_MS = 3000;
const BAD_TOKENS_A_SECOND = 80;

/** Well formed, so that it has to be looked up. */
const unknownToken = () => `bar_${randomBytes(32).toString('hex')}`;
/** Tighter each time, so that each takes effect, but never so tight as to stop a game. */
const nextBudget = () => 10 ** 13 - Date.now();
/** About the densest JSON that fits in a body. */
const PADDING = { padding: Array(Math.floor(BODY_BYTES / 3)).fill({}) };

/** An entry of one request. `options` are those of `Caller.call`, or a function that gives them. */
function request(name, options = {}, marks = {}) {
  const optionsFor = typeof options === 'function' ? options : () => options;
  return { name, send: (caller, ...rest) => caller.call(name, optionsFor(...rest)), ...marks };
}

/** An entry of one message. */
function message(name, fieldsFor, expect) {
  return { name, send: (caller, ...rest) => caller.say(name, fieldsFor(...rest), expect) };
}

function flood(name, bytes, options) {
  const send = (caller) => caller.pour(name, bytes, { forMs: FLOOD_MS, ...options });
  return { name, floods: true, send };
}

function firstAndDeepPage(path) {
  const deep = (own) => ({ query: { ...PAGE, cursor: own.cursors[path] } });
  return [request(`GET ${path}`, { query: PAGE }), request(`GET ${path}, a deep page`, deep)];
}

const ofLongGame = (own) => ({ id: own.longGame });
const ofStakedGame = (own) => ({ id: own.stakedGame });
const arenaPage = (own, fixture) => ({ id: fixture.arena, query: PAGE });
const LOCKS = { locks: true };

/** Staff and providers have credentials. A stranger can only have made-up ones looked up. */
const needsCredentials = (route) => /^\w+ \/v1\/(staff|webhooks)\//.test(route);

async function sendWithoutCredentials(caller, own, { routes }) {
  const headers = {
    'webhook-id': 'msg_1',
    'webhook-timestamp': Math.floor(Date.now() / 1000),
    'webhook-signature': `v1,${randomBytes(32).toString('base64')}`,
  };
  const closed = routes.filter(needsCredentials);
  // From any of them, since a sender who is over its rate gets only a few through.
  closed.push(...closed.splice(0, randomInt(closed.length)));
  for (const route of closed) {
    const body = route.startsWith('POST') ? PADDING : undefined;
    await caller.call(route, { id: 'm_1', token: unknownToken(), headers, body, expect: 401 });
  }
}

async function sendCrowd(caller, own, { crowd }) {
  const wrongPaths = repeat(400, head('GET', '/v1/nowhere'));
  const pours = [caller.pour('wrong paths', wrongPaths, { count: crowd, forMs: CROWD_MS })];
  for (let i = 0; i < (CROWD_MS / 1000) * BAD_TOKENS_A_SECOND; i++) {
    const bytes = join(handshake(), frame({ type: 'auth', token: unknownToken() }));
    pours.push(caller.pour('auth, a bad token', bytes, { forMs: FLOOD_MS }));
    await sleep(1000 / BAD_TOKENS_A_SECOND);
  }
  await Promise.all(pours);
}

const STRANGER = [
  ...['/healthz', '/readyz', '/v1/openapi.json', '/v1/info', '/v1/keys', '/v1/ranks'].map((path) =>
    request(`GET ${path}`),
  ),
  request('GET /v1/quote', { query: { stake: 50_000 } }),
  request('POST /v1/hints', { body: { mode: LONG_MODE, moves: LONG_GAME } }),
  request('POST /v1/hints, pasted', { body: { mode: LONG_MODE, moves: LONG_GAME.join(' ') } }),
  request('POST /v1/hints, a dense body', { body: PADDING }),
  request('POST /v1/sign-in', { body: { id_token: 'e30.e30.e30', ...PADDING }, expect: 401 }),
  request('POST /v1/sandbox/sign-in, a new name', () => ({
    body: { username: randomBytes(10).toString('hex') },
  })),
  request('GET /v1/me, a bad token', () => ({ token: unknownToken(), expect: 401 })),
  request('GET /v1/nowhere', { expect: 404 }),
  request('DELETE /v1/info', { expect: 405 }),
  request('GET /'),
  request('GET /play/main.js'),
  { name: 'staff routes and webhooks', send: sendWithoutCredentials },
  {
    name: 'auth, a bad token',
    async send(caller) {
      await caller.open();
      await caller.say('auth, a bad token', { token: unknownToken() }, ['unauthorized', 4401]);
    },
  },
  flood('ping frames', join(handshake(), repeat(4000, frame('p'.repeat(125), { opcode: PING })))),
  flood('probes', repeat(2000, head('GET', '/readyz'))),
  flood('handshakes', handshake(), { count: 50 }),
  flood('preflights', repeat(2000, head('OPTIONS', '/v1/me', { Origin: 'http://barricade.test' }))),
  flood('static files', repeat(2000, head('GET', '/play/main.js'))),
  flood('unread replies', repeat(200, head('GET', '/v1/openapi.json')), { read: false }),
  { name: 'a crowd of wrong paths and bad tokens', floods: true, send: sendCrowd },
];

async function solveDaily(caller) {
  const { puzzle } = await caller.call('GET /v1/puzzles/daily');
  await caller.call('POST /v1/puzzles/daily/moves', { body: wrongMove(puzzle) });
}

/** Legal, so that it is judged. */
function wrongMove({ id, moves, position }) {
  return { id, ply: moves.length, move: position.legal_moves.at(-1) };
}

async function rush(caller) {
  await caller.call('POST /v1/puzzles/rush', { expect: [201, 409] });
  const { puzzle } = await caller.call('GET /v1/puzzles/rush');
  if (puzzle) {
    await caller.call('POST /v1/puzzles/rush/moves', { body: wrongMove(puzzle) });
  }
  await caller.call('POST /v1/puzzles/rush/resign');
}

async function subscribe(caller, own, { arena }) {
  await caller.say('subscribe, lobbies', { topic: 'lobbies' }, 'lobbies');
  await caller.say('subscribe, an arena', { topic: 'arena', id: arena }, 'arena');
  await caller.say('unsubscribe', { topic: 'arena' }, 'unsubscribed');
  await caller.say('unsubscribe', { topic: 'lobbies' }, 'unsubscribed');
}

async function spectate(caller, own, { liveDuel: id }) {
  await caller.say('attach, to watch a long game', { id }, 'state');
  await caller.say('detach', { id }, 'detached');
}

const PLAYER = [
  ...['/me', '/me/account', '/me/activity', '/me/budgets', '/wallet', '/queue'].map((path) =>
    request(`GET /v1${path}`),
  ),
  ...[
    '/me/blocks',
    '/deposits',
    '/withdrawals',
    '/lobbies',
    '/matches',
    '/arenas',
    '/leaderboard',
    '/seasons',
  ].map((path) => request(`GET /v1${path}`, { query: PAGE })),
  ...firstAndDeepPage('/v1/me/matches'),
  ...firstAndDeepPage('/v1/wallet/statement'),
  request(
    'POST /v1/me/budgets',
    () => ({ body: Object.fromEntries(['stake', ...BUDGETS].map((kind) => [kind, nextBudget()])) }),
    LOCKS,
  ),
  request('POST /v1/me/budgets/cancel-pending', { body: { kind: 'loss_month' } }, LOCKS),
  request('GET /v1/eligibility', { query: { stake: 50_000 } }),
  request('POST /v1/me/terms', (own, { terms }) => ({ body: { version: terms } }), LOCKS),
  request('POST /v1/deposits', { body: { amount: 1 }, expect: 201 }),
  request('POST /v1/me/verification'),
  request('POST /v1/sandbox/identity', { body: { birth_date: '1990-01-01', region: 'US' } }, LOCKS),
  request('POST /v1/withdrawals, refused', { body: { amount: MOST }, expect: 409 }, LOCKS),
  request('POST /v1/lobbies, refused', { body: { stake: MOST }, expect: 403 }, LOCKS),
  request('POST /v1/queue, refused', { body: { stake: MOST }, expect: 403 }, LOCKS),
  {
    name: 'block and unblock',
    locks: true,
    async send(caller, own, { soloist: { id } }) {
      await caller.call('POST /v1/players/{player_id}/block', { id });
      await caller.call('POST /v1/players/{player_id}/unblock', { id });
    },
  },

  request('GET /v1/matches/{id}', ofLongGame),
  request('GET /v1/matches/{id}, live', (own, fixture) => ({ id: fixture.liveDuel })),
  request('GET /v1/matches/{id}/hints', (own) => ({ id: own.longGame, query: { ply: LAST_PLY } })),
  request('GET /v1/matches/{id}/ratings', ofStakedGame),
  request('GET /v1/matches/{id}/ledger', ofStakedGame),
  {
    name: 'GET /v1/matches/{id}/review',
    async send(caller, own) {
      // One this long can outlast the request, and goes on being made.
      const reply = await caller.call(this.name, { id: own.longGame, expect: [200, 503] });
      if (!Array.isArray(reply) && !JSON.stringify(reply).includes('is being made')) {
        throw new Unexpected(this.name, 503);
      }
    },
  },
  request('GET /v1/matches/{id}/receipt', ofLongGame),
  request('GET /v1/matches/{id}/rematch', ofLongGame),
  request('GET /v1/me/notices'),
  request('POST /v1/matches/{id}/seen', ofLongGame),
  request('GET /v1/matches/{id}/chat', ofStakedGame),
  request('POST /v1/matches/{id}/chat', (own) => ({
    id: own.stakedGame,
    body: { text: '🎲'.repeat(200) },
    // Past the chat's own limits it still reads the lines, to count them.
    expect: [200, 409, 429],
  })),
  request('POST /v1/matches/{id}/chat/mute', ofStakedGame),
  request('POST /v1/matches/{id}/chat/unmute', ofStakedGame),
  ...['chat/report', 'suspicions'].map((path) =>
    request(`POST /v1/matches/{id}/${path}`, (own) => ({
      id: own.stakedGame,
      body: { player_id: own.rival, note: 'n'.repeat(500) },
      expect: [200, 201],
    })),
  ),
  request('POST /v1/me/restitutions/{notice_id}/seen', { id: 'o_1', expect: 404 }),
  request('GET /v1/invite', (own) => ({ query: { code: own.lobby.code } })),

  request('GET /v1/players', ({ username }) => ({ query: { username } })),
  request('GET /v1/players/{player_id}', ({ id }) => ({ id })),
  request('GET /v1/ratings', () => ({
    query: { players: Array.from({ length: PAGE.limit }, (_, i) => `p_${i + 1}`) },
  })),
  request('GET /v1/arenas/{arena_id}', arenaPage),
  request('GET /v1/arenas/{arena_id}/games', arenaPage),
  request('GET /v1/puzzles/rush/scores'),
  { name: 'the daily puzzle', send: solveDaily },
  { name: 'a Puzzle Rush', send: rush },

  { name: 'auth', send: (caller) => caller.connect() },
  message('attach, to a long ended game', ofLongGame, 'state'),
  message('attach, to its last events', (own) => ({ id: own.longGame, after: 1 }), 'state'),
  message(
    'attach, to watch a long ended game',
    (own, { endedDuel }) => ({ id: endedDuel }),
    'state',
  ),
  { name: 'watching a long game', send: spectate },
  { name: 'subscriptions', send: subscribe },
  message(
    'move, again after the end',
    (own) => ({ id: own.longGame, ply: 0, move: LONG_GAME[0] }),
    'moved',
  ),
  message('resign, after the end', ofLongGame, ['not_playing', 'not_attached']),
  message('pong', () => ({ n: 1, padding: Array(5000).fill({}) })),
];

/** Takes a seat or a ticket, and gives it back even if the answer was lost. */
function tryAndLeave(name, enter, leave) {
  return {
    name,
    send: (caller, ...rest) =>
      caller.call(name, enter(...rest)).finally(() => caller.call(...leave(...rest))),
  };
}

const leaveLobby = ({ lobby: { id } }) => ['POST /v1/lobbies/{id}/leave', { id }];

async function host(caller) {
  // An earlier try may have been cut short.
  const { match_id: held } = await caller.call('GET /v1/me');
  if (held !== null) {
    await caller.call('POST /v1/lobbies/{id}/leave', { id: held, expect: [200, 409] });
  }
  const body = { stake: 25, private: true };
  const { id } = await caller.call('POST /v1/lobbies', { body, expect: 201 });
  await caller.say('attach, to a lobby', { id }, 'state');
  await caller.say('ready', { id }, 'no_ready_check');
  await caller.call('POST /v1/lobbies/{id}/leave', { id });
}

async function enterArena(caller, own, { arena: id }) {
  for (const step of ['join', 'pause', 'leave']) {
    await caller.call(`POST /v1/arenas/{arena_id}/${step}`, { id });
  }
}

async function deposit(caller) {
  const { id } = await caller.call('POST /v1/deposits', { body: { amount: 1 }, expect: 201 });
  await caller.call('POST /v1/sandbox/deposits/{deposit_id}/pay', { id });
}

const UNSEATED = [
  { name: 'a deposit', send: deposit },
  { name: 'hosting', send: host },
  tryAndLeave(
    'POST /v1/lobbies/{id}/join',
    ({ lobby: { id, code } }) => ({ id, body: { code } }),
    leaveLobby,
  ),
  tryAndLeave('POST /v1/invite/join', ({ lobby: { code } }) => ({ body: { code } }), leaveLobby),
  tryAndLeave(
    'POST /v1/queue',
    // At a stake of its own, so that it meets nobody.
    ({ id }) => ({ body: { stake: 1000 + (Number(id.slice(2)) % 1000) }, expect: 202 }),
    () => ['DELETE /v1/queue'],
  ),
  tryAndLeave(
    'POST /v1/matches/{id}/rematch',
    (own) => ({ id: own.stakedGame, expect: [200, 201] }),
    (own) => ['POST /v1/matches/{id}/rematch/decline', ofStakedGame(own)],
  ),
  { name: 'an arena', send: enterArena },
  request('POST /v1/withdrawals', { body: { amount: 1 } }),
];

async function undo(caller, own, { soloist: { game: id } }) {
  await caller.say('attach, to a long live game', { id, hints: true }, 'state');
  await caller.say('hints', { id }, 'hints');
  await caller.say('hints, an earlier ply', { id, ply: LONG_GAME.length - 100 }, 'hints');
  const { ply } = await caller.say('undo', { id }, 'undone');
  await caller.say('move', { id, ply, move: LONG_GAME[ply] }, 'moved');
}

const SOLOIST = [{ name: 'a long game on one device', send: undo }];

/** Signing in by name gives a new token, and opens a closed account again. */
function quit(name, body) {
  return {
    name,
    async send(caller, { username }) {
      const { token } = await caller.call('POST /v1/sandbox/sign-in', { body: { username } });
      await caller.call(name, { body, token });
    },
  };
}

const QUITTER = [
  quit('POST /v1/sign-out', { everywhere: true }),
  quit('POST /v1/me/close'),
  quit('POST /v1/me/cool-off', { days: 42 }),
  quit('POST /v1/me/self-exclusion', { months: 1200 }),
];

/** @type {Entry[]} */
export const TABLE = Object.entries({
  stranger: STRANGER,
  player: PLAYER,
  unseated: UNSEATED,
  soloist: SOLOIST,
  quitter: QUITTER,
}).flatMap(([by, entries]) => entries.map((entry) => ({ ...entry, by })));

/** The address and token from which an entry goes out, if `account` is there to send it. */
export function senderOf({ by }, account, fixture) {
  return { stranger: { from: '127.3.0.1' }, soloist: fixture.soloist }[by] ?? account;
}
