#include "cutscene/ops.h"

#include "base/path.h"
#include "base/text.h"
#include "cutscene/guessing.h"
#include "cutscene/staging.h"

#include <string.h>

typedef struct checking {
    sn_step *step;
    sn_manifest manifest;
    sn_staging stage; /* with the roles so far, once a shot has opened */
    json_t *errors, *warnings;
} checking;

static void find(json_t *list, const char *text) {
    json_array_append_new(list, sn_json_text(text));
}

static bool has_role(sn_tag_list tags, const sn_tag *wanted) {
    for (int i = 0; tags.items && i < tags.count; i++)
        if (tags.items[i].kind == wanted->kind && sn_text_equal(tags.items[i].role, wanted->role)) return true;
    return false;
}

static void check_cast(checking *c) {
    sn_arena *arena = c->step->arena;
    sn_tag_list cast = sn_manifest_cast(arena, &c->manifest), listed = c->manifest.roles;
    for (const sn_tag *tag = cast.items; tag && tag < cast.items + cast.count; tag++)
        if (!has_role(listed, tag))
            find(c->errors, sn_text_format(arena, "the scene's \"%s\" lack \"%s\", which a shot holds",
                                           sn_asset_kinds[tag->kind].scene_key, tag->role));
    for (const sn_tag *tag = listed.items; tag && tag < listed.items + listed.count; tag++)
        if (!has_role(cast, tag))
            find(c->warnings,
                 sn_text_format(arena, "no shot holds the %s \"%s\"", sn_asset_kinds[tag->kind].word, tag->role));
}

static void check_word(checking *c, const sn_shot_manifest *shot, const char *key, const char *wanted) {
    const char *stated = json_string_value(json_object_get(shot->stated, key));
    if (stated && !sn_text_equal(stated, wanted))
        find(c->errors, sn_text_format(c->step->arena, "shot %s: its %s is \"%s\", and the scene's \"%s\"", shot->name,
                                       key, stated, wanted));
}

static void check_assets(checking *c, const sn_shot *shot) {
    sn_arena *arena = c->step->arena;
    sn_error cause;
    for (const sn_asset *asset = shot->assets.items; asset <= SN_LAST(shot->assets); asset++) {
        if (asset->tag.kind == SN_CAMERA) continue;
        int member = sn_find_role(c->stage.cast, false, asset->tag.role);
        if (member == SN_NONE) member = sn_staging_join(&c->stage, asset->tag);
        if (!sn_staging_dress(&c->stage, member, shot->footage.scene, asset, &cause))
            find(c->errors, sn_text_format(arena, "shot %s: %s", shot->name, cause.message));
    }
    sn_tag_list untagged = sn_guess_tags(arena, shot->footage.scene, shot->assets);
    for (const sn_tag *tag = untagged.items; tag && tag < untagged.items + untagged.count; tag++)
        find(tag->kind == SN_CHARACTER ? c->errors : c->warnings,
             sn_text_format(arena, "shot %s: its file holds \"%s\", which its manifest lacks", shot->name, tag->name));
}

static void check_shot(checking *c, const sn_shot_manifest *stated) {
    sn_shot shot;
    sn_error cause;
    check_word(c, stated, "campaign", c->manifest.campaign);
    check_word(c, stated, "scene", c->manifest.scene);
    if (!sn_shot_open(c->step, stated, NULL, &shot, &cause)) {
        find(c->errors, cause.message);
        return;
    }
    if (!c->stage.scene) c->stage = sn_staging_like(c->step->arena, shot.footage.scene, NULL);
    if (!sn_shot_check_rate(&shot, c->stage.scene->rate, &cause)) find(c->errors, cause.message);
    check_assets(c, &shot);
}

static bool check_for_unlisted(checking *c, sn_error *err) {
    sn_step *step = c->step;
    const char *folder = sn_path_folder(step->arena, c->manifest.shots.items[0].file);
    sn_text_list names = {0};
    if (!step->host->list_folder(step->host->self, folder, false, &names, err)) return false;
    sn_map listed = {0};
    for (int i = 0; i < c->manifest.shots.count; i++)
        sn_map_put_text(step->arena, &listed, sn_path_name(c->manifest.shots.items[i].file), i);
    for (int i = 0; i < names.count; i++)
        if (sn_shot_of_file_name(step->arena, names.items[i]) && sn_text_ends_with_folded(names.items[i], ".fbx") &&
            sn_map_get_text(&listed, names.items[i]) == SN_NONE)
            find(c->warnings, sn_text_format(step->arena, "%s is in no shot of the scene", names.items[i]));
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    (void)given;
    checking c = {step, .errors = json_array(), .warnings = json_array()};
    json_object_set_new(step->result, "errors", c.errors);
    json_object_set_new(step->result, "warnings", c.warnings);
    if (!sn_manifest_read(step, step->input, &c.manifest, err)) return false;
    json_object_set_new(step->result, "shots", json_integer(c.manifest.shots.count));
    check_cast(&c);
    for (int i = 0; i < c.manifest.shots.count; i++) {
        if (!step->host->progress(step->host->self, (double)i / c.manifest.shots.count, err)) return false;
        check_shot(&c, &c.manifest.shots.items[i]);
    }
    if (!check_for_unlisted(&c, err)) return false;
    step->fails_check = json_array_size(c.errors) > 0;
    return !step->fails_check || sn_fail(err, SN_ERR_INPUT, "the manifests and the files disagree");
}

static void describe(const json_t *result, sn_buffer *out) {
    static const char *const kinds[] = {"error", "warning"}, *const keys[] = {"errors", "warnings"};
    for (int kind = 0; kind < SN_COUNT(kinds); kind++) {
        const json_t *list = json_object_get(result, keys[kind]);
        for (size_t i = 0; i < json_array_size(list); i++)
            sn_buffer_format(out, "%s: %s\n", kinds[kind],
                             sn_text_printable(out->arena, json_string_value(json_array_get(list, i))));
    }
    if (json_array_size(json_object_get(result, "errors")) == 0)
        sn_buffer_format(out, "All %lld shots agree with their manifests.\n",
                         (long long)json_integer_value(json_object_get(result, "shots")));
}

const sn_op sn_cutscene_check_op = {
    .name = "cutscene check",
    .summary = "Hold a scene's manifests against its files",
    .help = "Lists every missing file, namespace or camera, range outside its take, other frame rate or skeleton, and "
            "character that no manifest names. With any of those the exit status is 1.",
    .example = "sinew cutscene check scene_data/duel.json",
    .revision = 1,
    .output = SN_OUTPUT_NONE,
    .own_input = SN_MANIFEST_WORD,
    .run = run,
    .describe = describe,
};
