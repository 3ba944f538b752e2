/** @file Teams and games of four: how they end, who goes out, and who is paid. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { postOk, refusedSeat } from '../accounts/helpers.js';
import { rowId } from '../support/database.js';
import { inTurn, Match } from '../support/match.js';
import { problemOf } from '../support/rest.js';
import { EVERY_FORMAT_STAKED, Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const SHORT_MS = 3000;
const TEAMS = { stake: 333, format: 'teams' };
const FOUR = { stake: 333, format: 'four' };

/** Asserts the ending, and that each seat was `paid` so much for its stake of 333. */
async function assertEnding(match, ended, { outcome = 'win', reason, by, fee = 106, paid }) {
  const payouts = paid.flatMap((amount, seat) => (amount > 0 ? { seat, amount } : []));
  const winners = outcome === 'win' ? payouts.map(({ seat }) => seat) : [];
  for (const { result, settlement, forfeited_by } of [ended, await match.read()]) {
    assert.deepEqual(result, { outcome, reason, winners });
    assert.deepEqual(settlement, { pot: 1332, fee, payouts });
    assert.equal(forfeited_by, by);
  }
  assert.deepEqual(
    await match.money(),
    paid.map((amount) => [10_000 - 333 + amount, 0]),
  );
}

const pick = ({ seat, reason, turn }) => ({ seat, reason, turn });

