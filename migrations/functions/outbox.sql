-- Delivering the payout orders that withdrawals.sql puts in the outbox.

-- `first_ms` after the first try, doubling each time, and never over an hour.
create function retry_wait(tries integer, first_ms integer) returns interval
language sql immutable as $$
    select least(first_ms::bigint << least(tries - 1, 22), 3600000) * interval '1 ms'
$$;

-- Takes the payouts that are due, and books their next try in case this one is never reported. That
-- lies past this one's timeout, so that no two tries of a payout overlap.
create function claim_payouts(most integer, timeout_ms integer, first_ms integer)
returns table (withdrawal_id bigint, body text) language plpgsql as $$
begin
    return query
    update outbox o
    set attempts = attempts + 1,
        due_at = now() + timeout_ms * interval '1 ms' + retry_wait(attempts + 1, first_ms)
    where o.withdrawal_id = any (array(select d.withdrawal_id from outbox d where due_at <= now()
                                       order by due_at limit most for update skip locked))
    returning o.withdrawal_id, o.body;
end $$;

-- `error` is null if the provider took the payout.
create function report_payout(withdrawal bigint, error text, first_ms integer) returns void
language plpgsql as $$
begin
    if error is not null then
        update outbox set last_error = error, due_at = now() + retry_wait(attempts, first_ms)
        where withdrawal_id = withdrawal;
        return;
    end if;
    update withdrawals set status = 'sent' where id = withdrawal and status = 'approved';
    delete from outbox where withdrawal_id = withdrawal;
end $$;
