-- What each figure means, by reading the whole history. None of this uses a running total.

create view played as
    select a.player_id, a.match_id, a.started_at, m.stake, m.players, m.format, m.housemates,
           m.seat_count, array_position(m.players, a.player_id) - 1 as seat,
           (select min(at) from match_events
            where match_id = m.id
              and (kind = 'ended' or kind = 'eliminated' and m.players[seat + 1] = a.player_id)) as ended_at,
           (select coalesce(sum(amount), 0) from transfers
            where transaction_id = (select id from transactions where key = 'close:' || m.id)
              and credit_kind = 'wallet' and credit_id = a.player_id) - m.stake as net
    from appearances a join matches m on m.id = a.match_id;

create function plain_figures(player bigint, other bigint, span interval, cursor bigint)
returns jsonb language sql stable as $$
    with own as materialized (select * from played where player_id = any (accounts_of_person(player))),
    credited as (select * from deposits where suspense_cause is null),
    taken as (select * from withdrawals where player_id = player),
    lines as (select transaction_id as id, sum(change) as change,
                     sum(sum(change)) over (order by transaction_id) as balance
              from entries where kind = 'wallet' and account_id = player group by 1)
    select jsonb_build_object(
        'net_loss', (select coalesce(-sum(net), 0) from own where started_at > now() - span),
        'activity', (select jsonb_object_agg(name, (
            select jsonb_build_object(
                'matches', count(*), 'staked', coalesce(sum(stake), 0),
                'played_ms', coalesce(sum(ms_between(started_at, coalesce(ended_at, now()))), 0),
                'net', coalesce(sum(net) filter (where ended_at is not null), 0),
                'in_play', coalesce(sum(stake) filter (where ended_at is null), 0))
            from own where started_at > now() - hours * interval '1 hour'))
            from (values ('day', 24), ('week', 168), ('month', 720), ('all', 1e6)) p (name, hours)),
        'pair_games', case when other <> all (accounts_of_person(player)) then (
            select count(*) from own, unnest(accounts_of_person(other)) theirs
            where stake > 0 and theirs = any (players) and started_at > now() - interval '24 hours') end,
        'deposited', (select coalesce(sum(amount), 0) from credited
                      where player_id = any (accounts_of_person(player)) and received_at > now() - span),
        'funded_wins', (
            select coalesce(sum(net), 0) from own
            where own.player_id = player and net > 0 and exists (
                select from played beaten join credited d using (player_id)
                where player_id = any (own.players) and beaten.match_id = own.match_id and beaten.net < 0
                  and d.received_at between now() - span and own.started_at)),
        'withdrawn', (select coalesce(sum(amount), 0) from taken
                      where status <= 'paid' and requested_at > now() - span),
        'headroom', 9000000000000000 - w.available
            - (select coalesce(sum(amount), 0) from taken where ended_at is null)
            - (select coalesce(sum(charged_back), 0) from credited where player_id = player),
        'debt_headroom', 9000000000000000 - w.owed
            - (select coalesce(sum(amount - charged_back), 0) from credited where player_id = player),
        'statement', array(select array[id, change, balance] from lines where id < cursor
                           order by id desc limit 5))
    from wallets w where id = player
$$;

create function kept_figures(player bigint, other bigint, span interval, cursor bigint)
returns jsonb language sql as $$
    select jsonb_build_object(
        'net_loss', net_loss(player, span), 'activity', activity_json(player),
        'pair_games', player_status(player, array[other]) -> 'pair_games',
        'deposited', deposited(player, span),
        'funded_wins', funded_wins_since(player, now() - span),
        'withdrawn', payment_total(player, 'withdrawn', now() - span),
        'headroom', headroom(w), 'debt_headroom', debt_headroom(w),
        'statement', array(select array[id, change, balance] from wallet_statement(player, cursor, 5)))
    from wallets w where id = player
$$;

create function plain_cleared(its_kind flag_kind, player bigint, other bigint) returns timestamptz
language sql stable as $$
    select coalesce(max(decided_at), '-infinity') from flags
    where status = 'cleared' and kind = its_kind and player_id in (player, other)
      and (other = 0 or player_id + other_id = player + other)
$$;

create type finding as (kind flag_kind, player_id bigint, other_id bigint, match_ids bigint[], facts jsonb);

-- The flags that the rules of docs/support.md give for a player's games, as things stand.
create function plain_findings(player bigint) returns setof finding language sql stable as $$
    with games as materialized (
        select g.match_id, o.id as other, e.at, stake,
               stake * ((g.seat = any (winners))::integer - (place - 1 = any (winners))::integer) as won,
               g.seat = any (quitters) as gave_up, place - 1 = any (quitters) as other_gave_up,
               housemates >> (4 * least(g.seat, place - 1) + greatest(g.seat, place - 1))::integer & 1 = 1
                   as at_home
        from played g join match_events e on e.match_id = g.match_id and e.kind = 'ended',
        lateral (select array(select seat from match_events
                              where match_id = g.match_id and seq <= 1 + 5 * seat_count
                                and reason = 'resigned') as quitters) early,
        unnest(players) with ordinality o (id, place)
        where player_id = player and stake > 0 and started_at > now() - interval '30 days'
          and outcome <> 'void' and o.id <> player and not (format = 'teams' and (place - 1) % 2 = g.seat % 2)
    ), give_ups as (
        select quitter, taker, count(*) as games,
               array_agg(match_id order by at desc) filter (where quit) as ids
        from (select distinct match_id, at, quitter, taker, quit from games, lateral (values
                  (player, other, gave_up), (other, player, other_gave_up), (player, 0, gave_up)
              ) sides (quitter, taker, quit)) g
        where at > plain_cleared('early_resignations', quitter, taker)
        group by 1, 2 having count(*) filter (where quit) >= greatest(3, 0.25 * count(*))
    )
    select 'one_way'::flag_kind, case when sum(won) > 0 then other else player end,
           case when sum(won) > 0 then player else other end, (array_agg(match_id order by at desc))[:50],
           jsonb_build_object('games', count(*), 'staked', sum(stake), 'net', abs(sum(won)))
    from games where at > plain_cleared('one_way', player, other) group by other
    having abs(sum(won)) >= greatest(2.6 * sqrt(sum(stake::numeric ^ 2)), 0.6 * sum(stake))
    union all
    select 'early_resignations', quitter, taker, ids[:50],
           jsonb_build_object('games', games, 'given_up', cardinality(ids))
    from give_ups g
    where taker > 0 or not exists (select from give_ups where quitter = player and taker > 0 and ids = g.ids)
    union all
    select 'shared_address', least(player, other), greatest(player, other),
           (array_agg(match_id order by at desc))[:50],
           jsonb_build_object('games', count(*), 'staked', sum(stake), 'net', abs(sum(won)))
    from games where at_home and at > plain_cleared('shared_address', player, other) + interval '30 days'
    group by other
$$;

create function plain_reports(accused bigint) returns jsonb language sql stable as $$
    select jsonb_build_array(
        (array_agg(distinct match_id order by match_id desc))[:50],
        jsonb_build_object('games', count(distinct match_id), 'reports', count(*)),
        count(distinct coalesce(p.person::text, p.id::text)) filter (where stake > 0) >= 2)
    from suspicions s join matches m on m.id = match_id join players p on p.id = reporter_id
    where accused_id = accused and s.at > plain_cleared('outside_help', accused, 0) having count(*) > 0
$$;
