/** @file The board under a finger, a mouse and keys that are not exact: nothing is played unmeant. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { measure, middle } from './board-reader.js';
import { useBrowser } from './browser.js';
import { PlayerTab, TOUCH_PHONE } from './player-tab.js';
import { seating } from './seating.js';
import { SocketProxy } from './socket-proxy.js';
import { insertPuzzles, rightMove } from '../social/known-puzzles.js';
import { Match } from '../support/match.js';
import { Rng } from '../support/rng.js';
import { NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const DEVICES = { touch: TOUCH_PHONE, mouse: {} };
/** One whose games have every kind of move by each device. */
const SEED = 1;

const confirmButton = ({ page }) => page.locator('.aim-bar .primary');

/** From now on, everything that the page has shown was shown a moment ago, until time is let pass. */
const stopTime = ({ page }) =>
  page.evaluate(() => {
    globalThis.nowMs = performance.now() + 1000;
    performance.now = () => globalThis.nowMs;
  });

const letTimePass = ({ page }) => page.evaluate(() => (globalThis.nowMs += 1000));

/** Keeps new buttons in their first moment, and gives a function that lets them go on. */
async function holdNewButtons({ page }) {
  const session = await page.context().newCDPSession(page);
  await session.send('Animation.setPlaybackRate', { playbackRate: 0 });
  return () => session.send('Animation.setPlaybackRate', { playbackRate: 1 });
}

async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

