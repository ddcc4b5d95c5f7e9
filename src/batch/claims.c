#include "batch/claims.h"

#include "base/map.h"
#include "base/text.h"
#include "engine/take_files.h"

typedef struct claim {
    int clip;
    uint64_t hash; /* 0 for a file that is not to be shared */
} claim;

struct sn_claims {
    sn_arena *arena;
    const sn_clip_list *clips;
    SN_LIST(claim) list;
    sn_map by_path;        /* in lower case, as on Windows */
    const char **disputes; /* for each clip */
};

static void keep(sn_claims *claims, const char *key, claim made) {
    if (sn_map_get_text(&claims->by_path, key) != SN_NONE) return;
    sn_map_put_text(claims->arena, &claims->by_path, key, claims->list.count);
    SN_PUSH(claims->arena, claims->list, made);
}

sn_claims *sn_claims_new(sn_arena *arena, const sn_clip_list *clips) {
    sn_claims *claims = SN_NEW(arena, sn_claims);
    *claims = (sn_claims){arena, clips, .disputes = SN_ARRAY(arena, const char *, clips->count)};
    for (int i = 0; i < clips->count; i++)
        keep(claims, sn_text_lower(arena, clips->items[i].output), (claim){i});
    for (int i = 0; i < clips->count; i++) {
        const sn_stamp_list *files = &clips->items[i].build.outputs;
        for (int k = 0; k < files->count && clips->items[i].state != SN_CLIP_WAITING; k++)
            keep(claims, sn_text_lower(arena, files->items[k].path), (claim){i, files->items[k].hash});
    }
    return claims;
}

static const char *clash(const sn_claims *claims, int clip, int other, const char *path) {
    const sn_clip *clips = claims->clips->items;
    const char *advice = sn_output_is_per_take(clips[clip].output)
                             ? "rename a take, or keep clips apart with {stem}/" SN_TAKE_FIELD
                             : "give each clip a folder of its own with {stem}/";
    return sn_text_format(claims->arena, "%s: it and %s both write %s; %s", clips[clip].input, clips[other].input, path,
                          advice);
}

const char *sn_claims_add(sn_claims *claims, int clip, const sn_stamp_list *files) {
    const char **keys = SN_ARRAY(claims->arena, const char *, files->count);
    for (int i = 0; i < files->count; i++) {
        const sn_stamp *file = &files->items[i];
        keys[i] = sn_text_lower(claims->arena, file->path);
        int index = sn_map_get_text(&claims->by_path, keys[i]);
        if (index == SN_NONE) continue;
        claim earlier = claims->list.items[index];
        if (earlier.clip == clip || (earlier.hash != 0 && earlier.hash == file->hash)) continue;
        claims->disputes[earlier.clip] = clash(claims, earlier.clip, clip, file->path);
        return clash(claims, clip, earlier.clip, file->path);
    }
    for (int i = 0; i < files->count; i++)
        keep(claims, keys[i], (claim){clip, files->items[i].hash});
    return NULL;
}

const char *sn_claims_dispute(const sn_claims *claims, int clip) {
    return claims->disputes[clip];
}
