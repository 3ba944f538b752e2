/** @file Rotating the webhooks' secrets, checked against the package standardwebhooks. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { it } from 'node:test';

import { Webhook } from 'standardwebhooks';

import { newSecret, SECRET, send, signed, verified } from '../accounts/provider.js';
import { barricade } from '../support/program.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { deposit, paid, PAYMENTS_SECRET } from './events.js';
import { RealMoneySandbox, times, withdraw } from './real-money-sandbox.js';

function fileOf(t, text) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'barricade-secret-'));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(path.join(folder, 'secret'), text);
  return path.join(folder, 'secret');
}

const verifyWith = (secret, { body, headers }) => new Webhook(secret).verify(body, headers);

it('takes events under any listed secret, and signs orders under each', async (t) => {
  const [payments, identity] = times(2, newSecret);
  const sandbox = await RealMoneySandbox.start(t, {
    'payments-secret': null,
    'payments-secret-file': fileOf(t, `${payments} \r\n\r\n  ${PAYMENTS_SECRET}\r\n`),
    'identity-secret': `${SECRET},${identity}`,
  });
  const player = await sandbox.player({ funds: 1000 });
  const delivery = await sandbox.provider.received(await withdraw(player, 100));
  [payments, PAYMENTS_SECRET].forEach((secret) => verifyWith(secret, delivery));

  const pay = (secret) => sandbox.send(deposit(player, 1), { secret });
  const identify = (secret) => send(sandbox.node, signed(verified(player), { secret }));
  bodyOf(await pay(payments));
  bodyOf(await identify(identity));
  problemOf(await pay(identity), 401, 'bad_signature');
  problemOf(await identify(payments), 401, 'bad_signature');

  await sandbox.node.stop();
  await sandbox.node.start({ 'payments-secret-file': fileOf(t, payments) });
  bodyOf(await pay(payments));
  problemOf(await pay(PAYMENTS_SECRET), 401, 'bad_signature');
  sandbox.provider.secret = payments;
});

it('signs orders under payouts-secret alone, which signs no event', async (t) => {
  const secrets = times(2, newSecret);
  const sandbox = await RealMoneySandbox.start(t, {
    'payouts-secret-file': fileOf(t, secrets.join('\n')),
  });
  [sandbox.provider.secret] = secrets;
  const order = await withdraw(await sandbox.player({ funds: 1000 }), 100);
  const delivery = await sandbox.provider.received(order);
  verifyWith(secrets[1], delivery);
  assert.throws(() => verifyWith(PAYMENTS_SECRET, delivery), /No matching signature/);
  problemOf(await sandbox.send(paid(order), { secret: secrets[0] }), 401, 'bad_signature');
  assert.equal(await sandbox.deliver(paid(order)), 'paid');
});

it('refuses a list with a bad secret or too many, and repeats none of it', async (t) => {
  for (const secrets of [[newSecret(), 'whsec_c2hvcnQ='], times(5, newSecret)]) {
    const file = fileOf(t, secrets.join('\n'));
    const { code, stderr } = await barricade(['serve', '--payouts-secret-file', file]);
    assert.equal(code, 2);
    assert.match(stderr, /payouts-secret must be .* up to 4/);
    secrets.forEach((secret) => assert(!stderr.includes(secret.slice('whsec_'.length))));
  }
});
