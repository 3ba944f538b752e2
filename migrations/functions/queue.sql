-- The queue. A ticket belongs to an engagement, which is what holds an account to one. It stays
-- through the ready check, so that its owner keeps their place if the game falls through.
--
-- Whoever changes a ticket first locks its engagement, and whoever locks both a lobby and an
-- engagement takes the lobby first.

-- False if the account is engaged already.
create function issue_ticket(player bigint, arena bigint, stake bigint, mode text, format text,
                             clock text, rating integer, last_opponent bigint, location text,
                             judged_version bigint default null)
returns boolean language plpgsql as $$
begin
    insert into engagements (player_id, location, judged_version)
    values (player, location, judged_version) on conflict do nothing;
    if found then
        insert into tickets (player_id, arena_id, stake, mode, format, clock, rating, last_opponent)
        values (player, arena, stake, mode, format, clock, rating, last_opponent);
    end if;
    return found;
end $$;

-- False, with nothing changed, if the account or the idempotency key changed first.
create function enter_queue(player bigint, account_version bigint, stake bigint, mode text,
                            format text, clock text, location text, reply json)
returns boolean language plpgsql as $$
begin
    if reply is not null and not remember_reply(reply) then
        return false;
    end if;
    if not issue_ticket(player, null, stake, mode, format, clock,
                        (select case when stake > 0 then staked_rating else rating end
                         from ratings where player_id = player), null, location, account_version) then
        raise no_data_found;
    end if;
    -- After the insert, whose foreign key has waited for an account that is being closed.
    select id into strict player from account_versions where id = player and version = account_version;
    return true;
exception when no_data_found then
    return false;
end $$;

-- Gives 'cancelled', 'none', or 'started' if it is too late. A ready check that the ticket has led
-- to is called off, so no game comes of a ticket that was cancelled. `why` is null if its owner asked.
create function withdraw_ticket(player bigint, why text default null) returns text language plpgsql as $$
declare
    seat record;
    lobby matches;
    freed bigint;
begin
    -- Another pass means that the ticket was paired, or sent back, under our hands.
    loop
        select e.match_id, (select status from matches where id = e.match_id) into seat
        from engagements e join tickets using (player_id) where player_id = player;
        if not found or seat.status = 'playing' then
            perform await_standby();
            return case when seat.status = 'playing' then 'started' else 'none' end;
        end if;

        begin
            update matches set status = 'closed', players = '{}', version = version + 1
            where id = seat.match_id and status = 'readying' returning * into lobby;
            if found then
                perform notify_lobby_changed(lobby);
            end if;
            -- A lobby that this transaction has closed, for its other player, frees nobody until the commit.
            delete from engagements
            where player_id = player and match_id is not distinct from
                  case seat.status when 'closed' then seat.match_id else lobby.id end
            returning player_id into strict freed;
            perform notify_players(array[player], json_strip_nulls(json_build_object(
                'type', case when why is null then 'ticket_withdrawn' else 'unqueued' end,
                'code', why)));
            return 'cancelled';
        exception when no_data_found then
            -- A row that we waited for stays locked although it no longer fits. Rolling back frees
            -- the engagement, or the next pass would hold it while it waits for the lobby.
            null;
        end;
    end loop;
end $$;

-- Sends those who still hold a ticket in a lobby that has closed to the front of the queue.
create function requeue(lobby matches) returns void language plpgsql as $$
declare
    back bigint[];
begin
    with freed as (
        update engagements e set match_id = null
        where e.player_id = any (lobby.players) and e.match_id = lobby.id
          and exists (select from tickets where player_id = e.player_id)
        returning player_id)
    select array_agg(player_id) into back from freed;
    if back is not null then
        update tickets set front = true, seen_at = now() where player_id = any (back);
        perform notify_players(back,
                               json_build_object('type', 'requeued', 'id', match_public_id(lobby.id)));
    end if;
end $$;

