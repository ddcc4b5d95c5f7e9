#include "level_data.h"

#include <string.h>

static const char *text_at(const sn_rt_level *level, uint32_t offset) {
    return SN_RT_TABLE(level, char, SN_RT_TEXT) + offset;
}

int sn_rt_count(const sn_rt_level *level, sn_rt_thing thing) {
    return (int)sn_rt_rows(level, (sn_rt_table)thing);
}

const char *sn_rt_path(const sn_rt_level *level, sn_rt_thing thing, int index) {
    return text_at(level, sn_rt_label_of(level, thing, (uint32_t)index)->path);
}

int sn_rt_find_id(const sn_rt_level *level, sn_rt_thing thing, uint64_t id) {
    const sn_rt_id_data *ids = SN_RT_TABLE(level, sn_rt_id_data, SN_RT_IDS);
    uint32_t low = 0, count = sn_rt_rows(level, SN_RT_IDS);
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (ids[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && ids[low].id == id && ids[low].thing == (uint32_t)thing ? (int)ids[low].index : -1;
}

int sn_rt_find(const sn_rt_level *level, sn_rt_thing thing, const char *path) {
    return sn_rt_find_id(level, thing, sn_rt_hash_bytes(path, strlen(path)));
}

unsigned sn_rt_setpiece_flags(const sn_rt_level *level, int setpiece) {
    return sn_rt_label_of(level, SN_RT_SETPIECE, (uint32_t)setpiece)->flags;
}

const sn_rt_matrix *sn_rt_trigger_box(const sn_rt_level *level, int trigger) {
    return &SN_RT_TABLE(level, sn_rt_trigger_data, SN_RT_TRIGGERS)[trigger].box;
}

sn_rt_entry_kind sn_rt_entry_kind_of(const sn_rt_level *level, int entry) {
    return (sn_rt_entry_kind)sn_rt_entry_row(level, (uint32_t)entry)->kind;
}

const char *sn_rt_entry_type(const sn_rt_level *level, int entry) {
    return text_at(level, sn_rt_entry_row(level, (uint32_t)entry)->type);
}

int sn_rt_entry_type_id(const sn_rt_level *level, int entry) {
    return sn_rt_entry_row(level, (uint32_t)entry)->type_id;
}

int sn_rt_param_count(const sn_rt_level *level, int entry) {
    return (int)sn_rt_entry_row(level, (uint32_t)entry)->params.count;
}

sn_rt_param sn_rt_param_at(const sn_rt_level *level, int entry, int index) {
    const sn_rt_param_data *param = sn_rt_params_of(level, sn_rt_entry_row(level, (uint32_t)entry)) + index;
    return (sn_rt_param){text_at(level, param->name), (sn_rt_param_type)param->type, param->whole, param->number,
                         text_at(level, param->text), (sn_rt_thing)param->thing};
}

bool sn_rt_param_named(const sn_rt_level *level, int entry, const char *name, sn_rt_param *out) {
    for (int i = 0; i < sn_rt_param_count(level, entry); i++) {
        *out = sn_rt_param_at(level, entry, i);
        if (strcmp(out->name, name) == 0) return true;
    }
    return false;
}

static const sn_rt_animation_data *animation_of(const sn_rt_level *level, int entry) {
    return sn_rt_animation_row(level, sn_rt_entry_row(level, (uint32_t)entry)->animation);
}

const sn_rt_skeleton *sn_rt_animation_skeleton(const sn_rt_level *level, int entry) {
    return sn_rt_asset_skeleton(level, animation_of(level, entry)->asset);
}

const sn_rt_matrix *sn_rt_animation_inverse_binds(const sn_rt_level *level, int entry) {
    const sn_rt_asset_data *asset =
        SN_RT_TABLE(level, sn_rt_asset_data, SN_RT_ASSETS) + animation_of(level, entry)->asset;
    return SN_RT_TABLE(level, sn_rt_matrix, SN_RT_BINDS) + asset->binds.first;
}

int sn_rt_animation_bodies(const sn_rt_level *level, int entry, int *first) {
    *first = (int)animation_of(level, entry)->bodies.first;
    return (int)animation_of(level, entry)->bodies.count;
}

int sn_rt_body_count(const sn_rt_level *level) {
    return (int)sn_rt_rows(level, SN_RT_BODIES);
}

const char *sn_rt_body_name(const sn_rt_level *level, int body) {
    return text_at(level, SN_RT_TABLE(level, sn_rt_body_data, SN_RT_BODIES)[body].name);
}

int sn_rt_shape_count(const sn_rt_level *level, int body) {
    return (int)SN_RT_TABLE(level, sn_rt_body_data, SN_RT_BODIES)[body].shapes.count;
}

sn_rt_shape sn_rt_shape_at(const sn_rt_level *level, int body, int index) {
    const sn_rt_shape_data *data = SN_RT_TABLE(level, sn_rt_shape_data, SN_RT_SHAPES) +
                                   SN_RT_TABLE(level, sn_rt_body_data, SN_RT_BODIES)[body].shapes.first + index;
    sn_rt_shape shape = {.kind = (sn_rt_shape_kind)data->kind,
                         .points = SN_RT_TABLE(level, float, SN_RT_POINTS) + 3 * (size_t)data->points.first,
                         .indices = SN_RT_TABLE(level, uint32_t, SN_RT_INDICES) + data->indices.first,
                         .point_count = (int)data->points.count,
                         .index_count = (int)data->indices.count};
    memcpy(shape.position, data->position, sizeof shape.position);
    memcpy(shape.rotation, data->rotation, sizeof shape.rotation);
    memcpy(shape.size, data->size, sizeof shape.size);
    return shape;
}
