/* Questions about places: triggers and areas of effect. */
#include "world_state.h"

#include <math.h>

static bool enters(const sn_rt_matrix *to_box, const float from[3], const float to[3]) {
    float first = 0, last = 1;
    bool starts_inside = true;
    for (int axis = 0; axis < 3; axis++) {
        const float *row = to_box->rows[axis];
        float a = sn_rt_dot(row, from) + row[3], b = sn_rt_dot(row, to) + row[3];
        if ((a < -1 && b < -1) || (a > 1 && b > 1)) return false;
        starts_inside &= a >= -1 && a <= 1;
        if (a == b) continue;
        float near = ((a < b ? -1 : 1) - a) / (b - a), far = ((a < b ? 1 : -1) - a) / (b - a);
        first = near > first ? near : first;
        last = far < last ? far : last;
    }
    return !starts_inside && first <= last;
}

int sn_rt_move_through_triggers(sn_rt_world *world, const float from[3], const float to[3], const sn_rt_actor *actor) {
    const sn_rt_trigger_data *triggers = SN_RT_TABLE(world->level, sn_rt_trigger_data, SN_RT_TRIGGERS);
    int fired = 0;
    for (int i = 0; i < sn_rt_count(world->level, SN_RT_TRIGGER); i++)
        fired += world->is_enabled[i] && enters(&triggers[i].to_box, from, to) && sn_rt_fire(world, i, actor);
    return fired;
}

/* The wave's front reaches the radius as the area ends. */
static bool hit_by(const sn_rt_world *world, int32_t index, const float point[3], sn_rt_area_hit *hit) {
    const sn_rt_entry_data *entry = sn_rt_entry_row(world->level, (uint32_t)index);
    const sn_rt_param_data *params = sn_rt_params_of(world->level, entry);
    float away[3], radius = params[SN_RT_RADIUS].number * entry->reach;
    for (int axis = 0; axis < 3; axis++)
        away[axis] = point[axis] - sn_rt_entry_transform(world, index)->rows[axis][3];
    double spread = entry->stop == SN_RT_ENDLESS ? 1
                                                 : (double)(world->clocks[entry->clock].time - entry->start) /
                                                       (double)(entry->stop - entry->start);
    float distance = sqrtf(sn_rt_dot(away, away));
    if (!(radius > 0 && distance <= radius * (float)spread)) return false;
    *hit = (sn_rt_area_hit){.entry = index, .strength = 1};
    for (int power = 0; power < params[SN_RT_FALLOFF].whole && power < 4; power++)
        hit->strength *= 1 - distance / radius;
    for (int axis = 0; axis < 3; axis++)
        hit->impulse[axis] =
            (distance > 0 ? away[axis] / distance : axis == 1) * hit->strength * params[SN_RT_IMPULSE].number;
    return true;
}

int sn_rt_areas_at(const sn_rt_world *world, const float point[3], sn_rt_area_hit *hits, int most) {
    int count = 0;
    for (int i = 0; i < world->area_count; i++) {
        sn_rt_area_hit hit;
        if (!hit_by(world, world->areas[i], point, &hit)) continue;
        if (count < most) hits[count] = hit;
        count++;
    }
    return count;
}
