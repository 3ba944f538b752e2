-- Replies remembered under their idempotency keys, in the transaction of their effect.

-- Stores a reply in the transaction of its effect. False if the key is taken.
create function remember_reply(reply json) returns boolean language plpgsql as $$
begin
    insert into remembered_replies (caller, key, fingerprint, status, body)
    select caller, key, fingerprint, status, body
    from json_populate_record(null::remembered_replies, reply)
    on conflict do nothing;
    return found;
end $$;

-- Wraps a call to an action. `idempotency` is a reply without its body, or null if there is no key.
create function with_idempotency(idempotency json, result json, out refusal text, out reply text)
language plpgsql as $$
begin
    refusal := result ->> 'refusal';
    reply := result::text;
    if refusal is null and idempotency is not null
       and not remember_reply((idempotency::jsonb || jsonb_build_object('body', reply))::json) then
        -- Undoes the effect. The caller will find the reply of the request that won.
        raise exception 'the idempotency key is taken' using errcode = 'BK001';
    end if;
end $$;

-- Undoes the caller's effect if another request has taken the key of `idempotency`, which may be null.
create function require_idempotency_key(idempotency json) returns boolean language plpgsql as $$
begin
    if idempotency is not null and not remember_reply(idempotency) then
        raise exception 'the idempotency key is taken' using errcode = 'BK001';
    end if;
    return true;
end $$;

create function expire_replies(most integer) returns void language sql as $$
    delete from remembered_replies where ctid = any (array(
        select ctid from remembered_replies where created_at < now() - interval '1 day' limit most))
$$;
