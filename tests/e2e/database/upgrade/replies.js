/** @file Reading all that the routes and the commands show of a journey. */
import assert from 'node:assert/strict';

import { succeed } from '../../books/chain.js';
import { bodyOf } from '../../support/rest.js';
import { until } from '../../support/wait.js';

const words = (text) => text.trim().split(/\s+/);

const OF_EACH_PLAYER = words(`
  me me/account me/activity me/matches me/budgets me/blocks wallet wallet/statement withdrawals
  eligibility?stake=500 queue puzzles/rush/scores`);

const OF_THE_SITE = words(`
  keys lobbies matches leaderboard leaderboard?season=current seasons arenas arenas?status=finished
  players?username=bob puzzles/daily`);

const OF_THE_STAFF = words(`
  head withdrawals withdrawals?status=held suspense proposals transactions?limit=100 interventions
  flags flags?status=confirmed chat-reports chat-reports?status=decided arenas
  arenas?status=finished players?q=ada overview`);

const REPORTS = words('trial-balance fees solvency aged player-days periods');
const ACCOUNTS = words('liabilities assets expenses:house revenue:fees');
const EXPORTS = ['hledger', 'csv'];

/** A caller named `command` runs the program, and any other is a player or a member of staff. */
export async function readReply({ node, database }, record, { caller, target }) {
  if (caller === 'command') {
    const text = await succeed(...words(target), '--database-url', database.url);
    return target.endsWith('json') ? JSON.parse(text) : text.split('\n');
  }
  const { token } = record.players[caller] ?? record.staff[caller];
  if (target.startsWith('/v1/staff/export')) {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(`http://${node.address}${target}`, { headers });
    assert.equal(response.status, 200, target);
    return (await response.text()).split('\n');
  }
  const reply = await node.request('GET', target, { token });
  assert.equal(reply.status, 200, `${caller}: ${target}: ${reply.text}`);
  // Each run has a port of its own.
  return JSON.parse(reply.text.replaceAll(node.address, 'HOST'));
}

/** Waits until a node that has just started shows the live matches. */
export async function adopted({ node }, { staff, live }) {
  await until('the live matches to be adopted', async () => {
    const reply = await node.request('GET', '/v1/staff/overview', { token: staff.ops.token });
    return bodyOf(reply).matches.items.filter((match) => match.node).length >= live.length;
  });
}

/** Every `{caller, target, body}`, in an order in which they can be read again. */
export async function readReplies(site, record) {
  const replies = [];
  async function read(caller, target) {
    const body = await readReply(site, record, { caller, target });
    replies.push({ caller, target, body });
    return body;
  }
  async function readEach(caller, prefix, targets) {
    for (const target of targets) {
      await read(caller, prefix + target);
    }
  }
  const listed = (list) =>
    replies
      .filter(({ target }) => target.split('?')[0] === `/v1/staff/${list}`)
      .flatMap(({ body }) => body.items.map(({ id }) => `${list}/${id}`));

  // First, since some of the reading below is logged.
  await read('auditor', '/v1/staff/log?limit=100');
  for (const member of Object.keys(record.staff)) {
    await read(member, '/v1/staff/me');
  }
  await readEach('auditor', '/v1/staff/', OF_THE_STAFF);
  const details = ['flags', 'chat-reports', 'transactions'].flatMap(listed);
  await readEach('auditor', '/v1/staff/', details);

  for (const [name, { id }] of Object.entries(record.players)) {
    await readEach(name, '/v1/', [...OF_EACH_PLAYER, `players/${id}`]);
    await readEach('support', `/v1/staff/players/${id}`, ['', '/matches', '/conduct']);
  }
  const ids = Object.values(record.players).map(({ id }) => id);
  await readEach('eve', '/v1/', [...OF_THE_SITE, `ratings?players=${ids}`]);
  await read('kim', '/v1/puzzles/rush');
  await read(record.lobby.host, `/v1/matches/${record.lobby.id}`);
  for (const id of record.arenas) {
    await readEach('kim', `/v1/arenas/${id}`, ['', '/games']);
    await read('ops', `/v1/staff/arenas/${id}`);
  }

  for (const { id, players } of record.ended) {
    const parts = ['', '/ledger', '/ratings', '/receipt', '/rematch'];
    await readEach(players[0], `/v1/matches/${id}`, parts);
    for (const player of players) {
      await read(player, `/v1/matches/${id}/chat`);
    }
    await readEach('auditor', `/v1/staff/matches/${id}`, ['', '/timeline']);
  }
  await read('finance', `/v1/staff/matches/${record.ended[0].id}/receipt`);
  await read(record.ended[0].players[0], `/v1/matches/${record.ended[0].id}/hints?ply=4`);
  for (const { id, seats } of record.live) {
    for (const player of seats) {
      await readEach(player, `/v1/matches/${id}`, ['', '/ledger']);
    }
    await readEach('auditor', `/v1/staff/matches/${id}`, ['', '/timeline']);
  }

  const statements = ACCOUNTS.map((account) => `statement?account=${account}`);
  await readEach('finance', '/v1/staff/reports/', [...REPORTS, ...statements]);
  await readEach('finance', '/v1/staff/export?format=', EXPORTS);
  await readEach('command', 'ledger export --format ', EXPORTS);
  for (const name of REPORTS) {
    await read('command', `report ${name} --format json`);
  }
  return replies;
}
