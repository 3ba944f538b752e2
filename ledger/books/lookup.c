#include "ledger/books/lookup.h"

#include <stdio.h>
#include <string.h>

#include "engine/base/public_id.h"
#include "ledger/money/amount.h"

static const struct chart_entry {
    const char *kind;
    const char *name;
    enum id_kind owner; /* whose id follows the name after a colon, or 0 */
} CHART[] = {
    {"cash", "assets:cash", 0},
    {"bank", "assets:bank", 0},
    {"owed", "assets:owed", ID_PLAYER},
    {"wallet", "liabilities:wallets", ID_PLAYER},
    {"escrow", "liabilities:escrow", ID_MATCH},
    {"suspense", "liabilities:suspense", 0},
    {"withdrawals", "liabilities:withdrawals", 0},
    {"equity", "equity:owners", 0},
    {"play_money", "equity:play_money", 0},
    {"fees", "revenue:fees", 0},
    {"house", "expenses:house", 0},
    {"provider_fees", "expenses:provider_fees", 0},
};

static bool selects(const char *name, const struct chart_entry *entry, int64_t *id)
{
    const char *charted = entry->name;
    size_t length = strlen(charted);
    const char id_start[] = {':', (char)entry->owner, '_'};
    if (entry->owner != 0 && strncmp(name, charted, length) == 0 &&
        strncmp(name + length, id_start, sizeof id_start) == 0) {
        return amount_parse(name + length + sizeof id_start, id) && *id > 0;
    }
    length = strlen(name);
    return strncmp(name, charted, length) == 0 &&
           (charted[length] == '\0' || charted[length] == ':');
}

bool chart_select(const char *name, struct chart_selection *selection)
{
    *selection = (struct chart_selection){0};
    size_t used = 0;
    for (size_t i = 0; i < sizeof CHART / sizeof *CHART; i++) {
        if (selects(name, &CHART[i], &selection->id)) {
            used += (size_t)snprintf(selection->kinds + used, sizeof selection->kinds - used,
                                     "%c%s", used == 0 ? '{' : ',', CHART[i].kind);
        }
    }
    selection->kinds[used] = '}';
    return used > 0;
}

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

void wallet_find(struct pg_call call, int64_t wallet_id)
{
    PG_SEND(call,
            "select available, in_play, owed_by_person(id), await_standby() "
            "from balances where id = $1",
            PG_INT(wallet_id));
}

struct wallet wallet_read(const PGresult *rows)
{
    return (struct wallet){pg_int(rows, 0, 0), pg_int(rows, 0, 1), pg_int(rows, 0, 2)};
}

void wallet_statement(struct pg_call call, int64_t wallet_id, int64_t before, int most)
{
    PG_SEND(call,
            "select id, kind, pot_id, change, balance, rfc3339(posted_at) "
            "from wallet_statement($1, $2, $3)",
            PG_INT(wallet_id), PG_INT(before), PG_INT(most));
}

struct wallet_line wallet_read_statement(const PGresult *rows, int row)
{
    return (struct wallet_line){
        .transaction_id = pg_int(rows, row, 0),
        .kind = pg_text(rows, row, 1),
        .pot_id = pg_int(rows, row, 2),
        .change = pg_int(rows, row, 3),
        .balance = pg_int(rows, row, 4),
        .posted_at = pg_text(rows, row, 5),
    };
}

void pot_lines(struct pg_call call, int64_t pot_id)
{
    PG_SEND(call,
            "select id, kind, debit_kind, debit_id, credit_kind, credit_id, amount, "
            "rfc3339(posted_at), await_standby() "
            "from transactions join transfers on transaction_id = id "
            "where key in ('open:' || $1, 'close:' || $1) order by id, line",
            PG_INT(pot_id));
}

struct pot_line pot_read_line(const PGresult *rows, int row)
{
    return (struct pot_line){
        .transaction_id = pg_int(rows, row, 0),
        .kind = pg_text(rows, row, 1),
        .debit_kind = pg_text(rows, row, 2),
        .debit_id = pg_int(rows, row, 3),
        .credit_kind = pg_text(rows, row, 4),
        .credit_id = pg_int(rows, row, 5),
        .amount = pg_int(rows, row, 6),
        .posted_at = pg_text(rows, row, 7),
    };
}
