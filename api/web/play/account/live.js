/** @file Parts of a view that follow the player's money and account. */
import { get, readsSignal } from '../../common/api.js';
import { asyncContent } from '../../common/components.js';
import { fill, html, refill } from '../../common/dom.js';
import { pagedTable } from '../../common/table.js';
import { onAccountChange, rereadAccountSoon } from '../state.js';

/** @import { Content } from '../../common/dom.js' */
/** @import { Column } from '../../common/table.js' */

/**
 * Reads again after each change, and draws again if what it read differs.
 * @template T
 * @param {() => Promise<T>} read
 * @param {(data: T) => Content} draw
 * @param {AbortSignal} [signal]
 */
export function liveContent(read, draw, signal = readsSignal()) {
  const holder = html('div', { class: 'stack' });
  let started = 0;
  let drawn = 0;
  async function update() {
    const own = ++started;
    const data = await read();
    if (own > drawn) {
      drawn = own;
      // A total past 2^53 is a BigInt, which JSON cannot hold.
      const key = JSON.stringify(data, (_, value) =>
        typeof value === 'bigint' ? `${value}` : value,
      );
      refill(holder, key, () => draw(data));
    }
    return holder;
  }
  const whole = asyncContent(update);
  whole.classList.add('live');
  // After a first read that failed, its error stands in the holder's place.
  const show = () => holder.parentNode ?? fill(whole, holder);
  onAccountChange(() => update().then(show, () => signal.aborted || rereadAccountSoon()), signal);
  return whole;
}

/**
 * @template T
 * @param {string} path of a list
 * @param {Column<T>[]} columns
 * @param {string} none
 */
export function liveTable(path, columns, none) {
  const more = (cursor = '') => get(path, { cursor });
  return liveContent(more, (first) => pagedTable({ columns, first, more, none }));
}
