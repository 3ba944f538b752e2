/** @file Reconciling and closing on the finance page, in headless Chromium. */
import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';

import { PHONE, useBrowser } from './browser.js';
import { button, link, openStaffPage, rowWith, says } from './staff-tab.js';
import { statementFile } from '../books/cash-books.js';
import { succeed } from '../books/chain.js';
import { amended, deposit } from '../payments/events.js';
import { RealMoneySandbox } from '../payments/real-money-sandbox.js';
import { bodyOf, problemOf } from '../support/rest.js';

const MARKUP = '<img src=x onerror=alert(1)>';

/** With enough empty rows to take several parts. */
const STATEMENT = statementFile('adyen-payout.csv').replace('\n', '\n'.repeat(100_000));

describe('month end on the finance page', () => {
  useBrowser();
  const sandbox = new RealMoneySandbox();
  before(async () => {
    await sandbox.open();
    for (const [reference, amount] of [
      ['8810000000000011', 60000],
      ['8810000000000022', 40000],
    ]) {
      await sandbox.deliver(amended(deposit({ id: 'p_999' }, amount), { reference }));
    }
  });
  after(() => sandbox.close());

  const openAt = (t, place, heading, options) =>
    openStaffPage(t, { node: sandbox.node, token: sandbox.finance.token }, place, heading, options);

  async function upload({ page }, content, fields = {}) {
    const file = { name: 'march.csv', mimeType: 'text/csv', buffer: Buffer.from(content) };
    await page.getByLabel('Statement (CSV)').setInputFiles(file);
    for (const [label, value] of Object.entries({
      'First day': '2025-03-01',
      'Last day': '2025-03-31',
      ...fields,
    })) {
      await page.getByLabel(label).fill(value);
    }
    await button(page, 'Reconcile').click();
  }

  it("names the field that settles what a file leaves open, and keeps the file's text as text", async (t) => {
    const tab = await openAt(t, '/reconcile', 'Reconcile', { viewport: PHONE });
    const file = Buffer.from(`date,reference,amount\n2025-03-03,${MARKUP}é,1.00\n`, 'latin1');
    await upload(tab, file);
    await says(tab.page, /line 2: .*“Encoding”/);
    await upload(tab, file, { Encoding: 'windows-1252' });
    await rowWith(tab.card('Missing from the books'), `${MARKUP}é`).waitFor();
    assert.equal(await tab.page.locator('main img').count(), 0);
    tab.expectErrors(/422/);
  });

  it('proposes what is missing, proves the balance, and closes over a failure with a reason', async (t) => {
    const tab = await openAt(t, '/reconcile', 'Reconcile');
    const { page } = tab;
    await upload(tab, STATEMENT, { 'closing balance': '0' });
    await says(page, 'They differ in 2 places');
    await button(page, 'Propose 2 postings').click();
    await button(page.getByRole('dialog'), 'Propose').click();
    await rowWith(tab.card('Not yet booked'), /987\.50.*waits for approval/s).waitFor();
    assert.equal(await button(page, 'Propose 2 postings').count(), 0);

    const { items } = await sandbox.approver.read('/v1/staff/proposals');
    assert.deepEqual(
      items.map(({ debit, amount, date }) => [debit, amount, date]),
      [
        ['bank', 98750, '2025-03-05'],
        ['provider_fees', 1250, '2025-03-05'],
      ],
    );
    for (const proposal of items) {
      bodyOf(await sandbox.decide(proposal));
    }
    await button(page, 'Reconcile').click();
    await says(page, 'The balance is proved.');
    await succeed('ledger', 'audit', '--database-url', sandbox.database.url);
    await tab.follow(link(page, 'Close the period'), 'Periods');
    assert.match(await page.locator('main').innerText(), /Reconciled\..*Audited\..*Not solvent\./s);
    const fields = { Reason: 'March', 'Why it closes': 'The owners pay in April' };
    await tab.decide(button(page, 'Close the period'), fields, 'Periods');
    await says(tab.card('The start to 2025-03-31'), 'Not solvent: The owners pay in April');
  });

  it("takes only a whole upload of the member's own, and only options that it knows", async () => {
    const put = (part, data) =>
      sandbox.finance.post('/v1/staff/statement-parts', { upload: 'u', part, data });
    const run = (member, body) =>
      member.post('/v1/staff/reconciliations', { upload: 'u', parts: 2, ...body });
    problemOf(await put(1, 'a=b='), 400, 'bad_field');
    bodyOf(await put(2, btoa('2025-05-01,a,1.00\n')));
    problemOf(await run(sandbox.finance), 409, 'upload_incomplete');
    bodyOf(await put(1, btoa('date,reference,amount\n')));
    problemOf(await run(sandbox.finance, { parts: 1 }), 409, 'upload_incomplete');
    problemOf(await run(sandbox.approver), 409, 'upload_incomplete');
    problemOf(await run(sandbox.finance, { options: { closing_balance: '1' } }), 400, 'bad_field');
    assert.equal(bodyOf(await run(sandbox.finance)).differences, 1);

    await sandbox.database
      .run(`update statement_parts set sent_at = sent_at - interval '61 minutes';
                                select expire_statement_parts(100)`);
    assert.equal(await sandbox.database.value('select count(*) from statement_parts'), 0);
  });
});
