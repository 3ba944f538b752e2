-- Ratings, the record of their changes, and the leaderboards.

create table rating_changes (
    match_id bigint not null,
    player_id bigint not null,
    at timestamptz not null,
    -- Counts the player's rated games from 1. Match ids follow lobbies, not the order of play.
    game integer not null,
    before integer not null,
    after integer not null,
    staked_before integer not null,
    staked_after integer not null,
    result text not null check (result in ('win', 'draw', 'loss')),
    primary key (match_id, player_id)
);

create unique index rating_changes_by_player on rating_changes (player_id, game);

-- A player's line on one board. Whoever writes it holds the lock of the player's row.
create table board_entries (
    player_id bigint not null,
    season date not null,
    -- The rating, or in a season the rating gained.
    score integer not null,
    -- After the last game that counts here, and the highest since before the first.
    rating integer not null,
    peak integer not null,
    wins integer not null,
    draws integer not null,
    losses integer not null,
    -- The account is neither closed nor suspended.
    listed boolean not null,
    primary key (player_id, season)
);

-- Negated, so that a page begins at one row comparison.
create index boards_in_order on board_entries (season, (-score), (-wins), player_id) where listed;

-- How many listed players have each score, so that a place is a sum over scores and not a count of
-- players. Writers only add rows, some negative, and so never wait for each other.
create table score_counts (
    season date not null,
    score integer not null,
    players integer not null
);

create index score_counts_in_order on score_counts (season, score);