describe('four seats', () => {
  const sandbox = Sandbox.forSuite({ ...NO_TIMEOUTS, ...EVERY_FORMAT_STAKED });
  /** Options for a match on a node with short turns, or little time to come back. */
  let hurried, impatient;

  before(async () => {
    hurried = { node: await sandbox.addNode({ 'turn-ms': SHORT_MS }) };
    impatient = {
      node: await sandbox.addNode({
        'reconnect-ms': SHORT_MS,
        'return-ms': SHORT_MS,
        'staked-formats': 'teams,four',
      }),
    };
  });

  describe('in teams', { concurrency: 3 }, () => {
    const FIRST = [613, 0, 613, 0];
    const SECOND = [0, 613, 0, 613];

    it("lose together by a partner's timeout", async () => {
      const match = await sandbox.match(TEAMS, hurried);
      await match.play('e2', 'b5');
      await assertEnding(match, await match.ended(), { reason: 'timeout', by: 2, paid: SECOND });
    });

    it("lose together by a partner's absence", async () => {
      const match = await sandbox.match(TEAMS, impatient);
      await match.seats[3].socket.drop();
      await assertEnding(match, await match.ended(), { reason: 'abandoned', by: 3, paid: FIRST });
    });

    it("win together by either partner's arrival", async () => {
      for (const moves of [
        inTurn('e2 e3 e4 e5', 'a4 a3 a2', 'd9 c9 b9', 'i4 i3 i2'),
        inTurn('d1 c1 b1 c1', 'a4 a3 a2 a3', 'e8 e7 e6 e5', 'i4 i3 i2'),
      ]) {
        const match = await sandbox.match({ ...TEAMS, mode: 'center' });
        const { pot, fee, payout } = match.seats[0].socket.all('ready_check')[0];
        assert.deepEqual([pot, fee, payout], [1332, 106, 613]);
        await match.play(...moves);
        await assertEnding(match, await match.ended(), { reason: 'goal', paid: FIRST });
      }
    });

    it("lose together by either partner's resignation", async () => {
      for (const by of [0, 2]) {
        const match = await sandbox.match(TEAMS);
        await assertEnding(match, await match.resign(by), { reason: 'resigned', by, paid: SECOND });
      }
    });

    it("count a beaten opponent's deposit against the winnings, but not a partner's", async () => {
      const match = await sandbox.match(TEAMS);
      await match.resign(1);
      const [winner, opponent, partner] = match.seats.map(({ id }) => rowId(id));
      const heldAfterDepositOf = (player) =>
        sandbox.database.run(`
          begin;
          insert into deposits (reference, named_player, player_id, amount, received_at)
          values ('early', '', ${player}, 500, now() - interval '1 hour');
          select recent_funds(${winner}, '1 day');
          rollback`);
      assert.equal(Number(await heldAfterDepositOf(opponent)), 613 - 333);
      assert.equal(Number(await heldAfterDepositOf(partner)), 0);
    });
  });

  describe('each alone', { concurrency: 5 }, () => {
    it('go out on time, and the next gets a whole turn', async () => {
      const match = await sandbox.match({ ...FOUR, clock: '3m' }, hurried);
      await match.retire(1);
      const out = await match.eliminated();
      assert.deepEqual(pick(out), { seat: 0, reason: 'timeout', turn: 2 });
      assert.equal(out.remaining_ms, SHORT_MS);
      const paid = [0, 0, 0, 1226];
      await assertEnding(match, await match.ended(), { reason: 'timeout', by: 2, paid });
      assert.deepEqual(
        (await match.read()).seats.map(({ bank_ms }) => 180_000 - bank_ms),
        [SHORT_MS, 0, SHORT_MS, 0],
      );
    });

    it('go out by absence, while the absence of one who is out means nothing', async () => {
      const match = await sandbox.match(FOUR, impatient);
      await match.retire(1);
      await match.seats[1].socket.drop();
      await match.seats[2].socket.drop();
      assert.deepEqual(pick(await match.eliminated()), { seat: 2, reason: 'abandoned', turn: 0 });
      assert.equal((await match.play('e2')).turn, 3);
      const paid = [1226, 0, 0, 0];
      await assertEnding(match, await match.resign(3), { reason: 'resigned', by: 3, paid });
    });

    it('share the stakes of those who are out, in a void', async () => {
      const match = await sandbox.match(FOUR, impatient);
      await match.retire(0);
      await match.retire(2);
      await Promise.all([1, 3].map((seat) => match.seats[seat].socket.drop()));
      await assertEnding(match, await match.ended(), {
        outcome: 'void',
        reason: 'incident',
        fee: 53,
        paid: [0, 640, 0, 639],
      });
    });

    it('go out by not coming back from a pause, which then ends for the rest', async () => {
      const ops = await addStaff(sandbox, 'ops');
      const match = await sandbox.match(FOUR, impatient);
      const incident = await postOk(ops, '/v1/staff/incidents', {
        reason: 'Drill',
        match_id: match.id,
      });
      await match.mover.socket.next('paused');
      await match.mover.socket.drop();
      await postOk(ops, `/v1/staff/incidents/${incident.id}/clear`, { reason: 'Over' });

      assert.deepEqual(pick(await match.eliminated()), { seat: 0, reason: 'abandoned', turn: 1 });
      const { turn, remaining_ms } = await match.mover.socket.next('resumed');
      assert.deepEqual([turn, remaining_ms], [1, NO_TIMEOUTS['turn-ms']]);
      await match.play('b5');
      const { entries } = await ops.read(`/v1/staff/matches/${match.id}/timeline`);
      assert.equal(entries.find(({ kind }) => kind === 'eliminated').deadline_at, undefined);
    });

    it('resign out of turn: the pawn goes, its walls stay, and the clock runs on', async () => {
      const match = await sandbox.match(FOUR);
      const { id, seats } = match;
      await match.play('a1h');
      const { remaining_ms } = await match.read();
      const out = await match.retire(0);
      assert.deepEqual(pick(out), { seat: 0, reason: 'resigned', turn: 1 });
      assert(out.remaining_ms <= remaining_ms);

      const { position, eliminated } = await match.read();
      assert.deepEqual([position.pawns, position.walls], [[null, 'a5', 'e9', 'i5'], ['a1h']]);
      assert.deepEqual(eliminated, [{ seat: 0, reason: 'resigned', ply: 1 }]);
      await seats[0].socket.refused({ type: 'resign', id }, 'not_playing');
      await seats[0].socket.refused({ type: 'move', id, ply: 1, move: 'e2' }, 'not_your_turn');
      assert.equal((await match.play('b5', 'e8', 'h5')).turn, 1);
    });

    it('play elsewhere once out, while still watching', async () => {
      const first = await sandbox.match(FOUR);
      const [gone, stays] = first.seats;
      await first.retire(0);
      assert.equal(await gone.seatedAt(), null);
      assert.deepEqual(await gone.money(), [9667, 0]);
      assert.deepEqual(await stays.money(), [9667, 333]);
      const activity = await gone.read('/v1/me/activity');
      assert.equal(activity.day.net, -333);

      const watching = gone.socket;
      const second = await Match.start([gone, await sandbox.player()], { stake: 500 });
      const playing = gone.socket;
      gone.socket = watching;
      await first.play('b5');
      await first.retire(1);
      await first.resign(2);

      gone.socket = playing;
      assert.equal(await gone.seatedAt(), second.id);
      assert.deepEqual(await gone.money(), [9167, 500]);
      await second.play('e2', 'e8');
      await second.resign(second.seats.findIndex((player) => player !== gone));
      assert.deepEqual(await gone.money(), [10_087, 0]);
    });

    it('are present in the next match, on a socket that also watches the first', async () => {
      const first = await sandbox.match(FOUR);
      const [gone] = first.seats;
      await first.retire(0);
      const other = await sandbox.player();
      const second = await Match.start([gone, other]);
      assert.equal((await gone.attach(first.id, { socket: gone.socket })).type, 'state');

      [1, 2].forEach((seat) => first.seats[seat].socket.send({ type: 'resign', id: first.id }));
      await first.readEnded();
      await second.play('e2', 'e8');
      await gone.socket.drop();
      await other.socket.next('presence', { connected: false });
    });
  });

  it('keep a blocked pair apart, whoever else sits between them', async () => {
    const [host, second, third] = await sandbox.players(3);
    await postOk(second, `/v1/players/${third.id}/block`);
    const lobby = await host.host(FOUR);
    await second.join(lobby);
    assert.deepEqual(await refusedSeat(third, lobby), ['opponent_blocked']);
  });

  it('are staked only in the formats that the operator lists', async () => {
    const player = await sandbox.player(impatient);
    problemOf(await player.post('/v1/lobbies', { stake: 500 }), 403, 'format_not_staked');
    await player.leave(await player.host({ stake: 0 }));
    await player.leave(await player.host(TEAMS));
  });
});
