-- The fair-play rules that look at games. Each settled match becomes evidence, which is kept in
-- totals for each pair and rule, so that no screening reads a history. Whoever changes evidence holds
-- lock_flags(). docs/support.md has the rules in words.

-- What each staked match that was played out gives `evidence`, whatever its age.
create view match_evidence as
    select found.player_id, found.other_id, m.id as match_id, began.started_at, e.at as ended_at,
           m.stake::bigint, found.won, found.kind, found.cited
    from fair_play_limits l, matches m,
    lateral (select started_at from appearances where player_id = m.players[1] and match_id = m.id
             offset 0) began,
    lateral (select at, kind, outcome, winners from match_events where match_id = m.id
             order by seq desc limit 1) e,
    lateral (select array(select seat from match_events
                          where match_id = m.id and seq <= 1 + l.early_moves * m.seat_count
                            and reason in ('resigned', 'abandoned', 'timeout')
                            and seat is not null) as quitters offset 0) early,
    lateral (
        select distinct a.id as player_id, rule.*
        from unnest(m.players) with ordinality a (id, place),
        unnest(m.players) with ordinality b (id, place),
        lateral (select m.stake * ((a.place - 1 = any (winners))::integer
                                   - (b.place - 1 = any (winners))::integer) as won,
                        a.place - 1 = any (quitters) as gave_up) own,
        lateral (values
            ('one_way'::flag_kind, b.id, own.won, true, a.id < b.id),
            ('shared_address', b.id, own.won, true, a.id < b.id and m.housemates
                >> (4 * least(a.place, b.place) + greatest(a.place, b.place) - 5)::integer & 1 = 1),
            ('early_resignations', b.id, 0, gave_up, true),
            ('early_resignations', 0, 0, gave_up, true)) rule (kind, other_id, won, cited, applies)
        where a.id <> b.id and applies and not (m.format = 'teams' and a.place % 2 = b.place % 2)) found
    where m.stake > 0 and e.kind = 'ended' and e.outcome <> 'void';

create function evidence_starts_after() returns timestamptz language plpgsql stable as $$
begin
    return now() - (select span from fair_play_limits);
end $$;

-- A household that staff have cleared is left alone for a span.
create function evidence_ends_after(its_kind flag_kind, player bigint, other bigint)
returns timestamptz language plpgsql stable as $$
begin
    return cleared_at(its_kind, player, other)
        + (select case its_kind when 'shared_address' then span else '0' end from fair_play_limits);
end $$;

-- Between equals each game is a coin toss for its stake, so the variance of the net is the sum of
-- the stakes' squares. A better player soon passes that too, and is told apart by losing a share of
-- the games.
create function meets_rule(t evidence_totals) returns boolean language plpgsql stable as $$
begin
    return (select t.games > 0 and case t.kind
        when 'one_way' then t.won * t.won >= deviations * deviations * t.staked_squares
                            and abs(t.won) >= one_sidedness * t.staked
        when 'early_resignations' then t.cited >= greatest(give_ups, give_up_share * t.games)
        else true end from fair_play_limits);
end $$;

create function total_evidence() returns trigger language plpgsql as $$
declare
    sign integer := case tg_op when 'INSERT' then 1 else -1 end;
    totals evidence_totals[];
begin
    with written as (
        insert into evidence_totals as t
            (player_id, other_id, kind, games, cited, staked, staked_squares, won)
        select player_id, other_id, kind, sign * count(*), sign * count(*) filter (where cited),
               sign * sum(stake), sign * sum(stake::numeric * stake), sign * sum(won)
        from changed group by 1, 2, 3
        on conflict (player_id, other_id, kind) do update
        set games = t.games + excluded.games, cited = t.cited + excluded.cited,
            staked = t.staked + excluded.staked, won = t.won + excluded.won,
            staked_squares = t.staked_squares + excluded.staked_squares
        returning t as total)
    select array_agg(total) into totals from written;

    delete from evidence_totals t using unnest(totals) w
    where w.games = 0 and (t.player_id, t.other_id, t.kind) = (w.player_id, w.other_id, w.kind);
    update evidence_totals t set due = not w.due from unnest(totals) w
    where w.due <> meets_rule(w) and (t.player_id, t.other_id, t.kind) = (w.player_id, w.other_id, w.kind);
    return null;
end $$;

create trigger total_new after insert on evidence referencing new table as changed
    execute function total_evidence();
create trigger total_gone after delete on evidence referencing old table as changed
    execute function total_evidence();

-- A repeat changes nothing.
create function collect_evidence(ids bigint[]) returns void language plpgsql as $$
declare
    oldest timestamptz := evidence_starts_after();
begin
    insert into evidence (player_id, other_id, match_id, started_at, ended_at, stake, won, kind, cited)
    select e.* from unnest(ids) wanted,
         lateral (select * from match_evidence where match_id = wanted offset 0) e
    where started_at > oldest and ended_at > evidence_ends_after(kind, player_id, other_id)
    on conflict do nothing;
