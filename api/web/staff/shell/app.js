/** @file The shell: who is signed in, the navigation, and which view a place shows. */
import { dropReads, get, readsSignal } from '../../common/api.js';
import { fill, html } from '../../common/dom.js';
import { announcer } from '../../common/form.js';
import { currency } from '../../common/money.js';
import { button, later, link, notice, spare } from '../../common/parts.js';
import { currentPlace, hrefOf } from '../../common/place.js';
import { currentToken, keepToken, signOut, takeTokenFromLink } from '../../common/session.js';
import { brand, signInPage } from './sign-in.js';

/** @import { Content } from '../../common/dom.js' */
/** @import { Query } from '../../common/place.js' */

/** @typedef {{name: string, role: string}} Member */

/**
 * @typedef {object} Visit
 * @property {Member} member
 * @property {boolean} sandbox
 * @property {string} id
 * @property {Query} query
 * @property {AbortSignal} left aborted when the view is no longer shown
 */

/**
 * @typedef {object} View
 * @property {string} path one that ends in `/*` takes an id there, and is not in the navigation
 * @property {string} title
 * @property {string[]} roles who may see it
 * @property {(visit: Visit) => Content} draw
 */

const ALL_OF = new Intl.ListFormat('en-GB');

/** @param {View} view */
const isListed = (view) => !view.path.endsWith('/*');

/**
 * @param {View[]} views
 * @param {string} path
 */
function findView(views, path) {
  const [, stem, id = ''] = path.match(/^(.*)\/([a-z]_\d+)$/) ?? [];
  return { view: views.find((view) => view.path === (id ? `${stem}/*` : path)), id };
}

/**
 * @param {View | undefined} view
 * @param {Visit} visit
 */
function contentOf(view, visit) {
  if (view === undefined) {
    return notice('plain', 'There is no such page.', link(hrefOf('/'), 'Go to the start.'));
  }
  if (!view.roles.includes(visit.member.role)) {
    const why = `This page is for the roles ${ALL_OF.format(view.roles)}.`;
    return notice('plain', `There is nothing here for the role ${visit.member.role}.`, why);
  }
  return view.draw(visit);
}

/**
 * The page around the views, and the function that shows the current place in it.
 * @param {View[]} views
 * @param {Member} member
 * @param {boolean} sandbox
 */
function frame(views, member, sandbox) {
  const listed = views.filter((view) => isListed(view) && view.roles.includes(member.role));
  const tabs = listed.map((view) => link(hrefOf(view.path), view.title));
  const header = html(
    'header',
    {},
    html('div', { class: 'row' }, brand(), sandbox && html('span', { class: 'tag' }, 'Sandbox')),
    html('nav', { 'aria-label': 'Pages' }, tabs),
    html(
      'div',
      { class: 'row member' },
      html('span', {}, member.name, ' ', spare(member.role)),
      button('Sign out', () => signOut()),
    ),
  );
  const main = html('main', { class: 'stack' });

  function show() {
    dropReads();
    /* Each role starts at the first view that it may see. */
    if (currentPlace().path === '/' && listed.length > 0) {
      history.replaceState(null, '', hrefOf(listed[0].path, currentPlace().query));
    }
    const { path, query } = currentPlace();
    const { view, id } = findView(views, path);
    const title = `${view?.title ?? 'Not found'} ${id}`.trim();
    const heading = html('h1', { tabindex: -1 }, title);
    document.title = `${title} · Barricade`;
    tabs.forEach((tab) => (tab.ariaCurrent = tab.hash === hrefOf(path) ? 'page' : null));
    fill(main, heading, contentOf(view, { member, sandbox, id, query, left: readsSignal() }));
    heading.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  return { parts: [header, main], show };
}

/** @param {View[]} views */
export function start(views) {
  const announcement = announcer();
  let showPlace = () => {};

  async function enter() {
    const [member, info] = await Promise.all([get('/v1/staff/me'), get('/v1/info')]);
    Object.assign(currency, { code: info.currency, decimals: info.decimals });
    const { parts, show } = frame(views, member, info.sandbox);
    fill(document.body, parts, announcement);
    showPlace = show;
    show();
    return null;
  }

  /** @param {string} [trouble] */
  function begin(trouble) {
    dropReads();
    showPlace = () => {};
    if (currentToken() !== null) {
      const leave = button('Use another token', () => signOut());
      fill(document.body, html('main', { class: 'sign-in' }, brand(), later(enter), leave));
      return;
    }
    const submit = (/** @type {string} */ token) => {
      keepToken(token);
      begin();
    };
    document.title = 'Sign in · Barricade';
    fill(document.body, signInPage(submit, trouble));
    document.querySelector('input')?.focus();
  }

  addEventListener('signout', (event) => begin(/** @type {CustomEvent} */ (event).detail));
  addEventListener('hashchange', () => {
    document.querySelector('dialog')?.close();
    return takeTokenFromLink() ? begin() : showPlace();
  });
  takeTokenFromLink();
  begin();
}