-- The two lists below let pairing pass over opponents whom eligibility would refuse, or each round
-- would propose them again. Pairing reads the lists of both sides, so one side's is enough.
--
-- A player's own records may be of any length. So each list reads `few` of them, and if there may
-- be more, it looks at those who wait for the same game instead.
create function waiting_for_same_game(ticket tickets) returns bigint[] language plpgsql stable as $$
begin
    return array(
        select player_id from tickets
        where (stake, mode, format, clock) = (ticket.stake, ticket.mode, ticket.format, ticket.clock)
          and player_id = any (array(select player_id from engagements where match_id is null)));
end $$;

create function opponents_to_check(ticket tickets, on_record bigint[], few integer) returns bigint[]
language plpgsql stable as $$
begin
    return case when cardinality(on_record) < few then on_record else waiting_for_same_game(ticket) end;
end $$;

-- The owner's own accounts, and those that they have blocked.
create function excluded_opponents(ticket tickets, few integer) returns bigint[]
language plpgsql stable as $$
declare
    player bigint := ticket.player_id;
    on_record bigint[] := array(select blocked_id from blocks where player_id = player limit few);
begin
    return accounts_of_person(player) || array(
        select other from unnest(opponents_to_check(ticket, on_record, few)) other
        where has_blocked(player, other));
end $$;

-- "ID GAMES" for each newer account that the owner has played at least `min_games` staked games with
-- in the last 24 hours. The games of a person with several accounts are on no one record, so if they
-- have played that many at all, they list whoever waits, newer or not.
create function frequent_opponents(ticket tickets, min_games integer, few integer) returns text[]
language plpgsql stable as $$
declare
    player bigint := ticket.player_id;
    accounts bigint[] := accounts_of_person(player);
    on_record bigint[];
begin
    if cardinality(accounts) > 1 then
        if ticket.stake = 0 or min_games > (select sum(matches) from unnest(accounts) account,
                                                 activity_since(account, now() - interval '24 hours')) then
            return '{}';
        end if;
        return array(select other || ' ' || games
                     from unnest(waiting_for_same_game(ticket)) other,
                          person_games_today(accounts, other) games
                     where games >= min_games);
    end if;
    on_record := array(
        select other_id from generate_series(0, 1) back, lateral (
            select other_id from pair_games
            where player_id = player and in_day >= min_games
              and (started_at at time zone 'UTC')::date = utc_day(now()) - back
            order by in_day limit few) reached);
    return array(
        select distinct other || ' ' || games
        from unnest(opponents_to_check(ticket, on_record, few)) other,
             lateral (select pair_games_today(player, other) as games where other > player offset 0) g
        where games >= min_games);
end $$;

-- The `most` oldest tickets that wait, by game, and within each in the order of serving. With a null
-- `min_games`, no frequent opponents are looked for.
create function waiting_tickets(min_games integer, most integer)
returns table (id bigint, player_id bigint, arena_id bigint, stake bigint, mode text, format text,
               clock text, rating integer, waited_ms bigint, unseen_ms bigint, last_opponent bigint,
               excluded text, frequent text, seen_by bigint) language plpgsql stable as $$
declare
    few constant integer := 16;
begin
    return query
    select t.id, t.player_id, t.arena_id, t.stake::bigint, t.mode, t.format, t.clock, t.rating,
           greatest(0, ms_between(t.queued_at, now())), ms_between(t.seen_at, now()),
           t.last_opponent, array_to_string(excluded_opponents(t, few), ' '),
           case when min_games is null then ''
                else array_to_string(frequent_opponents(t, min_games, few), ' ') end,
           t.seen_by
    from tickets t
    where t.player_id = any (array(select e.player_id from engagements e where match_id is null
                                   order by since limit most))
      and (t.arena_id is null or not arena_time_is_up(t.arena_id))
    order by t.arena_id, t.stake, t.mode, t.format, t.clock, t.front desc, t.id;
end $$;

-- `parties` is a list of lists of players. Gives a row for each player, in order, with the id that
-- their party's lobby would have.
create function party_snapshot(parties json)
returns table (lobby_id bigint, now text, username text, player_status json) language plpgsql as $$
declare
    party bigint[];
