/** @file Reading and changing what eligibility depends on. */
import assert from 'node:assert/strict';

import { rowId } from '../support/database.js';
import { Match } from '../support/match.js';
import { barricade } from '../support/program.js';
import { bodyOf, problemOf, reasonCodes } from '../support/rest.js';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** The body of a POST that must succeed. */
export const postOk = async (caller, target, body) => bodyOf(await caller.post(target, body));

export const accountOf = (player) => player.read('/v1/me/account');

/** Why a player may not play for a stake. */
export const reasonsOf = async (player, stake = 500) =>
  reasonCodes(await player.read(`/v1/eligibility?stake=${stake}`));

/** Why a player was refused a seat in a lobby, as they must be. */
export const refusedSeat = async (player, { id }, options) =>
  reasonCodes(
    problemOf(await player.post(`/v1/lobbies/${id}/join`, {}, options), 403, 'not_eligible'),
  );

/** Plays a match that `loser` resigns, and returns it. */
export async function lose(loser, winner, stake = 500) {
  const match = await Match.start([loser, winner], { stake });
  await match.resign(match.seats.indexOf(loser));
  return match;
}

/** Confirms a ready check that unseats `player`. Returns the code that each of `players` is told. */
export async function unseatedAtStart(id, players, player) {
  players.forEach(({ socket }) => socket.send({ type: 'ready', id }));
  return toldOfUnseating(players, player);
}

export async function toldOfUnseating(players, { id }) {
  const told = await Promise.all(players.map(({ socket }) => socket.next(['unseated', 'started'])));
  told.forEach((message) => assert.deepEqual([message.type, message.player_id], ['unseated', id]));
  return told.map(({ code }) => code);
}

/** Moves a player's breaks back in time, past the trigger that forbids it. */
export const ageBreaks = (database, { id }, interval) =>
  database.run(`set session_replication_role = replica;
                update players set excluded_until = excluded_until - interval '${interval}',
                                   cooling_until = cooling_until - interval '${interval}'
                where id = ${rowId(id)}`);

/** Asserts that `time` is `aheadMs` after some moment from `sinceMs` until now. */
export function assertAhead(time, aheadMs, sinceMs) {
  const fromMs = Date.parse(time) - aheadMs;
  assert(sinceMs <= fromMs && fromMs <= Date.now(), `${time} is not ${aheadMs} ms ahead`);
}

/** For books that a test wrote to itself: the audit must fail this one check, and no other. */
export function expectAuditFinding(database, check) {
  database.audit = async () => {
    const { stdout } = await barricade(['ledger', 'audit', '--database-url', database.url]);
    assert.deepEqual([...new Set(stdout.match(/(?<= \[)\w+(?=\]$)/gm))], [check], stdout);
  };
}
