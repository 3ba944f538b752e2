/** @file `dev`, `demo`, `serve` and `ledger audit`, as someone at a terminal uses them. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { save } from '../books/chain.js';
import { childrenOf, Cluster, scratchFolder } from '../support/cluster.js';
import { asServeRole, Database } from '../support/database.js';
import { NO_INCIDENTS } from '../support/node.js';
import {
  assertNoSanitizerReport,
  barricade,
  flags,
  launch,
  listening,
} from '../support/program.js';
import { bodyOf, request } from '../support/rest.js';
import { Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';

function isRunning(pid) {
  try {
    return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

async function succeed(args) {
  const { code, stdout, stderr } = await barricade(args);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

function newDevFolder() {
  const parent = scratchFolder();
  fs.chmodSync(parent, 0o755);
  return path.join(parent, 'dev');
}

/** Starts `barricade dev` in a process group of its own, as a shell would. */
async function startDev(t, dir) {
  const child = launch(['dev', ...flags({ ...NO_INCIDENTS, dir })], { detached: true });
  t.after(() => child.signal('SIGKILL'));
  const { address } = await listening(child);
  const pidFile = fs.readFileSync(path.join(dir, 'postgres/data/postmaster.pid'), 'utf8');
  const postmaster = parseInt(pidFile, 10);
  const postgres = [postmaster, ...childrenOf(postmaster)];
  const interrupt = async () => {
    process.kill(-child.pid, 'SIGINT');
    assert.equal((await child.ended()).code, 0, String(child));
    assertNoSanitizerReport(child);
  };
  return { child, address, postgres, interrupt };
}

describe('barricade dev', { concurrency: true }, () => {
  it('serves the demo, which pays 920 and a fee of 80, and the audit passes', async (t) => {
    const dir = newDevFolder();
    const dev = await startDev(t, dir);
    const [, url] = await dev.child.printed(/demo --url (\S+)/);
    const demo = await succeed(['demo', '--url', url]);
    assert.match(demo, /Result: win by goal\. Pot 1000, fee 80\./);
    assert.match(demo, /is paid 920\./);
    assert.equal(demo.match(/stake +wallet:\S+ +escrow:\S+ +500$/gm).length, 2);
    assert.match(demo, /payout +escrow:\S+ +wallet:\S+ +920$/m);
    assert.match(demo, /payout +escrow:\S+ +revenue:fees +80$/m);
    assert.match(await succeed(['ledger', 'audit', '--dir', dir]), /^Fees +80$/m);

    await succeed(['demo', '--url', url]);
    await dev.interrupt();
    assert.deepEqual(dev.postgres.filter(isRunning), [], 'Ctrl-C stops PostgreSQL');
    assert.match(await succeed(['ledger', 'audit', '--dir', dir]), /^Fees +160$/m);

    const orphan = await barricade(['demo', '--url', url]);
    assert.equal(orphan.code, 1);
    assert(orphan.stderr.includes(dev.address), orphan.stderr);
  });

  it('never stands in for the database that a config file lacks', async (t) => {
    const dir = newDevFolder();
    await startDev(t, dir);
    const run = (...args) => launch(args, { env: { ...process.env, BARRICADE_DIR: dir } }).ended();
    const config = ['--config', save('#database-url = postgresql:///barricade\n')];
    for (const command of ['ledger audit', 'migrate', 'report solvency', 'staff list', 'status']) {
      const { code, stdout, stderr } = await run(...command.split(' '), ...config);
      assert.deepEqual([code, stdout], [2, ''], command);
      assert.match(stderr, /names no database; set database-url/);
    }
    assert.equal((await run('key', 'public', ...config)).code, 2);
    assert.equal((await run('report', 'solvency')).code, 0);
    await succeed(['report', 'solvency', ...config, '--dir', dir]);
    await succeed(['report', 'solvency', '--config', save(`dir = ${dir}\n`)]);
  });

  it('keeps its data over Ctrl-C, and comes back after kill -9', async (t) => {
    const dir = newDevFolder();
    let dev = await startDev(t, dir);
    const body = { username: 'ada' };
    const signIn = await request(dev.address, 'POST', '/v1/sandbox/sign-in', { body });
    const { token } = bodyOf(signIn);

    const kill = async (pids) => {
      pids.forEach((pid) => process.kill(pid, 'SIGKILL'));
      await dev.child.ended();
    };
    for (const end of [
      () => dev.interrupt(),
      () => kill([dev.child.pid]),
      () => kill([dev.postgres[0], dev.child.pid]),
    ]) {
      await end();
      const { postgres } = dev;
      dev = await startDev(t, dir);
      const wallet = bodyOf(await request(dev.address, 'GET', '/v1/wallet', { token }));
      assert.equal(wallet.available, 10_000);
      await until('the old PostgreSQL to be gone', () => !postgres.some(isRunning));
    }
    await dev.interrupt();
  });
});

describe('barricade serve', () => {
  async function assertRefuses(url, message, settings) {
    const all = { ...NO_INCIDENTS, sandbox: 'on', 'database-url': url, ...settings };
    const { code, stdout, stderr } = await barricade(['serve', ...flags(all)]);
    assert.deepEqual([code, stdout], [1, '']);
    assert.match(stderr, message);
  }

  it('refuses a database that is not migrated, or is newer than it knows', async () => {
    const database = await Database.create(await Cluster.shared());
    await assertRefuses(database.url, /barricade migrate/);
    await Promise.all([database.migrate(), database.migrate()]);
    await database.run(`insert into schema_migrations
                        select (jsonb_populate_record(m, '{"version": 9999, "name": "9999_later"}')).*
                        from schema_migrations m limit 1`);
    await assertRefuses(database.url, /newer/);
  });

  it('refuses another kind of money, another currency and a port in use', async (t) => {
    const { database, node } = await Sandbox.start(t);
    await assertRefuses(asServeRole(database.url), /sandbox/, { sandbox: 'off' });
    await assertRefuses(database.url, /USD/, { currency: 'EUR' });
    await assertRefuses(database.url, /in use/, { listen: node.address });
    await assertRefuses(database.url, /in use/, { 'ops-listen': node.opsAddress });
  });

  it('gives out the socket of its public URL, and closes sockets with 1012', async (t) => {
    const sandbox = await Sandbox.start(t, { 'public-url': 'https://play.example/' });
    const player = await sandbox.player();
    assert.equal((await player.host()).socket_url, 'wss://play.example/v1/ws');
    const socket = await player.connect();
    await sandbox.node.stop('SIGINT');
    assert.equal((await socket.closed()).code, 1012);
  });
});

describe('barricade ledger audit', () => {
  it('finds one cent that was slipped into a wallet', async (t) => {
    const sandbox = await Sandbox.start(t);
    const { id } = await sandbox.player();
    const slip = (cents) =>
      sandbox.database.run(`set session_replication_role = replica;
                            update wallets set available = available + ${cents}`);
    await slip(1);
    const audit = await barricade(['ledger', 'audit', '--database-url', sandbox.database.url]);
    await slip(-1);
    assert.equal(audit.code, 1);
    assert(audit.stdout.includes(id), audit.stdout);
  });
});
