-- Players, how they sign in, and the limits that they set themselves.

create table players (
    id bigint primary key references wallets,
    -- Null once the account has been erased.
    username text collate "C" check (username ~ '^[A-Za-z0-9_]{3,20}$'),
    rating integer not null default 1000,
    -- What the queue for stakes goes by. No free game lowers it.
    staked_rating integer not null default 1000,
    created_at timestamptz not null default now(),
    closed_at timestamptz,
    -- False once the hashes in `person` and `identities` are gone too.
    recognisable boolean not null default true,
    -- Rises with every change that could make the player ineligible, balances aside.
    version bigint not null default 0,
    terms_version text,

    -- Verified while birth_date is set. `person` is a hash of the provider's id for the human.
    birth_date date,
    region text check (region ~ '^[A-Z]{2}(-[A-Z0-9]{1,3})?$'),
    person bytea,
    verification_at timestamptz,

    excluded_until timestamptz not null default '-infinity',
    cooling_until timestamptz not null default '-infinity',
    suspended boolean not null default false,

    check ((birth_date is null) = (region is null))
);

create unique index players_by_username on players (lower(username));
create index players_by_person on players (person) where person is not null;
create index players_to_erase on players (closed_at)
    where closed_at is not null and username is not null;
create index players_to_forget on players (id) where recognisable and username is null;

-- A hash of the issuer and its subject. Neither is stored, and no email ever is.
create table identities (
    sha256 bytea primary key check (length(sha256) = 32),
    player_id bigint not null references players
);

create index identities_by_player on identities (player_id);

create table tokens (
    sha256 bytea primary key check (length(sha256) = 32),
    player_id bigint not null references players,
    expires_at timestamptz not null,
    id bigint generated always as identity unique
);

create index tokens_by_player on tokens (player_id);
create index tokens_by_expiry on tokens (expires_at);

create table remembered_replies (
    -- The public id of a player or a staff member.
    caller text collate "C" not null,
    key text collate "C" not null,
    -- A hash of the request, to tell a repeat from another use of the key.
    fingerprint text not null,
    status smallint not null,
    body text not null,
    created_at timestamptz not null default now(),
    primary key (caller, key)
);

create index remembered_replies_by_age on remembered_replies (created_at);

create table terms_acceptances (
    player_id bigint not null references players,
    version text not null,
    at timestamptz not null default now(),
    primary key (player_id, version)
);

create type budget_kind as enum (
    'stake', 'loss_day', 'loss_week', 'loss_month', 'deposit_day', 'deposit_week', 'deposit_month');

-- A null limit is none. From `loosens_at` on, `looser` is the limit.
create table budget_settings (
    player_id bigint not null references players,
    kind budget_kind not null,
    amount amount,
    looser amount,
    loosens_at timestamptz,
    primary key (player_id, kind)
);

create table blocks (
    player_id bigint not null references players,
    blocked_id bigint not null references players check (blocked_id <> player_id),
    at timestamptz not null default now(),
    primary key (player_id, blocked_id)
);
