/**
 * @file Looks at one page on each of a phone's screens. With SCREENSHOTS set to a folder, it also
 * saves a picture of each.
 */
import assert from 'node:assert/strict';
import path from 'node:path';

const SIZES = [
  { width: 390, height: 720 },
  { width: 844, height: 390 },
];

/** The browser's own setting, which media queries follow too: as shipped, and at 200%. */
const TEXT_PX = [16, 32];

const SCREENS = SIZES.flatMap((size) => TEXT_PX.map((textPx) => ({ ...size, textPx })));

export const UPRIGHT_PHONE = { viewport: SIZES[0], hasTouch: true, isMobile: true };

/** Runs in the page. Says what is wrong with the elements that the selectors name. */
function faultsOf({ selectors, width, height }) {
  const { document } = globalThis;
  const INSET = 5; // clear of a round corner

  function fault(element) {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    if (right - left < 2 * INSET || bottom - top < 2 * INSET) {
      return 'is not shown';
    }
    if (left < -0.5 || top < -0.5 || right > width + 0.5 || bottom > height + 0.5) {
      return `is off the screen, at ${[left, top, right, bottom].map(Math.round)}`;
    }
    if (element.scrollWidth > element.clientWidth + 2 && element.clientWidth > 0) {
      return 'is too narrow for what it holds';
    }
    if (element.scrollHeight > element.clientHeight + 4 && element.clientHeight > 0) {
      return 'is too low for what it holds';
    }
    // A touch passes through this one, so the probe below would too.
    const said = document.querySelector('.announcement').getBoundingClientRect();
    const isUnder =
      said.left < right && said.right > left && said.top < bottom && said.bottom > top;
    if (isUnder && element.matches('.surface, .clock, .aim-bar *')) {
      return 'is under the announcement';
    }
    const cover = [left + INSET, right - INSET]
      .flatMap((x) => [top + INSET, bottom - INSET].map((y) => document.elementFromPoint(x, y)))
      .find((hit) => !element.contains(hit) && !hit?.contains(element));
    return cover && `is under ${cover.cloneNode().outerHTML}`;
  }

  const faults = selectors.flatMap((selector) => {
    const elements = [...document.querySelectorAll(selector)];
    const found = elements.length > 0 ? elements.map(fault).filter(Boolean) : ['is missing'];
    return found.map((one) => `${selector} ${one}`);
  });
  const wide = [document.documentElement, ...document.querySelectorAll('dialog')].filter(
    (one) => one.scrollWidth > Math.min(width, one.clientWidth),
  );
  return [...faults, ...wide.map((one) => `${one.localName} scrolls sideways`)];
}

/**
 * Runs `look` on each screen, and last on the upright phone.
 * @param {import('playwright-core').Page} page
 */
export async function onEachScreen(page, look, screens = SCREENS.slice(1)) {
  page.devTools ??= await page.context().newCDPSession(page);
  for (const screen of [...screens, SCREENS[0]]) {
    const { width, height, textPx } = screen;
    await page.devTools.send('Page.setFontSizes', { fontSizes: { standard: textPx } });
    await page.setViewportSize({ width, height });
    await look({ ...screen, name: `${width}x${height}-${textPx}px` });
  }
}

/**
 * Asserts that all which the selectors name is wholly in view, uncovered and uncut, on each screen.
 * `look` may assert more of each.
 */
export async function assertInView(page, state, selectors, { look, screens } = {}) {
  const faults = [];
  await onEachScreen(
    page,
    async (screen) => {
      // Colours move nothing, so only pictures need both on each screen.
      const schemes = process.env.SCREENSHOTS
        ? ['dark', 'light']
        : [screen.textPx > 16 ? 'dark' : 'light'];
      for (const colorScheme of schemes) {
        await page.emulateMedia({ colorScheme });
        const found = await page.evaluate(faultsOf, { selectors, ...screen });
        faults.push(...found.map((fault) => `${state}, ${screen.name}: ${fault}`));
        if (process.env.SCREENSHOTS) {
          const file = `${state}.${screen.name}.${colorScheme}.png`;
          await page.screenshot({ path: path.join(process.env.SCREENSHOTS, file) });
        }
      }
      await look?.(screen);
    },
    screens,
  );
  assert.deepEqual([...new Set(faults)], []);
}
