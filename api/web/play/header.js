/** @file The header, and the line under it that says what the player is waiting for or missing. */
import { sendForJson } from '../common/api.js';
import { link } from '../common/components.js';
import { html, refill } from '../common/dom.js';
import { moneyWithCode } from '../common/money.js';
import { stopwatch } from './clock.js';
import { asyncButton, screenReaderText } from './components.js';
import { timeToReturn, timeToReturnKey } from './game/status.js';
import { termsText } from './labels.js';
import { isSignedIn, listen, refreshState, state } from './state.js';

/** @import { Content } from '../common/dom.js' */

const TABS = {
  '': 'Play',
  puzzle: 'Puzzles',
  watch: 'Watch',
  arenas: 'Tournaments',
  leaders: 'Leaders',
  rules: 'Rules',
};

function account() {
  const { me, wallet } = state;
  const balance = [screenReaderText('Wallet: '), moneyWithCode(wallet.available)];
  return [
    html('a', { href: '#/wallet', class: 'balance' }, balance),
    link(`#/player/${me.id}`, me.username),
  ];
}

async function leaveQueue() {
  await sendForJson('/v1/queue', { method: 'DELETE' });
  await refreshState();
}

function dismissLostPlace() {
  state.lostPlace = '';
  return refreshState();
}

/** @returns {[key: unknown, draw: () => Content]} */
function activity() {
  const { game, ticket, offline, lostPlace } = state;
  if (offline || game?.returnBy !== undefined) {
    const words = 'The connection is lost. Reconnecting…';
    const risk = () => game?.returnBy !== undefined && html('span', {}, timeToReturn(game));
    return [
      ['offline', game && timeToReturnKey(game)],
      () => html('p', { class: 'offline' }, words, risk()),
    ];
  }
  if (game?.holdsSeat) {
    const href = `#/game/${game.id}`;
    const words = game.isMyTurn ? 'It is your move.' : 'You have a game open.';
    const away = location.hash !== href;
    return [[href, away, words], () => away && html('p', {}, words, link(href, 'Go to it'))];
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

export function pageHeader() {
  const links = Object.entries(TABS).map(([name, text]) => link(`#/${name}`, text));
  const member = html('div', { class: 'row member' });
  const tag = html('span');
  const bar = html('div', { class: 'activity', role: 'status' });
  const brand = [html('img', { src: 'icon.svg', alt: '' }), 'Barricade'];

  function update() {
    const { me, wallet, info } = state;
    refill(tag, info.sandbox, () => info.sandbox && html('span', { class: 'tag' }, 'Play money'));
    const reads = location.hash === '#/rules';
    refill(member, [me.id, wallet.available, reads], () =>
      isSignedIn() ? account() : reads && link('#/', 'Sign in'),
    );
    refill(bar, ...activity());
  }
  listen(update);

  return {
    header: html(
      'header',
      {},
      html('div', { class: 'row masthead' }, html('a', { href: '#/', class: 'brand' }, brand), tag),
      html('nav', { 'aria-label': 'Pages' }, links),
      member,
      bar,
    ),
    /** @param {string} [name] */
    markTab(name) {
      links.forEach((one) => (one.ariaCurrent = one.hash === `#/${name}` ? 'page' : null));
      update();
    },
  };
}
