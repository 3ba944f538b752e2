/** @file The small components that views are made of. */
import { messageOf } from './api.js';
import { fill, html } from './dom.js';
import { seatLetter } from './labels.js';

/** @import { Content } from './dom.js' */

/** @typedef {'good' | 'warn' | 'bad' | 'plain'} Tone */

/** Each tone has a sign as well as a colour. */
const SIGNS = { good: '✓', warn: '!', bad: '✕', plain: 'i' };

/**
 * @param {string} href
 * @param {Content[]} content
 */
export const link = (href, ...content) => html('a', { href }, ...content);

/** @param {Content[]} content */
export const aside = (...content) => html('span', { class: 'aside' }, ...content);

/** @param {string} text an aside that a phone has no room for */
export const wideScreenAside = (text) => html('span', { class: 'aside wide-only' }, text);

/** @param {string} text */
export const empty = (text) => html('p', { class: 'empty' }, text);

/** @param {Content[]} content */
export const row = (...content) => html('div', { class: 'row' }, ...content);

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {'plain' | 'primary'} [look]
 */
export const button = (label, onclick, look = 'plain') =>
  html('button', { type: 'button', class: look, onclick }, label);

/**
 * @param {Tone} tone
 * @param {Content} headline
 * @param {Content[]} content
 */
export function notice(tone, headline, ...content) {
  return html(
    'div',
    { class: `notice ${tone}`, role: tone === 'bad' ? 'alert' : undefined },
    html('span', { class: 'sign', 'aria-hidden': 'true' }, SIGNS[tone]),
    html('div', {}, html('strong', {}, headline), ' ', ...content),
  );
}

/**
 * A titled region. `tools` stand beside the title.
 * @param {{title: string, tools?: Content}} head
 * @param {Content[]} content
 */
export function card({ title, tools }, ...content) {
  const head = html('div', { class: 'card-head' }, html('h2', {}, title), tools);
  return html('section', { class: 'card', 'aria-label': title }, head, ...content);
}

/**
 * Named values. Those that are missing are left out.
 * @param {Record<string, Content>} values
 */
export function facts(values) {
  const pairs = Object.entries(values)
    .filter(([, value]) => value)
    .map(([name, value]) => html('div', {}, html('dt', {}, name), html('dd', {}, value)));
  return html('dl', { class: 'facts' }, pairs);
}

/**
 * A number in large type, which leads to what is behind it.
 * @param {{label: string, value: string, unit?: string, note?: string, href?: string}} figure
 */
export function figure({ label, value, unit, note, href }) {
  return html(
    href ? 'a' : 'div',
    { class: 'figure', href },
    html('span', { class: 'label' }, label),
    html('span', {}, html('b', {}, value), ' ', aside(unit)),
    aside(note),
  );
}

/**
 * Stands in for content that has to be fetched, and offers another try if that fails.
 * @param {() => Promise<Content>} load
 */
export function asyncContent(load) {
  const holder = html('div', { class: 'stack' });
  const attempt = async () => {
    holder.setAttribute('aria-busy', 'true');
    fill(holder, html('p', { class: 'loading', role: 'status' }, 'Loading…'));
    try {
      fill(holder, await load());
    } catch (error) {
      const again = row(button('Try again', attempt));
      fill(holder, notice('bad', 'This could not be loaded.', messageOf(error)), again);
    }
    holder.removeAttribute('aria-busy');
  };
  attempt();
  return holder;
}

/**
 * For several parts that need the same data. After a failure, the next call loads afresh.
 * @template T
 * @param {() => Promise<T>} load
 */
export function loadOnce(load) {
  /** @type {Promise<T> | undefined} */
  let loading;
  return () =>
    (loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    }));
}

/** @param {number} seat */
export const badge = (seat) => html('span', { class: `badge seat-${seat}` }, seatLetter(seat));
