-- What the owner of a match writes, in batches. Both entry points return only the writes that did
-- not commit, each with a verdict:
--
--   fenced    the writer does not own the match any more
--   stale     the lobby or an account has changed since the decision
--   busy      a row is locked; send the same write again
--   rejected  a constraint refused it
--
-- A write that is already there counts as committed, so a write of unknown outcome is sent again
-- as it was. An owner never decides two events with one seq, so (match, seq, epoch) names an event.

-- Gives how many were new, and of their match's present epoch.
create function insert_events(events match_events[]) returns bigint language plpgsql as $$
declare
    inserted bigint;
    unwritten match_events[];
begin
    insert into match_events (match_id, seq, epoch, kind, remaining_ms, turn, seat, ply, used_ms,
                              move, cause, symptom_ms, away_s, outcome, reason, winners)
    select match_id, seq, epoch, kind, remaining_ms, turn, seat, ply, used_ms,
           move, cause, symptom_ms, away_s, outcome, reason, winners
    from unnest(events) e
    where e.epoch = (select m.epoch from matches m where m.id = e.match_id and m.status = 'playing');
    get diagnostics inserted = row_count;
    return inserted;
-- Conflicts are rare, and ON CONFLICT would make every row cost half as much again.
exception when unique_violation then
    unwritten := array(select e from unnest(events) e where not exists (
        select from match_events s where s.match_id = e.match_id and s.seq = e.seq offset 0));
    if cardinality(unwritten) = cardinality(events) then
        raise;
    end if;
    return insert_events(unwritten);
end $$;

-- Events that move no money, one per match.
--
-- The epoch is read without a lock, so an old owner's write can still land just after adoption.
-- That is safe: the new owner's first write takes the same seq, only one of the two commits, and
-- the new owner shows the match to nobody before that.
create function append_events(batch json) returns table (id bigint, verdict text)
language plpgsql as $$
declare
    events match_events[] := array(select e from json_populate_recordset(null::match_events, batch) e);
begin
    if insert_events(events) = cardinality(events) then
        return;
    end if;
    return query
    select e.match_id, 'fenced' from unnest(events) e
    where e.epoch is distinct from (select m.epoch from matches m where m.id = e.match_id)
       or e.epoch is distinct from
          (select s.epoch from match_events s where s.match_id = e.match_id and s.seq = e.seq);
    perform await_standby();
end $$;

create type unseating as (player_id bigint, code text, strike boolean);

-- A change of a match's status: its start, its end, or players losing their seats.
create type transition as (
    match_id bigint,
    epoch integer,
    status match_status,
    -- Before the end: the lobby's version that was decided on, and its players from now on.
    version integer,
    players bigint[],
    -- At the start: the version of each player's account that eligibility was checked on.
    account_versions bigint[],
    housemates smallint,
    unseatings unseating[],
    events match_events[],
    -- One posting, or none in a free game.
    postings posting[]
);

-- The matches whose ending in `ts` changes ratings.
create function rated_endings(ts transition[]) returns table (id bigint, players bigint[])
language sql stable as $$
    select m.id, m.players from unnest(ts) t join matches m on m.id = t.match_id
    where t.status = 'ended' and m.rated and t.events[cardinality(t.events)].outcome <> 'void'
$$;

-- The players of the starts in `ts` that have a stake.
create function stakers(ts transition[]) returns bigint[] language plpgsql immutable as $$
begin
    return array(select unnest(players) from unnest(ts)
                 where status = 'playing' and cardinality(postings) > 0);
end $$;

-- Locks those of the wallets that come free within a moment, and gives the others. A payee's own
-- withdrawals lock their wallet one at a time, each only to commit, so a place in line is enough.
-- Without one, an ending could miss every gap between them.
create function await_wallets(ids bigint[]) returns bigint[]
language plpgsql set lock_timeout = '20ms' as $$
declare
    deadline timestamptz := clock_timestamp() + interval '20 ms';
    wallet bigint;
begin
    foreach wallet in array ids loop
        exit when clock_timestamp() > deadline;
        begin
            perform from wallets where id = wallet for no key update;
            if found then
                ids := array_remove(ids, wallet);
            end if;
        exception when lock_not_available or deadlock_detected then
            exit;
        end;
    end loop;
    return ids;
end $$;

-- Locks what `ts` will change, and gives what someone else has locked: matches, the accounts that
-- cannot start, those that cannot be paid or rated, and those that wait for another account of their
-- person. A row that stays locked holds up no other match in the batch.
--
-- An ending locks its match, its payees' wallets and its players' ratings, and never a row of
-- `players`, which they can all lock at will.
create function lock_for_transitions(ts transition[], out busy_matches bigint[],
                                     out busy_starters bigint[], out busy_payees bigint[],
                                     out busy_ratings bigint[], out busy_linked bigint[])
language plpgsql as $$
declare
    match_ids bigint[] := array(select match_id from unnest(ts));
    starters bigint[] := array(select player from unnest(ts) t, unnest(t.players) player
                               where t.status = 'playing' and player > 0);
    payees bigint[] := wallets_of(array(select unnest(postings) from unnest(ts) where status = 'ended'));
    rated bigint[] := array(select unnest(players) from rated_endings(ts));
begin
    with own_matches as (
        select id from matches where id = any (match_ids) for no key update skip locked
    ), own_wallets as (
        select id from wallets where id = any (starters || payees) for no key update skip locked
    ), own_players as (
        select id from players where id = any (starters) for no key update skip locked
    ), own_ratings as (
        select player_id from ratings where player_id = any (rated) for no key update skip locked
    )
    select array(select unnest(match_ids) except select id from own_matches),
           array(select unnest(starters) except
                 (select id from own_wallets intersect select id from own_players)),
           array(select unnest(payees) except select id from own_wallets),
           array(select unnest(rated) except select player_id from own_ratings)
    into busy_matches, busy_starters, busy_payees, busy_ratings;
    if cardinality(starters) > 0 then
        busy_linked := lock_linked_accounts(stakers(ts));
    end if;
    if cardinality(busy_payees) > 0 then
        busy_payees := await_wallets(busy_payees);
    end if;
