/* The files of api/web, which are built into the program: the players' page at /, and the staff's
 * at /staff/. They hold no data, so anyone may fetch them. */
#pragma once

#include <stdbool.h>

#include "api/rest/reply.h"

/* False, with nothing sent, if the path is not one of theirs. */
bool static_files_serve(struct asker *asker, const struct http_request *request);
