/** @file Fields, filters, and the dialog in which an action is confirmed. */
import { messageOf } from './api.js';
import { button, notice, row } from './components.js';
import { fill, html } from './dom.js';
import { goToQuery, refresh } from './route.js';

/** @import { Attributes, Content } from './dom.js' */

const ANNOUNCED_MS = 8000;
const DAY_HINT = 'Give a day with a year of four digits. A range cannot end before it begins.';

/** @typedef {Record<string, string>} Values by field name, trimmed */

/**
 * @param {string} label
 * @param {Attributes} attributes of the input. `hint` is a sentence that says what it takes, and is
 *   shown in place of the API's words if that refuses it. `key` is the API's name for it, if another.
 */
export function field(label, { hint, key, ...attributes }) {
  const words = { title: hint, 'data-hint': hint, 'data-key': key };
  const input = html('input', { autocomplete: 'off', ...words, ...attributes });
  return html('label', {}, html('span', {}, label), input);
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string} [value]
 * @param {Attributes} [attributes]
 */
export const dayField = (label, name, value, attributes) =>
  field(label, { type: 'date', name, value, hint: DAY_HINT, ...attributes });

/**
 * @param {string} label
 * @param {string} name
 * @param {Record<string, string>} options what is shown for each value
 * @param {string} [chosen]
 */
export function choice(label, name, options, chosen) {
  const list = Object.entries(options).map(([value, text]) =>
    html('option', { value, selected: value === chosen }, text),
  );
  return html('label', {}, html('span', {}, label), html('select', { name }, list));
}

export const reasonField = () =>
  field('Reason, for the staff log', {
    name: 'reason',
    required: true,
    pattern: '.*\\S.*',
    hint: 'Say why, in a few sentences of plain text.',
  });

/**
 * What is pasted from a ticket or a spreadsheet often has tabs, or unseen spaces at its ends.
 * @param {FormDataEntryValue} value
 */
const tidied = (value) =>
  `${value}`.replaceAll('\t', ' ').replace(/^[\s\u200b]+|[\s\u200b]+$/g, '');

/**
 * @param {HTMLFormElement} element
 * @returns {Values}
 */
export const valuesOf = (element) =>
  Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, tidied(value)]));

/**
 * @param {string} className
 * @param {(values: Values) => void} submit
 * @param {Content[]} content
 */
export function form(className, submit, ...content) {
  const element = html('form', { class: className }, ...content);
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    submit(valuesOf(element));
  });
  return element;
}

/** @param {Content[]} fields whose values become the query of the current route */
export const filters = (...fields) =>
  form('filters', goToQuery, ...fields, html('button', {}, 'Show'));

/** @param {string} text what has just been done, for the shell to show and speak */
export function announce(text) {
  dispatchEvent(new CustomEvent('announce', { detail: text }));
}

/** The line that says what an action has done. */
export function announcer() {
  const line = html('p', { class: 'announcement', role: 'status' });
  let timer = 0;
  addEventListener('announce', (event) => {
    fill(line, /** @type {CustomEvent} */ (event).detail);
    clearTimeout(timer);
    timer = setTimeout(() => fill(line), ANNOUNCED_MS);
  });
  return line;
}

/**
 * Shows a dialog, which is gone once it closes.
 * @param {string} title
 * @param {Content[]} content
 */
export function openDialog(title, ...content) {
  const dialog = html(
    'dialog',
    { 'aria-label': title, onclose: () => dialog.remove() },
    ...content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before an action. A refusal shows in the dialog, which keeps what was typed.
 * @param {object} options
 * @param {string} options.title
 * @param {string} [options.summary] what will happen
 * @param {Content} [options.fields]
 * @param {string} options.verb on the button
 * @param {(values: Values) => Promise<string | void>} options.act to have the view drawn again, gives
 *   what to announce
 * @param {(error: any) => Content} [options.explain] shows a failure, where its message is not enough
 */
export function confirmAction({ title, summary, fields, verb, act, explain }) {
  const errorBox = html('div');
  const confirm = html('button', { class: 'primary' }, verb);
  const cancel = button('Cancel', () => dialog.close());

  /** @param {Values} values */
  async function submit(values) {
    confirm.disabled = true;
    fill(errorBox);
    try {
      const outcome = await act(values);
      dialog.close();
      if (outcome) {
        refresh();
        announce(outcome);
      }
    } catch (error) {
      fill(errorBox, explain?.(error) || notice('bad', messageOf(error)));
      confirm.disabled = false;
      confirm.focus();
      if (!dialog.open) {
        announce(messageOf(error));
      }
    }
  }

  const head = [html('h2', {}, title), summary && html('p', {}, summary)];
  const dialog = openDialog(
    title,
    form('stack', submit, head, fields, errorBox, row(confirm, cancel)),
  );
  return { dialog, confirm };
}
