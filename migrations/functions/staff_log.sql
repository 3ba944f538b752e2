-- The log of what staff change, and of the personal data that they read.

create trigger append_only before update or delete or truncate on staff_log
    execute function refuse_change('the staff log is append-only');

-- Called in the transaction of the action, so that there is never one without the other.
create function log_staff_action(member bigint, shell_user text, action text, subject text, reason text)
returns void language plpgsql as $$
begin
    -- One at a time, so that the ids of changes commit in order and they can be followed by id.
    perform pg_advisory_xact_lock(hashtext('staff log'), 0);
    insert into staff_log (staff_id, actor, action, subject, reason)
    values (member,
            coalesce((select name from staff where id = member),
                     format('command by %s as %s', shell_user, session_user)),
            action, subject, reason);
end $$;

-- Commits before the data is read. A member's repeats within 15 minutes are not logged.
--
-- It does not take the lock of changes, since one that waits for that may hold a wallet that an
-- ending needs. `in_outage` is for what operators must be able to read while the standby is away.
create function log_staff_read(member bigint, what text, its_subject text, in_outage boolean)
returns void language plpgsql as $$
begin
    -- A page asks for its parts at once, and they make one line.
    perform pg_advisory_xact_lock(hashtext('staff read'), hashtext(concat_ws(' ', member, what, its_subject)));
    if exists (select from staff_log
               where is_read and staff_id = member and action = what
                 and coalesce(subject, '') = coalesce(its_subject, '')
                 and at > now() - interval '15 minutes') then
        perform await_standby() where not in_outage;
        return;
    end if;
    insert into staff_log (staff_id, actor, action, subject, reason, is_read)
    select id, name, what, its_subject, 'none given', true from staff where id = member;
    if in_outage then
        set local synchronous_commit = local;
    end if;
end $$;

-- Whom and which match a subject is about, for those that have no page of their own.
create function log_subject_context(subject text, out player bigint, out its_match bigint)
language plpgsql stable as $$
declare
    number bigint := substring(subject from '^[a-z]_([0-9]{1,18})$');
begin
    case subject
        when withdrawal_public_id(number) then
            select coalesce(w.player_id, d.player_id) into player
            from withdrawals w left join deposits d on d.id = w.deposit_id where w.id = number;
        when deposit_public_id(number) then
            select player_id into player from deposits where id = number;
        when proposal_public_id(number) then
            select player_id, match_id into player, its_match from proposals where id = number;
        when intervention_public_id(number) then
            select match_id into its_match from interventions where id = number;
        else null;
    end case;
end $$;

create function staff_log_json(l staff_log) returns json language sql stable as $$
    select json_build_object(
        'id', staff_action_public_id(l.id), 'at', rfc3339(l.at), 'actor', l.actor, 'action', l.action,
        'kind', case when l.is_read then 'read' else 'change' end,
        'subject', l.subject, 'reason', l.reason,
        'player_id', player_public_id(player), 'match_id', match_public_id(its_match))
    from log_subject_context(case when l.action not like 'staff.%' then l.subject end)
$$;

-- Newest first. `kinds` has the values of `is_read` that are wanted, and a null filter lets all
-- through. The conditions are written out, so that each set of them takes its own index.
create function list_staff_log(kinds boolean[], its_subject text, its_actor text, before bigint,
                               most integer) returns setof json language plpgsql stable as $$
begin
    return query execute format(
        'select staff_log_json(l) from staff_log l where id = any (array(
             select id from unnest($1) kind,
                  lateral (select id from staff_log where is_read = kind and id < $4 %s %s
                           order by id desc limit $5) latest
             order by id desc limit $5)) order by id desc',
        case when its_subject is not null then 'and subject = $2' end,
        case when its_actor is not null then 'and lower(actor) = lower($3)' end)
    using kinds, its_subject, its_actor, before, most;
end $$;
