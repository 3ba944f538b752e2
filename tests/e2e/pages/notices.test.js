/** @file The page tells a player what matters, wherever they are and whenever they come back. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { before, describe, it } from 'node:test';

import { HOUR_MS, lose, postOk } from '../accounts/helpers.js';
import { addStaff } from '../accounts/staff.js';
import { freeAddress, startHaproxy } from '../faults/haproxy.js';
import { insertPuzzles } from '../social/known-puzzles.js';
import { bodyOf } from '../support/rest.js';
import { NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';
import { useBrowser } from './browser.js';
import { PlayerTab, TOUCH_PHONE } from './player-tab.js';
import { seating } from './seating.js';

const bar = ({ page }) => page.locator('.activity');
const barSays = (own, text) => bar(own).getByText(text).waitFor();
const barEmpties = (own) => bar(own).locator('p').first().waitFor({ state: 'detached' });
const unseen = async (player) => (await player.read('/v1/me/notices')).results;

/** Headless tabs are always in view. */
const setHidden = ({ page }, hidden) =>
  page.evaluate((value) => {
    const { document, Event } = globalThis;
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);

async function invite(host) {
  await host.press('Invite a friend');
  await host.page.getByLabel('Stake in USD').fill('5');
  await host.press('Get the link');
  return host.page.getByLabel('Send this link').inputValue();
}

describe('being told, on the page', () => {
  useBrowser();
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const { duel } = seating(sandbox);
  const signIn = (t, place = '/', options = {}) =>
    PlayerTab.signIn(t, sandbox.node, place, options);
  before(() => insertPuzzles(sandbox.database));

  it('tells of a game that ended while away, with the money, on any device and once', async (t) => {
    const match = await sandbox.match({ stake: 500 });
    await match.resign(0);
    const [loser, winner] = match.seats.map(({ username }) => username);
    const phone = await signIn(t, '/leaders', { username: loser, ...TOUCH_PHONE });
    const desktop = await signIn(t, '/leaders', { username: loser });
    const words = `You lost your game with ${winner}. You resigned. Your stake of 5.00 USD is lost.`;
    await Promise.all([phone, desktop].map((one) => barSays(one, words)));
    await phone.assertUsable();
    await phone.press('Dismiss');
    await barEmpties(desktop);
    assert.deepEqual(await unseen(phone.player), []);

    const rival = await signIn(t, '/leaders', { username: winner });
    await barSays(
      rival,
      `You won your game with ${loser}. ${loser} resigned. You were paid 9.20 USD.`,
    );
    await rival.follow('See the game');
    await until('it to count as seen', async () => (await unseen(rival.player)).length === 0);
  });

  it('has the clock on other pages, says "You", and brings a rematch there', async (t) => {
    const { own, rival, id, at } = await duel(t, { stake: 500 });
    await own.visit('/leaders');
    await barSays(own, 'It is your move.');
    assert.match(await bar(own).getByRole('timer').innerText(), /^(1:00:00|5\d:\d\d)$/);
    await own.follow('Go to it');
    await own.move(at('e2'));
    await own.page
      .getByRole('log', { name: 'Commentary' })
      .getByText('You moved to e')
      .waitFor({ state: 'attached' });
    await own.press('Resign');
    await own.press('Resign');
    await own.page.locator('.notices').getByText('You resigned.').waitFor();
    await until('it to count as seen', async () => (await unseen(own.player)).length === 0);

    await own.visit('/leaders');
    const offer = `${rival.username} offers a rematch: 5.00 USD · Classic`;
    const ask = () => postOk(rival, `/v1/matches/${id}/rematch`);
    await ask();
    await barSays(own, offer);
    await postOk(rival, `/v1/matches/${id}/rematch/decline`);
    await barEmpties(own);
    await ask();
    await own.page.reload();
    await barSays(own, offer);
    await own.press('Accept');
    await own.sees('Ready?');
  });

  it('does not count a result as seen on a screen that nobody looks at', async (t) => {
    const { own, rival, id } = await duel(t, { stake: 500 });
    await setHidden(own, true);
    const read = own.page.waitForResponse('**/v1/me/notices');
    rival.socket.send({ type: 'resign', id });
    await read;
    await own.sees('You won');
    assert.equal((await unseen(own.player)).length, 1);
    await setHidden(own, false);
    await until('it to count as seen', async () => (await unseen(own.player)).length === 0);
  });

  it('keeps an invitation for a host who has gone to send it, and calls them', async (t) => {
    const host = await signIn(t, '/', TOUCH_PHONE);
    const link = await invite(host);
    await setHidden(host, true);
    const friend = await signIn(t, `${link.split('#')[1]}.`, TOUCH_PHONE);
    await friend.press('Join');
    await friend.sees(`${host.player.username} is away, and has been called.`);
    await friend.assertUsable();
    await barSays(host, `${friend.player.username} has joined your game`);
    assert.equal(await host.page.title(), `${friend.player.username} is waiting · Barricade`);

    await setHidden(host, false);
    await Promise.all([host, friend].map((one) => one.press('Stake 5.00 USD and play')));
    await Promise.all([host, friend].map((one) => one.shows('A on e1, B on e9')));
    await barEmpties(host);
  });

  it('tells both when the host has stayed away too long', async (t) => {
    const host = await signIn(t);
    const link = await invite(host);
    await setHidden(host, true);
    const friend = await signIn(t, link.split('#')[1]);
    await friend.press('Join');
    await friend.sees('is away, and has been called.');
    await host.player.leave({ id: await host.player.seatedAt() });
    await friend.sees(`${host.player.username} did not come back.`);
    await setHidden(host, false);
    await host.sees('Your invitation has ended');
    await barEmpties(host);
  });

  it('takes a code or either kind of link, as messages have them', async (t) => {
    const [ada, bob] = await sandbox.players(2);
    const [open, { code, invite_url }] = [
      await ada.host(),
      await bob.host({ stake: 0, private: true }),
    ];
    const own = await signIn(t);
    for (const [text, host] of [
      [`http://${sandbox.node.address}/#/game/${open.id}`, ada],
      [`Join me (http://${sandbox.node.address}/#/game/${open.id}).`, ada],
      [`${invite_url}.`, bob],
      [`Here: ${invite_url}/ see you!`, bob],
      [`“${code.slice(0, 5)}–${code.slice(5).toLowerCase()}”.`, bob],
    ]) {
      await own.press('Enter a code');
      await own.page.getByLabel('The code').fill(text);
      await own.press('Find the game');
      await own.sees(`Play with ${host.username}`);
      await own.follow('Back to the lobby');
    }
    await ada.leave(open);
  });

  it('opens an invitation signed in, behind the shipped HAProxy', async (t) => {
    const address = await freeAddress();
    const node = await sandbox.addNode({ 'public-url': `http://${address}/node/a` });
    const proxy = await startHaproxy(t, address, [node, node]);
    const host = await sandbox.player({ node: proxy });
    const { code, invite_url } = await host.host({ stake: 0, private: true });
    assert.equal(invite_url, `http://${address}/#/invite/${code}`);
    const { url } = bodyOf(await host.post('/v1/deposits', { amount: 500 }), 201);
    assert(url.startsWith(`http://${address}/#/cashier`), url);

    const friend = await PlayerTab.signIn(t, proxy, '/leaders');
    for (const link of [invite_url, `http://${address}/node/a/#/invite/${code}`]) {
      await friend.visit('/rules');
      await friend.page.goto(link);
      await friend.sees(`Play with ${host.username}`);
    }
    await friend.page.goto('about:blank');
  });

  it('gives the ready check to the tab that searched, or else to another', async (t) => {
    const searching = await signIn(t);
    const { username } = searching.player;
    const idle = await signIn(t, '/leaders', { username });
    const rival = await sandbox.player();
    await rival.connect();
    await searching.press('Free Rated');
    await barSays(searching, 'Finding an opponent');
    bodyOf(await rival.post('/v1/queue', { stake: 0 }), 202);
    await barSays(idle, 'Your game is open in another tab.');
    await searching.sees('Ready?');
    assert.match(idle.page.url(), /leaders$/);

    await searching.page.goto('about:blank');
    await idle.sees('Ready?');
    await idle.press('Leave');
    bodyOf(await rival.request('DELETE', '/v1/queue'));
  });

  it('counts the others who wait, as they come and go, and ends a search in every tab', async (t) => {
    const own = await signIn(t);
    const other = await sandbox.player();
    const tile = (name) => own.page.getByRole('button', { name, exact: true }).waitFor();
    await own.press('Free Rated');
    await barSays(own, 'Finding an opponent');
    await other.connect();
    bodyOf(await other.post('/v1/queue', { stake: 100 }), 202);
    await tile('1.00 1 waiting');
    await tile('Free Rated');
    for (const player of [other, own.player]) {
      bodyOf(await player.request('DELETE', '/v1/queue'));
    }
    await barEmpties(own);
    await setHidden(own, false);
    await tile('1.00 USD');
  });

  it('stops waiting for a tournament game when the tournament is over', async (t) => {
    const plan = { name: 'Blitz', duration_ms: HOUR_MS, reason: 'Trying' };
    const { id } = await postOk(await addStaff(sandbox, 'ops'), '/v1/staff/arenas', plan);
    await until('it to open', () => sandbox.database.value('(select opened from arenas)'));
    const own = await signIn(t, `/arena/${id}`);
    await own.press('Join');
    await barSays(own, 'Waiting for your next tournament game.');
    await own.visit('/leaders');
    await sandbox.database.run('update arenas set ends_at = now()');
    await barSays(own, 'The tournament is over.');
  });

  it('charts the rating from 1000, and shows a limit on one stake as the budget', async (t) => {
    const [player, rival] = await sandbox.players(2);
    await lose(player, rival);
    await postOk(player, '/v1/me/budgets', { stake: 200 });
    const own = await signIn(t, `/player/${player.id}`, { username: player.username });
    await own.sees('From 1000 to 984. Lowest 984, highest 1000.');
    await own.follow('Play');
    await own.press('5.00 USD');
    await own.sees('Your own budgets allow a stake of 2.00 at most');
    assert.equal(await own.fact('Budget left'), '2.00 a game');
  });

  it('says so when the issuer hangs, at any step', async (t) => {
    let hangsAt;
    const issuer = http.createServer(({ url }, response) => {
      const { pathname, searchParams } = new URL(url, origin);
      response.setHeader('access-control-allow-origin', '*');
      if (pathname.endsWith(hangsAt)) {
        return;
      }
      if (pathname === '/auth') {
        const location = `${searchParams.get('redirect_uri')}?code=c&state=${searchParams.get('state')}`;
        response.writeHead(302, { location }).end();
      } else {
        response.end(
          JSON.stringify({
            authorization_endpoint: `${origin}/auth`,
            token_endpoint: `${origin}/token`,
          }),
        );
      }
    });
    await once(issuer.listen(0, '127.0.0.1'), 'listening');
    t.after(() => {
      issuer.close();
      issuer.closeAllConnections();
    });
    const origin = `http://127.0.0.1:${issuer.address().port}`;
    const node = await sandbox.addNode({ 'oidc-issuers': `${origin}=web` });

    // Playwright cannot look into a page that is leaving, so the page reports what it says.
    let said;
    async function prepare(page) {
      page.on('console', (message) => (said ||= message.text() === 'told'));
      await page.addInitScript(() => {
        const { document, MutationObserver } = globalThis;
        const [after, timeout] = [setTimeout, AbortSignal.timeout];
        const shortened = (ms) => (ms === 10_000 ? 1500 : ms);
        globalThis.setTimeout = (act, ms, ...rest) => after(act, shortened(ms), ...rest);
        AbortSignal.timeout = (ms) => timeout.call(AbortSignal, shortened(ms));
        const report = () =>
          /service did not answer/.test(document.body?.textContent) && console.log('told');
        new MutationObserver(report).observe(document, { childList: true, subtree: true });
      });
    }
    for (hangsAt of ['/openid-configuration', '/auth', '/token']) {
      said = false;
      const { page } = await PlayerTab.open(t, node, '/', { prepare });
      await page.getByRole('button', { name: 'Sign in with' }).click({ noWaitAfter: true });
      await until(`word of the hang at ${hangsAt}`, () => said);
      await page.close();
    }
  });
});
