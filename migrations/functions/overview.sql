-- What operators watch: the clocks, settlements, load and incidents of every node.

-- Safe to repeat. The times are ages, since only the database's clock is shared.
create function record_incident(its_node bigint, its_serial bigint, its_cause text,
                                began_ago_ms bigint, ended_ago_ms bigint) returns void
language sql as $$
    insert into node_incidents as i (node, serial, cause, began_at, ended_at)
    values (its_node, its_serial, its_cause, now() - began_ago_ms * interval '1 ms',
            now() - ended_ago_ms * interval '1 ms')
    on conflict (node, serial) do update set ended_at = coalesce(i.ended_at, excluded.ended_at)
$$;

-- All of a node's, each as [match, seat, deadline], on a clock of the node's that stands at `now_ms`.
create function store_absences(its_node bigint, now_ms bigint, list json) returns void language sql as $$
    delete from absences where node = its_node;
    insert into absences (match_id, node, seat, deadline)
    select (a ->> 0)::bigint, its_node, (a ->> 1)::smallint,
           now() + ((a ->> 2)::bigint - now_ms) * interval '1 ms'
    from json_array_elements(list) a;
$$;

create function expire_samples(most integer) returns void language sql as $$
    delete from absences where node not in (select id from nodes where retired_at is null);
    delete from node_samples where ctid = any (array(
        select ctid from node_samples where at < now() - interval '25 hours' limit most));
    delete from node_incidents where ctid = any (array(
        select ctid from node_incidents where began_at < now() - interval '400 days' limit most));
$$;

-- A deadline follows from the last event, so a move writes nothing for it. It is early by the time
-- that the event took to commit, since a turn starts when it is announced.
create view live_clocks as
    select m.id, m.owner, m.stake, m.format, m.players, e.turn, e.remaining_ms as allowed_ms,
           case when m.owner is null then m.orphaned_at else coalesce(p.at, e.at) end as since,
           case when m.owner is null and m.handed_over then 'handover'
                when m.owner is null then 'crash'
                else coalesce(p.cause, e.cause) end as cause,
           a.seat as away_seat, a.deadline as return_by
    from matches m left join absences a on (a.match_id, a.node) = (m.id, m.owner),
         lateral (select * from match_events where match_id = m.id order by seq desc limit 1) e
         left join lateral (select * from current_pause(m.id) where e.kind = 'eliminated'
                            offset 0) p on true
    where m.live and m.status = 'playing';

create function players_json(ids bigint[]) returns json[] language sql stable as $$
    select array(select json_build_object('player_id', player_public_id(id),
                                          'username', display_name(id))
                 from unnest(ids) id)
$$;

create function clock_json(c live_clocks, as_of timestamptz) returns json language sql stable as $$
    select json_build_object(
        'id', match_public_id(c.id), 'node', node_public_id(c.owner), 'stake', c.stake,
        'format', c.format, 'seats', players_json(c.players),
        'out', array(select seat from match_events
                     where c.format = 'four' and match_id = c.id and kind = 'eliminated' order by seq),
        'turn', c.turn, 'allowed_ms', c.allowed_ms,
        'remaining_ms',
            case when c.cause is not null then c.allowed_ms
                 else least(c.allowed_ms - ms_between(c.since, as_of), ms_between(as_of, c.return_by)) end,
        'away', case when c.away_seat is not null then json_build_object(
            'seat', c.away_seat, 'remaining_ms', ms_between(as_of, c.return_by)) end,
        'cause', c.cause,
        'paused_at', case when c.cause is not null then rfc3339(c.since) end)
$$;

