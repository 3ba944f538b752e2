/* What store.h promises. The simulator's results mean something only because its store and
 * PostgreSQL both pass this. */
#include "tests/integration/store/ask.h"

static const struct overdue_node NOBODY = {0};

/* Nodes 1 and 2 hold leases. */
static struct subject *begin(void **state)
{
    assert_true(ask_renew(*state, 1, ASK_LEASE_MS).held);
    assert_true(ask_renew(*state, 2, ASK_LEASE_MS).held);
    return *state;
}

static int64_t available(struct subject *subject, int64_t player_id)
{
    return subject->player_status(subject, player_id).available;
}

/* Node 1 leaves, and node 2 takes its matches in epoch 2. */
static void hand_over(struct subject *subject)
{
    assert_true(ask_retire(subject, 1));
    assert_true(ask_adopt(subject, 2, NOBODY).count > 0);
}

static void a_start_takes_the_stakes_and_the_seat_order_once(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_full_lobby(subject, 1, 1, ASK_STAKE);
    roster_shuffle(&roster, 0);
    struct write start = write_start(subject, &roster);
    assert_int_equal(ask_write(subject, start), VERDICT_COMMITTED);
    assert_int_equal(ask_write(subject, start), VERDICT_COMMITTED);
    struct match_record record = ask_load(subject, roster.id).record;
    assert_int_equal(record.roster.status, STATUS_PLAYING);
    assert_int_equal(record.roster.version, 3);
    assert_int_equal(record.roster.seats[0].id, 2);
    assert_int_equal(record.event_count, 1);
    assert_int_equal(available(subject, 1), 9500);
    assert_int_equal(subject->escrow(subject, roster.id), 1000);
}

static void a_start_is_stale_once_an_account_or_the_lobby_has_changed(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_full_lobby(subject, 1, 1, ASK_STAKE);
    struct write start = write_start(subject, &roster);
    subject->fund(subject, 2, 1);
    assert_int_equal(ask_write(subject, start), VERDICT_STALE);
    start = write_start(subject, &roster);
    struct player_status player_status = subject->player_status(subject, 2);
    assert_int_equal(roster_leave(&roster, 2), REFUSAL_NONE);
    assert_true(subject->change_seating(subject, &roster, &player_status, 0));
    assert_int_equal(ask_write(subject, start), VERDICT_STALE);
    assert_int_equal(available(subject, 1), SUBJECT_FUNDS);
}

static void a_change_of_seats_commits_only_on_its_snapshot(void **state)
{
    struct subject *subject = begin(state);
    struct roster full = make_full_lobby(subject, 1, 1, ASK_STAKE);
    struct roster open = make_lobby(subject, 1, 3, ASK_STAKE);
    struct player_status player_status = subject->player_status(subject, 1);
    assert_int_equal(ask_write(subject, write_start(subject, &full)), VERDICT_COMMITTED);
    assert_int_equal(roster_leave(&full, 1), REFUSAL_NONE);
    assert_false(subject->change_seating(subject, &full, &player_status, 0));
    struct roster joined = open;
    player_status = subject->player_status(subject, 1);
    assert_int_equal(roster_join(&joined, &(struct player){.id = 1}, NULL), REFUSAL_NONE);
    assert_false(subject->change_seating(subject, &joined, &player_status, 0));
    player_status = subject->player_status(subject, 4);
    subject->fund(subject, 4, 1);
    assert_int_equal(roster_join(&open, &(struct player){.id = 4}, NULL), REFUSAL_NONE);
    assert_false(subject->change_seating(subject, &open, &player_status, 0));
    assert_int_equal(ask_load(subject, open.id).record.roster.version, 1);
}

