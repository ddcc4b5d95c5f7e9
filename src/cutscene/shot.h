/* A shot: some frames of a take, and who is in them. It lies in a file of its own, or in a sequence. */
#pragma once

#include "cutscene/assets.h"
#include "cutscene/manifest.h"
#include "cutscene/reel.h"
#include "formats/document.h"

#define SN_CAMERA_PREFIX "cam_"

typedef struct sn_shot {
    const char *name;
    sn_footage footage;
    sn_frame_range frames; /* in the footage */
    int64_t own_start;     /* the number that the first of them has in the shot's own file */
    sn_asset_list assets;  /* its roles and cameras */
    int camera;            /* the asset that it is seen through */
    sn_space stated_space; /* that of its file, before any conversion */
    sn_document *document; /* the footage's, if that is the shot's own file */
} sn_shot;

typedef SN_LIST(sn_shot) sn_shot_list;

static inline int64_t sn_frame_count(sn_frame_range frames) {
    return frames.last - frames.first + 1;
}

static inline sn_frame_range sn_shot_own_frames(const sn_shot *shot) {
    return (sn_frame_range){shot->own_start, shot->own_start + sn_frame_count(shot->frames) - 1};
}

sn_span sn_span_of_frames(sn_rate rate, sn_frame_range frames);

/* The whole frames that lie within a take. */
sn_frame_range sn_frames_of_take(sn_rate rate, const sn_take *take);

/* The first take with animation, or else the first; NULL if there is none. */
sn_take *sn_main_take(const sn_scene *scene);

/* Opens the file and holds it against the manifest. It is converted to `space` unless that is NULL, and its assets
 * hang from nothing else. A camera's role is the name that it is to have in a sequence. Errors name the shot. */
bool sn_shot_open(sn_step *step, const sn_shot_manifest *manifest, const sn_space *space, sn_shot *out, sn_error *err);

/* Lists the meshes, joints and lights that belong to no asset, and that only the shot's own file therefore has. */
void sn_shot_note_strays(sn_step *step, const sn_shot *shot);

/* Keeps these of its own frames. Fails if it lacks any. */
bool sn_shot_trim(sn_shot *shot, sn_frame_range kept, sn_error *err);

bool sn_shot_check_rate(const sn_shot *shot, sn_rate rate, sn_error *err);

/* Adds {"shot", "camera", "start_frame", "end_frame", "frames", "roles"} to the result's "shots", and returns it. */
json_t *sn_summarize_shot(json_t *result, const sn_shot *shot);

/* A table of those. */
void sn_describe_shots(const json_t *result, sn_buffer *out);
