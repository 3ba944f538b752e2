/** @file The staff commands, what staff do, and their log. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff, staffCommand } from './staff.js';
import { accountOf, postOk, assertAhead, DAY_MS, reasonsOf } from './helpers.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

describe('staff', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const staff = (...args) => staffCommand(sandbox, ...args);
  const whoIs = (token) => sandbox.node.request('GET', '/v1/staff/me', { token });
  let auditor, support, ops;
  before(async () => {
    [auditor, support, ops] = await Promise.all(
      ['auditor', 'support', 'ops'].map((role) => addStaff(sandbox, role)),
    );
  });

  /** The last entries of the log, oldest first. */
  async function logged(count) {
    const { items } = await auditor.read(`/v1/staff/log?limit=${count}`);
    return items
      .reverse()
      .map(({ actor, action, subject, reason }) => [actor, action, subject, reason]);
  }

  /** The rows of `staff list` for a name, without it. */
  async function listed(name) {
    const rows = (await staff('list')).stdout.split('\n').map((line) => line.split(/ +/));
    return rows.filter(([first]) => first === name).map((row) => row.slice(1));
  }

  it('are added, listed and revoked by commands, which are logged', async () => {
    const addedMs = Date.now();
    const added = await staff('add', 'Ada@example.com', '--role', 'finance', '--reason', 'Joined');
    assert.deepEqual([added.code, added.stderr], [0, '']);
    assert.match(added.stdout, /^bar_[0-9a-f]{64}\n$/);
    const token = added.stdout.trim();
    const { name, role } = bodyOf(await whoIs(token));
    assert.deepEqual([name, role], ['Ada@example.com', 'finance']);
    assert(!JSON.stringify(await sandbox.database.snapshot()).includes(token.slice(4)));
    assertAhead((await listed(name))[0][3], 90 * DAY_MS, addedMs);

    assert.equal((await staff('revoke', 'ada@EXAMPLE.com')).code, 0);
    problemOf(await whoIs(token), 401, 'unauthorized');
    assert.equal((await staff('add', '--role=ops', '--reason=Moved teams', name)).code, 0);
    problemOf(await whoIs(token), 401, 'unauthorized');
    assert.deepEqual(
      (await listed(name)).map((row) => row.slice(0, 2)),
      [
        ['finance', 'revoked'],
        ['ops', 'active'],
      ],
    );

    const entries = await logged(3);
    entries.forEach((entry) => assert.match(entry.shift(), /^command by \S.* as barricade$/));
    assert.deepEqual(entries, [
      ['staff.add', `${name} (finance)`, 'Joined'],
      ['staff.revoke', name, 'none given'],
      ['staff.add', `${name} (ops)`, 'Moved teams'],
    ]);
  });

  it('commands refuse bad arguments, print no token and change nothing', () =>
    sandbox.assertUnchangedBy(async () => {
      const refusals = [
        [2, /NAME/, 'add', '--role', 'ops'],
        [2, /--role must be/, 'add', 'bob'],
        [2, /--role must be/, 'add', 'bob', '--role', 'admin'],
        [2, /NAME must be/, 'add', "bob'; --", '--role', 'ops'],
        [2, /NAME must be/, 'add', 'b'.repeat(65), '--role', 'ops'],
        [2, /--reason must be/, 'add', 'bob', '--role', 'ops', '--reason', 'two\nlines'],
        [2, /1000 bytes/, 'revoke', ops.name, '--reason', 'x'.repeat(1001)],
        [2, /carol/, 'add', 'bob', 'carol', '--role', 'ops'],
        [2, /--rol/, 'add', 'bob', '--rol', 'ops'],
        [2, /NAME/, 'revoke'],
        [2, /staff/, 'promote'],
        [1, /on the staff already/, 'add', ops.name.toUpperCase(), '--role', 'auditor'],
        [1, /not on the staff/, 'revoke', 'nobody'],
      ];
      for (const [code, message, ...args] of refusals) {
        const ending = await staff(...args);
        assert.deepEqual([ending.code, ending.stdout], [code, ''], args.join(' '));
        assert.match(ending.stderr, message);
      }
    }));

  it('tokens expire', async () => {
    const { name, token } = await addStaff(sandbox, 'ops', '--staff-token-ttl-ms=1');
    assert.equal((await listed(name))[0][1], 'expired');
    problemOf(await whoIs(token), 401, 'token_expired');
  });

  it('tokens open no socket', async () => {
    await (await sandbox.node.open()).refused({ type: 'auth', token: ops.token }, 'unauthorized');
  });

  it('actions take effect, and are logged with who, what and why', async () => {
    const player = await sandbox.player();
    const path = `/v1/staff/players/${player.id}`;
    const child = {
      verified: true,
      birth_date: `${new Date().getFullYear() - 10}-01-01`,
      region: 'GB',
    };
    const actions = [
      [support, 'player.unverify', `${path}/verification`, { verified: false }, ['unverified']],
      [support, 'player.verify', `${path}/verification`, child, ['underage']],
      [
        support,
        'player.suspend',
        `${path}/suspension`,
        { suspended: true },
        ['underage', 'suspended'],
      ],
      [support, 'player.reinstate', `${path}/suspension`, { suspended: false }, ['underage']],
      [ops, 'staking.pause', '/v1/staff/staking', { paused: true }, ['underage', 'staking_paused']],
      [ops, 'staking.resume', '/v1/staff/staking', { paused: false }, ['underage']],
    ];
    for (const [member, action, target, body, reasons] of actions) {
      const reason = `Why ${action}`;
      await postOk(member, target, { ...body, reason });
      assert.deepEqual(await reasonsOf(player), reasons);
      assert.deepEqual(await logged(1), [
        [member.name, action, member === ops ? null : player.id, reason],
      ]);
    }
    const file = await auditor.read(path);
    assert.deepEqual({ ...file, ...(await accountOf(player)) }, file);
  });

  it('actions need a reason, a switch and a player', async () => {
    const path = `/v1/staff/players/${(await sandbox.player()).id}`;
    const nobody = '/v1/staff/players/p_999999';
    problemOf(await support.get(nobody), 404, 'unknown_player');
    await sandbox.assertUnchangedBy(async () => {
      for (const reason of [undefined, 7, '', '   ', 'two\nlines', '\x1b[2J', 'é'.repeat(501)]) {
        problemOf(
          await support.post(`${path}/suspension`, { suspended: true, reason }),
          400,
          'bad_field',
        );
        problemOf(await ops.post('/v1/staff/staking', { paused: true, reason }), 400, 'bad_field');
      }
      const reason = 'Because';
      problemOf(await support.post(`${path}/suspension`, { reason }), 400, 'bad_field');
      problemOf(
        await support.post(`${path}/verification`, { verified: true, reason }),
        400,
        'bad_field',
      );
      for (const deed of ['suspension', 'verification']) {
        problemOf(
          await support.post(`${nobody}/${deed}`, { suspended: true, verified: false, reason }),
          404,
          'unknown_player',
        );
      }
    });
  });

  it('reasons stay text, markup and SQL included', async () => {
    const reasons = [
      '<script>alert("x")</script> &amp; %s %n \\u0000 \\',
      "'); drop table staff_log; -- $1 $$",
      'é'.repeat(500),
    ];
    for (const reason of reasons) {
      await postOk(ops, '/v1/staff/staking', { paused: false, reason });
      await addStaff(sandbox, 'finance', `--reason=${reason}`);
      assert.deepEqual(
        (await logged(2)).map((entry) => entry[3]),
        [reason, reason],
      );
    }
  });

  it('actions are logged once for an Idempotency-Key, which is per member', async () => {
    const other = await addStaff(sandbox, 'ops');
    const post = (member) =>
      member.post('/v1/staff/staking', { paused: false, reason: 'Once' }, { key: 'k' });
    const lock = await sandbox.database.hold('lock remembered_replies in exclusive mode');
    const racing = [post(ops), post(ops)];
    await sandbox.database.blocked('with_idempotency(', 2);
    await lock.release();
    [...(await Promise.all(racing)), await post(ops), await post(other)].forEach((reply) =>
      bodyOf(reply),
    );
    const actors = (await logged(4)).filter((entry) => entry[3] === 'Once').map(([actor]) => actor);
    assert.deepEqual(actors, [ops.name, other.name]);
  });

  it('log is read by the page, and it and the roll cannot be rewritten', async () => {
    const ids = (await auditor.pages('/v1/staff/log', 2)).flat().map(({ id }) => id);
    assert.equal(new Set(ids).size, await sandbox.database.value('select count(*) from staff_log'));
    assert.equal((await staff('revoke', (await addStaff(sandbox, 'ops')).name)).code, 0);
    const rewrites = [
      "update staff_log set reason = 'other'",
      'delete from staff_log',
      'truncate staff_log',
      "update staff set role = 'ops'",
      'update staff set revoked_at = null',
      'delete from staff',
    ];
    for (const sql of rewrites) {
      await assert.rejects(sandbox.database.run(sql), /is refused/);
    }
  });
});
