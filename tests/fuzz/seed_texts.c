#include "fuzz/seeds.h"

#include "character/joint_map.h"
#include "cutscene/cut_list.h"
#include "engine/catalog.h"
#include "engine/operations.h"
#include "support/humanoid.h"

static const char *const TEXTS[] = {
    "{\"version\": 1, \"events\": [{\"name\": \"Step\", \"joint\": \"LeftFoot\", \"time\": 0.5, \"frame\": 15}]}",
    "{\"events\": [{\"name\": \"\\u00e9\", \"joint\": null, \"time\": 0}, {\"name\": \"\", \"time\": 2}]}",
    "{\"events\": [{\"name\": \"Hit\", \"time\": 0, \"duration\": 1, \"manual\": true}]}",
    "{\"events\": [], \"removed\": [{\"name\": \"Step\", \"time\": 1}]}",
    "{\"nodes\": {\"Hips\": {\"translate\": [0, 1, 0], \"rotate\": [0, 90, 0], \"attributes\": {\"a\": \"on\"}}}}",
    "maps/../a.png",
    "C:\\maps\\a.png",
    "rig:lefthand",
    "#12",
    "01:00:02;05..01:00:03:10",
    "start+12.5..end-0.5s",
    "-00:00:01:00",
};

static const char *sample_value(const sn_option *option) {
    if (option->initial) return option->initial;
    if (option->choices) return option->choices[0];
    return option->type == SN_OPTION_NUMBERS ? "1,2.5" : "2";
}

/* Each option as a flag, and all of them as a recipe's step. */
static void add_operation(seeds *all, const sn_op *op) {
    sn_buffer recipe = {.arena = all->arena};
    sn_buffer_format(&recipe, "{\"options\": [{\"type\": \"number\", \"name\": \"n\", \"default\": 1, \"max\": 2}],\n"
                              "\"rootdir\": \"day{n}\", \"output\": \"out/{folder}/{stem}.fbx\", \"steps\": [{\n");
    sn_option_groups groups = sn_op_groups(all->arena, op);
    for (int g = 0; g < groups.count; g++) {
        for (int i = 0; i < groups.items[g].count; i++) {
            const sn_option *option = &groups.items[g].options[i];
            const char *value = option->type == SN_OPTION_FLAG ? "true" : sample_value(option);
            sn_buffer flag = {.arena = all->arena};
            sn_buffer_format(&flag, "%s=%s", option->name, value);
            add_seed(all, "text", sn_buffer_bytes(&flag));
            sn_buffer_format(&recipe, "\"%s\": \"%s\",\n", option->name, value);
        }
    }
    sn_buffer_format(&recipe, "\"op\": \"%s\"}]}", op->name);
    add_seed(all, "text", sn_buffer_bytes(&recipe));
}

static void add_cut_list(seeds *all, const char *path) {
    sn_cut_list list = {"duel", {30000, 1001}, true};
    SN_PUSH(all->arena, list.cuts, (sn_listed_cut){"1010", "cam_1010", {101, 160}, {1790, 1849}});
    SN_PUSH(all->arena, list.cuts, (sn_listed_cut){"1020", NULL, {40, 49}, {1860, 1869}});
    sn_buffer text = {.arena = all->arena};
    if (sn_cut_list_write(&list, path, &text, NULL, &(sn_error){0})) add_seed(all, "text", sn_buffer_bytes(&text));
}

void add_text_seeds(seeds *all) {
    add_cut_list(all, "cuts.otio");
    add_cut_list(all, "cuts.edl");
    for (int i = 0; i < SN_COUNT(TEXTS); i++)
        add_seed(all, "text", sn_bytes_of_text(TEXTS[i]));
    for (int i = 0; i < sn_catalog_count; i++)
        add_operation(all, sn_catalog[i]);
    const sn_scene *scene = make_humanoid(all->arena, adult_build());
    sn_character character = characterized(all->arena, scene);
    sn_buffer map = {.arena = all->arena};
    sn_json_write(&map, sn_json_own(all->arena, sn_joint_map_to_json(all->arena, scene, &character.joints)), true);
    add_seed(all, "text", sn_buffer_bytes(&map));
}
