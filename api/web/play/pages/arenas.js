/** @file Arena tournaments: the list, and one with its live standings. */
import { get, idempotentPost } from '../../common/api.js';
import { aside, asyncContent, card, empty, link, notice, row } from '../../common/components.js';
import { fill, html, refill } from '../../common/dom.js';
import { counted } from '../../common/money.js';
import { fetchedTable, pagedTable, table } from '../../common/table.js';
import { MINUTE_MS } from '../../common/time.js';
import { countdown, deadlineIn } from '../clock.js';
import { asyncButton, heading, playerLink } from '../components.js';
import { gameText, localTime } from '../labels.js';
import { listen, refreshState, searchHere, state, subscribe } from '../state.js';

/** @import { Page } from '../../common/api.js' */
/** @import { Column } from '../../common/table.js' */
/** @import { Visit } from '../types.js' */

/**
 * @typedef {object} Arena
 * @property {string} id
 * @property {string} name
 * @property {string} status
 * @property {string} mode
 * @property {string} clock
 * @property {string} starts_at
 * @property {number} duration_ms
 * @property {number | null} starts_in_ms
 * @property {number | null} remaining_ms
 * @property {number} players
 * @property {{username: string} | null} winner
 */

/** @typedef {{place: number, player_id: string, username: string, status: string, score: number, sheet: number[], next_win: number}} Line */
/** @typedef {{arena: Arena, standings: Page<Line>, me: Line | null, games: {id: string, seats: {username: string}[]}[]}} View */

const SCORING =
  'A win scores 2, or 4 after two wins in a row. A draw scores 1. Ties go to more wins, then to who reached the score first. Games are free and rated.';

/** @param {Arena} arena */
export function arenaWhen({ status, starts_in_ms, remaining_ms, winner }) {
  if (status === 'upcoming' || status === 'running') {
    return [
      status === 'running' ? 'Ends in ' : 'Starts in ',
      countdown(deadlineIn(starts_in_ms ?? remaining_ms)),
    ];
  }
  const over = winner
    ? `Won by ${winner.username === state.me.username ? 'you' : winner.username}`
    : 'Over';
  return status === 'finishing'
    ? 'The last games are being played'
    : status === 'cancelled'
      ? 'Called off'
      : over;
}

/** @param {Arena} arena */
const details = (arena) =>
  `${gameText(arena)} · ${localTime(arena.starts_at)} · ${Math.ceil(arena.duration_ms / MINUTE_MS)} min`;

/** @type {Column<Arena>[]} */
const COLUMNS = [
  {
    title: 'Tournament',
    cell: (one) => [link(`#/arena/${one.id}`, one.name), aside(details(one))],
  },
  {
    title: 'When',
    cell: (one) => [html('span', {}, arenaWhen(one)), aside(counted(one.players, 'player'))],
  },
];

/** @param {number} points */
const mark = (points) => html('span', { class: `points-${points}` }, `${points} `);

/** @type {Column<Line>[]} */
const STANDING_COLUMNS = [
  { title: 'Place', kind: 'short', cell: ({ place }) => `${place}` },
  {
    title: 'Player',
    cell: (line) => [
      playerLink(line),
      ' ',
      line.status !== 'active' && html('span', { class: 'tag' }, line.status),
      line.next_win > 2 && html('span', { class: 'tag' }, 'on a streak'),
      aside(line.sheet.map(mark)),
    ],
  },
  { title: 'Score', kind: 'number', cell: ({ score }) => html('b', {}, `${score}`) },
];

/**
 * @param {string} status
 * @param {string} none
 */
const listOf = (status, none) => fetchedTable('/v1/arenas', COLUMNS, none, { status });

export const arenas = () =>
  html(
    'div',
    { class: 'stack narrow' },
    heading('Tournaments'),
    card({ title: 'Under way and to come' }, listOf('current', 'None is scheduled.')),
    card({ title: 'Over' }, listOf('finished', 'None has ended yet.')),
  );

/**
 * @param {View} view
 * @param {(view: View) => void} show
 */
function entry({ arena: { id, status }, me }, show) {
  if (!['upcoming', 'running'].includes(status)) {
    return null;
  }
  const act = (/** @type {string} */ verb) => () =>
    idempotentPost(`/v1/arenas/${id}/${verb}`)().then(show).then(refreshState);
  const join = () => searchHere(id, idempotentPost(`/v1/arenas/${id}/join`)).then(show);
  const active = me?.status === 'active';
  return [
    active &&
      notice('good', 'You are in.', 'Keep this site open, and confirm each game when it comes.'),
    row(
      active
        ? asyncButton('Pause', act('pause'))
        : asyncButton(me ? 'Resume' : 'Join', join, 'primary'),
      me && me.status !== 'left' && asyncButton('Leave', act('leave')),
    ),
  ];
}

/** @param {Visit} visit */
export function arena({ id, signal }) {
  const title = heading('Tournament');
  const [about, tools, standings, games] = [1, 2, 3, 4].map(() => html('div', { class: 'stack' }));
  const read = (cursor = '') => get(`/v1/arenas/${id}`, { cursor, limit: '10' });
  const more = async (cursor = '') => (await read(cursor)).standings;

  /** @param {View} view */
  function show(view) {
    const { arena: shown, standings: first, me } = view;
    const below = me && !first.items.some(({ player_id }) => player_id === state.me.id);
    fill(title, shown.name);
    fill(
      about,
      html('p', { class: 'big' }, arenaWhen(shown)),
      html('p', {}, details(shown)),
      aside(SCORING),
    );
    refill(tools, [shown.status, me?.status], () => entry(view, show));
    refill(standings, [first, me], () => [
      pagedTable({ columns: STANDING_COLUMNS, first, more, none: 'Nobody has joined yet.' }),
      below && table(STANDING_COLUMNS, [me]),
    ]);
    const live = view.games.map((one) =>
      html(
        'li',
        {},
        link(`#/game/${one.id}`, one.seats.map(({ username }) => username).join(' v ')),
      ),
    );
    refill(games, view.games, () =>
      live.length > 0 ? html('ul', { class: 'brief' }, live) : empty('None right now.'),
    );
  }

  const load = async () => {
    show(await read());
    listen(
      (message) =>
        message.type === 'arena' && message.id === id && show(/** @type {any} */ (message)),
      signal,
    );
    subscribe({ topic: 'arena', id }, signal);
    return html(
      'div',
      { class: 'split even' },
      html(
        'div',
        { class: 'stack' },
        card({ title: 'Tournament' }, about, tools),
        card({ title: 'Top games in play' }, games),
      ),
      card({ title: 'Standings' }, standings),
    );
  };
  return [title, asyncContent(load)];
}
