-- All the money that was issued is in a wallet, in escrow or in fees.
with totals as (
    select coalesce(-sum(change) filter (where kind = 'play_money'), 0) as issued,
           coalesce(sum(change) filter (where kind = 'fees'), 0)
               + (select coalesce(sum(available), 0) from wallets)
               + (select coalesce(sum(held), 0) from pots) as held
    from entries
)
select 'books', format('%s was issued, but wallets, escrow and fees hold %s', issued, held)
from totals
where issued <> held
