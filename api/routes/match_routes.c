#include <string.h>

#include "api/json/ids.h"
#include "api/json/views.h"
#include "api/rest/pagination.h"
#include "api/routes/handlers.h"
#include "api/routes/stored_matches.h"
#include "api/state.h"
#include "ledger/books/wallet.h"
#include "lobby/store/catalog.h"
#include "lobby/store/decode.h"

static void show_lobbies(struct rest_request *request, const struct stored_match *lobbies,
                         int count)
{
    json_t *items = json_array();
    for (int i = 0; i < count; i++) {
        if (lobbies[i].view != NULL) {
            json_array_append(items, lobbies[i].view);
        }
    }
    request_reply(request, 200, pagination_json(items, count, request->page_size));
}

static void on_lobbies(struct rest_request *request, const PGresult *rows)
{
    stored_matches_replay(request, rows, show_lobbies);
}

void get_lobbies(struct rest_request *request)
{
    struct pagination page;
    if (pagination_read(request, ID_MATCH, &page)) {
        catalog_open_lobbies(request_read(request, on_lobbies), page.before, page.size + 1);
    }
}

void get_matches(struct rest_request *request)
{
    static const char *const STATUSES[] = {"playing"};
    struct pagination page;
    if (pagination_read_status(request, STATUSES, 1, "playing") >= 0 &&
        pagination_read(request, ID_MATCH, &page)) {
        catalog_on_show(pagination_show(request), page.before, page.size + 1);
    }
}

static bool is_seated(const struct rest_request *request, const struct roster *roster)
{
    return roster_seat_of(roster, request->caller.player.id) != SEAT_NONE;
}

static void show_match(struct rest_request *request, const struct stored_match *stored, int count)
{
    (void)count;
    struct problem problem;
    if (stored_match_can_show(request, stored, &problem)) {
        request_reply(request, 200, json_incref(stored->view));
    } else {
        request_fail(request, problem);
    }
}

static void on_match(struct rest_request *request, const PGresult *rows)
{
    stored_matches_replay(request, rows, show_match);
}

void get_match(struct rest_request *request)
{
    catalog_find(request_read(request, on_match), request->path_id);
}

static json_t *view_account(const char *kind, int64_t id)
{
    char text[ID_TEXT_SIZE];
    if (id == 0) {
        return json_sprintf("revenue:%s", kind);
    }
    enum id_kind id_kind = strcmp(kind, "wallet") == 0 ? ID_PLAYER : ID_MATCH;
    return json_sprintf("%s:%s", kind, id_format(id_kind, id, text));
}

static void on_ledger_lines(struct rest_request *request, const PGresult *rows)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        struct pot_line line = pot_read_line(rows, row);
        json_array_append_new(
            items, json_pack("{s:o, s:s, s:o, s:o, s:I, s:s}", "transaction_id",
                             id_json(ID_TRANSACTION, line.transaction_id), "kind", line.kind,
                             "debit", view_account(line.debit_kind, line.debit_id), "credit",
                             view_account(line.credit_kind, line.credit_id), "amount",
                             (json_int_t)line.amount, "posted_at", line.posted_at));
    }
    request_reply(request, 200, pagination_json(items, PQntuples(rows), PAGE_SIZE_MAX));
}

static void on_match_for_ledger(struct rest_request *request, const PGresult *rows)
{
    struct match_record record = catalog_read(rows, 0);
    struct problem problem;
    if (!view_can_show(&record, &problem)) {
        request_fail(request, problem);
    } else if (!is_seated(request, &record.roster)) {
        bool visible = match_is_open_to(request, &record.roster);
        request_fail(request, problem_of_refusal(visible ? REFUSAL_NOT_SEATED : REFUSAL_NOT_FOUND));
    } else {
        pot_lines(request_read(request, on_ledger_lines), request->path_id);
    }
    record_free(&record);
}

void get_match_ledger(struct rest_request *request)
{
    catalog_find_roster(request_read(request, on_match_for_ledger), request->path_id);
}
