#include "character/joint_map.h"
#include "support/animals.h"
#include "support/check.h"
#include "support/humanoid.h"
#include "support/rig_types.h"

/* Prints every role that is wrong, and counts them. */
static int wrong_roles(sn_arena *arena, const rig_type *rig, const sn_scene *scene, const char *form) {
    sn_character character = characterized(arena, scene);
    const sn_joint_map *map = &character.joints;
    const sn_limb *arm = &map->arms[SN_LEFT], *leg = &map->legs[SN_LEFT];
    const int found[RIG_ROLE_COUNT] = {map->hips,   sn_joint_map_chest(map),
                                       map->head,   arm->collar,
                                       arm->upper,  arm->middle,
                                       arm->end,    leg->upper,
                                       leg->middle, leg->end,
                                       leg->toe};
    int wrong = map->body != SN_HUMANOID;
    for (int i = 0; i < RIG_ROLE_COUNT; i++) {
        if (found[i] == joint_named(rig->scene, rig->roles[i])) continue;
        print_error("%s, %s: %s in place of %s\n", rig->name, form,
                    found[i] == SN_NONE ? "none" : rig->scene->nodes.items[found[i]].name, rig->roles[i]);
        wrong++;
    }
    return wrong;
}

static void each_is_mapped_with_and_without_its_names(void **state) {
    int wrong = 0;
    for (int i = 0; i < RIG_TYPE_COUNT; i++) {
        rig_type rig = make_rig_type(*state, i);
        sn_scene *nameless = make_rig_type(*state, i).scene;
        strip_names(nameless);
        wrong += wrong_roles(*state, &rig, rig.scene, "named") + wrong_roles(*state, &rig, nameless, "nameless");
        wrong += wrong_roles(*state, &rig, with_random_axes(*state, nameless, (uint64_t)i), "on other axes");
    }
    assert_int_equal(wrong, 0);
}

static void damage(sn_scene *scene, uint64_t *seed) {
    static const double sizes[] = {0, 1e-300, 1e-9, -1, 1e9, 1e150};
    int node = (int)(random_bits(seed) % (uint64_t)scene->nodes.count);
    double size = sizes[random_bits(seed) % SN_COUNT(sizes)];
    sn_transform *transform = &scene->nodes.items[node].transform;
    switch (random_bits(seed) % 5) {
    case 0: transform->translation = sn_v3_scale(transform->translation, size); break;
    case 1: transform->scale = sn_v3(size, size, size); break;
    case 2: transform->rotation = random_vector(seed, 180); break;
    case 3: transform->translation = random_vector(seed, 1); break;
    default: scene->nodes.items[node].parent = (int)(random_bits(seed) % (uint64_t)(node + 1)) - 1;
    }
}

static sn_scene *some_skeleton(sn_arena *arena, int round) {
    int kind = round % (RIG_TYPE_COUNT + 9);
    if (kind < RIG_TYPE_COUNT) return make_rig_type(arena, kind).scene;
    return kind % 3 == 0 ? make_dog(arena) : kind % 3 == 1 ? make_bug(arena, 3) : make_bird(arena);
}

static void a_damaged_skeleton_is_refused_or_gives_finite_figures(void **state) {
    uint64_t seed = 1;
    int mapped = 0, refused = 0;
    for (int round = 0; round < 1500; round++) {
        sn_arena *arena = sn_arena_child(*state);
        sn_scene *scene = some_skeleton(arena, round);
        if (round % 3 == 0)
            key_ramp(scene, scene->nodes.items[1].name, SN_CHANNEL_EULER, sn_v3(0, 0, 0), random_vector(&seed, 90));
        for (int i = 0; i <= round % 7; i++)
            damage(scene, &seed);
        sn_character character;
        sn_error err;
        assert_true(sn_infer_space(arena, scene).metres_per_unit > 0);
        bool is_mapped = sn_characterize(arena, scene, NULL, NULL, &character, &err);
        *(is_mapped ? &mapped : &refused) += 1;
        for (int i = 0; is_mapped && i < character.legs.count; i++) {
            const sn_leg *leg = &character.legs.items[i];
            require(isnormal(leg->length) && isfinite(sn_v3_length(leg->sole.ball)) &&
                        isfinite(sn_v3_length(character.t_pose[leg->joints.end].position)),
                    "round %d gives a leg of %g", round, leg->length);
        }
        sn_arena_free(arena);
    }
    assert_true(mapped > 500 && refused > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(each_is_mapped_with_and_without_its_names),
        arena_test(a_damaged_skeleton_is_refused_or_gives_finite_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
