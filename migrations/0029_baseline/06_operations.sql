-- Jobs, interventions, what nodes record of themselves and of sockets, and the serve roles.

create table jobs (
    name text primary key,
    period interval not null,
    due_at timestamptz not null default now(),
    runs bigint not null default 0,
    tried_at timestamptz not null default '-infinity'
);

insert into jobs (name, period)
values ('seal', '400 ms'), ('expire_tokens', '1 minute'), ('expire_replies', '1 minute'),
       ('expire_notes', '1 minute'), ('expire_samples', '1 minute'), ('expire_chat', '1 minute'),
       ('expire_rematch_refusals', '1 minute'), ('erase_accounts', '1 minute'),
       ('fold_score_counts', '1 minute'), ('screen_matches', '1 minute');

create type intervention_kind as enum ('incident', 'void', 'drain');

create table interventions (
    id bigint generated always as identity primary key,
    kind intervention_kind not null,
    -- An incident with neither covers every match.
    node bigint references nodes,
    match_id bigint references matches,
    reason text not null,
    proposer bigint not null references staff,
    proposed_at timestamptz not null default now(),
    approver bigint references staff,
    -- Null while it waits for an approver, and for ever if it was rejected.
    began_at timestamptz,
    ended_at timestamptz,
    -- Null if it ended with its match or its node.
    ended_by bigint references staff,

    constraint takes_two check (approver <> proposer),
    constraint has_subject check (case kind
        when 'void' then match_id is not null and node is null
        when 'drain' then node is not null and match_id is null
        else node is null or match_id is null end)
);

create index open_interventions on interventions (id) where ended_at is null;
create index interventions_by_match on interventions (match_id) where match_id is not null;
create index incidents_by_end on interventions (ended_at) where kind = 'incident';
create index ended_interventions on interventions (ended_at) where ended_at is not null;
create index wide_interventions on interventions (kind, began_at) where match_id is null;

-- What a node did in the `span_ms` before `at`. A percentile is the upper bound of its histogram
-- bucket, or null if nothing was measured.
create table node_samples (
    at timestamptz not null default now(),
    node bigint not null,
    span_ms integer not null check (span_ms > 0),
    playing integer not null,
    paused integer not null,
    moves integer not null,
    endings integer not null,
    cpu_ms integer not null,
    memory_bytes bigint not null,
    move_p50_ms integer,
    move_p99_ms integer,
    commit_p99_ms integer,
    payout_p99_ms integer,
    timer_late_p99_ms integer,
    lag_p99_ms integer,
    primary key (at, node)
);

-- Incidents that a node noticed by itself. It may tell of one only when the database is back, and
-- before it has registered, so there is no foreign key.
create table node_incidents (
    node bigint not null,
    serial bigint not null,
    cause text not null,
    began_at timestamptz not null,
    ended_at timestamptz,
    primary key (node, serial)
);

create index node_incidents_by_time on node_incidents (began_at);

-- lobby/runtime/note.h says what each means.
create type note_kind as enum ('attached', 'detached', 'silent', 'heard', 'slow', 'refused',
                               'untimely', 'delayed', 'expired', 'connected');

-- Not part of the books: nothing is decided by a note, and it is deleted in time. No address is here.
create table match_notes (
    player_id bigint not null,
    match_id bigint not null,
    at timestamptz not null,
    kind note_kind not null,
    -- Its place among this player's notes of this kind in this match, from 1.
    ordinal integer not null,
    -- The last event before it.
    seq integer not null,
    facts jsonb not null,
    primary key (player_id, match_id, kind, ordinal)
);

create index match_notes_by_age on match_notes (at);

-- How many notes were not kept, from `at` on.
create table dropped_notes (
    player_id bigint not null,
    match_id bigint not null,
    at timestamptz not null,
    kind note_kind not null,
    dropped bigint not null,
    primary key (player_id, match_id, kind)
);

create index dropped_notes_by_age on dropped_notes (at);

-- The last batch that each process has stored.
create table scribes (
    id bigint primary key,
    batch bigint not null,
    at timestamptz not null default now()
) with (fillfactor = 50);

-- A running total, since `fees` has no balance row. Only monitoring reads it.
create table fee_tally (
    only_row boolean primary key default true check (only_row),
    -- The balance of `fees` over the transactions up to this id.
    through bigint not null default 0,
    amount bigint not null default 0,
    -- Ids commit out of order. All up to `next_through` are in once `next_xid`, and every database
    -- transaction that is older, has ended.
    next_through bigint not null default 0,
    next_xid xid8 not null default '0'
) with (fillfactor = 50);

insert into fee_tally default values;

-- The roles that nodes serve under. By name, so that a dump restores into a cluster that lacks them.
create table serve_roles (name name primary key);
