/** @file What may stand between a node and PostgreSQL: a pooler, a network, a slow handshake. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { describe, it } from 'node:test';

import { playOut, ready } from '../faults/helpers.js';
import { certificate } from '../network/secure.js';
import { Child } from '../support/child.js';
import { Cluster, postgresProgram, scratchFolder } from '../support/cluster.js';
import { asServeRole, Database } from '../support/database.js';
import { NO_INCIDENTS, Node } from '../support/node.js';
import { barricade, flags, launch } from '../support/program.js';
import { Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';
import { PgBouncer } from './pgbouncer.js';

async function migrated() {
  const cluster = await Cluster.shared();
  return { cluster, database: await Database.migrated(cluster) };
}

const serve = (url, settings) => [
  'serve',
  ...flags({ ...NO_INCIDENTS, 'database-url': asServeRole(url), ...settings }),
];

async function startNode(t, url, settings) {
  const node = new Node(url, settings);
  t.after(() => node.stop());
  return node.start();
}

async function assertRefused(args, message, options) {
  const { code, stdout, stderr } = await launch(args, options).ended();
  assert(code > 0 && stdout === '', stdout + stderr);
  assert.match(stderr, message);
}

describe('PgBouncer', { concurrency: true }, () => {
  const SHARED = /pooler in transaction or statement mode.*pool_mode to session/;

  for (const [how, settings] of Object.entries({
    'in transaction mode': { pool_mode: 'transaction' },
    'in statement mode': { pool_mode: 'statement' },
    'with one backend': { pool_mode: 'transaction', default_pool_size: 1 },
    'that resets each time': { pool_mode: 'transaction', server_reset_query_always: 1 },
  })) {
    it(`${how} is refused by a node and by each command, though it is idle`, async (t) => {
      const url = (await PgBouncer.start(t, await migrated(), settings)).url();
      await assertRefused(serve(url, { sandbox: 'on' }), SHARED);
      for (const command of ['migrate', 'ledger audit', 'ledger export --format csv', 'status']) {
        await assertRefused([...command.split(' '), '--database-url', url], SHARED);
      }
    });
  }

  it('is refused when it takes two backends in turn, so that two clients seem to keep theirs', async (t) => {
    const settings = { pool_mode: 'transaction', server_round_robin: 1, default_pool_size: 2 };
    const url = (await PgBouncer.start(t, await migrated(), settings)).url();
    const pooled = new Database(url);
    await Promise.all([pooled.hold('select'), pooled.hold('select')]);
    await pooled.releaseAll();
    await assertRefused(['migrate', '--database-url', url], SHARED);
  });

  it('is refused when it is busy', async (t) => {
    const bouncer = await PgBouncer.start(t, await migrated(), { pool_mode: 'transaction' });
    const script = bouncer.file('script', 'select pg_sleep(0.005)');
    const args = ['-n', '-c', '8', '-T', '30', '-f', script, bouncer.url()];
    const load = new Child(postgresProgram('pgbench'), args);
    t.after(() => load.signal('SIGKILL'));
    await until('the load', () => bouncer.child.stderr.match(/new connection to/g)?.length > 3);
    for (let i = 0; i < 5; i++) {
      await assertRefused(['migrate', '--database-url', bouncer.url()], SHARED);
    }
  });

  it('that turns to transaction mode under a node makes it unready, and no request fails with 500', async (t) => {
    const sandbox = await Sandbox.start(t);
    const bouncer = await PgBouncer.start(t, sandbox, { pool_mode: 'session' });
    await sandbox.node.restart({ 'database-url': bouncer.url(), 'lease-ms': 1000 });
    await bouncer.stop();
    await bouncer.start({ pool_mode: 'transaction', server_reset_query_always: 1 });
    await until('the cause', () =>
      /prepared statement.*does not exist/.test(sandbox.node.child.stderr),
    );
    await ready(sandbox.node, 503);
    const body = { username: 'ada' };
    assert.equal((await sandbox.node.request('POST', '/v1/sandbox/sign-in', { body })).status, 503);
    await sandbox.node.kill();
  });

  it('in session mode carries a migration, a match across two nodes and the audit', async (t) => {
    const sandbox = await Sandbox.start(t);
    const bouncer = await PgBouncer.start(t, sandbox, { pool_mode: 'session' });
    const pooled = new Database(bouncer.url());
    await pooled.migrate();
    const other = await sandbox.addNode({ 'database-url': pooled.url });
    const [host, guest] = [await sandbox.player({ node: other }), await sandbox.player()];
    const lobby = await host.host();
    await host.attach(lobby.id);
    await guest.join(lobby);
    await host.socket.next('ready_check');
    await playOut(await sandbox.match(undefined, { node: other }));
    await pooled.audit();
  });
});

describe('a remote database', { concurrency: true }, () => {
  /** No loopback address, and yet Linux takes it to this machine. */
  const REMOTE = '0.0.0.0';
  const PLAINTEXT = /real money would cross the network in plaintext.*sslmode/;
  const REAL_MONEY = { sandbox: 'off' };

  it('gets real money in plaintext only if the URL itself says so', async (t) => {
    const bouncer = await PgBouncer.start(t, await migrated());
    await assertRefused(serve(bouncer.url(REMOTE)), PLAINTEXT);
    const env = { ...process.env, PGSSLMODE: 'disable' };
    await assertRefused(serve(bouncer.url(REMOTE)), PLAINTEXT, { env });
    for (const url of [`${bouncer.url(REMOTE)}?sslmode=disable`, bouncer.url('localhost')]) {
      await (await startNode(t, url, REAL_MONEY)).stop();
    }
  });

  it('gets play money in plaintext', async (t) => {
    const bouncer = await PgBouncer.start(t, await migrated());
    await (await startNode(t, bouncer.url(REMOTE))).stop();
  });

  it('is not sent the password in plaintext', async (t) => {
    const ASK_FOR_PASSWORD = Buffer.from('R\0\0\0\x08\0\0\0\x03');
    let heard = '';
    const server = net.createServer((client) => {
      client.on('error', () => {});
      client.on('data', (bytes) => {
        heard += bytes;
        client.write(bytes.length === 8 ? 'N' : ASK_FOR_PASSWORD);
      });
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    t.after(() => server.close());
    await assertRefused(
      serve(`postgres://me:hunter2@${REMOTE}:${server.address().port}/db`),
      PLAINTEXT,
    );
    await until('the greeting', () => heard.includes('user'));
    assert.doesNotMatch(heard, /hunter2/);
  });

  it('serves over TLS, and gets no connection back if it returns without', async (t) => {
    const sandbox = await migrated();
    const bouncer = await PgBouncer.start(t, sandbox);
    const { cert, key } = await certificate('database');
    const tls = {
      client_tls_sslmode: 'allow',
      client_tls_cert_file: bouncer.file('cert', fs.readFileSync(cert)),
      client_tls_key_file: bouncer.file('key', fs.readFileSync(key)),
    };
    const restart = (settings) => bouncer.stop().then(() => bouncer.start(settings));
    await restart(tls);
    const node = await startNode(t, bouncer.url(REMOTE), { ...REAL_MONEY, 'lease-ms': 1000 });

    await restart();
    await until('the refusal', () => PLAINTEXT.test(node.child.stderr));
    await ready(node, 503);
    const working = `select count(*) from pg_stat_activity
                     where datname = current_database() and application_name like 'barricade %'`;
    assert.equal(await sandbox.database.value(working), 0);

    await restart(tls);
    await ready(node);
    await node.stop();
  });
});

