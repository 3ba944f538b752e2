/** @file Signing in with OpenID Connect, signing out, and a server for real money. */
import assert from 'node:assert/strict';
import { createHmac, createPublicKey } from 'node:crypto';
import { after, before, describe, it } from 'node:test';

import { CLIENT_ID, Issuer, signIn } from './issuer.js';
import { SECRET, verify } from './provider.js';
import { postOk, lose, reasonsOf, refusedSeat, unseatedAtStart } from './helpers.js';
import { ROUTES } from './routes.js';
import { deliver, deposit, PAYMENTS_SECRET } from '../payments/events.js';
import { rowId } from '../support/database.js';
import { Match, seat, WIN_FOR_SEAT_0 } from '../support/match.js';
import { NO_INCIDENTS } from '../support/node.js';
import { barricade, flags } from '../support/program.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const encode = (json) => Buffer.from(JSON.stringify(json)).toString('base64url');
const nowS = () => Math.floor(Date.now() / 1000);

describe('a server for real money', () => {
  const server = new Sandbox();
  let issuer, second, unlisted;
  const player = (options) => issuer.player(server.node, options);

  before(async () => {
    [issuer, second, unlisted] = await Promise.all([
      Issuer.start(),
      Issuer.start(),
      Issuer.start(),
    ]);
    await server.open({
      ...NO_TIMEOUTS,
      sandbox: 'off',
      regions: 'GB',
      'pair-cap': 2,
      'terms-version': '2030-01',
      'terms-url': 'https://example.com/terms',
      'identity-secret': SECRET,
      'payments-secret': PAYMENTS_SECRET,
      'oidc-issuers': `${issuer.listing},${issuer.url}=barricade-ios,${second.listing}`,
      'log-level': 'debug',
    });
  });
  after(() =>
    server.close().finally(() => Promise.all([issuer, second, unlisted].map((one) => one.stop()))),
  );

  async function fund(one, amount) {
    assert.equal(await deliver(server.node, deposit(one, amount)), 'credited');
  }

  async function staker() {
    const one = await player();
    await postOk(one, '/v1/me/terms', { version: '2030-01' });
    await verify(one);
    await fund(one, 2000);
    return one;
  }

  it('tells a client its issuers and terms', async () => {
    const modes = ['classic', 'center', 'flag', 'fog', 'hammer', 'shifting'];
    assert.deepEqual(bodyOf(await server.node.request('GET', '/v1/info')), {
      sandbox: false,
      currency: 'USD',
      decimals: 2,
      stake_min: 25,
      stake_max: 50_000,
      fee_bps: 800,
      terms: { version: '2030-01', url: 'https://example.com/terms' },
      issuers: [
        { issuer: issuer.url, client_ids: [CLIENT_ID, 'barricade-ios'] },
        { issuer: second.url, client_ids: [CLIENT_ID] },
      ],
      formats: [
        { format: 'duel', seats: 2, modes, staked: true },
        { format: 'teams', seats: 4, modes: ['classic', 'center'], staked: false },
        { format: 'four', seats: 4, modes, staked: false },
      ],
      turn_ms: NO_TIMEOUTS['turn-ms'],
      reconnect_ms: NO_TIMEOUTS['reconnect-ms'],
      cashier: null,
      identity_check: null,
      support_url: null,
    });
  });

  it("signs in with a token from the issuer's own code flow", async () => {
    const client = { client_id: CLIENT_ID, redirect_uri: 'http://localhost/back' };
    const base = `http://127.0.0.1:${issuer.port}`;
    const query = new URLSearchParams({ ...client, response_type: 'code', scope: 'openid' });
    const back = await fetch(`${base}/authorize?${query}`, { redirect: 'manual' });
    const code = new URL(back.headers.get('location')).searchParams.get('code');
    const body = new URLSearchParams({ ...client, grant_type: 'authorization_code', code });
    const { id_token } = await (await fetch(`${base}/token`, { method: 'POST', body })).json();
    assert.equal(bodyOf(await signIn(server.node, id_token, 'John')).player.username, 'John');
  });

  it('has a new player pick a free and valid name, and knows them afterwards', async () => {
    await player({ username: 'Taken_1' });
    const token = await issuer.token({ sub: 'picky' });
    await server.assertUnchangedBy(async () => {
      problemOf(await signIn(server.node, token), 409, 'username_required');
      for (const name of ['', 'ab', 'a'.repeat(21), 'a b', 'Åsa', 'a-b', '[closed]', 'ada\n']) {
        problemOf(await signIn(server.node, token, name), 400, 'bad_username');
      }
      for (const name of ['Taken_1', 'tAKEN_1']) {
        problemOf(await signIn(server.node, token, name), 409, 'username_taken');
      }
      problemOf(await signIn(server.node, token, 7), 400, 'bad_field');
      problemOf(await signIn(server.node, undefined, 'ada'), 400, 'bad_field');
    });

    const first = bodyOf(await signIn(server.node, token, 'A_9'));
    assert.deepEqual([first.created, first.player.username], [true, 'A_9']);
    for (const name of [undefined, 'Another', 'Taken_1']) {
      const again = bodyOf(await signIn(server.node, await issuer.token({ sub: 'picky' }), name));
      assert.deepEqual([again.created, again.player], [false, first.player]);
      assert.notEqual(again.token, first.token);
    }
    await player({ username: 'z'.repeat(20) });
  });

  /** Sends the sign-ins so that all are inside their transactions at once. */
  async function race(attempts) {
    const lock = await server.database.hold('lock identities in exclusive mode');
    const replies = Promise.all(
      attempts.map(([token, name, node = server.node]) => signIn(node, token, name)),
    );
    await server.database.blocked('sign_in', attempts.length);
    await lock.release();
    return replies;
  }

  it('gives a name that two want at once to one of them', async () => {
    const replies = await race([
      [await issuer.token(), 'wanted'],
      [await issuer.token(), 'WANTED'],
    ]);
    const [won, lost] = replies.sort((a, b) => a.status - b.status);
    assert(bodyOf(won).created);
    problemOf(lost, 409, 'username_taken');
    const strays = 'select count(*) from wallets where id not in (select id from players)';
    assert.equal(await server.database.value(strays), 0);
  });

  it('opens one account for two first sign-ins at once', async () => {
    const [a, b] = (
      await race([
        [await issuer.token({ sub: 'twin' }), 'twin_a'],
        [await issuer.token({ sub: 'twin' }), 'twin_b'],
      ])
    ).map((reply) => bodyOf(reply));
    assert.deepEqual(a.player, b.player);
    assert.notEqual(a.created, b.created);
  });

  const assertSpent = (reply) =>
    assert.match(problemOf(reply, 401, 'bad_id_token').detail, /has been used/);

  it('takes an ID token once, on any node and however its signature is spelt', async () => {
    const far = await server.addNode();
    const token = await issuer.token();
    const session = bodyOf(await signIn(server.node, token, 'once'));
    const everywhere = { token: session.token, body: { everywhere: true } };
    bodyOf(await server.node.request('POST', '/v1/sign-out', everywhere));
    // The last character has four bits to spare.
    const spare = token.slice(0, -1) + String.fromCharCode(token.charCodeAt(token.length - 1) + 1);
    await server.assertUnchangedBy(async () => {
      for (const node of [server.node, far]) {
        assertSpent(await signIn(node, token));
        for (const respelt of [spare, `${token}==`, `${token}\n`, ` ${token}`]) {
          problemOf(await signIn(node, respelt), 401, 'bad_id_token');
        }
      }
    });

    const raced = await issuer.token();
    const replies = await race([server.node, far].map((node) => [raced, 'racer', node]));
    const [won, lost] = replies.sort((a, b) => a.status - b.status);
    bodyOf(won);
    assertSpent(lost);
    await far.stop();
  });

  it('leaves an ID token to a sign-in that waited behind one that failed', async () => {
    const token = await issuer.token();
    const lock = await server.database.hold('lock identities');
    const nameless = signIn(server.node, token);
    await server.database.blocked('sign_in');
    const named = signIn(server.node, token, 'patient');
    await server.database.blocked('sign_in', 2);
    await lock.release();
    problemOf(await nameless, 409, 'username_required');
    bodyOf(await named);
  });

  it('remembers an ID token for as long as it would be taken, and no longer', async () => {
    const { database, node } = server;
    const { sub } = await player();
    const exp = nowS() - 10;
    const tokens = [await issuer.token({ sub, exp }), await issuer.token({ sub, exp: 1e300 })];
    for (const token of tokens) {
      bodyOf(await signIn(node, token));
      await database.runJobs();
      assertSpent(await signIn(node, token));
    }
    const count = () => database.value('select count(*) from spent_id_tokens');
    const before = await count();
    await database.run(`update spent_id_tokens set expires_at = now()
                        where expires_at = to_timestamp(${exp + 301})`);
    await database.runJobs();
    assert.equal(await count(), before - 1);
    const late = "select spent from sign_in_once(sha256(''), now(), '', 'late', sha256(''), 1, 0)";
    assert.equal(await database.value(late), true);
  });

  it("hands the page an issuer's posted form as text, from any origin", async () => {
    const post = (path, body) =>
      fetch(`http://${server.node.address}${path}`, {
        method: 'POST',
        headers: { origin: 'null', 'content-type': 'application/x-www-form-urlencoded' },
        body,
      });
    const reply = await post('/', 'state=a%20b&id_token="><b>\0é&lt;');
    assert.equal(reply.headers.get('cache-control'), 'no-store');
    assert.equal(
      (await reply.text()).match(/<meta name="posted" content="(.*)" \/>/)[1],
      'state=a%20b&amp;id_token=%22%3E%3Cb%3E%00%C3%A9&amp;lt;',
    );
    assert.match(await (await post('/', 'a'.repeat(17_000))).text(), /name="posted" content=""/);
    assert.equal((await post('/v1/sign-in', '')).status, 403);
  });

  it('knows a player by issuer and subject, through any listed client', async () => {
    const here = await player({ sub: 'same' });
    const there = await second.player(server.node, { sub: 'same' });
    assert(there.created && there.id !== here.id);
    const fromPhone = await issuer.token({ sub: 'same', aud: 'barricade-ios' });
    assert.equal(bodyOf(await signIn(server.node, fromPhone)).player.id, here.id);
  });

  it('refuses a wrong issuer, audience, algorithm, signature or time', async () => {
    const [header, claims, signature] = (await issuer.token()).split('.');
    const otherClaims = (await issuer.token()).split('.')[1];
    const [key] = issuer.server.issuer.keys.toJSON();
    const pem = createPublicKey({ key, format: 'jwk' }).export({ type: 'spki', format: 'pem' });
    const symmetric = `${encode({ alg: 'HS256', kid: issuer.kid })}.${claims}`;
    const lookalike = await unlisted.addKey('RS256', issuer.kid);
    const refused = [
      [/\(iss\)/, await unlisted.token()],
      [/\(iss\)/, await issuer.token({ iss: `${issuer.url}/` })],
      [/\(aud\)/, await issuer.token({ aud: 'another-site' })],
      [/\(aud\)/, await issuer.token({ aud: undefined })],
      [/\(aud\)/, await second.token({ aud: 'barricade-ios' })],
      [/\(azp\)/, await issuer.token({ aud: [CLIENT_ID, 'another-site'], azp: 'another-site' })],
      [/algorithm/, `${encode({ alg: 'none' })}.${claims}.`],
      [
        /algorithm/,
        `${symmetric}.${createHmac('sha256', pem).update(symmetric).digest('base64url')}`,
      ],
      [/algorithm/, await issuer.token({}, await issuer.addKey('ES256'))],
      [/signature is wrong/, `${header}.${otherClaims}.${signature}`],
      [/signature is wrong/, await unlisted.token({ iss: issuer.url }, lookalike)],
      [/\(kid\)/, await second.token({ iss: issuer.url })],
      [/expired/, await issuer.token({ iat: nowS() - 7200, exp: nowS() - 3600 })],
      [/\(nbf\)/, await issuer.token({ nbf: nowS() + 3600 })],
      [/\(sub\)/, await issuer.token({ sub: '' })],
      [/three parts/, 'nonsense'],
    ];
    await server.assertUnchangedBy(async () => {
      for (const [why, token] of refused) {
        const reply = await signIn(server.node, token, 'refused');
        assert.match(problemOf(reply, 401, 'bad_id_token').detail, why);
      }
    });
    bodyOf(await signIn(server.node, [header, claims, signature].join('.'), 'refused'));
  });

  it('follows a rotation of keys, and answers 503 only for keys that it cannot get', async (t) => {
    const old = await Issuer.start();
    t.after(() => old.stop());
    const settings = { 'oidc-issuers': old.listing };
    const [warm, cold] = await Promise.all([server.addNode(settings), server.addNode(settings)]);
    const token = await old.token({ sub: 'loyal' });
    const { player: loyal } = bodyOf(await signIn(warm, token, 'loyal'));

    const [unused, outdated] = [await old.token({ sub: 'loyal' }), await old.token()];
    await old.stop();
    bodyOf(await signIn(warm, unused));
    problemOf(await signIn(cold, token), 503, 'issuer_unavailable');

    const rotated = await Issuer.start(old.port);
    t.after(() => rotated.stop());
    const afresh = async (node) => signIn(node, await rotated.token({ sub: 'loyal' }));
    for (const reply of await Promise.all([warm, cold].map(afresh))) {
      assert.deepEqual(bodyOf(reply).player, loyal);
    }
    problemOf(await signIn(warm, outdated), 401, 'bad_id_token');
    await Promise.all([warm.stop(), cold.stop()]);
  });

  it('keeps no subject, email or ID token, in the database or a log', async () => {
    const token = await issuer.token({ sub: 'subject-7731', email: 'ada@example.com' });
    bodyOf(await signIn(server.node, token, 'discreet'));
    const kept = [
      JSON.stringify(await server.database.snapshot()),
      server.node.child.stderr,
      server.cluster.log,
    ].join();
    for (const secret of ['subject-7731', 'ada@example.com', token.slice(-40), SECRET.slice(6)]) {
      assert(!kept.includes(secret), secret);
    }
  });

  it('signs out one token or all, and closes their sockets on every node', async () => {
    const far = await server.addNode();
    const phone = await player();
    const [laptop, tablet, bystander] = [await player(phone), await player(phone), await player()];
    const connect = (one) =>
      Promise.all(
        [server.node, far].map((node) => Object.assign(Object.create(one), { node }).connect()),
      );
    const [onPhone, onLaptop, onTablet, others] = await Promise.all(
      [phone, laptop, tablet, bystander].map(connect),
    );
    async function assertSignedOut(one, sockets) {
      for (const socket of sockets) {
        assert.equal((await socket.next('error')).code, 'signed_out');
        assert.equal((await socket.closed()).code, 4401);
      }
      problemOf(await one.get('/v1/me'), 401, 'unauthorized');
    }

    problemOf(await phone.post('/v1/sign-out', { everywhere: 'yes' }), 400, 'bad_field');
    assert.deepEqual(await postOk(phone, '/v1/sign-out'), { signed_out: 1 });
    await assertSignedOut(phone, onPhone);
    await Promise.all([...onLaptop, ...onTablet].map((socket) => socket.roundTrip()));

    assert.deepEqual(await postOk(laptop, '/v1/sign-out', { everywhere: true }), { signed_out: 2 });
    await assertSignedOut(laptop, onLaptop);
    await assertSignedOut(tablet, onTablet);
    await Promise.all(others.map((socket) => socket.roundTrip()));
    await far.stop();
  });

  it('keeps the seat of a player who signs out in a match', async () => {
    const match = await Match.start([await staker(), await staker()]);
    const [mover] = match.seats;
    await postOk(mover, '/v1/sign-out');
    await mover.socket.closed();
    match.seats[0] = await player(mover);
    assert.equal((await match.seats[0].attach(match.id)).match.status, 'playing');
    await match.play('e2');
    await match.resign(1);
  });

  it('takes two strangers from signing in to a paid win', async () => {
    const players = [await player(), await player()];
    for (const one of players) {
      assert.deepEqual(await one.money(), [0, 0]);
      assert.deepEqual(await reasonsOf(one), [
        'insufficient_funds',
        'unverified',
        'terms_not_accepted',
      ]);
      problemOf(await one.post('/v1/me/terms', { version: '1' }), 409, 'wrong_terms_version');
      await postOk(one, '/v1/me/terms', { version: (await one.read('/v1/info')).terms.version });
      assert.deepEqual(await reasonsOf(one, 0), []);
      await verify(one);
      assert.deepEqual(await reasonsOf(one), ['insufficient_funds']);
      await fund(one, 500);
    }
    const match = await Match.start(players);
    await match.play(...WIN_FOR_SEAT_0);
    assert.equal((await match.ended()).settlement.fee, 80);
    assert.deepEqual(await match.money(), [
      [920, 0],
      [0, 0],
    ]);

    const [winner, loser] = match.seats;
    problemOf(await winner.post('/v1/me/close'), 409, 'balance_not_empty');
    await postOk(loser, '/v1/me/close');
  });

  it('caps the staked games of a pair in 24 hours, at joining and at the start', async () => {
    const [ada, bob, cyd] = await Promise.all([staker(), staker(), staker()]);
    await lose(ada, bob, 100);
    await lose(ada, bob, 0);
    await lose(bob, ada, 100);
    const lobby = await ada.host({ stake: 100 });
    assert.deepEqual(await refusedSeat(bob, lobby), ['opponent_blocked']);
    await cyd.join(lobby);
    await Promise.all([cyd.leave(lobby), ada.leave(lobby)]);
    await lose(ada, bob, 0);

    // Screening may have counted these games already, by their true times, so it must do so again.
    const playedAgo = (interval) =>
      server.database.run(`update appearances set started_at = now() - interval '${interval}'
                           where player_id in (${rowId(ada.id)}, ${rowId(bob.id)});
                           update pair_games set started_at = now() - interval '${interval}'
                           where player_id in (${rowId(ada.id)}, ${rowId(bob.id)});
                           insert into screening_queue (match_id, players)
                           select id, players from matches
                           where stake > 0 and status = 'ended' and ${rowId(ada.id)} = any (players)`);
    await playedAgo('24:00:01');
    const id = await seat([ada, bob], { stake: 100 });
    await playedAgo('23:50');
    assert.deepEqual(await unseatedAtStart(id, [ada, bob], bob), [
      'opponent_blocked',
      'opponent_blocked',
    ]);
  });

  it('without regions, says so and admits nobody to stakes', async () => {
    const warned = ({ log }) => JSON.stringify(log).includes('nobody can stake');
    const node = await server.addNode({ regions: null });
    const one = Object.assign(await staker(), { node });
    assert.deepEqual(await reasonsOf(one), ['region_blocked']);
    problemOf(await one.post('/v1/lobbies', { stake: 500 }), 403, 'not_eligible');
    assert.deepEqual(await reasonsOf(one, 0), []);
    await node.stop();
    assert.deepEqual([warned(node), warned(server.node)], [true, false]);
  });

  it('has no sandbox route, even for a wrong method', async () => {
    const routes = ROUTES.filter(({ path }) => path.includes('sandbox'));
    assert(routes.length > 0);
    for (const { method, path } of routes) {
      problemOf(
        await server.node.request(method, path, { body: { username: 'ada' } }),
        404,
        'not_found',
      );
      assert.equal(
        (await fetch(`http://${server.node.address}${path}`, { method: 'PUT' })).status,
        404,
      );
    }
    await assert.rejects(
      server.database.run("select sandbox_sign_in('ada', sha256(''), 1, 1)"),
      /needs a sandbox/,
    );
  });

  it('refuses --sandbox, as a sandbox refuses to go without', async (t) => {
    async function assertRefuses({ database }, sandbox, message) {
      const ending = await barricade([
        'serve',
        ...flags({ ...NO_INCIDENTS, sandbox, 'database-url': database.url }),
      ]);
      assert.equal(ending.code, 1);
      assert.match(ending.stderr, message);
    }
    await assertRefuses(server, 'on', /real money, so it refuses --sandbox/);
    await assertRefuses(await Sandbox.start(t), 'off', /play money, so it needs --sandbox/);
  });
});
