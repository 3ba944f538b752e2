-- Interventions: what operators tell the nodes to do. A node hears of it when it renews its lease,
-- and enforces no deadline before a renewal, so nobody runs out of time after an incident was declared.

create trigger only_decided before update of id, kind, node, match_id, reason, proposer, proposed_at
    or delete or truncate on interventions
    execute function refuse_change('end the intervention and make another');
create trigger ended_is_final before update on interventions for each row
    when (old.ended_at is not null) execute function refuse_change('the intervention is over');

create function intervention_json(v interventions) returns json language sql stable as $$
    select json_build_object(
        'id', intervention_public_id(v.id), 'kind', v.kind,
        'status', case when v.ended_at is null and v.began_at is null then 'waiting'
                       when v.ended_at is null then 'active'
                       when v.began_at is null and v.ended_by is not null then 'rejected'
                       else 'ended' end,
        'node', node_public_id(v.node), 'match_id', match_public_id(v.match_id), 'reason', v.reason,
        'proposer', coalesce((select name from staff where id = v.proposer), 'A restore'),
        'proposed_at', rfc3339(v.proposed_at),
        'approver', (select name from staff where id = v.approver),
        'began_at', rfc3339(v.began_at), 'ended_at', rfc3339(v.ended_at),
        'ended_by', (select name from staff where id = v.ended_by))
$$;

-- What `its_node` must act on. On the way it ends what has lost its match or its node. Voids come
-- last, since those that are cut off get their turn as the others end.
create function interventions_for(its_node bigint, most integer)
returns table (id bigint, kind intervention_kind, match_id bigint, age_ms bigint, seconded boolean)
language plpgsql as $$
begin
    if not exists (select from interventions where ended_at is null) then
        return;
    end if;
    update interventions v set ended_at = now() where v.id = any (array(
        select o.id from interventions o
        where o.ended_at is null
          and ((select m.status from matches m where m.id = o.match_id) = 'ended'
               or (select n.retired_at from nodes n where n.id = o.node) is not null)
        for no key update skip locked));

    return query
    select v.id, v.kind, v.match_id, ms_between(v.began_at, clock_timestamp()), v.approver is not null
    from interventions v
    where v.ended_at is null and v.began_at is not null and coalesce(v.node, its_node) = its_node
      and (v.match_id is null or (select m.owner from matches m where m.id = v.match_id) = its_node)
    order by v.kind = 'void', v.id limit most;
end $$;

-- One at a time, since each is judged by the others.
create function lock_interventions() returns void language sql as $$
    select pg_advisory_xact_lock(hashtext('interventions'), 0)
$$;

create function is_live_node(node bigint) returns boolean language sql stable as $$
    select exists (select from nodes where id = node and retired_at is null)
$$;

create function add_intervention(member bigint, why text, wanted intervention_kind, its_node bigint,
                          its_match bigint, at_once boolean) returns json language plpgsql as $$
declare
    v interventions;
begin
    insert into interventions (kind, node, match_id, reason, proposer, began_at)
    values (wanted, its_node, its_match, why, member, case when at_once then clock_timestamp() end)
    returning * into v;
    perform log_staff_action(member, null,
                             wanted || case when at_once then '.order' else '.propose' end,
                             concat_ws(' ', intervention_public_id(v.id), node_public_id(its_node),
                                       match_public_id(its_match)), why);
    return intervention_json(v);
end $$;

-- A pause reaches the events a moment after it is declared, so recent incidents count as well.
create function was_paused_by_hand(m matches) returns boolean language sql stable as $$
    select exists (select from match_events where match_id = m.id and cause = 'operator')
        or exists (select from interventions v
                   where v.kind = 'incident' and v.began_at is not null
                     and (v.ended_at is null or v.ended_at > now() - interval '1 minute')
                     and coalesce(v.match_id = m.id, v.node = m.owner, true)
                     and coalesce(v.ended_at, 'infinity') >
                         (select at from match_events where match_id = m.id and seq = 1))
