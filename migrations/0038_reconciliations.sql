-- Reconciliations on record, and the checks that a period was closed under.

create table reconciliations (
    id bigint generated always as identity primary key,
    first_day date not null,
    last_day date not null check (last_day >= first_day),
    ran_at timestamptz not null default now(),
    ran_by text not null,
    file_sha256 bytea not null,
    differences bigint not null,
    -- The provider's, if the file or whoever ran it gave one.
    closing_balance bigint
);

-- The day on which a statement had each movement of cash.
create table cleared_transactions (
    transaction_id bigint primary key,
    provider_day date not null,
    -- How far the books were closed when this was recorded.
    closed_then date not null
);

create index cleared_by_day on cleared_transactions (provider_day);

-- A statement on its way in. It comes in parts, since a request's body is small.
create table statement_parts (
    member_id bigint not null references staff,
    upload text collate "C" not null,
    part integer not null,
    data bytea not null,
    sent_at timestamptz not null default now(),
    primary key (member_id, upload, part)
);

insert into jobs (name, period) values ('expire_statement_parts', '1 minute');

-- Null for a period that was closed before there were checks.
alter table periods add column failed_checks text[], add column override text;
