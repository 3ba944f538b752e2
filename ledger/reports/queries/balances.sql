-- The accounts of an export from $1 and before $2, with their opening and closing balances, debits
-- less credits, and the days of those. Wherever a balance is on record apart from the postings, it is
-- counted back from there, so that the two can differ.
with whole (books) as not materialized (
    select not isfinite($1::timestamptz) and not isfinite($2::timestamptz)
), parts (kind, id, closing, change) as (
    select *, 0 from recorded_balances_before($2)
    union all
    select account_kind, account_id, 0, change from entries_between($1, $2), whole
    where not books and (account_id is not null or account_kind in ('suspense', 'withdrawals'))
    union all
    -- These are listed even if they are empty and have not moved.
    select kind, null, 0, 0 from unnest('{suspense,withdrawals}'::account_kind[]) kind
    union all
    select kind, id, 0, 0
    from (select 'wallet'::account_kind as kind, id from wallets
          union all
          select kind, account_id from entries where kind = 'owed'
          union all
          select 'escrow', id from pots) accounts, whole
    where books
), balances (kind, id, opening, closing) as (
    select kind, id, case when isfinite($1) then sum(closing + change) else 0 end, sum(closing)
    from parts group by kind, id
    union all
    select kind, null, coalesce(opening.balance, 0), coalesce(closing.balance, 0)
    from chart left join balances_before($1) opening using (kind)
               left join balances_before($2) closing using (kind)
    where kind not in ('wallet', 'owed', 'escrow', 'suspense', 'withdrawals')
      and (not optional or closing.balance is not null)
)
select account_name(kind, id), opening, iso_day(utc_day($1) - 1), closing,
       (select iso_day(last_day_of($1, $2)))
from balances join chart using (kind)
order by place, id
