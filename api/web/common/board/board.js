/** @file Draws a position. */
import { fill, refill, svg } from '../dom.js';
import { seatLetter } from '../labels.js';
import { isSquare, parseMove } from '../position.js';
import { pixelOf, pointOf, SIZE } from './geometry.js';
import * as shapes from './shapes.js';

/** @import { Hints, Position } from '../position.js' */

/**
 * @typedef {object} BoardView
 * @property {Position} position
 * @property {number} [turns]
 * @property {string} [last] the move that led here
 * @property {number} [glowing] the seat whose legal squares glow
 * @property {boolean} [early] they glow faintly, since it is not that seat's turn
 * @property {Hints['paths']} [paths]
 * @property {string} [premove]
 * @property {string} [better] than the last move, by a review
 * @property {string} [preview] an aim, as in play/aim.js
 * @property {number[]} [delays] of the preview, by seat
 * @property {string} [lifted] a wall that is being shifted
 * @property {string} [cursor] a square or a wall
 * @property {Record<string, number>} [owners] by wall, the seat whose colour and letter it bears
 * @property {{around?: string | null}} [fog] covers all but what can be seen from a square
 * @property {boolean} [past] the game has gone on from here, and waits for the player
 */

/** @param {Position} position */
function describe({ pawns, walls, flags, goals, own_walls = [] }) {
  const sides = pawns.map(
    (at, seat) =>
      `${seatLetter(seat)} ${at ? `on ${at}` : 'out'}${flags?.[seat] ? ' with the flag' : ''}`,
  );
  const squares = new Set(goals.flat());
  const goal = squares.size === 1 ? ` Goal: ${[...squares]}.` : '';
  const owned = own_walls.map((own, seat) =>
    own.length > 0 ? ` ${seatLetter(seat)} owns ${own.join(', ')}.` : '',
  );
  return `${sides.join(', ')}. Walls: ${walls.join(', ') || 'none'}.${owned.join('')}${goal}`;
}

/**
 * Marks what a move or an aim takes away, and what it fills.
 * @param {string | undefined} move
 * @param {number} turns
 * @param {string} className
 */
function marks(move, turns, className) {
  const { from, to } = parseMove(move ?? '-');
  const shape = to && to !== '?' && (isSquare(to) ? shapes.square : shapes.wall);
  return [
    from && shapes.wall(from, turns, { class: `${className} from` }),
    shape &&
      shape(to, turns, {
        class: `${className} on-${isSquare(to) ? 'square' : 'groove'}`,
      }),
  ];
}

export class Board {
  #background = svg('g');
  #under = svg('g');
  #pawns = svg('g');
  #over = svg('g');
  element = svg(
    'svg',
    { class: 'board', viewBox: `0 0 ${SIZE} ${SIZE}`, role: 'img' },
    this.#background,
    this.#under,
    this.#pawns,
    this.#over,
  );

  /** @param {BoardView} view */
  draw(view) {
    const { position, turns = 0, last, premove, preview, delays, lifted, cursor } = view;
    const goals = position.goals.map((own, seat) => (position.pawns[seat] ? own : []));
    refill(this.#background, [goals, turns], () => shapes.background(goals, turns));
    const walls = position.walls.map((name) => {
      const className = name === lifted ? 'wall lifted' : 'wall';
      const wall = shapes.wall(name, turns, { class: className, 'data-wall': name });
      const owner =
        view.owners?.[name] ?? position.own_walls?.findIndex((own) => own.includes(name));
      return owner === undefined || owner < 0 ? wall : shapes.owned(wall, name, owner, turns);
    });
    const fog = view.fog && shapes.fog(view.fog.around, turns);
    fill(this.#under, fog, this.#guides(view), marks(last, turns, 'last'), walls);
    this.#placePawns(position, turns);
    fill(
      this.#over,
      marks(premove, turns, 'premove'),
      marks(view.better, turns, 'better'),
      marks(preview, turns, 'preview'),
      marks(cursor, turns, 'cursor'),
      position.pawns.map((at, seat) => at && delays && shapes.delay(at, delays[seat], turns)),
    );
    this.element.classList.toggle('past', Boolean(view.past));
    this.element.setAttribute('aria-label', describe(position));
    return this.element;
  }

  /** @param {BoardView} view */
  #guides({ position, turns = 0, glowing, early, paths = [] }) {
    const look = `seat-${glowing}${early ? ' early' : ''}`;
    const steps = glowing === undefined ? [] : position.legal_moves.filter(isSquare);
    return [
      ...steps.flatMap((name) => [
        shapes.square(name, turns, { class: `legal ${look}`, 'data-legal': name }),
        shapes.dot(name, turns, 7, `legal-dot ${look}`),
      ]),
      ...paths.map((way, seat) => {
        const start = position.pawns[seat];
        return way && start && shapes.path([start, ...way], seat, turns);
      }),
    ];
  }

  /**
   * The same elements stay, so that they slide.
   * @param {Position} position
   * @param {number} turns
   */
  #placePawns({ pawns, flags }, turns) {
    refill(this.#pawns, pawns.length, () => pawns.map((_, seat) => shapes.pawn(seat)));
    pawns.forEach((at, seat) => {
      const pawn = /** @type {SVGElement} */ (this.#pawns.children[seat]);
      const { x, y } = pixelOf(pointOf(at ?? 'a1'), turns);
      pawn.style.transform = `translate(${x}px, ${y}px)`;
      pawn.classList.toggle('out', at === null);
      pawn.classList.toggle('has-flag', flags?.[seat] ?? false);
    });
  }
}

/** @param {BoardView} view */
export const diagram = (view) => new Board().draw(view);
