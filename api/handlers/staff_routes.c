#include "api/handlers/handlers.h"
#include "api/rest/deed.h"
#include "api/rest/page.h"
#include "api/wire/input.h"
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
    responsible_gaming_account(exchange_show(exchange), exchange->path_id);
}

void post_staff_verification(struct exchange *exchange)
{
    bool verified = false;
    if (!deed_read_switch(exchange, "verified", &verified)) {
        return;
    }
    struct verification verification = {.player_id = exchange->path_id};
    struct problem problem;
    if (!verified || input_verification(exchange->body, &verification, &problem)) {
        staff_verify(deed_of(exchange), &verification);
    } else {
        exchange_fail(exchange, problem);
    }
}

void post_staff_suspension(struct exchange *exchange)
{
    bool suspended = false;
    if (deed_read_switch(exchange, "suspended", &suspended)) {
        staff_suspend(deed_of(exchange), exchange->path_id, suspended);
    }
}

void post_staff_staking(struct exchange *exchange)
{
    bool paused = false;
    if (deed_read_switch(exchange, "paused", &paused)) {
        staff_pause_staking(deed_of(exchange), paused);
    }
}
