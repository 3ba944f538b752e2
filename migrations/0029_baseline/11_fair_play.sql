-- Fair-play flags, and the reports behind them.

create type flag_kind as enum ('one_way', 'early_resignations', 'shared_address', 'outside_help');

create type flag_status as enum ('open', 'confirmed', 'cleared');

-- No foreign keys, which would lock rows that play needs.
create table flags (
    id bigint generated always as identity primary key,
    kind flag_kind not null,
    -- Who lost the money, gave up, or was reported. Of two at one address, the older account.
    player_id bigint not null,
    -- The opponent, or 0 if the flag is about no one opponent.
    other_id bigint not null,
    holds boolean not null,
    match_ids bigint[] not null,
    facts jsonb not null,
    raised_at timestamptz not null default now(),

    status flag_status not null default 'open',
    decided_at timestamptz,
    decider_id bigint,
    reason text
);

create unique index one_standing_flag on flags (player_id, other_id, kind) where status <> 'cleared';
create index flags_by_player on flags (player_id);
create index flags_by_other on flags (other_id);
create index flags_by_status on flags (status, id);

-- A player's report of outside help.
create table suspicions (
    accused_id bigint not null,
    match_id bigint not null,
    reporter_id bigint not null,
    note text,
    at timestamptz not null default now(),
    primary key (accused_id, match_id, reporter_id)
);

create index suspicions_by_reporter on suspicions (reporter_id);

-- The matches that were settled before this have been screened.
create table screening (
    only_row boolean primary key default true check (only_row),
    up_to timestamptz not null default now()
);

insert into screening default values;
