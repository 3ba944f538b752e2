/* Lists, newest first. A cursor is the id of the last item of the page before, so items that come
 * or go meanwhile never shift a page. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <jansson.h>

#include "api/json/ids.h"
#include "api/rest/exchange.h"

enum {
    PAGE_SIZE_DEFAULT = 50,
    PAGE_SIZE_MAX = 100,
};

/* Ask the database for one row more than `size`, to learn whether another page follows. */
struct page {
    int64_t before;
    int size;
};

/* Reads ?cursor= and ?limit=. If either is wrong, replies and returns false. */
bool page_read(struct exchange *exchange, enum id_kind kind, struct page *page);

/* The halves of page_read, for a list whose cursor is no id. The size goes to `page_size`. */
bool page_read_size(struct exchange *exchange);
bool page_is_first(const struct exchange *exchange, char cursor[QUERY_VALUE_SIZE]);

/* Which of `names` ?status= gives, where the first stands for none. For another, replies and
 * returns -1. */
int page_read_status(struct exchange *exchange, const char *const *names, size_t count,
                     const char *allowed);

/* Reads ?player_id=, if it is there. If it is wrong, replies and returns false. */
bool page_read_player(struct exchange *exchange, int64_t *player_id);

/* {items, next}. Takes `items`, whose entries each have an "id", and cuts it to `size`. `rows` is
 * how many the database gave, so that one that cannot be shown does not end the list. */
json_t *page_json(json_t *items, int rows, int size);

/* For a statement that gives each item as a row of JSON. The exchange replies with the page. */
struct pg_call page_show(struct exchange *exchange);
void page_reply(struct exchange *exchange, const PGresult *rows);
