/** @file The players' page in Firefox, against a phone in Chromium. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { launchFirefox, useBrowser } from './browser.js';
import { PlayerTab, TOUCH_PHONE } from './player-tab.js';
import { NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';

/**
 * Firefox 140 holds Playwright's own `eval` to the page's policy. The rest of the policy stands, and
 * the tests in Chromium run under all of it.
 */
function allowEval(page) {
  return page.route(
    (url) => url.pathname === '/',
    async (route) => {
      const response = await route.fetch();
      const headers = response.headers();
      const name = 'content-security-policy';
      headers[name] = headers[name].replace('script-src', "script-src 'unsafe-eval'");
      await route.fulfill({ response, headers });
    },
  );
}

describe('Firefox', () => {
  useBrowser();
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);

  it('plays a staked match by mouse and keyboard, through a reload', async (t) => {
    const firefox = await launchFirefox();
    const signIn = (options) => PlayerTab.signIn(t, sandbox.node, '/', options);
    // Its tab is closed first.
    const ada = await signIn({ browser: firefox, prepare: allowEval }).finally(() =>
      t.after(() => firefox.close()),
    );
    const bob = await signIn(TOUCH_PHONE);
    assert.match(await ada.page.evaluate(() => navigator.userAgent), /Gecko\/.* Firefox\//);
    await ada.press('Open a lobby');
    await ada.choose('Center Race');
    await ada.page.getByLabel('Stake in USD').fill('5');
    await ada.sees('9.20');
    await ada.press('Open the lobby');
    await bob.follow('Join');
    await bob.press('Join');
    await Promise.all([ada, bob].map((one) => one.press('Stake 5.00 USD and play')));
    await Promise.all([ada, bob].map((one) => one.shows('A on e1, B on e9')));
    const path = `/v1/matches/${await ada.player.seatedAt()}`;
    const { seats } = await ada.player.read(path);
    const [winner, loser] = seats[0].player_id === ada.player.id ? [ada, bob] : [bob, ada];

    const moves = 'a3h h6v e2 e8 e3 e7 e4 e6 e5'.split(' ');
    for (const [ply, move] of moves.entries()) {
      const mover = ply % 2 === 0 ? winner : loser;
      await (ply === 4 && ada.page.reload());
      if (mover === ada && ply >= 6) {
        await ada.mayMove();
        await ada.page.keyboard.press('ArrowUp');
        await ada.page.keyboard.press('Enter');
      } else {
        await mover.move(move);
      }
      await Promise.all([ada, bob].map((one) => one.hasMoves(ply + 1)));
    }

    await Promise.all([winner.sees('You won'), loser.sees('You lost')]);
    await Promise.all([winner.hasBalance('104.20'), loser.hasBalance('95.00')]);
    assert.deepEqual((await ada.player.read(path)).moves, moves);
  });
});
