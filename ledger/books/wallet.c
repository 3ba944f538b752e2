#include "ledger/books/wallet.h"

void wallet_find(struct pg_call call, int64_t wallet_id)
{
    PG_SEND(call, "select available, in_play, owed, await_standby() from balances where id = $1",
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
