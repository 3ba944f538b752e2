-- Judging again those who wait for a game. Whatever could make a player ineligible raises their
-- account's version, so a seat or a ticket is due while that differs from the version it was judged
-- at. Nodes look every second, and a notification only makes them look sooner.

create function prompt_recheck(player bigint) returns void language plpgsql as $$
begin
    perform pg_notify('barricade', 'recheck') from engagements e
    where player_id = player and (select status from matches where id = e.match_id) is distinct from 'playing';
end $$;

create function prompt_recheck_of_player() returns trigger language plpgsql as $$
begin
    perform prompt_recheck(new.id);
    return null;
end $$;

create trigger prompt_recheck after update of version on players for each row
    execute function prompt_recheck_of_player();

create function prompt_recheck_of_all() returns trigger language plpgsql as $$
begin
    perform pg_notify('barricade', 'recheck');
    return null;
end $$;

create trigger prompt_recheck after update on controls execute function prompt_recheck_of_all();

-- Up to `most` waiting tickets that are due, and as many of the lobbies that `node` owns. A lobby has
-- a row for each seat, in order, and its record in the first.
create function due_rechecks(node bigint, most integer)
returns table (ticket bigint, stake bigint, record json, player_status json)
language plpgsql stable as $$
declare
    lobby record;
begin
    return query
    select t.id, t.stake::bigint, null::json, player_status(t.player_id, '{}') from tickets t
    where t.player_id = any (array(
        select player_id from engagements e
        where match_id is null
          and judged_version is distinct from (select version from account_versions where id = e.player_id)
        limit most));

    for lobby in
        select id, players from matches m
        where owner = node and live and status <> 'playing' and exists (
            select from engagements e
            where player_id = any (m.players) and judged_version
                  is distinct from (select version from account_versions where id = e.player_id)
            offset 0)
        limit most
    loop
        -- Against those who sat down earlier, as at the start.
        return query
        select null::bigint, null::bigint, case when seat = 1 then roster_record(lobby.id) end,
               player_status(player, lobby.players[:seat - 1])
        from unnest(lobby.players) with ordinality s (player, seat) order by seat;
    end loop;
end $$;

-- A null `code` means eligible, at that version of the account. Others are told `public_code`.
create type judgement as (player_id bigint, version bigint, code text, public_code text);

-- `lobby` is as it is without those who are not eligible, and null if all are.
create type lobby_recheck as (id bigint, version integer, lobby json, seats judgement[]);

create function commit_lobby_recheck(checked lobby_recheck) returns void language plpgsql as $$
declare
    was bigint[];
    lobby matches := json_populate_record(null::matches, checked.lobby);
    seat judgement;
    hidden boolean := hides_players(match_of(checked.id));
begin
    -- The start raises the version too, so a match that has begun is left alone.
    select players into was from matches where id = checked.id and version = checked.version
    for no key update skip locked;
    if not found then
        return;
    end if;
    foreach seat in array checked.seats loop
        if seat.code is null then
            update engagements set judged_version = seat.version where player_id = seat.player_id;
            continue;
        end if;
        delete from engagements where player_id = seat.player_id;
        insert into unseatings (match_id, version, player_id, code, strike, rechecked)
        values (checked.id, checked.version, seat.player_id, seat.code, false, true);
        perform notify_players(array[player], json_build_object(
            'type', 'unseated', 'id', match_public_id(checked.id),
            'player_id', player_public_id(case when hidden and player <> seat.player_id then 0
                                               else seat.player_id end),
            'code', case when player = seat.player_id then seat.code else seat.public_code end))
        from (select distinct unnest(was)) told (player) where player > 0;
    end loop;
    if checked.lobby is not null then
        update matches set players = lobby.players, status = lobby.status, version = lobby.version
        where id = checked.id returning * into lobby;
        perform notify_lobby_changed(lobby);
    end if;
end $$;

create type ticket_recheck as (ticket bigint, version bigint, code text);

create function commit_ticket_recheck(checked ticket_recheck) returns void language plpgsql as $$
declare
    owners bigint[];
begin
    if checked.code is not null then
        perform remove_ticket((checked.ticket, checked.code, 0));
    else
        owners := lock_waiting(array[checked.ticket]);
        update engagements set judged_version = checked.version where player_id = any (owners);
    end if;
end $$;

-- Skips whatever has changed or is locked, which then stays due.
create function commit_rechecks(outcome json) returns void language plpgsql as $$
begin
    perform commit_lobby_recheck(checked)
    from json_populate_recordset(null::lobby_recheck, outcome -> 'lobbies') checked;
    perform commit_ticket_recheck(checked)
    from json_populate_recordset(null::ticket_recheck, outcome -> 'tickets') checked;
end $$;
