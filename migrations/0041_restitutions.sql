-- Returning what players lost to a cheat.

alter type transaction_kind add value 'restitution';
alter type proposal_kind add value 'restitution';

-- Of a restitution, whose `player_id` is the cheat. A flag may be erased, so it is no foreign key.
alter table proposals
    add column flag_id bigint,
    -- In the order of play.
    add column match_ids bigint[],
    -- Of all that it would have done when it was proposed.
    add column digest text,
    -- The cheat's other accounts, when it was approved.
    add column linked_ids bigint[];

create unique index one_pending_restitution on proposals (player_id)
    where flag_id is not null and decided_at is null;
create index restitutions_by_cheat on proposals (player_id, id) where flag_id is not null;

-- Each seat that an approved restitution has made whole. The key keeps that to once.
create table returned_losses (
    match_id bigint not null,
    player_id bigint not null,
    proposal_id bigint not null references proposals,
    -- What the seat lost, less its goodwill, and the part of that which came out of our fee.
    amount amount not null,
    fee amount not null check (fee <= amount),
    primary key (match_id, player_id)
);

create index returned_losses_by_proposal on returned_losses (proposal_id, player_id);

-- What a restitution did to a player's ratings. With `rating_changes`, these are their whole history.
create table rating_corrections (
    id bigint generated always as identity primary key,
    player_id bigint not null,
    proposal_id bigint not null references proposals,
    at timestamptz not null default now(),
    -- The player's rated games before it.
    game integer not null,
    before integer not null,
    after integer not null,
    staked_before integer not null,
    staked_after integer not null,
    unique (proposal_id, player_id)
);

create index rating_corrections_by_player on rating_corrections (player_id, id);

-- What each victim is told, until they have seen it.
create table restitution_notices (
    id bigint generated always as identity primary key,
    player_id bigint not null,
    proposal_id bigint not null references proposals,
    seen boolean not null default false
);

create index unseen_restitutions on restitution_notices (player_id, id) where not seen;
