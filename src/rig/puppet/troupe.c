#include "rig/puppet/troupe.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/document.h"
#include "rig/puppet/player.h"
#include "rig/puppet/show.h"
#include "rig/stock.h"

const char *sn_prefix_from_typed(sn_arena *arena, const char *typed) {
    if (!typed || !*typed || sn_text_equal(typed, ":")) return typed ? "" : NULL;
    return sn_text_ends_with_folded(typed, ":") ? typed : sn_text_format(arena, "%s:", typed);
}

typedef struct memory {
    int group;
    sn_rig_request request;
} memory;

typedef SN_LIST(memory) memory_list;

static bool recall(sn_arena *arena, const sn_scene *scene, memory_list *out, sn_error *err) {
    memory_list props = {0};
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_property *record = sn_node_property(&scene->nodes.items[node], SN_RIG_PROPERTY);
        if (!record || record->type != SN_PROPERTY_TEXT || !record->text) continue;
        memory found = {node};
        if (!sn_rig_request_from_text(arena, record->text, &found.request, err))
            return sn_fail_in(err, "the property " SN_RIG_PROPERTY " of %s", scene->nodes.items[node].name);
        memory_list *list = found.request.fittings.count > 0 ? &props : out;
        SN_PUSH(arena, *list, found);
    }
    for (int i = 0; i < props.count; i++)
        SN_PUSH(arena, *out, props.items[i]);
    return true;
}

/* NULL if the user gave none for it. */
static const char *given_file(const memory_list *all, const memory *one, sn_text_list files) {
    int own_files = 0;
    bool is_claimed = false;
    for (int i = 0; i < files.count; i++)
        if (sn_text_equal(sn_path_name(files.items[i]), one->request.name))
            return sn_rig_name_from_option(files.items[i]);
    for (int i = 0; i < all->count && files.count == 1; i++) {
        own_files += !sn_stock_find(all->items[i].request.name);
        is_claimed |= sn_text_equal(sn_path_name(files.items[0]), all->items[i].request.name);
    }
    bool is_only_one = all->count == 1 || (own_files == 1 && !sn_stock_find(one->request.name));
    return files.count == 1 && !is_claimed && is_only_one ? sn_rig_name_from_option(files.items[0]) : NULL;
}

static bool find_beside(sn_step *step, sn_rig_request *request, sn_error *err) {
    const char *owner = step->document->path ? step->document->path : "";
    sn_bytes text;
    if (sn_stock_find(request->name)) return true;
    if (!step->host->read_beside(step->host->self, owner, request->name, &text, err))
        return sn_fail_in(err, "its rig must lie beside it, or be given with --rig");
    request->name = sn_path_join(step->arena, sn_path_folder(step->arena, owner), request->name);
    return true;
}

/* A prop rests wherever its character's rest pose puts it. */
static void fit_prop(sn_step *step, sn_puppet *prop) {
    sn_player player = sn_player_new(step->arena, prop, NULL);
    sn_player_seek(&player, 0);
    sn_rig_evaluate(&player.state);
    sn_puppet_fit(prop, &player.state, step->notes);
}

bool sn_step_open_troupe(sn_step *step, sn_text_list files, sn_text_list settings, sn_troupe *out, sn_error *err) {
    sn_scene *scene = step->document->scene;
    memory_list memories = {0};
    *out = (sn_troupe){0};
    if (!recall(step->arena, scene, &memories, err)) return false;
    for (const memory *one = memories.items; one && one < memories.items + memories.count; one++) {
        sn_rig_request request = one->request;
        const char *file = given_file(&memories, one, files);
        if (file) request.name = file;
        if (!file && !find_beside(step, &request, err)) return false;
        for (int i = 0; i < settings.count && (file || files.count == 0); i++)
            SN_PUSH(step->arena, request.settings, settings.items[i]);
        const sn_rig *rig = sn_step_load_rig(step, &request, err);
        const char *prefix = sn_name_prefix(step->arena, scene->nodes.items[one->group].name);
        sn_puppet puppet;
        if (!rig ||
            !sn_puppet_bind(scene, rig, &request, prefix, request.fittings.count > 0, step->notes, &puppet, err) ||
            !sn_puppet_bind_controls(&puppet, one->group, err))
            return false;
        if (request.fittings.count > 0) fit_prop(step, &puppet);
        SN_PUSH(step->arena, *out, puppet);
    }
    return true;
}

bool sn_step_require_troupe(sn_step *step, sn_text_list files, sn_troupe *out, sn_error *err) {
    return sn_step_open_troupe(step, files, (sn_text_list){0}, out, err) &&
           (out->count > 0 || sn_fail(err, SN_ERR_INPUT, "it holds no controls; `sinew rig apply` adds them"));
}

bool sn_troupe_show(const sn_troupe *troupe, sn_take *take, int what, sn_notes *notes, sn_error *err) {
    for (int i = 0; i < troupe->count; i++)
        if (!sn_puppet_show(&troupe->items[i], take, what, notes, err)) return false;
    return true;
}

bool sn_step_show_rigs(sn_step *step, sn_text_list files, sn_take *take, sn_error *err) {
    sn_troupe troupe;
    return sn_step_open_troupe(step, files, (sn_text_list){0}, &troupe, err) &&
           sn_troupe_show(&troupe, take, SN_SHOW_JOINTS | SN_SHOW_FRAMES, step->notes, err);
}

static void keep(const sn_scene *scene, int node, bool *removed) {
    for (; node != SN_NONE && removed[node]; node = scene->nodes.items[node].parent)
        removed[node] = false;
}

void sn_troupe_remove_controls(const sn_troupe *troupe, sn_scene *scene) {
    bool *removed = SN_ARRAY(scene->arena, bool, scene->nodes.count);
    for (int i = 0; i < troupe->count; i++) {
        sn_puppet_mark_controls(&troupe->items[i], removed);
        if (troupe->items[i].group == SN_NONE) continue;
        sn_node *group = &scene->nodes.items[troupe->items[i].group];
        sn_property *record = (sn_property *)sn_node_property(group, SN_RIG_PROPERTY);
        record->name = "baked_rig"; /* in case the group stays */
    }
    for (int index = 0; index < scene->nodes.count; index++) {
        const sn_node *node = &scene->nodes.items[index];
        if (node->mesh || node->camera) keep(scene, index, removed);
        if (!removed[index]) keep(scene, node->parent, removed);
        for (int joint = 0; node->skin && joint < node->skin->joint_count; joint++)
            keep(scene, node->skin->joints[joint].node, removed);
    }
    sn_scene_remove_nodes(scene, removed);
}
