-- Arena tournaments. The queue pairs their tickets; a round, which any node may run, scores the
-- games that have ended and hands the tickets out. Whoever changes an arena or its entries holds the
-- arena's row. A match's start only adds rows here, and its ending does nothing at all.

create trigger closed_is_final before update on arenas for each row when (old.closed)
    execute function refuse_change('the arena is over');

create function note_arena_game() returns trigger language plpgsql as $$
begin
    insert into arena_seats (arena_id, match_id, seat, player_id)
    select t.arena_id, new.id, s.place - 1, s.id
    from unnest(new.players) with ordinality s (id, place) join tickets t on t.player_id = s.id;
    return null;
end $$;

create trigger note_arena_game after update on matches for each row
    when (new.origin = 'arena' and new.status = 'playing' and old.status = 'readying')
    execute function note_arena_game();

-- Keeps a ticket from being paired between the end and the round that withdraws it.
create function arena_time_is_up(arena bigint) returns boolean language plpgsql stable as $$
begin
    return (select ends_at <= now() from arenas where id = arena);
end $$;

-- The rules

-- `streak` is the wins in a row before this game.
create function arena_points(won boolean, drawn boolean, streak integer) returns smallint
language sql immutable as $$
    select case when won and streak >= 2 then 4 when won then 2 when drawn then 1 else 0 end
$$;

-- How long after the end a game still counts: as long as the longest banks can last.
create function arena_overtime() returns interval language sql immutable as $$
    select interval '20 minutes'
$$;

create function arena_status(arena arenas) returns text language sql stable as $$
    select case when arena.cancelled then 'cancelled'
                when arena.closed then 'finished'
                when arena.ends_at <= now() then 'finishing'
                when arena.starts_at <= now() then 'running'
                else 'upcoming' end
$$;

-- Whoever is suspended has no place, as on the leaderboards.
create function arena_places(arena bigint) returns table (place bigint, entry arena_entries)
language sql stable as $$
    select row_number() over (order by score desc, wins desc, scored_at, turn), e
    from arena_entries e
    where arena_id = arena and not exists (select from players where id = e.player_id and suspended)
$$;

-- The player's game that is not scored yet. They get no ticket before it is, so there is one at most.
create function arena_game_of(arena bigint, player bigint) returns bigint
language plpgsql stable as $$
begin
    return (select match_id from arena_seats
            where arena_id = arena and player_id = player and not settled);
end $$;

-- Whether they wait for an opponent, are in a ready check, or have a game.
create function arena_engages(arena bigint, player bigint) returns boolean
language plpgsql stable as $$
begin
    return exists (select from tickets where player_id = player and arena_id = arena)
        or arena_game_of(arena, player) is not null;
end $$;

-- What players and staff read

create function arena_json(arena arenas, viewer bigint) returns json language plpgsql stable as $$
declare
    status text := arena_status(arena);
begin
    return json_build_object(
        'id', arena_public_id(arena.id),
        'name', arena.name,
        'status', status,
        'mode', arena.mode,
        'clock', arena.clock,
        'starts_at', rfc3339(arena.starts_at),
        'ends_at', rfc3339(arena.ends_at),
        'duration_ms', ms_between(arena.starts_at, arena.ends_at),
        'starts_in_ms', case when status = 'upcoming' then ms_between(now(), arena.starts_at) end,
        'remaining_ms', case when status = 'running' then ms_between(now(), arena.ends_at) end,
        'players', (select count(*) from arena_entries where arena_id = arena.id),
        'winner', (select json_build_object('id', player_public_id((entry).player_id),
                                            'username', display_name((entry).player_id))
                   from arena_places(arena.id)
                   where status = 'finished' and place = 1 and (entry).score > 0))::jsonb
        || jsonb_strip_nulls(jsonb_build_object('my_status', (
            select e.status from arena_entries e where arena_id = arena.id and player_id = viewer)));
end $$;

-- Arenas to come and under way are listed soonest first, and the rest latest first.
create function list_arenas(wanted text, viewer bigint, after bigint, most integer)
returns setof json language plpgsql stable as $$
declare
    mark timestamptz := (select starts_at from arenas where id = after);
begin
    if wanted = 'finished' then
        return query select arena_json(a, viewer) from arenas a
        where closed and (starts_at, id) < (coalesce(mark, 'infinity'), after)
        order by starts_at desc, id desc limit most;
    else
        return query select arena_json(a, viewer) from arenas a
        where not closed and (starts_at, id) > (coalesce(mark, '-infinity'), after)
          and (wanted = 'current' or (wanted = 'upcoming') = (starts_at > now()))
        order by starts_at, id limit most;
    end if;
