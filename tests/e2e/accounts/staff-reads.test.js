/** @file The staff log's record of who read personal data, and its filters. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { postOk } from './helpers.js';
import { ROUTES } from './routes.js';
import { addStaff } from './staff.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

/** The routes that show nothing of any one player. Every other read must be logged. */
const IMPERSONAL = [
  ...['me', 'log', 'head', 'charts', 'arenas', 'interventions', 'periods/checks'],
  ...['trial-balance', 'fees', 'solvency', 'periods', 'summary-journal'].map(
    (name) => `reports/${name}`,
  ),
].map((path) => `/v1/staff/${path}`);

describe('the staff log', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  let auditor, player;
  before(async () => {
    auditor = await addStaff(sandbox, 'auditor');
    player = await sandbox.player({ username: 'marguerite' });
  });

  const entries = async (query) =>
    (await auditor.read(`/v1/staff/log?${query}`)).items
      .reverse()
      .map(({ action, subject }) => [action, subject]);
  const readsBy = ({ name }) => entries(`kind=read&actor=${name}`);

  const age = (interval) =>
    sandbox.database.run(`set session_replication_role = replica;
                          update staff_log set at = at - interval '${interval}'`);

  it('records every route that shows personal data, under a name of its own', async () => {
    const member = await addStaff(sandbox, 'auditor');
    const paths = ROUTES.filter(
      ({ method, path }) => method === 'GET' && path.startsWith('/v1/staff/'),
    );
    const unlogged = [];
    for (const { path } of paths) {
      const count = (await readsBy(member)).length;
      await member.get(path.replace(/\{\w+\}/, 'unknown'));
      const reads = await readsBy(member);
      if (reads.length === count) {
        unlogged.push(path);
      } else {
        assert.notEqual(reads.at(-1)[0], 'other.read', `Name ${path} in staff_read.c`);
        await age('1 hour');
      }
    }
    assert.deepEqual(unlogged.sort(), IMPERSONAL.sort());
  });

  it("makes one entry of a page's parts and its polling, and another after 15 minutes", async () => {
    const [member, colleague] = await Promise.all([0, 1].map(() => addStaff(sandbox, 'support')));
    const other = await sandbox.player();
    const path = `/v1/staff/players/${player.id}`;
    const parts = ['', '/matches', '/conduct', '', '/matches', '/conduct'];
    await Promise.all(parts.map((part) => member.read(path + part)));
    await age('10 minutes');
    await member.read(path);
    await member.read(`/v1/staff/players/${other.id}`);
    await colleague.read(path);
    await age('6 minutes');
    await member.read(path);
    const read = ({ id }) => ['player.read', id];
    assert.deepEqual(await readsBy(member), [player, other, player].map(read));
    assert.deepEqual(await readsBy(colleague), [read(player)]);
  });

  it('takes an id from a request, and nothing that was typed', async () => {
    const member = await addStaff(sandbox, 'auditor');
    await member.read('/v1/staff/players?q=marguer');
    await member.read('/v1/staff/overview?find=marguerite');
    await member.get('/v1/staff/players/marguerite');
    await member.get('/v1/staff/reports/player-days?player=marguerite');
    await member.read(`/v1/staff/transactions?account=liabilities:wallets:${player.id}`);
    await member.read(`/v1/staff/flags?player_id=${player.id}`);
    await member.read(`/v1/staff/withdrawals?player_id=${player.id}`);
    assert.deepEqual(await readsBy(member), [
      ['player.search', null],
      ['live_match.list', null],
      ['player.read', null],
      ['player_days.read', null],
      ['transaction.list', player.id],
      ['flag.list', player.id],
      // It takes no such filter, and showed everyone's.
      ['withdrawal.list', null],
    ]);
    assert.doesNotMatch(JSON.stringify(await sandbox.database.rows('table staff_log')), /marguer/);
  });

  it('has no entry for a read that the role was refused', async () => {
    const member = await addStaff(sandbox, 'ops');
    problemOf(await member.get(`/v1/staff/players/${player.id}`), 403, 'forbidden');
    assert.deepEqual(await readsBy(member), []);
  });

  it('shows nothing that it could not record', async (t) => {
    const member = await addStaff(sandbox, 'support');
    const { database } = sandbox;
    await database.run('alter table staff_log add constraint broken check (not is_read) not valid');
    t.after(() => database.run('alter table staff_log drop constraint broken'));
    problemOf(await member.get(`/v1/staff/players/${player.id}`), 500, 'internal');
  });

  it('lets no read wait for a change, nor a change or a match for a read', async () => {
    const [member, ops] = await Promise.all(
      ['support', 'ops'].map((role) => addStaff(sandbox, role)),
    );
    const match = await sandbox.match({ stake: 500 });
    const [id, loser] = [(await member.read('/v1/staff/me')).id.slice(2), match.seats[0].id];

    const change = await sandbox.database.hold(
      "select log_staff_action(null, 'x', 'x.y', null, 'x')",
    );
    await member.read(`/v1/staff/players/${loser}`);
    await change.release();

    const read = await sandbox.database.hold(`
      select log_staff_read(${id}, 'match.read', '${match.id}', false), match_timeline(${match.id.slice(2)}),
             player_file(${loser.slice(2)}, 20, null)`);
    await postOk(ops, '/v1/staff/staking', { paused: false, reason: 'Meanwhile' });
    await match.resign(1);
    await read.release();
  });

  it('is filtered by subject, actor and kind, and paged under a filter', async () => {
    const [one, two] = await Promise.all([0, 1].map(() => addStaff(sandbox, 'support')));
    const { id } = await sandbox.player();
    const path = `/v1/staff/players/${id}`;
    for (const [member, suspended] of [
      [one, true],
      [two, false],
    ]) {
      await member.read(path);
      await postOk(member, `${path}/suspension`, { suspended, reason: 'Why' });
    }
    const actions = async (query) =>
      (await entries(query)).map(([action]) => action.slice('player.'.length));
    assert.deepEqual(await actions(`subject=${id}`), ['read', 'suspend', 'read', 'reinstate']);
    assert.deepEqual(await actions(`subject=${id}&kind=change`), ['suspend', 'reinstate']);
    assert.deepEqual(await actions(`subject=${id}&actor=${two.name.toUpperCase()}`), [
      'read',
      'reinstate',
    ]);
    assert.deepEqual(await actions("subject=' or true --&actor=&kind=".replaceAll(' ', '+')), []);

    const first = await auditor.read(`/v1/staff/log?subject=${id}&limit=3`);
    const rest = bodyOf(await auditor.get(`/v1/staff/log?subject=${id}&cursor=${first.next}`));
    assert.deepEqual(
      [rest.items.map(({ actor, kind }) => [actor, kind]), rest.next],
      [[[one.name, 'read']], null],
    );
    for (const query of ['kind=all', 'actor=%ff', 'subject=%00', `subject=${'x'.repeat(256)}`]) {
      problemOf(await auditor.get(`/v1/staff/log?${query}`), 400, 'bad_field');
    }
  });
});
