-- Background jobs. Every node offers to run them; whoever locks a due row first does. Each runs in a
-- transaction of its own, so one that fails stays due and stops no other.

create function claim_job(job text) returns boolean language plpgsql as $$
begin
    update jobs set due_at = now() + period, runs = runs + 1
    where name = (select name from jobs where name = job and due_at <= now() for update skip locked);
    return found;
end $$;

-- Sealing needs a node's key, so the sealer claims it by itself.
create view due_jobs as
    select name, due_at from jobs where name <> 'seal' and due_at <= now();

-- The next job after `after` to run, if any. The try is on record even if the job then fails, so
-- that a failing job is not tried again before its period is over.
create function try_next_job(after text) returns setof text language sql as $$
    update jobs set tried_at = now()
    where name = (select name from jobs
                  where name > after and name in (select name from due_jobs)
                    and (tried_at < due_at or tried_at <= now() - period)
                  order by name limit 1 for update skip locked)
    returning name
$$;

-- Works on a bounded number of rows. False if the job is not due.
create function run_job(job text, retention_days integer default 1825, note_days integer default 180)
returns boolean language plpgsql as $$
declare
    most constant integer := 20000;
begin
    if not claim_job(job) then
        return false;
    end if;
    case job
        when 'expire_tokens' then perform expire_tokens(most);
        when 'expire_replies' then perform expire_replies(most);
        when 'expire_notes' then perform expire_notes(make_interval(days => note_days), most);
        when 'expire_samples' then perform expire_samples(most);
        when 'expire_chat' then perform expire_chat(most);
        when 'end_rematch_offers' then perform end_rematch_offers(most / 100);
        when 'expire_rematch_refusals' then perform expire_rematch_refusals(most);
        when 'expire_refused_events' then perform expire_refused_events(most);
        when 'expire_statement_parts' then perform expire_statement_parts(most / 20);
        when 'erase_accounts' then perform erase_accounts(make_interval(days => retention_days), most);
        when 'fold_score_counts' then perform fold_score_counts(most);
        when 'release_analysed' then perform release_analysed(most / 100);
        when 'expire_screened_wins' then perform expire_screened_wins(most);
        when 'screen_matches' then perform screen_queued_matches(most / 20);
    end case;
    return true;
end $$;
