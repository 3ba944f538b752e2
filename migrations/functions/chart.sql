-- The accounts, the day on which a posting counts, and balances on a day. Days are UTC.
--
-- Kinds are written as text here: a view or an SQL function cannot name an enum's value in the
-- database transaction that adds it, and `migrate` is one transaction.

-- Without an id, the name that stands for every account of the kind.
create function account_name(kind account_kind, id bigint default null) returns text
language sql stable as $$
    select case kind::text
        when 'cash' then 'assets:cash'
        when 'bank' then 'assets:bank'
        when 'owed' then 'assets:owed'
        when 'wallet' then 'liabilities:wallets'
        when 'escrow' then 'liabilities:escrow'
        when 'suspense' then 'liabilities:suspense'
        when 'withdrawals' then 'liabilities:withdrawals'
        when 'equity' then 'equity:owners'
        when 'play_money' then 'equity:play_money'
        when 'fees' then 'revenue:fees'
        when 'house' then 'expenses:house'
        when 'provider_fees' then 'expenses:provider_fees'
    end || coalesce(':' || case kind when 'escrow' then match_public_id(id)
                                     else player_public_id(id) end, '')
$$;

-- In the order of a trial balance. Reports list an `optional` account only once it has a posting.
create view chart as
    select name::account_kind as kind, account_name(name::account_kind) as account, place,
           name in ('bank', 'equity', 'provider_fees') as optional
    from unnest(array['cash', 'bank', 'owed', 'wallet', 'escrow', 'suspense', 'withdrawals', 'equity',
                      'play_money', 'fees', 'house', 'provider_fees']) with ordinality kinds (name, place);

create function posting_day(posted_at timestamptz, dated_on date) returns date
language sql immutable as $$
    select coalesce(dated_on, utc_day(posted_at))
$$;

-- A posting that is dated back counts at the very end of its day. Ranges of this have an index.
create function posting_time(posted_at timestamptz, dated_on date) returns timestamptz
language sql immutable as $$
    select least(posted_at, ((dated_on + 1)::timestamp - interval '1 microsecond') at time zone 'UTC')
$$;

create function day_start(day date) returns timestamptz language sql immutable as $$
    select day::timestamp at time zone 'UTC'
$$;

-- The same rows as `entries`, with their transactions, in one pass over both tables.
create view dated_entries as
    select t.id as transaction_id, x.line, posting_day(t.posted_at, t.dated_on) as day, side.kind,
           side.account_id, side.change
    from transactions t
    join transfers x on x.transaction_id = t.id
    cross join lateral (values (x.debit_kind, x.debit_id, -x.amount::bigint),
                               (x.credit_kind, x.credit_id, x.amount::bigint))
        side (kind, account_id, change);

-- Ids only roughly follow time, so these narrow a search of `transfers` and time still decides.
-- Those that were dated back stand apart, since they would stretch the range over later periods.
create function ids_between(since timestamptz, until timestamptz, out first_id bigint, out last_id bigint,
                            out dated_ids bigint[])
language plpgsql stable set plan_cache_mode = force_custom_plan as $$
begin
    select coalesce(min(id) filter (where dated_on is null), 0),
           coalesce(max(id) filter (where dated_on is null), 0),
           array_agg(id) filter (where dated_on is not null)
    into first_id, last_id, dated_ids from transactions
    where posting_time(posted_at, dated_on) >= since and posting_time(posted_at, dated_on) < until;
end $$;

-- The transfers that count from `since` and before `until`, with their transactions. The planner
-- inlines this, and reads no more of either table than the range.
create function transfers_between(since timestamptz, until timestamptz)
returns table (id bigint, kind transaction_kind, pot_id bigint, posted_at timestamptz, day date,
               reference text, memo text, corrects bigint, line smallint, debit_kind account_kind,
               debit_id bigint, credit_kind account_kind, credit_id bigint, amount bigint)
language sql stable as $$
    select t.id, t.kind, t.pot_id, t.posted_at, posting_day(t.posted_at, t.dated_on), t.reference, t.memo,
           t.corrects, x.line, x.debit_kind, x.debit_id, x.credit_kind, x.credit_id, x.amount
    from transactions t join transfers x on x.transaction_id = t.id
    where posting_time(t.posted_at, t.dated_on) >= since and posting_time(t.posted_at, t.dated_on) < until
      and (since = '-infinity' and until = 'infinity'
           or x.transaction_id between (select first_id from ids_between(since, until))
                                   and (select last_id from ids_between(since, until))
           or x.transaction_id = any ((select dated_ids from ids_between(since, until))::bigint[]))
$$;

-- Each of those seen from both sides, as in `entries`.
create function entries_between(since timestamptz, until timestamptz)
returns table (id bigint, kind transaction_kind, day date, account_kind account_kind, account_id bigint,
               change bigint)
