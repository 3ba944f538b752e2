/**
 * @file What every view shares: the player, their socket, and the seat or ticket that they hold.
 */
import { client, readsSignal, sendForJson } from '../common/api.js';
import { refresh } from '../common/route.js';
import { signOut } from '../common/session.js';
import { Game } from './game/game.js';
import { unseatedText } from './labels.js';

/** @import { Connection } from '../client/src/index.js' */
/** @import { Info, Message, Terms } from './types.js' */

/** @type {WakeLockSentinel | undefined} */
let lock;
let isWanted = false;
let isAsking = false;

/**
 * Keeps the screen on. Browsers allow it only over HTTPS or on localhost, in a visible tab.
 * @param {boolean} wanted say it again as the tab becomes visible, since hiding ends the lock
 */
async function keepAwake(wanted) {
  // Safari 16 has no wake lock before 16.4, and does without.
  isWanted = wanted;
  if (wanted && (lock?.released ?? true) && !isAsking && !document.hidden) {
    isAsking = true;
    // It is refused when the battery is low. The next call asks again.
    lock = await navigator.wakeLock?.request('screen').catch(() => undefined);
    isAsking = false;
  }
  if (!isWanted) {
    lock?.release();
    lock = undefined;
  }
}

const ABOUT_SOCKET = ['offline', 'redirect', 'ping'];
const ACCOUNT_CHANGES = ['welcome', 'missed', 'wallet_changed', 'account_changed'];
const REREAD_MS = 3000;
const SEARCH_ENDS = ['unqueued', 'ticket_withdrawn', 'arena_paused'];
const REFRESH_AFTER = [...SEARCH_ENDS, 'requeued', 'unseated'];
const REFRESH_AFTER_OWN = ['started', 'eliminated', 'ended'];
/** What this tab has asked to be paired in: `queue`, or an arena's id. */
const SEARCH_KEY = 'barricade.search';
/** The head start of the tab that searched. */
const OTHER_TAB_MS = 1500;

/** All but `game` and `ticket` are there before any view that needs a player is drawn. */
export const state = {
  info: /** @type {Info} */ ({}),
  me: { id: '', username: '', rating: 0, rank: '' },
  wallet: { available: 0, in_play: 0, owed: 0 },
  connection: /** @type {Connection} */ ({}),
  offline: false,
  game: /** @type {Game | null} */ (null),
  ticket: /** @type {(Terms & {since: number, arena_id: string | null}) | null} */ (null),
  /** Why the last seat or ticket was lost, until the player has seen that or takes another. */
  lostPlace: '',
  /** Who has filled the player's private lobby, until this tab attaches to it. */
  call: /** @type {{id: string, username: string} | null} */ (null),
};

const events = new EventTarget();
let refreshes = 0;
let accountIsStale = false;
let rereadTimer = 0;
let otherTabTimer = 0;
let wasWelcomed = false;

/** @param {Message} message */
const broadcast = (message) =>
  events.dispatchEvent(new CustomEvent('message', { detail: message }));

/**
 * `onMessage` gets each message of the socket, and `{type: 'change'}` when the state has changed.
 * @param {(message: Message) => void} onMessage
 * @param {AbortSignal} [signal]
 */
export function listen(onMessage, signal) {
  events.addEventListener(
    'message',
    (event) => onMessage(/** @type {CustomEvent} */ (event).detail),
    {
      signal,
    },
  );
}

/**
 * Calls `act` when the player's money or account may have changed. `state.wallet` is fresh by then.
 * @param {() => unknown} act
 * @param {AbortSignal} [signal] by default, it stops with the current view
 */
export const onAccountChange = (act, signal = readsSignal()) =>
  listen(({ type }) => type === 'account_read' && act(), signal);

/**
 * Keeps up a subscription, through reconnections too.
 * @param {{topic: 'lobbies' | 'arena', id?: string}} topic
 * @param {AbortSignal} signal
 */
export function subscribe(topic, signal) {
  /** @param {'subscribe' | 'unsubscribe'} type */
  const send = (type = 'subscribe') => state.connection.send({ type, ...topic });
  send();
  listen(({ type }) => type === 'welcome' && send(), signal);
  signal.addEventListener('abort', () => send('unsubscribe'));
}

export const isSignedIn = () => state.me.id !== '';

/**
 * @param {string} id of a lobby or match in which the player sits
 * @param {boolean} [ifVacant] another tab that holds the seat keeps it
 */
export function holdSeat(id, ifVacant) {
  if (state.game?.id !== id || state.game.isOver) {
    clearTimeout(otherTabTimer);
    state.game?.close();
    state.lostPlace = '';
    state.game = new Game(id, state.me.id, state.connection);
    // What no message brought about, such as a deadline that passes, shows in the header too.
    state.game.addEventListener('change', (event) => {
      const { detail } = /** @type {CustomEvent} */ (event);
      return detail.type === 'own' && broadcast(detail);
    });
    state.game.follow(ifVacant);
  }
  return state.game;
}

/** @param {string} id */
export function goToSeat(id) {
  const before = state.game;
  const href = `#/game/${id}`;
  if (holdSeat(id) !== before && location.hash === href) {
    refresh();
  }
  location.hash = href;
}

/**
 * Makes this the tab that the ready check comes to.
 * @template T
 * @param {string} where `queue`, or an arena's id
 * @param {() => Promise<T>} enter
 */
export async function searchHere(where, enter) {
  // Before, since the pairing may outrun the reply. After, since a read meanwhile finds no ticket.
  sessionStorage.setItem(SEARCH_KEY, where);
  try {
    const reply = await enter();
    sessionStorage.setItem(SEARCH_KEY, where);
    return reply;
  } finally {
    await refreshState();
  }
}

