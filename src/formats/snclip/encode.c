#include "formats/snclip/encode.h"

#include "base/limits.h"
#include "formats/snclip/bands.h"

#include <string.h>

_Static_assert(SN_RT_TICKS_PER_SECOND == SN_TICKS_PER_SECOND, "the runtime and the scene share one clock");
_Static_assert(SN_MAX_NODES <= SN_RT_MOST_JOINTS && SN_MAX_FRAMES < SN_RT_MOST_FRAMES, "what is made can be opened");
_Static_assert(sizeof(sn_rt_clip_label) > SN_RT_OVERREAD, "the label pads the last block");

static sn_rt_seal seal_for(const char *magic, const sn_scene *scene, sn_clip_joints joints, const int *parents) {
    sn_rt_seal seal = {.version = SN_RT_CLIP_VERSION, .joint_count = (uint32_t)joints.nodes.count};
    memcpy(seal.magic, magic, sizeof seal.magic);
    for (int joint = 0; joint < joints.nodes.count; joint++) {
        const char *name = scene->nodes.items[joints.nodes.items[joint]].name;
        seal.shape = sn_rt_clip_hash(name, strlen(name), seal.shape + (uint64_t)parents[joint]);
    }
    return seal;
}

/* Adds the name to those that will follow at `start`, and returns its offset. */
static uint32_t add_name(sn_buffer *names, size_t start, const char *name) {
    size_t offset = start + names->size;
    sn_buffer_add(names, name, strlen(name) + 1);
    return (uint32_t)offset;
}

static bool finish(sn_arena *arena, sn_buffer *data, const sn_buffer *names, sn_bytes *out, sn_error *err) {
    if (names->size) sn_buffer_add(data, names->data, names->size);
    sn_buffer_repeat(data, 0, 1);
    sn_pad_to(data, SN_RT_ALIGNMENT);
    if (data->size > SN_MAX_FILE_SIZE)
        return sn_fail(err, SN_ERR_LIMIT, "the clip would pass the limit of %zu bytes; trim it", SN_MAX_FILE_SIZE);
    sn_rt_seal *seal = sn_alloc_copy(arena, data->data, data->size, 1);
    seal->size = (uint32_t)data->size;
    seal->checksum = sn_rt_seal_checksum(seal, data->size);
    *out = (sn_bytes){(const uint8_t *)seal, data->size};
    return true;
}

bool sn_encode_skeleton(sn_arena *arena, const sn_scene *scene, sn_clip_joints joints, sn_bytes *out, sn_error *err) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_clip_source rest;
    bool done = sn_clip_source_of(scratch, scene, NULL, (sn_frames){&(sn_ticks){0}, 1}, joints, &rest, err);
    if (done) {
        sn_buffer data = {.arena = scratch}, names = {.arena = scratch};
        sn_rt_seal seal = seal_for(SN_RT_SKELETON_MAGIC, scene, joints, rest.parents);
        sn_buffer_add(&data, &seal, sizeof seal);
        for (int joint = 0; joint < rest.joint_count; joint++)
            sn_buffer_add(&data, &(int32_t){rest.parents[joint]}, sizeof(int32_t));
        size_t end = data.size + (size_t)rest.joint_count * sizeof(sn_rt_joint_record);
        for (int joint = 0; joint < rest.joint_count; joint++) {
            const sn_node *node = &scene->nodes.items[joints.nodes.items[joint]];
            sn_rt_joint_record record = {.name = add_name(&names, end, node->name), .kind = node->kind};
            for (int lane = 0; lane < 4; lane++)
                record.rest.rotation[lane] = (float)rest.locals[joint].rotation.at[lane];
            sn_v3_store(record.rest.position, rest.locals[joint].position);
            sn_v3_store(record.rest.scale, rest.locals[joint].scale);
            sn_buffer_add(&data, &record, sizeof record);
        }
        done = finish(arena, &data, &names, out, err);
    }
    sn_arena_free(scratch);
    return done;
}

