/** @file From the first sign-in to the last withdrawal, by what the page shows and nothing else. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { postOk } from '../accounts/helpers.js';
import { RealMoneySandbox } from '../payments/real-money-sandbox.js';
import { insertPuzzles } from '../social/known-puzzles.js';
import { NO_INCIDENTS } from '../support/node.js';
import { Player } from '../support/player.js';
import { NO_TIMEOUTS } from '../support/sandbox.js';
import { open, useBrowser } from './browser.js';
import { BusyDev } from './busy-dev.js';
import { PlayerTab, TOUCH_PHONE } from './player-tab.js';
import { button } from './staff-tab.js';
import { StandIns } from './stand-ins.js';

async function deposit(own, button, amount) {
  await own.press(button);
  await own.page.getByLabel('Amount in USD').fill(amount);
  await own.press('Continue to payment');
}

async function withdraw(own, amount) {
  await own.press('Withdraw');
  await own.page.getByLabel('Amount in USD').fill(amount);
  await own.press('Withdraw');
}

/** The tab joins the lobby that it shows, and its host resigns. */
async function winAgainst(own, rival, { id }) {
  await rival.attach(id);
  await own.press('Join');
  await rival.socket.next('ready_check');
  rival.socket.send({ type: 'ready', id });
  await own.press('Stake 5.00\u00a0USD and play');
  await rival.socket.next('started');
  rival.socket.send({ type: 'resign', id });
  await own.sees('You won');
}

