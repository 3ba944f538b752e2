-- Money takes only the routes that its transaction's kind allows, and through no other pot.
select 't_' || t.id,
       format('line %s moves %s from %s to %s, which a %s transaction%s may not', x.line, x.amount,
              concat_ws(' ', x.debit_kind, x.debit_id), concat_ws(' ', x.credit_kind, x.credit_id),
              t.kind, ' of m_' || t.pot_id)
from transfers x join transactions t on t.id = x.transaction_id
where (case t.kind
    when 'play_money' then x.debit_kind = 'play_money' and x.credit_kind = 'wallet'
    when 'stake' then x.debit_kind = 'wallet' and x.credit_kind = 'escrow' and x.credit_id = t.pot_id
    when 'deposit' then x.debit_kind = 'cash' and x.credit_kind in ('wallet', 'owed', 'suspense')
    when 'chargeback' then
        x.debit_kind in ('wallet', 'owed', 'suspense', 'house') and x.credit_kind = 'cash'
    when 'chargeback_reversal' then
        x.debit_kind = 'cash' and x.credit_kind in ('wallet', 'owed', 'suspense', 'house')
    when 'withdrawal' then x.debit_kind in ('wallet', 'suspense') and x.credit_kind = 'withdrawals'
    when 'withdrawal_paid' then x.debit_kind = 'withdrawals' and x.credit_kind = 'cash'
    when 'withdrawal_returned' then
        x.debit_kind = 'withdrawals' and x.credit_kind in ('wallet', 'owed', 'suspense', 'house')
    when 'goodwill' then x.debit_kind = 'house' and x.credit_kind = 'wallet'
    when 'manual' then array[x.debit_kind, x.credit_kind] <@ '{wallet,owed,house,cash,fees}'
    else x.debit_kind = 'escrow' and x.debit_id = t.pot_id and x.credit_kind in ('wallet', 'fees')
    end) is not true
order by t.id, x.line
