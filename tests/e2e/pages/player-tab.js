/** @file A player in a browser, who acts only through what the page shows. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { createRequire } from 'node:module';

import { Player } from '../support/player.js';
import { until } from '../support/wait.js';
import { open, PHONE } from './browser.js';

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

export const TOUCH_PHONE = { viewport: PHONE, hasTouch: true, isMobile: true };

let visitors = 0;

export class PlayerTab {
  /** Opens the page at a place, signed out. `options` are those of a Playwright context. */
  static async open(t, node, place = '/', options = {}) {
    const settings = { reducedMotion: 'reduce', ...options };
    const tab = await open(t, `http://${node.address}/#${place}`, settings);
    return Object.assign(new PlayerTab(), { tab, page: tab.page, node, touch: options.hasTouch });
  }

  /** The same, signed in. `player` is that account, for a test's own calls. */
  static async signIn(t, node, place, { username = `visitor_${++visitors}`, ...options } = {}) {
    const own = await PlayerTab.open(t, node, place, options);
    await own.page.getByLabel('Your name').fill(username);
    await own.press('Sign in');
    await own.page.getByRole('link', { name: 'Wallet:' }).waitFor();
    own.player = await Player.signIn(node, username);
    return own;
  }

  #act(locator) {
    return this.touch ? locator.tap() : locator.click();
  }

  /** Presses a button, in the topmost dialog if one is open. */
  async press(name) {
    const within = this.page.locator('dialog:last-of-type, body:not(:has(dialog))');
    await this.#act(within.getByRole('button', { name, exact: true }));
  }

  follow(name) {
    return this.#act(this.page.getByRole('link', { name, exact: true }).first());
  }

  choose(name) {
    return this.page.getByRole('radio', { name, exact: true }).check();
  }

  /** Goes to a place, and waits until it has loaded. */
  async visit(place) {
    const old = await this.page.locator('h1').elementHandle();
    await this.page.evaluate((hash) => (globalThis.location.hash = hash), place);
    await until(place, () => old.evaluate((node) => !node.isConnected));
    await this.settled();
  }

  settled() {
    return this.page.locator('[aria-busy]').first().waitFor({ state: 'detached' });
  }

  sees(text) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** The value under a name in a list of facts. */
  fact(name) {
    const term = this.page.getByRole('term').getByText(name, { exact: true });
    return this.page.locator('.facts > div').filter({ has: term }).locator('dd').innerText();
  }

  /** Waits until the header shows this balance. */
  hasBalance(amount) {
    return this.page.locator('.balance', { hasText: `Wallet: ${amount} ` }).waitFor();
  }

  hasRow(card, name) {
    return this.tab.card(card).getByRole('row', { name }).first().waitFor();
  }

  get board() {
    return this.page.locator('.surface');
  }

  /** Waits until the board reads like this to a screen reader. */
  shows(position) {
    return this.board.getByRole('img', { name: position }).waitFor();
  }

  /** The middle of a square, or a point in a wall's groove, as the board is turned now. */
  async pointOf(name) {
    const middle = async (square) => {
      const { x, y, width } = await this.board.locator(`[data-square=${square}]`).boundingBox();
      return { x: x + width / 2, y: y + width / 2 };
    };
    await this.board.scrollIntoViewIfNeeded();
    const own = await middle(name.slice(0, 2));
    if (name.length === 2) {
      return own;
    }
    const east = await middle(String.fromCharCode(name.charCodeAt(0) + 1) + name[1]);
    const north = await middle(name[0] + (Number(name[1]) + 1));
    const [toEast, toNorth] = name.endsWith('h') ? [0.25, 0.5] : [0.5, 0.25];
    const along = (axis) =>
      own[axis] + toEast * (east[axis] - own[axis]) + toNorth * (north[axis] - own[axis]);
    return { x: along('x'), y: along('y') };
  }

  async point(name) {
    const { x, y } = await this.pointOf(name);
    await this.page.mouse.move(x, y);
  }

  async poke(name) {
    const { x, y } = await this.pointOf(name);
    await (this.touch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
  }

  /** Waits until squares glow: fully on the player's turn, or faintly as they reach for a premove. */
  mayMove({ early = false } = {}) {
    if (!early) {
      return this.board.locator('.legal:not(.early)').first().waitFor({ state: 'attached' });
    }
    return until('squares for a premove', async () => {
      await this.board.dispatchEvent('pointerdown', {
        pointerType: this.touch ? 'touch' : 'mouse',
      });
      return this.board.locator('.legal.early').count();
    });
  }

  /** Chooses a move in any notation by mouse or by touch, and confirms it if the board asks. */
  async play(move) {
    for (const name of move.replace(/^x/, '').split('>')) {
      await this.poke(name);
    }
    const confirm = this.page.locator('.aim-bar .primary');
    await ((this.touch || (await confirm.isVisible())) && this.#act(confirm));
  }

  /** The same, once it is the player's turn. */
  async move(move) {
    await this.mayMove();
    await this.play(move);
  }

  /** Waits until the server has accepted this many moves. */
  hasMoves(count) {
    const moves = this.page.getByRole('list', { name: 'Moves' }).getByRole('listitem');
    return until(`${count} moves`, async () => (await moves.count()) === count);
  }

  /** Asserts that axe-core finds nothing serious, and that nothing is wider than the window. */
  async assertUsable() {
    await this.settled();
    await this.page.evaluate(AXE);
    const { violations } = await this.page.evaluate(() => globalThis.axe.run({ preload: false }));
    const serious = violations
      .filter(({ impact }) => ['serious', 'critical'].includes(impact))
      .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    assert.deepEqual(serious, [], this.page.url());
    const width = await this.page.locator('html').evaluate((root) => root.scrollWidth);
    assert(width <= this.page.viewportSize().width, `${this.page.url()} is ${width} wide`);
  }
}
