-- Tamper evidence, and the record of audits.

-- Each run of the audit that could write to the database.
create table audits (
    id bigint generated always as identity primary key,
    started_at timestamptz not null,
    finished_at timestamptz not null default now(),
    transactions bigint not null,
    matches bigint not null,
    findings bigint not null,
    -- The first few, as printed.
    first_findings text[] not null
);

create trigger append_only before update or delete or truncate on audits
    execute function refuse_change('audits are on record for good');
