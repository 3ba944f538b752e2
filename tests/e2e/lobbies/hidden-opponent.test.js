/** @file Nobody learns whom the queue has paired until leaving costs the game. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { HOUR_MS, postOk } from '../accounts/helpers.js';
import { ROUTES } from '../accounts/routes.js';
import { addStaff } from '../accounts/staff.js';
import { rowId } from '../support/database.js';
import { Match } from '../support/match.js';
import { bodyOf } from '../support/rest.js';
import { NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';

const RATING = 1073;

/** All that a player can read, and can do to a match while they stay in it. New routes too. */
const TRIED = ROUTES.filter(
  ({ method, path, access }) =>
    access.some((who) => ['player', 'public'].includes(who)) &&
    !/^\/v1\/(ws|openapi\.json|puzzles\b.*)$|\/leave$/.test(path) &&
    (method === 'GET' || path.includes('{id}')),
);

describe('a paired opponent', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  let stake = 100;
  const queue = (terms) => async (player) => bodyOf(await player.post('/v1/queue', terms), 202);

  /** Two players in a ready check. */
  async function pair(enter = queue({ stake: ++stake })) {
    const players = await sandbox.players(2);
    await sandbox.database.run(
      `update ratings set rating = ${RATING} where player_id = ${rowId(players[1].id)}`,
    );
    for (const player of players) {
      player.socket = await player.connect();
      await enter(player);
    }
    const { id } = await players[0].socket.next('paired');
    for (const player of players) {
      await player.attach(id, { socket: player.socket });
      await player.socket.next('ready_check', { id });
    }
    return [id, ...players];
  }

  function assertHidden({ id, username }, text) {
    assert.doesNotMatch(text, new RegExp(`"(${id}|${username})"|"rating":${RATING}`));
  }
  const heard = ({ messages }) => JSON.stringify(messages);

  it('is on no route and in no message, for the player or an accomplice, until the start', async () => {
    const [id, ada, bob] = await pair();
    const [accomplice, other] = await sandbox.players(2);
    await accomplice.attach(id);
    for (const viewer of [ada, accomplice]) {
      for (const { method, path } of TRIED) {
        const target = path
          .replace('{id}', id)
          .replace('{player_id}', ada.id)
          .replace(/\{\w+\}/, 'unknown');
        const guess = ({ id: player_id }) =>
          viewer.request(method, target, method === 'POST' ? { body: { player_id } } : {});
        const [right, wrong] = [await guess(bob), await guess(other)];
        assertHidden(bob, `${method} ${path}: ${right.text}`);
        assert.deepEqual(
          [path, right.status, right.body?.code],
          [path, wrong.status, wrong.body?.code],
        );
      }
      assertHidden(bob, heard(viewer.socket));
    }
    const names = async (viewer, path = `/v1/matches/${id}`) =>
      (await viewer.read(path)).seats.map(({ username }) => username).sort();
    assert.deepEqual(await names(ada), ['[hidden]', ada.username]);
    assert.deepEqual(await names(accomplice), ['[hidden]', '[hidden]']);
    const both = [ada.username, bob.username].sort();
    assert.deepEqual(
      await names(await addStaff(sandbox, 'finance'), `/v1/staff/matches/${id}`),
      both,
    );

    await Match.confirm(id, [ada, bob]);
    assert.deepEqual(
      [await names(ada), await names(accomplice, `/v1/matches/${id}/ratings`)],
      [both, both],
    );
  });

  it('is not in the reply to leaving', async () => {
    const [id, ada, bob] = await pair();
    assertHidden(bob, JSON.stringify(await ada.leave({ id })) + heard(ada.socket));
  });

  it('is not named when they lose their seat', async () => {
    const [id, ada, bob] = await pair();
    await postOk(bob, '/v1/me/cool-off', { days: 1 });
    assert.equal((await ada.socket.next('unseated', { id })).player_id, 'p_0');
    assert.equal((await bob.socket.next('unseated', { id })).player_id, bob.id);
    assertHidden(bob, heard(ada.socket));
  });

  it('is hidden in an arena too', async () => {
    const plan = { name: 'Cup', duration_ms: HOUR_MS, reason: 'Weekly' };
    const arena = await postOk(await addStaff(sandbox, 'ops'), '/v1/staff/arenas', plan);
    const [id, ada, bob] = await pair((player) => postOk(player, `/v1/arenas/${arena.id}/join`));
    assertHidden(
      bob,
      heard(ada.socket) + JSON.stringify(await ada.read(`/v1/matches/${id}/ratings`)),
    );
    assert.deepEqual((await ada.read(`/v1/arenas/${arena.id}/games`)).items, []);
  });
});

it('a paired opponent who misses the ready check is not named', async (t) => {
  const sandbox = await Sandbox.start(t, { ...NO_TIMEOUTS, 'ready-ms': 2000 });
  const players = await sandbox.players(2);
  const sockets = await Promise.all(players.map((player) => player.connect()));
  sockets.forEach((socket) =>
    socket.on(
      'received',
      ({ type, id }) => type === 'paired' && socket.send({ type: 'attach', id }),
    ),
  );
  await Promise.all(players.map((player) => player.post('/v1/queue', { stake: 0 })));
  for (const [index, socket] of sockets.entries()) {
    const told = [await socket.next('unseated'), await socket.next('unseated')];
    assert.deepEqual(told.map(({ player_id }) => player_id).sort(), ['p_0', players[index].id]);
  }
});
