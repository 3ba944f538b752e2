-- What a player has yet to be told, on whichever device they come back with: results that they have
-- not seen, a rematch that they are offered, and restitutions. An ending writes nothing for this.

-- Null while the match goes on for the player.
create function result_notice(m matches, player bigint) returns json language plpgsql stable as $$
declare
    own_seat integer := array_position(m.players, player) - 1;
    ending match_events;
    net bigint;
begin
    -- Going out of a game of four is final, whatever comes of the rest.
    if m.format = 'four' then
        select * into ending from match_events
        where match_id = m.id and kind = 'eliminated' and seat = own_seat;
    end if;
    if ending.kind is null then
        select * into ending from match_events where match_id = m.id and kind = 'ended';
        if not found then
            return null;
        end if;
    end if;
    select r.net into net from results r where player_id = player and match_id = m.id;
    return json_build_object(
        'id', match_public_id(m.id), 'ended_at', rfc3339(ending.at), 'reason', ending.reason,
        'result', case when ending.outcome <> 'win' then ending.outcome
                       when own_seat = any (ending.winners) then 'win' else 'loss' end,
        'stake', m.stake, 'payout', m.stake + net, 'seat', own_seat,
        'forfeited_by', ending.seat,
        'usernames', array(select display_name(unnest(m.players))));
end $$;

-- Null unless the others wait for the player to accept.
create function rematch_notice(before bigint, player bigint) returns json
language plpgsql stable as $$
declare
    lobby matches := rematch_lobby(before);
begin
    return case when lobby.status = 'open' and player <> all (lobby.players) then json_build_object(
        'id', match_public_id(before), 'username', display_name(lobby.players[1]),
        'stake', lobby.stake, 'mode', lobby.mode, 'format', lobby.format, 'clock', lobby.clock) end;
end $$;

create function notices_json(player bigint) returns json language plpgsql stable as $$
declare
    searched constant integer := 20;
begin
    return (
        select json_build_object(
            'restitutions', restitution_notices_json(player),
            'results', coalesce(json_agg(result order by place desc) filter (where result is not null), '[]'),
            'rematches', coalesce(json_agg(rematch order by place desc) filter (where rematch is not null), '[]'))
        from (select match_id, result_seen, matches_before as place from appearances
              where player_id = player order by matches_before desc limit searched) a,
             match_of(a.match_id) m,
             -- On one device the player both wins and loses. A loss that was returned is told as that.
             lateral (select case when not result_seen and cardinality(array_positions(m.players, player)) = 1
                                       and not is_returned(m.id)
                                  then result_notice(m, player) end as result,
                             rematch_notice(m.id, player) as rematch offset 0) notices);
end $$;

create function mark_result_seen(player bigint, wanted bigint) returns json language plpgsql as $$
declare
    m matches := match_of(wanted);
begin
    if seat_refusal(m, player) is not null then
        return refusal(seat_refusal(m, player));
    end if;
    update appearances set result_seen = true
    where player_id = player and match_id = wanted and not result_seen
      and result_notice(m, player) is not null;
    if found then
        perform notify_players(array[player],
                               json_build_object('type', 'result_seen', 'id', match_public_id(wanted)));
    end if;
    return json_build_object('seen', exists (
        select from appearances where player_id = player and match_id = wanted and result_seen));
end $$;
