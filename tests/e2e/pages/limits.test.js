/** @file Limits and breaks on the page, and what they and a sign-out do to a lobby or a search. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { postOk } from '../accounts/helpers.js';
import { addStaff } from '../accounts/staff.js';
import { useBrowser } from './browser.js';
import { PlayerTab } from './player-tab.js';
import { rowId } from '../support/database.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

describe('limits, breaks and signing out, on the page', () => {
  useBrowser();
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const signIn = (t, place = '/', options = {}) =>
    PlayerTab.signIn(t, sandbox.node, place, options);
  const OFFER = 'Stake 2.00 USD and play';

  async function atReadyCheck(own) {
    const lobby = await (await sandbox.player()).host({ stake: 200 });
    await own.player.join(lobby);
    await own.visit(`/game/${lobby.id}`);
    await own.sees(OFFER);
    return lobby;
  }

  it('ends a ready check in every tab, with the reason', async (t) => {
    const own = await signIn(t);
    const other = await signIn(t, '/limits', { username: own.player.username });
    await atReadyCheck(own);
    await other.press('Exclude myself');
    await other.page.getByLabel('For how many months').fill('6');
    await other.press('Start the break');
    await Promise.all([
      other.sees('Your game is off. You have excluded yourself.'),
      own.sees('You have excluded yourself. Nothing was staked.'),
    ]);
    assert.equal(await own.page.getByText(OFFER).count(), 0);
  });

  it('finds the reason when it only sees that the seat has gone', async (t) => {
    const own = await signIn(t);
    const { id } = await atReadyCheck(own);
    const player = rowId(own.player.id);
    await sandbox.database.run(`
      select take_break(${player}, 1, null);
      select change_seating(json_build_array(json_build_object('player', ${player}, 'lobby',
        to_jsonb(m) || jsonb_build_object('players', players[:1], 'status', 'open', 'version', version + 1))))
      from matches m where id = ${rowId(id)}`);
    await own.sees('You are cooling off. That ends in 24 h');
  });

  it('ends a search when a limit is tightened, and withdraws a looser one', async (t) => {
    const own = await signIn(t);
    await postOk(own.player, '/v1/me/budgets', { loss_week: 5000 });
    await own.press('5.00 USD');
    await own.press('Find an opponent');
    await own.sees('Finding an opponent');
    await own.visit('/limits');
    await own.page.getByLabel('One stake').fill('4');
    await own.page.getByLabel('Loss in 7 days').fill('80');
    await own.press('Save limits');
    await own.sees('Losing this stake would pass your own limit.');
    await own.page.getByText('Finding an opponent').waitFor({ state: 'detached' });

    await own.sees(/^80\.00 from/);
    await own.assertUsable();
    await own.press('Dismiss');
    await own.page.getByText('no longer in the queue').waitFor({ state: 'detached' });
    await own.press('Cancel this change');
    await own.sees('Nothing is pending. The limit is 50.00.');
    assert.equal((await own.player.read('/v1/me/budgets')).loss_week.pending, null);
  });

  it('ends an open lobby when another device tightens a limit', async (t) => {
    const own = await signIn(t);
    await own.press('Open a lobby');
    await own.page.getByLabel('Stake in USD').fill('2');
    await own.press('Open the lobby');
    await own.sees('Waiting for players');
    await postOk(own.player, '/v1/me/budgets', { stake: 100 });
    await own.sees('Losing this stake would pass your own limit. Nothing was staked.');
    await own.assertUsable();
  });

  it('ends a search, and shows the break, when support records one', async (t) => {
    const own = await signIn(t);
    const other = await signIn(t, '/limits', { username: own.player.username });
    await other.sees('Stop for some days');
    await own.press('Free Rated');
    await own.sees('Finding an opponent');
    const path = `/v1/staff/players/${own.player.id}/self-exclusion`;
    await postOk(await addStaff(sandbox, 'support'), path, { months: 6, reason: 'Asked' });
    await own.sees('You are no longer in the queue. You have excluded yourself.');
    await own.sees('See your break');
    await own.assertUsable();
    await other.sees('You are self-excluded until');
  });

  it('ends a ready check at a sign-out everywhere, and says so', async (t) => {
    const own = await signIn(t);
    await atReadyCheck(own);
    await postOk(own.player, '/v1/sign-out', { everywhere: true });
    await own.sees('You have been signed out.');
    await own.page.getByLabel('Your name').waitFor();
    assert.equal(await own.page.getByText(OFFER).count(), 0);
    // A read that was under way is refused.
    own.tab.forgetErrors(/status of 401/);
  });

  it('gives up its lobby or search at a sign-out, though the account has other tokens', async (t) => {
    const [seated, searching] = await Promise.all([signIn(t), signIn(t)]);
    await atReadyCheck(seated);
    await searching.press('Free Rated');
    await searching.sees('Finding an opponent');
    for (const own of [seated, searching]) {
      await own.visit(`/player/${own.player.id}`);
      await own.press('Sign out');
      await own.page.getByLabel('Your name').waitFor();
    }
    await until(
      'both to be free',
      async () =>
        !(await seated.player.seatedAt()) && !(await searching.player.read('/v1/queue')).ticket,
    );
  });
});
