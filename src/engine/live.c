#include "engine/live.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/udp.h"
#include "base/unique.h"
#include "engine/plain_host.h"
#include "motion/live/performer.h"
#include "motion/retarget/casting.h"
#include "motion/retarget/ops.h"

static const double NOTICEABLE_GAP = 0.25; /* seconds */

enum { MOST_PACKETS_AT_ONCE = 20000 }; /* so that a flood cannot keep a front end from its user */

typedef struct frozen_pose {
    const char *name;
    const sn_mesh *mesh;
    sn_pose_look look;
} frozen_pose;

/* A performer, and the plan from it to the rig if there is one. */
typedef struct hookup {
    sn_performer performer;
    sn_casting casting;
} hookup;

struct sn_live {
    sn_arena *arena;
    sn_notes *notes;
    sn_plain_host *files;
    sn_casting_options casting;
    sn_udp *socket;
    double last_heard;
    sn_vmc_inbox inbox;
    sn_names_in_use names;
    SN_LIST(frozen_pose) frozen;

    /* The hookup is made anew when the stream brings a further bone or blend shape. */
    sn_arena *hookup_arena, *pose_arena;
    hookup hookup;
    bool is_hooked;
    sn_vmc_bone_set hooked_bones;
    int hooked_blends;
};

static bool cast(sn_live *live, sn_arena *arena, sn_notes *notes, hookup *h, sn_error *err) {
    sn_step step = {arena, &live->files->host, notes, sn_document_wrap(arena, h->performer.scene)};
    return sn_step_cast(&step, &live->casting, &h->casting, err) || sn_fail_in(err, "the stream");
}

static bool hook_up(sn_live *live, sn_error *err) {
    const sn_vmc_inbox *inbox = &live->inbox;
    if (live->is_hooked && live->hooked_bones == inbox->seen && live->hooked_blends == inbox->blend_names.count)
        return true;
    live->is_hooked = false;
    sn_arena_free(live->hookup_arena);
    live->hookup_arena = sn_arena_child(live->arena);
    live->hookup.performer = sn_performer_of(live->hookup_arena, inbox);
    live->hooked_bones = inbox->seen;
    live->hooked_blends = inbox->blend_names.count;
    live->is_hooked = !live->casting.to || cast(live, live->hookup_arena, NULL, &live->hookup, err);
    return live->is_hooked;
}

static bool choose_rig(sn_live *live, const sn_live_settings *settings, sn_error *err) {
    sn_arguments defaults = {sn_json_own(live->arena, json_pack("{ss}", "to", "rig"))};
    sn_option_group group = {sn_retarget_op.options, sn_retarget_op.option_count};
    if (!sn_options_bind(live->arena, group, &defaults, &live->casting, err)) return false;
    live->casting.to = settings->rig;
    live->casting.to_map = settings->rig_map;
    live->casting.settings_path = settings->rig_settings;
    const sn_host *host = &live->files->host;
    const sn_document *rig = settings->rig ? host->open(host->self, settings->rig, err) : NULL;
    for (int node = 0; rig && node < rig->scene->nodes.count; node++)
        sn_claim_name(&live->names, rig->scene->nodes.items[node].name);
    return (rig || !settings->rig) && hook_up(live, err);
}

sn_live *sn_live_open(sn_arena *arena, const sn_live_settings *settings, sn_notes *notes, sn_error *err) {
    sn_live *live = SN_NEW(arena, sn_live);
    live->arena = live->names.arena = arena;
    live->notes = notes;
    live->files = sn_plain_host_new(arena, notes);
    live->files->inputs.fence = settings->fence;
    live->inbox.arena = sn_arena_child(arena);
    if (!choose_rig(live, settings, err)) return NULL;
    live->socket = sn_udp_listen(arena, settings->address, settings->port, err);
    live->last_heard = sn_clock_seconds();
    return live->socket ? live : NULL;
}

bool sn_live_poll(sn_live *live, double seconds, sn_error *err) {
    for (int i = 0; i < MOST_PACKETS_AT_ONCE; i++) {
        sn_bytes packet;
        if (!sn_udp_receive(live->socket, i == 0 ? seconds : 0, &packet, err)) return false;
        if (!packet.data) break;
        live->last_heard = sn_clock_seconds();
        sn_vmc_inbox_add(&live->inbox, packet, live->last_heard);
    }
    return true;
}

sn_live_status sn_live_status_of(const sn_live *live) {
    const sn_vmc_inbox *inbox = &live->inbox;
    return (sn_live_status){.address = sn_udp_address(live->socket),
                            .port = sn_udp_port(live->socket),
                            .counts = inbox->counts,
                            .has_pose = sn_vmc_inbox_has_pose(inbox),
                            .is_full = inbox->is_full,
                            .recorded = inbox->newest,
                            .silent = sn_clock_seconds() - live->last_heard,
                            .frozen_count = live->frozen.count};
}

static void add_frozen(const sn_live *live, sn_scene *scene) {
    for (int i = 0; i < live->frozen.count; i++)
        sn_add_pose_instance(scene, live->frozen.items[i].name, live->frozen.items[i].mesh, live->frozen.items[i].look);
}

