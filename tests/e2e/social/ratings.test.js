/** @file What an ending does to ratings, and what profiles, leaderboards and seasons show of it. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { rowId } from '../support/database.js';
import { DRAW_BY_REPETITION, Match } from '../support/match.js';
import { barricade } from '../support/program.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const FREE = { stake: 0 };
const STAKED = { stake: 500 };
const RANKS = Object.entries({
  iron: null,
  bronze: 1000,
  silver: 1200,
  gold: 1400,
  sapphire: 1600,
  emerald: 1800,
  diamond: 2000,
  master: 2200,
  grandmaster: 2500,
}).map(([name, from]) => ({ name, from }));

const ratingsOf = (...players) =>
  Promise.all(players.map(async (player) => (await player.read('/v1/me')).rating));
const profileOf = (player) => player.read(`/v1/players/${player.id}`);
const pick = (items, ...fields) => items.map((item) => fields.map((field) => item[field]));
const hangUp = (match) => match.players.forEach(({ socket }) => socket.ws.close());

/** Gives a player who has no rated game yet this strength. */
async function playerAt({ database }, player, rating, staked = rating) {
  await database.run(`update ratings set rating = ${rating}, staked_rating = ${staked}
                      where player_id = ${rowId(player.id)}`);
  return player;
}

async function beat(winner, loser, terms = FREE) {
  const match = await Match.start([winner, loser], terms);
  await match.resign(match.seats.indexOf(loser));
  hangUp(match);
  return match;
}

async function draw(players) {
  const match = await Match.start(players, FREE);
  await match.play(...DRAW_BY_REPETITION);
  await match.ended();
  hangUp(match);
}

/**
 * Scripted duels, each `[winner, loser]`. Gives the statement that starts them, and the one that
 * a node would send to end them all.
 */
function scripted(firstId, duels) {
  const ids = duels.map((_, index) => firstId + index);
  const rows = duels.map((duel, i) => `(${ids[i]}, array[${duel.map(({ id }) => rowId(id))}])`);
  const ending = { epoch: 1, seq: 2, kind: 'ended', outcome: 'win', reason: 'resigned' };
  const batch = ids.map((match_id) => ({
    match_id,
    epoch: 1,
    status: 'ended',
    events: [{ ...ending, match_id, seat: 1, winners: [0] }],
  }));
  return {
    start: `
      with made as (
        insert into matches (id, players, status, rated, version, stake, mode, format, clock,
                             seat_count, rules_version, fee_bps, turn_ms, reconnect_ms, ready_ms,
                             rtt_max_ms, silence_ms, return_ms, outage_void_ms)
        select *, 'playing', true, 3, 0, 'classic', 'duel', 'turn', 2, 1, 0, 90000, 60000, 20000,
               1000, 15000, 120000, 600000
        from (values ${rows}) duels returning id)
      insert into match_events (match_id, seq, epoch, kind, turn, remaining_ms)
      select id, 1, 1, 'started', 0, 90000 from made`,
    end: `select verdict from commit_batch('${JSON.stringify(batch)}')`,
  };
}

