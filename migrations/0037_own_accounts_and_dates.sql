-- The company's own accounts, and postings by hand that count on an earlier day.

alter type account_kind add value 'bank';
alter type account_kind add value 'provider_fees';
alter type account_kind add value 'equity';

alter table proposals add column dated_on date;
alter table transactions add column dated_on date,
    add constraint not_dated_ahead check (dated_on <= (posted_at at time zone 'UTC')::date);

-- The expression is that of posting_time().
drop index transactions_by_time;
create index transactions_by_time on transactions (
    least(posted_at, ((dated_on + 1)::timestamp - interval '1 microsecond') at time zone 'UTC'));
analyze transactions;
