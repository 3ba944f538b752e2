-- Turns schema 28, of version 0.1.0, into the baseline. checksums.txt recognises it. Its functions,
-- views, triggers and argument types, which objects.txt lists, have been dropped by now.

drop index live_matches_by_owner, matches_on_show;
drop function is_live, is_on_show;

alter table matches
    add live boolean generated always as (status in ('open', 'readying', 'playing')) stored,
    add watchable boolean generated always as
        (status = 'playing' and code is null and players[1] <> any (players)) stored;

create index live_matches_by_owner on matches (owner, id) where live;
create index matches_on_show on matches (id) where watchable;

alter table nodes add version text, add commit text;

alter table jobs add tried_at timestamptz not null default '-infinity';
delete from jobs where name = 'sweep';
insert into jobs (name, period)
select unnest(array['expire_tokens', 'expire_replies', 'expire_notes', 'expire_samples',
                    'expire_chat', 'expire_rematch_refusals', 'erase_accounts',
                    'fold_score_counts', 'screen_matches']), '1 minute';

delete from schema_migrations;
