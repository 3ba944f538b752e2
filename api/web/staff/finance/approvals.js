/** @file What waits for finance: its queues, and the page that has them all. */
import { card } from '../../common/components.js';
import { fetchedTable } from '../../common/table.js';
import { mayAct } from './books.js';
import { proposalColumns } from './proposals.js';
import { proposeButtons } from './propose.js';
import { refusedEventColumns } from './refused-events.js';
import { suspenseColumns } from './suspense.js';
import { heldColumns, unpaidColumns } from './withdrawals.js';

/** @import { Member } from '../shell/app.js' */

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
  refused: {
    title: 'Refused payment events',
    path: '/v1/staff/refused-events',
    query: { status: 'open' },
    columns: refusedEventColumns,
    none: 'No refused event is waiting.',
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
  const shown = columns(member).filter(({ kind }) => kind !== 'actions' || mayAct(member));
  return card({ title, tools }, fetchedTable(path, shown, none, query));
}

/** @param {import('../shell/app.js').Visit} visit */
export const approvals = ({ member }) => [
  queueCard(QUEUES.held, member),
  queueCard(QUEUES.proposals, member, mayAct(member) && proposeButtons()),
  queueCard(QUEUES.suspense, member),
  queueCard(QUEUES.refused, member),
  queueCard(UNPAID, member),
];
