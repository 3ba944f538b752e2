/**
 * @file Faults that other game servers have shipped. Each test brings the situation about, mostly
 * by holding a lock in PostgreSQL so that the server has to wait at the worst moment.
 */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { rowId } from '../support/database.js';
import { Match, seat, WIN_FOR_SEAT_0 } from '../support/match.js';
import { bodyOf, problemOf, reasonCodes } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { now, sleep, sleepUntil, until } from '../support/wait.js';

const LIMIT_MS = 3000;
const WELL_PAST_MS = LIMIT_MS + 500;
const MOST = Number.MAX_SAFE_INTEGER;

const join = (player, { id }) => player.post(`/v1/lobbies/${id}/join`);

/** Makes calls that all decide on the same snapshot before any of them can commit. */
async function race({ database }, calls) {
  const lock = await database.hold('lock engagements in exclusive mode');
  const replies = Promise.all(calls.map((call) => call()));
  await database.blocked('change_seating', calls.length);
  await lock.release();
  const [winner, ...losers] = (await replies).sort((a, b) => a.status - b.status);
  assert(winner.status < 300, winner.text);
  return { winner: winner.body, losers };
}

describe('seats', () => {
  it('simultaneous joins do not overfill a lobby', async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    const node = await sandbox.addNode();
    const lobby = await (await sandbox.player()).host();
    const guests = [...(await sandbox.players(3)), ...(await sandbox.players(3, { node }))];

    const { winner, losers } = await race(
      sandbox,
      guests.map((guest) => () => join(guest, lobby)),
    );
    losers.forEach((reply) => problemOf(reply, 409, 'lobby_full'));
    assert.deepEqual((await guests[0].read(`/v1/matches/${lobby.id}`)).seats, winner.seats);
    assert.equal(await sandbox.database.value('select count(*) from engagements'), 2);
  });

  it('one account does not start two games at once', async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    const [player, ...hosts] = await sandbox.players(5);
    const twin = await sandbox.player({ username: player.username, node: await sandbox.addNode() });
    // A node runs two writes of one account at a time.
    const third = await sandbox.player({
      username: player.username,
      node: await sandbox.addNode(),
    });
    const lobbies = await Promise.all(hosts.map((host) => host.host({ stake: 10_000 })));

    const { winner, losers } = await race(sandbox, [
      ...lobbies.map((lobby, index) => () => join(index % 2 ? player : twin, lobby)),
      ...[0, 1].map(() => () => third.post('/v1/lobbies', { stake: 10_000 })),
    ]);
    for (const reply of losers) {
      assert.deepEqual(reasonCodes(problemOf(reply, 403, 'not_eligible')), ['already_seated']);
    }
    const seats = `select array_agg(id) from matches where ${rowId(player.id)} = any (players)`;
    assert.deepEqual(await sandbox.database.value(seats), [rowId(winner.id)]);
  });

  it('one account does not meet itself', async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    const player = await sandbox.player({ username: 'narcissus' });
    const twin = await sandbox.player({ username: 'NARCISSUS', node: await sandbox.addNode() });
    const lobby = await player.host();
    await sandbox.assertUnchangedBy(async () => {
      for (const reply of await Promise.all([join(player, lobby), join(twin, lobby)])) {
        assert.deepEqual(reasonCodes(problemOf(reply, 403, 'not_eligible')), ['already_seated']);
      }
    });

    await player.leave(lobby);
    const other = await (await sandbox.player()).host();
    const { losers } = await race(sandbox, [() => join(player, other), () => join(twin, other)]);
    problemOf(losers[0], 403, 'not_eligible');
  });
});

