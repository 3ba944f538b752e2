/** @file Steps through a match's moves beside its board. */
import { board, isWall, positionAfter, seatLetter, seatOf, wallsLeft } from './board.js';
import { fill, html } from './dom.js';
import { counted } from './money.js';
import { aside, button, row } from './parts.js';

/**
 * @param {string[]} moves
 * @param {string[]} names by seat
 * @param {number} shown how many of the moves have been made
 */
function describe(moves, names, shown) {
  if (shown === 0) {
    return moves.length === 0 ? 'No move was made.' : 'The start';
  }
  const move = moves[shown - 1];
  const what = isWall(move) ? `places the wall ${move}` : `moves to ${move}`;
  return `Move ${shown} of ${moves.length}: ${names[seatOf(shown - 1)]} ${what}`;
}

/**
 * Gives the element, and a function that shows the board after some moves without `onStep`.
 * @param {object} match
 * @param {string[]} match.moves
 * @param {string[]} match.names by seat
 * @param {number} match.shown how many of the moves to begin with
 * @param {(shown: number) => void} match.onStep
 */
export function replay({ moves, names, shown, onStep }) {
  const picture = html('div');
  const players = html('div', { class: 'players' });
  const caption = html('p', { role: 'status' });
  const steps = moves.map((move, ply) => button(move, () => step(ply + 1)));

  /** @param {number} wanted */
  function draw(wanted) {
    shown = Math.max(0, Math.min(moves.length, wanted));
    const position = positionAfter(moves.slice(0, shown));
    const player = (/** @type {string} */ name, /** @type {number} */ seat) =>
      row(
        html('span', { class: `badge seat-${seat}` }, seatLetter(seat)),
        name,
        aside(`${counted(wallsLeft(position, seat), 'wall')} left`),
      );
    fill(picture, board(position));
    fill(players, names.map(player));
    fill(caption, describe(moves, names, shown));
    steps.forEach((each, ply) => (each.ariaCurrent = ply === shown - 1 ? 'step' : null));
  }

  /** @param {number} wanted */
  function step(wanted) {
    draw(wanted);
    onStep(shown);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const keys = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: moves.length };
    if (event.key in keys && !event.altKey && !event.metaKey) {
      event.preventDefault();
      step(keys[/** @type {keyof keys} */ (event.key)]);
    }
  }

  /* The arrow keys reach every move, so Tab need not stop at each. */
  steps.forEach((each) => (each.tabIndex = -1));
  const turns = steps.flatMap((_, ply) =>
    seatOf(ply) === 0 ? [html('li', {}, steps.slice(ply, ply + names.length))] : [],
  );
  const controls = row(
    button('Start', () => step(0)),
    button('← Back', () => step(shown - 1)),
    button('Next →', () => step(shown + 1)),
    button('End', () => step(moves.length)),
  );
  draw(shown);
  const element = html(
    'div',
    { class: 'replay', tabindex: -1, onkeydown },
    picture,
    html('div', { class: 'stack' }, controls, caption, players, html('ol', {}, turns)),
  );
  return { element, show: draw };
}