describe('the way in and out', () => {
  useBrowser();

  it('takes a new person through real money, with providers that follow the manual', async (t) => {
    const standIns = await StandIns.start(t);
    const real = await RealMoneySandbox.start(t, standIns.settings);
    const { node, issuer, finance } = real;
    standIns.barricade = `http://${node.address}`;
    await insertPuzzles(real.database);

    const rival = await real.player({ verified: false });
    const submit = (url, body) => fetch(url, { method: 'POST', body, redirect: 'manual' });
    await submit((await postOk(rival, '/v1/me/verification')).url, 'born=1980-01-01');
    await submit((await rival.post('/v1/deposits', { amount: 500 })).body.url);
    const lobby = await rival.host({ stake: 500 });

    const own = await PlayerTab.open(t, node, `/game/${lobby.id}`, TOUCH_PHONE);
    const referers = [];
    own.page.on('request', (request) => referers.push(request.headers().referer ?? ''));
    await own.press(`Sign in with ${new URL(issuer.url).host}`);
    await own.page.getByRole('textbox', { name: 'Name' }).fill('ada');
    await own.press('Create my account');
    await own.press('Accept the terms');
    await own.page.getByText('Accept our terms').waitFor({ state: 'detached' });
    await own.sees('Verify your identity to play for money.');
    assert.deepEqual(await own.page.locator('.notice button').allInnerTexts(), [
      'Verify',
      'Deposit',
    ]);
    await own.assertUsable();

    // A deposit is refused before anyone is charged, and the refusal leads on.
    await deposit(own, 'Deposit', '20');
    await own.page.getByRole('alert').getByText('Verify your identity').waitFor();
    own.tab.expectErrors(/status of 409/, /status of 403/);
    await own.assertUsable();
    await own.press('Verify');
    await own.page.getByLabel('Born').fill('1990-12-10');
    standIns.backlog = [];
    await own.press('Send my passport');
    await own.sees('Your identity is not confirmed yet.');
    await own.assertUsable();
    await standIns.backlog.pop()();
    await own.sees('Your identity is verified.');
    await own.assertUsable();

    await deposit(own, 'Make a deposit', '20');
    await own.press('Pay 20.00 USD');
    await own.sees('Your deposit of 20.00 USD has not arrived yet.');
    await own.assertUsable();
    await standIns.backlog.pop()();
    standIns.backlog = undefined;
    await own.sees('Your deposit of 20.00 USD has arrived.');
    await own.hasBalance('20.00');
    await own.assertUsable();

    await own.follow('Back to your game');
    await winAgainst(own, rival, lobby);
    await own.hasBalance('24.20');
    await own.follow('Wallet: 24.20 USD');
    await withdraw(own, '24.20');
    await own.hasRow('Withdrawals', /Being reviewed.*24\.20/);
    await own.hasBalance('0.00');
    const [order] = (await finance.read('/v1/staff/withdrawals')).items;
    assert.equal((await real.decideWithdrawal(order, true)).status, 200);
    await own.hasRow('Withdrawals', /Paid.*24\.20/);
    await own.assertUsable();

    assert.deepEqual(
      [...standIns.payouts.values()].map(({ amount, card }) => [amount, card]),
      [[2420, `card of ${order.player_id}`]],
    );
    const help = own.page.getByRole('link', { name: 'Help and support' });
    assert.equal(await help.getAttribute('href'), standIns.settings['support-url']);
    const { stdout, stderr } = node.child;
    const seen = [stdout, stderr, real.cluster.log, ...referers, ...standIns.referers].join();
    assert.equal(standIns.tokens.size, 4);
    standIns.tokens.forEach((token) => assert(!seen.includes(token.split('.')[2])));

    await own.visit('/cashier/i_1');
    await own.sees('There is no such page.');
    await own.page.goto('about:blank');
    await real.database.audit();
  });

  it('shows the same journey under `barricade dev`, with no provider', async (t) => {
    const dev = await new BusyDev().start({ ...NO_INCIDENTS, ...NO_TIMEOUTS });
    t.after(() => dev.stop());
    await insertPuzzles(dev.database);
    // By another name than the node's own, under which the tab would not be signed in.
    const address = dev.node.address.replace('127.0.0.1', 'localhost');
    const own = await PlayerTab.open(t, { address }, '/wallet');
    await own.page.getByLabel('Your name').fill('ada');
    await own.press('Sign in');
    await own.follow('ada');
    await own.sees('Verified');
    await own.assertUsable();
    await own.press('Verify again');
    await own.sees('Pretend identity check');
    await own.assertUsable();
    await own.press('Fail the check');
    await own.sees('Your identity is not confirmed yet.');
    await own.press('Verify');
    await own.page.getByLabel('Date of birth').fill(`${new Date().getFullYear() - 14}-01-01`);
    await own.press('Pass the check');
    await own.sees('You must be 18 to play for money.');
    await own.follow('ada');
    await own.press('Verify again');
    await own.page.getByLabel('Date of birth').fill('1990-12-10');
    await own.press('Pass the check');
    await own.follow('Find a game');

    await own.press('Find a match');
    await own.page.getByLabel('Stake in USD').fill('110');
    await deposit(own, 'Deposit', '7');
    await own.sees('Play-money cashier');
    await own.press('Cancel');
    await own.sees('Your deposit of 7.00 USD has not arrived yet.');
    await deposit(own, 'Deposit', '25');
    await own.sees('25.00 USD');
    await own.assertUsable();
    await own.press('Pay with play money');
    await own.sees('Your deposit of 25.00 USD has arrived.');
    await own.hasBalance('125.00');

    const rival = await Player.signIn(dev.node, 'grace');
    const lobby = await rival.host({ stake: 500 });
    await own.visit(`/game/${lobby.id}`);
    await winAgainst(own, rival, lobby);
    await own.follow('Wallet: 129.20 USD');
    await withdraw(own, '50');
    await own.hasRow('Withdrawals', /Paid.*50\.00/);
    await own.hasBalance('79.20');

    // The rest draws on the deposit, so it is held.
    await withdraw(own, '79.20');
    await own.hasRow('Withdrawals', /Being reviewed.*link for finance.*79\.20/);
    await own.assertUsable();
    const finance = await open(t, await dev.linkOf('finance'));
    await finance.shows('Overview');
    await finance.visit('/approvals', 'Approvals');
    await finance.decide(button(finance.page, 'Approve'), { Reason: 'Play money' });
    await own.hasRow('Withdrawals', /Paid.*79\.20/);
    await own.hasBalance('0.00');
    await Promise.all([own, finance].map(({ page }) => page.goto('about:blank')));
    await dev.command('ledger', 'audit');
  });
});
