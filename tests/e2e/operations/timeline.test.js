/** @file What the timeline's routes tell support of a match, and how long and how much is kept. */
import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { rowId } from '../support/database.js';
import { Match } from '../support/match.js';
import { bodyOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { sleep, until } from '../support/wait.js';

const SHEAF_MAX = 100;

const only = (entries, kind, seat) =>
  entries.filter((entry) => entry.kind === kind && (seat === undefined || entry.seat === seat));

/** The match's entries, once they hold `count` of this kind. */
function entriesWith(member, { id }, kind, count = 1) {
  return until(`${count} ${kind} on the timeline`, async () => {
    const { entries } = await member.read(`/v1/staff/matches/${id}/timeline`);
    return only(entries, kind).length >= count && entries;
  });
}

async function refuse(match, seat, move, code, ply = match.ply) {
  await match.seats[seat].socket.refused({ type: 'move', id: match.id, ply, move }, code);
}

describe('the timeline', { concurrency: true }, () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  let support;
  let ops;

  before(
    async () =>
      ([support, ops] = await Promise.all([
        addStaff(sandbox, 'support'),
        addStaff(sandbox, 'ops'),
      ])),
  );

  it('has accepted and refused moves in the order received, and the postings', async () => {
    const match = await sandbox.match({ stake: 500 });
    await refuse(match, 0, 'e5', 'unreachable');
    await match.play('e2');
    await refuse(match, 0, 'e3', 'not_your_turn');
    await match.play('e8');
    await match.resign(1);
    await refuse(match, 0, 'e3', 'not_playing');

    const entries = await entriesWith(support, match, 'untimely');
    const moves = entries.filter((entry) => 'move' in entry);
    assert.deepEqual(
      moves.map(({ kind, seat, move, code }) => [kind, seat, move, code]),
      [
        ['refused', 0, 'e5', 'unreachable'],
        ['moved', 0, 'e2', undefined],
        ['refused', 0, 'e3', 'not_your_turn'],
        ['moved', 1, 'e8', undefined],
        ['untimely', 0, 'e3', 'not_playing'],
      ],
    );
    assert.equal(moves[1].used_ms + moves[1].left_ms, NO_TIMEOUTS['turn-ms']);
    assert.equal(moves[4].status, 'ended');
    assert.deepEqual(
      only(entries, 'posting').map(({ transaction }) => transaction.kind),
      ['stake', 'payout'],
    );
    assert.equal(only(entries, 'connected').length, 2);
    assert(only(entries, 'connected').every(({ round_trips }) => round_trips.count >= 3));
  });

  it('shows how late a move was, from the deadline that was enforced', async () => {
    const node = await sandbox.addNode({ 'turn-ms': 300 });
    const match = await sandbox.match({ stake: 500 }, { node });
    await match.ended();
    await refuse(match, 0, 'e2', 'not_playing');
    await match.seats[1].attach(match.id);

    const entries = await entriesWith(support, match, 'attached', 3);
    const [[started], [deadline], [late]] = ['started', 'deadline', 'untimely'].map((kind) =>
      only(entries, kind),
    );
    assert.deepEqual([deadline.seat, deadline.reason], [0, 'timeout']);
    assert(Date.parse(deadline.at) > Date.parse(started.at));
    assert(late.left_ms < 0);
    assert(Math.abs(Date.parse(deadline.at) - Date.parse(late.at) - late.left_ms) <= 1);
    assert.equal(only(entries, 'attached').at(-1).status, 'ended');
  });

  it('says why each socket went, and holds no address', async () => {
    const match = await sandbox.match({ stake: 0 });
    const [player] = match.seats;
    await player.attach(match.id, { from: '127.0.0.77' });
    await player.socket.drop();
    await match.seats[1].socket.next('presence', { connected: false });
    await player.attach(match.id, { from: '127.0.0.77' });
    await player.socket.close();

    const entries = await entriesWith(support, match, 'detached', 3);
    assert.deepEqual(
      only(entries, 'detached', 0).map(({ code, close_code }) => [code, close_code]),
      [
        ['superseded', undefined],
        ['closed', 1006],
        ['closed', 1000],
      ],
    );
    assert(only(entries, 'detached')[1].return_ms > 0);
    assert.deepEqual(
      only(entries, 'attached', 0).map((entry) => entry.new_address),
      [false, true, false],
    );
    assert.doesNotMatch(JSON.stringify(entries), /127\.0/);
  });

  it('notes a slow spell, and a silence with its end', async () => {
    const node = await sandbox.addNode({ 'silence-ms': 1500, 'rtt-max-ms': 400 });
    const match = await sandbox.match({ stake: 0 }, { node });
    const { socket } = match.seats[0];
    const { rtt_max_ms } = await support.read(`/v1/staff/matches/${match.id}/timeline`);
    socket.pongDelayMs = rtt_max_ms + 50;
    await until(
      'a slow spell',
      async () => only(await entriesWith(support, match, 'slow'), 'slow', 0).length > 0,
    );
    socket.pongDelayMs = null;
    await match.seats[1].socket.next('presence', { connected: false });
    socket.pongDelayMs = 0;

    const entries = await entriesWith(support, match, 'heard');
    assert(only(entries, 'slow', 0)[0].round_trips.last_ms.at(-1) > rtt_max_ms);
    assert(only(entries, 'silent', 0)[0].quiet_ms > 1500);
    await match.resign(0);
  });

  it('keeps the text of a refused move as short, plain text', async () => {
    const match = await sandbox.match({ stake: 0 });
    const shown = new Map([
      ["'); drop table x;--", "'); drop table x;--"],
      ['\u202ee2\n\\', '\\xe2\\x80\\xaee2\\x0a\\x5c'],
      ['x'.repeat(900), `${'x'.repeat(20)}...`],
      [{ to: 'e2' }, ''],
    ]);
    for (const move of shown.keys()) {
      await refuse(match, 0, move, 'bad_move');
    }
    const entries = await entriesWith(support, match, 'refused', shown.size);
    assert.deepEqual(
      only(entries, 'refused').map(({ move }) => move),
      [...shown.values()],
    );
  });

  it('counts a flood beyond its bound, which costs no other note its place', async () => {
    const match = await sandbox.match({ stake: 0 });
    const stranger = await (await sandbox.player()).connect();
    await stranger.refused({ type: 'move', id: match.id, ply: 0, move: 'e2' }, 'not_seated');
    for (const burst of [60, 150]) {
      for (let i = 0; i < burst; i++) {
        await refuse(match, 0, 'a9', 'unreachable');
      }
      await entriesWith(support, match, 'refused', 60);
    }
    await refuse(match, 1, 'e8', 'not_your_turn');
    await match.resign(1);
    await refuse(match, 0, 'e2', 'not_playing');

    const entries = await entriesWith(support, match, 'untimely');
    assert.deepEqual(
      [0, 1].map((seat) => only(entries, 'refused', seat).length),
      [SHEAF_MAX, 1],
    );
    assert.deepEqual(
      only(entries, 'dropped').map(({ seat, of, count }) => [seat, of, count]),
      [[0, 'refused', 210 - SHEAF_MAX]],
    );
  });

  it("gives the operator's reason for an incident, and only in the match that it paused", async () => {
    const match = await sandbox.match({ stake: 0 }, { node: await sandbox.addNode() });
    const other = await sandbox.match({ stake: 0 });
    const node = await sandbox.database.value(
      `select 'n_' || owner from matches where id = ${rowId(match.id)}`,
    );
    bodyOf(await ops.post('/v1/staff/incidents', { reason: 'A bad route', node }));
    await match.seats[0].socket.next('paused');
    await refuse(match, 0, 'e2', 'not_playing');

    const entries = await entriesWith(ops, match, 'untimely');
    assert.deepEqual(
      entries.slice(-3).map(({ kind }) => kind),
      ['intervention', 'paused', 'untimely'],
    );
    assert.equal(entries.at(-3).intervention.reason, 'A bad route');
    assert.deepEqual([entries.at(-1).status, entries.at(-1).left_ms], ['paused', undefined]);
    assert.deepEqual(only(await entriesWith(ops, other, 'started'), 'intervention'), []);
  });

  it('is found from a name or an id', async () => {
    const players = await Promise.all(
      ['Find_me', 'findXme', 'fine'].map((username) => sandbox.player({ username })),
    );
    const first = await Match.start(players.slice(0, 2), { stake: 100 });
    await first.resign(0);
    const second = await Match.start(players.slice(0, 2), { stake: 0 });
    const find = async (q) =>
      (await support.read(`/v1/staff/players?q=${encodeURIComponent(q)}`)).items.map(
        ({ username }) => username,
      );

    assert.deepEqual(await find('FIND'), ['Find_me', 'findXme']);
    assert.deepEqual(await find('find_'), ['Find_me']);
    assert.deepEqual(await find(players[2].id), ['fine']);
    assert.deepEqual(await find("%' or true"), []);
    for (const q of ['', '%ff', 'a%00', 'a'.repeat(200)]) {
      assert.equal((await support.get(`/v1/staff/players?q=${q}`)).body.code, 'bad_field', q);
    }
    const pages = await support.pages(`/v1/staff/players/${players[0].id}/matches`, 1);
    assert.deepEqual(
      pages.map(([{ id, status, result }]) => [id, status, result?.reason]),
      [
        [second.id, 'playing', undefined],
        [first.id, 'ended', 'resigned'],
      ],
    );
    assert.equal((await support.get('/v1/staff/matches/m_999999/timeline')).status, 404);
  });
});

