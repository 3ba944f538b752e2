/** @file Comparing the schemas of two databases of one cluster, privileges included. */
import assert from 'node:assert/strict';

import { save } from '../../books/chain.js';
import { Child, output } from '../../support/child.js';
import { postgresProgram } from '../../support/cluster.js';
import { Database } from '../../support/database.js';

const dumpOf = ({ url }) => output(postgresProgram('pg_dump'), ['--schema-only', url]);

/** Taken from a restored copy, since a restore changes the brackets around a `between`. */
export async function schemaOf(cluster, database) {
  const copy = await Database.create(cluster);
  const file = save(await dumpOf(database));
  await output(postgresProgram('psql'), ['-Xq1', '-v', 'ON_ERROR_STOP=1', '-f', file, copy.url]);
  // These lines hold a random key.
  return (await dumpOf(copy)).replace(/^\\(un)?restrict .*$/gm, '');
}

/** Fails with the lines that differ, where `assert.equal` would cut the texts short. */
export async function assertSameText(found, expected) {
  const labels = ['--label', 'expected', '--label', 'found'];
  const diff = await new Child('diff', ['-u', ...labels, save(expected), save(found)]).ended();
  assert.equal(diff.code, 0, diff.stdout + diff.stderr);
}
