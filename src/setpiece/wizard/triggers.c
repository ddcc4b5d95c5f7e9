/* A placement's triggers: one to start it, and one for each that its events hand over to. */
#include "setpiece/wizard/wizard.h"

#include "base/sort.h"
#include "base/text.h"
#include "scene/sampler.h"
#include "scene/skinning.h"
#include "setpiece/collision/bodies.h"

#include <string.h>

/* Metres. A box reaches below the asset's floor, and over a vehicle, for roads that slope. */
static const double DEPTH = 2, LEAST_HEIGHT = 6, GATE_WIDTH = 10;

typedef struct switching {
    int node;
    double time;
    const char *trigger;
    int stage;
} switching;

typedef SN_LIST(switching) switching_list;

const char *sn_wizard_trigger_id(const sn_wizard *w, const char *id, int stage) {
    if (stage < w->options->triggers.count) return w->options->triggers.items[stage];
    return stage == 0 ? sn_text_format(w->arena, "%s_start", id)
                      : sn_text_format(w->arena, "%s_stage%d", id, stage + 1);
}

/* A trigger that starts only other kinds of set piece is the same for every placement. */
static bool is_foreign(const sn_wizard *w, const sn_level *level, int piece, int trigger) {
    if (trigger == SN_NONE) return false;
    const sn_level_node *nodes = level->nodes.items;
    for (int i = 0; i < nodes[trigger].links.count; i++)
        if (sn_wizard_same_file(w->arena, nodes[nodes[trigger].links.items[i]].file, nodes[piece].file)) return false;
    for (int i = 0; i < w->options->triggers.count; i++)
        if (sn_text_equal(w->options->triggers.items[i], nodes[trigger].path)) return false;
    return true;
}

static int by_time(const void *first, const void *second) {
    const switching *a = first, *b = second;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time) : a->node - b->node;
}

static switching_list find_switchings(const sn_wizard *w, const sn_level *level, int piece) {
    const sn_level_node *nodes = level->nodes.items;
    switching_list found = {0};
    for (int node = piece + 1; node < nodes[piece].end; node++) {
        const sn_level_node *it = &nodes[node];
        sn_rt_effect effect = it->definition ? it->definition->effect : SN_RT_NO_EFFECT;
        if (effect != SN_RT_ENABLE_TRIGGER && effect != SN_RT_DISABLE_TRIGGER) continue;
        const json_t *name = it->params[0].value;
        if (!name) name = json_object_get(json_object_get(it->stated, "params"), "Trigger");
        if (!json_is_string(name) ||
            is_foreign(w, level, piece, sn_map_get_text(&level->by_path, json_string_value(name))))
            continue;
        double time = 0;
        for (int above = node; above != piece; above = nodes[above].parent)
            time += (double)nodes[above].start / nodes[nodes[above].parent].rate;
        SN_PUSH(w->arena, found, (switching){node, time, json_string_value(name)});
    }
    sn_sort(found.items, (size_t)found.count, sizeof *found.items, by_time);
    return found;
}

/* A trigger that is disabled before it is ever enabled starts the set piece. Returns the number of stages. */
static int number_stages(const sn_wizard *w, const sn_level *level, switching_list switchings) {
    sn_map stages = {0};
    int count = 1;
    for (int i = 0; i < switchings.count; i++) {
        switching *it = &switchings.items[i];
        if (sn_map_get_text(&stages, it->trigger) == SN_NONE)
            sn_map_put_text(w->arena, &stages, it->trigger,
                            level->nodes.items[it->node].definition->effect == SN_RT_ENABLE_TRIGGER ? count++ : 0);
        it->stage = sn_map_get_text(&stages, it->trigger);
    }
    return count;
}

static bool waits_for_start(const sn_level *level, int piece) {
    for (int held = piece + 1; held < level->nodes.items[piece].end; held = level->nodes.items[held].end)
        if (!(level->nodes.items[held].flags & SN_RT_AUTOPLAYS)) return true;
    return false;
}

/* At rest, in canonical metres. Collision shapes count, since an asset may have nothing else. */
static sn_box3 bounds_of(sn_arena *arena, const sn_scene *scene) {
    const sn_affine *world = sn_scene_rest_world(arena, scene), canonical = sn_space_to_canonical(&scene->space);
    sn_box3 box = sn_box3_empty();
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_mesh *mesh = scene->nodes.items[node].mesh;
        if (!mesh) continue;
        float *points = SN_ARRAY(arena, float, 3 * mesh->point_count);
        sn_node_deform(arena, scene, node, world, NULL, points, NULL);
        for (int i = 0; i < mesh->point_count; i++)
            sn_box3_add(&box, sn_affine_point(&canonical, sn_v3_load(points + 3 * (size_t)i)));
    }
    return box.low.x <= box.high.x ? box : (sn_box3){0};
}

