/** @file Receipts, from the route to `barricade receipt verify`. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { before, describe, it } from 'node:test';

import { forge, Key, save, sealed, staffToken, tamper } from './chain.js';
import { rowId } from '../support/database.js';
import { DRAW_BY_REPETITION, WIN_FOR_SEAT_0 } from '../support/match.js';
import { barricade } from '../support/program.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const key = new Key();
const SIGNING = { ...NO_TIMEOUTS, 'signing-key': key.file };

const ask = (match) => match.seats[0].get(`/v1/matches/${match.id}/receipt`);
const verifyText = (content, trusted = key) =>
  barricade(['receipt', 'verify', save(content), '--public-key', trusted.publicFile]);
const verify = (receipt, trusted) => verifyText(JSON.stringify(receipt), trusted);

async function assertAccount(receipt, pattern) {
  const { code, stdout, stderr } = await verify(receipt);
  assert.equal(code, 0, stdout + stderr);
  assert.match(stdout, pattern);
}

describe('a receipt', () => {
  const sandbox = Sandbox.forSuite(SIGNING);
  let match, receipt;

  async function receiptOf(ended) {
    await sealed(sandbox.database);
    return bodyOf(await ask(ended));
  }

  before(async () => {
    match = await sandbox.match({ stake: 500 });
    await match.play(...WIN_FOR_SEAT_0);
    await match.ended();
    receipt = await receiptOf(match);
  });

  it('is signed, and tells the whole match', async () => {
    const [winner, loser] = match.seats;
    assert(key.hasSigned(receipt));
    assert.deepEqual(receipt.match.players, [winner.id, loser.id]);
    assert.deepEqual(
      receipt.match.events.flatMap(({ move }) => move ?? []),
      WIN_FOR_SEAT_0,
    );
    assert.deepEqual(receipt.result, {
      outcome: 'win',
      reason: 'goal',
      winners: [winner.id],
      pot: 1000,
      fee: 80,
      payouts: [920, 0],
    });
    await assertAccount(
      receipt,
      new RegExp(`15\\. +${winner.username} +e9 .*Paid +920 to ${winner.username}\n`, 's'),
    );
  });

  it('goes to its players and to finance, once the match has ended and is sealed', async () => {
    const { database, node } = sandbox;
    const path = `/v1/matches/${match.id}/receipt`;
    assert.deepEqual(await match.seats[1].read(path), receipt);
    problemOf(await (await sandbox.player()).get(path), 404, 'not_found');

    const token = await staffToken(database, 'finance');
    const staffGet = (rest) => node.request('GET', `/v1/staff/${rest}`, { token });
    assert.deepEqual(bodyOf(await staffGet(`matches/${match.id}/receipt`)), receipt);
    problemOf(await staffGet('matches/m_999/receipt'), 404, 'not_found');
    assert(key.hasSigned(bodyOf(await staffGet('head'))));

    const free = await sandbox.match({ stake: 0 });
    problemOf(await ask(free), 409, 'not_ended');
    const gate = await database.hold("select pg_advisory_xact_lock(hashtext('seal'), 0)");
    await free.resign(0);
    problemOf(await ask(free), 409, 'not_sealed');
    await gate.release();
    await assertAccount(await receiptOf(free), /^Stake +none$.*\(resigned\)/ms);
  });

  it('shows the refund of a draw', async () => {
    const drawn = await sandbox.match({ stake: 99 });
    await drawn.play(...DRAW_BY_REPETITION);
    await drawn.ended();
    await assertAccount(await receiptOf(drawn), /draw \(repetition\)\n.*\nPaid +99 .*\nPaid +99 /);
  });

  it('verifies however it was saved', async () => {
    const reversed = (name, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    const pretty = `\ufeff${JSON.stringify(receipt, reversed, '\t').replaceAll('\n', '\r\n')}\r\n`;
    const escaped = JSON.stringify(receipt).replaceAll('_', '\\u005f');
    for (const content of [pretty, escaped]) {
      assert.equal((await verifyText(content)).code, 0);
    }
  });

  it('is refused with the remedy unless it and the key are UTF-8', async () => {
    const encodings = [
      (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      (text) => Buffer.from(text, 'utf16le').swap16(),
      (text) => Buffer.from(`\xe9\n${text}`, 'latin1'),
    ];
    const text = JSON.stringify(receipt);
    const pem = readFileSync(key.publicFile, 'utf8');
    for (const encode of encodings) {
      const results = [
        await verifyText(encode(text)),
        await verifyText(text, { publicFile: save(encode(pem)) }),
      ];
      for (const { code, stderr } of results) {
        assert.equal(code, 2);
        assert.match(stderr, /is not UTF-8 text; save it as UTF-8/);
      }
    }
    const windows = { publicFile: save(`\ufeff${pem.replaceAll('\n', '\r\n')}`) };
    assert.equal((await verifyText(text, windows)).code, 0);
  });

  const CHANGES = [
    [(copy) => (copy.match.events[14].move = 'c4'), /differs from what its seal was made for/],
    [(copy) => (copy.match.events[2].move = 'a1'), /event 3 is the illegal move a1/],
    [
      (copy) => (copy.transaction.transfers[0].amount = 921),
      /was paid 921, but the result gives 920/,
    ],
    [(copy) => (copy.result.winners = [copy.match.players[1]]), /result is not the one/],
    [(copy) => (copy.match = 7), /terms cannot be read/],
  ];

  it('fails after any change, and a replay catches what the key would vouch for', async () => {
    for (const [change, pattern] of CHANGES) {
      const copy = structuredClone(receipt);
      change(copy);
      assert.match((await verify(copy)).stdout, /does not match its signature/);
      const { code, stdout } = await verify(key.sign(copy));
      assert.equal(code, 1);
      assert.match(stdout, pattern);
    }
    assert.equal((await verify({ ...receipt, note: 'Paid in full' })).code, 1);
    assert.equal((await verify({ ...receipt, signature: undefined })).code, 1);
    assert.match((await verify(receipt, new Key())).stdout, /--public-key does not hold/);
    const twice = JSON.stringify(receipt).replace('{', '{"currency":"EUR",');
    assert.match((await verifyText(twice)).stderr, /duplicate object key/);
  });
});

describe('a node', () => {
  it('gives a receipt for a timeout after a handover, and none for an altered match', async (t) => {
    const sandbox = await Sandbox.start(t, { ...SIGNING, 'turn-ms': 1500, 'return-ms': 600_000 });
    const { database, node } = sandbox;
    const match = await sandbox.match();
    await node.restart();
    await Promise.all(match.seats.map((player) => player.attach(match.id)));
    await match.readEnded();
    await sealed(database);
    await assertAccount(bodyOf(await ask(match)), /paused \(handover\).*\(timeout\)/s);

    // Or screening might take a forged ending for evidence.
    await database.runJobs();
    const edit = (change) =>
      tamper(
        database,
        `update match_events set ${change} where match_id = ${rowId(match.id)} and kind = 'ended'`,
      );
    await edit("reason = 'resigned'");
    problemOf(await ask(match), 500, 'seal_broken');
    await forge(database);
    problemOf(await ask(match), 500, 'seal_broken');

    await edit("reason = 'goal'");
    await forge(database, key);
    problemOf(await ask(match), 500, 'seal_broken');

    await edit("reason = 'timeout'");
    await forge(database, key);
    bodyOf(await ask(match));
  });
});
