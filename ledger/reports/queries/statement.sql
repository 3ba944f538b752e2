-- The entries from $3 and before $4 of the accounts of the kinds $1, or of the one with the id $2,
-- between an opening and a closing row. Assets and expenses count debits up, and the rest credits.
with signs as (
    select kind as account_kind,
           case when kind in ('cash', 'bank', 'owed', 'house', 'provider_fees') then -1 else 1 end as sign
    from unnest($1::account_kind[]) kind
), opening (account_kind, change) as (
    select kind, -balance from balances_before($3) where $2::bigint is null
    union all
    select kind, -account_balance_before(kind, $2, $3) from unnest($1) kind where $2 is not null
), mine as (
    select *, debit_kind as account_kind, debit_id as account_id, -amount as change
    from transfers_between($3, $4) where debit_kind = any ($1) and ($2 is null or debit_id = $2)
    union all
    select *, credit_kind, credit_id, amount
    from transfers_between($3, $4) where credit_kind = any ($1) and ($2 is null or credit_id = $2)
), lines as (
    select 0 as part, null::date as day, null::bigint as id, null::smallint as line,
           null::timestamptz as posted_at, 'opening' as kind, null as account, null::bigint as pot_id,
           null as reference, null as memo, null::numeric as debit, null::numeric as credit,
           coalesce(sum(sign * change), 0) as gain
    from opening join signs using (account_kind)
    union all
    select 1, day, id, line, posted_at, kind::text, account_name(account_kind, account_id), pot_id,
           reference, memo, greatest(-change, 0), greatest(change, 0), sign * change
    from mine join signs using (account_kind)
    union all
    select 2, null, null, null, null, 'closing', null, null, null, null, null, null, 0
)
select rfc3339(posted_at), transaction_public_id(id), kind, account, debit, credit,
       sum(gain) over (order by part, day, id, line, debit rows unbounded preceding),
       match_public_id(pot_id), reference, memo, iso_day(day)
from lines
order by part, day, id, line, debit
