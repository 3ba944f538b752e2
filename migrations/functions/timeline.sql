-- What support reads when a player says that they lost unfairly: the notes that nodes take, a
-- match's timeline, and the way to it from a name.

-- Keeps the first `most` notes of each kind of each player of a match, and counts the rest.
create function store_notes(writer_id bigint, batch_number bigint, note_groups jsonb, most integer)
returns void language plpgsql as $$
begin
    insert into scribes as s (id, batch) values (writer_id, batch_number)
    on conflict (id) do update set batch = batch_number, at = now() where s.batch < batch_number;
    if not found then
        return;
    end if;
    -- Any node answers for a match that is over, so two may number the same player's notes.
    perform pg_advisory_xact_lock(hashtext('notes'), 0);

    with note_group as materialized (
        select s.*, coalesce((select max(ordinal) from match_notes n
                              where (n.player_id, n.match_id, n.kind) = (s.player_id, s.match_id, s.kind)),
                             0) as stored
        from jsonb_to_recordset(note_groups) s (player_id bigint, match_id bigint, kind note_kind,
                                            notes jsonb, dropped bigint, dropped_ms bigint)
    ), kept as (
        insert into match_notes (player_id, match_id, at, kind, ordinal, seq, facts)
        select player_id, match_id, from_unix_ms((note ->> 'at_ms')::bigint), kind, stored + place,
               (note ->> 'seq')::integer, note -> 'facts'
        from note_group, jsonb_array_elements(notes) with ordinality n (note, place)
        where stored + place <= most
    )
    insert into dropped_notes as d (player_id, match_id, at, kind, dropped)
    select player_id, match_id,
           from_unix_ms(coalesce((notes -> (most - stored) ->> 'at_ms')::bigint, dropped_ms)), kind,
           dropped + greatest(0, stored + jsonb_array_length(notes) - most)
    from note_group where dropped > 0 or stored + jsonb_array_length(notes) > most
    on conflict (player_id, match_id, kind) do update set dropped = d.dropped + excluded.dropped;
end $$;

create function expire_notes(retention interval, most integer) returns void language plpgsql as $$
begin
    delete from match_notes where ctid = any (array(
        select ctid from match_notes where at < now() - retention limit most));
    delete from dropped_notes where ctid = any (array(
        select ctid from dropped_notes where at < now() - retention limit most));
    delete from scribes where id > 0 and at < now() - interval '30 days';
end $$;

-- A line of a timeline. Lines of one instant stand in the order of `rank`.
create type timeline_entry as (at timestamptz, rank numeric, kind text, seat integer, facts jsonb);

-- An event bears the time of its write, which lies between its receipt and its announcement, when
-- the next clock starts. Where those were far apart, or a deadline put a player out, a note has both.
create function timeline_of_play(m matches) returns setof timeline_entry language sql stable as $$
    with notes as materialized (
        select *, at - (facts ->> 'delay_ms')::bigint * interval '1 ms' as caused_at
        from match_notes where player_id = any (m.players) and match_id = m.id
    ), announced as (
        select e.*, n.caused_at, coalesce(n.at, e.at) as announced_at
        from match_events e
        left join lateral (select at, caused_at from notes
                           where seq = e.seq and kind in ('delayed', 'expired') limit 1) n on true
        where e.match_id = m.id
    ), events as materialized (
        select *, lag(announced_at) over w as began_at, lag(remaining_ms) over w as allowed_ms,
               coalesce(max(seq) filter (where kind = 'paused') over w, 0)
                   > coalesce(max(seq) filter (where kind = 'resumed') over w, 0) as paused
        from announced window w as (order by seq)
    ), expiry as (
        select seq, kind, reason, seat,
               coalesce(caused_at, case reason when 'timeout'
                                   then began_at + allowed_ms * interval '1 ms' end) as at
        from events where reason in ('timeout', 'abandoned')
    )
    select case e.kind when 'moved' then coalesce(e.caused_at, least(
               e.at,
               -- Moves are judged in the order received.
               (select min(at) from notes where seq = e.seq and kind = 'refused')))
           else e.at end,
           e.seq::numeric, e.kind::text, e.seat::integer,
           jsonb_strip_nulls(jsonb_build_object(
               'seq', e.seq, 'ply', e.ply, 'move', e.move, 'used_ms', e.used_ms,
               'left_ms', e.allowed_ms - e.used_ms, 'turn', e.turn,
               'remaining_ms', case when e.turn is not null then e.remaining_ms end,
               'deadline_at', case when e.turn is not null and not e.paused then
                   rfc3339(e.announced_at + e.remaining_ms * interval '1 ms') end,
               'cause', e.cause, 'symptom_ms', e.symptom_ms,
               'outcome', e.outcome, 'reason', e.reason, 'winners', e.winners))
    from events e
    union all
    select at, seq - 0.75, 'deadline', seat, jsonb_build_object('reason', reason)
    from expiry where at is not null
    union all
    select n.at, n.seq + 0.5 + n.ordinal / 1e6, n.kind::text, array_position(m.players, n.player_id) - 1,
           n.facts || jsonb_strip_nulls(jsonb_build_object('left_ms', (
               select ms_between(n.at, x.at) from expiry x
               where n.seq = x.seq and case x.kind
                   when 'ended' then n.kind in ('untimely', 'attached')
                   else n.kind in ('refused', 'attached') and n.player_id = m.players[x.seat + 1] end)))
    from notes n where n.kind <> 'expired'
    union all
    select at, 1e9, 'dropped', array_position(m.players, player_id) - 1,
           jsonb_build_object('of', kind, 'count', dropped)
    from dropped_notes where player_id = any (m.players) and match_id = m.id
$$;