describe('ratings', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const at = async (...ratings) => playerAt(sandbox, await sandbox.player(), ...ratings);
  const both = async ({ id }) =>
    sandbox.database.value(
      `select array[rating, staked_rating] from ratings where player_id = ${rowId(id)}`,
    );

  it('move by 16 between new players, on every node as soon as the end is told', async () => {
    const other = await sandbox.addNode();
    const match = await sandbox.match(STAKED);
    const [first, second] = match.seats;
    const watcher = await sandbox.player({ node: other });
    const table = async () => (await watcher.read(`/v1/matches/${match.id}/ratings`)).seats;
    assert.deepEqual(pick(await table(), 'player_id', 'rating', 'rank', 'change', 'after'), [
      [first.id, 1000, 'bronze', null, null],
      [second.id, 1000, 'bronze', null, null],
    ]);

    await match.resign(0);
    first.node = other;
    const mes = await Promise.all(match.seats.map((player) => player.read('/v1/me')));
    assert.deepEqual(pick(mes, 'rating', 'rank').flat(), [984, 'iron', 1016, 'bronze']);

    first.node = sandbox.node;
    await beat(first, second);
    await other.restart();
    assert.deepEqual(await ratingsOf(first, second), [1001, 999]);
    assert.deepEqual(pick(await table(), 'rating', 'change', 'after'), [
      [1000, -16, { rating: 984, rank: 'iron' }],
      [1000, 16, { rating: 1016, rank: 'bronze' }],
    ]);
    await other.stop();
  });

  it('follow Elo to the nearest point, and sum to nothing', async () => {
    // Exactly: 7.69, 24.31, 0.502 and 0.499.
    for (const [winner, loser, gain] of [
      [1200, 1000, 8],
      [1000, 1200, 24],
      [1719, 1000, 1],
      [1720, 1000, 0],
    ]) {
      const pair = [await at(winner), await at(loser)];
      await beat(...pair);
      assert.deepEqual(await ratingsOf(...pair), [winner + gain, loser - gain]);
    }
    const pair = [await at(1400), await at(1000)];
    await draw(pair);
    assert.deepEqual(await ratingsOf(...pair), [1387, 1013]);
  });

  it('have a rank that turns at each boundary', async () => {
    const player = await sandbox.player();
    assert.deepEqual((await player.read('/v1/ranks')).items, RANKS);
    for (let i = 1; i < RANKS.length; i++) {
      for (const [rating, held] of [
        [RANKS[i].from - 1, i - 1],
        [RANKS[i].from, i],
      ]) {
        await playerAt(sandbox, player, rating);
        const { rank, next_rank } = await profileOf(player);
        const { name } = RANKS[held];
        assert.deepEqual([rank, next_rank], [name, RANKS[held + 1] ?? null]);
        assert.equal((await player.read('/v1/me')).rank, name);
      }
    }
  });

  it('for stakes are never lowered by a free game, and move by their own Elo', async () => {
    const [thrower, friend] = [await at(1400), await at(1400)];
    await beat(friend, thrower);
    assert.deepEqual(await both(thrower), [1384, 1400]);
    assert.deepEqual(await both(friend), [1416, 1416]);

    const [sunk, even] = [await at(1000, 1400), await at(1000)];
    await beat(even, sunk, STAKED);
    assert.deepEqual(await both(sunk), [984, 1371]);
    assert.deepEqual(await both(even), [1016, 1029]);
    await beat(sunk, even);
    assert.deepEqual(await both(sunk), [1001, 1371]);
    assert.deepEqual(await both(even), [999, 1029]);
  });

  it('stay as they are after an invited, computer, one-device, four-seat or void game', async () => {
    const ops = await addStaff(sandbox, 'ops');
    const endings = [
      [{ private: true }, (match) => match.resign(0)],
      [{ computers: [1] }, (match) => match.resign(match.seats.findIndex(Boolean))],
      [{ one_device: true }, (match) => match.resign(0)],
      [{ format: 'teams' }, (match) => match.resign(0)],
      [
        { format: 'four' },
        async (match) => {
          await match.retire(0);
          await match.retire(1);
          await match.resign(2);
        },
      ],
      [
        {},
        async (match) => {
          bodyOf(await ops.post(`/v1/staff/matches/${match.id}/void`, { reason: 'Trying' }));
          await match.ended();
        },
      ],
    ];
    for (const [terms, end] of endings) {
      const match = await sandbox.match({ ...FREE, ...terms });
      await end(match);
      const { seats } = await match.players[0].read(`/v1/matches/${match.id}/ratings`);
      assert.deepEqual(
        pick(seats, 'rating', 'change'),
        match.seats.map((player) => [player ? 1000 : null, null]),
      );
      const profile = await profileOf(match.players[0]);
      assert.deepEqual(
        [profile.games, profile.place, profile.history, profile.recent_games.length],
        [0, null, [], terms.private || terms.one_device ? 0 : 1],
      );
    }
  });

  it('change once when a batch is sent again, and raise no version', async () => {
    // The order to void, above, ends with a later renewal of the lease.
    await until('the order to end', () =>
      sandbox.database.value('select count(*) = count(ended_at) from interventions'),
    );
    const players = await sandbox.players(4);
    const versions = () => sandbox.database.rows('select * from account_versions order by id');
    const was = await versions();
    const { start, end } = scripted(1e6, [players.slice(0, 2), players.slice(2)]);
    assert.equal(await sandbox.database.run(`${start}; ${end}`), '');
    await sandbox.assertUnchangedBy(async () => assert.equal(await sandbox.database.run(end), ''));
    assert.deepEqual(await ratingsOf(...players), [1016, 984, 1016, 984]);
    assert.deepEqual(await versions(), was);
  });

  it('hold up only the match of a player whose rating is locked', async () => {
    const [held, free] = [await sandbox.match(FREE), await sandbox.match(FREE)];
    const lock = await sandbox.database.hold(
      `select from ratings where player_id = ${rowId(held.seats[1].id)} for no key update`,
    );
    const { end } = scripted(rowId(held.id), [held.seats]);
    assert.equal(await sandbox.database.run(end), 'busy');
    const ended = held.resign(0);
    await free.resign(0);
    assert.deepEqual(await ratingsOf(...held.seats, ...free.seats), [1000, 1000, 984, 1016]);
    await lock.release();
    await ended;
    assert.deepEqual(await ratingsOf(...held.seats), [984, 1016]);
  });

  it('make a profile, which goes with the account', async () => {
    const [ada, bob] = [await sandbox.player({ username: 'Ada' }), await sandbox.player()];
    const won = await beat(ada, bob, STAKED);
    await draw([ada, bob]);
    await beat(bob, ada);
    const hidden = await beat(ada, bob, { ...FREE, private: true });

    const profile = await bob.read('/v1/players?username=aDA');
    assert.deepEqual(profile, await profileOf(ada));
    assert.deepEqual(pick([profile], 'rating', 'peak', 'wins', 'draws', 'losses'), [
      [998, 1016, 1, 1, 1],
    ]);
    assert.deepEqual(pick(profile.history, 'rating').flat(), [1016, 1015, 998]);
    assert.deepEqual(pick(profile.recent_games, 'result').flat(), ['loss', 'draw', 'win']);
    assert.doesNotMatch(JSON.stringify(profile), /stake|pot|payout/);
    const spread = await sandbox.database.value(`rating_history(${rowId(ada.id)}, 3, 2)`);
    assert.deepEqual(pick(spread, 'game').flat(), [1, 3]);
    problemOf(await (await at(1)).get(`/v1/matches/${hidden.id}/ratings`), 404, 'not_found');

    const listed = async () =>
      pick((await bob.read(`/v1/ratings?players=${bob.id},p_999999,${ada.id}`)).items, 'rating');
    assert.deepEqual(await listed(), [[1002], [998]]);
    bodyOf(await ada.post('/v1/me/close'));
    assert.deepEqual(await listed(), [[1002]]);
    for (const target of [`/v1/players/${ada.id}`, '/v1/players?username=Ada']) {
      problemOf(await bob.get(target), 404, 'unknown_player');
    }
    const shown = [await profileOf(bob), await bob.read(`/v1/matches/${won.id}/ratings`)];
    assert.doesNotMatch(JSON.stringify(shown), new RegExp(`"Ada"|"${ada.id}"`));
  });

  it('refuse a bad question', async () => {
    const player = await sandbox.player();
    const many = (count) => `/v1/ratings?players=${Array(count).fill('p_9007199254740991')}`;
    assert.deepEqual(await player.read(many(100)), { items: [] });
    for (const target of [
      many(101),
      ...['', 'p_1,', 'm_1', 'p_1;p_2'].map((list) => `/v1/ratings?players=${list}`),
      ...['', 'a%25', '%00'].map((name) => `/v1/players?username=${name}`),
      ...['', '2026-13', '2026-1', '2026-01-01'].map((id) => `/v1/leaderboard?season=${id}`),
      '/v1/leaderboard?limit=101',
    ]) {
      problemOf(await player.get(target), 400, 'bad_field');
    }
    for (const cursor of ['1', '1_2', '1_2_3_4', '-2147483648_0_1', '1_2_99999999999999999999']) {
      problemOf(await player.get(`/v1/leaderboard?cursor=${cursor}`), 400, 'bad_cursor');
      problemOf(await player.get(`/v1/seasons?cursor=${cursor}`), 400, 'bad_cursor');
    }
  });
});

