-- What guards matches and their events, and how a node reads them.

create trigger terms_are_fixed before update of
    id, keeps_order, code, origin, rematch_of, rated, created_at, stake, mode, format, clock,
    seat_count, rules_version, fee_bps, turn_ms, reconnect_ms, ready_ms, rtt_max_ms, silence_ms,
    return_ms, outage_void_ms on matches
    execute function refuse_change('the terms of a match never change');
create trigger start_is_final before update of players, status on matches
    for each row when (old.status = 'playing'
                       and (new.players <> old.players or new.status not in ('playing', 'ended')))
    execute function refuse_change('the match has started');
create trigger finished_is_final before update on matches
    for each row when (old.status in ('ended', 'closed'))
    execute function refuse_change('the match is over');
create trigger kept before delete or truncate on matches
    execute function refuse_change('matches are part of the books');
create trigger append_only before update or delete or truncate on match_events
    execute function refuse_change('events are part of the books');

-- Whoever is out may play elsewhere. Nothing more can be paid to them from this match.
create function release_eliminated() returns trigger language plpgsql as $$
begin
    delete from engagements e using matches m
    where m.id = new.match_id and e.match_id = m.id and e.player_id = m.players[new.seat + 1]
      and cardinality(array_positions(m.players, e.player_id)) = 1;
    return null;
end $$;

create trigger release after insert on match_events for each row when (new.kind = 'eliminated')
    execute function release_eliminated();

-- All null if there is no such match.
create function match_of(wanted bigint) returns matches language plpgsql stable as $$
begin
    return (select matches from matches where id = wanted);
end $$;

-- The pause that a match is in, if any. A player can go out during one, which does not end it.
create function current_pause(its_match bigint) returns setof match_events
language sql stable as $$
    select * from (select * from match_events where match_id = its_match and kind <> 'eliminated'
                   order by seq desc limit 1) latest
    where kind = 'paused'
$$;

-- Keeps the last events of a match whose ending cannot commit yet, if they are its owner's.
create function keep_decided_ending(its_match bigint, its_epoch integer, its_events json)
returns void language plpgsql as $$
begin
    delete from decided_endings d where match_id = any (array(
        select match_id from decided_endings o
        where match_id > 0 and (select status from matches where id = o.match_id) = 'ended'
        for update skip locked));
    insert into decided_endings as d (match_id, events)
    select id, its_events from matches where id = its_match and epoch = its_epoch
    on conflict (match_id) do update set events = its_events where d.events::text <> its_events::text;
end $$;

-- All that a node needs to show, or to take up, a lobby or a match. The planner inlines it, so call
-- it in FROM. Events would take a node long to read, and the roster is often enough.
create function match_record(wanted bigint, with_events boolean) returns table (record json)
language sql stable as $$
    select json_strip_nulls(json_build_object(
        'match', to_json(m),
        'created_at', rfc3339(m.created_at),
        'orphaned_ago_ms', ms_between(m.orphaned_at, now()),
        'owner', (select json_build_object('socket_url', socket_url, 'beats', beats)
                  from nodes where id = m.owner),
        'seats', array(select json_build_object('player_id', s.id, 'username', display_name(s.id))
                       from unnest(m.players) with ordinality s (id, seat) order by s.seat),
        'events', case when with_events and began then
            array(select to_json(e) from match_events e where match_id = m.id order by seq) end,
        'decided', case when began then (select events from decided_endings where match_id = m.id) end,
        'last_event_ago_ms', case when began then
            (select ms_between(at, now()) from match_events where match_id = m.id
             order by seq desc limit 1) end))
    from matches m, lateral (select m.status in ('playing', 'ended') as began) b where m.id = wanted
$$;

create function load_matches(ids bigint[]) returns setof json language plpgsql as $$
begin
    return query select (select record from match_record(wanted, true)) from unnest(ids) wanted;
    perform await_standby();
end $$;

-- As in lobby/runtime/store.h.
create type match_query as (id bigint, held_version integer, to_start boolean);

-- A row for each query, in order. A lobby that is still at the held version has no record.
create function load_matches_to_run(queries match_query[])
returns table (record json, version integer, epoch integer, statuses json) language plpgsql as $$
begin
    return query
    select case when m.version <> q.held_version or m.status not in ('open', 'readying')
                then (select r.record from match_record(q.id, true) r) end,
           m.version, m.epoch,
           -- Each against those who sat down earlier, so that of a blocked pair the later one goes.
           case when q.to_start and m.status = 'readying' then to_json(array(
               select (select status from player_status_row(s.id, m.players[:s.seat - 1]))
               from unnest(m.players) with ordinality s (id, seat) order by s.seat)) end
    from unnest(queries) with ordinality q left join matches m on m.id = q.id order by q.ordinality;
    perform await_standby();
end $$;
