/**
 * @file Two days on a real-money server, which leave something of every kind in its database.
 * The database's clock is set, so that the first day can be closed and no run meets a midnight.
 */
import assert from 'node:assert/strict';

import { verify } from '../../accounts/provider.js';
import { addStaff } from '../../accounts/staff.js';
import { postOk, HOUR_MS, lose } from '../../accounts/helpers.js';
import { SHORT_LEASE } from '../../faults/helpers.js';
import { chargeback, failed, paid } from '../../payments/events.js';
import { withdraw } from '../../payments/real-money-sandbox.js';
import { rightMove, insertPuzzles, wrongMove } from '../../social/known-puzzles.js';
import { sealed, succeed } from '../../books/chain.js';
import { bodyOf } from '../../support/rest.js';
import { until } from '../../support/wait.js';
import * as games from './games.js';
import { SETTINGS } from './settings.js';

const FIRST_DAY = '2026-10-14';
const FIRST_START = new Date(`${FIRST_DAY}T23:30:00Z`);
const SECOND_START = new Date(FIRST_START.getTime() + HOUR_MS);

const NAMES = 'ada bob cat dan eve fay gus hal ivy jon kim lee'.split(' ');
const FUNDS = 20_000;

/** Opens a RealMoneySandbox on the first day, on the file's shared cluster. */
export const openOnFirstDay = (sandbox) => sandbox.openAt(FIRST_START, SETTINGS);

async function signUp(sandbox, username) {
  const player = await sandbox.issuer.player(sandbox.node, { username });
  await postOk(player, '/v1/me/terms', { version: '1' });
  await verify(player, { person_id: `person_${username}` });
  player.funding = await sandbox.deposit(player, FUNDS);
  return [username, player];
}

async function hireStaff(sandbox) {
  return {
    finance: sandbox.finance,
    approver: sandbox.approver,
    support: await addStaff(sandbox, 'support'),
    auditor: await addStaff(sandbox, 'auditor'),
    ops: await addStaff(sandbox, 'ops'),
    secondOps: await addStaff(sandbox, 'ops'),
  };
}

async function solve(player, path) {
  let state = await postOk(player, `${path}/moves`, wrongMove((await player.read(path)).puzzle));
  do {
    state = await postOk(player, `${path}/moves`, rightMove(state.puzzle));
  } while (state.verdict === 'right');
  assert.equal(state.verdict, 'solved');
}

class Journey {
  matches = [];
  arenas = [];

  constructor(sandbox, players, staff) {
    Object.assign(this, { sandbox, players, staff });
  }

  async keep(playing) {
    const match = await playing;
    this.matches.push(match);
    return match;
  }

  async arena(name, duration_ms, players) {
    const plan = { name, duration_ms, clock: '5m', reason: 'Weekly' };
    const arena = await postOk(this.staff.ops, '/v1/staff/arenas', plan);
    this.arenas.push(arena.id);
    await this.keep(games.inArena(players, arena));
  }

  async firstDay() {
    const { sandbox } = this;
    const { ada, bob, cat, dan, eve, fay } = this.players;
    await postOk(ada, '/v1/me/budgets', { loss_day: 9000, loss_week: 12_000, stake: 2000 });
    await postOk(bob, '/v1/me/budgets', { deposit_week: FUNDS + 1000, loss_month: 15_000 });
    await Promise.all([
      this.keep(games.scripted([ada, bob], games.DUELS[0])),
      this.arena('Late arena', HOUR_MS / 4, [cat, dan]),
      solve(eve, '/v1/puzzles/daily'),
    ]);
    await this.keep(games.timedOut(sandbox, [eve, fay]));
    await sandbox.node.restart(SHORT_LEASE);
    await this.keep(games.crashed(sandbox, [ada, cat]));
  }

  async nextDay() {
    const { node, cluster, database } = this.sandbox;
    await sealed(database);
    await node.stop();
    await cluster.restartAt(SECOND_START);
    await node.start({ 'lease-ms': SETTINGS['lease-ms'] });
    const close = ['--through', FIRST_DAY, '--reason', 'First day', '--database-url', database.url];
    await succeed('ledger', 'close', ...close, '--override', 'No statement yet');
    await until('the first arena to finish', async () => {
      const { arena } = await this.staff.ops.read(`/v1/staff/arenas/${this.arenas[0]}`);
      return arena.status === 'finished';
    });
  }

