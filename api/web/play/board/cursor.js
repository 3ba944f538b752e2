/** @file Playing by keyboard: a cursor that stands on a square, or on a place for a wall. */
import { LAST, squareAt, toBoard, toView } from './geometry.js';

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Record<string, string>} */
const NEXT_SHAPE = { '': 'h', h: 'v', v: '' };

/**
 * Where a key takes the cursor, or undefined if it is not one that moves it.
 * @param {string} name of a square or a wall
 * @param {string} key
 * @param {number} turns
 */
export function moveCursor(name, key, turns) {
  const changes = key.toLowerCase() === 'w';
  if (!changes && !(key in ARROWS)) {
    return undefined;
  }
  const shape = changes ? NEXT_SHAPE[name.slice(2)] : name.slice(2);
  const [right, down] = ARROWS[key] ?? [0, 0];
  const seen = toView({ x: name.charCodeAt(0) - 'a'.charCodeAt(0), y: Number(name[1]) - 1 }, turns);
  const { x, y } = toBoard({ x: seen.x + right, y: seen.y + down }, turns);
  const within = (/** @type {number} */ at) => Math.max(0, Math.min(shape ? LAST - 1 : LAST, at));
  return squareAt({ x: within(x), y: within(y) }) + shape;
}