language sql stable as $$
    select x.id, x.kind, x.day, side.*
    from transfers_between(since, until) x,
         lateral (values (debit_kind, debit_id, -amount), (credit_kind, credit_id, amount)) side
$$;

-- Who staked what. The offset makes it a look-up for each pot, and never a join with all stakes.
create function pot_stakes(pot bigint) returns table (player bigint, amount bigint) language sql stable as $$
    select debit_id, amount from transactions join transfers on transaction_id = id
    where key = 'open:' || pot offset 0
$$;

-- What moved between the kinds of account. It is planned anew, for the size of the range.
create function turnover(since timestamptz, until timestamptz)
returns table (kind transaction_kind, debit_kind account_kind, credit_kind account_kind, amount numeric)
language plpgsql stable set plan_cache_mode = force_custom_plan set jit = off as $$
begin
    return query select x.kind, x.debit_kind, x.credit_kind, sum(x.amount)
                 from transfers_between(since, until) x group by 1, 2, 3;
end $$;

-- Debits less credits before `until`, for each kind of account that has had a posting by then. It
-- starts from the totals of the closed periods, which the audit holds to their postings.
create function balances_before(until timestamptz) returns table (kind account_kind, balance numeric)
language sql stable as $$
    with frozen as materialized (select * from period_totals where day_start(through + 1) <= until)
    select kind, sum(change)
    from (select kind, debits - credits from frozen where debits + credits > 0
          union all
          select side.*
          from turnover((select coalesce(day_start(max(through) + 1), '-infinity') from frozen), until),
               lateral (values (debit_kind, amount), (credit_kind, -amount)) side) changes (kind, change)
    group by kind
$$;

-- What each wallet, debt and pot gained, and each other kind of account. It is planned as `turnover` is.
create function changes_between(since timestamptz, until timestamptz)
returns table (kind account_kind, id bigint, change numeric)
language plpgsql stable set plan_cache_mode = force_custom_plan set jit = off as $$
begin
    return query select e.account_kind, e.account_id, sum(e.change)
                 from entries_between(since, until) e group by 1, 2;
end $$;

-- Debits less credits before `until`, unless zero, of each wallet, debt and pot, of suspense and of
-- withdrawals. It counts back from the next balances that are on record apart from the postings: those
-- of a close, or else today's.
create function recorded_balances_before(until timestamptz)
returns table (kind account_kind, id bigint, balance numeric) language sql stable as $$
    with next (through) as (select min(through) from periods where day_start(through + 1) >= until)
    select kind::account_kind, id, sum(balance)
    from (select kind::text, account_id, balance from period_balances
          where through = (select through from next)
          union all
          select kind::text, null, balance from period_totals where through = (select through from next)
          union all
          select * from (select 'wallet', id, -available from wallets
                         union all
                         select 'owed', id, owed from wallets where owed > 0
                         union all
                         select 'escrow', id, -held from pots where not closed
                         union all
                         select 'suspense', null, -in_suspense from deposits where in_suspense > 0
                         union all
                         select 'withdrawals', null, -amount from withdrawals where ended_at is null) today
          where (select through from next) is null
          union all
          select kind::text, id, change
          from changes_between(until, (select coalesce(day_start(through + 1), 'infinity') from next)))
        parts (kind, id, balance)
    where id is not null or kind in ('suspense', 'withdrawals')
    group by 1, 2 having sum(balance) <> 0
$$;

-- Debits less credits before `until` of one wallet, debt or pot, counted on from the last close.
create function account_balance_before(of_kind account_kind, account bigint, until timestamptz) returns numeric
language plpgsql stable set plan_cache_mode = force_custom_plan set jit = off as $$
declare
    closed date := (select max(through) from periods where day_start(through + 1) <= until);
    since timestamptz := coalesce(day_start(closed + 1), '-infinity');
begin
    return coalesce((select balance from period_balances
                     where (through, kind, account_id) = (closed, of_kind, account)), 0)
         + (select coalesce(sum(amount), 0) from transfers_between(since, until)
            where debit_kind = of_kind and debit_id = account)
         - (select coalesce(sum(amount), 0) from transfers_between(since, until)
            where credit_kind = of_kind and credit_id = account);
end $$;

-- Cash and bank, or a sandbox's play money, less what is owed to players, at the end of a day.
create function surplus_at(last_day date) returns numeric language plpgsql stable as $$
begin
    return (select coalesce(sum(balance), 0) from balances_before(day_start(last_day + 1))
            where kind in ('cash', 'bank', 'play_money', 'wallet', 'escrow', 'withdrawals', 'suspense'));
end $$;

-- The last of a range of whole days. An open one ends with the books.
create function last_day_of(since timestamptz, until timestamptz) returns date language sql stable as $$
    select case when isfinite(until) then utc_day(until) - 1
                else utc_day(greatest(since, coalesce(
                    (select max(posting_time(posted_at, dated_on)) from transactions), now()))) end
$$;
