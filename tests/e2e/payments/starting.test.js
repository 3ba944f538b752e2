/** @file Starting a deposit or a verification, and hearing what came of it. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { jwtVerify } from 'jose';

import { postOk, reasonsOf } from '../accounts/helpers.js';
import { newSecret, SECRET, verify } from '../accounts/provider.js';
import { addStaff } from '../accounts/staff.js';
import { rowId } from '../support/database.js';
import { Match } from '../support/match.js';
import { barricade, flags } from '../support/program.js';
import { bodyOf, problemOf, reasonCodes } from '../support/rest.js';
import { NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';
import {
  amended,
  BALANCE_MAX,
  chargeback,
  deposit,
  failed,
  paid,
  PAYMENTS_SECRET,
} from './events.js';
import { RealMoneySandbox, times, withdraw } from './real-money-sandbox.js';

const keyOf = (secret) => Buffer.from(secret.replace(/^whsec_/, ''), 'base64');

async function claimsOf({ url }, key, audience) {
  const token = new URL(url).searchParams.get('token');
  return (await jwtVerify(token, key, { algorithms: ['HS256'], audience })).payload;
}

const start = async (player, amount, more) =>
  bodyOf(await player.post('/v1/deposits', { amount, ...more }), 201);

const refusal = async (player, amount, options) =>
  reasonCodes(
    problemOf(await player.post('/v1/deposits', { amount }, options), 403, 'not_eligible'),
  );

const listed = async (player, ...fields) =>
  (await player.pages('/v1/deposits', 2)).flat().map((item) => fields.map((name) => item[name]));

describe('with providers', () => {
  const sandbox = RealMoneySandbox.forSuite({
    'deposit-url': 'https://pay.barricade.test/in?brand=a%20b#/card?x=1',
    'verify-url': 'https://id.barricade.test',
    'support-url': 'mailto:help@barricade.test',
    'payments-secret': `${PAYMENTS_SECRET},${newSecret()}`,
    origins: 'https://app.barricade.test',
  });

  it('signs links that a stock library checks', async () => {
    const player = await sandbox.player();
    const home = `http://${sandbox.node.address}/`;
    const started = await start(player, 2500);
    assert.match(
      started.url,
      /^https:\/\/pay.barricade.test\/in\?brand=a%20b&token=[\w.-]+#\/card\?x=1$/,
    );
    const { jti, iat, exp, ...claims } = await claimsOf(started, keyOf(PAYMENTS_SECRET), 'deposit');
    assert.deepEqual(claims, {
      aud: 'deposit',
      sub: player.id,
      deposit_id: started.id,
      amount: 2500,
      currency: 'USD',
      sandbox: false,
      return_url: `${home}#/wallet?from=deposit`,
    });
    assert.equal(exp - iat, 900);
    assert(Math.abs(iat - Date.now() / 1000) < 300);
    await claimsOf(started, Buffer.concat([keyOf(PAYMENTS_SECRET)], 32), 'deposit');

    const check = await postOk(player, '/v1/me/verification');
    assert.match(check.url, /^https:\/\/id.barricade.test\/\?token=[\w.-]+$/);
    const other = await claimsOf(check, keyOf(SECRET), 'verification');
    assert.deepEqual(
      [other.sub, other.return_url],
      [player.id, `${home}#/wallet?from=verification`],
    );
    assert.notEqual(other.jti, jti);
    await assert.rejects(claimsOf(check, keyOf(SECRET), 'deposit'), /"aud"/);
    await assert.rejects(claimsOf(check, keyOf(PAYMENTS_SECRET), 'verification'), /signature/);

    const { cashier, identity_check, support_url } = await player.read('/v1/info');
    assert.deepEqual(
      [cashier, identity_check, support_url],
      ['provider', 'provider', 'mailto:help@barricade.test'],
    );
  });

  it('leads back only to this site, or to the page that asked', async () => {
    const player = await sandbox.player();
    const origin = 'https://app.barricade.test';
    const ask = (return_url) => player.post('/v1/me/verification', { return_url });
    const home = `http://${sandbox.node.address}`;
    for (const url of [`${home}/#/x`, `${origin}/back?a=1`]) {
      // With fetch, since the OpenAPI document that `post` checks against leaves out CORS headers.
      const reply = await fetch(`${home}/v1/me/verification`, {
        method: 'POST',
        headers: {
          origin,
          authorization: `Bearer ${player.token}`,
          'content-type': 'application/json',
        },
        body: JSON.stringify({ return_url: url }),
      });
      assert.equal(reply.status, 200);
      const claims = await claimsOf(await reply.json(), keyOf(SECRET), 'verification');
      assert.equal(claims.return_url, url);
    }
    for (const url of [
      `${origin}/`,
      `${home}.test/`,
      `${home}@b.test/`,
      `${home}/\r\nA: b`,
      `${home}/${'a'.repeat(1000)}`,
      '/',
      7,
    ]) {
      problemOf(await ask(url), 400, 'bad_field');
    }
    for (const amount of [0, -1, 1.5, '5', undefined]) {
      problemOf(await player.post('/v1/deposits', { amount }), 400, 'bad_amount');
    }
  });

  it('gives every reason against a deposit, and none that is about a seat or a stake', async () => {
    const newcomer = await sandbox.issuer.player(sandbox.node);
    await postOk(newcomer, '/v1/me/cool-off', { days: 1 });
    await postOk(newcomer, '/v1/me/self-exclusion', { months: 6 });
    await sandbox.assertUnchangedBy(async () =>
      assert.deepEqual(await refusal(newcomer, 1), [
        'unverified',
        'terms_not_accepted',
        'self_excluded',
        'cooling_off',
      ]),
    );
    const child = await sandbox.player({ verified: false });
    await verify(child, { birth_date: `${new Date().getFullYear() - 14}-01-01`, region: 'FR' });
    assert.deepEqual(await refusal(child, 1), ['underage', 'region_blocked']);

    const player = await sandbox.player({ funds: 100 });
    await player.host({ stake: 0 });
    await postOk(player, '/v1/me/budgets', { stake: 0, loss_day: 0 });
    await start(player, BALANCE_MAX - 100);
    assert.deepEqual(await refusal(player, BALANCE_MAX - 99), ['balance_limit']);
    await sandbox.deliver(chargeback(player.funding));
    assert.deepEqual(await refusal(player, 1), ['suspended']);
  });

  it('holds a deposit to each budget, and reserves nothing for a start', async () => {
    for (const [kind, age] of Object.entries({
      day: '23 hours',
      week: '6 days',
      month: '29 days',
    })) {
      const player = await sandbox.player();
      await postOk(player, '/v1/me/budgets', { [`deposit_${kind}`]: 1000 });
      await sandbox.deposit(player, 400);
      await sandbox.ageDeposits(player, age);
      assert.deepEqual(await refusal(player, 601), ['over_budget']);
      await start(player, 600);
      await start(player, 600);
      await sandbox.ageDeposits(player, '2 days');
      await start(player, 1000);
    }
  });

  it('judges by the location that a proxy reports', async () => {
    const player = await sandbox.player();
    player.node = await sandbox.addNode({
      'trusted-proxies': '127.0.0.1',
      'location-header': 'X-Where',
    });
    const from = (where) => ({ headers: { 'x-where': where } });
    assert.deepEqual(await refusal(player, 1, from('FR')), ['region_blocked']);
    assert.deepEqual(await refusal(player, 1), ['region_blocked']);
    bodyOf(await player.post('/v1/deposits', { amount: 1 }, from('GB')), 201);
  });

  it('honours a key, and keeps ten starts for a day', async () => {
    const player = await sandbox.player();
    for (const [path, status] of [
      ['/v1/deposits', 201],
      ['/v1/me/verification', 200],
    ]) {
      const call = (amount) => player.post(path, { amount }, { key: path });
      const replies = await Promise.all(times(4, () => call(5)));
      replies.forEach((reply) => assert.deepEqual(bodyOf(reply, status), replies[0].body));
      problemOf(await call(6), 422, 'key_reused');
    }
    assert.deepEqual(await listed(player, 'amount', 'status'), [[5, 'started']]);

    await Promise.all(times(15, () => start(player, 9)));
    const own = `started_deposits where player_id = ${rowId(player.id)}`;
    assert.equal(await sandbox.database.value(`select count(*) from ${own}`), 10);
    await sandbox.database.run(
      "update started_deposits set started_at = now() - interval '25 hours'",
    );
    assert.deepEqual(await listed(player), []);
  });

  it('ties an arrival to a start that was given up only if it names it', async () => {
    const player = await sandbox.player();
    const [named, abandoned] = [await start(player, 300), await start(player, 300)];
    await sandbox.database.run(`update started_deposits set started_at = now() - interval '25 hours'
                                where player_id = ${rowId(player.id)}`);
    await sandbox.deposit(player, 50);
    await sandbox.deposit(player, 300);
    await sandbox.deliver(amended(deposit(player, 300), { reference: named.id }));
    assert.deepEqual((await listed(player, 'amount')).flat(), [300, 50, 300]);
    const ids = (await listed(player, 'id')).flat();
    assert.deepEqual([ids.includes(abandoned.id), ids.at(-1)], [false, named.id]);
  });

  it('ties an arrival to its start, and lists what becomes of each deposit', async () => {
    const [player, stranger] = [await sandbox.player(), await sandbox.player()];
    const [named, older, newer, unpaid] = [
      await start(player, 300),
      await start(player, 300),
      await start(player, 300),
      await start(player, 50),
    ];
    await sandbox.deposit(stranger, 50);
    await sandbox.deliver(amended(deposit(player, 300), { reference: named.id }));
    const event = deposit(player, 300);
    await sandbox.sendAtOnce([event, event, event]);
    assert.deepEqual(await listed(player, 'id', 'status'), [
      [unpaid.id, 'started'],
      [newer.id, 'credited'],
      [older.id, 'started'],
      [named.id, 'credited'],
    ]);
    await sandbox.deliver(chargeback(event, 100));
    assert.deepEqual((await listed(player, 'status', 'kept'))[1], ['charged_back', 200]);

    await postOk(stranger, '/v1/me/cool-off', { days: 1 });
    const newest = async () => (await listed(stranger, 'status', 'cause', 'kept'))[0];
    const late = await sandbox.deposit(stranger, 70, 'suspense');
    assert.deepEqual(await newest(), ['suspense', 'cooling_off', 0]);
    await sandbox.deliver(failed(await sandbox.refund(late)));
    assert.equal((await newest())[0], 'suspense');
    const order = await sandbox.refund(late);
    assert.equal((await newest())[0], 'refunding');
    await sandbox.deliver(paid(order));
    assert.equal((await newest())[0], 'refunded');
    await sandbox.deliver(chargeback(await sandbox.deposit(stranger, 80, 'suspense')));
    assert.equal((await newest())[0], 'charged_back');
  });

  it('tells a socket on another node of each change to the wallet or the account', async () => {
    const [player, rival] = [
      await sandbox.player({ funds: 900 }),
      await sandbox.player({ funds: 500 }),
    ];
    const node = await sandbox.addNode();
    const socket = await Object.create(player, { node: { value: node } }).connect();
    /** A verdict goes behind it, so that no word of this change is left for the next. */
    async function told(act) {
      const result = await act();
      await socket.next('wallet_changed');
      await verify(player);
      await socket.next('account_changed');
      socket.skipUnread();
      return result;
    }
    // Screening must wait for its own step below.
    await sandbox.database.run(
      "update jobs set due_at = now() + interval '1 hour' where name = 'screen_matches'",
    );
    const match = await told(() => Match.start([player, rival], { stake: 500 }));
    await told(() => match.resign(match.seats.indexOf(player)));
    await told(() => sandbox.database.runJobs());
    await told(() =>
      sandbox.postByHand({ kind: 'goodwill', player_id: player.id, match_id: match.id, amount: 5 }),
    );
    const event = await told(() => sandbox.deposit(player, 100));
    const order = await told(() => withdraw(player, 500));
    await told(
      async () => bodyOf(await sandbox.decideWithdrawal(order, true)) && sandbox.sent(order),
    );
    await told(() => sandbox.deliver(paid(order)));
    await told(() => sandbox.deliver(chargeback(event)));
  });

  it('has no play-money pages', async () => {
    const player = await sandbox.player();
    const { id } = await start(player, 100);
    problemOf(await player.post(`/v1/sandbox/deposits/${id}/pay`), 404, 'not_found');
    problemOf(await player.post('/v1/sandbox/identity', { verified: false }), 404, 'not_found');
  });
});

