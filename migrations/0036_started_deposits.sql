-- Deposits that a player has been sent to pay, and that have not arrived.

create table started_deposits (
    -- Drawn from the ids of `deposits`, where the deposit keeps it.
    id bigint primary key,
    player_id bigint not null references players,
    amount amount not null check (amount > 0),
    started_at timestamptz not null default now()
);

create index started_deposits_by_player on started_deposits (player_id, id);
-- Not by player_id, or a look-up by player and time might read a player's whole history here.
create index deposits_by_named_player on deposits (named_player, id);
