-- What /metrics shows of the whole cluster, at a cost that follows live play and not history.

-- What the transactions after one id and up to another added to our own accounts. Their sum, less
-- what players owe, is the cash and bank that are not owed to players.
create function own_gains(after bigint, through bigint, out fees numeric, out surplus numeric)
language plpgsql stable as $$
begin
    select coalesce(sum(gain) filter (where own = 'fees'), 0), coalesce(sum(gain), 0) into fees, surplus
    from unnest('{fees,house,provider_fees,equity,owed}'::account_kind[]) own, lateral (
        select amount as gain from transfers
        where credit_kind = own and credit_kind not in ('wallet', 'escrow')
          and transaction_id > after and transaction_id <= through
        union all
        select -amount from transfers
        where debit_kind = own and debit_kind not in ('wallet', 'escrow')
          and transaction_id > after and transaction_id <= through offset 0) gains;
end $$;

-- The same over all time, or nulls while the running totals are more than `most` transactions behind.
create function own_balances(most bigint default 200000, out fees numeric, out surplus numeric)
language plpgsql as $$
declare
    -- Read before the lock gives us an xid, so that whoever drew a lower id has an older one.
    latest constant bigint := (select coalesce(max(id), 0) from transactions);
    running own_totals;
begin
    select * into running from own_totals where only_row and through < latest for update skip locked;
    -- An xid from the future was restored from another cluster's dump.
    if found and running.next_xid not between pg_snapshot_xmin(pg_current_snapshot())
                                        and pg_current_xact_id() then
        update own_totals t
        set fees = t.fees + g.fees, surplus = t.surplus + g.surplus, through = next_through,
            next_through = greatest(next_through, least(latest, next_through + most)),
            next_xid = pg_current_xact_id()
        from own_gains(running.through, running.next_through) g where only_row;
    end if;
    select t.fees + g.fees, t.surplus + g.surplus into fees, surplus
    from own_totals t, own_gains(through, greatest(through, latest)) g
    where only_row and latest - through <= most;
end $$;

-- The columns are in the order of the table in ops/server/metrics.c.
create function read_gauges() returns table (
    nodes bigint, ownerless bigint, unsettled bigint, oldest_unsettled_ms bigint,
    longest_silence_ms bigint, escrow bigint, fees bigint, staking_paused integer,
    unsealed bigint, oldest_unsealed_ms bigint, outbox bigint, oldest_order_ms bigint,
    audited_at_ms bigint, audit_findings bigint, waiting bigint, job_delay_ms bigint,
    surplus bigint, refused bigint, oldest_held_ms bigint, oldest_unknown_ms bigint,
    oldest_unanalysed_ms bigint)
language plpgsql as $$
declare
    -- With no node that seals or sends, a queue is as long as history.
    counted_max constant integer := 100000;
begin
    select own.fees, own.surplus into fees, surplus from own_balances() own;
    nodes := (select count(*) from nodes where retired_at is null and lease_until > now());
    staking_paused := (select c.staking_paused::integer from controls c where only_row);

    select count(*) filter (where m.owner is null), count(s.held), coalesce(sum(s.held), 0),
           greatest(0, ms_between(min(s.started_at), now())),
           greatest(0, ms_between(min(s.heard_at), now()))
    into ownerless, unsettled, escrow, oldest_unsettled_ms, longest_silence_ms
    from matches m left join lateral (
        select held,
               (select at from match_events where match_id = m.id and seq = 1) as started_at,
               (select at from match_events where match_id = m.id
                order by seq desc limit 1) as heard_at
        from pots where id = m.id offset 0) s on true
    where m.live;

    select count(*), greatest(0, ms_between(min(queued_at), now()))
    into unsealed, oldest_unsealed_ms
    from (select queued_at from seal_queue order by id limit counted_max) q;

    select count(*), greatest(0, ms_between(min(queued_at), now())) into outbox, oldest_order_ms
    from (select queued_at from outbox order by withdrawal_id limit counted_max) o;

    select greatest(0, ms_between(min(requested_at) filter (where status = 'held'), now())),
           greatest(0, ms_between(min(approved_at) filter (where status <> 'held'), now()))
    into oldest_held_ms, oldest_unknown_ms
    from (select * from withdrawals where ended_at is null order by id limit counted_max) w;
    refused := (select count(*) from (select from refused_events where closed_at is null
                                      order by id limit counted_max) e);

    oldest_unanalysed_ms := (select greatest(0, ms_between(min(ended_at), now()))
                             from (select ended_at from screened_wins where claimed_until is not null and screen is null
                                   order by match_id limit counted_max) w);

    select ms_between('epoch', finished_at), findings into audited_at_ms, audit_findings
    from audits order by id desc limit 1;
    audited_at_ms := coalesce(audited_at_ms, 0);

    waiting := (select count(*) from engagements where match_id is null);
    job_delay_ms := (select greatest(0, ms_between(min(due_at), now())) from due_jobs);
    return next;
end $$;
