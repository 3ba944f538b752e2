/** @file The pieces of a board, each as SVG. `turns` is how the board is turned. */
import { svg } from '../dom.js';
import { seatLetter } from '../labels.js';
import { signed } from '../money.js';
import { CELL, GROOVE, LAST, MARGIN, PITCH, pixelOf, pointOf, SIZE, squareAt } from './geometry.js';

/** @import { Attributes } from '../dom.js' */

const LINES = Array.from({ length: LAST + 1 }, (_, index) => index);
const EDGE = 11;
/** How many king's steps a pawn sees in Fog of War. */
const SIGHT = 2;

/**
 * @param {string} name
 * @param {number} turns
 */
const centreOf = (name, turns) => pixelOf(pointOf(name), turns);

/**
 * @param {string} name
 * @param {number} turns
 * @param {Attributes} attributes
 */
export function square(name, turns, attributes) {
  const { x, y } = centreOf(name, turns);
  const box = { x: x - CELL / 2, y: y - CELL / 2, width: CELL, height: CELL, rx: 6 };
  return svg('rect', { ...box, ...attributes });
}

/**
 * @param {string} name
 * @param {number} turns
 * @param {Attributes} attributes
 */
export function wall(name, turns, attributes) {
  const { x, y } = centreOf(name, turns);
  const lies = name.endsWith('h') === (turns % 2 === 0);
  const [width, height] = lies ? [CELL + PITCH, GROOVE] : [GROOVE, CELL + PITCH];
  return svg('rect', { x: x - width / 2, y: y - height / 2, width, height, rx: 4, ...attributes });
}

/**
 * @param {string} name
 * @param {number} turns
 * @param {number} r
 * @param {string} className
 */
export function dot(name, turns, r, className) {
  const { x, y } = centreOf(name, turns);
  return svg('circle', { cx: x, cy: y, r, class: className });
}

/**
 * A wall in the colour of the seat that placed it, with that seat's letter.
 * @param {SVGElement} shape
 * @param {string} name
 * @param {number} seat
 * @param {number} turns
 */
export const owned = (shape, name, seat, turns) =>
  svg(
    'g',
    { class: `owned seat-${seat}` },
    shape,
    dot(name, turns, 10, ''),
    svg('text', centreOf(name, turns), seatLetter(seat)),
  );

/** @param {number} turns */
function coordinates(turns) {
  return LINES.flatMap((index) => {
    const name = squareAt({ x: index, y: index });
    const { x, y } = centreOf(name, turns);
    const [below, beside] = turns % 2 === 0 ? name : [name[1], name[0]];
    return [
      svg('text', { x, y: SIZE - EDGE, class: 'coordinate' }, below),
      svg('text', { x: EDGE, y, class: 'coordinate' }, beside),
    ];
  });
}

/**
 * A goal that several seats share has a stripe and a letter for each.
 * @param {string} name
 * @param {number[]} seats
 * @param {number} turns
 */
function goal(name, seats, turns) {
  const { x, y } = centreOf(name, turns);
  const width = CELL / seats.length;
  return seats.flatMap((seat, index) => {
    const left = x - CELL / 2 + index * width;
    const stripe = { x: left, width, rx: seats.length > 1 ? 3 : 6, class: `goal seat-${seat}` };
    const letter = { x: left + width / 2, y, class: `goal-letter seat-${seat}` };
    return [square(name, turns, stripe), svg('text', letter, seatLetter(seat))];
  });
}

/**
 * @param {string[][]} goals by seat
 * @param {number} turns
 */
export function background(goals, turns) {
  const squares = LINES.flatMap((x) => LINES.map((y) => squareAt({ x, y })));
  const seatsFor = (/** @type {string} */ name) =>
    goals.flatMap((own, seat) => (own.includes(name) ? [seat] : []));
  return [
    svg('rect', { width: SIZE, height: SIZE, rx: 14, class: 'base' }),
    ...squares.map((name) => square(name, turns, { class: 'square', 'data-square': name })),
    ...squares.flatMap((name) => goal(name, seatsFor(name), turns)),
    ...coordinates(turns),
  ];
}

/**
 * Covers the squares and grooves where an unseen wall may stand.
 * @param {string | null | undefined} around the square from which the player sees, if any
 * @param {number} turns
 */
export function fog(around, turns) {
  /** @type {(name: string, range: number) => string} */
  const outline = (name, range) => {
    const half = (range + 0.5) * PITCH + GROOVE / 2;
    const onBoard = (/** @type {number} */ at) => Math.min(SIZE - MARGIN, Math.max(MARGIN, at));
    const { x, y } = centreOf(name, turns);
    const [left, top, right, bottom] = [x - half, y - half, x + half, y + half].map(onBoard);
    return `M${left} ${top}H${right}V${bottom}H${left}Z`;
  };
  return svg('path', {
    class: 'fog',
    d: outline('e5', LAST) + (around ? outline(around, SIGHT) : ''),
  });
}

/**
 * Each seat's runs a little to the side, so that none hides another.
 * @param {string[]} squares
 * @param {number} seat
 * @param {number} turns
 */
export function path(squares, seat, turns) {
  const aside = [-5, 5, -12, 12][seat];
  const points = squares.map((name) => centreOf(name, turns));
  const text = points.map(({ x, y }) => `${x + aside},${y + aside}`).join(' ');
  return svg('polyline', { points: text, class: `path seat-${seat}` });
}

/**
 * What a wall would add to the way of the pawn on this square.
 * @param {string} name
 * @param {number} steps
 * @param {number} turns
 */
export function delay(name, steps, turns) {
  const centre = centreOf(name, turns);
  const [x, y] = [centre.x + 20, centre.y - 20];
  return svg(
    'g',
    { class: steps === 0 ? 'delay none' : 'delay' },
    svg('rect', { x: x - 17, y: y - 12, width: 34, height: 24, rx: 12 }),
    svg('text', { x, y }, signed(steps)),
  );
}

/** @param {number} seat drawn at the origin */
export const pawn = (seat) =>
  svg(
    'g',
    { class: `pawn seat-${seat}` },
    svg('circle', { r: 18, cy: 2, class: 'shadow' }),
    svg('circle', { r: 18 }),
    svg('text', {}, seatLetter(seat)),
    svg('path', { d: 'M13 -2V-27l16 6 -16 6', class: 'flag' }),
  );
