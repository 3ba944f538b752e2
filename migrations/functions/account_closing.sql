-- Closing an account, and erasing it later.

-- Signing in again before the account is erased reopens it as it was.
create function close_account(player bigint) returns json language plpgsql as $$
begin
    -- FOR UPDATE also waits out a join that is committing, whose foreign key shares this row. So does
    -- an unseating's, in a batch with endings: hence no lock for a player who is seated.
    perform from players
    where id = player and not exists (select from engagements where player_id = player) for update;
    if not found or exists (select from engagements where player_id = player) then
        return refusal('account_in_use');
    elsif exists (select from wallets, installation
                  where id = player and (available > 0 or owed > 0) and not sandbox)
          or payment_total(player, 'withdrawing') > 0 then
        return refusal('balance_not_empty');
    end if;
    update players set closed_at = now(), version = version + 1 where id = player;
    perform sign_out(player, null);
    return account_json(player);
end $$;

-- Erases the personal data of accounts that have been closed for `retention`. The books keep a
-- bare id. While a restriction lasts, the hashes that would recognise its person stay too.
create function erase_accounts(retention interval, most integer) returns void
language plpgsql as $$
declare
    due bigint[] := array(select id from players
                          where closed_at < now() - retention and username is not null
                          limit most for no key update skip locked);
    free bigint[];
begin
    update players set username = null, birth_date = null, region = null, verification_at = null
    where id = any (due);
    delete from budget_settings where player_id = any (due);
    delete from started_deposits where player_id = any (due);
    delete from blocks where player_id = any (due);
    -- Their codes tell of the player's age, budgets and breaks.
    delete from unseatings where player_id = any (due);
    delete from match_notes where player_id = any (due);
    delete from dropped_notes where player_id = any (due);
    perform erase_puzzle_play(due);
    perform erase_chat(due);
    perform erase_flags(due);
    perform erase_arena_locations(due);
    delete from remembered_replies where caller = any (array(select player_public_id(unnest(due))));

    free := array(select id from players
                  where username is null and recognisable and not suspended
                    and greatest(excluded_until, cooling_until) < now()
                    and not exists (select from chargebacks where suspends = players.id)
                    and (select owed from wallets w where w.id = players.id) = 0
                  limit most for no key update skip locked);
    update players set person = null, recognisable = false where id = any (free);
    delete from identities where player_id = any (free);
end $$;
