-- What each wallet, debt and pot stood at when a period ended, debits less credits, unless that was
-- nothing. Reports count from here, and so need not read other periods.
create table period_balances (
    through date references periods,
    kind account_kind,
    account_id bigint,
    balance numeric not null check (balance <> 0),
    primary key (through, kind, account_id)
);

insert into period_balances (through, kind, account_id, balance)
select p.through, kind, account_id, sum(change)
from (select width_bucket(coalesce(t.dated_on, (t.posted_at at time zone 'UTC')::date),
                          array(select through + 1 from periods order by 1)) as periods_before,
             side.kind, side.account_id, sum(side.change) as change
      from transactions t join transfers x on x.transaction_id = t.id,
           lateral (values (debit_kind, debit_id, amount::bigint), (credit_kind, credit_id, -amount::bigint))
               side (kind, account_id, change)
      where side.account_id is not null and exists (select from periods)
      group by 1, 2, 3 having sum(side.change) <> 0) changes
join (select through, rank() over (order by through) as place from periods) p on periods_before < p.place
group by 1, 2, 3 having sum(change) <> 0;

-- Not on `held`, or a stake would have to update the indexes as well.
create index open_pots on pots (id) where not closed;
