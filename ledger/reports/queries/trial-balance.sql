-- Each kind of account's balance from the postings before $1, on its side, and then the totals.
with balances as (
    select c.place, c.account, greatest(-e.sum, 0) as debit, greatest(e.sum, 0) as credit
    from chart c
    left join (select kind, sum(change) from dated_entries where posted_at < $1 group by kind) e
        using (kind)
)
select coalesce(account, 'total'), sum(debit), sum(credit)
from balances
group by rollup ((place, account))
order by place nulls last