static void an_ending_pays_once_and_frees_the_players(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_match(subject, 1, 1);
    struct write end = write_end(&roster, 3, 2);
    end.decision =
        (struct decision){2, {write_move(&roster, 2).decision.events[0], end.decision.events[0]}};
    assert_int_equal(ask_write(subject, end), VERDICT_COMMITTED);
    assert_int_equal(ask_write(subject, end), VERDICT_COMMITTED);
    assert_int_equal(available(subject, 1), 9500);
    assert_int_equal(available(subject, 2), 10420);
    assert_int_equal(subject->escrow(subject, roster.id), 0);
    assert_int_equal(subject->player_status(subject, 1).match_id, 0);
    struct loaded loaded = ask_load(subject, roster.id);
    assert_int_equal(loaded.record.roster.status, STATUS_ENDED);
    assert_int_equal(loaded.record.event_count, 3);
    assert_int_equal(loaded.events[2].turn, SEAT_NONE);
    assert_int_equal(loaded.events[2].ended.winners, 2);
    assert_int_equal(loaded.events[2].ended.reason, REASON_RESIGNED);
}

static void nothing_follows_an_ending(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_match(subject, 1, 1);
    assert_int_equal(ask_write(subject, write_end(&roster, 2, 0)), VERDICT_COMMITTED);
    assert_int_equal(ask_write(subject, write_end(&roster, 3, 1)), VERDICT_REJECTED);
    assert_int_equal(ask_write(subject, write_move(&roster, 3)), VERDICT_FENCED);
    assert_int_equal(available(subject, 1), SUBJECT_FUNDS);
    assert_int_equal(available(subject, 2), SUBJECT_FUNDS);
}

static void a_free_game_moves_no_money(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_full_lobby(subject, 1, 1, 0);
    assert_int_equal(ask_write(subject, write_start(subject, &roster)), VERDICT_COMMITTED);
    subject->lock_wallet(subject, 1);
    assert_int_equal(ask_write(subject, write_end(&roster, 2, 1)), VERDICT_COMMITTED);
    assert_int_equal(available(subject, 1), SUBJECT_FUNDS);
}

static void an_unseating_commits_once_and_may_be_a_strike(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_full_lobby(subject, 1, 1, ASK_STAKE);
    struct write unseat = write_unseat(&roster, 1, true);
    assert_int_equal(ask_write(subject, unseat), VERDICT_COMMITTED);
    assert_int_equal(ask_write(subject, unseat), VERDICT_COMMITTED);
    assert_int_equal(subject->player_status(subject, 1).strikes, 1);
    assert_int_equal(subject->player_status(subject, 1).match_id, 0);
    assert_int_equal(subject->player_status(subject, 2).match_id, roster.id);
    assert_int_equal(ask_load(subject, roster.id).record.roster.status, STATUS_OPEN);
    struct write close = write_unseat(&unseat.roster, 1, false);
    assert_int_equal(ask_write(subject, close), VERDICT_COMMITTED);
    assert_int_equal(ask_write(subject, close), VERDICT_COMMITTED);
    assert_int_equal(ask_write(subject, unseat), VERDICT_COMMITTED);
    assert_int_equal(subject->player_status(subject, 2).strikes, 0);
    assert_int_equal(ask_load(subject, roster.id).record.roster.status, STATUS_CLOSED);
}

static void an_unseating_is_stale_once_the_lobby_has_changed(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_full_lobby(subject, 1, 1, ASK_STAKE);
    assert_int_equal(ask_write(subject, write_start(subject, &roster)), VERDICT_COMMITTED);
    assert_int_equal(ask_write(subject, write_unseat(&roster, 1, true)), VERDICT_STALE);
    assert_int_equal(subject->player_status(subject, 1).match_id, roster.id);
}

static void events_are_stored_once_and_load_as_written(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_match(subject, 1, 1);
    struct event pause = {3, EVENT_PAUSED, 1, 4000, .paused = {CAUSE_HANDOVER, 7, {0, 31}}};
    assert_int_equal(ask_write(subject, write_move(&roster, 2)), VERDICT_COMMITTED);
    assert_int_equal(ask_write(subject, write_event(&roster, pause)), VERDICT_COMMITTED);
    assert_int_equal(ask_write(subject, write_move(&roster, 2)), VERDICT_COMMITTED);
    struct loaded loaded = ask_load(subject, roster.id);
    assert_int_equal(loaded.record.event_count, 3);
    assert_int_equal(loaded.record.roster.status, STATUS_PLAYING);
    assert_true(move_equal(loaded.events[1].moved.move, move_wall(20)));
    assert_int_equal(loaded.events[1].moved.used_ms, 1234);
    assert_memory_equal(&loaded.events[2], &pause, sizeof pause);
}