describe('a move received in time does not lose on time', { concurrency: true }, () => {
  const settings = { ...NO_TIMEOUTS, 'turn-ms': LIMIT_MS };

  it('when it commits after the deadline, and the wait is charged to nobody', async (t) => {
    const sandbox = await Sandbox.start(t, settings);
    const players = await sandbox.players(2);
    const match = await Match.start(players);
    const turnBegan = now();
    const lock = await sandbox.database.hold('lock match_events in exclusive mode');
    const playing = match.play('e2');
    await sandbox.database.blocked('append_events');
    await sleepUntil(turnBegan + WELL_PAST_MS);
    assert.deepEqual(players[0].socket.events(), [match.started]);
    await lock.release();

    assert.equal((await playing).remaining_ms, LIMIT_MS);
    assert.equal((await match.play('e8')).seq, 3);
  });

  it('when it wins, and the payout waits for a locked wallet', async (t) => {
    const sandbox = await Sandbox.start(t, settings);
    const match = await sandbox.match();
    await match.play('e2');
    const lock = await sandbox.database.hold('select from wallets for update');
    await match.play(...WIN_FOR_SEAT_0.slice(1, -1));
    const playing = match.play('e9');
    await sleep(WELL_PAST_MS);
    assert.equal((await match.read()).moves.length, match.ply);
    await lock.release();

    await playing;
    assert.deepEqual((await match.ended()).result, {
      outcome: 'win',
      reason: 'goal',
      winners: [0],
    });
  });

  it('when the server reads it only after the deadline', async (t) => {
    const sandbox = await Sandbox.start(t, settings);
    const match = await sandbox.match();
    sandbox.node.signal('SIGSTOP');
    const playing = match.play('e2');
    await sleep(WELL_PAST_MS);
    sandbox.node.signal('SIGCONT');
    assert.equal((await playing).seq, 2);
  });
});

describe('reconnecting', { concurrency: true }, () => {
  it('a move resent after a reconnect is not played twice', async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    const match = await sandbox.match();
    const [mover, other] = match.seats;
    const resend = async () => {
      await mover.socket.drop();
      await mover.attach(match.id, { after: 1 });
      match.send('e3h', { ply: 0 });
      await mover.socket.roundTrip();
    };

    // First while the move is still on its way into the database, then when it is our turn again.
    const lock = await sandbox.database.hold('lock match_events in exclusive mode');
    match.send('e3h');
    await sandbox.database.blocked('append_events');
    await resend();
    await lock.release();
    const moved = await other.socket.next('moved');
    match.ply++;
    await match.play('e8');
    await resend();

    assert.deepEqual(mover.socket.all('moved').at(-1), moved);
    const { moves, position } = await match.read();
    assert.deepEqual(
      [moves, position.walls_left],
      [
        ['e3h', 'e8'],
        [9, 10],
      ],
    );
    assert.deepEqual(
      other.socket.events().map(({ seq }) => seq),
      [1, 2, 3],
    );
    assert.deepEqual(
      sandbox.node.sockets.flatMap((socket) => socket.all('error')),
      [],
    );
  });

  it("an old socket's close does not mark a reconnected player absent", async (t) => {
    const sandbox = await Sandbox.start(t, { ...NO_TIMEOUTS, 'reconnect-ms': LIMIT_MS });
    const match = await sandbox.match();
    const [player, other] = match.seats;
    for (const end of ['close', 'drop']) {
      const old = player.socket;
      await player.attach(match.id);
      await old[end]();
    }
    await sleep(WELL_PAST_MS);
    await match.play('e2', 'e8');
    assert.deepEqual(other.socket.all('presence'), []);
  });
});

