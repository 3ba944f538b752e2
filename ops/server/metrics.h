/* What GET /metrics shows. docs/configuration.md lists each metric. */
#pragma once

#include "api/net/buffer.h"

struct node;

void metrics_write(struct node *node, struct buffer *text);
