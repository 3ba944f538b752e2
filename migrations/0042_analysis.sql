-- Reviews of games, and the screening of staked wins for an engine's help.

alter type flag_kind add value 'engine_help';

-- No foreign keys, which would lock rows that play needs.
create table reviews (
    match_id bigint primary key,
    asker_id bigint not null,
    asked_at timestamptz not null default now(),
    -- Until then a node is at it. Null once it is made.
    claimed_until timestamptz default '-infinity',
    moves json
);

create index reviews_by_asker on reviews (asker_id, asked_at);
create index due_reviews on reviews (asked_at) where claimed_until is not null;

create table screened_wins (
    match_id bigint primary key,
    player_id bigint not null,
    seat smallint not null,
    won bigint not null,
    ended_at timestamptz not null,
    -- As in `reviews`. What is due is the screen, and if that is there, the full analysis.
    claimed_until timestamptz default '-infinity',
    -- What each of the two found, as sum_positions() gives it.
    screen jsonb,
    analysis jsonb
);

create index screened_wins_by_player on screened_wins (player_id, ended_at);
create index screened_wins_by_age on screened_wins (ended_at);
create index due_screens on screened_wins (match_id) where claimed_until is not null and screen is null;
create index due_analyses on screened_wins (match_id) where claimed_until is not null and screen is not null;
create index due_wins_by_player on screened_wins (player_id) where claimed_until is not null;

create index withdrawals_awaiting_analysis on withdrawals (id) where status = 'held' and 'analysis' = any (holds);

insert into jobs (name, period) values ('release_analysed', '1 second'), ('expire_screened_wins', '1 minute');
