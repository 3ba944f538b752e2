/** @file The shell: signing in, the navigation, and which view a route shows. */
import { abortReads, get, readsSignal } from '../../common/api.js';
import {
  aside,
  asyncContent,
  button,
  link,
  notice,
  wideScreenAside,
} from '../../common/components.js';
import { fill, html } from '../../common/dom.js';
import { announcer, field, form } from '../../common/form.js';
import { currency } from '../../common/money.js';
import { currentRoute, hrefOf } from '../../common/route.js';
import { currentToken, keepToken, signOut, takeTokenFromLink } from '../../common/session.js';
import { allowed } from './links.js';

/** @import { Content } from '../../common/dom.js' */
/** @import { Query } from '../../common/route.js' */

const brand = () =>
  html('span', { class: 'brand' }, html('img', { src: '../icon.svg', alt: '' }), 'Barricade');

/**
 * @param {(token: string) => void} submit
 * @param {string} [failure] why the last token is no good
 */
function signInPage(submit, failure) {
  const command = html('code', {}, 'barricade staff add NAME --role ROLE');
  const token = { name: 'token', type: 'password', required: true, pattern: '\\s*[!-~]+\\s*' };
  return html(
    'main',
    { class: 'sign-in' },
    brand(),
    form(
      'card',
      (values) => submit(values.token),
      html('h1', {}, 'Staff sign-in'),
      failure && notice('bad', failure),
      field('Staff token', { ...token, hint: 'Paste the whole token, which begins with bar_.' }),
      html('button', { class: 'primary' }, 'Sign in'),
      aside('An operator makes a token with ', command, '. It is kept until you close this tab.'),
    ),
  );
}

/** @typedef {{name: string, role: string}} Member */

/**
 * @typedef {object} Visit
 * @property {Member} member
 * @property {boolean} sandbox
 * @property {string} id
 * @property {Query} query
 * @property {AbortSignal} signal aborted when the view is no longer shown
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
 * The page around the views, and the function that shows the current route in it.
 * @param {View[]} views
 * @param {Member} member
 * @param {boolean} sandbox
 */
function frame(views, member, sandbox) {
  const theirs = views.filter((view) => view.roles.includes(member.role));
  allowed.paths = theirs.map((view) => view.path);
  const listed = theirs.filter(isListed);
  const tabs = listed.map((view) => link(hrefOf(view.path), view.title));
  const header = html(
    'header',
    {},
    html('div', { class: 'row' }, brand(), sandbox && html('span', { class: 'tag' }, 'Sandbox')),
    html('nav', { 'aria-label': 'Pages' }, tabs),
    html(
      'div',
      { class: 'row member' },
      html('span', {}, member.name, ' ', wideScreenAside(member.role)),
      button('Sign out', () => signOut()),
    ),
  );
  const main = html('main', { class: 'stack' });

  function show() {
    abortReads();
    /* Each role starts at the first view that it may see. */
    if (currentRoute().path === '/' && listed.length > 0) {
      history.replaceState(null, '', hrefOf(listed[0].path, currentRoute().query));
    }
    const { path, query } = currentRoute();
    const { view, id } = findView(views, path);
    const title = `${view?.title ?? 'Not found'} ${id}`.trim();
    const heading = html('h1', { tabindex: -1 }, title);
    document.title = `${title} · Barricade`;
    tabs.forEach((tab) => (tab.ariaCurrent = tab.hash === hrefOf(path) ? 'page' : null));
    fill(main, heading, contentOf(view, { member, sandbox, id, query, signal: readsSignal() }));
    heading.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  return { parts: [header, main], show };
}

/** @param {View[]} views */
export function start(views) {
  const announcement = announcer();
  let showRoute = () => {};

  async function enter() {
    const [member, info] = await Promise.all([get('/v1/staff/me'), get('/v1/info')]);
    Object.assign(currency, { code: info.currency, decimals: info.decimals });
    const { parts, show } = frame(views, member, info.sandbox);
    fill(document.body, parts, announcement);
    showRoute = show;
    show();
    return null;
  }

  /** @param {string} [failure] */
  function begin(failure) {
    abortReads();
    showRoute = () => {};
    if (currentToken() !== null) {
      const leave = button('Use another token', () => signOut());
      fill(document.body, html('main', { class: 'sign-in' }, brand(), asyncContent(enter), leave));
      return;
    }
    const submit = (/** @type {string} */ token) => {
      keepToken(token);
      begin();
    };
    document.title = 'Sign in · Barricade';
    fill(document.body, signInPage(submit, failure));
    document.querySelector('input')?.focus();
  }

  addEventListener('signout', (event) => begin(/** @type {CustomEvent} */ (event).detail));
  addEventListener('hashchange', () => {
    document.querySelector('dialog')?.close();
    return takeTokenFromLink() ? begin() : showRoute();
  });
  takeTokenFromLink();
  begin();
}
