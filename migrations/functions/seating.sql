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

create function roster_record(wanted bigint) returns json language plpgsql stable as $$
begin
    return (select record from match_record(wanted, false));
end $$;

-- A row for each of `batch`, in order. `lobby` is null when one is about to be opened.
create function seating_snapshots(batch json)
returns table (player_status json, record json, new_id bigint, now text) language plpgsql as $$
begin
    return query
    select (select status from player_status_row(player, m.players)),
           (select r.record from match_record(lobby, false) r),
           case when lobby is null then nextval('pot_ids') end,
           rfc3339(now())
    from rows from (json_to_recordset(batch) as (player bigint, lobby bigint)) with ordinality asked
    left join lateral (select players from matches where id = lobby offset 0) m on true
    order by asked.ordinality;
    perform await_standby();
end $$;

create function open_lobbies(lobbies matches[]) returns matches[] language plpgsql as $$
begin
    with opened as (
        insert into matches (id, status, version, players, keeps_order, code, origin, rematch_of,
                             rated, created_at, stake, mode, format, clock, seat_count,
                             rules_version, fee_bps, turn_ms, reconnect_ms, ready_ms, rtt_max_ms,
                             silence_ms, return_ms, outage_void_ms, owner)
        select id, status, version, players, keeps_order, code, origin, rematch_of,
               rated, created_at, stake, mode, format, clock, seat_count,
               rules_version, fee_bps, turn_ms, reconnect_ms, ready_ms, rtt_max_ms,
               silence_ms, return_ms, outage_void_ms,
               -- The lock keeps the node from being retired between this look and our commit.
               (select id from nodes where id = wanted.owner and retired_at is null for key share)
        from unnest(lobbies) wanted
        returning matches as lobby)
    select array_agg(lobby) into lobbies from opened;
    return lobbies;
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

-- `lobby` is as it is after `player` came or went. `reply` is to be remembered, if there is one.
create type seating_change as
    (lobby matches, player bigint, account_version bigint, reply json, location text);

-- Raises no_data_found or unique_violation if a lobby, an account or an idempotency key changed first.
create function apply_seating(changes seating_change[]) returns void language plpgsql as $$
declare
    opening matches[] := array(select lobby from unnest(changes) where (lobby).version = 1);
    written matches[] := '{}';
begin
    if exists (select from unnest(changes) where reply is not null and not remember_reply(reply)) then
        raise no_data_found;
    end if;

    if cardinality(opening) < cardinality(changes) then
        with changed as (
            update matches m
            set players = (c.lobby).players, status = (c.lobby).status, version = (c.lobby).version
            from unnest(changes) c
            where m.id = (c.lobby).id and m.version = (c.lobby).version - 1
              and m.status in ('open', 'readying')
            returning m)
        select array(select m from changed) into written;
    end if;
    if cardinality(opening) > 0 then
        written := written || open_lobbies(opening);
    end if;

    with left_again as (
        delete from engagements e
        where player_id = any (array(select player from unnest(changes) where player <> all ((lobby).players)))
          and exists (select from unnest(changes) where player = e.player_id and (lobby).id = e.match_id offset 0))
    -- A block raises only its maker's version, and they may have been judged again since.
    insert into engagements (player_id, match_id, location, judged_version)
    select player, (lobby).id, nullif(location, ''),
           case when (lobby).version = 1 or not either_blocked(player, (lobby).players)
                then account_version end
    from unnest(changes) where player = any ((lobby).players);

    -- After the insert, whose foreign key has waited for an account that is being closed.
    if cardinality(written) <> cardinality(changes) or exists (
        select from unnest(changes) where player = any ((lobby).players) and account_version
            is distinct from (select version from account_versions where id = player)) then
        raise no_data_found;
    end if;

    perform notify_lobby_changed(lobby) from unnest(written) lobby;
    -- An invitation's host may be attached nowhere, so all their sockets hear that it has filled.
    perform notify_players((lobby).players[:1], json_build_object(
        'type', 'called', 'id', match_public_id((lobby).id), 'username', display_name(player)))
    from unnest(changes)
    where (lobby).status = 'readying' and (lobby).code is not null and (lobby).origin = 'lobby'
      and (lobby).version > 1;
end $$;

-- Commits all of `batch`, with a row of true for each, or none. One change that is outdated gets
-- false. Several get no rows, also after a short wait for a lock, and are then sent one by one.
create function change_seating(batch json) returns setof boolean language plpgsql as $$
declare
    changes seating_change[] :=
        array(select c from json_populate_recordset(null::seating_change, batch) c);
    usual_wait text := current_setting('lock_timeout');
begin
    if cardinality(changes) > 1 then
        perform set_config('lock_timeout', '20ms', true);
    end if;
    perform apply_seating(changes);
    -- Deferred triggers may wait too. The commit must wait for the lock on notifications.
    set constraints all immediate;
    perform set_config('lock_timeout', usual_wait, true);
    return query select true from unnest(changes);
exception when no_data_found or unique_violation or lock_not_available then
    return query select false where cardinality(changes) = 1;
end $$;
