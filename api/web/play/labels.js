/** @file Terms, results and refusals, as a player reads them. */
import { CLOCKS, FORFEITS, MODES, seatNames } from '../common/labels.js';
import { money, moneyWithCode } from '../common/money.js';

/** @import { Match, Terms } from './types.js' */

/** @type {Record<string, string>} */
export const FORMATS = { duel: 'Duel', teams: 'Two against two', four: 'Four players' };

/** @type {Record<string, string>} */
export const MODE_LINES = {
  classic: 'Reach the far edge first.',
  center: 'Reach the centre square first.',
  flag: 'Touch the far edge to take your flag, then bring it home.',
  fog: 'You see the walls of others only once you have been near them.',
  hammer: 'Once in a game, you may smash any wall instead of moving.',
  shifting: 'Three times in a game, you may move one of your own walls.',
};

/** @type {Record<string, string>} */
const ENDINGS = {
  repetition: 'The same position came up three times.',
  no_moves: 'Nobody could move.',
  move_cap: 'The game reached the most moves allowed.',
  abandoned: 'Everyone left.',
  incident: 'A fault on our side stopped the game.',
  operator: 'Our staff called the game off.',
};

/** @type {Record<string, string>} */
const UNSEATINGS = {
  not_ready: 'You did not confirm in time.',
  connection_not_ready: 'Your connection was too slow.',
  abandoned: 'You were away too long.',
  insufficient_funds: 'Your balance is below the stake.',
  balance_limit: 'A win would not fit in your wallet.',
  stake_out_of_range: 'This stake is no longer offered.',
  unverified: 'Your identity is no longer verified.',
  underage: 'You are too young to play for money.',
  region_blocked: 'Staking is not offered where you live or where you are now.',
  terms_not_accepted: 'There are new terms to accept.',
  self_excluded: 'You have excluded yourself.',
  cooling_off: 'You are cooling off.',
  suspended: 'Your account is suspended. Contact support.',
  over_budget: 'Losing this stake would pass your own limit.',
  opponent_blocked: 'You cannot play this opponent now.',
  staking_paused: 'Staked play is paused for everyone.',
  signed_out: 'You signed out.',
};

/** @param {string} code */
export const unseatedText = (code) => UNSEATINGS[code] ?? 'You cannot play this game now.';

/** @param {string} word */
export const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** @param {number} amount */
export const signedMoney = (amount) => `${amount > 0 ? '+' : ''}${money(amount)}`;

/** @param {number} stake */
export const stakeText = (stake) => (stake === 0 ? 'Free' : moneyWithCode(stake));

/** @param {{mode: string, format?: string, clock: string}} terms */
export const gameText = ({ mode, format = 'duel', clock }) =>
  [MODES[mode], format !== 'duel' && FORMATS[format], clock !== 'turn' && CLOCKS[clock]]
    .filter(Boolean)
    .join(' · ');

/** @param {Terms} terms */
export const termsText = (terms) => `${stakeText(terms.stake)} · ${gameText(terms)}`;

/** @param {string} time */
export const localTime = (time) =>
  new Date(time).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

/** @param {string} id YYYY-MM */
export const seasonName = (id) =>
  new Date(`${id}-01`).toLocaleString('en-GB', { month: 'long', year: 'numeric', timeZone: 'UTC' });

/** @param {{wins: number, draws: number, losses: number}} record */
export const recordText = ({ wins, draws, losses }) =>
  `${wins} won, ${draws} drawn, ${losses} lost`;

/**
 * Each seat's name, but `You` for the reader's, if they have just one.
 * @param {{username: string}[]} seats
 * @param {number[]} own
 */
export const namesFor = (seats, own) =>
  seatNames(seats).map((name, seat) => (own.length === 1 && seat === own[0] ? 'You' : name));

/**
 * How a game ended, unless it was by reaching the goal.
 * @param {{reason: string, forfeited_by?: number | null, seats: {username: string}[]}} ending
 * @param {number[]} own
 */
export const endingText = ({ reason, forfeited_by, seats }, own) =>
  typeof forfeited_by === 'number' && reason in FORFEITS
    ? `${namesFor(seats, own)[forfeited_by]} ${FORFEITS[reason]}.`
    : ENDINGS[reason];

/**
 * The headline for whoever holds `own` seats, and how it came about.
 * @param {Match} match one that has ended
 * @param {number[]} own
 */
export function resultText({ result, seats, forfeited_by }, own) {
  const { outcome, reason, winners } = /** @type {import('./types.js').Result} */ (result);
  if (outcome !== 'win') {
    return [outcome === 'draw' ? 'Draw' : 'Game void', ENDINGS[reason]];
  }
  const names = namesFor(seats, own);
  const readerFirst = [...winners].sort((a, b) => Number(b === own[0]) - Number(a === own[0]));
  const won = `${readerFirst.map((seat) => names[seat]).join(' and ')} won`;
  const headline = own.length !== 1 ? won : winners.includes(own[0]) ? 'You won' : 'You lost';
  const how = endingText({ reason, forfeited_by: forfeited_by ?? 1 - winners[0], seats }, own);
  return [headline, reason === 'goal' ? `${won} by reaching the goal.` : how];
}
