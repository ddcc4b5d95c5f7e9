#include "cutscene/ops.h"

#include "base/layout.h"
#include "base/text.h"
#include "cutscene/shot.h"

#include <string.h>

typedef struct options {
    sn_text_list only;
} options;

static const sn_option option_list[] = {SN_ONLY_OPTION(options, only)};

static json_t *list_shot(const sn_shot_manifest *shot) {
    json_t *roles = json_object();
    for (int i = 0; i < shot->tags.count; i++)
        json_object_set_new(roles, shot->tags.items[i].role, sn_json_text(shot->tags.items[i].name));
    return json_pack("{so so sI sI sI so}", "shot", sn_json_text(shot->name), "file", sn_json_text(shot->file),
                     "start_frame", (json_int_t)shot->frames.first, "end_frame", (json_int_t)shot->frames.last,
                     "frames", (json_int_t)sn_frame_count(shot->frames), "roles", roles);
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_manifest manifest;
    if (!sn_manifest_read(step, step->input, &manifest, err)) return false;
    sn_tag_list cast = sn_manifest_cast(step->arena, &manifest);
    if (!sn_check_roles(step->arena, cast, o->only, err)) return false;
    json_t *roles = json_array(), *shots = json_array();
    for (int i = 0; i < cast.count; i++)
        json_array_append_new(roles, json_pack("{so ss}", "role", sn_json_text(cast.items[i].role), "kind",
                                               sn_asset_kinds[cast.items[i].kind].word));
    for (int i = 0; i < manifest.shots.count; i++)
        if (sn_shot_manifest_holds(&manifest.shots.items[i], o->only))
            json_array_append_new(shots, list_shot(&manifest.shots.items[i]));
    json_object_update_new(step->result,
                           json_pack("{so so so so}", "campaign", sn_json_text(manifest.campaign), "scene",
                                     sn_json_text(manifest.scene), "roles", roles, "shots", shots));
    return true;
}

static const char *role_at(const json_t *roles, size_t index) {
    return json_string_value(json_object_get(json_array_get(roles, index), "role"));
}

static void describe(const json_t *result, sn_buffer *out) {
    static const char *const numbers[] = {"start_frame", "end_frame", "frames"};
    static const char *const headings[] = {"Shot", "Start", "End", "Length"};
    const json_t *roles = json_object_get(result, "roles"), *shots = json_object_get(result, "shots");
    sn_buffer columns = {.arena = out->arena};
    sn_buffer_add_text(&columns, "lrrr");
    sn_buffer_repeat(&columns, 'l', json_array_size(roles));
    sn_table table = {.arena = out->arena, .columns = sn_buffer_text(&columns)};
    for (int i = 0; i < SN_COUNT(headings); i++)
        sn_table_add(&table, headings[i]);
    for (size_t i = 0; i < json_array_size(roles); i++)
        sn_table_add(&table, role_at(roles, i));
    for (size_t row = 0; row < json_array_size(shots); row++) {
        const json_t *shot = json_array_get(shots, row);
        sn_table_add(&table, json_string_value(json_object_get(shot, "shot")));
        for (int i = 0; i < SN_COUNT(numbers); i++)
            sn_table_add_number(&table, json_number_value(json_object_get(shot, numbers[i])), 0);
        for (size_t i = 0; i < json_array_size(roles); i++) {
            const char *name = json_string_value(json_object_get(json_object_get(shot, "roles"), role_at(roles, i)));
            sn_table_add(&table, name ? sn_text_copy(out->arena, name, strcspn(name, ":")) : "-");
        }
    }
    sn_table_write(out, &table, 0);
}

const sn_op sn_cutscene_list_op = {
    .name = "cutscene list",
    .summary = "Show who is in which shot of a scene",
    .help = "A row for each shot and a column for each role, with the namespace that plays it. Only the manifests are "
            "read.",
    .example = "sinew cutscene list scene_data/duel.json --only knight",
    .revision = 1,
    .output = SN_OUTPUT_NONE,
    .own_input = SN_MANIFEST_WORD,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
