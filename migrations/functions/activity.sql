-- What a player has staked, won and lost, for budgets and for their own eyes.

-- What each match did to each of its players' wallets. One that is being played counts as lost.
-- It is over for a player who went out of it, unless they hold its other seats too.
create view results as
    select a.player_id, a.match_id, a.started_at, m.stake, m.players,
           coalesce(
               (select at from match_events
                where m.format = 'four' and match_id = m.id and kind = 'eliminated'
                  and array_positions(m.players, a.player_id) = array[seat + 1]),
               (select at from match_events where match_id = m.id and kind = 'ended')) as ended_at,
           -- Not a join, which the planner may begin with all that the wallet was ever paid.
           (select coalesce(sum(amount), 0) from transfers
            where transaction_id = (select id from transactions where key = 'close:' || m.id)
              and credit_kind = 'wallet' and credit_id = a.player_id) - m.stake as net,
           a.matches_before, a.played_ms_before, a.staked_before, a.net_before
    from appearances a join matches m on m.id = a.match_id;

-- An account plays one match at a time, so when it starts one, the results of all its others are
-- final. Their totals are written then, and an ending has none to keep.
create function record_appearances(ids bigint[]) returns void language plpgsql as $$
begin
    insert into appearances
        (player_id, match_id, matches_before, played_ms_before, staked_before, net_before)
    select player, id, coalesce(matches_before + 1, 0),
           coalesce(played_ms_before + ms_between(started_at, coalesce(ended_at, now())), 0),
           coalesce(staked_before + stake, 0), coalesce(net_before + net, 0)
    from (select distinct id, unnest(players) as player from matches where id = any (ids)) seats
    left join lateral (select * from results where player_id = player
                       order by matches_before desc limit 1) latest on true
    where player > 0;
end $$;

-- Of the matches that began after `since`. `at_stake` is for one that is still being played, which
-- `net` leaves out.
create function activity_since(player bigint, since timestamptz, out matches integer,
                               out played_ms bigint, out staked numeric, out net numeric,
                               out at_stake bigint) language plpgsql stable as $$
declare
    first appearances;
    latest results;
begin
    select * into first from appearances where player_id = player and started_at > since
    order by started_at, matches_before limit 1;
    if not found then
        select 0, 0, 0, 0, 0 into matches, played_ms, staked, net, at_stake;
        return;
    end if;
    select * into latest from results where player_id = player order by matches_before desc limit 1;
    matches := latest.matches_before + 1 - first.matches_before;
    played_ms := latest.played_ms_before - first.played_ms_before
                 + ms_between(latest.started_at, coalesce(latest.ended_at, now()));
    staked := latest.staked_before + latest.stake - first.staked_before;
    at_stake := case when latest.ended_at is null then latest.stake else 0 end;
    net := latest.net_before + latest.net + at_stake - first.net_before;
end $$;

-- Of all the person's accounts, as is everything below.
create function net_loss(player bigint, span interval) returns bigint language plpgsql stable as $$
begin
    return (select sum(at_stake - net)
            from unnest(accounts_of_person(player)) account, activity_since(account, now() - span));
end $$;

create function budgets_json(player bigint) returns json language sql stable as $$
    select json_object_agg(k.kind, json_build_object(
        'limit', b.amount,
        'used', case when k.kind = 'stake' then null
                     when k.kind <= 'loss_month' then greatest(0, net_loss(player, budget_span(k.kind)))
                     else deposited(player, budget_span(k.kind)) end,
        'pending', case when b.loosens_at is not null then
            json_build_object('limit', b.looser, 'from', rfc3339(b.loosens_at)) end) order by k.kind)
    from unnest(enum_range(null::budget_kind)) k (kind)
        left join budgets b on b.player_id = player and b.kind = k.kind
$$;

-- `wanted` maps some kinds to a limit, or to null for none.
create function set_budgets(player bigint, wanted json) returns json language plpgsql as $$
begin
    perform raise_player_version(player);
    perform set_budget(player, key::budget_kind, value::bigint) from json_each_text(wanted);
    return budgets_json(player);
end $$;

-- Keeps the limit that applies now. One that has already loosened has nothing pending.
create function cancel_pending_budget(player bigint, which budget_kind) returns json
language plpgsql as $$
begin
    perform raise_player_version(player);
    perform set_budget(player, which, amount) from budgets
    where player_id = player and kind = which and loosens_at is not null;
    return budgets_json(player);
end $$;

create function activity_json(player bigint) returns json language sql stable as $$
    select json_object_agg(period.name, (
        select json_build_object('matches', sum(matches), 'played_ms', sum(played_ms),
                                 'staked', sum(staked), 'net', sum(net), 'in_play', sum(at_stake))
        from unnest(accounts_of_person(player)) account,
             activity_since(account, coalesce(now() - span, '-infinity'))))
    from (values ('day', interval '24 hours'), ('week', '168 hours'), ('month', '720 hours'),
                 ('all', null)) period (name, span)
$$;
