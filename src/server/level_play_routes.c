/* Playing a level's build on the runtime, and handing it to a game. web/src/setpieces/api.ts gives the forms. */
#include "server/routes.h"

#include "base/text.h"
#include "server/fence.h"
#include "server/jobs.h"
#include "server/level_builds.h"
#include "setpiece/level/level.h"

enum { FPS = 30, LAST_FRAME = 3600 * FPS, MOST_FRAMES = 300 };

typedef struct playing {
    const sn_rt_level *level;
    sn_rt_world *world;
    sn_buffer out;
} playing;

static void put(playing *p, double value) {
    sn_buffer_add(&p->out, &(float){(float)value}, sizeof(float));
}

static void put_animation(playing *p, int entry) {
    const sn_rt_matrix *joints = sn_rt_animation_joints(p->world, entry);
    int count = sn_rt_joint_count(sn_rt_animation_skeleton(p->level, entry));
    put(p, sn_rt_animation_model(p->world, entry) != SN_RT_NO_MODEL);
    for (int i = 0; i < count; i++) {
        sn_rt_matrix moved;
        sn_rt_palette(&joints[i], &sn_rt_animation_inverse_binds(p->level, entry)[i], 1, &moved);
        sn_buffer_add(&p->out, &moved, sizeof moved);
    }
}

static void put_effect(playing *p, int entry) {
    const sn_rt_entry_data *row = sn_rt_entry_row(p->level, (uint32_t)entry);
    double radius = row->kind == SN_RT_AREA ? sn_rt_param_at(p->level, entry, SN_RT_RADIUS).number * row->reach : 0;
    double age = (double)(sn_rt_timeline_time(p->world, (int)row->clock) - row->start);
    put(p, entry);
    for (int axis = 0; axis < 3; axis++)
        put(p, sn_rt_entry_transform(p->world, entry)->rows[axis][3]);
    put(p, radius);
    put(p, row->stop == SN_RT_ENDLESS || row->stop == row->start ? radius
                                                                 : radius * age / (double)(row->stop - row->start));
}

static void put_frame(playing *p) {
    for (int i = 0; i < sn_rt_count(p->level, SN_RT_TRIGGER); i++)
        put(p, sn_rt_trigger_is_enabled(p->world, i));
    for (int i = 0; i < sn_rt_count(p->level, SN_RT_TIMELINE); i++) {
        put(p, sn_rt_timeline_state(p->world, i));
        put(p, sn_ticks_to_seconds(sn_rt_timeline_time(p->world, i)));
    }
    for (int i = 0; i < sn_rt_count(p->level, SN_RT_ENTRY); i++)
        if (sn_rt_entry_kind_of(p->level, i) == SN_RT_ANIMATION) put_animation(p, i);
    int count;
    const int32_t *active = sn_rt_active_entries(p->world, &count);
    put(p, count);
    for (int i = 0; i < count; i++)
        put_effect(p, active[i]);
    const sn_rt_debris *debris = sn_rt_live_debris(p->world, &count);
    put(p, count);
    for (int i = 0; i < count; i++) {
        sn_buffer_add(&p->out, debris[i].position, sizeof debris[i].position);
        sn_buffer_add(&p->out, debris[i].rotation, sizeof debris[i].rotation);
    }
}

static void advance_to(playing *p, json_int_t frame) {
    sn_rt_advance(p->world, frame * (SN_RT_TICKS_PER_SECOND / FPS) - sn_rt_now(p->world));
}

static json_int_t frame_of(const json_t *fire) {
    return json_integer_value(json_object_get(fire, "frame"));
}

static const char *trigger_of(const json_t *fire) {
    return json_string_value(json_object_get(fire, "trigger"));
}

static bool check_fires(const json_t *fires, sn_error *err) {
    bool are_sound = json_is_array(fires);
    for (size_t i = 0; i < json_array_size(fires); i++)
        are_sound &= trigger_of(json_array_get(fires, i)) &&
                     frame_of(json_array_get(fires, i)) >= (i ? frame_of(json_array_get(fires, i - 1)) : 0);
    return are_sound || sn_fail(err, SN_ERR_USAGE, "\"fires\" must list a \"trigger\" and a \"frame\" each, by time");
}

/* The world starts afresh each time. Triggers are its only input, so any frame can be asked for in any order. */
static bool send_frames(sn_request *request, sn_error *err) {
    const json_t *fires = json_object_get(request->body, "fires");
    int first, count;
    sn_bytes built;
    if (!sn_request_int(request, "first", &first, err) || !sn_request_int(request, "count", &count, err) ||
        !check_fires(fires, err) || !sn_request_build(request, &built, err))
        return false;
    if (first < 0 || first > LAST_FRAME || count < 1 || count > MOST_FRAMES)
        return sn_fail(err, SN_ERR_LIMIT, "a level plays for an hour, and 1 to %d frames at once", MOST_FRAMES);
    playing p = {(const sn_rt_level *)built.data, .out = {.arena = request->arena}};
    size_t size = sn_rt_world_size(p.level), next = 0;
    p.world = sn_rt_world_init(sn_runtime_memory(request->arena, size), size, p.level, NULL, NULL);
    for (int frame = first; frame < first + count; frame++) {
        for (; next < json_array_size(fires) && frame_of(json_array_get(fires, next)) <= frame; next++) {
            int trigger = sn_rt_find(p.level, SN_RT_TRIGGER, trigger_of(json_array_get(fires, next)));
            advance_to(&p, frame_of(json_array_get(fires, next)));
            if (trigger >= 0) sn_rt_fire(p.world, trigger, NULL);
        }
        advance_to(&p, frame);
        put_frame(&p);
        if (p.out.size > SN_MAX_ANSWER_SIZE) return sn_fail(err, SN_ERR_LIMIT, "ask for fewer frames at once");
    }
    request->bytes = sn_buffer_bytes(&p.out);
    return true;
}

static bool write_build(sn_request *request, sn_error *err) {
    sn_file file = {.can_be_remade = true};
    if (!sn_request_output(request, "output", &file.path, err)) return false;
    const char *place = sn_file_destination(request->arena, file.path);
    if (!place || !sn_text_ends_with_folded(place, ".snlevel"))
        return sn_fail(err, SN_ERR_USAGE, "%s: it must end in .snlevel", file.path);
    if (!sn_request_build(request, &file.content, err)) return false;
    sn_request_lock(request, request->server->writing);
    const json_t *known = sn_request_has(request, "stamp") ? json_object_get(request->body, "stamp") : json_null();
    if (!sn_request_flag(request, "overwrite") && !sn_file_has_stamp(request->arena, file.path, known))
        return json_is_null(known)
                   ? sn_refuse(request, SN_REFUSED_EXISTS, err, "%s: it exists already", file.path)
                   : sn_refuse(request, SN_REFUSED_CHANGED, err, "%s: something else has written it", file.path);
    if (!sn_files_write(request->arena, &file, 1, err)) return false;
    sn_stamp stamp = sn_stamp_written(&file);
    sn_answer(request, "stamp", sn_stamp_to_json(&stamp));
    return true;
}

const sn_route sn_level_play_routes[] = {
    {"level_frames", send_frames, {"build", "fires", "first", "count"}},
    {"level_build", write_build, {"build", "output", "stamp", "overwrite"}},
    {NULL},
};
