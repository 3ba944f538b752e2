/** @file The identity provider's webhook. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { deliver, newSecret, revoked, SECRET, send, signed, verified, verify } from './provider.js';
import { addStaff } from './staff.js';
import { accountOf, postOk, DAY_MS, reasonsOf } from './helpers.js';
import { rowId } from '../support/database.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const fromNow = (ms) => new Date(Date.now() + ms);

describe('the identity webhook', () => {
  const sandbox = Sandbox.forSuite({ ...NO_TIMEOUTS, 'identity-secret': SECRET });
  const regionOf = async (player) => (await accountOf(player)).region;
  const exclude = (player) => postOk(player, '/v1/me/self-exclusion', { months: 6 });

  it('verifies, revokes, and is not undone by a repeat', async () => {
    const player = await sandbox.player();
    const delivery = signed(verified(player, { birth_date: '1984-02-29', region: 'us-nj' }));
    for (const reply of await Promise.all([1, 2, 3].map(() => send(sandbox.node, delivery)))) {
      assert.deepEqual(bodyOf(reply), { status: 'accepted' });
    }
    const account = await accountOf(player);
    assert.deepEqual(
      [account.verified, account.birth_date, account.region],
      [true, '1984-02-29', 'US-NJ'],
    );

    await deliver(sandbox.node, revoked(player));
    bodyOf(await send(sandbox.node, delivery));
    assert.deepEqual(await accountOf(player), {
      ...account,
      verified: false,
      birth_date: null,
      region: null,
    });
  });

  it('ends with the latest verdict in any order, whatever its time zone', async () => {
    for (const order of ['012', '021', '102', '120', '201', '210']) {
      const player = await sandbox.player();
      const events = [
        { ...verified(player, { region: 'FR' }), timestamp: '2024-05-01T13:00:00+02:00' },
        { ...revoked(player), timestamp: '2024-05-01T12:00:00.001234Z' },
        { ...verified(player, { region: 'DE' }), timestamp: '2024-05-01T07:00:00.002-05:00' },
      ];
      for (const index of order) {
        await deliver(sandbox.node, events[index]);
      }
      assert.equal(await regionOf(player), 'DE', order);
    }
  });

  it('lets a revocation win against a verification of the same instant', async () => {
    for (const order of [
      [verified, revoked],
      [revoked, verified],
    ]) {
      const player = await sandbox.player();
      for (const event of order) {
        await deliver(sandbox.node, { ...event(player), timestamp: '2024-05-01T12:00:00Z' });
      }
      assert.equal(await regionOf(player), null);
    }
  });

  it('yields to staff, even when its clock runs ahead', async () => {
    const [player, support] = [await sandbox.player(), await addStaff(sandbox, 'support')];
    const early = { ...verified(player), timestamp: fromNow(120_000) };
    await deliver(sandbox.node, early);
    const verdict = { verified: true, birth_date: '1980-01-01', region: 'IE', reason: 'Moved' };
    await postOk(support, `/v1/staff/players/${player.id}/verification`, verdict);
    await deliver(sandbox.node, early);
    assert.equal(await regionOf(player), 'IE');
  });

  it('refuses a bad or stale signature, and takes one good among several', async () => {
    const event = revoked(await sandbox.player());
    const good = signed(event);
    const withHeader = (name, value) => ({ ...good, headers: { ...good.headers, [name]: value } });
    const forged = signed(event, { secret: newSecret() });
    const deliveries = [
      forged,
      { body: good.body },
      { ...good, body: `${good.body} ` },
      withHeader('webhook-id', 'msg_other'),
      withHeader('webhook-timestamp', good.headers['webhook-timestamp'] - 1),
      withHeader('webhook-signature', ''),
      signed(event, { sentAt: fromNow(-360_000) }),
      signed(event, { sentAt: fromNow(420_000) }),
    ];
    await sandbox.assertUnchangedBy(async () => {
      for (const delivery of deliveries) {
        problemOf(await send(sandbox.node, delivery), 401, 'bad_signature');
      }
    });
    const both = [forged, good].map(({ headers }) => headers['webhook-signature']).join(' ');
    bodyOf(await send(sandbox.node, withHeader('webhook-signature', both)));
  });

  it('refuses bad dates, regions and players, and ignores other types', async () => {
    const player = await sandbox.player();
    const future = fromNow(2 * DAY_MS).toISOString();
    const dates = [
      undefined,
      19901210,
      '',
      '1990-02-30',
      '1990-13-01',
      '10/12/1990',
      '1899-12-31',
      '1990-12-10T00:00:00Z',
      'yesterday',
      future.slice(0, 10),
    ];
    const times = [
      undefined,
      1714564800,
      '2024-05-01',
      '2024-05-01T12:00:00',
      '2024-05-01T24:00:00Z',
      future,
    ];
    const events = [
      ...dates.map((birth_date) => verified(player, { birth_date })),
      ...times.map((timestamp) => ({ ...revoked(player), timestamp })),
      ...[undefined, '', 'G', 'GBR', 'US-', 'US-ABCD', "G'"].map((region) =>
        verified(player, { region }),
      ),
      ...[undefined, 'p_1', []].map((data) => ({ ...verified(player), data })),
      verified(player, { person_id: 7 }),
      {},
    ];
    await sandbox.assertUnchangedBy(async () => {
      for (const event of events) {
        problemOf(await send(sandbox.node, signed(event)), 400, 'bad_field');
      }
      problemOf(await send(sandbox.node, signed([])), 400, 'bad_json');
      for (const id of ['p_999999', 'ada', '']) {
        problemOf(await send(sandbox.node, signed(verified({ id }))), 404, 'unknown_player');
      }
      assert.deepEqual(await deliver(sandbox.node, { type: 'identity.started' }), {
        status: 'ignored',
      });
    });
  });

  it('does not exist without its secret', async () => {
    const node = await sandbox.addNode({ 'identity-secret': null });
    problemOf(await send(node, signed(verified(await sandbox.player()))), 404, 'not_found');
    await node.stop();
  });

  it("spreads a break over a person's accounts, in whatever order it learns of them", async () => {
    for (const order of ['xab', 'axb', 'abx', 'xba', 'bxa', 'bax']) {
      const [a, b] = await sandbox.players(2);
      const steps = {
        a: () => verify(a, { person_id: order }),
        b: () => verify(b, { person_id: order }),
        x: () => exclude(a),
      };
      for (const step of order) {
        await steps[step]();
      }
      assert.deepEqual(await reasonsOf(b), ['self_excluded'], order);
    }
  });

  it('spreads a break that commits while the link is being made', async () => {
    const [a, b] = await sandbox.players(2);
    await verify(a, { person_id: 'racing' });
    const lock = await sandbox.database.hold(`select take_break(${rowId(a.id)}, null, 6)`);
    const linking = verify(b, { person_id: 'racing' });
    await sandbox.database.blocked('verify_player');
    await lock.release();
    await linking;
    assert.deepEqual(await reasonsOf(b), ['self_excluded']);
  });

  it('learns the person from a verdict that came too late to count', async () => {
    const [a, b] = await sandbox.players(2);
    await verify(a, { person_id: 'late' });
    await exclude(a);
    const older = verified(b, { person_id: 'late' });
    await verify(b);
    await deliver(sandbox.node, older);
    assert.deepEqual(await reasonsOf(b), ['self_excluded']);
  });

  it('links nobody by an empty person_id', async () => {
    const [a, b] = await sandbox.players(2);
    await Promise.all([a, b].map((player) => verify(player, { person_id: '' })));
    await exclude(a);
    assert.deepEqual(await reasonsOf(b), []);
  });
});
