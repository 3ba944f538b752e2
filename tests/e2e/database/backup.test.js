/** @file Both kinds of backup in docs/installing.md, taken during play and restored to a new server. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { advance, comeBack, playOut, SHORT_LEASE } from '../faults/helpers.js';
import { output } from '../support/child.js';
import { Cluster, postgresProgram, scratchFolder } from '../support/cluster.js';
import { Database, rowId } from '../support/database.js';
import { WIN_FOR_SEAT_0 } from '../support/match.js';
import { Node } from '../support/node.js';
import { barricade } from '../support/program.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const GUIDE = fs.readFileSync(new URL('../../../docs/installing.md', import.meta.url), 'utf8');
const [, SKIP_IDS] = GUIDE.match(/```sql([^`]+)```/);

const postgres = (name, args, options) => output(postgresProgram(name), args, options);

/** Each takes a backup, and returns the function that restores it. */
const WAYS = {
  async pg_dump({ url }) {
    const file = path.join(scratchFolder(), 'barricade.dump');
    await postgres('pg_dump', ['--format=custom', '--file', file, url]);
    return async () => {
      const database = await Database.create(await Cluster.create());
      const options = ['--single-transaction', '--no-owner', '--no-privileges'];
      await postgres('pg_restore', [...options, '--dbname', database.url, file]);
      await database.migrate();
      return database;
    };
  },

  async pg_basebackup(database) {
    const cluster = new Cluster();
    const { uid, gid } = fs.statSync(cluster.folder);
    const args = ['--checkpoint=fast', '--pgdata', cluster.data, '--dbname', database.url];
    await postgres('pg_basebackup', args, { uid, gid, cwd: cluster.folder });
    return async () => {
      await cluster.start();
      return new Database(cluster.url(await database.value('select current_database()')));
    };
  },
};

/** Starts and settles one staked match after another, for as long as `work` takes. */
async function whilePlaying(sandbox, work) {
  let working = true;
  const play = async () => {
    while (working) {
      const match = await sandbox.match();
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
    it(`by ${way} passes the audit, and its live match plays on`, async (t) => {
      const folder = scratchFolder();
      const file = (name) => path.join(folder, name);
      await barricade(['key', 'generate', file('key')]);
      const key = ['--signing-key', file('key')];
      const settings = { ...NO_TIMEOUTS, ...SHORT_LEASE, 'signing-key': file('key') };
      const sandbox = await Sandbox.start(t, settings);
      await playOut(await sandbox.match());
      const live = await sandbox.match();
      await advance(live, 3);

      await saveHead(sandbox.database, key, file('before'));
      const restore = await whilePlaying(sandbox, () => backUp(sandbox.database));
      const lost = await sandbox.player();
      await saveHead(sandbox.database, key, file('after'));
      await sandbox.node.kill();

      const restored = await restore();
      const audit = (head) =>
        barricade([
          'ledger',
          'audit',
          '--database-url',
          restored.url,
          ...key,
          '--head',
          file(head),
        ]);
      const passed = await audit('before');
      assert.equal(passed.code, 0, passed.stdout + passed.stderr);
      assert.equal((await audit('after')).code, 1, 'a later head shows that postings are missing');

      await restored.run(SKIP_IDS);
      const node = new Node(restored.url, settings);
      sandbox.nodes.push(node);
      await node.start();
      assert.deepEqual((await comeBack(live, node)).moves, WIN_FOR_SEAT_0.slice(0, 3));
      await playOut(live);
      assert(rowId((await sandbox.player({ node })).id) > rowId(lost.id), 'no id is given twice');
      await playOut(await sandbox.match(undefined, { node }));
      assert.equal((await audit('before')).code, 0);
    });
  }
});
