-- Whether the player has been shown how the match ended. Those that have ended count as seen.

alter table appearances add column result_seen boolean not null default true;
alter table appearances alter column result_seen set default false;

update appearances set result_seen = false
where (player_id, match_id) in (select unnest(players), id from matches where live);
