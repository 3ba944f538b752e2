/** @file What raises a flag, what does not, and what a flag does. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { postOk } from '../accounts/helpers.js';
import { balance, RealMoneySandbox, withdraw } from '../payments/real-money-sandbox.js';
import { inTurn, Match } from '../support/match.js';
import { problemOf } from '../support/rest.js';

/** Five moves each, after which giving up is not early. */
const OPENING = inTurn('d1 c1 b1 a1 a2', 'd9 c9 b9 a9 a8');

describe('fair play', () => {
  const sandbox = RealMoneySandbox.forSuite();
  let support;
  before(async () => (support = await addStaff(sandbox, 'support')));

  const people = (count) => sandbox.players(count, { funds: 20_000 });

  async function lose(loser, winner, { stake = 500, moves = OPENING, times = 1 } = {}) {
    let match;
    for (let game = 0; game < times; game++) {
      match = await Match.start([loser, winner], { stake });
      await match.play(...moves);
      await match.resign(match.seats.indexOf(loser));
      match.players.forEach(({ socket }) => socket.ws.close());
    }
    return match;
  }

  const listed = async ({ id }) => (await support.read(`/v1/staff/flags?player_id=${id}`)).items;
  async function swept(player) {
    await sandbox.database.runJobs();
    return listed(player);
  }
  const holdsOf = async (player) => (await sandbox.order(await withdraw(player, 100))).holds;
  const decide = ({ id }, confirmed) =>
    support.post(`/v1/staff/flags/${id}/decision`, { confirmed, reason: 'Looked into' });

  it('flags chip dumping with its evidence, even if the money leaves at once', async () => {
    const [mule, boss] = await people(2);
    await lose(mule, boss, { stake: 1000, times: 6 });
    assert.deepEqual([await swept(boss), await holdsOf(boss)], [[], []]);
    const last = await lose(mule, boss, { stake: 1000 });
    assert.deepEqual(await holdsOf(boss), ['flagged']);

    const [flag, ...others] = await swept(mule);
    assert.deepEqual(
      [flag.kind, flag.player.id, flag.other.id, flag.facts, others],
      ['one_way', mule.id, boss.id, { games: 7, staked: 7000, net: 7000 }, []],
    );
    const { matches } = await sandbox.finance.read(`/v1/staff/flags/${flag.id}`);
    assert.deepEqual([matches.length, matches[0].id, matches[0].moves], [7, last.id, 10]);
    assert.deepEqual(await balance(boss), [20_000 + 7 * 840 - 200, 0]);
  });

  it('is not misled by small wins between large losses, nor by an even series', async () => {
    const [mule, boss, ada, bob] = await people(4);
    for (let round = 0; round < 8; round++) {
      await lose(mule, boss, { stake: 2000 });
      await lose(boss, mule, { stake: 100 });
      await (round % 3 === 0 ? lose(ada, bob) : lose(bob, ada));
    }
    assert.deepEqual(
      (await swept(boss)).map(({ kind }) => kind),
      ['one_way'],
    );
    assert.deepEqual(await swept(ada), []);
  });

  it('flags early resignations, and the opponent only if they went to one', async () => {
    const [quitter, taker, roamer, ...strangers] = await people(6);
    const early = { moves: OPENING.slice(0, 9) };
    await lose(quitter, taker, { ...early, times: 2 });
    await lose(quitter, taker, { ...early, stake: 0 });
    assert.deepEqual(await swept(quitter), []);
    await lose(quitter, taker, early);
    for (const stranger of strangers) {
      await lose(roamer, stranger, { moves: [] });
    }
    const brief = (flags) => flags.map(({ kind, other, facts }) => [kind, other?.id, facts]);
    const three = { games: 3, given_up: 3 };
    assert.deepEqual(brief(await swept(quitter)), [['early_resignations', taker.id, three]]);
    assert.deepEqual(brief(await swept(roamer)), [['early_resignations', undefined, three]]);
    assert.deepEqual([await holdsOf(taker), await holdsOf(strangers[0])], [['flagged'], []]);
  });

  it('flags staked opponents at one address, until staff clear them', async () => {
    const [ada, bob, cat] = await people(3);
    [ada.from, bob.from, cat.from] = ['127.0.0.7', '127.0.0.7', '127.0.0.8'];
    await lose(ada, bob, { stake: 0 });
    await lose(ada, cat);
    assert.deepEqual(await swept(ada), []);
    await lose(ada, bob);
    const [flag] = await swept(ada);
    assert.equal(flag.kind, 'shared_address');

    const money = await balance(bob);
    assert.equal((await decide(flag, true)).body.holds_withdrawals, true);
    problemOf(await decide(flag, true), 409, 'already_decided');
    assert.deepEqual([await balance(bob), await holdsOf(bob)], [money, ['flagged']]);
    assert.equal((await decide(flag, false)).body.status, 'cleared');
    await lose(bob, ada);
    assert.deepEqual([(await swept(ada)).length, await holdsOf(bob)], [1, []]);
  });

  it('queues a report of outside help at once, and holds money after two people', async () => {
    const [suspect, ada, bob, cat] = await people(4);
    const report = (player, { id }, accused = suspect) =>
      player.post(`/v1/matches/${id}/suspicions`, { player_id: accused.id, note: '=1+1 <b>' });
    const first = await lose(ada, suspect);
    problemOf(await report(bob, first), 403, 'not_seated');
    problemOf(await report(ada, first, bob), 409, 'not_an_opponent');
    problemOf(await report(ada, first, ada), 409, 'not_an_opponent');
    await report(ada, first);
    await report(ada, first);
    await report(ada, await lose(ada, suspect));
    await report(cat, await lose(cat, suspect, { stake: 0 }));
    const [flag] = await listed(suspect);
    assert.deepEqual([flag.facts.reports, await holdsOf(suspect)], [3, []]);

    await report(bob, await lose(bob, suspect));
    assert.deepEqual(await holdsOf(suspect), ['flagged']);
    const { reports } = await support.read(`/v1/staff/flags/${flag.id}`);
    assert.deepEqual([reports[0].reporter.id, reports[0].note], [bob.id, '=1+1 <b>']);

    await postOk(support, `/v1/staff/flags/${flag.id}/decision`, {
      confirmed: false,
      reason: 'Clean',
    });
    await report(ada, first);
    assert.deepEqual([(await listed(suspect)).length, await holdsOf(suspect)], [1, []]);
  });
});
