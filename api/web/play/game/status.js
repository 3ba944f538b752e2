/** @file Says how a live match stands, on the page and to screen readers. */
import { html } from '../../common/dom.js';
import { announce } from '../../common/form.js';
import { seatNames, stepInWords } from '../../common/game-words.js';
import { isSquare } from '../../common/notation.js';
import { button, notice } from '../../common/parts.js';
import { countdown } from '../clock.js';
import { state } from '../state.js';
import { resultText } from '../words.js';
import { chime } from './sound.js';

/** @import { Message } from '../connection.js' */
/** @import { Game } from './game.js' */

const LOW_MS = 15_000;
const SPOKEN_MAX = 4;

/** @type {Record<string, string>} */
const PAUSES = {
  handover: 'We are moving the game to another server.',
  operator: 'Our staff have stopped it for a moment.',
  awaiting_player: 'We are waiting for a player to come back after a fault of ours.',
};

/** @param {Game} game */
export const lowMs = ({ match }) => Math.min(LOW_MS, match.turn_ms / 3);

/** @param {Game} game */
export const elsewhere = (game) =>
  notice(
    'warn',
    'This game is open in another tab.',
    button('Play here', () => game.reclaim()),
  );

/** @param {Game} game */
function turnText(game) {
  const { turn, seats } = game.match;
  if (game.isMyTurn && game.ownSeats.length === 1) {
    return 'Your move';
  }
  const out = game.ownSeats.length > 0 && game.seat === undefined ? 'You are out. ' : '';
  return turn === null ? '' : `${out}${seatNames(seats)[turn]} to move`;
}

/** @param {Game} game */
export const statusKey = (game) => [
  state.offline,
  game.superseded,
  game.pause,
  [...game.absences],
  turnText(game),
];

/** @param {Game} game */
export function status(game) {
  if (game.superseded) {
    return elsewhere(game);
  }
  if (state.offline) {
    const risk = game.seat !== undefined && 'If the fault is ours, your clock is stopped.';
    return notice('warn', 'You are offline. Reconnecting…', risk);
  }
  if (game.pause) {
    const why = PAUSES[game.pause] ?? 'There was a fault on our side.';
    return notice('warn', 'The game is paused.', `${why} No clock runs, and no move is lost.`);
  }
  const names = seatNames(game.match.seats);
  return [
    html('p', { class: game.isMyTurn ? 'turn own' : 'turn' }, turnText(game)),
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

/**
 * @param {Game} game
 * @param {Message} message
 */
function sentence(game, message) {
  const { type, seat, move, reason, ply, seen = [] } = message;
  const who = seatNames(game.match.seats)[seat];
  if (['moved', 'eliminated', 'undone'].includes(type)) {
    const sighted = seen.length > 0 ? ` You see ${seen.join(', ')}.` : '';
    return `${stepInWords({ kind: type, move, reason, ply }, who)}.${sighted} ${turnText(game)}`;
  }
  /** @type {Record<string, () => string>} */
  const others = {
    ended: () => resultText(game.match, game.ownSeats).join('. '),
    paused: () => 'The game is paused.',
    resumed: () => `The game goes on. ${turnText(game)}`,
    presence: () => `${who} is ${message.connected ? 'back' : 'away'}.`,
  };
  return others[type]?.();
}

/**
 * A live region that tells of each event, with its sound, and warns when the player's time is low.
 * @param {Game} game
 * @param {AbortSignal} left
 */
export function commentary(game, left) {
  const region = html('div', { class: 'spoken', role: 'log', 'aria-label': 'Commentary' });
  let warning = 0;
  function say(/** @type {string | undefined} */ text) {
    if (text) {
      region.append(html('p', {}, text));
      [...region.children].slice(0, -SPOKEN_MAX).forEach((old) => old.remove());
    }
  }
  function warn() {
    say('Your time is running out.');
    chime('alert');
  }

  /** @param {Message} message */
  function hear(message) {
    const { type, move, early, detail, ply, code } = message;
    say(sentence(game, message));
    if (type === 'moved' || type === 'ended') {
      chime(type === 'ended' ? 'end' : isSquare(move) ? 'move' : 'wall');
    } else if (type === 'error' && (ply !== undefined || code.endsWith('undo'))) {
      announce(early ? `Your premove was dropped. ${detail}` : detail);
    }
    clearTimeout(warning);
    const untilLowMs = game.deadline - lowMs(game) - performance.now();
    warning = game.isMyTurn && untilLowMs > 0 ? setTimeout(warn, untilLowMs) : 0;
    document.title = `${game.isMyTurn ? 'Your move' : 'Game'} · Barricade`;
  }
  game.addEventListener('change', (event) => hear(/** @type {CustomEvent} */ (event).detail), {
    signal: left,
  });
  left.addEventListener('abort', () => clearTimeout(warning));
  return region;
}
