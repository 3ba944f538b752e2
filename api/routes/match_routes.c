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

static void show_lobbies(struct exchange *exchange, const struct stored_match *lobbies, int count)
{
    json_t *items = json_array();
    for (int i = 0; i < count; i++) {
        if (lobbies[i].view != NULL) {
            json_array_append(items, lobbies[i].view);
        }
    }
    exchange_reply(exchange, 200, page_json(items, count, exchange->page_size));
}

static void on_lobbies(struct exchange *exchange, const PGresult *rows)
{
    stored_matches_replay(exchange, rows, show_lobbies);
}

void get_lobbies(struct exchange *exchange)
{
    struct page page;
    if (page_read(exchange, ID_MATCH, &page)) {
        catalog_open_lobbies(exchange_read(exchange, on_lobbies), page.before, page.size + 1);
    }
}

void get_matches(struct exchange *exchange)
{
    static const char *const STATUSES[] = {"playing"};
    struct page page;
    if (page_read_status(exchange, STATUSES, 1, "playing") >= 0 &&
        page_read(exchange, ID_MATCH, &page)) {
        catalog_on_show(page_show(exchange), page.before, page.size + 1);
    }
}

static bool is_seated(const struct exchange *exchange, const struct roster *roster)
{
    return roster_seat_of(roster, exchange->caller.player.id) != SEAT_NONE;
}

static void show_match(struct exchange *exchange, const struct stored_match *stored, int count)
{
    (void)count;
    struct problem problem;
    if (stored_match_can_show(exchange, stored, &problem)) {
        exchange_reply(exchange, 200, json_incref(stored->view));
    } else {
        exchange_fail(exchange, problem);
    }
}

static void on_match(struct exchange *exchange, const PGresult *rows)
{
    stored_matches_replay(exchange, rows, show_match);
}

void get_match(struct exchange *exchange)
{
    catalog_find(exchange_read(exchange, on_match), exchange->path_id);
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

static void on_ledger_lines(struct exchange *exchange, const PGresult *rows)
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
    exchange_reply(exchange, 200, page_json(items, PQntuples(rows), PAGE_SIZE_MAX));
}

static void on_match_for_ledger(struct exchange *exchange, const PGresult *rows)
{
    struct match_record record = catalog_read(rows, 0);
    struct problem problem;
    if (!view_can_show(&record, &problem)) {
        exchange_fail(exchange, problem);
    } else if (!is_seated(exchange, &record.roster)) {
        bool visible = view_is_open_to(exchange, &record.roster);
        exchange_fail(exchange,
                      problem_of_refusal(visible ? REFUSAL_NOT_SEATED : REFUSAL_NOT_FOUND));
    } else {
        pot_lines(exchange_read(exchange, on_ledger_lines), exchange->path_id);
    }
    record_free(&record);
}

void get_match_ledger(struct exchange *exchange)
{
    catalog_find_roster(exchange_read(exchange, on_match_for_ledger), exchange->path_id);
}
