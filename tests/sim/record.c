#include "tests/sim/record.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "lobby/audit/replay.h"
#include "tests/sim/world.h"

static void put_terms(FILE *out, const struct roster *roster)
{
    const struct terms *terms = &roster->terms;
    const struct timing *timing = &terms->timing;
    fprintf(out, "(%" PRId64 ",,\"", roster->id);
    for (int seat = 0; seat < roster->count; seat++) {
        fprintf(out, "%c%" PRId64, seat == 0 ? '{' : ',', roster->seats[seat].id);
    }
    fprintf(out, "}\",%" PRId64 ",%d,%s,%s,%s,%d,%d,%d,%d,%d,%d,%d,%d,%d)\n", terms->stake,
            terms->fee_bps, mode_name(terms->mode), format_name(terms->format),
            clock_kind_name(terms->clock), roster->count, terms->rules_version, timing->turn_ms,
            timing->reconnect_ms, timing->ready_ms, timing->rtt_max_ms, timing->silence_ms,
            timing->return_ms, timing->outage_void_ms);
}

/* SEAT_NONE is null. */
static void put_seat(FILE *out, int seat)
{
    if (seat != SEAT_NONE) {
        fputc('0' + seat, out);
    }
}

static void put_result(FILE *out, const struct result *result)
{
    put_seat(out, __builtin_ffs((int)result->quitter) - 1);
    fprintf(out, ",,,,,,,%s,%s,\"{", outcome_name(result->outcome), reason_name(result->reason));
    for (unsigned rest = result->winners; rest != 0; rest &= rest - 1) {
        fprintf(out, "%s%d", rest == result->winners ? "" : ",", __builtin_ctz(rest));
    }
    fputs("}\")\n", out);
}

static void put_event(FILE *out, const struct event_row *row)
{
    const struct event *event = &row->event;
    char move[MOVE_TEXT_SIZE];
    fprintf(out, "(%u,%" PRId64 "000,%s,", event->seq, row->at_ms, event_kind_name(event->kind));
    put_seat(out, event->turn);
    fprintf(out, ",%d,", event->remaining_ms);
    switch (event->kind) {
    case EVENT_STARTED:
    case EVENT_RESUMED:
        fputs(",,,,,,,,,)\n", out);
        break;
    case EVENT_MOVED:
        move_format(event->moved.move, move);
        fprintf(out, "%d,%d,%d,%s,,,,,,)\n", event->moved.seat, event->moved.ply,
                event->moved.used_ms, move);
        break;
    case EVENT_ELIMINATED:
        fprintf(out, "%d,,,,,,,,%s,)\n", event->eliminated.seat,
                reason_name(event->eliminated.reason));
        break;
    case EVENT_UNDONE:
        fprintf(out, ",%d,%d,,,,,,,)\n", event->undone.ply, event->undone.used_ms);
        break;
    case EVENT_PAUSED:
        fprintf(out, ",,,,%s,,,,,)\n", cause_name(event->paused.cause));
        break;
    case EVENT_ENDED:
        put_result(out, &event->ended);
        break;
    }
}

static void put_settlement(FILE *out, int64_t match_id, const struct posting *posting)
{
    static const char *const KINDS[] = {
        [ACCOUNT_WALLET] = "wallet", [ACCOUNT_ESCROW] = "escrow", [ACCOUNT_FEES] = "fees"};
    fprintf(out, "(1,%s,,%" PRId64 ",,,,)\n", posting->kind == POSTING_REFUND ? "refund" : "payout",
            match_id);
    for (int i = 0; i < posting->count; i++) {
        const struct transfer *transfer = &posting->transfers[i];
        fprintf(out, "(%d,%s,%" PRId64 ",%s,%" PRId64 ",%" PRId64 ")\n", i + 1,
                KINDS[transfer->debit.kind], transfer->debit.id, KINDS[transfer->credit.kind],
                transfer->credit.id, transfer->amount);
    }
}

void record_audit(const struct dossier *dossier, const struct posting *settlement)
{
    const struct match_row *row = dossier->row;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    assert(out != NULL);
    put_terms(out, &row->roster);
    for (uint32_t i = 0; i < row->event_count; i++) {
        put_event(out, &row->events[i]);
    }
    fputc('\0', out);
    long second = ftell(out);
    put_settlement(out, row->roster.id, settlement);
    fclose(out);

    struct replay replay;
    bool passed = replay_run(&replay, text, settlement->count > 0 ? text + second : NULL);
    CHECK(dossier->world, passed, "audit", row->roster.id, "%s", replay.error);
    match_free(&replay.match);
    free(text);
}
