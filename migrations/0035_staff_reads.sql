-- The staff log records reads too, and is searched by subject and by actor.

alter table staff_log add column is_read boolean not null default false;

create index staff_log_by_kind on staff_log (is_read, id);
create index staff_log_by_subject on staff_log (subject, is_read, id);
create index staff_log_by_actor on staff_log (lower(actor), is_read, id);
create index staff_log_by_both on staff_log (subject, lower(actor), is_read, id);
create index reads_by_member on staff_log (staff_id, action, coalesce(subject, ''), at) where is_read;

-- What a player's file lists.
create index uncredited_deposits_by_player on deposits (player_id, id) where suspense_cause is not null;
create index goodwill_by_player on proposals (player_id, id) where kind = 'goodwill';
create index standing_flags_by_other on flags (other_id, player_id) where status <> 'cleared';
