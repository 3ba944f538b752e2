-- Each kind of account's balance from the postings before $1, on its side, and then the totals.
with balances as (
    select c.place, c.account, greatest(b.balance, 0) as debit, greatest(-b.balance, 0) as credit
    from chart c left join balances_before($1) b using (kind)
    where not c.optional or b.balance is not null
)
select coalesce(account, 'total'), sum(debit), sum(credit)
from balances
group by rollup ((place, account))
order by place nulls last
