#include "tests/sim/fairness.h"

#include "engine/base/instant.h"
#include "tests/sim/appeal.h"
#include "tests/sim/world.h"

enum {
    /* Faults closer together than this may be one incident to the runtime. */
    CALM_MS = 10000,
    /* So that a mass drop still is one if a few matches end while it is being noticed. */
    CROWD_MARGIN = 4,
};

static bool owns(const struct node *node, const struct match_row *row)
{
    return node->runtime != NULL && row->owner == runtime_node(node->runtime);
}

/* NULL unless the socket is that of a player who is in, and leads to the owner of a match in play.
 */
static struct dossier *find_seat(const struct socket *socket, int *seat)
{
    struct dossier *dossier = dossier_of(socket->node->world, socket->match_id);
    *seat = roster_seat_of(&dossier->row->roster, socket->client->id);
    bool is_in = *seat != SEAT_NONE && rulebook_is_person_in(&dossier->book, *seat);
    bool playing = dossier->row->roster.status == STATUS_PLAYING;
    return is_in && playing && owns(socket->node, dossier->row) ? dossier : NULL;
}

static bool is_to_move(const struct dossier *dossier, int seat)
{
    return rulebook_chair(&dossier->book, game_turn(&dossier->book.game)) == seat;
}

/* Before anyone comes back: whether two or more people are in, all closed or quiet. */
static void note_if_all_dropped(struct dossier *dossier)
{
    int people = 0;
    int64_t first_ms = NEVER_MS;   /* of the latest times at which each can have dropped */
    int64_t last_ms = LONG_AGO_MS; /* of the earliest */
    for (int seat = 0; seat < dossier->row->roster.count; seat++) {
        const struct attendance *attendance = &dossier->seats[seat];
        if (!rulebook_is_person_in(&dossier->book, seat) ||
            rulebook_chair(&dossier->book, seat) != seat) {
            continue;
        }
        int64_t gone_ms = min_ms(attendance->closed_ms, world_now_ms(dossier->world));
        bool quiet = gone_ms - attendance->heard_ms >= APPEAL_TOGETHER_MS;
        if (attendance->closed_ms == NEVER_MS && !quiet) {
            return;
        }
        people++;
        first_ms = min_ms(first_ms, gone_ms);
        last_ms = max_ms(last_ms, quiet ? attendance->heard_ms : gone_ms);
    }
    /* A node that stood still dates what it then reads from that moment. */
    bool blurred = dossier->world->faulty_until_ms >= first_ms;
    dossier->all_dropped |= people > 1 && (last_ms - first_ms <= APPEAL_TOGETHER_MS || blurred);
}

static void hear(struct dossier *dossier, int seat, const struct socket *socket, int64_t arrived_ms)
{
    const struct node *node = socket->node;
    struct attendance *attendance = &dossier->seats[seat];
    int64_t now_ms = world_now_ms(dossier->world);
    dossier_note_absence(dossier, seat, arrived_ms);
    if (attendance->closed_ms != NEVER_MS || socket->trips.pings == 0 ||
        socket_owes_pong(socket, APPEAL_TOGETHER_MS)) {
        note_if_all_dropped(dossier);
    }
    if (attendance->closed_ms != NEVER_MS || attendance->awaited ||
        now_ms - attendance->heard_ms > dossier->row->roster.terms.timing.silence_ms) {
        attendance->returned_ms = now_ms;
        /* The next owner resumes the absence that the pause stored. */
        if (node->drained_ms != NEVER_MS && attendance->stored_due_ms == 0) {
            attendance->stored_due_ms = dossier_absence_deadline_ms(dossier, seat);
        }
    }
    if (attendance->closed_ms != NEVER_MS || now_ms - attendance->heard_ms >= APPEAL_TOGETHER_MS) {
        attendance->lapsed_ms = now_ms;
    }
    attendance->heard_ms = now_ms;
    attendance->closed_ms = NEVER_MS;
    if (now_ms >= attendance->excused_from_ms) {
        attendance->excused_until_ms = LONG_AGO_MS;
        attendance->awaited &= dossier_turn_deadline_ms(dossier) == NEVER_MS ||
                               dossier->sent_ms <= node->history.reported_ms;
    } else {
        /* Back from an earlier, longer outage, though the next has begun. */
        attendance->excused_until_ms = min_ms(attendance->excused_until_ms,
                                              attendance->excused_from_ms + attendance->earned_ms);
    }
}

