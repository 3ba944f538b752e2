/** @file What a player's requests, starts and endings read does not grow with their history. */
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { Cluster } from '../support/cluster.js';
import { Database, rowId } from '../support/database.js';
import { AS_A_NODE, giveHistory } from '../support/history.js';

const GROWTH_MAX = 1.5;
/** A statement that reads fewer could double by one more level of an index. */
const BUFFERS_LEAST = 10;
const FEW = Number(process.env.GAMES ?? 200);

/** Every opponent has reported the player, failed a ready check with them, and been blocked. */
const quarrels = (player) => `
  create temp view own as select * from matches where players[1] = ${player};
  insert into suspicions (accused_id, match_id, reporter_id, staked)
  select players[side], id, players[3 - side], true from own, generate_series(1, 2) side;
  insert into chat_lines (match_id, player_id, seat, at, text, withheld_from, kept_until)
  select id, p, 0, created_at, 'Hi', '{}', 'infinity' from own, unnest(players) p;
  insert into chat_reports (match_id, reporter_id, accused_id, line_id)
  select id, ${player}, players[2], 0 from own;
  insert into unseatings (match_id, version, player_id, code, strike)
  select id, 1, ${player}, 'not_ready', false from own;
  insert into blocks (player_id, blocked_id) select distinct ${player}, players[2] from own;
  insert into tokens (sha256, player_id, expires_at)
  select sha256(id::text::bytea), ${player}, 'infinity' from own;
  select set_budgets(${player}, '{"loss_day": 1000000000, "loss_month": 1000000000,
                                  "deposit_day": 1000000000, "deposit_month": 1000000000}')`;

function statements({ player, other, match, firstTransaction }) {
  const game = 1e6;
  const batch = (status, kind, seq, more, posting) => `
    select 1 / (count(*) = 0)::integer from commit_batch(json_build_array(
      '${JSON.stringify({ match_id: game, epoch: 1, version: 1, status, players: [player, other] })}'::jsonb
      || jsonb_build_object(
        'events', '${JSON.stringify([{ match_id: game, epoch: 1, seq, kind, ...more }])}'::jsonb,
        'account_versions', array(select version from account_versions
                                  where id in (${player}, ${other}) order by id),
        'postings', array[${posting}::posting])))`;
  const ending = { outcome: 'win', reason: 'resigned', seat: 0, winners: [1] };
  return {
    budgets: `select budgets_json(${player})`,
    'setting budgets': `select set_budgets(${player}, '{"loss_week": 1000000000}')`,
    activity: `select activity_json(${player})`,
    standing: `select player_status(${player}, array[${other}])`,
    statement: `select wallet_statement(${player}, 9223372036854775807, 51)`,
    'a deep statement': `select wallet_statement(${player}, ${firstTransaction + 300}, 51)`,
    deposits: `select player_deposits(${player}, 9223372036854775807, 11)`,
    history: `select list_history(${player}, 9223372036854775807, 101, '', '')`,
    "the staff's file": `select player_file(${player}, 20, null)`,
    profile: `select profile_json(${player})`,
    chat: `select read_chat(${player}, ${match}, 100)`,
    'a chat report': `select report_chat(${player}, ${match}, ${other}, null)`,
    'forgetting a suspicion': `delete from suspicions where accused_id = ${player} and match_id = ${match}`,
    'a suspicion': `select report_outside_help(${other}, ${match}, ${player}, null)`,
    'a repeated suspicion': `select report_outside_help(${player}, ${match}, ${other}, 'Again')`,
    'signing out': `select sign_out(${player}, 1)`,
    deposit: `select receive_deposit('new', 'p', ${player}, 100, '{"*": 18}')`,
    withdrawal: `select request_withdrawal(${player}, 100, 100000, 7, '{"*": 18}')`,
    'a ticket': `select issue_ticket(${player}, null, 100, 'classic', 'duel', 'turn', 1000, null, null)`,
    'a recheck': 'select due_rechecks(0, 100)',
    'a round of pairing': 'select waiting_tickets(1, 100)',
    'a lobby': `
      insert into matches (id, status, version, players, rated, stake, mode, format, clock, seat_count,
                           rules_version, fee_bps, turn_ms, reconnect_ms, ready_ms, rtt_max_ms,
                           silence_ms, return_ms, outage_void_ms)
      values (${game}, 'readying', 1, array[${player}, ${other}], true, 25, 'classic', 'duel', 'turn',
              2, 1, 0, 1, 1, 1, 1, 1, 1, 1)`,
    start: batch(
      ...['playing', 'started', 1, {}],
      `('stake', 'open:${game}', ${game}, array[('wallet', ${player}, 'escrow', ${game}, 25),
                                                ('wallet', ${other}, 'escrow', ${game}, 25)]::transfer[])`,
    ),
    ending: batch(
      ...['ended', 'ended', 2, ending],
      `('payout', 'close:${game}', ${game}, array[('escrow', ${game}, 'wallet', ${other}, 50)::transfer])`,
    ),
    screening: 'select screen_queued_matches(1000)',
  };
}

