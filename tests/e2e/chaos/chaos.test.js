/** @file A short chaos run, and proof that each of its checks can fail. */
import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';

import { isClean, report, runChaos } from './chaos.js';
import { check } from './check.js';
import { KIND_COUNT, plan } from './faults.js';

const RUN = {
  seed: 1,
  faults: KIND_COUNT,
  matches: 12,
  losers: 2,
  history: 100,
  crowd: 50,
  sharedMachine: true,
};

const LOST = 'announced moves lost';
const CENTS = 'wrong cents';
const LOSSES = 'losses caused by a fault';
const PAUSES = 'pauses without a fault';
const CHANGED = 'decided results changed';
const STUCK = 'stuck stakes';
const GAPS = 'gaps in seq';

const first = (list, type) => list.find((item) => item.type === type);

/** Long before any real fault. */
const LONG_AGO = 1_000_000;
const DEADLINE = LONG_AGO + 8000;
const fault = (cause, from) => ({ kind: cause, causes: [cause], from, to: from + 1000 });

/** Adds a free match of a selfish player in seat 1 to the records, and of a well-behaved one. */
function addMatch({ accounts, books, faults }, { events, decisions = [[], []], near = [] }) {
  const start = { type: 'started', at: LONG_AGO, remaining_ms: DEADLINE - LONG_AGO };
  books.matches.m_0 = ended([start, ...events].map((event, i) => ({ ...event, seq: i + 1 })));
  decisions.forEach((own, seat) => {
    const id = `p_0${seat}`;
    const told = { id: 'm_0', stake: 0, seat, heard: [], decisions: own };
    accounts.push({ id, selfish: seat === 1, opening: 0, matches: [told] });
    books.wallets[id] = { available: 0 };
  });
  faults.push(...near);
}

const pause = (cause, at) => [
  { type: 'paused', cause, at },
  { type: 'resumed', at },
];
const win = (reason, seat) => ({
  type: 'ended',
  outcome: 'win',
  reason,
  winners: [seat],
  at: DEADLINE + 2000,
});
const WINNING_MOVE = [[{ reason: 'goal', seq: 1, at: DEADLINE - 1200 }], []];
const STALL = [[], [{ reason: 'timeout', seq: 1, at: DEADLINE }]];
const lostOnTime = (earlyMs, heldBack) => ({
  events: [win('timeout', 1)],
  decisions: [[{ reason: 'goal', seq: 1, at: DEADLINE - earlyMs, heldBack }], []],
});
const replayedAfter = (cause, at, ending, decisions) => ({
  events: [...pause(cause, at + 100), ending],
  decisions,
  near: [fault(cause, at)],
});

/** Matches that the checks of pauses and results must find, or with null must let pass. */
const MADE_UP = {
  'a pause with no fault': [PAUSES, { events: pause('stall', DEADLINE) }],
  'a pause long after a fault': [
    PAUSES,
    { events: pause('stall', DEADLINE), near: [fault('stall', LONG_AGO)] },
  ],
  'a pause that its fault cannot cause': [
    PAUSES,
    { events: pause('database', DEADLINE), near: [fault('handover', DEADLINE)] },
  ],
  'a wait for a player that follows no pause': [
    PAUSES,
    { events: pause('awaiting_player', DEADLINE) },
  ],
  'a winning move that was in time and lost': [
    CHANGED,
    {
      events: [win('resigned', 1)],
      decisions: WINNING_MOVE,
      near: [fault('database', DEADLINE - 1300)],
    },
  ],
  'a win that a deploy made its winner repeat': [
    CHANGED,
    replayedAfter('handover', DEADLINE, win('goal', 0), WINNING_MOVE),
  ],
  'a deadline that a deploy erased': [
    CHANGED,
    replayedAfter('handover', DEADLINE + 600, win('goal', 0), STALL),
  ],
  'a timeout that took a second turn': [
    CHANGED,
    replayedAfter('handover', DEADLINE + 600, win('timeout', 0), STALL),
  ],
  "a selfish player's win on time": [LOSSES, { events: [win('timeout', 1)] }],
  'a held-back move that lost with 500 ms left': [[LOSSES, CHANGED], lostOnTime(500, true)],
  'a late move that was not held back': [LOSSES, lostOnTime(499, false)],
  'nothing in a held-back move that lost with 499 ms left': [null, lostOnTime(499, true)],
  "nothing in a selfish player's loss on time": [null, { events: [win('timeout', 0)] }],
  'nothing in a deploy before the deadline': [
    null,
    replayedAfter('handover', DEADLINE - 100, win('goal', 0), STALL),
  ],
  'nothing in a winning move that a crash lost': [
    null,
    replayedAfter('crash', DEADLINE - 1100, win('goal', 0), WINNING_MOVE),
  ],
};

/** The checks that must fail, and a change to one winner's records or to the books. */
const DOCTORED = {
  'a stored move that differs': [LOST, ({ stored }) => (first(stored.events, 'moved').move = '')],
  'a missing match': [LOST, ({ books, told }) => delete books.matches[told.id]],
  'a state with a move too many': [
    LOST,
    ({ told }) => told.heard.unshift({ type: 'state', seq: 0, moves: ['e2'] }),
  ],
  'another winner': [
    LOST,
    ({ stored, told }) => {
      stored.events.at(-1).winners = [1 - told.seat];
      told.decisions = [];
    },
  ],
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
  ...Object.fromEntries(
    Object.entries(MADE_UP).map(([name, [failing, match]]) => [
      name,
      [failing, (records) => addMatch(records, match)],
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
      const { accounts, books, faults } = structuredClone(outcome);
      doctor({ accounts, faults, ...findWinner(accounts, books) });
      const failed = Object.entries(check(accounts, books, faults)).filter(([name, found]) =>
        found.some((finding) => !outcome.findings[name].includes(finding)),
      );
      assert.deepEqual(
        failed.map(([check]) => check),
        [failing ?? []].flat(),
      );
    });
  }
});
