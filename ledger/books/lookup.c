#include "ledger/books/lookup.h"

void lookup_transaction(struct pg_call call, int64_t transaction_id)
{
    PG_SEND(call, "select transaction_json(t) from transactions t where id = $1",
            PG_INT(transaction_id));
}

void lookup_audits(struct pg_call call, int64_t before, int most)
{
    PG_SEND(call, "select audit_json(a) from audits a where id < $1 order by id desc limit $2",
            PG_INT(before), PG_INT(most));
}

bool lookup_write(PGconn *connection, const struct lookup *lookup, FILE *out,
                  struct pg_error *error)
{
    static const char SQL[] =
        "select find_transactions(coalesce($1, enum_range(null::account_kind)), $2, "
        "coalesce(timestamptz 'epoch' + ($3::text || ' ms')::interval, '-infinity'), "
        "coalesce(timestamptz 'epoch' + ($4::text || ' ms')::interval, 'infinity'), $5, $6)";
    const char *params[] = {
        lookup->account.kinds[0] != '\0' ? lookup->account.kinds : NULL,
        lookup->account.id != 0 ? PG_INT(lookup->account.id) : NULL,
        lookup->since_ms != INT64_MIN ? PG_INT(lookup->since_ms) : NULL,
        lookup->before_ms != INT64_MAX ? PG_INT(lookup->before_ms) : NULL,
        lookup->before_id != INT64_MAX ? PG_INT(lookup->before_id) : NULL,
        PG_INT(lookup->page_size),
    };
    PGresult *rows =
        pg_session_query(connection, SQL, params, sizeof params / sizeof *params, error);
    if (rows == NULL) {
        return false;
    }
    bool written = fputs(pg_text(rows, 0, 0), out) >= 0 && fflush(out) == 0;
    PQclear(rows);
    if (!written) {
        (void)snprintf(error->text, sizeof error->text, "the page could not be written");
    }
    return written;
}
