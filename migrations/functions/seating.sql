-- Opening, joining and leaving. Any node decides on a snapshot; the change commits only if that
-- snapshot still holds.

-- Tells every node that a lobby is worth reading again. It may be missed.
create function notify_lobby_changed(lobby matches) returns void language sql as $$
    select pg_notify('barricade', concat_ws(' ', lobby.id, lobby.version, coalesce(lobby.owner, 0)))
$$;

-- Null for someone with a seat. To others a private match does not exist.
create function seat_refusal(m matches, player bigint) returns text language sql immutable as $$
    select case when player = any (m.players) then null
                when m.id is null or m.code is not null then 'not_found'
                else 'not_seated' end
$$;

-- Whether nobody may learn yet who else sits in it. As view_hides() in api/json/views.c.
create function hides_players(m matches) returns boolean language sql immutable as $$
    select m.origin in ('queue', 'arena') and m.status not in ('playing', 'ended')
$$;

-- A match's record without its events, which would take a node long to read.
create function roster_record(wanted bigint) returns json language plpgsql stable as $$
begin
    return (select record::jsonb - 'events' from match_records where id = wanted);
end $$;

-- `lobby` is null when a lobby is about to be opened.
create function seating_snapshot(player bigint, lobby bigint)
returns table (player_status json, record json, new_id bigint, now text) language plpgsql as $$
begin
    return query select
        player_status(player, (select players from matches where id = lobby)),
        roster_record(lobby),
        case when lobby is null then nextval('pot_ids') end,
        rfc3339(now());
    perform await_standby();
end $$;

create function open_lobby(lobby matches) returns matches language plpgsql as $$
begin
    -- The lock keeps the node from being retired between this look and our commit.
    lobby.owner := (select id from nodes where id = lobby.owner and retired_at is null
                    for key share);
    insert into matches (id, status, version, players, keeps_order, code, origin, rematch_of, rated,
                         owner, created_at, stake, mode, format, clock, seat_count, rules_version,
                         fee_bps, turn_ms, reconnect_ms, ready_ms, rtt_max_ms, silence_ms,
                         return_ms, outage_void_ms)
    select id, status, version, players, keeps_order, code, origin, rematch_of, rated,
           owner, created_at, stake, mode, format, clock, seat_count, rules_version,
           fee_bps, turn_ms, reconnect_ms, ready_ms, rtt_max_ms, silence_ms,
           return_ms, outage_void_ms
    from (select lobby.*) wanted
    returning * into lobby;
    return lobby;
end $$;

-- Whoever is still in a lobby when it closes is free again, or back in the queue.
create function release_closed() returns trigger language plpgsql as $$
begin
    perform requeue(old);
    delete from engagements where player_id = any (old.players) and match_id = old.id;
    return null;
end $$;

-- Deferred, so that whoever left or was unseated has gone by then.
create constraint trigger release after update on matches deferrable initially deferred
    for each row when (new.status = 'closed') execute function release_closed();

-- Writes `wanted`, a lobby as it is after `player` came or went, and remembers `reply` if given.
-- False, with nothing changed, if the lobby, the account or the idempotency key changed first.
create function change_seating(wanted json, player bigint, account_version bigint, reply json,
                               location text default null)
returns boolean language plpgsql as $$
declare
    lobby matches := json_populate_record(null::matches, wanted);
    joins boolean := player = any (lobby.players);
begin
    if reply is not null and not remember_reply(reply) then
        return false;
    end if;

    if lobby.version = 1 then
        lobby := open_lobby(lobby);
    else
        update matches set players = lobby.players, status = lobby.status, version = lobby.version
        where id = lobby.id and version = lobby.version - 1 and status in ('open', 'readying')
        returning * into strict lobby;
    end if;

    if joins then
        -- A block raises only its maker's version, and they may have been judged again since.
        insert into engagements (player_id, match_id, location, judged_version)
        values (player, lobby.id, location,
                case when lobby.version = 1 or not either_blocked(player, lobby.players)
                     then account_version end);
        -- After the insert, whose foreign key has waited for an account that is being closed.
        select id into strict player from account_versions
        where id = player and version = account_version;
    else
        delete from engagements where player_id = player and match_id = lobby.id;
    end if;
    perform notify_lobby_changed(lobby);
    -- An invitation's host may be attached nowhere, so all their sockets hear that it has filled.
    if lobby.status = 'readying' and lobby.code is not null and lobby.origin = 'lobby'
       and lobby.version > 1 then
        perform notify_players(lobby.players[:1], json_build_object(
            'type', 'called', 'id', match_public_id(lobby.id), 'username', display_name(player)));
    end if;
    return true;
exception when no_data_found or unique_violation then
    return false;
end $$;
