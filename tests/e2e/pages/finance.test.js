/** @file The finance page, in headless Chromium. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, describe, it } from 'node:test';

import { open, PHONE, useBrowser } from './browser.js';
import { BusyDev, MARKUP, WALLED_WIN } from './busy-dev.js';
import { button, link, rowWith } from './staff-tab.js';
import { Ledger, unguarded } from '../books/ledger.js';
import { bodyOf, problemOf } from '../support/rest.js';

/** Written without the page's own code. */
const dollars = (cents) => (cents / 100).toLocaleString('en-US', { minimumFractionDigits: 2 });

async function openAt(t, url, place, heading, options) {
  const tab = await open(t, url, options);
  await tab.shows('Overview');
  if (place) {
    await tab.visit(place, heading);
  }
  return tab;
}

describe('the finance page of a busy `barricade dev`', () => {
  useBrowser();
  const dev = new BusyDev();
  before(async () => (await dev.start()).fill());
  after(() => dev.stop());

  const approvals = (t, url = dev.link) => openAt(t, url, '/approvals', 'Approvals');

  it('is served under a strict policy, and on the main listener alone', async () => {
    const fetchPage = (path, options) =>
      fetch(`http://${dev.node.address}${path}`, { redirect: 'manual', ...options });
    const policy = (await fetchPage('/staff/')).headers.get('content-security-policy');
    assert.match(policy, /^default-src 'none'; script-src 'self'; style-src 'self';/);
    assert.match(policy, /frame-ancestors 'none'/);
    assert.equal((await fetchPage('/staff')).headers.get('location'), '/staff/');
    assert.equal((await fetchPage('/staff/shell/main.js')).status, 404);
    assert.equal((await fetchPage('/staff/', { method: 'POST' })).status, 405);
    assert.equal((await fetch(`http://${dev.node.opsAddress}/staff/`)).status, 404);
  });

  it("signs in by the printed link, and shows the API's figures", async (t) => {
    const tab = await openAt(t, dev.link);
    assert.equal(new URL(tab.page.url()).hash, '#/');
    assert(!dev.child.stderr.includes(dev.token));
    await tab.page.reload();
    await tab.shows('Overview');

    const { items } = await dev.read('/v1/staff/reports/solvency');
    const solvency = Object.fromEntries(items.map(({ item, amount }) => [item, amount]));
    const days = (await dev.read('/v1/staff/reports/fees')).items;
    const expected = {
      'Owed to players': solvency['owed to players'],
      'Cash held': solvency['assets:cash'],
      'Play money': solvency['equity:play_money'],
      Surplus: solvency.surplus,
      Fees: days.reduce((total, { revenue }) => total + revenue, 0),
    };
    for (const [label, amount] of Object.entries(expected)) {
      assert(amount > 0);
      assert.equal(await tab.figureText(label), dollars(amount));
      await tab.follow(tab.figure(label), 'Postings');
      assert.equal(await tab.figureText('Net total'), dollars(amount));
      await tab.draws('Overview', () => tab.page.goBack());
    }
  });

  it("drills from the fee figure down to a match's moves", async (t) => {
    const tab = await openAt(t, dev.link);
    const { page } = tab;
    await tab.follow(tab.figure('Fees'), 'Postings');
    const credits = await page.locator('td[data-title=Credit]').allInnerTexts();
    const added = credits.reduce((total, text) => total + Number(text.replace(/\D/g, '')), 0);
    assert.equal(credits.length, 29);
    assert.equal(await tab.figureText('Net total'), dollars(added));

    await tab.follow(page.getByRole('link', { name: /^t_/ }).first(), 'Transaction');
    assert.match(await rowWith(page, 'revenue:fees').innerText(), /0\.80$/);
    await tab.follow(link(page, dev.lastMatch.id), 'Match');
    await tab.card(`${dev.lastMatch.seats[0].username} won by reaching the goal`).waitFor();
    const moves = tab.card('Moves');
    assert.deepEqual(await moves.locator('li button').allInnerTexts(), WALLED_WIN);
    const position = () => tab.replayedPosition();
    assert.equal(await position(), 'A on e9, B on d3. Walls: a7h, b3h, g2h, g6v.');

    await button(moves, 'Start').click();
    assert.equal(await position(), 'A on e1, B on e9. Walls: none.');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('ArrowRight');
    await page.reload();
    await tab.shows('Match');
    assert.equal(await position(), 'A on e1, B on e9. Walls: b3h, g6v.');
    await tab.draws('Transaction', () => page.goBack());
  });

  it('pages through postings', async (t) => {
    const { page } = await openAt(t, dev.link, '/postings', 'Postings');
    const ids = page.getByRole('link', { name: /^t_/ });
    assert.equal(await ids.count(), 50);
    await button(page, 'Show more').click();
    await link(page, 't_1').waitFor();
    const all = await dev.database.value(
      "array(select 't_' || id from transactions order by id desc)",
    );
    assert.deepEqual(await ids.allInnerTexts(), all);
    assert.equal(await button(page, 'Show more').count(), 0);
  });

  it('shows an auditor everything but buttons, and tells ops why not', async (t) => {
    const tab = await approvals(t, await dev.linkFor('audrey', 'auditor'));
    assert.match(await rowWith(tab.card('Held withdrawals'), '123.45').innerText(), /ada.*Large/s);
    assert.equal(await tab.page.locator('main button').count(), 0);
    await tab.visit('/periods', 'Periods');
    assert.deepEqual(await tab.page.locator('main button').allInnerTexts(), ['Show']);

    const stranger = await open(t, await dev.linkOf('ops'));
    const { page } = stranger;
    await stranger.shows('Operations');
    await stranger.visit('/postings', 'Postings');
    await page.getByText('There is nothing here for the role ops.').waitFor();
  });

  it('keeps markup in a reference as text, down to its posting', async (t) => {
    const tab = await approvals(t);
    const row = rowWith(tab.card('Deposits in suspense'), MARKUP);
    await tab.follow(link(row, '42.00'), 'Postings');
    await tab.follow(rowWith(tab.page, MARKUP).getByRole('link'), 'Transaction');
    await tab.page.getByText(MARKUP, { exact: true }).waitFor();
    assert.equal(await tab.page.locator('main img, main b').count(), 0);
  });

  it('approves and rejects withdrawals, and refunds a deposit', async (t) => {
    const tab = await approvals(t);
    const held = tab.card('Held withdrawals');
    await tab.decide(button(rowWith(held, '123.45'), 'Approve'), { Reason: 'Known player' });
    await tab.page.getByText('Approved withdrawal w_1.').waitFor();
    await tab.decide(button(held, 'Reject'), { Reason: 'Asked to cancel' });
    await held.getByText('No withdrawal is held.').waitFor();
    await tab.decide(button(rowWith(tab.page, 'pay_stray'), 'Refund'), { Reason: 'No owner' });

    const { items } = await dev.read('/v1/staff/withdrawals');
    assert.deepEqual(
      items.map(({ amount, status }) => `${amount} ${status}`),
      ['1500 approved', '2500 rejected', '12345 approved'],
    );
    const reasons =
      'array(select reason from staff_log where staff_id is not null and not is_read order by id)';
    assert.deepEqual(await dev.database.value(reasons), [
      'Known player',
      'Asked to cancel',
      'No owner',
    ]);
  });

  it('posts by hand only when a second member approves', async (t) => {
    const player = dev.players[7];
    const [balance] = await player.money();
    const mine = await approvals(t);
    const fields = { Amount: '1,000', 'Player, for': player.id, Reason: MARKUP };
    await mine.submit(button(mine.page, 'Propose a posting'), fields);
    await mine.page.getByRole('alert').getByText('without commas').waitFor();
    await mine.page.keyboard.press('Escape');
    /* 19.99 * 100 is not 1999 in floating point. */
    await mine.decide(button(mine.page, 'Propose a posting'), { ...fields, Amount: '19.99' });
    await mine.card('Proposals').getByText('Another member must approve').waitFor();
    assert.equal(await button(mine.card('Proposals'), 'Approve').count(), 0);
    const own = { token: dev.token, body: { approved: true, reason: 'Mine' } };
    const refused = await dev.node.request('POST', '/v1/staff/proposals/a_1/decision', own);
    assert.equal(refused.body.code, 'own_proposal');
    assert.equal((await player.money())[0], balance);

    const theirs = await approvals(t, await dev.linkFor('fiona', 'finance'));
    await theirs.decide(button(rowWith(theirs.page, MARKUP), 'Approve'), { Reason: 'Checked' });
    assert.equal((await player.money())[0], balance + 1999);
  });

  it('moves cash to the bank on an earlier day, and shows it there', async (t) => {
    const mine = await approvals(t);
    await button(mine.page, 'Propose a posting').click();
    const dialog = mine.page.getByRole('dialog');
    await dialog.getByLabel('Debit').selectOption('fees');
    await dialog.getByLabel('Credit').selectOption('cash');
    for (const [label, value] of [
      ['Amount', '12'],
      ['Date', '2020-02-29'],
      ['Reason', 'Sweep'],
    ]) {
      await dialog.getByLabel(label).fill(value);
    }
    await button(dialog, 'Propose').click();
    await dialog.getByRole('alert').getByText('Our own money is not revenue').waitFor();
    mine.expectErrors(/409/);
    await dialog.getByLabel('Purpose').selectOption({ label: 'Move cash to the bank' });
    await mine.draws('Approvals', () => button(dialog, 'Propose').click());

    const tab = await approvals(t, await dev.linkFor('frida', 'finance'));
    const row = rowWith(tab.page, 'Sweep');
    assert.match(await row.innerText(), /Debit bank, credit cash\s+dated 2020-02-29/);
    await tab.decide(button(row, 'Approve'), { Reason: 'On the statement' });
    await tab.visit('/', 'Overview');
    assert.equal(await tab.figureText('Bank'), '12.00');
    await tab.visit('/trial-balance?as_of=2020-02-29', 'Trial balance');
    assert.match(await rowWith(tab.page, 'assets:bank').innerText(), /^Bank.*12\.00/s);
    await tab.visit('/journal?to=2020-02-29', 'Journal');
    assert.match(
      await tab.card('Summary of 2020-02-01 to 2020-02-29, in USD').innerText(),
      /Moved to the bank.*12\.00/s,
    );
    await tab.follow(link(tab.page, 'Bank'), 'Postings');
    assert.match(await rowWith(tab.page, 'Sweep').innerText(), /Dated 2020-02-29/);
  });

  it('shows a refusal, and proposes once although a reply is lost', async (t) => {
    const tab = await approvals(t);
    const { page } = tab;
    const { id, seats } = dev.lastMatch;
    const fields = { Player: seats[1].id, Match: id, Amount: '5.01', Reason: 'Our fault' };
    await tab.submit(button(page, 'Propose goodwill'), fields);
    await page.getByRole('alert').getByText(/stake/).waitFor();

    const loseReply = async (route) => {
      await route.fetch();
      await route.abort();
    };
    await page.route('**/v1/staff/proposals', loseReply, { times: 1 });
    await page.getByLabel('Amount').fill('5');
    await button(page, 'Propose').click();
    await page.getByRole('alert').getByText('did not answer').waitFor();
    await tab.draws('Approvals', () => button(page, 'Propose').click());
    assert.equal(await rowWith(page, 'Our fault').count(), 1);
    tab.expectErrors(/ERR_FAILED/);
  });

  it('says when there has been no audit, and when it is old or has failed', async (t) => {
    const tab = await openAt(t, dev.link);
    const verdict = async () => {
      await tab.page.reload();
      await tab.shows('Overview');
      return tab.card('Last audit').innerText();
    };
    assert.match(await verdict(), /never been audited/);
    await dev.command('ledger', 'audit');
    assert.match(await verdict(), /passed just now/);

    const record = (values) =>
      dev.database
        .run(`insert into audits (started_at, transactions, matches, findings, first_findings)
                        values (${values})`);
    await record("now() - interval '73 hours', 5, 1, 0, '{}'");
    assert.match(await verdict(), /is old.*3 days ago/);
    await record("now(), 5, 1, 3, '{t_2: was changed}'");
    assert.match(await verdict(), /failed just now, with 3 findings.*t_2: was changed.*2 more/s);
    await tab.follow(link(tab.card('Last audit'), 't_2'), 'Transaction t_2');
  });

  it('downloads every report, both exports and the signed head', async (t) => {
    let tab = await openAt(t, dev.link, '/downloads', 'Downloads');
    const save = async (card) => {
      const started = tab.page.waitForEvent('download');
      await button(card, 'Download').click();
      const file = await started;
      return [file.suggestedFilename().split('-2')[0], fs.readFileSync(await file.path(), 'utf8')];
    };
    const files = {};
    for (const card of await tab.page.getByRole('region').all()) {
      const [name, text] = await save(card);
      assert.notEqual(text, '');
      files[name] = text;
    }
    assert.equal(Object.keys(files).length, 10);
    const printed = (...args) => dev.command(...args, '--format', 'csv');
    assert.equal(files['trial-balance'].trim(), await printed('report', 'trial-balance'));
    assert.equal(files.export.trim(), await dev.command('ledger', 'export', '--format', 'hledger'));
    assert.match(files.head, /"signature"/);

    // Chromium drops a tab's eleventh download within a second.
    tab = await openAt(t, dev.link, '/downloads', 'Downloads');
    await tab.card('The ledger').getByLabel('Format').selectOption('csv');
    const [, csv] = await save(tab.card('The ledger'));
    assert.equal(csv.trim(), await printed('ledger', 'export'));
    await tab.card('The ledger').getByLabel('From').fill('2999-01-01');
    const [, part] = await save(tab.card('The ledger'));
    assert.match(part, /,opening,assets:cash,/);
    assert.equal(part.trim(), await printed('ledger', 'export', '--from', '2999-01-01'));
  });

  it('fits every view on a phone', async (t) => {
    const tab = await openAt(t, dev.link, '', '', { viewport: PHONE, colorScheme: 'dark' });
    const views = {
      '/trial-balance': 'Trial balance',
      '/journal?from=2020-01-01': 'Journal',
      '/postings': 'Postings',
      '/approvals': 'Approvals',
      '/periods': 'Periods',
      '/audits': 'Audits',
      '/downloads': 'Downloads',
      '/transactions/t_20': 'Transaction',
      [`/matches/${dev.lastMatch.id}`]: 'Match',
      '/': 'Overview',
    };
    for (const [place, heading] of Object.entries(views)) {
      await tab.visit(place, heading);
      const width = await tab.page.locator('html').evaluate((root) => root.scrollWidth);
      assert.equal(width, PHONE.width, place);
    }
  });

  it('takes a pasted token, and only the newest after a restart', async (t) => {
    const oldToken = dev.token;
    await dev.stop();
    await dev.start();
    assert.match(dev.child.stdout, /staff add NAME --role ROLE/);
    const tab = await open(t, `http://${dev.node.address}/staff`);
    const { page } = tab;
    const paste = async (token) => {
      await page.getByLabel('Staff token').fill(` ${token} `);
      await page.keyboard.press('Enter');
    };
    await paste(oldToken);
    await page.getByText('That token is unknown, expired or revoked.').waitFor();
    tab.expectErrors(/401/);
    await paste(dev.token);
    await tab.shows('Overview');
    await button(page, 'Sign out').click();
    await page.reload();
    await page.getByLabel('Staff token').waitFor();
  });
});

