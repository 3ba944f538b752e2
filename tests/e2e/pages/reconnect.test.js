/** @file The player's page when it is cut off, paused, asleep or superseded: no stake is lost by it. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { postOk } from '../accounts/helpers.js';
import { SERVER_GONE, useBrowser } from './browser.js';
import { seating } from './seating.js';
import { SocketProxy } from './socket-proxy.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

/** Runs in the page. A headless browser has no screen to keep on, and never hides a tab. */
function fakeScreen() {
  const { document, navigator } = globalThis;
  const locks = [];
  const request = async () => {
    const lock = { released: false, release: async () => (lock.released = true) };
    locks.push(lock);
    return lock;
  };
  Object.defineProperty(navigator, 'wakeLock', { value: { request } });
  globalThis.locksHeld = () => locks.filter(({ released }) => !released).length;
  globalThis.setHidden = (hidden) => {
    locks.forEach((lock) => (lock.released ||= hidden));
    Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  };
}

const setHidden = ({ page }, hidden) => page.evaluate((is) => globalThis.setHidden(is), hidden);

/** From now on the page's timers run only by `page.clock`. */
function stopClock({ page }) {
  // It is refused if that moment has passed already.
  const pause = async () => page.clock.pauseAt((await page.evaluate(() => Date.now())) + 1000);
  return until('the clock to stop', () =>
    pause().then(
      () => true,
      () => false,
    ),
  );
}

async function assertNotToldToMove({ page }) {
  assert.doesNotMatch(await page.locator('.notices').innerText(), /Your move/);
  assert.doesNotMatch(await page.title(), /Your move/);
}

const toldToMove = ({ page }) => page.locator('.notices').getByText('Your move').waitFor();

async function secondsOf(timer) {
  const parts = (await timer.innerText()).split(':');
  return parts.reduce((seconds, part) => seconds * 60 + Number(part), 0);
}

async function resign(own) {
  await own.press('Resign');
  await own.press('Resign');
}

