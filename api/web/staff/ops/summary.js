/**
 * @file The ops page's read-outs: what is wrong now, the totals, the nodes and the latest endings.
 */
import { aside, card, figure, link, notice } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { seatNames } from '../../common/labels.js';
import { count, counted, currency, money } from '../../common/money.js';
import { hrefOf } from '../../common/route.js';
import { dayAndTime } from '../../common/time.js';
import { drainNode } from './actions.js';
import { addressOf, causeName, matchLink, nodeName, timeOfDay } from './labels.js';
import { liveTable, redrawer } from './live.js';
import { OVERDUE_MS } from './matches.js';

/** @import { LiveNode, Overview, Settlement, Totals } from './types.js' */

/** @typedef {{tone: 'warn' | 'bad', headline: string, detail: string, href?: string}} Warning */

/**
 * @param {Overview} overview
 * @returns {Warning[]}
 */
function warningsOf({ staking_paused: stop, nodes, incidents, matches }) {
  /** @type {Warning[]} */
  const warnings = [];
  if (stop !== null) {
    const detail = stop.at ? `By ${stop.by} at ${dayAndTime(stop.at)}: ${stop.reason}` : '';
    warnings.push({ tone: 'warn', headline: 'Staking is stopped.', detail });
  }
  for (const node of nodes.filter(({ status }) => status === 'silent')) {
    warnings.push({
      tone: 'bad',
      headline: `${addressOf(node)} has been silent since ${timeOfDay(node.renewed_at)}.`,
      detail: 'Its countdowns mean nothing until another node adopts its matches.',
      href: hrefOf('/ops', { node: node.id }),
    });
  }
  for (const { node, cause, began_at } of incidents.filter(({ ended_at }) => ended_at === null)) {
    const detail = `On ${nodeName(nodes, node)}, since ${timeOfDay(began_at)}.`;
    warnings.push({
      tone: 'bad',
      headline: `${causeName(cause)}.`,
      detail,
      href: hrefOf('/ops', { node }),
    });
  }
  if (matches.items.some(({ remaining_ms }) => remaining_ms < -OVERDUE_MS)) {
    const detail = 'Its timer is late, or its settlement cannot commit.';
    warnings.push({ tone: 'bad', headline: 'A match is past its deadline.', detail });
  }
  return warnings;
}

/** @param {Warning[]} warnings */
const drawWarnings = (warnings) =>
  warnings.map(({ tone, headline, detail, href }) =>
    notice(tone, headline, detail, href && [' ', link(href, 'Show its matches')]),
  );

/** @param {Totals & {nodes: number}} totals */
const drawFigures = ({ running, paused, paused_by, escrow, ended_last_minute, nodes }) => [
  figure({ label: 'Running', value: count(running), note: `on ${counted(nodes, 'node')}` }),
  figure({
    label: 'Paused',
    value: count(paused),
    note: paused_by
      .map(({ cause, matches }) => `${causeName(cause)}:\u00a0${count(matches)}`)
      .join(', '),
    href: hrefOf('/ops', { status: 'paused' }),
  }),
  figure({ label: 'Ended', value: count(ended_last_minute), note: 'in the last minute' }),
  figure({ label: 'In escrow', value: money(escrow), unit: currency.code }),
];

export function summary() {
  const warnings = html('div', { class: 'stack' });
  const figures = html('div', { class: 'figures' });
  const showWarnings = redrawer(warnings, drawWarnings);
  const showFigures = redrawer(figures, drawFigures);

  /** @param {Overview} overview */
  function show(overview) {
    showWarnings(warningsOf(overview));
    showFigures({ ...overview.totals, nodes: overview.nodes.length });
  }
  return { element: html('div', { class: 'stack' }, warnings, figures), show };
}

const STATUSES = { serving: 'Serving', draining: 'Draining', silent: 'Silent' };

