/** @file Steps through a match's moves beside its board. */
import { board } from './board.js';
import { fill, html } from '../../common/dom.js';
import { positionAfter } from './game.js';
import { seatLetter, stepInWords } from '../../common/game-words.js';
import { counted } from '../../common/money.js';
import { aside, button, row } from '../../common/parts.js';

/** @import { Game, Side, Step } from './game.js' */

/**
 * @param {Game} game
 * @param {number} shown how many of its steps have been made
 */
function describe({ steps, names }, shown) {
  if (shown === 0) {
    return steps.length === 0 ? 'No move was made.' : 'The start';
  }
  const step = steps[shown - 1];
  const words = stepInWords(step, names[step.seat ?? 0]);
  return step.kind === 'moved' ? `Move ${Number(step.ply) + 1}: ${words}` : words;
}

/**
 * @param {Side} side
 * @param {string} mode
 */
function holdings({ square, walls, specials, hasFlag }, mode) {
  const special =
    (mode === 'hammer' && ` and ${counted(specials, 'smash', 'smashes')}`) ||
    (mode === 'shifting' && ` and ${counted(specials, 'shift')}`);
  const stock = `${counted(walls, 'wall')}${special || ''} left`;
  return square === null ? 'Out' : hasFlag ? `Has the flag, ${stock}` : stock;
}

/** @param {Step} step */
const shortName = ({ kind, move, seat = 0 }) =>
  move ?? (kind === 'undone' ? 'Undo' : `${seatLetter(seat)} out`);

/**
 * A list item for each round, which begins when the turn comes round again.
 * @param {Step[]} steps
 * @param {HTMLElement[]} buttons one for each
 */
function rounds(steps, buttons) {
  /** @type {HTMLElement[]} */
  const items = [];
  let moved = -1;
  steps.forEach(({ kind, seat = 0 }, i) => {
    if (i === 0 || (kind === 'moved' && seat <= moved)) {
      items.push(html('li'));
    }
    moved = kind === 'moved' ? seat : moved;
    items[items.length - 1].append(buttons[i]);
  });
  return items;
}

/**
 * Gives the element, and a function that shows the board after some steps without `onStep`.
 * @param {object} options
 * @param {Game} options.game
 * @param {number} options.shown how many of its steps to begin with
 * @param {(shown: number) => void} options.onStep
 */
export function replay({ game, shown, onStep }) {
  const { steps, names, mode } = game;
  const picture = html('div');
  const players = html('div', { class: 'players' });
  const caption = html('p', { role: 'status' });
  const buttons = steps.map((each, i) => button(shortName(each), () => step(i + 1)));

  /** @param {number} wanted */
  function draw(wanted) {
    shown = Math.max(0, Math.min(steps.length, wanted));
    const position = positionAfter(game, shown);
    const player = (/** @type {string} */ name, /** @type {number} */ seat) =>
      row(
        html('span', { class: `badge seat-${seat}` }, seatLetter(seat)),
        name,
        aside(holdings(position.sides[seat], mode)),
      );
    fill(picture, board(position, game));
    fill(players, names.map(player));
    fill(caption, describe(game, shown));
    buttons.forEach((each, i) => (each.ariaCurrent = i === shown - 1 ? 'step' : null));
  }

  /** @param {number} wanted */
  function step(wanted) {
    draw(wanted);
    onStep(shown);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const keys = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: steps.length };
    if (event.key in keys && !event.altKey && !event.metaKey) {
      event.preventDefault();
      step(keys[/** @type {keyof keys} */ (event.key)]);
    }
  }

  /* The arrow keys reach every move, so Tab need not stop at each. */
  buttons.forEach((each) => (each.tabIndex = -1));
  const wide = names.length > 2 || mode === 'shifting';
  const turns = html('ol', { class: wide && 'wide' }, rounds(steps, buttons));
  const controls = row(
    button('Start', () => step(0)),
    button('← Back', () => step(shown - 1)),
    button('Next →', () => step(shown + 1)),
    button('End', () => step(steps.length)),
  );
  draw(shown);
  const element = html(
    'div',
    { class: 'replay', tabindex: -1, onkeydown },
    picture,
    html('div', { class: 'stack' }, controls, caption, players, turns),
  );
  return { element, show: draw };
}
