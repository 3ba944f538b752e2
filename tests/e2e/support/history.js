/** @file Giving a player a long past in seconds, with books and totals that pass the audit. */
import { rowId } from './database.js';
import { inTurn } from './match.js';

/** Five moves each, after which giving up is not early. */
const OPENING = inTurn('d1 c1 b1 a1 a2', 'd9 c9 b9 a9 a8');

/** The player has seat 0. Each game has a slot of the span, and fills the first half of it. */
const plan = (id, count, { opponents, stake, span, lossEvery, payments }) => `
  create temp table others as
  with opened as (insert into wallets (available) select 0 from generate_series(1, ${opponents})
                  returning id)
  select id, row_number() over (order by id) - 1 as place from opened;
  insert into players (id, username) select id, 'opponent_' || id from others;
  create temp table people as select id from others union select ${id};

  create temp table games as
  select nextval('pot_ids') as id, n, array[${id}, o.id]::bigint[] as players, ${stake}::bigint as stake,
         ((n + n / ${opponents} * (1 - ${opponents} % 2)) % ${lossEvery} = 0)::integer as winner,
         now() - interval '${span}' + n * slot as started_at, slot / 2 as length
  from generate_series(0, ${count - 1}) n join others o on o.place = n % ${opponents},
       (select interval '${span}' / ${count} as slot) s
  order by n;

  create temp table funds as
  select 'history_' || gen_random_uuid() as reference, * from (
    select players[2] as player, sum(stake) as amount, min(started_at - length / 2) as at
    from games group by 1
    union all
    select ${id}, sum(2 * stake), min(started_at - length / 2) from games
    group by ${payments ? 'n' : '1'}) f
  where amount > 0;`;

const play = ({ moves, rated }) => `
  insert into matches (id, status, version, players, rated, created_at, stake, mode, format, clock,
                       seat_count, rules_version, fee_bps, turn_ms, reconnect_ms, ready_ms,
                       rtt_max_ms, silence_ms, return_ms, outage_void_ms)
  select id, 'ended', 3, players, ${rated}, started_at, stake, 'classic', 'duel', 'turn', 2, 1, 800,
         90000, 60000, 20000, 1000, 15000, 120000, 600000 from games;
  insert into appearances (player_id, match_id, started_at)
  select unnest(players), id, started_at from games;
  insert into match_events (match_id, at, seq, epoch, kind, remaining_ms, turn, seat, ply, used_ms,
                            move, outcome, reason, winners)
  select id, e.* from games, lateral (
    select started_at, 1, 1, 'started'::event_kind, 90000, 0, null::integer, null::integer,
           null::integer, null, null, null, null::integer[]
    union all
    select started_at, place + 1, 1, 'moved', 90000, place % 2, (place - 1) % 2, place - 1, 0, move,
           null, null, null
    from unnest('{${moves}}'::text[]) with ordinality m (move, place)
    union all
    select started_at + length, ${moves.length + 2}, 1, 'ended', null, null, 1 - winner, null, null,
           null, 'win', 'resigned', array[winner]) e;`;