describe('notes', () => {
  const sandbox = new Sandbox();
  let support;

  const count = (where) =>
    sandbox.database.value(`select count(*) from match_notes where ${where}`);
  const sweep = (days) => sandbox.database.runJobs(days);

  before(async () => {
    await sandbox.open(NO_TIMEOUTS, { ownCluster: true });
    support = await addStaff(sandbox, 'support');
  });
  after(() => sandbox.close());

  it('hold up no move, and tell of a move that we held up', async () => {
    const match = await sandbox.match({ stake: 0 });
    const notes = await sandbox.database.hold('lock table match_notes');
    await refuse(match, 0, 'e5', 'unreachable');
    await sandbox.database.blocked('store_notes');
    await match.play('e2');
    await notes.release();

    const events = await sandbox.database.hold('lock table match_events in share mode');
    const played = match.play('e8');
    await sandbox.database.blocked('append_events');
    await sandbox.database.run('select pg_sleep(0.5)');
    await events.release();
    await played;
    const entries = await entriesWith(support, match, 'delayed');
    const delayed = only(entries, 'delayed', 1)[0];
    assert(delayed.delay_ms >= 500);
    assert.equal(
      Date.parse(only(entries, 'moved', 1)[0].at),
      Date.parse(delayed.at) - delayed.delay_ms,
    );
  });

  it('are stored once, however often their batch is sent', async () => {
    const batch = [
      {
        match_id: 0,
        player_id: 0,
        kind: 'heard',
        dropped: 0,
        notes: [{ at_ms: Date.now(), seq: 1, facts: {} }],
      },
    ];
    const store = (number) =>
      sandbox.database.run(`select store_notes(1, ${number}, '${JSON.stringify(batch)}', 100)`);
    for (const number of [1, 1, 2, 1]) {
      await store(number);
    }
    assert.equal(await count('match_id = 0'), 2);
  });

  it('go with their player, and with age', async () => {
    const match = await sandbox.match({ stake: 0 });
    await match.resign(0);
    await entriesWith(support, match, 'connected', 2);
    const [gone, kept] = match.seats.map(({ id }) => `player_id = ${rowId(id)}`);
    bodyOf(await match.seats[0].post('/v1/me/close'));
    await sweep('0, 180');
    assert.deepEqual([await count(gone), await count(kept)], [0, 2]);

    await sandbox.database.run(
      `update match_notes set at = at - interval '181 days' where ${kept}`,
    );
    await sweep('1825, 180');
    assert.equal(await count(kept), 0);
    assert.equal(only(await entriesWith(support, match, 'ended'), 'started').length, 1);
  });

  it('outlast a database outage, and a planned stop', async () => {
    const node = await sandbox.addNode({ 'database-silence-ms': 1000 });
    const match = await sandbox.match({ stake: 0 }, { node });
    await sandbox.cluster.stop('immediate');
    await match.seats[0].socket.next('paused');
    // A move that comes in the very millisecond of the pause still counts.
    await sleep(2);
    await refuse(match, 0, 'e2', 'not_playing');
    await sandbox.cluster.start();
    await match.seats[0].socket.next('resumed');
    await refuse(match, 0, 'e5', 'unreachable');
    await until('the first refusal', () => count("kind = 'untimely'"));
    await node.stop();

    const entries = await entriesWith(support, match, 'detached', 2);
    assert.equal(only(entries, 'paused')[0].cause, 'database');
    assert.deepEqual(
      entries.filter(({ move }) => move).map(({ move }) => move),
      ['e2', 'e5'],
    );
    assert.equal(only(entries, 'detached')[0].code, 'handed_over');
  });
});