static void add_label(sn_buffer *data, sn_buffer *names, const sn_scene *scene, const sn_take *take,
                      sn_clip_joints joints) {
    int *numbers = SN_ARRAY(data->arena, int, scene->nodes.count);
    for (int joint = 0; joint < joints.nodes.count; joint++)
        numbers[joints.nodes.items[joint]] = joint + 1;
    sn_rt_clip_label label = {take->start, scene->rate.frames, scene->rate.seconds};
    for (int index = 0; index < take->events.count; index++)
        label.event_count += !take->events.items[index].is_deleted;
    size_t end = data->size + sizeof label + label.event_count * sizeof(sn_rt_event_record);
    label.name = add_name(names, end, take->name);
    sn_buffer_add(data, &label, sizeof label);
    for (int index = 0; index < take->events.count; index++) {
        const sn_event *event = &take->events.items[index];
        if (event->is_deleted) continue;
        sn_rt_event_record record = {event->time - take->start, event->duration, add_name(names, end, event->name),
                                     event->node == SN_NONE ? SN_NONE : numbers[event->node] - 1, event->is_manual};
        sn_buffer_add(data, &record, sizeof record);
    }
}

static sn_vec3 moved_by(const sn_rt_matrix *matrix, int axis, double length) {
    sn_vec3 point;
    for (int row = 0; row < 3; row++)
        point.at[row] = matrix->rows[row][axis] * length + matrix->rows[row][3];
    return point;
}

static sn_clip_error play(sn_arena *arena, const sn_rt_skeleton *skeleton, const sn_rt_clip *clip, sn_frames frames,
                          const sn_clip_source *source, const sn_joint_demand *demands) {
    sn_rt_pose *pose = sn_alloc(arena, sn_rt_pose_size(source->joint_count), 1);
    sn_rt_matrix *shown = SN_ARRAY(arena, sn_rt_matrix, source->joint_count);
    sn_affine *truth = SN_ARRAY(arena, sn_affine, source->joint_count);
    sn_clip_error worst = {.lost_shear = source->lost_shear};
    for (int frame = 0; frame < frames.count; frame++) {
        sn_rt_sample(skeleton, clip, frames.times[frame] - frames.times[0], pose);
        sn_rt_model_pose(skeleton, pose, NULL, shown);
        for (int joint = 0; joint < source->joint_count; joint++) {
            sn_affine local = sn_affine_from_trs(&sn_source_joint(source, joint)[frame]), *own = &truth[joint];
            *own = source->parents[joint] == SN_NONE ? local : sn_affine_mul(&truth[source->parents[joint]], &local);
            for (int axis = 0; axis < 3; axis++) {
                double reach = demands[joint].reach.at[axis];
                double distance = sn_v3_distance(moved_by(&shown[joint], axis, reach),
                                                 sn_v3_add_scaled(own->origin, own->axes[axis], reach));
                if (distance > worst.distance) worst = (sn_clip_error){distance, joint, frame, worst.lost_shear};
            }
        }
    }
    return worst;
}

typedef struct job {
    const sn_scene *scene;
    const sn_take *take;
    sn_clip_joints joints;
    sn_frames frames;
    sn_clip_source source;
    sn_bytes skeleton;
} job;

