#include "formats/obj/obj.h"

#include "base/limits.h"
#include "base/text.h"
#include "formats/obj/model.h"
#include "formats/obj/statements.h"

#include <string.h>

enum { HEAD_SIZE = 1024 }; /* in which an exporter's comment on units is looked for */

/* By the first word outside a comment. Passes over the bytes that a BOM and UTF-16 add. */
static bool recognizes(sn_bytes bytes) {
    static const char *const keywords[] = {"v", "vt", "vn",     "vp",     "f",      "o",
                                           "g", "s",  "mtllib", "usemtl", "cstype", NULL};
    char word[sizeof "mtllib" + 1] = {0};
    size_t length = 0;
    bool in_comment = false;
    for (size_t i = 0; i < bytes.size && length < sizeof word - 1; i++) {
        char letter = (char)bytes.data[i];
        if (letter == '\0' || (i < 3 && bytes.data[i] > 0x7F)) continue;
        in_comment = (in_comment || letter == '#') && letter != '\n' && letter != '\r';
        bool is_space = in_comment || strchr(" \t\r\n", letter);
        if (is_space && length > 0) break;
        if (!is_space) word[length++] = letter;
    }
    return sn_obj_is_any(&(sn_obj_statements){.keyword = word}, keywords);
}

/* The format has no units, but Maya names them in a comment. */
static double metres_per_unit(sn_arena *scratch, sn_bytes file) {
    static const struct {
        const char *comment;
        double metres;
    } units[] = {{"file uses millimeters", 0.001},
                 {"file uses centimeters", 0.01},
                 {"file uses inches", 0.0254},
                 {"file uses feet", 0.3048},
                 {"file uses yards", 0.9144}};
    sn_bytes head = sn_text_decode(scratch, (sn_bytes){file.data, SN_MIN(file.size, (size_t)HEAD_SIZE)});
    const char *text = sn_text_lower(scratch, sn_text_copy(scratch, (const char *)head.data, head.size));
    for (int i = 0; i < SN_COUNT(units); i++)
        if (strstr(text, units[i].comment)) return units[i].metres;
    return 1;
}

static int leader_of(int *leaders, int group) {
    while (leaders[group] != group)
        group = leaders[group] = leaders[leaders[group]];
    return group;
}

/* The faces of each mesh, listed under its first group. Groups of one object that share a point are one mesh,
 * since parting them would open a closed surface. */
static sn_int_list *faces_by_mesh(sn_arena *scratch, const sn_obj_model *model) {
    int *leaders = SN_ARRAY_UNSET(scratch, int, model->groups.count);
    for (int group = 0; group < model->groups.count; group++)
        leaders[group] = group;
    const sn_obj_face **users = SN_ARRAY(scratch, const sn_obj_face *, model->elements[SN_OBJ_POINT].count / 3);
    for (const sn_obj_face *face = model->faces.items; face <= SN_LAST(model->faces); face++) {
        for (int corner = 0; corner < face->corner_count; corner++) {
            const sn_obj_face **user = &users[model->corners.items[face->first_corner + corner].of[SN_OBJ_POINT]];
            if (*user && model->groups.items[(*user)->group].object == model->groups.items[face->group].object) {
                int earlier = leader_of(leaders, (*user)->group), own = leader_of(leaders, face->group);
                leaders[SN_MAX(earlier, own)] = SN_MIN(earlier, own);
            }
            *user = face;
        }
    }
    sn_int_list *meshes = SN_ARRAY(scratch, sn_int_list, model->groups.count);
    for (int face = 0; face < model->faces.count; face++) {
        sn_int_list *faces = &meshes[leader_of(leaders, model->faces.items[face].group)];
        SN_PUSH(scratch, *faces, face);
    }
    return meshes;
}

static int add_node(sn_scene *scene, const char *name, int parent) {
    return sn_scene_add_node(scene, sn_text_copy(scene->arena, name, strlen(name)), parent, SN_NODE_PLAIN);
}

/* An object with one mesh is one node. One with several is their parent. Returns the group after its last. */
static int add_object(sn_scene *scene, sn_obj_mesher *mesher, const sn_int_list *meshes, int first,
                      const char *file_name) {
    const sn_obj_group *groups = mesher->model->groups.items;
    const char *object_name = groups[first].object_name, *usual_name = object_name ? object_name : file_name;
    int end = first, mesh_count = 0;
    for (; end < mesher->model->groups.count && groups[end].object == groups[first].object; end++)
        mesh_count += meshes[end].count > 0;
    int parent = object_name && mesh_count > 1 ? add_node(scene, object_name, SN_NONE) : SN_NONE;
    bool is_whole = mesh_count == 1 && (object_name || end - first > 1);
    for (int group = first; group < end; group++) {
        if (meshes[group].count == 0) continue;
        int node = add_node(scene, is_whole || !groups[group].name ? usual_name : groups[group].name, parent);
        sn_obj_attach_mesh(mesher, &meshes[group], &scene->nodes.items[node]);
    }
    return end;
}

static bool read_scene(const sn_reading *reading, sn_arena *scratch, sn_scene *scene, sn_notes *unread, sn_error *err) {
    sn_obj_model model;
    if (!sn_obj_parse(scratch, reading->bytes, &model, unread, err)) return false;
    if (model.groups.count > SN_MAX_NODES / 2)
        return sn_fail(err, SN_ERR_LIMIT, "it has more than %d objects and groups", SN_MAX_NODES / 2);
    scene->space = sn_space_y_up(metres_per_unit(scratch, reading->bytes));
    const sn_material *materials = sn_obj_read_materials(reading, scratch, &model, unread);
    sn_obj_mesher mesher = sn_obj_mesher_of(reading->arena, scratch, &model, materials);
    const sn_int_list *meshes = faces_by_mesh(scratch, &model);
    for (int group = 0; group < model.groups.count;)
        group = add_object(scene, &mesher, meshes, group, reading->name);
    return true;
}

/* Nothing is ever saved from the tree, so it is only the list of what was not read. */
static bool read_file(const sn_reading *reading, sn_scene **scene, const void **tree, sn_error *err) {
    sn_notes *unread = SN_COPY(reading->arena, sn_notes, &(sn_notes){reading->arena}, 1);
    *tree = unread;
    *scene = sn_scene_new(reading->arena);
    sn_arena *scratch = sn_arena_child(reading->arena);
    bool done = read_scene(reading, scratch, *scene, unread, err);
    sn_arena_free(scratch);
    return done;
}

static void note_unread(const sn_source *source, sn_notes *notes) {
    const sn_notes *unread = source->tree;
    for (int i = 0; i < unread->list.count; i++)
        sn_notes_add(notes, unread->list.items[i].kind, "%s", unread->list.items[i].text);
}

/* A prop may be of any size, so its shape says nothing. */
static sn_space space_as_read(sn_arena *arena, const sn_scene *scene) {
    (void)arena;
    return scene->space;
}

const sn_format sn_obj_format = {
    .name = "OBJ",
    .extensions = {".obj"},
    .infer_space = space_as_read,
    .recognizes = recognizes,
    .read = read_file,
    .note_unread = note_unread,
};
