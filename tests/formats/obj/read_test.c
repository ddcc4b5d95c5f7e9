#include "base/text.h"
#include "formats/document.h"
#include "formats/obj/obj.h"
#include "support/bvh_text.h"

#define SQUARE_POINTS "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

/* Closed, with its top in a group of its own. */
static const char TETRAHEDRON[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
                                  "g sides\nf 1 3 2\nf 1 2 4\nf 1 4 3\ng top\nf 2 3 4\n";

/* `self` lists paths and contents in turn, and ends with NULL. */
static bool read_listed(void *self, const char *path, sn_bytes *out, sn_error *err) {
    require(!strstr(path, "..") && path[0] != '/' && !strchr(path, ':'), "asked for %s", path);
    for (const char **file = self; *file; file += 2) {
        *out = sn_bytes_of_text(file[1]);
        if (sn_text_equal(file[0], path)) return true;
    }
    return sn_fail(err, SN_ERR_FILE, "no such file");
}

static sn_document *try_obj(sn_notes *notes, sn_bytes bytes, const char **beside, sn_error *err) {
    sn_read_options options = sn_read_defaults();
    sn_neighbours neighbours = {beside, beside ? read_listed : NULL};
    return sn_document_parse(notes->arena, "crate.obj", bytes, neighbours, &options, notes, err);
}

static const sn_scene *read_with(sn_notes *notes, const char *text, const char **beside) {
    sn_error err;
    const sn_document *document = try_obj(notes, sn_bytes_of_text(text), beside, &err);
    assert_ok(document, err);
    sn_obj_format.note_unread(&document->source, notes);
    return document->scene;
}

static const sn_scene *read_obj(sn_arena *arena, const char *text) {
    return read_with(&(sn_notes){arena}, text, NULL);
}

static const char *all_notes(const sn_notes *notes) {
    sn_buffer text = {.arena = notes->arena};
    for (int i = 0; i < notes->list.count; i++)
        sn_buffer_format(&text, "%s\n", notes->list.items[i].text);
    return sn_buffer_text(&text);
}

/* Each node as parent/name, its number of points, and the points of each face. */
static const char *outline(sn_arena *arena, const char *text) {
    const sn_scene *scene = read_obj(arena, text);
    sn_buffer out = {.arena = arena};
    for (const sn_node *node = scene->nodes.items; node <= SN_LAST(scene->nodes); node++) {
        if (node->parent != SN_NONE) sn_buffer_format(&out, "%s/", scene->nodes.items[node->parent].name);
        sn_buffer_format(&out, "%s %d", node->name, node->mesh ? node->mesh->point_count : 0);
        for (int face = 0; node->mesh && face < node->mesh->face_count; face++)
            for (int corner = node->mesh->face_starts[face]; corner < node->mesh->face_starts[face + 1]; corner++)
                sn_buffer_format(&out, corner == node->mesh->face_starts[face] ? " %d" : "%d",
                                 node->mesh->corner_points[corner]);
        sn_buffer_add_text(&out, ";");
    }
    return sn_buffer_text(&out);
}

static void objects_and_groups_become_nodes(void **state) {
    static const char *const cases[][2] = {
        {SQUARE_POINTS "f 1 2 3 4", "crate 4 0123;"},
        {SQUARE_POINTS "f -4 -3 -2\nv 2 2 2\nf -1 -2 -3\n", "crate 5 012 432;"},
        {"f 3 2 1\n" SQUARE_POINTS, "crate 3 210;"},
        {SQUARE_POINTS "f 1 2 3 3\nf 1 3 4 1\nf 1 1 2\nf 1 2\n", "crate 4 012 023;"},
        {SQUARE_POINTS "o Left door\nf 1 2 3\no empty\no Tür\nf 1 3 4\n", "Left door 3 012;Tür 3 012;"},
        {"g default\n" SQUARE_POINTS "g a\nf 1 2 3\n" SQUARE_POINTS "g b\nf 5 6 7\ng a\nf 1 3 4\n",
         "a 4 012 023;b 3 012;"},
        {"o car\n" SQUARE_POINTS SQUARE_POINTS "g a\nf 1 2 3\ng b\nf 5 6 7\n", "car 0;car/a 3 012;car/b 3 012;"},
        {TETRAHEDRON, "crate 4 021 013 032 123;"},
    };
    for (int i = 0; i < SN_COUNT(cases); i++)
        assert_string_equal(outline(*state, cases[i][0]), cases[i][1]);
}

static void spelling_makes_no_difference(void **state) {
    static const char *const changes[][2] = {
        {"\n", "\r\n"},     {"\n", "\r"},          {"\n", " \t\n\n# a comment \\\n"},
        {" ", " \\\r\n  "}, {" ", "\t "},          {"f ", "F "},
        {"v 1 ", "v 1,0 "}, {"v 1 ", "v +10e-1 "}, {" 4\n", " 4 # note\n"},
        {" 4\n", " 4//\n"}, {" 4\n", " 4/0/0\n"},  {"v 0 0 0", "\xEF\xBB\xBFv 0 0 0 1"},
    };
    for (int i = 0; i < SN_COUNT(changes); i++) {
        const char *text = replaced(*state, TETRAHEDRON, changes[i][0], changes[i][1]);
        assert_string_equal(outline(*state, text), outline(*state, TETRAHEDRON));
        assert_v3_near(sn_v3_load(read_obj(*state, text)->nodes.items[0].mesh->points + 3), sn_v3(1, 0, 0), 0);
    }
}

static void seams_in_uvs_and_normals_leave_points_shared(void **state) {
    const sn_mesh *mesh = read_obj(*state, SQUARE_POINTS "vt 0.25 0.5\nvt 1\nvn 0 2 0\n"
                                                         "f 1/1/1 2/1/1 3/1/-1\nf 1/-1 3/2 4\n")
                              ->nodes.items[0]
                              .mesh;
    assert_int_equal(mesh->point_count, 4);
    static const float uvs[] = {0.25F, 0.5F, 0.25F, 0.5F, 0.25F, 0.5F, 1, 0, 1, 0, 0, 0};
    assert_memory_equal(mesh->uv_sets[0].uvs, uvs, sizeof uvs);
    assert_v3_near(sn_v3_load(mesh->normals + 6), sn_v3(0, 1, 0), 0);
    assert_v3_near(sn_v3_load(mesh->normals + 9), sn_v3(0, 0, 1), 0);
}

static void smoothing_groups_give_normals(void **state) {
    assert_null(read_obj(*state, TETRAHEDRON)->nodes.items[0].mesh->normals);
    const char *text = replaced(*state, replaced(*state, TETRAHEDRON, "g sides", "s 1"), "g top", "s off");
    const float *normals = read_obj(*state, text)->nodes.items[0].mesh->normals;
    assert_v3_near(sn_v3_load(normals), sn_v3_unit(sn_v3(-1, -1, -1)), 1e-6);
    assert_v3_near(sn_v3_load(normals + 3), sn_v3_unit(sn_v3(-1, 0, -1)), 1e-6);
    assert_v3_near(sn_v3_load(normals + 27), sn_v3_unit(sn_v3(1, 1, 1)), 1e-6);
}

static void points_may_have_colours(void **state) {
    static const float colors[] = {1, 1, 1, 1, 1, 0, 0.2F, 1, 0, 1, 0, 0.4F};
    static const char *const files[] = {"v 0 0 0\nv 1 0 0 1 0 0.2\nv 0 1 0 0 1 0 0.4\nf 1 2 3\n",
                                        "v 0 0 0\nv 1 0 0 255 0 51\nv 0 1 0 0 255 0 102\nf 1 2 3\n"};
    for (int i = 0; i < SN_COUNT(files); i++)
        assert_memory_equal(read_obj(*state, files[i])->nodes.items[0].mesh->colors, colors, sizeof colors);
}

static void materials_and_pictures_come_from_beside_the_file(void **state) {
    const char *woods = "newmtl Material #25\nKd 0 0 0\nmap_Kd -s 2 2 -clamp on maps\\oak 1.png\nmap_Ks s.png\n"
                        "map_Bump -bm 1 C:\\art\\n.png\nmap_Ke ../../secret.png\n";
    const char *glasses = "newmtl GLASS\r\nKd 0.5\r\nd 0.25\r\nTr 0.1\r\nNs 250\r\nKe 1 0,5 0\r\nPm x\r\n";
    const char *beside[] = {"look/my wood.mtl", woods,   "glass.mtl", glasses, "look/maps/oak 1.png", "oak",
                            "look/n.png",       "bumps", NULL};
    sn_notes notes = {*state};
    const sn_node *node = read_with(&notes,
                                    "mtllib look/my wood.mtl glass.mtl\n" SQUARE_POINTS
                                    "f 1 2 3\nusemtl Material #25\nf 1 3 4\nusemtl glass\nf 2 3 4\nusemtl tin\nl 1 2\n",
                                    beside)
                              ->nodes.items;
    assert_memory_equal(node->mesh->face_slots, ((int[]){0, 1, 2}), 3 * sizeof(int));
    assert_null(node->materials.items[0]);
    const sn_material *wood = node->materials.items[1], *glass = node->materials.items[2];
    assert_string_equal(wood->name, "Material #25");
    assert_v3_near(wood->color, sn_v3(1, 1, 1), 0);
    assert_string_equal((const char *)wood->textures[SN_TEXTURE_COLOR]->image.data, "oak");
    assert_string_equal((const char *)wood->textures[SN_TEXTURE_NORMAL]->image.data, "bumps");
    assert_int_equal(wood->textures[SN_TEXTURE_EMISSION]->image.size, 0);
    assert_v3_near(glass->color, sn_v3(0.5, 0.5, 0.5), 0);
    assert_v3_near(glass->emission, sn_v3(1, 0.5, 0), 0);
    assert_near(glass->opacity, 0.25, 0);
    assert_near(glass->roughness, 0.5, 1e-12);
    static const char *const said[] = {"\"../../secret.png\" is not in",
                                       "glass.mtl: line 7: expected a number after Pm",
                                       "the material \"tin\"",
                                       "scale and offset",
                                       "map_Ks textures",
                                       "lines and"};
    for (int i = 0; i < SN_COUNT(said); i++)
        assert_contains(all_notes(&notes), said[i]);
}

static void a_missing_library_is_a_warning(void **state) {
    sn_notes notes = {*state};
    const sn_scene *scene =
        read_with(&notes, "mtllib ../a.mtl\nusemtl wood\n" SQUARE_POINTS "f 1 2 3\n", (const char *[]){NULL});
    assert_string_equal(scene->nodes.items[0].materials.items[0]->name, "wood");
    assert_string_equal(all_notes(&notes),
                        "crate.obj: \"../a.mtl\" is not in the file's folder, so its materials are plain grey\n"
                        "crate.obj: inferred metres and +Y up; --units and --up set them\n");
}

static void a_comment_may_give_the_units(void **state) {
    const char *text = "# This file uses centimeters as units.\n" SQUARE_POINTS "f 1 2 3\n";
    assert_near(read_obj(*state, text)->space.metres_per_unit, 0.01, 0);
}

static void faults_are_named_with_their_line(void **state) {
    static const char *const cases[][2] = {
        {SQUARE_POINTS, "it has no faces"},
        {SQUARE_POINTS "f 1 2 5\n", "line 5: there is no point 5; the file has 4"},
        {SQUARE_POINTS "f 1 2 \\\n3\nf 1/1 2 3\n", "line 7: there is no UV 1"},
        {SQUARE_POINTS "f 0 1 2\n", "line 5: there is no point 0"},
        {SQUARE_POINTS "f 1 2 -5\n", "line 5: there is no point -5"},
        {SQUARE_POINTS "f 1 2 3x\n", "line 5: expected a corner such as 1, 1/2 or 1/2/3, not \"3x\""},
        {SQUARE_POINTS "f 1 2", "line 5: the file is cut short"},
        {"v 1 2\r\n", "line 1: a point needs 3 or more numbers, not 2"},
        {"\r\nv 1 nan 2\r\n", "line 2: expected a number, not \"nan\""},
        {"v 1 1e39 2\n", "too large"},
    };
    sn_error err;
    for (int i = 0; i < SN_COUNT(cases); i++) {
        assert_null(try_obj(&(sn_notes){*state}, sn_bytes_of_text(cases[i][0]), NULL, &err));
        assert_contains(err.message, cases[i][1]);
    }
    static const char holed[] = SQUARE_POINTS "f 1 2 3\0\0 4\n";
    assert_null(try_obj(&(sn_notes){*state}, (sn_bytes){(const uint8_t *)holed, sizeof holed - 1}, NULL, &err));
    assert_contains(err.message, "line 5: it holds a zero byte");
}

static void damaged_files_give_an_error_or_sound_meshes(void **state) {
    static const char letters[] = "0123456789/- \n\\#vfgos";
    uint64_t seed = 1;
    int read = 0;
    for (int round = 0; round < 2000; round++) {
        char *text = sn_text_copy(*state, TETRAHEDRON, strlen(TETRAHEDRON));
        for (int change = 0; change < 2; change++)
            text[random_bits(&seed) % strlen(TETRAHEDRON)] = letters[random_bits(&seed) % sizeof letters];
        sn_error err;
        const sn_document *document =
            try_obj(&(sn_notes){*state}, (sn_bytes){(const uint8_t *)text, strlen(TETRAHEDRON)}, NULL, &err);
        const sn_mesh *mesh = document ? SN_LAST(document->scene->nodes)->mesh : NULL;
        read += mesh != NULL;
        for (int corner = 0; mesh && corner < mesh->corner_count; corner++)
            assert_in_range(mesh->corner_points[corner], 0, mesh->point_count - 1);
    }
    assert_in_range(read, 100, 1900);
}

static void it_cannot_be_written(void **state) {
    (void)state;
    sn_error err;
    assert_null(sn_format_for_output("out.OBJ", &err));
    assert_contains(err.message, "out.OBJ: sinew reads OBJ but cannot write it: the output must end in one of .fbx");
    assert_null(strstr(err.message, ".obj"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(objects_and_groups_become_nodes),
        arena_test(spelling_makes_no_difference),
        arena_test(seams_in_uvs_and_normals_leave_points_shared),
        arena_test(smoothing_groups_give_normals),
        arena_test(points_may_have_colours),
        arena_test(materials_and_pictures_come_from_beside_the_file),
        arena_test(a_missing_library_is_a_warning),
        arena_test(a_comment_may_give_the_units),
        arena_test(faults_are_named_with_their_line),
        arena_test(damaged_files_give_an_error_or_sound_meshes),
        arena_test(it_cannot_be_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
