-- What players could claim, against what there is to pay them with, from the postings before $1.
-- Debts of players are no cover, since they may never be paid.
with balances as materialized (
    select kind, -balance as credit from balances_before($1)
), items (place, item, kinds, sign) as (
    values (1, account_name('wallet'), '{wallet}'::account_kind[], 1),
           (2, account_name('escrow'), '{escrow}', 1),
           (3, account_name('withdrawals'), '{withdrawals}', 1),
           (4, account_name('suspense'), '{suspense}', 1),
           (5, 'owed to players', '{wallet,escrow,withdrawals,suspense}', 1),
           (6, account_name('cash'), '{cash}', -1),
           (7, account_name('bank'), '{bank}', -1),
           (8, account_name('play_money'), '{play_money}', -1),
           (9, 'surplus', '{cash,bank,play_money,wallet,escrow,withdrawals,suspense}', -1)
)
select item, sign * (select coalesce(sum(credit), 0) from balances where kind = any (kinds))
from items
where kinds <> '{bank}' or exists (select from balances where kind = 'bank')
order by place
