/** @file Both kinds of backup in docs/installing.md, taken during play and restored to a new server. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { advance, playOut, SHORT_LEASE } from '../faults/helpers.js';
import { metricsReach, projectText } from '../operations/scrape.js';
import { deposit, paid } from '../payments/events.js';
import { balance, RealMoneySandbox, withdraw } from '../payments/real-money-sandbox.js';
import { output } from '../support/child.js';
import { Cluster, postgresProgram, scratchFolder } from '../support/cluster.js';
import { asServeRole, Database, rowId, SERVE_ROLE } from '../support/database.js';
import { Match } from '../support/match.js';
import { barricade } from '../support/program.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const GUIDE = projectText('docs/installing.md');

const postgres = (name, args, options) => output(postgresProgram(name), args, options);

/** The arguments that the guide gives one of PostgreSQL's programs. */
const guideArgs = (name) => GUIDE.match(new RegExp(`-c '${name} ([^']+)'`))[1].split(/[\s\\]+/);

/**
 * Follows the guide on a new server, as the administrator of a managed service, who is no superuser.
 * Returns the database as its owner sees it.
 */
async function restoreAsAdministrator(dump) {
  const cluster = await Cluster.create();
  await new Database(cluster.url('postgres')).run('create role admin login createrole createdb');
  const env = { PGHOST: cluster.folder, PGUSER: 'admin', PGDATABASE: 'postgres' };
  const roles = GUIDE.match(/psql <<END\n([^]+?) +END/)[1].replace(
    'role barricade ',
    `role ${SERVE_ROLE} `,
  );
  const script = path.join(scratchFolder(), 'roles.sql');
  fs.writeFileSync(script, roles);
  await postgres('psql', ['-X', '-v', 'ON_ERROR_STOP=1', '-f', script], { env });
  await postgres('dropdb', ['barricade'], { env });
  await postgres('createdb', guideArgs('createdb'), { env });
  await postgres('pg_restore', [...guideArgs('pg_restore'), dump], { env });
  await postgres('pg_dump', [...guideArgs('pg_dump'), '--file', `${dump}.next`], { env });
  return {
    url: cluster.url('barricade'),
    ownerUrl: `${cluster.url('barricade')}&user=barricade_owner`,
  };
}

/** Each takes a backup, and returns the function that restores it. */
const WAYS = {
  async pg_dump({ url }) {
    const file = path.join(scratchFolder(), 'barricade.dump');
    await postgres('pg_dump', ['--format=custom', '--file', file, url]);
    return () => restoreAsAdministrator(file);
  },

  async pg_basebackup(database) {
    const cluster = new Cluster();
    const { uid, gid } = fs.statSync(cluster.folder);
    const args = ['--checkpoint=fast', '--pgdata', cluster.data, '--dbname', database.url];
    await postgres('pg_basebackup', args, { uid, gid, cwd: cluster.folder });
    return async () => {
      await cluster.start();
      const url = cluster.url(await database.value('select current_database()'));
      return { url, ownerUrl: url };
    };
  },
};

const funded = (sandbox) => sandbox.players(2, { funds: 10_000 });

/** Starts and settles one staked match after another, for as long as `work` takes. */
async function whilePlaying(sandbox, work) {
  let working = true;
  const play = async () => {
    while (working) {
      const match = await Match.start(await funded(sandbox));
      await advance(match, 2);
      await match.resign(0);
    }
  };
  return (await Promise.all([work().finally(() => (working = false)), play()]))[0];
}

async function saveHead(database, key, file) {
  await until(
    'the seal',
    async () => (await database.value('select count(*) from seal_queue')) === 0,
  );
  const head = await barricade(['ledger', 'head', '--database-url', database.url, ...key]);
  assert.equal(head.code, 0, head.stderr);
  fs.writeFileSync(file, head.stdout);
}

