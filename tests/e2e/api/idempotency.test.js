/** @file Idempotency-Key. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { scrape } from '../operations/scrape.js';
import { rowId } from '../support/database.js';
import { bodyOf, problemOf, request } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const key = 'the key; \'quoted\' "twice" \\';
const open = (player, body = { stake: 500 }) => player.post('/v1/lobbies', body, { key });

/** About the costliest JSON that fits in a body. */
const DENSE = { stake: 500, padding: Array(21_000).fill({}) };

function assertReplays(repeat, first) {
  assert.deepEqual([repeat.status, repeat.text], [first.status, first.text]);
  assert.equal(repeat.headers['idempotency-replayed'], 'true');
}

describe('an Idempotency-Key', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);

  it('gets a repeat the first reply, whatever has happened since', async () => {
    const player = await sandbox.player();
    const first = await open(player, { stake: 500, private: true });
    assert.equal(first.headers['idempotency-replayed'], undefined);
    await player.leave(bodyOf(first, 201));
    await sandbox.assertUnchangedBy(async () => {
      assertReplays(await open(player, '{ "private": true,\n"stake": 500 }'), first);
    });
  });

  it('works for joining and leaving too', async () => {
    const [host, guest] = await sandbox.players(2);
    const { id } = await host.host();
    const call = (verb) => guest.post(`/v1/lobbies/${id}/${verb}`, undefined, { key: verb });
    const [joined, left] = [await call('join'), await call('leave')];
    assert.deepEqual([bodyOf(joined).status, bodyOf(left).status], ['readying', 'open']);
    await sandbox.assertUnchangedBy(async () => {
      assertReplays(await call('join'), joined);
      assertReplays(await call('leave'), left);
    });
  });

  it('is refused for another body or another path', async () => {
    const player = await sandbox.player();
    const first = await open(player);
    await sandbox.assertUnchangedBy(async () => {
      problemOf(await open(player, { stake: 501 }), 422, 'key_reused');
      const leave = `/v1/lobbies/${first.body.id}/leave`;
      problemOf(await player.post(leave, { stake: 500 }, { key }), 422, 'key_reused');
      assertReplays(await open(player), first);
    });
  });

  it('takes effect once when repeats race, on two nodes', async () => {
    const player = await sandbox.player();
    const twin = await sandbox.player({ username: player.username, node: await sandbox.addNode() });
    const lock = await sandbox.database.hold('lock remembered_replies in exclusive mode');
    const racing = Promise.all([player, twin, player, twin, player, twin].map((p) => open(p)));
    await sandbox.database.blocked('change_seating', 2);
    await lock.release();

    const replies = await racing;
    const [first, ...alsoFirst] = replies.filter(({ headers }) => !headers['idempotency-replayed']);
    assert.deepEqual([first.status, alsoFirst], [201, []]);
    replies.filter((reply) => reply !== first).forEach((reply) => assertReplays(reply, first));
    const lobbies = `select count(*) from matches where ${rowId(player.id)} = any (players)`;
    assert.equal(await sandbox.database.value(lobbies), 1);
    await twin.node.stop();
    await until('its lobby to be adopted', () =>
      sandbox.database.value('not exists (select from matches where live and owner is null)'),
    );
  });

  it('remembers a refusal', async () => {
    const player = await sandbox.player();
    const lobby = await player.host();
    const first = await open(player);
    problemOf(first, 403, 'not_eligible');
    await player.leave(lobby);
    assertReplays(await open(player), first);
    assert.equal(await player.seatedAt(), null);
  });

  it('commits with its effect, and so does not remember a failure of ours', async () => {
    const player = await sandbox.player();
    await sandbox.database.run(`create trigger broken before insert on engagements
                                execute function refuse_change('a test says so')`);
    await sandbox.assertUnchangedBy(async () => problemOf(await open(player), 500, 'internal'));
    await sandbox.database.run('drop trigger broken on engagements');
    bodyOf(await open(player), 201);
  });

  it('belongs to one account', async () => {
    const [ada, bob] = await sandbox.players(2);
    const lobbies = [bodyOf(await open(ada), 201), bodyOf(await open(bob), 201)];
    assert.deepEqual(
      lobbies.map(({ seats }) => seats[0].player_id),
      [ada.id, bob.id],
    );
  });

  it('is 1 to 255 printable characters, given once', async () => {
    const player = await sandbox.player();
    const send = (key) => player.post('/v1/lobbies', { stake: 500 }, { key });
    await sandbox.assertUnchangedBy(async () => {
      for (const wrong of ['', 'k'.repeat(256), 'clé', 'a\tb', ['one', 'two']]) {
        problemOf(await send(wrong), 400, 'bad_idempotency_key');
      }
    });
    bodyOf(await send('k'.repeat(255)), 201);
  });

  it('works for a body that is large enough to wait for its share of the loop', async () => {
    const player = await sandbox.player();
    const first = await open(player, DENSE);
    bodyOf(first, 201);
    assertReplays(await open(player, { padding: DENSE.padding, stake: 500 }), first);
    problemOf(await open(player, { ...DENSE, more: 1 }), 422, 'key_reused');
  });

  it('costs no parsing or hashing until the token is known', async () => {
    const player = await sandbox.player();
    const cpu = async () => (await scrape(sandbox.node)).values.process_cpu_seconds_total;
    const costOf = async (token, status) => {
      const before = await cpu();
      for (let sent = 0; sent < 20; sent++) {
        const options = { token, key, body: DENSE };
        bodyOf(await request(sandbox.node.address, 'POST', '/v1/lobbies', options), status);
      }
      return (await cpu()) - before;
    };
    const admitted = await costOf(player.token, 201);
    const refused = await costOf(`bar_${'0'.repeat(64)}`, 401);
    assert(refused < admitted / 2, `${refused} s when refused, and ${admitted} s when admitted`);
  });

  it('outlives the node', async () => {
    const player = await sandbox.player();
    const first = await open(player);
    await sandbox.node.restart();
    assertReplays(await open(player), first);
  });
});
