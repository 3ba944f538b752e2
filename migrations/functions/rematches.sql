-- Rematches.
--
-- A rematch is a private lobby that is kept for the players of the match before. The first to ask
-- opens it, the others consent by joining, and it closes if anyone leaves, declines or starts
-- another game.

-- How long after the end a rematch can be asked for.
create function rematch_window() returns interval language sql immutable as $$
    select interval '15 minutes'
$$;

create function rematch_lobby(before bigint) returns matches language plpgsql stable as $$
begin
    return (select m from matches m where rematch_of = before and status <> 'closed');
end $$;

-- One of the players of `before`, besides `others`, who is in another game by now, or null.
create function playing_elsewhere(before bigint, others bigint[]) returns bigint language plpgsql stable as $$
begin
    return (select min(e.player_id) from engagements e
            where e.player_id = any ((match_of(before)).players) and e.player_id <> all (others)
              and (select status = 'playing' and before not in (id, coalesce(rematch_of, 0))
                   from matches where id = e.match_id));
end $$;

create function rematch_json(before bigint) returns jsonb language plpgsql stable as $$
declare
    lobby matches := rematch_lobby(before);
    decliner bigint := (select player_id from rematch_refusals where match_id = before);
begin
    return jsonb_build_object(
        'id', match_public_id(before),
        'status', case when lobby.status = 'open' then 'offered'
                       when lobby.id is not null then 'agreed'
                       when decliner is not null then 'declined' else 'none' end,
        'lobby_id', match_public_id(lobby.id),
        'accepted', array(select distinct player_public_id(p) from unnest(lobby.players) p where p > 0),
        'declined_by', player_public_id(decliner),
        'playing_elsewhere', player_public_id(playing_elsewhere(before, '{}')));
end $$;

create function notify_rematch_changed() returns trigger language plpgsql as $$
begin
    if new.status <> 'closed' then
        delete from rematch_refusals where match_id = new.rematch_of;
    end if;
    perform notify_players(array(select distinct p from matches m, unnest(m.players) p
                       where m.id = new.rematch_of and p > 0),
                 (rematch_json(new.rematch_of) || '{"type": "rematch"}')::json);
    return null;
end $$;

create trigger notify_rematch_changed after insert or update of players on matches for each row
    when (new.rematch_of is not null and new.status <> 'playing')
    execute function notify_rematch_changed();

-- As seating_snapshot gives, with the record of the rematch if there is one, and else of `before`.
-- After a refusal, only who refused can ask. `seats_before` are the players of `before`.
create function rematch_snapshot(player bigint, before bigint)
returns table (player_status json, record json, new_id bigint, now text, refusal text, seats_before json)
language plpgsql as $$
declare
    m matches := match_of(before);
    lobby bigint := (rematch_lobby(before)).id;
begin
    return query select
        player_status(player, m.players),
        roster_record(coalesce(lobby, before)),
        nextval('pot_ids'),
        rfc3339(now()),
        coalesce(seat_refusal(m, player), case
            when lobby is not null then null
            when not exists (select from match_events where match_id = before and kind = 'ended'
                             and at > now() - rematch_window()) then 'rematch_closed'
            when exists (select from rematch_refusals where match_id = before and player_id <> player)
                then 'rematch_declined'
            when playing_elsewhere(before, array[player]) is not null then 'opponent_playing' end),
        to_json(m.players);
    perform await_standby();
end $$;

create function read_rematch(player bigint, before bigint) returns json language plpgsql stable as $$
declare
    code text := seat_refusal(match_of(before), player);
begin
    return case when code is null then rematch_json(before)::json else refusal(code) end;
end $$;

-- Whoever has consented takes that back, and may ask again. Anyone else refuses for good.
create function decline_rematch(player bigint, before bigint) returns json language plpgsql as $$
declare
    code text := seat_refusal(match_of(before), player);
    lobby matches;
begin
    if code is not null then
        return refusal(code);
    end if;
    lobby := rematch_lobby(before);
    -- Never the row of a match that has started, which its ending needs.
    if lobby.status in ('open', 'readying') then
        select * into lobby from matches where id = lobby.id for no key update;
    end if;
    if lobby.status in ('playing', 'ended') then
        return refusal('already_started');
    elsif lobby.status <> 'closed' then
        insert into rematch_refusals (match_id, player_id)
        select before, player where player <> all (lobby.players) on conflict do nothing;
        update matches set status = 'closed', players = '{}', version = version + 1
        where id = lobby.id returning * into lobby;
        perform notify_lobby_changed(lobby);
    end if;
    return rematch_json(before);
end $$;

-- A job, so that no start waits for it. Nobody has refused, so anyone may ask again.
create function end_rematch_offers(most integer) returns void language plpgsql as $$
declare
    lobby matches;
begin
    for lobby in
        update matches set status = 'closed', players = '{}', version = version + 1
        where id = any (array(select id from matches
                              where status = 'open' and rematch_of is not null
                                and playing_elsewhere(rematch_of, players) is not null
                              limit most for no key update skip locked))
        returning *
    loop
        perform notify_lobby_changed(lobby);
    end loop;
end $$;

create function expire_rematch_refusals(most integer) returns void language plpgsql as $$
begin
    delete from rematch_refusals where ctid = any (array(
        select ctid from rematch_refusals where at < now() - rematch_window() limit most));
end $$;
