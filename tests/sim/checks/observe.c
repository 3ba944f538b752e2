#include "tests/sim/checks/observe.h"

#include "engine/base/instant.h"
#include "tests/sim/checks/check_deadlines.h"
#include "tests/sim/world/world.h"

enum {
    /* Faults closer together than this may be one incident to the runtime. */
    CALM_MS = 10000,
    /* So that a mass disconnect still is one if a few matches end while it is being noticed. */
    MASS_DISCONNECT_MARGIN = 4,
};

static bool owns(const struct node *node, const struct match_row *row)
{
    return node->runtime != NULL && row->owner == runtime_node(node->runtime);
}

/* NULL unless the socket is that of a player who is in, and leads to the owner of a match in play.
 */
static struct match_model *find_seat(const struct socket *socket, int *seat)
{
    struct match_model *model = model_of(socket->node->world, socket->match_id);
    *seat = roster_seat_of(&model->row->roster, socket->client->id);
    bool is_in = *seat != SEAT_NONE && rules_is_person_in(&model->rules, *seat);
    bool playing = model->row->roster.status == STATUS_PLAYING;
    return is_in && playing && owns(socket->node, model->row) ? model : NULL;
}

static bool is_to_move(const struct match_model *model, int seat)
{
    return rules_first_seat(&model->rules, game_turn(&model->rules.game)) == seat;
}

/* Before anyone comes back: whether two or more people are in, all closed or quiet. */
static void note_if_all_dropped(struct match_model *model)
{
    int people = 0;
    int64_t first_ms = NEVER_MS;   /* of the latest times at which each can have dropped */
    int64_t last_ms = LONG_AGO_MS; /* of the earliest */
    for (int seat = 0; seat < model->row->roster.count; seat++) {
        const struct seat_model *seat_model = &model->seats[seat];
        if (!rules_is_person_in(&model->rules, seat) ||
            rules_first_seat(&model->rules, seat) != seat) {
            continue;
        }
        int64_t gone_ms = min_ms(seat_model->closed_ms, world_now_ms(model->world));
        bool quiet = gone_ms - seat_model->heard_ms >= MODEL_TOGETHER_MS;
        if (seat_model->closed_ms == NEVER_MS && !quiet) {
            return;
        }
        people++;
        first_ms = min_ms(first_ms, gone_ms);
        last_ms = max_ms(last_ms, quiet ? seat_model->heard_ms : gone_ms);
    }
    /* A node that stood still dates what it then reads from that moment. */
    bool blurred = model->world->faulty_until_ms >= first_ms;
    model->all_dropped |= people > 1 && (last_ms - first_ms <= MODEL_TOGETHER_MS || blurred);
}

static void hear(struct match_model *model, int seat, const struct socket *socket,
                 int64_t arrived_ms)
{
    const struct node *node = socket->node;
    struct seat_model *seat_model = &model->seats[seat];
    int64_t now_ms = world_now_ms(model->world);
    model_note_absence(model, seat, arrived_ms);
    if (seat_model->closed_ms != NEVER_MS || socket->trips.pings == 0 ||
        socket_owes_pong(socket, MODEL_TOGETHER_MS)) {
        note_if_all_dropped(model);
    }
    if (seat_model->closed_ms != NEVER_MS || seat_model->awaited ||
        now_ms - seat_model->heard_ms > model->row->roster.terms.timing.silence_ms) {
        seat_model->returned_ms = now_ms;
        /* The next owner resumes the absence that the pause stored. */
        if (node->drained_ms != NEVER_MS && seat_model->stored_due_ms == 0) {
            seat_model->stored_due_ms = model_absence_deadline_ms(model, seat);
        }
    }
    if (seat_model->closed_ms != NEVER_MS || now_ms - seat_model->heard_ms >= MODEL_TOGETHER_MS) {
        seat_model->lapsed_ms = now_ms;
    }
    seat_model->heard_ms = now_ms;
    seat_model->closed_ms = NEVER_MS;
    if (now_ms >= seat_model->excused_from_ms) {
        seat_model->excused_until_ms = LONG_AGO_MS;
        seat_model->awaited &= model_turn_deadline_ms(model) == NEVER_MS ||
                               model->sent_ms <= node->history.reported_ms;
    } else {
        /* Back from an earlier, longer outage, though the next has begun. */
        seat_model->excused_until_ms = min_ms(seat_model->excused_until_ms,
                                              seat_model->excused_from_ms + seat_model->earned_ms);
    }
}

