-- The accounts of an export from $1 and before $2, with their opening and closing balances, debits
-- less credits, and the days of those. Wherever a balance is on record apart from the postings, it is
-- counted back from there, so that the two can differ.
with recorded (kind, id, balance) as (
    select 'wallet'::account_kind, id, -available::numeric from wallets
    union all
    select 'owed', id, owed from wallets
    where id in (select account_id from entries where kind = 'owed' union select id from wallets where owed > 0)
    union all
    select 'escrow', id, -held from pots
    union all
    select 'suspense', null, -coalesce(sum(in_suspense), 0) from deposits
    union all
    select 'withdrawals', null, -coalesce(sum(amount), 0) from withdrawals where ended_at is null
), whole (books) as not materialized (
    select not isfinite($1::timestamptz) and not isfinite($2::timestamptz)
), changes as (
    select account_kind as kind, coalesce(account_id, 0) as id, sum(change) as since_opening,
           sum(change) filter (where day >= utc_day($2)) as since_closing,
           bool_or(day < utc_day($2)) as moved
    from entries_between($1, 'infinity'), whole where not books
    group by 1, 2
), balances (kind, id, opening, closing, listed) as (
    select r.kind, r.id, case when isfinite($1) then balance + coalesce(since_opening, 0) else 0 end,
           balance + coalesce(since_closing, 0), r.id is null or books or moved
    from recorded r left join changes c on (c.kind, c.id) = (r.kind, coalesce(r.id, 0)), whole
    union all
    select kind, null, coalesce(opening.balance, 0), coalesce(closing.balance, 0),
           not optional or closing.balance is not null
    from chart left join balances_before($1) opening using (kind)
               left join balances_before($2) closing using (kind)
    where kind not in ('wallet', 'owed', 'escrow', 'suspense', 'withdrawals')
)
select account_name(kind, id), opening, iso_day(utc_day($1) - 1), closing,
       (select iso_day(last_day_of($1, $2)))
from balances join chart using (kind)
where listed or opening <> 0 or closing <> 0
order by place, id
