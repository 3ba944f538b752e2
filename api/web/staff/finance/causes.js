/** @file Why a withdrawal is held, or a deposit was not credited. */
import { html } from '../../common/dom.js';
import { inWords } from './books.js';

/** @type {Record<string, string>} */
const CAUSES = {
  large: 'Large, counting the last 24 hours',
  recent_deposits: 'Draws on recent deposits',
  unverified: 'Identity not verified',
  underage: 'Under age',
  region_blocked: 'Region not allowed',
  suspended: 'Suspended or charged back',
  debt: 'The person owes money',
  flagged: 'Flagged: see Fair play',
  taken_back: 'The provider has already charged back or refunded this money',
  analysis: 'Its winnings are being analysed. That ends by itself',
  self_excluded: 'Self-excluded',
  over_budget: "Over the player's deposit limit",
  balance_limit: 'Wallet would pass the largest amount',
};

/** @param {string} code */
export const cause = (code) => html('span', { class: 'line' }, CAUSES[code] ?? inWords(code));
