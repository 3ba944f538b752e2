/** @file The header. */
import { link } from '../common/components.js';
import { html, refill } from '../common/dom.js';
import { moneyWithCode } from '../common/money.js';
import { activityBar } from './activity.js';
import { screenReaderText } from './components.js';
import { isSignedIn, listen, state } from './state.js';

const TABS = {
  '': 'Play',
  puzzle: 'Puzzles',
  watch: 'Watch',
  arenas: 'Tournaments',
  leaders: 'Leaders',
  rules: 'Rules',
};

function account() {
  const { me, wallet } = state;
  const balance = [screenReaderText('Wallet: '), moneyWithCode(wallet.available)];
  return [
    html('a', { href: '#/wallet', class: 'balance' }, balance),
    link(`#/player/${me.id}`, me.username),
  ];
}

export function pageHeader() {
  const links = Object.entries(TABS).map(([name, text]) => link(`#/${name}`, text));
  const member = html('div', { class: 'row member' });
  const tag = html('span');
  const bar = activityBar();
  const brand = [html('img', { src: 'icon.svg', alt: '' }), 'Barricade'];

  function update() {
    const { me, wallet, info } = state;
    refill(tag, info.sandbox, () => info.sandbox && html('span', { class: 'tag' }, 'Play money'));
    const reads = location.hash === '#/rules';
    refill(member, [me.id, wallet.available, reads], () =>
      isSignedIn() ? account() : reads && link('#/', 'Sign in'),
    );
    bar.update();
  }
  listen(update);

  return {
    header: html(
      'header',
      {},
      html('div', { class: 'row masthead' }, html('a', { href: '#/', class: 'brand' }, brand), tag),
      html('nav', { 'aria-label': 'Pages' }, links),
      member,
      bar.element,
    ),
    /** @param {string} [name] */
    markTab(name) {
      links.forEach((one) => (one.ariaCurrent = one.hash === `#/${name}` ? 'page' : null));
      update();
    },
  };
}
