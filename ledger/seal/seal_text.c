#include "ledger/seal/seal_text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/base/text.h"
#include "ledger/pg/failure.h"

char *text_load(const char *path, struct pg_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        pg_error_set(error, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    char *bytes = memory_zeroed(1, TEXT_FILE_MAX_BYTES + 1);
    size_t length = fread(bytes, 1, TEXT_FILE_MAX_BYTES + 1, file);
    char *text = NULL;
    if (ferror(file)) {
        pg_error_set(error, "cannot read %s: %s", path, strerror(errno));
    } else if (length > TEXT_FILE_MAX_BYTES) {
        pg_error_set(error, "%s is over %d bytes long", path, TEXT_FILE_MAX_BYTES);
    } else if (strlen(bytes) != length || !text_is_utf8(bytes, length)) {
        pg_error_set(error, "%s is not UTF-8 text; save it as UTF-8", path);
    } else {
        text = memory_copy_text(text_skip_byte_order_mark(bytes));
    }
    (void)fclose(file);
    explicit_bzero(bytes, length);
    free(bytes);
    return text;
}
