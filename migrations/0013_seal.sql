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

-- What waits to be sealed. Ids commit out of order, so a cursor over `transactions` would skip some.
create table seal_queue (
    id bigint generated always as identity primary key,
    -- A settlement has both; the end of a free game has only its match.
    transaction_id bigint,
    match_id bigint,
    queued_at timestamptz not null default now()
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);

create function queue_transactions() returns trigger language plpgsql as $$
begin
    insert into seal_queue (transaction_id, match_id)
    select id, case when kind in ('payout', 'refund') then pot_id end from posted order by id;
    return null;
end $$;

create trigger queue after insert on transactions referencing new table as posted
    execute function queue_transactions();

create function queue_free_game() returns trigger language plpgsql as $$
begin
    insert into seal_queue (match_id) values (new.id);
    return null;
end $$;

create trigger queue after update of status on matches for each row
    when (new.status = 'ended' and new.stake = 0) execute function queue_free_game();

insert into seal_queue (transaction_id, match_id)
select id, case when kind in ('payout', 'refund') then pot_id end from transactions order by id;
insert into seal_queue (match_id)
select id from matches where status = 'ended' and stake = 0 order by id;

-- The chain. Nodes compute the hashes; docs/audit.md gives the encoding. No foreign keys: they would
-- lock, and so write to, every row that is sealed.
create table seals (
    seq bigint primary key check (seq > 0),
    sealed_at timestamptz not null,
    transaction_id bigint,
    match_id bigint,
    transaction_hash bytea,
    match_hash bytea,
    hash bytea not null,
    -- On the last entry of each batch, which is then a head.
    key_id text,
    signature bytea
);

create unique index seals_by_transaction on seals (transaction_id) where transaction_id is not null;
create unique index seals_by_match on seals (match_id) where match_id is not null;

create trigger append_only before update or delete or truncate on seals
    execute function refuse_change('the chain only grows');

insert into jobs (name, period) values ('seal', '400 ms');

-- Moves a batch from the queue to the chain. False if the chain no longer ends at `tip`: another
-- node was first, or this batch has committed already.
create function append_seals(tip bigint, batch json) returns boolean language plpgsql as $$
begin
    perform pg_advisory_xact_lock(hashtext('seal'), 0);
    if tip <> (select coalesce(max(seq), 0) from seals) then
        return false;
    end if;
    with entries as materialized (
        select * from json_to_recordset(batch) as e (
            queue_id bigint, seq bigint, sealed_at timestamptz, transaction_id bigint, match_id bigint,
            transaction_hash text, match_hash text, hash text, key_id text, signature text)
    ), dequeued as (
        delete from seal_queue where id = any (array(select queue_id from entries))
    )
    insert into seals
    select seq, sealed_at, transaction_id, match_id, decode(transaction_hash, 'hex'),
           decode(match_hash, 'hex'), decode(hash, 'hex'), key_id, decode(signature, 'hex')
    from entries;
    return true;
end $$;
