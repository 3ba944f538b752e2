#include "api/json/ids.h"

#include <inttypes.h>
#include <stdio.h>

#include "ledger/money/amount.h"

const char *id_format(enum id_kind kind, int64_t id, char text[ID_TEXT_SIZE])
{
    (void)snprintf(text, ID_TEXT_SIZE, "%c_%" PRId64, (char)kind, id);
    return text;
}

json_t *id_json(enum id_kind kind, int64_t id)
{
    char text[ID_TEXT_SIZE];
    return id != 0 ? json_string_nocheck(id_format(kind, id, text)) : json_null();
}

int64_t id_parse(enum id_kind kind, const char *text)
{
    int64_t id = 0;
    bool ok =
        text[0] == (char)kind && text[1] == '_' && text[2] != '0' && amount_parse(text + 2, &id);
    return ok ? id : 0;
}