static int64_t engagement(struct subject *subject, int64_t player_id)
{
    return subject->player_status(subject, player_id).match_id;
}

/* Of players 1 to 4, or whoever the company leaves room for. */
static struct roster start_four(struct subject *subject, int64_t stake, struct company company)
{
    struct terms terms = {.stake = stake, .format = FORMAT_FOUR};
    struct roster roster = make_lobby_with(subject, 1, terms, company);
    assert_int_equal(ask_write(subject, write_start(subject, &roster)), VERDICT_COMMITTED);
    return roster;
}

static void going_out_frees_the_account_and_moves_no_money(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = start_four(subject, ASK_STAKE, (struct company){0});
    subject->lock_wallet(subject, 3);
    assert_int_equal(ask_write(subject, in_epoch(write_out(&roster, 2, 1), 9)), VERDICT_FENCED);
    assert_int_equal(ask_write(subject, write_out(&roster, 2, 2)), VERDICT_COMMITTED);
    assert_int_equal(engagement(subject, 2), roster.id);
    assert_int_equal(engagement(subject, 3), 0);
    assert_int_equal(subject->escrow(subject, roster.id), 2000);
}

static void a_match_frees_no_engagement_but_its_own(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = start_four(subject, ASK_STAKE, (struct company){0});
    assert_int_equal(ask_write(subject, write_out(&roster, 2, 3)), VERDICT_COMMITTED);
    struct roster next = make_match(subject, 1, 4);
    assert_int_equal(ask_write(subject, write_out(&roster, 2, 3)), VERDICT_COMMITTED);
    subject->lock_wallet(subject, 4);
    assert_int_equal(ask_write(subject, write_end(&roster, 3, 1)), VERDICT_COMMITTED);
    assert_int_equal(engagement(subject, 2), 0);
    assert_int_equal(engagement(subject, 4), next.id);
    assert_int_equal(available(subject, 1), 11340);
}

static void a_refund_with_a_seat_out_pays_the_rest_and_a_fee(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = start_four(subject, 333, (struct company){0});
    assert_int_equal(ask_write(subject, write_out(&roster, 2, 0)), VERDICT_COMMITTED);
    struct write end = write_end(&roster, 3, 0);
    struct settlement refund = settlement_refund(terms_pot(&roster.terms), 0xe);
    end.posting = posting_settle(roster.id, &refund, (int64_t[]){1, 2, 3, 4});
    assert_int_equal(ask_write(subject, end), VERDICT_COMMITTED);
    assert_int_equal(available(subject, 1), 9667);
    assert_int_equal(available(subject, 2), 10103);
    assert_int_equal(available(subject, 4), 10102);
    assert_int_equal(subject->escrow(subject, roster.id), 0);
}

static void one_device_is_held_until_its_game_ends(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = start_four(subject, 0, (struct company){.one_device = true});
    assert_int_equal(ask_load(subject, roster.id).record.roster.seats[3].id, 1);
    assert_int_equal(ask_write(subject, write_out(&roster, 2, 0)), VERDICT_COMMITTED);
    assert_int_equal(engagement(subject, 1), roster.id);
    assert_int_equal(ask_write(subject, write_end(&roster, 3, 2)), VERDICT_COMMITTED);
    assert_int_equal(engagement(subject, 1), 0);
}

static void the_computer_takes_seats_with_no_account(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster =
        start_four(subject, 0, (struct company){.computers = 2, .levels = {2, 2}});
    assert_int_equal(ask_load(subject, roster.id).record.roster.seats[2].id, -2);
    assert_int_equal(ask_write(subject, write_out(&roster, 2, 1)), VERDICT_COMMITTED);
    assert_int_equal(engagement(subject, 2), roster.id);
    assert_int_equal(ask_write(subject, write_end(&roster, 3, 4)), VERDICT_COMMITTED);
    assert_int_equal(engagement(subject, 2), 0);
}

