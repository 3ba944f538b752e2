/** @file Playing in the browser: by mouse, touch and keyboard, in each mode, and through faults. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { postOk } from '../accounts/helpers.js';
import { SERVER_GONE, useBrowser } from './browser.js';
import { PlayerTab, TOUCH_PHONE } from './player-tab.js';
import { seating } from './seating.js';
import { SocketProxy } from './socket-proxy.js';
import { Key } from '../books/chain.js';
import { inTurn, Match, WIN_FOR_SEAT_0 } from '../support/match.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const MARKUP = '<img src=x onerror=f()> &amp; <b>hi</b>';

describe('a game in the browser', () => {
  useBrowser();
  const sandbox = Sandbox.forSuite({
    ...NO_TIMEOUTS,
    'lease-ms': 3000,
    'signing-key': new Key().file,
  });

  const { sitDown, duel } = seating(sandbox);

  it('is played for a stake by mouse and by touch, through a reload and a kill -9', async (t) => {
    const [ada, bob] = await Promise.all([
      PlayerTab.signIn(t, sandbox.node, '/'),
      PlayerTab.signIn(t, sandbox.node, '/', { ...TOUCH_PHONE, colorScheme: 'dark' }),
    ]);
    await ada.press('Open a lobby');
    await ada.page.getByLabel('Stake in USD').fill('5');
    assert.equal(await ada.fact('A win pays'), '9.20');
    await ada.press('Open the lobby');
    await bob.follow('Join');
    assert.deepEqual([await bob.fact('Pot'), await bob.fact('Fee')], ['10.00', '0.80']);
    await bob.press('Join');
    for (const one of [ada, bob]) {
      await one.sees(/Your connection is good: \d+.ms/);
      await one.assertUsable();
      await one.press('Stake 5.00 USD and play');
    }
    await Promise.all([ada, bob].map((one) => one.shows('A on e1, B on e9')));
    const match = await ada.player.read(`/v1/matches/${await ada.player.seatedAt()}`);
    const seats = match.seats[0].player_id === ada.player.id ? [ada, bob] : [bob, ada];
    const [winner, loser] = seats;
    for (const [one, start, goal] of [
      [winner, 'e1', 'e9'],
      [loser, 'e9', 'e1'],
    ]) {
      assert((await one.pointOf(start)).y > (await one.pointOf(goal)).y);
    }

    const moves = ['a3h', 'h6v', ...WIN_FOR_SEAT_0];
    for (const [ply, move] of moves.entries()) {
      if (ply === 4) {
        await Promise.all(seats.map(({ page }) => page.reload()));
      } else if (ply === 8) {
        await winner.mayMove();
        await sandbox.node.kill();
        await Promise.all(seats.map((one) => one.sees('You are offline. Reconnecting')));
      }
      await seats[ply % 2].move(move);
      // That move was made while nobody listened, and is sent again.
      await (ply === 8 && sandbox.node.start());
      await Promise.all(seats.map((one) => one.hasMoves(ply + 1)));
    }

    await Promise.all([winner.sees('You won'), loser.sees('You lost')]);
    assert.deepEqual(
      [await winner.fact('Paid to you'), await winner.fact('Rating'), await loser.fact('Rating')],
      ['9.20\u00a0USD', '1016 (+16)', '984 (−16)'],
    );
    await winner.page.getByRole('link', { name: 'Wallet: 104.20' }).waitFor();
    assert.deepEqual(await loser.player.money(), [9500, 0]);
    assert.deepEqual((await winner.player.read(`/v1/matches/${match.id}`)).moves, moves);

    const receipt = `/v1/matches/${match.id}/receipt`;
    await until('the seal', async () => (await ada.player.get(receipt)).status === 200);
    const [download] = await Promise.all([ada.page.waitForEvent('download'), ada.press('Receipt')]);
    assert.equal(JSON.parse(fs.readFileSync(await download.path())).result.fee, 80);
    for (const one of seats) {
      await one.assertUsable();
      one.tab.forgetErrors(SERVER_GONE);
    }
  });

  it('previews a wall with what it costs each side, and on touch places it once confirmed', async (t) => {
    const own = await sitDown(t, { computers: [1], seat: 0 }, TOUCH_PHONE);
    await own.mayMove();
    await own.poke('a1h');
    await own.sees('Wall a1h: you +0, Computer 1 +0.');
    await own.poke('e1h');
    await own.sees('Wall e1h: you +1, Computer 1 +1.');
    assert.deepEqual(await own.board.locator('.delay').allTextContents(), ['+1', '+1']);
    assert.deepEqual((await own.player.read(`/v1/matches/${own.lobby.id}`)).moves, []);
    await own.press('Confirm');
    await own.hasMoves(2);
    // The computer may have answered with a wall that is listed first.
    await own.shows(/Walls: .*e1h/);
  });

  it('plays a premove as the turn starts, and drops one that is no longer legal', async (t) => {
    const { own, at, reply, accepted } = await duel(t);
    const premove = async (move) => {
      await own.mayMove({ early: true });
      await own.play(at(move));
      await own.sees(`${at(move)} will be played as your turn starts`);
    };
    await own.point(at('c4v'));
    await own.board.locator('.preview.on-groove').waitFor();
    await own.move(at('e2'));
    await accepted();
    await premove('e3');
    await reply('e8');
    assert.equal(await accepted(), at('e3'));

    await premove('e4');
    await reply('e3h');
    await own.sees('Your premove was dropped');
    await own.move(at('d3'));
    assert.equal(await accepted(), at('d3'));

    await premove('d4');
    await own.poke(at('i5'));
    await reply('e7');
    await own.move(at('c3'));
    assert.equal(await accepted(), at('c3'));
  });

  for (const [device, options] of Object.entries({ mouse: {}, touch: TOUCH_PHONE })) {
    it(`gets its hints with each turn, and asks only for a premove, by ${device}`, async (t) => {
      const proxy = new SocketProxy();
      const prepare = (page) => proxy.insert(page);
      const { own, at, reply, accepted } = await duel(t, {}, { ...options, prepare });
      const fetched = [];
      own.page.on('request', (request) => fetched.push(request.url()));
      for (const [move, answer] of [
        ['e2', 'e8'],
        ['c3h', 'e7'],
        ['e3', 'g6h'],
      ]) {
        await own.move(at(move));
        assert.equal(await accepted(), at(move));
        await own.sees('You can choose your next move now.');
        // One turn starts while the page is cut off.
        await (move === 'c3h' && proxy.cut());
        await reply(answer);
        proxy.mend();
      }
      await own.move(at('e4'));
      await accepted();
      await own.sees('You can choose your next move now.');
      assert.equal(proxy.countSent('hints'), 0);
      assert.deepEqual(
        fetched.filter((url) => url.includes('hints')),
        [],
      );

      // A press that comes before the moves are known is kept, to be confirmed.
      const held = [];
      proxy.upstream = (message, pass) => (message.type === 'hints' ? held.push(pass) : pass());
      await own.poke(at('e5'));
      (await until('the request', () => held[0]))();
      await own.press('Premove');
      await reply('d7');
      assert.deepEqual([await accepted(), proxy.countSent('hints')], [at('e5'), 1]);
    });
  }

  it('has its keys, and is played and heard without a mouse', async (t) => {
    const own = await sitDown(t, { one_device: true });
    const type = async (...keys) => {
      for (const key of keys) {
        await own.page.keyboard.press(key);
      }
    };
    const said = (text) =>
      own.page.getByRole('log', { name: 'Commentary' }).getByText(text).waitFor();
    await own.mayMove();
    await type('ArrowUp', 'Enter');
    await said('(A) moved to e2');
    await own.mayMove();
    await type('ArrowLeft', 'ArrowLeft', 'ArrowDown', 'ArrowDown', 'w', 'w');
    await own.sees('Wall c7v');
    await type('Enter');
    await said('(B) placed the wall c7v');

    await type('p');
    await own.sees('7 steps to go');
    assert.equal(await own.board.locator('.path').count(), 2);
    await type('P', 'f');
    assert.equal(await own.board.locator('.path').count(), 0);
    assert((await own.pointOf('e1')).y < (await own.pointOf('e9')).y);
    await type('u');
    await own.shows('A on e2, B on e9. Walls: none.');
    await type('?');
    await own.page.getByRole('dialog', { name: 'Rules' }).getByText('Wall late').waitFor();
    await own.assertUsable();
    await type('Escape', 'Tab');

    for (const [ply, move] of WIN_FOR_SEAT_0.entries()) {
      await (ply > 0 && own.page.keyboard.type(`${move}\n`));
      await own.hasMoves(ply + 1);
    }
    await said('won by reaching the goal');
    await type('ArrowLeft', 'ArrowLeft');
    await own.shows('A on e8, B on d4');
    await type('ArrowRight');
    await own.shows('A on e8, B on d3');
    await type('ArrowRight');
    await own.shows('A on e9, B on d3');
  });

  it('has every mode and format', async (t) => {
    const own = await PlayerTab.signIn(t, sandbox.node, '/');
    const march = inTurn('e2 e3 e4 e5 e6 e7 e8 e9', 'd9 d8 d7 d6 d5 d4 d3').join(' ');
    for (const [format, mode, moves, position] of [
      ['Duel', 'Center Race', 'e2 d9 e3 d8 e4 d7', 'A on e4'],
      ['Duel', 'Capture the Flag', march, 'A on e9 with the flag'],
      ['Duel', 'Fog of War', 'a2h', 'B on e9. Walls: none'],
      ['Duel', 'Hammer', 'e3h a5v xe3h', 'Walls: a5v.'],
      ['Duel', 'Shifting Walls', 'e3h e8 e3h>c5v', 'Walls: c5v.'],
      [
        'Two against two',
        'Classic',
        'e2 b5 e8 g5v',
        'A on e2, B on b5, C on e8, D on i5. Walls: g5v',
      ],
      ['Four players', 'Classic', 'e2', 'A on e2'],
    ]) {
      await own.press('Play on one device');
      await own.choose(format);
      await own.choose(mode);
      await own.press('Play');
      for (const [ply, move] of moves.split(' ').entries()) {
        await own.move(move);
        await own.hasMoves(ply + 1);
      }
      await own.shows(position);
      if (mode === 'Center Race') {
        await own.move('e5');
      } else {
        await own.press('Resign');
        await own.press('Resign');
      }
      if (format === 'Four players') {
        await own.shows('B out');
        await own.assertUsable();
      } else {
        await own.page.getByRole('heading', { name: / won$/ }).waitFor();
        await (mode === 'Fog of War' && own.shows('Walls: a2h'));
        await own.follow('New game');
      }
    }
  });

  it('keeps markup in chat as text, and can mute and report', async (t) => {
    const { own, rival, id } = await duel(t);
    const lines = own.page.getByRole('log', { name: 'Messages' });
    await postOk(rival, `/v1/matches/${id}/chat`, { text: MARKUP });
    await lines.getByText(MARKUP).waitFor();
    await own.page.getByLabel('Message', { exact: true }).pressSequentially('fpu? <i>\n');
    await until('our line', () => rival.socket.all('chat').length === 2);
    await lines.getByText('fpu?').waitFor();
    assert.deepEqual(await lines.locator('bdi').allTextContents(), [MARKUP, 'fpu? <i>']);
    assert.equal(await own.page.locator('.lines bdi *, .path, dialog').count(), 0);

    await own.press('Report');
    await own.choose('What they wrote');
    await own.press('Send');
    await own.sees('Our staff will look at it');
    assert.deepEqual((await own.player.read(`/v1/matches/${id}/chat`)).reported, [rival.id]);
    await own.press('Mute');
    await lines.getByText(MARKUP).waitFor({ state: 'detached' });
  });

  it('follows a redirect, and says when the opponent is away or the match is paused', async (t) => {
    const far = await sandbox.addNode({ origins: `http://${sandbox.node.address}` });
    const { own, rival, id, at, accepted } = await duel(t, { stake: 500 }, { host: far });
    await rival.socket.drop();
    await own.sees(`${rival.username} is away.`);
    await rival.attach(id);
    await own.page.locator('.notice').waitFor({ state: 'detached' });

    const ops = await addStaff(sandbox, 'ops');
    const incident = await postOk(ops, '/v1/staff/incidents', { reason: 'Drill', match_id: id });
    await own.sees('Our staff have stopped it');
    await postOk(ops, `/v1/staff/incidents/${incident.id}/clear`, { reason: 'Over' });
    await own.move(at('e2'));
    assert.equal(await accepted(), at('e2'));

    await own.player.attach(id);
    await own.press('Play here');
    await own.player.socket.next('superseded');
    rival.socket.send({ type: 'resign', id });
    await own.sees('You won');
    await own.page.goto('about:blank');
    await far.stop();
  });

  it('warns when time is low, and shows the loss when the server calls it', async (t) => {
    const hurried = await sandbox.addNode({ 'turn-ms': 6000 });
    const own = await sitDown(t, { computers: [1], seat: 0 }, { node: hurried });
    await own.page.locator('.near .timer.low').waitFor();
    await own.sees('ran out of time');
    await own.page.getByRole('log').getByText('Your time is running out').waitFor();
  });

  it('can be watched', async (t) => {
    const match = await Match.start(await sandbox.players(2), { stake: 0 });
    const own = await PlayerTab.signIn(t, sandbox.node, '/watch');
    await own.page.getByRole('row', { name: match.seats[0].username }).getByRole('link').click();
    await own.shows('A on e1');
    await match.play('e2', 'e7h');
    await own.shows('A on e2, B on e9. Walls: e7h.');
    assert.equal(await own.page.locator('.legal, .chat, .typed').count(), 0);
    await match.resign(1);
    await own.sees(`${match.seats[0].username} won`);
  });
});
