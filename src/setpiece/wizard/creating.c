/* The files of a new set piece. */
#include "setpiece/wizard/wizard.h"

#include "base/path.h"
#include "base/text.h"

#define NEW_FILE "{\n  \"version\": 1\n}\n"

typedef SN_LIST(sn_ticks) tick_list;

typedef struct property {
    const char *key;
    bool is_asked, value;
    unsigned flag;
} property;

enum { PROPERTY_COUNT = 4 };

static property property_at(const sn_import_options *o, int index) {
    const property all[PROPERTY_COUNT] = {{"repeatable", o->repeatable, true, SN_RT_REPEATABLE},
                                          {"ai_can_trigger", !o->ai_can_trigger, false, SN_RT_AI_CAN_TRIGGER},
                                          {"route_changing", o->route_changing, true, SN_RT_ROUTE_CHANGING},
                                          {"opens_shortcut", o->opens_shortcut, true, SN_RT_OPENS_SHORTCUT}};
    return all[index];
}

static bool choose_clips(const sn_wizard *w, sn_int_list *out, sn_error *err) {
    sn_text_list names = {0};
    for (int i = 0; i < w->pack.clips.count; i++)
        SN_PUSH(w->arena, names, w->pack.clips.items[i].name);
    sn_text_list wanted = w->options->clips.count ? w->options->clips : names;
    for (int i = 0; i < wanted.count; i++) {
        int clip = 0;
        while (clip < names.count && !sn_text_equal(names.items[clip], wanted.items[i]))
            clip++;
        if (clip == names.count)
            return sn_fail(err, SN_ERR_INPUT, "it has no clip \"%s\"; it has %s", wanted.items[i],
                           names.count ? sn_text_join(w->arena, names.items, names.count, 8) : "none");
        SN_PUSH(w->arena, *out, clip);
    }
    return true;
}

static tick_list ends_of_actions(const sn_wizard *w, sn_int_list clips) {
    tick_list ends = {0};
    sn_ticks time = 0;
    for (int i = 0; i < clips.count; i++) {
        const sn_packed_clip *clip = &w->pack.clips.items[clips.items[i]];
        if (clip->is_idle) continue;
        if (i > 0 && w->pack.clips.items[clips.items[i - 1]].is_idle)
            time += sn_seconds_to_ticks(SN_USUAL_BLEND_SECONDS);
        time += clip->duration;
        SN_PUSH(w->arena, ends, time);
    }
    return ends;
}

static bool add_event(sn_wizard *w, const char *timeline, int stage, const char *word, const char *event, sn_ticks time,
                      const char *trigger, sn_error *err) {
    json_t *entry = json_pack("{ss ss so}", "kind", "event", "event", event, "time", sn_wizard_seconds(time));
    if (trigger) json_object_set_new(entry, "params", json_pack("{so}", "Trigger", sn_json_text(trigger)));
    return sn_draft_set(w->draft, timeline, SN_KEYS("entries", sn_text_format(w->arena, "stage%d_%s", stage + 1, word)),
                        entry, err);
}

/* A repeatable set piece's last stage hands back to its first. */
static bool add_hand_overs(sn_wizard *w, const char *timeline, const char *id, tick_list ends, sn_error *err) {
    for (int stage = 0; stage < ends.count - !w->options->repeatable; stage++) {
        int next = (stage + 1) % ends.count;
        sn_ticks time = ends.items[stage];
        if ((next > 0 && !add_event(w, timeline, stage, "pause", "Pause", time, NULL, err)) ||
            !add_event(w, timeline, stage, "disable", "DisableTrigger", time, sn_wizard_trigger_id(w, id, stage),
                       err) ||
            !add_event(w, timeline, stage, "enable_next", "EnableTrigger", time, sn_wizard_trigger_id(w, id, next),
                       err))
            return false;
    }
    return true;
}