describe('a slow handshake', { concurrency: true }, () => {
  /** The URL of a new database that each connection reaches after `delayMs`. */
  async function delayed(delayMs) {
    const { cluster, database } = await migrated();
    const folder = scratchFolder();
    const socketIn = (where) => path.join(where, '.s.PGSQL.5432');
    const server = net.createServer((client) => {
      client.on('error', () => {});
      const link = () => {
        const upstream = net.connect(socketIn(cluster.folder)).on('error', () => {});
        client.on('close', () => upstream.destroy());
        client.pipe(upstream).pipe(client);
      };
      setTimeout(link, delayMs);
    });
    await once(server.unref().listen(socketIn(folder)), 'listening');
    return database.url.replace(cluster.folder, folder);
  }

  it('of over 2 s connects at the first try if connect_timeout allows it', async (t) => {
    const node = await startNode(t, `${await delayed(2200)}&connect_timeout=30`);
    assert.doesNotMatch(node.child.stderr, /no answer in time/);
  });

  it('of over 2 s connects in the end without a connect_timeout', async (t) => {
    await ready(await startNode(t, await delayed(2200)));
  });

  it('is given up at connect_timeout, also from the environment', async () => {
    const url = await delayed(3000);
    const migrate = (more) => ['migrate', '--database-url', url + more];
    const env = { ...process.env, PGCONNECT_TIMEOUT: '1' };
    await assertRefused(migrate('&connect_timeout=1'), /no answer in time.*connect_timeout/);
    await assertRefused(migrate(''), /no answer in time/, { env });
    await assertRefused(migrate('&connect_timeout=5s'), /whole number of seconds/);
    assert.equal((await barricade(migrate('&connect_timeout=0'))).code, 0);
  });
});
