-- Ratings, the record of their changes, and the boards that rank players by them.

-- What a player gains, with K = 32, to the nearest point. `score` is 1, 0.5 or 0.
create function elo_change(own integer, other integer, score float8) returns integer
language sql immutable as $$
    select round(32 * (score - 1 / (1 + 10 ^ ((other - own) / 400::float8))))
$$;

-- A season goes by its first day.
create function season_of(at timestamptz) returns date language sql immutable as $$
    select date_trunc('month', at at time zone 'UTC')::date
$$;

-- Stands for a season in the board of ratings.
create function all_time() returns date language sql immutable as $$
    select date 'infinity'
$$;

create trigger append_only before update or delete or truncate on rating_changes
    execute function refuse_change('ratings follow from their record');
create trigger kept before delete or truncate on board_entries
    execute function refuse_change('seasons are kept');

create function open_rating() returns trigger language plpgsql as $$
begin
    insert into ratings (player_id, listed) values (new.id, new.closed_at is null and not new.suspended);
    return null;
end $$;

create trigger open_rating after insert on players for each row execute function open_rating();

-- Whoever writes a player's board entries first locks their row of `ratings`.
create function update_listing() returns trigger language plpgsql as $$
declare
    shown boolean := new.closed_at is null and not new.suspended;
begin
    update ratings set listed = shown where player_id = new.id;
    update board_entries set listed = shown where player_id = new.id;
    return null;
end $$;

create trigger relist after update of closed_at, suspended on players for each row
    when (new.suspended <> old.suspended or (new.closed_at is null) <> (old.closed_at is null))
    execute function update_listing();

create function count_scores() returns trigger language plpgsql as $$
begin
    if tg_op = 'INSERT' then
        insert into score_counts (season, score, players)
        select season, score, count(*) from arrived where listed group by season, score;
    else
        insert into score_counts (season, score, players)
        select season, score, sum(step)
        from (select season, score, 1 as step from arrived where listed
              union all select season, score, -1 from departed where listed) steps
        group by season, score having sum(step) <> 0;
    end if;
    return null;
end $$;

create trigger count_new after insert on board_entries referencing new table as arrived
    execute function count_scores();
create trigger count_changed after update on board_entries
    referencing old table as departed new table as arrived execute function count_scores();

-- Leaves one row for each of at most `most` scores that have several.
create function fold_score_counts(most integer) returns void language plpgsql as $$
begin
    with folded as (
        delete from score_counts c
        using (select season, score from score_counts
               group by season, score having count(*) > 1 limit most) due
        where c.season = due.season and c.score = due.score
        returning c.*
    )
    insert into score_counts (season, score, players)
    select season, score, sum(players) from folded group by season, score having sum(players) <> 0;
end $$;

-- Rates duels that have just ended in a win or a draw. The caller has locked their ratings. An
-- account plays one match at a time, so no player comes twice.
create function rate_matches(ids bigint[]) returns void language plpgsql as $$
begin
    with duels as materialized (
        select m.id, m.stake, m.players, e.at, score,
               array[a.rating, b.rating] as ratings,
               array[a.staked_rating, b.staked_rating] as staked_ratings,
               elo_change(a.rating, b.rating, score) as gain,
               elo_change(a.staked_rating, b.staked_rating, score) as staked_gain
        from unnest(ids) wanted
        join matches m on m.id = wanted
        join ratings a on a.player_id = m.players[1]
        join ratings b on b.player_id = m.players[2],
        lateral (select at, case outcome when 'draw' then 0.5 else 1 - winners[1] end::float8 as score
                 from match_events where match_id = m.id order by seq desc limit 1) e
    ), changes as (
        -- The second seat loses what the first gains.
        insert into rating_changes
            (match_id, player_id, at, game, before, after, staked_before, staked_after, result)
        select id, players[side], at,
               coalesce((select wins + draws + losses from board_entries
                         where player_id = players[side] and season = all_time()), 0) + 1,
               ratings[side], ratings[side] + sign * gain, staked_ratings[side],
               case when stake > 0 then staked_ratings[side] + sign * staked_gain
                    else greatest(staked_ratings[side], ratings[side] + sign * gain) end,
               case score when 0.5 then 'draw' when 2 - side then 'win' else 'loss' end
        from duels, (values (1, 1), (2, -1)) sides (side, sign)
        returning *
    ), rated as (
        update ratings r set rating = c.after, staked_rating = c.staked_after
        from changes c where r.player_id = c.player_id
        returning c.*, r.listed
    )
    insert into board_entries as b
        (player_id, season, score, rating, peak, wins, draws, losses, listed)
    select player_id, season, score, after, greatest(before, after), (result = 'win')::integer,
           (result = 'draw')::integer, (result = 'loss')::integer, listed
    from rated, lateral (values (all_time(), after), (season_of(at), after - before)) boards (season, score)
    on conflict (player_id, season) do update
    set score = excluded.score + case b.season when all_time() then 0 else b.score end,
        rating = excluded.rating, peak = greatest(b.peak, excluded.peak),
        wins = b.wins + excluded.wins, draws = b.draws + excluded.draws,
        losses = b.losses + excluded.losses;
