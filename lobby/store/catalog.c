#include "lobby/store/catalog.h"

#include <stdlib.h>

#include "lobby/store/decode.h"
#include "lobby/store/encode.h"

void catalog_find(struct pg_call call, int64_t match_id)
{
    PG_SEND(call, "select * from load_matches(array[$1::bigint])", PG_INT(match_id));
}

void catalog_find_each(struct pg_call call, const int64_t *ids, size_t count)
{
    char *id_array = encode_ids(ids, count);
    PG_SEND(call, "select * from load_matches($1)", id_array);
    free(id_array);
}

void catalog_find_roster(struct pg_call call, int64_t match_id)
{
    PG_SEND(call, "select roster_record($1), await_standby()", PG_INT(match_id));
}

void catalog_open_lobbies(struct pg_call call, int64_t before, int most)
{
    PG_SEND(call,
            "select * from load_matches(array(select id from matches "
            "where status = 'open' and code is null and id < $1 order by id desc limit $2))",
            PG_INT(before), PG_INT(most));
}

struct match_record catalog_read(const PGresult *rows, int row)
{
    return record_decode(pg_text(rows, row, 0));
}

void catalog_news(struct pg_call call, const int64_t *ids, const int64_t *seqs, size_t count,
                  int most)
{
    char *id_array = encode_ids(ids, count);
    char *seq_array = encode_ids(seqs, count);
    PG_SEND(call, "select * from read_new_events($1, $2, $3)", id_array, seq_array, PG_INT(most));
    free(id_array);
    free(seq_array);
}

struct match_news catalog_read_news(const PGresult *rows, int row)
{
    return (struct match_news){pg_int(rows, row, 0), pg_text(rows, row, 1)};
}
