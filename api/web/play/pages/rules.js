/** @file The rules, as a page and as a dialog. The server works each diagram out from its moves. */
import { sendForJson } from '../../common/api.js';
import { diagram } from '../../common/board/board.js';
import { asyncContent, button, card } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { openDialog } from '../../common/form.js';
import { MODES } from '../../common/labels.js';
import { heading } from '../components.js';
import { MODE_LINES } from '../labels.js';
import { state } from '../state.js';

/** @import { Content } from '../../common/dom.js' */

/** @typedef {{paths?: boolean, glow?: boolean, preview?: string}} Look */

/** @type {{title: string, text: string, setup: object, look: Look}[]} */
const LESSONS = [
  {
    title: 'Race',
    text: 'Reach any square of the far edge first. On your turn, either move one square up, down or sideways, or place a wall.',
    setup: { moves: 'e2 e8 e3 e7' },
    look: { glow: true },
  },
  {
    title: 'Wall',
    text: 'You have ten walls, each two squares long. They stop everyone, and may not overlap or cross. The numbers show the steps that the dotted one would add.',
    setup: { position: { pawns: ['h3', 'e7'], walls: ['e6h'], walls_left: [9, 10] } },
    look: { preview: 'c6h' },
  },
  {
    title: 'Jump',
    text: 'Face to face, you may jump over the other pawn. If a wall or the edge is behind it, you land beside it instead.',
    setup: { moves: 'e2 e8 e3 e7 e4 e6 e5 e6h' },
    look: { glow: true },
  },
  {
    title: 'Leave a way',
    text: 'A wall may make the way long, but must leave every pawn a way to its goal. Press P in a game to see the shortest ones.',
    setup: { moves: 'e2 e8 e3 e7 e4 d4h e6h f4h d4 c6h' },
    look: { paths: true },
  },
];

const TIPS = [
  [
    'Count first.',
    'If your way is no longer than theirs and it is your move, you are ahead. Race, and let them spend walls.',
  ],
  [
    'A wall costs a step.',
    'Place one when it adds at least two more steps to their way than to yours.',
  ],
  [
    'Wall late.',
    'A pawn that has come far has further to walk back. Early walls are easy to go around.',
  ],
  ['Wall behind you.', 'Closing your own long way round keeps them from sending you down it.'],
  ['Keep the last wall.', 'When they have none left and you are ahead, nothing can stop you.'],
];

const KEYS = [
  ['P', 'Show the shortest paths'],
  ['F', 'Flip the board'],
  ['U', 'Undo, against the computer'],
  ['?', 'These rules'],
  ['← →', 'Step through a finished game'],
  ['Arrows', 'On the board: move the cursor'],
  ['W', 'Turn the cursor into a wall, turn that, and back'],
  ['Enter, Esc', 'Play at the cursor, or cancel an aim or a premove'],
];

/**
 * @param {object} setup a position, as POST /v1/hints takes it
 * @param {Look} look
 */
export async function illustration(setup, { paths, glow, preview }) {
  const hints = await sendForJson('/v1/hints', { method: 'POST', body: JSON.stringify(setup) });
  return diagram({
    position: hints.position,
    paths: paths ? hints.paths : undefined,
    glowing: glow ? hints.turn : undefined,
    preview,
    delays: preview && hints.effects[preview],
  });
}

/** @param {Content[][]} pairs */
const terms = (pairs) =>
  html(
    'dl',
    { class: 'terms' },
    pairs.flatMap(([name, text]) => [html('dt', {}, name), html('dd', {}, text)]),
  );

function stakesAndClocks() {
  const { fee_bps, turn_ms, reconnect_ms } = state.info;
  return terms([
    ['Time', `You have ${turn_ms / 1000} seconds a turn, or a bank of minutes for the whole game.`],
    [
      'Losing',
      `Running out of time, resigning, or staying away for ${reconnect_ms / 1000} seconds loses the game and the stake.`,
    ],
    ['Winning', `The winner is paid the pot, less a fee of ${fee_bps / 100}%.`],
    ['Draws', 'A position that comes up three times is a draw. Stakes are returned.'],
    [
      'Our faults',
      'If our side fails, the clocks stop and no move is lost. If the game cannot go on, stakes are returned.',
    ],
  ]);
}

function content() {
  const lessons = LESSONS.map(({ title, text, setup, look }) =>
    card(
      { title },
      asyncContent(() => illustration(setup, look)),
      html('p', {}, text),
    ),
  );
  const modes = Object.entries(MODES).map(([mode, name]) => [name, MODE_LINES[mode]]);
  const formats = [
    [
      'Two against two',
      'Partners face each other with five walls each, and both win when either arrives.',
    ],
    [
      'Four players',
      'Each plays alone with five walls. The first to arrive, or the last one left, wins.',
    ],
  ];
  return [
    html('div', { class: 'lessons' }, lessons),
    html(
      'div',
      { class: 'columns sections' },
      card({ title: 'When to race, and when to wall' }, terms(TIPS)),
      card({ title: 'Stakes and clocks' }, stakesAndClocks()),
      card({ title: 'Modes and formats' }, terms([...modes, ...formats])),
      card({ title: 'Keys' }, terms(KEYS.map(([key, text]) => [html('kbd', {}, key), text]))),
    ),
  ];
}

export const rules = () => [heading('Rules'), ...content()];

export function openRules() {
  const head = html(
    'div',
    { class: 'card-head' },
    html('h2', {}, 'Rules'),
    button('Close', () => dialog.close()),
  );
  const dialog = openDialog('Rules', html('div', { class: 'stack' }, head, content()));
  dialog.classList.add('rules');
}
