#include "formats/snclip/demands.h"

#include "runtime/clip_format.h"

#define STILL_SHARE 0.02    /* of the error: a slot that moves its points by less is held still */
#define FLOAT_ROUNDING 3e-7 /* of a coordinate, after the few products that place a joint */
#define PLACE_SHARE 0.7     /* of the error, for the origin of the last joint of a chain */
#define SHARE_PER_LINK 0.08 /* less for each joint above that */
#define CARRIED_SHARE 0.94  /* of a limit, for the joint above; the rest is for what was held still */

/* Bounds over all frames, in metres. */
typedef struct extent {
    double distance;  /* of the joint from the world's origin */
    double offset;    /* from its parent */
    double span;      /* to the farthest point at or below it */
    sn_vec3 farthest; /* its own position when it is largest */
    int height;       /* the joints in the longest chain that hangs on it */
} extent;

static double largest_part(sn_vec3 v) {
    return SN_MAX(fabs(v.x), SN_MAX(fabs(v.y), fabs(v.z)));
}

/* The longest that each joint's axes get in the world, squared. */
static sn_vec3 *largest_squares(sn_arena *arena, const sn_clip_source *source) {
    sn_vec3 *squares = SN_ARRAY(arena, sn_vec3, source->joint_count);
    sn_affine *world = SN_ARRAY(arena, sn_affine, source->joint_count);
    for (int frame = 0; frame < source->frame_count; frame++)
        for (int joint = 0; joint < source->joint_count; joint++) {
            sn_affine local = sn_affine_from_trs(&sn_source_joint(source, joint)[frame]);
            int parent = source->parents[joint];
            world[joint] = parent == SN_NONE ? local : sn_affine_mul(&world[parent], &local);
            for (int axis = 0; axis < 3; axis++) {
                double square = sn_v3_dot(world[joint].axes[axis], world[joint].axes[axis]);
                if (square > squares[joint].at[axis]) squares[joint].at[axis] = square;
            }
        }
    return squares;
}

static void measure(const sn_clip_source *source, int joint, double reach, sn_vec3 squares, sn_joint_demand *demands,
                    extent *extents) {
    int parent = source->parents[joint];
    const sn_trs *locals = sn_source_joint(source, joint);
    sn_vec3 farthest = {0};
    for (int frame = 0; frame < source->frame_count; frame++) {
        sn_vec3 position = locals[frame].position;
        if (sn_v3_dot(position, position) > sn_v3_dot(farthest, farthest)) farthest = position;
    }
    double offset = (parent == SN_NONE ? 1 : demands[parent].size) * sn_v3_length(farthest);
    double size = demands[joint].size = sn_clamp(sqrt(largest_part(squares)), 1e-12, 1e12);
    for (int axis = 0; axis < 3; axis++)
        demands[joint].reach.at[axis] = reach / sn_clamp(sqrt(squares.at[axis]), 0.01 * size, size);
    extents[joint] = (extent){offset + (parent == SN_NONE ? 0 : extents[parent].distance), offset, reach, farthest};
}

static void find_moving_slots(const sn_clip_source *source, int joint, double tolerance, double span,
                              sn_joint_demand *demands) {
    const sn_trs *locals = sn_source_joint(source, joint), *first = locals;
    double above = source->parents[joint] == SN_NONE ? 1 : demands[source->parents[joint]].size;
    double limits[3] = {tolerance / (2 * span), tolerance / above, tolerance * demands[joint].size / (above * span)};
    bool *moves = demands[joint].moves;
    for (int frame = 1; frame < source->frame_count; frame++) {
        sn_quat q = locals[frame].rotation;
        sn_quat turn =
            sn_q(q.x - first->rotation.x, q.y - first->rotation.y, q.z - first->rotation.z, q.w - first->rotation.w);
        sn_vec3 shift = sn_v3_sub(locals[frame].position, first->position);
        moves[SN_RT_ROTATION] |= sn_q_dot(turn, turn) > limits[0] * limits[0];
        moves[SN_RT_POSITION] |= sn_v3_dot(shift, shift) > limits[1] * limits[1];
        moves[SN_RT_SCALE] |= largest_part(sn_v3_sub(locals[frame].scale, first->scale)) > limits[2];
    }
}

