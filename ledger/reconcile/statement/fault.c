#include "ledger/reconcile/statement/fault.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "ledger/reconcile/statement/cell_text.h"

bool fault_set(struct fault *fault, uint32_t line, const char *format, ...)
{
    int used = line > 0 ? snprintf(fault->text, FAULT_SIZE, "line %" PRIu32 ": ", line) : 0;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(fault->text + used, FAULT_SIZE - (size_t)used, format, values);
    va_end(values);
    return false;
}

const char *fault_quote(char quoted[FAULT_QUOTE_SIZE], const char *value)
{
    const char *last = quoted + FAULT_QUOTE_SIZE - TEXT_POINT_BYTES - sizeof "...\"";
    char *out = stpcpy(quoted, "\"");
    while (*value != '\0' && out <= last) {
        int32_t point = text_take(&value);
        out += text_put(out, text_is_control(point) ? ' ' : point);
    }
    stpcpy(out, *value != '\0' ? "...\"" : "\"");
    return quoted;
}