static void excuse(struct match_model *model, int seat, int64_t until_ms);

/* The last of a match's people has closed within two seconds of the first, with nothing else wrong.
 */
static void excuse_if_all_closed(struct match_model *model, const struct node *node)
{
    int64_t now_ms = world_now_ms(model->world);
    int64_t deadline_ms = model_turn_deadline_ms(model);
    int64_t first_ms = now_ms;
    int people = 0;
    for (int seat = 0; seat < model->row->roster.count; seat++) {
        const struct seat_model *seat_model = &model->seats[seat];
        if (!rules_is_person_in(&model->rules, seat) ||
            rules_first_seat(&model->rules, seat) != seat) {
            continue;
        }
        if (seat_model->closed_ms == NEVER_MS || seat_model->awaited ||
            seat_model->closed_ms - seat_model->heard_ms >= MODEL_TOGETHER_MS) {
            return;
        }
        first_ms = min_ms(first_ms, seat_model->closed_ms);
        people++;
    }
    if (people < 2 || now_ms - first_ms > MODEL_TOGETHER_MS || first_ms > deadline_ms ||
        deadline_ms == NEVER_MS || model->sending_seq > model->row->event_count ||
        model->disconnect_pauses >= MODEL_DISCONNECTS_MAX || node->drained_ms != NEVER_MS ||
        node->history.faulty_ms > now_ms - CALM_MS - PAUSE_DELAY_MAX_MS ||
        node->history.reported_ms > now_ms - CALM_MS) {
        return;
    }
    model->world->totals.paths[PATH_ALL_CLOSED]++;
    for (int seat = 0; seat < model->row->roster.count; seat++) {
        excuse(model, seat, now_ms);
    }
    model->interrupted = true;
}

void observe_arrived(struct socket *socket, enum up_kind kind)
{
    int64_t now_ms = world_now_ms(socket->node->world);
    if (kind == UP_ATTACH) {
        socket->knocked_ms = now_ms;
    }
    int seat = SEAT_NONE;
    struct match_model *model = socket->seated ? find_seat(socket, &seat) : NULL;
    if (model != NULL && kind == UP_CLOSE) {
        model_note_absence(model, seat, now_ms);
        model->seats[seat].closed_ms = min_ms(model->seats[seat].closed_ms, now_ms);
        excuse_if_all_closed(model, socket->node);
    } else if (model != NULL && model->seats[seat].closed_ms == NEVER_MS) {
        hear(model, seat, socket, now_ms);
    }
}

void observe_seated(struct socket *socket)
{
    int seat = SEAT_NONE;
    struct match_model *model = find_seat(socket, &seat);
    if (model != NULL) {
        hear(model, seat, socket, min_ms(socket->knocked_ms, world_now_ms(model->world)));
    }
    socket->knocked_ms = NEVER_MS;
}

static void note_command(struct match_model *model, int64_t arrived_ms)
{
    model->first_command_ms = min_ms(model->first_command_ms, arrived_ms);
    model->last_command_ms = world_now_ms(model->world);
}

void observe_move_read(struct socket *socket, const struct up *move, int64_t arrived_ms)
{
    int seat = SEAT_NONE;
    struct match_model *model = find_seat(socket, &seat);
    if (model == NULL || move->unreadable || move->number != model->rules.game.ply ||
        !is_to_move(model, seat) || game_check(&model->rules.game, move->move) != MOVE_LEGAL) {
        return;
    }
    note_command(model, arrived_ms);
    int64_t credit_ms = rules_has_banks(&model->rules) ? socket_lag_credit_ms(socket) : 0;
    model->least_credit_ms = min_ms(model->least_credit_ms, credit_ms);
    model->most_credit_ms = max_ms(model->most_credit_ms, credit_ms);
    const struct node *node = socket->node;
    int64_t deadline_ms = model_turn_deadline_ms(model);
    model->move_too_late =
        !model->move_possible && node->heard_through_ms > deadline_ms + model_most_grace_ms(model);
    model->move_possible |= !model->move_too_late;
    bool is_newest = socket->client->newest_viewer == socket->socket_id;
    if (socket->seated && is_newest && deadline_ms != NEVER_MS && arrived_ms <= deadline_ms) {
        model->move = model->move_in_time ? model->move : move->move;
        model->move_in_time = true;
        model->move_stands |= !model->all_dropped && node->drained_ms == NEVER_MS &&
                              node->history.reported_ms < model->sent_ms - CALM_MS;
    }
}