static void excuse(struct dossier *dossier, int seat, int64_t until_ms);

/* The last of a match's people has closed within two seconds of the first, with nothing else wrong.
 */
static void excuse_if_all_closed(struct dossier *dossier, const struct node *node)
{
    int64_t now_ms = world_now_ms(dossier->world);
    int64_t deadline_ms = dossier_turn_deadline_ms(dossier);
    int64_t first_ms = now_ms;
    int people = 0;
    for (int seat = 0; seat < dossier->row->roster.count; seat++) {
        const struct attendance *attendance = &dossier->seats[seat];
        if (!rulebook_is_person_in(&dossier->book, seat) ||
            rulebook_chair(&dossier->book, seat) != seat) {
            continue;
        }
        if (attendance->closed_ms == NEVER_MS || attendance->awaited ||
            attendance->closed_ms - attendance->heard_ms >= APPEAL_TOGETHER_MS) {
            return;
        }
        first_ms = min_ms(first_ms, attendance->closed_ms);
        people++;
    }
    if (people < 2 || now_ms - first_ms > APPEAL_TOGETHER_MS || first_ms > deadline_ms ||
        deadline_ms == NEVER_MS || dossier->sending_seq > dossier->row->event_count ||
        dossier->disconnect_pauses >= APPEAL_DISCONNECT_PAUSES_MAX ||
        node->drained_ms != NEVER_MS ||
        node->history.ailing_ms > now_ms - CALM_MS - PAUSE_DELAY_MAX_MS ||
        node->history.reported_ms > now_ms - CALM_MS) {
        return;
    }
    dossier->world->totals.paths[PATH_ALL_CLOSED]++;
    for (int seat = 0; seat < dossier->row->roster.count; seat++) {
        excuse(dossier, seat, now_ms);
    }
    dossier->interrupted = true;
}

void fairness_arrived(struct socket *socket, enum up_kind kind)
{
    int64_t now_ms = world_now_ms(socket->node->world);
    if (kind == UP_ATTACH) {
        socket->knocked_ms = now_ms;
    }
    int seat = SEAT_NONE;
    struct dossier *dossier = socket->seated ? find_seat(socket, &seat) : NULL;
    if (dossier != NULL && kind == UP_CLOSE) {
        dossier_note_absence(dossier, seat, now_ms);
        dossier->seats[seat].closed_ms = min_ms(dossier->seats[seat].closed_ms, now_ms);
        excuse_if_all_closed(dossier, socket->node);
    } else if (dossier != NULL && dossier->seats[seat].closed_ms == NEVER_MS) {
        hear(dossier, seat, socket, now_ms);
    }
}

void fairness_seated(struct socket *socket)
{
    int seat = SEAT_NONE;
    struct dossier *dossier = find_seat(socket, &seat);
    if (dossier != NULL) {
        hear(dossier, seat, socket, min_ms(socket->knocked_ms, world_now_ms(dossier->world)));
    }
    socket->knocked_ms = NEVER_MS;
}

static void note_command(struct dossier *dossier, int64_t arrived_ms)
{
    dossier->first_command_ms = min_ms(dossier->first_command_ms, arrived_ms);
    dossier->last_command_ms = world_now_ms(dossier->world);
}

