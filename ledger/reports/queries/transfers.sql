-- Every transfer, in the order of the books.
select transaction_public_id(t.id), x.line, rfc3339(t.posted_at), t.kind,
       account_name(x.debit_kind, x.debit_id), account_name(x.credit_kind, x.credit_id), x.amount,
       (select currency from installation), match_public_id(t.pot_id),
       transaction_public_id(t.corrects), t.reference, t.memo,
       iso_day(posting_day(t.posted_at, t.dated_on))
from transactions t join transfers x on x.transaction_id = t.id
order by t.id, x.line
