#include "formats/gltf/layers.h"

#include "scene/sampler.h"

#define TOLERANCE 2e-5 /* well above single precision: radians, or a share of a value of at least 1 */

enum { FEWEST_SAMPLES = 256 };

const sn_gltf_transform_field sn_gltf_transform_fields[] = {
    {"translation", offsetof(sn_transform, translation)},
    {"rotation", offsetof(sn_transform, rotation)},
    {"scale", offsetof(sn_transform, scale)},
    {"pre_rotation", offsetof(sn_transform, pre_rotation)},
    {"post_rotation", offsetof(sn_transform, post_rotation)},
    {"rotation_offset", offsetof(sn_transform, rotation_offset)},
    {"rotation_pivot", offsetof(sn_transform, rotation_pivot)},
    {"scale_offset", offsetof(sn_transform, scale_offset)},
    {"scale_pivot", offsetof(sn_transform, scale_pivot)},
};

const char *const sn_gltf_channel_words[] = {"translation", "angles", "quaternion", "scale", "visibility",
                                             "morph",       "lens",   "property",   NULL};
const char *const sn_gltf_blend_words[] = {"add", "replace", "override", NULL};
const char *const sn_gltf_inherit_words[] = {"matrix", "scale_last", "no_scale", NULL};
const char *const sn_gltf_interpolation_words[] = {"linear", "hold", "hold_next", "cubic", NULL};
const char *const sn_gltf_extrapolation_words[] = {"hold", "repeat", "mirror", "accumulate", "slope", NULL};

static bool is_near(sn_vec3 a, sn_vec3 b) {
    return sn_v3_distance(a, b) <= TOLERANCE * fmax(1, sn_v3_length(a));
}

static bool values_agree(const sn_scene *scene, sn_sampler *const samplers[2], const sn_track *track, sn_ticks time) {
    sn_vec3 values[2];
    bool is_switch = track->channel == SN_CHANNEL_VISIBILITY ||
                     (track->channel == SN_CHANNEL_PROPERTY &&
                      scene->nodes.items[track->node].properties.items[track->index].type == SN_PROPERTY_BOOL);
    for (int side = 0; side < 2; side++) {
        values[side] = sn_sampler_value(samplers[side], time, track->node, track->channel, track->index);
        if (sn_track_width(scene, track) == 1)
            values[side] = sn_v3(is_switch ? values[side].x != 0 : values[side].x, 0, 0);
    }
    return is_near(values[0], values[1]);
}

static bool take_values_agree(const sn_scene *scene, const sn_take *take, sn_sampler *const samplers[2],
                              sn_ticks time) {
    for (const sn_layer *layer = take->layers.items; layer < take->layers.items + take->layers.count; layer++)
        for (int index = 0; index < layer->tracks.count; index++)
            if (!sn_channel_is_transform(layer->tracks.items[index].channel) &&
                !values_agree(scene, samplers, &layer->tracks.items[index], time))
                return false;
    return true;
}

static bool transforms_agree(sn_sampler *const samplers[2], sn_trs *locals, int count, sn_ticks time) {
    sn_sampler_local(samplers[0], time, locals);
    sn_sampler_local(samplers[1], time, locals + count);
    for (const sn_trs *a = locals, *b = locals + count; a < locals + count; a++, b++)
        if (!is_near(a->position, b->position) || !is_near(a->scale, b->scale) ||
            !(sn_q_angle(a->rotation, b->rotation) <= TOLERANCE))
            return false;
    return true;
}

/* A long take with few keys is sampled more thinly, so that the work follows the file's size. */
static int64_t stride_for(const sn_take *merged, int64_t frame_count) {
    int64_t most_keys = FEWEST_SAMPLES;
    for (int index = 0; index < merged->layers.items->tracks.count; index++)
        most_keys = SN_MAX(most_keys, merged->layers.items->tracks.items[index].curves[0]->key_count);
    return 1 + frame_count / (4 * most_keys);
}

bool sn_gltf_layers_agree(sn_arena *arena, const sn_scene *merged, const sn_scene *layered, int take) {
    sn_arena *scratch = sn_arena_child(arena);
    const sn_take *plain = take == SN_NONE ? NULL : &merged->takes.items[take];
    const sn_take *stack = take == SN_NONE ? NULL : &layered->takes.items[take];
    sn_sampler *samplers[] = {sn_sampler_new(scratch, merged, plain), sn_sampler_new(scratch, layered, stack)};
    sn_trs *locals = SN_ARRAY_UNSET(scratch, sn_trs, 2 * merged->nodes.count);
    bool agree = transforms_agree(samplers, locals, merged->nodes.count, plain ? plain->stop : 0);
    int64_t last = plain ? (int64_t)(sn_ticks_to_frames(merged->rate, plain->stop - plain->start) + SN_ON_FRAME) : -1;
    for (int64_t frame = 0, stride = plain ? stride_for(plain, last) : 1; agree && frame <= last; frame += stride) {
        sn_ticks time = SN_MIN(plain->start + sn_frame_to_ticks(merged->rate, frame), plain->stop);
        agree = transforms_agree(samplers, locals, merged->nodes.count, time) &&
                take_values_agree(layered, stack, samplers, time);
    }
    sn_arena_free(scratch);
    return agree;
}