static bool create_timeline(sn_wizard *w, const char *path, const char *name, sn_int_list clips, sn_error *err) {
    sn_bytes there;
    if (!sn_draft_read(w->draft, path, &there, err)) return false;
    if (there.data) return sn_fail(err, SN_ERR_INPUT, "%s is there already; choose another --name", path);
    sn_draft_create(w->draft, path, NEW_FILE);
    json_t *entry = json_pack("{ss so}", "kind", "animation", "file", sn_wizard_asset_path(w, path));
    /* Pauses fit these clips alone. Without any, a later export's further clips may as well play. */
    if (w->options->stages || w->options->clips.count > 0) {
        json_t *names = json_array();
        for (int i = 0; i < clips.count; i++)
            json_array_append_new(names, sn_json_text(w->pack.clips.items[clips.items[i]].name));
        json_object_set_new(entry, "clips", names);
    }
    return sn_draft_set(w->draft, path, SN_KEYS("entries", name), entry, err);
}

bool sn_wizard_create(sn_wizard *w, const char *path, const char *name, const char *id, sn_error *err) {
    const sn_import_options *o = w->options;
    sn_int_list clips = {0};
    if (!choose_clips(w, &clips, err)) return false;
    tick_list ends = ends_of_actions(w, clips);
    if (o->stages && ends.count < 2)
        return sn_fail(err, SN_ERR_INPUT, "--stages needs two actions or more, and it has %d", ends.count);
    if (!o->stages && !o->autoplay && ends.count > 1)
        sn_notes_add(w->step->notes, SN_NOTE_INFO,
                     "its %d actions play one after another; --stages gives each a trigger of its own", ends.count);
    const char *file = sn_text_format(w->arena, "%s" SN_TIMELINE_SUFFIX, name);
    const char *timeline = sn_path_join(w->arena, sn_path_folder(w->arena, path), file);
    if (!create_timeline(w, timeline, name, clips, err) || (o->stages && !add_hand_overs(w, timeline, id, ends, err)))
        return false;

    sn_draft_create(w->draft, path, NEW_FILE);
    for (int i = 0; i < PROPERTY_COUNT; i++) {
        property it = property_at(o, i);
        if (it.is_asked && !sn_draft_set(w->draft, path, SN_KEYS(it.key), json_boolean(it.value), err)) return false;
    }
    if (o->power_level != SN_NONE &&
        !sn_draft_set(w->draft, path, SN_KEYS("power_level"), json_integer(o->power_level), err))
        return false;
    json_t *instance = json_pack("{so}", "file", sn_json_text(file));
    if (o->autoplay) json_object_set_new(instance, "autoplay", json_true());
    return sn_draft_set(w->draft, path, SN_KEYS("timelines", "main"), instance, err);
}

bool sn_wizard_check_reuse(const sn_wizard *w, const sn_level *level, int node, sn_error *err) {
    const sn_import_options *o = w->options;
    const sn_level_node *piece = &level->nodes.items[node];
    bool pauses = false, autoplays = false;
    for (int held = node + 1; held < piece->end; held++) {
        const sn_level_node *it = &level->nodes.items[held];
        pauses |= it->definition && it->definition->effect == SN_RT_PAUSE;
        autoplays |= it->thing == SN_RT_TIMELINE && (it->flags & SN_RT_AUTOPLAYS);
    }
    const char *wish = o->clips.count > 0                                                  ? "clips"
                       : o->stages && !pauses                                              ? "stages"
                       : o->autoplay && !autoplays                                         ? "autoplay"
                       : o->power_level != SN_NONE && o->power_level != piece->power_level ? "power_level"
                                                                                           : NULL;
    for (int i = 0; i < PROPERTY_COUNT; i++) {
        property it = property_at(o, i);
        if (it.is_asked && it.value != ((piece->flags & it.flag) != 0)) wish = it.key;
    }
    return !wish || sn_fail(err, SN_ERR_INPUT,
                            "its set piece %s exists, and settles the %s of every placement; edit it, or make another "
                            "with --name",
                            piece->file, wish);
}
