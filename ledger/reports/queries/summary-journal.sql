-- The postings from $1 and before $2 as a few entries that each balance, and then the totals. There is
-- one for each kind of transaction, and for postings by hand one for each pair of accounts.
with moved as (
    select *, dense_rank() over (order by kind = 'manual', kind,
                                          case kind when 'manual' then (debit_kind, credit_kind) end) as entry,
           case kind
               when 'play_money' then 'Play money issued'
               when 'stake' then 'Stakes placed'
               when 'payout' then 'Matches won, and their fees'
               when 'refund' then 'Stakes returned'
               when 'deposit' then 'Deposits'
               when 'chargeback' then 'Chargebacks'
               when 'chargeback_reversal' then 'Chargebacks reversed'
               when 'deposit_refund' then 'Deposits refunded'
               when 'debt_repayment' then 'Debts repaid from wallets'
               when 'withdrawal' then 'Withdrawals requested'
               when 'withdrawal_paid' then 'Withdrawals paid'
               when 'withdrawal_returned' then 'Withdrawals returned'
               when 'goodwill' then 'Goodwill'
               when 'restitution' then 'Losses to cheats returned'
               when 'manual' then case
                   when 'fees' in (debit_kind, credit_kind) then 'Revenue corrected'
                   when debit_kind = 'provider_fees' then 'Provider fees'
                   when credit_kind = 'provider_fees' then 'Provider fees returned'
                   when (debit_kind, credit_kind) = ('bank', 'cash') then 'Moved to the bank'
                   when (debit_kind, credit_kind) = ('cash', 'bank') then 'Moved to the provider'
                   when debit_kind = 'equity' and credit_kind in ('cash', 'bank') then 'Paid to the owners'
                   when credit_kind = 'equity' and debit_kind in ('cash', 'bank') then 'Paid in by the owners'
                   else 'Other postings by hand' end
           end as description
    from turnover($1, $2)
), lines as (
    select entry, description, c.account, c.place, sum(debit) as debit, sum(credit) as credit
    from moved,
         lateral (values (debit_kind, amount, null), (credit_kind, null, amount)) side (kind, debit, credit)
    join chart c using (kind)
    group by 1, 2, 3, 4, debit is null
)
select day, entry, description, account, debit, credit
from (select (select iso_day(last_day_of($1, $2))) as day, * from lines
      union all
      select null, null, null, 'total', null, coalesce(sum(debit), 0), coalesce(sum(credit), 0) from lines) l
order by entry, debit is null, place
