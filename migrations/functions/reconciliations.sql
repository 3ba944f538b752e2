-- What is kept of reconciliations with the provider's statements. ledger/reconcile does the pairing.

create trigger append_only before update or delete or truncate on reconciliations
    execute function refuse_change('reconcile again instead');

-- `house` is where a fee went before it had an account of its own.
create function is_provider_fee(debit account_kind, credit account_kind) returns boolean
language sql stable as $$
    select 'provider_fees' in (debit::text, credit::text) or 'house' in (debit, credit)
$$;

-- What each transaction added to cash.
create view cash_movements as
    select transaction_id, sum(case debit_kind when 'cash' then amount else -amount end)::bigint as amount,
           bool_and(is_provider_fee(debit_kind, credit_kind)) as is_fee
    from transfers
    -- The second halves let the indexes of the books' own accounts serve.
    where debit_kind = 'cash' and debit_kind not in ('wallet', 'escrow')
       or credit_kind = 'cash' and credit_kind not in ('wallet', 'escrow')
    group by transaction_id;

-- What a closed period was proved with never changes. A record that came after the close may.
create function is_frozen(c cleared_transactions, closed date) returns boolean language sql immutable as $$
    select c.provider_day <= closed and c.closed_then < closed
$$;

-- `days` count from 1970.
create function record_reconciliation(member bigint, shell_user text, since date, through_day date,
                                      file bytea, its_differences bigint, closing bigint, ids bigint[],
                                      days integer[]) returns void
language plpgsql set plan_cache_mode = force_custom_plan set jit = off as $$
declare
    closed date;
begin
    perform pg_advisory_xact_lock_shared(hashtext('periods'), 0);
    perform pg_advisory_xact_lock(hashtext('reconciliations'), 0);
    closed := (select coalesce(max(through), '-infinity') from periods);
    delete from cleared_transactions c using transactions t
    where t.id = c.transaction_id and provider_day between since and through_day and not is_frozen(c, closed)
      and posting_day(t.posted_at, t.dated_on) >= since;
    insert into cleared_transactions as c (transaction_id, provider_day, closed_then)
    select id, date '1970-01-01' + day, closed from unnest(ids, days) cleared (id, day)
    on conflict (transaction_id) do update set provider_day = excluded.provider_day, closed_then = closed
    where not is_frozen(c, closed);
    insert into reconciliations (first_day, last_day, ran_by, file_sha256, differences, closing_balance)
    values (since, through_day, coalesce((select name from staff where id = member), shell_user), file,
            its_differences, closing);
    perform log_staff_action(member, shell_user, 'statement.reconcile', iso_day(through_day),
                             format('From %s: %s differences', iso_day(since), its_differences));
end $$;

-- Why the cash from the day after `previous` through `through_day` is not proved, or null.
create function reconciliation_failure(previous date, through_day date) returns text
language plpgsql stable set jit = off as $$
declare
    run reconciliations := (select r from reconciliations r where last_day = through_day order by id desc limit 1);
    moved boolean;
    first_event date;
    last_uncleared date;
    at_provider numeric;
    since date;
    unproved date;
begin
    select bool_or(day <= through_day), min(day) filter (where kind <> 'manual'),
           max(day) filter (where provider_day is null and day <= through_day),
           coalesce(sum(amount) filter (where coalesce(provider_day, day) <= through_day), 0)
    into moved, first_event, last_uncleared, at_provider
    from (select m.amount, t.kind, posting_day(t.posted_at, t.dated_on) as day, c.provider_day
          from cash_movements m join transactions t on t.id = m.transaction_id
          left join cleared_transactions c using (transaction_id)) movements;
    -- What was booked by hand before the first payment is an opening balance, which no row shows.
    since := greatest(previous + 1, least(first_event, run.first_day, through_day));
    unproved := (select min(since + n) from generate_series(0, through_day - since) n
                 where (select differences from reconciliations where since + n between first_day and last_day
                        order by id desc limit 1) is distinct from 0);
    return case
        when run.id is null then case when moved then
            format('No reconciliation on record ends on %s.', iso_day(through_day)) end
        when run.differences > 0 then
            format('The last reconciliation, by %s, found differences: %s.', run.ran_by, run.differences)
        when run.closing_balance is null then
            'The last reconciliation was not given the provider''s closing balance.'
        when unproved is not null then
            format('%s is in no reconciliation, or its last one found differences.', iso_day(unproved))
        when last_uncleared >= since or at_provider <> run.closing_balance then
            'Cash has moved that the last reconciliation does not cover. Reconcile the whole period again.'
    end;
end $$;

create function put_statement_part(member bigint, its_upload text, its_part integer, bytes bytea)
returns json language sql as $$
    insert into statement_parts (member_id, upload, part, data) values (member, its_upload, its_part, bytes)
    on conflict (member_id, upload, part) do update set data = bytes, sent_at = now()
    returning json_build_object('bytes', length(bytes))
$$;

-- A statement names the provider's customers.
create function expire_statement_parts(most integer) returns void language sql as $$
    delete from statement_parts where ctid = any (array(
        select ctid from statement_parts where sent_at < now() - interval '1 hour' limit most))
$$;
