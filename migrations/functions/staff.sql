-- Staff, and the switches that they hold.

create trigger only_revoked before update of id, name, role, token_sha256, created_at, expires_at
    or delete or truncate on staff
    execute function refuse_change('revoke the member and add another');
create trigger revoked_is_final before update on staff for each row
    when (old.revoked_at is not null) execute function refuse_change('the member is revoked');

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
