-- Every pot's escrow equals its postings.
select 'm_' || p.id,
       format('escrow holds %s, but its postings come to %s', p.held, coalesce(e.sum, 0))
from pots p
left join (select account_id, sum(change) from entries where kind = 'escrow' group by account_id) e
    on e.account_id = p.id
where p.held <> coalesce(e.sum, 0)
order by p.id
