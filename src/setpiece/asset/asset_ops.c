#include "setpiece/asset/ops.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/document.h"
#include "op/node_choice.h"
#include "scene/hierarchy.h"
#include "setpiece/asset/autorig.h"
#include "setpiece/asset/inspection.h"
#include "setpiece/asset/meshes.h"
#include "setpiece/asset/stills.h"
#include "takes/bake.h"
#include "takes/each_take.h"
#include "takes/timing.h"

#include <string.h>

typedef struct options {
    const char *asset, *rules;
    sn_text_list nodes;
    int format;
    bool fix, collision, collision_only;
} options;

static const char *const formats[] = {"fbx", "glb", NULL};

static const sn_option option_list[] = {
    {.name = "asset",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, asset),
     .unit = "NAME",
     .help = "The asset's name without _A, in place of the input's."},
    SN_NODES_OPTION(options, nodes, false,
                    "Rig these nodes and all below them, in place of each tree in which something moves."),
    {.name = "collision-only",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, collision_only),
     .help = "Make <asset>_I, which has the bodies and no visible mesh."},
    {.name = "collision",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, collision),
     .initial = "true",
     .help = "Give collision shapes to the meshes that have none."},
    {.name = "rules",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, rules),
     .help = "A studio's own budgets, names and checking programs."},
    {.name = "fix", .type = SN_OPTION_FLAG, .offset = offsetof(options, fix), .help = "Mend what can be mended."},
    {.name = "format",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(options, format),
     .initial = "fbx",
     .choices = formats,
     .help = "Of the models and clips."},
};

enum { AUTORIG_OPTIONS = 2, VALIDATE_OPTIONS = 6 };

static const char *asset_name(sn_step *step, const options *o, sn_error *err) {
    const char *name = o->asset ? o->asset : sn_path_stem(step->arena, step->input ? step->input : "asset");
    size_t length = strlen(name);
    if (length > 2 && name[length - 2] == '_' && strchr("AI", name[length - 1])) length -= 2;
    const char *full = sn_text_format(step->arena, "%.*s_%c", (int)length, name, o->collision_only ? 'I' : 'A');
    return sn_check_file_word("asset", full, err) ? full : NULL;
}

static bool run_autorig(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    const char *name = asset_name(step, o, err);
    const bool *chosen = name ? sn_choose_shapes(step, step->document->scene, o->nodes, err) : NULL;
    sn_scene *made = chosen ? sn_autorig(step, step->document->scene, chosen, name, err) : NULL;
    if (!made) return false;
    sn_asset_census census = sn_asset_census_of(step->arena, made);
    json_object_set_new(step->result, "asset", sn_json_text(name));
    sn_asset_census_to_json(&census, made, step->result);
    step->document = sn_document_wrap(step->arena, made);
    return true;
}

/* A node that carries others stays, without its mesh. */
static void remove_meshes(sn_scene *scene, bool keeps_shapes) {
    sn_hierarchy tree = sn_hierarchy_of(scene->arena, scene);
    bool *removed = SN_ARRAY(scene->arena, bool, tree.count), *is_needed = SN_ARRAY(scene->arena, bool, tree.count);
    for (int place = tree.count - 1; place >= 0; place--) {
        int index = tree.order[place];
        sn_node *node = &scene->nodes.items[index];
        if (node->mesh && !(keeps_shapes && sn_is_collision_node(node))) {
            removed[index] = !is_needed[index] && node->kind != SN_NODE_JOINT;
            *node = (sn_node){node->name,
                              node->origin,
                              node->parent,
                              node->kind,
                              node->transform,
                              sn_trs_identity(),
                              .properties = node->properties};
        }
        if (!removed[index] && node->parent != SN_NONE) is_needed[node->parent] = true;
    }
    sn_drop_curves_of_lost_morphs(scene);
    sn_scene_remove_nodes(scene, removed);
}

