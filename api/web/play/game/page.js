/** @file A lobby or a match: finds out how the player stands to it, and shows the stage that it is at. */
import { anySignal } from '../../client/src/platform.js';
import { get } from '../../common/api.js';
import { asyncContent } from '../../common/components.js';
import { html, refill } from '../../common/dom.js';
import { joinCard } from '../lobby/invite.js';
import { holdSeat, listen, state } from '../state.js';
import { Game } from './game.js';
import { matchView } from './match-view.js';
import { pregame } from './pregame.js';

/** @import { Match, Visit } from '../types.js' */

/**
 * A match that holds no seat of the player's, or is over.
 * @param {Match} match
 * @param {AbortSignal} signal
 */
function spectate(match, signal) {
  const { connection, me } = state;
  const game = new Game(match.id, me.id, connection);
  game.receive({ type: 'state', match });
  // A socket holds a seat in one match, so someone who is out does not return to it from a new one.
  if (game.isLive && !(game.ownSeats.length > 0 && state.game?.holdsSeat)) {
    game.follow();
    listen((message) => message.id === game.id && game.receive(message), signal);
    signal.addEventListener('abort', () => {
      game.close();
      if (game.ownSeats.length === 0) {
        game.send('detach');
      }
    });
  }
  return game;
}

/**
 * @param {Game} game
 * @param {AbortSignal} signal
 */
function pregameOrMatch(game, signal) {
  const holder = html('div');
  let stage = new AbortController();
  function update() {
    const started = Boolean(game.match.position);
    refill(holder, started, () => {
      stage.abort();
      stage = new AbortController();
      return (started ? matchView : pregame)(game, anySignal([signal, stage.signal]));
    });
  }
  game.addEventListener('change', update, { signal });
  update();
  return holder;
}

/** @param {Visit} visit */
export function gamePage({ id, signal }) {
  const title = html('h1', { tabindex: -1, class: 'sr-only' }, 'Game');
  if (state.game?.id === id && state.game.unseated === undefined) {
    return [title, pregameOrMatch(state.game, signal)];
  }
  const load = async () => {
    /** @type {Match} */
    const match = await get(`/v1/matches/${id}`);
    const probe = new Game(id, state.me.id, state.connection);
    probe.match = match;
    if (probe.ownSeats.length > 0 && probe.holdsSeat) {
      return pregameOrMatch(holdSeat(id), signal);
    }
    return match.position ? pregameOrMatch(spectate(match, signal), signal) : joinCard(match);
  };
  return [title, asyncContent(load)];
}
