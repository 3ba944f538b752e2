/** @file Closing an account, and erasing it. */
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { after, before, describe, it } from 'node:test';

import { Issuer, signIn } from './issuer.js';
import { SECRET, send, signed, verified, verify } from './provider.js';
import { addStaff } from './staff.js';
import { accountOf, postOk, ageBreaks, lose, reasonsOf, unseatedAtStart } from './helpers.js';
import { rowId } from '../support/database.js';
import { seat } from '../support/match.js';
import { problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const RETENTION_DAYS = 30;
const sha256 = (text) => createHash('sha256').update(text).digest('hex');

describe('closing an account', () => {
  const sandbox = new Sandbox();
  let issuer, support;

  before(async () => {
    issuer = await Issuer.start();
    await sandbox.open({
      ...NO_TIMEOUTS,
      'identity-secret': SECRET,
      'oidc-issuers': issuer.listing,
      'retention-days': RETENTION_DAYS,
    });
    support = await addStaff(sandbox, 'support');
  });
  after(() => sandbox.close().finally(() => issuer.stop()));

  async function player({ sub, username, ...verdict } = {}) {
    const one = await issuer.player(sandbox.node, { sub, username });
    await postOk(one, '/v1/me/terms', { version: '1' });
    await verify(one, verdict);
    return one;
  }

  const sweep = () => sandbox.database.runJobs(RETENTION_DAYS);

  async function sweepAfter(days, { id }) {
    await sandbox.database.run(`update players set closed_at = closed_at - interval '${days} days'
                                where id = ${rowId(id)}`);
    await sweep();
  }

  async function erase(one) {
    await postOk(one, '/v1/me/close');
    await sweepAfter(RETENTION_DAYS, one);
  }

  /** Those of `traces` that are in some row of some table. */
  async function stored(traces) {
    const rows = JSON.stringify(await sandbox.database.snapshot());
    return traces.filter((trace) => rows.includes(trace));
  }

  it('is refused in a lobby or a match', async () => {
    const match = await sandbox.match();
    problemOf(await match.seats[0].post('/v1/me/close'), 409, 'account_in_use');
    await match.resign(0);
    const lobby = await match.seats[0].host();
    problemOf(await match.seats[0].post('/v1/me/close'), 409, 'account_in_use');
    await match.seats[0].leave(lobby);
    await postOk(match.seats[0], '/v1/me/close');
  });

  it('wins against a join that waits for it', async () => {
    const [host, guest] = await sandbox.players(2);
    const lobby = await host.host();
    const closing = await sandbox.database.hold(`select close_account(${rowId(guest.id)})`);
    const joining = guest.post(`/v1/lobbies/${lobby.id}/join`);
    await sandbox.database.blocked('change_seating');
    await closing.release();
    problemOf(await joining, 403, 'not_eligible');
  });

  it('signs out everywhere, and is undone by signing in within the retention', async () => {
    const one = await player();
    const elsewhere = await issuer.player(sandbox.node, one);
    const socket = await elsewhere.connect();
    await postOk(one, '/v1/me/budgets', { stake: 100 });
    const account = await accountOf(one);

    assert((await postOk(one, '/v1/me/close')).closed_at);
    assert.equal((await socket.closed()).code, 4401);
    for (const caller of [one, elsewhere]) {
      problemOf(await caller.get('/v1/me'), 401, 'unauthorized');
    }
    await sweepAfter(RETENTION_DAYS - 1, one);
    problemOf(
      await signIn(sandbox.node, await issuer.token(), one.username),
      409,
      'username_taken',
    );

    const back = await issuer.player(sandbox.node, one);
    await sweepAfter(RETENTION_DAYS, one);
    assert.equal(back.created, false);
    assert.deepEqual(await accountOf(back), account);
    assert.deepEqual(await reasonsOf(back), ['over_budget']);
  });

  it('erases the person from every table, and leaves the books whole', async () => {
    const facts = { username: 'Forget_me', birth_date: '1971-03-17', region: 'NZ-OTA' };
    const [one, opponent] = [await player({ ...facts, person_id: 'person-1' }), await player()];
    const match = await lose(one, opponent);
    const id = await seat([opponent, one]);
    await postOk(one, '/v1/me/budgets', { loss_day: 0, deposit_week: 987_654_321 });
    await unseatedAtStart(id, [opponent, one], one);
    await postOk(one, `/v1/players/${opponent.id}/block`);
    await postOk(opponent, `/v1/players/${one.id}/block`);
    await one.post('/v1/me/terms', { version: '1' }, { key: 'holds-the-account' });

    const traces = [
      ...Object.values(facts),
      '987654321',
      'over_budget',
      'holds-the-account',
      ...['person-1', `${issuer.url} ${one.sub}`, one.token].map(sha256),
    ];
    const books = async () => {
      const { wallets, pots, transactions, transfers, matches, match_events } =
        await sandbox.database.snapshot();
      return { wallets, pots, transactions, transfers, matches, match_events };
    };
    assert.deepEqual(await stored(traces), traces);
    const booksBefore = await books();
    await erase(one);

    assert.deepEqual(await stored(traces), []);
    assert.equal(
      await sandbox.database.value(
        `select count(*) from blocks where player_id = ${rowId(one.id)}`,
      ),
      0,
    );
    assert.deepEqual(await books(), booksBefore);
    await sandbox.database.audit();

    const { seats } = await opponent.read(`/v1/matches/${match.id}`);
    assert.equal(seats.find(({ player_id }) => player_id === one.id).username, '[closed]');
    assert.deepEqual((await opponent.read('/v1/me/blocks')).items, [
      { id: one.id, username: '[closed]' },
    ]);
    assert.equal((await support.read(`/v1/staff/players/${one.id}`)).username, null);
    problemOf(await send(sandbox.node, signed(verified(one, facts))), 404, 'unknown_player');

    const anew = await issuer.player(sandbox.node, one);
    assert(anew.created && anew.id !== one.id);
    assert.equal((await accountOf(anew)).verified, false);
  });

  it('keeps an exclusion for the same identity, and for the same person under another', async () => {
    const one = await player({ person_id: 'person-2' });
    const until = (await postOk(one, '/v1/me/self-exclusion', { months: 12 })).self_excluded_until;
    await erase(one);
    assert.deepEqual(await stored([one.username]), []);

    const sameIdentity = await player({ sub: one.sub });
    assert(sameIdentity.created);
    for (const again of [sameIdentity, await player({ person_id: 'person-2' })]) {
      assert.equal((await accountOf(again)).self_excluded_until, until);
      assert.deepEqual(await reasonsOf(again, 0), ['self_excluded']);
    }
    assert.deepEqual(await reasonsOf(await player({ person_id: 'person-3' })), []);
  });

  it('keeps a suspension likewise, until staff lift it for good', async () => {
    const suspend = ({ id }, suspended) =>
      postOk(support, `/v1/staff/players/${id}/suspension`, { suspended, reason: 'Collusion' });
    const one = await player({ person_id: 'person-4' });
    await suspend(one, true);
    await erase(one);
    const again = await player({ sub: one.sub });
    assert.deepEqual(await reasonsOf(again), ['suspended']);

    await suspend(again, false);
    await verify(again, { person_id: 'person-4' });
    assert.deepEqual(await reasonsOf(again), []);
  });

  it('forgets the hashes too once the restriction is over', async () => {
    const one = await player({ person_id: 'person-5' });
    const hashes = ['person-5', `${issuer.url} ${one.sub}`].map(sha256);
    await postOk(one, '/v1/me/cool-off', { days: 42 });
    await erase(one);
    assert.deepEqual(await stored(hashes), hashes);
    await ageBreaks(sandbox.database, one, '42 days');
    await sweep();
    assert.deepEqual(await stored(hashes), []);
  });
});
