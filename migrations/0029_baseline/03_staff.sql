-- Staff, the log of what they do, and the switches that they hold.

create type staff_role as enum ('finance', 'auditor', 'ops', 'support');

create table staff (
    id bigint generated always as identity primary key,
    name text collate "C" not null check (name ~ '^[A-Za-z0-9_.@-]{1,64}$'),
    role staff_role not null,
    token_sha256 bytea not null unique check (length(token_sha256) = 32),
    created_at timestamptz not null default now(),
    expires_at timestamptz not null,
    revoked_at timestamptz
);

create unique index staff_by_name on staff (lower(name)) where revoked_at is null;

create table staff_log (
    id bigint generated always as identity primary key,
    at timestamptz not null default now(),
    -- Null for a command, whose actor is the machine's and the database's user.
    staff_id bigint references staff,
    actor text not null,
    action text not null,
    subject text,
    reason text not null check (btrim(reason) <> '')
);

create index staking_pauses on staff_log (id) where action = 'staking.pause';
create index sanctions_by_player on staff_log (subject, id)
    where action in ('player.silence', 'player.unsilence', 'player.suspend', 'player.reinstate');

create table controls (
    only_row boolean primary key default true check (only_row),
    -- Counts towards every account's version, so that a change stops starts already decided.
    version bigint not null default 0,
    staking_paused boolean not null default false
);

insert into controls default values;
