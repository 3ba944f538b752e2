-- What finance decides: held withdrawals, refunds from suspense, and postings by hand, which one
-- member proposes and another approves.

create function staff_withdrawal_json(w withdrawals, ages jsonb) returns json
language sql stable as $$
    select (withdrawal_json(w)::jsonb || jsonb_build_object(
        'player_id', player_public_id(w.player_id),
        'username', display_name(w.player_id),
        'owed', owed_by_person(w.player_id),
        'deposit_id', deposit_public_id(w.deposit_id),
        'holds', case when w.status < 'sent' then current_holds(w, ages) else w.holds end,
        'tried', w.tried,
        'reference', w.reference,
        'delivery', (select jsonb_build_object('attempts', attempts, 'last_error', last_error,
                                               'next_at', rfc3339(due_at))
                     from outbox where withdrawal_id = w.id)))::json
$$;

create function deposit_json(d deposits) returns json language sql stable as $$
    select json_build_object(
        'id', deposit_public_id(d.id), 'reference', d.reference, 'player_id', d.named_player,
        'amount', d.amount,
        'received_at', rfc3339(d.received_at), 'cause', d.suspense_cause, 'in_suspense', d.in_suspense)
$$;

-- An approval covers only the holds that the member has `seen`, which by default are those on
-- record. It is refused once for any other, which is then on record.
create function staff_decide_withdrawal(member bigint, reason text, withdrawal bigint,
                                        approved boolean, seen jsonb, ages jsonb) returns json
language plpgsql as $$
declare
    w withdrawals := lock_withdrawal(withdrawal);
    now_held text[];
begin
    if w.id is null then
        return refusal('unknown_withdrawal');
    elsif w.status <> 'held' then
        return refusal('already_decided');
    elsif approved then
        now_held := current_holds(w, ages);
        update withdrawals set holds = now_held where id = w.id;
        if not to_jsonb(now_held) <@ coalesce(seen, to_jsonb(w.holds)) then
            return refusal('holds_changed');
        end if;
        update withdrawals set status = 'approved' where id = w.id;
        perform queue_payout(w);
    elsif w.tried then
        return refusal('already_sent');
    else
        perform end_withdrawal(w, 'rejected', null, null);
    end if;
    perform log_staff_action(member, null,
                             case when approved then 'withdrawal.approve' else 'withdrawal.reject' end,
                             withdrawal_public_id(w.id), reason);
    return (select staff_withdrawal_json(withdrawals, ages) from withdrawals where id = w.id);
end $$;

-- The money can only go back where it came from, so this takes one member.
create function staff_refund_deposit(member bigint, reason text, deposit bigint) returns json
language plpgsql as $$
declare
    d deposits;
    w withdrawals;
begin
    perform lock_reference(reference) from deposits where id = deposit;
    select * into d from deposits where id = deposit;
    if not found then
        return refusal('unknown_deposit');
    elsif d.in_suspense = 0 then
        return refusal('already_decided');
    end if;
    update deposits set in_suspense = 0 where id = d.id;
    insert into withdrawals (deposit_id, amount, status) values (d.id, d.in_suspense, 'approved')
    returning * into w;
    perform post_one('withdrawal', 'withdraw:' || w.id,
                     array[transfer('suspense', 'withdrawals', w.amount)]);
    perform queue_payout(w);
    perform log_staff_action(member, null, 'deposit.refund', deposit_public_id(d.id), reason);
    return staff_withdrawal_json(w, null);
end $$;

create trigger only_decided before update of id, kind, reason, proposer, proposed_at, debit, credit,
    player_id, amount, corrects, match_id, withdrawal_id, outcome, reference, dated_on, flag_id,
    match_ids, digest or delete or truncate on proposals
    execute function refuse_change('reject the proposal and make another');
create trigger decided_is_final before update on proposals for each row
    when (old.decided_at is not null) execute function refuse_change('the proposal is decided');

-- A restitution of free games posts nothing.
create function is_approved(p proposals) returns boolean language plpgsql stable as $$
begin
    return p.transaction_id is not null
        or p.flag_id is not null and exists (select from returned_losses where proposal_id = p.id);
end $$;

