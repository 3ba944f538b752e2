/** @file A lobby or a match: finds out how the player stands to it, and shows the stage that it is at. */
import { get } from '../../common/api.js';
import { html } from '../../common/dom.js';
import { later } from '../../common/parts.js';
import { joinCard } from '../lobby/invite.js';
import { holdSeat, listen, state } from '../state.js';
import { refill } from '../widgets.js';
import { Game } from './game.js';
import { gathering } from './gathering.js';
import { table } from './table.js';

/** @import { Match, Visit } from '../types.js' */

/**
 * A match that holds no seat of the player's, or is over.
 * @param {Match} match
 * @param {AbortSignal} left
 */
function look(match, left) {
  const { connection, me } = state;
  const game = new Game(match.id, me.id, connection);
  game.hear({ type: 'state', match });
  // A socket sits at one table, so someone who is out does not return to it from a new one.
  if (game.isLive && !(game.ownSeats.length > 0 && state.game?.holdsSeat)) {
    connection.follow(game.id);
    listen((message) => message.id === game.id && game.hear(message), left);
    left.addEventListener('abort', () => {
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
 * @param {AbortSignal} left
 */
function stages(game, left) {
  const holder = html('div');
  let stage = new AbortController();
  function update() {
    const started = Boolean(game.match.position);
    refill(holder, started, () => {
      stage.abort();
      stage = new AbortController();
      return (started ? table : gathering)(game, AbortSignal.any([left, stage.signal]));
    });
  }
  game.addEventListener('change', update, { signal: left });
  update();
  return holder;
}

/** @param {Visit} visit */
export function gamePage({ id, left }) {
  const title = html('h1', { tabindex: -1, class: 'spoken' }, 'Game');
  if (state.game?.id === id && state.game.unseated === undefined) {
    return [title, stages(state.game, left)];
  }
  const load = async () => {
    /** @type {Match} */
    const match = await get(`/v1/matches/${id}`);
    const probe = new Game(id, state.me.id, state.connection);
    probe.match = match;
    if (probe.ownSeats.length > 0 && probe.holdsSeat) {
      return stages(holdSeat(id), left);
    }
    return match.position ? stages(look(match, left), left) : joinCard(match);
  };
  return [title, later(load)];
}