end $$;

create function arena_standing_json(place bigint, entry arena_entries) returns json
language plpgsql stable as $$
begin
    return json_build_object(
        'place', place,
        'player_id', player_public_id(entry.player_id),
        'username', display_name(entry.player_id),
        'rating', (select rating from ratings where player_id = entry.player_id),
        'status', entry.status,
        'match_id', match_public_id(arena_game_of(entry.arena_id, entry.player_id)),
        'score', entry.score,
        'wins', entry.wins,
        'scored_at', rfc3339(entry.scored_at),
        'sheet', entry.sheet,
        'streak', entry.streak,
        'next_win', arena_points(true, false, entry.streak));
end $$;

create function arena_standing_of(arena bigint, player bigint) returns json
language plpgsql stable as $$
begin
    return (select arena_standing_json(place, entry) from arena_places(arena)
            where (entry).player_id = player);
end $$;

-- The page that follows the place `after`.
create function arena_standings_json(arena bigint, after bigint, size integer) returns json
language plpgsql stable as $$
begin
    return (
        select json_build_object(
            'items', coalesce(json_agg(arena_standing_json(place, entry) order by place)
                              filter (where place - after <= size), '[]'),
            'next', place_public_id(max(place - 1) filter (where place - after > size)))
        from arena_places(arena) where place - after between 1 and size + 1);
end $$;

create function arena_game_json(arena bigint, game bigint) returns json
language plpgsql stable as $$
begin
    return (
        select json_build_object(
            'id', match_public_id(game),
            'status', (select status from matches where id = game),
            'seats', json_agg(json_build_object(
                'seat', seat, 'player_id', player_public_id(player_id),
                'username', display_name(player_id),
                'points', points) order by seat))
        from arena_seats where arena_id = arena and match_id = game);
end $$;

-- Newest first. With a `player`, only theirs.
create function list_arena_games(arena bigint, only_playing boolean, player bigint, before bigint,
                                 most integer) returns setof json language plpgsql stable as $$
begin
    if player is not null then
        return query select arena_game_json(arena, match_id) from arena_seats
        where arena_id = arena and player_id = player and match_id < before
          and not (only_playing and settled)
        order by match_id desc limit most;
    elsif only_playing then
        return query select arena_game_json(arena, match_id) from arena_seats
        where arena_id = arena and not settled and seat = 0 and match_id < before
        order by match_id desc limit most;
    else
        return query select arena_game_json(arena, match_id) from arena_seats
        where arena_id = arena and match_id < before and seat = 0
        order by match_id desc limit most;
    end if;
end $$;

-- The games being played by the best placed.
create function arena_top_games_json(arena bigint) returns json language plpgsql stable as $$
declare
    most constant integer := 10;
begin
    return to_json(array(
        select arena_game_json(arena, match_id)
        from (select s.match_id, min(place) as best
              from arena_places(arena) join arena_seats s
                  on s.arena_id = arena and s.player_id = (entry).player_id and not s.settled
              group by s.match_id order by best limit most) top
        order by best));
end $$;

-- Null if there is no such arena.
create function arena_view(arena bigint, viewer bigint, after bigint, size integer) returns json
language plpgsql stable as $$
begin
    return (select json_build_object('arena', arena_json(a, viewer),
                                     'standings', arena_standings_json(arena, after, size),
                                     'games', arena_top_games_json(arena),
                                     'me', arena_standing_of(arena, viewer))
            from arenas a where id = arena);
end $$;

-- For `watchers`, each [socket, arena, player]: a row for an arena with what all of them get, null
-- if there is no such arena, and then a row for each of its sockets.
create function read_arena_updates(watchers json, size integer)
returns table (arena_id bigint, socket text, arena json, standings json, games json, me json)
language plpgsql stable as $$
declare
    sockets text[];
    viewers bigint[];
