/** @file Scheduling, joining, scoring and ending arena tournaments. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { postOk, DAY_MS, HOUR_MS } from '../accounts/helpers.js';
import { rowId } from '../support/database.js';
import { DRAW_BY_REPETITION, Match } from '../support/match.js';
import { problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const PLAN = { name: 'Winter <b>arena</b>', duration_ms: HOUR_MS, reason: 'Trying' };
const fromNow = (ms) => new Date(Date.now() + ms).toISOString();

describe('an arena', { concurrency: true }, () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  let ops, far;
  before(
    async () => ([ops, far] = await Promise.all([addStaff(sandbox, 'ops'), sandbox.addNode()])),
  );

  async function schedule(plan) {
    const { id } = await postOk(ops, '/v1/staff/arenas', { ...PLAN, ...plan });
    const path = `/v1/arenas/${id}`;
    const view = () => ops.read(`/v1/staff/arenas/${id}`);
    return {
      id,
      path,
      view,
      async enter(player) {
        player ??= await sandbox.player();
        player.inbox ??= await player.connect();
        await postOk(player, `${path}/join`);
        return player;
      },
      lines: async () => (await view()).standings.items,
      reaches: (status) => until(status, async () => (await view()).arena.status === status),
      set: (column) => sandbox.database.run(`update arenas set ${column} where id = ${rowId(id)}`),
    };
  }

  /** Takes two players through the next pairing, which must be of each other, to its ready check. */
  async function paired(players) {
    const [{ id, socket_url }, other] = await Promise.all(
      players.map(({ inbox }) => inbox.next('paired')),
    );
    assert.equal(other.id, id);
    for (const player of players) {
      player.node = sandbox.nodes.find(({ socketUrl }) => socketUrl === socket_url);
      await player.attach(id);
      await player.socket.next('ready_check', { id });
    }
    return id;
  }
  const nextGame = async (players) => Match.confirm(await paired(players), players);
  const giveUp = (match, loser) => match.resign(match.seats.indexOf(loser));

  it('pairs those who are there, again and again, past an entrant with no socket', async () => {
    const arena = await schedule();
    const absent = await sandbox.player();
    await postOk(absent, `${arena.path}/join`);
    const [ada, bob] = [
      await arena.enter(),
      await arena.enter(await sandbox.player({ node: far })),
    ];
    await giveUp(await nextGame([ada, bob]), bob);
    const id = await paired([ada, bob]);
    // As the only two who are there, and not for having waited out the ban on a repeat.
    const banned = `select count(last_opponent) from tickets where player_id = ${rowId(ada.id)}`;
    assert.equal(await sandbox.database.value(banned), 0);
    await postOk(bob, `${arena.path}/pause`);
    await ada.inbox.next('requeued', { id });

    absent.inbox = await absent.connect();
    await paired([ada, absent]);
  });

  it('ends during a ready check, and frees both its players', async () => {
    const arena = await schedule();
    const players = [await arena.enter(), await arena.enter()];
    await paired(players);
    await arena.set("ends_at = starts_at + interval '1 ms'");
    await arena.reaches('finished');
    for (const player of players) {
      assert.equal((await player.inbox.next('unqueued')).code, 'arena_over');
      assert.equal((await player.read('/v1/queue')).ticket, null);
    }
  });

  it('has no suspended winner', async () => {
    const arena = await schedule();
    const [ada, bob] = [await arena.enter(), await arena.enter()];
    for (const loser of [ada, bob, bob]) {
      await giveUp(await nextGame([ada, bob]), loser);
    }
    await arena.set("ends_at = starts_at + interval '1 ms'");
    await arena.reaches('finished');
    const support = await addStaff(sandbox, 'support');
    async function placesWhen(suspended) {
      await postOk(support, `/v1/staff/players/${ada.id}/suspension`, {
        suspended,
        reason: 'Engine',
      });
      const {
        arena: { winner },
        standings,
      } = await arena.view();
      return [winner.id, standings.items.map(({ place, player_id }) => [place, player_id])];
    }
    assert.deepEqual(await placesWhen(true), [bob.id, [[1, bob.id]]]);
    assert.deepEqual(await placesWhen(false), [
      ada.id,
      [
        [1, ada.id],
        [2, bob.id],
      ],
    ]);
  });

  it('scores win, win, win, draw, win as 2, 2, 4, 1, 2, live on any node', async () => {
    const arena = await schedule();
    const watcher = await (await sandbox.player({ node: far })).connect();
    watcher.send({ type: 'subscribe', topic: 'arena', id: arena.id });
    assert.equal((await watcher.next('arena')).arena.name, PLAN.name);

    const [ada, bob] = [await arena.enter(), await arena.enter()];
    for (const result of ['win', 'win', 'win', 'draw', 'win']) {
      const match = await nextGame([ada, bob]);
      await (result === 'win'
        ? giveUp(match, bob)
        : match.play(...DRAW_BY_REPETITION).then(() => match.ended()));
    }
    const lines = await until('the fifth score', () => {
      const { items } = watcher.all('arena').at(-1).standings;
      return items[0]?.sheet.length === 5 && items;
    });
    assert.deepEqual(
      lines.map(({ player_id, score, sheet }) => [player_id, score, sheet]),
      [
        [ada.id, 11, [2, 2, 4, 1, 2]],
        [bob.id, 1, [0, 0, 0, 1, 0]],
      ],
    );
    assert(lines[0].rating > 1000);
    assert.equal((await ada.read(`${arena.path}/games?player_id=${bob.id}`)).items.length, 5);
  });

  it('pairs a late joiner rather than repeat a game', async () => {
    const arena = await schedule();
    const [ada, bob] = [await arena.enter(), await arena.enter()];
    const first = await nextGame([ada, bob]);
    const cat = await arena.enter();
    await giveUp(first, bob);
    const { id } = await cat.inbox.next('paired');
    const { seats, origin, stake } = await cat.read(`/v1/matches/${id}`);
    assert.deepEqual([seats.length, origin, stake], [2, 'arena', 0]);
    const waiting = `select last_opponent from tickets join engagements using (player_id)
                     where arena_id = ${rowId(arena.id)} and match_id is null`;
    const taken = `select player_id from engagements
                   where match_id = ${rowId(id)} and player_id <> ${rowId(cat.id)}`;
    assert.equal(await sandbox.database.value(`(${waiting}) = (${taken})`), true);
  });

  it('keeps the score of whoever pauses or leaves, and calls their ready check off', async () => {
    const arena = await schedule();
    const [ada, bob] = [await arena.enter(), await arena.enter()];
    const match = await nextGame([ada, bob]);
    assert.equal((await postOk(ada, `${arena.path}/pause`)).me.status, 'paused');
    await giveUp(match, bob);
    await until('the score', async () => (await arena.lines())[0].score === 2);
    assert.equal((await ada.read('/v1/queue')).ticket, null);

    await arena.enter(ada);
    const id = await paired([ada, bob]);
    const { me } = await postOk(ada, `${arena.path}/leave`);
    assert.deepEqual([me.status, me.score, await ada.seatedAt()], ['left', 2, null]);
    await bob.inbox.next('requeued', { id });
    problemOf(await ada.post(`${arena.path}/pause`), 409, 'not_in_arena');
  });

  it('pauses whoever gives their ticket up, or is busy at its start', async () => {
    const arena = await schedule({ starts_at: fromNow(DAY_MS) });
    const [busy, free] = [await arena.enter(), await arena.enter()];
    await busy.host({ stake: 0 });
    assert.equal((await free.read('/v1/queue')).ticket, null);
    await arena.set('starts_at = now()');
    await arena.enter(free);
    await busy.inbox.next('arena_paused', { id: arena.id });
    problemOf(await busy.post(`${arena.path}/join`), 403, 'not_eligible');
    assert.equal((await free.request('DELETE', '/v1/queue')).body.cancelled, true);
    await free.inbox.next('arena_paused', { id: arena.id });
  });

  it('counts a game that outlasts its time, and breaks a tie by who scored first', async () => {
    const arena = await schedule();
    const [ada, bob] = [await arena.enter(), await arena.enter()];
    await giveUp(await nextGame([ada, bob]), ada);
    const last = await nextGame([ada, bob]);
    await arena.set('ends_at = now()');
    await arena.reaches('finishing');
    problemOf(await ada.post(`${arena.path}/join`), 409, 'arena_over');
    await giveUp(last, bob);
    await arena.reaches('finished');
    assert.deepEqual(
      (await arena.lines()).map(({ player_id, score }) => [player_id, score]),
      [
        [bob.id, 2],
        [ada.id, 2],
      ],
    );
    assert.equal((await arena.view()).arena.winner.id, bob.id);
  });

  it('can be cancelled, which frees those who wait', async () => {
    const arena = await schedule();
    const ada = await arena.enter();
    await until('a ticket', async () => (await ada.read('/v1/queue')).ticket);
    const cancel = () => ops.post(`/v1/staff/arenas/${arena.id}/cancel`, { reason: 'Trying' });
    assert.equal((await cancel()).body.status, 'cancelled');
    problemOf(await cancel(), 409, 'arena_over');
    assert.equal((await ada.read('/v1/queue')).ticket, null);
    const listed = async (status) =>
      (await ada.read(`/v1/arenas?status=${status}`)).items.some(({ id }) => id === arena.id);
    assert.deepEqual([await listed('current'), await listed('finished')], [false, true]);
  });

  it('is refused with a bad plan, and an unknown one cannot be watched', async () => {
    for (const wrong of [
      { name: '' },
      { name: 'Two\nlines' },
      { mode: 'chess' },
      { duration_ms: 9999 },
      { duration_ms: DAY_MS },
      { starts_at: 'tomorrow' },
      { starts_at: fromNow(-HOUR_MS) },
      { start_at: fromNow(HOUR_MS) },
      { stake: 500 },
    ]) {
      problemOf(await ops.post('/v1/staff/arenas', { ...PLAN, ...wrong }), 400, 'bad_field');
    }
    const socket = await (await sandbox.player()).connect();
    await socket.refused({ type: 'subscribe', topic: 'arena', id: 'r_999' }, 'unknown_arena');
    await socket.refused({ type: 'subscribe', topic: 'arena' }, 'bad_field');
  });
});