describe('the board', () => {
  useBrowser();
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const { sitDown, duel } = seating(sandbox);

  /** Options for a tab whose socket is listened to. `sent` gives its moves, once they are all in. */
  function watched(device) {
    const proxy = new SocketProxy();
    async function sent({ page }, type = 'move') {
      // What the page has sent reaches the proxy before the answer to this does.
      await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
      return proxy.sent.filter((one) => one.type === type).map(({ move }) => move);
    }
    return { proxy, sent, options: { ...DEVICES[device], prepare: (page) => proxy.insert(page) } };
  }

  /** A game on one device, after some typed moves. */
  async function alone(t, device, mode, moves = []) {
    const { options, sent } = watched(device);
    const own = await sitDown(t, { one_device: true, mode }, options);
    for (const [ply, move] of moves.entries()) {
      await own.mayMove();
      await own.page.getByLabel('Type a move').fill(move);
      await own.page.keyboard.press('Enter');
      await own.hasMoves(ply + 1);
    }
    await own.mayMove();
    await stopTime(own);
    return {
      own,
      board: await measure(own),
      sent: async () => (await sent(own)).slice(moves.length),
    };
  }

  /** A staked duel in which the tab has moved, and the rival is to move. */
  async function waiting(t, device, mode) {
    const { options, sent } = watched(device);
    const game = await duel(t, { stake: 500, mode }, options);
    await game.own.move(game.at('e2'));
    await game.accepted();
    await game.own.mayMove({ early: true });
    await stopTime(game.own);
    return {
      ...game,
      board: await measure(game.own),
      sent: async () => (await sent(game.own)).slice(1),
    };
  }

  it('keeps an aim under a finger that taps again, until it is turned, cancelled or confirmed', async (t) => {
    const { own, board, sent } = await alone(t, 'touch', 'classic');
    const height = async () => (await own.page.locator('.aim-bar').boundingBox()).height;
    const idleHeight = await height();
    await board.press(middle('c4h', -0.3, 0.1));
    for (const offset of [
      [0, 0],
      [0.05, 0.2],
      [-0.1, -0.25],
      [0.7, 0.1],
      [-0.7, -0.2],
    ]) {
      await board.press(middle('c4h', ...offset));
      assert.equal(await board.drawn(), 'c4h', `${offset}`);
    }
    assert.equal(await height(), idleHeight);
    await own.assertUsable();
    await own.press('Turn');
    assert.equal(await board.drawn(), 'c4v');
    await own.press('Cancel');
    assert.equal(await board.drawn(), '');

    // A finger that misses the groove beside its pawn has not moved the pawn.
    await board.press(middle('e2', 0.1, 0.3));
    await board.press(middle('e2', 0.1, 0.3));
    assert.deepEqual([await board.drawn(), await sent()], ['e2', []]);
    await board.press(middle('e2h', -0.25, 0.1));
    const confirm = await middleOf(confirmButton(own));
    await own.page.touchscreen.tap(...confirm);
    await own.page.touchscreen.tap(...confirm);
    await own.shows('Walls: e2h');
    assert.deepEqual(await sent(), ['e2h']);
  });

  for (const device of Object.keys(DEVICES)) {
    it(`takes a premove back wherever it is pressed, by ${device}`, async (t) => {
      const { own, board, at, reply, sent } = await waiting(t, device);
      const cancels = [
        () => board.press(middle('g6', 0.3, 0.2)),
        () => board.press(middle('b7h', 0.2)).then(() => board.press(middle('b7h', 0.2))),
        () => own.press('Cancel'),
        () => own.page.keyboard.press('Escape'),
      ];
      for (const cancel of cancels) {
        await own.play(at('c3h'));
        assert.equal(await board.drawn('premove'), at('c3h'));
        await letTimePass(own);
        await cancel();
        assert.equal(await board.drawn('premove'), '');
      }
      await reply('e8');
      await own.mayMove();
      assert.deepEqual(await sent(), []);
    });
  }

  it('takes the middle of a wall for that wall, by touch and by mouse', async (t) => {
    for (const [mode, caption] of [
      ['hammer', 'Smash c4h'],
      ['shifting', 'Choose a new place for the wall c4h'],
      ['classic', 'Choose a glowing square'],
    ]) {
      const { own, board, sent } = await alone(t, 'touch', mode, ['c4h', 'e8']);
      for (own.touch of [true, false]) {
        for (const offset of [
          [0, 0],
          [0.03, -0.09],
          [-0.05, 0.2],
          [0.85, 0.05],
        ]) {
          await board.press(middle('c4h', ...offset));
          await own.sees(caption);
          await own.page.keyboard.press('Escape');
        }
      }
      assert.deepEqual(await sent(), []);
    }
  });

  it('keeps an aim through the move of another, and drops one that it made illegal', async (t) => {
    const { own, board, at, reply, accepted, sent } = await waiting(t, 'touch', 'hammer');
    await own.poke(at('c4h'));
    await reply('e8');
    await own.mayMove();
    assert.deepEqual([await board.drawn(), await sent()], [at('c4h'), []]);
    await own.press('Confirm');
    await accepted();
    await own.mayMove({ early: true });
    await own.poke(at('g4h'));
    const confirm = await middleOf(confirmButton(own));
    await reply('g4h');
    await own.mayMove();
    await own.page.touchscreen.tap(...confirm);
    assert.deepEqual([await board.drawn(), await sent()], ['', [at('c4h')]]);
  });

  it('counts a double click once, however slow', async (t) => {
    const { own, board, sent } = await alone(t, 'mouse', 'hammer');
    await board.press(middle('c4h', -0.3), { clickCount: 2 });
    await own.hasMoves(1);
    await own.mayMove();
    await letTimePass(own);
    await board.press(middle('c4h', -0.3));
    await board.press(middle('c4h', -0.3));
    assert.deepEqual(await sent(), ['c4h']);
    await own.press('Cancel');

    // The edge of a square is a groove, once the pawn stands there.
    await board.press(middle('e8', 0.35, 0.1));
    await own.hasMoves(2);
    await own.mayMove();
    await letTimePass(own);
    await board.press(middle('e8', 0.35, 0.1));
    assert.deepEqual(await sent(), ['c4h', 'e8']);
  });

  it('asks before a click or a key whose meaning has just changed, and for no other', async (t) => {
    const { own, board, at, reply, accepted, sent } = await waiting(t, 'mouse', 'hammer');
    await own.point(at('c4h'));
    await reply('c4v');
    await own.mayMove();
    await own.poke(at('c4h'));
    assert.deepEqual([await board.drawn(), await sent()], [`x${at('c4v')}`, []]);
    await own.press('Cancel');
    await own.poke(at('e3'));
    assert.equal(await accepted(), at('e3'));

    // The wall under the mouse gives way to the next along its groove.
    await own.mayMove({ early: true });
    await board.point(middle(at('g6h'), -0.4));
    await reply('h6h');
    await own.mayMove();
    await board.press(middle(at('g6h'), -0.4));
    assert.deepEqual([await board.drawn(), await sent()], [at('f6h'), [at('e3')]]);
    await own.press('Confirm');
    await accepted();

    // A click to cancel a premove comes just after it was played.
    await own.mayMove({ early: true });
    await own.play(at('e4'));
    await reply('e8');
    await accepted();
    await own.mayMove({ early: true });
    await own.poke(at('a7h'));
    assert.equal(await board.drawn('premove'), '');
    await own.page.keyboard.press('Escape');

    await own.page.keyboard.press('w');
    const wall = await board.drawn();
    await reply(at(wall));
    await own.mayMove();
    await own.page.keyboard.down('Enter');
    await own.page.keyboard.down('Enter');
    assert.deepEqual([await board.drawn(), (await sent()).length], [`x${wall}`, 3]);
  });

  it('plays nothing on a key that was not aimed', async (t) => {
    const { own, board, sent } = await alone(t, 'mouse', 'classic');
    await own.board.focus();
    await own.point('c4h');
    assert.equal(await board.drawn(), 'c4h');
    await own.page.keyboard.press('Enter');
    await own.page.keyboard.press('Space');
    assert.deepEqual(await sent(), []);
  });

  it('shows whose each wall is in Shifting Walls', async (t) => {
    const { own } = await alone(t, 'touch', 'shifting', ['c4h', 'f6v', 'c4h>a2h']);
    await own.shows('A owns a2h. B owns f6v.');
    const [first, second] = await Promise.all(
      ['a2h', 'f6v'].map((name) =>
        own.board.locator(`[data-wall=${name}]`).evaluate((wall) => ({
          colour: globalThis.getComputedStyle(wall).fill,
          letter: wall.parentNode.textContent,
        })),
      ),
    );
    assert.notEqual(first.colour, second.colour);
    assert.deepEqual([first.letter, second.letter], ['A', 'B']);
  });

  it('draws fog wherever the player cannot see, until the end', async (t) => {
    const clearSquares = ({ board }) =>
      board.evaluate((surface) =>
        [...surface.querySelectorAll('[data-square]')]
          .filter((square) => {
            const { x, y } = square.getBBox();
            return !surface.querySelector('.fog')?.isPointInFill({ x: x + 1, y: y + 1 });
          })
          .map(({ dataset }) => dataset.square),
      );
    const block = (files, ranks) => [...files].flatMap((file) => [...ranks].map((n) => file + n));
    const { own } = await alone(t, 'touch', 'fog', ['e2', 'd9']);
    assert.deepEqual(await clearSquares(own), block('cdefg', '1234'));
    await own.move('e3');
    await own.hasMoves(3);
    await own.mayMove();
    assert.deepEqual(await clearSquares(own), block('bcdef', '789'));

    const match = await Match.start(await sandbox.players(2), { stake: 0, mode: 'fog' });
    const spectator = await PlayerTab.signIn(t, sandbox.node, `/game/${match.id}`);
    await spectator.shows('A on e1');
    assert.deepEqual(await clearSquares(spectator), []);
    await match.resign(0);
    await spectator.sees(`${match.seats[1].username} won`);
    assert.equal((await clearSquares(spectator)).length, 81);
  });

  it('never leaves a player at an earlier position unawares', async (t) => {
    const { own, at, reply, sent } = await waiting(t, 'mouse');
    const notices = () => own.page.locator('.notices').innerText();
    const goBack = async () => {
      await own.press('To the start');
      await own.shows('A on e1, B on e9');
    };
    await goBack();
    await reply('e8');
    await own.mayMove();

    const asked = [];
    own.page.on('request', (request) => asked.push(request.url()));
    for (const key of ['ArrowLeft', 'Home']) {
      await own.press('Sound');
      await own.page.keyboard.press(key);
      await own.page.locator('.surface:focus').waitFor();
    }
    assert.deepEqual(
      asked.filter((url) => url.includes('ply=')),
      [],
    );

    for (const comeBack of [() => own.press('Back to the game'), () => own.poke(at('e3'))]) {
      await goBack();
      assert.equal(await notices(), 'Go back to the game to move');
      await comeBack();
      await own.mayMove();
      assert.equal(await notices(), 'Your move');
    }
    await own.poke(at('e3'));
    assert.deepEqual(await sent(), []);
  });

  it('stakes nothing on a key or a click that was meant for another page', async (t) => {
    const { options, sent } = watched('mouse');
    const own = await sitDown(t, { stake: 500 }, options);
    await own.sees('Waiting for players');
    await own.visit('/leaders');
    const goOn = await holdNewButtons(own);
    const rival = await sandbox.player();
    const { id } = await rival.join(own.lobby);
    await rival.attach(id);
    const stake = own.page.getByRole('button', { name: 'Stake 5.00 USD and play' });
    await own.sees('Your connection is');
    await own.settled();
    await own.page.mouse.click(...(await middleOf(stake)));
    assert.deepEqual(await sent(own, 'ready'), []);
    await goOn();

    await own.page.reload();
    await stake.click({ trial: true });
    await own.page.keyboard.press('Space');
    await own.page.keyboard.press('Enter');
    assert.deepEqual(await sent(own, 'ready'), []);
    await own.page.keyboard.press('Tab');
    await own.page.keyboard.press('Enter');
    await own.sees('You are ready');
  });

  it('neither leaves nor resigns on a press that is repeated', async (t) => {
    const { options, sent } = watched('mouse');
    const own = await sitDown(t, { stake: 500 }, options);
    const rival = await sandbox.player();
    const { id } = await rival.join(own.lobby);
    await rival.attach(id);
    const named = (name) => own.page.getByRole('button', { name }).last();
    await named('Stake').click({ trial: true });
    const goOn = await holdNewButtons(own);
    await named('Stake').click();
    await own.page.mouse.click(...(await middleOf(named('Leave'))));
    await rival.socket.next('ready_check');
    rival.socket.send({ type: 'ready', id });
    await own.shows('A on e1');

    await named('Resign').press('Enter');
    await own.page.keyboard.press('Enter');
    await own.page.getByRole('dialog').waitFor({ state: 'detached' });
    await own.press('Resign');
    await own.page.mouse.click(...(await middleOf(named('Resign'))));
    assert.deepEqual(await sent(own, 'resign'), []);
    await goOn();
    await own.press('Resign');
    await own.sees('You lost');
  });

  it('counts no mistake in a puzzle for a stray tap', async (t) => {
    await insertPuzzles(sandbox.database);
    const own = await PlayerTab.signIn(t, sandbox.node, '/puzzle', TOUCH_PHONE);
    const { puzzle } = await own.player.read('/v1/puzzles/daily');
    await own.mayMove();
    const board = await measure(own);
    for (const move of puzzle.position.legal_moves.slice(0, 6)) {
      await board.press(middle(move, 0.2, -0.1));
      await board.press(middle(move, 0.15, -0.15));
    }
    await own.page.keyboard.press('Escape');
    await own.move(rightMove(puzzle).move);
    await own.sees(/Right\.|Solved!/);
    assert.equal(await own.fact('Mistakes today'), '0');
  });

  /** Somewhere near a glowing square or a wall, or anywhere at all. */
  async function roughPlace(own, rng) {
    const key = rng.pick(['legal', 'wall', 'wall', 'square', 'square']);
    const near = await own.board
      .locator(`[data-${key}]`)
      .evaluateAll((all, name) => all.map(({ dataset }) => dataset[name]).sort(), key);
    const most = key === 'square' ? 50 : 30;
    const slip = () => rng.between(-most, most) / 100;
    return middle(near.length > 0 ? rng.pick(near) : 'e5', slip(), slip());
  }

  /** Presses roughly, perhaps twice, and gives the move that was shown as the last press came. */
  async function playRoughly(own, board, rng, assertNothingSent) {
    const place = await roughPlace(own, rng);
    const again = place.map((at) => at + rng.between(-8, 8) / 100);
    const [clickCount, turns] = [rng.between(1, 2), rng.chance(25)];
    await (own.touch ? board.press(place) : board.point(place));
    let shown = await board.drawn();
    const [file, rank] = shown ? middle(shown.replace(/^x|.*>/, '')) : place;
    assert(Math.hypot(file - place[0], rank - place[1]) < 1.2, `${shown} for ${place}`);
    await (own.touch ? shown && board.press(again) : board.press(place, { clickCount }));

    const buttons = await own.page.locator('.aim-bar button:visible').allInnerTexts();
    const confirm = buttons.find((label) => ['Confirm', 'Smash'].includes(label));
    if (confirm) {
      // A click where the last one fell previews nothing, and so has to be confirmed.
      assert.equal(shown && (await board.drawn()), shown);
      await assertNothingSent();
      await (turns && buttons.includes('Turn') && own.press('Turn'));
      shown = await board.drawn();
      await own.press(confirm);
    }
    return shown;
  }

  it('plays just the move that it shows, in every mode, by touch and by mouse', async (t) => {
    const kinds = new Set();
    for (const [terms, rounds] of [
      [{ mode: 'classic' }, 6],
      [{ mode: 'center' }, 6],
      [{ mode: 'flag' }, 6],
      [{ mode: 'fog' }, 8],
      [{ mode: 'hammer', format: 'four' }, 14],
      [{ mode: 'shifting' }, 20],
      [{ format: 'teams' }, 6],
      // This seat sees the board from the side.
      [{ format: 'four', computers: [1, 1, 1], seat: 1 }, 4],
    ]) {
      const { mode, format, computers, seat } = terms;
      await t.test(mode ?? format, async (inner) => {
        const rng = new Rng('board', SEED, mode ?? format);
        const { options, proxy, sent } = watched('touch');
        const own = await sitDown(
          inner,
          computers ? terms : { ...terms, one_device: true },
          options,
        );
        const isOwn = (ply) => !computers || ply % 4 === seat;
        const answers = () =>
          proxy.received.filter(
            ({ type, ply }) => ['moved', 'error'].includes(type) && ply >= 0 && isOwn(ply),
          );
        const shownMoves = [];
        const assertSentAsShown = async () => assert.deepEqual(await sent(own), shownMoves);
        // Fog may refuse a wall.
        const accepted = () => shownMoves.filter((_, index) => answers()[index].type === 'moved');
        await own.mayMove();
        await (rng.chance(50) && own.page.keyboard.press('f'));
        await stopTime(own);
        const board = await measure(own);
        const box = await own.board.boundingBox();

        for (let round = 0; round < rounds; round++) {
          // Smashes and shifts are few, so the devices take turns at them.
          const specials = shownMoves.filter((move) => /x|>/.test(move)).length;
          own.touch = ['hammer', 'shifting'].includes(mode) ? specials % 2 === 0 : rng.chance(50);
          const shown = await playRoughly(own, board, rng, assertSentAsShown);
          // In Shifting Walls, a wall that is marked alone is picked up or put back.
          if (shown && !(mode === 'shifting' && shown.startsWith('x'))) {
            shownMoves.push(shown);
            const kind = shown.replace(/[a-i][1-8][hv]/g, 'wall').replace(/[a-i]\d/, 'step');
            kinds.add(`${kind} by ${own.touch ? 'touch' : 'mouse'}`);
          }
          await assertSentAsShown();
          await until('the answer', () => answers().length === shownMoves.length);
          await (computers || own.hasMoves(accepted().length));
          await own.mayMove();
          await letTimePass(own);
          assert.deepEqual(await own.board.boundingBox(), box, 'The board stays where it is');
        }

        // Only the end lifts the fog from the list of moves.
        await own.player.attach(own.lobby.id);
        own.player.socket.send({ type: 'resign', id: own.lobby.id });
        await own.player.socket.next(['ended', 'eliminated']);
        const { moves } = await own.player.read(`/v1/matches/${own.lobby.id}`);
        assert.deepEqual(
          moves.filter((_, ply) => isOwn(ply)),
          accepted(),
        );
      });
    }
    assert.deepEqual(
      [...kinds].sort(),
      ['step', 'wall', 'wall>wall', 'xwall'].flatMap((kind) => [
        `${kind} by mouse`,
        `${kind} by touch`,
      ]),
    );
  });
});
