#include "ledger/seal/seal_text.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/pg/failure.h"

#define UTF8_MARK "\xef\xbb\xbf"

static char *zeroed(size_t size)
{
    char *memory = calloc(size, 1);
    if (memory == NULL) {
        abort();
    }
    return memory;
}

/* These files begin with ASCII, so a zero byte gives away UTF-16 that has no mark. */
static const char *encoding_of(const char *bytes, size_t length)
{
    if (length < 2) {
        return "UTF-8";
    }
    if (bytes[1] == '\0' || memcmp(bytes, "\xff\xfe", 2) == 0) {
        return "UTF-16LE";
    }
    return bytes[0] == '\0' || memcmp(bytes, "\xfe\xff", 2) == 0 ? "UTF-16BE" : "UTF-8";
}

static char *decode(char *bytes, size_t length)
{
    iconv_t converter = iconv_open("UTF-8", encoding_of(bytes, length));
    if ((intptr_t)converter == -1) {
        return NULL;
    }
    size_t room = 2 * length;
    char *text = zeroed(room + 1);
    char *end = text;
    bool whole = iconv(converter, &bytes, &length, &end, &room) != (size_t)-1;
    iconv_close(converter);
    if (!whole || text + strlen(text) != end) {
        free(text);
        return NULL;
    }
    size_t mark = strlen(UTF8_MARK);
    if (strncmp(text, UTF8_MARK, mark) == 0) {
        memmove(text, text + mark, strlen(text) - mark + 1);
    }
    return text;
}

char *text_load(const char *path, struct pg_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        pg_error_set(error, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    char *bytes = zeroed(TEXT_FILE_MAX_BYTES + 1);
    size_t length = fread(bytes, 1, TEXT_FILE_MAX_BYTES + 1, file);
    char *text = NULL;
    if (ferror(file)) {
        pg_error_set(error, "cannot read %s: %s", path, strerror(errno));
    } else if (length > TEXT_FILE_MAX_BYTES) {
        pg_error_set(error, "%s is over %d bytes long", path, TEXT_FILE_MAX_BYTES);
    } else {
        text = decode(bytes, length);
        pg_error_set(error, "%s is not text in UTF-8 or UTF-16", path);
    }
    (void)fclose(file);
    explicit_bzero(bytes, length);
    free(bytes);
    return text;
}
