/** @file The head of the page: what is wrong now, and the totals. */
import { html } from '../../common/dom.js';
import { count, counted, currency, money } from '../../common/money.js';
import { figure, link, notice } from '../../common/parts.js';
import { hrefOf } from '../../common/place.js';
import { dayAndTime } from '../../common/time.js';
import { OVERDUE_MS } from './countdown.js';
import { redrawer } from './live.js';
import { addressOf, causeName, nodeName, timeOfDay } from './words.js';

/** @import { Overview, Totals } from './types.js' */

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