void fairness_move_read(struct socket *socket, const struct up *move, int64_t arrived_ms)
{
    int seat = SEAT_NONE;
    struct dossier *dossier = find_seat(socket, &seat);
    if (dossier == NULL || move->unreadable || move->number != dossier->book.game.ply ||
        !is_to_move(dossier, seat) || game_check(&dossier->book.game, move->move) != MOVE_LEGAL) {
        return;
    }
    note_command(dossier, arrived_ms);
    int64_t credit_ms = rulebook_has_banks(&dossier->book) ? socket_lag_credit_ms(socket) : 0;
    dossier->least_credit_ms = min_ms(dossier->least_credit_ms, credit_ms);
    dossier->most_credit_ms = max_ms(dossier->most_credit_ms, credit_ms);
    const struct node *node = socket->node;
    int64_t deadline_ms = dossier_turn_deadline_ms(dossier);
    dossier->move_too_late = !dossier->move_possible &&
                             node->heard_through_ms > deadline_ms + dossier_most_grace_ms(dossier);
    dossier->move_possible |= !dossier->move_too_late;
    bool is_newest = socket->client->newest_viewer == socket->socket_id;
    if (socket->seated && is_newest && deadline_ms != NEVER_MS && arrived_ms <= deadline_ms) {
        dossier->move = dossier->move_in_time ? dossier->move : move->move;
        dossier->move_in_time = true;
        dossier->move_stands |= !dossier->all_dropped && node->drained_ms == NEVER_MS &&
                                node->history.reported_ms < dossier->sent_ms - CALM_MS;
    }
}

void fairness_resignation_read(struct socket *socket, int64_t arrived_ms)
{
    struct dossier *dossier = dossier_of(socket->node->world, socket->match_id);
    int seat = roster_seat_of(&dossier->row->roster, socket->client->id);
    if (seat != SEAT_NONE && dossier->seats[seat].resignations++ == 0) {
        dossier->seats[seat].resigned_ms = arrived_ms;
    }
}

void fairness_undo_read(struct socket *socket, int64_t arrived_ms)
{
    struct dossier *dossier = dossier_of(socket->node->world, socket->match_id);
    dossier->undos_asked++;
    note_command(dossier, arrived_ms);
}

void fairness_thought(struct node *node, int64_t match_id, uint32_t seq, struct move move)
{
    struct world *world = node->world;
    struct dossier *dossier = dossier_of(world, match_id);
    if (!dossier_is_current(dossier, node, seq)) {
        world->totals.paths[PATH_COMPUTER_MOOT]++;
        return;
    }
    TRACE(world, match_id, "%s reads the computer's answer", node->name);
    note_command(dossier, world_now_ms(world));
    dossier->owed_answer &= world_now_ms(world) > dossier_turn_deadline_ms(dossier);
    if (game_check(&dossier->book.game, move) == MOVE_LEGAL) {
        dossier->has_answer = true;
    } else {
        world->totals.paths[PATH_COMPUTER_BLOCKED]++;
        walls_add(&dossier->blocked, move.at);
    }
}

void fairness_sent(struct node *node, const struct write *write)
{
    struct dossier *dossier = dossier_of(node->world, write->match_id);
    const struct event *event = &write->decision.events[0];
    bool again = dossier->sending_seq == event->seq && dossier->sending_epoch == write->epoch;
    if (write->kind == WRITE_UNSEAT || again || write->epoch != dossier->row->epoch ||
        event->seq != dossier->row->event_count + 1) {
        return;
    }
    dossier->sending_seq = event->seq;
    dossier->sending_epoch = write->epoch;
    dossier->sending_ms = world_now_ms(node->world);
    const struct decision *decided = &dossier->row->decided;
    if (decided->count == 0 || decided->events[0].seq != event->seq) {
        appeal_decision(dossier, node, event);
        return;
    }
    /* It was judged when an earlier owner sent it. */
    const struct result *was = &decided->events[decided->count - 1].ended;
    const struct result *is = &write->decision.events[write->decision.count - 1].ended;
    REQUIRE(dossier,
            write->kind == WRITE_END && is->winners == was->winners && is->reason == was->reason,
            "result stands", "the new owner did not commit the ending that had been decided");
    node->world->totals.paths[PATH_ENDING_CARRIED]++;
}

