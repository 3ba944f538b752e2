/** @file Polling, and redrawing that keeps the focus, a selection or a click. */
import { get, messageOf } from '../../common/api.js';
import { empty } from '../../common/components.js';
import { fill, html } from '../../common/dom.js';
import { rowOf, table } from '../../common/table.js';

/** @import { Content } from '../../common/dom.js' */
/** @import { Query } from '../../common/route.js' */

const ANSWER_MAX_MS = 8000;

/** A slow answer earns a longer rest, so that a database in trouble is asked less. */
const REST_PER_ANSWER = 10;
const REST_MAX_MS = 4000;

/**
 * Reads a route again and again, one request at a time, while its view can be seen. Gives a
 * function that reads at once, and ignores the request under way.
 * @param {object} source
 * @param {string} source.path
 * @param {() => Query} source.query
 * @param {number} source.restMs the least time between an answer and the next request
 * @param {() => boolean} source.wanted while it says no, only that function reads
 * @param {(reply: any) => void} source.show
 * @param {(why: string) => void} source.fail
 * @param {AbortSignal} source.signal
 */
export function poll({ path, query, restMs, wanted, show, fail, signal }) {
  let timer = 0;
  let round = 0;

  /** @param {() => boolean} stillWanted */
  async function read(stillWanted) {
    const mine = ++round;
    const askedAt = performance.now();
    clearTimeout(timer);
    const report = await get(path, query(), ANSWER_MAX_MS).then(
      (reply) => () => show(reply),
      (error) => () => fail(messageOf(error)),
    );
    if (mine === round && !signal.aborted && stillWanted()) {
      const earnedMs = Math.min(REST_MAX_MS, REST_PER_ANSWER * (performance.now() - askedAt));
      timer = setTimeout(readIfSeen, Math.max(restMs, earnedMs));
      report();
    }
  }

  function readIfSeen() {
    if (!document.hidden && wanted()) {
      read(wanted);
    }
  }

  document.addEventListener('visibilitychange', readIfSeen, { signal });
  signal.addEventListener('abort', () => clearTimeout(timer));
  const readNow = () => read(() => true);
  readNow();
  return readNow;
}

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
    const target = controls.find((each) => nameOf(each) === nameOf(focused)) ?? element;
    if (target === element) {
      element.setAttribute('tabindex', '-1');
    }
    /** @type {HTMLElement} */ (target).focus({ preventScroll: true });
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
