/** @file Before the start: waiting for the others, and the ready check. */
import { get, idempotentPost, sendForJson } from '../../common/api.js';
import { aside, button, link, notice, row } from '../../common/components.js';
import { fill, html, refill } from '../../common/dom.js';
import { announce, field } from '../../common/form.js';
import { moneyWithCode } from '../../common/money.js';
import { liveContent } from '../account/live.js';
import { countdown } from '../clock.js';
import { asyncButton, delayed, playerLink } from '../components.js';
import { MODE_LINES, termsText, unseatedText } from '../labels.js';
import { budgetLeft, stakeFacts } from '../lobby/stakes.js';
import { listen, refreshState, state } from '../state.js';
import { playSound } from './sound.js';
import { otherTabNotice } from './status.js';

/** @import { Match } from '../types.js' */
/** @import { Reason } from '../account/remedies.js' */
/** @import { Game } from './game.js' */

const LOW_MS = 5000;

/** @param {Match['seats'][0]} seat */
const seatHolder = (seat) =>
  seat.username === '[hidden]' ? 'Shown at the start' : playerLink(seat);

/** @param {Match} match */
export function seatList({ seats, format }) {
  const count = state.info.formats.find((one) => one.format === format)?.seats ?? 0;
  const items = Array.from({ length: count }, (_, seat) =>
    html(
      'li',
      { class: !seats[seat] && 'free' },
      seats[seat] ? seatHolder(seats[seat]) : 'Free seat',
    ),
  );
  return html('ul', { class: 'seats', 'aria-label': 'Seats' }, items);
}

/** @param {Match} match */
function invitation({ id, code }) {
  // By this page's address, which works for players, whatever the node's own is.
  const url = `${location.origin}/#/${code ? `invite/${code}` : `game/${id}`}`;
  const address = field('Send this link', { value: url, readonly: true });
  async function copy() {
    address.querySelector('input')?.select();
    // Without HTTPS there is no clipboard, and the selection has to do.
    await navigator.clipboard?.writeText(url);
    announce(navigator.clipboard ? 'The link is copied.' : 'The link is selected. Copy it.');
  }
  return [
    html('div', { class: 'with-button' }, address, asyncButton('Copy', copy)),
    code &&
      html(
        'p',
        {},
        'Or tell them the code ',
        html('b', { class: 'code' }, code.replace(/.{5}/, '$&-')),
      ),
    code &&
      aside(
        'You can leave this page to send it. Your seat is kept, and you confirm when you are back.',
      ),
    state.info.sandbox && aside('To try both sides, open it in a new tab under another name.'),
  ];
}

const cancelTicket = () => sendForJson('/v1/queue', { method: 'DELETE' });

/** @param {Game} game */
const giveUpSeat = ({ id, match }) =>
  match.origin === 'queue' ? cancelTicket() : idempotentPost(`/v1/lobbies/${id}/leave`)();

/** Ends the lobby or the search that this tab holds, if it still can. A match goes on. */
export function stopWaiting() {
  const { game, ticket } = state;
  const waits = game?.holdsSeat && !game.isLive && !game.superseded;
  return Promise.allSettled([waits ? giveUpSeat(game) : ticket && cancelTicket()]);
}

/** @param {Game} game */
async function leave(game) {
  const { match } = game;
  await giveUpSeat(game);
  game.close();
  state.game = null;
  await refreshState();
  location.hash = match.rematch_of ? `#/game/${match.rematch_of}` : '#/';
}

/** @param {Game} game */
function connectionLine({ link: measured }) {
  if (!measured) {
    return notice('plain', 'Measuring your connection…');
  }
  const { rtt_ms, rtt_max_ms } = measured;
  return rtt_ms <= rtt_max_ms
    ? notice(
        'good',
        `Your connection is good: ${rtt_ms}\u00a0ms.`,
        `The limit is ${rtt_max_ms}\u00a0ms.`,
      )
    : notice(
        'warn',
        `Your connection is too slow: ${rtt_ms}\u00a0ms.`,
        `It must come under ${rtt_max_ms} ms.`,
      );
}

/**
 * @param {string} host
 * @param {number} deadline
 */
const hostAway = (host, deadline) =>
  notice(
    'plain',
    `${host} is away, and has been called.`,
    'A phone may not ring, so tell them that you are here. The ready check begins when they are back. Their seat is kept for ',
    countdown(deadline),
    '.',
  );

