/* Checks every offset, index and time in a level, so that nothing after this has to. */
#include "level_data.h"

#include <string.h>

const uint32_t sn_rt_row_sizes[SN_RT_TABLE_COUNT] = {sizeof(sn_rt_piece_data),
                                                     sizeof(sn_rt_trigger_data),
                                                     sizeof(sn_rt_clock_data),
                                                     sizeof(sn_rt_entry_data),
                                                     sizeof(sn_rt_id_data),
                                                     sizeof(uint32_t),
                                                     sizeof(sn_rt_cue_data),
                                                     sizeof(sn_rt_param_data),
                                                     sizeof(sn_rt_animation_data),
                                                     sizeof(sn_rt_stage_data),
                                                     sizeof(sn_rt_asset_data),
                                                     sizeof(sn_rt_clip_data),
                                                     sizeof(sn_rt_matrix),
                                                     sizeof(sn_rt_body_data),
                                                     sizeof(sn_rt_shape_data),
                                                     3 * sizeof(float),
                                                     sizeof(uint32_t),
                                                     1,
                                                     1};

/* A word at a time, since a level is checked at every live update. */
uint64_t sn_rt_hash_bytes(const void *data, size_t size) {
    const unsigned char *bytes = data;
    uint64_t hash = 0x9E3779B97F4A7C15u ^ size;
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (size - at >= sizeof word)
            memcpy(&word, bytes + at, sizeof word);
        else
            memcpy(&word, bytes + at, size - at);
        hash = (hash ^ word) * 0xD6E8FEB86659FD93u;
        hash ^= hash >> 32;
    }
    return hash;
}

static bool has(const sn_rt_level *level, sn_rt_table table, int64_t row) {
    return row >= 0 && row < sn_rt_rows(level, table);
}

static bool has_run(const sn_rt_level *level, sn_rt_table table, sn_rt_run run) {
    return (uint64_t)run.first + run.count <= sn_rt_rows(level, table);
}

static bool is_time(sn_rt_ticks time) {
    return time >= 0 && time <= SN_RT_LONGEST_TIME;
}

static bool is_speed(uint32_t speed) {
    return speed >= SN_RT_SLOWEST && speed <= SN_RT_FASTEST;
}

static bool check_tables(const sn_rt_level *level) {
    uint64_t end = sizeof *level;
    for (int table = 0; table < SN_RT_TABLE_COUNT; table++) {
        sn_rt_run run = level->tables[table];
        if (run.first < end || run.first % SN_RT_ALIGNMENT != 0 || run.count > INT32_MAX) return false;
        end = run.first + (uint64_t)run.count * sn_rt_row_sizes[table];
        if (end > level->size) return false;
    }
    uint32_t letters = sn_rt_rows(level, SN_RT_TEXT);
    return letters > 0 && SN_RT_TABLE(level, char, SN_RT_TEXT)[letters - 1] == 0 &&
           level->debris_pool <= SN_RT_MOST_DEBRIS && level->matrix_count <= SN_RT_MOST_MATRICES &&
           level->most_joints <= level->matrix_count;
}

static bool check_labels(const sn_rt_level *level) {
    for (int thing = SN_RT_SETPIECE; thing <= SN_RT_ENTRY; thing++)
        for (uint32_t i = 0; i < sn_rt_rows(level, (sn_rt_table)thing); i++)
            if (!has(level, SN_RT_TEXT, sn_rt_label_of(level, (sn_rt_thing)thing, i)->path)) return false;
    const sn_rt_id_data *ids = SN_RT_TABLE(level, sn_rt_id_data, SN_RT_IDS);
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_IDS); i++)
        if (ids[i].thing > SN_RT_ENTRY || !has(level, (sn_rt_table)ids[i].thing, ids[i].index)) return false;
    return true;
}

static bool check_triggers(const sn_rt_level *level) {
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_PIECES); i++)
        if (!has_run(level, SN_RT_CLOCKS, SN_RT_TABLE(level, sn_rt_piece_data, SN_RT_PIECES)[i].clocks)) return false;
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_TRIGGERS); i++)
        if (!has_run(level, SN_RT_LINKS, SN_RT_TABLE(level, sn_rt_trigger_data, SN_RT_TRIGGERS)[i].links)) return false;
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_LINKS); i++)
        if (!has(level, SN_RT_PIECES, SN_RT_TABLE(level, uint32_t, SN_RT_LINKS)[i])) return false;
    return true;
}

static bool check_cue(const sn_rt_level *level, uint32_t clock, const sn_rt_cue_data *cue) {
    if (cue->action == SN_RT_START_NESTED)
        return has(level, SN_RT_CLOCKS, cue->target) && sn_rt_clock_row(level, cue->target)->parent == (int32_t)clock;
    if (cue->action > SN_RT_REST || !has(level, SN_RT_ENTRIES, cue->target)) return false;
    uint32_t kind = sn_rt_entry_row(level, cue->target)->kind;
    return (cue->action != SN_RT_LAUNCH || kind == SN_RT_DEBRIS) &&
           (cue->action != SN_RT_REST || kind == SN_RT_ANIMATION);
}

