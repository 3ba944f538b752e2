/** @file What operators have done or proposed, and the incidents that nodes noticed. */
import { aside, card } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { dayAndTime } from '../../common/time.js';
import { decisions } from './actions.js';
import { causeName, durationText, matchLink, nodeName } from './labels.js';
import { liveTable } from './live.js';

/** @import { Incident, Intervention, LiveNode, Overview } from './types.js' */

/**
 * An incident or an intervention, as a row shows it.
 * @typedef {object} Entry
 * @property {string} at
 * @property {string} what
 * @property {string} [where] unless it is one match
 * @property {string | null} [matchId]
 * @property {string} who
 * @property {string} state
 * @property {boolean} open
 * @property {Intervention} [intervention]
 */

const VERBS = { incident: 'Pause', void: 'Void', drain: 'Drain' };

/**
 * @param {string} from
 * @param {string} to
 */
const lasted = (from, to) => `Lasted ${durationText(Date.parse(to) - Date.parse(from))}`;

/** @param {Intervention} intervention */
function stateOf({ kind, status, began_at, ended_at, ended_by }) {
  if (ended_at === null) {
    return status === 'waiting' ? 'Needs a second member' : 'In force';
  }
  if (began_at === null) {
    return status === 'rejected' ? `Rejected by ${ended_by}` : 'Lapsed';
  }
  if (kind !== 'incident') {
    return 'Ended';
  }
  return `${lasted(began_at, ended_at)}${ended_by ? `, cleared by ${ended_by}` : ''}`;
}

/**
 * @param {Intervention} intervention
 * @param {LiveNode[]} nodes
 * @returns {Entry}
 */
function interventionEntry(intervention, nodes) {
  const { kind, node, match_id, proposer, approver, proposed_at, ended_at } = intervention;
  return {
    at: proposed_at,
    what: VERBS[kind],
    where: node ? nodeName(nodes, node) : 'all matches',
    matchId: match_id,
    who: approver ? `${proposer} and ${approver}` : proposer,
    state: stateOf(intervention),
    open: ended_at === null,
    intervention,
  };
}

/**
 * @param {Incident} incident
 * @param {LiveNode[]} nodes
 * @returns {Entry}
 */
const incidentEntry = ({ node, cause, began_at, ended_at }, nodes) => ({
  at: began_at,
  what: `${causeName(cause)}:`,
  where: nodeName(nodes, node),
  who: 'Automatic',
  state: ended_at === null ? 'Going on' : lasted(began_at, ended_at),
  open: ended_at === null,
});

/** @type {import('../../common/table.js').Column<Entry>[]} */
const COLUMNS = [
  { title: 'When', kind: 'short', cell: ({ at }) => dayAndTime(at) },
  {
    title: 'What',
    cell: ({ what, where, matchId, intervention }) => [
      `${what} `,
      matchId ? matchLink(matchId) : where,
      intervention && aside(`${intervention.id}: ${intervention.reason}`),
    ],
  },
  { title: 'By', cell: ({ who }) => who },
  {
    title: 'State',
    cell: ({ state, open }) => (open ? html('b', { class: 'paused' }, state) : state),
  },
];

/**
 * Shown only while something is in force or waits.
 * @param {string | false} actor the member's name, if they may act
 */
export function openInterventionsCard(actor) {
  const cell = (/** @type {Entry} */ { intervention, what, where, matchId }) =>
    actor && intervention && decisions(intervention, `${what} ${matchId ?? where}`, actor);
  const list = liveTable(
    actor ? [...COLUMNS, { title: 'Actions', kind: 'actions', cell }] : COLUMNS,
    { none: '' },
  );
  const element = card({ title: 'Open interventions' }, list.element);
  element.hidden = true;

  /** @param {Overview} overview */
  function show({ interventions, nodes }) {
    const open = interventions.filter(({ ended_at }) => ended_at === null);
    list.show(open.map((each) => interventionEntry(each, nodes)));
    element.hidden = open.length === 0;
  }
  return { element, show };
}

export function incidentsCard() {
  const list = liveTable(COLUMNS, { none: 'There has been no incident.' });

  /** @param {Overview} overview */
  function show({ incidents, interventions, nodes }) {
    const entries = [
      ...incidents.map((each) => incidentEntry(each, nodes)),
      ...interventions.map((each) => interventionEntry(each, nodes)).filter(({ open }) => !open),
    ];
    list.show(entries.sort((a, b) => b.at.localeCompare(a.at)));
  }
  return { element: card({ title: 'Incidents and past interventions' }, list.element), show };
}
