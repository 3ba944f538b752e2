-- Each run of `barricade restore finish`. No payout is sent until all have been released.
create table restores (
    at timestamptz primary key default now(),
    payouts_released_at timestamptz
);

create index restores_holding_payouts on restores (at) where payouts_released_at is null;

-- A restore voids matches in no member's name.
alter table interventions alter proposer drop not null,
    add constraint has_proposer check (proposer is not null or kind = 'void');
