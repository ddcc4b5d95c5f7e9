#include "motion/secondary/baking.h"

#include "base/text.h"
#include "scene/keyer.h"
#include "scene/poses.h"

#include <string.h>

#define JUMP 0.5 /* metres */
#define JUMP_CONTRAST 4
#define AT_REST 1e-7 /* metres */

typedef struct baking {
    sn_arena *arena;
    sn_scene *scene;
    sn_take *take;
    sn_poses poses;
    const bool *cuts;        /* for each frame, whether a shot starts there */
    const bool **starts;     /* for each node, the same with its strand's jumps */
    unsigned char *channels; /* to key, for each node */
    sn_secondary_report *report;
} baking;

static bool drop_layer(sn_take *take, const char *name, sn_error *err) {
    for (int i = 0; i < take->layers.count; i++) {
        if (!sn_text_equal_folded(take->layers.items[i].name, name)) continue;
        if (i == 0)
            return sn_fail(err, SN_ERR_INPUT, "\"%s\" is the first layer of take \"%s\"; name another with --layer",
                           name, take->name);
        memmove(take->layers.items + i, take->layers.items + i + 1,
                (size_t)(--take->layers.count - i) * sizeof *take->layers.items);
        break;
    }
    return true;
}

static const bool *find_cuts(sn_arena *arena, const sn_take *take, sn_rate rate, sn_frames frames) {
    bool *cuts = SN_ARRAY(arena, bool, frames.count);
    for (int i = 1; i < take->cuts.count; i++) {
        double frame = ceil(sn_ticks_to_frames(rate, take->cuts.items[i].time - frames.times[0]) - SN_ON_FRAME);
        if (frame > 0 && frame < frames.count) cuts[(int)frame] = true;
    }
    return cuts;
}

/* How much a point's step changes at a frame; 0 at the two ends and past them. */
static double kink_at(const sn_vec3 *path, size_t stride, int frame, int count) {
    if (frame < 1 || frame > count - 2) return 0;
    const sn_vec3 *at = path + (size_t)frame * stride;
    return sn_v3_distance(sn_v3_sub(*at, *(at - stride)), sn_v3_sub(at[stride], *at));
}

/* A jump is a large kink at both ends of one step, amid smoother motion. So mere speed or size makes none. */
static bool jumps_into(const sn_vec3 *path, size_t stride, int frame, int count) {
    double before = kink_at(path, stride, frame - 1, count), after = kink_at(path, stride, frame, count);
    double size = frame == 1 ? after : frame == count - 1 ? before : fmin(before, after);
    return size >= JUMP && size >= JUMP_CONTRAST * fmax(kink_at(path, stride, frame - 2, count),
                                                        kink_at(path, stride, frame + 1, count));
}

static void deflect_poses(baking *b, const sn_strand *strand, const sn_vec3 *points, const sn_deflection *deflections,
                          const bool *starts) {
    for (int i = 0; i < strand->springs.count; i++) {
        const sn_spring *spring = &strand->springs.items[i];
        int node = strand->marks.items[spring->joint].node;
        double farthest = 0;
        for (int frame = 0; frame < b->poses.frames.count; frame++) {
            const sn_deflection *by = &deflections[(size_t)frame * (size_t)strand->springs.count + (size_t)i];
            sn_vec3 tip = points[(size_t)frame * (size_t)strand->marks.count + (size_t)spring->tip];
            sn_trs *pose = &sn_poses_frame(&b->poses, frame)[node];
            pose->position = sn_v3_add(sn_q_rotate(by->turn, pose->position), by->shift);
            pose->rotation = sn_q_mul(by->turn, pose->rotation);
            farthest = fmax(farthest, sn_v3_distance(tip, sn_v3_add(sn_q_rotate(by->turn, tip), by->shift)));
        }
        b->report->farthest = fmax(b->report->farthest, farthest);
        b->starts[node] = starts;
        if (farthest > AT_REST)
            b->channels[node] = spring->joint == spring->tip ? SN_COMMIT_TRANSLATION : SN_COMMIT_ROTATION;
    }
}

static void run_strand(baking *b, const sn_strand *strand, const sn_poses *animated, bool *restarts) {
    sn_arena *scratch = sn_arena_child(b->arena);
    int count = animated->frames.count;
    size_t width = (size_t)strand->marks.count, springs = (size_t)strand->springs.count;
    sn_vec3 *points = SN_ARRAY_UNSET(scratch, sn_vec3, (size_t)count * width);
    sn_deflection *deflections = SN_ARRAY_UNSET(scratch, sn_deflection, (size_t)count * springs);
    for (int frame = 0; frame < count; frame++)
        for (size_t i = 0; i < width; i++)
            points[(size_t)frame * width + i] = sn_mark_place(&strand->marks.items[i], sn_poses_frame(animated, frame));
    bool *starts = SN_COPY(b->arena, bool, b->cuts, count);
    for (int frame = 1; frame < count; frame++) {
        for (size_t i = 0; i < springs && !starts[frame]; i++)
            starts[frame] = jumps_into(points + strand->springs.items[i].tip, width, frame, count);
        restarts[frame] |= starts[frame];
    }
    sn_spring_system system = {strand->springs.items,  strand->capsules.items, strand->springs.count,
                               strand->capsules.count, strand->marks.count,    1 / sn_rate_fps(b->scene->rate)};
    for (int first = 0, end = 1; first < count; end++) {
        if (end < count && !starts[end]) continue;
        sn_springs_run(scratch, &system, points + (size_t)first * width, end - first,
                       deflections + (size_t)first * springs);
        first = end;
    }
    deflect_poses(b, strand, points, deflections, starts);
    sn_arena_free(scratch);
}

