import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { Database } from '../support/database.js';
import { Node } from '../support/node.js';
import { barricade, flags, launch } from '../support/program.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const loadArgs = (node, options) => [
  'load',
  ...flags({ url: `http://${node.address}`, 'warm-up': 0, seconds: 1, ...options }),
];

const jsonLines = (text) => text.trim().split('\n').map(JSON.parse);

const NO_ERRORS = { unanswered: 0, refusals: 0, lost_matches: 0, early_timeouts: 0 };

describe('barricade load', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const count = (rows) => sandbox.database.value(`select count(*) from ${rows}`);

  it('commits every move that it offers, walls too, and settles its matches', async () => {
    const options = { matches: 5, rate: 100, 'warm-up': 1, format: 'json' };
    const { code, stdout, stderr } = await barricade(loadArgs(sandbox.node, options));
    assert.equal(code, 0, stderr);

    const lines = jsonLines(stdout);
    assert.deepEqual(
      lines.map(({ phase }) => phase),
      ['enrolling', 'seating', 'warming', 'measuring', 'draining', 'ending', 'done'],
    );
    const { moves, latency_ms: latency, errors } = lines.at(-1);
    assert.deepEqual([moves.offered, latency.count, errors], [100, 100, NO_ERRORS]);
    assert(latency.min > 0 && latency.p50 <= latency.p99 && latency.p99 <= latency.max);
    assert.equal(await count("match_events where kind = 'moved'"), 200);
    assert(moves.walls > 0);
    assert.equal(await count('match_events where ply >= 20 and length(move) = 3'), moves.walls);
    assert.equal(await count("matches where status = 'ended' and stake > 0"), 5);
  });

  it('plays whole matches to their payout, several at each table', async (t) => {
    const { node, database } = await Sandbox.start(t, NO_TIMEOUTS);
    const options = ['--matches=3', '--whole=8', '--format=json'];
    const { code, stdout, stderr } = await barricade([
      'load',
      `--url=http://${node.address}`,
      ...options,
    ]);
    assert.equal(code, 0, stderr);

    const { started, moves, errors } = jsonLines(stdout).at(-1);
    assert.deepEqual([started, errors], [8, NO_ERRORS]);
    const count = (rows) => database.value(`select count(*) from ${rows}`);
    assert.equal(await count("match_events where kind = 'moved'"), moves.offered);
    assert(moves.offered >= 8 * 36 && moves.offered <= 8 * 44);
    assert.equal(await count("match_events where reason = 'goal'"), 8);
    assert.equal(await count('matches where rated and stake > 0 and code is null'), 8);
  });

  it('charges a stall to every move that fell due during it', async () => {
    await sandbox.database.run(`
      create function stall() returns trigger language plpgsql
      as 'begin perform pg_advisory_xact_lock_shared(1); return new; end';
      create trigger stall before insert on match_events
      for each row when (new.kind = 'moved') execute function stall()`);
    const stall = await sandbox.database.hold('select pg_advisory_xact_lock(1)');
    const load = launch(loadArgs(sandbox.node, { matches: 2, rate: 40, format: 'json' }));
    await load.printed(/draining/);
    await stall.release();

    const { latency_ms: latency, errors } = jsonLines((await load.ended()).stdout).at(-1);
    assert.deepEqual([latency.count, errors], [40, NO_ERRORS]);
    // Half were due by the middle of the second. Timed from their sending, all but two were quick.
    assert(latency.p50 >= 500, `p50 is ${latency.p50} ms`);
    await sandbox.database.run('drop function stall cascade');
  });

  it('ends its matches when it is interrupted', async () => {
    const load = launch(
      loadArgs(sandbox.node, { matches: 3, rate: 1, seconds: 600, format: 'json' }),
    );
    await load.printed(/measuring/);
    load.signal('SIGINT');
    assert.equal(jsonLines((await load.ended()).stdout).at(-1).phase, 'done');
    assert.equal(await count("matches where status <> 'ended'"), 0);
  });

  it('leaves turns to expire, and times their payouts', async () => {
    const node = await sandbox.addNode({ 'turn-ms': 3000 });
    const { code, stdout, stderr } = await barricade(
      loadArgs(node, { matches: 4, rate: 8, expire: 2 }),
    );
    assert.equal(code, 0, stdout + stderr);
    assert.match(stdout, /^Deadline to payout told +2 /m);
    assert.equal(await count("match_events where reason = 'timeout'"), 2);
  });

  it('fails when the server goes away', async () => {
    const node = await sandbox.addNode();
    const load = launch(loadArgs(node, { matches: 2, rate: 2, seconds: 600, format: 'json' }));
    await load.printed(/measuring/);
    await node.kill();
    const { code, stdout } = await load.ended();
    assert.deepEqual([code, jsonLines(stdout).at(-1).errors.lost_matches], [1, 2]);
  });

  it('refuses a server that is no sandbox', async (t) => {
    const database = await Database.migrated(sandbox.cluster);
    const node = await new Node(database.url, { sandbox: 'off' }).start();
    t.after(() => node.stop());
    const { code, stderr } = await barricade(loadArgs(node, { matches: 1 }));
    assert.equal(code, 1);
    assert.match(stderr, /is not a sandbox/);
    assert.equal(await database.value('select count(*) from players'), 0);
  });

  it('says what is wrong with its options', async () => {
    for (const [options, message] of [
      [{ matches: 0 }, /--matches must be a whole number from 1 to/],
      [{ rate: '1e3' }, /--rate must be/],
      [{ matches: 3, expire: 4 }, /--expire must be a whole number from 0 to 3/],
      [{ whole: 5, rate: 10 }, /--rate does not go with --whole/],
      [{ format: 'xml' }, /--format must be text or json/],
      [{ matches: 1, rate: 1000 }, /each match would need 1000 moves/],
    ]) {
      const { code, stderr } = await barricade(loadArgs(sandbox.node, options));
      assert.equal(code, 2);
      assert.match(stderr, message);
    }
  });
});
