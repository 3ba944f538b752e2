/** @file The players' page away from the board: getting in, finding games, puzzles and money. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { Issuer } from '../accounts/issuer.js';
import { addStaff } from '../accounts/staff.js';
import { postOk, HOUR_MS, lose } from '../accounts/helpers.js';
import { useBrowser } from './browser.js';
import { PlayerTab, TOUCH_PHONE } from './player-tab.js';
import { rightMove, insertPuzzles, wrongMove } from '../social/known-puzzles.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const GOOGLE = 'https://accounts.google.com';

describe("the players' page", () => {
  useBrowser();
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const signIn = (t, place = '/', options = {}) =>
    PlayerTab.signIn(t, sandbox.node, place, options);
  let arena;

  before(async () => {
    await insertPuzzles(sandbox.database);
    const plan = { name: '<b>Blitz</b>', duration_ms: HOUR_MS, reason: 'Trying' };
    arena = await postOk(await addStaff(sandbox, 'ops'), '/v1/staff/arenas', plan);
  });

  async function resign(own) {
    await own.press('Resign');
    await own.press('Resign');
    await own.sees('You lost');
  }

  it('has a newcomer playing the computer after one click, with nothing from elsewhere', async (t) => {
    const own = await PlayerTab.open(t, sandbox.node);
    const hosts = new Set();
    own.page.on('request', (request) => hosts.add(new URL(request.url()).host));
    const policy = (await own.page.reload()).headers()['content-security-policy'];
    assert.match(policy, /^default-src 'none'; script-src 'self'; style-src 'self';/);
    assert.match(policy, /trusted-types 'none'; connect-src 'self' wss: ws:$/);
    await own.assertUsable();

    await own.press('Play the computer');
    await own.move('e2');
    await own.hasMoves(2);
    await own.page.keyboard.press('u');
    await own.shows('A on e1, B on e9');
    assert.deepEqual([...hosts], [sandbox.node.address]);

    const second = await own.page.context().newPage();
    await second.goto(`http://${sandbox.node.address}/`);
    await second.getByLabel('Your name').waitFor();
  });

  it('finds a match, and a rematch once both agree', async (t) => {
    const [ada, bob] = await Promise.all([signIn(t), signIn(t)]);
    await ada.press('Free Rated');
    await ada.press('Cancel');
    await until('the ticket to go', async () => !(await ada.player.read('/v1/queue')).ticket);

    await ada.press('Free Rated');
    await ada.visit('/leaders');
    await bob.press('Find a match');
    await bob.press('Find an opponent');
    await ada.sees('Shown at the start');
    assert.equal(await ada.page.getByText(bob.player.username).count(), 0);
    await Promise.all([ada, bob].map((one) => one.press('I am ready')));
    await ada.sees(bob.player.username);
    await resign(ada);
    await ada.press('Rematch');
    await bob.press('Decline');
    await ada.follow('Back to the last game');
    await ada.sees('The rematch was declined.');
    await bob.press('Rematch');
    await ada.press('Accept');
    await Promise.all([ada, bob].map((one) => one.press('I am ready')));
    await Promise.all([ada, bob].map((one) => one.shows('A on e1, B on e9')));
  });

  it('keeps a decline on show when an older answer about the rematch comes after it', async (t) => {
    const [ada, bob] = await Promise.all([signIn(t), signIn(t)]);
    await Promise.all([ada, bob].map((one) => one.press('Free Rated')));
    await Promise.all([ada, bob].map((one) => one.press('I am ready')));
    await resign(ada);
    const ended = ada.page.url();
    await ada.press('Rematch');
    await ada.page.waitForURL((url) => url.href !== ended);

    let held;
    await ada.page.route('**/rematch', async (route) => {
      held = { route, response: await route.fetch() };
    });
    await ada.page.goto(ended);
    await until('the answer from before the decline', () => held);
    await bob.press('Decline');
    await ada.sees('The rematch was declined.');

    const arrived = ada.page.waitForEvent('requestfinished', (one) => /rematch$/.test(one.url()));
    await held.route.fulfill({ response: held.response });
    await arrived;
    await ada.page.evaluate(() => fetch('/v1/info').then((reply) => reply.text()));
    assert.equal(await ada.page.getByText('The rematch was declined.').count(), 1);
  });

  it('takes a friend in by a link or a code', async (t) => {
    const host = await signIn(t);
    await host.press('Invite a friend');
    await host.press('Get the link');
    const link = await host.page.getByLabel('Send this link').inputValue();
    const friend = await signIn(t, link.split('#')[1]);
    await friend.sees(`Play with ${host.player.username}`);

    await friend.follow('Back to the lobby');
    await friend.press('Enter a code');
    await friend.page
      .getByLabel('The code')
      .fill((await host.page.locator('.code').innerText()).toLowerCase());
    await friend.press('Find the game');
    await friend.press('Join');
    await host.sees('Ready?');
    await friend.press('Leave');
    await host.sees('Waiting for players');
  });

  it('plays a tournament game, and shows the standings live', async (t) => {
    const place = `/arena/${arena.id}`;
    const [ada, bob] = await Promise.all([signIn(t, place), signIn(t, place)]);
    await Promise.all([ada, bob].map((one) => one.press('Join')));
    await Promise.all([ada, bob].map((one) => one.press('I am ready')));
    await bob.board.waitFor();
    await bob.visit(place);
    await bob.press('Pause');
    await resign(ada);
    await bob.page
      .getByRole('row', { name: new RegExp(`^1 ${bob.player.username} paused 2 2`) })
      .waitFor();
    await postOk(ada.player, `/v1/arenas/${arena.id}/leave`);
  });

  it('solves the daily puzzle, and runs a Rush through a reload', async (t) => {
    const own = await signIn(t, '/puzzle');
    const puzzle = async (path) => (await own.player.read(`/v1/puzzles/${path}`)).puzzle;
    async function solve(path) {
      for (let left = (await puzzle(path)).moves_left; left > 0; left--) {
        const { move } = rightMove(await puzzle(path));
        await Promise.all([own.page.waitForResponse(/\/moves$/), own.move(move)]);
      }
    }
    await own.move(wrongMove(await puzzle('daily')).move);
    await own.sees('That does not win in time.');
    await solve('daily');
    await own.sees('Solved!');
    assert.deepEqual([await own.fact('Streak'), await own.fact('Mistakes today')], ['1 day', '1']);

    await own.follow('Puzzle Rush');
    await own.press('Start');
    await own.mayMove();
    await solve('rush');
    await own.sees('Solved! Next one.');
    await own.page.reload();
    assert.equal(await own.fact('Solved'), '1');
    await own.assertUsable();
    await own.press('Stop');
    await own.sees('You stopped: 1 puzzle solved');
  });

  it('shows the budget left and each reason against a stake, and withdraws and excludes', async (t) => {
    const own = await signIn(t, '/limits');
    await own.page.getByLabel('Loss in 7 days').fill('7.50');
    await own.press('Save limits');
    await own.sees('7.50 left.');
    await own.follow('Play');
    await own.press('Find a match');
    await own.page.getByLabel('Stake in USD').fill('150');
    await own.sees('You have 100.00 available and the stake is 150.00.');
    await own.sees('Your own budgets allow a stake of 7.50 at most');
    assert.equal(await own.fact('Budget left'), '7.50');
    assert(await own.page.getByRole('button', { name: 'Find an opponent' }).isDisabled());
    await own.assertUsable();
    await own.page.getByLabel('Stake in USD').fill('1,5');
    await own.sees('Write the amount like 2.50');
    await own.page.getByLabel('Stake in USD').fill('150');
    await own.follow('See your limits');
    await own.follow('Wallet');

    await own.press('Withdraw');
    await own.page.getByLabel('Amount in USD').fill('12.34');
    await own.press('Withdraw');
    await own.page.getByRole('row', { name: /Withdrawal.*−12.34 87.66/ }).waitFor();
    await own.follow('Limits and breaks');
    await own.press('Exclude myself');
    await own.page.getByLabel('For how many months').fill('6');
    await own.press('Start the break');
    await own.sees('You are self-excluded until');
    await own.follow('Play');
    await own.sees('You have excluded yourself.');
    await own.follow(own.player.username);
    await own.press('Sign out');
    await own.page.getByLabel('Your name').waitFor();
  });

  for (const [screen, options] of Object.entries({
    'a light desktop': {},
    'a dark phone': { ...TOUCH_PHONE, colorScheme: 'dark' },
  })) {
    it(`has no serious axe-core finding on ${screen}`, async (t) => {
      const username = `W${'w'.repeat(18)}${screen.length % 10}`;
      const [player, rival] = [await sandbox.player({ username }), await sandbox.player()];
      await lose(player, rival);
      const match = await lose(rival, player);
      await rival.host({ stake: 500, mode: 'shifting', clock: '10m' });
      const own = await signIn(t, '/arenas', { username, ...options });
      const pages = [
        '',
        'puzzle',
        'rush',
        'watch',
        'arenas',
        'leaders',
        'wallet',
        'limits',
        'rules',
      ];
      for (const page of [
        ...pages,
        `arena/${arena.id}`,
        `player/${player.id}`,
        `game/${match.id}`,
      ]) {
        await own.visit(`/${page}`);
        await own.assertUsable();
      }
    });
  }

  describe('for real money', () => {
    async function startRealMoney(t) {
      const issuer = await Issuer.start();
      t.after(() => issuer.stop());
      const settings = { sandbox: 'off', regions: 'GB', 'oidc-issuers': issuer.listing };
      const real = await Sandbox.start(t, { ...settings, 'google-client-ids': 'web' });
      await insertPuzzles(real.database);
      return { issuer, node: real.node };
    }

    it('signs in at an issuer, takes a name and the terms, and stays signed in', async (t) => {
      const { issuer, node } = await startRealMoney(t);
      const own = await PlayerTab.open(t, node);
      await own.press(`Sign in with ${new URL(issuer.url).host}`);
      await own.page.getByRole('textbox', { name: 'Name' }).fill('ada');
      await own.press('Create my account');
      await own.press('Accept the terms');
      await own.page.locator('.notice').waitFor({ state: 'detached' });
      own.tab.expectErrors(/status of 409/);
      await own.page.reload();
      await own.press('5.00 USD');
      await own.sees('Verify your identity to play for money.');
      assert.equal(own.page.url(), `http://${node.address}/#/`);
      await own.page.goto('about:blank');
    });

    /** Plays Google, with tokens that the node can check at the local issuer. */
    async function openWithGoogle(t) {
      const { issuer, node } = await startRealMoney(t);
      const own = await PlayerTab.open(t, node);
      const google = { forged: {}, tokens: [] };
      await own.page.route(`${GOOGLE}/**`, async (route) => {
        const asked = Object.fromEntries(new URL(route.request().url()).searchParams);
        if (!asked.state) {
          const json = { authorization_endpoint: `${GOOGLE}/auth` };
          return route.fulfill({ json, headers: { 'access-control-allow-origin': '*' } });
        }
        assert.deepEqual([asked.response_type, asked.client_id], ['id_token', 'web']);
        assert.equal(asked.scope, 'openid email');
        const { state, nonce } = { ...asked, ...google.forged };
        const token = await issuer.token({ sub: 'grace', nonce });
        google.tokens.push(token);
        if (asked.response_mode !== 'form_post') {
          const location = `${asked.redirect_uri}#state=${state}&id_token=${token}`;
          return route.fulfill({ status: 302, headers: { location } });
        }
        const body = `<form method="post" action="${asked.redirect_uri}">
          <input name="state" value="${state}"><input name="id_token" value="${token}">
          </form><script>document.forms[0].submit()</script>`;
        return route.fulfill({ contentType: 'text/html', body });
      });
      return { own, google, issuer, node };
    }

    it("takes Google's answer only with our state and nonce, and never in an address", async (t) => {
      const { own, google, issuer, node } = await openWithGoogle(t);
      await issuer.player(node, { sub: 'grace', username: 'grace' });
      const visited = [];
      own.page.on('framenavigated', (frame) => visited.push(frame.url()));
      for (const [forged, answer] of [
        [{ state: 'other' }, 'The sign-in was not completed.'],
        [{ nonce: 'other' }, 'That sign-in was meant for someone else.'],
        [{}, 'grace'],
      ]) {
        google.forged = forged;
        await own.press('Sign in with Google');
        await own.sees(answer);
      }
      const kept = visited.join() + (await own.page.content());
      assert(google.tokens.every((token) => !kept.includes(token)));
      assert.equal((await own.page.reload()).request().method(), 'GET');
      await own.sees('grace');
      await own.page.goto('about:blank');
    });

    it('leads back to signing in when the reply to a sign-in is lost', async (t) => {
      const { own } = await openWithGoogle(t);
      const loseReply = () =>
        own.page.route('**/v1/sign-in', (route) => route.fetch().then(() => route.abort()), {
          times: 1,
        });
      await own.press('Sign in with Google');
      await own.page.getByRole('textbox', { name: 'Name' }).fill('grace');
      await loseReply();
      await own.press('Create my account');
      await own.sees('The server did not answer in full.');
      await own.press('Create my account');
      await own.sees('You are not signed in yet. Please sign in again.');

      await loseReply();
      await own.press('Sign in with Google');
      await own.sees('Check your connection. You are not signed in yet. Please sign in again.');
      await own.press('Sign in with Google');
      await own.sees('grace');
      own.tab.expectErrors(/status of 409/, /ERR_FAILED/, /status of 401/, /ERR_FAILED/);
      await own.page.goto('about:blank');
    });
  });
});
