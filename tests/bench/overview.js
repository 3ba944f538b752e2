/**
 * @file Measures the overview, the charts and the ops page while `barricade load` plays, in a
 * PostgreSQL of its own.
 *
 *     BARRICADE=build/release/barricade node tests/bench/overview.js 5000 [SCREENSHOT_FOLDER]
 */
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { addStaff } from '../e2e/accounts/staff.js';
import { DESKTOP, launchChromium, PHONE } from '../e2e/pages/browser.js';
import { flags, launch } from '../e2e/support/program.js';
import { Sandbox, NO_TIMEOUTS } from '../e2e/support/sandbox.js';
import { until } from '../e2e/support/wait.js';

const [MATCHES, FOLDER] = [Number(process.argv[2] ?? 5000), process.argv[3]];
const REQUESTS = 21;
const WATCH_MS = 15_000;
const LOAD_MAX_S = 300;

/** A day of samples from three nodes, but for the last ten minutes. */
const A_DAY = `
  insert into node_samples
  select at, node, 5000, 1500, 0, 800, 10, 200, 1e8, 2, 10, 5, 20, 2, 5
  from generate_series(now() - interval '1 day', now() - interval '11 minutes', '5 seconds') at,
       generate_series(1, 3) node`;

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Of the backends that serve reads, which do nothing else while matches are only being played. */
async function readersCpuMs({ database }) {
  const pids = await database.value(
    "select array_agg(pid) from pg_stat_activity where application_name = 'barricade reads'",
  );
  const cpuNs = (pid) => Number(fs.readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[0]);
  return pids.reduce((total, pid) => total + cpuNs(pid), 0) / 1e6;
}

async function measureRoute(sandbox, { token }, target) {
  const cpuBeforeMs = await readersCpuMs(sandbox);
  const times = [];
  let bytes;
  for (let i = 0; i < REQUESTS; i++) {
    const began = performance.now();
    const response = await fetch(`http://${sandbox.node.address}/v1/staff/${target}`, {
      headers: { authorization: `Bearer ${token}` },
    });
    bytes = (await response.arrayBuffer()).byteLength;
    times.push(performance.now() - began);
    if (!response.ok) {
      throw new Error(`${target}: ${response.status}`);
    }
  }
  const cpuMs = ((await readersCpuMs(sandbox)) - cpuBeforeMs) / REQUESTS;
  console.log(
    `${target}: median ${median(times).toFixed(0)} ms, database CPU ${cpuMs.toFixed(1)} ms, ${bytes} bytes`,
  );
}

async function measurePage(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busyS = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(
      ({ name }) => name === 'TaskDuration',
    ).value;
  const [beforeS, began] = [await busyS(), performance.now()];
  await sleep(WATCH_MS);
  const share = ((await busyS()) - beforeS) / ((performance.now() - began) / 1000);

  const turns = [];
  for (let i = 0; i < 7; i++) {
    turns.push(
      await page.getByRole('button', { name: 'Next' }).evaluate(
        (next) =>
          new Promise((resolve) => {
            const [range, clickedAt] = [next.parentElement.firstChild, performance.now()];
            new globalThis.MutationObserver(() => resolve(performance.now() - clickedAt)).observe(
              range,
              { childList: true },
            );
            next.click();
          }),
      ),
    );
  }
  const elements = await page.locator('*').count();
  console.log(
    `page: ${(100 * share).toFixed(1)}% of its main thread, ${elements} elements, next page in ${median(turns).toFixed(0)} ms`,
  );
}

async function photograph(page) {
  const looks = { light: [DESKTOP, 'light'], dark: [DESKTOP, 'dark'], phone: [PHONE, 'light'] };
  for (const [name, [viewport, colorScheme]] of Object.entries(looks)) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: path.join(FOLDER, `${name}.png`), fullPage: true });
  }
}

const sandbox = await new Sandbox().open(
  { ...NO_TIMEOUTS, 'turn-ms': 90_000 },
  { ownCluster: true },
);
const browser = await launchChromium();
const member = await addStaff(sandbox, 'ops');
await sandbox.database.run(A_DAY);
const url = `http://${sandbox.node.address}`;
const load = launch([
  'load',
  ...flags({ url, matches: MATCHES, rate: Math.ceil(MATCHES / 30), seconds: LOAD_MAX_S }),
]);
try {
  const running = () =>
    sandbox.database.value("select count(*) from matches where status = 'playing'");
  await until(
    'the matches to start',
    async () => (await sleep(1000), (await running()) >= MATCHES),
    LOAD_MAX_S * 1000,
  );
  for (const target of [
    'overview?limit=15',
    `overview?limit=15&offset=${MATCHES - 15}`,
    'charts?span=1h',
    'charts?span=24h',
  ]) {
    await measureRoute(sandbox, member, target);
  }
  const page = await browser.newPage({ viewport: DESKTOP });
  await page.goto(`${url}/staff/#token=${member.token}`);
  await page.getByText(/^Live at/).waitFor();
  await measurePage(page);
  if (FOLDER) {
    await page.goto(`${url}/staff/#/ops`);
    await page.getByText(/^Live at/).waitFor();
    await photograph(page);
  }
} finally {
  load.signal('SIGKILL');
  await browser.close();
  await sandbox.close();
}