describe('the finance page on past days, in a currency with three decimals', () => {
  useBrowser();
  const ledger = Ledger.forSuite('KWD', { currency: 'KWD' });
  const url = () => `http://${ledger.node.address}/staff/#token=${ledger.token}`;
  const get = (target) => ledger.node.request('GET', target, { token: ledger.token });

  it('charts a range, and leads from a bar to its day', async (t) => {
    const tab = await openAt(t, url());
    const card = tab.card('Fee revenue');
    await card.getByText('No fees were earned').waitFor();
    await card.getByLabel('From').fill('2024-02-28');
    await card.getByLabel('To', { exact: true }).fill('2024-03-01');
    await tab.follow(button(card, 'Show'), 'Overview');
    const bars = card.locator('.chart a');
    assert.deepEqual(await bars.allTextContents(), [
      '28 Feb: 0.000',
      '29 Feb: 0.080',
      '1 Mar: 0.010',
    ]);
    await tab.follow(bars.last(), 'Postings');
    assert.equal(await tab.figureText('Net total'), '0.010');
  });

  it('has postings that add up to each line of an earlier trial balance', async (t) => {
    const tab = await openAt(t, url(), '/trial-balance?as_of=2024-02-28', 'Trial balance');
    const amounts = tab.page.locator('td.number a');
    const shown = await amounts.allInnerTexts();
    assert.deepEqual(shown, ['8.000', '10.000', '1.000', '1.000', '4.000']);
    for (const [i, amount] of shown.entries()) {
      await tab.follow(amounts.nth(i), 'Postings');
      assert.equal(await tab.figureText('Net total'), amount);
      await tab.draws('Trial balance', () => tab.page.goBack());
    }
  });

  it('closes a period, and shows when its totals no longer reproduce', async (t) => {
    const tab = await openAt(t, url(), '/periods?through=2024-02-29', 'Periods');
    const fields = { Reason: 'February', 'Why it closes': 'The books are made up' };
    await tab.decide(button(tab.page, 'Close the period'), fields, 'Periods');
    const card = tab.card('The start to 2024-02-29');
    assert.match(await card.innerText(), /Closed by cleo.*still give these totals/s);
    const setFees = (credits) =>
      ledger.database.run(
        unguarded(`update period_totals set credits = ${credits} where kind = 'fees'`),
      );
    await setFees(81);
    // Later balances start from these totals.
    t.after(() => setFees(80));
    await tab.page.reload();
    await tab.shows('Periods');
    assert.match(await card.innerText(), /no longer give.*0\.081\s+now 0\.080/s);
    // Later balances start from these totals.
    await ledger.database.run(
      unguarded("update period_totals set credits = 80 where kind = 'fees'"),
    );
  });

  it('says what is wrong with an address', async (t) => {
    const tab = await openAt(t, url(), '/postings?account=revenue:fee', 'Postings');
    assert.match(await tab.page.getByRole('alert').innerText(), /Check “Account”/);
    await tab.visit('/transactions/t_999', 'Transaction');
    await button(tab.page, 'Try again').waitFor();
    await tab.visit('/nothing', 'Not found');
    tab.expectErrors(/400/, /404/);
  });

  it("lists the statement's transactions for any account and range, page by page", async () => {
    const accounts = ['assets', 'assets:owed:p_4', 'liabilities', 'liabilities:wallets:p_3'];
    const ranges = ['', '&to=2024-02-29', '&from=2024-02-29&to=2024-02-29', '&from=2025-01-01'];
    for (const account of [...accounts, 'liabilities:escrow:m_1', 'revenue:fees']) {
      for (const scope of ranges.map((range) => `account=${account}${range}`)) {
        const lines = bodyOf(await get(`/v1/staff/reports/statement?${scope}`)).items.slice(1, -1);
        const pages = [];
        for (let cursor = ''; cursor !== null; cursor = pages.at(-1).next) {
          pages.push(bodyOf(await get(`/v1/staff/transactions?${scope}&limit=7&cursor=${cursor}`)));
        }
        const items = pages.flatMap((page) => page.items);
        const ids = [...new Set(lines.map(({ transaction }) => transaction))].reverse();
        assert.deepEqual(
          items.map(({ id }) => id),
          ids,
          scope,
        );
        const add = (rows, key) => rows.reduce((total, row) => total + row[key], 0);
        const total = { debits: add(lines, 'debit'), credits: add(lines, 'credit') };
        assert.deepEqual(pages[0].total, total, scope);
        assert.deepEqual({ debits: add(items, 'debits'), credits: add(items, 'credits') }, total);
      }
    }
  });

  it('refuses a wrong inquiry', async () => {
    const wrong = [
      'acount=assets',
      'account=%ff',
      'from=2024-02-30',
      'from=2024-03-02&to=2024-03-01',
    ];
    for (const query of wrong) {
      problemOf(await get(`/v1/staff/transactions?${query}`), 400, 'bad_field');
    }
    problemOf(await get('/v1/staff/transactions?cursor=m_1'), 400, 'bad_cursor');
    problemOf(await get('/v1/staff/transactions/m_1'), 404, 'unknown_transaction');
    problemOf(await get('/v1/staff/matches/m_999'), 404, 'not_found');
    assert.deepEqual(bodyOf(await get('/v1/staff/audits')), { items: [], next: null });
    assert.equal(bodyOf(await get('/v1/staff/transactions/t_1')).transfers[0].amount, 1000);
  });

  it('shows a total past 2^53 to the last digit', async (t) => {
    await ledger.database.run(`
      select post_one('manual', 'huge' || n, array[transfer('cash', 'fees', 9007199254740991)])
      from generate_series(1, 3) n`);
    const tab = await openAt(t, url());
    assert.equal(await tab.figureText('Fees'), '27,021,597,764,223.063');
  });
});
