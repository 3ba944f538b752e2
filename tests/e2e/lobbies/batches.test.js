/** @file Opens, joins and leaves that come together commit together, and none fails another. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { rowId } from '../support/database.js';
import { Match, seat } from '../support/match.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';
import { now, sleepUntil, until } from '../support/wait.js';

const join = (player, { id }, options) => player.post(`/v1/lobbies/${id}/join`, {}, options);

describe('seating in batches', () => {
  const sandbox = Sandbox.forSuite({ ...NO_TIMEOUTS, 'commit-window-ms': 100 });
  const open = async (count) => Promise.all((await sandbox.players(count)).map((p) => p.host()));
  const ids = (lobbies) => lobbies.map(({ id }) => rowId(id)).join();

  it('takes fewer transactions than changes, each with its own remembered reply', async () => {
    await until('a transaction that holds several changes', async () => {
      const [lobbies, guests] = [await open(6), await sandbox.players(6)];
      const joinAll = () => Promise.all(guests.map((p, i) => join(p, lobbies[i], { key: 'join' })));
      const joined = (await joinAll()).map((reply) => bodyOf(reply));
      assert.deepEqual(
        joined.map(({ id, seats }) => [id, seats[1].player_id]),
        lobbies.map(({ id }, i) => [id, guests[i].id]),
      );
      assert.deepEqual(
        (await joinAll()).map((reply) => bodyOf(reply)),
        joined,
      );
      const seats = await Promise.all(guests.map((guest) => guest.seatedAt()));
      assert.deepEqual(
        seats,
        lobbies.map(({ id }) => id),
      );
      return sandbox.database.value(
        `select count(distinct since) < 6 from engagements where player_id in (${ids(guests)})`,
      );
    });
  });

  it('refuses only the losers of a race for one seat', async () => {
    const [[contested, ...others], guests] = [await open(4), await sandbox.players(7)];
    const replies = await Promise.all(guests.map((p, i) => join(p, others[i] ?? contested)));
    replies.splice(0, 3).forEach((reply) => bodyOf(reply));
    const [winner, ...losers] = replies.sort((a, b) => a.status - b.status);
    bodyOf(winner);
    losers.forEach((loser) => problemOf(loser, 409, 'lobby_full'));
  });

  it('holds nobody up for a lobby that is locked', async () => {
    const [lobbies, guests] = [await open(6), await sandbox.players(6)];
    const lock = await sandbox.database.hold(
      `select from matches where id = ${rowId(lobbies[3].id)} for update`,
    );
    const replies = guests.map((guest, i) => join(guest, lobbies[i]));
    const [stuck] = replies.splice(3, 1);
    (await Promise.all(replies)).forEach((reply) => bodyOf(reply));
    await lock.release();
    assert.equal(bodyOf(await stuck).status, 'readying');
  });

  it('nor for a paired lobby that cannot close yet', async () => {
    const [lobbies, guests, pair] = [
      await open(4),
      await sandbox.players(4),
      await sandbox.players(2),
    ];
    const sockets = await Promise.all(pair.map((player) => player.connect()));
    await Promise.all(pair.map((player) => player.post('/v1/queue', { stake: 500 })));
    const paired = await sockets[0].next('paired');
    const lock = await sandbox.database.hold(
      `select from engagements where player_id = ${rowId(pair[1].id)} for update`,
    );
    const joins = guests.map((guest, i) => join(guest, lobbies[i]));
    const leaving = pair[0].leave(paired);
    (await Promise.all(joins)).forEach((reply) => bodyOf(reply));
    await lock.release();
    assert.equal((await leaving).status, 'closed');
  });
});

it("a `ready` in time counts, though it waits behind a stranger's request", async (t) => {
  const readyMs = 8000;
  const sandbox = await Sandbox.start(t, { ...NO_TIMEOUTS, 'ready-ms': readyMs });
  const [stranger, ...players] = await sandbox.players(3);
  const socket = await stranger.connect();
  const id = await seat(players);
  const deadline = now() + readyMs;
  const lock = await sandbox.database.hold('lock match_events');
  socket.send({ type: 'attach', id });
  await sandbox.database.blocked('load_matches');
  const starting = Match.confirm(id, players);
  await sleepUntil(deadline + 1000);
  await lock.release();
  await starting;
  assert.equal(await sandbox.database.value('select count(*) from unseatings'), 0);
});
