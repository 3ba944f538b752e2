-- A player's deposits, withdrawals and funded wins, summed by time. Amounts come and go at any time
-- in the past, so they are kept in buckets of several widths: a change writes one bucket of each
-- width, and a sum reads fewer than 32 of each.

-- A bucket is 2^shift microseconds wide: one, a second, and so on up to 13 days.
create view bucket_widths (shift, next_shift) as
    values (0, 20), (20, 25), (25, 30), (30, 35), (35, 40), (40, 62);

create function unix_us(at timestamptz) returns bigint language sql immutable as $$
    select (extract(epoch from at - timestamptz 'epoch') * 1000000)::bigint
$$;

-- Of the amounts that are dated after `since`.
create function payment_total(player bigint, which total_kind, since timestamptz default 'epoch')
returns numeric language plpgsql stable as $$
declare
    us bigint := unix_us(since);
begin
    return (select coalesce(sum((
                select sum(amount) from payment_totals t
                where player_id = player and kind = which and t.shift = w.shift
                  and bucket > us >> w.shift
                  and bucket < ((us >> next_shift) + 1) << (next_shift - w.shift))), 0)
            from bucket_widths w);
end $$;

create type dated_amount as (player_id bigint, kind total_kind, at timestamptz, amount bigint);

create function add_to_totals(added dated_amount[], removed dated_amount[]) returns void
language plpgsql as $$
begin
    insert into payment_totals as t (player_id, kind, shift, bucket, amount)
    select player_id, kind, shift, unix_us(at) >> shift, sum(sign * amount)
    from (select *, 1 as sign from unnest(added) union all select *, -1 from unnest(removed)) changes,
         bucket_widths
    where player_id is not null
    group by 1, 2, 3, 4 having sum(sign * amount) <> 0
    on conflict (player_id, kind, shift, bucket) do update set amount = t.amount + excluded.amount;
end $$;

create function deposit_amounts(d deposits) returns dated_amount[] language sql immutable as $$
    select case when d.suspense_cause is null then array[
        (d.player_id, 'deposited', d.received_at, d.amount),
        (d.player_id, 'charged_back', d.received_at, d.charged_back)]::dated_amount[] end
$$;

create function withdrawal_amounts(w withdrawals) returns dated_amount[] language sql immutable as $$
    select array[
        (w.player_id, 'withdrawn', w.requested_at, w.amount * (w.status <= 'paid')::integer),
        (w.player_id, 'withdrawing', w.requested_at, w.amount * (w.ended_at is null)::integer)
    ]::dated_amount[]
$$;

create function total_deposit() returns trigger language plpgsql as $$
begin
    perform lock_wallet(new.player_id);
    perform add_to_totals(deposit_amounts(new), deposit_amounts(old));
    -- A deposit is dated when its transaction began, and a match may have started since.
    insert into screening_queue (match_id, players)
    select m.id, m.players from appearances a join matches m on m.id = a.match_id
    where new.received_at is distinct from old.received_at and a.player_id = new.player_id
      and a.started_at >= least(new.received_at, old.received_at) and m.stake > 0;
    return null;
end $$;

create trigger total after insert or update on deposits for each row
    when (new.suspense_cause is null) execute function total_deposit();

create function total_withdrawal() returns trigger language plpgsql as $$
begin
    perform lock_wallet(new.player_id);
    perform add_to_totals(withdrawal_amounts(new), withdrawal_amounts(old));
    return null;
end $$;

create trigger total after insert or update of amount, requested_at, ended_at on withdrawals
    for each row when (new.player_id is not null) execute function total_withdrawal();

create type seat_result as (player_id bigint, started_at timestamptz, net bigint);

-- What `funded_wins` should hold. `funded_at` is null where it should have no row.
create view wins_with_funding as
    select m.id as match_id, winner.player_id, winner.net as amount,
           (select max((select received_at from deposits d
                        where d.player_id = beaten.player_id and suspense_cause is null
                          and received_at <= beaten.started_at order by received_at desc limit 1))
            from unnest(seats) beaten where beaten.net < 0) as funded_at
    from matches m,
    lateral (select array(select (select (player_id, started_at, net)::seat_result from results
                                  where player_id = seat and match_id = m.id)
                          from unnest(m.players) seat) as seats offset 0) played,
    unnest(seats) winner
    where m.stake > 0 and m.status = 'ended' and winner.net > 0;

-- Only the screening job calls this, so the totals of funded wins have one writer.
create function count_funded_wins(ids bigint[]) returns void language plpgsql as $$
declare
    removed dated_amount[];
begin
    with gone as (delete from funded_wins where match_id = any (ids) returning *)
    select array_agg((player_id, 'funded_wins', funded_at, amount)::dated_amount) into removed
    from gone;
    insert into funded_wins (match_id, player_id, amount, funded_at)
    select * from (select * from wins_with_funding where match_id = any (ids) offset 0) wins
    where funded_at is not null;
    perform add_to_totals(array(select (player_id, 'funded_wins', funded_at, amount)::dated_amount
                                from funded_wins where match_id = any (ids)), removed);
end $$;

-- What a player won from opponents who had deposited between `since` and the start of the match.
create function funded_wins_since(player bigint, since timestamptz) returns numeric
language plpgsql stable as $$
declare
    queued bigint[] := queued_for_screening(player);
begin
    return payment_total(player, 'funded_wins', since - interval '1 microsecond')
        - (select coalesce(sum(amount), 0) from funded_wins
           where match_id = any (queued) and player_id = player and funded_at >= since)
        + (select coalesce(sum(amount), 0)
           from unnest(queued) wanted,
                lateral (select * from wins_with_funding where match_id = wanted offset 0) wins
           where player_id = player and funded_at >= since);
end $$;
