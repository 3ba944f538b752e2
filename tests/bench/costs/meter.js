/** @file Measures each call of an entry by itself, on a node that has nothing else to do. */
import readline from 'node:readline';

import { Caller } from '../../e2e/costliest/caller.js';
import { senderOf } from '../../e2e/costliest/table.js';
import { Child } from '../../e2e/support/child.js';
import { postgresProgram } from '../../e2e/support/cluster.js';
import { Database, SERVE_ROLE } from '../../e2e/support/database.js';
import { sleep } from '../../e2e/support/wait.js';
import { percentileBound, scrapeHistogram } from '../rig/histogram.js';
import { loopCpuUs } from '../rig/usage.js';

const LAG = 'barricade_event_loop_lag_seconds';
/** For what a change sets off after its answer, such as a lobby's owner reading it again. */
const SEQUEL_MS = 10;
const USED = `select sum(total_exec_time), sum(shared_blks_hit + shared_blks_read)
              from pg_stat_statements(false) where userid = '${SERVE_ROLE}'::regrole;\n`;

export function quantile(numbers, share) {
  return [...numbers].sort((a, b) => a - b)[Math.floor(share * (numbers.length - 1))];
}

/** Noise only adds, so costs are the lower quartile. */
function summarize(samples) {
  const at = (measure, share) =>
    quantile(
      samples.map((sample) => sample[measure]),
      share,
    );
  return {
    loopMs: at('loopMs', 0.25),
    databaseMs: at('databaseMs', 0.25),
    buffers: at('buffers', 0.25),
    holdMs: at('holdMs', 0.25),
    worstHoldMs: at('holdMs', 1),
  };
}

export class Meter {
  /** Restarts PostgreSQL with pg_stat_statements. */
  static async prepare({ cluster, node }) {
    const admin = new Database(cluster.url('postgres'));
    await admin.run("alter system set shared_preload_libraries = 'pg_stat_statements'");
    await node.stop();
    await cluster.restart();
    await admin.run('create extension pg_stat_statements');
    await node.start();
  }

  constructor({ cluster, node }, fixture) {
    Object.assign(this, { node, fixture });
    this.psql = new Child(postgresProgram('psql'), ['-XqAt', cluster.url('postgres')]);
    this.lines = readline.createInterface(this.psql.process.stdout)[Symbol.asyncIterator]();
  }

  async #readUsed() {
    this.psql.process.stdin.write(USED);
    const [databaseMs, buffers] = (await this.lines.next()).value.split('|').map(Number);
    return { databaseMs, buffers, loopMs: loopCpuUs(this.node.child.pid) / 1000 };
  }

  async #sample(name, send, samples) {
    const ops = { opsUrl: `http://${this.node.opsAddress}` };
    const lagBefore = await scrapeHistogram(ops, LAG);
    const before = await this.#readUsed();
    const answer = await send();
    if (!name.startsWith('GET')) {
      await sleep(SEQUEL_MS);
    }
    const after = await this.#readUsed();
    const holdMs = 1000 * percentileBound(lagBefore, await scrapeHistogram(ops, LAG), 100);
    const used = Object.keys(after).map((measure) => [measure, after[measure] - before[measure]]);
    samples.push({ ...Object.fromEntries(used), holdMs });
    return answer;
  }

  /**
   * The accounts take turns, so that noise falls on all alike.
   * @returns {Promise<{name: string, costs: object[]}[]>} each call's cost for each account
   */
  async measure(entry, accounts, count) {
    const calls = new Map();
    const callers = accounts.map((account, index) => {
      const around = (name, send) => {
        calls.set(name, calls.get(name) ?? accounts.map(() => []));
        return this.#sample(name, send, calls.get(name)[index]);
      };
      return new Caller(this.node.address, senderOf(entry, account, this.fixture), around);
    });
    for (let i = 0; i < count; i++) {
      for (const [index, caller] of callers.entries()) {
        await entry.send(caller, accounts[index], this.fixture);
      }
    }
    callers.forEach((caller) => caller.close());
    // A socket that was opened once, on the way, gives too few samples.
    const sampled = [...calls].filter(([, [samples]]) => samples.length >= count);
    return sampled.map(([name, samples]) => ({ name, costs: samples.map(summarize) }));
  }

  close() {
    this.psql.process.stdin.end();
  }
}
