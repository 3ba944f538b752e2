/** @file A sandbox's stand-ins for the cashier and the identity check of an operator's providers. */
import { get, idempotentPost, messageOf } from '../../common/api.js';
import { asyncContent, button, facts, notice, row } from '../../common/components.js';
import { fill, html } from '../../common/dom.js';
import { dayField, field, form } from '../../common/form.js';
import { moneyWithCode } from '../../common/money.js';
import { asyncButton, heading } from '../components.js';
import { state } from '../state.js';

/** @import { Content } from '../../common/dom.js' */
/** @import { Visit } from '../types.js' */
/** @import { Deposit } from './deposits.js' */

/** @param {Visit['query']} query */
const goBack = ({ return_url = '' }) =>
  location.replace(/^https?:\/\//.test(return_url) ? return_url : '#/wallet');

/**
 * @param {string} title
 * @param {string} explanation
 * @param {Content} content
 */
const standIn = (title, explanation, content) =>
  html('div', { class: 'card stand-in' }, heading(title), html('p', {}, explanation), content);

/** @param {Visit} visit */
export function cashier({ id, query }) {
  const pay = () => idempotentPost(`/v1/sandbox/deposits/${id}/pay`)().then(() => goBack(query));
  async function load() {
    /** @type {{items: Deposit[]}} */
    const { items } = await get('/v1/deposits');
    const deposit = items.find((one) => one.id === id && one.status === 'started');
    const back = button(deposit ? 'Cancel' : 'Go back', () => goBack(query));
    return deposit
      ? [
          facts({ Player: state.me.username, Amount: moneyWithCode(deposit.amount) }),
          row(asyncButton('Pay with play money', pay, 'primary'), back),
        ]
      : [notice('plain', 'There is nothing to pay here.'), row(back)];
  }
  return standIn(
    'Play-money cashier',
    "With real money, this is the page of the operator's payment provider.",
    asyncContent(load),
  );
}

/** @param {Visit} visit */
export function identityCheck({ query }) {
  const errorBox = html('div');
  /** @param {object} verdict */
  const decide = (verdict) =>
    idempotentPost('/v1/sandbox/identity')(verdict).then(
      () => goBack(query),
      (error) => fill(errorBox, notice('bad', messageOf(error))),
    );
  async function load() {
    const { birth_date, region } = await get('/v1/me/account');
    return form(
      'stack',
      (values) => decide({ ...values, region: values.region.toUpperCase() }),
      dayField('Date of birth', 'birth_date', birth_date ?? '1990-01-01', { required: true }),
      field('Country or region, such as GB or US-NJ', {
        name: 'region',
        required: true,
        pattern: '[A-Za-z]{2}(-[A-Za-z0-9]{1,3})?',
        value: region ?? 'US',
      }),
      errorBox,
      row(
        html('button', { class: 'primary' }, 'Pass the check'),
        asyncButton('Fail the check', () => decide({ verified: false })),
        button('Cancel', () => goBack(query)),
      ),
    );
  }
  return standIn(
    'Pretend identity check',
    "With real money, the operator's identity provider checks documents. Here anything is believed, so make it up.",
    asyncContent(load),
  );
}
