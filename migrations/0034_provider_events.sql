-- Refunds made at the provider, disputes that are partly won or raised again, events that were
-- refused, and what it takes to judge a withdrawal's holds again.

alter type transaction_kind add value 'deposit_refund';
-- From one of a person's wallets to the debt of another of their accounts.
alter type transaction_kind add value 'debt_repayment';

-- What the provider has refunded without an order of ours, up to the deposit's amount.
alter table deposits add column refunded amount not null default 0;

create table deposit_refunds (
    reference text collate "C" primary key,
    deposit_reference text collate "C" not null,
    amount amount not null check (amount > 0),
    received_at timestamptz not null default now(),
    -- Set if it is our own order, which the provider has carried out. It is then booked as that.
    withdrawal_id bigint unique references withdrawals
);

create index deposit_refunds_by_deposit on deposit_refunds (deposit_reference);
create index refund_orders_by_deposit on withdrawals (deposit_id) where deposit_id is not null;

create table chargeback_events (
    reference text collate "C" not null,
    reversal boolean not null,
    stamped_at timestamptz not null,
    amount amount not null check (amount > 0),
    -- The provider's own for a reversal, or ''.
    reversal_reference text collate "C" not null,
    -- False while it contradicts the others, which one that is still to come may put right.
    counted boolean not null default true,
    -- Of its first delivery, which is among the refused events until it is counted.
    body_sha256 bytea,
    primary key (reference, reversal, stamped_at, amount, reversal_reference)
);

insert into chargeback_events (reference, reversal, stamped_at, amount, reversal_reference)
select reference, false, '-infinity', amount, '' from chargebacks
union all
select c.reference, true, coalesce(t.posted_at, now()), c.amount, ''
from chargebacks c left join transactions t on t.key = 'reversal:' || c.reference
where c.reversal_heard;

-- `amount` and `reversed` are now the totals of its events, and are booked once its deposit is.
alter table chargebacks drop column booked, drop column reversed;
alter table chargebacks add column reversed amount not null default 0 check (reversed <= amount);
update chargebacks set reversed = amount where reversal_heard;
alter table chargebacks drop column reversal_heard;

alter table withdrawals
    add column approved_at timestamptz,
    -- The provider may have its order, so the money cannot simply go back.
    add column tried boolean not null default false;

update withdrawals w
set approved_at = coalesce((select queued_at from outbox where withdrawal_id = w.id), requested_at),
    tried = coalesce((select attempts > 0 from outbox where withdrawal_id = w.id), true)
where status in ('approved', 'sent', 'paid', 'failed');

-- Signed events that changed nothing, although money may have moved at the provider.
create table refused_events (
    id bigint generated always as identity primary key,
    body text not null,
    body_sha256 bytea not null,
    code text not null,
    detail text not null,
    deliveries integer not null default 1,
    first_at timestamptz not null default now(),
    last_at timestamptz not null default now(),
    -- When it was taken after all, or dismissed by this member.
    closed_at timestamptz,
    dismisser bigint references staff
);

create unique index refused_events_by_body on refused_events (body_sha256);
create index open_refused_events on refused_events (id) where closed_at is null;
create index closed_refused_events on refused_events (closed_at) where closed_at is not null;

insert into jobs (name, period) values ('expire_refused_events', '1 minute');

-- Cash beyond what players are owed, over the same transactions as the fees.
alter table fee_tally rename to own_totals;
alter index fee_tally_pkey rename to own_totals_pkey;
alter table own_totals rename constraint fee_tally_only_row_check to own_totals_only_row_check;
alter table own_totals rename column amount to fees;
alter table own_totals add column surplus numeric not null default 0;

update own_totals set surplus = (
    select coalesce(sum(amount * ((credit_kind in ('fees', 'house', 'owed'))::integer
                                  - (debit_kind in ('fees', 'house', 'owed'))::integer)), 0)
    from transfers where transaction_id <= through);
