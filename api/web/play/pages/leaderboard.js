/** @file The best players: by rating, or by what they gained in a season. */
import { get } from '../../common/api.js';
import { aside, asyncContent, card, notice } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { choice } from '../../common/form.js';
import { counted, signed } from '../../common/money.js';
import { goToQuery } from '../../common/route.js';
import { pagedTable } from '../../common/table.js';
import { heading, playerLink, rankTag } from '../components.js';
import { recordText, seasonName } from '../labels.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Visit } from '../types.js' */

/** @typedef {{place: number, player_id: string, username: string, rating: number, rank: string, gain: number | null, wins: number, draws: number, losses: number}} Entry */

/** @param {Entry} entry */
const score = ({ rating, gain }) => (gain === null ? `${rating}` : signed(gain));

/** @param {Visit} visit */
async function board({ query: { season } }) {
  const more = (cursor = '') => get('/v1/leaderboard', { season, cursor });
  const [first, { items: seasons }] = await Promise.all([more(), get('/v1/seasons')]);
  /** @type {Column<Entry>[]} */
  const columns = [
    { title: 'Place', kind: 'short', cell: ({ place }) => `${place}` },
    {
      title: 'Player',
      cell: (entry) => [playerLink(entry), ' ', rankTag(entry.rank), aside(recordText(entry))],
    },
    {
      title: season ? 'Gained' : 'Rating',
      kind: 'number',
      cell: (entry) => html('b', {}, score(entry)),
    },
  ];
  const options = seasons.map((/** @type {{id: string}} */ { id }) => [
    id,
    `Season of ${seasonName(id)}`,
  ]);
  const picker = choice(
    'Board',
    'season',
    { '': 'Ratings', ...Object.fromEntries(options) },
    season,
  );
  picker.addEventListener('change', () =>
    goToQuery({ season: picker.querySelector('select')?.value }),
  );
  const { me, players } = first;
  return card(
    {
      title: season ? `Rating gained in ${seasonName(first.season.id)}` : 'By rating',
      tools: picker,
    },
    me?.place &&
      notice(
        'plain',
        `You are number ${me.place} of ${counted(players, 'player')}, with ${score(me)}.`,
      ),
    pagedTable({ columns, first, more, none: 'Nobody has played a rated game yet.' }),
  );
}

/** @param {Visit} visit */
export const leaderboard = (visit) =>
  html(
    'div',
    { class: 'stack narrow' },
    heading('Leaders'),
    asyncContent(() => board(visit)),
  );
