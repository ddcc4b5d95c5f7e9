/* A world's memory, and the questions that only read it. */
#include "world_state.h"

#include <string.h>

typedef struct carver {
    char *memory; /* NULL to count only */
    size_t used;
} carver;

static void *carve(carver *from, size_t count, size_t size) {
    void *piece = from->memory ? from->memory + from->used : NULL;
    from->used += (count * size + SN_RT_ALIGNMENT - 1) / SN_RT_ALIGNMENT * SN_RT_ALIGNMENT;
    return piece;
}

#define CARVE(field, count) ((field) = carve(&from, count, sizeof *(field)))

static bool lasts(const sn_rt_entry_data *entry) {
    return entry->kind != SN_RT_ANIMATION && entry->kind != SN_RT_DEBRIS && entry->kind != SN_RT_GAME_EVENT;
}

static size_t lay_out(const sn_rt_level *level, void *memory, sn_rt_world *world) {
    carver from = {memory, 0};
    size_t clocks = sn_rt_rows(level, SN_RT_CLOCKS), entries = sn_rt_rows(level, SN_RT_ENTRIES);
    size_t lasting = 0, riders = 0;
    for (uint32_t i = 0; i < entries; i++) {
        lasting += lasts(sn_rt_entry_row(level, i));
        riders += lasts(sn_rt_entry_row(level, i)) && sn_rt_entry_row(level, i)->animation >= 0;
    }
    carve(&from, 1, sizeof *world);
    CARVE(world->clocks, clocks);
    CARVE(world->queue, clocks);
    CARVE(world->playbacks, sn_rt_rows(level, SN_RT_ANIMATIONS));
    CARVE(world->is_hidden, entries);
    CARVE(world->is_enabled, sn_rt_rows(level, SN_RT_TRIGGERS));
    CARVE(world->power_levels, sn_rt_rows(level, SN_RT_PIECES));
    CARVE(world->launches, level->debris_pool);
    CARVE(world->rosters, clocks);
    CARVE(world->lasting, lasting);
    CARVE(world->rostered, lasting);
    CARVE(world->riding, lasting);
    CARVE(world->active, lasting);
    CARVE(world->areas, lasting);
    CARVE(world->rider_of, entries);
    CARVE(world->mounts, riders);
    CARVE(world->riders, riders);
    CARVE(world->joints, level->matrix_count);
    CARVE(world->spare_joints, level->most_joints);
    CARVE(world->bodies, sn_rt_rows(level, SN_RT_BODIES));
    CARVE(world->debris, level->debris_pool);
    for (int i = 0; i < 2; i++)
        world->poses[i] = carve(&from, 1, sn_rt_pose_size((int)level->most_joints));
    return from.used;
}

size_t sn_rt_world_size(const sn_rt_level *level) {
    sn_rt_world counted;
    return lay_out(level, NULL, &counted);
}

static void list_lasting(sn_rt_world *world) {
    const sn_rt_level *level = world->level;
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_ENTRIES); i++)
        world->rosters[sn_rt_entry_row(level, i)->clock].first += lasts(sn_rt_entry_row(level, i));
    for (uint32_t i = 0, first = 0; i < sn_rt_rows(level, SN_RT_CLOCKS); i++) {
        uint32_t count = world->rosters[i].first;
        world->rosters[i].first = first;
        first += count;
    }
    for (uint32_t i = 0, riders = 0; i < sn_rt_rows(level, SN_RT_ENTRIES); i++) {
        const sn_rt_entry_data *entry = sn_rt_entry_row(level, i);
        sn_rt_roster *roster = &world->rosters[entry->clock];
        world->rider_of[i] = -1;
        if (lasts(entry)) world->lasting[roster->first + roster->count++] = (int32_t)i;
        if (!lasts(entry) || entry->animation < 0) continue;
        world->mounts[riders] =
            (sn_rt_mount){entry->transform, sn_rt_animation_row(level, entry->animation)->first_matrix + entry->bone};
        world->rider_of[i] = (int32_t)riders++;
    }
}