describe('without providers', () => {
  it('real money offers neither, and says so at the start', async (t) => {
    const sandbox = await RealMoneySandbox.start(t);
    const player = await sandbox.player();
    problemOf(await player.post('/v1/deposits', { amount: 1 }), 409, 'not_offered');
    problemOf(await player.post('/v1/me/verification'), 409, 'not_offered');
    const { cashier, identity_check, support_url } = await player.read('/v1/info');
    assert.deepEqual([cashier, identity_check, support_url], [null, null, null]);
    assert.match(sandbox.node.child.stderr, /set --verify-url[^]*set --deposit-url/);
  });

  it('a page without its secret, or in the clear, stops the start', async () => {
    const secrets = { 'payments-secret': PAYMENTS_SECRET, 'identity-secret': SECRET };
    for (const [settings, message] of [
      [
        { 'deposit-url': 'https://a.test/', 'identity-secret': SECRET },
        /deposit-url.*needs payments-secret/,
      ],
      [
        { 'verify-url': 'https://a.test/', 'payments-secret': SECRET },
        /verify-url.*needs identity-secret/,
      ],
      [{ 'deposit-url': 'http://a.test/', ...secrets }, /deposit-url.*https/],
      [{ 'verify-url': 'https://a.test/?token=1', ...secrets }, /verify-url.*named token/],
      [{ 'support-url': 'javascript:alert(1)' }, /support-url.*mailto/],
    ]) {
      const { code, stderr } = await barricade(['serve', ...flags(settings)]);
      assert.notEqual(code, 0);
      assert.match(stderr, message);
    }
  });

  it("a sandbox pays a player's own deposit once, judges it, and completes orders", async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    const [player, stranger] = await sandbox.players(2);
    const pay = ({ id }, payer = player, options = {}) =>
      payer.post(`/v1/sandbox/deposits/${id}/pay`, {}, options);
    const [first, second] = [await start(player, 700), await start(player, 700)];
    assert(first.url.startsWith(`http://${sandbox.node.address}/#/cashier/${first.id}?`));
    problemOf(await pay(first, stranger), 404, 'unknown_deposit');
    const replies = await Promise.all([pay(first, player, { key: 'k' }), pay(first), pay(first)]);
    replies.forEach((reply) => assert.equal(bodyOf(reply).status, 'credited'));
    problemOf(await pay(second, player, { key: 'k' }), 422, 'key_reused');
    assert.deepEqual(await player.money(), [10_700, 0]);

    await postOk(player, '/v1/me/budgets', { deposit_day: 1000 });
    assert.equal(bodyOf(await pay(second)).status, 'suspense');
    const finance = await addStaff(sandbox, 'finance');
    await postOk(finance, `/v1/staff/deposits/${second.id}/refund`, { reason: 'Over the limit' });
    await withdraw(player, 100);
    const statuses = async (path) =>
      (await player.read(path)).items.map(({ status }) => status).join();
    await until('the refund', async () => (await statuses('/v1/deposits')) === 'refunded,credited');
    await until('the payout', async () => (await statuses('/v1/withdrawals')) === 'paid');

    problemOf(await player.post('/v1/sandbox/identity', { region: 'GB' }), 400, 'bad_field');
    await postOk(player, '/v1/sandbox/identity', { verified: false, player_id: stranger.id });
    assert.deepEqual([await reasonsOf(player), await reasonsOf(stranger)], [['unverified'], []]);
  });
});
