/* What the calls on an open scene share. */
#pragma once

#include "sinew/scene.h"

#include "library/session.h"
#include "library/sources.h"

struct sinew_scene {
    sn_arena *root;    /* holds the edits, and the jobs whose results the document shares */
    sn_arena *scratch; /* of the latest call, or NULL */
    sn_document *document;
    sn_sources sources;
    int generation; /* counts the jobs after which a number may stand for another node or take */
};

typedef struct sn_scene_call {
    sn_scene *scene;
    sn_arena *scratch; /* lasts until the next call */
    const char *path;  /* or NULL */
    int generation;
} sn_scene_call;

typedef bool sn_scene_work(const sn_scene_call *call, void *context, sn_error *err);

/* The work must change the scene only once nothing can fail, an allocation included. */
sinew_status sn_scene_call_run(sinew_session *session, sinew_scene *scene, sn_scene_work *work, void *context);

/* `noun` is "node", "take" or "layer". */
bool sn_check_index(const char *noun, int index, int count, sn_error *err);

/* `*take` is NULL for SINEW_REST. */
bool sn_take_or_rest(sn_scene *scene, int index, sn_take **take, sn_error *err);

/* Of a struct that the caller passed, against that of its first version. */
bool sn_check_struct_size(size_t given, size_t least, const char *type, sn_error *err);

bool sn_check_finite(const double *numbers, size_t count, const char *noun, sn_error *err);

/* Fails past SN_MAX_FRAMES, and if one is not finite. */
bool sn_times_to_ticks(sn_arena *arena, const double *seconds, int count, sn_frames *out, sn_error *err);
const double *sn_times_to_seconds(sn_arena *arena, const sn_ticks *ticks, int count);
