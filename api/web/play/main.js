/** @file The players' page: its views, and which one a route shows. */
import { abortReads, readsSignal, sendForJson } from '../common/api.js';
import { asyncContent, link, notice } from '../common/components.js';
import { fill, html } from '../common/dom.js';
import { announce, announcer } from '../common/form.js';
import { currency } from '../common/money.js';
import { currentRoute } from '../common/route.js';
import { currentToken } from '../common/session.js';
import { limits } from './account/limits.js';
import { finishSignIn, takeAnswer } from './account/oidc.js';
import { showRefusal, supportLink } from './account/remedies.js';
import { cashier, identityCheck } from './account/sandbox-providers.js';
import { landing } from './account/sign-in.js';
import { wallet } from './account/wallet.js';
import { startTimers } from './clock.js';
import { bindKeys, heading } from './components.js';
import { gamePage } from './game/page.js';
import { startSound } from './game/sound.js';
import { pageHeader } from './header.js';
import { home } from './lobby/home.js';
import { invite } from './lobby/invite.js';
import { arena, arenas } from './pages/arenas.js';
import { leaderboard } from './pages/leaderboard.js';
import { profile } from './pages/profile.js';
import { daily, rush } from './pages/puzzles.js';
import { openRules, rules } from './pages/rules.js';
import { watch } from './pages/watch.js';
import { connect, disconnect, isSignedIn, state, stayConnected } from './state.js';

/** @import { Content } from '../common/dom.js' */
/** @import { Visit } from './types.js' */

/** @type {Record<string, {title: string, tab?: string, draw: (visit: Visit) => Content}>} */
const VIEWS = {
  '': { title: 'Play', tab: '', draw: home },
  game: { title: 'Game', draw: gamePage },
  invite: { title: 'Invitation', draw: invite },
  puzzle: { title: 'Daily puzzle', tab: 'puzzle', draw: daily },
  rush: { title: 'Puzzle Rush', tab: 'puzzle', draw: rush },
  watch: { title: 'Watch', tab: 'watch', draw: watch },
  arenas: { title: 'Tournaments', tab: 'arenas', draw: arenas },
  arena: { title: 'Tournament', tab: 'arenas', draw: arena },
  leaders: { title: 'Leaders', tab: 'leaders', draw: leaderboard },
  player: { title: 'Profile', draw: profile },
  wallet: { title: 'Wallet', draw: wallet },
  limits: { title: 'Limits and breaks', draw: limits },
  rules: { title: 'Rules', tab: 'rules', draw: rules },
};

const SANDBOX_VIEWS = {
  cashier: { title: 'Play-money cashier', draw: cashier },
  identity: { title: 'Pretend identity check', draw: identityCheck },
};

const NOT_FOUND = {
  title: 'Not found',
  tab: undefined,
  draw: () => [heading('Not found'), notice('plain', 'There is no such page.', link('#/', 'Play'))],
};

/** No reply, or one from a node or a proxy that cannot serve yet. */
const AWAY_STATUSES = [0, 502, 503, 504];
const RETRY_MS = 1000;

let answer = takeAnswer();
const away = notice('plain', 'The server is away for a moment. This page will go on by itself.');
const main = html('main', { class: 'stack' });
const footer = html('footer');
const { header, markTab } = pageHeader();

function show() {
  abortReads();
  // A link at the end of a sentence often takes its punctuation along.
  const clean = location.hash.replace(/^(#\/\w+\/[\w-]+)[.,;:!?)\]']+$/, '$1');
  if (clean !== location.hash) {
    history.replaceState(null, '', clean);
  }
  const { path, query } = currentRoute();
  const [, name = '', id = ''] = path.split('/');
  const view = Object.hasOwn(VIEWS, name) && /^[\w%-]*$/.test(id) ? VIEWS[name] : NOT_FOUND;
  const allowed = isSignedIn() || name === 'rules';
  document.title = allowed ? `${view.title} · Barricade` : 'Barricade';
  markTab(view.tab);
  main.dataset.view = allowed ? name : 'landing';
  fill(main, allowed ? view.draw({ id, query, signal: readsSignal() }) : landing(enter));
  main.querySelector('h1')?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function navigate() {
  document.querySelectorAll('dialog').forEach((dialog) => dialog.close());
  show();
}

async function enter() {
  await connect();
  show();
}

/**
 * Tries again while the server is away, since a player who has reloaded may have a game to get back to.
 * @template T
 * @param {() => Promise<T>} load
 */
async function onceServed(load) {
  for (;;) {
    try {
      return await load();
    } catch (error) {
      if (!AWAY_STATUSES.includes(/** @type {{status: number}} */ (error).status)) {
        away.remove();
        throw error;
      }
      if (!away.isConnected) {
        main.append(away);
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS * (1 + Math.random())));
    }
  }
}

async function begin() {
  const info = await onceServed(() => sendForJson('/v1/info'));
  state.info = info;
  Object.assign(VIEWS, info.sandbox && SANDBOX_VIEWS);
  fill(footer, supportLink('Help and support'));
  Object.assign(currency, { code: info.currency, decimals: info.decimals });
  if (answer) {
    await finishSignIn(answer, enter);
    answer = undefined;
  }
  if (currentToken() !== null) {
    await onceServed(connect);
  }
  addEventListener('hashchange', navigate);
  show();
  return null;
}

addEventListener('signout', (event) => {
  disconnect();
  addEventListener('hashchange', navigate);
  navigate();
  announce(/** @type {CustomEvent} */ (event).detail ?? '');
});
addEventListener('ineligible', (event) => showRefusal(/** @type {CustomEvent} */ (event).detail));
bindKeys({ '?': openRules });
startTimers();
startSound();
stayConnected();
fill(main, asyncContent(begin));
fill(document.body, header, main, footer, announcer());