describe('leaderboards', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const players = {};
  const places = (items) => items.map(({ place, username }) => `${place} ${username}`);
  const board = async () => places((await players.idle.pages('/v1/leaderboard', 2)).flat());
  const ALL = ['1 eve', '2 cat', '2 ada', '4 bob', '4 dan', '6 fay'];

  before(async () => {
    const starts = { ada: 1000, bob: 1000, cat: 1000, dan: 1000, eve: 1100, fay: 900, idle: 3000 };
    for (const [username, rating] of Object.entries(starts)) {
      players[username] = await playerAt(sandbox, await sandbox.player({ username }), rating);
    }
    const { ada, bob, cat, dan, eve, fay } = players;
    const weak = await playerAt(sandbox, await sandbox.player(), 100);
    await beat(ada, bob);
    await beat(cat, dan);
    await beat(cat, weak);
    await beat(eve, fay);
    bodyOf(await weak.post('/v1/me/close'));
  });

  it('place those who have played, across pages, with the line of the caller', async () => {
    assert.deepEqual(await board(), ALL);
    const { me, players: count, season } = await players.dan.read('/v1/leaderboard?limit=1');
    assert.deepEqual([me.place, me.rating, me.rank, count, season], [4, 984, 'iron', 6, null]);
    assert.equal((await players.idle.read('/v1/leaderboard')).me, null);
    assert.equal((await profileOf(players.fay)).place, 6);
    assert.equal((await players.idle.read('/v1/leaderboard?season=current')).season.current, true);
  });

  it('leave out an account while it is suspended or closed', async () => {
    const support = await addStaff(sandbox, 'support');
    const suspend = async (suspended) => {
      const path = `/v1/staff/players/${players.eve.id}/suspension`;
      bodyOf(await support.post(path, { suspended, reason: 'Trying' }));
    };
    await suspend(true);
    bodyOf(await players.bob.post('/v1/me/close'));
    assert.deepEqual(await board(), ['1 cat', '1 ada', '3 dan', '4 fay']);
    assert.equal((await players.idle.read(`/v1/players/${players.eve.id}`)).place, null);
    await suspend(false);
    await sandbox.player({ username: 'bob' });
    assert.deepEqual(await board(), ALL);
  });

  it('are the same once the sweep has folded their counts', async () => {
    const rows = 'select count(*) from score_counts where season = all_time()';
    await until('one row for each score', async () => {
      await sandbox.database.runJobs();
      return (await sandbox.database.value(rows)) === 4;
    });
    assert.deepEqual(await board(), ALL);
  });

  it('are audited, with the ratings behind them', async () => {
    const { database } = sandbox;
    const ada = rowId(players.ada.id);
    const unguarded = (sql) => database.run(`set session_replication_role = replica; ${sql}`);
    const assertFinds = async (finding) => {
      const { code, stdout } = await barricade(['ledger', 'audit', '--database-url', database.url]);
      assert.equal(code, 1);
      assert.match(stdout, finding);
    };
    for (const [table, column, where, finding] of [
      [
        'ratings',
        'rating',
        `player_id = ${ada}`,
        /now are 1017 and 1016, but should be 1016 and 1016/,
      ],
      ['ratings', 'staked_rating', `player_id = ${ada}`, /now are 1016 and 1017/],
      ['rating_changes', 'after', `player_id = ${ada}`, /changed by the wrong amount/],
      ['rating_changes', 'match_id', `player_id = ${ada}`, /did not change, but should have/],
      ['board_entries', 'wins', `player_id = ${ada}`, /the board of ratings does not follow/],
      ['score_counts', 'score', 'score between 1108 and 1109', /are miscounted/],
    ]) {
      const shift = (by) =>
        unguarded(`update ${table} set ${column} = ${column} + ${by} where ${where}`);
      await shift(1);
      await assertFinds(finding);
      await shift(-1);
    }
    await unguarded('update installation set sandbox = false');
    await assertFinds(/before game 1 are 1100 and 1100, but should be 1000 and 1000/);
    await unguarded('update installation set sandbox = true');
    await assert.rejects(database.run('delete from rating_changes'), /is refused/);
  });
});

