/** @file Steps through a match's moves beside its board. The server works each position out. */
import { messageOf, sendForJson } from '../../common/api.js';
import { Board } from '../../common/board/board.js';
import { aside, badge, button, notice, row } from '../../common/components.js';
import { fill, html } from '../../common/dom.js';
import { seatLetter, stepInWords } from '../../common/labels.js';
import { counted } from '../../common/money.js';
import { parseMove, previewMove } from '../../common/position.js';

/** @import { BoardView } from '../../common/board/board.js' */
/** @import { Position } from '../../common/position.js' */

/**
 * An event that changes the board: `moved`, `eliminated` or `undone`.
 * @typedef {{kind: string, seat?: number, move?: string, ply?: number, reason?: string}} Step
 */

/** @typedef {{mode: string, format: string, names: string[], steps: Step[]}} Game */

/** @param {{kind: string}} entry */
export const isStep = ({ kind }) => ['moved', 'eliminated', 'undone'].includes(kind);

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

/**
 * The steps that no undo has taken back. An undo never passes an elimination.
 * @param {Step[]} steps
 */
function withoutUndone(steps) {
  /** @type {Step[]} */
  const kept = [];
  for (const step of steps) {
    if (step.kind === 'undone') {
      kept.splice(Number(step.ply) + kept.filter(({ kind }) => kind === 'eliminated').length);
    } else {
      kept.push(step);
    }
  }
  return kept;
}

/**
 * @param {Game} game
 * @param {Step[]} steps none of them an undo
 * @returns {Promise<Position>}
 */
async function fetchPosition({ mode, format }, steps) {
  /** @type {string[]} */
  const moves = [];
  const eliminated = [];
  for (const { move, seat } of steps) {
    if (move === undefined) {
      eliminated.push({ seat, ply: moves.length });
    } else {
      moves.push(move);
    }
  }
  const body = JSON.stringify({ mode, format, moves, eliminated });
  return (await sendForJson('/v1/hints', { method: 'POST', body })).position;
}

/**
 * The server cannot play past a wall that fog hides from us, so the steps from there on are applied
 * from their notation, as for a spectator.
 * @param {Game} game
 * @param {number} count of its steps
 * @returns {Promise<BoardView>}
 */
async function viewAfter(game, count) {
  const steps = withoutUndone(game.steps.slice(0, count));
  const hidden = steps.findIndex(({ move }) => move === '?');
  const known = hidden < 0 ? steps.length : hidden;
  let position = await fetchPosition(game, steps.slice(0, known));
  for (const { seat = 0, move } of steps.slice(known)) {
    if (move === undefined) {
      position.pawns[seat] = null;
    } else {
      position = previewMove(position, seat, move);
    }
  }
  const owners = Object.fromEntries(
    steps.map(({ move = '-', seat }) => [parseMove(move).to, seat]),
  );
  return { position, owners, last: steps.at(-1)?.move };
}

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
 * @param {Position} position
 * @param {number} seat
 */
function inventory({ pawns, walls_left, smashes_left, shifts_left, flags }, seat) {
  const counts = [
    counted(walls_left[seat], 'wall'),
    smashes_left && counted(smashes_left[seat], 'smash', 'smashes'),
    shifts_left && counted(shifts_left[seat], 'shift'),
  ];
  const left = `${counts.filter(Boolean).join(' and ')} left`;
  return pawns[seat] === null ? 'Out' : flags?.[seat] ? `Has the flag, ${left}` : left;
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
 * @param {{view?: BoardView}} [options.previous] holds the last board that was drawn, so that a
 *   replay which replaces another does not start blank
 */
export function replay({ game, shown, onStep, previous = {} }) {
  const { steps, names, mode } = game;
  const board = new Board();
  const picture = html('div', {}, board.element);
  const players = html('div', { class: 'players' });
  const caption = html('p', { role: 'status' });
  const buttons = steps.map((each, i) => button(shortName(each), () => step(i + 1)));

  /** @param {BoardView} view */
  function drawBoard(view) {
    previous.view = view;
    board.draw(view);
    if (!board.element.isConnected) {
      fill(picture, board.element);
    }
    fill(
      players,
      names.map((name, seat) => row(badge(seat), name, aside(inventory(view.position, seat)))),
    );
  }

  /** One request at a time, so that a key held down skips positions and does not queue them. */
  async function loadBoard() {
    if (picture.ariaBusy) {
      return;
    }
    picture.ariaBusy = 'true';
    try {
      for (let drawn = -1; drawn !== shown;) {
        drawn = shown;
        drawBoard(await viewAfter(game, drawn));
      }
    } catch (error) {
      const failure = notice('bad', 'This position could not be loaded.', messageOf(error));
      fill(picture, html('div', { class: 'stack' }, failure, row(button('Try again', loadBoard))));
      fill(players);
    }
    picture.ariaBusy = null;
  }

  /** @param {number} wanted */
  function draw(wanted) {
    shown = Math.max(0, Math.min(steps.length, wanted));
    loadBoard();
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
  if (previous.view) {
    drawBoard(previous.view);
  }
  draw(shown);
  const element = html(
    'div',
    { class: 'replay', tabindex: -1, onkeydown },
    picture,
    html('div', { class: 'stack' }, controls, caption, players, turns),
  );
  return { element, show: draw };
}