/** @param {Message} paired goes to every tab. The others stand in if the one that searched is gone */
function onPaired({ id, arena_id = 'queue' }) {
  if (sessionStorage.getItem(SEARCH_KEY) === arena_id) {
    goToSeat(id);
  } else {
    clearTimeout(otherTabTimer);
    otherTabTimer = setTimeout(() => state.game?.id === id || holdSeat(id, true), OTHER_TAB_MS);
  }
}

/** @param {Message} welcome a new tab takes the seat, but not an idle one that only reconnects */
function onWelcome({ match_id }) {
  if (match_id && match_id !== state.game?.id) {
    holdSeat(match_id, wasWelcomed && sessionStorage.getItem(SEARCH_KEY) === null);
  }
  wasWelcomed = true;
}

async function read() {
  const turn = ++refreshes;
  const paths = ['/v1/me', '/v1/wallet', '/v1/queue'];
  const [me, wallet, { ticket }] = await Promise.all(paths.map((path) => sendForJson(path)));
  if (turn === refreshes) {
    Object.assign(state, { me, wallet });
    state.ticket = ticket && { ...ticket, since: performance.now() - ticket.waited_ms };
    state.lostPlace = ticket ? '' : state.lostPlace;
    state.call = state.call?.id === me.match_id ? state.call : null;
    if (!ticket && sessionStorage.getItem(SEARCH_KEY) === 'queue') {
      sessionStorage.removeItem(SEARCH_KEY);
    }
    broadcast({ type: 'change' });
    if (accountIsStale) {
      accountIsStale = false;
      broadcast({ type: 'account_read' });
    }
  }
}

/** After a failure it reads again: soon, or without a socket at the next `welcome`. */
export async function refreshState() {
  clearTimeout(rereadTimer);
  await read().catch(rereadAccountSoon);
}

export function refreshAccount() {
  accountIsStale = true;
  return refreshState();
}

export function rereadAccountSoon() {
  clearTimeout(rereadTimer);
  rereadTimer = setTimeout(() => isSignedIn() && !state.offline && refreshAccount(), REREAD_MS);
}

/** @param {Message} message */
function onMessage(message) {
  const { type, id } = message;
  const own = id !== undefined && id === state.game?.id;
  if (type === 'signed_out') {
    signOut('You have been signed out.');
    return;
  }
  // The game takes its hints from the event before, which also comes in a pause.
  if (type === 'your_turn') {
    return;
  }
  if (own || ABOUT_SOCKET.includes(type)) {
    state.game?.receive(message);
  }
  // This tab is attached, or has learned that it cannot be.
  if (own && ['state', 'lobby', 'error'].includes(type)) {
    state.call = null;
  }
  if (SEARCH_ENDS.includes(type)) {
    sessionStorage.removeItem(SEARCH_KEY);
  }
  if (type === 'paired') {
    onPaired(message);
  } else if (type === 'welcome') {
    onWelcome(message);
  } else if (own && type === 'ready_check') {
    goToSeat(id);
  } else if (type === 'called' && !state.connection.follows(id)) {
    state.call = { id, username: message.username };
    refreshState();
  } else if (type === 'unqueued') {
    state.ticket = null;
    state.lostPlace =
      message.code === 'arena_over'
        ? 'The tournament is over. There are no more games.'
        : `You are no longer in the queue. ${unseatedText(message.code)}`;
  } else if (
    type === 'unseated' &&
    message.player_id === state.me.id &&
    location.hash !== `#/game/${id}`
  ) {
    state.lostPlace = `Your game is off. ${unseatedText(message.code)} Nothing was staked.`;
  }
  state.offline = type === 'offline' || (state.offline && type !== 'welcome');
  if (ACCOUNT_CHANGES.includes(type)) {
    refreshAccount();
  } else if (REFRESH_AFTER.includes(type) || (own && REFRESH_AFTER_OWN.includes(type))) {
    refreshState();
  }
  broadcast(message);
}

/**
 * A host who has gone to send the link would miss a ready check. As one who is away, they are waited
 * for and called.
 */
function stepAwayIfHidden() {
  const { game } = state;
  if (document.hidden && game?.hostsInvitation && game.match.status === 'open') {
    state.connection.stepAway(game.id);
  }
}

/** A phone that locks its screen loses its socket, and then the game. */
export function stayConnected() {
  const holdLock = () => keepAwake(Boolean(state.game?.holdsSeat && !state.game.superseded));
  function check() {
    holdLock();
    if (isSignedIn()) {
      state.connection.check();
    }
  }
  function comeBack() {
    const { game } = state;
    check();
    if (
      game?.hostsInvitation &&
      !game.isOver &&
      !game.superseded &&
      !state.connection.follows(game.id)
    ) {
      game.follow();
    }
  }
  listen(stepAwayIfHidden);
  listen(holdLock);
  addEventListener('online', check);
  addEventListener('offline', check);
  document.addEventListener('visibilitychange', () =>
    document.hidden ? stepAwayIfHidden() : comeBack(),
  );
}

export async function connect() {
  await read();
  state.connection = client().connect(onMessage);
}

export function disconnect() {
  refreshes++;
  wasWelcomed = false;
  clearTimeout(otherTabTimer);
  sessionStorage.removeItem(SEARCH_KEY);
  state.game?.close();
  state.connection.close?.();
  Object.assign(state, {
    me: { id: '' },
    game: null,
    ticket: null,
    lostPlace: '',
    call: null,
    offline: false,
  });
  keepAwake(false);
}
