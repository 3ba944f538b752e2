/** @file The exports, as real hledger reads them. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import {
  bulk,
  closed,
  HOSTILE_MEMO,
  HOSTILE_REFERENCE,
  Ledger,
  OWN_MONEY,
  unguarded,
} from './ledger.js';
import { succeed } from './chain.js';
import { Child } from '../support/child.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

/* The locale in which hledger reads least. */
const env = { ...process.env, LC_ALL: 'C' };

function hledger(journal, ...args) {
  const child = new Child('hledger', ['-f', '-', ...args], { env });
  child.process.stdin.end(journal);
  return child.ended();
}

async function answer(journal, ...args) {
  const { code, stdout, stderr } = await hledger(journal, ...args);
  assert.equal(code, 0, stderr);
  return stdout.trim();
}

const journalOf = (ledger, ...range) =>
  ledger.output('ledger', 'export', '--format', 'hledger', ...range);

describe('the export of a busy ledger', () => {
  const ledger = Ledger.forSuite();

  it('is the same for a user who may only read, as are the reports', async () => {
    await ledger.database.run(`create role reader login in role pg_read_all_data;
                               alter role reader set default_transaction_read_only = on`);
    const url = `${ledger.database.url}&user=reader`;
    for (const args of [
      ['ledger', 'export', '--format', 'csv'],
      ['report', 'trial-balance'],
    ]) {
      assert.equal(await succeed(...args, '--database-url', url), await ledger.output(...args));
    }
  });

  it('has one row of CSV for each transfer, and no formula', async () => {
    const csv = await ledger.output('ledger', 'export', '--format', 'csv');
    const transfers = await ledger.database.value('select count(*) from transfers');
    assert.equal(csv.match(/^t_\d+,/gm).length, transfers);
    assert.match(csv, /^transaction,line,posted_at,kind,debit,credit,amount,currency,match,/);
    assert(
      csv.includes(
        ',2,2024-02-29T00:00:00.000Z,payout,liabilities:escrow:m_1,revenue:fees,0.80,USD,m_1,,,,2024-02-29\n',
      ),
    );
    assert(csv.includes(`,"'${HOSTILE_REFERENCE}",`));
    assert(csv.includes(`,"'@SUM(A1) ""ü""; `));
  });

  it('keeps references and memos as text', async () => {
    const journal = await journalOf(ledger);
    assert.equal(await answer(journal, 'tags'), 'corrects\nmatch\nreference');
    const references = (await answer(journal, 'tags', 'reference', '--values')).split('\n');
    assert(references.map(decodeURIComponent).includes(HOSTILE_REFERENCE));
    const notes = (await answer(journal, 'notes')).split('\n');
    assert(notes.map(decodeURIComponent).includes(HOSTILE_MEMO));
  });

  it('fails in hledger once a fee is misposted, or any transaction is left out', async () => {
    const journal = await journalOf(ledger);
    const withoutGoodwill = journal.replace(/^.* goodwill .*\n( .*\n)+/m, '');
    for (const forged of [
      journal.replace(/revenue:fees( +-0\.80)/, 'expenses:house$1'),
      journal.replace(/revenue:fees( +-0\.80)/, 'liabilities:wallets:p_1$1'),
      withoutGoodwill,
    ]) {
      const { code, stderr } = await hledger(forged, 'check');
      assert.equal(code, 1);
      assert.match(stderr, /balance assertion/i);
    }
  });

  it('passes `hledger check --strict`, with our fee total and every account asserted', async () => {
    await ledger.database.run(bulk(250));
    await ledger.database.run(`
      select post_one('deposit_refund', 'refunded:r1', array[transfer('wallet', 'cash', 9, 3)]);
      select post_one('restitution', 'proposal:1', array[('wallet', 3, 'wallet', 4, 9)::transfer]);
      select post_one('debt_repayment', 'repay:1', array[('wallet', 3, 'owed', 4, 9)::transfer])`);
    const unused = `select enum_range(null::transaction_kind) <@ array_agg(kind) from transactions`;
    assert.equal(await ledger.database.value(unused), true);

    const journal = await journalOf(ledger);
    await answer(journal, 'check', '--strict', 'ordereddates');
    const ours = (await ledger.items('fees')).reduce((sum, { revenue }) => sum + revenue, 0);
    assert.equal(ours, 250 * 80 + 90);
    assert.match(await answer(journal, 'balance', 'revenue:fees', '-N'), /^-200\.90 USD /);

    const asserted = [...journal.matchAll(/^ +(\S+) +0 USD = /gm)].map(([, account]) => account);
    assert.deepEqual(asserted.sort(), (await answer(journal, 'accounts')).split('\n').sort());
    assert.match(journal, new RegExp(`; End of the export: ${asserted.length} balances .*\n$`));
  });

  it('fails in hledger if a stored balance does not follow from the postings', async () => {
    await ledger.database.run(
      unguarded('update wallets set available = available + 1 where id = 1'),
    );
    const { stderr } = await hledger(await journalOf(ledger), 'check');
    assert.match(stderr, /balance assertion.*liabilities:wallets:p_1\b/is);
  });
});

