/* A saved state is a heading and then records, each of which names its thing by id. Only what differs from a new world
 * gets one. */
#include "world_state.h"

#include <string.h>

#define STATE_MAGIC "sinewSTA"

enum { STATE_VERSION = 1, LAUNCH = SN_RT_ENTRY + 1 };

typedef struct heading {
    char magic[8];
    uint32_t version, record_count;
    uint64_t checksum; /* of all that follows it */
    uint64_t level;
    sn_rt_ticks now;
    uint32_t next_launch, unused;
} heading;

typedef struct record {
    uint64_t id;
    uint32_t kind; /* an sn_rt_thing, or LAUNCH */
    int32_t value; /* a power level, a switch, a play state, or a place in the pool */
    sn_rt_ticks time;
    union {
        struct {
            sn_rt_ticks set_to, reset_at;
            uint32_t rate;
            uint8_t is_held, is_detached;
        } clock;
        float motion[10];
    } of;
} record;

size_t sn_rt_state_size(const sn_rt_level *level) {
    size_t records = level->debris_pool;
    for (int thing = SN_RT_SETPIECE; thing <= SN_RT_ENTRY; thing++)
        records += (size_t)sn_rt_count(level, (sn_rt_thing)thing);
    return sizeof(heading) + records * sizeof(record);
}

typedef struct writer {
    const sn_rt_level *level;
    char *out;
    size_t room, used;
    record next;
} writer;

static record *begin(writer *w, uint32_t kind, uint32_t index, int32_t value, sn_rt_ticks time) {
    memset(&w->next, 0, sizeof w->next);
    w->next.id = sn_rt_label_of(w->level, kind == LAUNCH ? SN_RT_ENTRY : (sn_rt_thing)kind, index)->id;
    w->next.kind = kind;
    w->next.value = value;
    w->next.time = time;
    return &w->next;
}

static void add(writer *w, const record *it) {
    if (w->used + sizeof *it <= w->room) memcpy(w->out + w->used, it, sizeof *it);
    w->used += sizeof *it;
}

static void save_switches(const sn_rt_world *world, writer *w) {
    const sn_rt_level *level = world->level;
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_PIECES); i++)
        if (world->power_levels[i] != SN_RT_TABLE(level, sn_rt_piece_data, SN_RT_PIECES)[i].power_level)
            add(w, begin(w, SN_RT_SETPIECE, i, world->power_levels[i], 0));
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_TRIGGERS); i++)
        if (world->is_enabled[i] == (sn_rt_label_of(level, SN_RT_TRIGGER, i)->flags & SN_RT_STARTS_OFF))
            add(w, begin(w, SN_RT_TRIGGER, i, world->is_enabled[i], 0));
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_ENTRIES); i++) {
        const sn_rt_entry_data *entry = sn_rt_entry_row(level, i);
        sn_rt_ticks since = entry->kind == SN_RT_ANIMATION ? world->playbacks[entry->animation].resting_since : 0;
        if (since != 0 || world->is_hidden[i] != (entry->label.flags & SN_RT_STARTS_OFF))
            add(w, begin(w, SN_RT_ENTRY, i, world->is_hidden[i], since));
    }
}

size_t sn_rt_save(const sn_rt_world *world, void *out, size_t room) {
    const sn_rt_level *level = world->level;
    writer w = {.level = level, .out = out, .room = room, .used = sizeof(heading)};
    save_switches(world, &w);
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_CLOCKS); i++) {
        const sn_rt_clock *clock = &world->clocks[i];
        if (clock->state == SN_RT_WAITING && clock->reset_at < 0) continue;
        record *it = begin(&w, SN_RT_TIMELINE, i, clock->state, clock->set_at);
        it->of.clock.set_to = clock->set_to;
        it->of.clock.reset_at = clock->reset_at;
        it->of.clock.rate = sn_rt_clock_row(level, i)->rate;
        it->of.clock.is_held = clock->is_held;
        it->of.clock.is_detached = clock->is_detached;
        add(&w, it);
    }
    for (uint32_t i = 0; i < level->debris_pool; i++) {
        const sn_rt_launch *launch = &world->launches[i];
        if (launch->entry < 0) continue;
        record *it = begin(&w, LAUNCH, (uint32_t)launch->entry, (int32_t)i, launch->time);
        memcpy(it->of.motion, launch->position, sizeof launch->position);
        memcpy(it->of.motion + 3, launch->velocity, sizeof launch->velocity);
        memcpy(it->of.motion + 6, launch->spin, sizeof launch->spin);
        add(&w, it);
    }
    if (w.used > room) return 0;
    heading head = {.version = STATE_VERSION,
                    .record_count = (uint32_t)((w.used - sizeof head) / sizeof(record)),
                    .level = level->checksum,
                    .now = world->now,
                    .next_launch = world->next_launch};
    memcpy(head.magic, STATE_MAGIC, sizeof head.magic);
    memcpy(out, &head, sizeof head);
    head.checksum = sn_rt_hash_bytes(w.out + offsetof(heading, level), w.used - offsetof(heading, level));
    memcpy(out, &head, sizeof head);
    return w.used;
}

static record record_at(const char *state, uint32_t index) {
    record it;
    memcpy(&it, state + sizeof(heading) + index * sizeof it, sizeof it);
    return it;
}

