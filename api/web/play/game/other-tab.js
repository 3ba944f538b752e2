/**
 * @file Notices that the tab which took our seat has gone, when no `vacated` says so: that misses a
 * socket that is down or on another node, and does not come when the match ends.
 */
import { sendForJson } from '../../common/api.js';

/** @import { Match } from '../types.js' */
/** @import { Game } from './game.js' */

const POLL_MS = 5000;

/**
 * @param {Game} game one that has just been superseded
 * @param {AbortSignal} left ends the watch
 */
export function watchOtherTab(game, left) {
  let mayHaveMissed = false;

  async function poll() {
    /** @type {Match} */
    const { status, seats } = await sendForJson(`/v1/matches/${game.id}`);
    const own = seats.find(({ player_id }) => player_id === game.playerId);
    // Only the match's own node says who is connected. In doubt, the tab in view takes the seat.
    const isHeld = own?.connected ?? !(mayHaveMissed && !document.hidden);
    mayHaveMissed &&= own?.connected === undefined;
    if (!left.aborted && (!own || !isHeld || ['ended', 'closed'].includes(status))) {
      game.reclaim();
    }
  }

  /** @param {Event} event */
  function onChange(event) {
    mayHaveMissed ||= /** @type {CustomEvent} */ (event).detail.type === 'offline';
  }

  const timer = setInterval(() => game.connection.isUp && poll().catch(() => {}), POLL_MS);
  game.addEventListener('change', onChange, { signal: left });
  left.addEventListener('abort', () => clearInterval(timer));
}