describe('a backup taken during play', { concurrency: true }, () => {
  for (const [way, backUp] of Object.entries(WAYS)) {
    it(`by ${way} is made safe by one command, however often that runs`, async (t) => {
      const folder = scratchFolder();
      const file = (name) => path.join(folder, name);
      await barricade(['key', 'generate', file('key')]);
      const key = ['--signing-key', file('key')];
      const settings = { ...SHORT_LEASE, 'signing-key': file('key'), 'payouts-retry-ms': 200 };
      const sandbox = await RealMoneySandbox.start(t, settings);
      const { node, provider } = sandbox;
      await playOut(await Match.start(await funded(sandbox)));
      const live = await Match.start(await funded(sandbox));
      await advance(live, 3);
      const [saver] = await funded(sandbox);
      provider.answer = () => 503;
      const waiting = await withdraw(saver, 700);

      await saveHead(sandbox.database, key, file('before'));
      const restore = await whilePlaying(sandbox, () => backUp(sandbox.database));
      await live.resign(0);
      const lostOrder = await withdraw(saver, 300);
      const lost = await sandbox.player({ funds: 1 });
      await saveHead(sandbox.database, key, file('after'));
      await node.kill();

      const { url, ownerUrl } = await restore();
      const restored = new Database(url);
      const finish = (head, as = ownerUrl) =>
        barricade([
          'restore',
          'finish',
          '--database-url',
          as,
          ...key,
          '--serve-role',
          SERVE_ROLE,
          '--head',
          head,
        ]);
      const failed = await finish(file('after'));
      assert.equal(failed.code, 1, 'a later head shows that postings are missing');
      assert.match(failed.stdout, /Saved head +not in the chain/);
      for (const head of ['none', file('before')]) {
        const { code, stdout, stderr } = await finish(head);
        assert.equal(code, 0, stdout + stderr);
        assert.match(
          stdout,
          new RegExp(`books hold[^]*${sandbox.finance.name}[^]*payouts release`),
        );
      }
      assert.equal((await finish('none', asServeRole(url))).code, 2);

      await restored.run('update outbox set due_at = now()');
      provider.answer = () => 200;
      provider.deliveries = [];
      await node.start({ 'database-url': url });
      const running = await finish('none');
      assert.equal(running.code, 2);
      assert.match(running.stderr, /stop every node first/);

      const again = ({ sub }) => sandbox.issuer.player(node, { sub });
      problemOf(await saver.get('/v1/wallet'), 401, 'unauthorized');
      live.seats = await Promise.all(live.seats.map(again));
      await until('the void', async () => (await live.read()).result?.outcome === 'void');
      assert.deepEqual(await live.money(), [
        [10_000, 0],
        [10_000, 0],
      ]);
      problemOf(await live.seats[0].post('/v1/lobbies', { stake: 500 }), 403, 'not_eligible');

      // More newcomers than were lost, so that one of them would have had the lost player's id.
      const known = await restored.value('select max(id) from players');
      const newcomers = await sandbox.players(rowId(lost.id) - known + 1);
      const late = deposit(lost, 2500);
      assert.equal(await sandbox.deliver(late), 'suspense');
      assert.equal((await sandbox.inSuspense(late)).cause, 'unknown_player');
      for (const newcomer of newcomers) {
        assert.deepEqual(await balance(newcomer), [0, 0]);
      }
      const order = await withdraw(await again(saver), 300);
      assert.notEqual(order.id, lostOrder.id);
      problemOf(await sandbox.send(paid(lostOrder)), 404, 'unknown_withdrawal');

      const fees = await restored.value(
        "select sum(amount) from transfers where credit_kind = 'fees'",
      );
      await metricsReach(node, { cluster_fees_minor_units: fees, cluster_outbox_orders: 2 });
      const due = 'select count(*) from claim_payouts(9, 1000, 1, \'{"*": 18}\')';
      assert.equal(await restored.value(due), 0);
      assert.deepEqual(provider.deliveries, []);
      const release = (as) =>
        barricade(['payouts', 'release', '--database-url', as, '--reason', 'Reconciled']);
      assert.match((await release(asServeRole(url))).stderr, /permission denied/);
      assert.match((await release(ownerUrl)).stdout, /were waiting: 2/);
      assert.match((await release(ownerUrl)).stdout, /not held/);
      await Promise.all([provider.received(waiting), provider.received(order)]);

      const ops = await addStaff({ database: restored, node }, 'ops');
      const [order1] = bodyOf(await ops.get('/v1/staff/interventions?status=all')).items;
      assert.deepEqual([order1.kind, order1.proposer], ['void', 'A restore']);
      bodyOf(await ops.post('/v1/staff/staking', { paused: false, reason: 'Reconciled' }));
      await playOut(await Match.start(live.seats));
      const audit = await barricade([
        'ledger',
        'audit',
        '--database-url',
        url,
        ...key,
        '--head',
        file('before'),
      ]);
      assert.equal(audit.code, 0, audit.stdout + audit.stderr);
    });
  }

  it('gives other ids each time that it is restored', async (t) => {
    const { database, node } = await Sandbox.start(t);
    await node.stop();
    const name = await database.value('select current_database()');
    const firstIdAfter = async (age) => {
      const copy = await Database.create(await Cluster.shared(), name);
      await copy.run(`update nodes set renewed_at = renewed_at - interval '${age}'`);
      const finish = await barricade([
        'restore',
        'finish',
        '--database-url',
        copy.url,
        '--head',
        'none',
      ]);
      assert.equal(finish.code, 0, finish.stderr);
      return copy.value("select nextval('wallets_id_seq')");
    };
    assert((await firstIdAfter('1 hour')) + 1_000_000 < (await firstIdAfter('2 hours')));
  });
});
