/**
 * @file Which of the server's legal moves a place on the board stands for. An aim is a move, or a
 * wall followed by `>` for picking that wall up to shift it, or for putting it back.
 */
import { LAST, squareAt } from './geometry.js';

/** @import { Point } from './geometry.js' */

/** @typedef {{legal: string[], lifted?: string}} Choices */

/** How far from the middle of a groove, in squares, a mouse still points at it. */
const MOUSE_REACH = 0.27;
const ON_SQUARE = 0.42;

/** @param {string} aim */
export const isLift = (aim) => aim.endsWith('>');

/**
 * @param {string} name of a square or a wall
 * @param {Choices} choices
 */
export function aimFor(name, { legal, lifted }) {
  if (lifted) {
    return name === lifted ? `${name}>` : legal.find((move) => move === `${lifted}>${name}`);
  }
  const shifts = legal.some((move) => move.startsWith(`${name}>`));
  return shifts ? `${name}>` : legal.find((move) => move === name || move === `x${name}`);
}

/**
 * The two walls that would run along the nearest groove at this point, the better centred first.
 * @param {Point} point
 */
function wallsAt({ x, y }) {
  const fromGroove = (/** @type {number} */ at) => 0.5 - Math.abs(at - Math.round(at));
  const inside = (/** @type {number} */ at) => (at > 0 && at < LAST ? fromGroove(at) : 0.5);
  const horizontal = inside(y) <= inside(x);
  const [along, across] = horizontal ? [x, y] : [y, x];
  const groove = Math.min(LAST - 1, Math.max(0, Math.floor(across)));
  const walls = [Math.round(along) - 1, Math.round(along)]
    .filter((start) => start >= 0 && start < LAST)
    .sort((a, b) => Math.abs(a + 0.5 - along) - Math.abs(b + 0.5 - along))
    .map((start) =>
      horizontal
        ? `${squareAt({ x: start, y: groove })}h`
        : `${squareAt({ x: groove, y: start })}v`,
    );
  return { walls, distance: inside(across) };
}

/**
 * @param {Point} point on the board
 * @param {Choices} choices
 * @param {boolean} coarse a finger, which gets the nearest groove from anywhere
 */
export function aimAt(point, choices, coarse) {
  const centre = { x: Math.round(point.x), y: Math.round(point.y) };
  if (Math.min(centre.x, centre.y) < 0 || Math.max(centre.x, centre.y) > LAST) {
    return undefined;
  }
  const offCentre = Math.max(Math.abs(point.x - centre.x), Math.abs(point.y - centre.y));
  const step = offCentre < ON_SQUARE ? aimFor(squareAt(centre), choices) : undefined;
  const { walls, distance } = wallsAt(point);
  const reachable = coarse || distance < MOUSE_REACH ? walls : [];
  return step ?? reachable.map((wall) => aimFor(wall, choices)).find(Boolean);
}
