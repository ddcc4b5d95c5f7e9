/* What changed between two scenes, as a viewer would see it. */
#pragma once

#include "formats/document.h"
#include "op/op.h"

typedef struct sn_tolerance {
    double metres, degrees;
} sn_tolerance;

/* Adds "changes" to `result`; docs/diff.md gives their form. A NULL document is a file that is not there.
 * `host` may be NULL. */
bool sn_diff(sn_arena *arena, const sn_document *before, const sn_document *after, sn_tolerance tolerance,
             const sn_host *host, json_t *result, sn_error *err);

/* A line for each change of that result. */
void sn_diff_describe(const json_t *result, sn_buffer *out);
