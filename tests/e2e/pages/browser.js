/** @file Headless Chromium and Firefox, and tabs that fail their test on any error in the console. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before } from 'node:test';

import playwright from 'playwright-core';

import { PATIENCE_MS } from '../support/wait.js';

export const DESKTOP = { width: 1280, height: 900 };
export const PHONE = { width: 360, height: 740 };

/** How Chromium itself reports a server that is gone, by how far the request had come. */
export const SERVER_GONE =
  /net::ERR_(CONNECTION_|SOCKET_NOT_CONNECTED|EMPTY_RESPONSE|CONTENT_LENGTH_MISMATCH)|closed before receiving a handshake/;

function findProgram(name) {
  const found = process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find((file) => fs.existsSync(file));
  assert(found, `${name} is not on the PATH`);
  return found;
}

export const launchChromium = () =>
  playwright.chromium.launch({
    executablePath: findProgram('chromium-headless-shell'),
    args: ['--disable-gpu', '--disable-quic'],
  });

/**
 * An ordinary Firefox, over WebDriver BiDi. Playwright's `firefox` needs a patched build of its own.
 * From 1.56 it sends a command that Firefox 140 lacks, which Debian 12 has without security updates.
 */
export async function launchFirefox() {
  const { _bidiFirefox } = (await import('playwright-core-firefox')).default;
  return _bidiFirefox.launch({ executablePath: findProgram('firefox-esr') });
}

export class Tab {
  /** @type {import('playwright-core').Page} */
  page;
  /** What the console has shown as an error or a warning, and what scripts have thrown. */
  errors = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', (error) => this.errors.push(error.message));
    page.on('console', (message) => {
      if (['error', 'warning'].includes(message.type())) {
        this.errors.push(message.text());
      }
    });
  }

  /** Waits until the view with this heading has loaded all its parts. */
  async shows(heading) {
    await this.page.getByRole('heading', { level: 1, name: heading }).waitFor();
    await this.page.locator('[aria-busy]').first().waitFor({ state: 'detached' });
  }

  /** The description of a replay's board, once the server has given its position. */
  replayedPosition() {
    return this.page.locator('.replay > :not([aria-busy]) > .board').getAttribute('aria-label');
  }

  /** Runs `act`, and waits for the view that it draws, which may have the same heading as now. */
  async draws(heading, act) {
    const old = await this.page.locator('h1').elementHandle();
    await act();
    await old.waitForElementState('hidden');
    await this.shows(heading);
  }

  follow(link, heading) {
    return this.draws(heading, () => link.click());
  }

  /** Goes to a place, as a link in the page would. */
  visit(place, heading) {
    const go = (hash) => (globalThis.location.hash = hash);
    return this.draws(heading, () => this.page.evaluate(go, place));
  }

  card(name) {
    return this.page.getByRole('region', { name, exact: true });
  }

  figure(label) {
    const labelled = this.page.getByText(label, { exact: true });
    return this.page.locator('.figure').filter({ has: labelled });
  }

  figureText(label) {
    return this.figure(label).locator('b').innerText();
  }

  /** Opens a dialog with `button`, fills in its fields by label, and submits it by keyboard. */
  async submit(button, fields) {
    await button.click();
    const dialog = this.page.getByRole('dialog');
    for (const [label, value] of Object.entries(fields)) {
      await dialog.getByLabel(label).fill(value);
    }
    await dialog.getByLabel('Reason').press('Enter');
  }

  /** The same, for an action that succeeds. */
  decide(button, fields, heading = 'Approvals') {
    return this.draws(heading, () => this.submit(button, fields));
  }

  /** Asserts that the console has had just these errors, and forgets them. */
  expectErrors(...patterns) {
    const errors = this.errors.splice(0);
    assert.equal(errors.length, patterns.length, errors.join('\n'));
    patterns.forEach((pattern, i) => assert.match(errors[i], pattern));
  }

  /** For errors that may come any number of times. */
  forgetErrors(pattern) {
    this.errors = this.errors.filter((error) => !pattern.test(error));
  }
}

let shared;

/** Runs one browser for the tests of the enclosing `describe`. */
export function useBrowser() {
  before(async () => (shared = await launchChromium()));
  after(() => shared.close());
}

/**
 * Opens a URL in a tab with storage of its own. `options` are those of a Playwright context,
 * `prepare`, which gets the page before it loads, and a `browser` other than the suite's.
 */
export async function open(t, url, { prepare, browser = shared, ...options } = {}) {
  /* Far from UTC, so that a day reckoned in local time would show. */
  const settings = { viewport: DESKTOP, timezoneId: 'Pacific/Pago_Pago', ...options };
  const context = await browser.newContext(settings);
  const tab = new Tab(await context.newPage());
  t.after(async () => {
    await context.close();
    tab.expectErrors();
  });
  await prepare?.(tab.page);
  await tab.page.goto(url);
  return tab;
}
