/** @file Screening staked wins for an engine's help, and what that does to withdrawals. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { postOk } from '../accounts/helpers.js';
import { addStaff } from '../accounts/staff.js';
import { RealMoneySandbox, withdraw } from '../payments/real-money-sandbox.js';
import { rowId } from '../support/database.js';
import { PATIENCE_MS, until } from '../support/wait.js';
import { HONEST, RELAYED, win } from './scripted-wins.js';

/** The analysis gets only the time that nothing else wants. */
const IDLE_PATIENCE_MS = 10 * PATIENCE_MS;

describe("an engine's help", () => {
  const sandbox = RealMoneySandbox.forSuite();
  let support;
  before(async () => (support = await addStaff(sandbox, 'support')));

  const people = (count) => sandbox.players(count, { funds: 2000 });
  const flagsOf = async ({ id }) => (await support.read(`/v1/staff/flags?player_id=${id}`)).items;
  const looks = ({ id }) =>
    sandbox.database.rows(`select screen is not null as screened, analysis is not null as analysed
                           from screened_wins where player_id = ${rowId(id)} order by match_id`);
  const analysed = ({ id }) =>
    until(
      'the analysis',
      () => sandbox.database.value(`unanalysed_winnings(${rowId(id)}, 'infinity') = 0`),
      IDLE_PATIENCE_MS,
    );
  const heldFor = async (order) => {
    const { status, holds } = await sandbox.order(order);
    return [status, holds];
  };

  /** As if no node had got to the wins yet. Returns what lets them. */
  async function stallAnalysis() {
    await sandbox.database.run(
      "alter table screened_wins alter claimed_until set default 'infinity'",
    );
    return () =>
      sandbox.database.run(`alter table screened_wins alter claimed_until set default '-infinity';
                            update screened_wins set claimed_until = '-infinity' where claimed_until = 'infinity'`);
  }

  it('holds only what draws on a win that is still to be screened, and lets it go by itself', async () => {
    const [winner, loser] = await people(2);
    const resume = await stallAnalysis();
    await win(winner, loser, HONEST);
    assert.equal((await withdraw(winner, 2000)).status, 'approved');
    const order = await withdraw(winner, 420);
    await sandbox.database.runJobs();
    assert.deepEqual(await heldFor(order), ['held', ['analysis']]);

    await resume();
    await analysed(winner);
    await sandbox.sent(order);
    assert.deepEqual(
      [await flagsOf(winner), await looks(winner)],
      [[], [{ screened: true, analysed: false }]],
    );
  });

  it('flags a relay with its evidence, keeps its winnings, and starts afresh once cleared', async () => {
    const [cheat, ada, bob] = await people(3);
    const first = await win(cheat, ada, RELAYED, 0);
    await analysed(cheat);
    assert.deepEqual(await flagsOf(cheat), [], 'after one game');

    const resume = await stallAnalysis();
    const second = await win(cheat, bob, RELAYED, 1);
    const order = await withdraw(cheat, 2840);
    await resume();
    await analysed(cheat);
    await sandbox.database.runJobs();
    assert.deepEqual(await heldFor(order), ['held', ['flagged']]);

    const [{ id, kind, facts }] = await flagsOf(cheat);
    assert.deepEqual(
      [kind, facts.sign, facts.games, facts.won, facts.rated_games],
      ['engine_help', 'same_engine', 2, 840, 2],
    );
    assert(facts.hard_matched > 0.6 * facts.hard && facts.hard > 10, JSON.stringify(facts));
    const { analysis, matches } = await support.read(`/v1/staff/flags/${id}`);
    assert.deepEqual(
      matches.map((match) => match.id),
      [second.id, first.id],
    );
    for (const [index, { moves }] of [second, first].entries()) {
      const positions = analysis.games[index].hard_positions;
      assert.deepEqual(
        positions.map(({ move }) => move),
        positions.map(({ ply }) => moves[ply]),
      );
    }
    const share = ({ matched, positions }) => matched / positions;
    assert(share(analysis.screens.player) > share(analysis.screens.others));

    await postOk(support, `/v1/staff/flags/${id}/decision`, {
      confirmed: false,
      reason: 'A master',
    });
    await sandbox.deposit(cheat, 500);
    await win(cheat, ada, RELAYED, 0);
    await analysed(cheat);
    assert.deepEqual(
      (await flagsOf(cheat)).map(({ status }) => status),
      ['cleared'],
    );
  });

  it('takes a line that is played again and again for one that was learnt', async () => {
    const [winner, loser] = await sandbox.players(2, { funds: 20_000 });
    // One game for both seats would differ, so the other seat gives the game away at once.
    const games = [RELAYED[0], [HONEST[1][0].split(' ').slice(0, 2).join(' ')]];
    for (let repeats = 0; repeats < 3;) {
      const { seats } = await win(winner, loser, games, 0, { stake: 25 });
      repeats += seats[0] === winner;
    }
    await analysed(winner);
    assert.deepEqual(await looks(winner), Array(3).fill({ screened: true, analysed: true }));
    assert(!(await flagsOf(winner)).some(({ kind }) => kind === 'engine_help'));
  });

  it('analyses a reported win in full, and never looks at a free game', async () => {
    const [winner, loser] = await people(2);
    await win(winner, loser, HONEST, 0, { stake: 0 });
    const match = await win(winner, loser, HONEST);
    await postOk(loser, `/v1/matches/${match.id}/suspicions`, { player_id: winner.id });
    await analysed(winner);
    assert.deepEqual(await looks(winner), [{ screened: true, analysed: true }]);
    assert.deepEqual(
      (await flagsOf(winner)).map(({ kind }) => kind),
      ['outside_help'],
    );
  });

  it('needs less of a run from someone who thinks evenly', async () => {
    const flagged = async (score, spread) => {
      const { id } = await sandbox.player();
      const analysis = {
        same_engine: -1,
        any_engine: score / 2,
        positions: 9,
        think_ms: 4000,
        think_spread: spread,
      };
      Object.assign(analysis, { matched: 4, hard: 5, hard_matched: 2, mistakes: 0 });
      await sandbox.database.run(`
        insert into screened_wins (match_id, player_id, seat, won, ended_at, claimed_until, screen, analysis)
        select -10 * ${rowId(id)} - n, ${rowId(id)}, 0, 1, now(), null, '{}', '${JSON.stringify(analysis)}'
        from generate_series(1, 2) n;
        select judge_wins(${rowId(id)})`);
      return (await flagsOf({ id })).length > 0;
    };
    assert.deepEqual(
      [
        await flagged(1398, 0.9),
        await flagged(1400, 0.9),
        await flagged(1248, 0.2),
        await flagged(1250, 0.2),
      ],
      [false, true, false, true],
    );
  });
});
