-- Running totals, so that no request reads a player's history, and ratings in rows of their own, so
-- that no ending needs a player's row. Each table is filled here from what is on record.

-- Only an ending and a change of `listed` lock a row here.
create table ratings (
    player_id bigint primary key references players,
    rating integer not null default 1000,
    -- What the queue for stakes goes by. No free game lowers it.
    staked_rating integer not null default 1000,
    -- The account is neither closed nor suspended. Its board entries follow this.
    listed boolean not null default true
) with (fillfactor = 80);

insert into ratings (player_id, rating, staked_rating, listed)
select id, rating, staked_rating, closed_at is null and not suspended from players;

alter table players drop column rating, drop column staked_rating;

-- Each appearance has the totals of the player's earlier ones.
alter table appearances
    add column matches_before integer not null default 0,
    add column played_ms_before bigint not null default 0,
    add column staked_before numeric not null default 0,
    add column net_before numeric not null default 0;

create temporary table past_results on commit drop as
select a.player_id, a.match_id, a.started_at, m.stake, coalesce(gone.at, ending.at) as ended_at,
       coalesce(paid.amount, 0) - m.stake as net
from appearances a
join matches m on m.id = a.match_id
left join match_events ending on ending.match_id = m.id and ending.kind = 'ended'
left join match_events gone on gone.match_id = m.id and gone.kind = 'eliminated'
                           and array_positions(m.players, a.player_id) = array[gone.seat + 1]
left join (select t.pot_id, x.credit_id, sum(x.amount) as amount
           from transactions t join transfers x on x.transaction_id = t.id
           where t.kind in ('payout', 'refund') and x.credit_kind = 'wallet' group by 1, 2) paid
    on paid.pot_id = m.id and paid.credit_id = a.player_id;

analyze past_results;
drop index appearances_by_time;

update appearances a
set matches_before = r.matches, played_ms_before = r.played_ms, staked_before = r.staked,
    net_before = r.net
from (select player_id, match_id, count(*) over earlier as matches,
             coalesce(sum((extract(epoch from ended_at - started_at) * 1000)::bigint) over earlier, 0)
                 as played_ms,
             sum(stake) over earlier as staked, sum(net) over earlier as net
      from past_results
      window earlier as (partition by player_id order by ended_at is null, started_at, match_id
                         rows between unbounded preceding and 1 preceding)) r
where a.player_id = r.player_id and a.match_id = r.match_id and r.matches > 0;

create index appearances_by_time on appearances (player_id, started_at, matches_before);
create index appearances_in_order on appearances (player_id, matches_before);

-- Each staked match of each two players, under the older account.
create table pair_games (
    player_id bigint not null,
    other_id bigint not null,
    -- Never before that of the pair's match before it, whatever the clock does.
    started_at timestamptz not null,
    -- Counts the pair's staked matches from 1.
    number integer not null,
    -- How many they had started in the 24 hours up to and with this one.
    in_day integer not null,
    primary key (player_id, other_id, started_at, number)
);

insert into pair_games (player_id, other_id, started_at, number, in_day)
select a.player_id, other, a.started_at, row_number() over pair,
       count(*) over (pair range '23:59:59.999999' preceding)
from appearances a join matches m on m.id = a.match_id, unnest(m.players) other
where m.stake > 0 and other > a.player_id
window pair as (partition by a.player_id, other order by a.started_at);

create index pair_games_by_day on pair_games
    (player_id, ((started_at at time zone 'UTC')::date), in_day);

-- What a wallet held after a transaction, for every eighth change of it.
create table wallet_checkpoints (
    wallet_id bigint not null,
    transaction_id bigint not null,
    available amount not null,
    primary key (wallet_id, transaction_id)
);

insert into wallet_checkpoints (wallet_id, transaction_id, available)
select wallet_id, transaction_id, available
from (select wallet_id, transaction_id, sum(sum(change)) over own as available,
             row_number() over own as number
      from transfers, lateral (values (debit_kind, debit_id, -amount::bigint),
                                      (credit_kind, credit_id, amount::bigint))
          side (kind, wallet_id, change)
      where kind = 'wallet' group by wallet_id, transaction_id
      window own as (partition by wallet_id order by transaction_id)) balances
where number % 8 = 0;

-- What a player won in a match from opponents who had deposited, and when one of them last had.
create table funded_wins (
    match_id bigint not null,
    player_id bigint not null,
    amount bigint not null,
    funded_at timestamptz not null,
    primary key (match_id, player_id)
);

insert into funded_wins (match_id, player_id, amount, funded_at)
select won.match_id, won.player_id, won.net, max(d.received_at)
from past_results won
join past_results beaten on beaten.match_id = won.match_id and beaten.net < 0,
lateral (select received_at from deposits
         where player_id = beaten.player_id and suspense_cause is null
           and received_at <= won.started_at order by received_at desc limit 1) d
where won.net > 0 group by 1, 2, 3;

create type total_kind as enum (
    'deposited',    -- credited deposits
    'charged_back', -- the part of them that the player answers for
    'withdrawn',    -- withdrawals that are paid or may yet be
    'withdrawing',  -- those that have not ended
    'funded_wins');

-- A player's amounts by time. Each is counted in one bucket of each width: 2^shift microseconds.
create table payment_totals (
    player_id bigint not null,
    kind total_kind not null,
    shift integer not null,
    bucket bigint not null,
    amount numeric not null,
    primary key (player_id, kind, shift, bucket)
) with (fillfactor = 90);

insert into payment_totals (player_id, kind, shift, bucket, amount)
select player_id, kind::total_kind, shift, (extract(epoch from at) * 1000000)::bigint >> shift,
       sum(amount)
