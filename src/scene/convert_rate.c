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

bool sn_scene_resample(sn_scene *scene, sn_rate rate, sn_error *err) {
    for (int i = 0; i < scene->takes.count; i++) {
        sn_arena *scratch = sn_arena_child(scene->arena);
        sn_excerpt excerpt = sn_excerpt_of(scratch, scene, &scene->takes.items[i], NULL);
        bool resampled = sn_bake_take(&excerpt.scene, &excerpt.take, resample_take, &rate, err);
        if (resampled) sn_excerpt_put_back(&excerpt, &scene->takes.items[i]);
        sn_arena_free(scratch);
        if (!resampled) return false;
    }
    scene->rate = rate;
    return true;
}
