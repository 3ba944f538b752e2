/** @file Each report against figures worked out from the postings in reports/ledger.js. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { closed, HOSTILE_MEMO, Ledger, OWN_MONEY, unguarded } from './ledger.js';
import { bodyOf, problemOf } from '../support/rest.js';

const NAMES = [
  'trial-balance',
  'statement',
  'fees',
  'solvency',
  'aged',
  'player-days',
  'periods',
  'summary-journal',
];
const pick = (items, ...columns) => items.map((item) => columns.map((column) => item[column]));

describe('reports', () => {
  const ledger = Ledger.forSuite('USD', {});
  const get = (target) =>
    ledger.node.request('GET', `/v1/staff/reports/${target}`, { token: ledger.token });

  it('shows the trial balance as a table', async () => {
    assert.equal(
      await ledger.output('report', 'trial-balance'),
      `account                   debit  credit
assets:cash               50.00    0.00
assets:owed               15.00    0.00
liabilities:wallets        0.00   69.10
liabilities:escrow         0.00    0.50
liabilities:suspense       0.00    7.00
liabilities:withdrawals    0.00   28.00
equity:play_money         40.00    0.00
revenue:fees               0.00    0.90
expenses:house             0.50    0.00
total                    105.50  105.50
`,
    );
  });

  it('takes in the whole of the day or the millisecond that a bound names', async () => {
    for (const [asOf, escrow, fees] of [
      ['1900-01-01', 0, 0],
      ['2024-02-28T23:59:59.998Z', 0, 0],
      ['2024-02-28T23:59:59.999Z', 1000, 0],
      ['2024-02-28', 1000, 0],
      ['2024-02-29T00:59:59.999+01:00', 1000, 0],
      ['2024-02-28T19:00:00-05:00', 0, 80],
      ['9999-12-31', 50, 90],
    ]) {
      const { items } = bodyOf(await get(`trial-balance?as_of=${encodeURIComponent(asOf)}`));
      assert.deepEqual([items[3].credit, items[7].credit], [escrow, fees], asOf);
      assert.equal(items.at(-1).debit, items.at(-1).credit);
    }
  });

  it('runs a statement from its opening balance to its closing one', async () => {
    const account = ['statement', '--account', 'liabilities:wallets:p_1'];
    const items = await ledger.items(...account, '--from', '2024-02-29');
    assert.deepEqual(pick(items, 'kind', 'debit', 'credit', 'balance', 'match'), [
      ['opening', null, null, 500, null],
      ['payout', 0, 920, 1420, 'm_1'],
      ['manual', 0, 5, 1425, null],
      ['stake', 99, 0, 1326, 'm_3'],
      ['stake', 25, 0, 1301, 'm_4'],
      ['closing', null, null, 1301, null],
    ]);
    assert.equal(items[2].memo, HOSTILE_MEMO);
    const table = await ledger.output('report', ...account, '--from', '2024-02-29');
    assert.equal(table.split('\n').length, 8);
    assert(!table.includes('\u001b'));
  });

  it('closes the statement of every account at its trial balance', async () => {
    const lines = bodyOf(await get('trial-balance?as_of=2024-02-29')).items.slice(0, -1);
    for (const { account, debit, credit } of [
      ...lines,
      { account: 'assets', debit: 7000, credit: 0 },
    ]) {
      const { items } = bodyOf(await get(`statement?account=${account}&to=2024-02-29`));
      const balance = /^(assets|expenses)/.test(account) ? debit - credit : credit - debit;
      assert.equal(items.at(-1).balance, balance, account);
    }
  });

  it('gives fees by day, apart from corrections', async () => {
    const csv = await ledger.output('report', 'fees', '--format', 'csv');
    assert.equal(
      csv,
      'day,matches,fees,adjusted,revenue\n2024-02-29,1,0.80,0.00,0.80\n2024-03-01,1,0.15,-0.05,0.10\n',
    );
    const oneDay = await ledger.items('fees', '--from', '2024-02-29', '--to', '2024-02-29');
    assert.deepEqual(pick(oneDay, 'revenue'), [[80]]);
  });

  it('sets what is owed to players against cash, without counting debts as cover', async () => {
    assert.deepEqual(pick(await ledger.items('solvency'), 'item', 'amount').slice(4), [
      ['owed to players', 10460],
      ['assets:cash', 5000],
      ['equity:play_money', 4000],
      ['surplus', 90 - 50 - 1500],
    ]);
  });

  it('ages what is still open, oldest first', async () => {
    const items = await ledger.items('aged');
    assert.deepEqual(pick(items, 'item', 'player', 'status', 'age', 'amount'), [
      ['i_3', null, 'unknown_player', 'over 30 days', 700],
      ['w_3', 'p_4', 'held', 'over 30 days', 2500],
      ['m_4', null, 'in_play', 'over 30 days', 50],
      ['w_4', null, 'approved', 'over 30 days', 300],
    ]);
    assert.equal(items[0].hours - items[1].hours, 14);
  });

  it("adds up each player's day, and carries it into the next", async () => {
    const items = await ledger.items('player-days');
    const closings = {};
    for (const day of items) {
      const { opening, money_in: came, money_out: went, staked, won, refunded, adjusted } = day;
      assert.equal(opening, closings[day.player] ?? 0);
      assert.equal(opening + came - went - staked + won + refunded + adjusted, day.closing);
      closings[day.player] = day.closing;
    }
    const wallets = "select json_object_agg('p_' || id, available) from wallets";
    assert.deepEqual(closings, await ledger.database.value(wallets));

    const loser = await ledger.items('player-days', '--player', 'p_2');
    assert.deepEqual(pick(loser, 'day', 'staked', 'adjusted', 'closing', 'in_play'), [
      ['2024-02-28', 500, 0, 500, 500],
      ['2024-02-29', 0, 0, 500, 0],
      ['2024-03-01', 25, 50, 525, 25],
    ]);
    assert.deepEqual(
      await ledger.items('player-days', '--from', '2024-02-29', '--to', '2024-02-29'),
      items.filter(({ day }) => day === '2024-02-29'),
    );
    const quiet = await ledger.items('player-days', '--from', '2024-03-09');
    assert.deepEqual(pick(quiet, 'player', 'opening', 'in_play'), [
      ['p_1', 1301, 25],
      ['p_2', 525, 25],
      ['p_3', 5084, 0],
    ]);
  });

  it('gives the same by route as by command', async () => {
    for (const name of NAMES) {
      const flags = name === 'statement' ? ['--account', 'liabilities'] : [];
      const reply = await get(`${name}?${flags.length > 0 ? 'account=liabilities' : ''}`);
      const timeless = (text) => text.replace(/"hours":\d+/g, '');
      const printed = await ledger.output('report', name, ...flags, '--format=json');
      assert.equal(timeless(reply.text), timeless(printed));
      assert.equal(reply.headers['content-disposition'], `attachment; filename="${name}.json"`);
    }
  });

  it('refuses what it cannot read in exactly one way', async () => {
    for (const [target, detail] of [
      ['trial-balance?as_of=01/02/2024', /as_of must be a UTC day/],
      ['trial-balance?as_of=2023-02-29', /as_of must/],
      ['trial-balance?as_of=2024-02-28T10:00:00', /with its zone/],
      ['trial-balance?as_of=2024-02-28T10:00:00+01:00', /%2B/],
      ['trial-balance?as_of=%ff', /as_of must/],
      ['trial-balance?asof=2024-02-28', /unknown/],
      ['trial-balance?from=2024-02-28', /takes no from/],
      ['trial-balance?format=xlsx', /table, csv or json/],
      ['fees?from=2024-02-28T10:00:00Z', /from must be a UTC day/],
      ['fees?from=2024-03-01&to=2024-02-29', /from must not be after to/],
      ['fees?to=2024-03-01&to=2024-03-02', /twice/],
      ['player-days?player=1', /such as p_7/],
      ['statement', /account must/],
      ['statement?account=liabilities:wal', /account must/],
      ['statement?account=liabilities:wallets:m_1', /account must/],
      ['statement?account=liabilities:wallets:p_0', /account must/],
    ]) {
      assert.match(problemOf(await get(target), 400, 'bad_field').detail, detail, target);
    }
    for (const [args, message] of [
      [['report', 'profit'], /player-days --from --to --player/],
      [['report', 'solvency', '--as-of='], /--as-of must/],
      [['ledger', 'export'], /hledger or csv/],
      [['ledger', 'close', '--through', '2024-02', '--reason', 'x'], /--through must/],
      [['ledger', 'close', '--through', '2024-02-29', '--reason', ' '], /--reason must/],
    ]) {
      const { code, stdout, stderr } = await ledger.run(...args);
      assert.deepEqual([code, stdout], [2, '']);
      assert.match(stderr, message);
    }
  });
});

describe('reports with our own money, and postings that are dated back', () => {
  const ledger = Ledger.forSuite();
  before(() => ledger.database.run(OWN_MONEY));
  const MARCH = ['--from', '2024-03-01', '--to', '2024-03-31'];

  async function balances(day) {
    const items = (await ledger.items('trial-balance', '--as-of', day)).slice(0, -1);
    return Object.fromEntries(items.map(({ account, debit, credit }) => [account, debit - credit]));
  }

  it('counts a posting at the end of its own day', async () => {
    const fee = async (bound) => (await balances(bound))['expenses:provider_fees'];
    assert.equal(await fee('2024-02-29T23:59:59.998Z'), undefined);
    assert.equal(await fee('2024-02-29'), 64);
    const items = await ledger.items('statement', '--account', 'assets:bank', '--to', '2024-03-31');
    assert.deepEqual(pick(items.slice(1, -1), 'date', 'balance'), [
      ['2024-01-15', 500],
      ['2024-03-04', 1500],
      ['2024-03-04', 1200],
      ['2024-03-04', 1190],
    ]);
  });

  it('counts the bank as cover', async () => {
    const surplus = 90 - 50 - 1500 - 64 - 10 + 500;
    assert.deepEqual(pick(await ledger.items('solvency'), 'item', 'amount').slice(5), [
      ['assets:cash', 5000 - 64 - 700],
      ['assets:bank', 1190],
      ['equity:play_money', 4000],
      ['surplus', surplus],
    ]);
    const days = "unnest('{2024-01-14,2024-01-15,2024-02-29,2024-03-04}'::date[])";
    assert.deepEqual(await ledger.database.value(`array(select surplus_at(${days}))`), [
      0,
      500,
      500 + 80 - 64,
      surplus,
    ]);
  });

  it('sums a month up in entries that balance, and lead from one trial balance to the next', async () => {
    const lines = await ledger.items('summary-journal', ...MARCH);
    const total = lines.pop();
    const add = (rows, side) => rows.reduce((sum, row) => sum + row[side], 0);
    assert.deepEqual([total.debit, total.credit], [add(lines, 'debit'), add(lines, 'credit')]);
    for (const { entry, date, description } of lines) {
      const own = lines.filter((line) => line.entry === entry);
      assert.equal(add(own, 'debit'), add(own, 'credit'));
      assert.deepEqual([date, typeof description], ['2024-03-31', 'string']);
    }
    const opening = await balances('2024-02-29');
    for (const [account, closing] of Object.entries(await balances('2024-03-31'))) {
      const own = lines.filter((line) => line.account === account);
      assert.equal(opening[account] + add(own, 'debit') - add(own, 'credit'), closing, account);
    }
    assert.equal(
      await ledger.output(
        'report',
        'summary-journal',
        '--from',
        '2024-03-02',
        '--to',
        '2024-03-31',
        '--format',
        'csv',
      ),
      `date,entry,description,account,debit,credit
2024-03-31,1,Moved to the provider,assets:cash,3.00,
2024-03-31,1,Moved to the provider,assets:bank,,3.00
2024-03-31,2,Moved to the bank,assets:bank,10.00,
2024-03-31,2,Moved to the bank,assets:cash,,10.00
2024-03-31,3,Paid to the owners,equity:owners,0.10,
2024-03-31,3,Paid to the owners,assets:bank,,0.10
,,,total,13.10,13.10
`,
    );
  });

  it("gives the same after a close, without reading the closed period's postings", async () => {
    const all = () =>
      Promise.all(
        [
          ['trial-balance', '--as-of', '2024-03-01'],
          ['solvency'],
          ['statement', '--account', 'assets', ...MARCH],
          ['fees', ...MARCH],
          ['summary-journal', ...MARCH],
          ['player-days', ...MARCH],
        ].map((args) => ledger.items(...args)),
      );
    const [earlier, within] = [await all(), await balances('2024-02-28')];
    await ledger.database.run(`${closed('2024-01-31')}; ${closed('2024-02-29')}`);
    assert.deepEqual([await all(), await balances('2024-02-28')], [earlier, within]);
    await ledger.database.run(
      unguarded(`delete from transfers where transaction_id in (
                   select transaction_id from dated_entries where day < '2024-03-01')`),
    );
    assert.deepEqual(await all(), earlier);
  });
});

describe("a close's balances", () => {
  const ledger = Ledger.forSuite();

  it('change no report of a day before it, on it or after it', async () => {
    const all = () =>
      Promise.all(
        ['2024-02-28', '2024-02-29', '2024-03-01', '2024-03-02'].flatMap((day) =>
          [
            'report player-days',
            'ledger export --format hledger',
            ...['liabilities:wallets:p_1', 'liabilities:escrow:m_1', 'assets:owed:p_4'].map(
              (account) => `report statement --account ${account}`,
            ),
          ].map((command) => ledger.output(...command.split(' '), '--from', day, '--to', day)),
        ),
      );
    const earlier = await all();
    await ledger.database.run(`${closed('2024-02-28')}; ${closed('2024-03-01')}`);
    assert.deepEqual(await all(), earlier);
  });

  it('are audited, whether changed, removed or added', async () => {
    const findings = async () =>
      (await ledger.run('ledger', 'audit')).stdout.match(
        /\S+ closed on .*(?= \[closed_balance\]$)/gm,
      );
    assert.equal(await findings(), null);
    await ledger.database.run(
      unguarded(`
        update period_balances set balance = -7 where (through, kind, account_id) = ('2024-02-28', 'wallet', 1);
        delete from period_balances where (kind, account_id) = ('escrow', 1);
        insert into period_balances values ('2024-03-01', 'owed', 2, 9)`),
    );
    assert.deepEqual(await findings(), [
      'liabilities:wallets:p_1 closed on 2024-02-28 with balance -7, but its postings now give -500',
      'liabilities:escrow:m_1 closed on 2024-02-28 with balance 0, but its postings now give -1000',
      'assets:owed:p_2 closed on 2024-03-01 with balance 9, but its postings now give 0',
    ]);
  });
});

describe('closing a period', () => {
  const ledger = Ledger.forSuite('USD', {});
  const close = (through, key) =>
    ledger.node.request('POST', '/v1/staff/periods', {
      token: ledger.token,
      key,
      body: { through, reason: 'Month end', override: 'Made up' },
    });

  /** As a transaction that began at `at` would post it. */
  const lateFee = (at) => `
    insert into transactions (id, kind, key, posted_at)
    values (nextval('transaction_ids'), 'manual', gen_random_uuid(), '${at}');
    ${unguarded(`insert into transfers (transaction_id, line, debit_kind, credit_kind, amount)
                 values (currval('transaction_ids'), 1, 'house', 'fees', 7)`)}`;
  const fees = async () =>
    (await ledger.items('periods')).filter(({ account }) => account === 'revenue:fees');

  it('waits for a posting of its last day, while those of today go on', async () => {
    const straggler = await ledger.database.hold(lateFee('2024-02-29 23:59:59.999Z'));
    const closing = close('2024-02-29', 'february');
    await ledger.database.blocked('close_period');
    await ledger.database.run("select receive_deposit('today', 'p_1', 1, 100, '{\"*\": 18}')");
    await straggler.release();

    const period = bodyOf(await closing);
    assert.deepEqual([period.from, period.through, period.closed_by], [null, '2024-02-29', 'cleo']);
    assert.deepEqual(pick(await fees(), 'credits', 'status'), [[87, 'same']]);
    const again = await close('2024-02-29', 'february');
    assert.deepEqual([again.body, again.headers['idempotency-replayed']], [period, 'true']);
  });

  it('lets nothing in afterwards', async () => {
    await assert.rejects(
      ledger.database.run(lateFee('2024-02-29 23:59:59.999Z')),
      /the books are closed for 2024-02-29/,
    );
    await assert.rejects(ledger.database.run('delete from periods'), /stays closed/);
    await assert.rejects(ledger.database.run('delete from period_balances'), /stays closed/);
    await assert.rejects(
      ledger.database.run('update period_totals set debits = 0'),
      /stays closed/,
    );
  });

  it('goes in order, through past days alone, and into the staff log', async () => {
    problemOf(await close('2024-02-29'), 409, 'period_closed');
    problemOf(await close('2024-01-31'), 409, 'period_closed');
    const soon = new Date(Date.now() + 600_000).toISOString().slice(0, 10);
    problemOf(await close(soon), 409, 'period_not_over');
    problemOf(await close('31.03.2024'), 400, 'bad_field');

    const march = [
      'ledger',
      'close',
      '--through',
      '2024-03-31',
      '--reason',
      'March',
      '--override',
      'Made up',
    ];
    assert.match(await ledger.output(...march), /\nThe books are closed through 2024-03-31.\n$/);
    const again = await ledger.run(...march);
    assert.deepEqual([again.code, /closed already/.test(again.stderr)], [1, true]);

    assert.deepEqual(pick(await fees(), 'from', 'through', 'debits', 'credits', 'balance'), [
      [null, '2024-02-29', 0, 87, -87],
      ['2024-03-01', '2024-03-31', 5, 15, -97],
    ]);
    const log = "select subject, reason from staff_log where action = 'period.close' order by id";
    assert.deepEqual(await ledger.database.rows(log), [
      { subject: '2024-02-29', reason: 'Month end (not reconciled, not audited: Made up)' },
      {
        subject: '2024-03-31',
        reason: 'March (not reconciled, not audited, not solvent: Made up)',
      },
    ]);
  });

  it('shows in the report and the audit when a posting is moved between periods', async () => {
    const findings = async () =>
      (await ledger.run('ledger', 'audit')).stdout.match(/^.*\[closed_period\]$/gm) ?? [];
    assert.deepEqual(await findings(), []);
    await ledger.database.run(
      unguarded("update transactions set posted_at = '2024-03-01Z' where key = 'close:1'"),
    );
    assert.deepEqual(pick(await fees(), 'credits', 'credits_now', 'status'), [
      [87, 7, 'differs'],
      [15, 95, 'differs'],
    ]);
    assert.match((await findings()).join('\n'), /revenue:fees closed on 2024-02-29 .* credits 87/);
  });
});