end $$;

-- For each transition: 'new', 'repeat', or the verdict that keeps it from committing.
create function check_transitions(ts transition[]) returns text[] language plpgsql as $$
declare
    -- In a statement of its own, so that the next sees all that committed before the locks.
    locks record := lock_for_transitions(ts);
begin
    return array(
        select case
            when t.match_id = any (locks.busy_matches) then 'busy'
            when m.epoch <> t.epoch then 'fenced'
            when t.events is null and exists (
                select from unseatings where match_id = t.match_id and version = t.version and not rechecked)
                then 'repeat'
            when written.epoch = t.epoch then 'repeat'
            when written.epoch is not null then 'fenced'
            when t.status = 'ended' and m.status <> 'playing' then 'rejected'
            when t.status <> 'ended' and m.version <> t.version then 'stale'
            when t.status = 'playing' and locks.busy_starters && t.players then 'busy'
            when t.status = 'ended' and cardinality(locks.busy_payees || locks.busy_ratings) > 0
                 and (locks.busy_payees && wallets_of(t.postings) or locks.busy_ratings
                      && (select players from rated_endings(array[ts[t.ordinality]]))) then 'busy'
            when t.status = 'playing' and t.account_versions is distinct from array(
                select coalesce((select version from account_versions where id = player), 0)
                from unnest(t.players) player) then 'stale'
            when t.status = 'playing' and locks.busy_linked && t.players then 'busy'
            else 'new' end
        from unnest(ts) with ordinality t
        left join matches m on m.id = t.match_id
        left join lateral (select epoch from match_events
                           where match_id = t.match_id and seq = t.events[1].seq offset 0) written on true
        order by t.ordinality);
end $$;

create function apply_transitions(ts transition[]) returns void language plpgsql as $$
declare
    rated_ids bigint[] := array(select id from rated_endings(ts));
    started_ids bigint[] := array(select match_id from unnest(ts) where status = 'playing');
begin
    -- Events need the status `playing`: after a start sets it, and before an ending clears it.
    update matches m
    set status = t.status, players = t.players, housemates = t.housemates, version = m.version + 1
    from unnest(ts) t where m.id = t.match_id and t.status <> 'ended';

    if insert_events(array(select e from unnest(ts) t, unnest(t.events) e))
       <> (select coalesce(sum(cardinality(t.events)), 0) from unnest(ts) t) then
        raise exception 'an earlier owner wrote this event first' using errcode = 'unique_violation';
    end if;

    with ended as (
        update matches m set status = 'ended'
        from unnest(ts) t where m.id = t.match_id and t.status = 'ended'
        returning m.id, m.players
    ), unseated as (
        insert into unseatings (match_id, version, player_id, code, strike)
        select t.match_id, t.version, u.* from unnest(ts) t, unnest(t.unseatings) u
        returning match_id, player_id
    )
    delete from engagements e
    using (select id, unnest(players) from ended union all select * from unseated) freed (id, player)
    where e.player_id = freed.player and e.match_id = freed.id;

    if cardinality(started_ids) > 0 then
        perform record_appearances(started_ids);
        perform record_pair_games(started_ids);
        perform raise_linked_versions(stakers(ts));
    end if;
    insert into screening_queue (match_id, players)
    select m.id, m.players from unnest(ts) t join matches m on m.id = t.match_id
    where t.status = 'ended' and m.stake > 0;

    insert into pots (id, fee_bps)
    select m.id, m.fee_bps from unnest(ts) t join matches m on m.id = t.match_id
    where t.status = 'playing' and m.stake > 0;

    perform post(array(select p from unnest(ts) t, unnest(t.postings) p));
    if cardinality(rated_ids) > 0 then
        perform rate_matches(rated_ids);
    end if;
    perform notify_lobby_changed(m) from unnest(ts) t join matches m on m.id = t.match_id where t.events is null;
end $$;

create function commit_transitions(ts transition[]) returns table (id bigint, verdict text)
language plpgsql as $$
declare
    verdicts text[] := check_transitions(ts);
    one transition;
begin
    begin
        perform apply_transitions(array(
            select t from (select unnest(ts) as t, unnest(verdicts) as answer) j where answer = 'new'));
    exception when data_exception or integrity_constraint_violation then
        if cardinality(ts) = 1 then
            raise warning 'match % cannot commit: %', ts[1].match_id, sqlerrm;
            return query select ts[1].match_id, 'rejected';
        else
            -- Singly, so that one refusal does not fail the rest.
            foreach one in array ts loop
                return query select * from commit_transitions(array[one]);
            end loop;
        end if;
        return;
    end;

    if 'busy' = any (verdicts) then
        perform keep_decided_ending(t.match_id, t.epoch, to_json(t.events))
        from unnest(ts) with ordinality t where t.status = 'ended' and verdicts[t.ordinality] = 'busy';
    end if;
    return query select (t).match_id, answer from (select unnest(ts) as t, unnest(verdicts) as answer) j
                 where answer not in ('new', 'repeat');
    if 'repeat' = any (verdicts) then
        perform await_standby();
    end if;
end $$;

create function commit_batch(batch json) returns table (id bigint, verdict text)
language plpgsql as $$
begin
    return query select * from commit_transitions(
        array(select t from json_populate_recordset(null::transition, batch) t));
end $$;
