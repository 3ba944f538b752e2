/** @file The forms that propose a posting by hand. */
import { row } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { choice, field } from '../../common/form.js';
import { moneyWithCode, parseMoney } from '../../common/money.js';
import { actionButton } from '../shell/action.js';
import { amountField, asId, findPlayer, idField, playerField } from '../shell/fields.js';
import { anyGoodwillButton } from '../shell/goodwill.js';

/** @import { Content } from '../../common/dom.js' */
/** @import { Values } from '../../common/form.js' */

const SIDES = {
  house: 'House',
  wallet: "A player's wallet",
  owed: "A player's debt",
  cash: 'Cash',
  fees: 'Fees',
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

/** @param {Values} values */
async function transfer({ debit, credit, amount, player_id, corrects, reference }) {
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
  };
}

const transferButton = () =>
  actionButton({
    ...PROPOSING,
    label: 'Propose a posting',
    title: 'Propose a manual posting',
    summary: `A credit to a wallet gives the player money, and a debit to cash records money received. ${NOT_YET}`,
    fields: () => [
      pair(choice('Debit', 'debit', SIDES, 'house'), choice('Credit', 'credit', SIDES, 'wallet')),
      pair(amountField(), playerField('Player, for wallet or debt', 'player_id')),
      pair(idField('Corrects, if any', 'corrects', 't_7'), referenceField()),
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
    ],
    body: ({ outcome, reference }) => ({
      kind: 'withdrawal_outcome',
      withdrawal_id: id,
      outcome,
      reference: reference || null,
    }),
  });
