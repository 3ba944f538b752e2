-- What staff decide about a player: verification, suspension, self-exclusion and chargeback blocks.

create function staff_verify(member bigint, reason text, player bigint, born date, home text)
returns json language plpgsql as $$
declare
    decided_at timestamptz;
    result json;
begin
    perform lock_restrictions();
    -- Later than any verdict so far, even one from a provider whose clock runs ahead.
    decided_at := greatest(
        now(), (select verification_at + interval '1 ms' from players where id = player));
    result := verify_player(player, decided_at, born, home, null);
    if result ->> 'refusal' is null then
        perform log_staff_action(member, null,
                                 case when born is null then 'player.unverify' else 'player.verify' end,
                                 player_public_id(player), reason);
    end if;
    return result;
end $$;

-- Acts on every account of this person, or the next verdict would bring a lifted suspension back.
create function staff_suspend(member bigint, reason text, player bigint, wanted boolean)
returns json language plpgsql as $$
begin
    perform lock_restrictions();
    perform lock_person(player);
    update players set suspended = wanted, version = version + 1
    where id = any (accounts_of_person(player));
    if not found then
        return refusal('unknown_player');
    end if;
    perform log_staff_action(member, null, case when wanted then 'player.suspend' else 'player.reinstate' end,
                             player_public_id(player), reason);
    return account_json(player);
end $$;

-- One that the player asked support for.
create function staff_exclude(member bigint, reason text, player bigint, months integer)
returns json language plpgsql as $$
declare
    account json := take_break(player, null, months);
begin
    if account is null then
        return refusal('unknown_player');
    end if;
    perform log_staff_action(member, null, 'player.exclude', player_public_id(player), reason);
    return account;
end $$;

create function blocking_chargebacks(player bigint) returns setof chargebacks
language plpgsql stable as $$
begin
    return query select * from chargebacks where suspends = any (accounts_of_person(player));
end $$;

-- Lets the person stake again. What they owe stays owed. `seen` is the total that the member was
-- shown, if any, so that a chargeback which has come since is not lifted unseen.
create function staff_lift_chargeback_block(member bigint, reason text, player bigint, seen bigint)
returns json language plpgsql as $$
declare
    total numeric;
begin
    perform lock_restrictions();
    perform lock_person(player);
    total := (select sum(amount - reversed) from blocking_chargebacks(player));
    if total is null then
        return refusal(case when exists (select from players where id = player)
                            then 'not_charged_back' else 'unknown_player' end);
    elsif total <> seen then
        return refusal('chargebacks_changed');
    end if;
    perform forgive_chargebacks(player);
    perform log_staff_action(member, null, 'chargeback_block.lift', player_public_id(player), reason);
    return account_json(player);
end $$;
