/** @file Books that hold only movements of cash, made in SQL on chosen days, to reconcile against. */
import assert from 'node:assert/strict';
import fs from 'node:fs';

import { unguarded } from './ledger.js';
import { Cluster } from '../support/cluster.js';
import { Database } from '../support/database.js';
import { barricade } from '../support/program.js';

export const statementFile = (name) =>
  fs.readFileSync(new URL(`../../unit/statement/providers/${name}`, import.meta.url), 'utf8');

export const deposit = (reference, amount) =>
  `select receive_deposit('${reference}', 'nobody', null, ${amount}, '{}');`;

export const chargeback = (reference, of, amount, reversal = false) =>
  `select receive_chargeback('${reference}', '${of}', ${amount}, ${reversal});`;

/** An order for a deposit of long ago, with no outcome yet. */
export const order = (amount) => `
  ${deposit(`for_${amount}`, amount)}
  ${unguarded("update transactions set posted_at = '2020-01-01Z' where id = currval('transaction_ids')")}
  select staff_refund_deposit(1, 'Unknown', id) from deposits where reference = 'for_${amount}';`;

export const payout = (reference, amount) => `${order(amount)}
  select receive_outcome(max(id), true, ${amount}, nullif('${reference}', '')) from withdrawals;`;

/** `corrects` counts back from the last transaction, which is 1. */
export const byHand = (debit, credit, amount, reference = '', corrects = null) => `
  select post_one('manual', gen_random_uuid()::text, array[transfer('${debit}', '${credit}', ${amount})],
                  nullif('${reference}', ''), 'By hand', (select max(id) + 1 - ${corrects} from transactions));`;

export const fee = (amount, reference) => byHand('provider_fees', 'cash', amount, reference);

export class CashBooks {
  /** `days` has the postings of each day. */
  static async open(days, currency = 'USD') {
    const books = new CashBooks();
    books.database = await Database.migrated(await Cluster.shared());
    await books.database.run(`
      insert into installation (currency, sandbox) values ('${currency}', false);
      select add_staff('fin', 'finance', sha256('fin'), 3600000, 'test', 'test')`);
    await books.post(days);
    return books;
  }

  post(days) {
    const dated = Object.entries(days).map(
      ([day, postings]) =>
        postings.join('') +
        unguarded(`update transactions set posted_at = '${day} 12:00Z' where posted_at = now();
                   update withdrawals set requested_at = '${day} 12:00Z' where requested_at = now()`),
    );
    return this.database.run(dated.join(''));
  }

  run(input, ...args) {
    return barricade(['ledger', 'reconcile', '-', ...args, '--database-url', this.database.url], {
      input,
    });
  }

  /** The report, with `found`: each finding as `[outcome, reference, statement, books]`. */
  async reconcile(input, ...args) {
    const { code, stdout, stderr } = await this.run(input, '--format=json', ...args);
    assert(code < 2, stderr);
    const report = JSON.parse(stdout);
    assert.equal(code, report.differences > 0 ? 1 : 0);
    const found = report.findings.items.map((f) => [f.outcome, f.reference, f.statement, f.books]);
    const proposed = report.proposals.items.map((p) => [
      p.debit,
      p.credit,
      p.amount,
      p.date,
      p.reference,
    ]);
    return { ...report, found, proposed };
  }

  async refusal(input, ...args) {
    const { code, stdout, stderr } = await this.run(input, ...args);
    assert.deepEqual([code, stdout], [2, '']);
    return stderr;
  }

  close(through) {
    return this.database.run(`select close_period(1, null, 'Month end', '${through}', 'Made up')`);
  }
}
