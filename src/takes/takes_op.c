#include "takes/ops.h"

#include "base/map.h"
#include "base/text.h"
#include "base/wildcard.h"
#include "formats/document.h"
#include "op/unsaved.h"
#include "takes/each_take.h"
#include "takes/summary.h"

#include <string.h>

typedef struct options {
    sn_text_list keep, drop, rename;
} options;

static const sn_option option_list[] = {
    {.name = "keep",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, keep),
     .unit = "NAME",
     .help = "Keep only the takes with this name or pattern."},
    {.name = "remove",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, drop),
     .unit = "NAME",
     .help = "Remove the takes with this name or pattern."},
    {.name = "rename",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, rename),
     .unit = "OLD=NEW",
     .help = "Rename a take. Each * in NEW stands for what a * in OLD covers."},
};

static bool list_kept(sn_arena *arena, const sn_scene *scene, const options *o, sn_int_list *kept, sn_error *err) {
    sn_int_list wanted, dropped = {0};
    if (!sn_choose_takes(arena, scene, o->keep, &wanted, err)) return false;
    if (o->drop.count > 0 && !sn_choose_takes(arena, scene, o->drop, &dropped, err)) return false;
    bool *is_dropped = SN_ARRAY(arena, bool, scene->takes.count);
    for (int i = 0; i < dropped.count; i++)
        is_dropped[dropped.items[i]] = true;
    for (int i = 0; i < wanted.count; i++)
        if (!is_dropped[wanted.items[i]]) SN_PUSH(arena, *kept, wanted.items[i]);
    return true;
}

/* Every rule reads the old names, so two takes can swap theirs. */
static bool apply_rule(sn_arena *arena, const sn_scene *scene, const char *rule, const char **new_names,
                       sn_error *err) {
    const char *sign = strrchr(rule, '=');
    if (!sign) return sn_fail(err, SN_ERR_USAGE, "--rename takes OLD=NEW, not \"%s\"", rule);
    const char *old = sn_text_copy(arena, rule, (size_t)(sign - rule));
    sn_int_list chosen;
    if (!sn_choose_takes(arena, scene, (sn_text_list){&old, 1}, &chosen, err)) return false;
    for (int i = 0; i < chosen.count; i++) {
        const char *name = scene->takes.items[chosen.items[i]].name;
        const char *made = sn_wildcard_replace(arena, sn_has_wildcards(old) ? old : "*", name, sign + 1);
        if (!*made) return sn_fail(err, SN_ERR_USAGE, "\"%s\" would leave take \"%s\" without a name", rule, name);
        new_names[chosen.items[i]] = made;
    }
    return true;
}

static bool rename_takes(sn_arena *arena, sn_scene *scene, sn_int_list kept, const char **new_names, sn_error *err) {
    sn_map owners = {0};
    for (int i = 0; i < kept.count; i++) {
        int take = kept.items[i];
        const char *name = new_names[take] ? new_names[take] : scene->takes.items[take].name;
        int other = sn_map_get_text(&owners, name);
        if (other != SN_NONE && (new_names[take] || new_names[other]))
            return sn_fail(err, SN_ERR_INPUT, "takes \"%s\" and \"%s\" would both be named \"%s\"",
                           scene->takes.items[other].name, scene->takes.items[take].name, name);
        sn_map_put_text(arena, &owners, name, take);
    }
    for (int take = 0; take < scene->takes.count; take++)
        if (new_names[take]) scene->takes.items[take].name = new_names[take];
    return true;
}

static bool edit(sn_arena *arena, sn_scene *scene, const options *o, sn_error *err) {
    sn_int_list kept = {0};
    const char **new_names = SN_ARRAY(arena, const char *, scene->takes.count);
    if (!list_kept(arena, scene, o, &kept, err)) return false;
    for (int i = 0; i < o->rename.count; i++)
        if (!apply_rule(arena, scene, o->rename.items[i], new_names, err)) return false;
    if (!rename_takes(arena, scene, kept, new_names, err)) return false;
    sn_keep_takes(scene, kept);
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    bool edits = o->keep.count + o->drop.count + o->rename.count > 0;
    if (edits && !edit(step->arena, scene, o, err)) return false;
    if (edits) sn_step_warn_if_unsaved(step);
    sn_summarize_scene(step->result, scene);
    return true;
}

const sn_op sn_takes_op = {
    .name = "takes",
    .summary = "List, pick and rename takes",
    .help = "Lists the takes that are left. All three options go by the names in the input, and take a name, a place "
            "such as #0, or a pattern with * and ?.",
    .example = "sinew takes shoot.fbx\n"
               "sinew takes shoot.fbx --keep 'Run*' --remove '*_old' -o runs.fbx\n"
               "sinew takes blender.fbx --rename 'Armature|*=*' -o clean.fbx",
    .revision = 1,
    .output = SN_OUTPUT_OPTIONAL,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_takes,
};
