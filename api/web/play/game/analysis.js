/** @file The computer's review of an ended duel: a graph of the chances, and the mistakes. */
import { get } from '../../common/api.js';
import { fill, html, svg } from '../../common/dom.js';
import { asyncButton } from '../components.js';

/** @import { Game } from './game.js' */

/** @typedef {{ply: number, seat: number, move: string, best: string, chance: number, loss: number}} Judged */

/** What a move is called if it gave up at least so much of the chance of winning. */
const GRADES = [
  { loss: 0.2, name: 'blunder', sign: '??' },
  { loss: 0.1, name: 'mistake', sign: '?' },
];
/** Below this, the other move is no better that we can tell. */
const BETTER_LOSS = 0.03;

/** @param {Judged} [judged] */
export const gradeOf = (judged) => GRADES.find(({ loss }) => judged && judged.loss >= loss);

/** @param {number} share */
const percent = (share) => `${Math.round(100 * share)}%`;

export class Analysis {
  /** @type {Judged[]} */
  moves = [];
  element = html('div', { class: 'analysis' });
  #cursor = svg('line', { class: 'cursor', y2: '100%' });
  #offered = false;

  /**
   * @param {Game} game
   * @param {(ply: number) => void} goTo shows the position after so many moves
   */
  constructor(game, goTo) {
    this.game = game;
    this.goTo = goTo;
  }

  /** Whose chances the graph shows. */
  get #seat() {
    return this.game.ownSeats[0] ?? 0;
  }

  /** @param {number} ply the moves on the board */
  draw(ply) {
    const { status, format, moves } = this.game.match;
    if (!this.#offered && status === 'ended' && format === 'duel' && moves.length > 0) {
      this.#offered = true;
      fill(
        this.element,
        asyncButton('Review the game', () => this.#load()),
      );
    }
    this.#cursor.setAttribute('x1', this.#x(ply));
    this.#cursor.setAttribute('x2', this.#x(ply));
  }

  /**
   * What the board adds to the position after so many moves.
   * @param {number} ply
   */
  remarkOn(ply) {
    const judged = this.moves[ply - 1];
    if (!judged) {
      return {};
    }
    const { move, best, chance, loss } = judged;
    const grade = gradeOf(judged);
    if (loss < BETTER_LOSS) {
      return { caption: `${ply}. ${move} was ${move === best ? 'the best move' : 'a good move'}.` };
    }
    const cost = `${percent(chance)} → ${percent(chance - loss)}`;
    return {
      better: best,
      caption: `${ply}. ${move}${grade ? ` was a ${grade.name}` : ''} (${cost}). ${best} was better.`,
    };
  }

  /** @param {number} ply */
  #x(ply) {
    return `${(100 * ply) / Math.max(1, this.moves.length)}%`;
  }

  async #load() {
    const offer = /** @type {HTMLElement} */ (this.element.firstChild);
    offer.textContent = 'Reviewing…';
    try {
      this.moves = await get(`/v1/matches/${this.game.id}/review`);
    } finally {
      offer.textContent = 'Review the game';
    }
    const own = this.moves.filter((judged) => judged.seat === this.#seat && gradeOf(judged));
    let turn = 0;
    const next = () => this.goTo(own[turn++ % own.length].ply + 1);
    const button =
      own.length > 0 && html('button', { type: 'button', onclick: next }, 'Next mistake');
    fill(this.element, this.#graph(own.length), button);
    if (button) {
      button.focus({ preventScroll: true });
      next();
    } else {
      this.goTo(Infinity);
    }
  }

  /** @param {number} mistakes */
  #graph(mistakes) {
    const { moves } = this;
    const ours = (/** @type {Judged} */ { seat }, /** @type {number} */ chance) =>
      seat === this.#seat ? chance : 1 - chance;
    const last = moves[moves.length - 1];
    const chances = [
      ...moves.map((judged) => ours(judged, judged.chance)),
      ours(last, last.chance - last.loss),
    ];
    const points = chances.map((chance, ply) => `${ply},${1 - chance}`).join(' ');
    const name = this.game.match.seats[this.#seat].username;
    const title =
      this.game.ownSeats.length === 1 ? 'Your chance to win' : `${name}'s chance to win`;
    const graph = svg(
      'svg',
      {
        class: `chances seat-${this.#seat}`,
        role: 'img',
        'aria-label': `${title}, move by move. Mistakes: ${mistakes}.`,
      },
      svg(
        'svg',
        { viewBox: `0 0 ${moves.length} 1`, preserveAspectRatio: 'none' },
        svg('polygon', { points: `0,1 ${points} ${moves.length},1` }),
        svg('polyline', { points }),
      ),
      svg('line', { class: 'even', x2: '100%', y1: '50%', y2: '50%' }),
      svg('text', { x: 4, y: 12 }, title),
      this.#cursor,
      moves.filter(gradeOf).map(({ ply, seat }) =>
        svg('circle', {
          class: seat === this.#seat ? 'own' : 'theirs',
          cx: this.#x(ply + 1),
          cy: percent(1 - chances[ply + 1]),
          r: 4,
        }),
      ),
    );
    graph.addEventListener('click', (event) => {
      const { left, width } = graph.getBoundingClientRect();
      const { clientX } = /** @type {MouseEvent} */ (event);
      this.goTo(Math.round(((clientX - left) / width) * moves.length));
    });
    return graph;
  }
}
