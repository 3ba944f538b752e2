#include "api/rest/pagination.h"

#include "engine/base/names.h"
#include "ledger/money/amount.h"

bool pagination_read_size(struct rest_request *request)
{
    char text[QUERY_VALUE_SIZE];
    int64_t size = PAGE_SIZE_DEFAULT;
    if (request_query(request, "limit", text) != HTTP_QUERY_ABSENT &&
        (!amount_parse(text, &size) || size < 1 || size > PAGE_SIZE_MAX)) {
        struct problem problem;
        problem_set(&problem, PROBLEM_BAD_FIELD, "limit must be from 1 to %d.", PAGE_SIZE_MAX);
        request_fail(request, problem);
        return false;
    }
    request->page_size = (int)size;
    return true;
}

/* An empty cursor is the first page, as a client's loop may well send it. */
bool pagination_is_first(const struct rest_request *request, char cursor[QUERY_VALUE_SIZE])
{
    return request_query(request, "cursor", cursor) != HTTP_QUERY_MALFORMED && cursor[0] == '\0';
}

bool pagination_read(struct rest_request *request, enum id_kind kind, struct pagination *page)
{
    char text[QUERY_VALUE_SIZE];
    if (!pagination_read_size(request)) {
        return false;
    }
    bool first = pagination_is_first(request, text);
    *page = (struct pagination){first ? INT64_MAX : id_parse(kind, text), request->page_size};
    if (page->before == 0) {
        request_fail(request, problem_of(PROBLEM_BAD_CURSOR));
        return false;
    }
    return true;
}

int pagination_read_status(struct rest_request *request, const char *const *names, size_t count,
                           const char *allowed)
{
    char text[QUERY_VALUE_SIZE];
    int found = request_query(request, "status", text) == HTTP_QUERY_ABSENT
                    ? 0
                    : names_find(names, count, text);
    if (found < 0) {
        struct problem problem;
        problem_set(&problem, PROBLEM_BAD_FIELD, "status must be %s.", allowed);
        request_fail(request, problem);
    }
    return found;
}

bool pagination_read_player(struct rest_request *request, int64_t *player_id)
{
    char text[QUERY_VALUE_SIZE];
    if (request_query(request, "player_id", text) == HTTP_QUERY_ABSENT) {
        return true;
    }
    *player_id = id_parse(ID_PLAYER, text);
    if (*player_id == 0) {
        struct problem problem;
        problem_set(&problem, PROBLEM_BAD_FIELD, "player_id must be a player's id.");
        request_fail(request, problem);
    }
    return *player_id != 0;
}

json_t *pagination_json(json_t *items, int rows, int size)
{
    json_t *next = json_null();
    if (rows > size && json_array_size(items) > 0) {
        json_array_remove(items, (size_t)size);
        next = json_object_get(json_array_get(items, json_array_size(items) - 1), "id");
    }
    return json_pack("{s:o, s:O}", "items", items, "next", next);
}

void pagination_reply(struct rest_request *request, const PGresult *rows)
{
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        json_array_append_new(items, json_loads(pg_text(rows, row, 0), 0, NULL));
    }
    request_reply(request, 200, pagination_json(items, PQntuples(rows), request->page_size));
}

struct pg_call pagination_show(struct rest_request *request)
{
    return request_read(request, pagination_reply);
}
