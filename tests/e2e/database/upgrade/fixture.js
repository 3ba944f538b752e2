/** @file A folder that `write-fixture.js` wrote, named after the release whose database it holds. */
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { output } from '../../support/child.js';
import { postgresProgram } from '../../support/cluster.js';
import { Database } from '../../support/database.js';

const FOLDER = path.dirname(fileURLToPath(import.meta.url));
const DOWNTIME_MS = 5000;

export class Fixture {
  static all() {
    return fs
      .readdirSync(FOLDER, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => new Fixture(name));
  }

  constructor(version) {
    this.version = version;
    this.folder = path.join(FOLDER, version);
    this.dumpFile = path.join(this.folder, 'database.dump');
    this.headFile = path.join(this.folder, 'head.json');
    this.publicKeyFile = path.join(this.folder, 'public-key.pem');
    this.recordFile = path.join(this.folder, 'journey.json');
    this.repliesFile = path.join(this.folder, 'replies.jsonl');
  }

  /** What `runJourney` returned, and `saved_at` by the database's clock. */
  record() {
    return JSON.parse(fs.readFileSync(this.recordFile, 'utf8'));
  }

  /** What `readReplies` returned. */
  replies() {
    const lines = fs.readFileSync(this.repliesFile, 'utf8').trim().split('\n');
    return lines.map((line) => JSON.parse(line));
  }

  /** Sets the cluster's clock to just after the dump, and restores as docs/installing.md says. */
  async restore(cluster, beforeMigrating) {
    await cluster.restartAt(new Date(Date.parse(this.record().saved_at) + DOWNTIME_MS));
    const database = await Database.create(cluster);
    const options = ['--single-transaction', '--no-owner', '--no-privileges'];
    const args = [...options, '--dbname', database.url, this.dumpFile];
    await output(postgresProgram('pg_restore'), args);
    await beforeMigrating?.(database);
    await database.migrate();
    return database;
  }
}