static void a_lobby_loads_with_its_terms_and_its_chosen_order(void **state)
{
    struct subject *subject = begin(state);
    struct terms terms = {.mode = MODE_CENTER, .format = FORMAT_TEAMS, .clock = CLOCK_KIND_5M};
    struct company company = {.computers = 3, .levels = {1, 4, 5}, .chooses_seat = true, .seat = 2};
    struct match_record record =
        ask_load(subject, make_lobby_with(subject, 1, terms, company).id).record;
    assert_true(record.found && !record.damaged && record.roster.keeps_order);
    assert_int_equal(record.roster.terms.mode, MODE_CENTER);
    assert_int_equal(record.roster.terms.format, FORMAT_TEAMS);
    assert_int_equal(record.roster.terms.clock, CLOCK_KIND_5M);
    assert_int_equal(record.roster.seats[1].id, -4);
    assert_int_equal(record.player_statuses[1].version, 0);
    assert_int_equal(record.player_statuses[2].player_id, 1);
    assert_false(ask_load(subject, make_lobby(subject, 1, 2, 0).id).record.roster.keeps_order);
}

static void the_computer_leaves_with_the_last_account(void **state)
{
    struct subject *subject = begin(state);
    struct company company = {.computers = 1, .levels = {1}};
    struct roster roster = make_lobby_with(subject, 1, (struct terms){0}, company);
    assert_int_equal(ask_write(subject, write_unseat(&roster, 1, true)), VERDICT_COMMITTED);
    assert_int_equal(ask_load(subject, roster.id).record.roster.status, STATUS_CLOSED);
    assert_int_equal(engagement(subject, 1), 0);
}

static void the_events_of_every_mode_and_format_load_as_written(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = start_four(subject, 0, (struct company){.one_device = true});
    const struct event events[] = {
        {2, EVENT_MOVED, 1, 9000, .moved = {move_smash(70), 0, 0, 5, 0}},
        {3, EVENT_MOVED, 2, 8000, .moved = {move_shift(3, 127), 1, 1, 6, 0}},
        {4, EVENT_UNDONE, 1, 7000, .undone = {1, 450}},
        {5, EVENT_ELIMINATED, 1, 6000, .eliminated = {3, REASON_TIMEOUT}},
    };
    for (int i = 0; i < 4; i++) {
        assert_int_equal(ask_write(subject, write_event(&roster, events[i])), VERDICT_COMMITTED);
    }
    struct write end = write_end(&roster, 6, 0x5);
    end.decision.events[0].ended.quitter = 0x2;
    assert_int_equal(ask_write(subject, end), VERDICT_COMMITTED);
    struct loaded loaded = ask_load(subject, roster.id);
    assert_true(move_equal(loaded.events[1].moved.move, move_smash(70)));
    assert_true(move_equal(loaded.events[2].moved.move, move_shift(3, 127)));
    assert_int_equal(loaded.events[3].kind, EVENT_UNDONE);
    assert_memory_equal(&loaded.events[3].undone, &events[2].undone, sizeof events[2].undone);
    assert_int_equal(loaded.events[4].remaining_ms, 6000);
    assert_int_equal(loaded.events[4].eliminated.seat, 3);
    assert_int_equal(loaded.events[4].eliminated.reason, REASON_TIMEOUT);
    assert_memory_equal(&loaded.events[5].ended, &end.decision.events[0].ended,
                        sizeof(struct result));
}

