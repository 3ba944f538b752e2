/** @file The buttons beside the board, and the field for typing a move. */
import { messageOf } from '../../common/api.js';
import { button, row } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { announce, confirmAction, form } from '../../common/form.js';
import { moneyWithCode } from '../../common/money.js';
import { delayed } from '../components.js';
import { command } from './commands.js';
import { isSilent, toggleSound } from './sound.js';

/** @import { Game } from './game.js' */

/**
 * @param {string} label
 * @param {string | undefined} key
 * @param {() => void} onclick
 */
export const keyButton = (label, key, onclick) =>
  html(
    'button',
    { type: 'button', onclick, 'aria-keyshortcuts': key, title: key && `${label} (${key})` },
    label,
  );

export function soundButton() {
  const element = keyButton('Sound', undefined, () => {
    toggleSound();
    element.ariaPressed = `${!isSilent()}`;
  });
  element.ariaPressed = `${!isSilent()}`;
  return element;
}

/** @param {(move: string) => void} play */
export function moveField(play) {
  const input = html('input', {
    name: 'move',
    'aria-label': 'Type a move',
    placeholder: 'Type a move: e2, e3h',
    autocomplete: 'off',
    autocapitalize: 'off',
    spellcheck: 'false',
  });
  return form(
    'typed',
    ({ move }) => {
      input.value = '';
      return move && play(move.toLowerCase());
    },
    input,
  );
}

/** @param {Game} game */
function resign(game) {
  const { stake, format } = game.match;
  const loss = format === 'teams' ? 'You and your partner lose' : 'You lose';
  const closed = new AbortController();
  const { dialog, confirm } = confirmAction({
    title: 'Resign?',
    summary: `${loss} the game${stake > 0 ? `, and your stake of ${moneyWithCode(stake)}` : ''}.`,
    verb: 'Resign',
    act: () => command(game, 'resign', closed.signal),
  });
  // The press that opened it, if repeated, must not resign.
  delayed(confirm);
  /** @type {HTMLElement} */ (confirm.nextElementSibling).focus();
  dialog.addEventListener('close', () => closed.abort());
  game.addEventListener('change', () => game.holdsSeat || dialog.close(), {
    signal: closed.signal,
  });
}

/** @param {Game} game */
export const undo = (game) => command(game, 'undo').catch((error) => announce(messageOf(error)));

/** @param {Game} game */
export const playerTools = (game) => [
  moveField((move) => game.play(move)),
  row(
    game.isSolo && keyButton('Undo', 'U', () => undo(game)),
    button('Resign', () => resign(game)),
  ),
];
