/** @file What a game would cost and pay, and why the player may not play it. */
import { get } from '../../common/api.js';
import { facts } from '../../common/components.js';
import { money, moneyWithCode } from '../../common/money.js';
import { reasonList } from '../account/remedies.js';
import { state } from '../state.js';

/** @import { Quote } from '../types.js' */

/** @typedef {{limit: number | null, used: number | null}} Budget */

/** What the tightest limit on losses or on one stake leaves, in words. */
export async function budgetLeft() {
  /** @type {Record<string, Budget>} */
  const budgets = await get('/v1/me/budgets');
  const left = Math.min(
    ...Object.entries(budgets).flatMap(([kind, { limit, used }]) =>
      kind.startsWith('loss') && limit !== null ? [Math.max(0, limit - (used ?? 0))] : [],
    ),
  );
  const perGame = budgets.stake.limit ?? Infinity;
  if (perGame < left) {
    return `${money(perGame)} a game`;
  }
  return left === Infinity ? 'No limit' : money(left);
}

/**
 * @param {number} stake
 * @param {Quote} quote
 * @param {string | undefined} budget
 */
export function stakeFacts(stake, { pot, fee, payout }, budget) {
  const list = facts({
    'Your stake': moneyWithCode(stake),
    Pot: money(pot),
    Fee: money(fee),
    'A win pays': money(payout),
    'Your balance': money(state.wallet.available),
    'Budget left': budget,
  });
  list.classList.add('stakes');
  return list;
}

/** @param {{stake: number, format: string, quote?: Quote}} terms */
export async function checkTerms({ stake, format, quote }) {
  const quoted = stake > 0 && (quote || stake <= state.info.stake_max);
  const [{ eligible, reasons }, budget, price] = await Promise.all([
    get('/v1/eligibility', { stake: `${stake}` }),
    quoted ? budgetLeft() : undefined,
    quoted && (quote ?? get('/v1/quote', { stake: `${stake}`, format })),
  ]);
  return { stake, eligible, reasons, budget, price, balance: state.wallet.available };
}

/**
 * @param {Awaited<ReturnType<typeof checkTerms>>} checked
 * @param {() => unknown} again
 */
export const termsContent = ({ stake, price, budget, reasons }, again) => [
  price && stakeFacts(stake, price, budget),
  ...reasonList(reasons, again),
];