begin
    for arena_id, sockets, viewers in
        select (w ->> 1)::bigint, array_agg(w ->> 0), array_agg((w ->> 2)::bigint)
        from json_array_elements(watchers) w group by 1
    loop
        return query select arena_id, null,
            (select arena_json(a, null) from arenas a where a.id = arena_id),
            arena_standings_json(arena_id, 0, size), arena_top_games_json(arena_id), null::json;
        -- An object, since a join of the two sets would be planned as a loop within a loop.
        return query
        with own as materialized (
            select jsonb_object_agg((entry).player_id, arena_standing_json(place, entry)) as by_player
            from arena_places(arena_id) where (entry).player_id = any (viewers))
        select arena_id, w.socket, null::json, null::json, null::json,
               coalesce(by_player -> w.viewer::text, 'null')::json
        from own, unnest(sockets, viewers) w (socket, viewer);
    end loop;
end $$;

-- Rounds

-- Tells every node that an arena is worth reading again. It may be missed.
create function notify_arena_changed(arena bigint) returns void language sql as $$
    select pg_notify('barricade', 'arena ' || arena)
$$;

-- With no third player to wait for, a repeat is the only game there is. One who waits without a
-- socket is not paired, and so does not count.
create function arena_has_choice(arena bigint) returns boolean language plpgsql stable as $$
begin
    return exists (
        select from arena_entries e
        where arena_id = arena and status = 'active'
          and not exists (select from tickets t join engagements g using (player_id)
                          where player_id = e.player_id and t.arena_id = arena and g.match_id is null
                            and seen_at < now() - interval '3 seconds')
        offset 2);
end $$;

-- To those of `due` who are active. Pairing compares the share of the leader's score, in percent:
-- so neighbours in the standings are preferred, and everyone is within the first window.
create function issue_arena_tickets(arena arenas, due bigint[]) returns void language plpgsql as $$
declare
    best integer := (select greatest(max(score), 1) from arena_entries where arena_id = arena.id);
    choice boolean := arena_has_choice(arena.id);
begin
    perform issue_ticket(player_id, arena.id, 0, arena.mode, 'duel', arena.clock, 100 * score / best,
                         case when choice then last_opponent end, location)
    from arena_entries
    where arena_id = arena.id and player_id = any (due) and status = 'active'
    order by player_id;
end $$;

-- A ticket that is in a game is left alone, so that no settlement waits for us.
create function withdraw_arena_tickets(arena bigint, due bigint[], why text default null) returns void
language plpgsql as $$
begin
    perform withdraw_ticket(player_id, why) from tickets
    where player_id = any (due) and arena_id = arena and arena_game_of(arena, player_id) is null
    order by player_id;
end $$;

create function arena_players(arena bigint) returns bigint[] language plpgsql stable as $$
begin
    return array(select player_id from arena_entries where arena_id = arena);
end $$;

-- Settles the games that have ended, and gives their players.
create function score_arena_games(arena arenas) returns bigint[] language plpgsql as $$
declare
    freed bigint[];
begin
    with ended as (
        select s.match_id, s.seat, s.player_id, m.players[2 - s.seat] as opponent,
               date_trunc('milliseconds', x.at) as at, won, entry.streak,
               case when x.outcome <> 'void' and x.at <= arena.ends_at + arena_overtime()
                         and not is_returned(s.match_id)
                    then arena_points(won, x.outcome = 'draw', entry.streak) end as points
        from arena_seats s
        join match_events x on x.match_id = s.match_id and x.kind = 'ended'
        join matches m on m.id = s.match_id
        join arena_entries entry on entry.arena_id = arena.id and entry.player_id = s.player_id,
        lateral (select x.outcome = 'win' and s.seat = any (x.winners) as won) result
        where s.arena_id = arena.id and not s.settled
    ), seats as (
        update arena_seats s set settled = true, points = g.points from ended g
        where s.arena_id = arena.id and s.match_id = g.match_id and s.seat = g.seat
    ), entries as (
        update arena_entries e
        set score = score + points, wins = wins + won::integer, sheet = sheet || points,
            streak = case when won then g.streak + 1 else 0 end,
            scored_at = case when points > 0 then at else scored_at end, last_opponent = opponent
        from ended g where e.arena_id = arena.id and e.player_id = g.player_id and points is not null
    )
    select array(select player_id from ended) into freed;
    return freed;
end $$;

-- Scores a player's games that count afresh.
create function rescore_arena_entry(arena bigint, player bigint) returns void language plpgsql as $$
declare
    entry arena_entries;
    game arena_seats;
    earned smallint;
    last_scoring bigint;