static void add_inertia(sn_affine *spread, sn_vec3 point) {
    for (int axis = 0; axis < 3; axis++) {
        spread->axes[axis] = sn_v3_add_scaled(spread->axes[axis], point, -point.at[axis]);
        spread->axes[axis].at[axis] += sn_v3_dot(point, point);
    }
}

/* The nearest joint at or above one that can correct it, and the way from there. */
typedef struct mount {
    int owner;
    sn_affine inside;
} mount;

static void hand_points_up(sn_arena *arena, const sn_clip_source *source, int joint, const extent *extents,
                           sn_joint_demand *demands, mount *mounts) {
    sn_joint_demand *own = &demands[joint];
    int parent = source->parents[joint];
    mounts[joint] = (mount){joint, sn_affine_identity()};
    if (parent != SN_NONE) {
        sn_joint_demand *owner = &demands[mounts[parent].owner];
        sn_affine local = sn_affine_from_trs(sn_source_joint(source, joint));
        sn_affine inside = sn_affine_mul(&mounts[parent].inside, &local);
        if (own->moves[SN_RT_POSITION]) {
            /* It makes up for the error above, but each step of that costs it bits. */
            sn_vec3 farthest = sn_affine_point(&mounts[parent].inside, extents[joint].farthest);
            SN_PUSH(arena, owner->points, (sn_carried_point){farthest, 2 * own->error});
        } else {
            bool is_rigid = !own->moves[SN_RT_ROTATION] && !own->moves[SN_RT_SCALE];
            if (is_rigid)
                mounts[joint] = (mount){mounts[parent].owner, inside};
            else
                SN_PUSH(arena, owner->points, (sn_carried_point){inside.origin, CARRIED_SHARE * own->place_limit});
            if (!is_rigid || own->children == 0) {
                owner->pull = sn_v3_add(owner->pull, inside.origin);
                add_inertia(&owner->spread, inside.origin);
            }
        }
    }
    for (int axis = 0; axis < SN_OWN_POINTS; axis++) {
        sn_vec3 point = sn_v3_scale(sn_v3_axis(axis), own->reach.at[axis]);
        SN_PUSH(arena, own->points, (sn_carried_point){point, own->error});
        add_inertia(&own->spread, point);
        if (mounts[joint].owner != joint)
            SN_PUSH(arena, demands[mounts[joint].owner].points,
                    (sn_carried_point){sn_affine_point(&mounts[joint].inside, point), CARRIED_SHARE * own->error});
    }
}

sn_joint_demand *sn_joint_demands(sn_arena *arena, const sn_clip_source *source, sn_clip_precision precision) {
    int count = source->joint_count;
    sn_joint_demand *demands = SN_ARRAY(arena, sn_joint_demand, count);
    extent *extents = SN_ARRAY(arena, extent, count);
    const sn_vec3 *squares = largest_squares(arena, source);
    for (int joint = 0; joint < count; joint++)
        measure(source, joint, precision.reach, squares[joint], demands, extents);
    for (int joint = count - 1; joint >= 0; joint--) {
        sn_joint_demand *own = &demands[joint];
        const extent *bounds = &extents[joint];
        double rounding = FLOAT_ROUNDING * (bounds->distance + precision.reach);
        own->error = fmax(0.99 * precision.error - rounding, fmax(rounding, 0.25 * precision.error));
        own->place_limit = own->error * PLACE_SHARE / (1 + SHARE_PER_LINK * bounds->height);
        find_moving_slots(source, joint, STILL_SHARE * own->error, bounds->span, demands);
        int parent = source->parents[joint];
        if (parent == SN_NONE) continue;
        demands[parent].children++;
        extents[parent].span = fmax(extents[parent].span, bounds->offset + bounds->span);
        if (!own->moves[SN_RT_POSITION])
            extents[parent].height = SN_MAX(extents[parent].height, bounds->height + own->moves[SN_RT_ROTATION]);
    }
    mount *mounts = SN_ARRAY(arena, mount, count);
    for (int joint = 0; joint < count; joint++)
        hand_points_up(arena, source, joint, extents, demands, mounts);
    return demands;
}
