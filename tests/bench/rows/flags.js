/** @file How often the real screening flags scripted ordinary play, and scripted chip dumping. */
import { Rng } from '../../e2e/support/rng.js';
import { Cluster } from '../../e2e/support/cluster.js';
import { Database } from '../../e2e/support/database.js';
import { screenAll } from '../../e2e/support/history.js';
import { SCHEMES, scriptMonth } from '../rig/month.js';
import * as out from '../rig/terminal.js';

const PAIRS_PER_SCHEME = 50;
const BATCH = 500;

const options = out.readOptions({
  players: [5000, 'ordinary players'],
  seed: [1, 'of the script'],
});
const rng = new Rng(options.seed);
const random = () => rng.between(0, 2 ** 32 - 1) / 2 ** 32;
const month = scriptMonth(random, options.players, PAIRS_PER_SCHEME);

/** Only the rows that screening reads, with no money behind them. Seat 0 resigns. */
const store = (games) => `
  set session_replication_role = replica;
  with games as (
    select nextval('pot_ids') as id, * from json_to_recordset('${JSON.stringify(games)}')
      g (loser bigint, winner bigint, stake bigint, early boolean, housemates boolean)
  ), made as (
    insert into matches (id, players, housemates, stake, status, version, mode, format, clock,
                         seat_count, rules_version, fee_bps, turn_ms, reconnect_ms, ready_ms,
                         rtt_max_ms, silence_ms, return_ms, outage_void_ms)
    select id, array[loser, winner], case when housemates then 2 end, stake, 'ended', 3, 'classic',
           'duel', 'turn', 2, 1, 800, 0, 0, 0, 0, 0, 0, 0 from games
  ), seen as (
    insert into appearances (player_id, match_id) select unnest(array[loser, winner]), id from games
  ), queued as (
    insert into screening_queue (match_id, players) select id, array[loser, winner] from games
  )
  insert into match_events (match_id, seq, epoch, kind, seat, outcome, reason, winners)
  select id, case when early then 4 else 40 end, 1, 'ended', 0, 'win', 'resigned', '{1}' from games`;

const cluster = await Cluster.create();
const database = await Database.migrated(cluster);
for (const games of month.days) {
  for (let from = 0; from < games.length; from += BATCH) {
    await database.run(store(games.slice(from, from + BATCH)));
  }
  await database.run('analyze');
  await screenAll(database);
}
const flags = await database.rows('select kind, player_id, other_id from flags');
await cluster.stop();

function share(ids, kind) {
  const ofKind = flags.filter((flag) => !kind || flag.kind === kind);
  const flagged = new Set(ofKind.flatMap(({ player_id, other_id }) => [player_id, other_id]));
  const count = ids.filter((id) => flagged.has(id)).length;
  return `${count} of ${out.figure(ids.length)} (${((100 * count) / ids.length).toFixed(1)}%)`;
}

const idsOf = (keep) => month.players.filter(keep).map(({ id }) => id);
const groups = [idsOf((one) => !one.hasFriend), idsOf((one) => one.hasFriend), idsOf(() => true)];
console.log(`${out.figure(month.days.flat().length)} games, screened after each day.`);
out.heading('Ordinary players flagged', 'Only in the queue', 'Also with a friend', 'All');
for (const kind of ['one_way', 'early_resignations', 'shared_address', undefined]) {
  out.row(kind ?? 'Any', ...groups.map((ids) => share(ids, kind)));
}
out.heading('The payer', 'Receivers flagged');
for (const name of Object.keys(SCHEMES)) {
  const bosses = month.cheats.filter(({ scheme }) => scheme === name).map(({ boss }) => boss);
  out.row(name, share(bosses));
}
