/** @file Whatever makes a player ineligible ends their seat or ticket, with nobody confirming anything. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { HOUR_MS, postOk, toldOfUnseating } from './helpers.js';
import { deliver, revoked, SECRET, verify } from './provider.js';
import { addStaff } from './staff.js';
import { rowId } from '../support/database.js';
import { Match, seat } from '../support/match.js';
import { Player } from '../support/player.js';
import { bodyOf } from '../support/rest.js';
import { EVERY_FORMAT_STAKED, NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const coolOff = (player) => postOk(player, '/v1/me/cool-off', { days: 1 });
const ticketOf = async (player) => (await player.read('/v1/queue')).ticket;
const enterQueue = async (player, stake) => bodyOf(await player.post('/v1/queue', { stake }), 202);

describe('a player who becomes ineligible', () => {
  const sandbox = Sandbox.forSuite({
    ...NO_TIMEOUTS,
    ...EVERY_FORMAT_STAKED,
    'identity-secret': SECRET,
  });
  let ops, far;
  before(
    async () => ([ops, far] = await Promise.all([addStaff(sandbox, 'ops'), sandbox.addNode()])),
  );

  /** Waits until every seat and ticket has been judged at its account's present version. */
  const judged = () =>
    until('the rechecks', () =>
      sandbox.database.value(`select not exists (
        select from engagements e join account_versions v on v.id = player_id
        left join matches m on m.id = match_id
        where status is distinct from 'playing' and judged_version is distinct from v.version)`),
    );

  /** What the guest is told, what the host is, and the cause. */
  const CAUSES = {
    'a self-exclusion': [
      'self_excluded',
      'not_eligible',
      (guest) => postOk(guest, '/v1/me/self-exclusion', { months: 6 }),
    ],
    'a tighter limit': [
      'over_budget',
      'not_eligible',
      (guest) => postOk(guest, '/v1/me/budgets', { loss_day: 499 }),
    ],
    'a revoked verification': [
      'unverified',
      'not_eligible',
      (guest) => deliver(far, revoked(guest)),
    ],
    "the host's block": [
      'opponent_blocked',
      'opponent_blocked',
      (guest, host) => postOk(host, `/v1/players/${guest.id}/block`),
    ],
    'a link to the host': [
      'opponent_blocked',
      'opponent_blocked',
      (...both) => Promise.all(both.map((one) => verify(one, { person_id: both[0].id }))),
    ],
  };

  for (const [name, [code, shown, cause]] of Object.entries(CAUSES)) {
    it(`leaves a ready check after ${name}, and hears why on every socket`, async () => {
      const [host, guest, next] = await sandbox.players(3);
      const id = await seat([host, guest]);
      guest.node = far;
      const tab = await guest.connect();
      await cause(guest, host);
      assert.deepEqual(await toldOfUnseating([host, guest, { socket: tab }], guest), [
        shown,
        code,
        code,
      ]);

      await next.join({ id });
      await next.attach(id);
      await Promise.all([host, next].map(({ socket }) => socket.next('ready_check')));
      await Match.confirm(id, [host, next]);
      assert.equal(host.socket.all('unseated').length, 1);
    });
  }

  it('leaves an open lobby, where the others stay', async () => {
    const [host, guest, third] = await sandbox.players(3);
    const lobby = await host.host({ stake: 500, format: 'four' });
    await guest.join(lobby);
    await third.join(lobby);
    await third.attach(lobby.id);
    await coolOff(host);
    assert.deepEqual(await toldOfUnseating([third], host), ['not_eligible']);
    const { status, seats } = await third.read(`/v1/matches/${lobby.id}`);
    assert.deepEqual(
      [status, seats.map(({ player_id }) => player_id)],
      ['open', [guest.id, third.id]],
    );
  });

  it('loses their ticket in a ready check, and the opponent is back in the queue', async () => {
    const [one, other] = await sandbox.players(2);
    const socket = await other.connect();
    await Promise.all([one, other].map((player) => enterQueue(player, 321)));
    const { id } = await socket.next('paired');
    await coolOff(one);
    await socket.next('requeued', { id });
    assert.deepEqual([await ticketOf(one), (await ticketOf(other)).stake], [null, 321]);
  });

  it('loses an arena ticket, and is paused there', async () => {
    const { id } = await postOk(ops, '/v1/staff/arenas', {
      name: 'Arena',
      duration_ms: HOUR_MS,
      reason: 'Trying',
    });
    const player = await sandbox.player();
    const socket = await player.connect();
    await postOk(player, `/v1/arenas/${id}/join`);
    await until('a ticket', () => ticketOf(player));
    await coolOff(player);
    assert.equal((await socket.next('unqueued')).code, 'cooling_off');
    await socket.next('arena_paused', { id });
  });

  it('finishes a live match', async () => {
    const match = await sandbox.match();
    await coolOff(match.seats[0]);
    await judged();
    await match.play('e2');
    assert.equal((await match.resign(1)).settlement.fee, 80);
  });

  it('loses a seat with the last token, or with all at once even after signing in again', async () => {
    const [host, guest, seeker] = await sandbox.players(3);
    const second = await Player.signIn(far, guest.username);
    const id = await seat([host, guest]);
    await postOk(second, '/v1/sign-out');
    await judged();
    assert.equal(await guest.seatedAt(), id);
    await postOk(guest, '/v1/sign-out');
    assert.deepEqual(await toldOfUnseating([host], guest), ['not_eligible']);

    await enterQueue(seeker, 432);
    const lock = await sandbox.database.hold(
      `select from engagements where player_id = ${rowId(seeker.id)} for update`,
    );
    await postOk(seeker, '/v1/sign-out', { everywhere: true });
    const again = await Player.signIn(far, seeker.username);
    const socket = await again.connect();
    await lock.release();
    assert.equal((await socket.next('unqueued')).code, 'signed_out');
    await enterQueue(again, 432);
  });

  it('is everyone with a stake when staking is paused, however many they are', async () => {
    const [host, seeker, free] = await sandbox.players(3);
    const sockets = await Promise.all([host.connect(), seeker.connect()]);
    const lobby = await free.host({ stake: 0 });
    await Promise.all([host.host(), enterQueue(seeker, 543)]);
    await sandbox.database.run(`
      select issue_ticket(open_account(sha256(n::text::bytea), 'crowd_' || n, 1000), null, 600 + n,
                          'classic', 'duel', 'turn', 1000, null, null, 1)
      from generate_series(1, 150) n;
      update players set birth_date = '1990-01-01', region = 'US', terms_version = '1' where username like 'crowd%'`);
    const pause = (paused) => postOk(ops, '/v1/staff/staking', { paused, reason: 'Maintenance' });
    await judged();
    assert(
      (await sandbox.database.value('select count(*) from tickets where stake > 600')) === 150,
    );
    await pause(true);
    assert.equal((await sockets[0].next('unseated')).code, 'staking_paused');
    assert.equal((await sockets[1].next('unqueued')).code, 'staking_paused');
    await judged();
    assert.equal(await sandbox.database.value('select count(*) from tickets where stake > 600'), 0);
    assert.equal(await free.seatedAt(), lobby.id);
    await pause(false);
  });

  // Last, since it leaves the database unable to notify.
  it('loses a seat and a ticket though every notification is lost', async () => {
    const [host, guest, seeker] = await sandbox.players(3);
    await seat([host, guest]);
    await enterQueue(seeker, 555);
    await sandbox.database.run(`
      create or replace function prompt_recheck(player bigint) returns void language sql as '';
      create or replace function notify_lobby_changed(lobby matches) returns void language sql as '';
      create or replace function notify_players(players bigint[], message json) returns void language sql as ''`);
    host.socket.skipUnread();
    await Promise.all([guest, seeker].map(coolOff));
    assert.equal((await host.socket.next('lobby')).match.seats.length, 1);
    await until('the ticket to go', async () => !(await ticketOf(seeker)));
    assert.deepEqual(host.socket.all('unseated'), []);
  });
});