static void an_older_epoch_writes_nothing(void **state)
{
    struct subject *subject = begin(state);
    struct roster match = make_match(subject, 1, 1);
    struct roster lobby = make_full_lobby(subject, 1, 3, ASK_STAKE);
    assert_int_equal(ask_write(subject, write_move(&match, 2)), VERDICT_COMMITTED);
    hand_over(subject);
    assert_int_equal(ask_write(subject, write_move(&match, 2)), VERDICT_FENCED);
    assert_int_equal(ask_write(subject, write_move(&match, 3)), VERDICT_FENCED);
    assert_int_equal(ask_write(subject, write_end(&match, 3, 1)), VERDICT_FENCED);
    assert_int_equal(ask_write(subject, write_start(subject, &lobby)), VERDICT_FENCED);
    assert_int_equal(ask_write(subject, write_unseat(&lobby, 1, false)), VERDICT_FENCED);
    assert_int_equal(ask_load(subject, match.id).record.event_count, 2);
    assert_int_equal(subject->escrow(subject, match.id), 1000);
    assert_int_equal(ask_write(subject, in_epoch(write_move(&match, 3), 2)), VERDICT_COMMITTED);
}

static void a_seq_that_an_earlier_owner_wrote_fences_the_next(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_match(subject, 1, 1);
    assert_int_equal(ask_write(subject, write_move(&roster, 2)), VERDICT_COMMITTED);
    hand_over(subject);
    assert_int_equal(ask_write(subject, in_epoch(write_move(&roster, 2), 2)), VERDICT_FENCED);
    assert_int_equal(ask_write(subject, in_epoch(write_end(&roster, 2, 0), 2)), VERDICT_FENCED);
    assert_int_equal(subject->escrow(subject, roster.id), 1000);
}

static void one_fenced_move_does_not_fail_its_batch(void **state)
{
    struct subject *subject = begin(state);
    struct roster first = make_match(subject, 1, 1);
    struct roster second = make_match(subject, 1, 3);
    struct roster third = make_match(subject, 1, 5);
    assert_int_equal(ask_write(subject, write_move(&third, 2)), VERDICT_COMMITTED);
    struct write batch[] = {in_epoch(write_move(&first, 2), 9), write_move(&second, 2),
                            write_move(&third, 2)};
    ask_batch(subject, batch, 3);
    assert_int_equal(batch[0].verdict, VERDICT_FENCED);
    assert_int_equal(batch[1].verdict, VERDICT_COMMITTED);
    assert_int_equal(batch[2].verdict, VERDICT_COMMITTED);
    assert_int_equal(ask_load(subject, first.id).record.event_count, 1);
    assert_int_equal(ask_load(subject, second.id).record.event_count, 2);
}

static void no_refusal_fails_a_batch_of_money(void **state)
{
    struct subject *subject = begin(state);
    struct roster unaffordable = make_full_lobby(subject, 1, 1, SUBJECT_FUNDS + 1);
    struct roster locked = make_match(subject, 1, 3);
    struct roster changed = make_full_lobby(subject, 1, 5, ASK_STAKE);
    struct roster sound = make_match(subject, 1, 7);
    struct write batch[] = {write_start(subject, &unaffordable), write_end(&locked, 2, 1),
                            write_start(subject, &changed), write_end(&sound, 2, 1)};
    subject->fund(subject, 5, 1);
    subject->lock_wallet(subject, 3);
    ask_batch(subject, batch, 4);
    assert_int_equal(batch[0].verdict, VERDICT_REJECTED);
    assert_int_equal(batch[1].verdict, VERDICT_BUSY);
    assert_int_equal(batch[2].verdict, VERDICT_STALE);
    assert_int_equal(batch[3].verdict, VERDICT_COMMITTED);
    assert_int_equal(ask_load(subject, unaffordable.id).record.roster.status, STATUS_READYING);
    assert_int_equal(available(subject, 1), SUBJECT_FUNDS);
    assert_int_equal(available(subject, 7), 10420);
}

static void a_payout_that_does_not_empty_the_pot_is_rejected(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_match(subject, 1, 1);
    struct write end = write_end(&roster, 2, 1);
    end.posting.transfers[0].amount--;
    assert_int_equal(ask_write(subject, end), VERDICT_REJECTED);
    end.posting.transfers[0].amount += 2;
    assert_int_equal(ask_write(subject, end), VERDICT_REJECTED);
    assert_int_equal(ask_load(subject, roster.id).record.event_count, 1);
}

