/** @file Small components that the players' views share. */
import { messageOf } from '../common/api.js';
import { link } from '../common/components.js';
import { html } from '../common/dom.js';
import { announce } from '../common/form.js';
import { capital } from './labels.js';

/** @import { Content } from '../common/dom.js' */

/**
 * A button that waits for its work, and says why if that fails.
 * @param {Content} label
 * @param {() => Promise<unknown>} work
 * @param {string} [look]
 */
export function asyncButton(label, work, look = 'plain') {
  async function onclick() {
    if (element.ariaDisabled !== 'true') {
      element.ariaDisabled = 'true';
      await work().catch((error) =>
        error.reasons
          ? dispatchEvent(new CustomEvent('ineligible', { detail: error.reasons }))
          : announce(messageOf(error)),
      );
      element.ariaDisabled = null;
    }
  }
  const element = html('button', { type: 'button', class: look, onclick }, label);
  return element;
}

/** Longer than a double click, and than it takes to notice that a page has changed. */
const NOTICE_MS = 700;

/**
 * Makes a new button ignore presses for a moment, since they were meant for what stood there before.
 * @param {HTMLButtonElement} element
 */
export function delayed(element) {
  const early = new AbortController();
  const ignore = (/** @type {Event} */ event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  element.addEventListener('click', ignore, { capture: true, signal: early.signal });
  element.setAttribute('aria-disabled', 'true');
  element.animate({ opacity: [0.4, 0.6] }, NOTICE_MS).onfinish = () => {
    early.abort();
    element.removeAttribute('aria-disabled');
  };
  return element;
}

/** @param {HTMLDialogElement} dialog */
export function closeSignal(dialog) {
  const closed = new AbortController();
  dialog.addEventListener('close', () => closed.abort());
  return closed.signal;
}

/** @param {string} text */
export const heading = (text) => html('h1', { tabindex: -1 }, text);

/** @param {Content[]} content only for screen readers */
export const screenReaderText = (...content) => html('span', { class: 'sr-only' }, ...content);

/** @param {string} rank */
export const rankTag = (rank) => html('span', { class: `tag rank ${rank}` }, capital(rank));

/** @param {{player_id: string | null, username: string | null, computer?: number}} player */
export const playerLink = ({ player_id, username, computer }) =>
  computer || !player_id || username === '[closed]'
    ? html('span', {}, username ?? '[closed]')
    : link(`#/player/${player_id}`, username);

/**
 * @param {string} label
 * @param {[href: string, text: string, current: boolean][]} places
 */
export function tabs(label, places) {
  const links = places.map(([href, text, current]) =>
    html('a', { href, 'aria-current': current && 'page' }, text),
  );
  return html('nav', { class: 'tabs', 'aria-label': label }, links);
}

/**
 * One choice among a few, all in view.
 * @param {string} legend
 * @param {string} name
 * @param {Record<string, string>} options
 * @param {string} chosen
 */
export function chips(legend, name, options, chosen) {
  const labels = Object.entries(options).map(([value, text]) =>
    html(
      'label',
      {},
      html('input', { type: 'radio', name, value, checked: value === chosen }),
      text,
    ),
  );
  return html('fieldset', { class: 'chips' }, html('legend', {}, legend), labels);
}

/**
 * Single keys, except while the player types or a dialog is open.
 * @param {Record<string, () => unknown>} actions by `key`, letters in lower case
 * @param {AbortSignal} [signal]
 */
export function bindKeys(actions, signal) {
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const action = actions[event.key?.length === 1 ? event.key.toLowerCase() : event.key];
    const busy = document.querySelector(':is(input, select):focus, dialog[open]');
    if (
      action &&
      !busy &&
      !event.defaultPrevented &&
      !(event.ctrlKey || event.metaKey || event.altKey)
    ) {
      event.preventDefault();
      // A letter that is held down would undo a whole game.
      if (!event.repeat || event.key.length > 1) {
        action();
      }
    }
  };
  addEventListener('keydown', onKey, { signal });
}