begin
    now := rfc3339(now());
    for party in select array(select json_array_elements_text(p)::bigint)
                 from json_array_elements(parties) p loop
        lobby_id := nextval('pot_ids');
        return query select lobby_id, now, display_name(player), player_status(player, party)
                     from unnest(party) player;
    end loop;
end $$;

-- The owners of those of these tickets that still wait, and that nobody else is changing.
create function lock_waiting(ids bigint[]) returns bigint[] language plpgsql as $$
begin
    return array(select player_id from engagements
                 where player_id = any (array(select player_id from tickets where id = any (ids)))
                   and match_id is null
                 for update skip locked);
end $$;

create type paired_lobby as (lobby json, tickets bigint[], account_versions bigint[]);

-- Opens a full lobby, unless one of its tickets or accounts has changed since the decision.
create function open_paired_lobby(party paired_lobby) returns void language plpgsql as $$
declare
    lobby matches := json_populate_record(null::matches, party.lobby);
begin
    if cardinality(lock_waiting(party.tickets)) <> lobby.seat_count
       or party.account_versions <> array(select (select version from account_versions where id = p)
                                          from unnest(lobby.players) p) then
        return;
    end if;
    lobby := (open_lobbies(array[lobby]))[1];
    update engagements set match_id = lobby.id where player_id = any (lobby.players);
    perform notify_lobby_changed(lobby);
    perform notify_players(lobby.players, json_strip_nulls(json_build_object(
        'type', 'paired', 'id', match_public_id(lobby.id),
        'socket_url', (select socket_url from nodes where id = lobby.owner),
        'arena_id', (select arena_public_id(arena_id) from tickets where id = party.tickets[1]))));
end $$;

-- A ticket to take away, unless its owner has been seen in the last `unseen_ms`.
create type dismissal as (ticket bigint, code text, unseen_ms bigint);

create function remove_ticket(dismissed dismissal) returns void language plpgsql as $$
declare
    owners bigint[] := lock_waiting(array[dismissed.ticket]);
begin
    if exists (select from tickets where player_id = any (owners)
               and ms_between(seen_at, clock_timestamp()) >= dismissed.unseen_ms) then
        delete from engagements where player_id = any (owners);
        perform notify_players(owners, json_build_object('type', 'unqueued', 'code', dismissed.code));
    end if;
end $$;

-- What one round of pairing decided. It waits for no lock, and skips what has changed, so any
-- number of nodes may run rounds at once.
create function commit_round(round json) returns void language plpgsql as $$
declare
    seen bigint[];
begin
    -- First, so that nobody is paired with a ticket that has lapsed.
    perform remove_ticket(dismissed)
    from json_populate_recordset(null::dismissal, round -> 'dismissals') dismissed;
    perform open_paired_lobby(party) from json_populate_recordset(null::paired_lobby, round -> 'parties') party;
    seen := lock_waiting(array(select json_array_elements_text(round -> 'seen')::bigint));
    update tickets set seen_at = now(), seen_by = (round ->> 'node')::bigint where player_id = any (seen);
end $$;

-- The player's ticket, and the games that most people are waiting for.
create function queue_json(player bigint) returns json language plpgsql as $$
begin
    perform await_standby();
    return json_build_object(
        'ticket', (select json_build_object(
                       'stake', stake, 'mode', mode, 'format', format, 'clock', clock,
                       'waited_ms', greatest(0, ms_between(queued_at, now())),
                       'arena_id', arena_public_id(arena_id), 'match_id', match_public_id(e.match_id))
                   from tickets join engagements e using (player_id)
                   where player_id = player
                     and not exists (select from matches where id = e.match_id and status = 'playing')),
        'waiting', array(select to_json(game) from (
            select stake, mode, format, clock, count(*) as players from tickets
            where arena_id is null and player_id = any (array(
                select player_id from engagements where match_id is null order by since limit 1000))
            group by 1, 2, 3, 4 order by 5 desc, 1, 2, 3, 4 limit 20) game));
end $$;
