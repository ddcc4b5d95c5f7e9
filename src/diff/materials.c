/* The materials that faces wear. */
#include "diff/changes.h"

#include "base/map.h"
#include "base/path.h"

enum { DIGITS = 3 };

typedef SN_LIST(sn_material) material_list;

static material_list materials_of(sn_arena *arena, const sn_scene *scene) {
    material_list list = {0};
    SN_RESERVE(arena, list, 1);
    sn_map seen = {0};
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_node *wearer = &scene->nodes.items[node];
        const int *slots = wearer->mesh ? wearer->mesh->face_slots : NULL;
        for (int face = 0; face < (slots ? wearer->mesh->face_count : 1); face++) {
            int slot = slots ? slots[face] : 0;
            const sn_material *material = slot < wearer->materials.count ? wearer->materials.items[slot] : NULL;
            if (!material || sn_map_get_pointer(&seen, material) != SN_NONE) continue;
            sn_map_put_pointer(arena, &seen, material, 0);
            SN_PUSH(arena, list, *material);
        }
    }
    return list;
}

static const char *texture_words(const sn_texture *texture) {
    return !texture ? "none" : texture->path ? sn_path_name(texture->path) : "an embedded picture";
}

/* Pictures are compared by content where both are at hand, and otherwise by name. */
static void compare_textures(sn_comparison *diff, sn_change change, const char *title, const sn_texture *old,
                             const sn_texture *now) {
    bool has_pictures = old && now && old->image.size > 0 && now->image.size > 0;
    if (has_pictures && sn_bytes_equal(old->image, now->image)) return;
    if (has_pictures && sn_text_equal(texture_words(old), texture_words(now)))
        sn_report(diff, change, "%s shows another picture", title);
    sn_report_setting(diff, change, title, texture_words(old), texture_words(now));
}

static const char *title_of(const sn_comparison *diff, const char *part, const sn_material *material) {
    return sn_text_format(diff->arena, "The %s of the material %s", part, material->name);
}

static void compare_material(sn_comparison *diff, const sn_material *old, const sn_material *now) {
    static const char *const slots[SN_TEXTURE_SLOT_COUNT] = {"colour texture", "normal map", "emission texture"};
    const sn_change change = {"material", "changed", now->name};
    const struct {
        const char *name;
        bool is_color;
        sn_vec3 before, after;
    } parts[] = {
        {"colour", true, old->color, now->color},
        {"emission", true, old->emission, now->emission},
        {"opacity", false, {.x = old->opacity}, {.x = now->opacity}},
        {"roughness", false, {.x = old->roughness}, {.x = now->roughness}},
        {"metalness", false, {.x = old->metallic}, {.x = now->metallic}},
    };
    sn_arena *arena = diff->arena;
    for (int i = 0; i < SN_COUNT(parts); i++) {
        sn_vec3 before = parts[i].before, after = parts[i].after;
        if (sn_vectors_alike(before, after)) continue;
        sn_report_setting(diff, change, title_of(diff, parts[i].name, now),
                          parts[i].is_color ? sn_vector_words(arena, before) : sn_number_words(arena, before.x, DIGITS),
                          parts[i].is_color ? sn_vector_words(arena, after) : sn_number_words(arena, after.x, DIGITS));
    }
    sn_report_setting(diff, change, title_of(diff, "back", now), old->double_sided ? "shown" : "culled",
                      now->double_sided ? "shown" : "culled");
    for (int slot = 0; slot < SN_TEXTURE_SLOT_COUNT; slot++)
        compare_textures(diff, change, title_of(diff, slots[slot], now), old->textures[slot], now->textures[slot]);
}

void sn_diff_materials(sn_comparison *diff) {
    const material_list lists[] = {materials_of(diff->arena, diff->versions[SN_BEFORE].scene),
                                   materials_of(diff->arena, diff->versions[SN_AFTER].scene)};
    sn_pairing pairing = sn_pair_named(diff->arena, lists[SN_BEFORE].items, lists[SN_BEFORE].count,
                                       lists[SN_AFTER].items, lists[SN_AFTER].count, sizeof(sn_material));
    for (sn_era era = 0; era < SN_ERA_COUNT; era++) {
        for (int i = 0; i < lists[era].count; i++) {
            int partner = pairing.partners[era][i];
            sn_change change = {"material", era == SN_AFTER ? "added" : "removed", lists[era].items[i].name};
            if (partner == SN_NONE)
                sn_report(diff, change, "The material %s was %s", change.name, change.kind);
            else if (era == SN_AFTER)
                compare_material(diff, &lists[SN_BEFORE].items[partner], &lists[era].items[i]);
        }
    }
}