end $$;

-- Drops what was cleared with this flag.
create function clear_evidence(f flags) returns void language plpgsql as $$
begin
    delete from evidence e
    using (select *, evidence_ends_after(f.kind, player, other) as cleared
           from (values (f.player_id, f.other_id), (f.other_id, f.player_id), (f.player_id, 0))
               pairs (player, other) offset 0) c
    where e.player_id = c.player and e.other_id = c.other and e.kind = f.kind and ended_at <= cleared;
end $$;

-- The evidence that is too old. The job keeps it short, so it is read by age and not by player.
create function expired_evidence(players bigint[]) returns tid[] language plpgsql stable as $$
declare
    oldest timestamptz := evidence_starts_after();
begin
    return array(select ctid from evidence where started_at <= oldest
                 and array[player_id, other_id] && players);
end $$;

-- Latest first.
create function cited_games(t evidence_totals) returns bigint[] language plpgsql stable as $$
begin
    return array(select match_id from evidence
                 where player_id = t.player_id and other_id = t.other_id and kind = t.kind and cited
                 order by ended_at desc, match_id desc limit (select games_shown from fair_play_limits));
end $$;

-- Whether one opponent's flag already tells of all the games that this player gave up.
create function gave_up_to_one(own evidence_totals, given_up bigint[]) returns boolean
language plpgsql stable as $$
begin
    return exists (
        select from unnest((match_of(given_up[1])).players) other, lateral (
            select t from evidence_totals t
            where player_id = own.player_id and other_id = other and kind = own.kind offset 0) pair
        where (t).cited = own.cited and meets_rule(t) and cited_games(t) = given_up);
end $$;

create function due_totals(players bigint[]) returns setof evidence_totals
language plpgsql stable as $$
begin
    return query select * from evidence_totals where due and player_id = any (players)
                 union select * from evidence_totals where due and other_id = any (players);
end $$;

create function raise_due_flags(players bigint[]) returns void language plpgsql as $$
declare
    expired tid[] := expired_evidence(players);
    t evidence_totals;
    games bigint[];
    reversed boolean;
begin
    delete from evidence where ctid = any (expired);
    for t in select * from due_totals(players) order by kind, player_id, other_id loop
        games := cited_games(t);
        -- It stays due, since the opponent's flag may be cleared.
        continue when t.other_id = 0 and gave_up_to_one(t, games);
        reversed := t.kind = 'one_way' and t.won > 0;
        perform raise_flag(
            t.kind, case when reversed then t.other_id else t.player_id end,
            case when reversed then t.player_id else t.other_id end, games,
            case t.kind when 'early_resignations'
                then jsonb_build_object('games', t.games, 'given_up', t.cited)
                else jsonb_build_object('games', t.games, 'staked', t.staked, 'net', abs(t.won)) end);
        update evidence_totals set due = false
        where player_id = t.player_id and other_id = t.other_id and kind = t.kind;
    end loop;
end $$;

-- The job keeps the queue short, so it is read whole.
create function queued_for_screening(player bigint) returns bigint[] language plpgsql stable as $$
begin
    return array(select distinct match_id from screening_queue where id > 0 and player = any (players));
end $$;

-- Raises whatever flags the player's recent games call for. A repeat changes nothing. Their queued
-- matches stay in the queue, since the other players have yet to be screened.
create function check_fair_play(player bigint) returns void language plpgsql as $$
declare
    queued bigint[] := queued_for_screening(player);
begin
    if queued <> '{}' or expired_evidence(array[player]) <> '{}'
       or exists (select from due_totals(array[player])) then
        perform lock_flags();
        perform collect_evidence(queued);
        perform raise_due_flags(array[player]);
    end if;
end $$;

-- Takes up to `most` matches from the queue. Every signal shows in the games of whoever did not win.
create function screen_queued_matches(most integer) returns void language plpgsql as $$
declare
    rows_per_match constant integer := 10;
    oldest timestamptz := evidence_starts_after();
    ids bigint[];
begin
    perform lock_flags();
    delete from evidence where ctid = any (array(
        select ctid from evidence where started_at <= oldest
        order by started_at limit rows_per_match * most));

    with taken as (
        delete from screening_queue
        where id = any (array(select id from screening_queue order by id limit most))
        returning match_id)
    select array_agg(distinct match_id) into ids from taken;
    if ids is null then
        return;
    end if;
    perform count_funded_wins(ids);
    perform collect_evidence(ids);
    perform queue_wins(ids);
    perform raise_due_flags(array(
        select distinct s.id
        from matches m, unnest(m.players) with ordinality s (id, place),
        lateral (select winners from match_events where match_id = m.id order by seq desc limit 1) e
        where m.id = any (ids) and s.place - 1 <> all (e.winners)));
end $$;
