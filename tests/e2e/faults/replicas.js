/** @file A sandbox on two PostgreSQL servers: a primary and its synchronous standby. */
import fs from 'node:fs';
import path from 'node:path';

import { output } from '../support/child.js';
import { Cluster } from '../support/cluster.js';
import { Database } from '../support/database.js';
import { Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';

class Standby extends Cluster {
  /** `start` waits for the words with which a primary opens. */
  get log() {
    return super.log.replace('accept read-only connections', 'accept connections');
  }

  /** @param {Cluster} primary stopped, so that a plain copy is a backup */
  async copy(primary) {
    await output('cp', ['-a', primary.data, this.data]);
    fs.writeFileSync(path.join(this.data, 'standby.signal'), '');
    fs.appendFileSync(
      path.join(this.data, 'postgresql.auto.conf'),
      `primary_conninfo = 'host=${primary.folder} user=barricade application_name=standby'\n` +
        'wal_retrieve_retry_interval = 100\n',
    );
  }
}

export class Replicas {
  standby = new Standby();

  static async start(t, settings) {
    const replicas = new Replicas();
    // Before the sandbox's own teardown, which needs a database that commits.
    t.after(() => replicas.#release());
    await replicas.#open(await Sandbox.start(t, settings, { ownCluster: true }));
    return replicas;
  }

  async #open(sandbox) {
    const { cluster: primary, database, node } = (this.sandbox = sandbox);
    this.onStandby = new Database(database.url.replace(primary.folder, this.standby.folder));
    await node.stop();
    await primary.stop();
    await this.standby.copy(primary);
    await Promise.all([primary.start(), this.standby.start()]);
    await this.#setStandbyNames('standby');
    await until('synchronous replication', () =>
      database.value("exists (select from pg_stat_replication where sync_state = 'sync')"),
    );
    // The standby comes first, so that the node has to pass it over.
    await node.start({ 'database-url': `${this.onStandby.url},${primary.folder}` });
  }

  async #setStandbyNames(names) {
    await this.sandbox.database.run(`alter system set synchronous_standby_names = '${names}'`);
    await this.sandbox.database.run('select pg_reload_conf()');
  }

  async #release() {
    if (this.sandbox?.cluster.running) {
      await this.#setStandbyNames('');
    }
  }

  /** Kills the primary and promotes the standby, which is started if it was stopped. */
  async failOver(beforePromotion = async () => {}) {
    await this.sandbox.cluster.stop('immediate');
    Object.assign(this.sandbox, { cluster: this.standby, database: this.onStandby });
    if (!this.standby.running) {
      await this.standby.start();
    }
    await beforePromotion();
    await this.onStandby.run('select pg_promote()');
  }

  /** The backends of one of the node's pools whose commits wait for the standby. */
  waiting(pool) {
    return this.sandbox.database.value(`array(
      select pid from pg_stat_activity
      where wait_event = 'SyncRep' and application_name = 'barricade ${pool}')`);
  }

  /**
   * Interrupts such a commit, which makes it visible on the primary alone.
   * @param {'cancel' | 'terminate'} how
   */
  async interrupt(pool, how) {
    const pid = await until(`a commit of ${pool}`, async () => (await this.waiting(pool))[0]);
    await this.sandbox.database.run(`select pg_${how}_backend(${pid})`);
  }
}
