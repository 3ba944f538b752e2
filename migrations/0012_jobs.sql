-- Background jobs. Every node offers to run them; whoever locks a due row first does.

create table jobs (
    name text primary key,
    period interval not null,
    due_at timestamptz not null default now(),
    runs bigint not null default 0
);

insert into jobs (name, period) values ('sweep', '1 minute');

create function claim_job(job text) returns boolean language plpgsql as $$
begin
    update jobs set due_at = now() + period, runs = runs + 1
    where name = (select name from jobs where name = job and due_at <= now() for update skip locked);
    return found;
end $$;

-- Drops what nobody can use any more, and screens the latest matches, a bounded number of rows at a
-- time. False if not due.
create function sweep(retention_days integer default 1825, note_days integer default 180)
returns boolean language plpgsql as $$
declare
    most constant integer := 20000;
begin
    if not claim_job('sweep') then
        return false;
    end if;

    -- An expired token still attaches to the match that it expired in.
    delete from tokens where sha256 = any (array(
        select sha256 from tokens t
        where expires_at < now() - interval '1 day'
          and not exists (select from engagements where player_id = t.player_id)
        limit most));
    delete from remembered_replies where ctid = any (array(
        select ctid from remembered_replies where created_at < now() - interval '1 day' limit most));
    perform forget_notes(make_interval(days => note_days), most);
    perform erase_accounts(make_interval(days => retention_days), most);
    perform sweep_samples(most);
    perform fold_score_counts(most);
    perform expire_chat(most);
    perform forget_rematch_refusals(most);
    perform screen_recent_matches(most, budget => interval '2 seconds');
    return true;
end $$;