static void a_locked_wallet_holds_up_its_money_and_no_move(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_full_lobby(subject, 1, 1, ASK_STAKE);
    struct write start = write_start(subject, &roster);
    subject->lock_wallet(subject, 2);
    assert_int_equal(ask_write(subject, start), VERDICT_BUSY);
    subject->lock_wallet(subject, 0);
    assert_int_equal(ask_write(subject, start), VERDICT_COMMITTED);
    subject->lock_wallet(subject, 2);
    assert_int_equal(ask_write(subject, start), VERDICT_COMMITTED);
    assert_int_equal(ask_write(subject, write_move(&roster, 2)), VERDICT_COMMITTED);
    assert_int_equal(ask_write(subject, write_end(&roster, 3, 2)), VERDICT_BUSY);
    struct decision decided = ask_load(subject, roster.id).record.decided;
    assert_int_equal(decided.count, 1);
    assert_int_equal(decided.events[0].seq, 3);
    assert_int_equal(decided.events[0].ended.winners, 2);
    subject->lock_wallet(subject, 0);
    assert_int_equal(ask_write(subject, write_end(&roster, 3, 2)), VERDICT_COMMITTED);
}

static void a_load_answers_in_order_with_the_owner_and_the_player_statuses(void **state)
{
    struct subject *subject = begin(state);
    struct roster full = make_full_lobby(subject, 1, 1, ASK_STAKE);
    struct roster open = make_lobby(subject, 2, 3, 0);
    struct loaded loaded[3];
    ask_load_all(subject,
                 (struct match_query[]){{open.id, 0, true}, {999, 0, true}, {full.id, 0, true}}, 3,
                 loaded);
    assert_int_equal(loaded[0].record.roster.id, open.id);
    assert_false(loaded[1].record.found);
    const struct match_record *record = &loaded[2].record;
    assert_true(record->found && !record->damaged && !record->handed_over);
    assert_memory_equal(&record->roster.terms.timing, &full.terms.timing, sizeof(struct timing));
    assert_int_equal(record->roster.terms.stake, ASK_STAKE);
    assert_int_equal(record->roster.terms.fee_bps, 800);
    assert_int_equal(record->epoch, 1);
    assert_int_equal(record->owner, 1);
    assert_string_equal(loaded[2].socket_url, "ws://one");
    assert_int_equal(record->player_statuses[1].player_id, 2);
    assert_int_equal(record->player_statuses[1].match_id, full.id);
    assert_int_equal(record->player_statuses[1].available, SUBJECT_FUNDS);
    assert_int_equal(record->player_statuses[1].version,
                     subject->player_status(subject, 2).version);
    ask_renew(subject, 1, ASK_LEASE_MS);
    assert_int_equal(ask_load(subject, full.id).record.owner_beats, record->owner_beats + 1);
}

static void a_load_leaves_out_what_is_held_or_not_wanted(void **state)
{
    struct subject *subject = begin(state);
    struct roster full = make_full_lobby(subject, 1, 1, ASK_STAKE);
    struct match_query queries[] = {
        {full.id, full.version, false},
        {full.id, full.version, true},
        {full.id, full.version - 1, false},
        {999, 1, false},
    };
    struct loaded loaded[4];
    ask_load_all(subject, queries, 4, loaded);
    const struct match_record *held = &loaded[0].record;
    assert_true(held->found && held->unchanged && !held->has_statuses);
    assert_int_equal(held->roster.version, full.version);
    assert_int_equal(held->epoch, 1);
    assert_true(loaded[1].record.unchanged && loaded[1].record.has_statuses);
    assert_int_equal(loaded[1].record.player_statuses[1].player_id, 2);
    assert_false(loaded[2].record.unchanged || loaded[2].record.has_statuses);
    assert_int_equal(loaded[2].record.roster.count, 2);
    assert_false(loaded[3].record.found);
}

static void a_survey_lists_what_a_node_owns_and_is_live(void **state)
{
    struct subject *subject = begin(state);
    struct roster lobby = make_lobby(subject, 1, 1, 0);
    make_lobby(subject, 2, 2, 0);
    struct roster match = make_match(subject, 1, 3);
    struct roster ended = make_match(subject, 1, 5);
    assert_int_equal(ask_write(subject, write_end(&ended, 2, 1)), VERDICT_COMMITTED);
    struct listed listed = ask_list_owned(subject, 1);
    assert_int_equal(listed.count, 2);
    assert_int_equal(listed.held[0].match_id, lobby.id);
    assert_int_equal(listed.held[0].version, 1);
    assert_int_equal(listed.held[1].match_id, match.id);
}

