#include "batch/changes.h"

#include "base/map.h"
#include "base/text.h"

/* Files as they are now. Every clip asks after the same character, which is looked at once. */
typedef struct file_survey {
    sn_arena *arena;
    sn_stamp_list stamps;
    sn_map stamp_of_path;
} file_survey;

static const sn_stamp *current_stamp(file_survey *survey, const sn_stamp *recorded) {
    int index = sn_map_get_text(&survey->stamp_of_path, recorded->path);
    if (index != SN_NONE) return &survey->stamps.items[index];
    sn_map_put_text(survey->arena, &survey->stamp_of_path, recorded->path, survey->stamps.count);
    SN_PUSH(survey->arena, survey->stamps, sn_stamp_again(survey->arena, recorded));
    return SN_LAST(survey->stamps);
}

/* The first change in words, or NULL. A file that was only touched gets its new time, and need not be read again. */
static const char *find_change(sn_arena *arena, file_survey *survey, sn_stamp_list *recorded, const char *kind) {
    for (int i = 0; i < recorded->count; i++) {
        sn_stamp *then = &recorded->items[i];
        const sn_stamp *now = current_stamp(survey, then);
        if (!sn_stamp_same_content(now, then)) {
            const char *change = then->found ? "has changed" : "is new";
            return sn_text_format(arena, "%s%s %s", kind, then->path, now->found ? change : "is gone");
        }
        then->modified_ns = now->modified_ns;
    }
    return NULL;
}

static const char *change_in_build(sn_arena *arena, file_survey *survey, sn_build *build) {
    const char *change = find_change(arena, survey, &build->inputs, "");
    return change ? change : find_change(arena, survey, &build->outputs, "the output ");
}

void sn_clips_mark_up_to_date(sn_arena *arena, sn_clip_list *clips, const sn_batch_watcher *watcher) {
    file_survey survey = {.arena = sn_arena_child(arena)};
    for (int i = 0; i < clips->count && !watcher->wants_to_stop(watcher->self); i++) {
        sn_clip *clip = &clips->items[i];
        if (clip->build.outputs.count > 0)
            clip->reason = change_in_build(arena, &survey, &clip->build);
        else if (!clip->reason)
            clip->reason = "no build of it is on record";
        if (!clip->reason) clip->state = SN_CLIP_UP_TO_DATE;
    }
    sn_arena_free(survey.arena);
}

/* A job that could not read a file stamps it as missing, though it is there. Only a real change is to count. */
static void restamp_unreadable(file_survey *survey, sn_stamp_list *inputs) {
    for (int i = 0; i < inputs->count; i++) {
        const sn_stamp *now = current_stamp(survey, &inputs->items[i]);
        if (!inputs->items[i].found && now->found && now->hash == 0) inputs->items[i].found = true;
    }
}

bool sn_clips_have_changed(sn_arena *arena, sn_clip_list *clips, const sn_batch_watcher *watcher) {
    file_survey survey = {.arena = sn_arena_child(arena)};
    bool changed = false;
    for (int i = 0; i < clips->count && !changed && !watcher->wants_to_stop(watcher->self); i++) {
        sn_clip *clip = &clips->items[i];
        if (clip->state == SN_CLIP_FAILED) restamp_unreadable(&survey, &clip->build.inputs);
        changed = clip->state != SN_CLIP_WAITING && change_in_build(survey.arena, &survey, &clip->build) != NULL;
    }
    sn_arena_free(survey.arena);
    return changed;
}
