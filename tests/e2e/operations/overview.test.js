/** @file What the ops page reads: clocks, settlements, nodes, incidents and charts, over all nodes. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { Match } from '../support/match.js';
import { bodyOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const HOUR_MS = NO_TIMEOUTS['turn-ms'];

const overviewOf = (member, query = '') => member.read(`/v1/staff/overview?${query}`);
const order = async (member, path, body) =>
  bodyOf(await member.post(`/v1/staff/${path}`, { reason: 'A test', ...body }));

function awaitOverview(member, what, pick) {
  return until(what, async () => {
    const { status, body } = await member.get('/v1/staff/overview');
    return status === 200 && pick(body);
  });
}

describe('the overview of two nodes', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  let ada, far, first, second, free;
  const listed = async (query) => (await overviewOf(ada, query)).matches.items.map(({ id }) => id);

  before(async () => {
    [ada, far] = await Promise.all([addStaff(sandbox, 'ops'), sandbox.addNode()]);
    first = await sandbox.match({ stake: 500 });
    second = await sandbox.match({ stake: 99 }, { node: far });
    free = await sandbox.match({ stake: 0 });
  });

  it('lists the nearest deadline first, and a move sends its match to the back', async () => {
    assert.deepEqual(await listed(), [first.id, second.id, free.id]);
    const sentAt = performance.now();
    await first.play('e2');
    const { matches, totals, nodes } = await overviewOf(ada);
    const { id, turn, seats, allowed_ms, remaining_ms } = matches.items[2];
    assert.deepEqual([id, turn, allowed_ms], [first.id, 1, HOUR_MS]);
    assert.equal(seats[turn].username, first.mover.username);
    assert(remaining_ms < HOUR_MS && remaining_ms >= HOUR_MS - (performance.now() - sentAt) - 1);
    assert.deepEqual([totals.running, totals.paused, totals.escrow], [3, 0, 1198]);
    assert.deepEqual(
      Object.fromEntries(nodes.map((node) => [node.socket_url, [node.status, node.matches]])),
      { [sandbox.node.socketUrl]: ['serving', 2], [far.socketUrl]: ['serving', 1] },
    );
  });

  it('filters and pages the matches, and leaves the totals whole', async () => {
    const [{ node }] = (await overviewOf(ada, `find=${second.id}`)).matches.items;
    const expected = {
      [`node=${node}`]: [second.id],
      'stakes=free': [free.id],
      'stakes=staked&status=running': [second.id, first.id],
      'status=paused': [],
      [`find=${first.seats[1].id}`]: [first.id],
      [`find=${free.seats[0].username.toUpperCase()}`]: [free.id],
      'find=nobody_at_all': [],
      'offset=3': [],
      'find=&node=&status=': [second.id, free.id, first.id],
    };
    for (const [query, ids] of Object.entries(expected)) {
      assert.deepEqual(await listed(query), ids, query);
    }
    const { matches, totals } = await overviewOf(ada, 'stakes=staked&limit=1&offset=1');
    assert.deepEqual([matches.items[0].id, matches.total, totals.running], [first.id, 2, 3]);
  });

  it('refuses a wrong parameter', async () => {
    const wrong =
      'limit=0 limit=101 offset=-1 offset=1e3 status=ended stakes=5 node=m_1 find=%ff find=a%20b cursor=m_1 limit=1&limit=2';
    for (const target of [
      ...wrong.split(' ').map((query) => `overview?${query}`),
      'charts?span=2h',
      'charts?step=1',
    ]) {
      const { status, body } = await ada.get(`/v1/staff/${target}`);
      assert.deepEqual([status, body.code], [400, 'bad_field'], target);
    }
  });

  it('puts a paused match last, with its cause and a clock that stands', async () => {
    const incident = await order(ada, 'incidents', { match_id: second.id });
    await order(ada, 'staking', { paused: true });
    await second.mover.socket.next('paused');
    const { matches, totals, interventions, staking_paused } = await overviewOf(ada);
    const { id, cause, remaining_ms } = matches.items[2];
    assert.deepEqual([id, cause, remaining_ms], [second.id, 'operator', HOUR_MS]);
    assert.deepEqual(totals.paused_by, [{ cause: 'operator', matches: 1 }]);
    assert.deepEqual(await listed('status=paused'), [second.id]);
    assert.deepEqual(interventions, [incident]);
    assert.deepEqual([staking_paused.by, staking_paused.reason], [ada.name, 'A test']);

    await order(ada, 'staking', { paused: false });
    const cleared = await order(ada, `incidents/${incident.id}/clear`);
    const after = await overviewOf(ada);
    assert.deepEqual([after.staking_paused, after.interventions], [null, [cleared]]);
  });

  it('lists settlements by their time, whatever their ids', async () => {
    await free.resign(0);
    await first.resign(1);
    const { settlements, totals } = await overviewOf(ada);
    assert.deepEqual(
      settlements.map(({ match_id, result, paid, fee }) => [match_id, result.winners, paid, fee]),
      [
        [first.id, [0], 920, 80],
        [free.id, [1], 0, 0],
      ],
    );
    assert.equal(totals.ended_last_minute, 2);
  });

  it('has samples from each node, which add up to what was played', async () => {
    const totals = () =>
      sandbox.database.value(
        'select array[count(distinct node), sum(moves), sum(endings), count(move_p99_ms)] from node_samples',
      );
    await until('the samples', async () => `${await totals()}` === '2,1,2,1');
    const { nodes } = await overviewOf(ada);
    assert(nodes.every(({ memory_bytes, lag_p99_ms }) => memory_bytes > 0 && lag_p99_ms > 0));
  });

  it('charts load as a sum and latency as the worst, counting a replaced node once', async () => {
    /* Node 1 runs for a whole minute. Node 2 gives way to node 3 in the middle of it. */
    await sandbox.database.run(`
      insert into node_samples (at, node, span_ms, playing, paused, moves, endings, cpu_ms, memory_bytes, move_p99_ms)
      select date_trunc('minute', now()) - interval '30 minutes' + s * interval '1 second', node,
             5000, 100, 2, 50, 5, 500 * node, 1, case when s = 35 and node = 3 then 200 else 5 end
      from generate_series(0, 55, 5) s, unnest(array[1, 2 + s / 30]) node`);
    const { points, from, to, step_ms } = await ada.read('/v1/staff/charts?span=1h');
    const { running, paused, moves_per_s, endings_per_s, cpu_percent, move_p99_ms, lag_p99_ms } =
      points[0];
    assert.deepEqual([running, paused, moves_per_s, endings_per_s], [200, 4, 20, 2]);
    assert.deepEqual([cpu_percent, move_p99_ms, lag_p99_ms], [30, 200, null]);
    assert.deepEqual([Date.parse(to) - Date.parse(from), step_ms], [HOUR_MS, 60_000]);
    assert((await ada.read('/v1/staff/charts')).points.every((point) => point.running < 200));
  });

  it('sweeps samples after a day', async () => {
    await sandbox.database.run(`
      update node_samples set at = at - interval '25 hours' where node = 2;
      update node_samples set at = at - interval '23 hours' where node = 3`);
    await sandbox.database.runJobs();
    const left = 'select array_agg(distinct node) from node_samples where node <= 3';
    assert.deepEqual(await sandbox.database.value(left), [1, 3]);
  });
});

