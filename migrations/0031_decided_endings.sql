-- Endings that found a row locked. Should their node stop before the lock goes, the next owner
-- commits them. No foreign key: the locked row may be the match's.
create table decided_endings (
    match_id bigint primary key,
    events json not null
);
