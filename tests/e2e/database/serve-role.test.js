/** @file What a node asks of its database: a confined role and, for real money, durable commits. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { Cluster } from '../support/cluster.js';
import { asServeRole, Database, rowId, SERVE_ROLE } from '../support/database.js';
import { NO_INCIDENTS } from '../support/node.js';
import { barricade, flags, launch, listening } from '../support/program.js';
import { request } from '../support/rest.js';
import { Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const migrate = (url, ...args) => barricade(['migrate', '--database-url', url, ...args]);
const realMoney = (url) => ['serve', ...flags({ ...NO_INCIDENTS, 'database-url': url })];

describe('the serve role', () => {
  const sandbox = Sandbox.forSuite();
  const confined = () => new Database(asServeRole(sandbox.database.url));
  const DENIED = /ERROR: +(permission denied|must be owner)/;

  it('can neither alter the schema nor reach the books except through post()', async () => {
    const match = await sandbox.match();
    await match.resign(0);
    const wallet = rowId(match.seats[0].id);
    for (const sql of [
      'create table mine ()',
      'create temporary table wallets ()',
      'create schema mine',
      'alter table transfers add column note text',
      'drop table transfers cascade',
      'drop function refuse_change cascade',
      'alter function post security invoker',
      'alter table transfers disable trigger all',
      'drop trigger append_only on transfers',
      'create trigger mine before insert on transfers execute function refuse_change()',
      'set session_replication_role = replica',
      'set role barricade',
      ...['transactions', 'transfers', 'match_events', 'seals', 'staff_log'].flatMap((table) => [
        `delete from ${table}`,
        `truncate ${table} cascade`,
      ]),
      'update transfers set amount = 1',
      "update transactions set memo = 'x'",
      "insert into transactions (id, kind, key) values (999, 'manual', 'forged')",
      `insert into transfers values (1, null, ${wallet}, 1, 'house', 'wallet', 9)`,
      "select setval('transaction_ids', 1)",
      'update wallets set available = 1',
      'update pots set held = 1',
      'insert into staff default values',
      'delete from schema_migrations',
      "select grant_serving('accomplice')",
    ]) {
      await assert.rejects(confined().run(sql), /permission denied|must be owner|may not/, sql);
    }
    await confined().topUp(match.seats[0].id, 20_000);
    assert.deepEqual(await match.seats[0].money(), [20_000, 0]);
  });

  it('is the only other role that may post', async () => {
    await sandbox.database.run('create role reader login in role pg_read_all_data');
    const reader = new Database(`${sandbox.database.url}&user=reader`);
    await reader.audit();
    await assert.rejects(reader.run("select post('{}')"), DENIED);
  });

  it('gets a new table from the next migrate, less what its trigger refuses', async () => {
    await sandbox.database.run(`
      create table notes (id bigint generated always as identity, body text, seen boolean);
      create trigger kept before update of body or delete on notes
        execute function refuse_change('no');
      grant all on transfers to ${SERVE_ROLE}`);
    assert.equal((await migrate(sandbox.database.url)).code, 0);
    await confined().run("insert into notes (body) values ('a'); update notes set seen = true");
    for (const sql of ["update notes set body = 'b'", 'delete from notes', 'truncate transfers']) {
      await assert.rejects(confined().run(sql), DENIED, sql);
    }
  });

  it('cannot be a role that has more power', async () => {
    await sandbox.database.run('create role writer login in role pg_write_all_data');
    for (const [role, why] of [
      ['barricade', /is a superuser/],
      ['writer', /can change postings/],
    ]) {
      const { code, stderr } = await migrate(sandbox.database.url, '--serve-role', role);
      assert.equal(code, 1);
      assert.match(stderr, why);
    }
    assert.deepEqual(await sandbox.database.rows('table serve_roles'), [{ name: SERVE_ROLE }]);
  });
});

describe('a real-money node', () => {
  async function migrated(cluster) {
    const database = await Database.create(cluster);
    await database.migrate();
    return database;
  }

  async function serve(t, url) {
    const child = launch(realMoney(url));
    t.after(() => child.signal('SIGKILL'));
    return { child, ...(await listening(child)) };
  }

  it('refuses a role that can rewrite the books, and fixes no currency', async () => {
    const database = await migrated(await Cluster.shared());
    const name = await database.value('select current_database()');
    for (const [role, grant, why] of [
      ['chief', 'alter role chief superuser', 'is a superuser'],
      ['holder', `alter database ${name} owner to holder`, 'owns the database'],
      ['author', 'alter function refuse_change owner to author', 'owns .* part of the schema'],
      ['poster', 'grant insert (amount) on transfers to poster', 'can change postings'],
      ['lender', 'grant update (owed) on wallets to lender', 'can change postings'],
      ['keeper', 'grant update (held) on pots to keeper', 'can change postings'],
    ]) {
      await database.run(`create role ${role} login in role ${SERVE_ROLE}; ${grant}`);
      const { code, stderr } = await barricade(realMoney(`${database.url}&user=${role}`));
      assert.equal(code, 1, role);
      assert.match(stderr, new RegExp(`the role ${role} ${why}.*--serve-role`));
    }
    assert.deepEqual(await database.rows('table installation'), []);
  });

  it('works only while commits are durable, at its start and after a reconnect', async (t) => {
    const cluster = await Cluster.shared();
    const database = await migrated(cluster);
    const url = asServeRole(database.url);
    const { child, address } = await serve(t, url);
    const readiness = (status) =>
      until(`/readyz to give ${status}`, async () => {
        return (await request(address, 'GET', '/readyz')).status === status;
      });

    for (const setting of ['fsync', 'synchronous_commit', 'full_page_writes']) {
      const logged = child.stderr.length;
      await database.run(`alter system set ${setting} = off`);
      await cluster.restart();
      const refused = await barricade(realMoney(url));
      assert.equal(refused.code, 1);
      assert.match(refused.stderr, new RegExp(`has ${setting} off`));
      await until('the refusal', () => child.stderr.includes('could lose real money', logged));
      await readiness(503);

      await database.run(`alter system reset ${setting}`);
      await database.run('select pg_reload_conf()');
      await readiness(200);
    }
  });
});
