/**
 * @file Books made in SQL, over several days. Their pots have no matches, so the whole audit is
 * not for them.
 */
import assert from 'node:assert/strict';
import { after, before } from 'node:test';

import { PAYMENTS_SECRET } from '../payments/events.js';
import { Cluster } from '../support/cluster.js';
import { Database } from '../support/database.js';
import { Node } from '../support/node.js';
import { barricade } from '../support/program.js';

export const HOSTILE_REFERENCE = '=cmd|x; date:1999-01-01, match:m_9\n    revenue:fees  5 USD';
export const HOSTILE_MEMO = '@SUM(A1) "ü"; date:1999-01-01 | x\n    assets:cash  1 USD\u001b[2J';

/** Player 1 beats player 2 at 500 across midnight; 3 and 4 deal with the provider. */
const DAYS = {
  '2024-02-28 10:00Z': `
    select open_account(sha256(n::text::bytea), 'player_' || n, 1000) from generate_series(1, 4) n;
    update players set birth_date = '1990-01-01', region = 'GB';
    select add_staff(name, 'finance', sha256(name::bytea), 3600000, 'test', 'test')
    from unnest(array['ada', 'bob']) name;
    select receive_deposit('d1', 'p_3', 3, 5000, '{"*": 18}');
    select receive_deposit('d2', 'p_4', 4, 2000, '{"*": 18}');
    select receive_deposit($q$${HOSTILE_REFERENCE}$q$, 'nobody', null, 700, '{"*": 18}');
    select receive_deposit('d4', 'nobody', null, 300, '{"*": 18}');`,
  '2024-02-28 23:59:59.9995Z': 'select pg_temp.stake(1, 1, 2, 500);',
  '2024-02-29 00:00Z': `
    select pg_temp.settle(1, 'payout', array[(1, 920), (null, 80)]::pg_temp.share[]);
    select pg_temp.stake(2, 3, 4, 99);
    select pg_temp.settle(2, 'refund', array[(3, 99), (4, 99)]::pg_temp.share[]);
    select request_withdrawal(3, 1000, 1, 0, '{"*": 18}'), request_withdrawal(3, 400, 1, 0, '{"*": 18}');
    select request_withdrawal(4, 2500, 1, 0, '{"*": 18}');
    select staff_decide_withdrawal(1, 'fine', 1, true, null, '{"*": 18}'), staff_decide_withdrawal(1, 'no', 2, false, null, '{"*": 18}');
    select receive_outcome(1, true, 1000, 'out1');`,
  '2024-03-01 12:00Z': `
    select receive_chargeback('c1', 'd2', 2000, false);
    select receive_chargeback('c2', 'd1', 100, true);
    select staff_refund_deposit(1, 'unknown', 4);
    select post_one('goodwill', 'g1', array[transfer('house', 'wallet', 50, 2)], null, 'Sorry');
    select post_one('manual', 'm1', array[transfer('fees', 'wallet', 5, 1)], null,
                    $q$${HOSTILE_MEMO}$q$, 10);
    select pg_temp.stake(3, 1, 3, 99);
    select pg_temp.settle(3, 'payout', array[(3, 183), (null, 15)]::pg_temp.share[]);
    select pg_temp.stake(4, 1, 2, 25);`,
};

const POTS = `
  create type pg_temp.share as (player bigint, amount bigint);
  create function pg_temp.stake(pot bigint, a bigint, b bigint, stake bigint) returns void
  language sql as $$
    insert into pots (id, fee_bps) values (pot, 800);
    select post(array[('stake', 'open:' || pot, pot, array[
      ('wallet', a, 'escrow', pot, stake), ('wallet', b, 'escrow', pot, stake)]::transfer[])::posting])
  $$;
  create function pg_temp.settle(pot bigint, kind transaction_kind, shares pg_temp.share[])
  returns void language sql as $$
    select post(array[(kind, 'close:' || pot, pot, array(
      select ('escrow', pot, case when player is null then 'fees' else 'wallet' end, player,
              amount)::transfer from unnest(shares)))::posting])
  $$;`;

/** Runs `sql` as a superuser can: with the triggers off. */
export const unguarded = (sql) =>
  `set session_replication_role = replica; ${sql}; reset session_replication_role;`;

const redate = (at) =>
  unguarded(`update transactions set posted_at = '${at}' where posted_at = now();
             update deposits set received_at = '${at}' where received_at = now();
             update withdrawals set requested_at = '${at}' where requested_at = now()`);

