#include "motion/footsteps.h"

#include "base/text.h"
#include "motion/events/corrections.h"
#include "motion/leg_contacts.h"

#include <string.h>

#define TOGETHER_TIME 0.1           /* seconds: feet that land closer than this come down from one jump */
#define LEAST_DOUBLE_SUPPORT 0.025  /* seconds: contacts are found a little long, so a slow jog's can just overlap */
#define LONGEST_RUNNING_STANCE 0.42 /* seconds */

static const char *const leg_suffixes[] = {SN_FOOTSTEP, SN_FOOT_LIFT, SN_FOOT_CONTACT};

typedef struct tagger {
    sn_arena *arena; /* scratch */
    sn_scene *scene;
    const sn_take *take;
    sn_footstep_settings settings;
    sn_take found; /* only its events are used */
} tagger;

bool sn_is_footstep_name(const char *name) {
    for (int i = 0; i < SN_COUNT(leg_suffixes); i++)
        if (sn_text_ends_with_folded(name, leg_suffixes[i])) return true;
    return sn_text_equal(name, SN_CLOTH);
}

static bool is_made_for(const sn_character *character, const char *name) {
    for (int leg = 0; leg < character->legs.count; leg++) {
        const char *prefix = character->legs.items[leg].name;
        for (int i = 0; i < SN_COUNT(leg_suffixes) && sn_text_starts_with(name, prefix); i++)
            if (sn_text_equal(name + strlen(prefix), leg_suffixes[i])) return true;
    }
    return sn_text_equal(name, SN_CLOTH) && character->joints.body == SN_HUMANOID;
}

static void remove_detected(sn_take *take, const sn_character *character) {
    int kept = 0;
    for (int i = 0; i < take->events.count; i++) {
        const sn_event *event = &take->events.items[i];
        if (event->is_manual || event->is_deleted || !is_made_for(character, event->name))
            take->events.items[kept++] = *event;
    }
    take->events.count = kept;
}

static sn_ticks time_in(const sn_take *take, double seconds) {
    return SN_MIN(take->start + sn_seconds_to_ticks(fmax(seconds, 0)), take->stop);
}

static const char *name_for(const tagger *t, const sn_leg *leg, const char *suffix) {
    return sn_text_format(t->scene->arena, "%s%s", leg->name, suffix);
}

/* A contact begins where its user has put its step, and goes with it if that is deleted. */
static void tag_leg(tagger *t, const sn_leg *leg, const sn_contact_list *contacts) {
    const char *step_name = name_for(t, leg, SN_FOOTSTEP), *lift_name = name_for(t, leg, SN_FOOT_LIFT),
               *contact_name = name_for(t, leg, SN_FOOT_CONTACT);
    int foot = leg->joints.end, standing = contacts->count > 0 && contacts->items[0].touch <= 0;
    sn_event_list steps = {SN_ARRAY(t->arena, sn_event, contacts->count), contacts->count - standing};
    for (int i = 0; i < steps.count; i++)
        steps.items[i] = (sn_event){step_name, foot, time_in(t->take, contacts->items[standing + i].touch)};
    const sn_verdict *verdicts = sn_judge_detected(t->arena, t->take, &steps);
    for (int i = 0; i < contacts->count; i++) {
        sn_verdict verdict = i < standing ? (sn_verdict){0} : verdicts[i - standing];
        if (verdict.is_deleted && !verdict.replacement) continue;
        sn_contact contact = contacts->items[i];
        sn_ticks touch = verdict.replacement ? verdict.replacement->time : time_in(t->take, contact.touch);
        sn_ticks lift = time_in(t->take, contact.lift);
        if (i >= standing && !verdict.replacement) SN_PUSH(t->arena, t->found.events, steps.items[i - standing]);
        if (t->settings.tags_contacts && lift > touch)
            SN_PUSH(t->arena, t->found.events, (sn_event){contact_name, foot, touch, lift - touch});
        if (t->settings.tags_lifts && contact.is_lifted)
            SN_PUSH(t->arena, t->found.events, (sn_event){lift_name, foot, lift});
    }
}

/* In a walk the other foot still bears the body when this one lands. Keyed walks often lift it too soon, but keep
 * their slow beat. `cursor` follows the steps through time. */
static bool is_walking(sn_contact step, const sn_contact_list *other, int *cursor) {
    while (*cursor < other->count && other->items[*cursor].lift < step.touch + LEAST_DOUBLE_SUPPORT)
        ++*cursor;
    double other_touch = *cursor < other->count ? other->items[*cursor].touch : INFINITY;
    if (fabs(other_touch - step.touch) < TOGETHER_TIME) return false;
    return other_touch < step.touch || (isfinite(step.lift) && step.lift - step.touch > LONGEST_RUNNING_STANCE);
}

/* After each of a leg's steps, the user's own too, at the gait of the contact that is nearest. */
static void tag_cloth(tagger *t, const sn_leg *leg, const sn_contact_list *own, const sn_contact_list *other) {
    const char *step_name = name_for(t, leg, SN_FOOTSTEP);
    int nearest = 0, cursor = 0;
    for (int i = 0; i < t->take->events.count; i++) {
        const sn_event *step = &t->take->events.items[i];
        if (step->is_deleted || !sn_text_equal(step->name, step_name)) continue;
        double time = sn_ticks_to_seconds(step->time - t->take->start);
        while (nearest + 1 < own->count && own->items[nearest + 1].touch - time < time - own->items[nearest].touch)
            nearest++;
        bool walks = own->count == 0 || is_walking(own->items[nearest], other, &cursor);
        sn_ticks delay = sn_seconds_to_ticks(walks ? t->settings.walk_cloth_delay : t->settings.run_cloth_delay);
        SN_PUSH(t->arena, t->found.events,
                (sn_event){SN_CLOTH, leg->joints.end, SN_MIN(step->time + delay, t->take->stop)});
    }
}

/* Moves what was found into the take, apart from what its corrections overrule. Steps have been judged already. */
static void hand_over(tagger *t, sn_take *take) {
    sn_take_sort_events(t->arena, &t->found);
    sn_event_list found = {t->found.events.items, t->found.events.count};
    const sn_verdict *verdicts = sn_judge_detected(t->arena, take, &found);
    for (int i = 0; i < found.count; i++)
        if (sn_verdict_stands(verdicts[i]) || sn_text_ends_with_folded(found.items[i].name, SN_FOOTSTEP))
            SN_PUSH(t->scene->arena, take->events, found.items[i]);
    sn_take_sort_events(t->arena, take);
    t->found.events.count = 0;
}

bool sn_tag_footsteps(sn_scene *scene, sn_take *take, const sn_character *character, sn_footstep_settings settings,
                      sn_error *err) {
    tagger t = {sn_arena_child(scene->arena), scene, take, settings};
    const sn_contact_list *contacts = sn_find_leg_contacts(t.arena, scene, take, character, err);
    if (contacts) {
        const sn_leg *legs = character->legs.items;
        remove_detected(take, character);
        for (int i = 0; i < character->legs.count; i++)
            tag_leg(&t, &legs[i], &contacts[i]);
        hand_over(&t, take);
        for (int i = 0; i < character->legs.count && character->joints.body == SN_HUMANOID; i++)
            tag_cloth(&t, &legs[i], &contacts[i], &contacts[legs[i].twin]);
        hand_over(&t, take);
    }
    sn_arena_free(t.arena);
    return contacts != NULL;
}
