/** @file A crowd that queues and cancels at random, on two nodes. */
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { Rng } from '../support/rng.js';
import { rowId } from '../support/database.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { sleep, until } from '../support/wait.js';

const SEED = process.env.QUEUE_SEED ?? 1;
const PLAYERS = process.env.LONG_TESTS ? 1000 : 200;
const TICKETS_EACH = 2;
const REST_MAX_MS = 6 * PLAYERS;
/** From before the pairing to after the start. */
const LINGERS_MS = [0, 0, 30, 100, 500];
const GAMES = [{ stake: 0 }, { stake: 100 }, { stake: 0, format: 'teams' }];

/** Confirms every ready check at once, so that starts race the cancels. */
async function standBy(player, nodes) {
  const sockets = new Map();
  for (const node of nodes) {
    sockets.set(node.socketUrl, await Object.assign(player, { node }).connect());
  }
  for (const [url, socket] of sockets) {
    socket.on('received', ({ type, id, socket_url: owner }) => {
      if (type === 'paired' && owner === url) {
        socket.send({ type: 'attach', id });
      } else if (type === 'ready_check') {
        socket.send({ type: 'ready', id });
      } else if (type === 'started') {
        socket.send({ type: 'resign', id });
      }
    });
  }
}

/** One ticket, asked for on both nodes at once. Returns whether the cancel was confirmed. */
async function queueAndCancel(player, nodes, rng) {
  const ask = (node, method, body) => node.request(method, '/v1/queue', { ...player, body });
  const body = rng.pick(GAMES);
  const replies = await Promise.all(nodes.map((node) => ask(node, 'POST', body)));
  const tickets = replies.filter(({ status }) => status === 202).length;
  replies.forEach((reply) => reply.status === 202 || problemOf(reply, 403, 'not_eligible'));

  await sleep(rng.pick(LINGERS_MS));
  const reply = await ask(rng.pick(nodes), 'DELETE');
  if (reply.status === 409) {
    await until('the game to end', async () => (await player.seatedAt()) === null);
    return { tickets, cancelled: 0 };
  }
  const { cancelled } = bodyOf(reply);
  assert.equal(await player.seatedAt(), null);
  return { tickets, cancelled: Number(cancelled) };
}

it('never gives two seats, oneself as opponent, or a game after a cancel', async (t) => {
  const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
  await sandbox.addNode();
  const { nodes, database } = sandbox;

  /** By player: the tickets that were not cancelled, each of which must be exactly one game. */
  const games = {};
  let cancels = 0;
  async function visit(player, rng) {
    for (let i = 0; i < TICKETS_EACH; i++) {
      await sleep(rng.between(0, REST_MAX_MS));
      const { tickets, cancelled } = await queueAndCancel(player, nodes, rng);
      assert(tickets > 0);
      cancels += cancelled;
      if (tickets > cancelled) {
        games[rowId(player.id)] = (games[rowId(player.id)] ?? 0) + tickets - cancelled;
      }
    }
  }
  const players = [];
  while (players.length < PLAYERS) {
    const some = await sandbox.players(PLAYERS / 10);
    await Promise.all(some.map((player) => standBy(player, nodes)));
    players.push(...some);
  }
  await Promise.all(players.map((player, index) => visit(player, new Rng(SEED, index))));

  assert.doesNotMatch(sandbox.cluster.log, /deadlock detected/);
  const played = await database.value(`select json_object_agg(player_id, count) from
    (select player_id, count(*) from appearances group by 1) a`);
  assert.deepEqual(played, games);
  const [found] = await database.rows(`select
    (select count(*) from engagements) as engaged,
    (select count(*) from matches m where live or status = 'ended'
       and seat_count <> (select count(distinct p) from unnest(players) p)) as malformed,
    (select count(*) from results a join results b using (player_id)
     where a.match_id < b.match_id and a.started_at < b.ended_at and b.started_at < a.ended_at) as overlaps,
    (select count(*) from matches where status = 'closed') as called_off,
    (select count(*) from matches where status = 'ended') as ended`);
  assert.deepEqual([found.engaged, found.malformed, found.overlaps], [0, 0, 0]);
  assert(cancels > 0 && found.called_off > 0 && found.ended > 0, JSON.stringify(found));
  t.diagnostic(`${cancels} cancels, ${found.called_off} checks called off, ${found.ended} games`);
});
