/* An animated asset as a level needs it. Packing one is the slow part of a build, so packs are kept in .sinew/. */
#pragma once

#include "formats/snclip/encode.h"
#include "op/op.h"
#include "runtime/level_data.h"

#define SN_PACK_FOLDER ".sinew/packs"

typedef struct sn_packed_clip {
    const char *name;
    sn_ticks duration;
    bool is_idle;
    SN_LIST(sn_event) events; /* from the clip's start; `node` is a joint of the pack */
    sn_bytes bytes;
} sn_packed_clip;

enum {
    SN_PACK_SKELETON,
    SN_PACK_BINDS,
    SN_PACK_BODIES,
    SN_PACK_SHAPES,
    SN_PACK_POINTS,
    SN_PACK_INDICES,
    SN_PACK_BLOCKS
};

typedef struct sn_pack {
    const char *path;   /* of the asset */
    uint64_t key;       /* of its content and the precision */
    bool is_compressed; /* or else it has all but the skeleton's and the clips' bytes */
    bool is_new;        /* it came from the asset, and not from .sinew/ */
    int triangles;
    sn_text_list joints, bodies;
    SN_LIST(sn_packed_clip) clips;
    sn_bytes blocks[SN_PACK_BLOCKS]; /* rows of the level's tables, which count from the pack's own first ones */
} sn_pack;

typedef struct sn_packing {
    const char *folder; /* that holds .sinew/ */
    sn_clip_precision precision;
    bool compresses;
} sn_packing;

bool sn_pack_open(sn_step *step, const sn_packing *packing, const char *path, sn_pack *out, sn_error *err);

/* For a file among the packs, the folder that holds their .sinew/, which may be "". For any other, NULL. */
const char *sn_pack_owner(sn_arena *arena, const char *path);

/* Has the step save it, if it is new. */
void sn_pack_keep(sn_step *step, const sn_packing *packing, const sn_pack *pack);

/* The nodes of an asset's scene that are the pack's joints. */
sn_clip_joints sn_pack_joints(sn_arena *arena, const sn_scene *scene);

sn_rt_matrix sn_runtime_matrix(const sn_affine *matrix);
sn_affine sn_affine_of_runtime(const sn_rt_matrix *matrix);
