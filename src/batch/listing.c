#include "batch/listing.h"

#include "batch/clips.h"
#include "batch/project/recipe_source.h"
#include "batch/project/script.h"

json_t *sn_list_project(sn_arena *arena, const sn_project *project) {
    sn_recipe_sources recipes = sn_recipe_sources_find(arena, project);
    sn_script_list scripts = sn_scripts_find(arena, project);
    json_t *listing = sn_project_to_json(arena, project);
    json_object_update_new(listing, json_pack("{s[] s[]}", "recipes", "scripts"));
    for (int i = 0; i < recipes.count; i++)
        json_array_append_new(json_object_get(listing, "recipes"), sn_recipe_source_to_json(arena, &recipes.items[i]));
    for (int i = 0; i < scripts.count; i++)
        json_array_append_new(json_object_get(listing, "scripts"), sn_script_to_json(arena, scripts.items[i]));
    return listing;
}

static bool add_work(sn_arena *arena, const char *name, const sn_recipe_choices *choices, json_t *listing,
                     sn_error *err) {
    sn_recipe recipe;
    sn_clip_list clips;
    if (!sn_recipe_load(arena, name, choices, &recipe, err)) return false;
    json_object_set_new(listing, "rootdir", sn_json_text(*recipe.rootdir ? recipe.rootdir : "."));
    for (int i = 0; i < recipe.plan.steps.count; i++)
        json_array_append_new(json_object_get(listing, "steps"), sn_json_text(recipe.plan.steps.items[i].op->name));
    if (!sn_clips_find(arena, &recipe, &clips, err) || !sn_clips_pick(arena, &recipe, (sn_text_list){0}, &clips, err))
        return false;
    for (int i = 0; i < clips.count; i++) {
        const sn_clip *clip = &clips.items[i];
        json_array_append_new(json_object_get(listing, "files"),
                              json_pack("{so so so}", "name", sn_json_text(sn_clip_name(&recipe, clip)), "input",
                                        sn_json_text(clip->input), "output", sn_json_text(clip->output)));
    }
    return true;
}

json_t *sn_list_recipe(sn_arena *arena, const char *name, const sn_recipe_choices *choices, sn_error *err) {
    sn_recipe_source source;
    if (!sn_recipe_source_open(arena, name, &source, err)) return NULL;
    json_t *listing = sn_json_own(arena, sn_recipe_source_to_json(arena, &source));
    json_object_update_new(listing, json_pack("{sn s[] s[]}", "rootdir", "steps", "files"));
    sn_error hindrance;
    if (!add_work(arena, name, choices, listing, &hindrance))
        json_object_set_new(listing, "error", sn_json_text(hindrance.message));
    return listing;
}
