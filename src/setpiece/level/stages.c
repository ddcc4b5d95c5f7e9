/* Works out when an animation plays which of its asset's clips. */
#include "setpiece/level/reading.h"

#include "base/text.h"

#include <string.h>

static int find_clip(sn_level *level, int node, const sn_pack *pack, const char *name) {
    sn_text_list names = {0};
    for (int i = 0; i < pack->clips.count; i++)
        if (sn_text_equal(pack->clips.items[i].name, name)) return i;
    for (int i = 0; i < pack->clips.count; i++)
        SN_PUSH(level->step->arena, names, pack->clips.items[i].name);
    sn_level_error(level, node, "%s has no clip \"%s\"; it has %s", pack->path, name,
                   names.count ? sn_text_join(level->step->arena, names.items, names.count, 8) : "none");
    return SN_NONE;
}

static int outermost_action(const sn_pack *pack, bool is_last) {
    int found = SN_NONE;
    for (int i = 0; i < pack->clips.count; i++)
        if (!pack->clips.items[i].is_idle && (is_last || found == SN_NONE)) found = i;
    return found;
}

typedef struct staging {
    sn_level *level;
    int node;
    const sn_pack *pack;
    int idle;       /* that waits for the next action */
    sn_ticks ready; /* when the last action has ended */
} staging;

/* An action without a time follows the one before, after the time to blend from an idle clip. */
static void add_clip(staging *s, int clip, const json_t *stated) {
    sn_level_node *it = &s->level->nodes.items[s->node];
    const sn_packed_clip *packed = &s->pack->clips.items[clip];
    if (packed->is_idle) {
        s->idle = clip;
        return;
    }
    sn_ticks start = json_object_get(stated, "time") ? it->start + sn_level_time(s->level, s->node, stated, "time", 0)
                                                     : s->ready + (s->idle == SN_NONE ? 0 : it->blend);
    if (start < s->ready)
        sn_level_error(s->level, s->node, "\"%s\" starts before the action in front of it has ended", packed->name);
    start = SN_MIN(start, SN_RT_LONGEST_TIME);
    uint32_t speed = (uint32_t)llround(it->speed * SN_RT_UNIT_SPEED);
    s->ready = it->stop = start + sn_rt_time_to_cover(SN_MIN(packed->duration, SN_RT_LONGEST_TIME), speed);
    if (s->ready > SN_RT_LONGEST_TIME)
        sn_level_error(s->level, s->node, "\"%s\" ends after more than 27 hours", packed->name);
    SN_PUSH(s->level->step->arena, it->stages, (sn_rt_stage_data){start, s->ready, s->idle, clip});
    s->idle = SN_NONE;
}

static void add_listed(staging *s, const json_t *clips) {
    if (!json_is_array(clips)) sn_level_error(s->level, s->node, "\"clips\" must be a list");
    for (size_t i = 0; i < json_array_size(clips); i++) {
        const json_t *stated = json_array_get(clips, i);
        const char *name = json_string_value(stated);
        if (!name && sn_level_check_keys(s->level, s->node, stated, "clip time"))
            name = sn_level_text(s->level, s->node, stated, "clip", true);
        int clip = name ? find_clip(s->level, s->node, s->pack, name) : SN_NONE;
        if (clip != SN_NONE) add_clip(s, clip, stated);
    }
}

static void add_clip_events(sn_level *level, int node, const sn_pack *pack) {
    const sn_level_node animation = level->nodes.items[node];
    const char *id = animation.path + strlen(level->nodes.items[animation.parent].path) + 1;
    for (int stage = 0, serial = 0; stage + 1 < animation.stages.count; stage++) {
        const sn_rt_stage_data *data = &animation.stages.items[stage];
        const sn_packed_clip *clip = &pack->clips.items[data->action];
        for (int i = 0; i < clip->events.count; i++) {
            int added =
                sn_level_add_node(level, SN_RT_ENTRY, animation.parent,
                                  sn_text_format(level->step->arena, "%s#%d", id, ++serial), animation.holder, NULL);
            if (added == SN_NONE) return;
            sn_level_node *event = &level->nodes.items[added];
            event->kind = SN_RT_GAME_EVENT;
            event->clip_event = clip->events.items[i].name;
            event->start = event->stop =
                SN_MIN(data->start + llround((double)clip->events.items[i].time / animation.speed), data->stop);
            event->flags = animation.flags & SN_RT_STARTS_OFF;
            event->rides = node;
            event->bone = clip->events.items[i].node;
        }
    }
}

void sn_level_read_stages(sn_level *level, int node) {
    sn_level_node *it = &level->nodes.items[node];
    const sn_pack *pack = &level->packs.items[it->pack];
    const json_t *clips = json_object_get(it->stated, "clips");
    staging s = {level, node, pack, SN_NONE, it->start};
    it->blend = sn_level_time(level, node, it->stated, "blend", SN_USUAL_BLEND_SECONDS);
    if (clips) add_listed(&s, clips);
    for (int i = 0; !clips && i < pack->clips.count; i++)
        add_clip(&s, i, NULL);
    if (it->stages.count > 0 && pack->triangles > 0) {
        it->flags |= it->stages.items[0].action == outermost_action(pack, false) ? SN_RT_HAS_PRE : 0;
        it->flags |= SN_LAST(it->stages)->action == outermost_action(pack, true) ? SN_RT_HAS_POST : 0;
    }
    SN_PUSH(level->step->arena, it->stages, (sn_rt_stage_data){SN_RT_ENDLESS, SN_RT_ENDLESS, s.idle, SN_NONE});
    add_clip_events(level, node, pack);
}
