#include "ledger/reconcile/statement/source.h"

#include <errno.h>
#include <string.h>

#include "ledger/reconcile/statement/cell_text.h"

enum {
    SAMPLE_BYTES = 4096,
    /* Text has hardly any control characters; random bytes have one in ten. */
    BINARY_ONE_IN = 16,
    BROKEN = -2,
};

static const struct {
    const char *start;
    const char *what;
} SIGNATURES[] = {
    {"PK\x03\x04", "a workbook (.xlsx, .ods) or a ZIP archive"},
    {"\xD0\xCF\x11\xE0", "an Excel workbook (.xls)"},
    {"%PDF-", "a PDF document"},
    {"\x1F\x8B", "a gzip archive"},
    {"<?xml", "an XML document"},
    {"<!DOCTYPE", "a web page"},
    {"<html", "a web page"},
};

/* 0x80 to 0x9F. The other bytes are their own code points. */
static const uint16_t WINDOWS_1252[] = {
    0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178,
};

static bool is_surrogate(int32_t point)
{
    return point >= 0xD800 && point <= 0xDFFF;
}

static int32_t read_utf8(FILE *file)
{
    static const int32_t LEAST[] = {0, 0x80, 0x800, 0x10000};
    int lead = getc_unlocked(file);
    if (lead < 0x80) {
        return lead == EOF ? SOURCE_END : lead;
    }
    if (lead < 0xC2 || lead > 0xF4) {
        return BROKEN;
    }
    int more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    int32_t point = lead & (0x3F >> more);
    for (int i = 0; i < more; i++) {
        int next = getc_unlocked(file);
        if ((next & 0xC0) != 0x80) {
            (void)ungetc(next, file);
            return BROKEN;
        }
        point = point << 6 | (next & 0x3F);
    }
    return point < LEAST[more] || point > 0x10FFFF || is_surrogate(point) ? BROKEN : point;
}

static int32_t read_unit(const struct source *source)
{
    int first = getc_unlocked(source->file);
    int second = getc_unlocked(source->file);
    if (second == EOF) {
        return SOURCE_END;
    }
    return source->encoding == ENCODING_UTF16_LE ? second << 8 | first : first << 8 | second;
}

static int32_t read_utf16(const struct source *source)
{
    int32_t high = read_unit(source);
    if (!is_surrogate(high)) {
        return high;
    }
    int32_t low = high < 0xDC00 ? read_unit(source) : SOURCE_END;
    if (low >= 0xDC00 && low <= 0xDFFF) {
        return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
    }
    if (low != SOURCE_END) {
        (void)fseek(source->file, -2, SEEK_CUR);
    }
    return BROKEN;
}

static int32_t read_point(const struct source *source)
{
    if (source->encoding == ENCODING_UTF8) {
        return read_utf8(source->file);
    }
    if (source->encoding != ENCODING_WINDOWS_1252) {
        return read_utf16(source);
    }
    int byte = getc_unlocked(source->file);
    return byte == EOF                   ? SOURCE_END
           : byte >= 0x80 && byte < 0xA0 ? WINDOWS_1252[byte - 0x80]
                                         : byte;
}

int32_t source_next(struct source *source)
{
    int32_t point = read_point(source);
    if (point == '\n' && source->after_cr) {
        point = read_point(source);
    }
    source->after_cr = point == '\r';
    if (point == '\r' || point == '\n') {
        source->line += source->line < UINT32_MAX;
        return '\n';
    }
    return point == BROKEN ? TEXT_REPLACEMENT : point == 0 ? ' ' : point;
}

void source_rewind(struct source *source)
{
    (void)fseek(source->file, source->start, SEEK_SET);
    source->line = 1;
    source->after_cr = false;
}

static bool starts_with(const char *sample, const char *start)
{
    return strncmp(sample, start, strlen(start)) == 0;
}

static bool is_utf8(struct source *source)
{
    source_rewind(source);
    int32_t point = 0;
    while (point >= 0) {
        point = read_utf8(source->file);
    }
    return point == SOURCE_END;
}

static void find_encoding(struct source *source, const char *sample, size_t bytes)
{
    /* Without a mark, UTF-16 shows in the zero half of each digit and separator. */
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < bytes; i++) {
        zeros[i % 2] += sample[i] == '\0';
    }
    if (starts_with(sample, "\xEF\xBB\xBF")) {
        source->start = 3;
    } else if (starts_with(sample, "\xFF\xFE") || starts_with(sample, "\xFE\xFF")) {
        source->start = 2;
        source->encoding = sample[0] == '\xFF' ? ENCODING_UTF16_LE : ENCODING_UTF16_BE;
    } else if (zeros[1] > bytes / 4 && zeros[0] < bytes / 16) {
        source->encoding = ENCODING_UTF16_LE;
    } else if (zeros[0] > bytes / 4 && zeros[1] < bytes / 16) {
        source->encoding = ENCODING_UTF16_BE;
    } else if (!is_utf8(source)) {
        source->encoding = ENCODING_WINDOWS_1252;
    }
}

static bool is_binary(struct source *source)
{
    source_rewind(source);
    int count = 0;
    int controls = 0;
    for (int32_t point; count < SAMPLE_BYTES && (point = read_point(source)) != SOURCE_END;) {
        count++;
        controls += point < ' ' && point != '\t' && point != '\n' && point != '\r';
    }
    return controls > count / BINARY_ONE_IN;
}

bool source_open(struct source *source, FILE *file, struct fault *fault)
{
    *source = (struct source){.file = file};
    char sample[SAMPLE_BYTES + 1] = {0};
    source_rewind(source);
    size_t bytes = fread(sample, 1, SAMPLE_BYTES, file);
    if (bytes == 0) {
        return fault_set(fault, 0, "%s", ferror(file) ? strerror(errno) : "the file is empty");
    }
    for (size_t i = 0; i < sizeof SIGNATURES / sizeof *SIGNATURES; i++) {
        if (starts_with(sample, SIGNATURES[i].start)) {
            return fault_set(fault, 0, "this is %s, not CSV text; save the statement as CSV",
                             SIGNATURES[i].what);
        }
    }
    find_encoding(source, sample, bytes);
    if (is_binary(source)) {
        return fault_set(fault, 0,
                         "this is binary data, not CSV text in UTF-8, UTF-16 or Windows-1252; "
                         "save the statement as CSV");
    }
    source_rewind(source);
    return true;
}

const char *encoding_name(enum encoding encoding)
{
    static const char *const NAMES[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "Windows-1252"};
    return NAMES[encoding];
}
