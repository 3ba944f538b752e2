-- Puzzles: the stock that nodes make, the daily puzzle, and Puzzle Rush. A puzzle is JSON with its
-- answers. Whatever uses one takes a copy, so the stock can turn over freely.

-- Shelf 0 holds coming daily puzzles, which no Rush sees. The others hold a grade each.
create table puzzle_shelves (
    shelf smallint primary key,
    size integer not null check (size >= 0)
);

insert into puzzle_shelves values (0, 7), (1, 100), (2, 100), (3, 100), (4, 100), (5, 100);

create table puzzles (
    id bigint generated always as identity primary key,
    shelf smallint not null references puzzle_shelves,
    puzzle json not null,
    -- It is replaced once this is used up, before the shelves can be learnt by heart.
    deals_left integer not null default 20
);

create index puzzles_by_shelf on puzzles (shelf, id);

create function shelf_lack(wanted smallint) returns integer language sql stable
return greatest(0, (select size from puzzle_shelves where shelf = wanted)
                   - (select count(*) from puzzles where shelf = wanted and deals_left > 0));

-- Stores those of `made`, [{shelf, puzzle}], that there is room for. Gives what each shelf lacks.
create function stock_puzzles(made json) returns table (shelf smallint, lack integer)
language plpgsql as $$
declare
    item record;
begin
    for item in select * from json_to_recordset(made) as m (shelf smallint, puzzle json) loop
        perform pg_advisory_xact_lock(hashtext('puzzle stock'), 0);
        continue when shelf_lack(item.shelf) = 0;
        insert into puzzles (shelf, puzzle) values (item.shelf, item.puzzle);
        delete from puzzles where id = (select id from puzzles p
                                        where p.shelf = item.shelf and deals_left <= 0
                                        order by id limit 1 for update skip locked);
    end loop;
    return query select s.shelf, shelf_lack(s.shelf) from puzzle_shelves s where s.shelf >= 0;
end $$;

-- Undoes the caller's effect if another request has taken the key of `memo`, which may be null.
create function remember_or_undo(memo json) returns boolean language plpgsql as $$
begin
    if memo is not null and not remember_reply(memo) then
        raise exception 'the idempotency key is taken' using errcode = 'BK001';
    end if;
    return true;
end $$;

create function puzzle_day(at timestamptz default now()) returns date language sql stable
return (at at time zone 'UTC')::date;

create table daily_puzzles (
    day date primary key,
    puzzle json not null
);

-- A player's latest attempt, and their record.
create table daily_attempts (
    player_id bigint primary key references players,
    version bigint not null,
    day date not null,
    moves text not null,
    mistakes integer not null,
    solved_on date,
    streak integer not null, -- as it was on that day
    best_streak integer not null
);

-- Gives today a puzzle, unless it has one. False if the shelf is bare.
create function open_daily() returns boolean language plpgsql as $$
begin
    perform pg_advisory_xact_lock(hashtext('daily puzzle'), 0);
    if exists (select from daily_puzzles where day = puzzle_day()) then
        return true;
    end if;
    with taken as (
        delete from puzzles where id = (select id from puzzles where shelf = 0 order by id limit 1)
        returning puzzle)
    insert into daily_puzzles select puzzle_day(), puzzle from taken;
    return found;
end $$;

-- No row until today has a puzzle.
create function look_at_daily(player bigint)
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

-- False if the player's row is no longer the one before `wanted`.
create function commit_daily(memo json, wanted daily_attempts) returns boolean
language plpgsql as $$
begin
    insert into daily_attempts as a select (wanted).*
    on conflict (player_id) do update
    set version = wanted.version, day = wanted.day, moves = wanted.moves,
        mistakes = wanted.mistakes, solved_on = coalesce(wanted.solved_on, a.solved_on),
        streak = wanted.streak, best_streak = wanted.best_streak
    where a.version = wanted.version - 1;
    if not found then
        return false;
    end if;
    return remember_or_undo(memo);
end $$;

-- A player's latest run, and their ten best. One that runs out of time needs no write.
create table rush_runs (
    player_id bigint not null references players,
    number integer not null,
    version integer not null default 1,
    started_at timestamptz not null default now(),
    ends_at timestamptz not null,
    ending text check (ending in ('mistakes', 'resigned', 'cleared')),
    score integer not null default 0,
    mistakes integer not null default 0,
    dealt bigint[] not null default '{}',
    puzzle json,
    moves text not null default '',
    primary key (player_id, number)
);

create table rush_bests (
    player_id bigint primary key references players,
    score integer not null,
    reached_at timestamptz not null default now()
);

create index rush_bests_in_order on rush_bests (score desc, reached_at, player_id);

-- A puzzle not yet `dealt`: of this grade, or else the nearest harder one, or else easier.
create function draw_puzzle(grade integer, dealt bigint[], out id bigint, out puzzle json)
language sql as $$
    select id, puzzle from puzzles where id = (
        select id from puzzles where shelf > 0 and id <> all (dealt)
        order by shelf < grade, abs(shelf - grade), random() limit 1)
$$;

-- One row, with nulls if the player has never run. The grade rises every `per_grade` puzzles.
create function look_at_rush(player bigint, per_grade integer)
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
create function start_rush(memo json, player bigint, run integer, span_ms bigint, drawn bigint,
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
    return remember_or_undo(memo);
end $$;

-- False if the run has changed since version `seen`. `drawn` is null unless a new puzzle follows.
create function commit_rush(memo json, player bigint, run integer, seen integer, new_ending text,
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
    insert into rush_bests as b select player, new_score where new_score > 0
    on conflict (player_id) do update set score = new_score, reached_at = now()
    where b.score < new_score;
    return remember_or_undo(memo);
end $$;

create function rush_scores_json(player bigint) returns json language sql stable
return json_build_object(
    'own', array(
        select json_build_object('score', score, 'started_at', rfc3339(started_at))
        from rush_runs where player_id = player and score > 0 order by score desc, number limit 10),
    'board', array(
        select json_build_object('player_id', 'p_' || b.player_id, 'username', p.username,
                                 'score', b.score, 'reached_at', rfc3339(b.reached_at))
        from rush_bests b join players p on p.id = b.player_id
        where b.score > 0 and p.closed_at is null
        order by b.score desc, b.reached_at, b.player_id limit 100));

create function forget_puzzle_play(erased bigint[]) returns void language sql as $$
    delete from daily_attempts where player_id = any (erased);
    delete from rush_runs where player_id = any (erased);
    delete from rush_bests where player_id = any (erased);
$$;
