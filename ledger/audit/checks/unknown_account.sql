-- Transfers touch only wallets and pots that exist.
select 't_' || transaction_id, format('line %s names %s, which does not exist', line, account)
from (
    select transaction_id, line, 'the wallet of p_' || account_id as account from entries e
    where kind in ('wallet', 'owed') and not exists (select from wallets w where w.id = e.account_id)
    union all
    select transaction_id, line, 'the pot of m_' || account_id from entries e
    where kind = 'escrow' and not exists (select from pots p where p.id = e.account_id)
) unknown_accounts
order by transaction_id, line
