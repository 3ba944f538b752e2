-- Delivering the payout orders that withdrawals.sql puts in the outbox.

-- `first_ms` after the first try, doubling each time up to an hour. Up to a quarter is taken off at
-- random, so that orders which failed together do not come back together.
create function retry_wait(tries integer, first_ms integer) returns interval language sql as $$
    select least(first_ms::bigint << least(tries - 1, 22), 3600000) * (1 - random() / 4)
           * interval '1 ms'
$$;

-- What the provider asked for in Retry-After, up to an hour, and up to a tenth more at random.
create function requested_wait(seconds bigint) returns interval language sql as $$
    select least(seconds, 3600) * (1 + random() / 10) * interval '1 s'
$$;

-- Takes the payouts that are due, and books their next try in case this one is never reported. That
-- lies well past this one's timeout, which only starts once the node has our reply, so that two
-- tries of a payout do not overlap. One with a new hold goes back to finance instead.
-- After a restore, none is due until they are released.
create function claim_payouts(most integer, timeout_ms integer, first_ms integer, ages jsonb)
returns table (withdrawal_id bigint, attempt integer, body text) language plpgsql as $$
declare
    w withdrawals;
begin
    if exists (select from restores where payouts_released_at is null) then
        return;
    end if;
    for w in select x.* from outbox d join withdrawals x on x.id = d.withdrawal_id
             where due_at <= now() order by due_at limit most for no key update skip locked loop
        continue when hold_again(w, ages);
        update withdrawals set tried = true where id = w.id and not tried;
        return query
        update outbox o
        set attempts = attempts + 1,
            due_at = now() + timeout_ms * interval '1 ms'
                     + greatest(retry_wait(attempts + 1, first_ms), interval '5 s')
        where o.withdrawal_id = w.id returning o.withdrawal_id, o.attempts, o.body;
    end loop;
end $$;

-- `error` is null if the provider took the payout. A failure that is reported late does not cut
-- short the claim of a later try.
create function report_payout(withdrawal bigint, attempt integer, error text, first_ms integer,
                              retry_after_s bigint) returns void language plpgsql as $$
begin
    if error is not null then
        update outbox
        set last_error = error,
            due_at = now() + greatest(retry_wait(attempts, first_ms), requested_wait(retry_after_s))
        where withdrawal_id = withdrawal and attempts = attempt;
        return;
    end if;
    update withdrawals set status = 'sent' where id = withdrawal and status < 'sent';
    delete from outbox where withdrawal_id = withdrawal;
end $$;
