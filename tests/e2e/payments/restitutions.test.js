/** @file Returning what players lost to a cheat. Each sandbox is audited as it closes. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { HOUR_MS, postOk } from '../accounts/helpers.js';
import { verify } from '../accounts/provider.js';
import { addStaff } from '../accounts/staff.js';
import { audit, save, succeed, tamperedCopy } from '../books/chain.js';
import { output } from '../support/child.js';
import { rowId } from '../support/database.js';
import { giveHistory } from '../support/history.js';
import { DRAW_BY_REPETITION, Match } from '../support/match.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { EVERY_FORMAT_STAKED, NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';
import { approve, beat, decideFlag, propose, report, restitutionOf } from './cheating.js';
import {
  balance,
  RealMoneySandbox,
  statement,
  times,
  verdicts,
  withdraw,
} from './real-money-sandbox.js';

const FUNDS = 10_000;

const profileOf = (player) => player.read(`/v1/players/${player.id}`);
const ratingsOf = (...players) =>
  Promise.all(players.map(async (one) => (await profileOf(one)).rating));
const balancesOf = (...players) => Promise.all(players.map(balance));
const noticesOf = async (player) => (await player.read('/v1/me/notices')).restitutions;
const gamesIn = ({ losses }) => losses.map(({ match_id }) => match_id);

describe('a restitution', () => {
  const sandbox = RealMoneySandbox.forSuite(EVERY_FORMAT_STAKED);
  let support, finance;
  before(async () => ([support, finance] = [await addStaff(sandbox, 'support'), sandbox.approver]));

  const people = (count) => sandbox.players(count, { funds: FUNDS });

  async function confirmed(victim, cheat, match) {
    const flag = await report(victim, cheat, match, support);
    await decideFlag(support, flag);
    return flag;
  }

  /** A cheat who has won one game of 500, and is found out. */
  async function caught() {
    const [cheat, ada] = await people(2);
    const match = await beat(cheat, ada);
    return { cheat, ada, match, flag: await confirmed(ada, cheat, match) };
  }

  const proposed = async (flag) => bodyOf(await propose(support, flag));
  const restitute = async (flag) => bodyOf(await approve(finance, await proposed(flag)));
  const goodwill = (player, match, amount) => ({
    kind: 'goodwill',
    player_id: player.id,
    match_id: match.id,
    amount,
  });

  it('returns the staked and the rated wins from the first cited game on, to the cent', async () => {
    const [cheat, ada, bob, cat] = await people(4);
    await beat(cheat, cat);
    const [start] = await ratingsOf(cheat);
    const won = [await beat(cheat, ada, { stake: 99 }), await beat(cheat, bob, { stake: 0 })];
    await beat(cheat, bob, { stake: 0, private: true });
    await beat(cat, cheat, { stake: 100, private: true });
    const drawn = await Match.start([cheat, ada], { stake: 300, private: true });
    await drawn.play(...DRAW_BY_REPETITION);
    await drawn.ended();
    won.push(await beat(cheat, bob, { stake: 1000, private: true }), await beat(cheat, ada));
    const [peak] = await ratingsOf(cheat);

    const flag = await report(ada, cheat, won[0], support);
    problemOf(await support.get(`/v1/staff/flags/${flag.id}/restitution`), 409, 'not_confirmed');
    problemOf(await propose(support, flag), 409, 'not_confirmed');
    let shown, proposal;
    const early = await sandbox.moved(async () => {
      await decideFlag(support, flag);
      shown = await restitutionOf(support, flag);
      proposal = bodyOf(await propose(support, flag, shown.digest));
      problemOf(await approve(support, proposal), 403, 'forbidden');
    });
    assert.deepEqual(early, {});
    assert.deepEqual(
      gamesIn(shown),
      won.map(({ id }) => id),
    );
    assert.deepEqual(
      [shown.amount, shown.fees, shown.wallets[0].amount, shown.owed, shown.rating, proposal.games],
      [1599, 15 + 160 + 80, 1344, 0, start - peak, 4],
    );

    const socket = await ada.connect();
    const moved = await sandbox.moved(async () =>
      bodyOf(await approve(finance, proposal, shown.digest)),
    );
    assert.deepEqual(moved, { fees: -255, wallet: 255 });
    assert.deepEqual(await balancesOf(ada, bob, cheat), [
      [FUNDS, 0],
      [FUNDS, 0],
      [FUNDS + 420 - 100, 0],
    ]);
    assert.deepEqual((await statement(ada)).at(-1), ['restitution', 599]);
    assert.deepEqual((await statement(cheat)).at(-1), ['restitution', -1344]);
    assert.deepEqual(await ratingsOf(ada, bob, cheat, cat), [1000, 1000, start, 984]);
    const { history, seasons } = await profileOf(cheat);
    assert.deepEqual(
      [history.at(-2).rating, history.at(-1).rating, history.at(-1).correction, seasons[0].gain],
      [peak, start, start - peak, start - 1000],
    );
    assert.equal((await ada.read('/v1/leaderboard?season=current')).me.gain, 0);

    await socket.next('restitution');
    const [notice, ...others] = await noticesOf(ada);
    assert.deepEqual(
      [notice.amount, notice.rating, notice.match_ids, others],
      [599, shown.victims[0].rating, [won[3].id, won[0].id], []],
    );
    problemOf(await bob.post(`/v1/me/restitutions/${notice.id}/seen`), 404, 'unknown_notice');
    await postOk(ada, `/v1/me/restitutions/${notice.id}/seen`);
    const told = await Promise.all([ada, bob, cheat, cat].map(noticesOf));
    assert.deepEqual(
      told.map(({ length }) => length),
      [0, 1, 0, 0],
    );
  });

  it('returns nothing twice, whatever is repeated or at once, and later games by another', async () => {
    const { cheat, ada, match, flag } = await caught();
    const made = await Promise.all(times(4, () => propose(sandbox.finance, flag)));
    assert.deepEqual(verdicts(made), [...times(3, () => 'already_proposed'), 'pending']);
    const proposal = made.find(({ status }) => status === 200).body;
    problemOf(await approve(sandbox.finance, proposal), 403, 'own_proposal');

    const later = await beat(cheat, ada, { stake: 200 });
    const shown = await restitutionOf(finance, flag);
    assert.deepEqual([gamesIn(shown), shown.more, shown.outdated], [[match.id], true, false]);
    const decided = await Promise.all(times(4, () => approve(finance, proposal)));
    assert.deepEqual(verdicts(decided), [...times(3, () => 'already_decided'), 'approved']);
    assert.deepEqual(await balance(ada), [FUNDS - 200, 0]);
    problemOf(await sandbox.propose(goodwill(ada, match, 1)), 409, 'over_stake');

    // The flag has moved on to a newer game, and leaves none behind.
    const last = await beat(cheat, ada, { stake: 100 });
    await sandbox.database.run(
      `update flags set match_ids = '{${rowId(last.id)}}' where id = ${rowId(flag.id)}`,
    );
    assert.deepEqual(gamesIn(await restitutionOf(finance, flag)), [later.id, last.id]);
    await restitute(flag);
    problemOf(await propose(support, flag), 409, 'nothing_to_return');
    assert.deepEqual(await balancesOf(ada, cheat), [
      [FUNDS, 0],
      [FUNDS, 0],
    ]);
    assert.deepEqual(await ratingsOf(ada, cheat), [1000, 1000]);
    await beat(ada, cheat);
    assert.deepEqual(await ratingsOf(ada, cheat), [1016, 984]);
  });

  it('leaves out goodwill, and is refused if that has changed what was proposed', async () => {
    const { ada, match, flag } = await caught();
    const { digest } = await restitutionOf(support, flag);
    const stale = await proposed(flag);
    await sandbox.postByHand(goodwill(ada, match, 450));
    const shown = await restitutionOf(finance, flag);
    assert.deepEqual([shown.outdated, shown.losses[0].goodwill], [true, 450]);
    await sandbox.assertUnchangedBy(async () => {
      problemOf(await approve(finance, stale, shown.digest), 409, 'restitution_changed');
    });
    assert.equal(bodyOf(await sandbox.decide(stale, false)).status, 'rejected');
    problemOf(await propose(support, flag, digest), 409, 'restitution_changed');
    assert.deepEqual(await sandbox.moved(() => restitute(flag)), { fees: -50, wallet: 50 });
    assert.deepEqual(await balance(ada), [FUNDS, 0]);
  });

  it('and goodwill that are approved at once pay the loss once', async () => {
    const { ada, match, flag } = await caught();
    const both = [await proposed(flag), bodyOf(await sandbox.propose(goodwill(ada, match, 500)))];
    const { release } = await sandbox.database.hold('select lock_repayments()');
    const replies = Promise.all(both.map((proposal) => approve(finance, proposal)));
    await sandbox.database.blocked('staff_decide_proposal');
    await release();
    assert.deepEqual((await replies).map(({ status }) => status).sort(), [200, 409]);
    assert.deepEqual(await balance(ada), [FUNDS, 0]);
  });

  it('takes from a withdrawal that finance rejects first, but only as the approver saw it', async () => {
    const { cheat, ada, flag } = await caught();
    const order = await withdraw(cheat, FUNDS + 420);
    const proposal = await proposed(flag);
    const short = await restitutionOf(finance, flag);
    assert.deepEqual([short.owed, short.withdrawals.map(({ id }) => id)], [420, [order.id]]);
    bodyOf(await sandbox.decideWithdrawal(order, false));
    problemOf(await approve(finance, proposal, short.digest), 409, 'restitution_changed');
    problemOf(await approve(finance, proposal), 409, 'restitution_changed');
    bodyOf(await approve(finance, proposal, (await restitutionOf(finance, flag)).digest));
    assert.deepEqual(await balancesOf(ada, cheat), [
      [FUNDS, 0],
      [FUNDS, 0],
    ]);
  });

  it("takes from the person's other accounts next, and books the rest as owed", async () => {
    const [cheat, twin, ada, bob] = await people(4);
    const first = await beat(cheat, ada, { stake: 1000 });
    await beat(cheat, twin);
    await beat(cheat, bob);
    await Promise.all([cheat, twin].map((one) => verify(one, { person_id: cheat.id })));
    const flag = await confirmed(ada, cheat, first);
    const order = await withdraw(cheat, FUNDS + 840 + 2 * 420 - 300);
    await withdraw(twin, FUNDS - 500 - 700);

    const { wallets, owed, victims } = await restitutionOf(support, flag);
    assert.deepEqual(
      [
        wallets.map(({ player, amount }) => [player.id, amount]),
        owed,
        victims.map(({ player }) => player.id),
      ],
      [
        [
          [cheat.id, 300],
          [twin.id, 700],
        ],
        260,
        [ada.id, bob.id],
      ],
    );
    await restitute(flag);
    assert.deepEqual(await balancesOf(ada, bob, cheat, twin), [
      [FUNDS, 0],
      [FUNDS, 0],
      [0, 260],
      [0, 260],
    ]);
    bodyOf(await sandbox.decideWithdrawal(order, false));
    assert.deepEqual(await balance(cheat), [order.amount - 260, 0]);
  });

  it('makes both losers of a game of teams whole, and leaves the partner alone', async () => {
    const match = await Match.start(await people(4), { stake: 333, format: 'teams' });
    const [cheat, ada, partner, bob] = match.seats;
    await match.resign(1);
    const flag = await confirmed(ada, cheat, match);
    await restitute(flag);
    assert.deepEqual(await balancesOf(ada, bob, partner, cheat), [
      [FUNDS, 0],
      [FUNDS, 0],
      [FUNDS + 280, 0],
      [FUNDS - 280, 0],
    ]);
    problemOf(
      await propose(support, await confirmed(ada, partner, match)),
      409,
      'nothing_to_return',
    );
  });

  it('is refused once its flag is cleared, for a flag of another kind, and with a date', async () => {
    const { flag } = await caught();
    const dated = { kind: 'restitution', flag_id: flag.id, date: '2024-01-01' };
    problemOf(await sandbox.propose(dated), 400, 'bad_field');
    problemOf(await propose(support, { id: 'f_999999' }), 404, 'unknown_flag');
    const setKind = (kind) =>
      sandbox.database.run(`update flags set kind = '${kind}' where id = ${rowId(flag.id)}`);
    await setKind('one_way');
    problemOf(await propose(support, flag), 409, 'not_confirmed');
    await setKind('outside_help');
    const proposal = await proposed(flag);
    await decideFlag(support, flag, false);
    problemOf(await approve(finance, proposal), 409, 'not_confirmed');
  });

  it("holds up no victim's ending while it waits for another's wallet", async () => {
    const [cheat, ada, bob, cat] = [...(await people(2)), ...(await people(2))];
    const first = await beat(cheat, ada);
    await beat(cheat, bob);
    const proposal = await proposed(await confirmed(ada, cheat, first));
    const match = await Match.start([ada, cat], { stake: 100 });
    const { release } = await sandbox.database.hold(
      `select from wallets where id = ${rowId(bob.id)} for no key update`,
    );
    const approval = approve(finance, proposal);
    await until('the approval to wait', () =>
      sandbox.database.value(`select count(*) from pg_stat_activity
        where datname = current_database() and wait_event = 'PgSleep' and query like '%staff_decide%'`),
    );
    await match.resign(match.seats.indexOf(cat));
    await release();
    bodyOf(await approval);
    assert.deepEqual(await balancesOf(ada, bob), [
      [FUNDS + 84, 0],
      [FUNDS, 0],
    ]);
  });

  it("corrects a past season's standings, and not the present one's", async () => {
    const [cheat, ada, bob] = await people(3);
    const setClock = (time) =>
      sandbox.database.run(`alter table match_events alter at set default ${time}`);
    await setClock("now() - interval '40 days'");
    const match = await beat(cheat, ada, { stake: 0 });
    await setClock('now()');
    await beat(ada, bob, { stake: 0 });
    const done = await restitute(await confirmed(ada, cheat, match));
    assert.deepEqual([done.status, done.amount, done.transaction_id], ['approved', 0, undefined]);
    const { rating, peak, seasons } = await profileOf(ada);
    assert.deepEqual(
      [rating, peak, seasons.map((season) => [season.gain, season.rating])],
      [
        1017,
        1017,
        [
          [17, 1017],
          [0, 1000],
        ],
      ],
    );
  });

  it('leaves arena games out of the standings, so that a broken streak runs on', async () => {
    const [cheat, ada, bob] = await people(3);
    const plan = { name: 'Cup', duration_ms: HOUR_MS, reason: 'Weekly' };
    const { id } = await postOk(support, '/v1/staff/arenas', plan);
    async function play(winner, loser) {
      const pair = [winner, loser];
      const sockets = await Promise.all(pair.map((one) => one.connect()));
      await Promise.all(pair.map((one) => postOk(one, `/v1/arenas/${id}/join`)));
      const paired = await sockets[0].next('paired');
      for (const [index, one] of pair.entries()) {
        await one.attach(paired.id, { socket: sockets[index] });
        await one.socket.next('ready_check');
      }
      const match = await Match.confirm(paired.id, pair);
      await Promise.all(pair.map((one) => postOk(one, `/v1/arenas/${id}/pause`)));
      await match.resign(match.seats.indexOf(loser));
      await until('the score', () =>
        sandbox.database.value(
          `select bool_and(settled) from arena_seats where match_id = ${rowId(match.id)}`,
        ),
      );
      return match;
    }
    await play(ada, bob);
    await play(ada, bob);
    const first = await play(cheat, ada);
    await play(ada, bob);
    await play(cheat, bob);
    await play(cheat, bob);
    const view = () => support.read(`/v1/staff/arenas/${id}`);
    await sandbox.database.run(`update arenas set ends_at = now() where id = ${rowId(id)}`);
    await until('the end', async () => (await view()).arena.status === 'finished');
    assert.equal((await view()).arena.winner.id, cheat.id);

    await restitute(await confirmed(ada, cheat, first));
    const { arena, standings } = await view();
    assert.equal(arena.winner.id, ada.id);
    assert.deepEqual(
      Object.fromEntries(standings.items.map(({ player_id, sheet }) => [player_id, sheet])),
      { [ada.id]: [2, 2, 4], [bob.id]: [0, 0, 0], [cheat.id]: [] },
    );
  });

  it('agrees with the reports and with hledger', async () => {
    const url = ['--database-url', sandbox.database.url];
    const rows = async (name) =>
      JSON.parse(await succeed('report', name, '--format', 'json', ...url)).items;
    const journal = save(await succeed('ledger', 'export', '--format', 'hledger', ...url));
    await output('hledger', ['-f', journal, 'check', '--strict']);
    const fees = (await rows('fees')).reduce((sum, day) => sum + day.revenue, 0);
    assert.match(
      await output('hledger', ['-f', journal, 'balance', 'revenue:fees']),
      new RegExp(`-${(fees / 100).toFixed(2)} `),
    );
    for (const {
      opening,
      money_in,
      money_out,
      staked,
      won,
      refunded,
      adjusted,
      closing,
    } of await rows('player-days')) {
      assert.equal(opening + money_in - money_out - staked + won + refunded + adjusted, closing);
    }
    const lines = (await rows('summary-journal')).filter(
      ({ description }) => description === 'Losses to cheats returned',
    );
    assert.deepEqual(
      lines.map(({ account }) => account),
      ['assets:owed', 'liabilities:wallets', 'revenue:fees', 'liabilities:wallets'],
    );
  });

  it('is found by the audit if it has been tampered with', async () => {
    await sandbox.node.stop();
    const { id, posted, victim, cheat } = (
      await sandbox.database.rows(`
        select p.id, transaction_id as posted, r.player_id as victim, p.player_id as cheat
        from proposals p join returned_losses r on proposal_id = p.id where r.amount = 99`)
    )[0];
    const line = (kind) =>
      `transaction_id = ${posted} and credit_id = ${victim} and debit_kind = '${kind}'`;
    const seat = `proposal_id = ${id} and player_id = ${victim}`;
    for (const [sql, finding] of [
      [
        `update transfers set credit_id = ${cheat} where ${line('fees')}`,
        /was due 599 with 95 \[restitution_posting/,
      ],
      [`update transfers set debit_id = ${victim} where ${line('wallet')}`, /who is not the cheat/],
      [
        `update transfers set debit_kind = 'fees', debit_id = null where ${line('wallet')}`,
        /got 599 with 599 from fees/,
      ],
      [`update transfers set debit_kind = 'house' where ${line('fees')}`, /\[transfer_route/],
      [`update proposals set amount = amount + 1 where id = ${id}`, /\[payment_records/],
      [
        `update returned_losses set amount = 98 where ${seat} and amount = 99`,
        /lost 99 in m_\d+, but has had 98/,
      ],
      [
        `update returned_losses set fee = 16 where ${seat} and amount = 99`,
        /16 of the fee .* but 15 was due/,
      ],
      [
        `delete from returned_losses where proposal_id = ${id} and amount = 0`,
        /was agreed on, but not returned/,
      ],
      [`update proposals set match_ids = match_ids[2:] where id = ${id}`, /is no agreed game/],
      [`update proposals set player_id = ${victim} where id = ${id}`, /is no agreed game/],
      [
        'update proposals set decider = proposer where amount is null',
        /no approver but its proposer \[restitution/,
      ],
      [`delete from restitution_notices where ${seat}`, /has 0 notices/],
      [`update rating_corrections set after = after + 1 where ${seat}`, /\[rating_correction/],
      [
        `update rating_corrections set before = before + 1, after = after + 1 where ${seat}`,
        /before the correction/,
      ],
      [
        `update board_entries set rating = 990 where player_id = ${victim} and season < all_time()`,
        /\[leaderboard/,
      ],
      [
        'update arena_seats set points = 2 * (seat = 0)::integer where points is null',
        /\[arena_standings/,
      ],
      ['update arena_entries set score = score + 2', /\[arena_standings/],
    ]) {
      const { stdout } = await audit(await tamperedCopy(sandbox, sql));
      assert.match(stdout, finding, `${sql}: ${stdout}`);
    }
    for (const table of ['returned_losses', 'rating_corrections', 'restitution_notices']) {
      await assert.rejects(sandbox.database.run(`delete from ${table}`), /is refused/);
    }
  });
});

it('a restitution takes 500 games, and the next the rest', async (t) => {
  const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
  const [support, finance] = await Promise.all(
    ['support', 'finance'].map((role) => addStaff(sandbox, role)),
  );
  const cheat = await sandbox.player();
  const past = { opponents: 505, lossEvery: 1000, moves: [] };
  const { matches } = await giveHistory(sandbox.database, cheat, 505, past);
  await sandbox.database.run(`select raise_flag('outside_help', ${rowId(cheat.id)}, 0,
                                                '{${rowId(matches[0])}}', '{"games": 1}')`);
  const { items } = await support.read('/v1/staff/flags');
  const flag = items.find(({ kind }) => kind === 'outside_help');
  await decideFlag(support, flag);
  for (const [games, more] of [
    [matches.slice(1, 501), true],
    [matches.slice(501), false],
  ]) {
    const shown = await restitutionOf(support, flag);
    assert.deepEqual([gamesIn(shown), shown.more, shown.amount], [games, more, 100 * games.length]);
    bodyOf(await approve(finance, bodyOf(await propose(support, flag))));
  }
});
