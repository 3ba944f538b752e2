/** @file What the finance views share: accounts, reports, and the links that drill down. */
import { get } from '../../common/api.js';
import { link } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { field } from '../../common/form.js';
import { money } from '../../common/money.js';
import { hrefOf } from '../../common/route.js';
import { ago } from '../../common/time.js';
import { idLink } from '../shell/links.js';

/** @import { Amount } from '../../common/money.js' */
/** @import { Query } from '../../common/route.js' */
/** @import { Member } from '../shell/app.js' */

/** @typedef {{account?: string, from?: string, to?: string}} Scope the postings behind a figure */

/** @type {Record<string, string>} */
export const ACCOUNTS = {
  'assets:cash': 'Cash at the provider',
  'assets:bank': 'Bank',
  'assets:owed': 'Owed by players',
  'liabilities:wallets': 'Wallets',
  'liabilities:escrow': 'Stakes in play',
  'liabilities:suspense': 'Deposits in suspense',
  'liabilities:withdrawals': 'Withdrawals not yet paid',
  'equity:owners': "Owners' equity",
  'equity:play_money': 'Play money issued',
  'revenue:fees': 'Fee revenue',
  'expenses:house': 'Goodwill and write-offs',
  'expenses:provider_fees': 'Provider fees',
  liabilities: 'Owed to players',
  surplus: 'Surplus',
};

/** @param {string} account whether its balance is told as debits less credits */
export const isDebitSide = (account) =>
  /^(assets|expenses|equity:play_money|surplus)/.test(account);

/** @param {Member} member */
export const mayAct = (member) => member.role === 'finance';

/**
 * @param {string} name
 * @param {Query} [query]
 * @returns {Promise<any[]>} its rows
 */
export async function report(name, query) {
  return (await get(`/v1/staff/reports/${name}`, { format: 'json', ...query })).items;
}

/** @param {Scope} scope */
export const postingsHref = (scope) => hrefOf('/postings', scope);

/**
 * @param {Amount} amount
 * @param {Scope} scope
 */
export const amountLink = (amount, scope) => link(postingsHref(scope), money(amount));

/** @param {string} account */
export const accountLink = (account) => link(postingsHref({ account }), account);

/** @param {string} id */
export const transactionLink = (id) => idLink(id);

/** @param {string} id */
export const matchLink = (id) => idLink(id, id, ['/matches']);

/**
 * @param {string} id
 * @param {string} [name]
 */
export const playerLink = (id, name) => idLink(id, name ? `${name} (${id})` : id);

/** @param {string} code such as `withdrawal_paid` */
export const inWords = (code) => code[0].toUpperCase() + code.slice(1).replaceAll('_', ' ');

/** @param {import('../../common/dom.js').Attributes} attributes */
export function accountField(attributes) {
  const options = Object.entries(ACCOUNTS)
    .filter(([value]) => value.includes(':'))
    .map(([value, label]) => html('option', { value }, label));
  const hint = 'Choose one from the list, or add an id to it, like liabilities:wallets:p_7.';
  const label = field('Account', { name: 'account', list: 'accounts', hint, ...attributes });
  label.append(html('datalist', { id: 'accounts' }, options));
  return label;
}

/** @param {string} time */
export const since = (time) => html('time', { datetime: time, title: time }, ago(time));
