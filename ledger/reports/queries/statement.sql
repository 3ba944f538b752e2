-- The entries from $3 and before $4 of the accounts of the kinds $1, or of the one with the id $2,
-- between an opening and a closing row. Assets and expenses count debits up, and the rest credits.
with mine as (
    select t.id, e.line, t.posted_at, posting_time(t.posted_at, t.dated_on) as at, t.kind, t.pot_id,
           t.reference, t.memo,
           e.kind as account_kind, e.account_id, e.change,
           case when e.kind in ('cash', 'bank', 'owed', 'house', 'provider_fees') then -e.change
                else e.change end as gain
    from entries e join transactions t on t.id = e.transaction_id
    where e.kind = any ($1::account_kind[]) and ($2::bigint is null or e.account_id = $2)
      and posting_time(t.posted_at, t.dated_on) < $4
), lines as (
    select 0 as part, null::date as day,
           null::bigint as id, null::smallint as line, null::timestamptz as posted_at,
           'opening' as kind, null as account, null::bigint as pot_id, null as reference,
           null as memo, null::numeric as debit, null::numeric as credit,
           coalesce(sum(gain), 0) as gain
    from mine where at < $3
    union all
    select 1, utc_day(at), id, line, posted_at, kind::text, account_name(account_kind, account_id), pot_id,
           reference, memo, greatest(-change, 0), greatest(change, 0), gain
    from mine where at >= $3
    union all
    select 2, null, null, null, null, 'closing', null, null, null, null, null, null, 0
)
select rfc3339(posted_at), transaction_public_id(id), kind, account, debit, credit,
       sum(gain) over (order by part, day, id, line, debit rows unbounded preceding),
       match_public_id(pot_id), reference, memo, iso_day(day)
from lines
order by part, day, id, line, debit