static void spend_requests(struct dossier *dossier, const struct event *event)
{
    dossier->undos_asked -= event->kind == EVENT_UNDONE;
    if (event->kind == EVENT_ELIMINATED && event->eliminated.reason == REASON_RESIGNED) {
        dossier->seats[rulebook_chair(&dossier->book, event->eliminated.seat)].resignations--;
    }
}

void fairness_stored(struct dossier *dossier, const struct event *event, int mover)
{
    /* Another's going takes nothing from the mover: neither an excuse, nor a move that is waiting
     * and still legal. */
    bool same_turn = event->kind == EVENT_ELIMINATED && event->eliminated.seat != mover;
    bool same_move = same_turn && game_check(&dossier->book.game, dossier->move) == MOVE_LEGAL;
    appeal_clock(dossier, event, same_turn);
    spend_requests(dossier, event);
    dossier->sent_ms = dossier->sending_ms;
    dossier->answered_ms = NEVER_MS;
    dossier->kept_ms = 0;
    dossier->all_dropped &= event->kind != EVENT_PAUSED;
    dossier->interrupted &= same_turn;
    dossier->move_in_time &= same_move;
    dossier->move_stands &= same_move;
    dossier->move_possible = dossier->move_too_late = false;
    dossier->first_command_ms = NEVER_MS;
    dossier->last_command_ms = LONG_AGO_MS;
    dossier->least_credit_ms = NEVER_MS;
    dossier->most_credit_ms = 0;
    dossier->owed_answer = dossier->has_answer = false;
    dossier->blocked = (struct walls){0};

    int64_t long_gone_ms =
        world_now_ms(dossier->world) - dossier->row->roster.terms.timing.reconnect_ms;
    for (int seat = 0; seat < dossier->row->roster.count; seat++) {
        struct attendance *attendance = &dossier->seats[seat];
        if (event->kind == EVENT_STARTED) {
            *attendance = (struct attendance){
                .heard_ms = world_now_ms(dossier->world),
                .closed_ms = NEVER_MS,
                .excused_until_ms = LONG_AGO_MS,
            };
        }
        /* A deadline that has passed stays so, while the others' verdicts come first. */
        if (event->kind == EVENT_PAUSED || event->kind == EVENT_STARTED ||
            attendance->heard_ms > long_gone_ms) {
            attendance->overdue_ms = LONG_AGO_MS;
        }
        attendance->awaited |= event->kind == EVENT_PAUSED;
    }
}

void fairness_answered(struct node *node, const struct write *write)
{
    struct dossier *dossier = dossier_of(node->world, write->match_id);
    if (write->verdict != VERDICT_COMMITTED || write->epoch != dossier->row->epoch ||
        write->kind == WRITE_UNSEAT || write->decision.events[0].seq != dossier->row->event_count) {
        return;
    }
    /* An owner without its lease asks again, so the turn starts with the last answer. */
    dossier->answered_ms = world_now_ms(node->world);
    dossier->interrupted =
        dossier->answered_ms < node->history.incident_ms ||
        (dossier->interrupted && write->decision.events[0].kind == EVENT_ELIMINATED);
    for (int seat = 0; write->kind == WRITE_START && seat < dossier->row->roster.count; seat++) {
        const struct socket *socket =
            node->world->clients[max_ms(0, write->roster.seats[seat].id)].socket;
        bool is_there = socket != NULL && socket->node == node && socket->seated;
        dossier->all_dropped = (seat == 0 || dossier->all_dropped) && !is_there;
        dossier->seats[seat].heard_ms = dossier->answered_ms;
        dossier->seats[seat].lapsed_ms = dossier->answered_ms; /* they may have gone before it */
        dossier->seats[seat].closed_ms = NEVER_MS;
        dossier->seats[seat].overdue_ms = LONG_AGO_MS;
        dossier->seats[seat].awaited = node->history.reported_ms >= dossier->opened_ms;
    }
}

