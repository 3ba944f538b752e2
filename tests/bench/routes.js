/**
 * @file What each route and message costs as its sender's history grows, what the costliest do to a
 * bystander, and whether screening keeps up. tests/bench/routes runs it.
 */
import { everyRoute, createFixture } from '../e2e/costliest/fixture.js';
import { TABLE } from '../e2e/costliest/table.js';
import { DEFAULTS } from '../e2e/faults/helpers.js';
import { giveHistory } from '../e2e/support/history.js';
import { Sandbox } from '../e2e/support/sandbox.js';
import { now, until } from '../e2e/support/wait.js';
import { standBy } from './costs/bystander.js';
import { Meter, quantile } from './costs/meter.js';
import * as out from './rig/terminal.js';

const MODES = {
  full: { games: [200, 2000, 20_000], samples: 9, windowMs: 6000, backlog: 3000 },
  quick: { games: [200, 2000], samples: 3, windowMs: 3000, backlog: 500 },
};
const GROWTH_MAX = 1.5;
const HOLD_MAX_MS = 10;
const PAYOUT_MAX_MS = 100;
const SETTLEMENTS_A_SECOND = 100;
/** A rise of no more than this is a cache miss, or one more level of an index. */
const RESOLUTION = { loopMs: 0.1, databaseMs: 0.1, buffers: 10 };
const PATIENCE_MS = 300_000;

const options = out.readOptions({
  mode: ['full', 'full or quick'],
  only: ['', 'a pattern: measures only the entries whose names match, and nothing else'],
});
const { games, samples, windowMs, backlog } =
  MODES[options.mode] ?? out.refuse('--mode is full or quick');

/** The most that one measure grows from a history to the next. */
function growthOf(costs, measure) {
  const steps = costs.slice(1).map((cost, i) => [costs[i][measure], cost[measure]]);
  const ratios = steps.map(([less, more]) => more / Math.max(less, RESOLUTION[measure]));
  const grows = ([less, more], i) => ratios[i] > GROWTH_MAX && more - less > RESOLUTION[measure];
  return { ratios: steps.map(([less, more]) => (less ? more / less : 1)), over: steps.some(grows) };
}

const grows = (costs) => Object.keys(RESOLUTION).some((measure) => growthOf(costs, measure).over);
const holds = (costs) => costs.some(({ holdMs }) => holdMs > HOLD_MAX_MS);

function printCall(name, costs) {
  const cells = Object.keys(RESOLUTION).map((measure) => {
    const values = costs.map((cost) => out.figure(cost[measure])).join(' / ');
    const ratios = growthOf(costs, measure).ratios.map((ratio) => `×${ratio.toFixed(1)}`);
    return ratios.length > 0 ? `${values} (${ratios.join(' ')})` : values;
  });
  const longest = (measure) => Math.max(...costs.map((cost) => cost[measure]));
  const verdict = [grows(costs) && 'GROWS', holds(costs) && 'HOLDS'].filter(Boolean).join(', ');
  out.row(name, ...cells, `${longest('holdMs')} (${longest('worstHoldMs')})`, verdict || 'met');
}

/** @returns {Promise<{entry: object, name: string, costs: object[]}[]>} */
async function measureTable(sandbox, fixture) {
  const meter = new Meter(sandbox, fixture);
  const [players, quitters] = [0, 1].map((half) =>
    fixture.accounts.slice(half * games.length, (half + 1) * games.length),
  );
  const accountsFor = ({ by }) =>
    ({ stranger: [null], soloist: [null], quitter: quitters })[by] ?? players;

  console.log(`\nEach cell has the cost at ${games.map(out.figure).join(' / ')} games.`);
  out.heading('Call', 'Loop, ms', 'PostgreSQL, ms', 'Buffers', 'Hold (worst), ms', 'Verdict');
  const calls = [];
  const wanted = ({ name, floods }) => !floods && new RegExp(options.only).test(name);
  // Puzzles come last, since the node then spends a while making new ones.
  const late = ({ name }) => Number(/puzzle/i.test(name));
  for (const entry of TABLE.filter(wanted).sort((a, b) => late(a) - late(b))) {
    let measured = await meter.measure(entry, accountsFor(entry), samples);
    // A spell of noise passes, and a real cost shows again.
    if (measured.some(({ costs }) => grows(costs) || holds(costs))) {
      measured = await meter.measure(entry, accountsFor(entry), 2 * samples);
    }
    for (const { name, costs } of measured.filter(
      ({ name }) => !calls.some((c) => c.name === name),
    )) {
      printCall(name, costs);
      calls.push({ entry, name, costs });
    }
  }
  meter.close();
  return calls;
}

