#include "cutscene/ops.h"

#include "base/text.h"
#include "cutscene/parts.h"
#include "takes/bake.h"

typedef struct options {
    sn_text_list only;
    int format;
    bool cameras;
} options;

static const char *const formats[] = {"fbx", "glb", NULL}, *const extensions[] = {".fbx", ".glb"};

static const sn_option option_list[] = {
    SN_ONLY_OPTION(options, only),
    {.name = "cameras",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, cameras),
     .help = "With --only, write those shots' cameras too."},
    {.name = "format",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(options, format),
     .initial = "fbx",
     .choices = formats,
     .help = "Of the files."},
};

static bool is_wanted(const options *o, const sn_shot *shot, int asset) {
    const sn_tag *tag = &shot->assets.items[asset].tag;
    if (tag->kind == SN_CAMERA) return asset == shot->camera && (o->cameras || o->only.count == 0);
    for (int i = 0; i < o->only.count; i++)
        if (sn_text_equal(o->only.items[i], tag->role)) return true;
    return o->only.count == 0;
}

/* A game knows its skeletons without namespaces. */
static bool export_asset(sn_step *step, const options *o, const sn_shot *shot, const sn_asset *asset, sn_error *err) {
    sn_scene *part = sn_part_of(step, shot, asset, asset->tag, err);
    if (!part || !sn_take_bake(part, part->takes.items, part->rate, step->notes, err)) return false;
    for (int node = 0; node < part->nodes.count; node++)
        part->nodes.items[node].name = sn_tag_local_name(&asset->tag, part->nodes.items[node].name);
    const char *name = asset->tag.kind == SN_CAMERA ? "cam" : asset->tag.role;
    const char *path =
        sn_part_path(step->arena, step->output, asset->tag.kind, name, shot->name, extensions[o->format]);
    SN_PUSH(step->arena, step->parts, (sn_saved_part){path, sn_document_wrap(step->arena, part)});
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_manifest manifest;
    if (!sn_manifest_read(step, step->input, &manifest, err) ||
        !sn_check_roles(step->arena, sn_manifest_cast(step->arena, &manifest), o->only, err))
        return false;
    const sn_scene *first = NULL;
    for (int i = 0; i < manifest.shots.count; i++) {
        sn_shot shot;
        if (!sn_shot_manifest_holds(&manifest.shots.items[i], o->only)) continue;
        if (!step->host->progress(step->host->self, (double)i / manifest.shots.count, err) ||
            !sn_shot_open(step, &manifest.shots.items[i], first ? &first->space : NULL, &shot, err) ||
            (first && !sn_shot_check_rate(&shot, first->rate, err)))
            return false;
        if (!first) first = shot.footage.scene;
        sn_summarize_shot(step->result, &shot);
        for (int asset = 0; step->output && asset < shot.assets.count; asset++)
            if (is_wanted(o, &shot, asset) && !export_asset(step, o, &shot, &shot.assets.items[asset], err))
                return sn_fail_in(err, "shot %s", shot.name);
    }
    return true;
}

const sn_op sn_cutscene_export_op = {
    .name = "cutscene export",
    .summary = "Write a scene's game files, one for each asset in each shot",
    .help = "Writes characters/<role>_<shot>.fbx, and likewise for cameras, props, vehicles and weapons. Each is baked "
            "from frame 0, without meshes or namespaces. With --only, no other shot is opened.",
    .example = "sinew cutscene export scene_data/duel.json --only hero --for unreal -o game/duel",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .own_input = SN_MANIFEST_WORD,
    .saves_parts = "The folder to write into.",
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_shots,
};
