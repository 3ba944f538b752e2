-- Arena tournaments.

create table arenas (
    id bigint generated always as identity primary key,
    name text not null,
    mode text not null,
    clock text not null,
    starts_at timestamptz not null,
    ends_at timestamptz not null check (ends_at > starts_at),
    -- Those who joined early have been given their first tickets.
    opened boolean not null default false,
    -- A round has seen that the time is up.
    stopped boolean not null default false,
    -- The standings are final.
    closed boolean not null default false,
    cancelled boolean not null default false check (closed or not cancelled)
);

create index arenas_by_start on arenas (closed, starts_at, id);

create type entry_status as enum ('active', 'paused', 'left');

create table arena_entries (
    arena_id bigint not null references arenas,
    player_id bigint not null references players,
    -- The order of joining.
    turn bigint generated always as identity,
    status entry_status not null default 'active',
    score integer not null default 0,
    wins integer not null default 0,
    -- Wins in a row, up to the last game.
    streak integer not null default 0,
    -- The points of each game, oldest first.
    sheet smallint[] not null default '{}',
    -- When the game ended that brought the score to what it is.
    scored_at timestamptz,
    last_opponent bigint,
    -- For their tickets, as in `engagements`. Dropped when the arena closes.
    location text,
    primary key (arena_id, player_id)
) with (fillfactor = 70);

create index located_entries on arena_entries (player_id) where location is not null;

-- Each player's part in each game. No foreign keys, so that a start takes no lock here.
create table arena_seats (
    arena_id bigint not null,
    match_id bigint not null,
    seat smallint not null,
    player_id bigint not null,
    -- A round has told the nodes that the game is on.
    heralded boolean not null default false,
    -- Until then the game is being played, or waits for the next round.
    settled boolean not null default false,
    -- Null for a game that does not count.
    points smallint,
    primary key (arena_id, match_id, seat)
);

create index arena_seats_by_player on arena_seats (arena_id, player_id, match_id);
create index unsettled_arena_seats on arena_seats (arena_id, player_id) where not settled;
