/* A file's bytes as rows of cells. */
#include <csv.h>
#include <iconv.h>
#include <utf8proc.h>

#include "engine/base/text.h"
#include "ledger/statement/reader.h"

char *sheet_decode(struct reader *r, const char *bytes, size_t size)
{
    const char *encoding = r->options->encoding != NULL ? r->options->encoding : "UTF-8";
    size_t room = size * sizeof(int32_t);
    char *text = memory_zeroed(room + 1, 1);
    /* To iconv, "" is the locale's encoding, and "//IGNORE" drops what it cannot read. */
    iconv_t converter =
        iconv_open("UTF-8", *encoding && !strchr(encoding, '/') ? encoding : "none");
    if ((intptr_t)converter == -1) {
        FAIL(r, "--encoding %s is unknown; `iconv -l` lists the names", QUOTE(encoding));
        return text;
    }
    char *end = text;
    (void)iconv(converter, &(char *){(char *)bytes}, &size, &end, &room);
    (void)iconv_close(converter);
    size_t valid = text_valid_bytes(text, strlen(text));
    if (size > 0 || text + valid < end) {
        r->line = 1;
        for (size_t i = 0; i < valid; i++) {
            r->line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
        }
        FAIL(r,
             "this is not text in %s, or holds a NUL; name the file's encoding with --encoding, "
             "such as windows-1252 or utf-16, or save a workbook as CSV",
             QUOTE(encoding));
    }
    return text;
}

struct splitting {
    char *end;
    struct sheet_row row;
    uint32_t columns;
    bool in_row;
};

/* Trims it, makes its spaces plain, and takes off the ="..." or ' that marks it as text. */
static void take_cell(void *data, size_t size, void *context)
{
    struct splitting *s = context;
    const char *start = size > 0 ? data : "";
    if (size >= 3 && text_starts_with(start, "=\"") && start[size - 1] == '"') {
        ((char *)data)[size - 1] = '\0';
        start += 2;
    }
    char *first = s->end;
    char *out = first;
    for (const char *at = start + (*start == '\''); *at != '\0';) {
        int32_t c = (unsigned char)*at;
        size_t bytes = c < 0x80 ? 1 : text_decode(at, &c);
        utf8proc_category_t category = c < 0x80 ? UTF8PROC_CATEGORY_LO : utf8proc_category(c);
        bool blank =
            c <= ' ' || category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_CF;
        if (!blank || out > first) {
            out = category == UTF8PROC_CATEGORY_ZS ? stpcpy(out, " ") : mempcpy(out, at, bytes);
        }
        s->end = blank ? s->end : out;
        at += bytes;
    }
    s->columns++;
    s->row.width = s->end > first ? s->columns : s->row.width;
    *s->end++ = '\0';
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((struct splitting *)context)->in_row = false;
}

void sheet_split(struct reader *r, const char *text, char separator, size_t rows_max)
{
    struct sheet *sheet = &r->sheet;
    sheet->cells = memory_resize(sheet->cells, strlen(text) + 2, 1);
    sheet->count = 0;
    struct splitting s = {.end = sheet->cells};
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    size_t capacity = 0;
    bool ok = true;
    for (uint32_t line = 1; ok && *text != '\0' && sheet->count < rows_max; line++) {
        /* A stray quote is harmless within a line. Across lines it would swallow rows. */
        csv_set_opts(&parser, CSV_APPEND_NULL | CSV_REPALL_NL | (s.in_row ? CSV_STRICT : 0));
        s = s.in_row ? s : (struct splitting){s.end, {s.end, line, 0}, 0, true};
        size_t length = strcspn(text, "\r\n");
        ok = csv_parse(&parser, text, length, take_cell, end_row, &s) == length &&
             csv_parse(&parser, "\n", 1, take_cell, end_row, &s) == 1 && s.row.width <= COLUMNS_MAX;
        text += length + (text_starts_with(text + length, "\r\n") ? 2 : text[length] != '\0');
        if (sheet->count == capacity) {
            sheet->rows = memory_resize(sheet->rows, capacity = 2 * capacity + 1, sizeof s.row);
        }
        sheet->rows[sheet->count] = s.row;
        sheet->count += ok && !s.in_row && s.row.width > 0;
    }
    csv_free(&parser);
    r->line = s.row.line;
    if (s.in_row) {
        FAIL(r, "a quote opens here and does not close at the end of a cell");
    } else if (!ok) {
        FAIL(r, "there are more than %d columns", COLUMNS_MAX);
    }
}

void sheet_select(struct reader *r, size_t row)
{
    const char *cell = r->sheet.rows[row].first;
    r->line = r->sheet.rows[row].line;
    r->cells.width = (int)r->sheet.rows[row].width;
    r->cells.filled = 0;
    for (int i = 0; i < r->cells.width; i++, cell += strlen(cell) + 1) {
        r->cells.at[i] = cell;
        r->cells.filled += *cell != '\0';
    }
}
