/* Writes the static models that the recipes in examples/setpieces start from. Each stands by a road along Z. */
#include "base/limits.h"
#include "base/text.h"
#include "formats/document.h"
#include "samples/blocks.h"

#include <stdio.h>

#define MATERIAL(name, red, green, blue) static const sn_material name = {#name, 0, {{red, green, blue}}, {{0}}, 1, 0.8}
MATERIAL(Asphalt, 0.07, 0.07, 0.08);
MATERIAL(Paint, 0.85, 0.85, 0.8);
MATERIAL(Paving, 0.33, 0.32, 0.3);
MATERIAL(Stone, 0.66, 0.56, 0.42);
MATERIAL(Brick, 0.45, 0.14, 0.08);
MATERIAL(Render, 0.36, 0.4, 0.45);
MATERIAL(Glass, 0.04, 0.12, 0.2);
MATERIAL(Steel, 0.04, 0.04, 0.045);
MATERIAL(Yellow, 0.85, 0.52, 0.03);
MATERIAL(Red, 0.62, 0.03, 0.03);

#define STOREY 3.2
#define WALL 0.5

static void lay(const sn_scene *scene, sample_blocks *blocks, sn_vec3 low, sn_vec3 high, const sn_material *material) {
    SN_PUSH(scene->arena, *blocks, (sample_block){{low, high}, material});
}

static int add_box(sn_scene *scene, const char *name, int parent, sn_vec3 low, sn_vec3 high,
                   const sn_material *material) {
    return sample_add_blocks(scene, name, parent, (sample_blocks){&(sample_block){{low, high}, material}, 1});
}

/* Hollow, with a floor in each storey, and panes set back into the walls. */
static int add_building(sn_scene *scene, const char *name, int parent, sn_vec3 corner, int bays_x, int bays_z,
                        int storeys, const sn_material *facing) {
    const double bay = 2.5, top = storeys * STOREY;
    sn_vec3 far = sn_v3(corner.x + bays_x * bay + 2 * WALL, top + 0.6, corner.z + bays_z * bay + 2 * WALL);
    sample_blocks blocks = {0};
    lay(scene, &blocks, corner, far, facing);
    for (int storey = 0; storey <= storeys; storey++) {
        double floor = storey * STOREY, ceiling = fmin(floor + STOREY - 0.4, far.y);
        if (storey > 0) lay(scene, &blocks, sn_v3(corner.x, floor - 0.4, corner.z), sn_v3(far.x, floor, far.z), &Paint);
        for (int i = 0; storey < storeys && i < bays_x + bays_z; i++) {
            int along = i < bays_x ? 0 : 2, through = 2 - along;
            sn_vec3 low = sn_v3(corner.x, floor + 0.9, corner.z), high = sn_v3(far.x, ceiling - 0.4, far.z);
            low.at[along] += WALL + 0.5 + bay * (i < bays_x ? i : i - bays_x);
            high.at[along] = low.at[along] + bay - 1;
            lay(scene, &blocks, low, high, NULL);
            low.at[through] += 0.1;
            high.at[through] -= 0.1;
            lay(scene, &blocks, low, high, &Glass);
        }
        lay(scene, &blocks, sn_v3(corner.x + WALL, floor, corner.z + WALL), sn_v3(far.x - WALL, ceiling, far.z - WALL),
            NULL);
    }
    return sample_add_blocks(scene, name, parent, blocks);
}

static int add_street(sn_scene *scene) {
    int street = sn_scene_add_node(scene, "Street", SN_NONE, SN_NODE_PLAIN);
    sample_blocks road = {0};
    lay(scene, &road, sn_v3(-60, -0.2, -90), sn_v3(60, 0, 60), &Paving);
    lay(scene, &road, sn_v3(-5, -0.2, -90), sn_v3(5, 0, 60), &Asphalt);
    for (int side = -1; side <= 1; side += 2)
        lay(scene, &road, sn_v3(4.6 * side - 0.08, -0.2, -90), sn_v3(4.6 * side + 0.08, 0, 60), &Yellow);
    for (int z = -88; z < 58; z += 6)
        lay(scene, &road, sn_v3(-0.1, -0.2, z), sn_v3(0.1, 0, z + 3), &Paint);
    sample_add_blocks(scene, "Road", street, road);
    add_building(scene, "Offices", street, sn_v3(-19, 0, -38), 4, 4, 4, &Render);
    add_building(scene, "Flats", street, sn_v3(8, 0, -44), 3, 5, 3, &Brick);
    return street;
}