static bool retarget(const hookup *h, const sn_take *performed, sn_scene *scene, sn_notes *notes,
                     sn_retarget_report *report, sn_error *err) {
    if (!sn_retarget_take(&h->casting.plan, performed, (sn_driven_parts){0}, scene, report, err)) return false;
    sn_copy_blends(&h->performer, performed, scene, SN_LAST(scene->takes), notes);
    return true;
}

/* From one frame, retargeting takes the lower foot's height for the floor, which would glue a jump to the ground. The
 * stream's floor is at 0, give or take the sole of a shoe. */
static void lift_off_floor(const sn_retarget_plan *plan, const sn_scene *scene, double floor, sn_affine *world) {
    static const double SOLE = 0.03, AIRBORNE = 0.08; /* legs */
    double height = floor * sn_smoothstep(SOLE, AIRBORNE, floor) * plan->character->leg_length;
    sn_affine to_canonical = sn_space_to_canonical(&scene->space), to_scene = sn_affine_inverse(&to_canonical);
    sn_vec3 lift = sn_affine_vector(&to_scene, sn_q_unrotate(plan->character->upright, sn_v3(0, height, 0)));
    for (int node = 0; node < plan->to.tree.count; node++)
        if (sn_is_on_body(&plan->to, node)) world[node].origin = sn_v3_add(world[node].origin, lift);
}

bool sn_live_pose(sn_live *live, sn_moment *out, sn_error *err) {
    if (!sn_vmc_inbox_has_pose(&live->inbox)) return sn_fail(err, SN_ERR_INPUT, "no pose has come yet");
    if (!hook_up(live, err)) return false;
    sn_arena_free(live->pose_arena);
    sn_arena *arena = live->pose_arena = sn_arena_child(live->arena);
    const hookup *h = &live->hookup;
    bool has_rig = live->casting.to != NULL;
    sn_take now = sn_performer_now(arena, &h->performer, &live->inbox);
    sn_scene *scene = sn_scene_clone(arena, has_rig ? h->casting.made->scene : h->performer.scene);
    sn_retarget_report report = {0};
    if (!has_rig) SN_PUSH(arena, scene->takes, now);
    if (has_rig && !retarget(h, &now, scene, NULL, &report, err)) return false;
    add_frozen(live, scene);

    sn_affine *world = SN_ARRAY_UNSET(arena, sn_affine, scene->nodes.count);
    *out = (sn_moment){scene, world, sn_sampler_new(arena, scene, SN_LAST(scene->takes)), 0};
    sn_sampler_world(out->sampler, 0, world);
    if (has_rig) lift_off_floor(&h->casting.plan, scene, report.floor, world);
    return true;
}

const char *sn_live_freeze(sn_live *live, sn_pose_look look, sn_error *err) {
    sn_moment moment;
    const sn_mesh *mesh = sn_live_pose(live, &moment, err) ? sn_freeze(live->arena, &moment, SN_NONE, err) : NULL;
    if (!mesh) return NULL;
    const char *name = sn_claim_name(&live->names, sn_text_format(live->arena, "Pose_%d", live->frozen.count + 1));
    SN_PUSH(live->arena, live->frozen, (frozen_pose){name, mesh, look});
    return name;
}

void sn_live_restart(sn_live *live) {
    live->is_hooked = false;
    sn_arena_free(live->inbox.arena);
    live->inbox = (sn_vmc_inbox){0};
    live->inbox.arena = sn_arena_child(live->arena);
}

sn_document *sn_live_recording(sn_live *live, sn_arena *arena, const sn_recording_settings *settings, sn_error *err) {
    sn_vmc_inbox_flush(&live->inbox);
    if (live->inbox.frames.count == 0) {
        sn_error_set(err, SN_ERR_INPUT, "nothing has been recorded");
        return NULL;
    }
    hookup h = {sn_performer_of(arena, &live->inbox)};
    sn_scene *scene = h.performer.scene;
    scene->rate = isnan(settings->fps) ? sn_recorded_rate(arena, &live->inbox) : sn_rate_from_typed(settings->fps);
    double gap = sn_performer_add_take(&h.performer, &live->inbox, settings->take_name, settings->seconds);
    if (gap > NOTICEABLE_GAP)
        sn_notes_add(live->notes, SN_NOTE_WARNING, "the stream had gaps of up to %d ms, which are bridged",
                     (int)(gap * 1000));
    if (!h.performer.has_own_bones)
        sn_notes_add(live->notes, SN_NOTE_INFO,
                     "the stream gives no lengths of legs, so an adult's proportions are used");
    if (!live->casting.to) add_frozen(live, scene);
    if (!live->casting.to || settings->is_raw) return sn_document_wrap(arena, scene);

    sn_retarget_report report;
    if (!cast(live, arena, live->notes, &h, err) ||
        !retarget(&h, scene->takes.items, h.casting.made->scene, live->notes, &report, err))
        return NULL;
    add_frozen(live, h.casting.made->scene);
    return h.casting.made;
}

const sn_inputs *sn_live_inputs(const sn_live *live) {
    return &live->files->inputs;
}
