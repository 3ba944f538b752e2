/** @file The forms that propose a posting by hand. */
import { row } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { choice, dayField, field } from '../../common/form.js';
import { moneyWithCode, parseMoney } from '../../common/money.js';
import { today } from '../../common/time.js';
import { actionButton } from '../shell/action.js';
import { amountField, asId, findPlayer, idField, playerField } from '../shell/fields.js';
import { anyGoodwillButton } from '../shell/goodwill.js';

/** @import { Content } from '../../common/dom.js' */
/** @import { Values } from '../../common/form.js' */

const SIDES = {
  house: 'House',
  wallet: "A player's wallet",
  owed: "A player's debt",
  cash: 'Cash at the provider',
  bank: 'Bank',
  provider_fees: 'Provider fees',
  equity: "Owners' equity",
  fees: 'Fee revenue',
};

/** The usual postings, each as its debit and its credit. */
const PURPOSES = {
  '': 'Something else',
  'provider_fees cash': "Book the provider's fee",
  'bank cash': 'Move cash to the bank',
  'cash bank': 'Move cash from the bank to the provider',
  'equity bank': 'Pay earnings to the owners, from the bank',
  'equity cash': 'Pay earnings to the owners, from the provider',
  'bank equity': "Pay the owners' money into the bank",
  'fees wallet': 'Return a fee to a player',
  'house owed': 'Write off a debt',
};

const NOT_YET = 'Nothing is posted until another member approves.';

const PROPOSING = {
  verb: 'Propose',
  path: 'proposals',
  done: (/** @type {{id: string}} */ { id }) => `Proposed ${id}. Another member must approve it.`,
};

/** @param {Content[]} fields */
const pair = (...fields) => html('div', { class: 'pair' }, ...fields);

const referenceField = () =>
  field("Provider's reference, if any", {
    name: 'reference',
    hint: 'Give it as plain text, of up to 255 letters.',
  });

const dateField = () =>
  dayField('Date (UTC), if not the day of approval', 'date', '', {
    max: today(),
    hint: 'Give a day in a period that is still open.',
  });

/** The two accounts, and a list of usual purposes that sets both and follows them. */
function accountFields() {
  const labels = [
    choice('Purpose', 'purpose', PURPOSES, ''),
    choice('Debit', 'debit', SIDES, 'house'),
    choice('Credit', 'credit', SIDES, 'wallet'),
  ];
  const [purpose, debit, credit] = labels.flatMap((label) => [...label.querySelectorAll('select')]);
  purpose.addEventListener('change', () => {
    if (purpose.value !== '') {
      [debit.value, credit.value] = purpose.value.split(' ');
    }
  });
  const sides = pair(...labels.slice(1));
  sides.addEventListener('change', () => {
    const chosen = `${debit.value} ${credit.value}`;
    purpose.value = chosen in PURPOSES ? chosen : '';
  });
  return [labels[0], sides];
}

/** @param {Values} values */
async function transfer({ debit, credit, amount, player_id, corrects, reference, date }) {
  const personal = [debit, credit].some((side) => ['wallet', 'owed'].includes(side));
  if (debit === credit) {
    throw new Error('Choose one account to debit, and another to credit.');
  }
  if (player_id && !personal) {
    throw new Error("Neither account is a player's. Choose a wallet or a debt, or name no player.");
  }
  return {
    kind: 'transfer',
    debit,
    credit,
    amount: parseMoney(amount),
    player_id: personal ? (await findPlayer(player_id)).id : null,
    corrects: asId(corrects) || null,
    reference: reference || null,
    date: date || null,
  };
}

const transferButton = () =>
  actionButton({
    ...PROPOSING,
    label: 'Propose a posting',
    title: 'Propose a manual posting',
    summary: `A credit to a wallet gives the player money, and a debit to cash records money received. ${NOT_YET}`,
    fields: () => [
      ...accountFields(),
      pair(amountField(), playerField('Player, for wallet or debt', 'player_id')),
      pair(idField('Corrects, if any', 'corrects', 't_7'), referenceField()),
      dateField(),
    ],
    body: transfer,
  });

export const proposeButtons = () => row(transferButton(), anyGoodwillButton());

/** @param {{id: string, amount: number}} withdrawal */
export const outcomeButton = ({ id, amount }) =>
  actionButton({
    ...PROPOSING,
    label: 'Propose outcome',
    title: `Propose the outcome of ${id}`,
    summary: `Use this when the provider has not reported on these ${moneyWithCode(amount)}. ${NOT_YET}`,
    fields: () => [
      choice('The provider says it was', 'outcome', { paid: 'Paid', failed: 'Not paid' }),
      referenceField(),
      dateField(),
    ],
    body: ({ outcome, reference, date }) => ({
      kind: 'withdrawal_outcome',
      withdrawal_id: id,
      outcome,
      reference: reference || null,
      date: date || null,
    }),
  });
