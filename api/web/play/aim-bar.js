/**
 * @file The strip under the board, with its caption and the buttons that settle an aim. Its height is
 * fixed and each button keeps its place, so that a second tap never finds another under the finger.
 */
import { button } from '../common/components.js';
import { html } from '../common/dom.js';

/**
 * @param {Element} element
 * @param {string} text
 */
function say(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/** @param {{cancel: () => void, turn: () => void, confirm: () => void}} actions */
export function aimBar(actions) {
  const caption = html('p', { class: 'caption', role: 'status' });
  const buttons = {
    cancel: button('', actions.cancel),
    turn: button('', actions.turn),
    confirm: button('', actions.confirm, 'primary'),
  };
  const { cancel, turn, confirm } = buttons;
  return {
    element: html('div', { class: 'aim-bar' }, cancel, caption, turn, confirm),

    /**
     * @param {string} text
     * @param {Record<string, string | false | undefined>} labels of the buttons that are shown
     */
    show(text, labels) {
      say(caption, text);
      for (const [name, element] of Object.entries(buttons)) {
        element.hidden = !labels[name];
        say(element, labels[name] || '');
      }
    },
  };
}
