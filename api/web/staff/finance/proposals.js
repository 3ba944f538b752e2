/** @file Postings by hand that wait for a second member. */
import { aside } from '../../common/components.js';
import { counted, currency, money, moneyWithCode } from '../../common/money.js';
import { actionButton } from '../shell/action.js';
import { whyProposed } from '../shell/goodwill.js';
import { idLink } from '../shell/links.js';
import { matchLink, playerLink, transactionLink } from './books.js';

/** @import { Member } from '../shell/app.js' */

/**
 * @typedef {object} Proposal
 * @property {string} id
 * @property {string} kind
 * @property {string} status
 * @property {string} [decider]
 * @property {string} [transaction_id]
 * @property {string} reason
 * @property {string} proposer
 * @property {string} proposed_at
 * @property {number} amount
 * @property {string} [debit]
 * @property {string} [credit]
 * @property {string} [player_id]
 * @property {string} [match_id]
 * @property {string} [flag_id]
 * @property {number} [games]
 * @property {string} [corrects]
 * @property {string} [withdrawal_id]
 * @property {string} [outcome]
 * @property {string} [reference]
 * @property {string} [date]
 */

/** @param {Proposal} proposal */
function effect({ kind, debit, credit, withdrawal_id, outcome, games = 0 }) {
  if (kind === 'restitution') {
    return `Restitution for ${counted(games, 'game')}`;
  }
  if (kind === 'withdrawal_outcome') {
    return `Record ${withdrawal_id} as ${outcome}`;
  }
  return kind === 'goodwill' ? 'Goodwill' : `Debit ${debit}, credit ${credit}`;
}

/** @param {Proposal} proposal */
function particulars({ player_id, match_id, corrects, reference, date }) {
  const parts = [
    date && ['dated ', date],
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
  const { id, amount, player_id, proposer, date, flag_id } = proposal;
  const parts = [moneyWithCode(amount), player_id, date && `dated ${date}`].filter(Boolean);
  const what = `${effect(proposal)}: ${parts.join(', ')}.`;
  const decision = (/** @type {boolean} */ approved) =>
    actionButton({
      label: approved ? 'Approve' : 'Reject',
      look: approved ? 'primary' : 'plain',
      title: `${approved ? 'Approve' : 'Reject'} proposal ${id}`,
      summary: `${what} ${approved ? 'It is posted at once, for good.' : 'Nothing will be posted.'}`,
      path: `proposals/${id}/decision`,
      body: () => ({ approved }),
      done: () => `${approved ? 'Approved' : 'Rejected'} proposal ${id}.`,
    });
  if (flag_id) {
    // It is approved where its games are shown.
    return [idLink(flag_id, 'Review'), decision(false)];
  }
  return proposer.toLowerCase() === member.name.toLowerCase()
    ? [decision(false), aside('Another member must approve')]
    : [decision(true), decision(false)];
}

/**
 * @param {Member} member
 * @returns {import('../../common/table.js').Column<Proposal>[]}
 */
export const proposalColumns = (member) => [
  { title: 'Proposal', kind: 'short', cell: ({ id }) => id },
  { title: 'Posting', cell: (proposal) => [effect(proposal), particulars(proposal)] },
  { title: currency.code, kind: 'number', cell: ({ amount }) => money(amount) },
  { title: 'Reason', cell: whyProposed },
  { title: 'Decision', kind: 'actions', cell: (proposal) => proposalDecisions(proposal, member) },
];
