/** @file What the fault tests share: settings, and players who carry on through a pause. */
import assert from 'node:assert/strict';

import { rowId } from '../support/database.js';
import { WIN_FOR_SEAT_0 } from '../support/match.js';
import { Socket } from '../support/socket.js';
import { sleep, until } from '../support/wait.js';

export const SHORT_LEASE = { 'lease-ms': 2000 };
/** These two restore a default that the other tests turn off. */
export const NOTICE_STALLS = { 'stall-ms': null };
export const NOTICE_SILENCE = { 'database-silence-ms': null };
export const DEFAULTS = { ...NOTICE_STALLS, ...NOTICE_SILENCE, 'rtt-max-ms': null };

/** Each seat's `[available, in_play]` when the stake is 500. */
export const SEAT_0_PAID = [
  [10_420, 0],
  [9500, 0],
];
export const SEAT_1_PAID = [...SEAT_0_PAID].reverse();
export const REFUNDED = [
  [10_000, 0],
  [10_000, 0],
];

/** A node does not start while the database is away, so this tries again as a supervisor would. */
export function startWithRetry(node, changes) {
  const refused = (error) => assert.equal(node.child.ending?.code, 1, error.message);
  return until('a node to start', () => node.start(changes).catch(refused));
}

/** Freezes a node or a cluster. */
export async function freeze(victim, forMs) {
  victim.signal('SIGSTOP');
  await sleep(forMs);
  victim.signal('SIGCONT');
}

/** Attaches at `url`, follows redirects, and returns the match. The socket becomes the player's. */
export async function attachAt(player, id, url) {
  const socket = await Socket.open(url, { from: player.from });
  player.node.sockets.push(socket);
  socket.send({ type: 'auth', token: player.token });
  await socket.next('welcome');
  socket.send({ type: 'attach', id });
  const answer = await socket.next(['state', 'redirect']);
  if (answer.type === 'redirect') {
    await socket.close();
    return attachAt(player, id, answer.socket_url);
  }
  player.socket = socket;
  return answer.match;
}

/** Sends the players, and their REST calls, to `node`. Returns the match as the first finds it. */
export async function comeBack({ id, seats }, node, players = seats) {
  seats.forEach((player) => (player.node = node));
  const [first] = await Promise.all(players.map((player) => attachAt(player, id, node.socketUrl)));
  return first;
}

/** Like `Match.play`, but tries a move again for as long as the match is paused. */
export async function playOn(match, ...moves) {
  for (const move of moves) {
    await until(`${move} to be accepted`, async () => {
      match.send(move);
      const answer = await match.mover.socket.next(['moved', 'error'], { ply: match.ply });
      assert(answer.type === 'moved' || answer.code === 'not_playing', answer.code);
      return answer.type === 'moved';
    });
    match.ply++;
  }
}

/** Plays the next moves of the game that seat 0 wins. */
export function advance(match, count = 1) {
  return playOn(match, ...WIN_FOR_SEAT_0.slice(match.ply, match.ply + count));
}

/** Plays that game to its end, and asserts that every move and cent is where it belongs. */
export async function playOut(match) {
  await advance(match, WIN_FOR_SEAT_0.length);
  const { result } = await match.ended();
  assert.deepEqual(result, { outcome: 'win', reason: 'goal', winners: [0] });
  await ready(match.seats[0].node);
  assert.deepEqual((await match.read()).moves, WIN_FOR_SEAT_0);
  assert.deepEqual(await match.money(), SEAT_0_PAID);
  for (const { socket } of match.seats) {
    const seqs = socket.events().map(({ seq }) => seq);
    assert.deepEqual(
      seqs,
      seqs.map((_, index) => seqs[0] + index),
      'Each event comes once, in order',
    );
  }
}

/** Waits until /readyz answers with `status`. */
export function ready(node, status = 200) {
  const answers = async () => (await node.request('GET', '/readyz')).status === status;
  return until(`${status} from /readyz`, answers);
}

export function storedEvents(database, { id }) {
  return database.rows(`select * from match_events where match_id = ${rowId(id)} order by seq`);
}

/** Why the match has paused so far. */
export async function pauseCauses(database, match) {
  return (await storedEvents(database, match)).flatMap(({ cause }) => cause ?? []);
}

export async function ownership(database, { id }) {
  return (await database.rows(`select owner, epoch from matches where id = ${rowId(id)}`))[0];
}

/** Waits until the lobby or match has an owner again, in an epoch after `epoch`. */
export function adopted(database, match, epoch = 1) {
  return until(`the adoption of ${match.id}`, async () => {
    const now = await ownership(database, match);
    return now.epoch > epoch && now.owner !== null;
  });
}
