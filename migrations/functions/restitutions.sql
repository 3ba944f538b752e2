-- Returning what players lost to a cheat: a proposal that names the games, and what its approval does.
--
-- Locks are taken in one order: the proposal, lock_repayments(), the flags, the arenas, the cheat's
-- accounts, and last the ratings and wallets, which endings need.

create trigger append_only before update or delete or truncate on returned_losses
    execute function refuse_change('a loss is returned once, for ever');
create trigger only_seen before update of id, player_id, proposal_id or delete or truncate
    on restitution_notices execute function refuse_change('a notice can only be marked as seen');

-- Goodwill and restitution repay the same losses, so one is judged at a time.
create function lock_repayments() returns void language sql as $$
    select pg_advisory_xact_lock(hashtext('repayments'), 0)
$$;

create function is_returned(its_match bigint) returns boolean language plpgsql stable as $$
begin
    return exists (select from returned_losses where match_id = its_match);
end $$;

-- What would be done

-- It bounds how long an approval holds its victims' wallets. A further proposal takes the rest.
create function most_restituted_games() returns integer language sql immutable as $$
    select 500
$$;

-- The staked and the rated games that the flag's player won, from the first that it cites, or has
-- cited to an approver, and that are not returned yet. In the order of play.
create function games_to_return(f flags, most integer) returns bigint[] language plpgsql stable as $$
declare
    own bigint[] := accounts_of_person(f.player_id);
    cited bigint[] := f.match_ids || array(
        select match_ids[1] from proposals p
        where player_id = f.player_id and flag_id = f.id and is_approved(p));
    first integer := (
        select min((select matches_before from appearances where player_id = f.player_id and match_id = game))
        from unnest(cited) game);
begin
    return array(
        select a.match_id from appearances a
        where a.player_id = f.player_id and a.matches_before >= first and (
            select true from matches m
            where m.id = a.match_id and (m.stake > 0 or m.rated) and not m.players <@ own
              and (select outcome = 'win' and array_position(m.players, f.player_id) - 1 = any (winners)
                   from match_events where match_id = m.id and kind = 'ended')
              and not is_returned(m.id))
        order by a.matches_before limit most);
end $$;

create type seat_loss as (match_id bigint, player_id bigint, stake bigint, amount bigint, fee bigint);

-- Each losing seat of those of `games` that are not returned yet. Accounts that have since turned out
-- to be the cheat's own are no victims. A game's fee goes to its seats in order, as far as they are due.
create function losses_to(cheat bigint, games bigint[]) returns seat_loss[] language plpgsql stable as $$
declare
    own bigint[] := accounts_of_person(cheat);
begin
    return array(
        select (id, player, stake, due,
                least(due, greatest(0, fee + due - sum(due) over (partition by turn order by place))))::seat_loss
        from (select m.id, m.stake, g.turn, s.player, s.place, goodwill_left(s.player, m.id) as due,
                     (select coalesce(sum(amount), 0) from transfers
                      where transaction_id = (select id from transactions where key = 'close:' || m.id)
                        and credit_kind::text = 'fees') as fee
              from unnest(games) with ordinality g (id, turn), match_of(g.id) m,
                   unnest(m.players) with ordinality s (player, place)
              where s.player <> all (own) and not is_returned(g.id)
                and s.place - 1 <> all ((select winners from match_events
                                         where match_id = m.id and kind = 'ended')::smallint[])
              offset 0) seats
        order by turn, place);
end $$;

-- A wallet or a debt, and what it pays.
create type source as (kind account_kind, player_id bigint, amount bigint);

-- Who pays what the fees do not: the cheat's wallet, then the person's others, and then their debt.
create function sources_of(cheat bigint, losses seat_loss[]) returns source[] language plpgsql stable as $$
declare
    due bigint := (select coalesce(sum(amount - fee), 0) from unnest(losses));
begin
    return array(
        select (kind, id, paid)::source
        from (select *, least(has, due + has - sum(has) over (order by kind, id <> cheat, id)) as paid
              from (select 'wallet'::account_kind as kind, id, available::bigint as has from wallets
                    where id = any (accounts_of_person(cheat))
                    union all select 'owed', cheat, due) accounts) shares
        where paid > 0 order by kind, id <> cheat, id);
end $$;

-- Stands for what a member was shown: before the dot who gets what, and after it who pays.
create function restitution_digest(losses seat_loss[], sources source[]) returns text
language sql stable as $$
    select string_agg(left(encode(sha256(convert_to(part, 'UTF8')), 'hex'), 32), '.')
    from unnest(array[losses::text, sources::text]) part
$$;

create function same_losses(digest text, other text) returns boolean language sql immutable as $$
    select split_part(digest, '.', 1) = split_part(other, '.', 1)
$$;

create function restitution_refusal(f flags) returns text language sql stable as $$
    select case when f.id is null then 'unknown_flag'
                when f.kind::text not in ('engine_help', 'outside_help') or f.status <> 'confirmed'
                    then 'not_confirmed' end