/** @param {Game} game */
function actions(game) {
  const { check, match } = game;
  const verb = match.stake > 0 ? `Stake ${moneyWithCode(match.stake)} and play` : 'I am ready';
  const confirm =
    check && !check.confirmed && delayed(button(verb, () => game.confirm(), 'primary'));
  const giveUp = asyncButton('Leave', () => leave(game));
  // Once the player has confirmed, Leave stands where they pressed.
  const buttons = row(confirm, check?.confirmed ? delayed(giveUp) : giveUp);
  if (confirm) {
    // Not the button itself, which a key meant for another page would press. Tab comes to it next.
    buttons.tabIndex = -1;
    buttons.setAttribute('role', 'group');
    buttons.setAttribute('aria-label', 'Ready check');
    queueMicrotask(() => buttons.focus());
  }
  const confirmed = game.synced
    ? 'You are ready. Waiting for the others…'
    : 'Your confirmation is waiting. It will be sent if you are back before this check ends.';
  return [check?.confirmed && html('p', { role: 'status' }, confirmed), buttons];
}

/** @param {Game} game */
function calledOff({ unseated = 'closed', match, hostedInvitation }) {
  const status = html('p', { role: 'status' });
  const say = (/** @type {string} */ why) => fill(status, `${why} Nothing was staked.`);
  /** @param {{reasons: Reason[]}} eligibility */
  function sayOwnReason({ reasons }) {
    const own = reasons.find(({ code }) => code !== 'already_seated');
    return own && say(own.detail);
  }
  if (unseated === 'closed') {
    say(
      hostedInvitation
        ? 'Your invitation has ended, since you left it or were away too long.'
        : 'Someone left or declined.',
    );
    // Unless we were out of touch when we lost the seat.
    get('/v1/eligibility', { stake: `${match.stake ?? 0}` }).then(sayOwnReason, () => {});
  } else {
    say(unseatedText(unseated));
  }
  const before = match.rematch_of && link(`#/game/${match.rematch_of}`, 'Back to the last game');
  return [html('h2', {}, 'This game is off'), status, row(link('#/', 'Back to the lobby'), before)];
}

/**
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function pregame(game, signal) {
  const card = html('section', { class: 'card pregame', 'aria-label': 'Lobby' });
  const [head, seats, body, tools] = [1, 2, 3, 4].map(() => html('div', { class: 'stack' }));
  /** The host whom the player has waited for in vain, so far. */
  let awaited = '';

  function whole() {
    const { match } = game;
    if (game.isOver || game.superseded) {
      return game.isOver ? calledOff(game) : otherTabNotice(game);
    }
    if (!game.loaded) {
      return html('p', { class: 'loading', role: 'status', 'aria-busy': 'true' }, 'Connecting…');
    }
    const terms = html('p', {}, termsText(match), html('br'), aside(MODE_LINES[match.mode]));
    const read = async () => ({ budget: await budgetLeft(), balance: state.wallet.available });
    const money = () =>
      liveContent(read, ({ budget }) => stakeFacts(match.stake, match.quote, budget), signal);
    return [head, terms, seats, match.stake > 0 && money(), body, tools];
  }

  function update() {
    const { match, check, link: measured, hostDeadline } = game;
    refill(card, [game.loaded, game.isOver, game.unseated, game.superseded], whole);
    if (!game.loaded || game.isOver) {
      return;
    }
    const host = match.seats[0].username;
    awaited = hostDeadline ? host : check ? '' : awaited;
    const whom = hostDeadline ? host : match.rematch_of ? 'the others to accept' : 'players';
    const waiting = `Waiting for ${whom}`;
    const hostGone =
      awaited &&
      awaited !== host &&
      notice(
        'warn',
        `${awaited} did not come back.`,
        'Nothing was staked. You can invite someone else, or leave.',
      );
    refill(head, [check?.deadline, game.rttMs, waiting], () =>
      html(
        'div',
        { class: 'card-head' },
        html('h2', {}, check ? 'Ready?' : waiting),
        check && countdown(check.deadline - game.rttMs, LOW_MS),
      ),
    );
    refill(seats, match.seats, () => seatList(match));
    refill(body, [Boolean(check), check && [measured, game.synced], hostDeadline, host], () => {
      if (check) {
        return game.synced && connectionLine(game);
      }
      return hostDeadline
        ? hostAway(host, hostDeadline)
        : match.origin === 'lobby' && [hostGone, ...invitation(match)];
    });
    refill(tools, [check, check?.confirmed && game.synced], () => actions(game));
  }

  game.addEventListener('change', update, { signal });
  listen(({ type, id }) => {
    if (type === 'ready_check' && !game.isSolo) {
      playSound('alert');
    } else if (type === 'requeued' && id === game.id) {
      announce('An opponent dropped out. You are at the front of the queue again.');
      location.hash = state.ticket?.arena_id ? `#/arena/${state.ticket.arena_id}` : '#/';
    }
  }, signal);
  update();
  return card;
}
