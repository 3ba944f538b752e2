/**
 * @file Resigning and undoing. Neither is safe to repeat or to do late, so each is sent once, within
 * seconds of being asked for, or the player is told that it was not.
 */
import { startElapsed } from '../clock.js';

/** @import { Message } from '../types.js' */
/** @import { Game } from './game.js' */

const PATIENCE_MS = 5000;

/** An error does not name what it refuses, but `hints` get none of these. */
export const COMMAND_REFUSALS = [
  'not_playing',
  'not_attached',
  'not_seated',
  'no_ready_check',
  'no_undo',
  'nothing_to_undo',
  'backlog',
  'unavailable',
  'token_expired',
];

const NOT_DONE = { resign: 'You have not resigned.', undo: 'Nothing was undone.' };
const IN_DOUBT = {
  resign:
    'Your resignation got no answer. It may have arrived, and will not be sent again: if the game goes on, you have not resigned.',
  undo: 'Your undo got no answer, and will not be sent again.',
};

/** @type {WeakSet<Game>} those with a command under way, so that an answer is never taken for another's */
const busy = new WeakSet();

/**
 * The first change that `matches`, or nothing if none comes in time.
 * @param {Game} game
 * @param {(message: Message) => boolean} matches
 * @returns {Promise<Message | undefined>}
 */
function nextChange(game, matches) {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, PATIENCE_MS);
    /** @param {Message} [message] */
    function finish(message) {
      clearTimeout(timer);
      game.removeEventListener('change', look);
      resolve(message);
    }
    /** @param {Event} event */
    function look(event) {
      const { detail } = /** @type {CustomEvent} */ (event);
      return matches(detail) && finish(detail);
    }
    game.addEventListener('change', look);
  });
}

/**
 * Whether the seat is ours on a live socket, now or shortly.
 * @param {Game} game
 */
async function reach(game) {
  if (game.isReachable) {
    return true;
  }
  const elapsedMs = startElapsed();
  game.reclaim();
  game.connection.check();
  await nextChange(game, () => game.isReachable);
  // A timer does not run while the device sleeps.
  return game.isReachable && elapsedMs() <= PATIENCE_MS;
}

/**
 * @param {Game} game
 * @param {'resign' | 'undo'} type
 */
async function send(game, type) {
  const isDone = (/** @type {Message} */ event) =>
    type === 'undo'
      ? event.type === 'undone'
      : event.type === 'ended' ||
        (event.type === 'eliminated' && game.ownSeats.includes(event.seat));
  const isRefusal = (/** @type {Message} */ { code, ply }) =>
    ply === undefined && COMMAND_REFUSALS.includes(code);

  game.send(type);
  const answer = await nextChange(game, (one) => isDone(one) || isRefusal(one) || !game.synced);
  if (answer && isRefusal(answer)) {
    throw new Error(`${NOT_DONE[type]} ${answer.detail}`);
  }
  if (!answer || !isDone(answer)) {
    throw new Error(IN_DOUBT[type]);
  }
}

/**
 * Resolves once it is done or cancelled. Otherwise it rejects, with words for the player.
 * @param {Game} game
 * @param {'resign' | 'undo'} type
 * @param {AbortSignal} [cancelled] counts until it has been sent
 */
export async function command(game, type, cancelled) {
  if (busy.has(game)) {
    throw new Error(`${NOT_DONE[type]} Your last request is still under way.`);
  }
  busy.add(game);
  try {
    const reached = await reach(game);
    if (cancelled?.aborted) {
      return;
    }
    if (!reached) {
      throw new Error(`${NOT_DONE[type]} The game cannot be reached now. Try again in a moment.`);
    }
    if (!game.holdsSeat) {
      throw new Error(`${NOT_DONE[type]} The game was already over for you.`);
    }
    await send(game, type);
  } finally {
    busy.delete(game);
  }
}