static bool key_track(baking *b, sn_keyer *keyer, const sn_track *track, sn_error *err) {
    sn_arena *scratch = sn_arena_child(b->arena);
    sn_frames frames = b->poses.frames;
    bool turns = track->channel == SN_CHANNEL_QUATERNION;
    sn_quat *rotations = SN_ARRAY(scratch, sn_quat, frames.count);
    sn_vec3 *places = SN_ARRAY(scratch, sn_vec3, frames.count);
    for (int frame = 0, cursor = 0; frame < frames.count; frame++) {
        if (turns) rotations[frame] = sn_track_quaternion(track, frames.times[frame], &cursor);
        for (int axis = 0; !turns && axis < 3; axis++)
            places[frame].at[axis] = sn_curve_value(track->curves[axis], frames.times[frame], &cursor);
    }
    sn_showing showing = {track->node,
                          turns ? SN_CHANNEL_EULER : SN_CHANNEL_TRANSLATION,
                          0,
                          frames,
                          turns ? NULL : places,
                          turns ? rotations : NULL,
                          SN_KEY_LINEAR};
    bool keyed = sn_keyer_replace(keyer, &showing, err);
    /* The last frame of each shot is held, so nothing interpolates across the cut. */
    sn_ticks *held = SN_ARRAY(scratch, sn_ticks, frames.count);
    showing.frames = (sn_frames){held, 0};
    showing.shape = SN_KEY_STEPPED;
    for (int frame = 0; frame + 1 < frames.count; frame++) {
        if (!b->starts[track->node][frame + 1]) continue;
        rotations[showing.frames.count] = rotations[frame];
        places[showing.frames.count] = places[frame];
        held[showing.frames.count++] = frames.times[frame];
    }
    keyed = keyed && (showing.frames.count == 0 || sn_keyer_insert(keyer, &showing, err));
    sn_arena_free(scratch);
    return keyed;
}

/* The poses become the joints' own values in a copy of the take, and the layer is then made to show those. */
static bool key_layer(baking *b, const char *name, sn_error *err) {
    sn_take copy = *b->take;
    SN_UNSHARE(b->scene->arena, copy.layers);
    for (int i = 0; i < copy.layers.count; i++)
        SN_UNSHARE(b->scene->arena, copy.layers.items[i].tracks);
    sn_poses_commit(b->scene, &copy, &b->poses, b->channels);
    if (b->take->layers.count == 0) sn_take_add_layer(b->scene->arena, b->take, SN_BASE_LAYER_NAME);
    sn_take_add_layer(b->scene->arena, b->take, name);
    sn_keyer *keyer = sn_keyer_new(b->arena, b->scene, b->take, b->take->layers.count - 1);
    for (int i = 0; i < copy.layers.items[0].tracks.count; i++) {
        const sn_track *track = &copy.layers.items[0].tracks.items[i];
        unsigned char channel = track->channel == SN_CHANNEL_QUATERNION    ? SN_COMMIT_ROTATION
                                : track->channel == SN_CHANNEL_TRANSLATION ? SN_COMMIT_TRANSLATION
                                                                           : 0;
        if (b->channels[track->node] & channel && !key_track(b, keyer, track, err)) return false;
    }
    return true;
}

bool sn_bake_secondary(sn_scene *scene, sn_take *take, sn_strand_list strands, const char *layer,
                       sn_secondary_report *report, sn_error *err) {
    sn_frames frames;
    if (!drop_layer(take, layer, err) || !sn_take_frames(scene->arena, take, scene->rate, &frames, err)) return false;
    sn_arena *arena = sn_arena_child(scene->arena);
    bool *wanted = SN_ARRAY(arena, bool, scene->nodes.count), *restarts = SN_ARRAY(arena, bool, frames.count);
    for (int i = 0; i < strands.count; i++)
        for (int mark = 0; mark < strands.items[i].marks.count; mark++)
            wanted[strands.items[i].marks.items[mark].node] = true;
    sn_poses animated = sn_poses_sample(arena, scene, take, frames, wanted);
    baking b = {arena,
                scene,
                take,
                sn_poses_sample(arena, scene, take, frames, wanted),
                find_cuts(arena, take, scene->rate, frames),
                SN_ARRAY(arena, const bool *, scene->nodes.count),
                SN_ARRAY(arena, unsigned char, scene->nodes.count),
                report};
    *report = (sn_secondary_report){0};
    for (int i = 0; i < strands.count; i++)
        run_strand(&b, &strands.items[i], &animated, restarts);
    for (int node = 0; node < scene->nodes.count; node++)
        report->joints += b.channels[node] != 0;
    for (int frame = 0; frame < frames.count; frame++)
        report->restarts += restarts[frame];
    bool keyed = report->joints == 0 || key_layer(&b, layer, err);
    sn_arena_free(arena);
    return keyed;
}
