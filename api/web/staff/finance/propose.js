/** @file The forms that propose a posting by hand. */
import { idempotentPost } from '../../common/api.js';
import { button, row } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { choice, confirmAction, field, reasonField } from '../../common/form.js';
import { currency, money, moneyWithCode, parseMoney } from '../../common/money.js';

/** @import { Content } from '../../common/dom.js' */

const SIDES = {
  house: 'House',
  wallet: "A player's wallet",
  owed: "A player's debt",
  cash: 'Cash',
  fees: 'Fees',
};

/** @param {Content[]} fields */
const pair = (...fields) => html('div', { class: 'pair' }, ...fields);

/**
 * @param {string} label
 * @param {string} name
 * @param {string} letter that its ids begin with
 * @param {boolean} required
 */
function idField(label, name, letter, required) {
  const example = `${letter}_7`;
  const shape = {
    pattern: `\\s*${letter}_\\d+\\s*`,
    placeholder: example,
    title: `Like ${example}`,
  };
  return field(label, { name, required, autocapitalize: 'off', ...shape });
}

function amountField() {
  const shape = { inputmode: 'decimal', placeholder: money(0) };
  return field(`Amount in ${currency.code}`, { name: 'amount', required: true, ...shape });
}

const referenceField = () => field("Provider's reference, if any", { name: 'reference' });

/**
 * @param {string} title
 * @param {string} summary
 * @param {Record<string, string>} fixed the fields that the form does not ask for
 * @param {Content[]} fields
 */
function propose(title, summary, fixed, ...fields) {
  const send = idempotentPost('/v1/staff/proposals');
  confirmAction({
    title,
    summary: `${summary} Nothing is posted until another member approves.`,
    fields: [...fields.flat(), reasonField()],
    verb: 'Propose',
    async act(values) {
      const given = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ''));
      const amount = 'amount' in values ? parseMoney(values.amount) : undefined;
      const { id } = await send({ ...fixed, ...given, amount });
      return `Proposed ${id}. Another member must approve it.`;
    },
  });
}

const proposeTransfer = () =>
  propose(
    'Propose a manual posting',
    'A credit to a wallet gives the player money, and a debit to cash records money received.',
    { kind: 'transfer' },
    pair(choice('Debit', 'debit', SIDES, 'house'), choice('Credit', 'credit', SIDES, 'wallet')),
    pair(amountField(), idField('Player, for wallet or debt', 'player_id', 'p', false)),
    pair(idField('Corrects, if any', 'corrects', 't', false), referenceField()),
  );

const proposeGoodwill = () =>
  propose(
    'Propose goodwill',
    'The house pays a player back up to their stake in one match.',
    { kind: 'goodwill' },
    pair(idField('Player', 'player_id', 'p', true), idField('Match', 'match_id', 'm', true)),
    amountField(),
  );

export const proposeButtons = () =>
  row(button('Propose a posting', proposeTransfer), button('Propose goodwill', proposeGoodwill));

/** @param {{id: string, amount: number}} withdrawal */
export const outcomeButton = ({ id, amount }) =>
  button('Propose outcome', () =>
    propose(
      `Propose the outcome of ${id}`,
      `Use this when the provider has not reported on these ${moneyWithCode(amount)}.`,
      { kind: 'withdrawal_outcome', withdrawal_id: id },
      choice('The provider says it was', 'outcome', { paid: 'Paid', failed: 'Not paid' }),
      referenceField(),
    ),
  );