/** Both in one database, whose statistics then describe neither. */
async function twoPlayersWith(games) {
  const database = await Database.migrated(await Cluster.shared());
  await database.run("insert into installation (currency, sandbox) values ('USD', true)");
  const players = [];
  for (const [name, options] of [
    ['one_opponent', { lossEvery: 1 }],
    ['many_opponents', { opponents: games }],
  ]) {
    const player = await database.value(`select open_account(sha256('${name}'), '${name}', 1000)`);
    const firstTransaction = await database.value('select max(id) from transactions');
    const past = await giveHistory(database, { id: `p_${player}` }, games, {
      payments: true,
      ...options,
    });
    await database.topUp(past.opponents[0], 1e9);
    await database.run(quarrels(player));
    const [other, match] = [past.opponents[0], past.matches[0]].map(rowId);
    players.push({ name, player, other, match, firstTransaction });
  }
  // Long histories that lie among each other make reading a whole one and sorting it look cheap.
  await database.run(`create index shuffled on deposits (md5(reference));
                      cluster deposits using shuffled; drop index shuffled;
                      alter table deposits alter named_player set (n_distinct = 30)`);
  await database.run('vacuum analyze');
  return { database, players };
}

/** The buffers that each statement touches, once the session has planned them all. */
async function buffersOf(database, player) {
  const all = statements(player);
  const explained = Object.values(all).map(
    (sql) => `explain (analyze, buffers, timing off, format json) ${sql};`,
  );
  const printed = await database.run(`
    begin; ${AS_A_NODE} commit;
    begin; ${Object.values(all).join(';')}; rollback;
    begin; select 'measured'; ${explained.join('')} rollback`);
  const plans = JSON.parse(`[${printed.split('measured\n')[1].replaceAll('\n]\n[', '\n],[')}]`);
  return Object.keys(all).map((name, index) => {
    const { Plan } = plans[index][0];
    return [`${player.name}: ${name}`, Plan['Shared Hit Blocks'] + Plan['Shared Read Blocks']];
  });
}

async function buffersWith(games) {
  const { database, players } = await twoPlayersWith(games);
  return [...(await buffersOf(database, players[0])), ...(await buffersOf(database, players[1]))];
}

it('no statement reads much more with ten times the history', async (t) => {
  const few = await buffersWith(FEW);
  const many = await buffersWith(10 * FEW);
  const figures = few.map(([what, buffers], index) => [what, buffers, many[index][1]]);
  t.diagnostic(figures.map(([what, a, b]) => `${what} ${a}/${b}`).join(', '));
  assert.deepEqual(
    figures.filter(([, a, b]) => b > GROWTH_MAX * Math.max(a, BUFFERS_LEAST)),
    [],
  );
});
