#include "motion/secondary/dressing.h"

#include "base/map.h"
#include "base/text.h"
#include "base/wildcard.h"

typedef struct character {
    const char *space; /* without its last colon */
    sn_int_list nodes;
    sn_capsule_list body;
} character;

typedef SN_LIST(character) cast;

static cast cast_of(sn_arena *arena, const sn_scene *scene) {
    cast found = {0};
    sn_map by_space = {0};
    for (int node = 0; node < scene->nodes.count; node++) {
        const char *name = scene->nodes.items[node].name, *bare = sn_name_without_namespace(name);
        const char *space = sn_text_copy(arena, name, bare > name ? (size_t)(bare - name) - 1 : 0);
        if (sn_map_get_text(&by_space, space) == SN_NONE) {
            sn_map_put_text(arena, &by_space, space, found.count);
            SN_PUSH(arena, found, (character){space});
        }
        character *owner = &found.items[sn_map_get_text(&by_space, space)];
        /* NOLINTNEXTLINE(*NullDereference): the map names only what is listed */
        SN_PUSH(arena, owner->nodes, node);
    }
    return found;
}

/* A skinned mesh is left out: it often shares its joint's name, and moving it would do nothing. */
static bool fits(const sn_node *node, const char *pattern) {
    return !node->skin &&
           (sn_wildcard_fits(pattern, node->name) || sn_wildcard_fits(pattern, sn_name_without_namespace(node->name)));
}

static int first_fit(const sn_scene *scene, const character *who, const char *pattern) {
    for (int i = 0; i < who->nodes.count; i++)
        if (fits(&scene->nodes.items[who->nodes.items[i]], pattern)) return who->nodes.items[i];
    return SN_NONE;
}

static bool is_for(const sn_secondary_settings *settings, const character *who) {
    return !settings->space || sn_wildcard_fits(settings->space, who->space);
}

static int name_count(const sn_secondary_settings *settings) {
    return settings->parts.count + 2 * settings->colliders.count;
}

/* The parts' names come first. */
static const char *name_at(const sn_secondary_settings *settings, int index) {
    if (index < settings->parts.count) return settings->parts.items[index].joint;
    index -= settings->parts.count;
    return index % 2 ? settings->colliders.items[index / 2].to : settings->colliders.items[index / 2].from;
}

static const sn_secondary_settings *best_fit(sn_step *step, const sn_scene *scene, const character *who,
                                             const sn_secondary_settings *saved, int count) {
    const sn_secondary_settings *best = NULL, *near = NULL;
    const char *lacking = NULL;
    for (const sn_secondary_settings *at = saved; at < saved + count; at++) {
        const char *missing = NULL;
        bool has_a_part = false;
        for (int i = 0; is_for(at, who) && i < name_count(at); i++) {
            if (first_fit(scene, who, name_at(at, i)) == SN_NONE)
                missing = name_at(at, i);
            else
                has_a_part |= i < at->parts.count;
        }
        if (has_a_part && !missing && (!best || name_count(at) > name_count(best))) best = at;
        if (!has_a_part || !missing) continue;
        near = at;
        lacking = missing;
    }
    if (!best && near)
        sn_notes_add(step->notes, SN_NOTE_WARNING, "%s is not used on \"%s\", which has no \"%s\"", near->path,
                     *who->space ? who->space : "the character", lacking);
    return best;
}

static void put_on(sn_arena *arena, const sn_scene *scene, character *who, const sn_secondary_settings *settings,
                   sn_dressing *out) {
    if (!settings || !is_for(settings, who)) return;
    for (int part = 0; part < settings->parts.count; part++) {
        for (int i = 0; i < who->nodes.count; i++) {
            int node = who->nodes.items[i];
            if (!fits(&scene->nodes.items[node], settings->parts.items[part].joint)) continue;
            out->part_count += !out->parts[node];
            out->parts[node] = &settings->parts.items[part];
        }
    }
    for (int i = 0; i < settings->colliders.count; i++) {
        const sn_collider *collider = &settings->colliders.items[i];
        sn_capsule capsule = {first_fit(scene, who, collider->from), first_fit(scene, who, collider->to),
                              collider->radius};
        if (capsule.from != SN_NONE && capsule.to != SN_NONE) SN_PUSH(arena, who->body, capsule);
    }
}

static bool check_given(sn_arena *arena, const sn_scene *scene, cast all, const sn_secondary_settings *given,
                        sn_error *err) {
    for (int i = 0; i < name_count(given); i++) {
        const char *name = name_at(given, i);
        bool found = false;
        for (int who = 0; !found && who < all.count; who++)
            found = is_for(given, &all.items[who]) && first_fit(scene, &all.items[who], name) != SN_NONE;
        if (found) continue;
        if (given->space) return sn_fail(err, SN_ERR_INPUT, "no joint in \"%s\" fits \"%s\"", given->space, name);
        /* This search words the error, with the nearest name. */
        return sn_scene_find_node(arena, scene, name, err) != SN_NONE &&
               sn_fail(err, SN_ERR_INPUT, "\"%s\" names no joint", name);
    }
    return true;
}

bool sn_dress(sn_step *step, const sn_scene *scene, const sn_secondary_settings *saved, int saved_count,
              const sn_secondary_settings *given, sn_dressing *out, sn_error *err) {
    sn_arena *arena = step->arena;
    cast all = cast_of(arena, scene);
    if (!check_given(arena, scene, all, given, err)) return false;
    *out = (sn_dressing){SN_ARRAY(arena, const sn_loose_part *, scene->nodes.count),
                         SN_ARRAY(arena, const sn_capsule_list *, scene->nodes.count)};
    for (int index = 0; index < all.count; index++) {
        character *who = &all.items[index];
        if (is_for(given, who)) put_on(arena, scene, who, best_fit(step, scene, who, saved, saved_count), out);
        put_on(arena, scene, who, given, out);
        for (int i = 0; i < who->nodes.count; i++)
            out->bodies[who->nodes.items[i]] = &who->body;
    }
    return true;
}
