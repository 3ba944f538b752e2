/** @file How soon the real rules flag scripted players who relay an engine, and how often honest ones. */
import { Cluster } from '../../e2e/support/cluster.js';
import { Database } from '../../e2e/support/database.js';
import { Rng } from '../../e2e/support/rng.js';
import * as out from '../rig/terminal.js';
import { winsOf } from '../rig/wins.js';

const options = out.readOptions({
  mode: ['classic', 'the mode'],
  wins: [60, 'played for each kind of cheat; honest level 3 plays five times as many'],
  players: [200, 'of each kind, each drawing their wins from those at random'],
  seed: [2, 'of the games'],
  only: ['', 'the kinds whose name has this'],
});

/** Name, style, level, its share of `wins`, and how many each player wins. */
const KINDS = [
  ['Relays every move', 'relay', 1, 1.5, 20],
  ['Relays the harder half, else level 2', 'hard', 2, 0.5, 20],
  ['Relays the harder half, else level 3', 'hard', 3, 0.5, 20],
  ['Relays a random half, else level 3', 'random', 3, 1, 20],
  ['Relays another search', 'other', 1, 0.5, 20],
  ['Honest, level 1', 'honest', 1, 0.5, 200],
  ['Honest, level 2', 'honest', 2, 1.5, 200],
  ['Honest, level 3', 'honest', 3, 5, 200],
];

/** Hands in what the analyst would. Everyone gains rating, and thinks as evenly as `spread` says. */
const PLAY = `
  create table pool (n integer primary key, screen json, analysis json);
  create table thinking (spread numeric);
  create or replace function thinking_json(its_match bigint, its_seat smallint) returns jsonb
  language sql as $$ select jsonb_build_object('think_ms', 5000, 'think_spread', spread) from thinking $$;
  create or replace function rating_gain(player bigint, since timestamptz, out games bigint, out gain bigint)
  language sql as $$ select 10::bigint, 160::bigint $$;
  -- A game that is drawn twice stands for two different ones.
  create or replace function known_positions(player bigint) returns bigint[] language sql as $$ select '{}'::bigint[] $$;

  create function play(player bigint, picks integer[], out flagged_at integer, out analysed bigint)
  language plpgsql as $$
  begin
    for place in 1..cardinality(picks) loop
      insert into screened_wins (match_id, player_id, seat, won, ended_at)
      values (player * 1000 + place, player, 0, 0, now() + place * interval '1 s');
      perform store_analyses(json_build_array(json_build_object(
        'kind', 1, 'match_id', player * 1000 + place, 'result', screen))) from pool where n = picks[place];
      perform store_analyses(json_agg(json_build_object('kind', 2, 'match_id', match_id, 'result', pool.analysis)))
      from screened_wins join pool on n = picks[match_id % 1000]
      where player_id = player and claimed_until is not null having count(*) > 0;
      flagged_at := (select place from flags where player_id = player);
      exit when flagged_at is not null;
    end loop;
    analysed := (select count(analysis) from screened_wins where player_id = player);
  end $$`;

const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
const percent = (share) => `${(100 * share).toFixed(1)}%`;

const rng = new Rng(options.seed);
const cluster = await Cluster.create();
const database = await Database.migrated(cluster);
await database.run(PLAY);
let player = 0;

out.printMachine();
out.heading(
  'Player',
  'Wins played',
  'Moves relayed',
  'Flagged in 5 wins',
  'In 20',
  'In 200',
  'Analysed in full',
  'CPU a win',
);
for (const [name, style, level, share, wins] of KINDS.filter(([name]) =>
  name.includes(options.only),
)) {
  const pool = winsOf(options.mode, style, level, Math.ceil(share * options.wins), options.seed);
  await database.run('truncate pool');
  for (let from = 0; from < pool.length; from += 10) {
    const rows = pool
      .slice(from, from + 10)
      .map(({ screen, analysis }, i) => ({ n: from + i, screen, analysis }));
    await database.run(
      `insert into pool select * from json_populate_recordset(null::pool, '${JSON.stringify(rows)}')`,
    );
  }
  const results = [];
  for (let each = 0; each < options.players; each++) {
    const picks = Array.from({ length: wins }, () => rng.between(0, pool.length - 1));
    await database.run(
      `truncate thinking; insert into thinking values (${rng.between(10, 120) / 100})`,
    );
    results.push(...(await database.rows(`select * from play(${++player}, '{${picks}}')`)));
  }
  const within = (most) =>
    most <= wins
      ? percent(mean(results.map(({ flagged_at }) => (flagged_at ?? Infinity) <= most)))
      : '';
  const inFull =
    mean(results.map(({ analysed }) => analysed)) /
    mean(results.map(({ flagged_at }) => flagged_at ?? wins));
  const cpuUs = mean(pool.map(({ screen_us, analysis_us }) => screen_us + inFull * analysis_us));
  const relayed = mean(pool.map(({ relayed }) => relayed)) / mean(pool.map(({ turns }) => turns));
  out.row(
    name,
    pool.length,
    percent(relayed),
    ...[5, 20, 200].map(within),
    percent(inFull),
    `${Math.round(cpuUs / 1000)} ms`,
  );
}
await cluster.stop();
