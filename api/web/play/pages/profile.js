/** @file A player's rating, record and games. */
import { get, idempotentPost } from '../../common/api.js';
import {
  aside,
  asyncContent,
  button,
  card,
  empty,
  figure,
  link,
  row,
} from '../../common/components.js';
import { fill, html, svg } from '../../common/dom.js';
import { confirmAction } from '../../common/form.js';
import { signed } from '../../common/money.js';
import { signOut } from '../../common/session.js';
import { fetchedTable, table } from '../../common/table.js';
import { identityCard } from '../account/identity.js';
import { accountTabs } from '../account/wallet.js';
import { asyncButton, heading, rankTag } from '../components.js';
import { payoutOf } from '../game/outcome.js';
import { stopWaiting } from '../game/pregame.js';
import {
  capital,
  gameText,
  localTime,
  recordText,
  resultText,
  seasonName,
  signedMoney,
  termsText,
} from '../labels.js';
import { disconnect, state } from '../state.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Match, Visit } from '../types.js' */

const CHART = { width: 400, height: 120, pad: 6 };
const FIRST_RATING = 1000;

/** @param {{seat: number, username: string | null}[]} others */
const against = (others) =>
  others.length === 0
    ? 'On one device'
    : `v ${others.map(({ username }) => username ?? '[closed]').join(', ')}`;

/** @param {Match} match */
const ownSeats = ({ seats }) =>
  seats.filter(({ player_id }) => player_id === state.me.id).map(({ seat }) => seat);

/** @type {Column<Match>[]} */
const OWN_COLUMNS = [
  {
    title: 'Game',
    cell: (match) => [
      link(
        `#/game/${match.id}`,
        against(match.seats.filter(({ seat }) => !ownSeats(match).includes(seat))),
      ),
      aside(`${termsText(match)} · ${localTime(match.created_at)}`),
    ],
  },
  {
    title: 'Result',
    cell: (match) => [
      match.result ? resultText(match, ownSeats(match))[0] : 'In play',
      match.result &&
        match.stake > 0 &&
        aside(signedMoney(payoutOf(match, ownSeats(match)[0]) - match.stake)),
    ],
  },
];

/** @type {Column<any>[]} */
const PUBLIC_COLUMNS = [
  {
    title: 'Game',
    cell: (game) => [
      link(`#/game/${game.id}`, against(game.seats.toSpliced(game.seat, 1))),
      aside(`${gameText(game)} · ${localTime(game.ended_at)}`),
    ],
  },
  {
    title: 'Result',
    kind: 'number',
    cell: ({ result, seats, seat }) => [
      capital(result),
      seats[seat].change !== null && aside(signed(seats[seat].change)),
    ],
  },
];

/** @type {Column<any>[]} */
const SEASON_COLUMNS = [
  {
    title: 'Season',
    cell: (season) => [
      link(`#/leaders?season=${season.id}`, seasonName(season.id)),
      aside(recordText(season)),
    ],
  },
  { title: 'Place', kind: 'number', cell: ({ place }) => `${place ?? '–'}` },
  { title: 'Gained', kind: 'number', cell: ({ gain }) => signed(gain) },
];

/** @param {number[]} ratings */
function chart(ratings) {
  const { width, height, pad } = CHART;
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  const points = ratings.map((rating, index) => [
    (index * width) / (ratings.length - 1),
    pad + ((high - rating) * (height - 2 * pad)) / (high - low || 1),
  ]);
  const label = `From ${ratings[0]} to ${ratings.at(-1)}. Lowest ${low}, highest ${high}.`;
  return [
    svg(
      'svg',
      { class: 'history', viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': label },
      svg('polygon', { points: [[0, height], ...points, [width, height]].join(' ') }),
      svg('polyline', { points: points.join(' ') }),
    ),
    aside(label),
  ];
}

async function leave() {
  const stopped = stopWaiting();
  // First, or the server's word that the token has ended would race ours.
  disconnect();
  await stopped;
  await idempotentPost('/v1/sign-out')().finally(() => signOut());
}

/** @param {{id: string, username: string}} player */
const block = ({ id, username }) =>
  confirmAction({
    title: `Block ${username}`,
    summary: 'You will not be seated together, or see what they write. They are not told.',
    verb: 'Block',
    act: () => idempotentPost(`/v1/players/${id}/block`)().then(() => `${username} is blocked.`),
  });

/**
 * @param {string} id
 * @param {HTMLElement} title
 */
async function load(id, title) {
  const player = await get(`/v1/players/${id}`);
  const { rating, rank, next_rank, place, peak, games, history, seasons, recent_games } = player;
  const own = id === state.me.id;
  const next = next_rank
    ? `${next_rank.from - rating} more to ${capital(next_rank.name)}`
    : 'The highest rank';
  const ratings = [
    FIRST_RATING,
    ...history.map((/** @type {{rating: number}} */ point) => point.rating),
  ];
  fill(title, player.username, ' ', rankTag(rank));
  return [
    html(
      'div',
      { class: 'figures' },
      figure({ label: 'Rating', value: `${rating}`, note: next }),
      figure({ label: 'Place', value: `${place ?? '–'}`, note: `Best rating ${peak}` }),
      figure({ label: 'Rated games', value: `${games}`, note: recordText(player) }),
    ),
    html(
      'div',
      { class: 'split' },
      card(
        { title: own ? 'Your games' : 'Recent public games' },
        own
          ? fetchedTable('/v1/me/matches', OWN_COLUMNS, 'You have not played yet.')
          : recent_games.length > 0
            ? table(PUBLIC_COLUMNS, recent_games)
            : empty('None yet.'),
      ),
      html(
        'div',
        { class: 'stack' },
        own && identityCard(),
        ratings.length > 1 && card({ title: 'Rating over time' }, chart(ratings)),
        seasons.length > 0 && card({ title: 'Seasons' }, table(SEASON_COLUMNS, seasons)),
        row(own ? asyncButton('Sign out', leave) : button('Block', () => block(player))),
      ),
    ),
  ];
}

/** @param {Visit} visit */
export function profile({ id }) {
  const title = heading('Profile');
  return [
    html('div', { class: 'card-head' }, title, id === state.me.id && accountTabs('profile')),
    asyncContent(() => load(id, title)),
  ];
}
