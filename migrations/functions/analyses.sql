-- The work that api/jobs/analyst.c takes and hands back: reviews for players, and the two looks at a
-- staked win that engine_help.sql judges.

-- Those that stand after any that were taken back, with a space between.
create function moves_text(its_match bigint, most integer) returns text language plpgsql stable as $$
begin
    return (select coalesce(string_agg(move, ' ' order by seq), '')
            from (select seq, kind, ply, move,
                         min(ply) filter (where kind = 'undone') over (order by seq desc) as undone_to
                  from match_events where match_id = its_match) events
            where kind = 'moved' and ply < least(most, undone_to));
end $$;

-- Gives a refusal, or the review, or neither while it is being made. Only a new one counts against
-- the account, which waits for one at a time.
create function ask_for_review(player bigint, its_match bigint, out refusal text, out review json)
language plpgsql as $$
declare
    per_hour constant integer := 20;
    waiting_max constant integer := 100;
begin
    select moves into review from reviews where match_id = its_match;
    if found then
        return;
    end if;
    perform pg_advisory_xact_lock(hashtext('reviews'), hashint8(player));
    select case when count(*) >= per_hour then 'reviews_spent'
                when count(claimed_until) > 0
                  or exists (select from reviews where claimed_until is not null
                             order by asked_at offset waiting_max) then 'wait' end
    into refusal
    from reviews where asker_id = player and asked_at > now() - interval '1 hour' and match_id <> its_match;
    insert into reviews (match_id, asker_id) select its_match, player where refusal is null
    on conflict do nothing;
    refusal := nullif(refusal, 'wait');
end $$;

-- Some of each kind, so that none waits long behind another: about two seconds of work at most.
-- `kind` is enum analysis_kind. A win is looked at only up to `last_ply`.
create function claim_analyses(last_ply integer)
returns table (kind integer, match_id bigint, seat smallint, mode text, moves text) language plpgsql as $$
declare
    until constant timestamptz := now() + interval '1 minute';
begin
    return query
    with asked as (
        update reviews r set claimed_until = until
        where r.match_id = (select d.match_id from reviews d where claimed_until < now()
                            order by asked_at limit 1 for no key update skip locked)
        returning r.match_id
    ), wins as (
        update screened_wins w set claimed_until = until
        where w.match_id = any (
            array(select d.match_id from screened_wins d where claimed_until < now() and screen is null
                  order by 1 limit 48 for no key update skip locked)
            || array(select d.match_id from screened_wins d where claimed_until < now() and screen is not null
                     order by 1 limit 3 for no key update skip locked))
        returning w.match_id, w.seat, w.screen is not null as screened
    )
    select 0, a.match_id, 0::smallint, (match_of(a.match_id)).mode, moves_text(a.match_id, 32767) from asked a
    union all
    select 1 + screened::integer, w.match_id, w.seat, (match_of(w.match_id)).mode,
           moves_text(w.match_id, last_ply)
    from wins w;
end $$;

-- A repeat changes nothing.
create function store_analyses(batch json) returns void language plpgsql as $$
declare
    done record;
    winner bigint;
    winners bigint[] := '{}';
begin
    perform lock_flags() where exists (select from json_to_recordset(batch) b (kind integer) where kind > 0);
    for done in select * from json_to_recordset(batch) b (kind integer, match_id bigint, result json) loop
        winner := null;
        if done.kind = 0 then
            update reviews set moves = done.result, claimed_until = null
            where match_id = done.match_id and moves is null;
        elsif done.kind = 1 then
            update screened_wins set screen = sum_positions(done.result, '{}') - 'keys' - 'hard_positions',
                                     claimed_until = null
            where match_id = done.match_id and screen is null returning player_id into winner;
        else
            update screened_wins w
            set analysis = sum_positions(done.result, known_positions(w.player_id)) || thinking_json(w.match_id, w.seat),
                claimed_until = null
            where match_id = done.match_id and analysis is null returning player_id into winner;
        end if;
        winners := winners || winner;
    end loop;
    perform judge_wins(player) from (select distinct unnest(winners)) w (player) where player is not null;
end $$;
