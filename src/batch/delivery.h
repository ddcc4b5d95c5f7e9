/* A batch that needs no recipe: folders and chosen files, each built into one delivery folder. It keeps no record. */
#pragma once

#include "batch/batch.h"

typedef struct sn_delivery {
    sn_text_list sources; /* files, and folders that are searched at every depth */
    const char *folder;
    const char *name; /* a pattern, as for a recipe's output */
    sn_plan plan;
} sn_delivery;

/* Fails only before any work. A clip that fails stops nothing. */
bool sn_deliver(sn_arena *arena, const sn_delivery *delivery, const sn_batch_settings *settings, sn_batch *out,
                sn_error *err);

/* For a worker of that delivery. */
bool sn_delivery_serve(sn_arena *arena, const sn_delivery *delivery, sn_error *err);