  async inSequence(players, scripts) {
    for (const game of scripts) {
      await this.keep(games.scripted(players, game));
    }
  }

  async chatAndReports() {
    const { cat, dan } = this.players;
    const { support, ops, secondOps } = this.staff;
    const queued = await this.keep(games.fromTheQueue([cat, dan]));
    const path = `/v1/matches/${queued.id}`;
    await postOk(dan, `${path}/chat`, { text: 'Good game, «cat» 🙂' });
    await postOk(cat, `${path}/chat`, { text: 'You "cheat"' });
    await postOk(dan, `${path}/chat/report`, { player_id: cat.id, note: 'Rude' });
    await postOk(cat, `${path}/chat/report`, { player_id: dan.id });
    await postOk(dan, `${path}/chat/mute`);
    await postOk(cat, `${path}/suspicions`, { player_id: dan.id, note: 'Too good' });
    const { items } = await support.read('/v1/staff/chat-reports');
    const silence = { action: 'silence', days: 3, reason: 'Insults' };
    await postOk(support, `/v1/staff/chat-reports/${items[0].id}/decision`, silence);

    const rematch = await this.keep(games.rematchOf(queued));
    await postOk(cat, `/v1/matches/${rematch.id}/rematch`);
    await postOk(dan, `/v1/matches/${rematch.id}/rematch/decline`);
    await until('the rematch to be off', async () => (await cat.seatedAt()) === null);
    await this.keep(games.voided([cat, dan], ops, secondOps));
  }

  /** The withdrawal raises the flag, which then holds it. */
  async flagged() {
    const { ivy, jon } = this.players;
    for (const stake of [100, 200, 300]) {
      await this.keep(lose(ivy, jon, stake));
    }
    const { holds } = await this.sandbox.order(await withdraw(jon, 400));
    assert(holds.includes('flagged'));
    const [flag] = (await this.staff.support.read(`/v1/staff/flags?player_id=${jon.id}`)).items;
    const decision = { confirmed: true, reason: 'Three in a row' };
    await postOk(this.staff.support, `/v1/staff/flags/${flag.id}/decision`, decision);
  }

  async alone() {
    const { kim, lee, eve } = this.players;
    await this.keep(games.againstTheComputer(kim));
    await this.keep(games.onOneDevice(lee));
    await solve(eve, '/v1/puzzles/daily');
    bodyOf(await kim.post('/v1/puzzles/rush'), 201);
    await solve(kim, '/v1/puzzles/rush');
    await postOk(kim, '/v1/puzzles/rush/resign');
    await this.arena('Night arena', 2 * HOUR_MS, [kim, lee]);
  }

  async sentWithdrawal(player, amount) {
    const order = await withdraw(player, amount);
    bodyOf(await this.sandbox.decideWithdrawal(order, true));
    await this.sandbox.sent(order);
    return order;
  }

  async payments() {
    const { sandbox } = this;
    const { ada, bob, cat, dan, ivy, lee } = this.players;
    await sandbox.deposit(bob, 600);
    await sandbox.deposit(bob, 5000, 'suspense');
    const refund = await sandbox.refund(await sandbox.deposit({ id: 'p_999999' }, 750, 'suspense'));
    assert.equal(await sandbox.deliver(paid(refund)), 'paid');

    assert.equal(await sandbox.deliver(paid(await this.sentWithdrawal(ada, 1200))), 'paid');
    assert.equal(await sandbox.deliver(failed(await this.sentWithdrawal(bob, 800))), 'failed');
    await this.sentWithdrawal(cat, 900);
    bodyOf(await sandbox.decideWithdrawal(await withdraw(dan, 350), false));
    // The player has lost some of the deposit, so the rest is owed.
    assert.equal(await sandbox.deliver(chargeback(ivy.funding)), 'booked');

    const transfer = { kind: 'transfer', debit: 'house', amount: 125 };
    await sandbox.postByHand({ ...transfer, credit: 'wallet', player_id: lee.id });
    const [lost] = await sandbox.database.rows(`
      select player_public_id(player_id) as player_id, match_public_id(match_id) as match_id
      from results where net <= -50 order by 2, 1 limit 1`);
    await sandbox.postByHand({ kind: 'goodwill', amount: 50, ...lost });
    bodyOf(await sandbox.propose({ ...transfer, credit: 'cash' }));

    const repeat = { caller: 'lee', target: '/v1/withdrawals', body: { amount: 222 }, key: 'once' };
    const reply = bodyOf(await lee.post(repeat.target, repeat.body, { key: repeat.key }));
    this.repeat = { ...repeat, reply };
  }