void sn_rt_clear_world(sn_rt_world *world) {
    const sn_rt_level *level = world->level;
    world->now = 0;
    world->next_launch = 0;
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_CLOCKS); i++) {
        world->clocks[i] = (sn_rt_clock){.reset_at = -SN_RT_SHORTEST_LOOP, .due = SN_RT_NEVER, .place = i};
        world->queue[i] = i;
        world->rosters[i].is_current = false;
    }
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_ANIMATIONS); i++)
        world->playbacks[i] = (sn_rt_playback){.posed_for = -1};
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_ENTRIES); i++)
        world->is_hidden[i] = sn_rt_entry_row(level, i)->label.flags & SN_RT_STARTS_OFF;
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_TRIGGERS); i++)
        world->is_enabled[i] = !(sn_rt_label_of(level, SN_RT_TRIGGER, i)->flags & SN_RT_STARTS_OFF);
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_PIECES); i++)
        world->power_levels[i] = SN_RT_TABLE(level, sn_rt_piece_data, SN_RT_PIECES)[i].power_level;
    for (uint32_t i = 0; i < level->debris_pool; i++)
        world->launches[i] = (sn_rt_launch){.entry = -1};
}

sn_rt_world *sn_rt_world_init(void *memory, size_t size, const sn_rt_level *level, sn_rt_listener *listener,
                              void *user) {
    if (!memory || (uintptr_t)memory % SN_RT_ALIGNMENT != 0 || size < sn_rt_world_size(level)) return NULL;
    sn_rt_world *world = memset(memory, 0, sn_rt_world_size(level));
    *world = (sn_rt_world){.level = level, .listener = listener, .user = user};
    lay_out(level, memory, world);
    list_lasting(world);
    sn_rt_clear_world(world);
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_CLOCKS); i++)
        sn_rt_start_autoplay(world, i);
    sn_rt_advance(world, 0);
    return world;
}

void sn_rt_advance(sn_rt_world *world, sn_rt_ticks ticks) {
    sn_rt_ticks left = SN_RT_LAST_TICK - world->now;
    sn_rt_run_cues(world, world->now + (ticks < 0 ? 0 : ticks > left ? left : ticks));
    sn_rt_update_poses(world);
}

sn_rt_ticks sn_rt_now(const sn_rt_world *world) {
    return world->now;
}

bool sn_rt_trigger_is_enabled(const sn_rt_world *world, int trigger) {
    return world->is_enabled[trigger];
}

int sn_rt_power_level(const sn_rt_world *world, int setpiece) {
    return world->power_levels[setpiece];
}

sn_rt_play_state sn_rt_timeline_state(const sn_rt_world *world, int timeline) {
    const sn_rt_clock *clock = &world->clocks[timeline];
    return clock->state == SN_RT_PLAYING && clock->is_held ? SN_RT_PAUSED : (sn_rt_play_state)clock->state;
}

sn_rt_ticks sn_rt_timeline_time(const sn_rt_world *world, int timeline) {
    return sn_rt_clock_time(world, (uint32_t)timeline);
}

const int32_t *sn_rt_active_entries(const sn_rt_world *world, int *count) {
    *count = world->active_count;
    return world->active;
}

const sn_rt_matrix *sn_rt_entry_transform(const sn_rt_world *world, int entry) {
    return world->rider_of[entry] < 0 ? &sn_rt_entry_row(world->level, (uint32_t)entry)->transform
                                      : &world->riders[world->rider_of[entry]];
}

sn_rt_model sn_rt_animation_model(const sn_rt_world *world, int entry) {
    return world->is_hidden[entry] ? SN_RT_NO_MODEL
                                   : world->playbacks[sn_rt_entry_row(world->level, (uint32_t)entry)->animation].model;
}

const sn_rt_matrix *sn_rt_animation_joints(const sn_rt_world *world, int entry) {
    return world->joints +
           sn_rt_animation_row(world->level, sn_rt_entry_row(world->level, (uint32_t)entry)->animation)->first_matrix;
}

const sn_rt_body *sn_rt_bodies(const sn_rt_world *world) {
    return world->bodies;
}

const sn_rt_debris *sn_rt_live_debris(const sn_rt_world *world, int *count) {
    *count = world->debris_count;
    return world->debris;
}
