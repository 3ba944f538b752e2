/** @file Every reason not to play, at joining and at the start. The pair cap is in oidc.test.js. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { deliver, revoked, SECRET, verify } from './provider.js';
import { addStaff } from './staff.js';
import {
  postOk,
  DAY_MS,
  expectAuditFinding,
  HOUR_MS,
  reasonsOf,
  refusedSeat,
  toldOfUnseating,
  unseatedAtStart,
} from './helpers.js';
import { OPENAPI_TEXT } from '../support/contract.js';
import { rowId } from '../support/database.js';
import { Match, seat } from '../support/match.js';
import { bodyOf, problemOf, reasonCodes } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const PROXY = '127.0.0.9';

/** The birth date of someone who turns `years` in `days`, in the last time zone to reach that day. */
function born(years, days = 0) {
  const day = new Date(Date.now() - 12 * HOUR_MS + days * DAY_MS);
  const month = day.getUTCMonth();
  day.setUTCFullYear(day.getUTCFullYear() - years);
  // 29 February has run over into March.
  return new Date(day - (day.getUTCMonth() === month ? 0 : DAY_MS)).toISOString().slice(0, 10);
}

async function assertNothingStaked(...players) {
  for (const player of players) {
    const { items } = await player.read('/v1/wallet/statement');
    assert(items.every(({ kind }) => kind === 'play_money'));
  }
}

