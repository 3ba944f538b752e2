/** @file The support pages, in headless Chromium. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { postOk, DAY_MS } from '../accounts/helpers.js';
import { PHONE, useBrowser } from './browser.js';
import { button, openStaffPage, says } from './staff-tab.js';
import { inTurn, Match } from '../support/match.js';
import { bodyOf } from '../support/rest.js';
import { EVERY_FORMAT_STAKED, Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const MARKUP = '<img src=x onerror=f()>';

const entry = (tab, text) =>
  tab.page.getByRole('list', { name: 'Entries' }).getByRole('button', { name: text });
const position = (tab) => tab.replayedPosition();

describe('the support pages', () => {
  useBrowser();
  const sandbox = Sandbox.forSuite({ ...NO_TIMEOUTS, ...EVERY_FORMAT_STAKED });
  const staff = {};
  let lost, hurried;

  /** Seat 0 plays twice, tries two bad moves, and sends a good one too late. */
  async function loseOnTime() {
    const players = await Promise.all(
      ['ada', 'grace'].map((username) => sandbox.player({ node: hurried, username })),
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
    const added = ['support', 'ops', 'finance', 'auditor'].map(
      async (role) => (staff[role] = await addStaff(sandbox, role)),
    );
    await Promise.all(added);
    hurried = await sandbox.addNode({ 'turn-ms': 3000 });
    lost = await loseOnTime();
  });

  const openAs = (t, role, ...view) => openStaffPage(t, staff[role], ...view);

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

  it('tell of each player who went out of four, and of who gave a team match up', async (t) => {
    const terms = { stake: 333, format: 'four', mode: 'shifting', clock: '3m' };
    const four = await sandbox.match(terms, { node: hurried });
    const [a, b, c, d] = four.seats.map(({ username }) => username);
    await four.spendBank();
    await four.play('c3h', 'b5', 'f6v', 'g2h', 'c3h>c6v');
    await four.eliminated();
    const late = { type: 'move', id: four.id, ply: 5, move: 'c5' };
    await four.seats[1].socket.refused(late, 'not_your_turn');
    await four.play('e8');
    await four.retire(0);
    await four.resign(2);

    const tab = await openAs(t, 'support', `/timeline/${four.id}`, 'Timeline');
    const verdict = tab.card(`${d} won: ${c} resigned`);
    await says(verdict, `${b} had 3 s to move`);
    await says(verdict, /Their move “c5” was refused: it reached us .+ after the deadline/);
    assert.equal(await verdict.getByText(/ had .* to move/).count(), 1);
    await entry(
      tab,
      new RegExp(`${a} shifted the wall c3h to c6v.*2.min.5\\d.s in the bank`),
    ).click();
    const walls = 'Walls: c6v, f6v, g2h. A owns c6v. C owns f6v. D owns g2h.';
    assert.equal(await position(tab), `A on e1, B on b5, C on e9, D on i5. ${walls}`);
    await says(tab.page, '4 walls and 2 shifts left');
    await entry(tab, `${b} ran out of time and is out`).click();
    assert.equal(await position(tab), `A on e1, B out, C on e9, D on i5. ${walls}`);

    const teams = await sandbox.match({ stake: 333, format: 'teams', mode: 'center' });
    const [first, second, third, fourth] = teams.seats.map(({ username }) => username);
    await teams.play('e2', 'b5', 'e7h', 'g4v');
    await teams.resign(2);
    await tab.visit(`/timeline/${teams.id}`, 'Timeline');
    await says(tab.card(`${second} and ${fourth} won: ${third} resigned`), first);

    const books = await openAs(t, 'finance', `/matches/${four.id}?move=7`, 'Match');
    await says(books.page, `${b} ran out of time, then ${a} resigned, then ${c} resigned`);
    await says(books.page, `Move 6: ${c} moved to e8`);
    await books.visit(`/matches/${teams.id}`, 'Match');
    await says(books.page, `${third} resigned`);
    assert.match(await position(books), /D on i5. Walls: e7h, g4v. Goal: e5.$/);
  });

  it('say so when a position cannot be loaded, and load it again', async (t) => {
    const tab = await openAs(t, 'support', `/timeline/${lost.id}`, 'Timeline');
    await tab.page.route('**/v1/hints', (route) => route.abort(), { times: 1 });
    await button(tab.page, 'Start').click();
    await says(tab.page, 'This position could not be loaded.');
    assert.equal(await tab.page.locator('.board').count(), 0);
    tab.expectErrors(/ERR_FAILED/);
    await button(tab.page, 'Try again').click();
    assert.equal(await position(tab), 'A on e1, B on e9. Walls: none.');
  });

  it('show smashes, undo, flags and the computer', async (t) => {
    const hammer = await sandbox.match({ stake: 0, mode: 'hammer', one_device: true });
    await hammer.play('e3h', 'xe3h');
    await hammer.undo();
    const tab = await openAs(t, 'support', `/timeline/${hammer.id}`, 'Timeline');
    await entry(tab, '(B) smashed the wall e3h').click();
    assert.match(await position(tab), /Walls: none/);
    await entry(tab, 'Taken back, from move 2').click();
    assert.match(await position(tab), /Walls: e3h/);

    const flag = await sandbox.match({ stake: 0, mode: 'flag', one_device: true });
    await flag.play(...inTurn('e2 e3 e4 e5 e6 e7 e8 e9 e8', 'd9 d8 d7 d6 d5 d4 d3 d2'));
    await tab.visit(`/timeline/${flag.id}`, 'Timeline');
    assert.equal(await position(tab), 'A on e8 with the flag, B on d2. Walls: none.');

    const solo = await sandbox.match({ stake: 0, computers: [3], seat: 0 });
    await solo.resign(0);
    await tab.visit(`/timeline/${solo.id}`, 'Timeline');
    const computer = tab.page.getByRole('group', { name: 'Computer 3' });
    await computer.waitFor();
    assert.equal(await computer.locator('a, button').count(), 0);
    assert.equal(await tab.page.getByText('no notes about Computer').count(), 0);
  });

  it('hide the walls of a live game in fog, and keep a pause through an elimination', async (t) => {
    const match = await sandbox.match({ stake: 333, format: 'four', mode: 'fog' });
    const [a, b, , d] = match.seats.map(({ username }) => username);
    await match.play('g7h');
    const blocked = { type: 'move', id: match.id, ply: 1, move: 'g7v' };
    await match.mover.socket.refused(blocked, 'wall_blocked');
    bodyOf(await staff.ops.post('/v1/staff/incidents', { reason: 'Drill', match_id: match.id }));
    await match.mover.socket.next('paused');
    await match.retire(2);

    const tab = await openAs(t, 'ops', `/timeline/${match.id}`, 'Timeline');
    await says(tab.card('Paused'), 'hidden until the end');
    await says(tab.card('Paused'), 'in a turn in which a player went out');
    await entry(tab, 'placed a hidden wall').waitFor();
    await entry(tab, 'hidden move was refused').waitFor();
    assert.match(await position(tab), /C out, .* Walls: none/);
    await says(tab.page, '4 walls left');
    const path = `/v1/staff/matches/${match.id}`;
    for (const shown of [staff.ops.read(`${path}/timeline`), staff.finance.read(path)]) {
      assert.doesNotMatch(JSON.stringify((await shown).entries ?? (await shown).moves), /g7/);
    }
    await tab.visit(`/ops?find=${match.id}`, 'Operations');
    const row = tab.card('Live matches').getByRole('row', { name: match.id });
    await says(row, 'Declared incident');
    await says(row, new RegExp(`${b}.*against ${a}, ${d}$`));

    await match.retire(0);
    await match.resign(1);
    await tab.visit(`/timeline/${match.id}`, 'Timeline');
    await entry(tab, 'move “g7v” was refused').waitFor();
    assert.match(await position(tab), /Walls: g7h/);
  });

  it('show a reported chat as text, and let support silence, lift and dismiss', async (t) => {
    const match = await sandbox.match({ stake: 500 });
    const [reporter, accused] = match.seats;
    const chat = `/v1/matches/${match.id}/chat`;
    const said = ['Good luck', MARKUP, 'W'.repeat(200), 'שלום <b>&amp;</b> 😀'];
    for (const [index, text] of said.entries()) {
      await postOk(index === 0 ? reporter : accused, chat, { text });
    }
    const { id } = await postOk(reporter, `${chat}/report`, {
      player_id: accused.id,
      note: MARKUP,
    });
    const counter = await postOk(accused, `${chat}/report`, { player_id: reporter.id });

    const tab = await openAs(t, 'support', '/chat-reports', 'Chat reports');
    const { page } = tab;
    await says(page, said.at(-1));
    await tab.follow(page.getByRole('link', { name: id }), `Chat report ${id}`);
    assert.deepEqual(await page.locator('.chat .quoted').allTextContents(), said);
    await says(tab.card(`${reporter.username} reported ${accused.username}`), MARKUP);
    assert.equal(await page.locator('main img, .quoted *').count(), 0);
    const timeline = await page.getByRole('link', { name: match.id }).getAttribute('href');
    assert.equal(timeline, `#/timeline/${match.id}`);

    await tab.decide(button(page, 'Silence'), { Days: '3', Reason: 'Abuse' }, 'Chat report');
    await says(page, `Silenced for 3 days by ${staff.support.name}`);
    assert.equal(await button(page, 'Dismiss').count(), 0);
    await page.setViewportSize(PHONE);
    assert.equal(await page.locator('html').evaluate((root) => root.scrollWidth), PHONE.width);

    await tab.follow(page.getByRole('link', { name: accused.username }), 'Player');
    await says(tab.card(accused.username), /Silenced until.*Abuse/s);
    await tab.decide(button(page, 'Lift silence'), { Reason: 'Appeal' }, 'Player');
    await says(tab.card('Conduct'), 'Silence lifted');
    assert.equal((await accused.read(chat)).silenced_until, null);

    const reader = await openAs(t, 'auditor', `/chat-reports/${counter.id}`, 'Chat report');
    await says(reader.page, 'Good luck');
    assert.equal(await reader.page.locator('main button').count(), 0);
    await tab.visit(`/chat-reports/${counter.id}`, 'Chat report');
    await tab.decide(button(page, 'Dismiss'), { Reason: 'Polite' }, 'Chat report');
    await tab.follow(page.getByRole('link', { name: 'Open reports' }), 'Chat reports');
    await says(page, 'No report is waiting.');
    await tab.follow(page.getByRole('link', { name: 'Decided reports' }), 'Chat reports');
    await says(page.getByRole('row', { name: counter.id }), 'Dismissed');
  });

  it('show a flag with its evidence, and let finance confirm and clear it', async (t) => {
    const match = await Match.start(await sandbox.players(2, { from: '127.0.0.9' }));
    await match.resign(0);
    await sandbox.database.runJobs();
    const tab = await openAs(t, 'finance', '/flags', 'Fair play');
    const { page } = tab;
    await tab.follow(page.getByRole('row', { name: 'from one address' }).getByRole('link'), 'Flag');
    await says(page.getByRole('row', { name: match.id }), 'resigned');
    await tab.decide(button(page, 'Confirm'), { Reason: MARKUP }, 'Flag');
    await says(page, MARKUP);
    await tab.decide(button(page, 'Clear'), { Reason: 'Flatmates' }, 'Flag');
    await says(page, 'Not held');
  });

  it('let ops schedule a tournament for a time in UTC, and call it off', async (t) => {
    const tab = await openAs(t, 'ops', '/arenas', 'Tournaments');
    const { page } = tab;
    const start = new Date(Date.now() + DAY_MS).toISOString().slice(0, 16);
    const plan = { Name: MARKUP, 'Start in UTC': start, Length: '30', Reason: 'Weekly' };
    await tab.decide(button(page, 'Schedule a tournament'), plan, 'Tournaments');
    const player = await sandbox.player();
    const [arena] = (await player.read('/v1/arenas')).items;
    assert.deepEqual([arena.starts_at, arena.duration_ms], [`${start}:00.000Z`, 1_800_000]);
    await postOk(player, `/v1/arenas/${arena.id}/join`);
    await tab.follow(page.getByRole('link', { name: MARKUP }), 'Tournament');
    await says(page, `1. ${player.username}`);
    await tab.decide(button(page, 'Call off'), { Reason: 'Clash' }, 'Tournament');
    await says(page, 'cancelled');
  });
});
