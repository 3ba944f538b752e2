/** @file A whole tournament, through a crash of its only node. */
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { postOk } from '../accounts/helpers.js';
import { Entrant } from './entrant.js';
import { recount } from './recount.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const PLAYERS = 50;

it('50 players finish an arena through a kill -9, and its standings equal a recount', async (t) => {
  const sandbox = await Sandbox.start(t, { ...NO_TIMEOUTS, 'lease-ms': 2000 });
  const { database, node } = sandbox;
  const plan = { name: 'Crash test', duration_ms: 3_600_000, reason: 'Trying' };
  const arena = await postOk(await addStaff(sandbox, 'ops'), '/v1/staff/arenas', plan);
  const path = `/v1/arenas/${arena.id}`;
  const players = await sandbox.players(PLAYERS);
  const entrants = players.map((player) => new Entrant(player));
  const runs = entrants.map((entrant) => entrant.run());
  const allHavePlayed = (more) => {
    const goals = entrants.map(({ ended }) => ended + more);
    const done = () => entrants.every(({ ended }, i) => ended >= goals[i]);
    return until(`${more} more games each`, done, 120_000);
  };

  try {
    await until('the sockets', () => entrants.every(({ socket }) => socket));
    for (const player of players) {
      await postOk(player, `${path}/join`);
    }
    await allHavePlayed(3);

    // Some games are held in the middle, and the crash meets the rest wherever they are.
    const stallers = entrants.slice(0, 10);
    for (const entrant of stallers) {
      entrant.socket.skipUnread();
      entrant.stalls = true;
    }
    await Promise.any(stallers.map(({ socket }) => socket.next('started')));
    await node.kill();
    stallers.forEach((entrant) => (entrant.stalls = false));
    await node.start();
    await allHavePlayed(3);

    await database.run('update arenas set ends_at = now()');
    const status = async () => (await players[0].read(path)).arena.status;
    await until('the end', async () => (await status()) === 'finished');
  } finally {
    entrants.forEach((entrant) => entrant.stop());
    await Promise.all(runs);
  }

  const view = await players[0].read(`${path}?limit=${PLAYERS}`);
  const expected = await recount(sandbox, players);
  assert.deepEqual(
    view.standings.items.map((line) => [line.player_id, line.score, line.wins, line.sheet]),
    expected.map((line) => [line.id, line.score, line.wins, line.sheet]),
  );
  assert.equal(view.arena.winner.id, expected[0].id);
  assert.equal(await database.value('select count(*) from engagements'), 0);
  const resumed = await database.value("select count(*) from match_events where kind = 'resumed'");
  assert(resumed > 0, 'The crash met no game');
  const games = expected.flatMap(({ sheet }) => sheet).length / 2;
  t.diagnostic(`${games} games, ${resumed} of them through the crash`);
});