static void retiring_is_final_and_safe_to_repeat(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_match(subject, 1, 1);
    assert_false(ask_renew(subject, 2, ASK_LEASE_MS).orphans);
    assert_true(ask_retire(subject, 1));
    assert_true(ask_retire(subject, 1));
    assert_false(ask_renew(subject, 1, ASK_LEASE_MS).held);
    assert_int_equal(ask_adopt(subject, 1, NOBODY).count, 0);
    struct match_record record = ask_load(subject, roster.id).record;
    assert_int_equal(record.owner, 0);
    assert_int_equal(record.epoch, 2);
    assert_true(record.handed_over);
    assert_true(ask_renew(subject, 2, ASK_LEASE_MS).orphans);
    assert_false(ask_retire(subject, 2));
}

static void a_lobby_opened_under_a_retired_node_is_an_orphan(void **state)
{
    struct subject *subject = begin(state);
    ask_retire(subject, 1);
    struct roster roster = make_lobby(subject, 1, 1, 0);
    assert_int_equal(ask_load(subject, roster.id).record.owner, 0);
    assert_int_equal(ask_adopt(subject, 2, NOBODY).held[0].match_id, roster.id);
}

static void a_handover_counts_only_if_that_owner_wrote(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_match(subject, 1, 1);
    hand_over(subject);
    ask_retire(subject, 2);
    assert_false(ask_load(subject, roster.id).record.handed_over);
}

static void a_node_whose_lease_ran_out_loses_its_matches(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_match(subject, 1, 1);
    assert_int_equal(ask_renew(subject, 2, ASK_LEASE_MS).overdue.node, 0);
    ask_renew(subject, 1, 1);
    struct overdue_node overdue = ask_until_overdue(subject, 2);
    assert_int_equal(overdue.node, 1);
    assert_int_equal(ask_adopt(subject, 2, overdue).held[0].match_id, roster.id);
    assert_int_equal(ask_adopt(subject, 2, overdue).count, 0);
    struct match_record record = ask_load(subject, roster.id).record;
    assert_int_equal(record.owner, 2);
    assert_int_equal(record.epoch, 2);
    assert_false(record.handed_over);
    assert_true(record.orphaned_ago_ms >= 1 && record.last_event_ago_ms >= record.orphaned_ago_ms);
    assert_false(ask_renew(subject, 1, ASK_LEASE_MS).held);
}

static void a_node_that_renews_before_the_adoption_keeps_them(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_match(subject, 1, 1);
    ask_renew(subject, 1, 1);
    struct overdue_node overdue = ask_until_overdue(subject, 2);
    assert_true(ask_renew(subject, 1, ASK_LEASE_MS).held);
    assert_int_equal(ask_adopt(subject, 2, overdue).count, 0);
    assert_int_equal(ask_write(subject, write_move(&roster, 2)), VERDICT_COMMITTED);
}

static void a_node_without_a_lease_adopts_nothing(void **state)
{
    struct subject *subject = begin(state);
    make_match(subject, 1, 1);
    ask_renew(subject, 2, 1);
    ask_until_overdue(subject, 1);
    assert_false(ask_retire(subject, 1));
    assert_int_equal(ask_adopt(subject, 2, NOBODY).count, 0);
    assert_int_equal(ask_adopt(subject, 3, NOBODY).count, 0);
}

