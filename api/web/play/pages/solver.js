/** @file A puzzle's board, which the daily puzzle and Puzzle Rush share. */
import { messageOf, sendForJson } from '../../common/api.js';
import { fill, html } from '../../common/dom.js';
import { announce } from '../../common/form.js';
import { counted } from '../../common/money.js';
import { row } from '../../common/parts.js';
import { turnsFor } from '../board/geometry.js';
import { PlayBoard } from '../board/play-board.js';
import { sketch } from '../board/sketch.js';
import { stock } from '../game/plates.js';
import { chime } from '../game/sound.js';
import { keyButton, moveField } from '../game/tools.js';
import { badge, bindKeys, tabs } from '../widgets.js';

/** @import { Content } from '../../common/dom.js' */
/** @import { Hints, Position } from '../types.js' */

/**
 * @typedef {object} Puzzle
 * @property {string} id
 * @property {number} seat
 * @property {number} moves_left
 * @property {number} start_ply
 * @property {string[]} moves
 * @property {Position} position
 */

/** @param {Puzzle} puzzle */
export const challenge = ({ moves_left }) => `Your move. Win in ${counted(moves_left, 'move')}.`;

export class Solver {
  #board = new PlayBoard((move) => move && this.#play(move));
  #plates = [html('div', { class: 'plates near' }), html('div', { class: 'plates far' })];
  #pathsButton = keyButton('Paths', 'P', () => this.#toggle('paths'));
  #look = { paths: false, flipped: false };
  #puzzle = /** @type {Puzzle} */ ({});
  /** @type {Hints | undefined} */
  #hints;
  #open = false;

  /**
   * @param {(move: {id: string, ply: number, move: string}) => Promise<void>} send shows what follows
   * @param {AbortSignal} left
   */
  constructor(send, left) {
    this.send = send;
    bindKeys({ p: () => this.#toggle('paths'), f: () => this.#toggle('flipped') }, left);
  }

  /**
   * @param {Content} panel
   * @param {Content} side
   */
  layOut(panel, side) {
    const tools = [
      moveField((move) => this.#play(move)),
      row(
        this.#pathsButton,
        keyButton('Flip', 'F', () => this.#toggle('flipped')),
      ),
    ];
    return html(
      'div',
      { class: 'table puzzle' },
      this.#plates[1],
      this.#board.element,
      this.#plates[0],
      html('section', { class: 'card panel', 'aria-label': 'Puzzle' }, panel, tools),
      html('div', { class: 'stack side' }, side),
    );
  }

  /**
   * @param {Puzzle} puzzle
   * @param {boolean} open to moves
   */
  show(puzzle, open) {
    this.#puzzle = puzzle;
    this.#open = open;
    this.#hints = undefined;
    this.#draw();
    const take = (/** @type {Hints} */ hints) => {
      this.#hints = this.#puzzle === puzzle ? hints : this.#hints;
      this.#draw();
    };
    // It can be solved without them.
    const body = JSON.stringify({ moves: puzzle.moves });
    sendForJson('/v1/hints', { method: 'POST', body }).then(take, () => {});
  }

  /** @param {'paths' | 'flipped'} what */
  #toggle(what) {
    this.#look[what] = !this.#look[what];
    return this.#puzzle.position && this.#draw();
  }

  /** @param {string} move */
  async #play(move) {
    const puzzle = this.#puzzle;
    const { id, moves, position, seat } = puzzle;
    if (!this.#open) {
      return;
    }
    this.#open = false;
    if (position.legal_moves.includes(move)) {
      this.#puzzle = { ...puzzle, position: sketch(position, seat, move), moves: [...moves, move] };
      this.#hints = undefined;
      chime('move');
    }
    this.#draw();
    await this.send({ id, ply: moves.length, move }).catch((error) => {
      announce(messageOf(error));
      this.show(puzzle, true);
    });
  }

  #draw() {
    const { position, seat, moves } = this.#puzzle;
    const bottom = this.#look.flipped ? 1 - seat : seat;
    const paths = this.#look.paths ? this.#hints?.paths : undefined;
    const names = seat === 0 ? ['you', 'opponent'] : ['opponent', 'you'];
    this.#board.show({
      position,
      paths,
      names,
      caption: this.#open ? challenge(this.#puzzle) : '',
      effects: this.#hints?.effects,
      last: moves.at(-1),
      turns: turnsFor(bottom, 2),
      glowing: this.#open ? seat : undefined,
    });
    this.#pathsButton.ariaPressed = `${this.#look.paths}`;
    [bottom, 1 - bottom].forEach((one, index) => {
      const who = html(
        'div',
        { class: 'who' },
        html('span', {}, one === seat ? 'You' : 'Opponent'),
      );
      fill(
        this.#plates[index],
        html(
          'div',
          { class: `plate seat-${one}` },
          badge(one),
          who,
          stock(position, one, paths?.[one]),
        ),
      );
    });
  }
}

/** @param {string} title of the one that is shown */
export const puzzleHead = (title) => [
  html('h1', { tabindex: -1, class: 'spoken' }, title),
  tabs('Puzzles', [
    ['#/puzzle', 'Daily puzzle', title === 'Daily puzzle'],
    ['#/rush', 'Puzzle Rush', title === 'Puzzle Rush'],
  ]),
];
