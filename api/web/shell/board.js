/** @file A duel's board after some of its moves, which the server has already found legal. */
import { svg } from './dom.js';

const FILES = 'abcdefghi';
const SIZE = FILES.length;
const STARTS = ['e1', 'e9'];
const WALLS_EACH = 10;

const SQUARE = 40;
const GAP = 8;
const PITCH = SQUARE + GAP;
const MARGIN = 22;
const SIDE = MARGIN + SIZE * PITCH;

/** @typedef {{pawns: string[], walls: {name: string, seat: number}[], last?: string}} Position */

/** @param {number} ply */
export const seatOf = (ply) => ply % STARTS.length;

/** @param {string} move */
export const isWall = (move) => /^[a-h][1-8][hv]$/.test(move);

/**
 * @param {string[]} moves
 * @returns {Position}
 */
export function positionAfter(moves) {
  /** @type {Position} */
  const position = { pawns: [...STARTS], walls: [], last: moves.at(-1) };
  moves.forEach((move, ply) => {
    if (isWall(move)) {
      position.walls.push({ name: move, seat: seatOf(ply) });
    } else if (move !== '-') {
      position.pawns[seatOf(ply)] = move;
    }
  });
  return position;
}

/**
 * @param {Position} position
 * @param {number} seat
 */
export const wallsLeft = ({ walls }, seat) =>
  WALLS_EACH - walls.filter((wall) => wall.seat === seat).length;

/**
 * The top left of a square, or of the square that a wall is named after.
 * @param {string} name
 */
const cornerOf = (name) => ({
  x: MARGIN + FILES.indexOf(name[0]) * PITCH,
  y: (SIZE - Number(name[1])) * PITCH,
});

/** @param {string | undefined} last */
function squares(last) {
  const names = [...FILES].flatMap((file) => [...FILES].map((_, rank) => `${file}${rank + 1}`));
  return names.map((name) => {
    const look = name === last ? 'square last' : 'square';
    return svg('rect', { class: look, ...cornerOf(name), width: SQUARE, height: SQUARE, rx: 5 });
  });
}

function coordinates() {
  return [...FILES].flatMap((file, i) => [
    svg('text', { x: MARGIN + i * PITCH + SQUARE / 2, y: SIZE * PITCH + 6 }, file),
    svg('text', { x: MARGIN / 3, y: i * PITCH + SQUARE / 2 }, String(SIZE - i)),
  ]);
}

/**
 * @param {Position['walls'][number]} wall
 * @param {string | undefined} last
 */
function drawWall({ name, seat }, last) {
  const { x, y } = cornerOf(name);
  const shape = name.endsWith('h')
    ? { x, y: y - GAP, width: SQUARE + PITCH, height: GAP }
    : { x: x + SQUARE, y: y - PITCH, width: GAP, height: SQUARE + PITCH };
  return svg('rect', {
    class: `wall seat-${seat} ${name === last ? 'last' : ''}`,
    ...shape,
    rx: 3,
  });
}

/**
 * @param {string} square
 * @param {number} seat
 */
function drawPawn(square, seat) {
  const corner = cornerOf(square);
  const [x, y] = [corner.x + SQUARE / 2, corner.y + SQUARE / 2];
  return svg(
    'g',
    { class: `pawn seat-${seat}` },
    svg('circle', { cx: x, cy: y, r: 15 }),
    svg('text', { x, y }, seatLetter(seat)),
  );
}

/** @param {number} seat */
export const seatLetter = (seat) => 'AB'[seat];

/** @param {Position} position */
export function board({ pawns, walls, last }) {
  const standing = pawns.map((square, seat) => `${seatLetter(seat)} on ${square}`).join(', ');
  const placed = walls.map(({ name }) => name).join(', ') || 'none';
  const label = `${standing}. Walls: ${placed}.`;
  return svg(
    'svg',
    { class: 'board', viewBox: `0 0 ${SIDE} ${SIDE}`, role: 'img', 'aria-label': label },
    squares(last),
    coordinates(),
    walls.map((wall) => drawWall(wall, last)),
    pawns.map(drawPawn),
  );
}
