/** @file The chain's encoding, written a second time from docs/ledger.md, and keys for tests. */
import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

import { scratchFolder } from '../support/cluster.js';
import { Database } from '../support/database.js';
import { barricade, flags } from '../support/program.js';
import { until } from '../support/wait.js';

const folder = scratchFolder();
let files = 0;
let copies = 0;

/** Writes a new file, and returns its path. */
export function save(content) {
  const file = path.join(folder, `file-${++files}`);
  fs.writeFileSync(file, content);
  return file;
}

const sha256 = (bytes) => crypto.createHash('sha256').update(bytes).digest('hex');

function sorted(key, value) {
  const plain = value?.constructor === Object;
  return plain
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
}

const signedBytes = (document) =>
  Buffer.from(JSON.stringify({ ...document, signature: undefined }, sorted));

export class Key {
  #pair = crypto.generateKeyPairSync('ed25519');
  pem = this.#pair.publicKey.export({ type: 'spki', format: 'pem' });
  id = sha256(this.#pair.publicKey.export({ type: 'spki', format: 'der' }).subarray(-32)).slice(
    0,
    16,
  );
  file = save(this.#pair.privateKey.export({ type: 'pkcs8', format: 'pem' }));
  publicFile = save(this.pem);

  sign(document) {
    const named = { ...document, key_id: this.id };
    const signature = crypto.sign(null, signedBytes(named), this.#pair.privateKey);
    return { ...named, signature: signature.toString('hex') };
  }

  hasSigned(document) {
    const signature = Buffer.from(document.signature, 'hex');
    return crypto.verify(null, signedBytes(document), this.#pair.publicKey, signature);
  }
}

function field(value) {
  const text = Array.isArray(value) ? `{${value}}` : String(value ?? '');
  const quoted = value === '' || /[\s"\\(),]/.test(text);
  return quoted ? `"${text.replace(/["\\]/g, '$&$&')}"` : text;
}

const line = (row) => `(${Object.values(row).map(field)})`;
const recordHash = ({ rest, dated_on, ...first }) =>
  sha256([{ ...first, ...(dated_on && { dated_on }) }, ...rest].map(line).join('\n'));
const hashesById = (rows) => new Map(rows.map((row) => [row.id, recordHash(row)]));

const TRANSACTIONS = `
  select id, kind, key, pot_id, posted_at, reference, memo, corrects, dated_on, (
    select json_agg(x order by line) from (
      select line, debit_kind, debit_id, credit_kind, credit_id, amount
      from transfers where transaction_id = t.id) x) as rest
  from transactions t`;

const MATCHES = `
  select id, created_at, players, stake, fee_bps, mode, format, clock, seat_count, rules_version,
         turn_ms, reconnect_ms, ready_ms, rtt_max_ms, silence_ms, return_ms, outage_void_ms, (
    select json_agg(e order by seq) from (
      select seq, (extract(epoch from at - m.created_at) * 1000000)::bigint, kind, turn,
             remaining_ms, seat, ply, used_ms, move, cause, symptom_ms, away_s, outcome, reason,
             winners
      from match_events where match_id = m.id) e) as rest
  from matches m where status = 'ended'`;

const bytea = (hex) => (hex ? `\\x${hex}` : null);

/** The rows that `seals` would have, were the books as they now stand sealed in the same order. */
export async function recompute(database) {
  await database.run(
    `alter database ${await database.value('current_database()')} set timezone = 'UTC'`,
  );
  const transactions = hashesById(await database.rows(TRANSACTIONS));
  const matches = hashesById(await database.rows(MATCHES));
  const seals = await database.rows('select * from seals order by seq');
  let hash = '0'.repeat(64);
  return seals
    .filter((seal) => transactions.has(seal.transaction_id) || matches.has(seal.match_id))
    .map((seal, index) => {
      const transaction = transactions.get(seal.transaction_id);
      const match = matches.get(seal.match_id);
      const when = [index + 1, new Date(seal.sealed_at).toISOString()];
      const what = [seal.transaction_id, transaction, seal.match_id, match];
      hash = sha256(['barricade.entry', 1, hash, ...when, ...what].join());
      return {
        ...seal,
        seq: index + 1,
        transaction_hash: bytea(transaction),
        match_hash: bytea(match),
        hash: bytea(hash),
      };
    });
}

/** Runs `sql` with the triggers off, and then makes every wallet agree with its postings. */
export function tamper(database, sql) {
  return database.run(`
    set session_replication_role = replica;
    ${sql};
    update wallets set available = (
      select coalesce(sum(change), 0) from entries where kind = 'wallet' and account_id = id)`);
}

/** A copy of a stopped sandbox's books, after `sql`. */
export async function tamperedCopy({ cluster, database }, sql) {
  const original = await database.value('current_database()');
  const name = `${original}_copy_${++copies}`;
  await new Database(cluster.url('postgres')).run(`create database ${name} template ${original}`);
  const copy = new Database(cluster.url(name));
  await tamper(copy, sql);
  return copy;
}

/** Makes every hash agree with the books. With a key, signs the last entry with that. */
export async function forge(database, key) {
  const seals = await recompute(database);
  const tip = seals.at(-1);
  if (key) {
    const { key_id, signature } = key.sign({
      type: 'barricade.head',
      version: 1,
      entry: tip.seq,
      hash: tip.hash.slice(2),
      sealed_at: new Date(tip.sealed_at).toISOString(),
      currency: 'USD',
      sandbox: true,
    });
    Object.assign(tip, { key_id, signature: bytea(signature) });
  }
  await tamper(
    database,
    `delete from seals;
     insert into seals select * from json_populate_recordset(null::seals, '${JSON.stringify(seals)}')`,
  );
}

export function sealed(database) {
  return until('the queue to empty', () => database.value('not exists (select from seal_queue)'));
}

/** Runs the audit. Adds its `findings`, and the names of the `checks` that made them. */
export async function audit(database, settings = {}) {
  const run = await barricade([
    'ledger',
    'audit',
    ...flags({ 'database-url': database.url, ...settings }),
  ]);
  const findings = run.stdout.match(/^.* \[\w+\]$/gm) ?? [];
  const checks = [...new Set(findings.map((text) => text.match(/\[(\w+)\]$/)[1]))].sort();
  assert.equal(run.code === 1, findings.length > 0, run.stdout + run.stderr);
  return { ...run, findings, checks };
}

/** The output of a command that must succeed. */
export async function succeed(...args) {
  const { code, stdout, stderr } = await barricade(args);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

/** A new staff member's token. */
/** What `receipt verify` says of an ended match, whose receipt must be valid. */
export async function verified({ database }, { id, players }, key) {
  await sealed(database);
  const receipt = save(JSON.stringify(await players[0].read(`/v1/matches/${id}/receipt`)));
  return succeed('receipt', 'verify', receipt, '--public-key', key.publicFile);
}

export async function staffToken(database, role) {
  const printed = await succeed(
    'staff',
    'add',
    role,
    '--role',
    role,
    '--database-url',
    database.url,
  );
  return printed.match(/\S{32,}/)[0];
}