/* The seat is kept from playing, by us, from now until `until_ms`. */
static void excuse(struct dossier *dossier, int seat, int64_t until_ms)
{
    const struct timing *timing = &dossier->row->roster.terms.timing;
    struct attendance *attendance = &dossier->seats[seat];
    int64_t now_ms = world_now_ms(dossier->world);
    dossier_note_absence(dossier, seat, now_ms);

    int64_t owed_ms = max_ms(timing->return_ms, until_ms - now_ms);
    /* A fault within another does not shorten what that one earns. */
    bool overlaps = now_ms < attendance->excused_from_ms;
    attendance->earned_ms = overlaps ? max_ms(attendance->earned_ms, owed_ms) : owed_ms;
    if (attendance->awaited) {
        int64_t from_ms = max_ms(now_ms, attendance->excused_from_ms);
        owed_ms =
            max_ms(appeal_floor_ms(timing->reconnect_ms), attendance->excused_until_ms - from_ms);
    }
    attendance->awaited = true;
    attendance->excused_from_ms = max_ms(attendance->excused_from_ms, until_ms);
    attendance->excused_until_ms = attendance->excused_from_ms + owed_ms;
    if (is_to_move(dossier, seat) && now_ms <= dossier_turn_deadline_ms(dossier)) {
        dossier->interrupted = true;
    }
}

void fairness_fault(struct node *node, int64_t until_ms, bool is_incident)
{
    struct world *world = node->world;
    struct history *history = &node->history;
    int64_t now_ms = world_now_ms(world);
    if (now_ms > history->ailing_ms + CALM_MS) {
        history->ailing_since_ms = now_ms;
    }
    history->ailing_ms = max_ms(history->ailing_ms, until_ms);
    world->faulty_until_ms = max_ms(world->faulty_until_ms, until_ms);
    if (!is_incident || node->drained_ms != NEVER_MS) {
        return;
    }

    history->incident_ms = max_ms(history->incident_ms, until_ms);
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &world->tables.live, live) {
        struct dossier *dossier = dossier_of(world, row->roster.id);
        if (!owns(node, row) || row->roster.status != STATUS_PLAYING) {
            continue;
        }
        for (int seat = 0; seat < row->roster.count; seat++) {
            excuse(dossier, seat, until_ms);
        }
        if (dossier_turn_deadline_ms(dossier) != NEVER_MS) {
            dossier->kept_ms = max_ms(dossier->kept_ms, dossier_turn_deadline_ms(dossier) - now_ms);
        }
        if (until_ms - now_ms > row->roster.terms.timing.outage_void_ms + APPEAL_SLACK_MS) {
            dossier->must_void_ms = min_ms(dossier->must_void_ms, until_ms);
        }
    }
}

/* NULL unless the player is at the node, and has every reason to be counted as present. */
static struct dossier *find_present(const struct node *node, const struct client *client, int *seat)
{
    const struct socket *socket = client->socket;
    if (socket == NULL || socket->node != node || !socket->seated || socket->severed ||
        client->lag_ms > node->world->plan.lag_ms) {
        return NULL;
    }
    struct dossier *dossier = find_seat(socket, seat);
    return dossier != NULL && dossier->answered_ms != NEVER_MS && !dossier->seats[*seat].awaited
               ? dossier
               : NULL;
}