from (select player_id, 'deposited', received_at, amount from deposits where suspense_cause is null
      union all select player_id, 'charged_back', received_at, charged_back from deposits
                where suspense_cause is null
      union all select player_id, 'withdrawn', requested_at, amount from withdrawals
                where status <= 'paid'
      union all select player_id, 'withdrawing', requested_at, amount from withdrawals
                where ended_at is null
      union all select player_id, 'funded_wins', funded_at, amount from funded_wins
     ) amounts (player_id, kind, at, amount), unnest('{0,20,25,30,35,40}'::integer[]) shift
where player_id is not null and amount > 0
group by 1, 2, 3, 4;

-- Settled matches that wait to be screened. Ids commit out of order, so a cursor would skip some.
create table screening_queue (
    id bigint generated always as identity primary key,
    match_id bigint not null,
    players bigint[] not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);

insert into screening_queue (match_id, players)
select m.id, m.players from screening, transactions t join matches m on m.id = t.pot_id
where t.posted_at >= up_to and t.kind in ('payout', 'refund') order by t.id;

drop table screening;
update jobs set period = '1 second' where name = 'screen_matches';

-- The games that each fair-play rule looks at, until they are too old or staff clear them. The
-- player is who may have given up, and otherwise the older account. `other_id` is as in `flags`.
create table evidence (
    player_id bigint not null,
    other_id bigint not null,
    match_id bigint not null,
    started_at timestamptz not null,
    ended_at timestamptz not null,
    stake bigint not null,
    -- The stake if the player won and the other did not, and minus that if it was the reverse.
    won bigint not null,
    kind flag_kind not null,
    -- A flag would list this game. For early resignations, only those that the player gave up.
    cited boolean not null,
    primary key (player_id, other_id, kind, cited, ended_at, match_id)
);

create index cleared_flags on flags (player_id, kind, decided_at) where status = 'cleared';

insert into evidence (player_id, other_id, match_id, started_at, ended_at, stake, won, kind, cited)
select distinct a.id, rule.other_id, m.id, began.started_at, e.at, m.stake, rule.won, rule.kind,
       rule.cited
from appearances began
join matches m on m.id = began.match_id and m.players[1] = began.player_id and m.stake > 0
join match_events e on e.match_id = m.id and e.kind = 'ended' and e.outcome <> 'void',
unnest(m.players) with ordinality a (id, place), unnest(m.players) with ordinality b (id, place),
lateral (select m.stake * ((a.place - 1 = any (winners))::integer
                           - (b.place - 1 = any (winners))::integer) as won,
                exists (select from match_events
                        where match_id = m.id and seq <= 1 + 5 * m.seat_count and seat = a.place - 1
                          and reason in ('resigned', 'abandoned', 'timeout')) as gave_up offset 0) own,
lateral (values
    ('one_way'::flag_kind, b.id, own.won, true, a.id < b.id),
    ('shared_address', b.id, own.won, true, a.id < b.id and m.housemates
        >> (4 * least(a.place, b.place) + greatest(a.place, b.place) - 5)::integer & 1 = 1),
    ('early_resignations', b.id, 0, gave_up, true),
    ('early_resignations', 0, 0, gave_up, true)) rule (kind, other_id, won, cited, applies)
where began.started_at > now() - interval '30 days' and a.id <> b.id and applies
  and not (m.format = 'teams' and a.place % 2 = b.place % 2)
  and not exists (
      select from flags f
      where f.player_id in (a.id, rule.other_id) and f.kind = rule.kind and f.status = 'cleared'
        and (rule.other_id = 0 or f.player_id + f.other_id = a.id + b.id)
        and e.at <= f.decided_at + case f.kind when 'shared_address' then interval '30 days'
                                               else interval '0' end);

create index evidence_by_age on evidence (started_at);

create table evidence_totals (
    player_id bigint not null,
    other_id bigint not null,
    kind flag_kind not null,
    games integer not null,
    cited integer not null,
    staked numeric not null,
    staked_squares numeric not null,
    won numeric not null,
    -- The rule is met, and no screening has acted on these figures yet.
    due boolean not null default false,
    primary key (player_id, other_id, kind)
) with (fillfactor = 80);

insert into evidence_totals (player_id, other_id, kind, games, cited, staked, staked_squares, won, due)
select player_id, other_id, kind, count(*), count(*) filter (where cited), sum(stake),
       sum(stake::numeric * stake), sum(won),
       case kind when 'one_way' then sum(won) * sum(won) >= 2.6 * 2.6 * sum(stake::numeric * stake)
                                     and abs(sum(won)) >= 0.6 * sum(stake)
                 when 'early_resignations'
                     then count(*) filter (where cited) >= greatest(3, 0.25 * count(*))
                 else true end
from evidence group by 1, 2, 3;

create index due_evidence_by_player on evidence_totals (player_id) where due;
create index due_evidence_by_other on evidence_totals (other_id) where due;

alter table suspicions add column staked boolean not null default false;
update suspicions s set staked = true from matches m where m.id = s.match_id and m.stake > 0;
create index staked_suspicions on suspicions (accused_id, at) where staked;

create index strikes_by_player on unseatings (player_id, at) where strike;

-- An ended match as its players' lists show it, made when a list first needs it. It leaves out what
-- can change or depends on who asks. Any row may be deleted, and all must be if the view changes.
create table match_summaries (
    match_id bigint primary key,
    -- Without usernames.
    seats jsonb not null,
    -- The other fields, as a JSON object.
    fields text not null
);
