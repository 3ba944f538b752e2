-- What players read about their own play, and closing an account.

create function budgets_json(player bigint) returns json language sql stable
return (select json_object_agg(k.kind, json_build_object(
    'limit', b.amount,
    'used', case when k.kind = 'stake' then null
                 when k.kind <= 'loss_month' then greatest(0, net_loss(player, budget_span(k.kind)))
                 else deposited(player, budget_span(k.kind)) end,
    'pending', case when b.loosens_at is not null then
        json_build_object('limit', b.looser, 'from', rfc3339(b.loosens_at)) end) order by k.kind)
    from unnest(enum_range(null::budget_kind)) k (kind)
    left join budgets b on b.player_id = player and b.kind = k.kind);

-- `wanted` maps some kinds to a limit, or to null for none.
create function set_budgets(player bigint, wanted json) returns json language plpgsql as $$
begin
    perform touch_player(player);
    perform set_budget(player, key::budget_kind, value::bigint) from json_each_text(wanted);
    return budgets_json(player);
end $$;

-- `net` leaves out a match that is still being played.
create function activity_json(player bigint) returns json language sql stable
return (
    with played as materialized (select * from results where player_id = player)
    select json_object_agg(period.name, (
        select json_build_object(
            'matches', count(*),
            'played_ms', coalesce(sum(ms_between(started_at, coalesce(ended_at, now()))), 0),
            'staked', coalesce(sum(stake), 0),
            'net', coalesce(sum(net) filter (where ended_at is not null), 0))
        from played where period.span is null or started_at > now() - period.span))
    from (values ('day', interval '24 hours'), ('week', '168 hours'), ('month', '720 hours'),
                 ('all', null)) period (name, span));

-- Signing in again before the account is erased reopens it as it was.
create function close_account(player bigint) returns json language plpgsql as $$
begin
    -- FOR UPDATE also waits out a join that is committing, whose foreign key shares this row.
    perform from players where id = player for update;
    if exists (select from engagements where player_id = player) then
        return refusal('account_in_use');
    elsif exists (select from wallets, installation
                  where id = player and (available > 0 or owed > 0) and not sandbox)
          or exists (select from withdrawals where player_id = player and ended_at is null) then
        return refusal('balance_not_empty');
    end if;
    update players set closed_at = now(), version = version + 1 where id = player;
    perform sign_out(player, null);
    return account_json(player);
end $$;

create index players_to_erase on players (closed_at)
    where closed_at is not null and username is not null;
create index players_to_forget on players (id) where recognisable and username is null;

-- Erases the personal data of accounts that have been closed for `retention`. The books keep a
-- bare id. While a restriction lasts, the hashes that would recognise its human stay too.
create function erase_accounts(retention interval, most integer) returns void
language plpgsql as $$
declare
    due bigint[] := array(select id from players
                          where closed_at < now() - retention and username is not null
                          limit most for no key update skip locked);
    free bigint[];
begin
    update players set username = null, birth_date = null, region = null, verification_at = null
    where id = any (due);
    delete from budget_settings where player_id = any (due);
    delete from blocks where player_id = any (due);
    -- Their codes tell of the player's age, budgets and breaks.
    delete from unseatings where player_id = any (due);
    delete from match_notes where player_id = any (due);
    delete from dropped_notes where player_id = any (due);
    perform forget_puzzle_play(due);
    perform erase_chat(due);
    perform erase_flags(due);
    perform forget_arena_locations(due);
    delete from remembered_replies where caller = any (array(select 'p_' || unnest(due)));

    free := array(select id from players
                  where username is null and recognisable and not suspended
                    and greatest(excluded_until, cooling_until) < now()
                  limit most for no key update skip locked);
    update players set person = null, recognisable = false where id = any (free);
    delete from identities where player_id = any (free);
end $$;