static void add_camera(sn_scene *scene, sn_vec3 place, sn_vec3 target) {
    static const sn_camera lens = {0, {{0, 0, 0, 1}}, 28, 36, 20.25, 0.1, 1000};
    int index = sn_scene_add_node(scene, "Camera", SN_NONE, SN_NODE_PLAIN);
    sn_node *node = &scene->nodes.items[index];
    sn_vec3 way = sn_v3_direction(place, target);
    node->camera = &lens;
    node->transform.translation = place;
    node->transform.rotation = sn_v3(asin(way.y) / SN_RADIANS, atan2(-way.x, -way.z) / SN_RADIANS, 0);
}

static void build_tower(sn_scene *scene) {
    add_building(scene, "Tower", SN_NONE, sn_v3(-14, 0, -3), 2, 2, 8, &Stone);
    add_camera(scene, sn_v3(7, 7, 43), sn_v3(1, 11.5, 0));
}

static void add_ball(sn_scene *scene, sn_vec3 centre, double radius) {
    enum { RINGS = 13 };
    double outline[RINGS][2];
    const sn_material *materials[RINGS];
    for (int ring = 0; ring < RINGS; ring++) {
        outline[ring][0] = radius * sin(SN_PI * ring / (RINGS - 1));
        outline[ring][1] = -radius * cos(SN_PI * ring / (RINGS - 1));
        materials[ring] = &Steel;
    }
    sample_add_turning(scene, "Ball", SN_NONE,
                       &(sample_turning){centre, sn_v3(0, 1, 0), RINGS, (const double(*)[2])outline, materials});
}

static void add_rod(sn_scene *scene, const char *name, int parent, sn_vec3 from, sn_vec3 to, double radius,
                    const sn_material *material) {
    double length = sn_v3_distance(from, to);
    const double outline[][2] = {{0, 0}, {radius, 0}, {radius, length}, {0, length}};
    sample_add_turning(scene, name, parent,
                       &(sample_turning){from, sn_v3_sub(to, from), SN_COUNT(outline), outline,
                                         (const sn_material *[]){material, material, material}});
}

static void build_wrecking_ball(sn_scene *scene) {
    const sn_vec3 tip = sn_v3(-5, 17.5, 0), ball = sn_v3(7.5, 14, 0);
    add_building(scene, "House", SN_NONE, sn_v3(-12, 0, -3), 2, 2, 3, &Brick);
    int crane = sn_scene_add_node(scene, "Crane", SN_NONE, SN_NODE_PLAIN);
    sample_blocks body = {0};
    lay(scene, &body, sn_v3(0, 0, -13), sn_v3(4, 1, -8), &Steel);
    lay(scene, &body, sn_v3(0.4, 1, -13), sn_v3(3.6, 3.2, -8.5), &Yellow);
    lay(scene, &body, sn_v3(2.2, 2, -10), sn_v3(3.6, 3, -8.5), &Glass);
    sample_add_blocks(scene, "Cab", crane, body);
    add_rod(scene, "Boom", crane, sn_v3(1.2, 2.5, -9), tip, 0.28, &Yellow);
    add_rod(scene, "Stay", crane, sn_v3(2, 3.2, -12.7), tip, 0.05, &Steel);
    add_rod(scene, "Cable", SN_NONE, tip, ball, 0.06, &Steel);
    add_ball(scene, ball, 1.25);
    add_camera(scene, sn_v3(10, 5, 26), sn_v3(-4, 8, 0));
}

