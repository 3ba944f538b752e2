-- The books, their seal and their closed periods.

create table installation (
    only_row boolean primary key default true check (only_row),
    currency text not null check (currency ~ '^[A-Z]{3}$'),
    sandbox boolean not null
);

-- Minor units, up to the largest integer that every JSON reader holds exactly.
create domain amount as bigint check (value between 0 and 9007199254740991);

create table wallets (
    id bigint generated always as identity primary key,
    available amount not null default 0,
    -- What a chargeback could not take.
    owed amount not null default 0,
    -- Rises with every change, so that a decision made on an older balance can be refused.
    version bigint not null default 0
) with (fillfactor = 80);

create sequence pot_ids;

create table pots (
    id bigint primary key default nextval('pot_ids'),
    fee_bps integer not null check (fee_bps between 0 and 10000),
    held amount not null default 0,
    closed boolean not null default false,
    constraint closed_pot_is_empty check (not closed or held = 0)
) with (fillfactor = 80);

-- The first three are a player's or a pot's. The rest have no balance row, which every posting
-- would queue for.
create type account_kind as enum (
    'wallet', 'owed', 'escrow',
    'fees',
    'play_money',
    'cash',        -- at the payment provider
    'suspense',    -- deposits that could not be credited
    'withdrawals', -- on the way out, outcome unknown
    'house');      -- goodwill, write-offs and corrections

create type transaction_kind as enum (
    'play_money', 'stake', 'payout', 'refund',
    'deposit', 'chargeback', 'chargeback_reversal',
    'withdrawal', 'withdrawal_paid', 'withdrawal_returned',
    'goodwill', 'manual');

create sequence transaction_ids;

create table transactions (
    id bigint primary key,
    kind transaction_kind not null,
    key text collate "C" not null unique,
    pot_id bigint references pots,
    posted_at timestamptz not null default now(),
    -- The provider's, where cash moves.
    reference text collate "C",
    -- Of a posting by hand: why, who proposed it, who approved it, and what it corrects.
    memo text,
    corrects bigint references transactions,
    constraint pot_goes_with_kind
        check ((pot_id is not null) = (kind in ('stake', 'payout', 'refund'))),
    -- Payout and refund share a key, so that only one of them can ever happen.
    constraint pot_opens_and_closes_once check (
        pot_id is null or key = case kind when 'stake' then 'open:' else 'close:' end || pot_id)
);

create index transactions_by_time on transactions (posted_at);

-- Money leaves the debited account and reaches the credited one, so every row balances.
create table transfers (
    transaction_id bigint not null,
    debit_id bigint,
    credit_id bigint,
    amount amount not null check (amount > 0),
    debit_kind account_kind not null,
    credit_kind account_kind not null,
    line smallint not null,
    primary key (transaction_id, line),
    check ((debit_id is not null) = (debit_kind in ('wallet', 'owed', 'escrow'))),
    check ((credit_id is not null) = (credit_kind in ('wallet', 'owed', 'escrow')))
);

create index transfers_from_wallet on transfers (debit_id, transaction_id)
    where debit_kind = 'wallet';
create index transfers_to_wallet on transfers (credit_id, transaction_id)
    where credit_kind = 'wallet';

-- Wallets have indexes of their own, and a pot's transactions are found by their keys.
create index transfers_from_books on transfers (debit_kind, transaction_id)
    where debit_kind not in ('wallet', 'escrow');
create index transfers_to_books on transfers (credit_kind, transaction_id)
    where credit_kind not in ('wallet', 'escrow');

-- Each run of the audit that could write to the database.
create table audits (
    id bigint generated always as identity primary key,
    started_at timestamptz not null,
    finished_at timestamptz not null default now(),
    transactions bigint not null,
    matches bigint not null,
    findings bigint not null,
    -- The first few, as printed.
    first_findings text[] not null
);

-- What waits to be sealed. Ids commit out of order, so a cursor over `transactions` would skip some.
create table seal_queue (
    id bigint generated always as identity primary key,
    -- A settlement has both; the end of a free game has only its match.
    transaction_id bigint,
    match_id bigint,
    queued_at timestamptz not null default now()
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);

-- The chain. Nodes compute the hashes; docs/ledger.md gives the encoding. No foreign keys: they would
-- lock, and so write to, every row that is sealed.
create table seals (
    seq bigint primary key check (seq > 0),
    sealed_at timestamptz not null,
    transaction_id bigint,
    match_id bigint,
    transaction_hash bytea,
    match_hash bytea,
    hash bytea not null,
    -- On the last entry of each batch, which is then a head.
    key_id text,
    signature bytea
);

create unique index seals_by_transaction on seals (transaction_id) where transaction_id is not null;
create unique index seals_by_match on seals (match_id) where match_id is not null;

-- A period runs from the day after the one before it, and the first from the start of the books.
create table periods (
    through date primary key,
    closed_at timestamptz not null default now(),
    closed_by text not null,
    reason text not null
);

-- The period's turnover, and the balance at its end: debits less credits.
create table period_totals (
    through date references periods,
    kind account_kind,
    debits numeric not null,
    credits numeric not null,
    balance numeric not null,
    primary key (through, kind)
);
