#include "api/rest/pagination.h"

#include "engine/base/names.h"
#include "ledger/money/amount.h"

bool page_read_size(struct exchange *exchange)
{
    char text[QUERY_VALUE_SIZE];
    int64_t size = PAGE_SIZE_DEFAULT;
    if (exchange_query(exchange, "limit", text) != HTTP_QUERY_ABSENT &&
        (!amount_parse(text, &size) || size < 1 || size > PAGE_SIZE_MAX)) {
        struct problem problem;
        problem_set(&problem, PROBLEM_BAD_FIELD, "limit must be from 1 to %d.", PAGE_SIZE_MAX);
        exchange_fail(exchange, problem);
        return false;
    }
    exchange->page_size = (int)size;
    return true;
}

/* An empty cursor is the first page, as a client's loop may well send it. */
bool page_is_first(const struct exchange *exchange, char cursor[QUERY_VALUE_SIZE])
{
    return exchange_query(exchange, "cursor", cursor) != HTTP_QUERY_MALFORMED && cursor[0] == '\0';
}

bool page_read(struct exchange *exchange, enum id_kind kind, struct page *page)
{
    char text[QUERY_VALUE_SIZE];
    if (!page_read_size(exchange)) {
        return false;
    }
    bool first = page_is_first(exchange, text);
    *page = (struct page){first ? INT64_MAX : id_parse(kind, text), exchange->page_size};
    if (page->before == 0) {
        exchange_fail(exchange, problem_of(PROBLEM_BAD_CURSOR));
        return false;
    }
    return true;
}

int page_read_status(struct exchange *exchange, const char *const *names, size_t count,
                     const char *allowed)
{
    char text[QUERY_VALUE_SIZE];
    int found = exchange_query(exchange, "status", text) == HTTP_QUERY_ABSENT
                    ? 0
                    : names_find(names, count, text);
    if (found < 0) {
        struct problem problem;
        problem_set(&problem, PROBLEM_BAD_FIELD, "status must be %s.", allowed);
        exchange_fail(exchange, problem);
    }
    return found;
}

bool page_read_player(struct exchange *exchange, int64_t *player_id)
{
    char text[QUERY_VALUE_SIZE];
    if (exchange_query(exchange, "player_id", text) == HTTP_QUERY_ABSENT) {
        return true;
    }
    *player_id = id_parse(ID_PLAYER, text);
    if (*player_id == 0) {
        struct problem problem;
        problem_set(&problem, PROBLEM_BAD_FIELD, "player_id must be a player's id.");
        exchange_fail(exchange, problem);
    }
    return *player_id != 0;
}

json_t *page_json(json_t *items, int rows, int size)
{
    json_t *next = json_null();
    if (rows > size && json_array_size(items) > 0) {
        json_array_remove(items, (size_t)size);
        next = json_object_get(json_array_get(items, json_array_size(items) - 1), "id");
    }
    return json_pack("{s:o, s:O}", "items", items, "next", next);
}

void page_reply(struct exchange *exchange, const PGresult *rows)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        json_array_append_new(items, json_loads(pg_text(rows, row, 0), 0, NULL));
    }
    exchange_reply(exchange, 200, page_json(items, PQntuples(rows), exchange->page_size));
}

struct pg_call page_show(struct exchange *exchange)
{
    return exchange_read(exchange, page_reply);
}
