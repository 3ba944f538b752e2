/**
 * @file Writes the fixture of a release, into a folder named after its version. Run it once, with
 * the tests of that release:
 *
 *     BARRICADE=/usr/bin/barricade node tests/e2e/database/upgrade/write-fixture.js
 */
import fs from 'node:fs';

import { RealMoneySandbox } from '../../payments/real-money-sandbox.js';
import { succeed } from '../../books/chain.js';
import { output } from '../../support/child.js';
import { postgresProgram } from '../../support/cluster.js';
import { Node } from '../../support/node.js';
import { Fixture } from './fixture.js';
import { openOnFirstDay, runJourney } from './journey.js';
import { adopted, readReplies } from './replies.js';
import { SETTINGS, SIGNING_KEY_FILE } from './settings.js';

async function saveDatabase(fixture) {
  const sandbox = new RealMoneySandbox();
  try {
    await openOnFirstDay(sandbox);
    const record = await runJourney(sandbox);
    const { database } = sandbox;
    const key = ['--signing-key', SIGNING_KEY_FILE];
    const head = await succeed('ledger', 'head', '--database-url', database.url, ...key);
    await database.audit();

    fs.mkdirSync(fixture.folder, { recursive: true });
    const dump = ['--format=custom', '--compress=9', '--file', fixture.dumpFile, database.url];
    await output(postgresProgram('pg_dump'), dump);
    const saved_at = await database.value('now()');
    fs.writeFileSync(fixture.recordFile, `${JSON.stringify({ saved_at, ...record }, null, 2)}\n`);
    fs.writeFileSync(fixture.headFile, head);
    fs.writeFileSync(fixture.publicKeyFile, await succeed('key', 'public', ...key));
  } finally {
    await sandbox.close();
  }
  return sandbox.cluster;
}

/** From the restored dump, so that the release answers just what a later version will be asked. */
async function saveReplies(fixture, cluster) {
  const database = await fixture.restore(cluster);
  const site = { database, node: await new Node(database.url, SETTINGS).start() };
  await adopted(site, fixture.record());
  const replies = await readReplies(site, fixture.record());
  await site.node.stop();
  fs.writeFileSync(fixture.repliesFile, replies.map((one) => `${JSON.stringify(one)}\n`).join(''));
}

const [version] = (await succeed('--version')).match(/\d+\.\d+\.\d+/);
const fixture = new Fixture(version);
await saveReplies(fixture, await saveDatabase(fixture));
console.log(`Wrote ${fixture.folder}`);