$$;

-- What staff read

create function restitution_json(cheat bigint, losses seat_loss[], sources source[]) returns jsonb
language plpgsql stable as $$
declare
    games bigint[] := array(select distinct match_id from unnest(losses));
begin
    return (
        with seats as materialized (
            select l.*, (select before - after from rating_changes c
                         where c.match_id = l.match_id and c.player_id = l.player_id) as rating
            from unnest(losses) with ordinality l)
        select jsonb_build_object(
            'digest', restitution_digest(losses, sources),
            'amount', coalesce(sum(amount), 0), 'fees', coalesce(sum(fee), 0),
            'rating', (select coalesce(sum(change), 0) from rating_reversals(games) where player_id = cheat),
            'wallets', array(select jsonb_build_object('player', staff_player_json(player_id), 'amount', amount)
                             from unnest(sources) where kind = 'wallet'),
            'owed', (select coalesce(sum(amount), 0) from unnest(sources) where kind = 'owed'),
            'victims', array(
                select jsonb_build_object('player', staff_player_json(player_id), 'games', count(*),
                                          'amount', sum(amount), 'rating', coalesce(sum(rating), 0))
                from seats group by player_id order by min(ordinality)),
            'losses', array(
                select jsonb_build_object(
                    'match_id', match_public_id(match_id), 'player_id', player_public_id(player_id),
                    'ended_at', (select rfc3339(at) from match_events e
                                 where e.match_id = s.match_id and kind = 'ended'),
                    'arena', (match_of(match_id)).origin = 'arena', 'lost', stake,
                    'goodwill', stake - amount, 'amount', amount, 'rating', coalesce(rating, 0))
                from seats s order by ordinality))
        from seats);
end $$;

-- What the player's pending proposal would do if it were approved now, or else a new one.
create function read_restitution(flag bigint, ages jsonb) returns json language plpgsql stable as $$
declare
    f flags := (select flags from flags where id = flag);
    pending proposals := (select p from proposals p
                          where player_id = f.player_id and flag_id is not null and decided_at is null);
    due bigint[];
    games bigint[];
    losses seat_loss[];
    shown jsonb;
begin
    if restitution_refusal(f) is not null then
        return refusal(restitution_refusal(f));
    end if;
    due := games_to_return(f, most_restituted_games() + 1);
    games := coalesce(pending.match_ids, due[:most_restituted_games()]);
    losses := losses_to(f.player_id, games);
    shown := restitution_json(f.player_id, losses, sources_of(f.player_id, losses));
    return shown || jsonb_build_object(
        'player', staff_player_json(f.player_id),
        'more', not due <@ games,
        'pending', case when pending.id is not null then proposal_json(pending) end,
        'outdated', pending.id is not null
                    and not (same_losses(shown ->> 'digest', pending.digest)
                             and exists (select from flags where id = pending.flag_id and status = 'confirmed')),
        'withdrawals', array(
            select staff_withdrawal_json(w, ages) from withdrawals w
            where player_id = any (accounts_of_person(f.player_id)) and ended_at is null and status = 'held'
            order by amount desc, id limit 20),
        'decided', array(select proposal_json(p) from proposals p
                         where player_id = f.player_id and flag_id is not null and decided_at is not null
                         order by id desc limit 20));
end $$;

-- What staff do

-- `wanted` has the flag, and perhaps the digest that the member was shown. Who pays may have changed
-- since: that is for the approver to see.
create function staff_propose_restitution(member bigint, reason text, wanted json)
returns json language plpgsql as $$
declare
    flag bigint := wanted ->> 'flag_id';
    f flags;
    p proposals;
    losses seat_loss[];
begin
    perform lock_repayments();
    select * into f from flags where id = flag;
    if restitution_refusal(f) is not null then
        return refusal(restitution_refusal(f));
    elsif exists (select from proposals
                  where player_id = f.player_id and flag_id is not null and decided_at is null) then
        return refusal('already_proposed');
    end if;
    p.match_ids := games_to_return(f, most_restituted_games());
    losses := losses_to(f.player_id, p.match_ids);
    p.digest := restitution_digest(losses, sources_of(f.player_id, losses));
    if losses = '{}' then
        return refusal('nothing_to_return');
    elsif not same_losses(p.digest, wanted ->> 'digest') then
        return refusal('restitution_changed');
    end if;
    insert into proposals (kind, reason, proposer, player_id, amount, flag_id, match_ids, digest)
    values ('restitution', staff_propose_restitution.reason, member, f.player_id,
            (select nullif(sum(amount), 0) from unnest(losses)), flag, p.match_ids, p.digest)
    returning * into p;
    perform log_staff_action(member, null, 'proposal.make', proposal_public_id(p.id), reason);
    return proposal_json(p);
end $$;

