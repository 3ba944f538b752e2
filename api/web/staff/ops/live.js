/** @file Parts that are shown afresh each second, and keep the focus, a selection or a click. */
import { fill, html } from '../../common/dom.js';
import { empty } from '../../common/parts.js';
import { rowOf, table } from '../../common/table.js';

/** @import { Content } from '../../common/dom.js' */

/**
 * Gives a function that redraws `element`, unless its value is as it was.
 * @template T
 * @param {Element} element
 * @param {(value: T) => Content} draw
 */
export function redrawer(element, draw) {
  /** @type {string | undefined} */
  let drawn;
  return (/** @type {T} */ value) => {
    const text = JSON.stringify(value);
    if (text !== drawn) {
      drawn = text;
      keepingFocus(element, () => fill(element, draw(value)));
    }
  };
}

/** @param {Element} control */
const nameOf = (control) =>
  control.ariaLabel ?? control.getAttribute('href') ?? control.textContent;

/**
 * If `change` takes away the focused control, the focus goes to its like or else to its region,
 * never to a control that would act on something else.
 * @param {Element} element
 * @param {() => void} change
 */
function keepingFocus(element, change) {
  const focused = document.activeElement;
  const within = focused !== null && element.contains(focused);
  change();
  if (within && document.activeElement !== focused) {
    const controls = [...element.querySelectorAll('a, button')];
    const heir = controls.find((each) => nameOf(each) === nameOf(focused)) ?? element;
    if (heir === element) {
      element.setAttribute('tabindex', '-1');
    }
    /** @type {HTMLElement} */ (heir).focus({ preventScroll: true });
  }
}

/**
 * A table in which an item that has not changed keeps its row.
 * @template T
 * @param {import('../../common/table.js').Column<T>[]} columns
 * @param {{none: string, wide?: boolean, textOf?: (item: T) => string}} options `textOf` tells
 *   items, and the states of one, apart
 */
export function liveTable(columns, { none, wide, textOf = JSON.stringify }) {
  const whole = table(columns, [], { wide });
  const body = whole.tBodies[0];
  const blank = empty(none);
  const element = html('div', {}, whole, blank);
  whole.hidden = blank.hidden = true;
  /** @type {Map<string, HTMLTableRowElement> | undefined} */
  let rows;

  /** @param {T} item */
  function newRow(item) {
    const row = rowOf(columns, item);
    row.classList.toggle('arrived', rows !== undefined);
    row.addEventListener('animationend', () => row.classList.remove('arrived'));
    return row;
  }

  /**
   * Returns each item's row.
   * @param {T[]} items
   */
  function show(items) {
    const next = new Map(
      items.map((item) => [textOf(item), rows?.get(textOf(item)) ?? newRow(item)]),
    );
    const wanted = [...next.values()];
    keepingFocus(element, () => {
      rows?.forEach((row, text) => next.has(text) || row.remove());
      wanted.forEach(
        (row, i) => body.rows[i] === row || body.insertBefore(row, body.rows[i] ?? null),
      );
      whole.hidden = items.length === 0;
      blank.hidden = items.length > 0;
    });
    rows = next;
    return wanted;
  }
  return { element, show };
}
