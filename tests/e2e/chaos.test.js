/** @file A short chaos run, and proof that each of its checks can fail. */
import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';

import { isClean, report, runChaos } from './chaos/chaos.js';
import { check } from './chaos/check.js';
import { plan } from './chaos/faults.js';

const RUN = { seed: 1, faults: 6, matches: 20 };

const LOST = 'announced moves lost';
const CENTS = 'wrong cents';
const LOSSES = 'losses caused by a fault';
const STUCK = 'stuck stakes';
const GAPS = 'gaps in seq';

const first = (list, type) => list.find((item) => item.type === type);

/** The check that must fail, and a change to one winner's records or to the books. */
const DOCTORED = {
  'a stored move that differs': [LOST, ({ stored }) => (first(stored.events, 'moved').move = '')],
  'a missing match': [LOST, ({ books, told }) => delete books.matches[told.id]],
  'a state with a move too many': [
    LOST,
    ({ told }) => told.heard.unshift({ type: 'state', seq: 0, moves: ['e2'] }),
  ],
  'another winner': [LOST, ({ stored, told }) => (stored.events.at(-1).winners = [1 - told.seat])],
  'a cent too many in a wallet': [CENTS, ({ books, id }) => books.wallets[id].available++],
  'a cent too few on show': [CENTS, ({ told }) => told.wallet.available--],
  'a wrong fee on which the client and the books agree': [
    CENTS,
    ({ books, id, told, later, end }) => {
      end.settlement.payouts[0].amount--;
      [told, ...later].forEach(({ wallet }) => wallet.available--);
      books.wallets[id].available--;
    },
  ],
  'a failed audit': [CENTS, ({ books }) => (books.audit = 'a finding')],
  ...Object.fromEntries(
    ['timeout', 'abandoned', 'incident'].map((reason) => [
      `an ending by ${reason}`,
      [LOSSES, ({ books }) => (books.matches.m_0 = ended([{ seq: 1, type: 'ended', reason }]))],
    ]),
  ),
  'money left in escrow': [STUCK, ({ stored }) => (stored.held = 1)],
  'a match that never ends': [STUCK, ({ stored }) => (stored.status = 'playing')],
  'an event that was skipped': [
    GAPS,
    ({ told, end }) => (told.heard = [{ type: 'state', seq: 0, moves: [] }, end]),
  ],
  'a state that goes back': [
    GAPS,
    ({ told }) => told.heard.push({ type: 'state', seq: 0, moves: [] }),
  ],
  'a gap in the store': [GAPS, ({ stored }) => stored.events.at(-1).seq++],
};

function ended(events) {
  return { status: 'ended', held: 0, events };
}

function findWinner(accounts, books) {
  for (const { id, matches } of accounts) {
    for (const [index, told] of matches.entries()) {
      const end = first(told.heard, 'ended');
      if (end?.result.winners.includes(told.seat)) {
        const later = matches.slice(index + 1);
        return { books, id, told, later, end, stored: books.matches[told.id] };
      }
    }
  }
  assert.fail('Nobody won a match');
}

describe('chaos', () => {
  let outcome;
  before(async () => (outcome = await runChaos(RUN)));

  test('one fault of each kind costs nobody a move, a game or a cent', (t) => {
    report(outcome)
      .split('\n')
      .forEach((line) => t.diagnostic(line));
    assert(isClean(outcome), report(outcome));
    assert.equal(outcome.figures.faults, RUN.faults);
    assert(outcome.figures.adoptions > 0 && outcome.figures['faults that overlapped'] > 0);
  });

  test('a seed fixes the faults', () => {
    assert.deepEqual(plan(7, 100), plan(7, 100));
    assert.notDeepEqual(plan(7, 100), plan(8, 100));
    const kinds = plan(RUN.seed, RUN.faults).flatMap((round) => round.map(({ kind }) => kind));
    assert.equal(new Set(kinds).size, RUN.faults);
  });

  for (const [name, [failing, doctor]] of Object.entries(DOCTORED)) {
    test(`the checks find ${name}`, () => {
      const [accounts, books] = structuredClone([outcome.accounts, outcome.books]);
      doctor(findWinner(accounts, books));
      const failed = Object.entries(check(accounts, books)).filter(([, found]) => found.length > 0);
      assert.deepEqual(
        failed.map(([check]) => check),
        [failing],
      );
    });
  }
});
