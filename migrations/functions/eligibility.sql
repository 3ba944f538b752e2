-- What the node reads to decide whether a player may sit down.

-- A sum of counters that only rise, so it never returns to a value that a decision was made on.
create view account_versions as
    select p.id, w.version + p.version + (select version from controls where only_row) as version
    from players p join wallets w on w.id = p.id;

-- All that eligibility reads about a player who would sit down with `others`.
create function standing_of(player bigint, others bigint[]) returns json
language plpgsql stable as $$
begin
    return (
        select json_build_object(
            'player_id', p.id,
            'version', (select version from account_versions where id = p.id),
            'available', (select available from wallets where id = p.id),
            'match_id', e.match_id,
            'queued', e.player_id is not null and e.match_id is null,
            'location', e.location,
            'strike_ages_ms', array(select ms_between(u.at, now()) from unseatings u
                                    where u.player_id = p.id and u.strike
                                    order by u.at desc limit 3),
            'region', p.region,
            -- By the last time zone to reach the day, so that no birthday comes early.
            'age', extract(year from age((now() - interval '12 hours')::date, p.birth_date))::integer,
            'terms_version', p.terms_version,
            'excluded_ms', ms_between(now(), greatest(now(), p.excluded_until)),
            'cooling_ms', ms_between(now(), greatest(now(), p.cooling_until)),
            'suspended', p.suspended or p.closed_at is not null,
            'charged_back', is_charged_back(p.id),
            'budgets', (select json_object_agg(kind, json_build_object('limit', amount, 'used',
                            case when kind between 'loss_day' and 'loss_month'
                                 then net_loss(p.id, budget_span(kind)) end))
                        from budgets where player_id = p.id and amount is not null),
            'blocked', exists (select from blocks where player_id = p.id and blocked_id = any (others))
                    or exists (select from blocks where player_id = any (others) and blocked_id = p.id),
            'pair_games', (select max((select count(*) from results r
                                       where r.player_id = p.id and r.stake > 0
                                         and r.started_at > now() - interval '24 hours'
                                         and other = any (r.players)))
                           from unnest(array_remove(others, p.id)) other),
            'staking_paused', (select staking_paused from controls where only_row))
        from players p left join engagements e on e.player_id = p.id
        where p.id = player);
end $$;