/* Nothing says which way the road runs, so each box surrounds the asset. A later stage's lies within an earlier's. */
static json_t *trigger_box(const sn_wizard *w, const sn_level_node *piece, sn_box3 box, int stage, int stages) {
    const sn_import_options *o = w->options;
    double scale = sn_v3_length(piece->world.axes[0]), margin = o->approach * (stages - stage);
    box.high.y = fmax(box.high.y, box.low.y + LEAST_HEIGHT / scale);
    box.low.y -= DEPTH / scale;
    sn_vec3 position = sn_affine_point(&piece->world, sn_v3_lerp(box.low, box.high, 0.5));
    sn_vec3 size = sn_v3_add(sn_v3_scale(sn_v3_sub(box.high, box.low), scale), sn_v3(2 * margin, 0, 2 * margin));
    if (3 * stage < o->trigger_at.count) {
        memcpy(position.at, o->trigger_at.values + 3 * (size_t)stage, sizeof position.at);
        size = sn_v3(GATE_WIDTH, LEAST_HEIGHT + DEPTH, GATE_WIDTH);
    }
    if (o->trigger_size.count > 0)
        memcpy(size.at, o->trigger_size.values + SN_MIN(3 * stage, o->trigger_size.count - 3), sizeof size.at);
    json_t *trigger = json_pack("{so}", "position", sn_wizard_vector(position));
    if (o->rotation.count > 0) json_object_set_new(trigger, "rotation", sn_json_numbers(o->rotation.values, 3));
    json_object_update_new(trigger,
                           json_pack("{so s[o]}", "size", sn_wizard_vector(size), "starts", sn_json_text(piece->path)));
    if (stage > 0) json_object_set_new(trigger, "enabled", json_false());
    return trigger;
}

static bool link_existing(sn_wizard *w, const sn_level_node *trigger, const char *id, sn_error *err) {
    json_t *starts = json_object_get(trigger->stated, "starts");
    const char *level = w->options->level;
    if (json_is_array(starts))
        return sn_draft_set(w->draft, level, SN_KEYS("triggers", trigger->path, "starts", "-"), sn_json_text(id), err);
    return sn_draft_set(w->draft, level, SN_KEYS("triggers", trigger->path, "starts"),
                        json_pack("[O*o]", starts, sn_json_text(id)), err);
}

static bool add_trigger(sn_wizard *w, const sn_level *level, const sn_level_node *piece, sn_box3 bounds, int stage,
                        int stages, sn_error *err) {
    const char *id = sn_wizard_trigger_id(w, piece->path, stage);
    for (int earlier = 0; earlier < SN_MIN(stage, w->options->triggers.count); earlier++)
        if (sn_text_equal(id, w->options->triggers.items[earlier]))
            return sn_fail(err, SN_ERR_USAGE, "two stages cannot share the trigger \"%s\"", id);
    json_array_append_new(json_object_get(w->step->result, "triggers"), sn_json_text(id));
    int known = sn_map_get_text(&level->by_path, id);
    if (known == SN_NONE)
        return sn_draft_set(w->draft, w->options->level, SN_KEYS("triggers", id),
                            trigger_box(w, piece, bounds, stage, stages), err);
    if (stage >= w->options->triggers.count || level->nodes.items[known].thing != SN_RT_TRIGGER)
        return sn_fail(err, SN_ERR_INPUT, "%s has a \"%s\" already; name the trigger with --trigger", w->options->level,
                       id);
    return link_existing(w, &level->nodes.items[known], piece->path, err);
}

bool sn_wizard_add_triggers(sn_wizard *w, const sn_level *level, int node, json_t *instance, sn_error *err) {
    const sn_import_options *o = w->options;
    const sn_level_node *piece = &level->nodes.items[node];
    switching_list switchings = find_switchings(w, level, node);
    int stages = switchings.count > 0 || waits_for_start(level, node) ? number_stages(w, level, switchings) : 0;
    int given = SN_MAX(o->triggers.count, SN_MAX(o->trigger_at.count, o->trigger_size.count) / 3);
    if (given > stages)
        return sn_fail(err, SN_ERR_INPUT, "it takes %d triggers, and the options give %d", stages, given);

    json_t *overrides = sn_json_own(w->arena, json_object());
    for (int i = 0; i < switchings.count; i++) {
        const switching *it = &switchings.items[i];
        const char *id = sn_wizard_trigger_id(w, piece->path, it->stage);
        if (!sn_text_equal(id, it->trigger))
            json_object_set_new(overrides, level->nodes.items[it->node].path + strlen(piece->path) + 1,
                                json_pack("{so}", "Trigger", sn_json_text(id)));
    }
    if (json_object_size(overrides) > 0) json_object_set(instance, "overrides", overrides);
    if (!sn_draft_set(w->draft, o->level, SN_KEYS("setpieces", piece->path), json_incref(instance), err)) return false;
    json_object_set_new(w->step->result, "triggers", json_array());
    sn_box3 bounds = bounds_of(w->arena, w->asset);
    for (int stage = 0; stage < stages; stage++)
        if (!add_trigger(w, level, piece, bounds, stage, stages, err)) return false;
    return true;
}
