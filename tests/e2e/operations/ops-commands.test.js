/** @file `barricade ops`, against a running server. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { REFUNDED } from '../faults/helpers.js';
import { barricade } from '../support/program.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

describe('barricade ops', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  let ada, bob, support, finance;

  before(async () => {
    [ada, bob, support, finance] = await Promise.all(
      ['ops', 'ops', 'support', 'finance'].map((role) => addStaff(sandbox, role)),
    );
  });

  const as = ({ token }, ...args) =>
    barricade([...args, '--url', `http://${sandbox.node.address}`, '--staff-token', token]);

  /** What an action that must succeed prints. */
  async function act(member, ...args) {
    const { code, stdout, stderr } = await as(member, 'ops', ...args, '--reason', 'A test');
    assert.equal(code, 0, stderr);
    return stdout;
  }

  const reasonsOf = async (player) =>
    (await player.read('/v1/eligibility?stake=500')).reasons.map(({ code }) => code);

  it('stops and starts staking, and suspends and reinstates', async () => {
    const player = await sandbox.player({ username: 'grace' });
    assert.equal(await act(ada, 'stop-staking'), 'Staking is stopped.\n');
    assert.equal(await act(support, 'suspend', player.id), 'grace is suspended.\n');
    assert.deepEqual((await reasonsOf(player)).sort(), ['staking_paused', 'suspended']);
    assert.equal(await act(ada, 'start-staking'), 'Staking is open.\n');
    assert.equal(await act(support, 'reinstate', player.id), 'grace is not suspended.\n');
    assert.deepEqual(await reasonsOf(player), []);
  });

  it('pauses a match, voids it with a second member, and lists both', async () => {
    const match = await sandbox.match();
    const line = (id, rest) => `${id}  ${rest}  ${match.id}  ${ada.name}: A test\n`;
    assert.equal(await act(ada, 'declare', '--match', match.id), line('v_1', 'incident  active'));
    await match.mover.socket.next('paused');
    assert.equal(await act(ada, 'clear', 'v_1'), line('v_1', 'incident  ended'));
    assert.equal(await act(ada, 'void', match.id), line('v_2', 'void  waiting'));
    assert.equal((await as(bob, 'ops', 'list')).stdout, line('v_2', 'void  waiting'));
    assert.equal(await act(bob, 'reject', 'v_2'), line('v_2', 'void  rejected'));
    await act(ada, 'void', match.id);
    assert.equal(await act(bob, 'approve', 'v_3'), line('v_3', 'void  active'));
    await match.ended();
    assert.deepEqual(await match.money(), REFUNDED);
    assert.match((await as(support, 'ops', 'list', '--status=all')).stdout, /^v_3.*\nv_2.*\nv_1/);
  });

  it('proposes goodwill', async () => {
    const match = await sandbox.match();
    await match.resign(0);
    const { id } = match.seats[0];
    assert.match(
      await act(support, 'goodwill', id, '--match', match.id, '--amount', '500'),
      /^a_1 /,
    );
    const [proposal] = (await finance.read('/v1/staff/proposals')).items;
    assert.deepEqual([proposal.player_id, proposal.amount], [id, 500]);
  });

  it('gives the same status by route and from the database', async () => {
    const match = await sandbox.match({ stake: 1250 });
    await act(ada, 'stop-staking');
    const endings = await Promise.all([
      as(ada, 'status'),
      barricade(['status', '--database-url', sandbox.database.url]),
    ]);
    await act(ada, 'start-staking');
    for (const { code, stdout, stderr } of endings) {
      assert.equal(code, 0, stderr);
      assert.match(stdout, /^1 running, 0 paused, .*in escrow: 25\.00$/m);
      assert.match(stdout, /^Staking is STOPPED, .* by ops\.\d+: A test$/m);
      assert.match(stdout, /^ {2}n_\d+ {2}serving {2}ws:\S+ {2}1 matches/m);
      assert.match(stdout, RegExp(`${match.id} +[\\d.]+ s left for ${match.mover.username} `));
      assert.match(stdout, /win for player_\d+ \(resigned\) {2}paid 9\.20 {2}fee 0\.80$/m);
      assert.match(stdout, /^ {2}v_2 {2}void {2}rejected/m);
    }
    const { totals } = JSON.parse((await as(ada, 'status', '--format=json')).stdout);
    assert.equal(totals.escrow, 2500);
  });

  it('says why it was refused, and never repeats the token', async () => {
    const wrong = { token: ada.token.replace(/.{8}$/, '00000000') };
    const why = ['--reason', 'A test'];
    const cases = [
      [support, ['stop-staking', ...why], 1, /may not.*\(forbidden\)/],
      [wrong, ['stop-staking', ...why], 1, /token is wrong/],
      [{ token: `${ada.token}0` }, ['stop-staking', ...why], 2, /staff-token/],
      [ada, ['drain', 'n_1', ...why], 1, /\(unknown_node\)/],
      [ada, ['stop-staking'], 2, /--reason must say why/],
      [ada, ['void', '../staking', ...why], 2, /MATCH must be an id such as m_12/],
      [ada, ['declare', '--match', ...why], 2, /--match must be an id/],
      [ada, ['declare', 'm_1', ...why], 2, /./],
      [support, ['goodwill', 'p_1', '--match', 'm_1', '--amount', '5.00', ...why], 2, /--amount/],
    ];
    for (const [member, args, code, message] of cases) {
      const ending = await as(member, 'ops', ...args);
      assert.deepEqual([ending.code, ending.stdout], [code, ''], args.join(' '));
      assert.match(ending.stderr, message);
      assert(!ending.stderr.includes(member.token));
    }
    assert.deepEqual(await reasonsOf(await sandbox.player()), []);
  });
});
