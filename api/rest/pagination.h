/* Lists, newest first. A cursor is the id of the last item of the page before, so items that come
 * or go meanwhile never shift a page. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>

#include "api/json/ids.h"
#include "api/rest/request.h"

enum {
    PAGE_SIZE_DEFAULT = 50,
    PAGE_SIZE_MAX = 100,
};

/* Ask the database for one row more than `size`, to learn whether another page follows. */
struct pagination {
    int64_t before;
    int size;
};

/* Reads ?cursor= and ?limit=. If either is wrong, replies and returns false. */
bool pagination_read(struct rest_request *request, enum id_kind kind, struct pagination *page);

/* The halves of pagination_read, for a list whose cursor is no id. The size goes to `page_size`. */
bool pagination_read_size(struct rest_request *request);
bool pagination_is_first(const struct rest_request *request, char cursor[QUERY_VALUE_SIZE]);

/* Which of `names` ?status= gives, where the first stands for none. For another, replies and
 * returns -1. */
int pagination_read_status(struct rest_request *request, const char *const *names, size_t count,
                           const char *allowed);

/* Reads ?player_id=, if it is there. If it is wrong, replies and returns false. */
bool pagination_read_player(struct rest_request *request, int64_t *player_id);

/* {items, next}. Takes `items`, whose entries each have an "id", and cuts it to `size`. `rows` is
 * how many the database gave, so that one that cannot be shown does not end the list. */
json_t *pagination_json(json_t *items, int rows, int size);

/* For a statement that gives each item as a row of JSON. The request replies with the page. */
struct pg_call pagination_show(struct rest_request *request);
void pagination_reply(struct rest_request *request, const PGresult *rows);