static void build_bus(sn_scene *scene) {
    static const double wheel[][2] = {{0, -0.14}, {0.3, -0.14}, {0.5, -0.14}, {0.5, 0.14}, {0.3, 0.14}, {0, 0.14}};
    const sn_material *const tyre[] = {&Paint, &Steel, &Steel, &Steel, &Paint};
    int bus = sn_scene_add_node(scene, "Bus", SN_NONE, SN_NODE_PLAIN);
    scene->nodes.items[bus].transform.translation = sn_v3(-2.3, 0, 0);
    sample_blocks body = {0};
    lay(scene, &body, sn_v3(-1.25, 1, -5), sn_v3(1.25, 3.1, 5), &Red);
    lay(scene, &body, sn_v3(-1.25, 2.85, -5), sn_v3(1.25, 3.1, 5), &Paint);
    lay(scene, &body, sn_v3(-1.05, 1.7, -5), sn_v3(1.05, 2.65, 5), &Glass);
    for (int i = 0; i < 6; i++)
        lay(scene, &body, sn_v3(-1.25, 1.7, -4.7 + 1.6 * i), sn_v3(1.25, 2.65, -3.3 + 1.6 * i), &Glass);
    lay(scene, &body, sn_v3(-1.13, 1, -4.88), sn_v3(1.13, 2.98, 4.88), NULL);
    sample_add_blocks(scene, "Body", bus, body);
    sample_blocks chassis = {0};
    lay(scene, &chassis, sn_v3(-1.25, 0.35, -5), sn_v3(1.25, 1, 5), &Red);
    lay(scene, &chassis, sn_v3(-1.25, 0.35, -5), sn_v3(1.25, 0.55, 5), &Steel);
    for (int i = 0; i < 4; i++) {
        sn_vec3 hub = sn_v3(i % 2 ? 1.11 : -1.11, 0.5, i / 2 ? 3.1 : -3.1);
        lay(scene, &chassis, sn_v3(hub.x - 0.14, 0.7, i / 2 ? 4.9 : -5), sn_v3(hub.x + 0.14, 0.9, i / 2 ? 5 : -4.9),
            &Yellow);
        lay(scene, &chassis, sn_v3(hub.x - 0.14, 0.35, hub.z - 0.6), sn_v3(hub.x + 0.14, 1, hub.z + 0.6), NULL);
        sample_add_turning(scene, sn_text_format(scene->arena, "Wheel%d", i + 1), bus,
                           &(sample_turning){hub, sn_v3(1, 0, 0), SN_COUNT(wheel), wheel, tyre});
    }
    sample_add_blocks(scene, "Chassis", bus, chassis);
    for (int i = 0; i < 10; i++) {
        sn_vec3 corner = sn_v3(i % 2 ? 0.25 : -0.95, 1, -4.2 + 0.8 * (i - i % 2));
        add_box(scene, sn_text_format(scene->arena, "Seat%d", i + 1), bus, corner,
                sn_v3_add(corner, sn_v3(0.7, 0.6, 0.45)), &Render);
    }
    add_camera(scene, sn_v3(14, 3.5, 15), sn_v3(-2.3, 4, 0));
}

typedef struct job {
    sn_arena *arena;
    const char *folder;
} job;

static bool write_models(void *context, sn_error *err) {
    static const struct {
        const char *name;
        void (*build)(sn_scene *scene);
    } models[] = {{"tower", build_tower}, {"wrecking_ball", build_wrecking_ball}, {"bus", build_bus}};
    const job *j = context;
    sn_write_options options = sn_write_defaults();
    sn_file_list files = {0};
    for (int i = 0; i < SN_COUNT(models); i++) {
        sn_scene *scene = sn_scene_new(j->arena);
        add_street(scene);
        models[i].build(scene);
        const char *path = sn_text_format(j->arena, "%s/%s/model/%s.fbx", j->folder, models[i].name, models[i].name);
        if (!sn_document_encode(j->arena, sn_document_wrap(j->arena, scene), path, &options, NULL, &files, err))
            return false;
    }
    return sn_files_write(j->arena, files.items, files.count, err);
}

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-') {
        fputs("usage: make_sample_setpieces FOLDER\n", stderr);
        return 2;
    }
    job j = {sn_arena_root(SN_MAX_MEMORY), argv[1]};
    sn_error err = {.message = "out of memory"};
    bool written = j.arena && sn_arena_guard(j.arena, write_models, &j, &err);
    if (!written) fprintf(stderr, "make_sample_setpieces: %s\n", err.message);
    if (j.arena) sn_arena_free(j.arena);
    return written ? 0 : 1;
}
