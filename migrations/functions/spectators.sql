-- What spectators read. They write nothing.

-- Without their moves, so that a page costs the same however long its games have run.
create function list_watchable_matches(before bigint, most integer) returns setof json
language plpgsql stable as $$
begin
    return query
    select json_strip_nulls(json_build_object(
        'id', match_public_id(m.id),
        'status', case when exists (select from current_pause(m.id)) then 'paused' else 'playing' end,
        'stake', m.stake, 'mode', m.mode, 'format', m.format, 'clock', m.clock,
        'origin', m.origin, 'rated', m.rated,
        'started_at', (select rfc3339(at) from match_events where match_id = m.id and seq = 1),
        'ply', coalesce((select ply + (kind = 'moved')::integer from match_events
                         where match_id = m.id and kind in ('moved', 'undone')
                         order by seq desc limit 1), 0),
        'seats', array(
            select json_build_object(
                'seat', s.seat - 1,
                'player_id', player_public_id(s.id),
                'username', display_name(s.id),
                'computer', case when s.id < 0 then -s.id end,
                'rating', (select rating from ratings where player_id = s.id))
            from unnest(m.players) with ordinality s (id, seat) order by s.seat)))
    from matches m
    where m.watchable and m.id < before
    order by m.id desc limit most;
end $$;

-- For each match, up to `most` events after its seq, or the whole record if that seq is 0. A match
-- with nothing new has no row.
create function read_new_events(ids bigint[], seqs bigint[], most integer)
returns table (id bigint, new_events json) language plpgsql as $$
begin
    return query
    select w.id, (select record from match_record(w.id, true))
    from unnest(ids, seqs) w (id, seq) where w.seq = 0
    union all
    select w.id, fresh.new_events
    from unnest(ids, seqs) w (id, seq), lateral (
        select json_strip_nulls(json_build_object(
            'events', json_agg(e order by e.seq),
            'last_event_ago_ms', ms_between(max(e.at), now()))) as new_events
        from (select * from match_events x where x.match_id = w.id and x.seq > w.seq
              order by x.seq limit most) e
        having count(*) > 0) fresh
    where w.seq > 0;
    if found then
        perform await_standby();
    end if;
end $$;