describe('eligibility', () => {
  const sandbox = Sandbox.forSuite({
    ...NO_TIMEOUTS,
    regions: 'GB,US-NJ:21,CA:19,CA-AB:18',
    'identity-secret': SECRET,
  });
  let support, ops;
  before(async () => {
    [support, ops] = await Promise.all([addStaff(sandbox, 'support'), addStaff(sandbox, 'ops')]);
  });
  const pause = (paused) => postOk(ops, '/v1/staff/staking', { paused, reason: 'Maintenance' });

  /** How a guest comes to fail; whether that stops free games too; whether the host is told why. */
  const CAUSES = {
    unverified: { cause: (guest) => deliver(guest.node, revoked(guest)) },
    underage: { cause: (guest) => verify(guest, { birth_date: born(17) }) },
    region_blocked: { cause: (guest) => verify(guest, { region: 'FR' }) },
    over_budget: { cause: (guest) => postOk(guest, '/v1/me/budgets', { stake: 499 }) },
    self_excluded: {
      stopsFree: true,
      cause: (guest) => postOk(guest, '/v1/me/self-exclusion', { months: 6 }),
    },
    cooling_off: {
      stopsFree: true,
      cause: (guest) => postOk(guest, '/v1/me/cool-off', { days: 1 }),
    },
    suspended: {
      stopsFree: true,
      cause: ({ id }) =>
        postOk(support, `/v1/staff/players/${id}/suspension`, { suspended: true, reason: 'Abuse' }),
    },
    opponent_blocked: {
      stopsFree: true,
      open: true,
      cause: (guest, host) => postOk(host, `/v1/players/${guest.id}/block`),
    },
    balance_limit: {
      open: true,
      cause: ({ id }) => sandbox.database.topUp(id, Number.MAX_SAFE_INTEGER),
    },
    ready_check_wait: {
      stopsFree: true,
      open: true,
      cause: ({ id }) =>
        sandbox.database.run(`insert into unseatings (match_id, version, player_id, code, strike)
                              select (select max(id) from matches), -n, ${rowId(id)}, 'not_ready', true
                              from generate_series(1, 3) n`),
    },
  };

  for (const [code, { cause, stopsFree, open }] of Object.entries(CAUSES)) {
    it(`${code} unseats by the start, and then refuses a join`, async () => {
      const [host, guest] = await sandbox.players(2);
      const id = await seat([host, guest]);
      await cause(guest, host);
      assert.deepEqual(await unseatedAtStart(id, [host, guest], guest), [
        open ? code : 'not_eligible',
        code,
      ]);
      await assertNothingStaked(host, guest);
      assert.deepEqual([await host.seatedAt(), await guest.seatedAt()], [id, null]);

      assert.deepEqual(await refusedSeat(guest, { id }), [code]);
      await host.leave({ id });
      if (stopsFree) {
        assert.deepEqual(await refusedSeat(guest, await host.host({ stake: 0 })), [code]);
      } else {
        await Match.start([host, guest], { stake: 0 });
      }
    });
  }

  /** Confirms the ready check, and asserts that both players lose their seats. */
  async function assertBothUnseated(id, players, code) {
    players.forEach(({ socket }) => socket.send({ type: 'ready', id }));
    for (const { id, socket } of players) {
      assert.equal((await socket.next('unseated', { player_id: id })).code, code);
    }
    await assertNothingStaked(...players);
  }

  it('staking_paused stops starts and joins, but no live match or free game', async (t) => {
    const [host, guest, ...pair] = await sandbox.players(4);
    const [live, id] = [await sandbox.match(), await seat(pair)];
    await pause(true);
    t.after(() => pause(false));

    await assertBothUnseated(id, pair, 'staking_paused');
    const refusal = problemOf(await host.post('/v1/lobbies', { stake: 500 }), 403, 'not_eligible');
    assert.deepEqual(reasonCodes(refusal), ['staking_paused']);
    await Match.start(pair, { stake: 0 });
    assert.equal((await live.resign(0)).settlement.fee, 80);
    await pause(false);
    await guest.join(await host.host());
  });

  const CHANGED_SETTINGS = {
    stake_out_of_range: { 'stake-max': 499 },
    terms_not_accepted: { 'terms-version': '2' },
  };

  for (const [code, change] of Object.entries(CHANGED_SETTINGS)) {
    it(`${code} follows a change of settings between joining and the start`, async (t) => {
      const own = await Sandbox.start(t, NO_TIMEOUTS);
      const [host, ...pair] = await own.players(3);
      const [lobby, id] = [await host.host(), await seat(pair)];
      await own.node.restart(change);
      for (const player of pair) {
        await player.attach(id);
      }
      await Promise.all(pair.map(({ socket }) => socket.next('ready_check')));
      await assertBothUnseated(id, pair, code);
      assert.deepEqual(await refusedSeat(pair[0], lobby), [code]);
      assert.deepEqual(await reasonsOf(pair[0], 0), 'terms-version' in change ? [code] : []);
    });
  }

  it('insufficient_funds unseats at the start, and then refuses a join', async (t) => {
    const own = await Sandbox.start(t, NO_TIMEOUTS);
    const [host, guest] = await own.players(2);
    const id = await seat([host, guest]);
    // No route takes money from a seated player, so this posting is one that the audit rejects.
    expectAuditFinding(own.database, 'transfer_route');
    await own.database.run(`select post(array[('play_money', 'test', null, array[
        ('wallet', ${rowId(guest.id)}, 'play_money', null, 9501)::transfer])::posting])`);
    assert.equal((await unseatedAtStart(id, [host, guest], guest))[1], 'insufficient_funds');
    assert.deepEqual(await refusedSeat(guest, { id }), ['insufficient_funds']);
    assert.deepEqual(await reasonsOf(guest, 499), []);
    await assertNothingStaked(host, guest);
  });

  it('already_seated refuses a second seat, so it cannot arise before a start', async () => {
    const [other, ...pair] = await sandbox.players(3);
    const [lobby, id] = [await other.host({ stake: 0 }), await seat(pair)];
    assert.deepEqual(await refusedSeat(pair[0], lobby), ['already_seated']);
    assert.deepEqual(await refusedSeat(other, lobby), ['already_seated']);
    await Match.confirm(id, pair);
  });

  it('has a test here for every code', () => {
    const tested = [
      'staking_paused',
      'insufficient_funds',
      'already_seated',
      'signed_out', // in rechecks.test.js
      ...Object.keys({ ...CAUSES, ...CHANGED_SETTINGS }),
    ];
    assert.deepEqual(
      tested.sort(),
      JSON.parse(OPENAPI_TEXT).components.schemas.ReasonCode.enum.sort(),
    );
  });

  /** Commits `change` after the start was decided on, while its transaction waits for a lock. */
  async function startDespite(players, change) {
    const id = await seat(players);
    const lock = await sandbox.database.hold('lock matches in exclusive mode');
    players.forEach(({ socket }) => socket.send({ type: 'ready', id }));
    await sandbox.database.blocked('commit_batch');
    await change();
    await lock.release();
  }

  for (const code of [
    'self_excluded',
    'unverified',
    'over_budget',
    'suspended',
    'opponent_blocked',
  ]) {
    it(`${code} counts though it commits while the start waits for a lock`, async () => {
      const [host, guest] = await sandbox.players(2);
      await startDespite([host, guest], () => CAUSES[code].cause(guest, host));
      assert.equal((await toldOfUnseating([host, guest], guest))[1], code);
      await assertNothingStaked(host, guest);
    });
  }

  it('staking_paused counts though it commits while the start waits for a lock', async (t) => {
    const pair = await sandbox.players(2);
    t.after(() => pause(false));
    await startDespite(pair, () => pause(true));
    assert.equal((await pair[0].socket.next(['unseated', 'started'])).code, 'staking_paused');
    await assertNothingStaked(...pair);
  });

  it('lists every reason at once, each with its own advice', async (t) => {
    const [player] = (await sandbox.match()).seats;
    await verify(player, { birth_date: born(17), region: 'FR' });
    for (const code of ['over_budget', 'self_excluded', 'cooling_off', 'suspended']) {
      await CAUSES[code].cause(player);
    }
    await pause(true);
    t.after(() => pause(false));

    const refusal = problemOf(
      await player.post('/v1/lobbies', { stake: 50_001 }),
      403,
      'not_eligible',
    );
    assert.deepEqual(reasonCodes(refusal), [
      'insufficient_funds',
      'stake_out_of_range',
      'already_seated',
      'underage',
      'region_blocked',
      'self_excluded',
      'cooling_off',
      'suspended',
      'over_budget',
      'staking_paused',
    ]);
    assert.equal(new Set(refusal.reasons.map(({ detail }) => detail)).size, 10);
    assert.deepEqual(await player.read('/v1/eligibility?stake=50001'), {
      eligible: false,
      reasons: refusal.reasons,
    });
    assert.deepEqual(await reasonsOf(player, 0), [
      'already_seated',
      'self_excluded',
      'cooling_off',
      'suspended',
    ]);
  });

  it("takes a subdivision's age, then its country's, then the default", async () => {
    const player = await sandbox.player();
    for (const [region, age] of Object.entries({
      GB: 18,
      'gb-sct': 18,
      'US-NJ': 21,
      CA: 19,
      'CA-ON': 19,
      'CA-AB': 18,
    })) {
      await verify(player, { region, birth_date: born(age) });
      assert.deepEqual(await reasonsOf(player), [], region);
      await verify(player, { region, birth_date: born(age, 2) });
      assert.deepEqual(await reasonsOf(player), ['underage'], region);
    }
    for (const region of ['US', 'US-NY', 'US-N', 'FR']) {
      await verify(player, { region });
      assert.deepEqual(await reasonsOf(player), ['region_blocked'], region);
    }
  });
});

