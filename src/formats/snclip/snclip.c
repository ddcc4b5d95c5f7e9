#include "formats/snclip/snclip.h"

#include "base/limits.h"
#include "base/text.h"
#include "runtime/clip_format.h"
#include "scene/hierarchy.h"

#include <string.h>

static bool recognizes(sn_bytes bytes) {
    return sn_bytes_start_with(bytes, SN_RT_FILE_MAGIC);
}

static bool open_file(sn_arena *arena, sn_bytes bytes, sn_rt_clip_file *file, sn_error *err) {
    const sn_rt_file_header *header = sn_alloc_copy(arena, bytes.data, bytes.size, 1); /* to align it */
    if (sn_rt_clip_file_open(header, bytes.size, file)) return true;
    if (bytes.size >= sizeof *header && recognizes(bytes) && header->version > SN_RT_CLIP_VERSION)
        return sn_fail(err, SN_ERR_INPUT, "it is a clip of version %u, and this sinew reads up to %d; update sinew",
                       header->version, SN_RT_CLIP_VERSION);
    return sn_fail(err, SN_ERR_INPUT, "the clip is cut short or damaged; compress it again");
}

static bool find_skeleton(const sn_reading *reading, sn_rt_clip_file *file, sn_error *err) {
    const char *name = sn_text_printable(reading->arena, sn_text_valid(reading->arena, file->skeleton_file));
    sn_bytes bytes;
    sn_rt_clip_file other;
    if (!reading->neighbours.read(reading->neighbours.self, file->skeleton_file, &bytes, err) ||
        !open_file(reading->arena, bytes, &other, err))
        return sn_fail_in(err, "it shares the skeleton of %s, which must lie beside it", name);
    if (!other.skeleton || !sn_rt_clip_fits(file->clip, other.skeleton))
        return sn_fail(err, SN_ERR_INPUT, "%s no longer holds the skeleton that it shares; compress it again", name);
    file->skeleton = other.skeleton;
    return true;
}

static sn_quat rotation_of(const sn_rt_transform *transform) {
    const float *q = transform->rotation;
    return sn_q_unit(sn_q(q[0], q[1], q[2], q[3]));
}

static void add_nodes(sn_scene *scene, const sn_rt_skeleton *skeleton) {
    for (int joint = 0; joint < sn_rt_joint_count(skeleton); joint++) {
        const sn_rt_joint_record *record = &sn_rt_joint_records(skeleton)[joint];
        sn_scene_add_node(scene, sn_text_valid(scene->arena, sn_rt_joint_name(skeleton, joint)),
                          sn_rt_joint_parent(skeleton, joint), (sn_node_kind)record->kind);
        sn_transform *transform = &scene->nodes.items[joint].transform;
        transform->translation = sn_v3_load(record->rest.position);
        transform->rotation = sn_euler_from_quat(rotation_of(&record->rest), transform->order, sn_v3(0, 0, 0));
        transform->scale = sn_v3_load(record->rest.scale);
    }
}

static sn_quat slot_value(const sn_rt_transform *transform, int slot) {
    const float *v = slot == SN_RT_POSITION ? transform->position : transform->scale;
    return slot == SN_RT_ROTATION ? rotation_of(transform) : sn_q(v[0], v[1], v[2], 0);
}

static bool *moving_slots(sn_arena *arena, const sn_rt_clip *clip) {
    bool *moves = SN_ARRAY(arena, bool, clip->seal.joint_count *SN_RT_SLOTS);
    for (const sn_rt_band *band = sn_rt_bands(clip); band < sn_rt_bands(clip) + clip->band_count; band++)
        for (uint32_t track = 0; track < band->track_count; track++)
            moves[sn_rt_pairs(clip, band)[track / 2].slots[track % 2]] = true;
    return moves;
}

typedef struct filling {
    int joint, slot, width, count;
    double *values[4];
} filling;

