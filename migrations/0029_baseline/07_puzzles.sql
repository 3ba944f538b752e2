-- The stock of puzzles, the daily puzzle, and Puzzle Rush.

-- Shelf 0 holds coming daily puzzles, which no Rush sees. The others hold a grade each.
create table puzzle_shelves (
    shelf smallint primary key,
    size integer not null check (size >= 0)
);

insert into puzzle_shelves (shelf, size)
values (0, 7), (1, 100), (2, 100), (3, 100), (4, 100), (5, 100);

create table puzzles (
    id bigint generated always as identity primary key,
    shelf smallint not null references puzzle_shelves,
    puzzle json not null,
    -- It is replaced once this is used up, before the shelves can be learnt by heart.
    deals_left integer not null default 20
);

create index puzzles_by_shelf on puzzles (shelf, id);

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
