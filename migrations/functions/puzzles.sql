-- Puzzles: the stock that nodes make, the daily puzzle, and Puzzle Rush. A puzzle is JSON with its
-- answers. Whatever uses one takes a copy, so the stock can turn over freely. The column `shelf` says
-- what a puzzle is kept for: 0 for the daily puzzle, and else its grade in Puzzle Rush.

create function puzzles_lacking(wanted smallint) returns integer language sql stable as $$
    select greatest(0, (select size from puzzle_shelves where shelf = wanted)
                       - (select count(*) from puzzles where shelf = wanted and deals_left > 0))
$$;

-- Stores those of `made`, [{shelf, puzzle}], that there is room for. Gives what each shelf lacks.
create function stock_puzzles(made json) returns table (shelf smallint, lack integer)
language plpgsql as $$
declare
    item record;
begin
    for item in select * from json_to_recordset(made) as m (shelf smallint, puzzle json) loop
        perform pg_advisory_xact_lock(hashtext('puzzle stock'), 0);
        continue when puzzles_lacking(item.shelf) = 0;
        insert into puzzles (shelf, puzzle) values (item.shelf, item.puzzle);
        delete from puzzles where id = (select id from puzzles p
                                        where p.shelf = item.shelf and deals_left <= 0
                                        order by id limit 1);
    end loop;
    return query select s.shelf, puzzles_lacking(s.shelf) from puzzle_shelves s where s.shelf >= 0;
end $$;

create function puzzle_day(at timestamptz default now()) returns date language sql stable as $$
    select (at at time zone 'UTC')::date
$$;

-- Gives today a puzzle, unless it has one. False if none is in stock.
create function open_daily() returns boolean language plpgsql as $$
begin
    perform pg_advisory_xact_lock(hashtext('daily puzzle'), 0);
    if exists (select from daily_puzzles where day = puzzle_day()) then
        return true;
    end if;
    with taken as (
        delete from puzzles where id = (select id from puzzles where shelf = 0 order by id limit 1)
        returning puzzle)
    insert into daily_puzzles (day, puzzle) select puzzle_day(), puzzle from taken;
    return found;
end $$;

-- No row until today has a puzzle.
create function read_daily(player bigint)
returns table (day text, ends_at text, puzzle json, moves text, version bigint, mistakes integer,
               streak integer, best_streak integer, day_before text, puzzle_before json)
language sql stable as $$
    select to_char(d.day, 'YYYY-MM-DD'), rfc3339((d.day + 1)::timestamp at time zone 'UTC'),
           d.puzzle, case when a.day = d.day then a.moves else '' end, a.version,
           case when a.day = d.day then a.mistakes end,
           case when a.solved_on >= d.day - 1 then a.streak end, a.best_streak,
           to_char(b.day, 'YYYY-MM-DD'), b.puzzle
    from daily_puzzles d
    left join daily_attempts a on a.player_id = player
    left join daily_puzzles b on b.day = d.day - 1
    where d.day = puzzle_day()
$$;

-- False if the player's attempt has changed since version `seen`.
create function commit_daily(idempotency json, player bigint, seen bigint, its_day date, new_moves text,
                             new_mistakes integer, solved boolean, new_streak integer,
                             new_best integer) returns boolean language plpgsql as $$
begin
    insert into daily_attempts as a
        (player_id, version, day, moves, mistakes, solved_on, streak, best_streak)
    values (player, seen + 1, its_day, new_moves, new_mistakes, case when solved then its_day end,
            new_streak, new_best)
    on conflict (player_id) do update
    set version = seen + 1, day = its_day, moves = new_moves, mistakes = new_mistakes,
        solved_on = coalesce(excluded.solved_on, a.solved_on), streak = new_streak,
        best_streak = new_best
    where a.version = seen;
    if not found then
        return false;
    end if;
    return require_idempotency_key(idempotency);
end $$;

