/** @file The bar under the header, which says what the player is waiting for or missing. */
import { sendForJson } from '../common/api.js';
import { link } from '../common/components.js';
import { html, refill } from '../common/dom.js';
import { countdown, stopwatch } from './clock.js';
import { asyncButton } from './components.js';
import { playSound } from './game/sound.js';
import { lowMs, timeToReturn, timeToReturnKey } from './game/status.js';
import { termsText } from './labels.js';
import { notices } from './notices.js';
import { listen, refreshState, state } from './state.js';

/** @import { Content } from '../common/dom.js' */
/** @import { Game } from './game/game.js' */

async function leaveQueue() {
  await sendForJson('/v1/queue', { method: 'DELETE' });
  await refreshState();
}

function dismissLostPlace() {
  state.lostPlace = '';
  return refreshState();
}

/** @param {Game} game */
function seatText({ superseded, isMyTurn, pause }) {
  if (superseded) {
    return 'Your game is open in another tab.';
  }
  return isMyTurn ? 'It is your move.' : pause ? 'Your game is paused.' : 'You have a game open.';
}

/** @returns {[key: unknown, draw: () => Content]} */
function activity() {
  const { game, ticket, offline, lostPlace, call } = state;
  if (offline || game?.returnBy !== undefined) {
    const words = 'The connection is lost. Reconnecting…';
    const risk = () => game?.returnBy !== undefined && html('span', {}, timeToReturn(game));
    return [
      ['offline', game && timeToReturnKey(game)],
      () => html('p', { class: 'offline' }, words, risk()),
    ];
  }
  if (call) {
    const words = `${call.username} has joined your game, and is waiting.`;
    return [call, () => html('p', {}, words, link(`#/game/${call.id}`, 'Go to it'))];
  }
  if (game?.holdsSeat) {
    const href = `#/game/${game.id}`;
    const away = location.hash !== href;
    const words = seatText(game);
    const deadline = game.isMyTurn && game.deadline;
    const clock = () => deadline !== false && countdown(deadline, lowMs(game));
    return [
      [href, away, words, deadline],
      () => away && html('p', {}, words, clock(), link(href, 'Go to it')),
    ];
  }
  if (lostPlace) {
    return [lostPlace, () => html('p', {}, lostPlace, asyncButton('Dismiss', dismissLostPlace))];
  }
  if (ticket?.arena_id) {
    const back = link(`#/arena/${ticket.arena_id}`, 'Standings');
    return [ticket.arena_id, () => html('p', {}, 'Waiting for your next tournament game.', back)];
  }
  const searching = () =>
    ticket &&
    html(
      'p',
      {},
      `Finding an opponent: ${termsText(ticket)}`,
      stopwatch(ticket.since),
      asyncButton('Cancel', leaveQueue),
    );
  return [ticket && termsText(ticket), searching];
}

/** A hidden tab has only its title and a sound. */
function ringWhenCalled() {
  let plain = '';
  let ringing = '';
  listen(({ type }) => {
    if (type === 'called' && state.call) {
      plain = document.title === ringing ? plain : document.title;
      document.title = ringing = `${state.call.username} is waiting · Barricade`;
      playSound('alert');
    } else if (!state.call && document.title === ringing) {
      document.title = plain;
    }
  });
}

export function activityBar() {
  const [now, missed] = [html('div', { class: 'now' }), notices()];
  ringWhenCalled();
  return {
    element: html('div', { class: 'activity', role: 'status' }, now, missed.element),
    update() {
      refill(now, ...activity());
      missed.update();
    },
  };
}
