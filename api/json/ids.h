/* Public ids in JSON and in requests. */
#pragma once

#include <stdint.h>

#include <jansson.h>

#include "engine/base/public_id.h"

/* JSON null for 0. */
json_t *id_json(enum id_kind kind, int64_t id);

/* 0 unless `text` is exactly what id_format gives for an id of this kind. */
int64_t id_parse(enum id_kind kind, const char *text);
