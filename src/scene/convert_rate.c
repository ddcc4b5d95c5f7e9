#include "scene/convert.h"

#include "scene/baking.h"

static bool resample_take(sn_baking *baking, void *rate, sn_error *err) {
    if (!sn_take_frames(baking->scene->arena, baking->take, *(const sn_rate *)rate, &baking->frames, err)) return false;
    for (int property = 0; property < baking->mixer.properties.count; property++)
        sn_bake_property(baking, baking->mixer.properties.items[property]);
    /* Engines refuse a clip that ends between frames. */
    baking->take->stop = baking->frames.times[baking->frames.count - 1];
    return true;
}

bool sn_scene_resample(sn_scene *scene, sn_rate rate, sn_error *err) {
    for (int take = 0; take < scene->takes.count; take++)
        if (!sn_bake_take(scene, &scene->takes.items[take], resample_take, &rate, err)) return false;
    scene->rate = rate;
    return true;
}
