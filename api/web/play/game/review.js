/** @file The list of moves, and stepping back through them. Each position comes from the server. */
import { get, messageOf } from '../../common/api.js';
import { html, refill } from '../../common/dom.js';
import { announce } from '../../common/form.js';
import { Analysis, gradeOf } from './analysis.js';

/** @import { Hints } from '../../common/position.js' */
/** @import { Game } from './game.js' */

export class Review {
  /** @type {{ply: number, hints: Hints} | undefined} while an earlier position is shown */
  past;
  /** @type {number | undefined} */
  #wanted;
  /** How the game stood at its last change. */
  #stood = '';
  #list = html('ol', { class: 'moves', 'aria-label': 'Moves' });

  /**
   * @param {Game} game
   * @param {() => void} changed
   */
  constructor(game, changed) {
    this.game = game;
    this.changed = changed;
    this.analysis = new Analysis(game, (ply) => this.goTo(ply));
    const step = (
      /** @type {string} */ label,
      /** @type {string} */ sign,
      /** @type {number} */ by,
    ) =>
      html('button', { type: 'button', 'aria-label': label, onclick: () => this.step(by) }, sign);
    this.element = html(
      'div',
      { class: 'review' },
      this.analysis.element,
      this.#list,
      html(
        'div',
        { class: 'steps' },
        step('To the start', '«', -Infinity),
        step('Back one move', '‹', -1),
        step('Forward one move', '›', 1),
        step('To the last move', '»', Infinity),
      ),
    );
  }

  /** Draws after a change of the game. No player is left looking at the past as their game goes on. */
  follow() {
    const { match, seat, isMyTurn, sent, premove } = this.game;
    const before = this.#stood;
    this.#stood = `${[match.moves.length, isMyTurn, sent?.move, premove]}`;
    return seat !== undefined && this.#stood !== before ? this.leave() : this.changed();
  }

  leave() {
    return this.goTo(Infinity);
  }

  /** @param {number} by */
  step(by) {
    return this.goTo((this.#wanted ?? this.game.match.moves.length) + by);
  }

  /** @param {number} wanted */
  async goTo(wanted) {
    const { id, match } = this.game;
    const ply = Math.max(0, wanted);
    this.#wanted = ply < match.moves.length ? ply : undefined;
    if (this.#wanted === undefined) {
      this.past = undefined;
      this.changed();
      return;
    }
    try {
      const hints = await get(`/v1/matches/${id}/hints`, { ply: `${ply}` });
      if (this.#wanted === ply) {
        this.past = { ply, hints };
        this.changed();
      }
    } catch (error) {
      if (this.element.isConnected) {
        announce(messageOf(error));
      }
    }
  }

  draw() {
    const { moves, seats } = this.game.match;
    this.#list.dataset.seats = `${seats.length}`;
    refill(this.#list, moves, () =>
      moves.map((move, ply) =>
        html(
          'li',
          {},
          html('button', { type: 'button', tabindex: -1, onclick: () => this.goTo(ply + 1) }, move),
        ),
      ),
    );
    const shown = (this.past?.ply ?? moves.length) - 1;
    this.analysis.draw(shown + 1);
    const buttons = [...this.#list.querySelectorAll('button')];
    buttons.forEach((one, ply) => {
      one.ariaCurrent = ply === shown ? 'step' : null;
      one.dataset.grade = gradeOf(this.analysis.moves[ply])?.sign ?? '';
      one.tabIndex = ply === Math.max(0, shown) ? 0 : -1;
    });
    this.#list.scrollTop = (buttons[shown]?.offsetTop ?? 0) - this.#list.clientHeight / 2;
  }
}
