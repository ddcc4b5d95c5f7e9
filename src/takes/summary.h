/* What the operations on takes report: {"fps", "takes": [..]}, and its words. */
#pragma once

#include "op/op.h"
#include "scene/scene.h"

/* Of all its curves; a quaternion's key counts four times. */
int64_t sn_take_key_count(const sn_take *take);

int sn_take_event_count(const sn_take *take); /* without the deleted ones */

/* Adds a take to the result, and returns its entry for the operation to add to. */
json_t *sn_summarize_take(json_t *result, const sn_scene *scene, const sn_take *take);
void sn_summarize_scene(json_t *result, const sn_scene *scene);

void sn_describe_takes(const json_t *result, sn_buffer *out);

/* A number in a take's entry that an operation added. */
typedef struct sn_take_column {
    const char *key, *heading;
    int decimals;
} sn_take_column;

/* A table of the takes' names and those numbers. */
void sn_describe_take_columns(const json_t *result, const sn_take_column *columns, int count, sn_buffer *out);