static bool is_rigged(const sn_scene *scene, const bool *chosen) {
    for (int node = 0; node < scene->nodes.count; node++)
        if (chosen[node] && (scene->nodes.items[node].kind == SN_NODE_JOINT || scene->nodes.items[node].skin))
            return true;
    return false;
}

static bool has_skin(const sn_scene *scene) {
    for (int node = 0; node < scene->nodes.count; node++)
        if (scene->nodes.items[node].skin) return true;
    return false;
}

/* So that scenery gets no collision. */
static void keep_chosen(sn_scene *scene, const bool *chosen) {
    for (int node = 0; node < scene->nodes.count; node++)
        if (!chosen[node]) scene->nodes.items[node].mesh = NULL;
    sn_drop_curves_of_lost_morphs(scene);
}

static sn_document *make_asset(sn_step *step, const options *o, const char *name, sn_error *err) {
    sn_document *asset = sn_document_clone(step->arena, step->document);
    const bool *chosen = sn_choose_shapes(step, asset->scene, o->nodes, err);
    if (!chosen) return NULL;
    bool is_hand_built = is_rigged(asset->scene, chosen) || (o->nodes.count == 0 && has_skin(asset->scene));
    int count = asset->scene->nodes.count;
    if (!is_hand_built) keep_chosen(asset->scene, chosen);
    if (o->collision && !sn_add_missing_collision(step, asset->scene, err)) return NULL;
    if (!is_hand_built) {
        bool *with_shapes = SN_ARRAY(step->arena, bool, asset->scene->nodes.count);
        memcpy(with_shapes, chosen, (size_t)count * sizeof *chosen);
        sn_scene *rigged = sn_autorig(step, asset->scene, with_shapes, name, err);
        if (!rigged) return NULL;
        asset = sn_document_wrap(step->arena, rigged);
    }
    sn_int_list clips = {0};
    for (int take = 0; take < asset->scene->takes.count; take++)
        if (!sn_take_is_empty(&asset->scene->takes.items[take])) SN_PUSH(step->arena, clips, take);
    sn_keep_takes(asset->scene, clips);
    if (o->collision_only) remove_meshes(asset->scene, true);
    return asset;
}

static sn_document *make_valid_asset(sn_step *step, const options *o, const char *name, sn_error *err) {
    sn_asset_rules rules;
    sn_document *asset =
        name && sn_asset_rules_read(step, o->rules, &rules, err) ? make_asset(step, o, name, err) : NULL;
    return asset && sn_validate_asset(step, asset->scene, name, &rules, o->fix, err) ? asset : NULL;
}

static bool run_validate(sn_step *step, const void *given, sn_error *err) {
    sn_document *asset = make_valid_asset(step, given, asset_name(step, given, err), err);
    if (asset) step->document = asset;
    return asset != NULL;
}

static void save(sn_step *step, const options *o, const char *name, const sn_document *document) {
    const char *file = sn_text_format(step->arena, "%s.%s", name, formats[o->format]);
    SN_PUSH(step->arena, step->parts, (sn_saved_part){sn_path_join(step->arena, step->output, file), document});
}

static bool save_clips(sn_step *step, const options *o, const char *name, const sn_scene *asset, sn_error *err) {
    for (int take = 0; take < asset->takes.count; take++) {
        sn_scene alone = *asset;
        alone.takes.items += take;
        alone.takes.count = 1;
        sn_scene *clip = sn_scene_clone(step->arena, &alone);
        remove_meshes(clip, false);
        if (!sn_take_bake(clip, clip->takes.items, clip->rate, step->notes, err)) return false;
        sn_take_shift(step->arena, clip->takes.items, -clip->takes.items[0].start);
        save(step, o,
             sn_text_format(step->arena, "%s@%s", name, sn_as_file_word(step->arena, clip->takes.items[0].name)),
             sn_document_wrap(step->arena, clip));
    }
    return true;
}

