/** @file The staff's page of one player, finance's queues and the staff log, in headless Chromium. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { PHONE, useBrowser } from './browser.js';
import { MARKUP } from './busy-dev.js';
import { button, link, openStaffPage, rowWith, says } from './staff-tab.js';
import { accountOf, lose, postOk, reasonsOf } from '../accounts/helpers.js';
import { verify } from '../accounts/provider.js';
import { addStaff } from '../accounts/staff.js';
import { amended, chargeback, deposit } from '../payments/events.js';
import { balance, RealMoneySandbox, withdraw } from '../payments/real-money-sandbox.js';
import { rowId } from '../support/database.js';
import { until } from '../support/wait.js';

const buttonsOf = ({ page }) => page.locator('main button').allInnerTexts();
const widthOf = ({ page }) => page.locator('html').evaluate((root) => root.scrollWidth);

describe("the staff's pages about a player's money", () => {
  useBrowser();
  const sandbox = RealMoneySandbox.forSuite();
  const staff = {};
  before(async () => {
    const add = async (role) => (staff[role] = await addStaff(sandbox, role));
    await Promise.all(['support', 'auditor', 'ops', 'finance'].map(add));
  });

  const openAs = (t, role, ...view) => openStaffPage(t, staff[role], ...view);
  const openFile = (t, role, { id }, options) =>
    openAs(t, role, `/players/${id}`, 'Player', options);
  const suspend = ({ id }) =>
    postOk(staff.support, `/v1/staff/players/${id}/suspension`, {
      suspended: true,
      reason: MARKUP,
    });

  /** Has a twin, a held withdrawal, a debt of 15.00, and 7.00 in suspense. */
  async function chargedBack() {
    const [player, twin] = await sandbox.players(2);
    await verify(player, { person_id: player.id });
    await verify(twin, { person_id: player.id });
    const funding = await sandbox.deposit(player, 4000);
    await withdraw(player, 1500);
    await sandbox.deliver(amended(chargeback(funding), { reference: `${MARKUP}${player.id}` }));
    await postOk(player, '/v1/me/budgets', { deposit_day: 4100 });
    await sandbox.deposit(player, 700, 'suspense');
    return [player, twin];
  }

  it('show a chargeback block, which outlasts a reinstatement and is lifted by itself', async (t) => {
    const [player, twin] = await chargedBack();
    const tab = await openAs(t, 'support', `/support?q=${twin.username}`, 'Support');
    const { page } = tab;
    await says(rowWith(page, twin.username), 'Blocked by a chargeback');
    await tab.follow(link(page, twin.username), 'Player');
    const account = tab.card(twin.username);
    await says(account, `40.00 USD of the deposit`);
    await says(account, `to their account ${player.id}`);

    await tab.decide(button(page, 'Suspend'), { Reason: 'Ticket 9' }, 'Player');
    await says(account, new RegExp(`By ${staff.support.name}, .*Ticket 9`));
    await tab.decide(button(page, 'Reinstate'), { Reason: 'Cleared up' }, 'Player');
    await says(account, 'Blocked by 1 chargeback.');

    await button(page, 'Lift chargeback block').click();
    await says(page.getByRole('dialog'), MARKUP);
    await says(page.getByRole('dialog'), 'The person still owes 15.00 USD.');
    assert.equal(await page.locator('main img, dialog img').count(), 0);
    await page.keyboard.press('Escape');
    await tab.decide(button(page, 'Lift chargeback block'), { Reason: 'Repaying' }, 'Player');
    await says(account, 'Nothing blocks this player.');
    assert(!(await reasonsOf(player)).includes('suspended'));

    await tab.follow(link(tab.card('Their other accounts'), player.username), 'Player');
    assert.equal(await tab.figureText('Owes'), '15.00');
    await says(rowWith(tab.card('Deposits'), '7.00'), 'Not credited: Suspended or charged back');
    await says(rowWith(tab.card('Their own limits'), 'Deposits in a day'), '41.00');
  });

  it('offer each role only what it may do, and fit on a phone', async (t) => {
    const [player] = await chargedBack();
    await suspend(player);
    const lift = 'Lift chargeback block';
    const offered = {
      support: ['Reinstate', lift, 'Correct', 'Revoke', 'Record a self-exclusion'],
      finance: [lift, 'Refund', 'Approve', 'Reject'],
      auditor: [],
      ops: [],
    };
    for (const [role, buttons] of Object.entries(offered)) {
      const tab = await openFile(t, role, player, { viewport: PHONE });
      assert.deepEqual(await buttonsOf(tab), buttons, role);
      assert.equal(await tab.page.getByText('1990-12-10').count(), role === 'ops' ? 0 : 1);
      assert.equal(
        (await tab.page.locator('a[href^="#/postings?"]').count()) > 0,
        ['finance', 'auditor'].includes(role),
      );
      assert.equal(await widthOf(tab), PHONE.width, role);
    }
  });

  it('let support verify, revoke, and record a self-exclusion', async (t) => {
    const player = await sandbox.player({ verified: false });
    const tab = await openFile(t, 'support', player);
    const { page } = tab;
    await says(page, 'Identity not verified.');
    const seen = { 'Date of birth': '1984-02-29', Country: ' fr\t', Reason: 'Passport seen' };
    await tab.decide(button(page, 'Verify'), seen, 'Player');
    await says(page, 'Staking is not offered in FR.');
    await says(tab.card('Verification'), /1984-02-29.*Passport seen/s);
    await tab.decide(button(page, 'Revoke'), { Reason: 'Forged' }, 'Player');
    assert.equal((await accountOf(player)).verified, false);

    await button(page, 'Record a self-exclusion').click();
    await says(page.getByRole('dialog'), 'This cannot be undone');
    await page.keyboard.press('Escape');
    await tab.decide(
      button(page, 'Record a self-exclusion'),
      { Months: '6', Reason: 'Asked' },
      'Player',
    );
    const day = (await accountOf(player)).self_excluded_until.slice(0, 10);
    await says(tab.card(player.username), `Self-excluded until ${day}`);
  });

  it('show a break that the player took, and a flag that leads to its evidence', async (t) => {
    const [player, other] = await sandbox.players(2);
    await postOk(player, '/v1/me/cool-off', { days: 2 });
    const [one, two] = [player, other].map(({ id }) => rowId(id));
    await sandbox.database.run(
      `select raise_flag('one_way', ${one}, ${two}, '{}', '{"games": 9, "staked": 900, "net": 900}')`,
    );
    const tab = await openFile(t, 'finance', player);
    await says(tab.card(player.username), 'Cooling off until');
    const flag = rowWith(tab.card('Fair play'), other.username);
    await tab.follow(flag.getByRole('link').first(), 'Flag');
  });

  it('let finance find a player by name, and approve only the holds that it saw', async (t) => {
    const player = await sandbox.player();
    await sandbox.deposit(player, 4000);
    const order = await withdraw(player, 1500);
    const tab = await openAs(t, 'finance', '/players', 'Players');
    const { page } = tab;
    await page.getByLabel('Player or match').fill(`  ${player.username.toUpperCase()} `);
    await tab.draws('Players', () => page.keyboard.press('Enter'));
    await tab.follow(link(page, player.username), `Player ${player.id}`);
    const row = rowWith(tab.card('Withdrawals'), order.id);
    await says(row, 'Draws on recent deposits');

    await suspend(player);
    await tab.decide(button(row, 'Approve'), { Reason: 'Known' }, 'Player');
    await says(page, 'Not approved: there is a new reason to hold it.');
    await says(row, 'Suspended or charged back');
    assert.equal((await sandbox.order(order)).status, 'held');
    tab.expectErrors(/409/);
    await tab.decide(button(row, 'Approve'), { Reason: 'Theirs all the same' }, 'Player');
    await sandbox.sent(order);
  });

  it('offer no rejection of an order that the provider may have', async (t) => {
    const player = await sandbox.player();
    await sandbox.deposit(player, 4000);
    const order = await withdraw(player, 1500);
    await sandbox.database.run(`update withdrawals set tried = true where id = ${rowId(order.id)}`);
    const tab = await openAs(t, 'finance', '/approvals', 'Approvals');
    const row = rowWith(tab.card('Held withdrawals'), player.username);
    await says(row, 'Already tried');
    assert.deepEqual(await row.getByRole('button').allInnerTexts(), ['Approve', 'Propose outcome']);
    await tab.decide(button(row, 'Propose outcome'), { Reason: 'On the statement' });
    await says(tab.card('Proposals'), `Record ${order.id} as paid`);
  });

  it('say why a refund is held, and where its money would go', async (t) => {
    const player = await sandbox.player({ verified: false });
    const stray = await sandbox.deposit(player, 900, 'suspense');
    await sandbox.node.restart({ 'payouts-url': null });
    const order = await sandbox.refund(stray);
    await sandbox.deliver(chargeback(stray, 300));
    await sandbox.node.restart({ 'payouts-url': sandbox.provider.url });
    await until('the hold', async () => (await sandbox.order(order)).status === 'held');

    const tab = await openFile(t, 'finance', player);
    const { page } = tab;
    await says(tab.card('Deposits'), new RegExp(`Refund ${order.id}.*Held`));
    await tab.visit('/approvals', 'Approvals');
    const row = rowWith(tab.card('Held withdrawals'), 'Refund of');
    await says(row, 'The provider has already charged back');
    for (const [verb, summary] of [
      ['Approve', 'to whoever paid i_'],
      ['Reject', 'returns to suspense'],
    ]) {
      await button(row, verb).click();
      await says(page.getByRole('dialog', { name: `${verb} refund ${order.id}` }), summary);
      await page.keyboard.press('Escape');
    }
    await tab.decide(button(row, 'Reject'), { Reason: 'Charged back' });
    await says(rowWith(tab.card('Deposits in suspense'), stray.data.reference), '6.00');
  });

  it("show a refused event as the provider's text, and let finance dismiss it", async (t) => {
    const event = amended(deposit({ id: MARKUP }, 500), { currency: 'EUR' });
    await sandbox.send(event);
    await sandbox.send(event);
    const reader = await openAs(t, 'auditor', '/approvals', 'Approvals', { viewport: PHONE });
    await reader.page.getByText('What was sent').click();
    assert.equal(
      await reader.card('Refused payment events').locator('pre').innerText(),
      JSON.stringify(event),
    );
    assert.deepEqual([await buttonsOf(reader), await widthOf(reader)], [[], PHONE.width]);
    assert.equal(await reader.page.locator('main img').count(), 0);

    const tab = await openAs(t, 'finance', '/approvals', 'Approvals');
    const row = rowWith(tab.card('Refused payment events'), 'Wrong currency');
    await says(row, '2 times');
    await tab.decide(button(row, 'Dismiss'), { Reason: 'Refunded at the provider' });
    await says(tab.page, 'No refused event is waiting.');
  });

  it('lead from a match to its goodwill and back, and offer it only to who lost', async (t) => {
    const [loser, winner] = await sandbox.players(2, { funds: 500 });
    const match = await lose(loser, winner, 500);
    const tab = await openAs(t, 'finance', `/matches/${match.id}`, 'Match');
    const { page } = tab;
    await says(tab.card('Goodwill'), `${loser.username} can get up to 5.00 USD.`);
    await tab.decide(
      button(page, 'Propose goodwill'),
      { Amount: ' 2 ', Reason: 'Our outage' },
      'Match',
    );
    await says(tab.card('Goodwill'), 'can get up to 3.00 USD.');
    const [proposed] = (await staff.finance.read(`/v1/staff/matches/${match.id}/goodwill`)).items;
    const { transaction_id } = (await sandbox.decide(proposed)).body;
    assert.deepEqual(await balance(loser), [200, 0]);

    await tab.follow(link(tab.card('Goodwill'), `${loser.username} (${loser.id})`), 'Player');
    await tab.follow(link(tab.card('Goodwill'), match.id), 'Match');
    await tab.follow(link(tab.card('Goodwill'), transaction_id), 'Transaction');
    await tab.follow(link(page, match.id), `Match ${match.id}`);
    await tab.visit('/postings?account=expenses:house', 'Postings');
    await link(rowWith(page, transaction_id), match.id).waitFor();

    const desk = await openFile(t, 'support', loser);
    await desk.follow(link(desk.card('Goodwill'), match.id), 'Timeline');
    await says(desk.card('Goodwill'), `Paid as ${transaction_id}`);
    const seat = ({ username }) => desk.page.getByRole('group', { name: username });
    assert.equal(await button(seat(winner), 'Propose goodwill').count(), 0);
    await button(seat(loser), 'Propose goodwill').click();
    assert.equal(await desk.page.getByLabel('Amount').inputValue(), '3.00');
  });

  it('give an auditor the log, by a name and a member, with links to its subjects', async (t) => {
    const player = await sandbox.player();
    await staff.finance.read(`/v1/staff/players/${player.id}`);
    await suspend(player);
    await sandbox.database.run(
      "select log_staff_action(null, 'x', 'staking.resume', null, 'Filler') from generate_series(1, 50)",
    );
    const tab = await openAs(t, 'auditor', '/log', 'Staff log', { viewport: PHONE });
    const { page } = tab;
    await button(page, 'Show more').click();
    await says(rowWith(page, MARKUP), 'Player: suspend');
    assert.equal(await widthOf(tab), PHONE.width);

    await page.getByLabel('Subject').fill(` ${player.username} `);
    await tab.follow(button(page, 'Show'), 'Staff log');
    const column = (title) => page.locator(`td[data-title=${title}]`).allInnerTexts();
    assert.deepEqual(await column('Action'), ['Player: suspend', 'Player: read']);
    assert.deepEqual(await column('Member'), [staff.support.name, staff.finance.name]);
    await tab.follow(link(page, staff.finance.name), 'Staff log');
    assert.deepEqual([...new Set(await column('Member'))], [staff.finance.name]);
    await tab.follow(link(page, player.id), `Player ${player.id}`);
  });

  it('find in the log a player who is named like an id, and what has that id', async (t) => {
    const other = await sandbox.player();
    await staff.finance.read(`/v1/staff/players/${other.id}`);
    const tab = await openAs(t, 'auditor', '/log', 'Staff log', { viewport: PHONE });
    const actions = (title) => tab.card(title).locator('td[data-title=Action]').allInnerTexts();
    for (const [username, ofId] of [
      ['j_1990', []],
      [other.id, ['Player: read']],
    ]) {
      await suspend(await sandbox.issuer.player(sandbox.node, { username }));
      await tab.visit(`/log?subject=${username.toUpperCase()}`, 'Staff log');
      assert.deepEqual(await actions(`The player named ${username}`), ['Player: suspend']);
      assert.deepEqual(await actions(`The id ${username}`), ofId);
    }
  });
});