void observe_resignation_read(struct socket *socket, int64_t arrived_ms)
{
    struct match_model *model = model_of(socket->node->world, socket->match_id);
    int seat = roster_seat_of(&model->row->roster, socket->client->id);
    if (seat != SEAT_NONE && model->seats[seat].resignations++ == 0) {
        model->seats[seat].resigned_ms = arrived_ms;
    }
}

void observe_undo_read(struct socket *socket, int64_t arrived_ms)
{
    struct match_model *model = model_of(socket->node->world, socket->match_id);
    model->undos_asked++;
    note_command(model, arrived_ms);
}

void observe_ai_reply(struct node *node, int64_t match_id, uint32_t seq, struct move move)
{
    struct world *world = node->world;
    struct match_model *model = model_of(world, match_id);
    if (!model_is_current(model, node, seq)) {
        world->totals.paths[PATH_COMPUTER_MOOT]++;
        return;
    }
    TRACE(world, match_id, "%s reads the computer's answer", node->name);
    note_command(model, world_now_ms(world));
    model->owed_answer &= world_now_ms(world) > model_turn_deadline_ms(model);
    if (game_check(&model->rules.game, move) == MOVE_LEGAL) {
        model->has_answer = true;
    } else {
        world->totals.paths[PATH_COMPUTER_BLOCKED]++;
        walls_add(&model->blocked, move.at);
    }
}

void observe_sent(struct node *node, const struct write *write)
{
    struct match_model *model = model_of(node->world, write->match_id);
    const struct event *event = &write->decision.events[0];
    bool again = model->sending_seq == event->seq && model->sending_epoch == write->epoch;
    if (write->kind == WRITE_UNSEAT || again || write->epoch != model->row->epoch ||
        event->seq != model->row->event_count + 1) {
        return;
    }
    model->sending_seq = event->seq;
    model->sending_epoch = write->epoch;
    model->sending_ms = world_now_ms(node->world);
    const struct decision *decided = &model->row->decided;
    if (decided->count == 0 || decided->events[0].seq != event->seq) {
        check_decision(model, node, event);
        return;
    }
    /* It was judged when an earlier owner sent it. */
    const struct result *was = &decided->events[decided->count - 1].ended;
    const struct result *is = &write->decision.events[write->decision.count - 1].ended;
    REQUIRE(model,
            write->kind == WRITE_END && is->winners == was->winners && is->reason == was->reason,
            "result stands", "the new owner did not commit the ending that had been decided");
    node->world->totals.paths[PATH_ENDING_CARRIED]++;
}

static void spend_requests(struct match_model *model, const struct event *event)
{
    model->undos_asked -= event->kind == EVENT_UNDONE;
    if (event->kind == EVENT_ELIMINATED && event->eliminated.reason == REASON_RESIGNED) {
        model->seats[rules_first_seat(&model->rules, event->eliminated.seat)].resignations--;
    }
}

void observe_stored(struct match_model *model, const struct event *event, int mover)
{
    /* Another's going takes nothing from the mover: neither an excuse, nor a move that is waiting
     * and still legal. */
    bool same_turn = event->kind == EVENT_ELIMINATED && event->eliminated.seat != mover;
    bool same_move = same_turn && game_check(&model->rules.game, model->move) == MOVE_LEGAL;
    check_clock(model, event, same_turn);
    spend_requests(model, event);
    model->sent_ms = model->sending_ms;
    model->answered_ms = NEVER_MS;
    model->kept_ms = 0;
    model->all_dropped &= event->kind != EVENT_PAUSED;
    model->interrupted &= same_turn;
    model->move_in_time &= same_move;
    model->move_stands &= same_move;
    model->move_possible = model->move_too_late = false;
    model->first_command_ms = NEVER_MS;
    model->last_command_ms = LONG_AGO_MS;
    model->least_credit_ms = NEVER_MS;
    model->most_credit_ms = 0;
    model->owed_answer = model->has_answer = false;
    model->blocked = (struct walls){0};

    int64_t long_gone_ms =
        world_now_ms(model->world) - model->row->roster.terms.timing.reconnect_ms;
    for (int seat = 0; seat < model->row->roster.count; seat++) {
        struct seat_model *seat_model = &model->seats[seat];
        if (event->kind == EVENT_STARTED) {
            *seat_model = (struct seat_model){
                .heard_ms = world_now_ms(model->world),
                .closed_ms = NEVER_MS,
                .excused_until_ms = LONG_AGO_MS,
            };
        }
        /* A deadline that has passed stays so, while the others' verdicts come first. */
        if (event->kind == EVENT_PAUSED || event->kind == EVENT_STARTED ||
            seat_model->heard_ms > long_gone_ms) {
            seat_model->overdue_ms = LONG_AGO_MS;
        }
        seat_model->awaited |= event->kind == EVENT_PAUSED;
    }
}