describe('a page that loses its seat or its socket', () => {
  useBrowser();
  const sandbox = Sandbox.forSuite({ ...NO_TIMEOUTS, 'lease-ms': 3000 });
  const seats = seating(sandbox);

  /** Runs one of `seats` with a proxy, a screen and a clock that the test works. */
  async function start(t, how = seats.duel, terms = { stake: 500 }, { upstream, ...options } = {}) {
    const proxy = new SocketProxy();
    proxy.upstream = upstream ?? proxy.upstream;
    async function prepare(page) {
      await page.clock.install();
      await page.addInitScript(fakeScreen);
      await proxy.insert(page);
    }
    const seated = await how(t, terms, { prepare, ...options });
    const game = Object.assign(seated.own ? seated : { own: seated }, { proxy });
    game.cut = async () => {
      await proxy.cut();
      await game.own.sees('Reconnecting…');
    };
    return game;
  }

  describe('a move', () => {
    it('is not asked for after a kill -9 until play resumes, and waits until then', async (t) => {
      const { own, rival, id, at, proxy } = await start(t);
      const held = [];
      proxy.downstream = ({ type }, pass) => (type === 'welcome' ? pass() : held.push(pass));
      await sandbox.node.kill();
      try {
        await own.sees('You are offline');
        await assertNotToldToMove(own);
      } finally {
        await sandbox.node.start();
      }
      await own.page.getByText('You are offline').waitFor({ state: 'detached' });
      await assertNotToldToMove(own);
      await own.sees('Rejoining the game');
      await rival.attach(id, { after: 1 });

      await own.move(at('e2'));
      await own.sees(`${at('e2')} is waiting.`);
      await own.shows('A on e1, B on e9');
      await own.assertUsable();
      proxy.downstream = (_, pass) => pass();
      held.forEach((pass) => pass());
      await own.page.getByText('is waiting').first().waitFor({ state: 'detached' });
      await own.shows(`on ${at('e2')}`);
      assert.equal((await own.player.read(`/v1/matches/${id}`)).moves.at(-1), at('e2'));
      own.tab.forgetErrors(SERVER_GONE);
    });

    it('that a pause refuses is kept, can be changed, and is played as the pause ends', async (t) => {
      const { own, rival, id, at, accepted, proxy } = await start(t);
      const ops = await addStaff(sandbox, 'ops');
      let deliver;
      proxy.upstream = ({ type }, pass) =>
        type === 'move' && !deliver ? (deliver = pass) : pass();
      await own.move(at('e2'));
      const incident = await postOk(ops, '/v1/staff/incidents', { reason: 'Drill', match_id: id });
      await rival.socket.next('paused');
      deliver();
      await until('the refusal', () => proxy.received.some(({ code }) => code === 'not_playing'));
      await own.sees(`${at('e2')} is waiting.`);
      await assertNotToldToMove(own);
      await own.move(at('d1'));
      await own.sees(`${at('d1')} is waiting.`);
      await postOk(ops, `/v1/staff/incidents/${incident.id}/clear`, { reason: 'Over' });
      assert.equal(await accepted(), at('d1'));
    });

    it('waits out the pause for everyone dropping at once, which the page names', async (t) => {
      const { own, rival, id, at, accepted, proxy } = await start(t);
      await Promise.all([proxy.cut(), rival.socket.drop()]);
      await until('the pause', async () => {
        return (await own.player.read(`/v1/matches/${id}`)).status === 'paused';
      });
      await own.move(at('e2'));
      await rival.attach(id);
      const held = [];
      proxy.downstream = ({ type }, pass) =>
        type === 'resumed' || held.length > 0 ? held.push(pass) : pass();
      proxy.mend();
      await own.sees('All players lost their connection at once');
      await own.sees(`${at('e2')} is waiting.`);
      proxy.downstream = (_, pass) => pass();
      held.forEach((pass) => pass());
      assert.equal(await accepted(), at('e2'));
    });

    it('is sent again after each temporary refusal, and not after a final one', async (t) => {
      const { own, id, at, accepted, reply, proxy } = await start(t);
      const codes = ['not_playing', 'rate_limited', 'backlog', 'unavailable'];
      proxy.upstream = ({ type, ply }, pass) =>
        type === 'move' && codes.length > 0
          ? proxy.tell({ type: 'error', id, ply, code: codes.shift(), detail: 'Not now.' })
          : pass();
      await own.move(at('e2'));
      await own.sees(`${at('e2')} is waiting.`);
      assert.equal(await accepted(), at('e2'));
      await reply('e8');
      await toldToMove(own);
      await own.page.getByLabel('Type a move').pressSequentially('a5\n');
      await own.sees('a5 was not played.');
      await own.page.clock.runFor(2000);
      await toldToMove(own);
      assert.equal(proxy.countSent('move'), 6);
    });

    it('goes out behind auth and attach, without waiting for an answer', async (t) => {
      const { own, at, accepted, proxy, cut } = await start(t);
      await cut();
      await own.move(at('e2'));
      proxy.downstream = () => {};
      proxy.mend();
      assert.equal(await accepted(), at('e2'));
    });

    it('is dropped, with the reason, if the game has moved on', async (t) => {
      const { own, id, at, ply, accepted, reply, proxy, cut } = await start(t);
      await cut();
      await own.move(at('e2'));
      await own.player.attach(id);
      own.player.socket.send({ type: 'move', id, ply, move: at('d1') });
      await accepted();
      await reply('e8');
      proxy.mend();
      await own.sees(`${at('e2')} was not played. The game has moved on.`);
      await toldToMove(own);
      await own.move(at('d2'));
      assert.equal(await accepted(), at('d2'));
    });

    it('made early is not played in a later turn than it was meant for', async (t) => {
      const game = await start(t);
      const { own, id, at, accepted, reply, proxy, cut } = game;
      await own.move(at('e2'));
      await accepted();
      await own.mayMove({ early: true });
      await own.play(at('c3h'));
      await own.sees('will be played as your turn starts');
      await cut();
      await reply('e8');
      await own.player.attach(id);
      own.player.socket.send({ type: 'move', id, ply: game.ply, move: at('e3') });
      await accepted();
      await reply('e7');
      proxy.mend();
      await own.sees('Your premove was dropped. The game has moved on.');
      assert.equal(proxy.countSent('move'), 1);
    });

    it('that vanishes into a dead socket is soon sent on a new one', async (t) => {
      const { own, at, accepted, proxy } = await start(t);
      await stopClock(own);
      proxy.silence();
      await own.move(at('e2'));
      await own.page.clock.runFor(6500);
      assert.equal(await accepted(), at('e2'));
    });
  });

  describe('a command', () => {
    it('resigns from a superseded tab', async (t) => {
      const { own, rival, id } = await start(t);
      await stopClock(own);
      await own.player.attach(id);
      await own.sees('open in another tab');
      await assertNotToldToMove(own);
      await own.page.getByLabel('Type a move').pressSequentially('a3h\n');
      await own.sees('a3h was not played');
      await resign(own);
      assert.equal((await rival.socket.next('ended')).result.reason, 'resigned');
      await own.sees('You lost');
    });

    it('says that a resignation was lost in a cut, and never sends it later', async (t) => {
      const { own, at, accepted, proxy, cut } = await start(t);
      await stopClock(own);
      proxy.silence();
      await resign(own);
      await own.page.clock.runFor(5000);
      await own.sees('Your resignation got no answer');

      await cut();
      await own.press('Resign');
      await own.page.clock.runFor(5000);
      await own.sees('You have not resigned. The game cannot be reached');
      await own.page.clock.resume();
      await own.assertUsable();
      await own.press('Cancel');
      proxy.mend();
      await toldToMove(own);
      await own.move(at('e2'));
      assert.equal(await accepted(), at('e2'));
      assert.equal(proxy.countSent('resign'), 1);
    });

    it('resigns through a short cut, unless it is cancelled or the device has slept', async (t) => {
      const { own, rival, proxy, cut } = await start(t);
      await stopClock(own);
      async function resignInCut(meanwhile) {
        await cut();
        await resign(own);
        await meanwhile?.();
        proxy.mend();
        await setHidden(own, false);
      }
      await resignInCut(() => own.press('Cancel'));
      await toldToMove(own);
      await resignInCut(() => own.page.clock.setSystemTime(Date.now() + 600_000));
      await own.sees('You have not resigned');
      await own.press('Cancel');
      assert.equal(proxy.countSent('resign'), 0);
      await resignInCut();
      assert.equal((await rival.socket.next('ended')).result.reason, 'resigned');
    });

    it('says why a resignation or an undo was not carried out', async (t) => {
      const { own, proxy, cut } = await start(t, seats.sitDown, { stake: 0, one_device: true });
      const { id } = own.lobby;
      await own.mayMove();
      await stopClock(own);
      await own.press('Undo');
      await own.sees('Nothing was undone. You have made no move');
      await own.move('e2');
      await own.hasMoves(1);
      proxy.upstream = ({ type }, pass) =>
        type === 'resign'
          ? proxy.tell({ type: 'error', id, code: 'backlog', detail: 'Not now.' })
          : pass();
      await resign(own);
      await own.sees('You have not resigned. Not now.');
      await own.press('Cancel');

      await cut();
      await own.press('Undo');
      await own.page.clock.runFor(5000);
      await own.sees('Nothing was undone. The game cannot be reached');
      proxy.mend();
      await setHidden(own, false);
      await own.page.locator('.turn.own').waitFor();
      assert.equal(proxy.countSent('undo'), 1);
      await own.player.attach(id);
      await own.sees('open in another tab');
      await own.press('Undo');
      await own.hasMoves(0);
    });

    it('keeps a confirmation through a cut, and says if it is refused', async (t) => {
      const { own, rival, id, confirm, proxy, cut } = await start(t, seats.readyCheck);
      proxy.upstream = ({ type }, pass) =>
        type === 'ready' ? proxy.tell({ type: 'error', id, code: 'backlog', detail: '' }) : pass();
      await own.sees('Your connection is good');
      await confirm.click();
      await own.sees('Your confirmation was not taken');
      proxy.upstream = (_, pass) => pass();
      await cut();
      await confirm.click();
      await own.sees('Your confirmation is waiting');
      proxy.mend();
      await rival.socket.next('started');
    });

    it('does not carry a confirmation over to another opponent', async (t) => {
      const { own, rival, confirm, proxy, cut } = await start(t, seats.readyCheck);
      await cut();
      await confirm.click();
      await rival.leave(own.lobby);
      await (await sandbox.player()).join(own.lobby);
      proxy.mend();
      await own.sees('Please confirm again');
      await confirm.waitFor();
      assert.equal(proxy.countSent('ready'), 0);
    });
  });

  describe('a phone', () => {
    it('is kept awake while seated, also after being hidden', async (t) => {
      const { own, rival, id } = await start(t);
      const holds = (count) =>
        until('the lock', async () => (await own.page.evaluate('locksHeld()')) === count);
      await holds(1);
      await stopClock(own);
      await setHidden(own, true);
      await holds(0);
      await setHidden(own, false);
      await holds(1);
      rival.socket.send({ type: 'resign', id });
      await holds(0);
    });

    it('reconnects as it becomes visible or online, and checks a socket that looks open', async (t) => {
      const { own, proxy, cut } = await start(t);
      await stopClock(own);
      const goOnline = () => own.page.evaluate(() => globalThis.dispatchEvent(new Event('online')));
      for (const wake of [() => setHidden(own, false), goOnline]) {
        await cut();
        proxy.mend();
        await wake();
        await toldToMove(own);
      }
      const sockets = proxy.countSent('auth');
      proxy.silence();
      await setHidden(own, false);
      await own.page.clock.runFor(3500);
      await until('a new socket', () => proxy.countSent('auth') === sockets + 1);
      await toldToMove(own);
    });
  });

  describe('the time left', () => {
    it('to come back is shown on every page, and never as more than the server gives', async (t) => {
      const node = await sandbox.addNode({ 'reconnect-ms': null, 'silence-ms': null });
      const { own, proxy, cut } = await start(t, seats.duel, { stake: 500 }, { node });
      await stopClock(own);
      const timer = own.page.locator('.notices .timer');
      await cut();
      await own.sees('If the fault is ours, the game is paused instead');
      const first = await secondsOf(timer);
      assert(first > 30 && first < 60, `${first} s`);
      await own.page.clock.runFor(10_000);
      assert(Math.abs(first - 10 - (await secondsOf(timer))) <= 1);
      await own.visit('/rules');
      await own.page.locator('header').getByText('Be back within').waitFor();
      await own.page.clock.runFor(50_000);
      await own.sees('Your time to come back may have run out');

      // A link that goes silent is counted from its last byte, not from when that is noticed.
      proxy.mend();
      await setHidden(own, false);
      await own.page.locator('header').getByText('It is your move').waitFor();
      proxy.silence();
      proxy.downstream = () => {};
      const inHeader = own.page.locator('header .offline .timer');
      await until('the silence to be noticed', async () => {
        await own.page.clock.runFor(4000);
        return inHeader.isVisible();
      });
      assert((await secondsOf(inHeader)) <= 48);
      await own.page.goto('about:blank');
      await node.stop();
    });

    it("to come back is the turn's, if that is less", async (t) => {
      const node = await sandbox.addNode({ 'turn-ms': null });
      const { own, cut } = await start(t, seats.duel, { stake: 500 }, { node });
      await cut();
      assert((await secondsOf(own.page.locator('.notices .timer'))) <= 90);
      await own.page.goto('about:blank');
      await node.stop();
    });

    it('for a move is less the round trip that the server measured', async (t) => {
      const upstream = ({ type }, pass) => (type === 'pong' ? setTimeout(pass, 1200) : pass());
      const game = await start(t, seats.duel, { stake: 500 }, { upstream });
      const { own, at, accepted, reply, proxy } = game;
      const measured = () => proxy.received.findLast(({ type }) => type === 'ping').rtt_ms;
      assert((await until('a round trip', measured)) >= 1199);
      await stopClock(own);
      await own.move(at('e2'));
      await accepted();
      await reply('e8');
      await own.hasMoves(game.ply);
      const shown = await secondsOf(own.page.locator('.near .timer'));
      assert.equal(shown, Math.ceil((NO_TIMEOUTS['turn-ms'] - measured()) / 1000));
    });
  });

  describe('a superseded tab', () => {
    async function superseded(t) {
      const game = await start(t);
      await stopClock(game.own);
      await game.own.player.attach(game.id);
      await game.own.sees('open in another tab');
      return game;
    }

    it('takes the seat back when the other socket goes', async (t) => {
      const { own, at, accepted } = await superseded(t);
      await own.player.socket.close();
      await toldToMove(own);
      await own.move(at('e2'));
      assert.equal(await accepted(), at('e2'));
    });

    it('does so too if it was offline then, and leaves a seat that is held alone', async (t) => {
      const { own, rival, id, proxy } = await superseded(t);
      async function reconnectAndPoll(meanwhile) {
        await proxy.cut();
        await meanwhile?.();
        proxy.mend();
        proxy.received = [];
        await setHidden(own, false);
        await until('the welcome', () => proxy.received.some(({ type }) => type === 'welcome'));
        const read = own.page.waitForResponse(`**/v1/matches/${id}`);
        await own.page.clock.runFor(5000);
        await (await read).finished();
      }
      const attaches = proxy.countSent('attach');
      await reconnectAndPoll();
      await reconnectAndPoll(async () => {
        assert.equal(proxy.countSent('attach'), attaches);
        await own.player.socket.close();
        await rival.socket.next('presence', { connected: false });
      });
      await toldToMove(own);
    });

    it('learns that the game has ended', async (t) => {
      const { own, rival, id } = await superseded(t);
      rival.socket.send({ type: 'resign', id });
      await rival.socket.next('ended');
      await own.page.clock.runFor(5000);
      await own.sees('You won');
    });
  });
});