describe('the export of some days', () => {
  const ledger = Ledger.forSuite('USD', {});
  before(() => ledger.database.run(OWN_MONEY));
  const PARTS = [
    ['--to', '2024-02-28'],
    ['--from', '2024-02-29', '--to', '2024-02-29'],
    ['--from', '2024-03-01', '--to', '2024-03-31'],
    ['--from', '2024-04-01'],
  ];
  const parts = () => Promise.all(PARTS.map((range) => journalOf(ledger, ...range)));
  const balances = (journal, ...args) => answer(journal, 'balance', '-N', '-O', 'csv', ...args);

  it('passes `hledger check --strict`, and ends on the balances of the whole', async () => {
    const whole = await journalOf(ledger);
    await answer(whole, 'check', '--strict', 'ordereddates');
    const ends = ['2024-02-29', '2024-03-01', '2024-04-01', '2100-01-01'];
    for (const [i, part] of (await parts()).entries()) {
      await answer(part, 'check', '--strict', 'ordereddates');
      assert.equal(await balances(part), await balances(whole, '-e', ends[i]));
    }
    const before = await journalOf(ledger, '--from', '2020-01-01', '--to', '2020-01-31');
    assert.equal(await answer(before, 'balance', '--strict', '-N'), '');
  });

  it('has a posting on its own date, and keeps opening balances out of the period', async () => {
    const part = await journalOf(ledger, ...PARTS[1]);
    assert.match(part, /^2024-02-29 \(t_\d+\) manual\n +; posted: 2024-03-04T09:00:00.000Z$/m);
    const moved = await balances(part, '-b', '2024-02-29', 'expenses', 'equity', 'revenue');
    assert.deepEqual(moved.split('\n').slice(1), [
      '"expenses:provider_fees","0.64 USD"',
      '"revenue:fees","-0.80 USD"',
    ]);
  });

  it('fits together with the days before and after', async () => {
    const joined = (await parts()).join('');
    await answer(joined, 'check', '--strict');
    assert.equal(await balances(joined, 'tag:opening'), '"account","balance"');
    const entries = (journal) => answer(journal, 'print', 'code:t_');
    assert.equal(await entries(joined), await entries(await journalOf(ledger)));
  });

  it('fails in hledger if a transaction is left out', async () => {
    const part = await journalOf(ledger, ...PARTS[2]);
    const { stderr } = await hledger(part.replace(/^.* goodwill .*\n( .*\n)+/m, ''), 'check');
    assert.match(stderr, /balance assertion/i);
  });

  it('has opening rows in CSV, and is the same by route', async () => {
    const csv = await ledger.output('ledger', 'export', '--format', 'csv', ...PARTS[1]);
    const rows = csv.trim().split('\n').slice(1);
    assert.deepEqual(rows.slice(0, 3), [
      ',,,opening,assets:cash,,80.00,USD,,,,,2024-02-28',
      ',,,opening,assets:bank,,5.00,USD,,,,,2024-02-28',
      ',,,opening,,liabilities:wallets:p_1,5.00,USD,,,,,2024-02-28',
    ]);
    const later = rows.filter((row) => !row.includes(',opening,'));
    assert.deepEqual(new Set(later.map((row) => row.slice(-10))), new Set(['2024-02-29']));
    assert.match(later.at(-1), /expenses:provider_fees,assets:cash,0\.64/);

    const get = (query) =>
      fetch(`http://${ledger.node.address}/v1/staff/export?format=csv&${query}`, {
        headers: { authorization: `Bearer ${ledger.token}` },
      });
    assert.equal(await (await get('from=2024-02-29&to=2024-02-29')).text(), csv);
    for (const wrong of [
      'from=2024-03-01&to=2024-02-29',
      'to=2024-02-29T10:00:00Z',
      'as_of=2024-02-29',
    ]) {
      assert.equal((await (await get(wrong)).json()).code, 'bad_field', wrong);
    }
  });

  it('is the same after a close, and after later postings', async () => {
    const earlier = await parts();
    await ledger.database.run(`${closed('2024-02-29')};
      select receive_deposit('later', 'p_1', 1, 100, '{"*": 18}')`);
    assert.deepEqual((await parts()).slice(0, 3), earlier.slice(0, 3));
  });
});

describe('the export of real play', () => {
  it('passes with one match settled and one running, downloaded by an auditor', async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    await (await sandbox.match({ stake: 99 })).resign(0);
    await sandbox.match({ stake: 500 });
    const books = Object.assign(new Ledger(), { database: sandbox.database });
    const token = (await books.output('staff', 'add', 'ada', '--role', 'auditor')).trim();

    const response = await fetch(`http://${sandbox.node.address}/v1/staff/export?format=hledger`, {
      headers: { authorization: `Bearer ${token}` },
    });
    const report = await answer(await response.text(), 'balance', '-sN', 'escrow', 'revenue');
    assert.deepEqual(report.match(/-[\d.]+/g), ['-10.00', '-0.15']);
  });
});

for (const [currency, fees, play] of [
  ['JPY', '90', '4000'],
  ['KWD', '0.090', '4.000'],
]) {
  describe(`the export in ${currency}`, () => {
    const ledger = Ledger.forSuite(currency);

    it('has the decimals of the currency, and hledger reads them so', async () => {
      const journal = await journalOf(ledger);
      const report = await answer(journal, 'balance', '--strict', '-N', 'equity', 'revenue');
      assert.deepEqual(report.match(/-?[\d.]+/g), [play, `-${fees}`]);
      const csv = await ledger.output('report', 'trial-balance', '--format', 'csv');
      assert.equal(csv.match(/^revenue:fees,.*,(.*)$/m)[1], fees);
    });
  });
}
