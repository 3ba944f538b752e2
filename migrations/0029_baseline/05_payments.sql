-- Money in and out, and postings by hand.

create table deposits (
    id bigint generated always as identity primary key,
    reference text collate "C" not null unique,
    -- As the provider gave it, and the player that it names, if any.
    named_player text not null,
    player_id bigint references players,
    amount amount not null check (amount > 0),
    received_at timestamptz not null default now(),
    -- Why it went to suspense, and how much of it is still there.
    suspense_cause text,
    in_suspense amount not null default 0,
    -- Of its chargebacks that stand: what the player answers for, and what the house bears because
    -- nothing was left of the deposit.
    charged_back amount not null default 0,
    written_off bigint not null default 0 check (written_off >= 0),
    check (in_suspense + charged_back <= amount)
);

create index deposits_by_player on deposits (player_id, received_at) where suspense_cause is null;
create index deposits_in_suspense on deposits (id) where in_suspense > 0;

create table chargebacks (
    reference text collate "C" primary key,
    deposit_reference text collate "C" not null,
    amount amount not null check (amount > 0),
    received_at timestamptz not null default now(),
    reversal_heard boolean not null,
    -- Nothing is booked before the deposit is.
    booked boolean not null default false,
    reversed boolean not null default false,
    -- Set while it keeps this player from staking.
    suspends bigint references players
);

create index chargebacks_by_deposit on chargebacks (deposit_reference);
create index chargebacks_that_suspend on chargebacks (suspends) where suspends is not null;

create type withdrawal_status as enum ('held', 'approved', 'sent', 'paid', 'failed', 'rejected');

-- A player's withdrawal, or the refund of a deposit from suspense.
create table withdrawals (
    id bigint generated always as identity primary key,
    player_id bigint references players,
    deposit_id bigint references deposits,
    amount amount not null check (amount > 0),
    status withdrawal_status not null,
    -- Why it was held.
    holds text[] not null default '{}',
    requested_at timestamptz not null default now(),
    ended_at timestamptz,
    reference text collate "C",
    check ((player_id is null) <> (deposit_id is null)),
    check ((ended_at is not null) = (status >= 'paid'))
);

create index withdrawals_by_player on withdrawals (player_id, id);
create index withdrawals_pending on withdrawals (id) where ended_at is null;

-- Orders for the provider. A row is written with the approval, and goes when the provider has it.
create table outbox (
    withdrawal_id bigint primary key references withdrawals,
    body text not null,
    queued_at timestamptz not null default now(),
    attempts integer not null default 0,
    due_at timestamptz not null default now(),
    last_error text
);

create index outbox_by_due on outbox (due_at);

create type proposal_kind as enum (
    'transfer',           -- between the house, cash, fees, and one player's wallet or debt
    'goodwill',           -- from the house to a player of a match, at most their stake in all
    'withdrawal_outcome'  -- for an order that the provider never reported on
);

create table proposals (
    id bigint generated always as identity primary key,
    kind proposal_kind not null,
    reason text not null,
    proposer bigint not null references staff,
    proposed_at timestamptz not null default now(),

    -- These three hold money whose every unit is tied to a pot, a deposit or an order.
    debit account_kind check (debit not in ('escrow', 'suspense', 'withdrawals')),
    credit account_kind check (credit not in ('escrow', 'suspense', 'withdrawals')),
    player_id bigint references players,
    amount amount check (amount > 0),
    corrects bigint references transactions,
    match_id bigint references matches,
    withdrawal_id bigint references withdrawals,
    outcome withdrawal_status check (outcome in ('paid', 'failed')),
    reference text,

    decider bigint references staff,
    decided_at timestamptz,
    transaction_id bigint references transactions,
    constraint takes_two check (transaction_id is null or decider <> proposer)
);

create index proposals_pending on proposals (id) where decided_at is null;
create index goodwill_by_seat on proposals (match_id, player_id) where transaction_id is not null;
create index credits_by_hand on proposals (reference) where debit = 'cash';
create index proposals_by_match on proposals (match_id) where match_id is not null;
