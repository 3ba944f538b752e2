-- What follows a restore from a backup. The world remembers what the database has lost: players have
-- seen results, and the provider has ids and has paid withdrawals.

-- Otherwise a new player could get a lost player's deposit, and the provider would take a new
-- withdrawal for one that it has paid. The step grows with the backup's age, so that a second restore
-- of one backup also passes the ids of the first.
create function skip_lost_ids() returns void language plpgsql as $$
declare
    step constant bigint := 100000000 + greatest(ms_between((select max(renewed_at) from nodes), now()), 0);
    skipped_to bigint;
begin
    perform setval(seqrelid, nextval(seqrelid) + step)
    from pg_sequence join pg_class on oid = seqrelid
    where seqtypid = 'bigint'::regtype
      and (relnamespace, relowner) = (select relnamespace, relowner from pg_class where oid = 'transfers'::regclass);

    -- The gauges' totals would otherwise cross the gap a little at each scrape.
    skipped_to := currval('transaction_ids');
    update own_totals t
    set fees = t.fees + g.fees, surplus = t.surplus + g.surplus, through = skipped_to, next_through = skipped_to
    from own_gains((select through from own_totals), skipped_to) g;
end $$;

-- Returns how many matches will be void. Each may have been played out since the backup, so to resume
-- it would let its loser play again, and make a winner who stays away lose.
create function finish_restore(shell_user text) returns bigint language plpgsql as $$
declare
    why constant text := 'The database was restored from a backup';
begin
    lock table nodes in share mode;
    if exists (select from nodes where case when retired_at is null then node_is_connected(id) end) then
        raise exception 'a node is running on this database; stop every node first';
    end if;
    perform retire_node(id, false) from nodes where retired_at is null;
    perform skip_lost_ids();
    insert into restores default values;
    perform log_staff_action(null, shell_user, 'restore.finish', null, why);

    insert into interventions (kind, match_id, reason, began_at)
    select 'void', m.id, why, now() from matches m
    where live and status = 'playing'
      and not exists (select from interventions
                      where match_id = m.id and kind = 'void' and began_at is not null and ended_at is null);

    -- Tokens that were ended, money that was withdrawn and players who excluded themselves are back.
    delete from tokens;
    update controls set staking_paused = true, version = version + 1 where only_row;
    perform log_staff_action(null, shell_user, 'staking.pause', null, why);

    return (select count(*) from matches where live and status = 'playing');
end $$;

-- Returns how many payouts were waiting, or null if none were held.
create function release_payouts(shell_user text, why text) returns bigint language plpgsql as $$
begin
    update restores set payouts_released_at = now() where payouts_released_at is null;
    if not found then
        return null;
    end if;
    perform log_staff_action(null, shell_user, 'payouts.release', null, why);
    return (select count(*) from outbox);
end $$;
