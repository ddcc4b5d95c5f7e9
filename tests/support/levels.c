#include "support/levels.h"

#include "base/text.h"
#include "formats/document.h"
#include "setpiece/shapes.h"
#include "support/check.h"
#include "support/scenes.h"

typedef struct folder {
    sn_arena *arena;
    const level_file *files;
} folder;

static bool read_file(void *self, const char *path, bool required, sn_bytes *out, sn_error *err) {
    const folder *in = self;
    const level_file *file = in->files;
    (void)required;
    (void)err;
    while (file->name && !sn_text_equal(file->name, path))
        file++;
    char *text = sn_text_format(in->arena, "%s", file->name ? file->text : "");
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    *out = sn_bytes_of_text(text);
    return true;
}

static void add_box(sn_scene *scene, const char *name, int parent) {
    static const int corners[] = {0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1,
                                  2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3};
    sn_vec3 points[8];
    for (int i = 0; i < 8; i++)
        points[i] = sn_v3(i & 4 ? 0.5 : -0.5, i & 2 ? 0.5 : -0.5, i & 1 ? 0.5 : -0.5);
    int node = sn_scene_add_node(scene, name, parent, SN_NODE_PLAIN);
    scene->nodes.items[node].mesh = sn_mesh_of_shell(scene->arena, name, &(sn_shell){8, 12, points, corners});
}

static const sn_document *open_asset(void *self, const char *path, sn_error *err) {
    sn_arena *arena = ((const folder *)self)->arena;
    (void)path;
    (void)err;
    sn_scene *scene = sn_scene_new(arena);
    int arm = sn_scene_add_node(scene, "Arm", sn_scene_add_node(scene, "Root", SN_NONE, SN_NODE_JOINT), SN_NODE_JOINT);
    add_box(scene, "UCX_Arm_00", arm);
    add_box(scene, "Plate", arm);
    const sn_vec3 zero = sn_v3(0, 0, 0);
    sn_take *take = sn_scene_add_take(scene, "Action_Slide", 0, 2 * SECOND);
    SN_PUSH(arena, take->layers.items[0].tracks,
            (sn_track){arm, SN_CHANNEL_TRANSLATION, 0, {curve_of_seconds(arena, (const double[]){0, 2, 4}, 3)}});
    add_ramp(arena, sn_scene_add_take(scene, "Idle_Rise", 0, SECOND)->layers.items, arm, SN_CHANNEL_TRANSLATION, zero,
             sn_v3(0, 1, 0));
    take = sn_scene_add_take(scene, "Action_Turn", 0, SECOND);
    add_ramp(arena, take->layers.items, arm, SN_CHANNEL_EULER, zero, sn_v3(0, 90, 0));
    SN_PUSH(arena, take->events, (sn_event){"Clang", arm, SECOND / 2});
    return sn_document_wrap(arena, scene);
}

static bool go_on(void *self, double done, sn_error *err) {
    (void)self;
    (void)done;
    (void)err;
    return true;
}

sn_bytes build_level(sn_arena *arena, const level_file *files) {
    sn_host host = {&(folder){arena, files}, open_asset, read_file, go_on};
    sn_step step = {arena, &host, .result = sn_json_own(arena, json_object())};
    sn_level level;
    sn_bytes built;
    sn_error err;
    assert_ok(sn_level_read(&step, files[0].name, true, &level, &err) && sn_level_require_sound(&level, &err) &&
                  sn_level_build(&level, &built, &err),
              err);
    return built;
}

sn_bytes build_timeline(sn_arena *arena, const char *setpiece_members, const char *timeline_members) {
    return build_level(
        arena,
        (const level_file[]){
            {"level", "{'debris_pool': 4, 'setpieces': {'s': {'file': 'piece', 'position': [10, 0, 0]}}, 'triggers': {"
                      "'go': {'starts': 's', 'size': [2, 2, 8], 'rotation': [0, 90, 0]}, 'next': {'starts': 's', "
                      "'enabled': false}}}"},
            {"piece", sn_text_format(arena, "{%s 'timelines': {'t': {'file': 'timeline'}}}", setpiece_members)},
            {"timeline", sn_text_format(arena, "{%s}", timeline_members)},
            {"beat", "{'loop': true, 'duration': 1, 'entries': {'tick': {'kind': 'event', 'event': 'Show', 'time': 1, "
                     "'params': {'Node': 'tick'}}}}"},
            {NULL}});
}

