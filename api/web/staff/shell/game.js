/** @file What a match's steps leave on the board. The server has already found them legal. */
import { isSquare, partsOf } from '../../common/notation.js';

const SEATINGS = {
  two: { starts: ['e1', 'e9'], farEdges: ['9', '1'], walls: 10 },
  four: { starts: ['e1', 'a5', 'e9', 'i5'], farEdges: ['9', 'i', '1', 'a'], walls: 5 },
};

/** @type {Record<string, number>} how many smashes or shifts each seat has */
const SPECIALS = { hammer: 1, shifting: 3 };

/**
 * An event that changes the board: `moved`, `eliminated` or `undone`.
 * @typedef {{kind: string, seat?: number, move?: string, ply?: number, reason?: string}} Step
 */

/** @typedef {{mode: string, format: string, names: string[], steps: Step[]}} Game */
/** @typedef {{name: string, seat: number}} Wall */
/** @typedef {{square: string | null, walls: number, specials: number, hasFlag: boolean}} Side */

/**
 * @typedef {object} Position
 * @property {Side[]} sides by seat; one that is out has no square
 * @property {Wall[]} walls
 * @property {string} [last] the square or wall that the last step filled
 * @property {Wall} [lifted] the wall that the last step took away
 */

/** @param {{kind: string}} entry */
export const isStep = ({ kind }) => ['moved', 'eliminated', 'undone'].includes(kind);

/** @param {string} format */
const seatingOf = (format) => (format === 'duel' ? SEATINGS.two : SEATINGS.four);

/**
 * The steps that no undo has taken back. An undo never passes an elimination.
 * @param {Step[]} steps
 */
function standing(steps) {
  /** @type {Step[]} */
  const line = [];
  for (const step of steps) {
    if (step.kind === 'undone') {
      line.splice(Number(step.ply) + line.filter(({ kind }) => kind === 'eliminated').length);
    } else {
      line.push(step);
    }
  }
  return line;
}

/**
 * @param {Position} position is changed
 * @param {Game} game
 * @param {Step} step
 */
function apply(position, { mode, format }, { kind, seat = 0, move = '-' }) {
  const side = position.sides[seat];
  const { from, to } = partsOf(move);
  position.last = to;
  position.lifted = position.walls.find(({ name }) => name === from);
  position.walls = position.walls.filter(({ name }) => name !== from);
  side.specials -= from ? 1 : 0;
  if (kind === 'eliminated') {
    side.square = null;
  } else if (to && isSquare(to)) {
    side.square = to;
    side.hasFlag ||= mode === 'flag' && to.includes(seatingOf(format).farEdges[seat]);
  } else if (to) {
    side.walls -= from ? 0 : 1;
    position.walls.push(...(to === '?' ? [] : [{ name: to, seat }]));
  }
}

/**
 * @param {Game} game
 * @param {number} count of its steps
 */
export function positionAfter(game, count) {
  const { starts, walls } = seatingOf(game.format);
  const specials = SPECIALS[game.mode] ?? 0;
  /** @type {Position} */
  const position = {
    sides: starts.map((square) => ({ square, walls, specials, hasFlag: false })),
    walls: [],
  };
  standing(game.steps.slice(0, count)).forEach((step) => apply(position, game, step));
  return position;
}

/**
 * The steps of a match as the API shows it, which does not say who made each move.
 * @param {{seats: unknown[], moves: string[], eliminated?: {seat: number, ply: number}[]}} match
 */
export function stepsOf({ seats, moves, eliminated = [] }) {
  /** @param {number} ply */
  const departures = (ply) =>
    eliminated.filter((out) => out.ply === ply).map((out) => ({ kind: 'eliminated', ...out }));
  /** @type {Step[]} */
  const steps = departures(0);
  let seat = -1;
  moves.forEach((move, ply) => {
    do {
      seat = (seat + 1) % seats.length;
    } while (eliminated.some((out) => out.seat === seat && out.ply <= ply));
    steps.push({ kind: 'moved', seat, move, ply }, ...departures(ply + 1));
  });
  return steps;
}