it('finds the match of a player who is named like an id, beside what has that id', async (t) => {
  const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
  const ada = await addStaff(sandbox, 'ops');
  const other = await sandbox.match({ stake: 0 });
  const names = [other.id, other.seats[0].id];
  const players = await Promise.all(names.map((username) => sandbox.player({ username })));
  const theirs = await Match.start(players, { stake: 0 });
  for (const name of names) {
    const { items } = (await overviewOf(ada, `find=${name}`)).matches;
    assert.deepEqual(
      items.map(({ id }) => id),
      [other.id, theirs.id],
      name,
    );
  }
});

describe('incidents that nobody declared', () => {
  it('show an outage once it is over, a crash, and no planned stop', async (t) => {
    const settings = { ...NO_TIMEOUTS, 'database-silence-ms': 1000, 'lease-ms': 3000 };
    const sandbox = await Sandbox.start(t, settings, { ownCluster: true });
    const ada = await addStaff(sandbox, 'ops');
    const doomed = await sandbox.addNode();
    const { nodes } = await overviewOf(ada);
    const idOf = ({ socketUrl }) => nodes.find(({ socket_url }) => socket_url === socketUrl).id;
    await doomed.kill();
    await awaitOverview(ada, 'its retirement', (overview) => overview.nodes.length === 1);
    await (await sandbox.addNode()).stop();

    const began = () =>
      sandbox.node.log.filter(({ message }) => message === 'incident began').length;
    const earlier = began();
    await sandbox.cluster.stop();
    await until('the node to notice', () => began() > earlier);
    const noticedAt = Date.now();
    await sandbox.cluster.start();
    const outage = await awaitOverview(ada, 'the outage to be stored', ({ incidents }) =>
      incidents.find(
        ({ cause, ended_at }) => cause === 'database' && Date.parse(ended_at) > noticedAt,
      ),
    );
    assert.equal(outage.node, idOf(sandbox.node));
    assert(Date.parse(outage.ended_at) - Date.parse(outage.began_at) >= 1000);

    const { incidents } = await awaitOverview(ada, 'an answer', (overview) => overview);
    const crashes = incidents.filter(({ cause }) => cause === 'crash');
    assert.deepEqual(
      crashes.map(({ node }) => node),
      [idOf(doomed)],
    );
  });
});
