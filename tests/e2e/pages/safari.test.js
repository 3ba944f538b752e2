/** @file Safari 16.0: what its linter refuses, and the pages in a browser without what came later. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, it } from 'node:test';
import { fileURLToPath } from 'node:url';

import { data, isMissing } from '../../safari/support.js';
import { addStaff } from '../accounts/staff.js';
import { NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';
import { useBrowser } from './browser.js';
import { TOUCH_PHONE } from './player-tab.js';
import { seating } from './seating.js';
import { openStaffPage } from './staff-tab.js';

const LINTER = fileURLToPath(new URL('../../safari/lint.js', import.meta.url));

/** By file, each line and what the linter must say of it, if anything. */
const SAMPLES = {
  'sample.js': [
    ['AbortSignal.any([]);', 'AbortSignal.any'],
    ['AbortSignal.timeout(1);'],
    ['Object.groupBy([], String);', 'Object.groupBy'],
    ['new Set().union(new Set());', 'Set.union'],
    ['({ union() {} }).union();'],
    ["document.createElement('p').checkVisibility();", 'Element.checkVisibility'],
    ['const { userActivation } = navigator;', 'Navigator.userActivation'],
    ["new CompressionStream('gzip');", 'CompressionStream'],
    ['/(?<!a)b/.test("");', 'a lookbehind'],
    ['class A { static {} }', 'a static block'],
    ['[1].toReversed().at(0);'],
    ['function guarded() { // Safari 16 does without.'],
    ['  return navigator.wakeLock; }'],
    ['const bare = () => navigator.wakeLock;', 'Navigator.wakeLock'],
  ],
  'sample.css': [
    ['a { color: color-mix(in srgb, red, blue) }', 'color-mix()'],
    ['a { color: red; color: color-mix(in srgb, red, blue) }'],
    ['a { color: red; color: color-mix(in srgb, var(--a), blue) }', 'color-mix()'],
    ['a { --b: light-dark(red, blue) }', 'light-dark()'],
    ['a { & b { color: red } }', 'nesting'],
    ['a { b { color: red } }', 'nesting'],
    ['a { height: 2lh }', 'lh'],
    ['a { view-transition-name: b }', 'view-transition-name'],
    ['a { text-transform: math-auto }', 'text-transform: math-auto'],
    ["a::after { content: 'x' / '' }", 'alternative text'],
    ['a:user-invalid { color: red }', ':user-invalid'],
    ['@media (width < 40rem) { a { color: red } }', 'a range in a query'],
    ['@starting-style { a { color: red } }', '@starting-style'],
    ['@media (max-width: 40rem) { a:has(b) { height: 100dvh; overflow: clip } }'],
  ],
};

/** `[owner, member]` of each API that Safari 16.0 lacks. A global has no member. */
const NEWER = Object.entries({ ...data.api, ...data.javascript.builtins }).flatMap(
  ([owner, members]) =>
    isMissing(members)
      ? [[owner]]
      : Object.keys(members)
          .filter((name) => name !== owner && isMissing(members[name]))
          .map((name) => [owner, name.replace(/_static$/, '')]),
);

/** Runs in the page. It also counts the tones that are played. */
function removeNewer(newer) {
  for (const [owner, member] of newer) {
    const holders = member ? [globalThis[owner], globalThis[owner]?.prototype] : [globalThis];
    holders.forEach((holder) => holder && Reflect.deleteProperty(holder, member ?? owner));
  }
  globalThis.tones = 0;
  globalThis.OscillatorNode.prototype.start = () => globalThis.tones++;
  globalThis.OscillatorNode.prototype.stop = () => {};
}

const prepare = (page) => page.addInitScript(removeNewer, NEWER);

describe('Safari 16.0', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  useBrowser();

  it('has a linter that names what is too new, and nothing else', (t) => {
    const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'barricade-safari-'));
    t.after(() => fs.rmSync(cwd, { recursive: true }));
    const expected = Object.entries(SAMPLES).flatMap(([file, lines]) => {
      fs.writeFileSync(path.join(cwd, file), lines.map(([text]) => text).join('\n'));
      return lines.flatMap(([, what], i) =>
        what ? `${file}:${i + 1}: Safari 16.0 lacks ${what}` : [],
      );
    });
    const { status, stderr } = spawnSync(process.execPath, [LINTER, ...Object.keys(SAMPLES)], {
      cwd,
      encoding: 'utf8',
    });
    assert.deepEqual([...new Set(stderr.trim().split('\n'))], expected);
    assert.equal(status, 1);
  });

  it('plays a staked game, with sound, and opens the other pages', async (t) => {
    const game = await seating(sandbox).duel(t, { stake: 500 }, { ...TOUCH_PHONE, prepare });
    const { own, rival, id, at } = game;
    const left = await own.page.evaluate(
      () => [AbortSignal.any, Object.groupBy, navigator.wakeLock].filter(Boolean).length,
    );
    assert.equal(left, 0);

    await own.move(at('e2'));
    assert.equal(await game.accepted(), at('e2'));
    rival.socket.send({ type: 'resign', id });
    await own.sees('You won');
    assert((await own.page.evaluate(() => globalThis.tones)) > 0);
    for (const place of [
      '/',
      '/watch',
      '/leaders',
      '/wallet',
      '/limits',
      '/rules',
      `/player/${rival.id}`,
    ]) {
      await own.visit(place);
      assert.equal(await own.page.locator('.notice.bad').count(), 0, place);
    }
  });

  it('opens the staff pages', async (t) => {
    const auditor = await addStaff(sandbox, 'auditor');
    const tab = await openStaffPage(t, auditor, '/log', 'Staff log', { prepare });
    for (const [place, heading] of [
      ['/', 'Overview'],
      ['/ops', 'Operations'],
      ['/support', 'Support'],
    ]) {
      await tab.visit(place, heading);
      assert.equal(await tab.page.locator('.notice.bad').count(), 0, place);
    }
  });
});
