/** @file Links between the staff pages. What the member's role may not open is plain text. */
import { link } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { hrefOf } from '../../common/route.js';

/** The paths of the views that the member may see. The shell sets them at sign-in. */
export const allowed = { paths: /** @type {string[]} */ ([]) };

/** @type {Record<string, string[]>} by an id's letter, the views that show one */
const VIEWS = {
  p: ['/players'],
  m: ['/timeline', '/matches'],
  t: ['/transactions'],
  f: ['/flags'],
  c: ['/chat-reports'],
  r: ['/arenas'],
};

/**
 * Undefined if the member has no page for it.
 * @param {string} id
 * @param {string[]} [views] to try, in this order
 */
export function hrefOfId(id, views = VIEWS[id.match(/^([a-z])_\d+$/)?.[1] ?? ''] ?? []) {
  const view = views.find((stem) => allowed.paths.includes(`${stem}/*`));
  return view && hrefOf(`${view}/${id}`);
}

/**
 * @param {string} id
 * @param {string} [text]
 * @param {string[]} [views]
 */
export function idLink(id, text = id, views) {
  const href = hrefOfId(id, views);
  return href ? link(href, text) : html('span', {}, text);
}

/** @param {{id: string, username: string, computer?: number}} player */
export const playerLink = ({ id, username, computer }) =>
  computer ? html('span', {}, username) : idLink(id, username);
