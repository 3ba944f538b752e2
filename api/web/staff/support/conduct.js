/** @file A player's record: their silence, the reports against them, and their sanctions. */
import { card, empty, link, notice } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { counted } from '../../common/money.js';
import { hrefOf } from '../../common/route.js';
import { table } from '../../common/table.js';
import { dayAndTime } from '../../common/time.js';
import { mayAct, unsilenceButton } from './actions.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Conduct, Report, Sanction } from './types.js' */

export const CONDUCT_ROLES = ['support', 'auditor'];

/** @type {Record<string, string>} */
const DONE = {
  dismiss: 'Dismissed',
  silence: 'Silenced',
  unsilence: 'Silence lifted',
  suspend: 'Suspended',
  reinstate: 'Reinstated',
};

/** @param {string | null} text what someone wrote, kept from reordering or covering ours */
export const quoted = (text) => text !== null && html('bdi', { class: 'quoted' }, text);

/** @param {Report} report */
export const reportLink = ({ id }) => link(hrefOf(`/chat-reports/${id}`), id);

/** @param {Report} report */
export function verdict({ decision }) {
  if (decision === null) {
    return 'Open';
  }
  const { action, days } = decision;
  return days === null ? DONE[action] : `${DONE[action]} for ${counted(days, 'day')}`;
}

/** @type {Column<Report>[]} */
const REPORT_COLUMNS = [
  { title: 'Report', kind: 'short', cell: reportLink },
  { title: 'Made (UTC)', kind: 'short', cell: ({ created_at }) => dayAndTime(created_at) },
  { title: 'By', kind: 'short', cell: ({ reporter }) => reporter.username },
  { title: 'Last line', cell: ({ last_text }) => quoted(last_text) },
  { title: 'Decision', kind: 'short', cell: verdict },
];

/** @type {Column<Sanction>[]} */
const SANCTION_COLUMNS = [
  { title: 'Sanction', kind: 'short', cell: ({ action }) => DONE[action] },
  { title: 'When (UTC)', kind: 'short', cell: ({ at }) => dayAndTime(at) },
  { title: 'By', kind: 'short', cell: ({ by }) => by },
  { title: 'Reason', cell: ({ reason }) => quoted(reason) },
];

/**
 * @param {string} title
 * @param {import('./actions.js').Named} player
 * @param {Conduct} conduct
 * @param {import('../shell/app.js').Member} member
 */
export function conductCard(title, player, { silenced_until, reports, sanctions }, member) {
  return card(
    { title, tools: silenced_until && mayAct(member) && unsilenceButton(player) },
    silenced_until && notice('warn', `Silenced until ${dayAndTime(silenced_until)} UTC.`),
    reports.length > 0 && table(REPORT_COLUMNS, reports),
    sanctions.length > 0 && table(SANCTION_COLUMNS, sanctions),
    reports.length + sanctions.length === 0 && empty('No earlier reports or sanctions.'),
  );
}
