/** @file A player reviews a game that they lost to an engine, and support reads the flag, in Chromium. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { HONEST, RELAYED, win } from '../social/scripted-wins.js';
import { NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';
import { PATIENCE_MS, until } from '../support/wait.js';
import { useBrowser } from './browser.js';
import { PlayerTab, TOUCH_PHONE } from './player-tab.js';
import { button, openStaffPage, rowWith, says } from './staff-tab.js';

describe('a game that was lost to an engine', () => {
  useBrowser();
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);

  it('is reviewed by its loser, flagged with evidence that support can read, and put right', async (t) => {
    const [cheat, ada, bob] = await Promise.all(
      ['mallory', 'ada', 'bob'].map((username) => sandbox.player({ username })),
    );
    await win(bob, await sandbox.player(), HONEST);
    const lost = await win(cheat, ada, RELAYED, 0);
    await win(cheat, bob, RELAYED, 1, { stake: 99 });
    const path = `/v1/matches/${lost.id}/review`;
    const made = async () => (await ada.get(path)).status === 200;
    await until('the review', made, 10 * PATIENCE_MS);
    const seat = lost.seats.indexOf(ada);
    const mistakes = (await ada.read(path)).filter(
      (move) => move.seat === seat && move.loss >= 0.1,
    );

    for (const options of [{}, TOUCH_PHONE]) {
      const tab = await PlayerTab.signIn(t, sandbox.node, `/game/${lost.id}`, {
        username: 'ada',
        ...options,
      });
      const { page } = tab;
      await tab.press('Review the game');
      await page
        .getByRole('img', {
          name: `Your chance to win, move by move. Mistakes: ${mistakes.length}.`,
        })
        .waitFor();
      for (const { ply, move, best } of mistakes) {
        await tab.sees(
          new RegExp(`^${ply + 1}\\. ${move} was a (mistake|blunder) .* ${best} was better`),
        );
        const { x, y } = await tab.pointOf(best);
        const box = await page.locator('.board .better').boundingBox();
        assert(x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height, best);
        assert.match(
          await page.locator('.moves button').nth(ply).getAttribute('data-grade'),
          /^\?+$/,
        );
        await tab.press('Next mistake');
      }
      assert(mistakes.length > 0);
      await tab.assertUsable();
    }

    const support = await addStaff(sandbox, 'support');
    const raised = async () =>
      (await support.read(`/v1/staff/flags?player_id=${cheat.id}`)).items[0];
    const flag = await until('the flag', raised, 10 * PATIENCE_MS);
    const tab = await openStaffPage(t, support, `/flags/${flag.id}`, 'Flag');
    const { page } = tab;
    await says(page, 'mallory played like an engine in 2 staked wins');
    assert.match(
      await rowWith(page, 'The same, in hard positions').innerText(),
      /% \(\d+ of \d+\)\s+\d+% \(/,
    );
    await page.getByText(`${lost.id}: the engine's move in`).click();
    const { ply, move } = (
      await support.read(`/v1/staff/flags/${flag.id}`)
    ).analysis.games[1].hard_positions.at(-1);
    await button(page, `Move ${ply + 1}`).click();
    await says(page.locator('.replay'), `Move ${ply + 1}: mallory`);
    assert.equal(await page.locator('.replay [aria-current]').innerText(), move);

    await tab.decide(button(page, 'Confirm'), { Reason: 'Engine moves' }, 'Flag');
    await tab.decide(button(page, 'Propose restitution'), { Reason: 'Cheated' }, 'Flag');
    const finance = await openStaffPage(
      t,
      await addStaff(sandbox, 'finance'),
      `/flags/${flag.id}`,
      'Flag',
    );
    await finance.decide(button(finance.page, 'Approve restitution'), { Reason: 'Agreed' }, 'Flag');
    assert.deepEqual(await Promise.all([ada, bob, cheat].map((player) => player.money())), [
      [10_000, 0],
      [10_420, 0],
      [10_000, 0],
    ]);
  });
});
