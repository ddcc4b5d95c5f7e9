#include "formats/bvh/read.h"

#include "base/text.h"
#include "formats/bvh/scanner.h"

#include <string.h>

#define USUAL_METRES_PER_UNIT 0.01

/* Passes over the bytes that a BOM and UTF-16 add, so that nothing has to be decoded. */
bool sn_bvh_recognizes(sn_bytes bytes) {
    char word[sizeof "HIERARCHY"] = {0};
    size_t length = 0;
    for (size_t i = 0; i < bytes.size && length < sizeof word - 1; i++) {
        char letter = (char)bytes.data[i];
        bool is_mark = i < 3 && bytes.data[i] > 0x7F;
        if (sn_bvh_is_space(letter) && length > 0) break;
        if (!is_mark && letter != '\0' && !sn_bvh_is_space(letter)) word[length++] = letter;
    }
    return sn_text_equal_folded(word, "HIERARCHY") || sn_text_equal_folded(word, "ROOT");
}

/* Some exporters leave OFFSET at zero and give the bone's length only in its position channels. */
static sn_vec3 rest_translation(const sn_bvh_joint *joint) {
    sn_vec3 translation = joint->offset;
    if (joint->parent == SN_NONE || !sn_v3_is_zero(translation)) return translation;
    for (int i = 0; i < joint->channel_count; i++)
        if (joint->channels[i].part == SN_BVH_POSITION)
            translation.at[joint->channels[i].axis] = joint->channels[i].values[0];
    return translation;
}

static void add_node(sn_scene *scene, const sn_bvh_joint *joint) {
    int index = sn_scene_add_node(scene, joint->name, joint->parent, joint->is_tip ? SN_NODE_TIP : SN_NODE_JOINT);
    sn_node *node = &scene->nodes.items[index];
    node->origin = index + 1;
    node->transform.translation = rest_translation(joint);
    node->transform.order = sn_bvh_rotation_order(joint);
}

static void add_tracks(sn_scene *scene, sn_layer *layer, int node, const sn_bvh_joint *joint, sn_frames frames) {
    static const sn_channel channels[SN_BVH_PART_COUNT] = {SN_CHANNEL_TRANSLATION, SN_CHANNEL_EULER, SN_CHANNEL_SCALE};
    const sn_transform *rest = &scene->nodes.items[node].transform;
    const sn_vec3 constants[SN_BVH_PART_COUNT] = {rest->translation, rest->rotation, rest->scale};
    for (int part = 0; part < SN_BVH_PART_COUNT; part++) {
        sn_track track = {.node = node, .channel = channels[part]};
        memcpy(track.constants, constants[part].at, sizeof constants[part].at);
        for (int axis = 0; axis < 3; axis++) {
            int found = sn_bvh_find_channel(joint, (sn_bvh_part)part, axis);
            if (found != SN_NONE)
                track.curves[axis] =
                    sn_curve_linear(scene->arena, frames.times, joint->channels[found].values, frames.count);
        }
        if (track.curves[0] || track.curves[1] || track.curves[2]) SN_PUSH(scene->arena, layer->tracks, track);
    }
}

static void add_take(sn_scene *scene, const sn_bvh_tree *tree, const char *name) {
    sn_ticks *times = SN_ARRAY_UNSET(scene->arena, sn_ticks, tree->frame_count);
    for (int frame = 0; frame < tree->frame_count; frame++)
        times[frame] = sn_frame_to_ticks(tree->rate, frame);
    sn_take *take = sn_scene_add_take(scene, name, 0, times[tree->frame_count - 1]);
    take->origin = 1;
    for (int j = 0; j < tree->joints.count; j++)
        add_tracks(scene, &take->layers.items[0], j, &tree->joints.items[j], (sn_frames){times, tree->frame_count});
}

bool sn_bvh_read(const sn_reading *reading, sn_scene **scene, const void **tree, sn_error *err) {
    const sn_bvh_tree *parsed = sn_bvh_parse(reading->arena, reading->bytes, reading->notes, err);
    if (!parsed) return false;
    *tree = parsed;
    *scene = sn_scene_new(reading->arena);
    (*scene)->space = sn_space_y_up(USUAL_METRES_PER_UNIT);
    (*scene)->rate = parsed->rate;
    for (int j = 0; j < parsed->joints.count; j++)
        add_node(*scene, &parsed->joints.items[j]);
    add_take(*scene, parsed, reading->name);
    return true;
}
