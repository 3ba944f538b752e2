/** @file Holds what the clients were told against the database. Pure. */
import { isDeepStrictEqual } from 'node:util';

/**
 * @typedef {{reason: 'goal' | 'timeout', seq: number, at: number, heldBack?: boolean}} Decision
 *   in the turn that event `seq` began, the client sent the winning move at `at`, or let its deadline pass by then
 * @typedef {{id: string, stake: number, seat: number, heard: object[], decisions: Decision[],
 *   wallet?: object}} Told `wallet` is what REST showed after the match
 * @typedef {{id: string, selfish?: boolean, opening: number, matches: Told[]}} Account
 * @typedef {{status: string, held: number, events: object[]}} Stored
 * @typedef {{matches: Object<string, Stored>, wallets: object, audit: string | null}} Books
 * @typedef {{kind: string, causes: string[], from: number, to: number}} Disturbance a fault, until
 *   every match had an owner again, and the causes of the pauses that it explains
 *
 * Times are milliseconds since 1970.
 */

/** For how long after a fault its effects may still show. */
export const AFTERMATH_MS = 3000;
/** What lies between a decision and a deadline or a deploy, if their order is to be clear. */
const CLEAR_MS = 500;

const FEE_PERCENT = 8;

/** The only ways in which the well-behaved clients end a match. */
const OWN_DOING = ['goal', 'repetition', 'resigned'];

/** As the nodes' logs have it. */
export const timeOf = (ms) => new Date(ms).toJSON();

const endingOf = (stored) => stored?.events.find(({ type }) => type === 'ended');

function* eachTold(accounts, books) {
  for (const account of accounts) {
    for (const told of account.matches) {
      yield [`${account.id} in ${told.id}`, told, books.matches[told.id]];
    }
  }
}

function isStored(message, events) {
  if (message.type === 'state') {
    const moves = events.slice(0, message.seq).flatMap(({ move }) => move ?? []);
    return message.seq <= events.length && isDeepStrictEqual(moves, message.moves);
  }
  const event = events[message.seq - 1];
  return ['type', 'ply', 'move'].every((field) => event?.[field] === message[field]);
}

function* movesLost(accounts, books) {
  for (const [who, { heard }, stored] of eachTold(accounts, books)) {
    const { outcome, reason, winners = [] } = endingOf(stored) ?? {};
    for (const message of heard) {
      if (
        !isStored(message, stored?.events ?? []) ||
        (message.result && !isDeepStrictEqual(message.result, { outcome, reason, winners }))
      ) {
        yield `${who} heard ${JSON.stringify(message)}, which is not stored`;
      }
    }
  }
}

function payoutDue({ outcome, winners }, { stake, seat }) {
  if (outcome !== 'win') {
    return stake;
  }
  return winners.includes(seat) ? 2 * stake - Math.floor((2 * stake * FEE_PERCENT) / 100) : 0;
}

function* wrongCentsOf(account, books) {
  let balance = account.opening;
  for (const told of account.matches) {
    const end = told.heard.find(({ result }) => result);
    if (end) {
      const paid = end.settlement.payouts.find(({ seat }) => seat === told.seat)?.amount ?? 0;
      const due = payoutDue(end.result, told);
      if (paid !== due) {
        yield `${account.id} was told of a payout of ${paid} in ${told.id}, but ${due} was due`;
      }
      balance += paid - told.stake;
    }
    if (told.wallet && (told.wallet.available !== balance || told.wallet.in_play !== 0)) {
      yield `${account.id} was shown ${JSON.stringify(told.wallet)} after ${told.id}, not ${balance}`;
    }
  }
  const available = books.wallets[account.id]?.available;
  if (available !== balance) {
    yield `${account.id} has ${available}, but was told of ${balance}`;
  }
}

function* wrongCents(accounts, books) {
  for (const account of accounts) {
    yield* wrongCentsOf(account, books);
  }
  if (books.audit !== null) {
    yield `ledger audit: ${books.audit}`;
  }
}

/** Whether a winning move went out clearly before the deadline, which is no earlier than stored. */
function isInTime({ seq, at }, { events }) {
  const turn = events[seq - 1];
  return at + CLEAR_MS <= turn?.at + turn?.remaining_ms;
}