-- Ids commit out of order, so these are the latest by time, and there is no cursor.
create function latest_settlements(most integer) returns json[] language plpgsql stable as $$
begin
    return array(
        select json_build_object(
            'match_id', match_public_id(m.id), 'at', rfc3339(e.at), 'stake', m.stake,
            'seats', players_json(m.players),
            'result', json_build_object('outcome', e.outcome, 'reason', e.reason,
                                        'winners', coalesce(e.winners, '{}')),
            'paid', coalesce(x.paid, 0), 'fee', coalesce(x.fee, 0))
        from (select * from match_events where outcome is not null order by at desc limit most) e
        join matches m on m.id = e.match_id,
        lateral (select sum(amount) filter (where credit_kind = 'wallet') as paid,
                        sum(amount) filter (where credit_kind = 'fees') as fee
                 from transfers where transaction_id =
                     (select id from transactions where key = 'close:' || m.id)) x
        order by e.at desc, m.id desc);
end $$;

-- A node that dies tells of nothing, so its retirement stands for the crash, and ends whatever
-- incident it was in.
create function latest_incidents(most integer) returns json[] language plpgsql stable as $$
begin
    return array(
        select json_build_object('node', node_public_id(node), 'cause', cause,
                                 'began_at', rfc3339(began_at), 'ended_at', rfc3339(ended_at))
        from ((select i.node, i.cause, i.began_at,
                      coalesce(i.ended_at, (select retired_at from nodes where id = i.node))
               from node_incidents i order by i.began_at desc limit most)
              union all
              (select id, 'crash', renewed_at, retired_at
               from nodes where crashed order by renewed_at desc limit most)
             ) incidents (node, cause, began_at, ended_at)
        order by began_at desc limit most);
end $$;

-- `owned` has each node's count of live matches, under its id.
create function live_nodes_json(owned jsonb) returns json[] language plpgsql stable as $$
begin
    return array(
        select json_build_object(
            'id', node_public_id(n.id), 'socket_url', n.socket_url,
            'version', n.version, 'commit', n.commit,
            'status', case when n.lease_until < now() then 'silent'
                           when exists (select from interventions
                                        where ended_at is null and kind = 'drain' and node = n.id)
                           then 'draining' else 'serving' end,
            'renewed_at', rfc3339(n.renewed_at),
            'matches', coalesce((owned ->> n.id::text)::integer, 0),
            'cpu_percent', round(100.0 * s.cpu_ms / s.span_ms, 1), 'memory_bytes', s.memory_bytes,
            'moves_per_s', round(1000.0 * s.moves / s.span_ms, 1),
            'move_p99_ms', s.move_p99_ms, 'lag_p99_ms', s.lag_p99_ms)
        from nodes n left join lateral (
            select * from node_samples where at > now() - interval '30 seconds' and node = n.id
            order by at desc limit 1) s on true
        where n.retired_at is null order by n.socket_url, n.id);
end $$;

-- One page of the live matches, running ones by deadline and then paused ones by age, with all else
-- that the ops page and `barricade status` show. The filters narrow that page and nothing else.
-- `find_name` is the text that was typed, and the two before it are the ids that it may spell.
create function ops_overview(page_size integer default 25, skipped integer default 0,
                             only_paused boolean default null, only_staked boolean default null,
                             only_node bigint default null, find_match bigint default null,
                             find_player bigint default null, find_name text default null)
returns json language plpgsql stable as $$
declare
    listed constant integer := 15;
    named bigint := (select id from players where lower(username) = lower(find_name collate "C"));
    totals json;
    owned jsonb;
    found_count bigint;
    page live_clocks[];
    as_of timestamptz;