/**
 * @param {string} title
 * @param {(node: LiveNode) => number | null} read
 * @param {(value: number) => string} [format]
 * @returns {import('../../common/table.js').Column<LiveNode>}
 */
function measure(title, read, format = count) {
  const cell = (/** @type {LiveNode} */ node) => {
    const value = read(node);
    return value === null ? '–' : format(value);
  };
  return { title, kind: 'number', cell };
}

/** @param {boolean} acts */
export function nodesCard(acts) {
  const atMost = (/** @type {number} */ ms) => `≤ ${count(ms)} ms`;
  /** @type {import('../../common/table.js').Column<LiveNode>[]} */
  const columns = [
    { title: 'Node', cell: (node) => [addressOf(node), aside(node.id)] },
    { title: 'Status', cell: ({ status }) => html('b', { class: status }, STATUSES[status]) },
    { title: 'Version', cell: ({ version, commit }) => [version, commit && aside(commit)] },
    measure('Matches', (node) => node.matches),
    measure('Moves/s', (node) => node.moves_per_s),
    measure('Move p99', (node) => node.move_p99_ms, atMost),
    measure('Loop lag p99', (node) => node.lag_p99_ms, atMost),
    measure(
      'CPU',
      (node) => node.cpu_percent,
      (percent) => `${percent}%`,
    ),
    measure(
      'Memory',
      (node) => node.memory_bytes,
      (bytes) => `${count(Math.round(bytes / 1e6))} MB`,
    ),
    {
      title: 'Actions',
      kind: 'actions',
      cell: (node) => node.status === 'serving' && drainNode(node),
    },
  ];
  const list = liveTable(acts ? columns : columns.slice(0, -1), {
    none: 'No node holds a lease.',
    textOf: (node) => JSON.stringify({ ...node, renewed_at: null }),
  });
  const show = (/** @type {Overview} */ { nodes }) => list.show(nodes);
  return { element: card({ title: 'Nodes' }, list.element), show };
}

/** @type {Record<string, string>} */
const REASONS = {
  goal: 'at the goal',
  timeout: 'on time',
  resigned: 'by resignation',
  abandoned: 'by absence',
  repetition: 'by repetition',
  no_moves: 'with no move left',
  move_cap: 'at the move limit',
  incident: 'after an incident',
  operator: 'by an operator',
};

/** @param {Settlement} settlement */
function verdict({ seats, result: { outcome, reason, winners } }) {
  const names = winners.map((seat) => seatNames(seats)[seat]).join(' and ');
  const headline = outcome === 'win' ? `${names} won` : outcome === 'draw' ? 'Drawn' : 'Void';
  return [headline, ' ', aside(REASONS[reason] ?? reason)];
}

/** @param {Settlement} settlement */
function payment({ stake, paid, fee, result }) {
  const refunded = fee > 0 ? `refunded, fee ${money(fee)}` : 'refunded';
  return stake === 0
    ? aside('Free')
    : [money(paid), aside(result.outcome === 'win' ? `fee ${money(fee)}` : refunded)];
}

export function settlementsCard() {
  /** @type {import('../../common/table.js').Column<Settlement & {when: string}>[]} */
  const columns = [
    {
      title: 'Match',
      kind: 'short',
      cell: ({ match_id, when }) => [matchLink(match_id), aside(when)],
    },
    { title: 'Result', cell: verdict },
    { title: 'Paid', kind: 'number', cell: payment },
  ];
  const list = liveTable(columns, { none: 'No match has ended yet.' });

  /** @param {Overview} overview */
  function show({ at: now, settlements }) {
    const today = now.slice(0, 'YYYY-MM-DD'.length);
    const when = (/** @type {string} */ at) => (at.startsWith(today) ? timeOfDay : dayAndTime)(at);
    list.show(settlements.map((each) => ({ ...each, when: when(each.at) })));
  }
  const element = card({ title: 'Settlements', tools: aside('Newest first') }, list.element);
  element.classList.add('settlements');
  return { element, show };
}