end $$;

-- The rest is read by players. The node adds a rank to each `rating`.

create function listed_between(board date, above integer, up_to integer default 2147483647)
returns bigint language plpgsql stable as $$
begin
    return (select coalesce(sum(players), 0) from score_counts
            where season = board and score > above and score <= up_to);
end $$;

create function listed_on(board date) returns bigint language sql stable as $$
    select listed_between(board, -2147483647)
$$;

-- Equal scores share a place.
create function place_of(entry board_entries) returns bigint language sql stable as $$
    select case when entry.listed then 1 + listed_between(entry.season, entry.score) end
$$;

create function season_name(season date) returns text language sql stable as $$
    select to_char(season::timestamp, 'YYYY-MM')
$$;

create function entry_json(entry board_entries, place bigint) returns json language sql stable as $$
    select json_build_object(
        'place', place, 'player_id', player_public_id(entry.player_id),
        'username', display_name(entry.player_id),
        'rating', entry.rating, 'gain', case when entry.season <> all_time() then entry.score end,
        'wins', entry.wins, 'draws', entry.draws, 'losses', entry.losses)
$$;

-- Up to `most` entries that follow the one with this score, wins and player.
create function leaderboard_page(board date, score integer, wins integer, player bigint, most integer)
returns setof board_entries language plpgsql stable as $$
begin
    return query
    select * from board_entries e
    where e.listed and e.season = board
      and (-e.score, -e.wins, e.player_id) > (-leaderboard_page.score, -leaderboard_page.wins, player)
    order by -e.score, -e.wins, e.player_id limit most;
end $$;

create function season_json(board date) returns json language sql stable as $$
    select json_build_object(
        'id', season_name(board),
        'starts_at', rfc3339(board::timestamp at time zone 'UTC'),
        'ends_at', rfc3339((board + interval '1 month') at time zone 'UTC'),
        'current', board = season_of(now()),
        'players', listed_on(board),
        'leader', (select entry_json(e, 1) from leaderboard_page(board, 2147483647, 0, 0, 1) e))
$$;

-- A null `board` is the current season.
create function leaderboard_json(board date, caller bigint, after_score integer, after_wins integer,
                                 after_player bigint, size integer) returns json
language plpgsql stable as $$
declare
    shown date := coalesce(board, season_of(now()));
    page board_entries[] := array(
        select e from leaderboard_page(shown, after_score, after_wins, after_player, size + 1) e);
    ahead bigint := listed_between(shown, page[1].score);
begin
    return json_build_object(
        'season', case when shown <> all_time() then season_json(shown) end,
        'players', listed_on(shown),
        'me', (select entry_json(e, place_of(e)) from board_entries e
               where player_id = caller and season = shown),
        'items', array(select entry_json(e, 1 + ahead + listed_between(shown, e.score, page[1].score))
                       from unnest(page[:size]) e),
        'next', case when cardinality(page) > size then
            concat_ws('_', page[size].score, page[size].wins, page[size].player_id) end);
end $$;

-- Newest first, from the current one back to the first that has a player.
create function list_seasons(before date, most integer) returns setof json
language plpgsql stable as $$
declare
    current date := season_of(now());
begin
    return query
    select season_json(month::date)
    from generate_series(least(current::timestamp, before - interval '1 month'),
                         least(current, (select min(season) from score_counts))::timestamp,
                         interval '-1 month') month
    limit most;
end $$;

-- Leaves out closed accounts.
create function ratings_json(ids bigint[]) returns json language plpgsql stable as $$
begin
    return json_build_object('items', array(
        select json_build_object('player_id', player_public_id(id), 'username', username,
                                 'rating', rating)
        from players join ratings on player_id = id
        where id = any (ids) and closed_at is null order by array_position(ids, id)));
