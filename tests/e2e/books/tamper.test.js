/** @file A database superuser rewrites the books, keeps the balances right, and is found out. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import {
  audit,
  forge,
  Key,
  recompute,
  save,
  sealed,
  succeed,
  tamper,
  tamperedCopy,
} from './chain.js';
import { rowId } from '../support/database.js';
import { DRAW_BY_REPETITION, WIN_FOR_SEAT_0 } from '../support/match.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const key = new Key();
const trusting = { 'public-key': key.publicFile };

describe('the audit of sealed books', () => {
  const sandbox = Sandbox.forSuite({ ...NO_TIMEOUTS, 'signing-key': key.file });
  let won, resigned, free, first, gift, last, head;

  const idOf = (where) => sandbox.database.value(`select max(id) from transactions where ${where}`);
  const settlementOf = (match) => idOf(`key = 'close:${match}'`);

  async function played(stake, moves) {
    const match = await sandbox.match({ stake });
    await match.play(...moves);
    await (moves.length > 2 ? match.ended() : match.resign(1));
    return rowId(match.id);
  }

  before(async () => {
    const { database } = sandbox;
    won = await played(500, WIN_FOR_SEAT_0);
    await database.run(String.raw`
      select post_one('play_money', 'gift', array[transfer('play_money', 'wallet', 700, 1)], '',
                      E'"Grüße",\n(back\\slash)', 1)`);
    gift = await idOf("key = 'gift'");
    resigned = await played(300, ['e2', 'e8']);
    free = await played(0, ['e2', 'e8']);
    await played(99, DRAW_BY_REPETITION);
    await sealed(database);
    await database.topUp('p_1', 20_000);
    last = await idOf('true');
    await sealed(database);
    first = await database.value('select transaction_id from seals where seq = 1');
    await sandbox.node.stop();
    head = save(
      await succeed(
        'ledger',
        'head',
        '--database-url',
        database.url,
        '--public-key',
        key.publicFile,
      ),
    );
  });

  const tampered = (sql) => tamperedCopy(sandbox, sql);

  const changeMove = (match, ply, move) =>
    `update match_events set move = '${move}' where match_id = ${match} and ply = ${ply}`;

  /** With the money and the ratings, which mirror around 1000 in each player's only game. */
  const swapWinner = (match) => `
    update rating_changes set after = 2000 - after, staked_after = 2000 - staked_after,
      result = case result when 'win' then 'loss' else 'win' end
    where match_id = ${match};
    update ratings set rating = 2000 - rating, staked_rating = 2000 - staked_rating
    where player_id in (select player_id from rating_changes where match_id = ${match});
    update board_entries e
    set score = o.score, rating = o.rating, peak = o.peak, wins = o.wins, losses = o.losses
    from board_entries o, matches m
    where m.id = ${match} and o.season = e.season and o.player_id <> e.player_id
      and array[o.player_id, e.player_id] <@ m.players;
    insert into screening_queue (match_id, players) select id, players from matches where id = ${match};
    update match_events set winners = '{1}', seat = 1 - seat
    where match_id = ${match} and kind = 'ended';
    update transfers set credit_id = (select players[2] from matches where id = ${match})
    where debit_kind = 'escrow' and debit_id = ${match} and credit_kind = 'wallet'`;

  const remove = (id) =>
    `delete from transfers where transaction_id = ${id}; delete from transactions where id = ${id}`;

  it('passes them untouched, and is on record', async () => {
    const run = await audit(sandbox.database, { ...trusting, head });
    assert.equal(run.code, 0, run.stdout + run.stderr);
    assert.match(
      run.stdout,
      /^Replayed +4 matches\nSealed +17,.*\n.*\nUnsealed +0\nSigned +17\nSaved head +in the chain$/m,
    );
    assert.deepEqual(
      await sandbox.database.rows('select transactions, matches, findings from audits'),
      [{ transactions: 16, matches: 4, findings: 0 }],
    );
  });

  it('uses the documented encoding', async () => {
    const { database } = sandbox;
    assert.deepEqual(
      await recompute(database),
      await database.rows('select * from seals order by seq'),
    );
  });

  /** Each gives the SQL, and the subject that the audit must name. */
  const ATTACKS = {
    'a changed amount': () => [
      `update transfers set amount = 9700 where transaction_id = ${gift}`,
      `t_${gift}`,
    ],
    'a changed memo': () => [
      `update transactions set memo = 'Approved' where id = ${gift}`,
      `t_${gift}`,
    ],
    'a deleted transaction': () => [remove(gift), `t_${gift}`],
    'a move changed to another legal one': async () => [
      changeMove(won, 13, 'c4'),
      `t_${await settlementOf(won)}`,
    ],
    'a changed move in a free game': () => [changeMove(free, 1, 'd9'), `m_${free}`],
    'the swapped winner of a resignation': async () => [
      swapWinner(resigned),
      `t_${await settlementOf(resigned)}`,
    ],
  };

  for (const [name, attack] of Object.entries(ATTACKS)) {
    it(`finds ${name}, also under recomputed hashes`, async () => {
      const [sql, subject] = await attack();
      const copy = await tampered(sql);
      const plain = await audit(copy, trusting);
      assert.deepEqual(plain.checks, ['seal']);
      plain.findings.forEach((finding) => assert(finding.startsWith(`${subject}: `), finding));

      await forge(copy);
      assert.deepEqual((await audit(copy, trusting)).checks, ['signature']);
    });
  }

  it("trusts neither the forger's own key nor a chain without signatures", async () => {
    const copy = await tampered(swapWinner(resigned));
    await forge(copy, new Key());
    assert.match(
      (await audit(copy, trusting)).findings.join(),
      /a key that --public-key does not hold/,
    );
    await tamper(copy, 'update seals set key_id = null, signature = null');
    assert.deepEqual((await audit(copy, trusting)).findings, [
      `t_${first}: no trusted signature covers entries 1 to 17; the last is not signed [signature]`,
    ]);

    const keyless = await audit(copy);
    assert.equal(keyless.code, 0);
    assert.match(keyless.stdout, /No key was given, so a rewritten chain would pass/);
  });

  it('finds a rewrite under a stolen key, by the saved head', async () => {
    const copy = await tampered(swapWinner(resigned));
    await forge(copy, key);
    assert.equal((await audit(copy, trusting)).code, 0);
    assert.deepEqual((await audit(copy, { ...trusting, head })).checks, ['head']);
  });

  it('finds by replay alone a swapped winner at the goal, and an illegal move', async () => {
    const copy = await tampered(`${swapWinner(won)}; ${changeMove(resigned, 1, 'e5')}`);
    await forge(copy, key);
    assert.deepEqual((await audit(copy, trusting)).findings, [
      `t_${await settlementOf(won)}: m_${won} does not replay: event 17 names other winners than the moves give [replay]`,
      `t_${await settlementOf(resigned)}: m_${resigned} does not replay: event 3 is the illegal move e5 (unreachable) [replay]`,
    ]);
  });

  it('finds a cut tail, whether its transactions stay or go', async () => {
    const copy = await tampered('delete from seals where seq = 17');
    assert.deepEqual((await audit(copy, trusting)).findings, [
      `t_${last}: the transaction is neither sealed nor queued [unsealed]`,
    ]);
    await tamper(copy, remove(last));
    assert.deepEqual((await audit(copy, { ...trusting, head })).findings, [
      'books: the chain ends at entry 16, but the saved head is entry 17 [head]',
    ]);
    assert.equal(
      await copy.value(
        "select first_findings[1] like '%[head]' from audits order by id desc limit 1",
      ),
      true,
    );
  });

  it('finds an entry that was taken out, or changed in place', async () => {
    const copy = await tampered(`
      ${remove(gift)}; delete from seals where transaction_id = ${gift};
      update seals set sealed_at = sealed_at - interval '1 day' where seq = 1`);
    assert.deepEqual((await audit(copy, trusting)).findings, [
      `t_${first}: entry 1 does not follow from the one before [chain]`,
      `t_${await copy.value('select transaction_id from seals where seq = 6')}: the chain jumps from entry 4 to entry 6 [chain]`,
    ]);
  });

  it('finds what has waited too long, or is queued twice', async () => {
    const copy = await tampered(`
      delete from seals where seq = 17;
      insert into seal_queue (transaction_id, queued_at)
      values (${last}, now() - interval '1 hour'), (${gift}, now())`);
    const { findings } = await audit(copy, trusting);
    assert.equal(findings[0], `t_${gift}: it is sealed, but has been queued again [seal_queue]`);
    assert.match(findings[1], new RegExp(`^t_${last}: it has waited 36\\d\\d s to be sealed`));
  });

  it('believes no view that is stored in the database', async () => {
    const copy = await tampered(`
      alter view entries rename to true_entries;
      create view entries as select * from true_entries
      union all values (1, 1::smallint, 'wallet'::account_kind, 1, 500),
                       (1, 1, 'play_money', null, -500)`);
    assert.deepEqual((await audit(copy, trusting)).checks, ['trial_balance', 'wallet_balance']);
  });

  it('runs where it cannot write, and says so', async () => {
    const copy = await tampered('delete from audits');
    const name = await copy.value('current_database()');
    await copy.run(`alter database ${name} set default_transaction_read_only = on`);
    const run = await audit(copy, trusting);
    assert.equal(run.code, 0, run.stderr);
    assert.match(run.stderr, /not on record/);
  });

  it('refuses a saved head that was altered', async () => {
    const genuine = JSON.parse(
      await succeed('ledger', 'head', '--database-url', sandbox.database.url),
    );
    assert(key.hasSigned(genuine));
    const run = await audit(sandbox.database, {
      ...trusting,
      head: save(JSON.stringify({ ...genuine, entry: 3 })),
    });
    assert.equal(run.code, 2);
    assert.match(run.stderr, /does not match its signature/);
  });
});
