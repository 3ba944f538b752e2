/** @file Signing in, and the life of a token. */
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { describe, it } from 'node:test';

import { Cluster } from '../support/cluster.js';
import { OPENAPI_TEXT } from '../support/contract.js';
import { Database, rowId } from '../support/database.js';
import { Match } from '../support/match.js';
import { Node } from '../support/node.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { assertNotEarly, now, until } from '../support/wait.js';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

describe('signing in', () => {
  const sandbox = Sandbox.forSuite({ ...NO_TIMEOUTS, 'log-level': 'debug' });
  const signIn = (body) => sandbox.node.request('POST', '/v1/sandbox/sign-in', { body });
  const expire = ({ token }) =>
    sandbox.database.run(
      `update tokens set expires_at = now() where sha256 = '\\x${sha256(token)}'`,
    );

  async function assertTurnedAway(token, code) {
    const socket = await sandbox.node.open();
    await socket.refused({ type: 'auth', token }, code);
    assert.equal((await socket.closed()).code, 4401);
  }

  it('makes a new name a player with 10,000', async () => {
    const ada = await sandbox.player({ username: 'Ada' });
    const me = { id: ada.id, username: 'Ada', rating: 1000, rank: 'bronze', match_id: null };
    assert.deepEqual(await ada.read('/v1/me'), me);
    const wallet = { currency: 'USD', available: 10_000, in_play: 0, owed: 0 };
    assert.deepEqual(await ada.read('/v1/wallet'), wallet);
  });

  it('gives one name one account and one grant, in any case and all at once', async () => {
    const names = ['grace', 'Grace', 'GRACE', 'grace', 'gRACE', 'grace'];
    const players = await Promise.all(names.map((username) => sandbox.player({ username })));
    assert.equal(new Set(players.map(({ id }) => id)).size, 1);
    assert.equal(new Set(players.map(({ token }) => token)).size, names.length);
    for (const player of players) {
      assert.deepEqual(await player.money(), [10_000, 0]);
    }
  });

  it('refuses a name that is not one', () =>
    sandbox.assertUnchangedBy(async () => {
      for (const username of ['', 'ab', 'a'.repeat(21), 'a b c', 'Åsa', "x';--", 'ada\n']) {
        problemOf(await signIn({ username }), 400, 'bad_username');
      }
      for (const body of [undefined, {}, { username: 123 }, { username: null }]) {
        problemOf(await signIn(body), 400, 'bad_field');
      }
    }));

  it('stores a token only as its hash', async () => {
    const { id, token } = await sandbox.player();
    const stored = `select encode(sha256, 'hex') from tokens where player_id = ${rowId(id)}`;
    assert.equal(await sandbox.database.value(stored), sha256(token));
    assert(!JSON.stringify(await sandbox.database.snapshot()).includes(token.slice(-32)));
    const asToken = { token: sha256(token) };
    problemOf(await sandbox.node.request('GET', '/v1/me', asToken), 401, 'unauthorized');
  });

  it("is needed on every player's route", async () => {
    for (const [path, operations] of Object.entries(JSON.parse(OPENAPI_TEXT).paths)) {
      for (const method of Object.keys(operations).filter((name) => !operations[name].security)) {
        for (const token of [undefined, 'bar_unknown']) {
          const target = path.replace('{id}', 'm_1');
          const reply = await sandbox.node.request(method.toUpperCase(), target, { token });
          problemOf(reply, 401, 'unauthorized');
        }
      }
    }
  });

  it('takes the Bearer scheme in any case, and no other', async () => {
    const { token } = await sandbox.player();
    const ask = (authorization) =>
      sandbox.node.request('GET', '/v1/me', { headers: { authorization } });
    bodyOf(await ask(`bearer ${token}`));
    for (const authorization of [token, `Basic ${token}`, 'Bearer', `Bearer ${token}0`]) {
      problemOf(await ask(authorization), 401, 'unauthorized');
    }
  });

  it('comes first on a socket, and once', async () => {
    const { id, username, token } = await sandbox.player();
    const socket = await sandbox.node.open();
    await socket.refused({ type: 'attach', id: 'm_1' }, 'unauthorized');
    socket.send({ type: 'auth', token });
    assert.deepEqual((await socket.next('welcome')).player, { id, username });
    await socket.refused({ type: 'auth', token }, 'already_authenticated');
    await assertTurnedAway('bar_unknown', 'unauthorized');
  });

  it('lasts for token-ttl-ms', async () => {
    const node = await sandbox.addNode({ 'token-ttl-ms': 500 });
    const before = now();
    const player = await sandbox.player({ node });
    await until('the token to expire', async () => (await player.get('/v1/me')).status !== 200);
    assertNotEarly(before, now(), 500);
    problemOf(await player.get('/v1/me'), 401, 'token_expired');
    await assertTurnedAway(player.token, 'token_expired');
    await node.stop();
  });

  it('lets a token that expired during a match attach to it, and to nothing else', async () => {
    const players = await sandbox.players(2);
    const earlier = await Match.start(players);
    await earlier.resign(0);
    const match = await Match.start(players);
    const [mover] = match.seats;
    await expire(mover);
    await mover.socket.drop();

    problemOf(await mover.get('/v1/wallet'), 401, 'token_expired');
    assert.equal((await mover.attach(match.id)).type, 'state');
    await mover.socket.refused({ type: 'attach', id: earlier.id }, 'token_expired');
    await mover.socket.refused({ type: 'subscribe', topic: 'lobbies' }, 'token_expired');
    await match.play('e2');
    await match.resign(0);
    await assertTurnedAway(mover.token, 'token_expired');
  });

  it('does not startWithRetry an expired token for a seat that was taken afterwards', async () => {
    const [host, stale] = await sandbox.players(2);
    const lobby = await host.host();
    await expire(stale);
    const fresh = await sandbox.player({ username: stale.username });
    await fresh.join(lobby);
    await assertTurnedAway(stale.token, 'token_expired');
  });

  it('keeps tokens out of logs and errors', async () => {
    const node = await sandbox.addNode();
    const player = await sandbox.player({ node });
    const socket = await player.connect();
    await socket.refused(`{"type":"auth","token":"${player.token}`, 'bad_json');
    const broken = await player.post('/v1/lobbies', `{"stake":${player.token}}`);
    await player.get(`/v1/nothing?token=${player.token}`);
    await node.stop();

    assert(node.log.length > 0);
    const seen = [node.child, sandbox.cluster.log, broken.text, JSON.stringify(socket.messages)];
    assert(!seen.join().includes(player.token.slice(4, 16)));
  });

  it('by name is not there outside a sandbox', async (t) => {
    const database = await Database.migrated(await Cluster.shared());
    const node = new Node(database.url, { sandbox: 'off' });
    t.after(() => node.stop());
    await node.start();
    const body = { username: 'ada' };
    problemOf(await node.request('POST', '/v1/sandbox/sign-in', { body }), 404, 'not_found');
  });
});
