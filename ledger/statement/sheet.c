#include "ledger/statement/sheet.h"

#include <csv.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "engine/base/memory.h"
#include "engine/base/text.h"

char *sheet_decode(const char *bytes, size_t size, const char *encoding,
                   struct statement_error *error)
{
    encoding = encoding != NULL ? encoding : "UTF-8";
    /* To iconv, "" is the locale's encoding, and "//IGNORE" drops what it cannot read. */
    iconv_t converter =
        iconv_open("UTF-8", *encoding == '\0' || strchr(encoding, '/') ? "?unknown" : encoding);
    if ((intptr_t)converter == -1) {
        statement_fail(error, 0, "--encoding %s is unknown; `iconv -l` lists the names",
                       STATEMENT_QUOTE(encoding));
        return NULL;
    }
    size_t room = size * sizeof(int32_t);
    char *text = memory_allocate(room + 1);
    char *in = (char *)bytes;
    char *end = text;
    (void)iconv(converter, &in, &size, &end, &room);
    (void)iconv_close(converter);
    *end = '\0';
    size_t valid = text_valid_bytes(text, strlen(text));
    if (size == 0 && text + valid == end) {
        return text;
    }
    uint32_t line = 1;
    for (size_t i = 0; i < valid; i++) {
        line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    }
    statement_fail(error, line,
                   "this is not text in %s; name the file's encoding with --encoding, such as "
                   "windows-1252 or utf-16, or save a workbook as CSV",
                   STATEMENT_QUOTE(encoding));
    free(text);
    return NULL;
}

struct splitting {
    struct sheet *sheet;
    size_t capacity;
    char *end;
    struct sheet_row row;
    uint32_t columns;
    bool row_ended;
};

static bool is_blank(int32_t character)
{
    utf8proc_category_t category = utf8proc_category(character);
    return character <= ' ' || category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_CF;
}

static void take_cell(void *data, size_t size, void *context)
{
    struct splitting *s = context;
    const char *start = size > 0 ? data : "";
    if (size >= 3 && text_starts_with(start, "=\"") && start[size - 1] == '"') {
        ((char *)data)[size - 1] = '\0';
        start += 2;
    }
    start += *start == '\'';
    const char *end = start;
    for (const char *at = start; *at != '\0';) {
        int32_t character = (unsigned char)*at;
        bool leading = at == start;
        at += character < 0x80 ? 1 : text_decode(at, &character);
        if ((character > ' ' && character < 0x80) || !is_blank(character)) {
            end = at;
        } else if (leading) {
            start = end = at;
        }
    }
    s->end = mempcpy(s->end, start, (size_t)(end - start));
    *s->end++ = '\0';
    s->columns++;
    s->row.width = end > start ? s->columns : s->row.width;
}

static void take_row(int terminator, void *context)
{
    (void)terminator;
    struct splitting *s = context;
    if (s->sheet->count == s->capacity) {
        s->capacity = 2 * s->capacity + 1;
        s->sheet->rows = memory_resize(s->sheet->rows, s->capacity, sizeof s->row);
    }
    s->sheet->rows[s->sheet->count] = s->row;
    s->sheet->count += s->row.width > 0 && s->row.width <= SHEET_COLUMNS_MAX;
    s->row_ended = true;
}

bool sheet_split(struct sheet *sheet, const char *text, char separator, size_t rows_max,
                 struct statement_error *error)
{
    *sheet = (struct sheet){.cells = memory_allocate(strlen(text) + 2)};
    struct splitting s = {.sheet = sheet, .end = sheet->cells, .row_ended = true};
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    bool ok = true;
    for (uint32_t line = 1;
         ok && *text != '\0' && sheet->count < rows_max && s.row.width <= SHEET_COLUMNS_MAX;
         line++) {
        /* A stray quote is harmless within a line. Across lines it would swallow rows. */
        csv_set_opts(&parser, CSV_APPEND_NULL | CSV_REPALL_NL | (s.row_ended ? 0 : CSV_STRICT));
        if (s.row_ended) {
            s.row = (struct sheet_row){.first = s.end, .line = line};
            s.columns = 0;
            s.row_ended = false;
        }
        size_t length = strcspn(text, "\r\n");
        ok = csv_parse(&parser, text, length, take_cell, take_row, &s) == length &&
             csv_parse(&parser, "\n", 1, take_cell, take_row, &s) == 1;
        text += length + (text_starts_with(text + length, "\r\n") ? 2 : text[length] != '\0');
    }
    csv_free(&parser);
    if (!ok || !s.row_ended) {
        return statement_fail(error, s.row.line,
                              "a quote opens here and does not close at the end of a cell");
    }
    return s.row.width <= SHEET_COLUMNS_MAX ||
           statement_fail(error, s.row.line, "there are more than %d columns", SHEET_COLUMNS_MAX);
}

void sheet_free(struct sheet *sheet)
{
    free(sheet->cells);
    free(sheet->rows);
}

void sheet_cells(const struct sheet *sheet, size_t row, struct cells *cells)
{
    const char *cell = sheet->rows[row].first;
    cells->line = sheet->rows[row].line;
    cells->width = (int)sheet->rows[row].width;
    cells->filled = 0;
    for (int i = 0; i < cells->width; i++, cell += strlen(cell) + 1) {
        cells->at[i] = cell;
        if (*cell != '\0' && cells->filled++ == 0) {
            cells->first_filled = cell;
        }
    }
}