/** A selfish player may lose in any way. So may a winner whose held-back move was sent too late. */
function* faultLosses(accounts, books) {
  const deserved = new Set();
  for (const { selfish, matches } of accounts) {
    for (const { id, seat, decisions } of matches) {
      const stored = books.matches[id];
      const { outcome, winners } = endingOf(stored) ?? {};
      const lost = outcome === 'win' && !winners.includes(seat);
      const late = (decision) => decision.heldBack && !isInTime(decision, stored);
      if (lost && (selfish || decisions.some(late))) {
        deserved.add(id);
      }
    }
  }
  for (const [id, stored] of Object.entries(books.matches)) {
    const ending = endingOf(stored);
    if (ending && !OWN_DOING.includes(ending.reason) && !deserved.has(id)) {
      yield `${id} ended as ${ending.outcome} by ${ending.reason}, ${timeOf(ending.at)}`;
    }
  }
}

const touches = (fault, from, to) => fault.from <= to && from <= fault.to + AFTERMATH_MS;

/** A pause that waits for a player is the sequel of an earlier one, which is judged itself. */
function* strayPauses(accounts, books, faults) {
  for (const [id, { events }] of Object.entries(books.matches)) {
    const pauses = events.filter(({ type }) => type === 'paused');
    for (const [index, { seq, cause, at, symptom_ms = 0 }] of pauses.entries()) {
      const explains = (fault) =>
        fault.causes.includes(cause) && touches(fault, at - symptom_ms, at);
      if (cause === 'awaiting_player' ? index === 0 : !faults.some(explains)) {
        yield `${id} paused for ${cause} at seq ${seq}, ${timeOf(at)}`;
      }
    }
  }
}

const isDeploy = ({ causes }) => causes.includes('handover');

/**
 * Each decision that binds the server, with what became of its match. It is `final` if no fault
 * was near but a deploy that clearly came after it: then the turn may not even be played again.
 * A winning move that was in time binds in any case, since its client sends it again.
 */
export function* eachDecided(accounts, books, faults) {
  for (const [who, { seat, decisions }, stored] of eachTold(accounts, books)) {
    for (const decision of stored ? decisions : []) {
      const { reason, seq, at } = decision;
      const [turn, ...later] = stored.events.slice(seq - 1);
      const clearAt = at + CLEAR_MS;
      const answeredAt = Math.max(clearAt, later[0]?.at ?? Infinity);
      const near = (fault) => touches(fault, turn?.at, isDeploy(fault) ? clearAt : answeredAt);
      const final = !faults.some(near);
      if (reason === 'goal' ? isInTime(decision, stored) : final) {
        const winner = reason === 'goal' ? seat : 1 - seat;
        yield { who, reason, at, winner, final, later, ending: endingOf(stored) };
      }
    }
  }
}

function* changedResults(accounts, books, faults) {
  for (const { who, reason, winner, final, later, ending } of eachDecided(
    accounts,
    books,
    faults,
  )) {
    if (ending?.reason !== reason || !isDeepStrictEqual(ending.winners, [winner])) {
      yield `${who} decided a ${reason} for seat ${winner}, but it ended as ${JSON.stringify(ending)}`;
    } else if (final && later.some(({ type }) => type === 'resumed')) {
      yield `${who} decided a ${reason}, but the turn was played again`;
    }
  }
}

function* stuckStakes(accounts, books) {
  for (const [id, { status, held }] of Object.entries(books.matches)) {
    if (held !== 0 || !['ended', 'closed'].includes(status)) {
      yield `${id} is ${status}, with ${held} in escrow`;
    }
  }
}

/** A `state` may leap ahead but never back. An event may be a repeat but never leap. */
function* seqGaps(accounts, books) {
  for (const [who, { heard }] of eachTold(accounts, books)) {
    let last = 0;
    for (const { type, seq } of heard) {
      if (type === 'state' ? seq < last : seq > last + 1) {
        yield `${who} heard ${type} with seq ${seq} after ${last}`;
      }
      last = Math.max(last, seq);
    }
  }
  for (const [id, { events }] of Object.entries(books.matches)) {
    if (events.some(({ seq }, index) => seq !== index + 1)) {
      yield `${id} is stored with a gap`;
    }
  }
}

const CHECKS = {
  'announced moves lost': movesLost,
  'wrong cents': wrongCents,
  'losses caused by a fault': faultLosses,
  'pauses without a fault': strayPauses,
  'decided results changed': changedResults,
  'stuck stakes': stuckStakes,
  'gaps in seq': seqGaps,
};

/**
 * @param {Account[]} accounts
 * @param {Books} books
 * @param {Disturbance[]} faults
 * @returns {Object<string, string[]>} each check's findings
 */
export function check(accounts, books, faults) {
  return Object.fromEntries(
    Object.entries(CHECKS).map(([name, find]) => [name, [...find(accounts, books, faults)]]),
  );
}