it('a season turns at midnight UTC, keeps its standings, and carries ratings over', async (t) => {
  const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
  const { database } = sandbox;
  const [ada, bob] = [await sandbox.player(), await sandbox.player()];
  const setClock = (time) =>
    database.run(`alter table match_events alter at set default '${time}'`);

  for (const time of ['2023-12-31T23:59:59.999Z', '2024-01-01T00:00:00Z']) {
    await setClock(time);
    await beat(ada, bob);
  }
  // Nodes set their sessions to UTC, so the other zones get the node's statement from here.
  for (const [index, [zone, time]] of [
    ['Pacific/Kiritimati', '2024-02-29T23:59:59.999Z'],
    ['Pacific/Pago_Pago', '2024-03-01T00:00:00Z'],
    ['Pacific/Kiritimati', '2024-12-31T23:59:59.999Z'],
    ['Pacific/Pago_Pago', '2025-01-01T00:00:00Z'],
    ['UTC', '2025-01-31T23:59:59.999999Z'],
  ].entries()) {
    await setClock(time);
    const { start, end } = scripted(1e6 + index, [[bob, ada]]);
    assert.equal(await database.run(`set timezone = '${zone}'; ${start}; ${end}`), '');
  }

  assert.deepEqual(pick((await profileOf(ada)).seasons, 'id', 'place', 'gain', 'rating'), [
    ['2025-01', 2, -27, 952],
    ['2024-12', 2, -16, 979],
    ['2024-03', 2, -17, 995],
    ['2024-02', 2, -19, 1012],
    ['2024-01', 1, 15, 1031],
    ['2023-12', 1, 16, 1016],
  ]);
  const { season, items, me } = await bob.read('/v1/leaderboard?season=2023-12');
  assert.deepEqual(pick(items, 'player_id', 'place', 'gain', 'wins', 'losses'), [
    [ada.id, 1, 16, 1, 0],
    [bob.id, 2, -16, 0, 1],
  ]);
  assert.deepEqual(me, items[1]);
  assert.deepEqual(season, {
    id: '2023-12',
    starts_at: '2023-12-01T00:00:00.000Z',
    ends_at: '2024-01-01T00:00:00.000Z',
    current: false,
    players: 2,
    leader: items[0],
  });

  const seasons = (await bob.pages('/v1/seasons', 10)).flat();
  assert.deepEqual(seasons.at(-1), season);
  assert.deepEqual([seasons[0].players, seasons[0].leader], [0, null]);
  assert(Date.parse(seasons[0].ends_at) > Date.now() - 60_000);
  seasons.slice(1).forEach(({ ends_at }, i) => assert.equal(ends_at, seasons[i].starts_at));
});
