#include "lobby/queue/recheck.h"

#include <stdlib.h>

#include "lobby/seating/pairing.h"
#include "lobby/store/decode.h"
#include "lobby/store/encode.h"
#include "lobby/store/seating.h"

enum column {
    COLUMN_TICKET,
    COLUMN_STAKE,
    COLUMN_RECORD,
    COLUMN_STATUS,
};

void recheck_ask(struct pg_call call, int64_t node)
{
    PG_SEND(call, "select * from due_rechecks($1, $2)", PG_INT(node), PG_INT(RECHECK_MAX));
}

static json_t *judge_ticket(const PGresult *rows, int row, const struct policy *policy)
{
    struct player_status status;
    player_status_decode(pg_text(rows, row, COLUMN_STATUS), &status);
    return json_pack("{s:I, s:I, s:s?}", "ticket", (json_int_t)pg_int(rows, row, COLUMN_TICKET),
                     "version", (json_int_t)status.version, "code",
                     ticket_judge(policy, status, pg_int(rows, row, COLUMN_STAKE)).code);
}

static json_t *judge_lobby(struct recheck *recheck, struct match_record *record,
                           const PGresult *rows, int first_row, const struct policy *policy)
{
    struct roster *roster = &record->roster;
    for (int seat = 0; seat < roster->count; seat++) {
        player_status_decode(pg_text(rows, first_row + seat, COLUMN_STATUS),
                             &record->player_statuses[seat]);
    }
    struct unseating unseating = ready_ineligible(roster, policy, record->player_statuses);
    json_t *seats = json_array();
    for (int seat = 0; seat < roster->count; seat++) {
        const char *code = unseating.codes[seat];
        if (roster_accounts(roster) & 1U << seat) {
            json_array_append_new(
                seats,
                json_pack("{s:I, s:I, s:s?, s:s?}", "player_id", (json_int_t)roster->seats[seat].id,
                          "version", (json_int_t)record->player_statuses[seat].version, "code",
                          code, "public_code", code != NULL ? ineligible_public_code(code) : NULL));
        }
    }
    json_t *checked = json_pack("{s:I, s:i, s:o}", "id", (json_int_t)roster->id, "version",
                                roster->version, "seats", seats);
    if (unseating.seats != 0) {
        roster_unseat(roster, unseating.seats);
        char *lobby = encode_lobby(roster, record->owner);
        json_object_set_new(checked, "lobby", json_loads(lobby, 0, NULL));
        free(lobby);
        recheck->changed[recheck->changed_count++] =
            (struct owned_match){roster->id, roster->version};
    }
    return checked;
}

struct recheck recheck_judge(const PGresult *rows, const struct policy *policy)
{
    struct recheck recheck = {0};
    if (PQntuples(rows) == 0) {
        return recheck;
    }
    json_t *tickets = json_array();
    json_t *lobbies = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        struct match_record record = record_decode(pg_text(rows, row, COLUMN_RECORD));
        if (pg_int(rows, row, COLUMN_TICKET) != 0) {
            json_array_append_new(tickets, judge_ticket(rows, row, policy));
        } else if (record.found && !record.damaged) {
            json_array_append_new(lobbies, judge_lobby(&recheck, &record, rows, row, policy));
        }
        record_free(&record);
    }
    recheck.is_full =
        json_array_size(tickets) == RECHECK_MAX || json_array_size(lobbies) == RECHECK_MAX;
    recheck.outcome = json_pack("{s:o, s:o}", "tickets", tickets, "lobbies", lobbies);
    return recheck;
}

void recheck_commit(struct pg_call call, struct recheck *recheck)
{
    seating_send_json(call, "select commit_rechecks($1)", recheck->outcome);
    recheck->outcome = NULL;
}
