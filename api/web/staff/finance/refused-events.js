/** @file The provider's events that changed nothing here, although money may have moved there. */
import { aside } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { counted } from '../../common/money.js';
import { ago } from '../../common/time.js';
import { actionButton } from '../shell/action.js';
import { inWords, since } from './books.js';

/**
 * @typedef {object} RefusedEvent
 * @property {string} id
 * @property {string} code
 * @property {string} detail
 * @property {string} body as the provider sent it
 * @property {number} deliveries
 * @property {string} first_at
 * @property {string} last_at
 */

/** @param {RefusedEvent} event */
const dismissButton = ({ id }) =>
  actionButton({
    label: 'Dismiss',
    title: `Dismiss ${id}`,
    summary:
      'It leaves this list, and nothing is posted. If money moved at the provider, first have the event sent again, or propose a posting.',
    path: `refused-events/${id}/dismiss`,
    done: () => `Dismissed ${id}.`,
  });

/** @returns {import('../../common/table.js').Column<RefusedEvent>[]} */
export const refusedEventColumns = () => [
  { title: 'Event', kind: 'short', cell: ({ id }) => id },
  { title: 'First came', kind: 'short', cell: ({ first_at }) => since(first_at) },
  {
    title: 'Sent',
    kind: 'short',
    cell: ({ last_at, deliveries }) => [
      counted(deliveries, 'time'),
      deliveries > 1 && aside(`Lastly ${ago(last_at)}`),
    ],
  },
  {
    title: 'Why refused',
    cell: ({ code, detail, body }) => [
      inWords(code),
      aside(detail),
      html(
        'details',
        {},
        html('summary', {}, 'What was sent'),
        html('pre', { class: 'quoted' }, body),
      ),
    ],
  },
  { title: 'Decision', kind: 'actions', cell: dismissButton },
];
