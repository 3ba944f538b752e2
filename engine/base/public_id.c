#include "engine/base/public_id.h"

#include <inttypes.h>
#include <stdio.h>

const char *id_format(enum id_kind kind, int64_t id, char text[ID_TEXT_SIZE])
{
    (void)snprintf(text, ID_TEXT_SIZE, "%c_%" PRId64, (char)kind, id);
    return text;
}
