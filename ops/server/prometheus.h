/* Writes Prometheus's text format. Names, help and label values are our own plain words. */
#pragma once

#include <stdint.h>

#include "api/net/buffer.h"
#include "lobby/runtime/histogram.h"

/* How many of a value's units make its base unit. */
enum metric_scale {
    AS_COUNTED = 1,
    MS_AS_SECONDS = 1000,
};

/* Starts zeroed, but for `text`. */
struct prometheus {
    struct buffer *text;
    const char *name; /* of the family that is being written */
    enum metric_scale scale;
};

/* Each begins a family. Values of one named *_seconds or *_seconds_total are given in ms. */
void prometheus_counter(struct prometheus *out, const char *name, const char *help);
void prometheus_gauge(struct prometheus *out, const char *name, const char *help);
void prometheus_histogram(struct prometheus *out, const char *name, const char *help);

/* `labels` is NULL, or from LABEL and LABELS. */
void prometheus_value(struct prometheus *out, const char *labels, int64_t value);
void prometheus_count(struct prometheus *out, const char *labels, uint64_t count);
void prometheus_buckets(struct prometheus *out, const char *labels,
                        const struct histogram *histogram);

enum {
    LABELS_SIZE = 160
};

__attribute__((format(printf, 2, 3))) const char *prometheus_labels(char text[LABELS_SIZE],
                                                                    const char *format, ...);

/* Keys are literals. The text lasts to the end of the enclosing block. */
#define LABEL(key, value) prometheus_labels((char[LABELS_SIZE]){0}, key "=\"%s\"", (value))
#define LABELS(key, value, key2, value2) \
    prometheus_labels((char[LABELS_SIZE]){0}, key "=\"%s\"," key2 "=\"%s\"", (value), (value2))