end $$;

-- Each seat as it was before the match, if that changed ratings, and otherwise as it is now.
create function seat_ratings_json(m matches) returns json[] language plpgsql stable as $$
begin
    return array(
        select json_build_object(
            'seat', s.place - 1,
            'player_id', player_public_id(p.id),
            'username', case when s.id < 0 then display_name(s.id) else p.username end,
            'rating', coalesce(c.before, (select rating from ratings where player_id = p.id)),
            'change', c.after - c.before,
            'after', case when c.after is not null then json_build_object('rating', c.after) end)
        from unnest(m.players) with ordinality s (id, place)
        left join players p on p.id = s.id and p.closed_at is null and not hides_players(m)
        left join rating_changes c on c.match_id = m.id and c.player_id = p.id
        order by s.place);
end $$;

create function match_ratings_json(its_match bigint) returns json language plpgsql stable as $$
begin
    return (select json_build_object('id', match_public_id(id), 'rated', rated,
                                     'seats', seat_ratings_json(m))
            from matches m where id = its_match);
end $$;

-- At most `most` games, evenly spread, with the first and the last among them, and between them the
-- latest corrections.
create function rating_history(player bigint, games integer, most integer) returns json[]
language plpgsql stable as $$
declare
    corrections constant integer := 20;
    points integer := least(games, most);
begin
    return array(
        select json_strip_nulls(json_build_object('game', game, 'at', rfc3339(at), 'rating', after,
                                                  'correction', change))
        from (select c.game, c.at, c.after, null::integer as change, 0 as id
              from generate_series(0::bigint, points - 1) point, lateral (
                  select * from rating_changes
                  where player_id = player
                    and game = (1 + point * (games - 1) / greatest(points - 1, 1))::integer offset 0) c
              union all
              (select game, at, after, after - before, id from rating_corrections
               where player_id = player order by id desc limit corrections)) steps
        order by game, id);
end $$;

-- At most `most` finished public games, among the player's `searched` latest.
create function public_games(player bigint, searched integer, most integer) returns json[]
language plpgsql stable as $$
begin
    return array(
        select json_build_object(
            'id', match_public_id(m.id), 'mode', m.mode, 'format', m.format, 'clock', m.clock,
            'rated', m.rated, 'ended_at', rfc3339(e.at), 'seat', own.seat, 'reason', e.reason,
            'result', case when e.outcome <> 'win' then e.outcome
                           when own.seat = any (e.winners) then 'win' else 'loss' end,
            'seats', seat_ratings_json(m))
        from (select match_id, started_at from appearances where player_id = player
              order by started_at desc limit searched) a
        join matches m on m.id = a.match_id,
        lateral (select array_position(m.players, player) - 1 as seat) own,
        lateral (select * from match_events where match_id = m.id order by seq desc limit 1) e
        where m.code is null and e.kind = 'ended'
          -- On one device the player both wins and loses.
          and cardinality(array_positions(m.players, player)) = 1
        order by a.started_at desc limit most);
end $$;

-- Null unless the account is open.
create function profile_json(player bigint) returns json language plpgsql stable as $$
declare
    entry board_entries := (select e from board_entries e
                            where player_id = player and season = all_time());
    games integer := coalesce(entry.wins + entry.draws + entry.losses, 0);
begin
    return (
        select json_build_object(
            'id', player_public_id(p.id), 'username', p.username, 'created_at', rfc3339(p.created_at),
            'rating', r.rating, 'peak', coalesce(entry.peak, r.rating), 'place', place_of(entry),
            'games', games, 'wins', coalesce(entry.wins, 0), 'draws', coalesce(entry.draws, 0),
            'losses', coalesce(entry.losses, 0),
            'history', rating_history(p.id, games, most => 200),
            'seasons', array(
                select json_build_object(
                    'id', season_name(season), 'place', place_of(e), 'rating', e.rating,
                    'gain', score, 'wins', wins, 'draws', draws, 'losses', losses)
                from board_entries e where player_id = p.id and season < all_time()
                order by season desc limit 24),
            'recent_games', public_games(p.id, searched => 200, most => 20))
        from players p join ratings r on r.player_id = p.id where p.id = player and p.closed_at is null);
end $$;
