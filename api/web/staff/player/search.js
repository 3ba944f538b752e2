/** @file Finding a player, or a match by its id. */
import { get } from '../../common/api.js';
import { aside, asyncContent, card, empty, link } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { field, form } from '../../common/form.js';
import { goToQuery } from '../../common/route.js';
import { table } from '../../common/table.js';
import { asId } from '../shell/fields.js';
import { hrefOfId, idLink, playerLink } from '../shell/links.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Visit } from '../shell/app.js' */
/** @import { Player } from '../support/types.js' */

/** @param {Player} player */
export const accountStatus = ({ suspended, charged_back, on_break, closed }) =>
  [
    suspended && 'Suspended',
    charged_back && 'Blocked by a chargeback',
    on_break && 'On a break',
    closed && 'Closed',
  ]
    .filter(Boolean)
    .join(', ') || 'Open';

/** @type {Column<Player>[]} */
const PLAYER_COLUMNS = [
  { title: 'Player', cell: playerLink },
  { title: 'Id', kind: 'short', cell: ({ id }) => id },
  { title: 'Account', cell: accountStatus },
  { title: 'Seated in', kind: 'short', cell: ({ match_id }) => match_id && idLink(match_id) },
];

/**
 * A match's id is a possible name too, so both are offered.
 * @param {string} q
 */
async function findings(q) {
  const id = asId(q);
  /** @type {{items: Player[], more: boolean}} */
  const { items, more } = await get('/v1/staff/players', { q: id });
  const match = /^m_\d+$/.test(id) && hrefOfId(id);
  if (match && items.length === 0) {
    location.replace(match);
    return null;
  }
  return card(
    { title: 'Players', tools: more && aside('There are more. Type more of the name.') },
    match && link(match, `The match ${id}`),
    items.length > 0 ? table(PLAYER_COLUMNS, items) : empty(`No name begins with “${q}”.`),
  );
}

/** @param {Visit} visit */
export function search({ query: { q } }) {
  const wanted = field('Player or match', {
    name: 'q',
    value: q,
    required: true,
    autocapitalize: 'off',
    placeholder: 'ada, p_7 or m_12',
    hint: 'Give the start of a name, or an id like p_7 or m_12.',
  });
  return [
    form('filters', goToQuery, wanted, html('button', { class: 'primary' }, 'Find')),
    q
      ? asyncContent(() => findings(q))
      : empty('Find a match by its id, or by one of its players.'),
  ];
}
