/* Reads the body of a provider's event. Beside what we need, providers send whatever they know, so
 * each field is read by itself, and one that we cannot hold spoils no other. */
#pragma once

#include <stddef.h>

#include <jansson.h>

/* The object's fields, and those of the objects directly in it. Whatever lies deeper, is given
 * twice or cannot be read (a NUL, a huge number, half a character) becomes `[]`, which every reader
 * of input.h refuses. NULL unless `text` is one object. */
json_t *event_input_object(const char *text, size_t bytes);
