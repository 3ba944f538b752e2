/** @file One database of a cluster, seen through psql. */
import assert from 'node:assert/strict';

import { Child, output } from './child.js';
import { postgresProgram, TEMPLATE } from './cluster.js';
import { barricade } from './program.js';
import { until } from './wait.js';

const PSQL = postgresProgram('psql');
const psqlArgs = (url) => ['-XqAt', '-v', 'ON_ERROR_STOP=1', url];

/** Tables that change while nothing happens, or that record a refusal. */
const BACKGROUND_TABLES = [
  'nodes',
  'jobs',
  'match_notes',
  'dropped_notes',
  'scribes',
  'node_samples',
  'absences',
  'node_incidents',
  'own_totals',
  'refused_events',
  'score_counts',
  'screening_queue',
  'screened_wins',
  'evidence',
  'evidence_totals',
  'funded_wins',
  'payment_totals',
  'flags',
  'match_summaries',
];

/** Nodes serve under this role, as they would in production. The tests themselves are the owner. */
export const SERVE_ROLE = 'barricade_serve';
export const asServeRole = (url) => url.replace('//barricade@', `//${SERVE_ROLE}@`);

let created = 0;

/** The database's number for an id of the API. */
export const rowId = (id) => Number(id.split('_')[1]);

export class Database {
  #holders = new Set();

  /**
   * A new, empty database.
   * @param {import('./cluster.js').Cluster} cluster
   */
  static async create(cluster, template = 'template1') {
    const name = `test_${++created}`;
    await new Database(cluster.url('postgres')).run(`create database ${name} template ${template}`);
    return new Database(cluster.url(name));
  }

  /** A new database with the schema, and the grants of SERVE_ROLE. */
  static async migrated(cluster) {
    const database = await Database.create(cluster, TEMPLATE);
    await database.migrate();
    return database;
  }

  constructor(url) {
    this.url = url;
  }

  async migrate() {
    const args = ['migrate', '--database-url', this.url, '--serve-role', SERVE_ROLE];
    const { code, stderr } = await barricade(args);
    assert.equal(code, 0, stderr);
  }

  /** Asserts that `barricade ledger audit` passes. */
  async audit() {
    const audit = await barricade(['ledger', 'audit', '--database-url', this.url]);
    assert.equal(audit.code, 0, audit.stdout + audit.stderr);
  }

  /** Runs statements, and returns what psql prints. */
  async run(sql, options) {
    return (await output(PSQL, [...psqlArgs(this.url), '-c', sql], options)).trim();
  }

  /** A query's rows, as objects. */
  async rows(query) {
    return JSON.parse(await this.run(`select coalesce(json_agg(q), '[]') from (${query}) q`));
  }

  /** The one value of a query. */
  async value(query) {
    return JSON.parse((await this.run(`select to_json((${query}))`)) || 'null');
  }

  /** Every row of every table, to compare before and after. */
  async snapshot() {
    const tables = await this.value(
      "select array_agg(tablename) from pg_tables where schemaname = 'public'",
    );
    const columns = tables
      .filter((table) => !BACKGROUND_TABLES.includes(table))
      .map((table) => `array(select t::text from ${table} t order by 1) as ${table}`);
    return (await this.rows(`select ${columns.join(', ')}`))[0];
  }

  /**
   * Runs `sql` in a transaction that stays open, and so keeps its locks.
   * @returns {Promise<{release: () => Promise<void>}>} `release` commits
   */
  async hold(sql) {
    const psql = new Child(PSQL, psqlArgs(this.url));
    this.#holders.add(psql);
    psql.process.stdin.write(`begin;\n${sql};\n\\echo holding\n`);
    await psql.printed(/^holding$/m);
    const release = async () => {
      this.#holders.delete(psql);
      psql.process.stdin.end('commit;\n');
      assert.equal((await psql.ended()).code, 0, String(psql));
    };
    return { release };
  }

  /** Rolls back whatever is still held. */
  async releaseAll() {
    for (const psql of this.#holders) {
      psql.process.stdin.end();
      await psql.ended();
    }
    this.#holders.clear();
  }

  /** Waits until `count` statements that contain `text` are waiting for a lock. */
  blocked(text = '', count = 1) {
    const query = `select count(*) from pg_stat_activity where datname = current_database()
                   and wait_event_type = 'Lock' and strpos(query, '${text}') > 0`;
    return until(`${count} blocked "${text}"`, async () => (await this.value(query)) >= count);
  }

  /** Runs every background job now, with these days of retention if given. */
  runJobs(...days) {
    return this.run(`update jobs set due_at = now();
                     select run_job(${['name', ...days].join(', ')}) from due_jobs`);
  }

  /** Raises a wallet to `amount` by a proper posting of play money. */
  topUp(playerId, amount) {
    return this.run(`
      select post(array[('play_money', 'test:' || gen_random_uuid(), null, array[
          ('play_money', null, 'wallet', id, ${amount} - available)::transfer])::posting])
      from wallets where id = ${rowId(playerId)}`);
  }
}