static bool is_surely_a_crowd(struct node *node)
{
    struct world *world = node->world;
    int staked = 0;
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &world->tables.live, live) {
        staked += owns(node, row) && row->held > 0 ? row->roster.count : 0;
    }
    bool seen[WALLETS_MAX + 1] = {false};
    int dropped = 0;
    for (int id = 1; id <= world->plan.players; id++) {
        const struct client *client = &world->clients[id];
        int seat = SEAT_NONE;
        const struct dossier *dossier = find_present(node, client, &seat);
        if (dossier != NULL && dossier->row->held > 0 && !seen[client->address]) {
            seen[client->address] = true;
            dropped++;
        }
    }
    int64_t calm_ms = world_now_ms(world) - CALM_MS;
    return dropped - CROWD_MARGIN >= world->plan.crowd_min &&
           (dropped - CROWD_MARGIN) * 2 > staked && node->drained_ms == NEVER_MS &&
           node->history.ailing_ms < calm_ms && node->history.reported_ms < calm_ms;
}

void fairness_mass_drop(struct node *node)
{
    struct world *world = node->world;
    if (!is_surely_a_crowd(node)) {
        return;
    }
    TRACE(world, 0, "that is a mass drop by any count");
    world->totals.judged_mass_drops++;
    for (int id = 1; id <= world->plan.players; id++) {
        int seat = SEAT_NONE;
        struct dossier *dossier = find_present(node, &world->clients[id], &seat);
        /* A close takes this long to show, and until then the node has no symptom to go by. */
        int64_t shows_ms = world_now_ms(world) + world->plan.lag_ms;
        if (dossier != NULL && dossier->crowd_pauses < APPEAL_CROWD_PAUSES_MAX &&
            dossier_absence_deadline_ms(dossier, seat) > shows_ms) {
            excuse(dossier, seat, shows_ms);
            dossier->interrupted &= dossier_turn_deadline_ms(dossier) > shows_ms;
        }
    }
}

void fairness_reported(struct node *node)
{
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &node->world->tables.live, live) {
        for (int seat = 0; owns(node, row) && seat < row->roster.count; seat++) {
            dossier_of(node->world, row->roster.id)->seats[seat].awaited = true;
        }
    }
}

static bool was_handed_over(const struct match_row *row)
{
    uint32_t count = row->event_count;
    while (count > 0 && row->events[count - 1].event.kind == EVENT_ELIMINATED) {
        count--;
    }
    const struct event *last = count > 0 ? &row->events[count - 1].event : NULL;
    return row->handed_over && last != NULL && last->kind == EVENT_PAUSED &&
           last->paused.cause == CAUSE_HANDOVER;
}

void fairness_adopted(struct dossier *dossier)
{
    const struct match_row *row = dossier->row;
    const struct timing *timing = &row->roster.terms.timing;
    const struct event_row *last = tables_last_event(row);
    int64_t now_ms = world_now_ms(dossier->world);
    bool planned = was_handed_over(row);

    dossier->crashed = last != NULL && !planned;
    dossier->answered_ms = dossier->must_void_ms = NEVER_MS;
    dossier->move_in_time = dossier->move_stands = dossier->move_too_late = false;
    for (int seat = 0; last != NULL && seat < row->roster.count; seat++) {
        struct attendance *attendance = &dossier->seats[seat];
        int64_t owed_ms =
            max_ms(timing->return_ms, now_ms - max_ms(dossier->lost_ms, row->orphaned_ms));
        if (planned) {
            attendance->excused_until_ms = LONG_AGO_MS;
            int64_t due_ms =
                min_ms(dossier_absence_deadline_ms(dossier, seat),
                       attendance->stored_due_ms != 0 ? attendance->stored_due_ms : NEVER_MS);
            int64_t left_ms = due_ms - dossier->lost_ms;
            owed_ms = max_ms(appeal_floor_ms(timing->reconnect_ms),
                             min_ms(left_ms, timing->reconnect_ms));
        }
        *attendance = (struct attendance){
            .heard_ms = LONG_AGO_MS,
            .closed_ms = NEVER_MS,
            .overdue_ms = LONG_AGO_MS,
            .excused_from_ms = now_ms,
            .excused_until_ms = now_ms + owed_ms,
            .awaited = true,
            .resignations = attendance->resignations,
            .resigned_ms = attendance->resigned_ms,
        };
    }
}