/* A slot that the clip holds still has one key, or none if that is its rest value. */
static int add_tracks(sn_scene *scene, const sn_rt_clip_file *file, const sn_rt_pose *first, sn_frames frames,
                      filling *fillings) {
    static const sn_channel channels[] = {SN_CHANNEL_QUATERNION, SN_CHANNEL_TRANSLATION, SN_CHANNEL_SCALE};
    const bool *moves = moving_slots(scene->arena, file->clip);
    int count = 0;
    for (int number = 0; number < scene->nodes.count * SN_RT_SLOTS; number++) {
        int joint = number / SN_RT_SLOTS, slot = number % SN_RT_SLOTS;
        sn_rt_transform shown = sn_rt_pose_joint(first, joint);
        sn_quat value = slot_value(&shown, slot),
                rest = slot_value(&sn_rt_joint_records(file->skeleton)[joint].rest, slot);
        sn_track track = {.node = joint, .channel = channels[slot]};
        bool rests = !moves[number];
        for (int lane = 0; lane < 4; lane++)
            rests &= fabs((track.constants[lane] = value.at[lane]) - rest.at[lane]) <= 1e-7 * fabs(rest.at[lane]);
        if (rests) continue;
        filling *f = &fillings[count++];
        *f = (filling){joint, slot, sn_channel_width(track.channel), moves[number] ? frames.count : 1};
        for (int lane = 0; lane < f->width; lane++) {
            f->values[lane] = SN_ARRAY_UNSET(scene->arena, double, f->count);
            track.curves[lane] = sn_curve_linear(scene->arena, frames.times, f->values[lane], f->count);
        }
        SN_PUSH(scene->arena, scene->takes.items[0].layers.items[0].tracks, track);
    }
    return count;
}

static bool add_motion(sn_scene *scene, const sn_rt_clip_file *file, sn_frames frames, sn_error *err) {
    sn_rt_pose *pose = sn_alloc(scene->arena, sn_rt_pose_size(scene->nodes.count), 1);
    filling *fillings = SN_ARRAY(scene->arena, filling, scene->nodes.count * SN_RT_SLOTS);
    sn_rt_sample(file->skeleton, file->clip, 0, pose);
    int count = add_tracks(scene, file, pose, frames, fillings);
    for (int frame = 0; frame < (file->clip->band_count ? frames.count : 1); frame++) {
        sn_rt_sample(file->skeleton, file->clip, frames.times[frame] - frames.times[0], pose);
        for (filling *f = fillings; f < fillings + count; f++) {
            if (frame >= f->count) continue;
            sn_rt_transform shown = sn_rt_pose_joint(pose, f->joint);
            sn_quat value = slot_value(&shown, f->slot);
            if (!(sn_q_dot(value, value) <= 4 * SN_MAX_CLIP_NUMBER * SN_MAX_CLIP_NUMBER))
                return sn_fail(err, SN_ERR_INPUT, "frame %d holds a number beyond %g", frame, SN_MAX_CLIP_NUMBER);
            for (int lane = 0; lane < f->width; lane++)
                f->values[lane][frame] = value.at[lane];
        }
    }
    return true;
}

static bool add_take(sn_scene *scene, const sn_rt_clip_file *file, sn_error *err) {
    const sn_rt_clip *clip = file->clip;
    const sn_rt_clip_label *label = sn_rt_label(clip);
    double fps = (double)label->rate_frames / label->rate_seconds;
    scene->rate = sn_rate_from_fps(fps, 1e-9);
    if (fabs(sn_ticks_to_frames(scene->rate, clip->duration) - clip->last_frame) > 0.25)
        return sn_fail(err, SN_ERR_INPUT, "its frame rate contradicts its length; compress it again");
    sn_take *take = sn_scene_add_take(scene, sn_text_valid(scene->arena, sn_rt_clip_name(clip)), label->start,
                                      label->start + clip->duration);
    for (int index = 0; index < sn_rt_clip_event_count(clip); index++) {
        sn_rt_clip_event event = sn_rt_clip_event_at(clip, index);
        SN_PUSH(scene->arena, take->events,
                (sn_event){sn_text_valid(scene->arena, event.name), event.joint, label->start + event.time,
                           event.duration, sn_rt_event_records(clip)[index].is_manual != 0});
    }
    sn_frames frames;
    if (!sn_take_frames(scene->arena, take, scene->rate, &frames, err)) return false;
    if ((int64_t)frames.count * scene->nodes.count > SN_MAX_CLIP_POSES)
        return sn_fail(err, SN_ERR_LIMIT, "its joints times its frames pass the limit of %d", SN_MAX_CLIP_POSES);
    return add_motion(scene, file, frames, err);
}

static bool read_clip(const sn_reading *reading, sn_scene **scene, const void **tree, sn_error *err) {
    sn_rt_clip_file *file = SN_NEW(reading->arena, sn_rt_clip_file);
    if (!open_file(reading->arena, reading->bytes, file, err)) return false;
    if (!file->skeleton && !find_skeleton(reading, file, err)) return false;
    *tree = file;
    *scene = sn_scene_new(reading->arena);
    add_nodes(*scene, file->skeleton);
    return sn_hierarchy_check(reading->arena, *scene, err) && add_take(*scene, file, err);
}

const sn_format sn_snclip_format = {
    .name = "a compressed clip",
    .extensions = {".snclip"},
    .recognizes = recognizes,
    .read = read_clip,
};
