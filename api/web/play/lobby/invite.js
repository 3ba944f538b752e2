/** @file Looking at a lobby before taking a seat in it. */
import { get, idempotentPost } from '../../common/api.js';
import { aside, asyncContent, link, notice, row } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { confirmAction, field } from '../../common/form.js';
import { refresh } from '../../common/route.js';
import { liveContent } from '../account/live.js';
import { asyncButton } from '../components.js';
import { seatList } from '../game/pregame.js';
import { MODE_LINES, termsText } from '../labels.js';
import { goToSeat, state } from '../state.js';
import { checkTerms, termsContent } from './stakes.js';

/** @import { Match, Visit } from '../types.js' */

/**
 * @param {Match} match
 * @param {string} [code]
 */
export function joinCard(match, code) {
  const { id, status, seats, stake } = match;
  const open = status === 'open';
  const join = async () => goToSeat((await idempotentPost(`/v1/lobbies/${id}/join`)({ code })).id);
  const back = link('#/', 'Back to the lobby');
  /** @param {Awaited<ReturnType<typeof checkTerms>>} checked */
  const offer = (checked) => [
    ...termsContent(checked, refresh),
    stake > 0 && aside('Nothing is staked until you confirm the ready check.'),
    row(checked.eligible && asyncButton('Join', join, 'primary'), back),
  ];
  return html(
    'section',
    { class: 'card pregame', 'aria-label': 'Lobby' },
    html('h2', {}, open ? `Play with ${seats[0].username}` : 'This game is not open'),
    html('p', {}, termsText(match), html('br'), aside(MODE_LINES[match.mode])),
    open
      ? seatList(match)
      : notice('plain', status === 'closed' ? 'It was called off.' : 'All its seats are taken.'),
    open ? liveContent(() => checkTerms(match), offer) : row(back),
  );
}

/**
 * Where a code leads, or either kind of lobby's link, with whatever a message had around it.
 * @param {string} text
 */
async function placeOf(text) {
  const id = /#\/game\/(\w+)/.exec(text)?.[1];
  if (id) {
    await get(`/v1/matches/${id}`);
    return `#/game/${id}`;
  }
  const typed = /\/invite\/([\w-]+)/.exec(text)?.[1] ?? text;
  const code = typed.replaceAll(/[^\p{L}\p{N}]/gu, '');
  await get('/v1/invite', { code });
  return `#/invite/${code}`;
}

export const askForCode = () =>
  confirmAction({
    title: 'Enter a code',
    fields: field('The code or link from your friend', { name: 'text', required: true }),
    verb: 'Find the game',
    async act({ text }) {
      location.hash = await placeOf(text);
    },
  });

/** @param {Visit} visit */
export const invite = ({ id: code }) => [
  html('h1', { tabindex: -1, class: 'sr-only' }, 'Invitation'),
  asyncContent(async () => {
    /** @type {Match} */
    const match = await get('/v1/invite', { code });
    if (match.seats.some(({ player_id }) => player_id === state.me.id)) {
      location.replace(`#/game/${match.id}`);
      return null;
    }
    return joinCard(match, code);
  }),
];
