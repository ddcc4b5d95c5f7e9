#include "scene/convert.h"

#include "scene/baking.h"
#include "scene/excerpt.h"

static bool resample_take(sn_baking *baking, void *rate, sn_error *err) {
    if (!sn_take_frames(baking->scene->arena, baking->take, *(const sn_rate *)rate, &baking->frames, err)) return false;
    for (int property = 0; property < baking->mixer.properties.count; property++)
        sn_bake_property(baking, baking->mixer.properties.items[property]);
    /* Engines refuse a clip that ends between frames. */
    baking->take->stop = baking->frames.times[baking->frames.count - 1];
    return true;
}

bool sn_take_resample(sn_scene *scene, sn_take *take, sn_rate rate, sn_error *err) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    sn_excerpt excerpt = sn_excerpt_of(scratch, scene, take, NULL);
    bool resampled = sn_bake_take(&excerpt.scene, &excerpt.take, resample_take, &rate, err);
    if (resampled) sn_excerpt_put_back(&excerpt, take);
    sn_arena_free(scratch);
    return resampled;
}

bool sn_scene_resample(sn_scene *scene, sn_rate rate, sn_error *err) {
    for (int take = 0; take < scene->takes.count; take++)
        if (!sn_take_resample(scene, &scene->takes.items[take], rate, err)) return false;
    scene->rate = rate;
    return true;
}
