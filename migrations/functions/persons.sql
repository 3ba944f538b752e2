-- The accounts of one person. Each holds a copy of the person's restrictions and limits. What they
-- have used of those is summed when it is read.

-- Comes first in whatever restricts a person or links their accounts. Otherwise a break and a link
-- that commit together would each miss the other.
create function lock_restrictions() returns void language sql as $$
    select pg_advisory_xact_lock(hashtext('restrictions'), 0)
$$;

-- This account, and every other that we can tell is the same person's.
create function accounts_of_person(player bigint) returns bigint[] language plpgsql stable as $$
begin
    return player || array(select o.id from players p join players o using (person)
                           where p.id = player and o.id <> player);
end $$;

-- In id order. Nothing can link or unlink these accounts until the transaction ends.
create function lock_person(player bigint) returns void language plpgsql as $$
declare
    locked bigint[];
begin
    loop
        begin
            locked := array(select id from players where id = any (accounts_of_person(player))
                            order by id for no key update);
            if array_remove(accounts_of_person(player), player) <@ locked then
                return;
            end if;
            raise no_data_found;
        exception when no_data_found then
            -- We waited for a link. Rolling back frees the rows, to take them in order again.
            null;
        end;
    end loop;
end $$;

-- For a batch of staked starts, which spend what a person's accounts share. Locks the starters'
-- other accounts without waiting, and gives the starters who must try again: one of those is
-- locked, or starts an older lobby in this batch.
create function lock_linked_accounts(starters bigint[]) returns bigint[] language plpgsql as $$
declare
    busy bigint[];
begin
    with links as (
        select p.id, o.id as other from players p join players o using (person)
        where p.id = any (starters) and o.id <> p.id
    ), locked as (
        select id from players where id = any (array(select other from links))
        for no key update skip locked
    )
    select array(select id from links
                 where other not in (select id from locked)
                    or other = any (starters)
                       and (select match_id from engagements where player_id = other)
                           < (select match_id from engagements where player_id = links.id))
    into busy;
    return busy;
end $$;

-- After those starts, so that whatever was decided for the other accounts is decided again.
create function raise_linked_versions(starters bigint[]) returns void language plpgsql as $$
begin
    update players set version = version + 1
    where id = any (array(select o.id from players p join players o using (person)
                          where p.id = any (starters) and o.id <> p.id));
end $$;

-- Each account gets the tightest limit of each kind. A looser one stays pending only as far as, and
-- from when, every account would have allowed it.
create function share_budgets(accounts bigint[]) returns void language plpgsql as $$
begin
    with own as (
        select kind, amount, loosens_at,
               min(case when loosens_at is null then amount else looser end)
                   over (partition by kind) as final
        from budgets where player_id = any (accounts)
    ), tightest as (
        select kind, min(amount) as amount, final,
               max(loosens_at) filter (where amount < final or final is null) as loosens_at
        from own group by kind, final
    )
    insert into budget_settings (player_id, kind, amount, looser, loosens_at)
    select p.id, kind, amount, case when loosens_at is not null then final end, loosens_at
    from tightest, players p where p.id = any (accounts) and p.username is not null
    on conflict (player_id, kind) do update
    set amount = excluded.amount, looser = excluded.looser, loosens_at = excluded.loosens_at;
end $$;

-- Gives each of one person's accounts, which are locked, the restrictions of them all.
create function share_restrictions(accounts bigint[]) returns void language plpgsql as $$
begin
    update players p
    set excluded_until = s.excluded_until, cooling_until = s.cooling_until,
        suspended = s.suspended, version = version + 1
    from (select max(excluded_until) as excluded_until, max(cooling_until) as cooling_until,
                 bool_or(suspended) as suspended
          from players where id = any (accounts)) s
    where p.id = any (accounts);
    perform share_budgets(accounts);
end $$;
