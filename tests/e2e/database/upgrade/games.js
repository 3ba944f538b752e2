/** @file The games of the journey. Each takes players who are free, and returns the match. */
import assert from 'node:assert/strict';

import { postOk } from '../../accounts/helpers.js';
import { advance, comeBack, pauseCauses } from '../../faults/helpers.js';
import { bodyOf } from '../../support/rest.js';
import { DRAW_BY_REPETITION, inTurn, Match, WIN_FOR_SEAT_0 } from '../../support/match.js';
import { awaitTurn, step } from '../../support/play-computer.js';
import { until } from '../../support/wait.js';

const UP = 'e2 e3 e4 e5 e6 e7 e8 e9';

/** Five moves each, after which giving up raises no flag. */
const OPENING = inTurn('d1 c1 b1 a1 a2', 'd9 c9 b9 a9 a8');

/** `out` resign at once, and the others play the `moves`. */
export const DUELS = [
  { terms: { stake: 500, clock: '3m' }, moves: WIN_FOR_SEAT_0 },
  { terms: { stake: 300 }, moves: DRAW_BY_REPETITION, reason: 'repetition' },
  { terms: { stake: 25, mode: 'center' }, moves: inTurn('e2 a1h e3 e4 e5', 'e8 h8v e7 e6') },
  {
    terms: { stake: 0, mode: 'flag', clock: '5m' },
    moves: inTurn(`${UP} e8 e7 e6 e5 e4 e3 e2 e1`, 'd9 d8 d7 d6 d5 d4 d3 d2 d1 d2 d3 d4 d5 d6 d7'),
  },
  {
    terms: { stake: 199, mode: 'fog' },
    moves: inTurn(`a8h d1 e1 ${UP}`, 'a1h f9 f8 f7 f6 f5 f4 f3 f2 g2'),
  },
  {
    terms: { stake: 450, mode: 'hammer', private: true },
    moves: inTurn('e2 xe2h e3 e4 e5 e6 e7 e8 e9', 'e2h a1h d9 d8 d7 d6 d5 d4'),
  },
  {
    terms: { stake: 1000, mode: 'shifting' },
    moves: inTurn(`a1h a1h>a5v a5v>a5h ${UP}`, 'd9 d8 d7 d6 d5 d4 d3 d2 c2 b2'),
  },
];

export const GAMES_OF_FOUR = [
  {
    terms: { stake: 333, format: 'teams', mode: 'center', clock: '5m' },
    moves: inTurn('e2 e3 e4 e5', 'a4 a3 a2', 'd9 c9 b9', 'i4 i3 i2'),
  },
  {
    terms: { stake: 333, format: 'four' },
    out: [1],
    moves: inTurn('e2 e1 e2 e1', 'e8 e9 e8 e9', 'h5 i5 h5 i5'),
    reason: 'repetition',
  },
  {
    terms: { stake: 0, format: 'four', mode: 'center' },
    out: [3],
    moves: inTurn('e2 e3 e4 e5', 'a4 a3 a2', 'd9 c9 b9'),
  },
];

/** These stop after `stopAt` moves. Their `settlement` is for whoever plays the rest. */
export const LIVE_DUEL = {
  terms: { stake: 700, clock: '10m' },
  moves: WIN_FOR_SEAT_0,
  stopAt: 5,
  settlement: { pot: 1400, fee: 112, payouts: [{ seat: 0, amount: 1288 }] },
};
export const LIVE_FOUR = {
  terms: { stake: 333, format: 'four', mode: 'fog', clock: '10m' },
  out: [0, 3],
  moves: inTurn('a1h b5 c5 d5 e5 f5 g5 h5 i5', 'h8h e8 e7 d7 c7 b7 a7 a8'),
  stopAt: 3,
  settlement: { pot: 1332, fee: 106, payouts: [{ seat: 1, amount: 1226 }] },
};

const assertReason = ({ result }, reason) => assert.equal(result.reason, reason);

/** Each move takes a little time, so that no bank stays whole. */
async function playSlowly(match, moves) {
  for (const move of moves) {
    const { remaining_ms } = await match.read();
    await until('the clock to run', async () => (await match.read()).remaining_ms < remaining_ms);
    await match.play(move);
  }
}

