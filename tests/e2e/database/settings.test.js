/** @file What an administrator may have set on the database or its roles. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { playOut } from '../faults/helpers.js';
import { Cluster, POSTGRES_VERSION } from '../support/cluster.js';
import { asServeRole, Database, SERVE_ROLE } from '../support/database.js';
import { NO_INCIDENTS } from '../support/node.js';
import { barricade, flags } from '../support/program.js';
import { Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const TIMEOUT_MS = 1000;
const TIMEOUTS = [
  'statement_timeout',
  'lock_timeout',
  'idle_in_transaction_session_timeout',
  'idle_session_timeout',
  ...(POSTGRES_VERSION >= 17 ? ['transaction_timeout'] : []),
];
const ODD = {
  search_path: 'other',
  default_transaction_isolation: 'serializable',
  DateStyle: "'SQL, DMY'",
  TimeZone: "'Pacific/Kiritimati'",
  IntervalStyle: 'sql_standard',
  client_encoding: 'LATIN1',
  bytea_output: 'escape',
  extra_float_digits: -15,
  standard_conforming_strings: 'off',
  array_nulls: 'off',
  transform_null_equals: 'on',
  quote_all_identifiers: 'on',
  exit_on_error: 'on',
  'plpgsql.extra_errors': "'all'",
};

const run = (url, command) => barricade([...command.split(' '), '--database-url', url]);
const serve = (url) =>
  barricade(['serve', ...flags({ ...NO_INCIDENTS, sandbox: 'on', 'database-url': url })]);

async function succeed(url, command) {
  const { code, stdout, stderr } = await run(url, command);
  assert.deepEqual([code, stderr], [0, ''], `${command}: ${stdout}`);
  return stdout;
}

/** Sets them for the database. Returns it as seen with the usual values, for the test's own use. */
async function configure(database, settings) {
  const name = await database.value('select current_database()');
  const lines = Object.entries(settings).map(
    ([setting, value]) => `alter database ${name} set ${setting} = ${value};`,
  );
  await database.run(lines.join('\n'));
  const usual = TIMEOUTS.map((timeout) => `-c ${timeout}=0`).concat('-c search_path=public');
  return new Database(`${database.url}&options=${encodeURIComponent(usual.join(' '))}`);
}

describe("a database's settings", { concurrency: true }, () => {
  it('cancel neither a command that waits nor a connection of a node', async (t) => {
    const sandbox = await Sandbox.start(t);
    const { url } = sandbox.database;
    const settings = Object.fromEntries(TIMEOUTS.map((name) => [name, TIMEOUT_MS]));
    const admin = await configure(sandbox.database, settings);
    await sandbox.node.restart();

    const lock = await admin.hold('lock table transfers, schema_migrations');
    const commands = ['migrate', 'ledger audit', 'ledger export --format csv', 'report fees'];
    const done = Promise.all(commands.map((command) => succeed(url, command)));
    const waited = `select count(*) from pg_stat_activity
                    where datname = current_database() and application_name = 'barricade command'
                      and query_start < now() - interval '${1.5 * TIMEOUT_MS} ms'`;
    const outlasted = async () => (await admin.value(waited)) === commands.length;
    await Promise.race([done, until('the timeouts to pass', outlasted)]).finally(lock.release);
    await done;
    await playOut(await sandbox.match());
    assert.doesNotMatch(sandbox.node.child.stderr, /database trouble/);
  });

  it('change no migration, match, audit or export', async (t) => {
    const sandbox = await Sandbox.start(t);
    const { url } = sandbox.database;
    await playOut(await sandbox.match());
    const READS = [
      'ledger export --format csv',
      'ledger export --format hledger',
      'report player-days --format csv',
      'report fees --format json',
      'staff list',
    ];
    await succeed(url, 'staff add ada --role ops');
    const readAll = () => Promise.all(READS.map((command) => succeed(url, command)));
    const before = await readAll();

    await sandbox.node.stop();
    await sandbox.database.run('create schema other; create table other.transfers ()');
    await sandbox.database.run("update schema_functions set checksum = 'of an earlier build'");
    const admin = await configure(sandbox.database, ODD);
    assert.match(await succeed(url, 'migrate'), /0 migrations applied, and the functions loaded/);
    assert.deepEqual(await readAll(), before);

    await sandbox.node.start();
    const match = await sandbox.match();
    await playOut(match);
    const made = `select count(*) from pg_class where relnamespace = 'other'::regnamespace`;
    assert.equal(await admin.value(made), 1);
    assert.doesNotMatch(sandbox.node.child.stderr, /database trouble/);
  });

  it('choose the schema of a first migration, where every role then finds it', async () => {
    const database = await Database.create(await Cluster.shared());
    await database.run('create schema other');
    const admin = await configure(database, ODD);
    await database.migrate();
    await admin.run(`alter role ${SERVE_ROLE} in database ${await admin.value('select current_database()::text')}
                     set search_path = ''`);
    await succeed(asServeRole(database.url), 'ledger audit');
    assert.equal(await admin.value('select count(*) from other.transfers'), 0);
  });

  it('are refused if they turn triggers off', async () => {
    const database = await Database.migrated(await Cluster.shared());
    await configure(database, { session_replication_role: 'replica' });
    const { code, stderr } = await serve(asServeRole(database.url));
    assert.equal(code, 1);
    assert.match(stderr, /session_replication_role is replica/);
  });

  for (const encoding of ['LATIN1', 'SQL_ASCII']) {
    it(`are refused by migrate and serve if the encoding is ${encoding}`, async () => {
      const template = `template0 encoding '${encoding}'`;
      const database = await Database.create(await Cluster.shared(), template);
      for (const { code, stderr } of [
        await run(database.url, 'migrate'),
        await serve(database.url),
      ]) {
        assert.equal(code, 1);
        assert.match(stderr, new RegExp(`encoding is ${encoding}.*createdb --encoding UTF8`));
      }
      assert.equal(await database.value("select to_regclass('schema_migrations')"), null);
    });
  }
});
