/* Runs operations on a scene in memory, where every rig file has one text. */
#pragma once

#include "formats/document.h"
#include "op/op.h"

typedef struct rig_bench {
    sn_arena *arena;
    sn_scene *scene;
    const char *rig;
    sn_notes notes;
} rig_bench;

/* With the rig that `rig build` makes for the scene. */
rig_bench bench_with_biped(sn_arena *arena, sn_scene *scene);

/* `fields` are those of a recipe's step, with ' for ". The step must succeed, and gives its result. */
const json_t *run_rig_step(rig_bench *bench, const char *op, const char *fields);
