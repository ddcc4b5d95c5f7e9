/* Writes the seeds of each target into FOLDER/target. */
#include "fuzz/fuzz.h"
#include "fuzz/seeds.h"

#include "base/text.h"
#include "formats/document.h"
#include "formats/snclip/encode.h"
#include "rig/stock.h"
#include "samples/debris.h"
#include "samples/samples.h"
#include "support/check.h"
#include "support/fbx_files.h"
#include "support/gltf_files.h"
#include "support/humanoid.h"
#include "support/levels.h"
#include "support/rig_steps.h"
#include "support/scenes.h"
#include "support/text_files.h"

#include <stdio.h>

static const char ODD_BVH[] =
    "\xEF\xBB\xBFhierarchy\r\nROOT Left Hip\r\n{\nOFFSET 1 2 3\n"
    "CHANNELS 9 Xposition Yposition Zposition Zrotation Yrotation Xrotation Xscale Yscale Zscale\n"
    "JOINT a:b\n{\nOFFSET 0 0 0\nCHANNELS 2 Yposition Xrotation\nEnd Site\n{\nOFFSET 0 1e1 0\n}\n}\n}\n"
    "ROOT Prop\n{\nOFFSET 0 0 0\nCHANNELS 0\n}\n"
    "MOTION\nFrames: 3\nFrame Time: 0.0333667\n0 1 2 30 90 50 1 1 1 4 170\n0 1 2 30 40 50 1 2 1 4 -170\n";

static const char OBJ_WITH_MTL[] =
    "# a house\r\nmtllib a b.mtl\no House\nv 0 0 0 1 0 0\nv 2 0 0\nv 2 2,5 0 1\nv 1 1 0\nv 0 2 \\\n1\n"
    "vt 0 0\nvt 1 1 0\nvn 0 0 1\ng wall\nusemtl Brick\ns 1\nf 1/1/1 2/2/1 3/1/1 4/2/1 5/1/1\ns off\n"
    "g roof top\nusemtl Material #2\nf -1//1 -2//1 -3//1\no Door\nf 1/1 2/2 3/1\nf 1 2 4\nl 1 2\np 1\ncurv 0 1 1 "
    "2\n" FUZZ_NEIGHBOUR_MARK
    "newmtl Brick\nKd 1 0.5 0\nKe 0.1\nKs 1 1 1\nNs 10\nd 0.5\nTr 0.1\nPr 0.2\nPm 1\nillum 2\n"
    "map_Kd -s 1 1 1 -o 0 0 -clamp on maps\\a b.png\nmap_Ke C:\\a.png\nmap_Bump -bm 2 ../n.png\nnorm n.png\n"
    "newmtl Material #2\nKd spectral a.rfl\n";

void add_seed(seeds *all, const char *target, sn_bytes content) {
    const char *path = sn_text_format(all->arena, "%s/%s/%d", all->folder, target, all->files.count);
    SN_PUSH(all->arena, all->files, (sn_file){path, content});
}

static sn_bytes with_neighbour(sn_arena *arena, sn_file_list files) {
    sn_buffer joined = {.arena = arena};
    for (int i = 0; i < SN_MIN(files.count, 2); i++) {
        if (i > 0) sn_buffer_add_text(&joined, FUZZ_NEIGHBOUR_MARK);
        sn_buffer_add(&joined, files.items[i].content.data, files.items[i].content.size);
    }
    return sn_buffer_bytes(&joined);
}

static void add_saved(seeds *all, const char *target, const sn_document *document, const char *path,
                      sn_encoding encoding, int year) {
    sn_write_options options = sn_write_defaults();
    options.encoding = encoding;
    options.fbx_year = year;
    sn_file_list files = {0};
    sn_error err;
    assert_ok(sn_document_encode(all->arena, document, path, &options, NULL, &files, &err), err);
    add_seed(all, target, with_neighbour(all->arena, files));
}

static void add_in_every_format(seeds *all, const sn_document *document) {
    add_saved(all, "fbx_binary", document, "seed.fbx", SN_ENCODING_BINARY, all->files.count % 2 ? 2014 : 2020);
    add_saved(all, "fbx_ascii", document, "seed.fbx", SN_ENCODING_ASCII, SN_NONE);
    add_saved(all, "gltf", document, "seed.gltf", SN_ENCODING_KEEP, SN_NONE);
    add_saved(all, "gltf", document, "seed.glb", SN_ENCODING_KEEP, SN_NONE);
    add_saved(all, "bvh", document, "seed.bvh", SN_ENCODING_KEEP, SN_NONE);
}