static const char *random_timeline(sn_arena *arena, uint64_t *seed, int index, int count) {
    static const char *const entries[] = {
        "'kind': 'emitter', 'duration': 0.7, 'on': 'a', 'bone': 'Arm', 'params': {'Effect': 'dust'}",
        "'kind': 'area', 'duration': 0.4, 'params': {'Radius': 50, 'Impulse': 3}",
        "'kind': 'debris', 'duration': 0.3, 'on': 'a', 'bone': 'Arm', 'params': {'Count': 3, 'Lifetime': 2}",
        "'kind': 'event', 'event': 'Pause'",
        "'kind': 'event', 'event': 'Hide', 'params': {'Node': 'a'}",
        "'kind': 'event', 'event': 'Show', 'params': {'Node': 'a'}",
        "'kind': 'event', 'event': 'Pause', 'params': {'Timeline': 's1/main'}",
        "'kind': 'event', 'event': 'ResetTimelineTo', 'params': {'Timeline': 's0/main', 'Time': 0.5}",
        "'kind': 'event', 'event': 'EnableTrigger', 'params': {'Trigger': 't3'}",
        "'kind': 'event', 'event': 'SetPowerLevel', 'params': {'PowerLevel': 2}"};
    sn_buffer text = {.arena = arena};
    sn_buffer_format(&text, "{'loop': %s, 'entries': {'a': {'kind': 'animation', 'file': 'a.fbx', 'speed': 2.3}",
                     random_bits(seed) % 3 ? "false" : "true");
    for (int i = 0; i < 8; i++) {
        int tenths = (int)(random_bits(seed) % 20), nested = index + 1 + (int)(random_bits(seed) % 6);
        sn_buffer_format(&text, ", 'e%d': {'time': %d.%d, ", i, tenths / 10, tenths % 10);
        if (nested < count && i < 3)
            sn_buffer_format(&text, "'kind': 'timeline', 'file': 'line%d', 'speed': %d.37}", nested,
                             (int)(random_bits(seed) % 3));
        else
            sn_buffer_format(&text, "%s}", entries[random_bits(seed) % SN_COUNT(entries)]);
    }
    sn_buffer_add_text(&text, "}}");
    return sn_buffer_text(&text);
}

sn_bytes build_random_level(sn_arena *arena, uint64_t seed) {
    enum { TIMELINES = 4 };
    level_file files[TIMELINES + 4] = {{"level",
                                        "{'debris_pool': 8, 'setpieces': {'s0': {'file': 'p0'}, 's1': {'file': 'p1', "
                                        "'speed': 0.77, 'rotation': [0, 30, 0]}},"
                                        "'triggers': {'t0': {'starts': 's0'}, 't1': {'starts': 's1'}, 't2': {'starts': "
                                        "['s0', 's1']}, 't3': {'starts': 's1', 'enabled': false}}}"},
                                       {"p0", "{'repeatable': true, 'timelines': {'main': {'file': 'line0'}, "
                                              "'ambient': {'file': 'line3', 'autoplay': true}}}"},
                                       {"p1", "{'timelines': {'main': {'file': 'line1'}}}"}};
    for (int i = 0; i < TIMELINES; i++)
        files[3 + i] = (level_file){sn_text_format(arena, "line%d", i), random_timeline(arena, &seed, i, TIMELINES)};
    return build_level(arena, files);
}

static void hear(void *user, const sn_rt_event *event) {
    played *it = user;
    SN_PUSH(it->arena, it->events, *event);
}

played *play_level(sn_arena *arena, sn_bytes built) {
    played *it = SN_NEW(arena, played);
    *it = (played){arena, sn_rt_level_open(built.data, built.size)};
    require(it->level, "the level does not open");
    size_t size = sn_rt_world_size(it->level);
    it->world = sn_rt_world_init(sn_runtime_memory(arena, size), size, it->level, hear, it);
    return it;
}
