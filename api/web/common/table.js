/** @file Tables, whole or a page at a time. */
import { get, messageOf } from './api.js';
import { asyncContent, button, empty, notice, row } from './components.js';
import { fill, html } from './dom.js';

/** @import { Page } from './api.js' */
/** @import { Content } from './dom.js' */

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {(item: T) => Content} cell
 * @property {'number' | 'short' | 'actions'} [kind] the first two never wrap
 * @property {Content} [total] for a row at the foot
 */

/**
 * @template T
 * @param {Column<T>[]} columns
 * @param {T} item
 */
export function rowOf(columns, item) {
  const cells = columns.map(({ title, cell, kind }) =>
    html('td', { class: kind, 'data-title': title }, cell(item)),
  );
  return html('tr', {}, cells);
}

/**
 * On a phone, a wide table becomes a list of records.
 * @template T
 * @param {Column<T>[]} columns
 * @param {T[]} items
 */
export function table(columns, items, { wide = columns.length > 3 } = {}) {
  const titles = columns.map(({ title, kind }) => html('th', { scope: 'col', class: kind }, title));
  const rows = items.map((item) => rowOf(columns, item));
  const totals = columns.map((column) => ({ ...column, cell: () => column.total }));
  return html(
    'table',
    { class: wide && 'wide' },
    html('thead', {}, html('tr', {}, titles)),
    html('tbody', {}, rows),
    columns.some(({ total }) => total) && html('tfoot', {}, rowOf(totals, null)),
  );
}

/**
 * @template T
 * @param {object} list
 * @param {Column<T>[]} list.columns
 * @param {Page<T>} list.first
 * @param {(cursor: string) => Promise<Page<T>>} list.more
 * @param {string} list.none what to say in place of an empty table
 */
export function pagedTable({ columns, first, more, none }) {
  if (first.items.length === 0) {
    return empty(none);
  }
  const whole = table(columns, first.items);
  const foot = row();

  /** @param {string} cursor */
  async function extend(cursor) {
    fill(foot, html('span', { class: 'aside', role: 'status' }, 'Loading…'));
    try {
      const page = await more(cursor);
      const rows = page.items.map((item) => rowOf(columns, item));
      whole.tBodies[0].append(...rows);
      rows[0]?.querySelector('a')?.focus();
      offer(page.next);
    } catch (error) {
      offer(cursor, notice('bad', 'The next page could not be loaded.', messageOf(error)));
    }
  }

  /**
   * @param {string | null} cursor
   * @param {Content} [failure]
   */
  function offer(cursor, failure) {
    fill(foot, failure, cursor !== null && button('Show more', () => extend(cursor)));
  }

  offer(first.next);
  return html('div', { class: 'stack' }, whole, foot);
}

/**
 * A list of the API's, a page at a time.
 * @template T
 * @param {string} path
 * @param {Column<T>[]} columns
 * @param {string} none
 * @param {import('./route.js').Query} [query]
 */
export const fetchedTable = (path, columns, none, query) =>
  asyncContent(async () => {
    const more = (cursor = '') => get(path, { ...query, cursor });
    return pagedTable({ columns, first: await more(), more, none });
  });
