/** @file Every mode, format and clock for a stake: through a crash and a deploy, to the audit. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { comeBack, pauseCauses, SHORT_LEASE, storedEvents } from '../faults/helpers.js';
import { audit, Key, tamperedCopy, verified } from '../books/chain.js';
import { rowId } from '../support/database.js';
import { inTurn } from '../support/match.js';
import { EVERY_FORMAT_STAKED, Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const key = new Key();
const TURN_MS = 170_000;
const BANKS_MS = { '3m': 180_000, '5m': 300_000, '10m': 600_000 };

const UP = 'e2 e3 e4 e5 e6 e7 e8 e9';
const DUEL = { stake: 500, winners: [0], fee: 80, paid: [920, 0] };

/** The node dies after `crashAt` moves, when the position `shows` this. `out` resign at once. */
const GAMES = {
  center: {
    ...DUEL,
    terms: { mode: 'center' },
    moves: inTurn('e2 a1h e3 e4 e5', 'e8 h8v e7 e6'),
    crashAt: 4,
    shows: { goals: [['e5'], ['e5']] },
  },
  flag: {
    ...DUEL,
    terms: { mode: 'flag' },
    moves: inTurn(`${UP} e8 e7 e6 e5 e4 e3 e2 e1`, 'd9 d8 d7 d6 d5 d4 d3 d2 d1 d2 d3 d4 d5 d6 d7'),
    crashAt: 17,
    shows: { flags: [true, false], pawns: ['e8', 'd2'] },
  },
  fog: {
    ...DUEL,
    terms: { mode: 'fog' },
    moves: inTurn('a8h d1 e1 e2 e3 e4 e5 e6 e7 e8 e9', 'a1h f9 f8 f7 f6 f5 f4 f3 f2 g2'),
    crashAt: 6,
    // Seat 0 saw this one from d1, and is too far from it again.
    shows: { walls: ['a1h', 'a8h'], pawns: ['e1', 'f8'] },
  },
  hammer: {
    ...DUEL,
    terms: { mode: 'hammer' },
    moves: inTurn('e2 xe2h e3 e4 e5 e6 e7 e8 e9', 'e2h a1h d9 d8 d7 d6 d5 d4'),
    crashAt: 4,
    shows: { walls: ['a1h'], smashes_left: [0, 1], walls_left: [10, 8] },
  },
  shifting: {
    ...DUEL,
    terms: { mode: 'shifting' },
    moves: inTurn(`a1h a1h>a5v a5v>a5h ${UP}`, 'd9 d8 d7 d6 d5 d4 d3 d2 c2 b2'),
    crashAt: 4,
    shows: { own_walls: [['a5v'], []], shifts_left: [2, 3] },
  },
  teams: {
    stake: 333,
    terms: { format: 'teams', clock: '5m' },
    moves: inTurn(
      'd1 c1 b1 a1 a2 b2 c2 d2',
      'b5 c5 d5 e5 f5 g5 h5 i5',
      'd9 c9 b9 a9 a8 b8 c8',
      'i4 i3 i2 i1 h1 g1 g2',
    ),
    crashAt: 6,
    shows: { pawns: ['c1', 'c5', 'd9', 'i4'], walls_left: [5, 5, 5, 5] },
    winners: [1, 3],
    fee: 106,
    paid: [0, 613, 0, 613],
  },
  'four in fog': {
    stake: 333,
    terms: { format: 'four', mode: 'fog' },
    out: [0, 3],
    moves: inTurn('a1h b5 c5 d5 e5 f5 g5 h5 i5', 'h8h e8 e7 d7 c7 b7 a7 a8'),
    crashAt: 3,
    shows: { pawns: [null, 'b5', 'e9', null], walls: [] },
    winners: [1],
    fee: 106,
    paid: [0, 1226, 0, 0],
  },
  'a draw of three': {
    stake: 333,
    terms: { format: 'four' },
    out: [1],
    moves: inTurn('e2 e1 e2 e1', 'e8 e9 e8 e9', 'h5 i5 h5 i5'),
    crashAt: 7,
    shows: { pawns: ['e2', null, 'e9', 'i5'] },
    winners: [],
    fee: 26,
    paid: [436, 0, 435, 435],
  },
};

