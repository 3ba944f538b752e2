/** @file Draws a position. Pawns and walls bear their seat's letter as well as its colour. */
import { svg } from '../../common/dom.js';
import { seatLetter } from '../../common/game-words.js';

/** @import { Game, Position, Side, Wall } from './game.js' */

const FILES = 'abcdefghi';
const SIZE = FILES.length;
const CENTRE = 'e5';

const SQUARE = 40;
const GAP = 8;
const PITCH = SQUARE + GAP;
const MARGIN = 22;
const SIDE = MARGIN + SIZE * PITCH;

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

/** @param {string} square */
function middleOf(square) {
  const { x, y } = cornerOf(square);
  return { x: x + SQUARE / 2, y: y + SQUARE / 2 };
}

function drawGoal() {
  const { x, y } = middleOf(CENTRE);
  return [6, 12, 18].map((r) => svg('circle', { class: 'goal', cx: x, cy: y, r }));
}

/**
 * @param {Wall} wall
 * @param {string} look
 */
function drawWall({ name, seat }, look) {
  const { x, y } = cornerOf(name);
  const shape = name.endsWith('h')
    ? { x, y: y - GAP, width: SQUARE + PITCH, height: GAP }
    : { x: x + SQUARE, y: y - PITCH, width: GAP, height: SQUARE + PITCH };
  const middle = { x: x + SQUARE + GAP / 2, y: y - GAP / 2 };
  return svg(
    'g',
    { class: `wall seat-${seat}` },
    svg('rect', { class: look, ...shape, rx: 3 }),
    look !== 'lifted' && [
      svg('circle', { cx: middle.x, cy: middle.y, r: 8 }),
      svg('text', middle, seatLetter(seat)),
    ],
  );
}

/**
 * In teams, partners share a shape.
 * @param {Side} side
 * @param {number} seat
 * @param {string} format
 */
function drawPawn({ square, hasFlag }, seat, format) {
  if (square === null) {
    return null;
  }
  const { x, y } = middleOf(square);
  const rx = format === 'teams' && seat % 2 === 1 ? 4 : 15;
  return svg(
    'g',
    { class: `pawn seat-${seat}` },
    svg('rect', { x: x - 15, y: y - 15, width: 30, height: 30, rx }),
    svg('text', { x, y }, seatLetter(seat)),
    hasFlag && svg('path', { class: 'flag', d: `M${x + 11} ${y - 5}v-17l12 5l-12 5` }),
  );
}

/**
 * @param {Side} side
 * @param {number} seat
 */
const whereIs = ({ square, hasFlag }, seat) =>
  `${seatLetter(seat)} ${square ? `on ${square}${hasFlag ? ' with the flag' : ''}` : 'out'}`;

/**
 * @param {Position} position
 * @param {Game} game
 */
export function board({ sides, walls, last, lifted }, { mode, format }) {
  const placed = walls.map(({ name }) => name).join(', ') || 'none';
  const goal = mode === 'center' ? ` Goal: ${CENTRE}.` : '';
  const label = `${sides.map(whereIs).join(', ')}. Walls: ${placed}.${goal}`;
  return svg(
    'svg',
    { class: 'board', viewBox: `0 0 ${SIDE} ${SIDE}`, role: 'img', 'aria-label': label },
    squares(last),
    coordinates(),
    mode === 'center' && drawGoal(),
    lifted && drawWall(lifted, 'lifted'),
    walls.map((wall) => drawWall(wall, wall.name === last ? 'last' : '')),
    sides.map((side, seat) => drawPawn(side, seat, format)),
  );
}
