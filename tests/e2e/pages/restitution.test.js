/** @file From a flag to victims who are whole, in headless Chromium. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { postOk } from '../accounts/helpers.js';
import { addStaff } from '../accounts/staff.js';
import { beat, report } from '../payments/cheating.js';
import { NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';
import { useBrowser } from './browser.js';
import { PlayerTab } from './player-tab.js';
import { button, link, openStaffPage, rowWith, says } from './staff-tab.js';

describe('restitution', () => {
  useBrowser();
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);

  it('is proposed by support after a flag is confirmed, and approved by finance', async (t) => {
    const [cheat, ada, bob] = await Promise.all(
      ['mallory', 'ada', 'bob'].map((username) => sandbox.player({ username })),
    );
    const members = await Promise.all(
      ['support', 'finance'].map((role) => addStaff(sandbox, role)),
    );
    const first = await beat(cheat, ada, { stake: 99 });
    await beat(cheat, bob, { stake: 1250 });
    await beat(cheat, ada, { stake: 500 });
    const flag = await report(ada, cheat, first, members[0]);

    const support = await openStaffPage(t, members[0], `/flags/${flag.id}`, 'Flag');
    assert.equal(await support.card('Restitution').count(), 0);
    await support.decide(button(support.page, 'Confirm'), { Reason: 'Engine moves' }, 'Flag');
    await says(support.card('Restitution'), '18.49 USD goes back to 2 players for 3 games');
    await says(rowWith(support.card('Restitution'), first.id), '0.99');
    await support.decide(
      button(support.page, 'Propose restitution'),
      { Reason: 'Cheated' },
      'Flag',
    );
    await says(support.page, 'waits for another member of finance');
    assert.equal(await button(support.page, 'Approve restitution').count(), 0);
    assert.deepEqual(await ada.money(), [10_000 - 599, 0]);

    const present = await PlayerTab.signIn(t, sandbox.node, '/', { username: 'bob' });
    const finance = await openStaffPage(t, members[1], '/approvals', 'Approvals');
    const { page } = finance;
    await finance.follow(link(rowWith(page, 'Restitution for 3 games'), 'Review'), 'Flag');
    await says(rowWith(page, 'The balance of mallory'), '15.54');
    // The cheat empties their wallet while finance reads.
    await postOk(cheat, '/v1/withdrawals', { amount: 11_554 });
    await finance.decide(button(page, 'Approve restitution'), { Reason: 'Agreed' }, 'Flag');
    await says(page, 'Nothing was done');
    finance.expectErrors(/409/);
    await says(rowWith(page, 'Booked as owed by mallory'), '15.54');
    await finance.decide(button(page, 'Reject'), { Reason: 'Needed for the victims' }, 'Flag');
    await says(rowWith(page, 'Booked as owed by mallory'), '0.00');
    await finance.decide(button(page, 'Approve restitution'), { Reason: 'Agreed' }, 'Flag');
    await says(page, 'mallory has no staked or rated win left to return.');
    await says(page, `Approved by ${members[1].name}`);
    for (const player of [ada, bob, cheat]) {
      assert.deepEqual(
        [await player.money(), (await player.read('/v1/me')).rating],
        [[10_000, 0], 1000],
      );
    }
    await present.sees('You have 12.50 USD and 15 rating points back.');
    await present.hasBalance('100.00');

    const away = await PlayerTab.signIn(t, sandbox.node, '/wallet', { username: 'ada' });
    const told = away.page.locator('p', { hasText: 'You lost 2 games to a player who cheated.' });
    await says(rowWith(away.page, 'Stakes returned for fair play'), '5.99');
    await told.waitFor();
    assert.equal(await away.page.getByText('is lost.').count(), 0);
    await button(told, 'Dismiss').click();
    await told.waitFor({ state: 'detached' });
    assert.deepEqual((await ada.read('/v1/me/notices')).restitutions, []);

    await support.visit(`/timeline/${first.id}`, 'Timeline');
    await says(support.page, 'Losses to a cheat returned');
  });
});
