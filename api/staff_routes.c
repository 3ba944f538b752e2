#include "api/handlers.h"
#include "api/input.h"
#include "api/page.h"
#include "lobby/accounts/staff.h"

void get_staff_member(struct exchange *exchange)
{
    const struct member *member = &exchange->member;
    exchange_reply(exchange, 200,
                   json_pack("{s:o, s:s, s:s}", "id", id_json(ID_STAFF, member->id), "name",
                             member->name, "role", role_name(member->role)));
}

static void on_log(struct exchange *exchange, const PGresult *rows)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        struct log_entry entry = staff_read_log(rows, row);
        json_array_append_new(items, json_pack("{s:o, s:s, s:s, s:s, s:s?, s:s}", "id",
                                               id_json(ID_DEED, entry.id), "at", entry.at, "actor",
                                               entry.actor, "action", entry.action, "subject",
                                               entry.subject, "reason", entry.reason));
    }
    exchange_reply(exchange, 200, page_json(items, PQntuples(rows), exchange->page_size));
}

void get_staff_log(struct exchange *exchange)
{
    struct page page;
    if (page_read(exchange, ID_DEED, &page)) {
        staff_log(exchange_read(exchange, on_log), page.before, page.size + 1);
    }
}

void get_staff_player(struct exchange *exchange)
{
    safeguards_account(exchange_show(exchange), exchange->path_id);
}

/* Every deed turns one switch, named by `key`, and gives a reason. Replies if either is wrong. */
static bool read_deed(struct exchange *exchange, const char *key, bool *on, const char **reason)
{
    struct problem problem;
    if (input_flag(exchange->body, key, REQUIRED, on, &problem) &&
        input_text(exchange->body, "reason", REQUIRED, reason, &problem) &&
        (staff_reason_valid(*reason) ||
         problem_set(&problem, PROBLEM_BAD_FIELD,
                     "reason must say why, in one line of up to %d bytes.", STAFF_REASON_MAX))) {
        return true;
    }
    exchange_fail(exchange, problem);
    return false;
}

static struct deed deed_of(struct exchange *exchange, const char *reason)
{
    return (struct deed){exchange_act(exchange), exchange->member.id, reason};
}

void post_staff_verification(struct exchange *exchange)
{
    bool verified = false;
    const char *reason = NULL;
    if (!read_deed(exchange, "verified", &verified, &reason)) {
        return;
    }
    struct verification verification = {.player_id = exchange->path_id};
    struct problem problem;
    if (!verified || input_verification(exchange->body, &verification, &problem)) {
        staff_verify(deed_of(exchange, reason), &verification);
    } else {
        exchange_fail(exchange, problem);
    }
}

void post_staff_suspension(struct exchange *exchange)
{
    bool suspended = false;
    const char *reason = NULL;
    if (read_deed(exchange, "suspended", &suspended, &reason)) {
        staff_suspend(deed_of(exchange, reason), exchange->path_id, suspended);
    }
}

void post_staff_staking(struct exchange *exchange)
{
    bool paused = false;
    const char *reason = NULL;
    if (read_deed(exchange, "paused", &paused, &reason)) {
        staff_pause_staking(deed_of(exchange, reason), paused);
    }
}
