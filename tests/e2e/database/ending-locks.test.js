/** @file Nothing that a player sends holds up the commit of an ending. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { rowId } from '../support/database.js';
import { giveHistory } from '../support/history.js';
import { DRAW_BY_REPETITION, Match, WIN_FOR_SEAT_0 } from '../support/match.js';
import { bodyOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

/** The statement behind each thing that a seated player can ask for, but a withdrawal that is paid. */
const everyAction = (player, other, match, before) => `
  select sandbox_sign_in(username, sha256(username::bytea), 1000, 0) from players where id = ${player};
  select accept_terms(${player}, '1'), set_budgets(${player}, '{"loss_day": 100000}'),
         set_block(${player}, ${other}, true), set_block(${player}, ${other}, false),
         take_break(${player}, 1, null), take_break(${player}, null, 6), close_account(${player}),
         request_withdrawal(${player}, 1000000, 1, 7, '{"*": 18}'), withdraw_ticket(${player}),
         enter_queue(${player}, 0, 0, 'classic', 'duel', 'turn', null, null),
         decline_rematch(${player}, ${before}), decline_rematch(${player}, ${match}),
         post_chat(${player}, ${match}, 'Hi'), set_mute(${player}, ${match}, true),
         report_chat(${player}, ${match}, ${other}, null),
         report_outside_help(${player}, ${match}, ${other}, null),
         pause_or_leave_arena(1, ${player}, 'left', 1), sign_out(${player}, 0),
         start_rush(null, ${player}, 1, 1000, 1, '{}'),
         commit_daily(null, ${player}, 0, current_date, '', 0, false, 0, 0);
  select change_seating(json_build_array(json_build_object('lobby', m, 'player', ${player})))
  from matches m where id = ${match}`;

describe('an ending', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);

  async function attachAll(id, players) {
    for (const player of players) {
      await player.attach(id);
    }
    await Promise.all(players.map(({ socket }) => socket.next('ready_check')));
    return Match.confirm(id, players);
  }

  const ORIGINS = {
    async 'the queue'() {
      const players = await sandbox.players(2);
      const sockets = await Promise.all(players.map((player) => player.connect()));
      for (const player of players) {
        await player.post('/v1/queue', { stake: 500 });
      }
      return { match: await attachAll((await sockets[0].next('paired')).id, players) };
    },
    async 'a rematch'() {
      const before = await sandbox.match({ stake: 500 });
      await before.resign(0);
      let lobby;
      for (const player of before.players) {
        lobby = bodyOf(await player.post(`/v1/matches/${before.id}/rematch`));
      }
      return { before, match: await attachAll(lobby.id, before.players) };
    },
  };

  for (const [origin, start] of Object.entries(ORIGINS)) {
    for (const [outcome, moves] of Object.entries({
      win: WIN_FOR_SEAT_0,
      draw: DRAW_BY_REPETITION,
    })) {
      it(`commits a ${outcome} from ${origin} while both hold every lock that they can`, async () => {
        const { match, before = match } = await start();
        const [first, second, id, beforeId] = [...match.seats, match, before].map(({ id }) =>
          rowId(id),
        );
        const lock = await sandbox.database.hold(`
          ${everyAction(first, second, id, beforeId)}; ${everyAction(second, first, id, beforeId)};
          ${outcome === 'win' ? `select request_withdrawal(${second}, 1, 1, 7, '{"*": 18}')` : ''}`);
        try {
          await match.play(...moves);
          assert.equal((await match.ended()).result.outcome, outcome);
        } finally {
          await lock.release();
        }
      });
    }
  }

  it("takes its place in line for a payee's wallet, and so gets it between two withdrawals", async () => {
    const { database } = sandbox;
    const match = await sandbox.match({ stake: 500 });
    // However slow this machine is, the wait must last until the test has seen it.
    const patience = (ms) => database.run(`alter function await_wallets set lock_timeout = ${ms}`);
    await patience(30_000);
    const withdrawal = `select request_withdrawal(${rowId(match.seats[0].id)}, 1, 1, 7, '{"*": 18}')`;
    const first = await database.hold(withdrawal);
    const ended = match.resign(1);
    await database.blocked('commit_batch');
    const second = database.hold(withdrawal);
    await database.blocked('request_withdrawal');
    await first.release();
    await ended;
    await (await second).release();
    await patience(20);
  });

  it('is never turned away while its loser, after 2,000 games, keeps setting budgets', async () => {
    const { database } = sandbox;
    const players = await sandbox.players(2);
    await giveHistory(database, players[1], 2000);
    const match = await Match.start(players, { stake: 500 });

    let [replies, asking] = [0, true];
    const askers = Array.from({ length: 6 }, async () => {
      for (; asking; replies++) {
        bodyOf(await players[1].post('/v1/me/budgets', { loss_month: 1e9 }));
      }
    });
    await until('the requests to flow', () => replies >= 12);
    await match.resign(match.seats.indexOf(players[1]));
    asking = false;
    await Promise.all(askers);
    // An ending that finds a row locked is kept there.
    const kept = `select count(*) from decided_endings where match_id = ${rowId(match.id)}`;
    assert.equal(await database.value(kept), 0);
  });
});
