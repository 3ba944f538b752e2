#include "lobby/puzzles/stock.h"

#include <assert.h>
#include <stdlib.h>

#include "lobby/puzzles/codec.h"

enum {
    DAILY_GRADE_MIN = 3
};

bool stock_is_full(const struct stock_lack *lack)
{
    for (int shelf = 0; shelf < SHELVES; shelf++) {
        if (lack->shelves[shelf] > 0) {
            return false;
        }
    }
    return true;
}

int stock_place(struct stock_lack *lack, int grade)
{
    int shelf = grade >= DAILY_GRADE_MIN && lack->shelves[SHELF_DAILY] > 0 ? SHELF_DAILY : grade;
    if (lack->shelves[shelf] == 0) {
        return SHELF_NONE;
    }
    lack->shelves[shelf]--;
    return shelf;
}

void stock_add(struct pg_call call, const struct stock_item *items, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(list, json_pack("{s:i, s:o}", "shelf", items[i].shelf, "puzzle",
                                              puzzle_encode(&items[i].puzzle)));
    }
    char *text = json_dumps(list, JSON_COMPACT);
    assert(text != NULL);
    json_decref(list);
    PG_SEND(call, "select * from stock_puzzles($1)", text);
    free(text);
}

struct stock_lack stock_read_lack(const PGresult *rows)
{
    struct stock_lack lack = {0};
    for (int row = 0; row < PQntuples(rows); row++) {
        int64_t shelf = pg_int(rows, row, 0);
        if (shelf < SHELVES) {
            lack.shelves[shelf] = (int)pg_int(rows, row, 1);
        }
    }
    return lack;
}