void observe_answered(struct node *node, const struct write *write)
{
    struct match_model *model = model_of(node->world, write->match_id);
    if (write->verdict != VERDICT_COMMITTED || write->epoch != model->row->epoch ||
        write->kind == WRITE_UNSEAT || write->decision.events[0].seq != model->row->event_count) {
        return;
    }
    /* An owner without its lease asks again, so the turn starts with the last answer. */
    model->answered_ms = world_now_ms(node->world);
    model->interrupted = model->answered_ms < node->history.incident_ms ||
                         (model->interrupted && write->decision.events[0].kind == EVENT_ELIMINATED);
    for (int seat = 0; write->kind == WRITE_START && seat < model->row->roster.count; seat++) {
        const struct socket *socket =
            node->world->clients[max_ms(0, write->roster.seats[seat].id)].socket;
        bool is_there = socket != NULL && socket->node == node && socket->seated;
        model->all_dropped = (seat == 0 || model->all_dropped) && !is_there;
        model->seats[seat].heard_ms = model->answered_ms;
        model->seats[seat].lapsed_ms = model->answered_ms; /* they may have gone before it */
        model->seats[seat].closed_ms = NEVER_MS;
        model->seats[seat].overdue_ms = LONG_AGO_MS;
        model->seats[seat].awaited = node->history.reported_ms >= model->opened_ms;
    }
}

/* The seat is kept from playing, by us, from now until `until_ms`. */
static void excuse(struct match_model *model, int seat, int64_t until_ms)
{
    const struct timing *timing = &model->row->roster.terms.timing;
    struct seat_model *seat_model = &model->seats[seat];
    int64_t now_ms = world_now_ms(model->world);
    model_note_absence(model, seat, now_ms);

    int64_t owed_ms = max_ms(timing->return_ms, until_ms - now_ms);
    /* A fault within another does not shorten what that one earns. */
    bool overlaps = now_ms < seat_model->excused_from_ms;
    seat_model->earned_ms = overlaps ? max_ms(seat_model->earned_ms, owed_ms) : owed_ms;
    if (seat_model->awaited) {
        int64_t from_ms = max_ms(now_ms, seat_model->excused_from_ms);
        owed_ms =
            max_ms(model_floor_ms(timing->reconnect_ms), seat_model->excused_until_ms - from_ms);
    }
    seat_model->awaited = true;
    seat_model->excused_from_ms = max_ms(seat_model->excused_from_ms, until_ms);
    seat_model->excused_until_ms = seat_model->excused_from_ms + owed_ms;
    if (is_to_move(model, seat) && now_ms <= model_turn_deadline_ms(model)) {
        model->interrupted = true;
    }
}

void observe_fault(struct node *node, int64_t until_ms, bool is_incident)
{
    struct world *world = node->world;
    struct history *history = &node->history;
    int64_t now_ms = world_now_ms(world);
    if (now_ms > history->faulty_ms + CALM_MS) {
        history->faulty_since_ms = now_ms;
    }
    history->faulty_ms = max_ms(history->faulty_ms, until_ms);
    world->faulty_until_ms = max_ms(world->faulty_until_ms, until_ms);
    if (!is_incident || node->drained_ms != NEVER_MS) {
        return;
    }

    history->incident_ms = max_ms(history->incident_ms, until_ms);
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &world->db.live, live) {
        struct match_model *model = model_of(world, row->roster.id);
        if (!owns(node, row) || row->roster.status != STATUS_PLAYING) {
            continue;
        }
        for (int seat = 0; seat < row->roster.count; seat++) {
            excuse(model, seat, until_ms);
        }
        if (model_turn_deadline_ms(model) != NEVER_MS) {
            model->kept_ms = max_ms(model->kept_ms, model_turn_deadline_ms(model) - now_ms);
        }
        if (until_ms - now_ms > row->roster.terms.timing.outage_void_ms + MODEL_SLACK_MS) {
            model->must_void_ms = min_ms(model->must_void_ms, until_ms);
        }
    }
}

