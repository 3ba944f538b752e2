#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "api/routes/handlers.h"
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
                                               id_json(ID_STAFF_ACTION, entry.id), "at", entry.at,
                                               "actor", entry.actor, "action", entry.action,
                                               "subject", entry.subject, "reason", entry.reason));
    }
    exchange_reply(exchange, 200, page_json(items, PQntuples(rows), exchange->page_size));
}

void get_staff_log(struct exchange *exchange)
{
    struct page page;
    if (page_read(exchange, ID_STAFF_ACTION, &page)) {
        staff_log(exchange_read(exchange, on_log), page.before, page.size + 1);
    }
}

void get_staff_player(struct exchange *exchange)
{
    responsible_gaming_account(exchange_show(exchange), exchange->path_id);
}

void post_staff_verification(struct exchange *exchange)
{
    bool verified = false;
    if (!staff_action_read_switch(exchange, "verified", &verified)) {
        return;
    }
    struct verification verification = {.player_id = exchange->path_id};
    struct problem problem;
    if (!verified || input_verification(exchange->body, &verification, &problem)) {
        staff_verify(staff_action_of(exchange), &verification);
    } else {
        exchange_fail(exchange, problem);
    }
}

void post_staff_suspension(struct exchange *exchange)
{
    bool suspended = false;
    if (staff_action_read_switch(exchange, "suspended", &suspended)) {
        staff_suspend(staff_action_of(exchange), exchange->path_id, suspended);
    }
}

void post_staff_staking(struct exchange *exchange)
{
    bool paused = false;
    if (staff_action_read_switch(exchange, "paused", &paused)) {
        staff_pause_staking(staff_action_of(exchange), paused);
    }
}