async function begin(players, { terms, out = [] }) {
  const match = await Match.start(players, terms);
  for (const seat of out) {
    await match.retire(seat);
  }
  return match;
}

export async function scripted(players, game) {
  const match = await begin(players, game);
  await match.play(...game.moves);
  assertReason(await match.ended(), game.reason ?? 'goal');
  return match;
}

export async function leftLive(players, game) {
  const match = await begin(players, game);
  await playSlowly(match, game.moves.slice(0, game.stopAt));
  return match;
}

async function resignLate(match, loser) {
  await match.play(...OPENING);
  assertReason(await match.resign(match.seats.indexOf(loser)), 'resigned');
  return match;
}

/** On a node of its own, since a match keeps the turn time of the node that opened it. */
export async function timedOut(sandbox, players) {
  const hurried = await sandbox.addNode({ 'turn-ms': 200 });
  players.forEach((player) => (player.node = hurried));
  const match = await Match.start(players, { stake: 250 });
  assertReason(await match.ended(), 'timeout');
  players.forEach((player) => (player.node = sandbox.node));
  await hurried.stop();
  return match;
}

export async function crashed({ node, database }, players) {
  const match = await Match.start(players, { stake: 600, clock: '10m' });
  await advance(match, 4);
  await node.kill();
  await node.start();
  await comeBack(match, node);
  await advance(match, WIN_FOR_SEAT_0.length);
  assertReason(await match.ended(), 'goal');
  assert((await pauseCauses(database, match)).includes('crash'));
  return match;
}

export async function voided(players, proposer, approver) {
  const match = await Match.start(players, { stake: 400 });
  await match.play('e2', 'e8');
  const { id } = await postOk(proposer, `/v1/staff/matches/${match.id}/void`, { reason: 'Stuck' });
  await postOk(approver, `/v1/staff/interventions/${id}/decision`, {
    approved: true,
    reason: 'Yes',
  });
  assertReason(await match.ended(), 'operator');
  return match;
}

export async function againstTheComputer(player) {
  const match = await Match.start([player], { stake: 0, computers: [1], seat: 0 });
  const round = async () => {
    await step(player, match.id);
    await awaitTurn(player, match.id, 0);
  };
  await round();
  await round();
  assert.equal((await match.undo()).ply, 2);
  await round();
  assertReason(await match.resign(0), 'resigned');
  return match;
}

export async function onOneDevice(player) {
  const match = await Match.start([player], { stake: 0, one_device: true, clock: '3m' });
  await match.play('e2', 'a1h', 'e3');
  await match.undo();
  await match.undo();
  await match.play(...WIN_FOR_SEAT_0.slice(1));
  assertReason(await match.ended(), 'goal');
  return match;
}

async function confirm(id, players) {
  for (const player of players) {
    await player.attach(id);
  }
  await Promise.all(players.map(({ socket }) => socket.next('ready_check', { id })));
  return Match.confirm(id, players);
}

/** Starts the match that the server pairs the players for, after each has called `enter`. */
async function paired(players, enter) {
  const sockets = await Promise.all(players.map((player) => player.connect()));
  for (const player of players) {
    await enter(player);
  }
  const [{ id }] = await Promise.all(sockets.map((socket) => socket.next('paired')));
  return confirm(id, players);
}

export const takeTicket = async (player, terms) =>
  bodyOf(await player.post('/v1/queue', terms), 202);

export async function fromTheQueue(players) {
  const match = await paired(players, (player) => takeTicket(player, { stake: 150 }));
  return resignLate(match, players[0]);
}

export async function rematchOf({ id, players }) {
  let lobby;
  for (const player of players) {
    lobby = await postOk(player, `/v1/matches/${id}/rematch`);
  }
  return resignLate(await confirm(lobby.id, players), players[1]);
}

export async function inArena(players, { id }) {
  const path = `/v1/arenas/${id}`;
  const match = await paired(players, (player) => postOk(player, `${path}/join`));
  // Before the end, or they would be paired again.
  await Promise.all(players.map((player) => postOk(player, `${path}/pause`)));
  await resignLate(match, players[1]);
  await until('the score', async () => (await players[0].read(path)).standings.items[0].score > 0);
  return match;
}
