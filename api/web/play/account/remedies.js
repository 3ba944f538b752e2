/** @file Why the player may not stake or deposit, each with the way to put it right. */
import { idempotentPost } from '../../common/api.js';
import { button, link, notice, row } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { confirmAction, field, openDialog } from '../../common/form.js';
import { currency, parseMoney } from '../../common/money.js';
import { currentRoute, hrefOf } from '../../common/route.js';
import { asyncButton } from '../components.js';
import { state } from '../state.js';

/** @import { Content } from '../../common/dom.js' */

/** @typedef {{code: string, detail: string}} Reason */

/**
 * @param {string} href
 * @param {string} text
 */
const outsideLink = (href, text) => html('a', { href, target: '_blank', rel: 'noreferrer' }, text);

export const supportLink = (text = 'Contact support') =>
  state.info.support_url && outsideLink(state.info.support_url, text);

/**
 * Goes to a provider's page, in this tab, which holds the sign-in. It leads back to the wallet, and
 * from there to the game that the player was about to join.
 * @param {(body: object) => Promise<{url: string}>} ask
 * @param {'deposit' | 'verification'} from
 */
async function leaveFor(ask, from) {
  const { path, query } = currentRoute();
  const next = /^\/(game|invite)\//.test(path) ? path : query.next;
  const return_url = location.origin + location.pathname + hrefOf('/wallet', { from, next });
  const { url } = await ask({ return_url });
  const kind = from === 'deposit' ? state.info.cashier : state.info.identity_check;
  // The node's own address may be another than the one at which the player signed in.
  location.assign(kind === 'sandbox' ? new URL(url).hash : url);
}

export function verifyButton(label = 'Verify', look = 'primary') {
  const leave = () => leaveFor(idempotentPost('/v1/me/verification'), 'verification');
  return state.info.identity_check ? asyncButton(label, leave, look) : supportLink();
}

function openDeposit() {
  const { dialog } = confirmAction({
    title: 'Deposit',
    summary:
      state.info.cashier === 'sandbox'
        ? 'This is play money. You will see a stand-in for the payment page.'
        : 'You pay on the page of our payment provider, and then come back here.',
    fields: field(`Amount in ${currency.code}`, {
      name: 'amount',
      inputmode: 'decimal',
      required: true,
    }),
    verb: 'Continue to payment',
    async act(values) {
      const amount = parseMoney(values.amount);
      // A second start costs nothing, so each try has a key of its own.
      await leaveFor((body) => idempotentPost('/v1/deposits')({ ...body, amount }), 'deposit');
    },
    explain: (error) => refusalContent(error, () => dialog.querySelector('form')?.requestSubmit()),
  });
}

export const depositButton = (label = 'Deposit') =>
  state.info.cashier && button(label, openDeposit, 'primary');

/** @type {Record<string, () => Content>} */
const REMEDIES = {
  insufficient_funds: () => depositButton() || link('#/wallet', 'Open your wallet'),
  unverified: verifyButton,
  underage: supportLink,
  region_blocked: supportLink,
  suspended: () => supportLink('Get help'),
  over_budget: () => link('#/limits', 'See your limits'),
  self_excluded: () => link('#/limits', 'See your break'),
  cooling_off: () => link('#/limits', 'See your break'),
};

/**
 * @param {Reason[]} reasons
 * @param {() => unknown} again looks afresh, after a remedy
 */
export function reasonList(reasons, again) {
  const { version, url } = state.info.terms;
  const accept = () => idempotentPost('/v1/me/terms')({ version }).then(again);
  // A deposit comes last, since most other reasons would refuse it too.
  const rank = (/** @type {Reason} */ { code }) => Number(code === 'insufficient_funds');
  const inOrder = reasons.toSorted((one, other) => rank(one) - rank(other));
  return inOrder.map(({ code, detail }) =>
    code === 'terms_not_accepted'
      ? notice(
          'warn',
          'Accept our terms to play.',
          url && outsideLink(url, 'Read them'),
          asyncButton('Accept the terms', accept),
        )
      : notice('warn', detail, REMEDIES[code]?.()),
  );
}

/**
 * The reasons of a refusal, if it has any.
 * @param {{reasons?: Reason[]}} error
 * @param {() => unknown} again
 */
export const refusalContent = ({ reasons }, again) =>
  reasons && html('div', { class: 'stack', role: 'alert' }, reasonList(reasons, again));

/** @param {Reason[]} reasons for which what a button asked was refused */
export function showRefusal(reasons) {
  const title = 'You cannot do that now';
  const close = () => dialog.close();
  const content = [
    html('h2', {}, title),
    ...reasonList(reasons, close),
    row(button('Close', close)),
  ];
  const dialog = openDialog(title, html('div', { class: 'stack' }, content));
}
