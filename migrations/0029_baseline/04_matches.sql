-- Lobbies and matches, their events, the queue, and the nodes that own them.

create table nodes (
    id bigint primary key,
    socket_url text not null,
    beats bigint not null default 0,
    renewed_at timestamptz not null default now(),
    lease_until timestamptz not null,
    -- Final: a process that finds itself retired starts again under a new id.
    retired_at timestamptz,
    -- It was retired by another node, rather than by itself.
    crashed boolean not null default false,
    -- Of its program. Null where the program did not know.
    version text,
    commit text
) with (fillfactor = 50);

create index live_nodes on nodes (id) where retired_at is null;
create index crashed_nodes on nodes (renewed_at) where crashed;

-- A paused match is `playing` here; its events say that it is paused.
create type match_status as enum ('open', 'readying', 'playing', 'ended', 'closed');

create table matches (
    -- A staked match's pot takes the same id.
    id bigint primary key default nextval('pot_ids'),
    status match_status not null,
    -- Rises with each change of `players`.
    version integer not null,
    -- By seat. In a free game an account may stand several times, and the computer as minus its level.
    players bigint[] not null,
    keeps_order boolean not null default false,
    code text,
    origin text not null default 'lobby' check (origin in ('lobby', 'queue', 'arena', 'rematch')),
    rematch_of bigint,
    rated boolean not null default false,
    -- Bit 4a + b is set if the seats a < b of a staked match started from one address. Null for none.
    housemates smallint,

    owner bigint,
    -- Rises when the match loses its owner, which shuts out that node's writes.
    epoch integer not null default 1,
    -- The last sign of life from the last owner, and whether it left on purpose.
    orphaned_at timestamptz,
    handed_over boolean not null default false,

    created_at timestamptz not null default now(),
    stake amount not null,
    mode text not null,
    format text not null,
    clock text not null,
    seat_count smallint not null,
    rules_version integer not null,
    fee_bps integer not null check (fee_bps between 0 and 10000),
    turn_ms integer not null,
    reconnect_ms integer not null,
    ready_ms integer not null,
    rtt_max_ms integer not null,
    silence_ms integer not null,
    return_ms integer not null,
    outage_void_ms integer not null,

    -- For the partial indexes. On `status` itself they would also fit a look-up by id and status,
    -- which, if planned while the index was empty, would read all of it.
    live boolean generated always as (status in ('open', 'readying', 'playing')) stored,
    -- Public, under way, and not played on one device.
    watchable boolean generated always as
        (status = 'playing' and code is null and players[1] <> any (players)) stored,

    constraint computer_plays_free check (stake = 0 or 0 < all (players)),
    constraint seats_fit_status check (case status
        when 'closed' then cardinality(players) = 0
        when 'open' then cardinality(players) between 1 and seat_count - 1
        else cardinality(players) = seat_count end)
);

create index live_matches_by_owner on matches (owner, id) where live;
create index listed_lobbies on matches (id) where status = 'open' and code is null;
create index matches_on_show on matches (id) where watchable;
create index matches_by_code on matches (code) where code is not null;

-- Of two who ask at once, the second fails here, looks again, and joins.
create unique index one_rematch_per_match on matches (rematch_of)
    where rematch_of is not null and status <> 'closed';

-- The primary key holds each account to one lobby, match or ticket at a time.
create table engagements (
    player_id bigint primary key references players,
    -- Null while the player waits with a ticket.
    match_id bigint references matches,
    since timestamptz not null default now(),
    -- Where a trusted proxy placed the player when they joined, for the check at the start.
    location text
);

create index waiting_engagements on engagements (since) where match_id is null;

-- Who played where, written at the start, for each player's history.
create table appearances (
    player_id bigint not null,
    match_id bigint not null,
    started_at timestamptz not null default now(),
    primary key (player_id, match_id)
);

create index appearances_by_time on appearances (player_id, started_at);

create table unseatings (
    match_id bigint not null references matches,
    -- The version of the lobby that the player was removed from.
    version integer not null,
    player_id bigint not null references players,
    code text not null,
    -- A failed ready check that counts towards a wait.
    strike boolean not null,
    at timestamptz not null default now(),
    primary key (match_id, version, player_id)
);

create index unseatings_by_player on unseatings (player_id, at);

create type event_kind as enum (
    'started', 'moved', 'eliminated', 'undone', 'paused', 'resumed', 'ended');

-- No foreign key: it would lock, and so write to, the match's row on every move.
create table match_events (
    match_id bigint not null,
    at timestamptz not null default now(),
    seq integer not null check (seq > 0),
    epoch integer not null,
    kind event_kind not null,
    -- Who is to move after this event, and how long they have.
    remaining_ms integer,
    turn smallint,
    -- moved; `seat` is also who was eliminated or gave the match up, and an undo has `ply` and `used_ms`
    seat smallint,
    ply smallint,
    used_ms integer,
    move text,
    -- paused: why, how long before `at` it began, and each away seat's seconds left to return
    cause text,
    symptom_ms integer,
    away_s integer[],
    -- ended; `reason` also of an elimination
    outcome text,
    reason text,
    winners smallint[],
    primary key (match_id, seq)
);

create unique index one_ending_per_match on match_events (match_id) where kind = 'ended';

-- Not `kind = 'ended'`, as in one_ending_per_match: a plan made on an empty table could then take
-- either index for the other, and read every ending.
create index endings_by_time on match_events (at) where outcome is not null;

create table tickets (
    player_id bigint primary key references engagements on delete cascade,
    id bigint generated always as identity unique,
    -- Null in the open queue.
    arena_id bigint,
    stake amount not null,
    mode text not null,
    format text not null,
    clock text not null,
    rating integer not null,
    last_opponent bigint,
    queued_at timestamptz not null default now(),
    -- When a node last knew of a socket of the player's.
    seen_at timestamptz not null default now(),
    front boolean not null default false
) with (fillfactor = 50);

create table rematch_refusals (
    match_id bigint primary key,
    player_id bigint not null,
    at timestamptz not null default now()
);

create index rematch_refusals_by_age on rematch_refusals (at);
