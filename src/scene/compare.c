#include "scene/compare.h"

#include "base/text.h"

bool sn_space_equal(const sn_space *a, const sn_space *b) {
    return a->metres_per_unit == b->metres_per_unit && sn_v3_equal(a->right, b->right) && sn_v3_equal(a->up, b->up) &&
           sn_v3_equal(a->front, b->front);
}

bool sn_trs_equal(const sn_trs *a, const sn_trs *b) {
    for (int part = 0; part < 4; part++)
        if (a->rotation.at[part] != b->rotation.at[part]) return false;
    return sn_v3_equal(a->position, b->position) && sn_v3_equal(a->scale, b->scale);
}

bool sn_transform_equal(const sn_transform *a, const sn_transform *b) {
    return sn_v3_equal(a->translation, b->translation) && sn_v3_equal(a->rotation, b->rotation) &&
           sn_v3_equal(a->scale, b->scale) && sn_v3_equal(a->pre_rotation, b->pre_rotation) &&
           sn_v3_equal(a->post_rotation, b->post_rotation) && sn_v3_equal(a->rotation_offset, b->rotation_offset) &&
           sn_v3_equal(a->rotation_pivot, b->rotation_pivot) && sn_v3_equal(a->scale_offset, b->scale_offset) &&
           sn_v3_equal(a->scale_pivot, b->scale_pivot) && a->order == b->order && a->inherit == b->inherit;
}

bool sn_property_equal(const sn_property *a, const sn_property *b) {
    return sn_text_equal(a->name, b->name) && a->type == b->type && sn_v3_equal(a->value, b->value) &&
           sn_text_equal(a->text, b->text);
}

static bool node_lists_equal(const sn_node *a, const sn_node *b) {
    if (a->materials.count != b->materials.count || a->properties.count != b->properties.count) return false;
    for (int index = 0; index < a->materials.count; index++)
        if (a->materials.items[index] != b->materials.items[index]) return false;
    for (int index = 0; index < a->properties.count; index++)
        if (!sn_property_equal(&a->properties.items[index], &b->properties.items[index])) return false;
    return true;
}

bool sn_node_equal(const sn_node *a, const sn_node *b) {
    return sn_text_equal(a->name, b->name) && a->origin == b->origin && a->kind == b->kind &&
           sn_transform_equal(&a->transform, &b->transform) && sn_trs_equal(&a->geometric, &b->geometric) &&
           a->hidden == b->hidden && a->mesh == b->mesh && a->skin == b->skin && a->camera == b->camera &&
           a->morph_weights == b->morph_weights && node_lists_equal(a, b);
}

bool sn_track_equal(const sn_track *a, const sn_track *b) {
    for (int part = 0; part < 4; part++) {
        if (a->curves[part] != b->curves[part]) return false;
        if (!a->curves[part] && a->constants[part] != b->constants[part]) return false;
    }
    return a->channel == b->channel && a->index == b->index;
}

bool sn_layer_settings_equal(const sn_layer *a, const sn_layer *b) {
    return sn_text_equal(a->name, b->name) && a->origin == b->origin && a->blend == b->blend &&
           a->weight == b->weight && a->weight_curve == b->weight_curve && a->foreign_curves == b->foreign_curves &&
           a->muted == b->muted && a->rotation_by_channel == b->rotation_by_channel &&
           a->scale_by_channel == b->scale_by_channel;
}

static bool layer_equal(const sn_layer *a, const sn_layer *b) {
    if (!sn_layer_settings_equal(a, b) || a->tracks.count != b->tracks.count) return false;
    for (int index = 0; index < a->tracks.count; index++) {
        const sn_track *first = &a->tracks.items[index], *second = &b->tracks.items[index];
        if (first->node != second->node || !sn_track_equal(first, second)) return false;
    }
    return true;
}

static bool event_equal(const sn_event *a, const sn_event *b) {
    return sn_text_equal(a->name, b->name) && a->node == b->node && a->time == b->time && a->duration == b->duration &&
           a->is_manual == b->is_manual && a->is_deleted == b->is_deleted;
}

static bool cuts_equal(const sn_take *a, const sn_take *b) {
    if (a->cuts.count != b->cuts.count) return false;
    for (int index = 0; index < a->cuts.count; index++) {
        const sn_cut *first = &a->cuts.items[index], *second = &b->cuts.items[index];
        if (first->time != second->time || first->camera != second->camera) return false;
    }
    return true;
}

bool sn_take_equal(const sn_take *a, const sn_take *b) {
    if (!cuts_equal(a, b)) return false;
    if (a->layers.count != b->layers.count || a->events.count != b->events.count) return false;
    for (int index = 0; index < a->layers.count; index++)
        if (!layer_equal(&a->layers.items[index], &b->layers.items[index])) return false;
    for (int index = 0; index < a->events.count; index++)
        if (!event_equal(&a->events.items[index], &b->events.items[index])) return false;
    return sn_text_equal(a->name, b->name) && a->origin == b->origin && a->start == b->start && a->stop == b->stop;
}

bool sn_affine_equal(const sn_affine *a, const sn_affine *b) {
    for (int axis = 0; axis < 3; axis++)
        if (!sn_v3_equal(a->axes[axis], b->axes[axis])) return false;
    return sn_v3_equal(a->origin, b->origin);
}

static bool humanik_equal(const sn_humanik *a, const sn_humanik *b) {
    if (a->slots.count != b->slots.count) return false;
    for (int index = 0; index < a->slots.count; index++) {
        const sn_slot *first = &a->slots.items[index], *second = &b->slots.items[index];
        if (!sn_text_equal(first->name, second->name) || first->node != second->node ||
            !sn_affine_equal(&first->stance, &second->stance))
            return false;
    }
    for (int edge = 0; edge < SN_CONTACT_COUNT; edge++)
        if (a->foot_contacts[edge] != b->foot_contacts[edge] || a->hand_contacts[edge] != b->hand_contacts[edge])
            return false;
    return sn_text_equal(a->name, b->name) && a->origin == b->origin && a->is_locked == b->is_locked;
}

bool sn_scene_equal(const sn_scene *a, const sn_scene *b) {
    if (a->drops_constraints != b->drops_constraints || a->characters.count != b->characters.count) return false;
    for (int index = 0; index < a->characters.count; index++)
        if (!humanik_equal(&a->characters.items[index], &b->characters.items[index])) return false;
    if (a->nodes.count != b->nodes.count || a->takes.count != b->takes.count) return false;
    for (int index = 0; index < a->nodes.count; index++) {
        const sn_node *first = &a->nodes.items[index], *second = &b->nodes.items[index];
        if (first->parent != second->parent || !sn_node_equal(first, second)) return false;
    }
    for (int index = 0; index < a->takes.count; index++)
        if (!sn_take_equal(&a->takes.items[index], &b->takes.items[index])) return false;
    return sn_space_equal(&a->space, &b->space) && sn_rate_equal(a->rate, b->rate);
}
