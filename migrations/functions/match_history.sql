-- A player's list of their matches. Only a node can replay a match, so it stores what it showed.

-- `views` is a list of ended matches, each as one of its players sees it.
create function store_summaries(views jsonb) returns void language plpgsql as $$
begin
    insert into match_summaries (match_id, seats, fields)
    select split_part(shown ->> 'id', '_', 2)::bigint,
           (select jsonb_agg(seat - 'username' order by place)
            from jsonb_array_elements(shown -> 'seats') with ordinality s (seat, place)),
           (shown - '{seats,socket_url,invite_url}'::text[])::text
    from jsonb_array_elements(views) shown
    -- Two players may store the same matches at once.
    order by 1
    on conflict do nothing;
end $$;

-- Newest first. `summary` is the list's item, or null if the node has to replay the match. It is
-- joined as text, since parsing it would cost more than all the rest.
create function list_history(player bigint, before bigint, most integer, socket_url text,
                             invite_prefix text)
returns table (id bigint, event_count integer, summary text) language plpgsql stable as $$
begin
    return query
    select m.id,
           case when s.match_id is null
                then (select seq from match_events where match_id = m.id order by seq desc limit 1) end,
           left(jsonb_strip_nulls(jsonb_build_object(
               'socket_url', socket_url,
               'invite_url', case when m.rematch_of is null then invite_prefix || m.code end,
               'seats', (select jsonb_agg(seat || jsonb_build_object('username', display_name(m.players[place]))
                                          order by place)
                         from jsonb_array_elements(s.seats) with ordinality each_seat (seat, place))
           ))::text, -1) || ', ' || substr(s.fields, 2)
    from (select match_id from appearances where player_id = player and match_id < before
          order by match_id desc limit most) a
    join matches m on m.id = a.match_id
    left join match_summaries s on s.match_id = a.match_id
    order by a.match_id desc;
end $$;
