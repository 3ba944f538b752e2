/** @file What waits for finance: held withdrawals, proposals, and deposits in suspense. */
import { get, idempotentPost } from '../../common/api.js';
import { aside, asyncContent, button, card } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { confirmAction, reasonField } from '../../common/form.js';
import { counted, currency, money, moneyWithCode } from '../../common/money.js';
import { pagedTable } from '../../common/table.js';
import { ago } from '../../common/time.js';
import { amountLink, inWords, matchLink, mayAct, playerLink, transactionLink } from './books.js';
import { outcomeButton, proposeButtons } from './propose.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Member } from '../shell/app.js' */

/**
 * @param {'withdrawal' | 'proposal'} noun
 * @param {string} id
 * @param {boolean} approved
 * @param {string} summary what will happen
 */
function decisionButton(noun, id, approved, summary) {
  const verb = approved ? 'Approve' : 'Reject';
  const send = idempotentPost(`/v1/staff/${noun}s/${id}/decision`);
  const act = async (/** @type {Record<string, string>} */ { reason }) => {
    await send({ approved, reason });
    return `${approved ? 'Approved' : 'Rejected'} ${noun} ${id}.`;
  };
  const title = `${verb} ${noun} ${id}`;
  const ask = () => confirmAction({ title, summary, fields: reasonField(), verb, act });
  return button(verb, ask, approved ? 'primary' : 'plain');
}

/**
 * @typedef {object} Withdrawal
 * @property {string} id
 * @property {number} amount
 * @property {string} status
 * @property {string} requested_at
 * @property {string | null} player_id null for the refund of a deposit
 * @property {string | null} username
 * @property {number | null} owed by the player, now
 * @property {string | null} deposit_id
 * @property {string[]} holds
 * @property {{attempts: number, last_error: string | null} | null} delivery
 */

/**
 * @typedef {object} Deposit
 * @property {string} id
 * @property {string} reference
 * @property {string} player_id as the provider gave it
 * @property {number} amount
 * @property {number} in_suspense
 * @property {string} received_at
 * @property {string} cause
 */

/** @type {Record<string, string>} */
const CAUSES = {
  large: 'Large, counting the last 24 hours',
  recent_deposits: 'Draws on recent deposits',
  unverified: 'Identity not verified',
  suspended: 'Player suspended or charged back',
  flagged: 'Flagged: see Fair play',
  over_budget: "Over the player's deposit limit",
  balance_limit: 'Wallet would pass the largest amount',
};

/** @type {Record<string, string>} */
const STATES = {
  held: 'Held for a decision',
  approved: 'Waiting to be sent',
  sent: 'With the provider',
};

/** @param {string} code */
const cause = (code) => html('span', { class: 'line' }, CAUSES[code] ?? inWords(code));

/** @param {string} time */
const since = (time) => html('time', { datetime: time, title: time }, ago(time));

/** @returns {Column<Withdrawal>[]} */
const withdrawalColumns = () => [
  { title: 'Withdrawal', kind: 'short', cell: ({ id }) => id },
  {
    title: 'For',
    cell: ({ player_id, username, deposit_id }) =>
      player_id ? playerLink(player_id, username ?? undefined) : `Refund of ${deposit_id}`,
  },
  { title: 'Asked', kind: 'short', cell: ({ requested_at }) => since(requested_at) },
  {
    title: currency.code,
    kind: 'number',
    cell: ({ amount, requested_at: at }) =>
      amountLink(amount, { account: 'liabilities:withdrawals', from: at, to: at }),
  },
];

/** @param {Withdrawal} withdrawal */
function withdrawalDecisions({ id, amount, username }) {
  const much = moneyWithCode(amount);
  return [
    decisionButton('withdrawal', id, true, `The provider is told to pay ${much} to ${username}.`),
    decisionButton('withdrawal', id, false, `${much} goes back to the wallet of ${username}.`),
  ];
}

/** @returns {Column<Withdrawal>[]} */
const heldColumns = () => [
  ...withdrawalColumns(),
  {
    title: 'Why held',
    cell: ({ holds, owed }) => [
      ...holds.map(cause),
      !!owed && aside(`Now owes ${moneyWithCode(owed)}`),
    ],
  },
  { title: 'Decision', kind: 'actions', cell: withdrawalDecisions },
];

/** @param {Withdrawal} withdrawal */
function state({ status, delivery }) {
  const failure = delivery?.last_error;
  const tries = counted(delivery?.attempts ?? 0, 'try', 'tries');
  return [STATES[status] ?? inWords(status), failure && aside(`After ${tries}: ${failure}`)];
}

/** @returns {Column<Withdrawal>[]} */
const unpaidColumns = () => [
  ...withdrawalColumns(),
  { title: 'State', cell: state },
  { title: 'Outcome', kind: 'actions', cell: (w) => w.status !== 'held' && outcomeButton(w) },
];

/** @param {Deposit} deposit */
function refundButton({ id, in_suspense, reference }) {
  const send = idempotentPost(`/v1/staff/deposits/${id}/refund`);
  return button('Refund', () =>
    confirmAction({
      title: `Refund deposit ${id}`,
      summary: `The provider is told to return ${moneyWithCode(in_suspense)} of ${reference}.`,
      fields: reasonField(),
      verb: 'Refund',
      act: async ({ reason }) => `Ordered the refund of ${id} as ${(await send({ reason })).id}.`,
    }),
  );
}