/* Before its first action, and after its last. */
static void save_stills(sn_step *step, const options *o, const char *name, const sn_scene *asset) {
    const sn_take *first = NULL, *last = NULL;
    for (const sn_take *take = asset->takes.items; take && take < asset->takes.items + asset->takes.count; take++) {
        if (!first || (sn_clip_is_idle(first) && !sn_clip_is_idle(take))) first = take;
        if (!last || sn_clip_is_idle(last) || !sn_clip_is_idle(take)) last = take;
    }
    for (int is_post = 0; is_post < 2; is_post++) {
        const char *full = sn_text_format(step->arena, "%s_%s", name, is_post ? "Post" : "Pre");
        sn_scene *still = sn_still_of(step->arena, asset, is_post ? last : first,
                                      !first    ? 0
                                      : is_post ? last->stop
                                                : first->start,
                                      full);
        if (still) save(step, o, full, sn_document_wrap(step->arena, still));
    }
}

static bool run_export(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    const char *name = asset_name(step, o, err);
    const sn_document *asset = make_valid_asset(step, o, name, err);
    if (!asset || !step->output) return asset != NULL;
    save(step, o, name, asset);
    if (!save_clips(step, o, name, asset->scene, err)) return false;
    save_stills(step, o, name, asset->scene);
    sn_buffer bodies = {.arena = step->arena};
    sn_json_write(&bodies,
                  sn_json_own(step->arena, sn_bodies_to_json(asset->scene, sn_bodies_of(step->arena, asset->scene))),
                  true);
    const char *path = sn_path_join(step->arena, step->output, sn_text_format(step->arena, "%s_Bodies.json", name));
    SN_PUSH(step->arena, step->parts, (sn_saved_part){path, NULL, sn_buffer_bytes(&bodies)});
    save(step, o, sn_text_format(step->arena, "%s_Source", name), step->document);
    return true;
}

const sn_op sn_setpiece_autorig_op = {
    .name = "setpiece autorig",
    .summary = "Turn keyframed shapes into one skinned mesh with the same motion",
    .help = "Gives a new file with the joint Root_<asset>_A, a Joint_<shape> at each shape's rotate pivot, and every "
            "take. A shape that is hidden for a while is scaled to nothing meanwhile.",
    .example = "sinew setpiece autorig blockout.fbx --asset Crane -o Crane_A.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = AUTORIG_OPTIONS,
    .options_size = sizeof(options),
    .run = run_autorig,
    .describe = sn_describe_validation,
};

const sn_op sn_setpiece_validate_op = {
    .name = "setpiece validate",
    .summary = "Check a set piece's asset as exporting would",
    .help = "Holds it to the rules on names, budgets, unbound vertices, scaled bodies, bad hulls and bodies without a "
            "bone, and says what --fix would do. With an error the exit status is 1. With -o it saves the rigged asset "
            "alone.",
    .example = "sinew setpiece validate tower.fbx --rules studio.rules.json",
    .revision = 1,
    .output = SN_OUTPUT_OPTIONAL,
    .options = option_list,
    .option_count = VALIDATE_OPTIONS,
    .options_size = sizeof(options),
    .run = run_validate,
    .describe = sn_describe_validation,
};

const sn_op sn_setpiece_export_op = {
    .name = "setpiece export",
    .summary = "Make a set piece's game files from its source, in one step",
    .help = "Rigs the shapes unless the source has a rig, adds missing collision, and validates. Then it writes the "
            "skinned model <asset>_A, each clip, the bodies, the static _Pre and _Post models and a snapshot of the "
            "source. With an error it writes nothing.",
    .example = "sinew setpiece export tower.fbx --asset Tower -o assets\n"
               "sinew setpiece export barrier.fbx --collision-only --rules studio.rules.json --fix -o assets",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .saves_parts = "The folder to write into.",
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run_export,
    .describe = sn_describe_validation,
};
