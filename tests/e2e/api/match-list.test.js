/** @file A player's list of matches shows what each match shows, and replays an ended one only once. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { rowId } from '../support/database.js';
import { giveHistory } from '../support/history.js';
import { Match } from '../support/match.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { DUELS, GAMES_OF_FOUR } from '../database/upgrade/games.js';

describe("a player's list of matches", () => {
  const sandbox = Sandbox.forSuite({ ...NO_TIMEOUTS, 'staked-formats': 'duel,teams,four' });

  const listOf = async (player) => (await player.pages('/v1/me/matches', 100)).flat();
  const eachOf = (player, items) =>
    Promise.all(items.map(({ id }) => player.read(`/v1/matches/${id}`)));

  it('shows every kind of match as its own route does, to each player and on each node', async () => {
    const players = await sandbox.players(4);
    for (const { terms, moves, out = [] } of [...DUELS, ...GAMES_OF_FOUR]) {
      const match = await Match.start(players.slice(0, terms.format ? 4 : 2), terms);
      for (const seat of out) {
        await match.retire(seat);
      }
      await match.play(...moves);
      await match.ended();
    }
    const alone = await Match.start([players[0]], { stake: 0, one_device: true, clock: '3m' });
    await alone.play('e2', 'e8');
    await alone.undo();
    await alone.resign(0);

    players[1].node = await sandbox.addNode();
    for (const player of [players[0], ...players]) {
      const items = await listOf(player);
      assert.deepEqual(items, await eachOf(player, items));
    }
    assert.equal((await listOf(players[0])).length, DUELS.length + GAMES_OF_FOUR.length + 1);
  });

  it('keeps the walls of a live game in fog from its opponent, and shows them after the end', async () => {
    const match = await sandbox.match({ stake: 0, mode: 'fog' });
    await match.play('a2h');
    const movesSeen = () =>
      Promise.all(match.seats.map(async (player) => (await listOf(player))[0].moves));
    assert.deepEqual(await movesSeen(), [['a2h'], ['?']]);
    await match.resign(0);
    assert.deepEqual(await movesSeen(), [['a2h'], ['a2h']]);
  });

  it('reads no event once it has been shown, and stores no name', async () => {
    const { database } = sandbox;
    const player = await sandbox.player();
    const { matches, opponents } = await giveHistory(database, player, 130);
    const first = await listOf(player);
    assert.deepEqual(
      first.map(({ id }) => id),
      matches.reverse(),
    );

    await database.run(`update players set username = null where id = ${rowId(opponents[0])}`);
    first.forEach(({ seats }) => (seats[1].username = '[closed]'));
    const moveEvents = (by) =>
      database.run(`set session_replication_role = replica;
                    update match_events set seq = seq + ${by}
                    where match_id >= ${rowId(matches.at(-1))} and kind = 'moved'`);
    await moveEvents(1000);
    const second = await listOf(player);
    await moveEvents(-1000);
    assert.deepEqual(second, first);
    const named = "select count(*) from match_summaries s where s::text ~ 'opponent_|player_\\d'";
    assert.equal(await database.value(named), 0);
  });
});
