/* Debris flies in closed form from its launch, so it costs no state but that, and no step can change its path. */
#include "world_state.h"

#include <math.h>

enum { MOST_BOUNCES = 4 };

static const float GRAVITY = 9.81f, MOST_SPIN = 8; /* radians a second */
static const float GRIP = 0.6f;                    /* the share of its sliding and spin that a bounce leaves */

/* From -1 to 1. */
static float next_random(uint64_t *seed) {
    *seed += 0x9E3779B97F4A7C15u;
    return (float)(sn_rt_hash_bytes(seed, sizeof *seed) >> 40) / (1 << 23) - 1;
}

/* A cannon fires along its own Y. */
void sn_rt_launch_debris(sn_rt_world *world, uint32_t index, uint32_t serial) {
    if (world->level->debris_pool == 0) return;
    const sn_rt_entry_data *entry = sn_rt_entry_row(world->level, index);
    const sn_rt_param_data *params = sn_rt_params_of(world->level, entry);
    sn_rt_matrix muzzle = sn_rt_transform_now(world, entry);
    uint64_t seed = entry->label.id + serial;
    float x, z, way[3];
    do {
        x = next_random(&seed);
        z = next_random(&seed);
    } while (x * x + z * z > 1);
    for (int axis = 0; axis < 3; axis++)
        way[axis] = sn_rt_dot(muzzle.rows[axis], (const float[]){x * entry->reach, 1, z * entry->reach});
    float length = sqrtf(sn_rt_dot(way, way));
    float speed = params[SN_RT_SPEED].number * (1 + params[SN_RT_VARIATION].number * next_random(&seed));
    sn_rt_launch *launch = &world->launches[world->next_launch];
    world->next_launch = (world->next_launch + 1) % world->level->debris_pool;
    *launch = (sn_rt_launch){.time = world->now, .entry = (int32_t)index};
    for (int axis = 0; axis < 3; axis++) {
        launch->position[axis] = muzzle.rows[axis][3];
        launch->velocity[axis] = length > 0 ? way[axis] / length * speed : 0;
        launch->spin[axis] = MOST_SPIN * next_random(&seed);
    }
}

/* A sixteenth of the turn, doubled four times; the C library's sine differs between systems. */
static void turn_by(const float spin[3], float seconds, float out[4]) {
    float tangent[3] = {spin[0] * seconds / 32, spin[1] * seconds / 32, spin[2] * seconds / 32};
    float w = 1 / sqrtf(1 + sn_rt_dot(tangent, tangent)), factor = w;
    for (int i = 0; i < 4; i++) {
        factor *= 2 * w;
        w = 2 * w * w - 1;
    }
    for (int axis = 0; axis < 3; axis++)
        out[axis] = tangent[axis] * factor;
    out[3] = w;
}

static void fly(const sn_rt_launch *launch, const sn_rt_param_data *params, sn_rt_debris *out) {
    float floor = params[SN_RT_FLOOR].number, height = launch->position[1] - floor, rise = launch->velocity[1];
    float left = out->age, travelled = 0, grip = 1;
    if (height < 0) height = 0;
    for (int bounce = 0;; bounce++) {
        float impact = sqrtf(rise * rise + 2 * GRAVITY * height), flight = (rise + impact) / GRAVITY;
        if (left < flight) {
            height += (rise - GRAVITY / 2 * left) * left;
            rise -= GRAVITY * left;
            travelled += grip * left;
            break;
        }
        left -= flight;
        travelled += grip * flight;
        height = 0;
        if (bounce == MOST_BOUNCES) {
            rise = grip = 0;
            break;
        }
        rise = impact * params[SN_RT_BOUNCE].number;
        grip *= GRIP;
    }
    for (int axis = 0; axis < 3; axis++) {
        out->position[axis] = axis == 1 ? floor + height : launch->position[axis] + launch->velocity[axis] * travelled;
        out->velocity[axis] = axis == 1 ? rise : launch->velocity[axis] * grip;
    }
    turn_by(launch->spin, travelled, out->rotation);
}

void sn_rt_update_debris(sn_rt_world *world) {
    world->debris_count = 0;
    for (uint32_t i = 0; i < world->level->debris_pool; i++) {
        const sn_rt_launch *launch = &world->launches[i];
        if (launch->entry < 0) continue;
        const sn_rt_param_data *params =
            sn_rt_params_of(world->level, sn_rt_entry_row(world->level, (uint32_t)launch->entry));
        float age = sn_rt_seconds(world->now - launch->time);
        if (!(age < params[SN_RT_LIFETIME].number)) continue;
        sn_rt_debris *debris = &world->debris[world->debris_count++];
        debris->entry = launch->entry;
        debris->age = age;
        fly(launch, params, debris);
    }
}
