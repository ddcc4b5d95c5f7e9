/* Listens to a VMC stream, and gives its latest pose as a mesh. web/src/live/routes.ts has the routes' forms. */
#include "server/routes.h"

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "engine/live.h"
#include "server/fence.h"
#include "server/live_feed.h"

#include <stdint.h>

#define LOOPBACK "127.0.0.1"

/* The server sets the pace, since a browser slows the timers of a page that is out of view. */
static const double POSE_SECONDS = 1.0 / 60, FORSAKEN_SECONDS = 10;

enum { KEPT_FRAMES = 10000 }; /* nothing is recorded here, so older ones are only ballast */

struct sn_live_feed {
    sn_mutex *mutex;
    sn_arena *arena; /* a root, or NULL while it does not listen */
    sn_live *live;
    sn_request *request; /* the one that holds the mutex */
    sn_notes notes;
    int64_t packets_shown;
    double last_asked;
};

static void stop(void *resource) {
    sn_live_feed *feed = resource;
    sn_arena_free(feed->arena);
    feed->arena = NULL;
    feed->live = NULL;
}

sn_live_feed *sn_live_feed_new(sn_arena *arena) {
    sn_live_feed *feed = SN_NEW(arena, sn_live_feed);
    feed->mutex = sn_mutex_new(arena);
    sn_arena_defer(arena, stop, feed);
    return feed;
}

void sn_live_feed_tend(sn_live_feed *feed) {
    sn_mutex_lock(feed->mutex);
    if (feed->live && sn_clock_seconds() > feed->last_asked + FORSAKEN_SECONDS) stop(feed);
    sn_mutex_unlock(feed->mutex);
}

static void hold(sn_live_feed *feed, sn_request *request) {
    sn_request_lock(request, feed->mutex);
    feed->request = request;
}

static bool may_read(void *feed, sn_arena *arena, const char *path, sn_error *err) {
    return sn_fence_check_reading(((sn_live_feed *)feed)->request, arena, path, err);
}

typedef struct opening {
    sn_live_feed *feed;
    sn_live_settings settings;
} opening;

static bool open_stream(void *context, sn_error *err) {
    opening *self = context;
    sn_live_feed *feed = self->feed;
    if (self->settings.rig) self->settings.rig = sn_text_format(feed->arena, "%s", self->settings.rig);
    feed->notes = (sn_notes){.arena = feed->arena};
    feed->live = sn_live_open(feed->arena, &self->settings, &feed->notes, err);
    feed->packets_shown = 0;
    feed->last_asked = sn_clock_seconds();
    return feed->live;
}

static bool start_listening(sn_request *request, sn_error *err) {
    sn_live_feed *feed = request->server->live_feed;
    opening wish = {feed, {LOOPBACK, .fence = {feed, may_read}}};
    if (!sn_request_int(request, "port", &wish.settings.port, err) ||
        (sn_request_has(request, "rig") && !sn_request_input(request, "rig", &wish.settings.rig, err)))
        return false;
    if (wish.settings.port < 0 || wish.settings.port > UINT16_MAX)
        return sn_fail(err, SN_ERR_USAGE, "\"port\" must be from 0 to %d", UINT16_MAX);
    hold(feed, request);
    stop(feed);
    feed->arena = sn_arena_root(SN_MAX_MEMORY);
    if (!feed->arena) return sn_fail(err, SN_ERR_LIMIT, "out of memory");
    if (!sn_arena_guard(feed->arena, open_stream, &wish, err)) {
        stop(feed);
        return false;
    }
    sn_answer(request, "address", sn_json_text(sn_live_status_of(feed->live).address));
    sn_answer(request, "notes", sn_notes_to_json(&feed->notes));
    return true;
}

static bool stop_listening(sn_request *request, sn_error *err) {
    (void)err;
    hold(request->server->live_feed, request);
    stop(request->server->live_feed);
    return true;
}

typedef struct posing {
    sn_live_feed *feed;
    sn_moment moment; /* without a scene if nothing new has come */
} posing;

static bool take_pose(void *context, sn_error *err) {
    posing *self = context;
    sn_live *live = self->feed->live;
    if (sn_live_status_of(live).counts.frames > KEPT_FRAMES) sn_live_restart(live);
    bool is_sound = sn_live_poll(live, 0, err);
    sn_live_status status = sn_live_status_of(live);
    if (is_sound && status.has_pose && status.counts.packets != self->feed->packets_shown)
        is_sound = sn_live_pose(live, &self->moment, err);
    self->feed->packets_shown = status.counts.packets;
    return is_sound;
}

static sn_bytes mesh_bytes(sn_arena *arena, const sn_mesh *mesh) {
    sn_triangle *triangles = NULL;
    int count = mesh ? sn_mesh_triangulate(arena, mesh, &triangles) : 0;
    uint32_t points = mesh ? (uint32_t)mesh->point_count : 0;
    sn_buffer out = {.arena = arena};
    sn_buffer_add(&out, &points, sizeof points);
    if (points) sn_buffer_add(&out, mesh->points, sizeof(float) * 3 * points);
    for (int i = 0; i < count; i++)
        for (int corner = 0; corner < 3; corner++)
            sn_buffer_add(&out, &mesh->corner_points[triangles[i].corners[corner]], sizeof(int));
    return sn_buffer_bytes(&out);
}

static bool send_pose(sn_request *request, sn_error *err) {
    sn_live_feed *feed = request->server->live_feed;
    sn_clock_sleep(POSE_SECONDS);
    hold(feed, request);
    if (!feed->live) return sn_fail(err, SN_ERR_USAGE, "sinew no longer listens to the stream");
    feed->last_asked = sn_clock_seconds();
    posing now = {feed};
    if (!sn_arena_guard(feed->arena, take_pose, &now, err)) {
        if (err->status == SN_ERR_LIMIT) stop(feed);
        return false;
    }
    const sn_mesh *mesh = NULL;
    if (now.moment.scene) {
        mesh = sn_freeze(request->arena, &now.moment, SN_NONE, err);
        if (!mesh) return false;
        sn_affine to_canonical = sn_space_to_canonical(&now.moment.scene->space);
        mesh = sn_mesh_transformed(request->arena, mesh, &to_canonical);
    }
    request->bytes = mesh_bytes(request->arena, mesh);
    return true;
}

const sn_route sn_live_routes[] = {
    {"live_start", start_listening, {"port", "rig"}},
    {"live_stop", stop_listening},
    {"live_pose", send_pose},
    {NULL},
};
