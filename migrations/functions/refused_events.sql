-- The payment provider's signed events that were refused, kept for finance to see. One that is
-- delivered again and taken closes by itself.

create function keep_refused_event(event_body text, new_code text, new_detail text) returns void
language sql as $$
    insert into refused_events as e (body, body_sha256, code, detail)
    values (event_body, sha256(convert_to(event_body, 'UTF8')), new_code, new_detail)
    on conflict (body_sha256) do update
    set code = new_code, detail = new_detail, deliveries = e.deliveries + 1, last_at = now()
$$;

create function close_refused_events(bodies bytea[]) returns void language sql as $$
    update refused_events set closed_at = now(), dismisser = null
    where body_sha256 = any (bodies) and (closed_at is null or dismisser is not null)
$$;

-- Wraps the action that an event led to.
create function event_result(event_body text, result json) returns json language plpgsql as $$
begin
    perform close_refused_events(array[sha256(convert_to(event_body, 'UTF8'))])
    where result ->> 'refusal' is null;
    return result;
end $$;

create function refused_event_json(e refused_events) returns json language sql stable as $$
    select json_build_object(
        'id', refused_event_public_id(e.id), 'code', e.code, 'detail', e.detail, 'body', e.body,
        'deliveries', e.deliveries, 'first_at', rfc3339(e.first_at), 'last_at', rfc3339(e.last_at),
        'status', case when e.closed_at is null then 'open'
                       when e.dismisser is null then 'taken' else 'dismissed' end)
$$;

create function staff_dismiss_event(member bigint, reason text, event bigint) returns json
language plpgsql as $$
declare
    e refused_events;
begin
    update refused_events set closed_at = now(), dismisser = member
    where id = event and closed_at is null returning * into e;
    if not found then
        return refusal(case when exists (select from refused_events where id = event)
                            then 'already_decided' else 'unknown_event' end);
    end if;
    perform log_staff_action(member, null, 'event.dismiss', refused_event_public_id(e.id), reason);
    return refused_event_json(e);
end $$;

-- A body may hold whatever the provider knows of its customer.
create function expire_refused_events(most integer) returns void language sql as $$
    delete from refused_events where id = any (array(
        select id from refused_events where closed_at < now() - interval '90 days' limit most))
$$;
