/* A hash of all that a game can see of a world. It needs only the runtime. */
#pragma once

#include "runtime/sinew_level.h"

static inline void digest_bytes(uint64_t *hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const unsigned char *)data)[i]) * 0x100000001B3U;
}

static inline void digest_event(void *hash, const sn_rt_event *event) {
    digest_bytes(hash, &event->time, sizeof event->time);
    *(uint64_t *)hash += (uint64_t)event->index * 8 + event->kind;
}

static inline void digest_world(uint64_t *hash, const sn_rt_level *level, const sn_rt_world *world) {
    for (int i = 0; i < sn_rt_count(level, SN_RT_ENTRY); i++) {
        if (sn_rt_entry_kind_of(level, i) != SN_RT_ANIMATION) continue;
        size_t joints = (size_t)sn_rt_joint_count(sn_rt_animation_skeleton(level, i));
        digest_bytes(hash, sn_rt_animation_joints(world, i), joints * sizeof(sn_rt_matrix));
        digest_bytes(hash, &(int32_t){(int32_t)sn_rt_animation_model(world, i)}, sizeof(int32_t));
    }
    for (int i = 0; i < sn_rt_body_count(level); i++)
        digest_bytes(hash, &sn_rt_bodies(world)[i], offsetof(sn_rt_body, is_enabled) + 1);
    int count = 0;
    const int32_t *active = sn_rt_active_entries(world, &count);
    for (int i = 0; i < count; i++)
        digest_bytes(hash, sn_rt_entry_transform(world, active[i]), sizeof(sn_rt_matrix));
    const sn_rt_debris *debris = sn_rt_live_debris(world, &count);
    digest_bytes(hash, debris, (size_t)count * sizeof *debris);
    sn_rt_area_hit hits[4];
    count = sn_rt_areas_at(world, (const float[]){1, 2, 3}, hits, 4);
    digest_bytes(hash, hits, (size_t)(count < 4 ? count : 4) * sizeof *hits);
}
