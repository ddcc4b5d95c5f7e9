/* The small inputs: stored events, a character file, a pose, a cut list, a recipe's steps and output, option values,
 * times and paths. */
#include "fuzz/fuzz.h"

#include "animate/pose/pose.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/pattern.h"
#include "batch/project/blanks.h"
#include "batch/project/form.h"
#include "cutscene/cut_list.h"
#include "engine/catalog.h"
#include "engine/operations.h"
#include "engine/plan.h"
#include "formats/events_json.h"
#include "op/times.h"
#include "support/check.h"
#include "support/humanoid.h"

static const sn_scene *humanoid(void) {
    static const sn_scene *scene;
    if (!scene) scene = make_humanoid(sn_arena_root(SN_MAX_MEMORY), adult_build());
    return scene;
}

static void try_form(sn_arena *arena, const json_t *recipe) {
    sn_form form;
    sn_error err;
    if (!sn_form_read(arena, json_object_get(recipe, "options"), "project", &form, &err)) return;
    sn_json_own(arena, sn_form_to_json(arena, &form));
    sn_blanks blanks = {arena};
    for (int i = 0; i < form.fields.count; i++)
        sn_blanks_add(&blanks, form.fields.items[i].name, form.fields.items[i].initial);
    sn_blanks_fill(&blanks, recipe, &err);
}

static void try_json(sn_arena *arena, const json_t *value) {
    sn_error err;
    sn_buffer written = {.arena = arena};
    sn_json_write_typed(&written, value, true);
    assert_ok(sn_json_parse(arena, sn_buffer_bytes(&written), &err), err);

    sn_scene *scene = sn_scene_clone(arena, humanoid());
    sn_take *take = sn_scene_add_take(scene, "Take", 0, SN_TICKS_PER_SECOND);
    sn_event_joints joints = {arena};
    sn_events_from_json(scene, take, value, &joints, &(sn_notes){.arena = arena});
    sn_json_own(arena, sn_events_to_json(arena, scene, take, &joints));

    if (json_object_get(value, "hips")) sn_characterize(arena, humanoid(), value, NULL, &(sn_character){0}, &err);

    try_form(arena, value);
    sn_plan plan;
    const char *output = json_string_value(json_object_get(value, "output"));
    if (sn_plan_steps(arena, json_object_get(value, "steps"), "project", &plan, &err) && output)
        sn_plan_check_output(&plan, output, &err);
    if (output && sn_pattern_check(arena, output, &err)) sn_pattern_expand(arena, output, "day 1/walk.fbx");
}

/* `name=value`, given to every operation that has such an option. */
static void try_flag(sn_arena *arena, const char *text) {
    const char *equals = strchr(text, '=');
    if (!equals) return;
    const char *name = sn_text_copy(arena, text, (size_t)(equals - text));
    json_t *values = sn_json_own(arena, json_object());
    json_object_set_new(values, name, sn_json_text(equals + 1));
    for (int i = 0; i < sn_catalog_count; i++) {
        sn_option_groups groups = sn_op_groups(arena, sn_catalog[i]);
        sn_arguments arguments = {.values = values, .are_flags = true};
        sn_plan plan;
        sn_error err;
        if (sn_options_find(&groups, name)) sn_plan_op(arena, sn_catalog[i], &arguments, &plan, &err);
    }
}

static void try_times(sn_arena *arena, const char *text) {
    static const sn_rate rates[] = {{30000, 1001}, {24, 1}, {1, 1000}, {100000, 1}};
    const sn_take take = {.name = "Take", .start = -SN_TICKS_PER_SECOND, .stop = SN_TICKS_PER_SECOND};
    sn_time time;
    sn_range range;
    sn_error err;
    for (int i = 0; i < SN_COUNT(rates); i++) {
        if (sn_time_parse(text, &time)) sn_time_resolve(&time, i % 2 ? NULL : &take, rates[i], &(sn_ticks){0}, &err);
        if (sn_range_parse(arena, text, &range)) sn_range_resolve(&range, &take, rates[i], i % 2, &(sn_span){0}, &err);
    }
}

static void try_path(sn_arena *arena, const char *path) {
    const char *joined = sn_path_normalize(arena, sn_path_join(arena, "home", path));
    bool is_inside = sn_text_equal(joined, "home") || sn_text_starts_with(joined, "home/");
    require(is_inside || !sn_path_stays_inside(path), "%s leaves its folder", path);
}

static void try_pose(sn_arena *arena, sn_bytes input) {
    sn_error err;
    json_t *file = sn_pose_parse(arena, "pose.json", input, &err);
    if (!file) return;
    sn_scene *scene = sn_scene_clone(arena, humanoid());
    sn_desk desk = {&(sn_step){arena}, scene, .parts = SN_ARRAY(arena, sn_part_played, scene->nodes.count)};
    sn_pose_from_json(&desk, file, &(sn_text_list){0});
}

static void try_cut_list(sn_arena *arena, const char *path, sn_bytes input) {
    sn_cut_list list, again;
    sn_buffer written = {.arena = arena};
    sn_error err;
    if (sn_cut_list_read(arena, path, input, (sn_rate){30000, 1001}, &list, NULL, &err) && list.cuts.count > 0 &&
        sn_cut_list_write(&list, "cuts.otio", &written, NULL, &err))
        assert_ok(sn_cut_list_read(arena, "cuts.otio", sn_bytes_of_text(sn_buffer_text(&written)), list.rate, &again,
                                   NULL, &err),
                  err);
}

static void try_text(sn_arena *arena, sn_bytes input) {
    sn_error err;
    const json_t *value = sn_json_parse(arena, input, &err);
    const char *text = (const char *)input.data;
    if (value) try_json(arena, value);
    if (value) try_pose(arena, input);
    try_cut_list(arena, value ? "cuts.otio" : "cuts.edl", input);
    try_flag(arena, text);
    try_times(arena, text);
    try_path(arena, text);
    if (!value) sn_scene_find_node(arena, humanoid(), text, &err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_run(data, size, try_text);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    return fuzz_mutate_text(data, size, room, seed);
}
