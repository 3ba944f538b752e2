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
           (select coalesce(sum(x.amount), 0)
            from transactions t join transfers x on x.transaction_id = t.id
            where t.key = 'close:' || m.id and x.credit_kind = 'wallet'
              and x.credit_id = a.player_id) - m.stake as net
    from appearances a join matches m on m.id = a.match_id;

create function net_loss(player bigint, span interval) returns bigint language plpgsql stable as $$
begin
    return (select coalesce(-sum(net), 0) from results
            where player_id = player and started_at > now() - span);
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
    perform touch_player(player);
    perform set_budget(player, key::budget_kind, value::bigint) from json_each_text(wanted);
    return budgets_json(player);
end $$;

-- `net` leaves out a match that is still being played.
create function activity_json(player bigint) returns json language sql stable as $$
    select (
        with played as materialized (select * from results where player_id = player)
        select json_object_agg(period.name, (
            select json_build_object(
                'matches', count(*),
                'played_ms', coalesce(sum(ms_between(started_at, coalesce(ended_at, now()))), 0),
                'staked', coalesce(sum(stake), 0),
                'net', coalesce(sum(net) filter (where ended_at is not null), 0))
            from played where period.span is null or started_at > now() - period.span))
        from (values ('day', interval '24 hours'), ('week', '168 hours'), ('month', '720 hours'),
                     ('all', null)) period (name, span))
$$;
