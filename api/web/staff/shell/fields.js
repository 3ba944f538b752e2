/** @file The fields that several staff forms have: ids, players and amounts. */
import { get } from '../../common/api.js';
import { field } from '../../common/form.js';
import { currency, money } from '../../common/money.js';

/** @import { Attributes } from '../../common/dom.js' */
/** @import { Player } from '../support/types.js' */

/** @param {string} text */
export const isId = (text) => /^[a-z]_\d+$/i.test(text);

/** @param {string} text which, if it is an id, may have been typed in capitals */
export const asId = (text) => (isId(text) ? text.toLowerCase() : text);

/**
 * @param {string} label
 * @param {string} name
 * @param {string} example
 * @param {Attributes} [attributes]
 */
export function idField(label, name, example, attributes) {
  const hint = `Give its id, like ${example}.`;
  return field(label, { name, autocapitalize: 'off', placeholder: example, hint, ...attributes });
}

/**
 * Pass its value through `findPlayer`.
 * @param {string} label
 * @param {string} name
 * @param {Attributes} [attributes]
 */
export const playerField = (label, name, attributes) =>
  idField(label, name, 'ada or p_7', { hint: "Give a player's name or id.", ...attributes });

/**
 * Those who have exactly this id or this name. There are two if someone is named like an id.
 * @param {string} text
 */
export async function playersCalled(text) {
  if (!/^\w{1,24}$/.test(text)) {
    return [];
  }
  const q = text.toLowerCase();
  /** @type {{items: Player[]}} */
  const { items } = await get('/v1/staff/players', { q });
  return items.filter(({ id, username }) => id === q || username.toLowerCase() === q);
}

/** @param {string} text a whole name in any case, or an id */
export async function findPlayer(text) {
  const [one, other] = await playersCalled(text);
  if (one === undefined) {
    throw new Error(
      text ? `No player has the name or id “${text}”.` : "Give the player's name or id.",
    );
  }
  if (other !== undefined) {
    throw new Error(
      `“${text}” is the id of ${one.username}, and the name of ${other.id}. Give one of those.`,
    );
  }
  return one;
}

/** @param {number} [amount] to begin with */
export const amountField = (amount) =>
  field(`Amount in ${currency.code}`, {
    name: 'amount',
    required: true,
    inputmode: 'decimal',
    placeholder: money(0),
    value: amount && money(amount).replaceAll(',', ''),
    hint: `Write it like ${money(250)}.`,
  });