static bool is_sound(const record *it, sn_rt_ticks now) {
    if (it->kind > LAUNCH || it->time < 0 || it->time > now) return false;
    return it->kind != SN_RT_TIMELINE ||
           (it->value >= SN_RT_WAITING && it->value <= SN_RT_FINISHED && it->of.clock.set_to >= 0 &&
            it->of.clock.set_to <= SN_RT_LONGEST_TIME && it->of.clock.reset_at >= -SN_RT_SHORTEST_LOOP &&
            it->of.clock.reset_at <= now && it->of.clock.rate >= SN_RT_SLOWEST && it->of.clock.rate <= SN_RT_FASTEST);
}

static bool read_heading(const char *state, size_t size, heading *head) {
    if (size < sizeof *head) return false;
    memcpy(head, state, sizeof *head);
    if (memcmp(head->magic, STATE_MAGIC, sizeof head->magic) != 0 || head->version != STATE_VERSION ||
        size - sizeof *head != (uint64_t)head->record_count * sizeof(record) || head->now < 0 ||
        head->now > SN_RT_LAST_TICK ||
        head->checksum != sn_rt_hash_bytes(state + offsetof(heading, level), size - offsetof(heading, level)))
        return false;
    for (uint32_t i = 0; i < head->record_count; i++) {
        record it = record_at(state, i);
        if (!is_sound(&it, head->now)) return false;
    }
    return true;
}

/* At another speed it goes on from where the old one has brought it. */
static void restore_clock(sn_rt_world *world, uint32_t index, const record *it) {
    sn_rt_clock *clock = &world->clocks[index];
    clock->state = (uint8_t)it->value;
    clock->set_at = it->time;
    clock->set_to = it->of.clock.set_to;
    clock->reset_at = it->of.clock.reset_at;
    clock->is_held = it->of.clock.is_held;
    clock->is_detached = it->of.clock.is_detached;
    const sn_rt_clock_data *data = sn_rt_clock_row(world->level, index);
    if (clock->state == SN_RT_FINISHED) clock->set_to = data->duration;
    if (it->of.clock.rate == data->rate || !sn_rt_clock_runs(clock)) return;
    clock->set_to += sn_rt_at_speed(world->now - clock->set_at, it->of.clock.rate);
    if (clock->set_to > data->duration) clock->set_to = data->duration;
    clock->set_at = world->now;
}

static void restore_record(sn_rt_world *world, const record *it) {
    const sn_rt_level *level = world->level;
    int index = sn_rt_find_id(level, it->kind == LAUNCH ? SN_RT_ENTRY : (sn_rt_thing)it->kind, it->id);
    if (index < 0) return;
    if (it->kind == SN_RT_SETPIECE) world->power_levels[index] = it->value;
    if (it->kind == SN_RT_TRIGGER) world->is_enabled[index] = it->value != 0;
    if (it->kind == SN_RT_TIMELINE) restore_clock(world, (uint32_t)index, it);
    if (it->kind < SN_RT_ENTRY) return;
    const sn_rt_entry_data *entry = sn_rt_entry_row(level, (uint32_t)index);
    if (it->kind == SN_RT_ENTRY) {
        world->is_hidden[index] = it->value != 0;
        if (entry->kind == SN_RT_ANIMATION) world->playbacks[entry->animation].resting_since = it->time;
    } else if (entry->kind == SN_RT_DEBRIS && (uint32_t)it->value < level->debris_pool) {
        sn_rt_launch *launch = &world->launches[it->value];
        *launch = (sn_rt_launch){.time = it->time, .entry = index};
        memcpy(launch->position, it->of.motion, sizeof launch->position);
        memcpy(launch->velocity, it->of.motion + 3, sizeof launch->velocity);
        memcpy(launch->spin, it->of.motion + 6, sizeof launch->spin);
    }
}

/* In a new build a nested timeline may start at another time, so it follows its parent, unless it leads its own life:
 * as one does that loops, or that an event has paused or reset. */
static void settle_clock(sn_rt_world *world, uint32_t index, bool is_new_build) {
    const sn_rt_clock_data *data = sn_rt_clock_row(world->level, index);
    const sn_rt_clock *clock = &world->clocks[index];
    bool is_independent = clock->state != SN_RT_WAITING && (clock->is_detached || (data->label.flags & SN_RT_LOOPS));
    if (is_new_build && data->parent >= 0 && !is_independent) {
        sn_rt_follow_parent(world, index, false);
        return;
    }
    if (clock->state == SN_RT_WAITING) sn_rt_start_autoplay(world, index);
    sn_rt_find_next_cue(world, index, false);
}

bool sn_rt_restore(sn_rt_world *world, const void *state, size_t size) {
    heading head;
    if (!read_heading(state, size, &head)) return false;
    sn_rt_listener *listener = world->listener;
    world->listener = NULL;
    sn_rt_clear_world(world);
    world->now = head.now;
    world->next_launch = head.next_launch < world->level->debris_pool ? head.next_launch : 0;
    for (uint32_t i = 0; i < head.record_count; i++) {
        record it = record_at(state, i);
        restore_record(world, &it);
    }
    for (uint32_t i = 0; i < sn_rt_rows(world->level, SN_RT_CLOCKS); i++)
        settle_clock(world, i, head.level != world->level->checksum);
    world->listener = listener;
    sn_rt_update_poses(world);
    return true;
}
