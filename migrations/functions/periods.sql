-- Closed periods. Days are UTC.

create trigger append_only before update or delete or truncate on periods
    execute function refuse_change('a closed period stays closed');
create trigger append_only before update or delete or truncate on period_totals
    execute function refuse_change('a closed period stays closed');
create trigger append_only before update or delete or truncate on period_balances
    execute function refuse_change('a closed period stays closed');

-- What the postings now give for each row of period_totals. That has no rows for accounts that were
-- added after a close, which stand for zeros.
create view recomputed_totals as
    with turnover as materialized (
        select width_bucket(day, array(select through + 1 from periods order by 1))
                   as periods_before,
               kind,
               -sum(change) filter (where change < 0) as debits,
               sum(change) filter (where change > 0) as credits
        from dated_entries
        where day <= (select max(through) from periods)
        group by 1, 2
    )
    select p.through, c.kind, coalesce(debits, 0) as debits, coalesce(credits, 0) as credits,
           sum(coalesce(debits, 0) - coalesce(credits, 0))
               over (partition by c.kind order by p.through) as balance
    from (select through, rank() over (order by through) - 1 as periods_before from periods) p
    cross join chart c
    left join turnover t on t.periods_before = p.periods_before and t.kind = c.kind;

-- A posting is dated when its database transaction began, and may commit on a later day. So it
-- holds a share of its day's lock until then. Sharers never wait for one another, and a close
-- takes the locks of past days alone, so today's postings never wait at all.
create function day_lock(day date) returns bigint language sql immutable as $$
    select (hashtext('day')::bigint << 32) + (day - date '1970-01-01')
$$;

-- Whether a posting may be dated `day`. That can be any day, so this holds off every close, and it
-- waits for one that has begun. Call it before locking anything that other postings need.
create function hold_day_open(day date) returns boolean language plpgsql as $$
begin
    perform pg_advisory_xact_lock_shared(hashtext('periods'), 0);
    return not exists (select from periods where through >= day);
end $$;

create function keep_out_of_closed_periods() returns trigger language plpgsql as $$
declare
    day date;
    dated boolean;
begin
    select min(posting_day(posted_at, dated_on)), count(dated_on) > 0 into day, dated from opened;
    if dated then
        perform hold_day_open(day);
    end if;
    perform pg_advisory_xact_lock_shared(day_lock(day));
    if exists (select from periods where through >= day) then
        -- Sent again, it has a new date.
        raise exception 'the books are closed for %', iso_day(day)
            using errcode = 'serialization_failure';
    end if;
    return null;
end $$;

create trigger in_open_period after insert on transactions referencing new table as opened
    execute function keep_out_of_closed_periods();

-- What should hold before the books are closed through a day.
create function period_checks(last_day date) returns table (name text, passed boolean, detail text)
language plpgsql stable set jit = off as $$
declare
    previous date := (select coalesce(max(through), '-infinity') from periods where through < last_day);
    unproved text := reconciliation_failure(previous, last_day);
    audit audits := (select a from audits a order by id desc limit 1);
    unaudited text := case
        when audit.id is null then 'No audit is on record.'
        when audit.findings > 0 then format('The last audit has findings: %s.', audit.findings)
        when exists (select from transactions
                     where posting_time(posted_at, dated_on) >= day_start(previous + 1)
                       and posting_time(posted_at, dated_on) < day_start(last_day + 1)
                       and posted_at > audit.started_at)
            then 'The period has postings that are newer than the last audit.' end;
    solvent boolean := surplus_at(last_day) >= 0;
begin
    return query values
        ('reconciled', unproved is null, coalesce(unproved, 'Cash is proved to the provider''s balance, or none has moved.')),
        ('audited', unaudited is null, coalesce(unaudited, 'The last audit covers the period, and found nothing.')),
        ('solvent', solvent, format('Cash and bank %s what is owed to players.',
                                    case when solvent then 'cover' else 'fall short of' end));
end $$;

-- Stores the totals and the balances of the period that was closed last, from those of the one before.
create function freeze_period(last_day date) returns void language plpgsql set jit = off as $$
declare
    previous date := (select coalesce(max(through), '-infinity') from periods where through < last_day);
begin
    insert into period_totals (through, kind, debits, credits, balance)
    select last_day, c.kind, coalesce(debit, 0), coalesce(credit, 0),
           coalesce(earlier.balance, 0) + coalesce(debit, 0) - coalesce(credit, 0)
    from chart c
    left join (select side.kind, sum(debit) as debit, sum(credit) as credit
               from turnover(day_start(previous + 1), day_start(last_day + 1)),
                    lateral (values (debit_kind, amount, 0), (credit_kind, 0, amount)) side (kind, debit, credit)
               group by 1) moved using (kind)
    left join period_totals earlier on (earlier.through, earlier.kind) = (previous, c.kind);

    insert into period_balances (through, kind, account_id, balance)
    select last_day, kind, account_id, sum(balance)
    from (select kind, account_id, balance from period_balances where through = previous
          union all
          select kind, id, -change from changes_between(day_start(previous + 1), day_start(last_day + 1))
          where id is not null) parts
    group by kind, account_id having sum(balance) <> 0;
end $$;

-- `member` is null for a command. Reads the period's postings, so it is not for a pooled connection.
create function close_period(member bigint, shell_user text, reason text, last_day date,
                             override text default null)
returns json language plpgsql set jit = off as $$
declare
    -- Longer than any database transaction stays open.
    days_in_flight constant integer := 100;
    previous date;
    failed text[];
    closer text := coalesce((select name from staff where id = member), shell_user);
begin
    perform pg_advisory_xact_lock(hashtext('periods'), 0);
    previous := (select max(through) from periods);
    if last_day >= utc_day(now()) then
        return refusal('period_not_over');
    elsif last_day <= previous then
        return refusal('period_closed');
    end if;

    perform pg_advisory_xact_lock(day_lock(last_day - back)) from generate_series(0, days_in_flight) back;
    failed := array(select name from period_checks(last_day) where not passed);
    if failed = '{}' then
        override := null;
    elsif override is null then
        return refusal('checks_failed');
    end if;
    insert into periods (through, closed_by, reason, failed_checks, override)
    values (last_day, closer, reason, failed, override);
    perform freeze_period(last_day);
    perform log_staff_action(member, shell_user, 'period.close', iso_day(last_day),
                             reason || coalesce(' (not ' || array_to_string(failed, ', not ') || ': ' || override || ')', ''));
    return json_build_object('from', iso_day(previous + 1), 'through', iso_day(last_day),
                             'closed_at', rfc3339(now()), 'closed_by', closer);
end $$;
