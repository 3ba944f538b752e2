/** @file The latency of staked moves, without and with a stream of wins to screen for an engine. */
import { Rng } from '../../e2e/support/rng.js';
import { drive } from '../rig/drive.js';
import { startBarricade } from '../rig/servers.js';
import * as out from '../rig/terminal.js';
import { winsOf } from '../rig/wins.js';

const options = out.readOptions({
  wins: [20, 'each second, by honest players of levels 1 to 3 in equal numbers'],
  players: [30, 'who share them'],
  rate: [1000, 'staked moves offered each second'],
  matches: [300, 'staked matches'],
  seconds: [40, 'the window'],
  ...out.SERVER_OPTIONS,
});

const POOLS = [30, 90, 300].map((count, i) => winsOf('classic', 'honest', i + 1, count, 2));
const rng = new Rng(1);

/** Only the rows that the analyst reads, under unused ids. The first player's id carries the seat. */
const store = (games) => `
  set session_replication_role = replica;
  with games as (
    select * from json_to_recordset('${JSON.stringify(games)}') g (id bigint, seat smallint, moves text)
  ), made as (
    insert into matches (id, players, stake, status, version, mode, format, clock, seat_count,
                         rules_version, fee_bps, turn_ms, reconnect_ms, ready_ms, rtt_max_ms,
                         silence_ms, return_ms, outage_void_ms)
    select -id, array[seat + 1, 3], 1, 'ended', 3, 'classic', 'duel', 'turn', 2, 1, 800, 0, 0, 0, 0, 0, 0, 0
    from games
  )
  insert into match_events (match_id, seq, epoch, kind, seat, ply, move)
  select -id, n + 1, 1, 'moved', (n - 1) % 2, n - 1, move
  from games, string_to_table(moves, ' ') with ordinality m (move, n)`;

const settle = (perSecond) => `do $$ begin
  for tick in 0..${options.seconds - 1} loop
    insert into screened_wins (match_id, player_id, seat, won, ended_at)
    select id, 1000000 - id % ${options.players}, players[1] - 1, 1, clock_timestamp() from matches
    where id between -(tick + 1) * ${perSecond} and -tick * ${perSecond} - 1;
    commit;
    perform pg_sleep(1);
  end loop; end $$`;

async function measure(perSecond) {
  const server = await startBarricade(out.settingsOf(options));
  const { database } = server;
  const { matches, rate, seconds, players } = options;
  const games = Array.from({ length: perSecond * seconds }, (_, index) => {
    const pool = POOLS[((index + 1) % players) % POOLS.length];
    const { seat, moves } = pool[rng.between(0, pool.length - 1)];
    return { id: index + 1, seat, moves };
  });
  for (let from = 0; from < games.length; from += 100) {
    await database.run(store(games.slice(from, from + 100)));
  }
  let settling;
  const onPhase = (phase) => {
    settling ??=
      phase === 'measuring'
        ? database.run(settle(perSecond), { patienceMs: 3000 * seconds })
        : undefined;
  };
  const run = await drive(server, { matches, rate, seconds, 'warm-up': 3 }, { onPhase });
  await settling;
  const [{ screened, analysed, waiting }] = await database.rows(`
    select count(screen) as screened, count(analysis) as analysed, count(claimed_until) as waiting
    from screened_wins where match_id < 0`);
  await server.stop();
  const { p50, p99 } = run.latency_ms;
  out.row(
    perSecond,
    Math.round(run.achieved_rate),
    p50,
    p99,
    screened,
    analysed,
    waiting,
    out.percent(run.noise),
  );
}

out.printMachine();
out.heading(
  'Wins/s',
  'Staked moves/s',
  'p50 ms',
  'p99 ms',
  'Screened',
  'Analysed in full',
  'Waiting at the end',
  'Noise',
);
await measure(0);
await measure(options.wins);
