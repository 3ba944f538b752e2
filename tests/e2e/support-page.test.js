/** @file The support pages, in headless Chromium. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { hire } from './accounts/staff.js';
import { open, PHONE, useBrowser } from './browser/browser.js';
import { Match } from './support/match.js';
import { bodyOf } from './support/rest.js';
import { Sandbox, TIMELESS } from './support/sandbox.js';

const MARKUP = '<img src=x onerror=f()>';

const button = (within, name) => within.getByRole('button', { name, exact: true });
const entry = (tab, text) =>
  tab.page.getByRole('list', { name: 'Entries' }).getByRole('button', { name: text });
const position = (tab) => tab.page.locator('.board').getAttribute('aria-label');
const says = (within, text) => within.getByText(text).first().waitFor();

describe('the support pages', () => {
  useBrowser();
  const sandbox = Sandbox.forSuite(TIMELESS);
  const staff = {};
  let lost;

  /** Seat 0 plays twice, tries two bad moves, and sends a good one too late. */
  async function loseOnTime() {
    const node = await sandbox.addNode({ 'turn-ms': 3000 });
    const players = await Promise.all(
      ['ada', 'grace'].map((username) => sandbox.player({ node, username })),
    );
    const match = await Match.start(players, { stake: 500 });
    await match.play('e2', 'e8', 'e3', 'e3h');
    const refuse = (move, code) =>
      match.mover.socket.refused({ type: 'move', id: match.id, ply: 4, move }, code);
    await refuse(MARKUP, 'bad_move');
    await refuse('e4', 'unreachable');
    await match.ended();
    await refuse('d3', 'not_playing');
    return match;
  }

  before(async () => {
    const hired = ['support', 'ops', 'finance'].map(
      async (role) => (staff[role] = await hire(sandbox, role)),
    );
    await Promise.all(hired);
    lost = await loseOnTime();
  });

  async function openAs(t, role, place, heading, options) {
    const tab = await open(
      t,
      `http://${sandbox.node.address}/staff/#token=${staff[role].token}`,
      options,
    );
    await tab.page.locator('h1').waitFor();
    await tab.visit(place, heading);
    return tab;
  }

  it('lead from a name to why a match was lost, and replay it by keyboard', async (t) => {
    const { username } = lost.seats[0];
    const tab = await openAs(t, 'support', '/support?q=nobody', 'Support');
    const { page } = tab;
    await says(page, 'No name begins with “nobody”');
    await page.getByLabel('Player or match').fill(username.slice(0, 2).toUpperCase());
    await tab.draws('Support', () => page.keyboard.press('Enter'));
    await tab.follow(page.getByRole('link', { name: username }), 'Player');
    await tab.follow(page.getByRole('link', { name: lost.id }), `Timeline ${lost.id}`);

    const verdict = tab.card(`${lost.seats[1].username} won: ${username} ran out of time`);
    await says(verdict, /Their move “d3” was refused: it reached us .+ after the deadline/);
    await says(verdict, 'We refused 2 moves of theirs in that turn, lastly the move “e4”');
    await says(verdict, 'They were connected');
    await says(verdict, 'Nothing on our side touched this match.');
    await entry(tab, MARKUP).waitFor();
    await entry(tab, /Pot paid out.*from the pot to/).waitFor();

    await entry(tab, 'moved to e8').click();
    assert.equal(await position(tab), 'A on e2, B on e8. Walls: none.');
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('ArrowDown');
    assert.equal(await position(tab), 'A on e3, B on e8. Walls: e3h.');
    await button(page, '← Back').click();
    assert.equal(await entry(tab, 'moved to e3').getAttribute('aria-current'), 'step');
    await page.reload();
    await tab.shows('Timeline');
    assert.equal(await position(tab), 'A on e3, B on e8. Walls: none.');
    await page.getByLabel('Hide accepted moves').check();
    assert.equal(await entry(tab, 'moved to').count(), 0);
  });

  it('let support propose goodwill, suspend and reinstate', async (t) => {
    const [loser] = lost.seats;
    const tab = await openAs(t, 'support', `/timeline/${lost.id}`, 'Timeline');
    const seat = tab.page.getByRole('group', { name: loser.username });

    await tab.decide(button(seat, 'Propose goodwill'), { Reason: 'Ticket 12' }, 'Timeline');
    await entry(tab, /proposed goodwill of 5\.00.*pending/).waitFor();
    assert.equal(await button(seat, 'Propose goodwill').count(), 0);
    const [proposal] = (await staff.finance.read('/v1/staff/proposals')).items;
    assert.deepEqual(
      [proposal.player_id, proposal.match_id, proposal.amount],
      [loser.id, lost.id, 500],
    );
    bodyOf(
      await staff.finance.post(`/v1/staff/proposals/${proposal.id}/decision`, {
        approved: true,
        reason: 'Fair',
      }),
    );

    for (const [verb, suspended] of [
      ['Suspend', true],
      ['Reinstate', false],
    ]) {
      await tab.decide(button(seat, verb), { Reason: 'Ticket 13' }, 'Timeline');
      assert.equal((await loser.read('/v1/me/account')).suspended, suspended);
    }
    await entry(tab, `USD from the house to ${loser.username}`).waitFor();
  });

  it('follow a live match through an incident, on a phone, for a role that only reads', async (t) => {
    const match = await sandbox.match({ stake: 500 });
    await match.play('e2');
    const tab = await openAs(t, 'ops', `/support?q=${match.id}`, `Timeline ${match.id}`, {
      viewport: PHONE,
      colorScheme: 'dark',
    });
    await entry(tab, 'The match started').click();

    await match.seats[1].socket.drop();
    bodyOf(await staff.ops.post('/v1/staff/incidents', { reason: MARKUP, match_id: match.id }));
    const verdict = tab.card('Paused');
    await says(verdict, 'Something on our side touched this match.');
    await says(verdict, MARKUP);
    await entry(tab, 'broke off (code 1006)').waitFor();

    assert.equal(await position(tab), 'A on e1, B on e9. Walls: none.');
    assert.match(await tab.page.locator(':focus').innerText(), /The match started/);
    assert.equal(await button(tab.page, 'Suspend').count(), 0);
    assert.equal(await tab.page.locator('html').evaluate((root) => root.scrollWidth), PHONE.width);
  });
});
