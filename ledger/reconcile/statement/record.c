#include "ledger/reconcile/statement/record.h"

#include <errno.h>
#include <string.h>

#include "ledger/reconcile/statement/cell_text.h"

enum {
    TOO_LONG = -2,
    UNCLOSED = -3,
};

static bool append(struct record *record, int32_t point)
{
    if (record->used_bytes + TEXT_POINT_BYTES >= RECORD_BYTES) {
        return false;
    }
    record->used_bytes += text_put(record->text + record->used_bytes, point);
    return true;
}

/* Returns what follows the closing quote. */
static int32_t read_quoted(struct record *record, struct source *source)
{
    for (int32_t point; (point = source_next(source)) != SOURCE_END;) {
        if (point == '"' && (point = source_next(source)) != '"') {
            return point;
        }
        if (!append(record, point)) {
            break;
        }
    }
    return UNCLOSED;
}

/* Returns what ended the cell. A quote that does not open it is an ordinary character. */
static int32_t read_cell(struct record *record, struct source *source, char separator)
{
    char *cell = record->text + record->used_bytes;
    int32_t point = source_next(source);
    while (point != separator && (point == ' ' || point == '\t')) {
        point = source_next(source);
    }
    if (point == '"') {
        point = read_quoted(record, source);
    }
    for (; point >= 0 && point != separator && point != '\n'; point = source_next(source)) {
        if (!append(record, point)) {
            return TOO_LONG;
        }
    }
    if (point == UNCLOSED) {
        return UNCLOSED;
    }
    if (!append(record, '\0') || record->count == RECORD_CELLS_MAX) {
        return TOO_LONG;
    }
    cell = text_trim(cell);
    record->cells[record->count++] = cell;
    if (*cell != '\0') {
        record->filled++;
        record->width = record->count;
    }
    return point;
}

enum record_result record_read(struct record *record, struct source *source, char separator,
                               struct fault *fault)
{
    record->line = source->line;
    record->count = record->filled = record->width = 0;
    record->used_bytes = 0;
    int32_t ending = 0;
    do {
        ending = read_cell(record, source, separator);
    } while (ending == separator);

    if (ferror_unlocked(source->file)) {
        fault_set(fault, record->line, "%s", strerror(errno));
    } else if (ending == UNCLOSED) {
        fault_set(fault, record->line, "a quote opens here and does not close");
    } else if (ending == TOO_LONG) {
        fault_set(fault, record->line, "a row may have at most %d bytes and %d cells", RECORD_BYTES,
                  RECORD_CELLS_MAX);
    } else {
        return ending == SOURCE_END && record->filled == 0 ? RECORD_END : RECORD_READ;
    }
    return RECORD_FAULT;
}

const char *record_cell(const struct record *record, int column)
{
    return column >= 0 && column < record->count ? record->cells[column] : "";
}
