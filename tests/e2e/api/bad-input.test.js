/** @file Wrong input gets a precise error, and no row of any table changes. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const WRONG_AMOUNTS = [
  ['-1', /negative/],
  ['-9223372036854775808', /negative/],
  ['5.5', /fraction/],
  ['500.0', /fraction/],
  ['5e2', /exponent/],
  ['"500"', /string/],
  ['true', /not a number/],
  ['[500]', /not a number/],
  ['null', /missing/],
  ['9007199254740992', /too large/],
  ['9007199254740993', /too large/],
  ['9223372036854775807', /too large/],
  ['18446744073709552116', /too large/], // 2^64 + 500
  ['1e400', /too large/],
];

const MALFORMED_JSON = [
  ['{"stake":500', /ends too soon/],
  ['{"stake":500}}', /not valid JSON, at line 1, column 14/],
  ["{'stake':500}", /not valid JSON/],
  ['{"stake":NaN}', /not valid JSON/],
  ['{"stake":0500}', /not valid JSON/],
  ['stake=500', /not valid JSON/],
  ['{"stake":25,"stake":500}', /given twice/],
  ['{"stake":500,"mode":"classic\\u0000"}', /NUL/],
  ['[]', /one JSON object/],
  ['500', /one JSON object/],
  ['null', /one JSON object/],
  ['['.repeat(10_000), /nest/],
];

const UNKNOWN_IDS = ['m_999999', 'm_0', 'm_01', 'm_-1', 'p_1', '1', "m_1'--", 'm_'.padEnd(60, '9')];

describe('bad input', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const refuses = (name, act) => it(name, () => sandbox.assertUnchangedBy(act));
  let match, lobby, stranger, socket;

  before(async () => {
    match = await sandbox.match();
    lobby = await (await sandbox.player()).host();
    stranger = await sandbox.player();
    socket = await stranger.connect();
  });

  refuses('a wrong amount in a body', async () => {
    for (const [stake, detail] of WRONG_AMOUNTS) {
      const reply = await stranger.post('/v1/lobbies', `{"stake":${stake}}`);
      assert.match(problemOf(reply, 400, 'bad_amount').detail, detail);
    }
    problemOf(await stranger.post('/v1/lobbies'), 400, 'bad_amount');
  });

  refuses('a wrong amount in a query', async () => {
    for (const stake of [...WRONG_AMOUNTS.map(([text]) => text), '', '+5', '0x10', '5\0', ' 5']) {
      const reply = await stranger.get(`/v1/eligibility?stake=${encodeURIComponent(stake)}`);
      problemOf(reply, 400, 'bad_amount');
    }
    problemOf(await stranger.get('/v1/eligibility'), 400, 'bad_amount');
  });

  refuses('a wrong field in a body', async () => {
    for (const [name, value] of [
      ['mode', 'chess'],
      ['mode', 1],
      ['format', 'DUEL'],
      ['clock', ''],
      ['private', 'yes'],
    ]) {
      const reply = await stranger.post('/v1/lobbies', { stake: 500, [name]: value });
      assert(problemOf(reply, 400, 'bad_field').detail.startsWith(name));
    }
    problemOf(await stranger.post(`/v1/lobbies/${lobby.id}/join`, { code: 7 }), 400, 'bad_field');
  });

  refuses('malformed JSON in a body', async () => {
    const notUtf8 = [Buffer.from('{"mode":"\xff"}', 'latin1'), /UTF-8/];
    for (const path of ['/v1/sandbox/sign-in', '/v1/lobbies', `/v1/lobbies/${lobby.id}/join`]) {
      for (const [body, detail] of [...MALFORMED_JSON, notUtf8]) {
        assert.match(problemOf(await stranger.post(path, body), 400, 'bad_json').detail, detail);
      }
    }
    const huge = { stake: 500, padding: 'x'.repeat(65_536) };
    problemOf(await stranger.post('/v1/lobbies', huge), 413, 'body_too_large');
  });

  refuses("malformed JSON on a player's socket, which stays open", async () => {
    const binary = [Buffer.from(JSON.stringify({ type: 'resign', id: match.id })), /binary/];
    for (const [text, detail] of [...MALFORMED_JSON, binary, ['', /ends too soon/]]) {
      assert.match((await match.mover.socket.refused(text, 'bad_json')).detail, detail);
    }
  });

  refuses('a wrong field in a message', async () => {
    const { id, mover } = match;
    for (const [name, message] of [
      ['type', {}],
      ['type', { type: 7 }],
      ['id', { type: 'resign' }],
      ['id', { type: 'attach', id: 1 }],
      ['after', { type: 'attach', id, after: -1 }],
      ['after', { type: 'attach', id, after: '1' }],
      ['ply', { type: 'move', id, move: 'e2' }],
      ['ply', { type: 'move', id, move: 'e2', ply: '0' }],
      ['ply', { type: 'move', id, move: 'e2', ply: 0.5 }],
      ['n', { type: 'pong' }],
      ['topic', { type: 'subscribe', topic: 'wallets' }],
    ]) {
      assert((await mover.socket.refused(message, 'bad_field')).detail.startsWith(name));
    }
    await mover.socket.refused({ type: 'win', id }, 'unknown_type');
  });

  refuses('a message that is too large, or not UTF-8, which closes the socket', async () => {
    for (const [data, code] of [
      [' '.repeat(16_385), 1009],
      [Buffer.from([0xff]), 1007],
    ]) {
      const doomed = await stranger.connect();
      doomed.ws.send(data, { binary: false });
      assert.equal((await doomed.closed()).code, code);
    }
  });

  refuses('an unknown id', async () => {
    for (const id of UNKNOWN_IDS) {
      for (const path of [`/v1/matches/${id}`, `/v1/matches/${id}/ledger`]) {
        problemOf(await stranger.get(path), 404, 'not_found');
      }
      for (const path of [`/v1/lobbies/${id}/join`, `/v1/lobbies/${id}/leave`]) {
        problemOf(await stranger.post(path), 404, 'not_found');
      }
      for (const type of ['attach', 'ready', 'move', 'resign']) {
        const message = { type, id, ply: 0, move: 'e2' };
        assert.equal((await match.mover.socket.refused(message, 'not_found')).id, id);
      }
    }
  });

  refuses("someone else's seat", async () => {
    const [mover, other] = match.seats;
    const claim = { seat: 0, player_id: mover.id, ply: 0, move: 'e2' };
    for (const { id } of [match, lobby]) {
      problemOf(await stranger.post(`/v1/lobbies/${id}/leave`, claim), 403, 'not_seated');
      problemOf(await stranger.get(`/v1/matches/${id}/ledger`), 403, 'not_seated');
      for (const type of ['ready', 'move', 'resign']) {
        await socket.refused({ type, id, ...claim }, 'not_seated');
      }
    }
    await other.socket.refused({ type: 'move', id: match.id, ...claim }, 'not_your_turn');
    await mover.socket.refused({ type: 'attach', id: lobby.id }, 'not_seated');
  });

  it('and the match goes on undisturbed', async () => {
    assert.equal((await match.play('e2')).seq, 2);
    assert.deepEqual(match.seats[1].socket.all('presence'), []);
    assert.deepEqual(socket.events(), []);
  });
});
