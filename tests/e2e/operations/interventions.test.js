/** @file Incidents, voids and drains that operators order, as players and auditors see them. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { advance, comeBack, pauseCauses, playOut, REFUNDED } from '../faults/helpers.js';
import { rowId } from '../support/database.js';
import { seat } from '../support/match.js';
import { bodyOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const order = (member, path, body) =>
  member.post(`/v1/staff/${path}`, { reason: 'A test', ...body });
const ordered = async (...args) => bodyOf(await order(...args));
const decide = (member, { id }, approved) =>
  order(member, `interventions/${id}/decision`, { approved });
const refusal = ({ status, body }) => `${status} ${body.code}`;
const told = (match, type) => Promise.all(match.seats.map(({ socket }) => socket.next(type)));

async function nodeOf({ database }, { id }) {
  const [{ node }] = await database.rows(
    `select 'n_' || owner as node from matches where id = ${rowId(id)}`,
  );
  return node;
}

describe('interventions', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  let ada, bob, auditor;

  before(async () => {
    [ada, bob, auditor] = await Promise.all(
      ['ops', 'ops', 'auditor'].map((role) => addStaff(sandbox, role)),
    );
  });

  const open = async () => (await ada.read('/v1/staff/interventions?status=open')).items;
  const noneOpen = () => until('every order to end', async () => (await open()).length === 0);

  it('an incident pauses its match until it is cleared, and a second needs two', async () => {
    const [match, other] = await Promise.all([sandbox.match(), sandbox.match()]);
    await advance(match);
    const first = await ordered(ada, 'incidents', { match_id: match.id });
    assert.equal(first.status, 'active');
    assert.equal((await told(match, 'paused'))[0].cause, 'operator');
    match.send('d9');
    assert.equal((await match.mover.socket.next('error')).code, 'not_playing');
    await playOut(other);
    assert.deepEqual(await pauseCauses(sandbox.database, other), []);

    const cleared = await ordered(bob, `incidents/${first.id}/clear`);
    assert.deepEqual([cleared.status, cleared.ended_by], ['ended', bob.name]);
    assert.equal(refusal(await order(bob, `incidents/${first.id}/clear`)), '409 already_decided');
    await told(match, 'resumed');

    const second = await ordered(ada, 'incidents');
    assert.equal(second.status, 'waiting');
    assert.equal(refusal(await decide(ada, second, true)), '403 own_proposal');
    await advance(match);
    assert.equal(bodyOf(await decide(bob, second, true)).status, 'active');
    await told(match, 'paused');
    await ordered(ada, `incidents/${second.id}/clear`);
    await playOut(match);

    const { items } = await auditor.read('/v1/staff/log?limit=5');
    assert.deepEqual(
      items.map(({ actor, action, subject }) => [actor, action, subject]).reverse(),
      [
        [ada.name, 'incident.order', `${first.id} ${match.id}`],
        [bob.name, 'incident.clear', first.id],
        [ada.name, 'incident.propose', second.id],
        [bob.name, 'incident.approve', second.id],
        [ada.name, 'incident.clear', second.id],
      ],
    );
  });

  it('no match starts during an incident', async () => {
    const witness = await sandbox.match({ stake: 0 });
    const players = await sandbox.players(2);
    const id = await seat(players);
    const incident = await ordered(ada, 'incidents');
    await told(witness, 'paused');
    players.forEach(({ socket }) => socket.send({ type: 'ready', id }));
    await witness.resign(0);
    assert.equal((await players[0].read(`/v1/matches/${id}`)).status, 'readying');
    await ordered(ada, `incidents/${incident.id}/clear`);
    await Promise.all(players.map(({ socket }) => socket.next('ready_check')));
    await Promise.all(players.map((player) => player.leave({ id })));
  });

  it('voiding a staked match takes two members, and returns the stakes', async () => {
    const match = await sandbox.match();
    const path = `matches/${match.id}/void`;
    const rejected = bodyOf(await decide(ada, await ordered(ada, path), false));
    assert.equal(rejected.status, 'rejected');
    assert.equal(refusal(await decide(bob, rejected, true)), '409 already_decided');

    const proposal = await ordered(ada, path);
    assert.equal(proposal.status, 'waiting');
    assert.equal(refusal(await order(bob, path)), '409 already_ordered');
    assert.equal(refusal(await decide(ada, proposal, true)), '403 own_proposal');
    await advance(match, 2);
    assert.equal(bodyOf(await decide(bob, proposal, true)).approver, bob.name);
    const { result, settlement } = await match.ended();
    assert.deepEqual(result, { outcome: 'void', reason: 'operator', winners: [] });
    assert.equal(settlement.fee, 0);
    assert.deepEqual(await match.money(), REFUNDED);
    assert.equal(refusal(await order(ada, path)), '409 not_live');
    await noneOpen();
  });

  it('one member voids a free game', async () => {
    const match = await sandbox.match({ stake: 0 });
    assert.equal((await ordered(ada, `matches/${match.id}/void`)).status, 'active');
    assert.equal((await match.ended()).result.reason, 'operator');
  });

  it('a result that comes before the approval stands', async () => {
    const match = await sandbox.match();
    const proposal = await ordered(ada, `matches/${match.id}/void`);
    await playOut(match);
    assert.equal((await decide(bob, proposal, true)).status, 409);
    await noneOpen();
  });

  it('refuses a scope that it does not understand, and pauses nothing', async () => {
    const refused = async (body) => refusal(await order(ada, 'incidents', body));
    assert.equal(await refused({ match: 'm_1' }), '400 bad_field');
    assert.equal(await refused({ match_id: '1' }), '400 bad_field');
    assert.equal(await refused({ match_id: 'm_1', node: 'n_1' }), '400 bad_field');
    assert.equal(await refused({ reason: ' ' }), '400 bad_field');
    assert.equal(await refused({ match_id: 'm_999999' }), '409 not_live');
    assert.equal(await refused({ node: 'n_1' }), '404 unknown_node');
    assert.deepEqual(await open(), []);
  });

  it('a drained node hands over and exits, unless it is the last', async () => {
    const leaving = await sandbox.addNode();
    const match = await sandbox.match(undefined, { node: leaving });
    await advance(match);
    await ordered(ada, `nodes/${await nodeOf(sandbox, match)}/drain`);
    await told(match, 'redirect');
    assert.equal((await leaving.child.ended()).code, 0);
    await comeBack(match, sandbox.node);
    await advance(match);
    assert.equal((await pauseCauses(sandbox.database, match))[0], 'handover');
    await noneOpen();

    const last = await nodeOf(sandbox, match);
    assert.equal(refusal(await order(ada, `nodes/${last}/drain`)), '409 last_node');
    await playOut(match);
  });
});

it('a long incident voids a staked match only once it is seconded', async (t) => {
  const sandbox = await Sandbox.start(t, { ...NO_TIMEOUTS, 'outage-void-ms': 1000 });
  const [ada, bob] = await Promise.all([addStaff(sandbox, 'ops'), addStaff(sandbox, 'ops')]);
  const [staked, free] = await Promise.all([sandbox.match(), sandbox.match({ stake: 0 })]);
  const incident = await ordered(ada, 'incidents', { node: await nodeOf(sandbox, staked) });
  assert.equal((await free.ended()).result.reason, 'incident');
  assert.equal((await staked.read()).status, 'paused');

  assert.equal(refusal(await decide(bob, incident, false)), '409 already_decided');
  bodyOf(await decide(bob, incident, true));
  assert.equal((await staked.ended()).result.reason, 'incident');
  assert.deepEqual(await staked.money(), REFUNDED);
});