/** @returns {Column<Deposit>[]} */
const suspenseColumns = () => [
  { title: 'Deposit', kind: 'short', cell: ({ id }) => id },
  {
    title: 'Reference',
    cell: ({ reference, player_id }) => [reference, aside(`for ${player_id}`)],
  },
  { title: 'Received', kind: 'short', cell: ({ received_at }) => since(received_at) },
  {
    title: currency.code,
    kind: 'number',
    cell: ({ amount, in_suspense, received_at: at }) => [
      amountLink(amount, { account: 'liabilities:suspense', from: at, to: at }),
      in_suspense !== amount && aside(`${moneyWithCode(in_suspense)} is left`),
    ],
  },
  { title: 'Why', cell: (deposit) => cause(deposit.cause) },
  { title: 'Decision', kind: 'actions', cell: refundButton },
];

/**
 * @typedef {object} Proposal
 * @property {string} id
 * @property {string} kind
 * @property {string} reason
 * @property {string} proposer
 * @property {string} proposed_at
 * @property {number} amount
 * @property {string} [debit]
 * @property {string} [credit]
 * @property {string} [player_id]
 * @property {string} [match_id]
 * @property {string} [corrects]
 * @property {string} [withdrawal_id]
 * @property {string} [outcome]
 * @property {string} [reference]
 */

/** @param {Proposal} proposal */
function effect({ kind, debit, credit, withdrawal_id, outcome }) {
  if (kind === 'withdrawal_outcome') {
    return `Record ${withdrawal_id} as ${outcome}`;
  }
  return kind === 'goodwill' ? 'Goodwill' : `Debit ${debit}, credit ${credit}`;
}

/** @param {Proposal} proposal */
function particulars({ player_id, match_id, corrects, reference }) {
  const parts = [
    player_id && ['player ', playerLink(player_id)],
    match_id && ['match ', matchLink(match_id)],
    corrects && ['corrects ', transactionLink(corrects)],
    reference && ['reference ', reference],
  ].flatMap((part) => (part ? [', ', ...part] : []));
  return aside(parts.slice(1));
}

/**
 * @param {Proposal} proposal
 * @param {Member} member
 */
function proposalDecisions(proposal, member) {
  const { id, amount, player_id, proposer } = proposal;
  const what = `${effect(proposal)}: ${moneyWithCode(amount)}${player_id ? `, ${player_id}` : ''}.`;
  const reject = decisionButton('proposal', id, false, `${what} Nothing will be posted.`);
  return proposer.toLowerCase() === member.name.toLowerCase()
    ? [reject, aside('Another member must approve')]
    : [decisionButton('proposal', id, true, `${what} It is posted at once, for good.`), reject];
}

/**
 * @param {Member} member
 * @returns {import('../../common/table.js').Column<Proposal>[]}
 */
const proposalColumns = (member) => [
  { title: 'Proposal', kind: 'short', cell: ({ id }) => id },
  { title: 'Posting', cell: (proposal) => [effect(proposal), particulars(proposal)] },
  { title: currency.code, kind: 'number', cell: ({ amount }) => money(amount) },
  {
    title: 'Reason',
    cell: ({ reason, proposer, proposed_at }) => [
      reason,
      aside(`${proposer}, ${ago(proposed_at)}`),
    ],
  },
  { title: 'Decision', kind: 'actions', cell: (proposal) => proposalDecisions(proposal, member) },
];

/**
 * @typedef {object} Queue
 * @property {string} title
 * @property {string} path
 * @property {import('../../common/route.js').Query} [query]
 * @property {(member: Member) => import('../../common/table.js').Column<any>[]} columns
 * @property {string} none
 */

/** @satisfies {Record<string, Queue>} */
export const QUEUES = {
  held: {
    title: 'Held withdrawals',
    path: '/v1/staff/withdrawals',
    query: { status: 'held' },
    columns: heldColumns,
    none: 'No withdrawal is held.',
  },
  proposals: {
    title: 'Proposals',
    path: '/v1/staff/proposals',
    query: { status: 'pending' },
    columns: proposalColumns,
    none: 'No proposal is waiting.',
  },
  suspense: {
    title: 'Deposits in suspense',
    path: '/v1/staff/suspense',
    query: {},
    columns: suspenseColumns,
    none: 'No deposit is in suspense.',
  },
};

/** @type {Queue} */
const UNPAID = {
  title: 'All unpaid withdrawals and refunds',
  path: '/v1/staff/withdrawals',
  query: { status: 'pending' },
  columns: unpaidColumns,
  none: 'Nothing is on its way out.',
};

/**
 * @param {Queue} queue
 * @param {Member} member
 * @param {import('../../common/dom.js').Content} [tools]
 */
function queueCard({ title, path, query, columns, none }, member, tools) {
  const more = (cursor = '') => get(path, { ...query, cursor });
  const shown = columns(member).filter(({ kind }) => kind !== 'actions' || mayAct(member));
  const list = asyncContent(async () =>
    pagedTable({ columns: shown, first: await more(), more, none }),
  );
  return card({ title, tools }, list);
}

/** @param {import('../shell/app.js').Visit} visit */
export const approvals = ({ member }) => [
  queueCard(QUEUES.held, member),
  queueCard(QUEUES.proposals, member, mayAct(member) && proposeButtons()),
  queueCard(QUEUES.suspense, member),
  queueCard(UNPAID, member),
];