$$;

create function staff_declare_incident(member bigint, why text, its_node bigint, its_match bigint,
                                       open_most integer) returns json language plpgsql as $$
declare
    again boolean;
begin
    perform lock_interventions();
    if its_node is not null and not is_live_node(its_node) then
        return refusal('unknown_node');
    elsif its_match is not null
      and not exists (select from matches where id = its_match and status = 'playing') then
        return refusal('not_live');
    elsif (select count(*) from interventions where ended_at is null and kind = 'incident')
          >= open_most then
        return refusal('too_many_incidents');
    end if;
    again := exists (select from matches m
                     where m.live and m.status = 'playing' and m.stake > 0
                       and coalesce(m.id = its_match, m.owner = its_node, true)
                       and was_paused_by_hand(m));
    return add_intervention(member, why, 'incident', its_node, its_match, not again);
end $$;

create function staff_void_match(member bigint, why text, its_match bigint) returns json
language plpgsql as $$
declare
    its_stake bigint;
begin
    perform lock_interventions();
    select stake into its_stake from matches where id = its_match and status = 'playing';
    if not found then
        return refusal('not_live');
    elsif exists (select from interventions
                  where match_id = its_match and kind = 'void' and ended_at is null) then
        return refusal('already_ordered');
    end if;
    return add_intervention(member, why, 'void', null, its_match, its_stake = 0);
end $$;

create function staff_drain_node(member bigint, why text, its_node bigint) returns json
language plpgsql as $$
declare
    draining bigint[];
begin
    perform lock_interventions();
    draining := array(select node from interventions where ended_at is null and kind = 'drain');
    if not is_live_node(its_node) then
        return refusal('unknown_node');
    elsif its_node = any (draining) then
        return refusal('already_ordered');
    -- With nobody to adopt them, its matches would stand still until they were void.
    elsif not exists (select from nodes where retired_at is null and lease_until > now()
                                          and id <> all (draining || its_node)) then
        return refusal('last_node');
    end if;
    return add_intervention(member, why, 'drain', its_node, null, true);
end $$;

create function staff_clear_incident(member bigint, why text, incident bigint) returns json
language plpgsql as $$
declare
    v interventions;
begin
    perform lock_interventions();
    select * into v from interventions where id = incident and kind = 'incident' for no key update;
    if not found then
        return refusal('unknown_intervention');
    elsif v.ended_at is not null then
        return refusal('already_decided');
    end if;
    update interventions set ended_at = clock_timestamp(), ended_by = member where id = v.id
    returning * into v;
    perform log_staff_action(member, null, 'incident.clear', intervention_public_id(v.id), why);
    return intervention_json(v);
end $$;

-- Anyone may reject what waits, the proposer too. Only another can approve it, or second an
-- incident that began without them.
create function staff_decide_intervention(member bigint, why text, intervention bigint,
                                          approved boolean) returns json language plpgsql as $$
declare
    v interventions;
begin
    perform lock_interventions();
    select * into v from interventions where id = intervention for no key update;
    if not found then
        return refusal('unknown_intervention');
    elsif v.ended_at is not null or v.approver is not null
       or v.began_at is not null and not (approved and v.kind = 'incident') then
        return refusal('already_decided');
    elsif not approved then
        update interventions set ended_at = clock_timestamp(), ended_by = member where id = v.id
        returning * into v;
    -- By name, since a member who is revoked and added again has a new id.
    elsif (select count(distinct lower(name)) from staff where id in (member, v.proposer)) = 1 then
        return refusal('own_proposal');
    elsif (select status from matches where id = v.match_id) = 'ended' then
        return refusal('not_live');
    else
        update interventions set approver = member, began_at = coalesce(began_at, clock_timestamp())
        where id = v.id returning * into v;
    end if;
    perform log_staff_action(member, null, v.kind || case when approved then '.approve' else '.reject' end,
                             intervention_public_id(v.id), why);
    return intervention_json(v);
end $$;
