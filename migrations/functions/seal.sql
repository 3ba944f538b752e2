-- Tamper evidence: the queue of what is to be sealed, and the chain.

create trigger append_only before update or delete or truncate on audits
    execute function refuse_change('audits are on record for good');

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
create trigger append_only before update or delete or truncate on seals
    execute function refuse_change('the chain only grows');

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
    insert into seals (seq, sealed_at, transaction_id, match_id, transaction_hash, match_hash, hash,
                       key_id, signature)
    select seq, sealed_at, transaction_id, match_id, decode(transaction_hash, 'hex'),
           decode(match_hash, 'hex'), decode(hash, 'hex'), key_id, decode(signature, 'hex')
    from entries;
    return true;
end $$;
