/** @file The staff's forms, given empty, wrong and pasted input, in headless Chromium. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { useBrowser } from './browser.js';
import { button, openStaffPage, rowWith, says } from './staff-tab.js';
import { lose } from '../accounts/helpers.js';
import { addStaff } from '../accounts/staff.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const LONG = 'é'.repeat(600);
/** For input that the browser itself holds back. */
const HELD_BACK = null;

describe("the staff's forms", () => {
  useBrowser();
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const staff = {};
  let ada, grace, match, namesake;
  before(async () => {
    const add = async (role) => (staff[role] = await addStaff(sandbox, role));
    await Promise.all(['support', 'auditor', 'ops', 'finance'].map(add));
    [ada, grace] = await Promise.all(
      ['ada', 'grace'].map((username) => sandbox.player({ username })),
    );
    namesake = await sandbox.player({ username: grace.id });
    match = await lose(ada, grace, 500);
  });

  /** Chromium reports each refusal in the console. */
  function forgetRefusals(tab) {
    tab.forgetErrors(/status of 4\d\d/);
  }

  /** Each case is what to put in place of the good values, and what the form must then say. */
  async function tryDialog(tab, label, good, cases) {
    const dialog = tab.page.getByRole('dialog');
    for (const [wrong, answer] of cases) {
      await tab.submit(button(tab.page, label), { ...good, ...wrong });
      if (answer === HELD_BACK) {
        await dialog
          .getByLabel(Object.keys(wrong)[0])
          .and(dialog.locator(':invalid:focus'))
          .waitFor();
      } else {
        assert.match(await dialog.getByRole('alert').innerText(), answer);
      }
      await button(dialog, 'Cancel').click();
    }
    forgetRefusals(tab);
  }

  const REASONS = [
    [{ Reason: '  ' }, HELD_BACK],
    [{ Reason: LONG }, /Check “Reason, for the staff log”\. Say why/],
  ];

  it('for a posting take a name, and say what is wrong in their own words', async (t) => {
    const tab = await openStaffPage(t, staff.finance, '/approvals', 'Approvals');
    const good = {
      Amount: ' 1.50\t',
      'Player, for': '\u200b ADA ',
      Corrects: ' T_1 ',
      Reason: 'a\tb ',
    };
    await tryDialog(tab, 'Propose a posting', good, [
      [{ 'Player, for': '' }, /Give the player's name or id\.$/],
      [{ 'Player, for': 'ad' }, /No player has the name or id “ad”/],
      [{ 'Player, for': 'a é' }, /No player has the name or id “a é”/],
      [
        { 'Player, for': grace.id },
        new RegExp(`is the id of grace, and the name of ${namesake.id}`),
      ],
      [{ Amount: '' }, HELD_BACK],
      [{ Amount: ' ' }, /Write the amount like 2\.50/],
      [{ Corrects: '7' }, /Check “Corrects, if any”\. Give its id, like t_7\.$/],
      [{ Corrects: 't_9999' }, /There is no transaction with this id/],
      [{ reference: LONG }, /Check “Provider's reference, if any”/],
      ...REASONS,
    ]);

    await button(tab.page, 'Propose a posting').click();
    for (const [credit, answer] of [
      ['house', 'Choose one account to debit, and another'],
      ['fees', "Neither account is a player's"],
    ]) {
      await tab.page.getByLabel('Credit').and(tab.page.locator('select')).selectOption(credit);
      await tab.page.getByLabel('Amount').fill('1');
      await tab.page.getByLabel('Player, for').fill('ada');
      await tab.page.getByLabel('Reason').fill('Why');
      await button(tab.page, 'Propose').click();
      await says(tab.page.getByRole('alert'), answer);
    }
    await button(tab.page, 'Cancel').click();

    await tab.decide(button(tab.page, 'Propose a posting'), good);
    const [{ amount, player_id, corrects, reason }] = (
      await staff.finance.read('/v1/staff/proposals')
    ).items;
    assert.deepEqual([amount, player_id, corrects, reason], [150, ada.id, 't_1', 'a b']);
  });

  it('for goodwill say who can get how much', async (t) => {
    const tab = await openStaffPage(t, staff.finance, '/approvals', 'Approvals');
    const good = {
      Player: ' ada',
      Match: ` ${match.id.toUpperCase()} `,
      Amount: '5',
      Reason: 'Outage',
    };
    await tryDialog(tab, 'Propose goodwill', good, [
      [{ Match: '12' }, /Check “Match”\. Give its id, like m_12/],
      [{ Match: 'm_9999' }, /no .*match/i],
      [{ Player: namesake.id }, /did not play in/],
      [{ Player: 'grace' }, /grace can get nothing for/],
      [{ Amount: '5.01' }, /ada can get at most 5\.00\sUSD/],
    ]);
    await tab.decide(button(tab.page, 'Propose goodwill'), good);
    await says(rowWith(tab.page, 'Outage'), `player ${ada.id}, match ${match.id}`);
  });

  it('for a verification, a self-exclusion and a tournament name the field', async (t) => {
    const tab = await openStaffPage(t, staff.support, `/players/${ada.id}`, 'Player');
    await tryDialog(tab, 'Correct', { Reason: 'Passport' }, [
      [{ 'Date of birth': '' }, HELD_BACK],
      [{ 'Date of birth': '2999-01-01' }, HELD_BACK],
      [{ Country: 'Britain' }, /Check “Country or state of residence”\. Give its code/],
      [{ Country: ' ' }, /Check “Country or state of residence”/],
      ...REASONS,
    ]);
    await tryDialog(
      tab,
      'Record a self-exclusion',
      { Reason: 'Asked' },
      ['', '5', '6.5'].map((Months) => [{ Months }, HELD_BACK]),
    );

    await tab.visit('/arenas', 'Tournaments');
    await tryDialog(tab, 'Schedule a tournament', { Name: 'Weekly', Reason: 'Why' }, [
      [{ Name: ' ' }, /Check “Name”\. Give a name/],
      [{ Name: LONG }, /Check “Name”/],
      [{ Start: '2020-01-01T12:00' }, /Check “Start in UTC, or blank for now”\. Give a time/],
      [{ Length: '' }, HELD_BACK],
    ]);
  });

  it('that filter or download name the field too', async (t) => {
    const tab = await openStaffPage(t, staff.auditor, '/downloads', 'Downloads');
    const { page } = tab;
    const days = tab.card('Players by day');
    await days.getByLabel('Player').fill('nobody');
    await button(days, 'Download').click();
    await says(days, 'No player has the name or id “nobody”.');
    await days.getByLabel('Player').fill(' Ada ');
    const asked = page.waitForRequest(/player-days/);
    await button(days, 'Download').click();
    assert.equal(new URL((await asked).url()).searchParams.get('player'), ada.id);
    await says(days, 'Downloaded');
    await days.getByLabel('From', { exact: true }).fill('2999-01-01');
    await button(days, 'Download').click();
    await says(days, 'Check “From”.');

    const filters = [
      ['/', 'Overview', 'From', '2999-01-01'],
      ['/trial-balance', 'Trial balance', 'As of the end of (UTC)', '12345-01-01'],
      ['/postings', 'Postings', 'Account', 'wallets'],
      ['/postings', 'Postings', 'To', '12345-01-01'],
      ['/support', 'Support', 'Player or match', 'Zoë'],
      ['/log', 'Staff log', 'Member', LONG],
      ['/ops?find=a+b', 'Operations', 'Match or player'],
    ];
    for (const [place, heading, label, wrong] of filters) {
      await tab.visit(place, heading);
      if (wrong) {
        await page
          .locator('label')
          .filter({ has: page.getByText(label, { exact: true }) })
          .locator('input')
          .fill(wrong);
        await page.keyboard.press('Enter');
      }
      await says(page, `Check “${label}”.`);
    }
    forgetRefusals(tab);

    await tab.visit(`/support?q=${ada.id.toUpperCase()}`, 'Support');
    await rowWith(page, 'ada').waitFor();
  });
});
