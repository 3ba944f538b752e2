/** @file Where the user is. A route is a URL fragment, such as `#/postings?account=assets:cash`. */

/** @typedef {Record<string, string | undefined>} Query */

/**
 * `path`, with the parts of `query` that have a value.
 * @param {string} path
 * @param {Query} query
 */
export function withQuery(path, query = {}) {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  const text = new URLSearchParams(given).toString().replaceAll('%3A', ':');
  return text === '' ? path : `${path}?${text}`;
}

/**
 * @param {string} path
 * @param {Query} [query]
 */
export const hrefOf = (path, query) => `#${withQuery(path, query)}`;

/** @param {string} matchId */
export const timelineHref = (matchId) => hrefOf(`/timeline/${matchId}`);

/** @returns {{path: string, query: Query}} */
export function currentRoute() {
  const [path, ...rest] = location.hash.slice(1).split('?');
  return { path: path || '/', query: Object.fromEntries(new URLSearchParams(rest.join('?'))) };
}

/** Draws the current route again, from fresh data. */
export function refresh() {
  dispatchEvent(new HashChangeEvent('hashchange'));
}

/** @param {Query} query replaces the current route's, as a step that Back undoes */
export function goToQuery(query) {
  const href = hrefOf(currentRoute().path, query);
  if (href === location.hash) {
    refresh();
  } else {
    location.hash = href;
  }
}

/** @param {Query} query replaces the current route's, for a view that has already redrawn itself */
export function replaceQuery(query) {
  history.replaceState(null, '', hrefOf(currentRoute().path, query));
}