const CLOCKS = Object.keys(BANKS_MS).flatMap((clock) => [0, 25].map((stake) => ({ clock, stake })));

describe('the whole game', () => {
  const sandbox = Sandbox.forSuite({
    ...NO_TIMEOUTS,
    ...SHORT_LEASE,
    ...EVERY_FORMAT_STAKED,
    'turn-ms': TURN_MS,
    'signing-key': key.file,
  });
  const games = Object.fromEntries(
    Object.entries(GAMES).map(([name, game]) => [name, { ...game }]),
  );
  const timed = CLOCKS.map((terms) => ({ terms }));

  /** What each seat sees of the board. */
  const sights = ({ id, seats }) =>
    Promise.all(
      seats.map(async (player) => {
        const { position, moves, eliminated, turn } = await player.read(`/v1/matches/${id}`);
        return { position, moves, eliminated, turn };
      }),
    );

  async function resume(match) {
    await comeBack(match, sandbox.node);
    const resumed = await match.mover.socket.next('resumed');
    await Promise.all(match.seats.map(({ socket }) => socket.roundTrip()));
    return resumed;
  }

  before(async () => {
    for (const game of Object.values(games)) {
      game.match = await sandbox.match({ stake: game.stake, ...game.terms });
      for (const seat of game.out ?? []) {
        await game.match.retire(seat);
      }
      await game.match.play(...game.moves.slice(0, game.crashAt));
      game.sights = await sights(game.match);
    }
    for (const each of timed) {
      const match = (each.match = await sandbox.match(each.terms));
      await match.spendBank();
      each.moved = [await match.play('e2'), await match.play('e8')];
    }
    await sandbox.node.kill();
    await sandbox.node.start();
  });

  for (const [name, game] of Object.entries(games)) {
    it(`pays ${name} out after a kill -9, with a valid receipt`, async () => {
      const { match, stake, fee, paid } = game;
      await resume(match);
      assert.deepEqual(await sights(match), game.sights);
      assert.deepEqual({ ...game.sights[0].position, ...game.shows }, game.sights[0].position);

      await match.play(...game.moves.slice(game.crashAt));
      const { result, settlement } = await match.ended();
      assert.deepEqual(result.winners, game.winners);
      assert.deepEqual(settlement, {
        pot: stake * paid.length,
        fee,
        payouts: paid.flatMap((amount, seat) => (amount > 0 ? { seat, amount } : [])),
      });
      assert.deepEqual(
        await match.money(),
        paid.map((amount) => [10_000 - stake + amount, 0]),
      );
      assert.deepEqual((await match.read()).moves, game.moves);
      assert.deepEqual(await pauseCauses(sandbox.database, match), ['crash']);

      const names = game.winners.map((seat) => match.seats[seat].username).join(' and ');
      const told = names ? `win for ${names} (goal)` : 'draw (repetition)';
      assert((await verified(sandbox, match, key)).includes(`\nResult  ${told}\n`), told);
    });
  }

  describe('a bank', () => {
    const wholeTurnMs = ({ stake }, bankMs) => (stake > 0 ? Math.min(bankMs, TURN_MS) : bankMs);
    const banksOf = async (match) => (await match.read()).seats.map(({ bank_ms }) => bank_ms);

    it('pays for each move, and limits the turn along with a stake', async () => {
      for (const { terms, match, moved } of timed) {
        const bankMs = BANKS_MS[terms.clock];
        const [, first, second] = await storedEvents(sandbox.database, match);
        assert(first.used_ms > 0);
        assert.equal(match.started.remaining_ms, wholeTurnMs(terms, bankMs));
        assert.deepEqual(
          moved.map(({ bank_ms, remaining_ms }) => [bank_ms, remaining_ms]),
          [
            [bankMs - first.used_ms, wholeTurnMs(terms, bankMs)],
            [bankMs - second.used_ms, wholeTurnMs(terms, bankMs - first.used_ms)],
          ],
        );
      }
    });

    it('is after a crash what the interrupted turn began with', async () => {
      for (const { match, moved } of timed) {
        assert.equal((await resume(match)).remaining_ms, moved[1].remaining_ms);
        assert.equal((await banksOf(match))[1], moved[1].bank_ms);
      }
    });

    it('gets nothing back from a handover, and loses nothing to it', async () => {
      await sandbox.node.restart();
      for (const { terms, match, moved } of timed) {
        const { remaining_ms } = await resume(match);
        const { bank_ms } = await match.play('e3');
        const events = await storedEvents(sandbox.database, match);
        assert.equal(events.find(({ cause }) => cause === 'handover').remaining_ms, remaining_ms);
        const beforeMs = moved[1].remaining_ms - remaining_ms;
        assert(beforeMs > 0);
        assert.equal(bank_ms, moved[0].bank_ms - beforeMs - events.at(-1).used_ms, terms.clock);
        await match.resign(1);
      }
    });

    it('is on the receipt', async () => {
      assert.match(await verified(sandbox, timed[0].match, key), /^Clock +180000 ms each$/m);
      assert.match(
        await verified(sandbox, timed[1].match, key),
        /each, and at most 170000 ms a turn$/m,
      );
    });
  });

  describe('the audit', () => {
    const idOf = (name) => rowId(games[name].match.id);
    const walletOf = (name, seat) => rowId(games[name].match.seats[seat].id);
    const change = (name, to, set) =>
      `update transfers set ${set} where debit_kind = 'escrow' and debit_id = ${idOf(name)}
       and ${to === 'fees' ? "credit_kind = 'fees'" : `credit_id = ${walletOf(name, to)}`};`;

    /** The findings on a copy of the books after `sql`, but for those of the seal. */
    async function findingsAfter(sql) {
      await sandbox.node.stop();
      const copy = await tamperedCopy(sandbox, sql);
      return (await audit(copy)).findings.filter((text) => !text.endsWith('[seal]')).join('\n');
    }

    it('finds an uneven split between partners, and a refund to one who was out', async () => {
      const draw = 'a draw of three';
      const found = await findingsAfter(
        change('teams', 1, 'amount = 614') +
          change('teams', 3, 'amount = 612') +
          change(draw, 2, `credit_id = ${walletOf(draw, 1)}`),
      );
      assert.match(found, /got a payout of 614, but was due 613 \[match_payouts\]/);
      assert.match(found, /got a payout of 612, but was due 613 \[match_payouts\]/);
      assert.match(found, /was paid 614, but the result gives 613 \[replay\]/);
      assert.match(found, new RegExp(`p_${walletOf(draw, 1)} got a refund of 435, but was due 0`));
      assert.match(found, /was paid 435, but the result gives 0 \[replay\]/);
    });

    it('finds a fee on more than the stakes of those who were out', async () => {
      const draw = 'a draw of three';
      const found = await findingsAfter(
        change(draw, 'fees', 'amount = 106') + change(draw, 0, 'amount = 356'),
      );
      assert.match(found, /is 106, but 800 bps of 333 is 26 \[fee\]/);
      assert.match(found, /got a refund of 356, but was due 436 \[match_payouts\]/);
    });

    it('finds an elimination that was moved to another seat, or made a timeout', async () => {
      const rewrite = (name, set) =>
        `update match_events set ${set} where match_id = ${idOf(name)} and seq = 2;`;
      const found = await findingsAfter(
        rewrite('a draw of three', 'seat = 2') + rewrite('four in fog', "reason = 'timeout'"),
      );
      assert.match(found, /got a refund of 435, but was due 0 \[match_payouts\]/);
      assert.match(found, /event 3 gives the turn to seat 2, not 1 \[replay\]/);
      assert.match(found, /event 2 is a timeout after \d+ ms, but the turn allowed 170000/);
    });
  });
});