-- Each victim's share of the fees, and then the rest of what they are due from the sources in turn.
create function restitution_transfers(losses seat_loss[], sources source[]) returns transfer[]
language plpgsql immutable as $$
begin
    return array(
        with victims as (
            select player_id, sum(fee) as fee, sum(amount - fee) as due,
                   sum(sum(amount - fee)) over (order by player_id) as up_to
            from unnest(losses) group by player_id
        ), payers as (
            select *, sum(amount) over (order by ordinality) as up_to from unnest(sources) with ordinality
        )
        select (kind, payer, 'wallet', victim, amount)::transfer
        from (select player_id as victim, 0 as turn, 'fees'::account_kind as kind, null as payer, fee as amount
              from victims
              union all
              select v.player_id, p.ordinality, p.kind, p.player_id,
                     least(v.up_to, p.up_to) - greatest(v.up_to - v.due, p.up_to - p.amount)
              from victims v, payers p) lines
        where amount > 0 order by victim, turn);
end $$;

-- Takes them all or none, so that while one is busy no other player's ending waits for us. The
-- statement's own timeout ends the tries.
create function lock_ratings_and_wallets(rated bigint[], paid bigint[]) returns void
language plpgsql set lock_timeout = '20ms' as $$
begin
    loop
        begin
            perform from wallets where id = any (paid) order by id for no key update;
            perform from ratings where player_id = any (rated) order by player_id for no key update;
            return;
        exception when lock_not_available then
            perform pg_sleep(0.1);
        end;
    end loop;
end $$;

-- Does all that `p` proposes, or is refused and does nothing. The games and the amounts must be what
-- its proposer saw, and who pays what its approver has `seen`, which by default is the same.
create function restitute(p proposals, seen text, memo text, out refused text, out posted bigint)
language plpgsql as $$
declare
    losses seat_loss[];
    sources source[];
    lines transfer[];
    victims bigint[];
    arena_ids bigint[];
    wallet wallets;
begin
    perform lock_repayments();
    perform lock_flags();
    arena_ids := array(select id from arenas a
                       where (select true from arena_seats where arena_id = a.id and player_id = p.player_id
                                                             and match_id = any (p.match_ids) limit 1)
                       order by id for no key update);
    wallet := lock_wallet(p.player_id);
    losses := losses_to(p.player_id, p.match_ids);
    sources := sources_of(p.player_id, losses);
    refused := case
        when not exists (select from flags where id = p.flag_id and status = 'confirmed') then 'not_confirmed'
        when not same_losses(restitution_digest(losses, sources), p.digest)
          or restitution_digest(losses, sources) <> coalesce(seen, p.digest) then 'restitution_changed'
        when exists (select from unnest(sources) where kind = 'owed' and amount > debt_headroom(wallet))
          or exists (select from unnest(losses) l group by l.player_id
                     having sum(l.amount) > (select headroom(w) from wallets w where id = l.player_id))
            then 'balance_limit' end;
    if refused is not null then
        return;
    end if;

    update proposals set linked_ids = (accounts_of_person(player_id))[2:] where id = p.id;
    insert into returned_losses (match_id, player_id, proposal_id, amount, fee)
    select match_id, player_id, p.id, amount, fee from unnest(losses);
    victims := array(select distinct player_id from unnest(losses));
    insert into restitution_notices (player_id, proposal_id) select unnest(victims), p.id;
    perform notify_players(victims[first : first + 299], json_build_object('type', 'restitution'))
    from generate_series(1, cardinality(victims), 300) first;
    perform void_arena_games(arena, p.match_ids) from unnest(arena_ids) arena;

    lines := restitution_transfers(losses, sources);
    perform lock_ratings_and_wallets(array(select player_id from rating_reversals(p.match_ids)),
                                     wallets_of(array[(null, null, null, lines)::posting]));
    perform reverse_ratings(p.id, p.match_ids);
    if lines <> '{}' then
        posted := post_one('restitution', 'proposal:' || p.id, lines, null, memo);
    end if;
end $$;

-- What victims are told

-- Those that the player has not seen, oldest first.
create function restitution_notices_json(player bigint) returns json[] language plpgsql stable as $$
begin
    return array(
        select json_build_object(
            'id', notice_public_id(n.id),
            'at', (select rfc3339(decided_at) from proposals where id = n.proposal_id),
            'amount', l.amount, 'games', cardinality(l.ids), 'match_ids', l.ids[:20],
            'rating', coalesce((select after - before from rating_corrections
                                where proposal_id = n.proposal_id and player_id = player), 0))
        from (select * from restitution_notices where player_id = player and not seen order by id limit 5) n,
             lateral (select sum(amount) as amount,
                             array_agg(match_public_id(match_id) order by match_id desc) as ids
                      from returned_losses where proposal_id = n.proposal_id and player_id = player) l
        order by n.id);
end $$;

create function mark_restitution_seen(player bigint, notice bigint) returns json language plpgsql as $$
begin
    update restitution_notices set seen = true where id = notice and player_id + 0 = player;
    if not found then
        return refusal('unknown_notice');
    end if;
    perform notify_players(array[player], json_build_object('type', 'restitution'));
    return json_build_object('seen', true);
end $$;