/* NULL unless the player is at the node, and has every reason to be counted as present. */
static struct match_model *find_present(const struct node *node, const struct client *client,
                                        int *seat)
{
    const struct socket *socket = client->socket;
    if (socket == NULL || socket->node != node || !socket->seated || socket->severed ||
        client->lag_ms > node->world->spec.lag_ms) {
        return NULL;
    }
    struct match_model *model = find_seat(socket, seat);
    return model != NULL && model->answered_ms != NEVER_MS && !model->seats[*seat].awaited ? model
                                                                                           : NULL;
}

static bool is_surely_a_mass_disconnect(struct node *node)
{
    struct world *world = node->world;
    int staked = 0;
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &world->db.live, live) {
        staked += owns(node, row) && row->held > 0 ? row->roster.count : 0;
    }
    bool seen[WALLETS_MAX + 1] = {false};
    int dropped = 0;
    for (int id = 1; id <= world->spec.players; id++) {
        const struct client *client = &world->clients[id];
        int seat = SEAT_NONE;
        const struct match_model *model = find_present(node, client, &seat);
        if (model != NULL && model->row->held > 0 && !seen[client->address]) {
            seen[client->address] = true;
            dropped++;
        }
    }
    int64_t calm_ms = world_now_ms(world) - CALM_MS;
    return dropped - MASS_DISCONNECT_MARGIN >= world->spec.crowd_min &&
           (dropped - MASS_DISCONNECT_MARGIN) * 2 > staked && node->drained_ms == NEVER_MS &&
           node->history.faulty_ms < calm_ms && node->history.reported_ms < calm_ms;
}

void observe_mass_disconnect(struct node *node)
{
    struct world *world = node->world;
    if (!is_surely_a_mass_disconnect(node)) {
        return;
    }
    TRACE(world, 0, "that is a mass drop by any count");
    world->totals.judged_mass_disconnects++;
    for (int id = 1; id <= world->spec.players; id++) {
        int seat = SEAT_NONE;
        struct match_model *model = find_present(node, &world->clients[id], &seat);
        /* A close takes this long to show, and until then the node has no symptom to go by. */
        int64_t shows_ms = world_now_ms(world) + world->spec.lag_ms;
        if (model != NULL && model->mass_disconnects < MODEL_MASS_DISCONNECTS_MAX &&
            model_absence_deadline_ms(model, seat) > shows_ms) {
            excuse(model, seat, shows_ms);
            model->interrupted &= model_turn_deadline_ms(model) > shows_ms;
        }
    }
}

void observe_reported(struct node *node)
{
    const struct match_row *row = NULL;
    TAILQ_FOREACH (row, &node->world->db.live, live) {
        for (int seat = 0; owns(node, row) && seat < row->roster.count; seat++) {
            model_of(node->world, row->roster.id)->seats[seat].awaited = true;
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

void observe_adopted(struct match_model *model)
{
    const struct match_row *row = model->row;
    const struct timing *timing = &row->roster.terms.timing;
    const struct event_row *last = db_last_event(row);
    int64_t now_ms = world_now_ms(model->world);
    bool planned = was_handed_over(row);

    model->crashed = last != NULL && !planned;
    model->answered_ms = model->must_void_ms = NEVER_MS;
    model->move_in_time = model->move_stands = model->move_too_late = false;
    for (int seat = 0; last != NULL && seat < row->roster.count; seat++) {
        struct seat_model *seat_model = &model->seats[seat];
        int64_t owed_ms =
            max_ms(timing->return_ms, now_ms - max_ms(model->lost_ms, row->orphaned_ms));
        if (planned) {
            seat_model->excused_until_ms = LONG_AGO_MS;
            int64_t due_ms =
                min_ms(model_absence_deadline_ms(model, seat),
                       seat_model->stored_due_ms != 0 ? seat_model->stored_due_ms : NEVER_MS);
            int64_t left_ms = due_ms - model->lost_ms;
            owed_ms =
                max_ms(model_floor_ms(timing->reconnect_ms), min_ms(left_ms, timing->reconnect_ms));
        }
        *seat_model = (struct seat_model){
            .heard_ms = LONG_AGO_MS,
            .closed_ms = NEVER_MS,
            .overdue_ms = LONG_AGO_MS,
            .excused_from_ms = now_ms,
            .excused_until_ms = now_ms + owed_ms,
            .awaited = true,
            .resignations = seat_model->resignations,
            .resigned_ms = seat_model->resigned_ms,
        };
    }
}