static bool check_nesting(const sn_rt_level *level, uint32_t index) {
    const sn_rt_clock_data *clock = sn_rt_clock_row(level, index);
    if (clock->end <= index || clock->end > sn_rt_rows(level, SN_RT_CLOCKS)) return false;
    if (clock->parent < -1 || clock->parent >= (int32_t)index) return false;
    int depth = 0;
    for (int32_t above = clock->parent; above >= 0; above = sn_rt_clock_row(level, (uint32_t)above)->parent)
        if (++depth > SN_RT_MOST_NESTING || clock->end > sn_rt_clock_row(level, (uint32_t)above)->end) return false;
    return true;
}

static bool check_clocks(const sn_rt_level *level) {
    uint32_t next_cue = 0;
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_CLOCKS); i++) {
        const sn_rt_clock_data *clock = sn_rt_clock_row(level, i);
        if (!check_nesting(level, i) || !is_time(clock->start) || !is_time(clock->duration) ||
            !is_speed(clock->speed) || !is_speed(clock->rate) || !has(level, SN_RT_PIECES, clock->piece) ||
            clock->cues.first != next_cue || !has_run(level, SN_RT_CUES, clock->cues) ||
            !has_run(level, SN_RT_ENTRIES, clock->entries))
            return false;
        if ((clock->label.flags & SN_RT_LOOPS) &&
            sn_rt_time_to_cover(clock->duration, clock->rate) < SN_RT_SHORTEST_LOOP)
            return false;
        sn_rt_ticks earlier = 0;
        for (; next_cue < clock->cues.first + clock->cues.count; next_cue++) {
            const sn_rt_cue_data *cue = SN_RT_TABLE(level, sn_rt_cue_data, SN_RT_CUES) + next_cue;
            if (cue->time < earlier || cue->time > clock->duration || !check_cue(level, i, cue)) return false;
            earlier = cue->time;
        }
    }
    return true;
}

static bool check_params(const sn_rt_level *level) {
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_PARAMS); i++) {
        const sn_rt_param_data *param = SN_RT_TABLE(level, sn_rt_param_data, SN_RT_PARAMS) + i;
        if (!has(level, SN_RT_TEXT, param->name) || !has(level, SN_RT_TEXT, param->text) || param->type > SN_RT_NODE ||
            param->thing > SN_RT_ENTRY)
            return false;
        if (param->type == SN_RT_NODE && param->whole != -1 && !has(level, (sn_rt_table)param->thing, param->whole))
            return false;
    }
    return true;
}

static uint32_t joints_of(const sn_rt_level *level, uint32_t asset) {
    return SN_RT_TABLE(level, sn_rt_asset_data, SN_RT_ASSETS)[asset].binds.count;
}

static const void *blob(const sn_rt_level *level, sn_rt_run bytes) {
    return SN_RT_TABLE(level, char, SN_RT_BLOBS) + bytes.first;
}

/* Blobs follow one another, so none is checked twice. */
static bool takes_blob(const sn_rt_level *level, sn_rt_run bytes, uint64_t *end) {
    if (bytes.first < *end || bytes.first % SN_RT_ALIGNMENT != 0 || !has_run(level, SN_RT_BLOBS, bytes)) return false;
    *end = (uint64_t)bytes.first + bytes.count;
    return true;
}

static bool check_assets(const sn_rt_level *level) {
    uint64_t end = 0;
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_ASSETS); i++) {
        const sn_rt_asset_data *asset = SN_RT_TABLE(level, sn_rt_asset_data, SN_RT_ASSETS) + i;
        if (!takes_blob(level, asset->skeleton, &end) || !has_run(level, SN_RT_BINDS, asset->binds)) return false;
        const sn_rt_skeleton *skeleton = sn_rt_skeleton_open(blob(level, asset->skeleton), asset->skeleton.count);
        if (!skeleton || (uint32_t)sn_rt_joint_count(skeleton) != asset->binds.count ||
            asset->binds.count > level->most_joints)
            return false;
    }
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_CLIPS); i++) {
        const sn_rt_clip_data *data = SN_RT_TABLE(level, sn_rt_clip_data, SN_RT_CLIPS) + i;
        if (!takes_blob(level, data->bytes, &end) || !has(level, SN_RT_ASSETS, data->asset)) return false;
        const sn_rt_clip *clip = sn_rt_clip_open(blob(level, data->bytes), data->bytes.count);
        if (!clip || !sn_rt_clip_fits(clip, sn_rt_asset_skeleton(level, data->asset))) return false;
    }
    return true;
}

static bool check_shapes(const sn_rt_level *level) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_SHAPES); i++) {
        const sn_rt_shape_data *shape = SN_RT_TABLE(level, sn_rt_shape_data, SN_RT_SHAPES) + i;
        if (shape->kind > SN_RT_MESH || !has_run(level, SN_RT_POINTS, shape->points) || shape->indices.first != next ||
            !has_run(level, SN_RT_INDICES, shape->indices) || shape->indices.count % 3 != 0)
            return false;
        for (; next < shape->indices.first + shape->indices.count; next++)
            if (SN_RT_TABLE(level, uint32_t, SN_RT_INDICES)[next] >= shape->points.count) return false;
    }
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_BODIES); i++) {
        const sn_rt_body_data *body = SN_RT_TABLE(level, sn_rt_body_data, SN_RT_BODIES) + i;
        if (!has(level, SN_RT_TEXT, body->name) || !has_run(level, SN_RT_SHAPES, body->shapes)) return false;
    }
    return true;
}

