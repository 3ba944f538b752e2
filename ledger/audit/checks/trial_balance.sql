-- All the money that came in, less what went out, is accounted for.
with totals as (
    select coalesce(-sum(change) filter (where kind in ('play_money', 'cash')), 0) as issued,
           coalesce(sum(change) filter (where kind in ('fees', 'suspense', 'withdrawals', 'house')), 0)
               + (select coalesce(sum(available - owed), 0) from wallets)
               + (select coalesce(sum(held), 0) from pots) as held
    from entries
)
select 'books', format('%s came in, but the other accounts hold %s', issued, held)
from totals
where issued <> held
