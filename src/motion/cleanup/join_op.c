#include "motion/cleanup/ops.h"

#include "base/limits.h"
#include "motion/cast.h"
#include "motion/cleanup/findings.h"
#include "motion/cleanup/join.h"
#include "motion/edit/ranges.h"
#include "takes/each_take.h"
#include "takes/merge.h"
#include "takes/summary.h"

#define NOTICED_SHORTFALL 0.005 /* metres */
#define LONGEST_SEARCH 2000     /* frames: each on one side is held against each on the other */

typedef struct options {
    sn_text_list more, takes;
    sn_time blend, search;
    bool keep_places;
    const char *name, *map;
} options;

static const sn_option option_list[] = {
    {.name = "with",
     .type = SN_OPTION_FILES,
     .positional = true,
     .offset = offsetof(options, more),
     .help = "Clips of the same skeleton to follow, in order."},
    {.name = "take",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, takes),
     .unit = "NAME",
     .help = "The input's own takes to join, in the order given. One may come twice. All if not given."},
    SN_BLEND_OPTION(options, blend, "0.25s", "How long two clips overlap."),
    {.name = "seam-search",
     .type = SN_OPTION_TIME,
     .offset = offsetof(options, search),
     .initial = "0",
     .help = "Cut up to this much from each side of a seam, to blend where the clips are most alike."},
    {.name = "keep-places",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, keep_places),
     .help = "Leave each clip where it is in the world."},
    {.name = "name",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, name),
     .unit = "NAME",
     .help = "The joined take's name, in place of the first one's."},
    SN_MAP_OPTION(options, map),
};

static bool choose_parts(sn_step *step, const options *o, sn_int_list *parts, sn_error *err) {
    sn_scene *scene = step->document->scene;
    for (int i = 0; i < SN_MAX(o->takes.count, 1); i++) {
        sn_int_list chosen;
        if (!sn_choose_takes_to_edit(step, o->takes.count ? (sn_text_list){&o->takes.items[i], 1} : o->takes, &chosen,
                                     err))
            return false;
        for (int k = 0; k < chosen.count; k++)
            SN_PUSH(step->arena, *parts, chosen.items[k]);
    }
    int own_count = scene->takes.count;
    for (int i = 0; i < o->more.count; i++)
        if (!sn_add_takes_of_file(step, o->more.items[i], err)) return false;
    for (int take = own_count; take < scene->takes.count; take++)
        SN_PUSH(step->arena, *parts, take);
    return parts->count > 1 ||
           sn_fail(err, SN_ERR_USAGE, "there is only one take to join; name another file, or give --take twice");
}

static void replace_parts(sn_arena *arena, sn_scene *scene, sn_int_list parts, sn_take joined) {
    bool *is_used = SN_ARRAY(arena, bool, scene->takes.count);
    for (int i = 0; i < parts.count; i++)
        is_used[parts.items[i]] = parts.items[i] != parts.items[0];
    scene->takes.items[parts.items[0]] = joined;
    sn_int_list kept = {0};
    for (int take = 0; take < scene->takes.count; take++)
        if (!is_used[take]) SN_PUSH(arena, kept, take);
    sn_keep_takes(scene, kept);
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    sn_joining joining = {.aligns = !o->keep_places};
    sn_int_list parts = {0};
    double blend, search;
    if (!sn_resolve_length(&o->blend, "blend", scene->rate, &blend, err) ||
        !sn_resolve_length(&o->search, "seam-search", scene->rate, &search, err) ||
        !sn_step_find_character(step, o->map, &joining.character, err) || !choose_parts(step, o, &parts, err))
        return false;
    if (search > LONGEST_SEARCH)
        return sn_fail(err, SN_ERR_LIMIT, "--seam-search may be at most %d frames; trim the clips first",
                       LONGEST_SEARCH);
    joining.overlap = (int)fmin(round(blend), SN_MAX_FRAMES);
    joining.search = (int)round(search);
    if (!joining.character && joining.aligns)
        sn_notes_add(step->notes, SN_NOTE_INFO, "found no body, so the clips stay where they are");
    sn_take joined;
    if (!sn_join_takes(scene, parts, &joining, &joined, step->notes, err)) return false;
    if (o->name) joined.name = o->name;
    replace_parts(step->arena, scene, parts, joined);
    if (joining.shortfall > NOTICED_SHORTFALL)
        sn_notes_add(step->notes, SN_NOTE_WARNING,
                     "the clips are out of step, and a planted foot slides by up to %.0f mm; try --seam-search 0.5s",
                     joining.shortfall * 1000);
    json_t *entry = sn_summarize_take(step->result, scene, &joined), *seams = json_array();
    json_object_set_new(entry, "seams", seams);
    for (int i = 0; i < joining.seams.count; i++)
        json_array_append_new(seams,
                              sn_json_number(sn_shown_frame(scene->rate, joined.start) + joining.seams.items[i]));
    sn_report_millimetres(entry, "short_mm", joining.shortfall);
    return true;
}

const sn_op sn_join_op = {
    .name = "join",
    .summary = "Put clips end to end, aligned and blended",
    .help = "Each clip is turned and moved to where the one before leaves off, and the two overlap in a blend in which "
            "planted feet do not slide. Events, camera cuts, blend shapes and custom properties follow.\n"
            "The joined take replaces the takes that it was made from.",
    .example = "sinew join walk.fbx stop.fbx --seam-search 0.5s -o walk_stop.fbx\n"
               "sinew join moves.fbx --take Draw --take Fire --name DrawFire -o moves.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_takes,
};