static bool is_clip_of(const sn_rt_level *level, int32_t clip, uint32_t asset) {
    return has(level, SN_RT_CLIPS, clip) && SN_RT_TABLE(level, sn_rt_clip_data, SN_RT_CLIPS)[clip].asset == asset;
}

static bool check_stages(const sn_rt_level *level, const sn_rt_animation_data *animation) {
    const sn_rt_stage_data *stages = SN_RT_TABLE(level, sn_rt_stage_data, SN_RT_STAGES) + animation->stages.first;
    for (uint32_t i = 0; i < animation->stages.count; i++) {
        const sn_rt_stage_data *stage = &stages[i];
        if (stage->idle != -1 && !is_clip_of(level, stage->idle, animation->asset)) return false;
        bool is_sound =
            i + 1 == animation->stages.count
                ? stage->action == -1 && stage->start == SN_RT_ENDLESS && stage->stop == SN_RT_ENDLESS
                : is_clip_of(level, stage->action, animation->asset) && is_time(stage->start) && is_time(stage->stop);
        if (!is_sound) return false;
    }
    return animation->stages.count > 0;
}

static bool check_animations(const sn_rt_level *level) {
    uint64_t matrices = 0, stages = 0, bodies = 0;
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_ANIMATIONS); i++) {
        const sn_rt_animation_data *animation = sn_rt_animation_row(level, (int32_t)i);
        if (!has(level, SN_RT_ASSETS, animation->asset) || !has(level, SN_RT_ENTRIES, animation->entry) ||
            !has(level, SN_RT_CLOCKS, animation->clock) || !is_time(animation->blend) || !is_speed(animation->speed) ||
            animation->first_matrix != matrices || animation->stages.first != stages ||
            !has_run(level, SN_RT_STAGES, animation->stages) || animation->bodies.first != bodies ||
            !has_run(level, SN_RT_BODIES, animation->bodies) || !check_stages(level, animation))
            return false;
        for (; bodies < animation->bodies.first + animation->bodies.count; bodies++)
            if (SN_RT_TABLE(level, sn_rt_body_data, SN_RT_BODIES)[bodies].bone >= joints_of(level, animation->asset))
                return false;
        matrices += joints_of(level, animation->asset);
        stages += animation->stages.count;
    }
    return matrices == level->matrix_count;
}

static bool check_entries(const sn_rt_level *level) {
    static const uint32_t effect_params[SN_RT_EFFECT_COUNT] = {0, 1, 1, 1, 1, 1, 1, 1};
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_ENTRIES); i++) {
        const sn_rt_entry_data *entry = sn_rt_entry_row(level, i);
        uint32_t needed = entry->kind == SN_RT_AREA     ? SN_RT_AREA_PARAMS
                          : entry->kind == SN_RT_DEBRIS ? SN_RT_DEBRIS_PARAMS
                                                        : 0;
        if (entry->kind > SN_RT_CUSTOM || entry->effect >= SN_RT_EFFECT_COUNT || !has(level, SN_RT_TEXT, entry->type) ||
            !has(level, SN_RT_CLOCKS, entry->clock) || !has_run(level, SN_RT_PARAMS, entry->params) ||
            entry->params.count < needed || entry->params.count < effect_params[entry->effect] ||
            !is_time(entry->start) || !is_time(entry->reset_to) || entry->stop < entry->start ||
            entry->stop > SN_RT_ENDLESS)
            return false;
        if (entry->animation == -1 && entry->kind != SN_RT_ANIMATION) continue;
        if (!has(level, SN_RT_ANIMATIONS, entry->animation)) return false;
        if (entry->kind != SN_RT_ANIMATION &&
            entry->bone >= joints_of(level, sn_rt_animation_row(level, entry->animation)->asset))
            return false;
    }
    return true;
}

const sn_rt_level *sn_rt_level_open(const void *data, size_t size) {
    const sn_rt_level *level = data;
    if (!data || (uintptr_t)data % SN_RT_ALIGNMENT != 0 || size < sizeof *level) return NULL;
    size_t summed = offsetof(sn_rt_level, debris_pool);
    bool is_sound = memcmp(level->magic, SN_RT_LEVEL_MAGIC, sizeof level->magic) == 0 &&
                    level->version == SN_RT_LEVEL_VERSION && level->size == size &&
                    level->checksum == sn_rt_hash_bytes((const char *)data + summed, size - summed) &&
                    check_tables(level) && check_labels(level) && check_triggers(level) && check_clocks(level) &&
                    check_params(level) && check_assets(level) && check_shapes(level) && check_animations(level) &&
                    check_entries(level);
    return is_sound ? level : NULL;
}
