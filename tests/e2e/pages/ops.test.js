/** @file The ops page, in headless Chromium. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { open, PHONE, useBrowser } from './browser.js';
import { MARKUP } from './busy-dev.js';
import { barricade } from '../support/program.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const TURN_MS = 6000;

const button = (within, name) => within.getByRole('button', { name, exact: true });
const link = (within, name) => within.getByRole('link', { name, exact: true });
const rowOf = (tab, card, id) =>
  tab
    .card(card)
    .getByRole('row')
    .filter({ has: link(tab.page, id) });
const says = (within, text) => within.getByText(text).first().waitFor();
const listed = (tab) => tab.card('Live matches').getByRole('link').allInnerTexts();
const lists = (tab, ids) =>
  until(`the list ${ids}`, async () => `${await listed(tab)}` === `${ids}`);
const act = (tab, name, Reason = 'A test') =>
  tab.decide(button(tab.page, name), { Reason }, 'Operations');

describe('the ops page of two nodes', () => {
  useBrowser();
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  let ada, bob, hasty, staked, free;

  async function openAs(t, { token }, options) {
    const tab = await open(t, `http://${sandbox.node.address}/staff/#token=${token}`, options);
    await tab.shows(/./);
    return tab;
  }

  before(async () => {
    [ada, bob, hasty] = await Promise.all([
      addStaff(sandbox, 'ops'),
      addStaff(sandbox, 'ops'),
      sandbox.addNode({ 'turn-ms': TURN_MS }),
    ]);
    staked = await sandbox.match({ stake: 750 });
    free = await sandbox.match({ stake: 0 });
  });

  it('counts down an absence that would end a match before its turn does', async (t) => {
    const node = await sandbox.addNode({ 'reconnect-ms': 120_000 });
    const match = await sandbox.match({ stake: 0 }, { node });
    const away = match.seats[1];
    const tab = await openAs(t, ada);
    await lists(tab, [staked.id, free.id, match.id]);
    await away.socket.close();
    const row = rowOf(tab, 'Live matches', match.id);
    await says(row, `for ${away.username} to come back`);
    assert.match(await row.getByRole('timer').innerText(), /^(2:00|[01]:\d\d)$/);
    await lists(tab, [match.id, staked.id, free.id]);
    const { stdout } = await barricade(['status', '--database-url', sandbox.database.url]);
    assert.match(stdout, new RegExp(`${match.id} .* left for ${away.username} to come back`));

    await away.attach(match.id);
    await lists(tab, [staked.id, free.id, match.id]);
    await match.resign(0);
    await node.stop();
  });

  it('shows a countdown run out on the other node, its settlement, and its timeline', async (t) => {
    const tab = await openAs(t, ada);
    const { page } = tab;
    /* The browser's date is years out, and the page notes each time that it shows. */
    await page.evaluate(() => {
      Date.now = () => 0;
      globalThis.times = [];
      const { document, MutationObserver, times } = globalThis;
      new MutationObserver(() => {
        const time = document.querySelector('[role=timer]')?.textContent;
        if (time?.startsWith('0:') && time !== times.at(-1)) {
          times.push(time);
        }
      }).observe(document.body, { childList: true, subtree: true });
    });
    const match = await sandbox.match({ stake: 500 }, { node: hasty });
    /* A locked wallet holds the settlement back, so that even a slow browser sees the clock at 0. */
    const lock = await sandbox.database.hold('select from wallets for no key update');
    await lists(tab, [match.id, staked.id, free.id]);
    await until('0:00', () => page.evaluate(() => globalThis.times.includes('0:00')));
    const times = await page.evaluate(() => globalThis.times);
    assert(times.length > 1 && times.every((time) => time <= '0:06'), `${times}`);
    await says(page, 'A match is past its deadline.');
    await lock.release();

    const settlement = rowOf(tab, 'Settlements', match.id);
    assert.match(
      await settlement.innerText(),
      new RegExp(`${match.seats[1].username} won\\s+on time\\s+9\\.20\\s+fee 0\\.80`),
    );
    assert.deepEqual(await listed(tab), [staked.id, free.id]);
    assert.equal(await tab.figureText('In escrow'), '15.00');
    await tab.follow(link(settlement, match.id), `Timeline ${match.id}`);
    await says(page, `${match.seats[0].username} ran out of time`);
  });

  it('keeps the focus on a match that a move sends down the list, and filters', async (t) => {
    const tab = await openAs(t, ada);
    const { page } = tab;
    await button(page, `Void ${staked.id}`).focus();
    await staked.play('e2');
    await lists(tab, [free.id, staked.id]);
    assert.equal(await page.locator(':focus').getAttribute('aria-label'), `Void ${staked.id}`);

    await page.getByLabel('Stakes').selectOption('free');
    await lists(tab, [free.id]);
    await page.reload();
    await lists(tab, [free.id]);
    await page.getByLabel('Stakes').selectOption('');
    await page.getByLabel('Match or player').fill(staked.seats[0].username);
    await page.keyboard.press('Enter');
    await lists(tab, [staked.id]);
  });

  it("shows each node's version", async (t) => {
    const [version] = (await barricade(['--version'])).stdout.match(/\d+\.\d+\.\d+/);
    const tab = await openAs(t, ada);
    const cells = tab.card('Nodes').getByRole('cell').filter({ hasText: version });
    await until('both versions', async () => (await cells.count()) === 2);
  });

  it('says when it is stale or frozen, and catches up', async (t) => {
    const tab = await openAs(t, ada);
    const { page } = tab;
    await page.route('**/overview*', (route) => route.fulfill({ body: '{"cut short' }));
    await says(page.getByRole('alert'), 'This page is out of date.');
    await page.unroute('**/overview*');
    await says(page, /^Live at/);
    assert.equal(await page.getByRole('alert').count(), 0);

    await button(page, 'Freeze').click();
    await says(page, 'This page is frozen');
    await free.play('e2');
    assert.deepEqual(await listed(tab), [free.id, staked.id]);
    await button(page, 'Go live').click();
    await lists(tab, [staked.id, free.id]);
  });

  it('stops staking and declares an incident, then undoes both', async (t) => {
    const tab = await openAs(t, ada);
    const { page } = tab;
    await act(tab, 'Stop staking', MARKUP);
    await says(page.locator('.notice', { hasText: 'Staking is stopped.' }), MARKUP);
    const { reasons } = await (await sandbox.player()).read('/v1/eligibility?stake=500');
    assert.deepEqual(
      reasons.map(({ code }) => code),
      ['staking_paused'],
    );
    await act(tab, 'Restart staking');
    await button(page, 'Stop staking').waitFor();

    await act(tab, 'Declare an incident', MARKUP);
    await says(rowOf(tab, 'Live matches', staked.id), 'Declared incident');
    await says(tab.figure('Paused'), 'Declared incident: 2');
    await says(tab.card('Open interventions'), MARKUP);
    await act(tab, 'Clear v_1');
    await says(tab.card('Incidents and past interventions'), `cleared by ${ada.name}`);
    await staked.mover.socket.next('resumed');
  });

  it("takes a second member to reject or approve, and voids on the second's word", async (t) => {
    const [mine, theirs] = await Promise.all([openAs(t, ada), openAs(t, bob)]);
    await act(mine, `Pause ${staked.id}`);
    await says(mine.page, 'It waits for a second member.');
    await act(theirs, 'Reject v_2');
    await act(mine, `Void ${staked.id}`);
    assert.deepEqual(
      await rowOf(mine, 'Open interventions', staked.id).getByRole('button').allInnerTexts(),
      ['Withdraw'],
    );
    await act(theirs, 'Approve v_3');
    assert.match(
      await rowOf(mine, 'Settlements', staked.id).innerText(),
      /Void\s+by an operator\s+15\.00\s+refunded/,
    );
    await says(mine.card('Incidents and past interventions'), `Rejected by ${bob.name}`);
  });

  it('drains a node, and shows why it cannot drain the last', async (t) => {
    /* As behind a proxy, where only the path tells nodes apart. */
    await sandbox.database.run(
      `update nodes set socket_url = 'wss://play.example/node/b/v1/ws' where socket_url = '${hasty.socketUrl}'`,
    );
    const tab = await openAs(t, ada);
    await act(tab, 'Drain play.example/node/b');
    assert.equal((await hasty.child.ended()).code, 0);
    await says(tab.figure('Running'), 'on 1 node');
    await tab.submit(button(tab.page, `Drain ${sandbox.node.address}`), { Reason: 'A test' });
    await says(tab.page.getByRole('dialog').getByRole('alert'), /node/);
    tab.expectErrors(/409/);
  });

  it('pages and charts on a phone, where an auditor has no actions', async (t) => {
    await Promise.all(Array.from({ length: 15 }, () => sandbox.match({ stake: 0 })));
    await sandbox.database.run(`
      insert into node_samples (at, node, span_ms, playing, paused, moves, endings, cpu_ms, memory_bytes)
      values (now() - interval '15 minutes', 1, 5000, 4321, 0, 0, 0, 0, 1)`);
    const tab = await openAs(t, await addStaff(sandbox, 'auditor'), { viewport: PHONE });
    const { page } = tab;
    await tab.follow(link(page, 'Operations'), 'Operations');
    const buttons = await page.locator('main button').allInnerTexts();
    assert.deepEqual(buttons, ['Freeze', 'Previous', 'Next', 'Show']);
    assert.equal(await page.locator('html').evaluate((root) => root.scrollWidth), PHONE.width);

    await button(page, 'Next').click();
    await says(page, '16–16 of 16');
    await free.resign(0);
    await until('the first page', async () => (await listed(tab)).length === 15);

    await page.getByLabel('The last').selectOption('1h');
    const chart = page.getByRole('figure', { name: 'Matches' });
    await says(chart, '4,000');
    await chart.getByLabel('arrow keys').focus();
    await until('the arrow keys to reach the sample', async () => {
      await page.keyboard.press('ArrowLeft');
      return (await chart.innerText()).includes('Running 4,321');
    });
  });
});
