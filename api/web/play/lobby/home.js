/** @file The home page: the ways to start a game, the open lobbies, and what else is on. */
import { get } from '../../common/api.js';
import { diagram } from '../../common/board/board.js';
import { turnsFor } from '../../common/board/geometry.js';
import { aside, asyncContent, button, card, empty, link } from '../../common/components.js';
import { fill, html, refill } from '../../common/dom.js';
import { counted, currency, money } from '../../common/money.js';
import { refresh } from '../../common/route.js';
import { table } from '../../common/table.js';
import { reasonList } from '../account/remedies.js';
import { asyncButton, playerLink } from '../components.js';
import { gameText, stakeText } from '../labels.js';
import { arenaWhen } from '../pages/arenas.js';
import { listen, onAccountChange, state, subscribe } from '../state.js';
import { askForCode } from './invite.js';
import { enterQueue, setUp, START_OPTIONS } from './setup.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Match, Terms, Visit } from '../types.js' */

const QUICK_STAKES = [0, 100, 500, 2000];
const SHOWN = 5;
const COUNT_EVERY_MS = 5000;

/** @type {Column<Match>[]} */
const LOBBY_COLUMNS = [
  { title: 'Host', cell: (lobby) => [playerLink(lobby.seats[0]), aside(gameText(lobby))] },
  { title: 'Stake', kind: 'number', cell: ({ stake }) => stakeText(stake) },
  {
    title: 'Seat',
    kind: 'actions',
    cell: ({ id }) =>
      html(
        'a',
        { href: `#/game/${id}`, class: 'button' },
        id === state.game?.id ? 'Yours' : 'Join',
      ),
  },
];

/** @typedef {Terms & {arena_id: string | null, match_id: string | null}} Ticket */

/** @param {Terms} terms */
const isQuick = ({ mode, format, clock }) => [mode, format, clock].join() === 'classic,duel,turn';

/** @param {AbortSignal} signal */
function quickPairing(signal) {
  const { stake_min, stake_max, formats } = state.info;
  const offered = QUICK_STAKES.filter(
    (stake) => stake === 0 || (formats[0].staked && stake >= stake_min && stake <= stake_max),
  );
  const plainNote = (/** @type {number} */ stake) => (stake === 0 ? 'Rated' : currency.code);
  const notes = offered.map((stake) => aside(plainNote(stake)));
  const tiles = offered.map((stake, index) =>
    asyncButton(
      [html('b', {}, stake === 0 ? 'Free' : money(stake)), notes[index]],
      async () => (stake === 0 ? enterQueue({ stake }) : setUp('queue', stake)),
      'tile',
    ),
  );

  /** @param {{ticket: Ticket | null, waiting: (Terms & {players: number})[]}} queue */
  function count({ ticket, waiting }) {
    const own =
      ticket && !ticket.arena_id && !ticket.match_id && isQuick(ticket) ? ticket.stake : undefined;
    offered.forEach((stake, index) => {
      const all = waiting.find((game) => isQuick(game) && game.stake === stake)?.players ?? 0;
      const others = all - Number(stake === own);
      fill(notes[index], others > 0 ? `${others} waiting` : plainNote(stake));
    });
  }
  const recount = () => document.hidden || state.offline || get('/v1/queue').then(count, () => {});
  const timer = setInterval(recount, COUNT_EVERY_MS);
  signal.addEventListener('abort', () => clearInterval(timer));
  document.addEventListener('visibilitychange', recount, { signal });
  recount();
  return card(
    { title: 'Quick match', tools: aside('A classic duel, against someone near your rating') },
    html('div', { class: 'tiles' }, tiles),
  );
}

/** @param {AbortSignal} signal */
function openLobbies(signal) {
  const holder = html('div', { class: 'lobbies' }, empty('Looking…'));
  /** @type {Match[]} */
  let lobbies = [];
  listen(({ type, id, items, match }) => {
    if (['lobbies', 'lobby_listed', 'lobby_unlisted'].includes(type)) {
      // A new one goes last, so that no row moves under a hand that is about to click.
      const rest = lobbies.flatMap((one) => (one.id !== id ? [one] : (match ?? [])));
      lobbies = items?.toReversed() ?? (match && !rest.includes(match) ? [...rest, match] : rest);
      const none = empty('Nobody is waiting. Open a lobby, and it shows here for everyone.');
      fill(holder, lobbies.length > 0 ? table(LOBBY_COLUMNS, lobbies, { wide: false }) : none);
    }
  }, signal);
  subscribe({ topic: 'lobbies' }, signal);
  return card(
    { title: 'Open lobbies', tools: button(START_OPTIONS.lobby.title, () => setUp('lobby')) },
    holder,
  );
}

function startButtons() {
  const buttons = ['computer', 'queue', 'friend', 'device'].map((name, index) =>
    button(START_OPTIONS[name].title, () => setUp(name), index === 0 ? 'primary' : 'plain'),
  );
  return html('div', { class: 'ways' }, buttons, button('Enter a code', askForCode));
}

async function puzzleTeaser() {
  const { puzzle, solved, streak } = await get('/v1/puzzles/daily');
  const words = solved
    ? `Solved. Your streak is ${counted(streak, 'day')}.`
    : `Win in ${puzzle.win_in} moves`;
  const picture = diagram({ position: puzzle.position, turns: turnsFor(puzzle.seat, 2) });
  return html('a', { href: '#/puzzle', class: 'teaser' }, picture, words);
}

async function leaders() {
  const { items } = await get('/v1/leaderboard', { limit: `${SHOWN}` });
  const lines = items.map((/** @type {any} */ one) =>
    html('li', {}, playerLink(one), aside(`${one.rating}`)),
  );
  return lines.length > 0
    ? html('ol', { class: 'brief' }, lines)
    : empty('Win a rated game to be the first.');
}

async function tournaments() {
  const { items } = await get('/v1/arenas', { limit: `${SHOWN}` });
  const lines = items.map((/** @type {import('../pages/arenas.js').Arena} */ one) =>
    html('li', {}, link(`#/arena/${one.id}`, one.name), aside(arenaWhen(one))),
  );
  return lines.length > 0 ? html('ul', { class: 'brief' }, lines) : empty('None is scheduled.');
}

/** What keeps the player even from a free game. */
function eligibilityNotices() {
  const holder = html('div', { class: 'stack' });
  /** @param {{reasons: import('../account/remedies.js').Reason[]}} eligibility */
  function show({ reasons }) {
    const own = reasons.filter(({ code }) => code !== 'already_seated');
    refill(
      holder,
      own.map(({ code }) => code),
      () => reasonList(own, refresh),
    );
  }
  const update = () => get('/v1/eligibility', { stake: '0' }).then(show, () => {});
  onAccountChange(update);
  update();
  return holder;
}

/** @param {Visit} visit */
export const home = ({ signal }) => [
  html('h1', { tabindex: -1, class: 'sr-only' }, 'Play'),
  eligibilityNotices(),
  html(
    'div',
    { class: 'home' },
    startButtons(),
    html(
      'div',
      { class: 'stack games' },
      quickPairing(signal),
      openLobbies(signal),
      html(
        'div',
        { class: 'columns' },
        card(
          { title: 'Tournaments', tools: link('#/arenas', 'All tournaments') },
          asyncContent(tournaments),
        ),
        card({ title: 'Top players', tools: link('#/leaders', 'Leaders') }, asyncContent(leaders)),
      ),
    ),
    card(
      { title: 'Daily puzzle', tools: link('#/rush', 'Puzzle Rush') },
      asyncContent(puzzleTeaser),
    ),
  ),
];
