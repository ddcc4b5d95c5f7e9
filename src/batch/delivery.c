#include "batch/delivery.h"

#include "base/path.h"
#include "batch/pattern.h"
#include "batch/worker.h"

static const char *const clip_extensions[] = {".fbx", ".bvh", ".glb", ".gltf"};

static bool add_clips(sn_arena *arena, sn_recipe *recipe, const char *source, sn_clip_list *clips, sn_error *err) {
    sn_file_info info;
    if (!sn_file_stat(source, &info) || !info.is_folder) {
        const char *name = sn_pattern_expand(arena, recipe->output, sn_path_name(source));
        SN_PUSH(arena, *clips, (sn_clip){source, sn_path_join(arena, recipe->folder, name)});
        return true;
    }
    sn_clip_list found;
    recipe->rootdir = sn_path_normalize(arena, source);
    if (!sn_clips_find(arena, recipe, &found, err)) return false;
    for (int i = 0; i < found.count; i++)
        SN_PUSH(arena, *clips, found.items[i]);
    return true;
}

static bool check_places(const sn_recipe *recipe, sn_error *err) {
    sn_file_info info;
    for (int i = 0; i < recipe->plan.files.count; i++)
        if (!sn_file_stat(recipe->plan.files.items[i].path, &info) || info.is_folder)
            return sn_fail(err, SN_ERR_FILE, "there is no file %s", recipe->plan.files.items[i].path);
    return !sn_file_stat(recipe->folder, &info) || info.is_folder ||
           sn_fail(err, SN_ERR_FILE, "%s is a file, and a delivery needs a folder", recipe->folder);
}

static bool make_recipe(sn_arena *arena, const sn_delivery *delivery, sn_recipe *out, sn_error *err) {
    *out = (sn_recipe){.folder = sn_path_normalize(arena, delivery->folder),
                       .extensions = {(const char **)clip_extensions, SN_COUNT(clip_extensions)},
                       .output = sn_path_normalize(arena, delivery->name),
                       .plan = delivery->plan};
    if (sn_pattern_settle(arena, &out->plan, &out->output, err)) return true;
    err->status = SN_ERR_USAGE;
    return sn_fail_in(err, "the name %s", delivery->name);
}

bool sn_delivery_serve(sn_arena *arena, const sn_delivery *delivery, sn_error *err) {
    sn_recipe recipe;
    return make_recipe(arena, delivery, &recipe, err) && sn_worker_serve(arena, &recipe, err);
}

bool sn_deliver(sn_arena *arena, const sn_delivery *delivery, const sn_batch_settings *settings, sn_batch *out,
                sn_error *err) {
    *out = (sn_batch){.notes.arena = arena};
    sn_recipe recipe;
    if (!make_recipe(arena, delivery, &recipe, err)) return false;
    if (!check_places(&recipe, err)) return false;
    for (int i = 0; i < delivery->sources.count; i++)
        if (!add_clips(arena, &recipe, delivery->sources.items[i], &out->clips, err)) return false;
    if (!sn_clips_check_outputs(arena, &out->clips, err)) return false;
    recipe.vcs = settings->vcs;
    sn_batch_build(arena, &recipe, settings, out);
    return true;
}
