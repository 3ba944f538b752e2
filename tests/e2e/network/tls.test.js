/** @file HTTPS and WSS. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, describe, it } from 'node:test';

import { playOut } from './play.js';
import { certificate, SecureSandbox } from './secure.js';
import { head, RawClient } from './raw-client.js';
import { NO_INCIDENTS } from '../support/node.js';
import { barricade, flags, launch } from '../support/program.js';
import { until } from '../support/wait.js';

describe('with a certificate', () => {
  const sandbox = new SecureSandbox();
  before(() => sandbox.open());
  after(() => sandbox.close());

  it('a whole match is played over WSS', async () => {
    const match = await sandbox.match();
    assert.equal((await match.read()).socket_url, `wss://${sandbox.node.address}/v1/ws`);
    await playOut(match);
    assert.deepEqual(await match.money(), [
      [10_420, 0],
      [9500, 0],
    ]);
  });

  it('the demo plays over https, if it trusts the certificate', async () => {
    const args = ['demo', '--url', `https://${sandbox.node.address}`];
    const demo = (cert) => launch(args, { env: { ...process.env, SSL_CERT_FILE: cert } }).ended();
    const trusting = await demo(sandbox.files.cert);
    assert.equal(trusting.code, 0, trusting.stderr);
    assert.match(trusting.stdout, /Result: win by goal\. Pot 1000, fee 80\./);

    const wary = await demo((await certificate('other')).cert);
    assert.equal(wary.code, 1);
    assert.match(wary.stderr, /certificate/);
  });

  it('TLS 1.2 and 1.3 are accepted, and older ones refused by an alert', async () => {
    const only = (version) => ({
      minVersion: version,
      maxVersion: version,
      ciphers: 'DEFAULT:@SECLEVEL=0',
      ALPNProtocols: ['h2', 'http/1.1'],
    });
    for (const version of ['TLSv1.2', 'TLSv1.3']) {
      const agreed = await sandbox.node.greet(only(version));
      assert.deepEqual(agreed, { name: 'first', version, protocol: 'http/1.1' });
    }
    for (const version of ['TLSv1', 'TLSv1.1']) {
      await assert.rejects(sandbox.node.greet(only(version)), /alert protocol version/);
    }
  });

  it('plain HTTP is not served', async (t) => {
    const wire = await RawClient.open(t, sandbox.node, head('GET', '/healthz'));
    assert.doesNotMatch(await wire.closed(), /200 OK/);
  });

  it('SIGHUP takes a new certificate, or keeps the old, and a live match goes on', async () => {
    const { node, files } = sandbox;
    const match = await sandbox.match();
    const hangUp = async () => {
      const lines = () => node.log.filter((line) => JSON.stringify(line).includes('certificate'));
      const seen = lines().length;
      node.signal('SIGHUP');
      return JSON.stringify(await until('a word on the certificate', () => lines()[seen]));
    };
    const second = await certificate('second');
    node.ca.push(fs.readFileSync(second.cert));

    fs.copyFileSync(second.cert, files.cert);
    assert.match(await hangUp(), /keeping the old certificate.*does not match/);
    assert.equal((await node.greet()).name, 'first');
    await match.play('e2');

    fs.copyFileSync(second.key, files.key);
    assert.match(await hangUp(), /reloaded the certificate/);
    assert.equal((await node.greet()).name, 'second');
    await match.play('d9');

    fs.truncateSync(files.cert, 100);
    assert.match(await hangUp(), /keeping the old certificate/);
    assert.equal((await node.greet()).name, 'second');
    await playOut(match);
  });

  it('bad settings stop start-up, and say why', async () => {
    const [good, other] = [await certificate('good'), await certificate('other')];
    const locked = await certificate('locked', { passphrase: 'a passphrase' });
    for (const [cert, key, words] of [
      [good.cert, null, /give both or neither/],
      [null, good.key, /give both or neither/],
      [`${good.cert}.absent`, good.key, /certificate \S+absent: No such file/],
      [good.key, good.key, /certificate \S+: it is not a chain of PEM certificates/],
      [good.cert, good.cert, /key \S+: it is not a PEM private key/],
      [good.cert, other.key, /key \S+: it does not match/],
      [locked.cert, locked.key, /key \S+: it is encrypted/],
    ]) {
      const settings = { ...NO_INCIDENTS, sandbox: 'on', 'database-url': sandbox.database.url };
      const ending = await barricade([
        'serve',
        ...flags({ ...settings, 'tls-cert': cert, 'tls-key': key }),
      ]);
      assert(ending.code > 0, ending.stderr);
      assert.match(ending.stderr, words);
      assert.equal(ending.stdout, '');
    }
  });
});