static bool attempt(sn_arena *arena, sn_arena *scratch, const job *j, sn_clip_precision precision, sn_bytes *out,
                    sn_clip_error *worst, sn_error *err) {
    const sn_scene *scene = j->scene;
    sn_frames frames = j->frames;
    const sn_joint_demand *demands = sn_joint_demands(scratch, &j->source, precision);
    sn_fitted_clip fitted = sn_fit_clip(scratch, &j->source, demands);

    sn_rt_clip header = {.seal = seal_for(SN_RT_CLIP_MAGIC, scene, j->joints, j->source.parents),
                         .duration = frames.times[frames.count - 1] - frames.times[0],
                         .frames_per_tick = sn_rate_fps(scene->rate) / SN_TICKS_PER_SECOND,
                         .last_frame = (uint32_t)frames.count - 1,
                         .shift = (uint32_t)fitted.shift,
                         .still_count = (uint32_t)fitted.stills.count};
    sn_buffer data = {.arena = scratch}, names = {.arena = scratch};
    sn_buffer_repeat(&data, 0, sizeof header);
    header.band_count = sn_add_clip_bands(&data, &fitted);
    sn_pad_to(&data, sizeof(uint64_t));
    header.label = (uint32_t)data.size;
    add_label(&data, &names, scene, j->take, j->joints);
    memcpy(data.data, &header, sizeof header);
    if (!finish(arena, &data, &names, out, err)) return false;

    const sn_rt_clip *clip = sn_rt_clip_open(out->data, out->size);
    if (!clip) return sn_fail(err, SN_ERR_LIMIT, "its times or sizes lie beyond what a clip can hold");
    *worst = play(scratch, sn_rt_skeleton_open(j->skeleton.data, j->skeleton.size), clip, frames, &j->source, demands);
    return true;
}

/* A joint cannot undo every error above it: a large scale magnifies that of a small one. Then all is made finer.
 * An attempt that gains little, as at the limit of single precision, is not worth its bytes. */
static bool encode_within(sn_arena *arena, const job *j, sn_clip_precision precision, sn_bytes *out,
                          sn_clip_error *worst, sn_error *err) {
    enum { MOST_ATTEMPTS = 5 };
    double allowed = precision.error;
    for (int round = 0; round < MOST_ATTEMPTS; round++, precision.error /= 2) {
        sn_arena *scratch = sn_arena_child(arena);
        sn_bytes bytes;
        sn_clip_error found;
        bool done = attempt(arena, scratch, j, precision, &bytes, &found, err);
        sn_arena_free(scratch);
        if (!done) return false;
        if (round > 0 && found.distance > fmax(allowed, 0.9 * worst->distance)) continue;
        *out = bytes;
        *worst = found;
        if (found.distance <= allowed) break;
    }
    return true;
}

bool sn_encode_clip_measured(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_clip_joints joints,
                             sn_clip_precision precision, sn_bytes *out, sn_clip_error *worst, sn_error *err) {
    sn_arena *scratch = sn_arena_child(arena);
    job j = {scene, take, joints};
    bool done = sn_take_frames(scratch, take, scene->rate, &j.frames, err) &&
                sn_clip_source_of(scratch, scene, take, j.frames, joints, &j.source, err) &&
                sn_encode_skeleton(scratch, scene, joints, &j.skeleton, err) &&
                encode_within(scratch, &j, precision, out, worst, err);
    if (done) out->data = sn_alloc_copy(arena, out->data, out->size, 1);
    sn_arena_free(scratch);
    return done;
}

bool sn_encode_clip(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_clip_joints joints,
                    sn_clip_precision precision, sn_bytes *out, sn_error *err) {
    return sn_encode_clip_measured(arena, scene, take, joints, precision, out, &(sn_clip_error){0}, err);
}

sn_bytes sn_encode_clip_file(sn_arena *arena, sn_bytes clip, sn_bytes skeleton, const char *skeleton_file) {
    sn_bytes rest = skeleton_file ? (sn_bytes){(const uint8_t *)skeleton_file, strlen(skeleton_file) + 1} : skeleton;
    sn_rt_file_header header = {.version = SN_RT_CLIP_VERSION, .clip_size = (uint32_t)clip.size};
    memcpy(header.magic, SN_RT_FILE_MAGIC, sizeof header.magic);
    *(skeleton_file ? &header.name_size : &header.skeleton_size) = (uint32_t)rest.size;
    header.checksum = sn_rt_clip_hash(rest.data, header.name_size, 0);
    sn_buffer out = {.arena = arena};
    sn_buffer_add(&out, &header, sizeof header);
    sn_buffer_add(&out, clip.data, clip.size);
    sn_buffer_add(&out, rest.data, rest.size);
    return sn_buffer_bytes(&out);
}