begin
    select 0, 0, 0, '{}' into entry.score, entry.wins, entry.streak, entry.sheet;
    for game in select * from arena_seats
                where arena_id = arena and player_id = player and points is not null order by match_id loop
        earned := arena_points(game.points > 1, game.points = 1, entry.streak);
        if earned <> game.points then
            update arena_seats set points = earned
            where arena_id = arena and match_id = game.match_id and seat = game.seat;
        end if;
        entry.score := entry.score + earned;
        entry.wins := entry.wins + (earned > 1)::integer;
        entry.streak := case when earned > 1 then entry.streak + 1 else 0 end;
        entry.sheet := entry.sheet || earned;
        last_scoring := case when earned > 0 then game.match_id else last_scoring end;
    end loop;
    update arena_entries
    set score = entry.score, wins = entry.wins, streak = entry.streak, sheet = entry.sheet,
        scored_at = (select date_trunc('milliseconds', at) from match_events
                     where match_id = last_scoring and kind = 'ended')
    where arena_id = arena and player_id = player;
end $$;

-- Leaves these games out as if they were void, also once the arena is over. So a streak that one of
-- them broke runs on.
create function void_arena_games(arena bigint, games bigint[]) returns void language plpgsql as $$
declare
    players bigint[];
begin
    with voided as (
        update arena_seats set points = null where arena_id = arena and match_id = any (games)
        returning player_id)
    select array(select distinct player_id from voided) into players;
    perform rescore_arena_entry(arena, player) from unnest(players) player;
    perform notify_arena_changed(arena);
end $$;

-- Whoever is active without a ticket has lost it, or was busy elsewhere when it was due.
create function pause_players_without_tickets(arena bigint) returns boolean language plpgsql as $$
declare
    paused bigint[];
begin
    with lost as (
        update arena_entries set status = 'paused'
        where arena_id = arena and status = 'active' and not arena_engages(arena, player_id)
        returning player_id)
    select array(select player_id from lost) into paused;
    perform notify_players(array[player],
                           json_build_object('type', 'arena_paused', 'id', arena_public_id(arena)))
    from unnest(paused) player;
    return cardinality(paused) > 0;
end $$;

-- For two who were given their tickets while there was still a third.
create function allow_arena_repeat(arena bigint) returns void language plpgsql as $$
begin
    update tickets set last_opponent = null where player_id = any (array(
        select t.player_id from arena_entries e join tickets t using (player_id, arena_id)
        where e.arena_id = arena and e.status = 'active' and t.last_opponent is not null
          and arena_game_of(arena, t.player_id) is null
        for no key update of t skip locked));
end $$;

-- After its tickets are withdrawn. A game that is still being played scores nothing.
create function close_arena(arena bigint, early boolean) returns void language plpgsql as $$
begin
    update arena_seats set settled = true where arena_id = arena and not settled;
    update arena_entries set location = null where arena_id = arena and location is not null;
    update arenas set closed = true, cancelled = early where id = arena;
end $$;

-- True if anything changed that a player can see.
create function run_arena_round(arena arenas) returns boolean language plpgsql as $$
declare
    due bigint[] := score_arena_games(arena);
    changed boolean;
begin
    update arena_seats set heralded = true where arena_id = arena.id and not settled and not heralded;
    changed := found or cardinality(due) > 0 or not arena.opened;

    if arena.ends_at <= now() then
        perform withdraw_arena_tickets(arena.id, arena_players(arena.id), 'arena_over');
        if arena.ends_at + arena_overtime() < now()
           or not exists (select from arena_seats where arena_id = arena.id and not settled) then
            perform close_arena(arena.id, false);
            return true;
        end if;
        update arenas set stopped = true where id = arena.id and not stopped;
        return changed or found;
    end if;

    if not arena.opened then
        update arenas set opened = true where id = arena.id;
        due := arena_players(arena.id);
    end if;
    if cardinality(due) > 0 then
        perform issue_arena_tickets(arena, due);
    end if;
    changed := pause_players_without_tickets(arena.id) or changed;
    if not arena_has_choice(arena.id) then
        perform allow_arena_repeat(arena.id);
    end if;
    return changed;
end $$;

-- Runs a round of each arena under way that no other node is at. Gives the milliseconds until
-- there is more to do, or null if no arena is scheduled.
create function run_arena_rounds() returns bigint language plpgsql as $$
declare
    arena arenas;
begin
    for arena in select * from arenas where not closed and starts_at <= now()
                 for no key update skip locked loop
        if run_arena_round(arena) then
            perform notify_arena_changed(arena.id);
        end if;
    end loop;
    return (select ms_between(now(), min(starts_at)) from arenas where not closed);
end $$;

-- What players do