create function timeline_of_money(m matches) returns setof timeline_entry language sql stable as $$
    with goodwill as materialized (select p from proposals p where match_id = m.id)
    select t.posted_at, 1e9, 'posting', null::integer,
           jsonb_build_object('transaction', transaction_json(t))
    from transactions t
    where t.key = any (array['open:' || m.id, 'close:' || m.id]
                       || array(select 'proposal:' || (p).id from goodwill))
    union all
    -- A restitution covers many games, and here shows only what this one's players got.
    select t.posted_at, 1e9, 'posting', null::integer,
           jsonb_build_object('transaction', transaction_json(t) || jsonb_build_object('transfers', array(
               select jsonb_build_object('debit', account_name(debit_kind, debit_id),
                                         'credit', account_name(credit_kind, credit_id), 'amount', amount)
               from transfers where transaction_id = t.id and credit_id = any (m.players) order by line)))
    from transactions t
    where t.key = (select 'proposal:' || proposal_id from returned_losses
                   where match_id = m.id and amount > 0 limit 1)
    union all
    select (p).proposed_at, 1e9, 'proposal', array_position(m.players, (p).player_id) - 1,
           jsonb_build_object('proposal', proposal_json(p))
    from goodwill
$$;

-- No record says which node stored a match when. So an intervention on a node, or on all, is this
-- match's if the match paused for such a cause while the intervention was active.
create function timeline_of_staff(m matches) returns setof timeline_entry language sql stable as $$
    select coalesce(v.began_at, v.proposed_at), 0, 'intervention', null::integer,
           jsonb_build_object('intervention', intervention_json(v))
    from interventions v
    where v.id = any (array(
        select id from interventions where match_id = m.id
        union
        select o.id
        from match_events e
        join interventions o
          on o.kind = case e.cause when 'operator' then 'incident' else 'drain' end::intervention_kind
         and o.began_at <= e.at and o.match_id is null
         and coalesce(o.ended_at, 'infinity') >= e.at - interval '1 second'
        where e.match_id = m.id and e.cause in ('operator', 'handover')))
$$;

create function staff_player_json(player bigint) returns json language sql stable as $$
    select json_build_object(
        'id', player_public_id(id), 'username', display_name(id), 'suspended', suspended,
        'charged_back', is_charged_back(id), 'closed', closed_at is not null,
        'match_id', (select match_public_id(match_id) from engagements where player_id = player))
    from players where id = player
$$;

create function staff_seat_json(player bigint) returns json language sql stable as $$
    select case when player > 0 then staff_player_json(player) else json_build_object(
        'id', player_public_id(player), 'username', display_name(player), 'computer', -player,
        'suspended', false, 'charged_back', false, 'closed', false, 'match_id', null) end
$$;

-- Read from the rows as they are, so that it shows for a match that does not replay too.
create function staff_match_json(m matches) returns jsonb language sql stable as $$
    select jsonb_build_object(
        'id', match_public_id(m.id), 'stake', m.stake, 'created_at', rfc3339(m.created_at),
        'mode', m.mode, 'format', m.format, 'clock', m.clock,
        'status', case when exists (select from current_pause(m.id)) then 'paused' else m.status::text end,
        'forfeited_by', (select seat from match_events where match_id = m.id and kind = 'ended'),
        'players', array(select staff_seat_json(id) from unnest(m.players) with ordinality s (id, seat)
                         order by seat),
        'result', (select jsonb_build_object('outcome', outcome, 'reason', reason,
                                             'winners', coalesce(winners, '{}'))
                   from match_events where match_id = m.id and kind = 'ended'))
$$;

-- Staff could tell a player, so they see no more of a live game in fog than a spectator does. A
-- refused move of any kind can give a wall away.
create function hide_fog(m matches, kind text, facts jsonb) returns jsonb language sql immutable as $$
    select case when m.mode = 'fog' and m.status = 'playing' and facts ? 'move'
                     and (kind <> 'moved' or facts ->> 'move' ~ '[hv]$')
                then facts || '{"move": "?"}' else facts end
$$;

-- Null if there is no such match.
create function match_timeline(wanted bigint) returns jsonb language plpgsql stable as $$
begin
    return (
        select staff_match_json(m) || jsonb_build_object(
            'now', rfc3339(now()), 'goodwill_left', goodwill_to_offer(m),
            'turn_ms', m.turn_ms, 'reconnect_ms', m.reconnect_ms, 'rtt_max_ms', m.rtt_max_ms,
            'entries', array(
                select hide_fog(m, kind, facts) || jsonb_strip_nulls(jsonb_build_object(
                    'at', rfc3339(at), 'kind', kind, 'seat', seat))
                from (select * from timeline_of_play(m)
                      union all select * from timeline_of_money(m)
                      union all select * from timeline_of_staff(m)) all_entries
                order by at, rank))
        from matches m where id = wanted);
end $$;

-- The player with this id, and those whose names begin with `name`, in the order of their names.
-- Only a role that may open their file is told of a break.
create function find_players(player bigint, name text, most integer, with_breaks boolean) returns json
language plpgsql stable as $$
declare
    stem text collate "C" := lower(name collate "C");
    named bigint[] := array(select id from players
                            where lower(username) >= stem and lower(username) < stem || '~'
                            order by lower(username) limit most + 1);
    found_ids bigint[] := array(select id from players where id = player) || array_remove(named, player);
begin
    return json_build_object(
        'items', array(select staff_player_json(id)::jsonb || jsonb_strip_nulls(jsonb_build_object(
                           'on_break', case when with_breaks
                                            then greatest(excluded_until, cooling_until) > now() end))
                       from players where id = any (found_ids[:most])
                       order by array_position(found_ids, id)),
        'more', cardinality(found_ids) > most);
end $$;