const pay = (id, { payments }) => `
  insert into pots (id, fee_bps, closed) select id, 800, true from games where stake > 0;
  with made as (
    insert into deposits (reference, named_player, player_id, amount, received_at)
    select reference, 'p_' || player, player, amount, at from funds returning deposits as d)
  select add_to_totals(array(select unnest(deposit_amounts(d)) from made), null);
  create temp table taken as
  with made as (
    insert into withdrawals (player_id, amount, status, requested_at, ended_at, reference)
    select ${id}, stake, 'paid', started_at + 1.2 * length, started_at + 1.3 * length, 'history_' || id
    from games where ${payments} and stake > 0 returning *)
  select * from made;
  select add_to_totals(array(select unnest(withdrawal_amounts(w))
                             from withdrawals w join taken using (id)), null);

  create temp table postings as
  select nextval('transaction_ids') as id, * from (
    select 'stake'::transaction_kind as kind, 'open:' || id as key, id as pot_id, started_at as at,
           null as reference, array[('wallet', players[1], 'escrow', id, stake)::transfer,
                                    ('wallet', players[2], 'escrow', id, stake)::transfer] as lines
    from games where stake > 0
    union all
    select 'payout', 'close:' || id, id, started_at + length, null,
           array[('escrow', id, 'wallet', players[winner + 1], 2 * stake - stake * 16 / 100)::transfer,
                 ('escrow', id, 'fees', null, stake * 16 / 100)::transfer]
    from games where stake > 0
    union all
    select 'deposit', 'deposit:' || reference, null, at, reference,
           array[transfer('cash', 'wallet', amount::bigint, player)] from funds
    union all
    select 'withdrawal', 'withdraw:' || id, null, requested_at, null,
           array[transfer('wallet', 'withdrawals', amount, player_id)] from taken
    union all
    select 'withdrawal_paid', 'withdrawn:' || id, null, ended_at, reference,
           array[transfer('withdrawals', 'cash', amount)] from taken
    order by at) p;
  insert into transactions (id, kind, key, pot_id, posted_at, reference)
  select id, kind, key, pot_id, at, reference from postings;
  insert into transfers (transaction_id, line, debit_kind, debit_id, credit_kind, credit_id, amount)
  select p.id, l.ordinality, l.debit_kind, l.debit_id, l.credit_kind, l.credit_id, l.amount
  from postings p, unnest(p.lines) with ordinality l;
  insert into seal_queue (transaction_id, match_id)
  select id, case kind when 'payout' then pot_id end from postings
  union all select null, id from games where stake = 0;

  create temp table lines as
  select account_id, transaction_id, sum(sum(change)) over own as available, row_number() over own as n
  from entries where kind = 'wallet' and account_id in (select id from people) group by 1, 2
  window own as (partition by account_id order by transaction_id);
  insert into wallet_checkpoints (wallet_id, transaction_id, available)
  select account_id, transaction_id, available from lines where n % 8 = 0 on conflict do nothing;
  update wallets w set available = l.available, version = version + l.n
  from (select distinct on (account_id) * from lines order by account_id, n desc) l
  where w.id = l.account_id;`;

const TOTAL = `
  analyze appearances, matches, match_events, transactions, transfers;
  update appearances a
  set matches_before = r.matches, played_ms_before = coalesce(r.played_ms, 0),
      staked_before = coalesce(r.staked, 0), net_before = coalesce(r.net, 0)
  from (select player_id, match_id, count(*) over earlier as matches,
               sum(ms_between(started_at, ended_at)) over earlier as played_ms,
               sum(stake) over earlier as staked, sum(net) over earlier as net
        from results where player_id in (select id from people)
        window earlier as (partition by player_id order by ended_at is null, started_at, match_id
                           rows between unbounded preceding and 1 preceding)) r
  where a.player_id = r.player_id and a.match_id = r.match_id;
  insert into pair_games (player_id, other_id, started_at, number, in_day)
  select players[1], players[2], started_at, row_number() over pair,
         count(*) over (pair range '23:59:59.999999' preceding)
  from games where stake > 0 window pair as (partition by players[2] order by started_at);
  insert into screening_queue (match_id, players) select id, players from games where stake > 0
  order by n;`;

