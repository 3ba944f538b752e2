#include "ledger/statement/statement_error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "engine/base/text.h"

bool statement_fail(struct statement_error *error, uint32_t line, const char *format, ...)
{
    int used = line > 0 ? snprintf(error->text, sizeof error->text, "line %" PRIu32 ": ", line) : 0;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(error->text + used, sizeof error->text - (size_t)used, format, values);
    va_end(values);
    return false;
}

const char *statement_quote(char quoted[STATEMENT_QUOTE_SIZE], const char *value)
{
    char *out = stpcpy(quoted, "\"");
    while (*value != '\0' && out + sizeof "1234...\"" <= quoted + STATEMENT_QUOTE_SIZE) {
        int32_t character = 0;
        size_t bytes = text_decode(value, &character);
        bool unsafe = text_is_unsafe(character) || character == TEXT_REPLACEMENT_CHARACTER;
        out = unsafe ? stpcpy(out, " ") : mempcpy(out, value, bytes);
        value += bytes;
    }
    stpcpy(out, *value != '\0' ? "...\"" : "\"");
    return quoted;
}