create function proposal_json(p proposals) returns json language sql stable as $$
    select json_strip_nulls(json_build_object(
        'id', proposal_public_id(p.id), 'kind', p.kind, 'reason', p.reason,
        'status', case when p.decided_at is null then 'pending'
                       when is_approved(p) then 'approved' else 'rejected' end,
        'proposer', (select name from staff where id = p.proposer),
        'proposed_at', rfc3339(p.proposed_at),
        'debit', p.debit, 'credit', p.credit, 'player_id', player_public_id(p.player_id),
        'amount', coalesce(p.amount, 0),
        'flag_id', flag_public_id(p.flag_id), 'games', cardinality(p.match_ids),
        'corrects', transaction_public_id(p.corrects), 'match_id', match_public_id(p.match_id),
        'withdrawal_id', withdrawal_public_id(p.withdrawal_id), 'outcome', p.outcome,
        'reference', p.reference, 'date', iso_day(p.dated_on),
        'decider', (select name from staff where id = p.decider), 'decided_at', rfc3339(p.decided_at),
        'transaction_id', transaction_public_id(p.transaction_id)))
$$;

create function is_credited_by_hand(provider_reference text) returns boolean
language plpgsql stable as $$
begin
    return exists (select from proposals where reference = provider_reference and debit = 'cash'
                                           and transaction_id is not null);
end $$;

-- What a seat lost in a match that is over for it, less the goodwill and the restitution that it
-- has had for that.
create function goodwill_left(player bigint, its_match bigint) returns bigint
language plpgsql stable as $$
begin
    return greatest(0,
        (select -net from results where player_id = player and match_id = its_match and ended_at is not null)
        - (select coalesce(sum(amount), 0) from proposals
           where match_id = its_match and player_id = player and transaction_id is not null)
        - coalesce((select amount from returned_losses where match_id = its_match and player_id = player), 0));
end $$;

-- Revenue is what players paid for matches. A posting by hand may move it to or from a player or
-- the house, but against our own money only to undo, once, a posting by hand that did so.
create function misstates_revenue(p proposals) returns boolean language plpgsql as $$
declare
    ours constant account_kind[] := '{cash,bank,equity,provider_fees}';
begin
    if (p.debit = 'fees' and p.credit = any (ours) or p.credit = 'fees' and p.debit = any (ours))
       is not true then
        return false;
    end if;
    perform pg_advisory_xact_lock(hashtext('revenue'), 0);
    -- What the corrected posting moved the other way, less what has been undone of it.
    return p.amount > (
        select coalesce(sum(case when (x.debit_kind = 'fees') = (p.debit = 'fees') then -x.amount
                                 else x.amount end), 0)
        from transfers x
        where x.transaction_id = any (p.corrects || array(select transaction_id from proposals
                                                          where corrects = p.corrects))
          and 'fees' in (x.debit_kind, x.credit_kind) and array[x.debit_kind, x.credit_kind] && ours);
end $$;

-- How far a wallet, or a debt, has been below today's figure at the end of `since` or a later day.
-- A posting that is dated back must leave none of those days below zero.
create function rise_since(account account_kind, player bigint, since date) returns numeric
language plpgsql stable set plan_cache_mode = force_custom_plan as $$
begin
    return (select greatest(0, max(rise)) from (
        select sum(sum(case account when 'owed' then -e.change else e.change end))
                   over (order by posting_day(t.posted_at, t.dated_on) desc) as rise
        from entries e join transactions t on t.id = e.transaction_id
        where e.kind = account and e.account_id = player
          and posting_time(t.posted_at, t.dated_on) >= day_start(since + 1)
        group by posting_day(t.posted_at, t.dated_on)) days);
end $$;

-- Why `p` cannot be posted as things stand, or null. It locks what it reads.
create function proposal_refusal(p proposals) returns text language plpgsql as $$
declare
    w withdrawals;
    wallet wallets;
