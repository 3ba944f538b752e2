/** @file Says how a live match stands, on the page and to screen readers. */
import { button, notice } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { seatNames, stepInWords } from '../../common/labels.js';
import { isSquare } from '../../common/position.js';
import { countdown } from '../clock.js';
import { namesFor, resultText } from '../labels.js';
import { state } from '../state.js';
import { playSound } from './sound.js';

/** @import { Message } from '../types.js' */
/** @import { Game } from './game.js' */

const LOW_MS = 15_000;
const SPOKEN_MAX = 4;

/** @type {Record<string, string>} */
const PAUSES = {
  handover: 'We are moving the game to another server.',
  disconnect: 'All players lost their connection at once.',
  operator: 'Our staff have stopped it for a moment.',
  awaiting_player: 'We are waiting for a player to come back after the last pause.',
};

/** @param {Game} game */
export const lowMs = ({ match }) => Math.min(LOW_MS, match.turn_ms / 3);

/** @param {Game} game */
export const otherTabNotice = (game) =>
  notice(
    'warn',
    'This game is open in another tab.',
    button('Play here', () => game.reclaim()),
  );

/** @param {Game} game */
function turnText(game) {
  const { turn, seats } = game.match;
  if (game.ownSeats.length === 1 && game.ownSeats[0] === turn) {
    return game.isMyTurn ? 'Your move' : 'You are next to move';
  }
  const out = game.ownSeats.length > 0 && game.seat === undefined ? 'You are out. ' : '';
  return turn === null ? '' : `${out}${seatNames(seats)[turn]} to move`;
}

/** @param {Game} game */
const isCutOff = (game) => state.offline || (game.seat !== undefined && !game.synced);

/** @param {Game} game */
export const timeToReturnKey = ({ returnBy }) =>
  returnBy && (returnBy > performance.now() ? Math.round(returnBy / 1000) : 'overdue');

/**
 * We cannot tell from here whose fault a cut is, so both cases are given.
 * @param {Game} game
 */
export function timeToReturn({ returnBy }) {
  if (returnBy === undefined) {
    return undefined;
  }
  const ours = ' If the fault is ours, the game is paused instead.';
  return returnBy > performance.now()
    ? ['Be back within ', countdown(returnBy, LOW_MS), ', or you may lose.', ours]
    : ['Your time to come back may have run out.', ours];
}

/** @param {Game} game */
export const statusKey = (game) => [
  state.offline,
  game.synced,
  game.superseded,
  game.pause,
  game.waitingMove,
  timeToReturnKey(game),
  [...game.absences],
  turnText(game),
];

/**
 * @param {Game} game
 * @param {boolean} showsPast the board has an earlier position
 */
export function status(game, showsPast) {
  const move = game.waitingMove;
  const waiting = move && html('p', { class: 'turn own' }, `${move} is waiting.`);
  const stop = interruption(game);
  if (stop) {
    return [stop, waiting];
  }
  const names = seatNames(game.match.seats);
  const turn = showsPast && game.isMyTurn ? 'Go back to the game to move' : turnText(game);
  return [
    waiting || html('p', { class: game.isMyTurn ? 'turn own' : 'turn' }, turn),
    ...[...game.absences].map(([seat, deadline]) =>
      notice(
        'warn',
        `${names[seat]} is away.`,
        'They lose unless they are back in ',
        countdown(deadline),
        '.',
      ),
    ),
  ];
}

/** @param {Game} game */
function interruption(game) {
  if (game.superseded) {
    return otherTabNotice(game);
  }
  if (isCutOff(game)) {
    const headline = state.offline ? 'You are offline. Reconnecting…' : 'Rejoining the game…';
    return notice('warn', headline, timeToReturn(game));
  }
  if (game.pause) {
    const why = PAUSES[game.pause] ?? 'There was a fault on our side.';
    return notice('warn', 'The game is paused.', `${why} No clock runs, and no move is lost.`);
  }
  return undefined;
}

/**
 * @param {Game} game
 * @param {Message} message
 */
function sentence(game, message) {
  const { type, seat, move, reason, ply, seen = [] } = message;
  const who = namesFor(game.match.seats, game.ownSeats)[seat];
  if (['moved', 'eliminated', 'undone'].includes(type)) {
    const sighted = seen.length > 0 ? ` You see ${seen.join(', ')}.` : '';
    return `${stepInWords({ kind: type, move, reason, ply }, who)}.${sighted} ${turnText(game)}`;
  }
  /** @type {Record<string, () => string>} */
  const others = {
    ended: () => resultText(game.match, game.ownSeats).join('. '),
    synced: () => turnText(game),
    paused: () => 'The game is paused.',
    resumed: () => `The game goes on. ${turnText(game)}`,
    presence: () => `${who} is ${message.connected ? 'back' : 'away'}.`,
  };
  return others[type]?.();
}

/**
 * A live region that tells of each event, with its sound, and warns when the player's time is low.
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function commentary(game, signal) {
  const region = html('div', { class: 'sr-only', role: 'log', 'aria-label': 'Commentary' });
  let warning = 0;
  let wasOffline = false;
  function say(/** @type {string | undefined} */ text) {
    if (text) {
      region.append(html('p', {}, text));
      [...region.children].slice(0, -SPOKEN_MAX).forEach((old) => old.remove());
    }
  }
  function warn() {
    say('Your time is running out.');
    playSound('alert');
  }

  /** @param {Message} message */
  function onMessage(message) {
    const { type, move } = message;
    if (type === 'offline' && !wasOffline) {
      say('The connection is lost.');
    }
    wasOffline = type === 'offline' || (wasOffline && !game.synced);
    say(sentence(game, message));
    if (type === 'moved' || type === 'ended') {
      playSound(type === 'ended' ? 'end' : isSquare(move) ? 'move' : 'wall');
    }
    clearTimeout(warning);
    const untilLowMs = game.deadline - lowMs(game) - performance.now();
    warning = game.hasTurn && !game.pause && untilLowMs > 0 ? setTimeout(warn, untilLowMs) : 0;
    document.title = `${game.isMyTurn ? 'Your move' : 'Game'} · Barricade`;
  }
  game.addEventListener('change', (event) => onMessage(/** @type {CustomEvent} */ (event).detail), {
    signal,
  });
  signal.addEventListener('abort', () => clearTimeout(warning));
  return region;
}
