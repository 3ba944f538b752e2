-- Only a sandbox issues play money.
select 't_' || id, 'play money was issued, but the database is not a sandbox'
from transactions
where kind = 'play_money' and not exists (select from installation where sandbox)
order by id
