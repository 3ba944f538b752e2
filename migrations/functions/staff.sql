-- Staff, the log of what they do, and the switches that they hold.

create trigger only_revoked before update of id, name, role, token_sha256, created_at, expires_at
    or delete or truncate on staff
    execute function refuse_change('revoke the member and add another');
create trigger revoked_is_final before update on staff for each row
    when (old.revoked_at is not null) execute function refuse_change('the member is revoked');
create trigger append_only before update or delete or truncate on staff_log
    execute function refuse_change('the staff log is append-only');

-- Called in the transaction of the action, so that there is never one without the other.
create function log_staff_action(member bigint, shell_user text, action text, subject text, reason text)
returns void language plpgsql as $$
begin
    -- One at a time, so that ids commit in order and the log can be paged by id.
    perform pg_advisory_xact_lock(hashtext('staff log'), 0);
    insert into staff_log (staff_id, actor, action, subject, reason)
    values (member,
            coalesce((select name from staff where id = member),
                     format('command by %s as %s', shell_user, session_user)),
            action, subject, reason);
end $$;

-- False if a current member has the name.
create function add_staff(new_name text, new_role staff_role, token bytea, ttl_ms bigint,
                          shell_user text, reason text) returns boolean language plpgsql as $$
begin
    insert into staff (name, role, token_sha256, expires_at)
    values (new_name, new_role, token, now() + ttl_ms * interval '1 ms') on conflict do nothing;
    if found then
        perform log_staff_action(null, shell_user, 'staff.add', format('%s (%s)', new_name, new_role), reason);
        return true;
    end if;
    return false;
end $$;

create function revoke_staff(old_name text, shell_user text, reason text) returns boolean
language plpgsql as $$
begin
    update staff set revoked_at = now()
    where lower(name) = lower(old_name collate "C") and revoked_at is null
    returning name into old_name;
    if found then
        perform log_staff_action(null, shell_user, 'staff.revoke', old_name, reason);
        return true;
    end if;
    return false;
end $$;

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
    if not wanted then
        perform forgive_chargebacks(player);
    end if;
    perform log_staff_action(member, null, case when wanted then 'player.suspend' else 'player.reinstate' end,
                             player_public_id(player), reason);
    return account_json(player);
end $$;

create trigger kept before delete or truncate on controls
    execute function refuse_change('no match can start without this row');

create function staff_pause_staking(member bigint, reason text, wanted boolean) returns json
language plpgsql as $$
begin
    update controls set staking_paused = wanted, version = version + 1 where only_row;
    perform log_staff_action(member, null, case when wanted then 'staking.pause' else 'staking.resume' end,
                             null, reason);
    return json_build_object('paused', wanted);
end $$;