begin
    with clocks as materialized (
        select * from live_clocks
    ), groups as (
        select owner, cause, count(*) as matches, sum(stake * cardinality(players)) as escrow
        from clocks group by owner, cause
    ), chosen as (
        select * from clocks
        where coalesce((cause is not null) = only_paused, true)
          and coalesce((stake > 0) = only_staked, true)
          and (only_node is null or owner = only_node)
          and (find_name is null or id = find_match or find_player = any (players) or named = any (players))
    )
    select (select json_build_object(
                'running', coalesce(sum(matches) filter (where cause is null), 0),
                'paused', coalesce(sum(matches) filter (where cause is not null), 0),
                'paused_by', array(select json_build_object('cause', cause, 'matches', sum(matches))
                                   from groups where cause is not null group by cause order by cause),
                'escrow', coalesce(sum(escrow), 0),
                'ended_last_minute', (select count(*) from match_events
                                      where outcome is not null
                                        and at > now() - interval '1 minute'))
            from groups),
           (select jsonb_object_agg(owner, matches)
            from (select owner, sum(matches) as matches from groups
                  where owner is not null group by owner) by_owner),
           (select count(*) from chosen),
           array(select c::live_clocks from chosen c
                 order by cause is not null,
                          case when cause is null then least(since + allowed_ms * interval '1 ms', return_by)
                               else since end,
                          id
                 limit page_size offset skipped)
    into totals, owned, found_count, page;

    -- After the one slow statement, so that countdowns are fresh when they leave.
    as_of := clock_timestamp();
    return json_build_object(
        'at', rfc3339(as_of),
        'currency', (select currency from installation where only_row),
        'staking_paused', (select json_build_object('at', rfc3339(l.at), 'by', l.actor, 'reason', l.reason)
                           from controls left join (select * from staff_log where action = 'staking.pause'
                                                    order by id desc limit 1) l on true
                           where only_row and staking_paused),
        'totals', totals,
        'matches', json_build_object('total', found_count,
                                     'items', array(select clock_json(c, as_of) from unnest(page) c)),
        'settlements', latest_settlements(listed),
        'nodes', live_nodes_json(owned),
        'incidents', latest_incidents(listed),
        'interventions', array(
            (select intervention_json(v) from interventions v where ended_at is null
             order by id limit 100)
            union all
            (select intervention_json(v) from interventions v where ended_at is not null
             order by ended_at desc limit listed)));
end $$;

-- The last `steps` whole steps of load, summed over the nodes, and of latency, the worst of any
-- sample. A step without a sample is left out.
--
-- Nodes are summed slot by slot, or one that replaced another within a step would count twice. A
-- slot is two samples long, so that every running node is in it.
create function ops_charts(step_s integer, steps integer) returns json language plpgsql stable as $$
declare
    step interval := step_s * interval '1 second';
    until timestamptz := date_bin(step, now(), 'epoch');
    since timestamptz := until - steps * step;
begin
    return json_build_object(
        'from', rfc3339(since), 'to', rfc3339(until), 'step_ms', step_s * 1000,
        'points', array(
            with by_node as (
                select date_bin('10 seconds', at, 'epoch') as slot,
                       avg(playing::real) as playing, avg(paused::real) as paused,
                       sum(moves)::real / sum(span_ms) as moves,
                       sum(endings)::real / sum(span_ms) as endings,
                       sum(cpu_ms)::real / sum(span_ms) as cpu,
                       max(move_p50_ms) as move_p50, max(move_p99_ms) as move_p99,
                       max(commit_p99_ms) as commit_p99, max(payout_p99_ms) as payout_p99,
                       max(timer_late_p99_ms) as late_p99, max(lag_p99_ms) as lag_p99
                from node_samples where at >= since and at < until group by slot, node
            ), by_step as (
                select rfc3339(date_bin(step, slot, 'epoch')) as at,
                       round(sum(playing) / count(distinct slot)) as running,
                       round(sum(paused) / count(distinct slot)) as paused,
                       round((1000 * sum(moves) / count(distinct slot))::numeric, 2) as moves_per_s,
                       round((1000 * sum(endings) / count(distinct slot))::numeric, 2) as endings_per_s,
                       round((100 * max(cpu))::numeric, 1) as cpu_percent,
                       max(move_p50) as move_p50_ms, max(move_p99) as move_p99_ms,
                       max(commit_p99) as commit_p99_ms, max(payout_p99) as payout_p99_ms,
                       max(late_p99) as timer_late_p99_ms, max(lag_p99) as lag_p99_ms
                from by_node group by date_bin(step, slot, 'epoch')
            )
            select to_json(p) from by_step p order by p.at));
end $$;