static bool read_buffer(void *self, const char *path, sn_bytes *out, sn_error *err) {
    (void)path, (void)err;
    *out = *(const sn_bytes *)self;
    return true;
}

static const sn_document *opened(sn_arena *arena, sn_bytes bytes, sn_bytes buffer) {
    sn_read_options options = sn_read_defaults();
    sn_error err;
    const sn_document *document =
        sn_document_parse(arena, "seed", bytes, (sn_neighbours){&buffer, read_buffer}, &options, NULL, &err);
    assert_ok(document, err);
    return document;
}

static sn_scene *every_transform(sn_arena *arena) {
    uint64_t seed = 1;
    sn_scene *scene = random_scene(arena, &seed, UNEVEN_SCALES);
    add_skinned_triangle(scene, 0, 1, 2);
    scene->rate = (sn_rate){3, 1};
    return scene;
}

static const char *small_biped(sn_arena *arena) {
    body_build build = adult_build();
    build.has_fingers = false;
    return bench_with_biped(arena, make_humanoid(arena, build)).rig;
}

static sn_bytes compressed_clip(sn_arena *arena, const sn_scene *scene) {
    sn_clip_joints joints = sn_clip_joints_of(arena, scene, NULL);
    sn_bytes skeleton, clip;
    sn_error err;
    assert_ok(sn_encode_skeleton(arena, scene, joints, &skeleton, &err), err);
    assert_ok(sn_encode_clip(arena, scene, scene->takes.items, joints, (sn_clip_precision){1e-4, 0.03}, &clip, &err),
              err);
    return sn_encode_clip_file(arena, clip, skeleton, NULL);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: make_seeds FOLDER\n", stderr);
        return 2;
    }
    sn_arena *arena = sn_arena_root(SN_MAX_MEMORY);
    seeds all = {.arena = arena, .folder = argv[1]};
    sn_file_list gltf = rich_gltf(arena);
    add_seed(&all, "gltf", with_neighbour(arena, gltf));
    add_in_every_format(&all, opened(arena, gltf.items[0].content, gltf.items[1].content));
    gltf = compressed_gltf(arena);
    add_saved(&all, "gltf", opened(arena, gltf.items[0].content, gltf.items[1].content), "seed.gltf", SN_ENCODING_KEEP,
              SN_NONE);
    add_in_every_format(&all, opened(arena, fbx_rig_text(arena), (sn_bytes){0}));
    add_in_every_format(&all, opened(arena, sn_bytes_of_text(ODD_BVH), (sn_bytes){0}));
    add_in_every_format(&all, sn_document_wrap(arena, every_transform(arena)));
    const sn_document *legacy = opened(arena, rich_fbx6(arena), (sn_bytes){0});
    add_saved(&all, "fbx_ascii", legacy, "seed.fbx", SN_ENCODING_ASCII, SN_NONE);
    add_saved(&all, "fbx_binary", legacy, "seed.fbx", SN_ENCODING_BINARY, SN_NONE);
    add_saved(&all, "fbx_ascii", legacy, "seed.fbx", SN_ENCODING_ASCII, 2020);
    add_seed(&all, "fbx_ascii", fbx_legacy_text(arena));
    add_seed(&all, "bvh", sn_bytes_of_text(SLIDING_BVH));
    add_seed(&all, "obj", sn_bytes_of_text(OBJ_WITH_MTL));
    sn_document *actor = sn_document_wrap(arena, sample_actor(arena, SAMPLE_WALK, 30, 2).scene);
    add_saved(&all, "bvh", actor, "seed.bvh", SN_ENCODING_KEEP, SN_NONE);
    for (int i = 0; i < sn_stock_file_count; i++)
        add_seed(&all, "rig", sn_stock_files[i].text);
    add_seed(&all, "rig", sn_bytes_of_text(small_biped(arena)));
    add_seed(&all, "level", build_random_level(arena, 8));
    add_seed(&all, "level", sn_bytes_of_text(sn_embedded_built_in_xml));
    sn_scene *debris = sample_debris(arena, 4, 70);
    SN_PUSH(arena, debris->takes.items[0].events, (sn_event){"Crash", 1, SN_TICKS_PER_SECOND});
    add_seed(&all, "snclip", compressed_clip(arena, debris));
    add_seed(&all, "snclip",
             compressed_clip(arena, opened(arena, sn_bytes_of_text(SLIDING_BVH), (sn_bytes){0})->scene));
    add_text_seeds(&all);
    sn_error err;
    assert_ok(sn_files_write(arena, all.files.items, all.files.count, &err), err);
    sn_arena_free(arena);
    return 0;
}
