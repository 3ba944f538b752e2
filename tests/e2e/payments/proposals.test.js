/** @file Postings by hand, which one member of staff proposes and another approves. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { addStaff, staffCommand } from '../accounts/staff.js';
import { lose, postOk } from '../accounts/helpers.js';
import { AMOUNT_MAX, deposit } from './events.js';
import {
  balance,
  repeatWithKey,
  statement,
  times,
  RealMoneySandbox,
  verdicts,
  withdraw,
} from './real-money-sandbox.js';
import { rowId } from '../support/database.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Match } from '../support/match.js';
import { until } from '../support/wait.js';

const transfer = (debit, credit, amount, player) => ({
  kind: 'transfer',
  debit,
  credit,
  amount,
  player_id: player?.id,
});

const goodwill = (player, match, amount) => ({
  kind: 'goodwill',
  player_id: player.id,
  match_id: match.id,
  amount,
});

describe('a proposal', () => {
  const sandbox = RealMoneySandbox.forSuite();
  const propose = async (terms, member) => bodyOf(await sandbox.propose(terms, member));
  const pending = async () =>
    (await sandbox.finance.read('/v1/staff/proposals?status=pending')).items.map(({ id }) => id);

  it('posts nothing until another member approves, and then once', async () => {
    const player = await sandbox.player();
    const terms = { ...transfer('house', 'wallet', 250, player), reason: 'Promised by phone' };
    const proposal = await repeatWithKey(sandbox.finance, '/v1/staff/proposals', terms);
    assert.deepEqual(await pending(), [proposal.id]);
    await sandbox.assertUnchangedBy(async () => {
      problemOf(await sandbox.decide(proposal, true, sandbox.finance), 403, 'own_proposal');
    });
    assert.deepEqual(await balance(player), [0, 0]);

    const target = `/v1/staff/proposals/${proposal.id}/decision`;
    problemOf(await sandbox.approver.post(target, { approved: true }), 400, 'bad_field');
    const done = await repeatWithKey(sandbox.approver, target, { approved: true, reason: 'Heard' });
    assert.deepEqual([done.status, done.decider], ['approved', sandbox.approver.name]);
    problemOf(await sandbox.decide(proposal), 409, 'already_decided');
    assert.deepEqual(await statement(player), [['manual', 250]]);
    assert.deepEqual(await pending(), []);
    assert.deepEqual((await sandbox.finance.read('/v1/staff/proposals')).items, [done]);
    assert.deepEqual(
      await sandbox.database.rows(
        `select actor, action, reason from staff_log where subject = '${proposal.id}' order by id`,
      ),
      [
        { actor: sandbox.finance.name, action: 'proposal.make', reason: 'Promised by phone' },
        { actor: sandbox.approver.name, action: 'proposal.approve', reason: 'Heard' },
      ],
    );
  });

  it('can be rejected by its proposer, for good', async () => {
    const moved = await sandbox.moved(async () => {
      const proposal = await propose(transfer('equity', 'cash', 250));
      assert.equal(
        bodyOf(await sandbox.decide(proposal, false, sandbox.finance)).status,
        'rejected',
      );
      problemOf(await sandbox.decide(proposal), 409, 'already_decided');
      problemOf(await sandbox.decide({ id: 'a_999999' }), 404, 'unknown_proposal');
    });
    assert.deepEqual(moved, {});
  });

  it('cannot be approved by its proposer under a new token', async () => {
    const member = await addStaff(sandbox, 'finance');
    const proposal = await propose(transfer('house', 'cash', 1), member);
    await staffCommand(sandbox, 'revoke', member.name);
    const added = await staffCommand(
      sandbox,
      'add',
      member.name.toUpperCase(),
      '--role',
      'finance',
    );
    member.token = added.stdout.trim();
    problemOf(await sandbox.decide(proposal, true, member), 403, 'own_proposal');
  });

  it('is refused if it is incomplete or cannot be posted', async () => {
    const player = await sandbox.player({ funds: 100 });
    const good = transfer('wallet', 'house', 100, player);
    await sandbox.assertUnchangedBy(async () => {
      for (const [change, ...problem] of [
        [{ reason: null }, 400, 'bad_field'],
        [{ reason: ' ' }, 400, 'bad_field'],
        [{ kind: 'gift' }, 400, 'bad_field'],
        [{ kind: 'goodwill' }, 400, 'bad_field'],
        [{ debit: 'escrow' }, 400, 'bad_field'],
        [{ credit: 'suspense' }, 400, 'bad_field'],
        [{ credit: 'wallet' }, 400, 'bad_field'],
        [{ player_id: null }, 400, 'bad_field'],
        [{ corrects: player.id }, 400, 'bad_field'],
        [{ amount: 0 }, 400, 'bad_amount'],
        [{ player_id: 'p_999999' }, 404, 'unknown_player'],
        [{ corrects: 't_999999' }, 404, 'unknown_transaction'],
        [{ amount: 101 }, 409, 'insufficient_funds'],
        [{ credit: 'owed' }, 409, 'insufficient_funds'],
        [transfer('house', 'wallet', AMOUNT_MAX, player), 409, 'balance_limit'],
        [transfer('owed', 'house', AMOUNT_MAX, player), 409, 'balance_limit'],
      ]) {
        problemOf(await sandbox.propose({ ...good, ...change }), ...problem);
      }
    });
  });

  it('is checked again at its approval', async () => {
    const player = await sandbox.player({ funds: 100 });
    const proposal = await propose(transfer('wallet', 'house', 100, player));
    await withdraw(player, 1);
    problemOf(await sandbox.decide(proposal), 409, 'insufficient_funds');
    assert((await pending()).includes(proposal.id));
  });

  it('links a correction to its transaction, with a reason and both names', async () => {
    const player = await sandbox.player({ funds: 1000 });
    const [{ id }] = (await player.read('/v1/wallet/statement')).items;
    const done = await sandbox.postByHand({
      ...transfer('wallet', 'cash', 10, player),
      corrects: id,
    });
    assert.equal(done.corrects, id);
    assert.deepEqual(
      await sandbox.database.rows(
        `select corrects, memo from transactions where id = ${rowId(done.transaction_id)}`,
      ),
      [
        {
          corrects: rowId(id),
          memo: `Ticket 7 (proposed by ${sandbox.finance.name}, approved by ${sandbox.approver.name})`,
        },
      ],
    );
    assert.deepEqual(await balance(player), [990, 0]);
  });

  it('collects a debt, and writes the rest off', async () => {
    const player = await sandbox.player({ funds: 100 });
    await sandbox.postByHand(transfer('owed', 'cash', 300, player));
    await sandbox.postByHand(transfer('wallet', 'owed', 100, player));
    assert.deepEqual(await balance(player), [0, 200]);
    await sandbox.postByHand(transfer('house', 'owed', 200, player));
    assert.deepEqual(await balance(player), [0, 0]);
  });

  it('credits a reference once, whether the hand or the webhook comes first', async () => {
    const player = await sandbox.player();
    const [early, late] = times(2, () => deposit(player, 100));
    const byHand = ({ data }) => ({
      ...transfer('cash', 'wallet', 100, player),
      reference: data.reference,
    });
    const overtaken = await propose(byHand(early));
    await sandbox.deliver(early);
    problemOf(await sandbox.decide(overtaken), 409, 'conflict');
    const { transaction_id } = await sandbox.postByHand(byHand(late));
    problemOf(await sandbox.send(late), 409, 'conflict');
    problemOf(await sandbox.propose(byHand(late)), 409, 'conflict');
    await sandbox.postByHand({ ...byHand(late), amount: 1, corrects: transaction_id });
    assert.deepEqual(await balance(player), [201, 0]);
  });

  it('gives goodwill from the house, at most what a seat lost', async () => {
    const [loser, winner, stranger] = await sandbox.players(3, { funds: 500 });
    const match = await lose(loser, winner, 500);
    const support = await addStaff(sandbox, 'support');
    problemOf(
      await sandbox.propose(transfer('house', 'wallet', 1, loser), support),
      403,
      'forbidden',
    );
    for (const terms of [
      goodwill(loser, match, 501),
      goodwill(winner, match, 1),
      goodwill(stranger, match, 1),
      goodwill(loser, { id: 'm_999999' }, 1),
    ]) {
      problemOf(await sandbox.propose(terms), 409, 'over_stake');
    }
    const moved = await sandbox.moved(async () => {
      bodyOf(await sandbox.decide(await propose(goodwill(loser, match, 499), support)));
      problemOf(await sandbox.propose(goodwill(loser, match, 2)), 409, 'over_stake');
      await sandbox.postByHand(goodwill(loser, match, 1));
    });
    assert.deepEqual(moved, { house: -500, wallet: 500 });
    assert.deepEqual((await statement(loser)).at(-1), ['goodwill', 1]);
  });

  it('gives no goodwill on a match that is still live, nor once it is void', async () => {
    const players = await sandbox.players(2, { funds: 500 });
    const match = await Match.start(players, { stake: 500 });
    problemOf(await sandbox.propose(goodwill(players[0], match, 1)), 409, 'over_stake');
    const [first, second] = await Promise.all(times(2, () => addStaff(sandbox, 'ops')));
    const { id } = await postOk(first, `/v1/staff/matches/${match.id}/void`, {
      reason: 'Our fault',
    });
    await postOk(second, `/v1/staff/interventions/${id}/decision`, {
      approved: true,
      reason: 'Agreed',
    });
    await until('the refund', async () => (await balance(players[0]))[0] === 500);
    problemOf(await sandbox.propose(goodwill(players[0], match, 1)), 409, 'over_stake');
  });

  it('keeps to that stake when two are approved at once', async () => {
    const [loser, winner] = await sandbox.players(2, { funds: 500 });
    const match = await lose(loser, winner, 500);
    const proposals = await Promise.all(times(2, () => propose(goodwill(loser, match, 300))));
    const lock = await sandbox.lock(loser);
    const replies = Promise.all(proposals.map((proposal) => sandbox.decide(proposal)));
    await sandbox.database.blocked('staff_decide_proposal', 2);
    await lock.release();
    assert.deepEqual(verdicts(await replies), ['approved', 'over_stake']);
    assert.deepEqual(await balance(loser), [300, 0]);
  });
});