/** In memory, since rate_matches would rewrite the same rows for each game. */
const rate = (id, { opponents }) => `
  do $$
  declare
    g record;
    own ratings := (select r from ratings r where player_id = ${id});
    played integer := (select count(*) from rating_changes where player_id = ${id});
    rating integer[] := array_fill(1000, array[${opponents}]);
    staked integer[] := rating;
    gain integer; staked_gain integer; own_staked integer; other_staked integer;
  begin
    for g in select *, n % ${opponents} + 1 as o from games order by n loop
      gain := elo_change(own.rating, rating[g.o], 1 - g.winner);
      staked_gain := elo_change(own.staked_rating, staked[g.o], 1 - g.winner);
      own_staked := case when g.stake > 0 then own.staked_rating + staked_gain
                         else greatest(own.staked_rating, own.rating + gain) end;
      other_staked := case when g.stake > 0 then staked[g.o] - staked_gain
                           else greatest(staked[g.o], rating[g.o] - gain) end;
      insert into rating_changes
        (match_id, player_id, at, game, before, after, staked_before, staked_after, result)
      values (g.id, g.players[1], g.started_at + g.length, played + g.n + 1, own.rating,
              own.rating + gain, own.staked_rating, own_staked, (array['win', 'loss'])[g.winner + 1]),
             (g.id, g.players[2], g.started_at + g.length, g.n / ${opponents} + 1, rating[g.o],
              rating[g.o] - gain, staked[g.o], other_staked, (array['loss', 'win'])[g.winner + 1]);
      own.rating := own.rating + gain;
      own.staked_rating := own_staked;
      rating[g.o] := rating[g.o] - gain;
      staked[g.o] := other_staked;
    end loop;
  end $$;
  create temp table changes as select * from rating_changes where player_id in (select id from people);
  update ratings r set rating = after, staked_rating = staked_after
  from (select distinct on (player_id) * from changes order by player_id, game desc) c
  where r.player_id = c.player_id;
  insert into board_entries (player_id, season, score, rating, peak, wins, draws, losses, listed)
  select player_id, season,
         case season when all_time() then (max(array[game, after]))[2] else sum(after - before) end,
         (max(array[game, after]))[2], max(greatest(before, after)),
         count(*) filter (where result = 'win'), count(*) filter (where result = 'draw'),
         count(*) filter (where result = 'loss'), true
  from changes, lateral (values (all_time()), (season_of(at))) boards (season) group by 1, 2
  on conflict (player_id, season) do update
  set (score, rating, peak, wins, draws, losses) = (excluded.score, excluded.rating, excluded.peak,
                                                    excluded.wins, excluded.draws, excluded.losses);`;

/**
 * Gives a player `count` ended duels against new accounts, each won by resignation. Deposits pay for
 * them, so the player ends up richer. Everything is left queued for sealing.
 * @param {import('./database.js').Database} database
 * @param {{id: string}} player
 * @param {object} [options]
 * @param {number} [options.opponents] how many, met in rotation; at most `count`
 * @param {number} [options.stake] 0, or at least 25
 * @param {string} [options.span] the games are spread over this interval, up to now
 * @param {number} [options.lossEvery] the player loses one game in so many; 1 raises flags
 * @param {string[]} [options.moves] of each game, which they must not end
 * @param {boolean} [options.rated]
 * @param {boolean} [options.payments] a deposit and a paid withdrawal for each game
 * @param {boolean} [options.screened] false leaves the games in the queue of the screening job
 * @returns {Promise<{matches: string[], opponents: string[]}>} their ids, oldest first
 */
export async function giveHistory(database, player, count, options = {}) {
  const id = rowId(player.id);
  const all = {
    ...{ opponents: 1, stake: 100, span: '20 hours', lossEvery: 2, moves: OPENING },
    ...{ rated: true, payments: false, screened: true },
    ...options,
  };
  const printed = await database.run(`
    set jit = off;
    ${plan(id, count, all)}
    analyze games, people;
    set session_replication_role = replica;
    ${play(all)} ${pay(id, all)} ${TOTAL}
    reset session_replication_role;
    ${all.rated ? rate(id, all) : ''}
    select json_build_object('matches', array(select 'm_' || id from games order by n),
                             'opponents', array(select 'p_' || id from others order by id))`);
  if (all.screened) {
    await screenAll(database);
  }
  await database.run('vacuum analyze');
  return JSON.parse(printed.split('\n').at(-1));
}

/** The planner's settings in a node's connections. */
export const AS_A_NODE = `set jit = off; set enable_seqscan = off; set enable_hashjoin = off;
                          set enable_mergejoin = off; set plan_cache_mode = force_generic_plan;`;

/** Screens every match that waits for it. */
export const screenAll = (database) =>
  database.run(`${AS_A_NODE} select screen_queued_matches(1000000)`);
