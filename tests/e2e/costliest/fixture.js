/** @file Sets up what the entries of the table need. All that it returns is plain data. */
import { newSecret } from '../accounts/provider.js';
import { insertPuzzles } from '../social/known-puzzles.js';
import { Key } from '../books/chain.js';
import { giveHistory } from '../support/history.js';
import { Match } from '../support/match.js';
import { NO_INCIDENTS } from '../support/node.js';
import { bodyOf } from '../support/rest.js';
import { NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';
import { LONG_GAME, LONG_MODE, useEveryUndo } from './long-game.js';

const DAY_MS = 86_400_000;
const BALANCE = 10_000_000;
const PAGE = 100;
const GAMES_PER_OPPONENT = 10;
const SEALING_MS = 300_000;

/** The settings without which the webhooks and receipts do not exist. */
export const everyRoute = () => ({
  'identity-secret': newSecret(),
  'payments-secret': newSecret(),
  'signing-key': new Key().file,
});

/** A match keeps the times that it was opened with, so the fixture's outlast any run. */
const SETTING_UP = { ...NO_TIMEOUTS, 'return-ms': DAY_MS, 'outage-void-ms': DAY_MS };
const ONE_DEVICE = { stake: 0, mode: LONG_MODE, one_device: true };

/**
 * @typedef {object} Account
 * @property {string} id
 * @property {string} username
 * @property {string} token
 * @property {string} from its own address
 * @property {string} longGame ended, on one device, after every undo
 * @property {string} stakedGame ended, against `rival`
 * @property {string} rival
 * @property {{id: string, code: string}} lobby the rival's, with a seat free
 * @property {Object<string, string>} cursors by path, that of the last full page
 *
 * @typedef {object} Fixture
 * @property {Account[]} accounts
 * @property {{id: string, token: string, from: string, game: string}} soloist in a long game on one device
 * @property {string} endedDuel long and public
 * @property {string} liveDuel the same, under way
 * @property {string} arena
 * @property {string} terms their version
 * @property {string[]} routes all that the program serves, such as `GET /v1/me`
 * @property {string[]} messages the types that a client may send
 * @property {number} crowd how many connections a stranger opens at once
 */

async function playLong(players, terms) {
  const match = await Match.start(players, terms);
  await match.play(...LONG_GAME);
  return match;
}

async function lastFullPage(player, path) {
  let deepest = '';
  for (let cursor = ''; cursor !== null;) {
    const page = await player.read(`${path}?${new URLSearchParams({ limit: PAGE, cursor })}`);
    deepest = page.items.length === PAGE ? cursor : deepest;
    cursor = page.next;
  }
  return deepest;
}

/** Staked, rated games, each with a deposit and a withdrawal. The newest are the long ones. */
async function givePast(database, player, games, longGames) {
  const short = games - longGames;
  const opponents = Math.min(short, Math.max(PAGE, Math.floor(short / GAMES_PER_OPPONENT)));
  await giveHistory(database, player, short, { opponents, payments: true });
  if (longGames > 0) {
    await giveHistory(database, player, longGames, {
      moves: LONG_GAME,
      span: '1 second',
      payments: true,
    });
  }
  // A withdrawal adds up the wins that wait for analysis, and those of the past have had theirs.
  await database.run('update screened_wins set claimed_until = null');
  await database.run('vacuum analyze screened_wins');
}

async function prepareAccount(sandbox, node, player) {
  const rival = await sandbox.player({ node });
  await sandbox.database.topUp(player.id, BALANCE);

  const long = await playLong([player], ONE_DEVICE);
  await useEveryUndo(long);
  await long.resign(0);
  const staked = await Match.start([player, rival], { stake: 25 });
  await staked.resign(0);
  bodyOf(await rival.post(`/v1/matches/${staked.id}/chat`, { text: 'Well played' }));
  const { id, code } = await rival.host({ stake: 25, private: true });

  const cursors = {};
  for (const path of ['/v1/me/matches', '/v1/wallet/statement']) {
    cursors[path] = await lastFullPage(player, path);
  }
  const { username, token, from } = player;
  const games = { longGame: long.id, stakedGame: staked.id, lobby: { id, code } };
  return { id: player.id, username, token, from, rival: rival.id, cursors, ...games };
}

async function prepareSoloist(sandbox, node) {
  const player = await sandbox.player({ node, from: '127.2.1.1' });
  const { id } = await playLong([player], ONE_DEVICE);
  return { id: player.id, token: player.token, from: player.from, game: id };
}

async function prepareDuel(sandbox, node, { ended }) {
  const match = await playLong(await sandbox.players(2, { node }), { stake: 0, mode: LONG_MODE });
  if (ended) {
    await match.resign(0);
  }
  return match.id;
}

async function readSurface(node) {
  const { paths, components } = bodyOf(await node.request('GET', '/v1/openapi.json'));
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  return { routes, messages: Object.keys(components.schemas.ClientMessage.discriminator.mapping) };
}

/**
 * Plays the fixture's games on a node of its own, which then hands those in play to the others.
 * @param {import('../support/sandbox.js').Sandbox} sandbox
 * @param {{histories: number[], longGames: number, crowd?: number}} options an account for each
 *   count of earlier games, of which `longGames` run almost to the cap
 * @returns {Promise<Fixture>}
 */
export async function createFixture(sandbox, { histories, longGames, crowd }) {
  // Enough to play at once, and few enough that nodes go on to make more.
  await insertPuzzles(sandbox.database);
  await sandbox.database.run('update puzzle_shelves set size = 10');
  const node = await sandbox.addNode({ ...NO_INCIDENTS, ...SETTING_UP, 'commit-window-ms': 0 });
  const players = [];
  for (const games of histories) {
    players.push(await sandbox.player({ node, from: `127.2.0.${players.length + 1}` }));
    await givePast(sandbox.database, players.at(-1), games, longGames);
  }
  const [soloist, endedDuel, liveDuel, ...accounts] = await Promise.all([
    prepareSoloist(sandbox, node),
    prepareDuel(sandbox, node, { ended: true }),
    prepareDuel(sandbox, node, { ended: false }),
    ...players.map((player) => prepareAccount(sandbox, node, player)),
  ]);
  const arena = await sandbox.database.run(`
    insert into arenas (name, mode, clock, starts_at, ends_at)
    values ('Open', 'classic', '3m', now(), now() + interval '2 hours') returning 'r_' || id`);
  const { terms } = bodyOf(await node.request('GET', '/v1/info'));
  const surface = await readSurface(node);
  const sealed = () => sandbox.database.value('not exists (select from seal_queue)');
  await until('the receipts', sealed, SEALING_MS);

  await sandbox.nodes.pop().stop();
  return { accounts, soloist, endedDuel, liveDuel, arena, terms: terms.version, crowd, ...surface };
}
