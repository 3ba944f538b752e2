/** @file The wallet, the statement, the history and eligibility. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { rowId } from '../support/database.js';
import { DRAW_BY_REPETITION, Match, seat } from '../support/match.js';
import { problemOf, reasonCodes } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

describe('a wallet', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);

  /** The first player wins for 500, loses for 99, draws for 200 and wins a free game. */
  async function playFourMatches(players) {
    const ids = [];
    for (const [stake, loser] of [
      [500, 1],
      [99, 0],
      [200, null],
      [0, 1],
    ]) {
      const match = await Match.start(players, { stake });
      await (loser === null
        ? match.play(...DRAW_BY_REPETITION)
        : match.resign(match.seats.indexOf(players[loser])));
      ids.push(match.id);
    }
    return ids;
  }

  it('gives up the stake at the start, and not before', async () => {
    const players = await sandbox.players(2);
    const id = await seat(players);
    assert.deepEqual(await players[0].money(), [10_000, 0]);
    const match = await Match.confirm(id, players);
    assert.deepEqual(await match.money(), [
      [9500, 500],
      [9500, 500],
    ]);
  });

  it('has a statement and a history, newest first and in pages', async () => {
    const players = await sandbox.players(2);
    const [won, lost, drawn, free] = await playFourMatches(players);

    const statement = await players[0].pages('/v1/wallet/statement', 3);
    const brief = (line) => [line.kind, line.match_id, line.amount, line.balance];
    assert.deepEqual(
      statement.map((page) => page.map(brief)),
      [
        [
          ['refund', drawn, 200, 10_321],
          ['stake', drawn, -200, 10_121],
          ['stake', lost, -99, 10_321],
        ],
        [
          ['payout', won, 920, 10_420],
          ['stake', won, -500, 9500],
          ['play_money', null, 10_000, 10_000],
        ],
      ],
    );
    assert.deepEqual(await players[0].money(), [10_321, 0]);

    const history = await players[0].pages('/v1/me/matches', 3);
    assert.deepEqual(
      history.map((page) => page.map(({ id }) => id)),
      [[free, drawn, lost], [won]],
    );
    assert.deepEqual(history[1][0], await players[0].read(`/v1/matches/${won}`));
  });

  it('keeps its pages in place when new lines come', async () => {
    const players = await sandbox.players(2);
    await (await Match.start(players)).resign(0);
    const { next } = await players[0].read('/v1/wallet/statement?limit=1');
    const rest = await players[0].read(`/v1/wallet/statement?cursor=${next}`);
    await Match.start(players);
    assert.deepEqual(await players[0].read(`/v1/wallet/statement?cursor=${next}`), rest);
  });

  it('pages on past a match that cannot be replayed', async () => {
    const players = await sandbox.players(2);
    const [won, lost, drawn, free] = await playFourMatches(players);
    const setFirstMove = (move) =>
      sandbox.database.run(`set session_replication_role = replica;
        update match_events set move = '${move}' where match_id = ${rowId(drawn)} and ply = 0`);
    await setFirstMove('e5');
    const history = await players[0].pages('/v1/me/matches', 2);
    const damaged = await players[0].get(`/v1/matches/${drawn}`);
    await setFirstMove(DRAW_BY_REPETITION[0]);

    assert.deepEqual(
      history.flat().map(({ id }) => id),
      [free, lost, won],
    );
    problemOf(damaged, 500, 'damaged_match');
  });

  it('has no history of a lobby that never started, nor of other players', async () => {
    await sandbox.match();
    const player = await sandbox.player();
    await player.leave(await player.host());
    assert.deepEqual(await player.read('/v1/me/matches'), { items: [], next: null });
  });

  it('refuses a wrong cursor or limit on every list', async () => {
    const player = await sandbox.player();
    for (const path of ['/v1/wallet/statement', '/v1/me/matches', '/v1/lobbies']) {
      for (const cursor of ['x', player.id, '%00', '%zz', 'm_'.padEnd(500, '9')]) {
        problemOf(await player.get(`${path}?cursor=${cursor}`), 400, 'bad_cursor');
      }
      for (const limit of ['0', '101', '-1', '1.5', 'ten', '']) {
        problemOf(await player.get(`${path}?limit=${limit}`), 400, 'bad_field');
      }
    }
  });

  it("shows a match's ledger lines to its players", async () => {
    const match = await sandbox.match();
    await match.resign(1);
    const { items } = await match.seats[1].read(`/v1/matches/${match.id}/ledger`);
    const [winner, loser] = match.seats.map(({ id }) => `wallet:${id}`);
    const escrow = `escrow:${match.id}`;
    assert.deepEqual(
      items.map(({ kind, debit, credit, amount }) => [kind, debit, credit, amount]).sort(),
      [
        ['stake', winner, escrow, 500],
        ['stake', loser, escrow, 500],
        ['payout', escrow, winner, 920],
        ['payout', escrow, 'revenue:fees', 80],
      ].sort(),
    );
  });

  it('is eligible from the smallest stake up to its balance, and for a free game', async () => {
    const player = await sandbox.player();
    for (const [stake, codes] of [
      [0, []],
      [24, ['stake_out_of_range']],
      [25, []],
      [10_000, []],
      [10_001, ['insufficient_funds']],
      [50_000, ['insufficient_funds']],
      [Number.MAX_SAFE_INTEGER, ['insufficient_funds', 'stake_out_of_range']],
    ]) {
      const answer = await player.read(`/v1/eligibility?stake=${stake}`);
      assert.deepEqual([answer.eligible, reasonCodes(answer)], [codes.length === 0, codes]);
    }
  });

  it('hears every reason at once, when asking and when trying', async () => {
    const player = await sandbox.player();
    await player.host();
    const answer = await player.read('/v1/eligibility?stake=50001');
    const codes = ['insufficient_funds', 'stake_out_of_range', 'already_seated'];
    assert.deepEqual(reasonCodes(answer), codes);
    const tried = await player.post('/v1/lobbies', { stake: 50_001 });
    assert.deepEqual(problemOf(tried, 403, 'not_eligible').reasons, answer.reasons);
  });

  it('can lose all that it has, and then plays only free games', async () => {
    const match = await sandbox.match({ stake: 10_000 });
    await match.resign(0);
    assert.deepEqual(await match.money(), [
      [0, 0],
      [18_400, 0],
    ]);
    const [broke, rich] = match.seats;
    const lobby = await rich.host({ stake: 25 });
    const refusal = problemOf(
      await broke.post(`/v1/lobbies/${lobby.id}/join`),
      403,
      'not_eligible',
    );
    assert.deepEqual(reasonCodes(refusal), ['insufficient_funds']);
    await broke.host({ stake: 0 });
  });
});
