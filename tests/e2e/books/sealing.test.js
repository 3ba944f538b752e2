/** @file The sealer among rivals, crashes and forgers, and its keys. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, it } from 'node:test';

import { audit, forge, Key, save, sealed, succeed, tamper } from './chain.js';
import { barricade } from '../support/program.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const key = new Key();
const SIGNING = { ...NO_TIMEOUTS, 'signing-key': key.file };

const gifts = (count, player = 1) => `
  select count(post_one('play_money', 'gift:' || gen_random_uuid(),
                        array[transfer('play_money', 'wallet', 1, ${player})]))
  from generate_series(1, ${count})`;

async function assertSigned(database, entries, trusted = key) {
  await sealed(database);
  const run = await audit(database, { 'public-key': trusted.publicFile });
  assert.equal(run.code, 0, run.stdout + run.stderr);
  assert.match(run.stdout, new RegExp(`^Signed +${entries}$`, 'm'));
}

const refusal = (node, pattern) =>
  until(`a refusal like ${pattern}`, () => node.log.some(({ why }) => pattern.test(why)));

describe('the sealer', () => {
  it('makes one chain among nodes, late commits, kill -9 and lost replies', async (t) => {
    const sandbox = await Sandbox.start(t, SIGNING);
    const { database } = sandbox;
    await sandbox.players(2);
    const late = await database.hold(gifts(1, 2));
    await database.run(gifts(1));
    await sealed(database);

    // Both nodes' appends wait here for the same tip, and the first node never hears its reply.
    const gate = await database.hold("select pg_advisory_xact_lock(hashtext('seal'), 0)");
    await database.run(gifts(300));
    await database.blocked('append_seals');
    await sandbox.addNode();
    await database.blocked('append_seals', 2);
    await sandbox.node.kill();
    await gate.release();
    await sealed(database);
    await late.release();

    await assertSigned(database, 304);
    assert.equal(await database.value('select transaction_id from seals where seq = 304'), 3);
  });

  it('extends neither a chain that was cut back, nor a forged one', async (t) => {
    const sandbox = await Sandbox.start(t, SIGNING);
    const { database, node } = sandbox;
    await sandbox.player();
    await sealed(database);
    await database.run(gifts(1));
    await sealed(database);

    await tamper(
      database,
      `delete from seals where seq = 2; insert into seal_queue (transaction_id) values (2);
       update transfers set amount = 5000 where transaction_id = 2`,
    );
    await refusal(node, /no longer holds entry 2/);

    await node.stop();
    await tamper(database, 'update transfers set amount = 5000');
    await forge(database);
    await refusal(await node.start(), /last entry, 1, does not match its signature/);
    assert.equal(await database.value('select max(seq) from seals'), 1);
  });

  it('waits for a key, and changes keys only when told the old one', async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    const { database, node } = sandbox;
    const match = await sandbox.match();
    await match.resign(0);
    const receipt = () => match.seats[0].get(`/v1/matches/${match.id}/receipt`);
    assert.match(node.child.stderr, /there is no signing key/);
    problemOf(await receipt(), 409, 'no_signing_key');
    assert.match(
      (await audit(database)).stdout,
      /^Replayed +1 match\nSealed +0\nUnsealed +4, waiting/m,
    );

    await node.restart(SIGNING);
    await assertSigned(database, 4);
    const old = save((await receipt()).text);

    const next = new Key();
    await node.restart({ 'signing-key': next.file });
    await database.run(gifts(1));
    await refusal(node, /a key that --public-key does not hold/);

    await node.restart({ 'public-key': key.publicFile });
    await assertSigned(database, 5, next);
    assert(next.hasSigned(bodyOf(await receipt())));
    const { keys } = bodyOf(await node.request('GET', '/v1/keys'));
    assert.deepEqual(keys, [
      { id: next.id, signs: true, pem: next.pem },
      { id: key.id, signs: false, pem: key.pem },
    ]);
    await succeed('receipt', 'verify', old, '--public-key', save(next.pem + key.pem));
  });
});

describe('barricade key', () => {
  it('generates a private file once, and prints its public half', async () => {
    const file = `${save('')}.pem`;
    const printed = await succeed('key', 'generate', file);
    assert.equal(fs.statSync(file).mode & 0o777, 0o600);
    assert.match(printed, /^Key [0-9a-f]{16}\n-----BEGIN PUBLIC KEY-----\n/);
    assert.match((await barricade(['key', 'generate', file])).stderr, /File exists/);
    assert.equal(await succeed('key', 'public', '--signing-key', file), printed);
    assert.equal(await succeed('key', 'public', '--public-key', save(printed)), printed);
  });

  it('says what is wrong with a key file', async () => {
    const cases = [
      ['--signing-key', key.publicFile, /must hold an unencrypted Ed25519 private key/],
      ['--public-key', key.file, /must hold 1 to 63 Ed25519 public keys/],
      ['--public-key', save(key.pem + key.pem.slice(0, 50)), /must hold 1 to 63/],
      ['--public-key', `${key.file}.missing`, /cannot read/],
    ];
    for (const [flag, file, pattern] of cases) {
      const { code, stderr } = await barricade(['key', 'public', flag, file]);
      assert.equal(code, 1);
      assert.match(stderr, pattern);
    }
  });
});
