/**
 * @file Where things are drawn. On the board, x counts files and y ranks from 0, and a wall's centre
 * lies between squares. The view is the board after some quarter `turns`, with y running down.
 */
import { isSquare } from '../position.js';

/** @typedef {{x: number, y: number}} Point */

export const LAST = 8;
export const CELL = 46;
export const GROOVE = 11;
export const PITCH = CELL + GROOVE;
export const MARGIN = 22;
export const SIZE = LAST * PITCH + CELL + 2 * MARGIN;

/** @param {string} name of a square or a wall */
export function pointOf(name) {
  const half = isSquare(name) ? 0 : 0.5;
  return { x: 'abcdefghi'.indexOf(name[0]) + half, y: Number(name[1]) - 1 + half };
}

/** @param {Point} point */
export const squareAt = ({ x, y }) => `${'abcdefghi'[x]}${y + 1}`;

/**
 * @param {Point} point
 * @param {number} turns
 */
export const toView = ({ x, y }, turns) =>
  [
    { x, y: LAST - y },
    { x: LAST - y, y: LAST - x },
    { x: LAST - x, y },
    { x: y, y: x },
  ][turns % 4];

/** Each of the four is a mirroring, and so undoes itself. */
export const toBoard = toView;

/**
 * @param {Point} point on the board
 * @param {number} turns
 */
export function pixelOf(point, turns) {
  const { x, y } = toView(point, turns);
  return { x: MARGIN + CELL / 2 + x * PITCH, y: MARGIN + CELL / 2 + y * PITCH };
}

/**
 * @param {Point} pixel
 * @param {number} turns
 */
export function pointAt({ x, y }, turns) {
  const cells = (/** @type {number} */ at) => (at - MARGIN - CELL / 2) / PITCH;
  return toBoard({ x: cells(x), y: cells(y) }, turns);
}

/**
 * The turns that put a seat's start at the bottom.
 * @param {number} seat
 * @param {number} seatCount
 */
export const turnsFor = (seat, seatCount) => (seat * 4) / seatCount;
