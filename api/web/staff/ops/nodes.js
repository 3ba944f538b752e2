/** @file The nodes that hold a lease, each with its last sample. */
import { html } from '../../common/dom.js';
import { count } from '../../common/money.js';
import { aside, card } from '../../common/parts.js';
import { drainNode } from './deeds.js';
import { liveTable } from './live.js';
import { addressOf } from './words.js';

/** @import { LiveNode, Overview } from './types.js' */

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