describe('a socket that closes during a database wait leaves no ghost', { concurrency: 3 }, () => {
  // Silence never counts here, so a ghost would keep its seat for good.
  const settings = { ...NO_TIMEOUTS, 'reconnect-ms': LIMIT_MS };

  /** Drops the socket that `send` returns while `statement` waits for `lock`. */
  async function dropDuring({ database, node }, lock, statement, send) {
    const held = await database.hold(lock);
    const socket = await send();
    await database.blocked(statement);
    await socket.drop();
    // The server sees the drop no later than this.
    bodyOf(await node.request('GET', '/healthz'));
    await held.release();
  }

  async function assertAbandonedBy(match, player) {
    const seat = match.seats.indexOf(player);
    await match.seats[1 - seat].socket.next('presence', { seat, connected: false });
    const { result } = await match.ended();
    assert.deepEqual(result, { outcome: 'win', reason: 'abandoned', winners: [1 - seat] });
  }

  it('while its auth waits', async (t) => {
    const sandbox = await Sandbox.start(t, settings);
    const match = await sandbox.match();
    const [player] = match.seats;
    await dropDuring(sandbox, 'lock tokens', 'callers', async () => {
      await player.socket.drop();
      const socket = await sandbox.node.open();
      socket.send({ type: 'auth', token: player.token });
      socket.send({ type: 'attach', id: match.id });
      return socket;
    });
    await assertAbandonedBy(match, player);
  });

  it('while its attach waits', async (t) => {
    const sandbox = await Sandbox.start(t, settings);
    const player = await sandbox.player();
    const socket = await player.connect();
    const { id } = await player.host();
    await dropDuring(sandbox, 'lock match_events', 'load_matches', () => {
      socket.send({ type: 'attach', id });
      return socket;
    });
    assert.deepEqual(socket.all('state'), []);
    await until('the seat to be given up', async () => (await player.seatedAt()) === null);
  });

  it('while the start waits', async (t) => {
    const sandbox = await Sandbox.start(t, settings);
    const players = await sandbox.players(2);
    const id = await seat(players);
    await dropDuring(sandbox, 'lock appearances in exclusive mode', 'commit_batch', () => {
      players.forEach(({ socket }) => socket.send({ type: 'ready', id }));
      return players[1].socket;
    });
    const started = await players[0].socket.next('started');
    const seats = started.seats.map((seat) => players.find(({ id }) => id === seat.player_id));
    await assertAbandonedBy(new Match(id, seats, started), players[1]);
  });

  it('while its move waits, which stands', async (t) => {
    const sandbox = await Sandbox.start(t, settings);
    const match = await sandbox.match();
    await dropDuring(sandbox, 'lock match_events', 'append_events', () => {
      match.send('e2');
      return match.mover.socket;
    });
    await assertAbandonedBy(match, match.mover);
    assert.deepEqual((await match.read()).moves, ['e2']);
  });

  it('while its subscription waits', async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    const player = await sandbox.player();
    const [gone, staying] = [await player.connect(), await player.connect()];
    await dropDuring(sandbox, 'lock match_events', "status = ''open''", () => {
      [gone, staying].forEach((socket) => socket.send({ type: 'subscribe', topic: 'lobbies' }));
      return gone;
    });
    await staying.next('lobbies');
    await staying.next('lobby_listed', { id: (await player.host()).id });
  });

  it('while its HTTP request waits, whose reply the key recovers', async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    const player = await sandbox.player();
    const open = (signal) => player.post('/v1/lobbies', { stake: 500 }, { key: 'k', signal });
    await dropDuring(sandbox, 'lock engagements in exclusive mode', 'change_seating', () => {
      const caller = new AbortController();
      const hungUp = assert.rejects(open(caller.signal), { name: 'AbortError' });
      return { drop: () => Promise.all([caller.abort(), hungUp]) };
    });
    assert.equal(bodyOf(await open(), 201).id, await player.seatedAt());
    assert.equal(await sandbox.database.value('select count(*) from matches'), 1);
  });
});

describe('a balance does not wrap', () => {
  const STAKE = 10 ** 12;
  const sandbox = Sandbox.forSuite({ ...NO_TIMEOUTS, 'stake-max': STAKE });

  it('past 32 bits, nor lose a cent just under 2^53', async () => {
    const players = await sandbox.players(2);
    const balance = MOST - 3 * STAKE;
    await Promise.all(players.map(({ id }) => sandbox.database.topUp(id, balance)));
    const match = await Match.start(players, { stake: STAKE - 1 });
    const { settlement } = await match.resign(1);
    assert.deepEqual([settlement.pot, settlement.fee], [1_999_999_999_998, 159_999_999_999]);
    assert.deepEqual(await match.money(), [
      [balance + 840e9, 0],
      [balance - STAKE + 1, 0],
    ]);
  });

  it('at the top: a stake whose win might not fit is refused, and so is a credit', async () => {
    const player = await sandbox.player();
    await sandbox.database.topUp(player.id, MOST);
    const refusal = problemOf(await player.post('/v1/lobbies', { stake: 25 }), 403, 'not_eligible');
    assert.deepEqual(reasonCodes(refusal), ['balance_limit']);
    await assert.rejects(sandbox.database.topUp(player.id, MOST + 1), /violates check constraint/);
    assert.deepEqual(await player.money(), [MOST, 0]);
  });

  it('at the bottom: a stake above it is refused, also one that wraps to less', async () => {
    const player = await sandbox.player();
    for (const stake of [10_001, 2 ** 31, 2 ** 32 + 500]) {
      const refusal = problemOf(await player.post('/v1/lobbies', { stake }), 403, 'not_eligible');
      assert.deepEqual(reasonCodes(refusal), ['insufficient_funds']);
    }
    assert.deepEqual(await player.money(), [10_000, 0]);
  });
});
