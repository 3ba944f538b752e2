/** @file Finding a player, and their matches. */
import { get } from '../../common/api.js';
import { aside, asyncContent, card, empty, facts, link } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { field, form } from '../../common/form.js';
import { moneyWithCode } from '../../common/money.js';
import { goToQuery, hrefOf, timelineHref } from '../../common/route.js';
import { pagedTable, table } from '../../common/table.js';
import { dayAndTime } from '../../common/time.js';
import { mayAct, suspensionButton } from './actions.js';
import { CONDUCT_ROLES, conductCard } from './conduct.js';
import { outcome } from './labels.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Visit } from '../shell/app.js' */
/** @import { Match, Player } from './types.js' */

/** @param {Player} player */
export const playerLink = ({ id, username, computer }) =>
  computer ? html('span', {}, username) : link(hrefOf(`/players/${id}`), username);

/** @param {Player} player */
const accountStatus = ({ suspended, closed }) =>
  [suspended && 'Suspended', closed && 'Closed'].filter(Boolean).join(', ') || 'Open';

/** @param {Player} player */
const seatLink = ({ match_id }) => match_id && link(timelineHref(match_id), match_id);

/** @type {Column<Player>[]} */
const PLAYER_COLUMNS = [
  { title: 'Player', cell: playerLink },
  { title: 'Id', kind: 'short', cell: ({ id }) => id },
  { title: 'Account', cell: accountStatus },
  { title: 'Seated in', kind: 'short', cell: seatLink },
];

/**
 * A match's id is a possible name too, so both are offered.
 * @param {string} q
 */
async function findings(q) {
  /** @type {{items: Player[], more: boolean}} */
  const { items, more } = await get('/v1/staff/players', { q });
  const id = q.toLowerCase();
  const isMatch = /^m_\d+$/.test(id);
  if (isMatch && items.length === 0) {
    location.replace(timelineHref(id));
    return null;
  }
  return card(
    { title: 'Players', tools: more && aside('There are more. Type more of the name.') },
    isMatch && link(timelineHref(id), `The timeline of the match ${id}`),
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
    pattern: '\\s*\\w{1,24}\\s*',
    placeholder: 'ada, p_7 or m_12',
    title: 'The start of a name, or an id like p_7 or m_12',
  });
  return [
    form('filters', goToQuery, wanted, html('button', { class: 'primary' }, 'Find')),
    q
      ? asyncContent(() => findings(q))
      : empty('Find a match by its id, or by one of its players.'),
  ];
}

/**
 * @param {string} id the player's
 * @returns {Column<Match>[]}
 */
const matchColumns = (id) => [
  { title: 'Match', kind: 'short', cell: (match) => link(timelineHref(match.id), match.id) },
  { title: 'Opened (UTC)', kind: 'short', cell: ({ created_at }) => dayAndTime(created_at) },
  {
    title: 'With',
    cell: ({ players }) =>
      players
        .filter((other) => other.id !== id)
        .flatMap((other, i) => [i > 0 && ', ', playerLink(other)]),
  },
  { title: 'Stake', kind: 'number', cell: ({ stake }) => moneyWithCode(stake) },
  { title: 'Result', cell: outcome },
];

/** @param {Visit} visit */
export const player = ({ id, member }) =>
  asyncContent(async () => {
    const more = (cursor = '') => get(`/v1/staff/players/${id}/matches`, { cursor });
    const [{ items }, first] = await Promise.all([get('/v1/staff/players', { q: id }), more()]);
    /** @type {Player | undefined} */
    const found = items[0];
    if (found?.id !== id) {
      return empty('There is no player with this id.');
    }
    const conduct =
      CONDUCT_ROLES.includes(member.role) && (await get(`/v1/staff/players/${id}/conduct`));
    const none = 'They have not played yet.';
    return [
      card(
        { title: found.username, tools: mayAct(member) && suspensionButton(found) },
        facts({ Account: accountStatus(found), 'Seated in': seatLink(found) }),
      ),
      conduct && conductCard('Conduct', found, conduct, member),
      card(
        { title: 'Matches', tools: aside('Newest first') },
        pagedTable({ columns: matchColumns(id), first, more, none }),
      ),
    ];
  });