  async safeguards() {
    const { ada, ivy, jon, kim } = this.players;
    await postOk(ada, '/v1/me/budgets', { loss_week: 18_000 });
    await postOk(ada, `/v1/players/${ivy.id}/block`);
    await postOk(kim, `/v1/players/${ada.id}/block`);
    await postOk(jon, '/v1/me/cool-off', { days: 7 });
    await postOk(ivy, '/v1/me/self-exclusion', { months: 6 });
  }

  /** Stops the node in mid-game, and notes the clocks as the players last saw them. */
  async stopInPlay() {
    const { ada, bob, cat, dan, eve, fay, gus, hal } = this.players;
    const { node, database } = this.sandbox;
    const { id } = await cat.host({ stake: 275 });
    await cat.attach(id);
    const payouts = [{ seat: 0, amount: 506 }];
    this.lobby = { id, host: 'cat', guest: 'kim', settlement: { pot: 550, fee: 44, payouts } };
    await games.takeTicket(dan, { stake: 125, clock: '3m' });
    const live = [
      [games.LIVE_DUEL, await games.leftLive([ada, bob], games.LIVE_DUEL)],
      [games.LIVE_FOUR, await games.leftLive([eve, fay, gus, hal], games.LIVE_FOUR)],
    ];
    await sealed(database);
    await node.stop();

    this.live = [];
    for (const [{ terms, moves, stopAt, settlement, out = [] }, match] of live) {
      const { socket } = match.mover;
      const paused = await socket.next('paused');
      const banks = new Map(socket.all('moved').map(({ seat, bank_ms }) => [seat, bank_ms]));
      const turn = match.seats.indexOf(match.mover);
      const usedMs = socket.all('moved').at(-1).remaining_ms - paused.remaining_ms;
      assert(usedMs > 0);
      banks.set(turn, banks.get(turn) - usedMs);
      this.live.push({
        id: match.id,
        stake: terms.stake,
        seats: match.seats.map(({ username }) => username),
        out,
        turn,
        remaining_ms: paused.remaining_ms,
        banks_ms: Object.fromEntries(banks),
        moves,
        ply: stopAt,
        settlement,
      });
    }
  }

  /** All that a later reader needs, as plain data. */
  record() {
    const each = (callers, pick) =>
      Object.fromEntries(Object.entries(callers).map(([name, one]) => [name, pick(one)]));
    return {
      players: each(this.players, ({ id, token }) => ({ id, token })),
      staff: each(this.staff, ({ name, token }) => ({ name, token })),
      ended: this.matches.map(({ id, players }) => ({
        id,
        players: players.map(({ username }) => username),
      })),
      live: this.live,
      lobby: this.lobby,
      arenas: this.arenas,
      repeat: this.repeat,
    };
  }
}

/** Runs the journey on a sandbox from `openOnFirstDay`, and leaves its node stopped. */
export async function runJourney(sandbox) {
  const { database } = sandbox;
  const shelves = await database.rows('select shelf, size from puzzle_shelves');
  await insertPuzzles(database);
  const players = [];
  for (const name of NAMES) {
    players.push(await signUp(sandbox, name));
  }
  const journey = new Journey(sandbox, Object.fromEntries(players), await hireStaff(sandbox));
  const { ada, bob, eve, fay, gus, hal } = journey.players;

  await journey.firstDay();
  await journey.nextDay();
  await Promise.all([
    journey.inSequence([ada, bob], games.DUELS),
    journey.inSequence([eve, fay, gus, hal], games.GAMES_OF_FOUR),
    journey.chatAndReports(),
    journey.flagged(),
    journey.alone(),
  ]);
  await journey.payments();
  await journey.safeguards();
  await journey.stopInPlay();

  // `insertPuzzles` set the sizes to 0, which an operator's database would not have.
  const sizes = shelves.map(({ shelf, size }) => `(${shelf}, ${size})`);
  await database.run(`update puzzle_shelves p set size = s.size
                      from (values ${sizes}) s (shelf, size) where p.shelf = s.shelf`);
  return journey.record();
}
