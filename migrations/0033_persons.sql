-- The accounts of one person share their budgets, and whoever waits for a game is judged again when
-- their account changes.

-- Each account gets the tightest limit of its person. A looser one stays pending only as far as, and
-- from when, every account would have allowed it.
with own as (
    select p.person, b.kind,
           case when loosens_at <= now() then looser else amount end as amount,
           case when loosens_at is null then amount else looser end as final,
           loosens_at
    from budget_settings b join players p on p.id = b.player_id
    where exists (select from players o where o.person = p.person and o.id <> p.id)
), tightest as (
    select person, kind, min(amount) as amount, min(least_final) as final,
           max(loosens_at) filter (where amount < least_final
                                      or amount is not null and least_final is null) as loosens_at
    from (select *, min(final) over (partition by person, kind) as least_final from own) o
    group by person, kind
)
insert into budget_settings (player_id, kind, amount, looser, loosens_at)
select p.id, t.kind, t.amount, case when t.loosens_at is not null then t.final end, t.loosens_at
from tightest t join players p using (person) where p.username is not null
on conflict (player_id, kind) do update
set amount = excluded.amount, looser = excluded.looser, loosens_at = excluded.loosens_at;

-- When the account last signed out everywhere, or of its last token.
alter table players add column signed_out_at timestamptz;

-- The version of the account at which it was last found eligible, if any.
alter table engagements add column judged_version bigint;

-- Made by a recheck, and not by a write of the lobby's runtime.
alter table unseatings add column rechecked boolean not null default false;

-- With `live` in its condition it fits no look-up by id and status.
create index lobbies_by_owner on matches (owner) where live and status <> 'playing';
