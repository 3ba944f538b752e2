-- Who is there: for pairing arenas, ending offers of a rematch, and the operators' countdowns.

-- The node that last knew of a socket of the player's. Null until one has.
alter table tickets add column seen_by bigint;

create index suspended_players on players (id) where suspended;
create index rematch_offers on matches (id) where status = 'open' and rematch_of is not null;
insert into jobs (name, period) values ('end_rematch_offers', '1 second');

-- For each live match that someone is away from, whose time to come back runs out first. Only shown:
-- the owning node decides.
create table absences (
    match_id bigint not null,
    node bigint not null,
    seat smallint not null,
    deadline timestamptz not null,
    primary key (match_id, node)
);
