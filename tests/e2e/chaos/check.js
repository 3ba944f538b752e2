/** @file Holds what the clients were told against the database. Pure. */
import { isDeepStrictEqual } from 'node:util';

/**
 * @typedef {{id: string, stake: number, seat: number, heard: object[], wallet?: object}} Told
 *   `wallet` is what REST showed after the match
 * @typedef {{id: string, opening: number, matches: Told[]}} Account
 * @typedef {{status: string, held: number, events: object[]}} Stored
 * @typedef {{matches: Object<string, Stored>, wallets: object, audit: string | null}} Books
 */

const FEE_PERCENT = 8;

/** The only ways in which the clients end a match. */
const OWN_DOING = ['goal', 'repetition', 'resigned'];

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

function* faultLosses(accounts, books) {
  for (const [id, stored] of Object.entries(books.matches)) {
    const ending = endingOf(stored);
    if (ending && !OWN_DOING.includes(ending.reason)) {
      yield `${id} ended as ${ending.outcome} by ${ending.reason}`;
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
  'stuck stakes': stuckStakes,
  'gaps in seq': seqGaps,
};

/**
 * @param {Account[]} accounts
 * @param {Books} books
 * @returns {Object<string, string[]>} each check's findings
 */
export function check(accounts, books) {
  return Object.fromEntries(
    Object.entries(CHECKS).map(([name, find]) => [name, [...find(accounts, books)]]),
  );
}