static void a_renewal_lists_the_interventions_for_that_node(void **state)
{
    struct subject *subject = begin(state);
    subject->intervene(subject, 0, (struct intervention){.kind = INTERVENTION_INCIDENT});
    subject->intervene(subject, 2, (struct intervention){.kind = INTERVENTION_DRAIN});
    struct listed_interventions first = ask_interventions(subject, 1);
    assert_int_equal(first.count, 1);
    assert_int_equal(first.interventions[0].kind, INTERVENTION_INCIDENT);
    assert_int_equal(first.interventions[0].match_id, 0);
    assert_false(first.interventions[0].seconded);
    assert_in_range(first.interventions[0].age_ms, 0, ASK_LEASE_MS);
    struct listed_interventions second = ask_interventions(subject, 2);
    assert_int_equal(second.count, 2);
    assert_int_equal(second.interventions[0].id, first.interventions[0].id);
    assert_int_equal(second.interventions[1].kind, INTERVENTION_DRAIN);
}

static void an_intervention_for_a_match_follows_its_owner_until_it_ends(void **state)
{
    struct subject *subject = begin(state);
    struct roster roster = make_match(subject, 1, 1);
    subject->intervene(
        subject, 0,
        (struct intervention){.kind = INTERVENTION_VOID, .match_id = roster.id, .seconded = true});
    assert_int_equal(ask_interventions(subject, 1).interventions[0].match_id, roster.id);
    assert_int_equal(ask_interventions(subject, 2).count, 0);
    hand_over(subject);
    assert_true(ask_interventions(subject, 2).interventions[0].seconded);
    assert_int_equal(ask_write(subject, in_epoch(write_end(&roster, 2, 1), 2)), VERDICT_COMMITTED);
    assert_int_equal(ask_interventions(subject, 2).count, 0);
}

int contract_run(int (*group_setup)(void **state), int (*group_teardown)(void **state),
                 int (*setup)(void **state), int (*teardown)(void **state))
{
#define TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)
    const struct CMUnitTest tests[] = {
        TEST(a_start_takes_the_stakes_and_the_seat_order_once),
        TEST(a_start_is_stale_once_an_account_or_the_lobby_has_changed),
        TEST(a_change_of_seats_commits_only_on_its_snapshot),
        TEST(an_ending_pays_once_and_frees_the_players),
        TEST(nothing_follows_an_ending),
        TEST(a_free_game_moves_no_money),
        TEST(an_unseating_commits_once_and_may_be_a_strike),
        TEST(an_unseating_is_stale_once_the_lobby_has_changed),
        TEST(events_are_stored_once_and_load_as_written),
        TEST(going_out_frees_the_account_and_moves_no_money),
        TEST(a_match_frees_no_engagement_but_its_own),
        TEST(a_refund_with_a_seat_out_pays_the_rest_and_a_fee),
        TEST(one_device_is_held_until_its_game_ends),
        TEST(the_computer_takes_seats_with_no_account),
        TEST(a_lobby_loads_with_its_terms_and_its_chosen_order),
        TEST(the_computer_leaves_with_the_last_account),
        TEST(the_events_of_every_mode_and_format_load_as_written),
        TEST(an_older_epoch_writes_nothing),
        TEST(a_seq_that_an_earlier_owner_wrote_fences_the_next),
        TEST(one_fenced_move_does_not_fail_its_batch),
        TEST(no_refusal_fails_a_batch_of_money),
        TEST(a_payout_that_does_not_empty_the_pot_is_rejected),
        TEST(a_locked_wallet_holds_up_its_money_and_no_move),
        TEST(a_load_answers_in_order_with_the_owner_and_the_player_statuses),
        TEST(a_load_leaves_out_what_is_held_or_not_wanted),
        TEST(a_survey_lists_what_a_node_owns_and_is_live),
        TEST(retiring_is_final_and_safe_to_repeat),
        TEST(a_lobby_opened_under_a_retired_node_is_an_orphan),
        TEST(a_handover_counts_only_if_that_owner_wrote),
        TEST(a_node_whose_lease_ran_out_loses_its_matches),
        TEST(a_node_that_renews_before_the_adoption_keeps_them),
        TEST(a_node_without_a_lease_adopts_nothing),
        TEST(a_renewal_lists_the_interventions_for_that_node),
        TEST(an_intervention_for_a_match_follows_its_owner_until_it_ends),
    };
    return cmocka_run_group_tests(tests, group_setup, group_teardown);
}
