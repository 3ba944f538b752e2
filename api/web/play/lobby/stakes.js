/** @file What a game would cost and pay, and why the player may not play it. */
import { get, idempotentPost } from '../../common/api.js';
import { facts, link, notice } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { money, moneyWithCode } from '../../common/money.js';
import { asyncButton } from '../components.js';
import { state } from '../state.js';

/** @import { Quote } from '../types.js' */

/** @typedef {{code: string, detail: string}} Reason */
/** @typedef {{limit: number | null, used: number | null}} Budget */

/** @type {Record<string, [href: string, text: string]>} */
const REMEDIES = {
  insufficient_funds: ['#/wallet', 'Open your wallet'],
  over_budget: ['#/limits', 'See your limits'],
  self_excluded: ['#/limits', 'See your break'],
  cooling_off: ['#/limits', 'See your break'],
};

/** What the tightest loss limit leaves, or undefined if there is none. */
export async function budgetLeft() {
  /** @type {Record<string, Budget>} */
  const budgets = await get('/v1/me/budgets');
  const left = Object.entries(budgets).flatMap(([kind, { limit, used }]) =>
    kind.startsWith('loss') && limit !== null ? [Math.max(0, limit - (used ?? 0))] : [],
  );
  return left.length > 0 ? Math.min(...left) : undefined;
}

/**
 * @param {number} stake
 * @param {Quote} quote
 * @param {number | undefined} budget
 */
export function stakeFacts(stake, { pot, fee, payout }, budget) {
  const list = facts({
    'Your stake': moneyWithCode(stake),
    Pot: money(pot),
    Fee: money(fee),
    'A win pays': money(payout),
    'Your balance': money(state.wallet.available),
    'Budget left': budget === undefined ? 'No limit' : money(budget),
  });
  list.classList.add('stakes');
  return list;
}

/**
 * @param {Reason[]} reasons
 * @param {() => unknown} again looks afresh, after a remedy
 */
export function reasonList(reasons, again) {
  const { version, url } = state.info.terms;
  const accept = () => idempotentPost('/v1/me/terms')({ version }).then(again);
  return reasons.map(({ code, detail }) => {
    if (code !== 'terms_not_accepted') {
      return notice('warn', detail, code in REMEDIES && link(...REMEDIES[code]));
    }
    const text = url && html('a', { href: url, target: '_blank', rel: 'noopener' }, 'Read them');
    return notice(
      'warn',
      'Accept our terms to play.',
      text,
      ' ',
      asyncButton('Accept the terms', accept),
    );
  });
}

/**
 * @param {{stake: number, format: string, quote?: Quote}} terms
 * @param {() => unknown} again
 */
export async function checkTerms({ stake, format, quote }, again) {
  const quoted = stake > 0 && (quote || stake <= state.info.stake_max);
  const [{ eligible, reasons }, budget, price] = await Promise.all([
    get('/v1/eligibility', { stake: `${stake}` }),
    quoted ? budgetLeft() : undefined,
    quoted && (quote ?? get('/v1/quote', { stake: `${stake}`, format })),
  ]);
  const content = [price && stakeFacts(stake, price, budget), ...reasonList(reasons, again)];
  return { eligible, content };
}