describe('with a location header', () => {
  const sandbox = Sandbox.forSuite({
    ...NO_TIMEOUTS,
    regions: 'GB,US-NJ:21,CA:19',
    'identity-secret': SECRET,
    'trusted-proxies': PROXY,
    'location-header': 'X-Region',
  });
  const UNPLACED = [{ from: PROXY }, { headers: { 'x-region': 'GB' } }, {}];

  const at = (place) => ({ from: PROXY, headers: { 'x-region': place } });
  const hostInGb = async (host, terms) =>
    bodyOf(await host.post('/v1/lobbies', { stake: 500, ...terms }, at('GB')), 201);

  it('believes a location from a trusted proxy alone, and its age too', async () => {
    const player = await sandbox.player();
    await verify(player, { birth_date: born(20) });
    const reasons = async (options, stake = 500) =>
      reasonCodes(bodyOf(await player.request('GET', `/v1/eligibility?stake=${stake}`, options)));
    assert.deepEqual(await reasons(at('CA-ON')), []);
    assert.deepEqual(await reasons(at('US-NJ')), ['underage']);
    for (const place of ['FR', 'US', '', 'unknown', ['GB', 'GB']]) {
      assert.deepEqual(await reasons(at(place)), ['region_blocked'], place);
    }
    assert.deepEqual(await reasons(at('FR'), 0), []);
    for (const options of UNPLACED) {
      assert.deepEqual(await reasons(options), ['region_blocked']);
      assert.deepEqual(await reasons(options, 0), []);
    }

    await verify(player, { region: 'FR' });
    assert.deepEqual(await reasons(at('GB')), ['region_blocked']);
  });

  it('judges the start by the location at joining', async () => {
    const [host, guest] = await sandbox.players(2);
    const lobby = await hostInGb(host);
    assert.deepEqual(await refusedSeat(guest, lobby, at('FR')), ['region_blocked']);
    bodyOf(await guest.post(`/v1/lobbies/${lobby.id}/join`, {}, at('US-NJ')));
    await Promise.all([host, guest].map((player) => player.attach(lobby.id)));
    await Promise.all([host, guest].map(({ socket }) => socket.next('ready_check')));
    await verify(guest, { birth_date: born(20) });
    assert.equal((await unseatedAtStart(lobby.id, [host, guest], guest))[1], 'underage');
  });

  it('closes every way to a stake to a request without one, and no free game', async () => {
    const [host, player, rival] = await sandbox.players(3);
    const played = await hostInGb(rival);
    bodyOf(await player.post(`/v1/lobbies/${played.id}/join`, {}, at('GB')));
    await Promise.all([rival, player].map((one) => one.attach(played.id)));
    await Promise.all([rival, player].map(({ socket }) => socket.next('ready_check')));
    await (await Match.confirm(played.id, [rival, player])).resign(0);
    const { id, code } = await hostInGb(host, { private: true });
    for (const options of UNPLACED) {
      for (const [target, body] of [
        ['/v1/lobbies', { stake: 500 }],
        [`/v1/lobbies/${id}/join`, { code }],
        ['/v1/invite/join', { code }],
        ['/v1/queue', { stake: 500 }],
        [`/v1/matches/${played.id}/rematch`, {}],
      ]) {
        const refusal = problemOf(await player.post(target, body, options), 403, 'not_eligible');
        assert.deepEqual(reasonCodes(refusal), ['region_blocked'], target);
        assert.match(refusal.reasons[0].detail, /cannot tell where you are/);
      }
    }
    await Match.start([player, rival], { stake: 0 });
  });

  it('unseats at the start one who joined where none was asked for', async () => {
    const node = await sandbox.addNode({ 'location-header': null });
    const [host, guest] = [await sandbox.player(), await sandbox.player({ node })];
    const lobby = await hostInGb(host);
    await guest.join(lobby);
    guest.node = host.node;
    await Promise.all([host, guest].map((player) => player.attach(lobby.id)));
    await Promise.all([host, guest].map(({ socket }) => socket.next('ready_check')));
    assert.equal((await unseatedAtStart(lobby.id, [host, guest], guest))[1], 'region_blocked');
    await node.stop();
  });
});