/** `duels` settled duels of four transfers each, among new players, from April 2024 on. */
export const bulk = (duels, players = 50, days = 30) =>
  unguarded(`
    create temp table duel as
    select 100000 + n as pot, 100000 + n % ${players} as winner, 100000 + (n * 7 + 1) % ${players} as loser,
           timestamptz '2024-04-01Z' + n * interval '${days} days' / ${duels} as at
    from generate_series(0, ${duels - 1}) n;
    insert into pots select pot, 800, 0, true from duel;
    insert into transactions (id, kind, key, pot_id, posted_at)
    select n, 'play_money'::transaction_kind, 'welcome:' || n, null, timestamptz '2024-04-01Z'
    from generate_series(100000, 99999 + ${players}) n
    union all
    select 2 * pot + step, kind::transaction_kind, prefix || pot, pot, at
    from duel, (values (0, 'stake', 'open:'), (1, 'payout', 'close:')) steps (step, kind, prefix)
    order by 1;
    insert into transfers (transaction_id, line, debit_kind, debit_id, credit_kind, credit_id, amount)
    select n, 1, 'play_money'::account_kind, null, 'wallet'::account_kind, n, 1000000
    from generate_series(100000, 99999 + ${players}) n
    union all
    select 2 * pot + step, line, debit::account_kind, debit_id, credit::account_kind, credit_id, amount
    from duel, lateral (values (0, 1, 'wallet', winner, 'escrow', pot, 500),
                               (0, 2, 'wallet', loser, 'escrow', pot, 500),
                               (1, 1, 'escrow', pot, 'wallet', winner, 920),
                               (1, 2, 'escrow', pot, 'fees', null, 80))
        lines (step, line, debit, debit_id, credit, credit_id, amount)
    order by 1, 2;
    insert into wallets (id, available) overriding system value
    select account_id, sum(change) from entries where kind = 'wallet' and account_id >= 100000
    group by 1;
    analyze`);

/** Freezes the totals through a day, with none of the checks before a close. */
export const closed = (through) => `
  insert into periods (through, closed_by, reason) values ('${through}', 'test', 'test');
  select freeze_period('${through}')`;

/** What finance posts in March, some of it dated back. It follows the fixture's own days. */
export const OWN_MONEY =
  [
    ['provider_fees', 'cash', 64, "'2024-02-29'"],
    ['bank', 'cash', 1000, 'null'],
    ['cash', 'bank', 300, 'null'],
    ['equity', 'bank', 10, 'null'],
    ['bank', 'equity', 500, "'2024-01-15'"],
  ]
    .map(
      ([debit, credit, amount, date], i) =>
        `select post_one('manual', 'own${i}', array[transfer('${debit}', '${credit}', ${amount})], dated_on => ${date});`,
    )
    .join('') + redate('2024-03-04 09:00Z');

export class Ledger {
  /** @type {Database} */
  database;
  /** @type {Node} */
  node;
  /** @type {string} a finance member's */
  token;

  /** Books with every kind of transaction, and a node on them if `settings` are given. */
  static forSuite(currency = 'USD', settings = null) {
    const ledger = new Ledger();
    before(() => ledger.open(currency, settings));
    after(async () => {
      await ledger.database.releaseAll();
      await ledger.node?.stop();
    });
    return ledger;
  }

  async open(currency, settings) {
    this.database = await Database.migrated(await Cluster.shared());
    const days = Object.entries(DAYS).map(([at, sql]) => sql + redate(at));
    await this.database.run(
      `insert into installation values (true, '${currency}', true); ${POTS} ${days.join('')}`,
    );
    if (settings) {
      this.token = (await this.output('staff', 'add', 'cleo', '--role', 'finance')).trim();
      // With a provider's secret, the sandbox does not report its own orders paid.
      const given = { 'payments-secret': PAYMENTS_SECRET, ...settings };
      this.node = await new Node(this.database.url, given).start();
    }
    return this;
  }

  run(...args) {
    return barricade([...args, '--database-url', this.database.url]);
  }

  async output(...args) {
    const { code, stdout, stderr } = await this.run(...args);
    assert.equal(code, 0, stderr);
    return stdout;
  }

  async items(...args) {
    return JSON.parse(await this.output('report', ...args, '--format', 'json')).items;
  }
}
