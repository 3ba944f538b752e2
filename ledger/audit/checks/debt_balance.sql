-- What each player owes equals its postings.
select 'p_' || w.id, format('the player owes %s, but the postings come to %s', w.owed, coalesce(e.sum, 0))
from wallets w
left join (select account_id, -sum(change) as sum from entries where kind = 'owed' group by account_id) e
    on e.account_id = w.id
where w.owed <> coalesce(e.sum, 0)
order by w.id
