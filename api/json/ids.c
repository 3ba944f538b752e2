#include "api/json/ids.h"

#include "ledger/money/amount.h"

json_t *id_json(enum id_kind kind, int64_t id)
{
    return id != 0 ? json_string_nocheck(ID_TEXT(kind, id)) : json_null();
}

int64_t id_parse(enum id_kind kind, const char *text)
{
    int64_t id = 0;
    bool ok =
        text[0] == (char)kind && text[1] == '_' && text[2] != '0' && amount_parse(text + 2, &id);
    return ok ? id : 0;
}
