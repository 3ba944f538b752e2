-- Fills an empty sandbox with a year of history, of about :transfers transfers, and queues it all
-- for sealing. It reads the output of audit_games on standard input, and must run as a superuser.
--
-- Of every 40 transfers, 36 are those of 9 staked matches, 2 are deposits, and 2 are a withdrawal
-- and its payment. Each player's first deposit covers all that they go on to stake and withdraw.
begin;
set local session_replication_role = replica;
set local work_mem = '64MB';
select :transfers / 40 as rounds, :transfers / 400 * 2 as people \gset
select now() - interval '366 days' as epoch, interval '365 days' / :rounds as round_length \gset

create temporary table scripts (id integer generated always as identity, moves text);
\copy scripts (moves) from pstdin

create temporary table script_events as
with games as (
    select id, string_to_array(moves, ' ') as moves, cardinality(string_to_array(moves, ' ')) as plies
    from scripts
), events as (
    select g.id, g.plies, seq,
           case seq when 1 then 'started' when plies + 2 then 'ended' else 'moved' end::event_kind as kind,
           moves[seq - 1] as move,
           case when seq between 2 and plies + 1 then 300 + (id * 7919 + seq * 104729) % 6000 end as used_ms
    from games g, generate_series(1, plies + 2) seq
)
select id, seq, kind, move, used_ms,
       coalesce(sum(used_ms + 4) over (partition by id order by seq), 0) * interval '1 ms' as after,
       case when seq <= plies then (seq - 1) % 2 end::smallint as turn,
       case when seq <= plies then 90000 end as remaining_ms,
       case when kind = 'moved' then seq % 2 end::smallint as seat,
       case when kind = 'moved' then seq - 2 end::smallint as ply,
       case when kind = 'ended' then 'win' end as outcome,
       case when kind = 'ended' then 'goal' end as reason,
       case when kind = 'ended' then array[(plies - 1) % 2] end::smallint[] as winners
from events order by id, seq;
create index on script_events (id, seq);

create temporary table plays as
select n as id, e.id as script, (array[25, 99, 100, 250, 500])[n % 5 + 1]::bigint as stake,
       array[first, (first + n % 7) % :people + 1]::bigint[] as players, e.winners[1] + 1 as winner,
       started_at, started_at + e.after as ended_at
from generate_series(1, :rounds * 9) n
cross join lateral (select n % :people + 1 as first,
                           :'epoch'::timestamptz + :'round_length'::interval * (1 + n / 9.0) as started_at) p
join script_events e on e.kind = 'ended' and e.id = n % 997 + 1;

create temporary table payments as
select n as id, 1 + (n - 1) % :people as player,
       :'epoch'::timestamptz + :'round_length'::interval * n as at
from generate_series(1, :rounds) n;

insert into wallets (id) overriding system value select generate_series(1, :people);
insert into players (id, username) select id, 'player_' || id from wallets;

insert into matches (id, status, version, players, created_at, stake, mode, format, clock, seat_count,
                     rules_version, fee_bps, turn_ms, reconnect_ms, ready_ms, rtt_max_ms, silence_ms,
                     return_ms, outage_void_ms)
select id, 'ended', 3, players, started_at - interval '20 s', stake, 'classic', 'duel', 'turn', 2,
       1, 800, 90000, 60000, 20000, 1000, 15000, 120000, 600000
from plays order by id;
insert into pots (id, fee_bps, closed) select id, 800, true from plays order by id;
insert into ratings (player_id) select id from players;
insert into appearances (player_id, match_id, started_at, matches_before, staked_before, net_before)
select player, id, started_at, count(*) over earlier, coalesce(sum(stake) over earlier, 0),
       coalesce(sum(case when seat = winner then stake - stake * 16 / 100 else -stake end) over earlier, 0)
from plays, unnest(players) with ordinality s (player, seat)
window earlier as (partition by player order by id rows between unbounded preceding and 1 preceding);
insert into pair_games (player_id, other_id, started_at, number, in_day)
select older, newer, started_at, row_number() over pair, count(*) over (pair range '24 hours' preceding)
from plays, least(players[1], players[2]) older, greatest(players[1], players[2]) newer
window pair as (partition by older, newer order by started_at);
insert into screening_queue (match_id, players) select id, players from plays order by id;

insert into match_events (match_id, at, seq, epoch, kind, remaining_ms, turn, seat, ply, used_ms, move,
                          outcome, reason, winners)
select p.id, p.started_at + e.after, seq, 1, kind, remaining_ms, turn, seat, ply, used_ms, move,
       outcome, reason, winners
from (select * from plays order by id) p,
     lateral (select * from script_events e where e.id = p.script order by seq) e;

insert into deposits (reference, named_player, player_id, amount, received_at)
select 'pay_' || n, 'p_' || player, player, case when n <= :people then 100000 else 2000 end,
       :'epoch'::timestamptz + :'round_length'::interval * case when n <= :people then 0 else n / 2 end
from generate_series(1, :rounds * 2) n, lateral (select 1 + (n - 1) % :people as player) p;
insert into withdrawals (player_id, amount, status, requested_at, ended_at, reference)
select player, 1500, 'paid', at, at + interval '1 hour', 'out_' || id from payments order by id;
select add_to_totals(array(select unnest(deposit_amounts(d)) from deposits d
                           union all select unnest(withdrawal_amounts(w)) from withdrawals w), null) \gset

create temporary table postings as
select row_number() over (order by at, key) as id, * from (
    select 'stake'::transaction_kind as kind, 'open:' || id as key, id as pot_id, started_at as at,
           null as reference, array[('wallet', players[1], 'escrow', id, stake)::transfer,
                                    ('wallet', players[2], 'escrow', id, stake)::transfer] as lines
    from plays
    union all
    select 'payout', 'close:' || id, id, ended_at, null,
           array[('escrow', id, 'wallet', players[winner], 2 * stake - stake * 16 / 100)::transfer,
                 ('escrow', id, 'fees', null, stake * 16 / 100)::transfer]
    from plays
    union all
    select 'deposit', 'deposit:' || reference, null, received_at, reference,
           array[transfer('cash', 'wallet', amount, player_id)] from deposits
    union all
    select 'withdrawal', 'withdraw:' || id, null, requested_at, null,
           array[transfer('wallet', 'withdrawals', amount, player_id)] from withdrawals
    union all
    select 'withdrawal_paid', 'withdrawn:' || id, null, ended_at, reference,
           array[transfer('withdrawals', 'cash', amount)] from withdrawals) p;

insert into transactions (id, kind, key, pot_id, posted_at, reference)
select id, kind, key, pot_id, at, reference from postings;
insert into transfers (transaction_id, line, debit_kind, debit_id, credit_kind, credit_id, amount)
select p.id, l.ordinality, l.debit_kind, l.debit_id, l.credit_kind, l.credit_id, l.amount
from postings p, unnest(p.lines) with ordinality l;
insert into seal_queue (transaction_id, match_id)
select id, case kind when 'payout' then pot_id end from postings;

update wallets w set available = e.sum
from (select account_id, sum(change) from entries where kind = 'wallet' group by account_id) e
where e.account_id = w.id;

select setval('transaction_ids', (select max(id) from transactions)), setval('pot_ids', :rounds * 9),
       setval(pg_get_serial_sequence('wallets', 'id'), :people) \gset
commit;
