/** @file The page follows the player's money, and a lost reply never doubles a withdrawal. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { before, describe, it } from 'node:test';

import { postOk } from '../accounts/helpers.js';
import { deliver as deliverVerdict, revoked, verify } from '../accounts/provider.js';
import { chargeback, paid, refunded } from '../payments/events.js';
import { RealMoneySandbox } from '../payments/real-money-sandbox.js';
import { insertPuzzles } from '../social/known-puzzles.js';
import { Match } from '../support/match.js';
import { until } from '../support/wait.js';
import { SERVER_GONE, useBrowser } from './browser.js';
import { PlayerTab } from './player-tab.js';

describe('the wallet', () => {
  useBrowser();
  const sandbox = RealMoneySandbox.forSuite({
    'deposit-url': 'http://127.0.0.1/cashier',
    'verify-url': 'http://127.0.0.1/identity',
    'support-url': 'mailto:help@barricade.test',
  });
  /** The tabs' node, where nothing else happens. */
  let other;

  before(async () => {
    const url = `${sandbox.database.url}&application_name=tabs`;
    other = await sandbox.addNode({ 'database-url': url });
    await insertPuzzles(sandbox.database);
  });

  async function tabOf(t, player, place, node = other) {
    const keep = (token) => globalThis.localStorage.setItem('barricade.token/', token);
    const prepare = (page) => page.addInitScript(keep, player.token);
    const own = await PlayerTab.open(t, node, place, { prepare });
    await own.page.locator('.balance').waitFor();
    await own.settled();
    return own;
  }

  const hasFact = (own, name, value) => until(value, async () => (await own.fact(name)) === value);

  it('changes in the stake dialog and the ready check, as does verification', async (t) => {
    const [player, rival] = [await sandbox.player(), await sandbox.player({ funds: 500 })];
    await deliverVerdict(sandbox.node, revoked(player));
    const own = await tabOf(t, player, '/');
    await own.press('Open a lobby');
    await own.page.getByLabel('Stake in USD').fill('5');
    await own.sees('You have 0.00 available');
    const remedy = (name) => own.page.getByRole('dialog').getByRole('button', { name });
    await remedy('Deposit').waitFor();
    await remedy('Verify').waitFor();
    await own.assertUsable();
    await verify(player);
    await remedy('Verify').waitFor({ state: 'detached' });
    await sandbox.deposit(player, 700);
    await hasFact(own, 'Your balance', '7.00');

    await own.press('Open the lobby');
    await own.sees('Waiting for players');
    await rival.join({ id: await player.seatedAt() });
    await own.sees('Ready?');
    await sandbox.deposit(player, 100);
    await hasFact(own, 'Your balance', '8.00');
    await own.hasBalance('8.00');
  });

  it('follows a match that is played on another device and node', async (t) => {
    const players = [await sandbox.player({ funds: 900 }), await sandbox.player({ funds: 500 })];
    const own = await tabOf(t, players[0], '/wallet');
    const match = await Match.start(players, { stake: 500 });
    await own.hasBalance('4.00');
    await own.hasRow('History', /Stake.*−5\.00 4\.00/);
    await match.resign(match.seats.indexOf(players[1]));
    await own.hasBalance('13.20');
    await own.hasRow('History', /Payout.*9\.20 13\.20/);
  });

  it('catches up after a missed notification, and after a failed read', async (t) => {
    const player = await sandbox.player({ funds: 100 });
    const own = await tabOf(t, player, '/wallet');
    // Its connections are cut while it stands still, so it never hears of the deposit.
    other.signal('SIGSTOP');
    await sandbox.database.run(`select pg_terminate_backend(pid, 60000) from pg_stat_activity
                                where application_name = 'tabs'`);
    await sandbox.deposit(player, 200).finally(() => other.signal('SIGCONT'));
    await own.hasBalance('3.00');

    await own.page.route('**/v1/queue', (route) => route.abort(), { times: 1 });
    await sandbox.deposit(player, 100);
    await own.hasBalance('4.00');
    await own.hasRow('History', /Deposit.*1\.00 4\.00/);
    own.tab.forgetErrors(/ERR_FAILED|status of 503/);
  });

  it('catches up after its requests were cut, at whatever point', async (t) => {
    const [host, port] = other.address.split(':');
    const pass = (client) => {
      const server = net.connect(port, host).on('error', () => client.destroy());
      client.on('close', () => server.destroy());
      client.pipe(server).pipe(client);
    };
    const answer = (text) => (client) => client.once('data', () => client.end(text));
    const clients = [];
    let serve = pass;
    const proxy = net.createServer((client) => {
      clients.push(client.on('error', () => {}));
      serve(client);
    });
    await once(proxy.listen(0, host), 'listening');
    t.after(() => proxy.close());
    const player = await sandbox.player({ funds: 100 });
    const own = await tabOf(t, player, '/wallet', { address: `${host}:${proxy.address().port}` });

    for (const [cut, named] of [
      [(client) => client.resetAndDestroy(), /CONNECTION_RESET|SOCKET_NOT_CONNECTED/],
      [answer(''), /EMPTY_RESPONSE/],
      [answer('HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{'), /CONTENT_LENGTH_MISMATCH/],
    ]) {
      serve = cut;
      clients.splice(0).forEach((client) => client.destroy());
      await own.visit('/rules');
      await own.visit('/wallet');
      await until(String(named), () => own.tab.errors.some((error) => named.test(error)));
    }
    serve = pass;
    await sandbox.deposit(player, 200);
    await own.hasBalance('3.00');
    await own.hasRow('History', /Deposit.*2\.00 3\.00/);
    own.tab.forgetErrors(SERVER_GONE);
    // A socket's handshake may have met the reply that was cut short.
    own.tab.forgetErrors(/Unexpected response code: 200/);
  });

  it('shows a deposit in suspense, with why and how it comes back', async (t) => {
    const player = await sandbox.player();
    await postOk(player, '/v1/me/budgets', { deposit_day: 1000 });
    const own = await tabOf(t, player, '/wallet?from=deposit');
    await own.press('Deposit');
    await own.page.getByLabel('Amount in USD').fill('10.01');
    await own.press('Continue to payment');
    await own.sees('Your own budgets allow a deposit of 10.00 at most');
    own.tab.expectErrors(/status of 403/);
    await own.press('Cancel');

    const event = await sandbox.deposit(player, 1500, 'suspense');
    await own.sees('Your deposit of 15.00 USD: not credited.');
    await own.hasRow('Deposits', /Not credited.*own deposit limit.*will refund.*support 15\.00/);
    await own.assertUsable();
    const order = await sandbox.refund(event);
    await own.hasRow('Deposits', /Being refunded.*on its way back/);
    await sandbox.deliver(paid(order));
    await own.hasRow('Deposits', /Refunded.*went back/);
  });

  it('allows for a debt, and leads to support', async (t) => {
    const [player, rival] = [
      await sandbox.player({ funds: 600 }),
      await sandbox.player({ funds: 500 }),
    ];
    const match = await Match.start([player, rival], { stake: 500 });
    await sandbox.deliver(chargeback(player.funding, 400));
    await match.resign(match.seats.indexOf(rival));
    const own = await tabOf(t, player, '/wallet');
    await own.hasRow('Deposits', /Charged back.*4\.00 of it was taken back/);
    const help = own.page.locator('.notice', { hasText: 'suspended' }).getByRole('link');
    assert.equal(await help.getAttribute('href'), 'mailto:help@barricade.test');
    await own.press('Withdraw');
    await own.page.getByLabel('Amount in USD').fill('6.21');
    await own.press('Withdraw');
    await own.page.getByRole('alert').getByText('up to 6.20 USD, since you owe 3.00.').waitFor();
    await own.assertUsable();
    await own.page.getByLabel('Amount in USD').fill('6.20');
    await own.press('Withdraw');
    await own.hasBalance('3.00');
  });

  it("follows what happens to the person's other account", async (t) => {
    const [player, twin] = await sandbox.players(2, { funds: 500 });
    await verify(player, { person_id: player.id });
    await verify(twin, { person_id: player.id });
    await postOk(twin, '/v1/withdrawals', { amount: 500 });
    const own = await tabOf(t, player, '/wallet');
    await sandbox.deliver(refunded(twin.funding, 100));
    await own.tab.figure('Owed').getByText('1.00').waitFor();
    await sandbox.deliver(chargeback(twin.funding, 100));
    await own.sees('Your account is suspended.');
    await own.tab.figure('Owed').getByText('2.00').waitFor();
    await own.assertUsable();
  });

  it('withdraws once, however a lost try is followed up', async (t) => {
    const player = await sandbox.player({ funds: 1000 });
    const own = await tabOf(t, player, '/wallet');
    const amounts = async () =>
      (await player.read('/v1/withdrawals')).items.map(({ amount }) => amount).reverse();
    const field = own.page.getByLabel('Amount in USD');
    async function tryAndLose(amount, { arrives }) {
      const lose = async (route) => (arrives && (await route.fetch()), route.abort());
      const isPost = (route) => route.request().method() === 'POST';
      await own.page.route('**/v1/withdrawals', (route) =>
        isPost(route) ? lose(route) : route.continue(),
      );
      await own.press('Withdraw');
      await field.fill(amount);
      await own.press('Withdraw');
      await own.sees('Trying again will not withdraw twice.');
      await own.page.unroute('**/v1/withdrawals');
      own.tab.expectErrors(/ERR_FAILED/);
    }
    async function tryAgain(answer) {
      await own.press('Withdraw');
      await field.waitFor({ state: 'detached' });
      await own.sees(answer);
    }

    // More than half, so that the balance alone would refuse the second try in other words.
    await tryAndLose('6', { arrives: true });
    await own.hasRow('Withdrawals', /6\.00/);
    await tryAgain('Nothing more was withdrawn.');

    await tryAndLose('1', { arrives: true });
    await own.page.reload();
    await own.press('Withdraw');
    await own.sees('We could not confirm your withdrawal of 1.00 USD.');
    await own.assertUsable();
    await tryAgain('Nothing more was withdrawn.');

    await tryAndLose('0.50', { arrives: true });
    await own.press('Cancel');
    await own.press('Withdraw');
    await field.fill('0.60');
    await tryAgain('this one was not made');
    own.tab.expectErrors(/status of 422/);

    await tryAndLose('0.50', { arrives: false });
    assert.deepEqual(await amounts(), [600, 100, 50]);
    await tryAgain('Your withdrawal of 0.50 USD: approved.');
    assert.deepEqual(await amounts(), [600, 100, 50, 50]);
  });
});
