#include "api/json/input.h"
#include "api/rest/pagination.h"
#include "api/rest/staff_action.h"
#include "api/routes/handlers.h"
#include "lobby/accounts/staff.h"

void get_staff_member(struct rest_request *request)
{
    const struct member *member = &request->member;
    request_reply(request, 200,
                  json_pack("{s:o, s:s, s:s}", "id", id_json(ID_STAFF, member->id), "name",
                            member->name, "role", role_name(member->role)));
}

static void on_log(struct rest_request *request, const PGresult *rows)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        struct log_entry entry = staff_read_log(rows, row);
        json_array_append_new(items, json_pack("{s:o, s:s, s:s, s:s, s:s?, s:s}", "id",
                                               id_json(ID_STAFF_ACTION, entry.id), "at", entry.at,
                                               "actor", entry.actor, "action", entry.action,
                                               "subject", entry.subject, "reason", entry.reason));
    }
    request_reply(request, 200, pagination_json(items, PQntuples(rows), request->page_size));
}

void get_staff_log(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_STAFF_ACTION, &page)) {
        staff_log(request_read(request, on_log), page.before, page.size + 1);
    }
}

void get_staff_player(struct rest_request *request)
{
    responsible_gaming_account(request_show(request), request->path_id);
}

void post_staff_verification(struct rest_request *request)
{
    bool verified = false;
    if (!staff_action_read_switch(request, "verified", &verified)) {
        return;
    }
    struct verification verification = {.player_id = request->path_id};
    struct problem problem;
    if (!verified || input_verification(request->body, &verification, &problem)) {
        staff_verify(staff_action_of(request), &verification);
    } else {
        request_fail(request, problem);
    }
}

void post_staff_suspension(struct rest_request *request)
{
    bool suspended = false;
    if (staff_action_read_switch(request, "suspended", &suspended)) {
        staff_suspend(staff_action_of(request), request->path_id, suspended);
    }
}

void post_staff_staking(struct rest_request *request)
{
    bool paused = false;
    if (staff_action_read_switch(request, "paused", &paused)) {
        staff_pause_staking(staff_action_of(request), paused);
    }
}