-- A puzzle not yet `dealt`: of this grade, or else the nearest harder one, or else easier.
create function draw_puzzle(grade integer, dealt bigint[], out id bigint, out puzzle json)
language sql as $$
    select id, puzzle from puzzles where id = (
        select id from puzzles where shelf > 0 and id <> all (dealt)
        order by shelf < grade, abs(shelf - grade), random() limit 1)
$$;

-- One row, with nulls if the player has never run. The grade rises every `per_grade` puzzles.
create function read_rush(player bigint, per_grade integer)
returns table (number integer, version integer, remaining_ms bigint, ending text, score integer,
               mistakes integer, best integer, puzzle json, moves text, drawn_id bigint, drawn json)
language sql as $$
    select r.number, r.version, ms_between(now(), r.ends_at),
           coalesce(r.ending, case when r.ends_at <= now() then 'time' end), r.score, r.mistakes,
           (select score from rush_bests where player_id = player), r.puzzle, r.moves, d.id, d.puzzle
    from (select) one
    left join (select * from rush_runs where player_id = player order by number desc limit 1) r
        on true
    cross join lateral (
        select case when r.ending is null and r.ends_at > now() then r.dealt else '{}' end) s (seen)
    cross join lateral draw_puzzle(1 + cardinality(s.seen) / per_grade, s.seen) d
$$;

create function deal_puzzle(player bigint, run integer, drawn bigint, copy json) returns void
language sql as $$
    update rush_runs set dealt = dealt || drawn, puzzle = copy, moves = ''
    where player_id = player and number = run;
    -- A count that is missed now and then is better than a wait.
    update puzzles set deals_left = deals_left - 1
    where id = (select id from puzzles where id = drawn for no key update skip locked);
$$;

-- False if another request has started this `run`, which follows the one that the caller saw end.
create function start_rush(idempotency json, player bigint, run integer, span_ms bigint, drawn bigint,
                           copy json) returns boolean language plpgsql as $$
begin
    perform pg_advisory_xact_lock(hashtext('puzzle rush'), hashtext(player::text));
    if exists (select from rush_runs where player_id = player and number >= run) then
        return false;
    end if;
    delete from rush_runs where player_id = player and number = any (array(
        select number from rush_runs where player_id = player order by score desc, number offset 10));
    insert into rush_runs (player_id, number, ends_at)
    values (player, run, now() + span_ms * interval '1 ms');
    perform deal_puzzle(player, run, drawn, copy);
    return require_idempotency_key(idempotency);
end $$;

-- False if the run has changed since version `seen`. `drawn` is null unless a new puzzle follows.
create function commit_rush(idempotency json, player bigint, run integer, seen integer, new_ending text,
                            new_score integer, new_mistakes integer, new_moves text, drawn bigint,
                            copy json) returns boolean language plpgsql as $$
begin
    update rush_runs
    set version = seen + 1, ending = new_ending, score = new_score, mistakes = new_mistakes,
        moves = new_moves
    where player_id = player and number = run and version = seen;
    if not found then
        return false;
    end if;
    if drawn is not null then
        perform deal_puzzle(player, run, drawn, copy);
    end if;
    insert into rush_bests as b (player_id, score) select player, new_score where new_score > 0
    on conflict (player_id) do update set score = new_score, reached_at = now()
    where b.score < new_score;
    return require_idempotency_key(idempotency);
end $$;

create function rush_scores_json(player bigint) returns json language sql stable as $$
    select json_build_object(
        'own', array(
            select json_build_object('score', score, 'started_at', rfc3339(started_at))
            from rush_runs where player_id = player and score > 0 order by score desc, number limit 10),
        'board', array(
            select json_build_object('player_id', player_public_id(b.player_id), 'username', p.username,
                                     'score', b.score, 'reached_at', rfc3339(b.reached_at))
            from rush_bests b join players p on p.id = b.player_id
            where b.score > 0 and p.closed_at is null
            order by b.score desc, b.reached_at, b.player_id limit 100))
$$;

create function erase_puzzle_play(erased bigint[]) returns void language sql as $$
    delete from daily_attempts where player_id = any (erased);
    delete from rush_runs where player_id = any (erased);
    delete from rush_bests where player_id = any (erased);
$$;