create function lock_arena(wanted bigint) returns arenas language plpgsql as $$
declare
    arena arenas;
begin
    select * into arena from arenas where id = wanted for no key update;
    return arena;
end $$;

-- Why nobody can join, pause or leave it, if so.
create function arena_refusal(arena arenas) returns text language sql stable as $$
    select case when arena.id is null then 'unknown_arena'
                when arena_status(arena) not in ('upcoming', 'running') then 'arena_over' end
$$;

-- `must_be_free` unless the player's first ticket is still to come, or they have one.
create function arena_snapshot(wanted bigint, player bigint, out player_status json, out refusal text,
                               out must_be_free boolean) language plpgsql stable as $$
declare
    arena arenas := (select a from arenas a where id = wanted);
begin
    player_status := player_status(player, '{}');
    refusal := arena_refusal(arena);
    must_be_free := arena_status(arena) = 'running' and not arena_engages(wanted, player);
end $$;

-- Also resumes, and brings a leaver back with their score.
create function join_arena(wanted bigint, player bigint, seen_in text, most integer, size integer)
returns json language plpgsql as $$
declare
    arena arenas := lock_arena(wanted);
begin
    if arena_refusal(arena) is not null then
        return refusal(arena_refusal(arena));
    elsif (select count(*) from arena_entries where arena_id = wanted and player_id <> player) >= most
    then
        return refusal('arena_full');
    end if;
    insert into arena_entries (arena_id, player_id, location) values (wanted, player, seen_in)
    on conflict (arena_id, player_id) do update set status = 'active', location = seen_in;
    if arena.opened and not arena_engages(wanted, player) then
        perform issue_arena_tickets(arena, array[player]);
    end if;
    perform notify_arena_changed(wanted);
    return arena_view(wanted, player, 0, size);
end $$;

-- Pauses or leaves. A game that has started goes on, and counts.
create function pause_or_leave_arena(wanted bigint, player bigint, new_status entry_status, size integer)
returns json language plpgsql as $$
declare
    arena arenas := lock_arena(wanted);
begin
    if arena_refusal(arena) is not null then
        return refusal(arena_refusal(arena));
    end if;
    update arena_entries set status = new_status
    where arena_id = wanted and player_id = player and (status <> 'left' or new_status = 'left');
    if not found then
        return refusal('not_in_arena');
    end if;
    perform withdraw_arena_tickets(wanted, array[player]);
    -- Someone who never played leaves no trace.
    delete from arena_entries
    where arena_id = wanted and player_id = player and status = 'left'
      and not exists (select from arena_seats where arena_id = wanted and player_id = player);
    perform notify_arena_changed(wanted);
    return arena_view(wanted, player, 0, size);
end $$;

-- Standings keep a bare id, as matches do.
create function erase_arena_locations(erased bigint[]) returns void language sql as $$
    update arena_entries set location = null where player_id = any (erased) and location is not null;
$$;

-- What staff do

-- A null `start` is now.
create function staff_schedule_arena(member bigint, reason text, new_name text, its_mode text,
                                     its_clock text, start timestamptz, duration_ms bigint,
                                     most integer) returns json language plpgsql as $$
declare
    arena arenas;
begin
    perform pg_advisory_xact_lock(hashtext('arenas'), 0);
    if (select count(*) from arenas where not closed) >= most then
        return refusal('too_many_arenas');
    end if;
    start := date_trunc('milliseconds', greatest(start, now()));
    insert into arenas (name, mode, clock, starts_at, ends_at)
    values (new_name, its_mode, its_clock, start, start + duration_ms * interval '1 ms')
    returning * into arena;
    perform log_staff_action(member, null, 'arena.schedule', arena_public_id(arena.id), reason);
    perform notify_arena_changed(arena.id);
    return arena_json(arena, null);
end $$;

create function staff_cancel_arena(member bigint, reason text, wanted bigint) returns json
language plpgsql as $$
declare
    arena arenas := lock_arena(wanted);
begin
    if arena.id is null or arena.closed then
        return refusal(arena_refusal(arena));
    end if;
    perform withdraw_arena_tickets(wanted, arena_players(wanted), 'arena_over');
    perform score_arena_games(arena);
    perform close_arena(wanted, true);
    perform log_staff_action(member, null, 'arena.cancel', arena_public_id(wanted), reason);
    perform notify_arena_changed(wanted);
    return (select arena_json(a, null) from arenas a where id = wanted);
end $$;
