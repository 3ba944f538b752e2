/** @file The public games in play. */
import { aside, button, card } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { counted } from '../../common/money.js';
import { refresh } from '../../common/route.js';
import { fetchedTable } from '../../common/table.js';
import { heading } from '../components.js';
import { termsText } from '../labels.js';

/** @import { Schemas } from '../../client/src/index.js' */
/** @import { Column } from '../../common/table.js' */

/** @type {Column<Schemas['LiveMatch']>[]} */
const COLUMNS = [
  {
    title: 'Game',
    cell: (match) => [
      match.seats
        .map(({ username, rating }) => (rating ? `${username} (${rating})` : username))
        .join(' v '),
      aside(`${termsText(match)} · ${counted(match.ply, 'move')}`),
    ],
  },
  {
    title: 'Live',
    kind: 'actions',
    cell: ({ id }) => html('a', { href: `#/game/${id}`, class: 'button' }, 'Watch'),
  },
];

export const watch = () =>
  html(
    'div',
    { class: 'stack narrow' },
    heading('Watch'),
    card(
      { title: 'Games in play', tools: button('Refresh', refresh) },
      fetchedTable('/v1/matches', COLUMNS, 'No public game is being played right now.'),
    ),
  );
