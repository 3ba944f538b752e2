-- Every pot belongs to a match.
select 'm_' || p.id, 'there is a pot, but no match'
from pots p
where not exists (select from matches m where m.id = p.id)
order by p.id
