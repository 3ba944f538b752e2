-- Chat, reports of it, and silences.
--
-- No table here has a foreign key to a match or a player, which would lock rows that play needs.
-- None has a check on users' text either: PostgreSQL logs the row that fails one.

create table chat_lines (
    id bigint generated always as identity,
    match_id bigint not null,
    player_id bigint not null,
    seat smallint not null,
    at timestamptz not null,
    text text not null,
    -- Those whom a block kept it from. Lifting the block does not deliver it.
    withheld_from bigint[] not null,
    kept_until timestamptz not null,
    primary key (match_id, id)
);

create index chat_lines_by_player on chat_lines (player_id, at);
create index chat_lines_by_expiry on chat_lines (kept_until);

create table chat_mutes (
    player_id bigint not null,
    match_id bigint not null,
    at timestamptz not null default now(),
    primary key (player_id, match_id)
);

create index chat_mutes_by_age on chat_mutes (at);

create table silences (
    player_id bigint primary key,
    until timestamptz not null
);

create index silences_by_end on silences (until);

create type chat_decision as enum ('dismiss', 'silence', 'suspend');

create table chat_reports (
    id bigint generated always as identity primary key,
    match_id bigint not null,
    reporter_id bigint not null,
    accused_id bigint not null,
    -- The accused's last line when the report was made.
    line_id bigint not null,
    note text,
    created_at timestamptz not null default now(),

    decided_at timestamptz,
    decider_id bigint,
    decision chat_decision,
    days integer,
    reason text
);

-- Only the queue's statement says `decided_at is null`, so that no other reads open_chat_reports.
create index chat_reports_by_match on chat_reports (match_id);
create index chat_reports_by_reporter on chat_reports (reporter_id);
create index chat_reports_by_accused on chat_reports (accused_id, id);
create index open_chat_reports on chat_reports (id) where decided_at is null;
create index chat_reports_by_age on chat_reports (decided_at) where decided_at is not null;
