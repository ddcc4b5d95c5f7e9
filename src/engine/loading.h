/* Reads a job's files, and keeps a list of every one that was asked for. */
#pragma once

#include "engine/stamp.h"
#include "formats/document.h"

typedef struct sn_input {
    sn_stamp stamp;
    const char *named_by; /* for a buffer or picture, the scene file that refers to it; otherwise NULL */
    bool is_events_file;  /* the one beside a clip, unless it is damaged */
} sn_input;

/* Asked before any file or folder is read. A zeroed one lets all be. `arena` is for scratch. */
typedef struct sn_fence {
    void *self;
    bool (*may_read)(void *self, sn_arena *arena, const char *path, sn_error *err);
} sn_fence;

/* Start one as {.arena = arena}. */
typedef struct sn_inputs {
    sn_arena *arena; /* also holds what is read */
    SN_LIST(sn_input) list;
    sn_fence fence;
} sn_inputs;

bool sn_inputs_may_read(const sn_inputs *inputs, const char *path, sn_error *err);

/* A missing file is an error if `required`, and otherwise gives NULL data. */
bool sn_load_file(sn_inputs *inputs, const char *path, bool required, sn_bytes *out, sn_error *err);

/* A file that the one at `owner` names, from its folder or below. */
bool sn_load_neighbour(sn_inputs *inputs, const char *owner, const char *relative_path, sn_bytes *out, sn_error *err);

/* The files that the document names are read only from its own folder and below, wherever links may point. */
sn_document *sn_load_document(sn_inputs *inputs, const char *path, const sn_read_options *options, sn_notes *notes,
                              sn_error *err);