/** By the loop's time, by PostgreSQL's, and of those that write to the sender's own rows. */
function costliestOf(calls) {
  const own = calls.filter(({ entry }) => ['player', 'unseated'].includes(entry.by));
  const top = (some, measure) =>
    some.reduce((a, b) => (b.costs.at(-1)[measure] > a.costs.at(-1)[measure] ? b : a)).entry;
  const locking = own.filter(({ entry }) => entry.locks);
  return [...new Set([top(own, 'loopMs'), top(own, 'databaseMs'), top(locking, 'databaseMs')])];
}

async function measureBystanders(sandbox, fixture, entries) {
  out.heading(
    'Beside',
    'Calls served',
    'Refused',
    "Bystanders' calls",
    'Errors',
    'Payouts',
    'Median, ms',
    'Slowest, ms',
    "The sender's loss, ms",
  );
  const windows = [];
  for (const entry of [null, ...entries]) {
    // A new start, for a whole burst.
    await sandbox.node.restart({ ...DEFAULTS, 'rate-limits': null });
    const seen = await standBy(
      sandbox,
      fixture,
      fixture.accounts[games.length - 1],
      entry,
      windowMs,
    );
    const { served, refused, calls, errors, payoutsMs, ownLossMs } = seen;
    const payouts = [payoutsMs.length, quantile(payoutsMs, 0.5), quantile(payoutsMs, 1)];
    out.row(
      entry?.name ?? 'Nobody',
      served,
      refused,
      calls,
      errors.length,
      ...payouts,
      ownLossMs ?? '',
    );
    windows.push(...(entry ? [seen] : []));
  }
  new Set(windows.flatMap(({ errors }) => errors)).forEach((error) => console.log(error));
  return windows;
}

/** The node's own job works off a backlog of games, among players who all have long histories. */
async function measureScreening({ node, database }, account) {
  await node.stop();
  await giveHistory(database, account, backlog, {
    opponents: 3,
    span: '1 second',
    screened: false,
  });
  await node.start();
  const began = now();
  await until(
    'screening',
    () => database.value('not exists (select from screening_queue)'),
    PATIENCE_MS,
  );
  return backlog / ((now() - began) / 1000);
}

out.printMachine();
const began = now();
const sandbox = await new Sandbox().open(everyRoute(), { ownCluster: true });
try {
  await Meter.prepare(sandbox);
  const fixture = await createFixture(sandbox, { histories: [...games, ...games], longGames: 100 });
  console.log(`Set up in ${Math.round((now() - began) / 1000)} s`);
  const calls = await measureTable(sandbox, fixture);
  if (options.only === '') {
    const windows = await measureBystanders(sandbox, fixture, costliestOf(calls));
    const screened = await measureScreening(sandbox, fixture.accounts[games.length - 1]);

    const count = (misses) => calls.filter(({ costs }) => misses(costs)).length;
    const payoutsMs = windows.flatMap(({ payoutsMs, ownLossMs = 0 }) => [...payoutsMs, ownLossMs]);
    out.targetHeading();
    out.target(`Calls that grow over ${GROWTH_MAX} times`, count(grows), 'at most', 0);
    out.target(`Calls that hold the loop for over ${HOLD_MAX_MS} ms`, count(holds), 'at most', 0);
    out.target("Bystanders' errors", windows.flatMap(({ errors }) => errors).length, 'at most', 0);
    out.target('The slowest payout, ms', Math.max(...payoutsMs), 'under', PAYOUT_MAX_MS);
    out.target('Settlements screened a second', screened, 'at least', SETTLEMENTS_A_SECOND);
  }
  console.log(`\nTook ${Math.round((now() - began) / 1000)} s`);
} finally {
  // Not `close`, whose audit of these histories would take longer than all the rest.
  await sandbox.node.stop();
}
process.exit();
