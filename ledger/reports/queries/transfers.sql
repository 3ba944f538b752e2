-- Every transfer from $1 and before $2, day by day in the order of the books.
select transaction_public_id(id), line, rfc3339(posted_at), kind,
       account_name(debit_kind, debit_id), account_name(credit_kind, credit_id), amount,
       (select currency from installation), match_public_id(pot_id),
       transaction_public_id(corrects), reference, memo, iso_day(day)
from transfers_between($1, $2)
order by day, id, line
