/**
 * @file What a point on the board, or the keyboard's cursor, stands for. An aim is one of the server's
 * legal moves, or a wall followed by `>` for picking that wall up to shift it, or for putting it back.
 */
import { LAST, pointOf, squareAt, toBoard, toView } from '../common/board/geometry.js';
import { isSquare, parseMove } from '../common/position.js';

/** @import { Point } from '../common/board/geometry.js' */

/** @typedef {{legal: string[], walls: string[], lifted?: string}} Choices */

/** In squares: from the middle of a square, of a standing wall and of an empty groove. */
const MOUSE_REACH = { square: 0.42, wall: 0.27, groove: 0.27 };
const FINGER_REACH = { square: 0.36, wall: 0.3, groove: Infinity };
/** From a wall's centre to its end. */
const HALF_WALL = 0.9;
/** Short of that, since the next place along the groove has its centre there. */
const HALF_AIMED_WALL = 0.8;

/** @param {string} aim */
export const isLift = (aim) => aim.endsWith('>');

/** @param {string} aim */
export const isSmash = (aim) => aim.startsWith('x');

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
 * The move that puts the aim's wall the other way round, if that is legal.
 * @param {string} aim
 * @param {Choices} choices
 */
export function turned(aim, { legal }) {
  const other = aim.replace(/[hv]$/, (way) => (way === 'h' ? 'v' : 'h'));
  return other !== aim && !isSmash(aim) && legal.includes(other) ? other : undefined;
}

/**
 * How far a point lies to the side of a wall, or Infinity if it is past the wall's end.
 * @param {Point} point
 * @param {string} wall
 * @param {number} halfLength
 */
function fromWall(point, wall, halfLength) {
  const centre = pointOf(wall);
  const [x, y] = [Math.abs(point.x - centre.x), Math.abs(point.y - centre.y)];
  const [along, across] = wall.endsWith('h') ? [x, y] : [y, x];
  return along <= halfLength ? across : Infinity;
}

/**
 * Whether a finger at this point is on the wall that is aimed at.
 * @param {Point} point
 * @param {string} aim
 */
export function touchesAim(point, aim) {
  const { to } = parseMove(aim);
  return Boolean(to && !isSquare(to) && fromWall(point, to, HALF_AIMED_WALL) < FINGER_REACH.wall);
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
 * A point on a standing wall means that wall or nothing, and never a new one beside it.
 * @param {Point} point on the board
 * @param {Choices} choices
 * @param {boolean} finger
 */
export function aimAt(point, choices, finger) {
  const reach = finger ? FINGER_REACH : MOUSE_REACH;
  const centre = { x: Math.round(point.x), y: Math.round(point.y) };
  if (Math.min(centre.x, centre.y) < 0 || Math.max(centre.x, centre.y) > LAST) {
    return undefined;
  }
  const offCentre = Math.max(Math.abs(point.x - centre.x), Math.abs(point.y - centre.y));
  const step = aimFor(squareAt(centre), choices);
  if (step && offCentre < reach.square) {
    return step;
  }
  const distanceTo = (/** @type {string} */ wall) => fromWall(point, wall, HALF_WALL);
  const [standing] = choices.walls
    .filter((wall) => wall !== choices.lifted && distanceTo(wall) < reach.wall)
    .sort((a, b) => distanceTo(a) - distanceTo(b));
  if (standing) {
    return aimFor(standing, choices);
  }
  const { walls, distance } = wallsAt(point);
  return (distance < reach.groove ? walls : []).map((wall) => aimFor(wall, choices)).find(Boolean);
}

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
  const seen = toView(pointOf(name.slice(0, 2)), turns);
  const { x, y } = toBoard({ x: seen.x + right, y: seen.y + down }, turns);
  const within = (/** @type {number} */ at) => Math.max(0, Math.min(shape ? LAST - 1 : LAST, at));
  return squareAt({ x: within(x), y: within(y) }) + shape;
}
