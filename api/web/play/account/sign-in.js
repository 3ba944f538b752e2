/** @file What a visitor sees before signing in. */
import { messageOf, sendForJson } from '../../common/api.js';
import { aside, asyncContent, link, notice, row } from '../../common/components.js';
import { fill, html } from '../../common/dom.js';
import { announce, field, form } from '../../common/form.js';
import { currentRoute } from '../../common/route.js';
import { keepToken } from '../../common/session.js';
import { asyncButton, heading } from '../components.js';
import { openLobby } from '../lobby/setup.js';
import { illustration } from '../pages/rules.js';
import { state } from '../state.js';
import { issuerName, startSignIn, USERNAME } from './oidc.js';

const FIRST_GAME = { stake: 0, computers: [1], seat: 0 };
const SAMPLE = 'e2 e8 e3 e7 e4 d4h e6h f4h d4 c6h d6v b4v';

/** @param {() => Promise<void>} enter */
function byName(enter) {
  const errorBox = html('div');
  const atHome = currentRoute().path === '/';
  let toComputer = atHome;

  /** @param {Record<string, string>} values */
  async function submit({ username }) {
    try {
      const body = JSON.stringify({ username });
      keepToken((await sendForJson('/v1/sandbox/sign-in', { method: 'POST', body })).token);
      await enter();
    } catch (error) {
      fill(errorBox, notice('bad', messageOf(error)));
      return;
    }
    if (toComputer) {
      await openLobby(FIRST_GAME).catch((error) => announce(messageOf(error)));
    }
  }

  const value = `guest_${Math.floor(Math.random() * 900_000) + 100_000}`;
  return form(
    'stack',
    submit,
    field('Your name', { ...USERNAME, value, onfocus: ({ target }) => target.select() }),
    errorBox,
    row(
      atHome &&
        html(
          'button',
          { class: 'primary', onclick: () => (toComputer = true) },
          'Play the computer',
        ),
      html(
        'button',
        { class: !atHome && 'primary', onclick: () => (toComputer = false) },
        'Sign in',
      ),
    ),
    aside(
      'This is a sandbox, with play money. Each tab is its own player, so open a second one to play both sides.',
    ),
  );
}

/** @param {() => Promise<void>} enter */
export function landing(enter) {
  const { sandbox, issuers } = state.info;
  const invited = currentRoute().path.startsWith('/invite');
  const progress = html('div', { role: 'status' });
  /** @param {(typeof issuers)[number]} one */
  async function signInAt(one) {
    fill(progress, aside(`Contacting ${issuerName(one.issuer)}…`));
    await startSignIn(one, issuers.indexOf(one)).then(
      () => fill(progress),
      (error) => fill(progress, notice('bad', messageOf(error))),
    );
  }
  const buttons = issuers.map((one) =>
    asyncButton(`Sign in with ${issuerName(one.issuer)}`, () => signInAt(one), 'primary'),
  );
  return html(
    'div',
    { class: 'landing' },
    html(
      'div',
      { class: 'stack' },
      heading(invited ? 'You are invited to a game' : 'Race your pawn. Wall in theirs.'),
      html(
        'p',
        { class: 'lead' },
        'Each turn, take a step or place a wall. The first to the far side wins. ',
        link('#/rules', 'Learn it in a minute'),
      ),
      sandbox && byName(enter),
      buttons.length > 0 && [row(buttons), progress],
      !sandbox &&
        buttons.length === 0 &&
        notice('warn', 'Signing in is not set up on this server.'),
    ),
    asyncContent(() => illustration({ moves: SAMPLE }, { paths: true })),
  );
}
