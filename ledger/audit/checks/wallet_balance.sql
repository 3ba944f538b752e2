-- Every wallet equals its postings.
select 'p_' || w.id,
       format('the wallet holds %s, but its postings come to %s', w.available, coalesce(e.sum, 0))
from wallets w
left join (select account_id, sum(change) from entries where kind = 'wallet' group by account_id) e
    on e.account_id = w.id
where w.available <> coalesce(e.sum, 0)
order by w.id