begin
    if p.dated_on > utc_day(now()) then
        return 'future_date';
    elsif p.dated_on is not null and not hold_day_open(p.dated_on) then
        return 'period_closed';
    end if;
    perform lock_repayments() where p.kind = 'goodwill';
    perform lock_reference(p.reference) where p.debit = 'cash' and p.reference is not null;
    w := lock_withdrawal(p.withdrawal_id);
    wallet := lock_wallet(p.player_id);
    return case
        when p.kind = 'withdrawal_outcome' then case
            when w.id is null then 'unknown_withdrawal'
            when not awaits_outcome(w) then 'already_decided'
            when p.dated_on < utc_day(w.requested_at) then 'date_too_early' end
        when p.player_id is not null and wallet.id is null then 'unknown_player'
        when p.corrects is not null and not exists (select from transactions where id = p.corrects)
            then 'unknown_transaction'
        when misstates_revenue(p) then 'changes_revenue'
        -- A reference credits once. Only a correction may use it again.
        when p.debit = 'cash' and p.corrects is null
         and (is_credited_by_hand(p.reference)
              or exists (select from deposits where reference = p.reference)) then 'conflict'
        when p.kind = 'goodwill' and p.amount > goodwill_left(p.player_id, p.match_id) then 'over_stake'
        when p.debit = 'wallet' and p.amount > wallet.available - rise_since('wallet', wallet.id, p.dated_on)
          or p.credit = 'owed' and p.amount > wallet.owed - rise_since('owed', wallet.id, p.dated_on)
            then 'insufficient_funds'
        when p.credit = 'wallet' and p.amount > headroom(wallet)
          or p.debit = 'owed' and p.amount > debt_headroom(wallet) then 'balance_limit'
    end;
end $$;

create function staff_propose(member bigint, reason text, wanted json) returns json
language plpgsql as $$
declare
    p proposals := json_populate_record(null::proposals, wanted);
    refused text := proposal_refusal(p);
begin
    if refused is not null then
        return refusal(refused);
    end if;
    insert into proposals (kind, reason, proposer, debit, credit, player_id, amount, corrects,
                           match_id, withdrawal_id, outcome, reference, dated_on)
    values (p.kind, staff_propose.reason, member, p.debit, p.credit, p.player_id,
            coalesce(p.amount, (select amount from withdrawals where id = p.withdrawal_id)),
            p.corrects, p.match_id, p.withdrawal_id, p.outcome, p.reference, p.dated_on)
    returning * into p;
    perform log_staff_action(member, null, 'proposal.make', proposal_public_id(p.id), reason);
    return proposal_json(p);
end $$;

-- Anyone who may decide can reject, the proposer too. Only another can approve. `seen` is as in
-- restitute().
create function staff_decide_proposal(member bigint, reason text, proposal bigint, approved boolean,
                                      seen text default null)
returns json language plpgsql as $$
declare
    p proposals;
    proposer_name text;
    member_name text := (select name from staff where id = member);
    memo text;
    refused text;
begin
    select * into p from proposals where id = proposal for no key update;
    proposer_name := (select name from staff where id = p.proposer);
    refused := case when p.id is null then 'unknown_proposal'
                    when p.decided_at is not null then 'already_decided'
                    when not approved then null
                    -- By name, since a member who is revoked and added again has a new id.
                    when lower(proposer_name) = lower(member_name) then 'own_proposal'
                    when p.kind <> 'restitution' then proposal_refusal(p) end;
    if refused is not null then
        return refusal(refused);
    end if;

    memo := format('%s (proposed by %s, approved by %s)', p.reason, proposer_name, member_name);
    if approved and p.kind = 'withdrawal_outcome' then
        p.transaction_id := end_withdrawal(lock_withdrawal(p.withdrawal_id), p.outcome, p.reference, memo,
                                           p.dated_on);
    elsif approved and p.kind = 'restitution' then
        select * into refused, p.transaction_id from restitute(p, seen, memo);
        if refused is not null then
            return refusal(refused);
        end if;
    elsif approved then
        p.transaction_id := post_one(
            case p.kind when 'goodwill' then 'goodwill' else 'manual' end::transaction_kind,
            'proposal:' || p.id, array[transfer(p.debit, p.credit, p.amount, p.player_id)],
            p.reference, memo, p.corrects, p.dated_on);
    end if;
    update proposals set decider = member, decided_at = now(), transaction_id = p.transaction_id
    where id = p.id returning * into p;
    perform log_staff_action(member, null,
                             case when approved then 'proposal.approve' else 'proposal.reject' end,
                             proposal_public_id(p.id), reason);
    return proposal_json(p);
end $$;
