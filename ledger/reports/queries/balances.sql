-- Every account with its balance, debits less credits, and the last day of the books. Wherever a
-- balance is on record apart from the postings, it is taken from there, so that the two can differ.
with balances (kind, id, balance) as (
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
    union all
    select kind, null, -coalesce(e.sum, 0)
    from chart left join (select kind, sum(change) from entries where account_id is null group by kind) e
        using (kind)
    where kind in ('cash', 'play_money', 'fees', 'house') or optional and e.sum is not null
)
select account_name(kind, id), balance,
       (select iso_day(utc_day(coalesce(max(posted_at), now()))) from transactions)
from balances join chart using (kind)
order by place, id
