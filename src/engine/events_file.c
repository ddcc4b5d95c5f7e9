#include "engine/events_file.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/bvh/bvh.h"
#include "formats/bvh/write.h"
#include "formats/events_json.h"

static bool is_file(const char *path) {
    sn_file_info info;
    return sn_file_stat(path, &info);
}

static bool has_bvh_namesake(sn_arena *arena, const char *clip) {
    return is_file(sn_path_with_suffix(arena, clip, ".bvh")) || is_file(sn_path_with_suffix(arena, clip, ".BVH"));
}

static const json_t *parse_report(sn_arena *arena, sn_bytes text, sn_error *err) {
    static const char *const keys[] = {"version", "takes", "clip"};
    const json_t *report = sn_json_parse(arena, text, err);
    if (!report || !sn_json_check_version(report, SN_EVENTS_VERSION, err) ||
        !sn_json_check_keys(arena, report, keys, SN_COUNT(keys), err))
        return NULL;
    if (json_is_array(json_object_get(report, "takes"))) return report;
    sn_error_set(err, SN_ERR_INPUT, "it has no list of \"takes\"");
    return NULL;
}

static bool belongs_to(sn_arena *arena, const json_t *report, const char *clip, bool is_bvh) {
    const char *owner = json_string_value(json_object_get(report, "clip"));
    if (owner) return sn_text_equal_folded(sn_path_extension(owner), sn_path_extension(clip));
    return is_bvh || !has_bvh_namesake(arena, clip);
}

static bool is_correction(const sn_event *event) {
    return event->is_manual || event->is_deleted;
}

static void keep_corrections(sn_take *take) {
    int kept = 0;
    for (int i = 0; i < take->events.count; i++)
        if (is_correction(&take->events.items[i])) take->events.items[kept++] = take->events.items[i];
    take->events.count = kept;
}

/* A BVH file's take is named after the file, which may have been renamed. Of a format that holds events, only a take
 * that has lost them takes its corrections back. */
static void read_takes(sn_arena *arena, const json_t *report, bool is_bvh, sn_scene *scene, sn_notes *notes) {
    const json_t *stored = json_object_get(report, "takes");
    sn_map places = {0};
    for (size_t i = 0; i < json_array_size(stored); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(stored, i), "name"));
        if (name) sn_map_put_text(arena, &places, name, (int)i);
    }
    sn_event_joints joints = {arena};
    for (sn_take *take = scene->takes.items; take && take < scene->takes.items + scene->takes.count; take++) {
        int place = is_bvh && json_array_size(stored) == 1 ? 0 : sn_map_get_text(&places, take->name);
        if (place == SN_NONE || take->events.count > 0) continue;
        sn_events_from_json(scene, take, json_array_get(stored, (size_t)place), &joints, notes);
        if (is_bvh) continue;
        keep_corrections(take);
        if (take->events.count > 0)
            sn_notes_add(notes, SN_NOTE_INFO, "take \"%s\" has no events, and takes back its corrections", take->name);
    }
}

bool sn_events_file_load(sn_inputs *inputs, sn_document *document, sn_notes *notes, sn_error *err) {
    sn_arena *arena = inputs->arena;
    if (document->scene->takes.count == 0) return true;
    const char *path = sn_path_with_suffix(arena, document->path, SN_EVENTS_SUFFIX);
    sn_bytes text;
    if (!sn_load_file(inputs, path, false, &text, err)) return false;
    sn_notes found = {.arena = arena};
    sn_error damage;
    const json_t *report = text.data ? parse_report(arena, text, &damage) : NULL;
    bool is_bvh = document->format == &sn_bvh_format;
    SN_LAST(inputs->list)->is_events_file = report || !text.data;
    if (text.data && !report) sn_notes_add(&found, SN_NOTE_WARNING, "it is ignored: %s", damage.message);
    if (report && belongs_to(arena, report, document->path, is_bvh))
        read_takes(arena, report, is_bvh, document->scene, &found);
    for (int i = 0; i < found.list.count; i++)
        sn_notes_add(notes, found.list.items[i].kind, "%s: %s", path, found.list.items[i].text);
    return true;
}

static bool has_events_to_report(const sn_plan *plan, const sn_scene *scene) {
    for (int i = 0; i < plan->steps.count; i++)
        if (plan->steps.items[i].op->tags_events) return true;
    for (int i = 0; i < scene->takes.count; i++)
        if (scene->takes.items[i].events.count > 0) return true;
    return false;
}

typedef struct tally {
    size_t events, corrections;
} tally;

static tally tally_of(const json_t *report) {
    tally sum = {0, 0};
    const json_t *takes = json_object_get(report, "takes");
    for (size_t take = 0; take < json_array_size(takes); take++) {
        const json_t *events = json_object_get(json_array_get(takes, take), "events");
        size_t deleted = json_array_size(json_object_get(json_array_get(takes, take), "removed"));
        sum.events += json_array_size(events) + deleted;
        sum.corrections += deleted;
        for (size_t i = 0; i < json_array_size(events); i++)
            sum.corrections += json_is_true(json_object_get(json_array_get(events, i), "manual"));
    }
    return sum;
}

/* A game would play the events of an earlier clip with this one. They are certainly that clip's only when it is
 * the one being replaced. */
static bool replaces_stale_events(const sn_job *job, const json_t *earlier, bool is_its_own, sn_notes *notes) {
    if (earlier && is_its_own && is_file(job->output)) return true;
    sn_notes_add(notes, SN_NOTE_WARNING, "%s: it has no events; the events file beside it is another clip's",
                 job->output);
    return false;
}

static json_t *report_of(sn_arena *arena, const sn_scene *scene, bool is_bvh) {
    sn_scene saved = *scene;
    if (is_bvh && scene->takes.count > 0) {
        saved.takes.items = (sn_take *)sn_bvh_choose_take(scene);
        saved.takes.count = 1;
    }
    json_t *report = sn_json_own(arena, json_object());
    sn_events_report(arena, &saved, report);
    return report;
}

static sn_bytes text_of(sn_arena *arena, const json_t *report) {
    sn_buffer text = {.arena = arena};
    sn_json_write(&text, report, true);
    return sn_buffer_bytes(&text);
}

void sn_events_file_encode(sn_arena *arena, const sn_job *job, const sn_scene *scene, sn_notes *notes,
                           sn_file_list *files) {
    const char *path = sn_path_with_suffix(arena, job->output, SN_EVENTS_SUFFIX);
    sn_bytes old_text = {NULL, 0};
    sn_error ignored;
    bool exists = is_file(path), is_bvh = sn_format_for_output(job->output, &ignored) == &sn_bvh_format;
    const json_t *earlier =
        exists && sn_file_read(arena, path, &old_text, &ignored) ? parse_report(arena, old_text, &ignored) : NULL;
    bool is_its_own = earlier && belongs_to(arena, earlier, job->output, is_bvh);
    if (!has_events_to_report(job->plan, scene) && !(exists && replaces_stale_events(job, earlier, is_its_own, notes)))
        return;

    json_t *report = report_of(arena, scene, is_bvh);
    if (!is_bvh && has_bvh_namesake(arena, job->output)) {
        if (!json_object_get(earlier, "clip") && tally_of(earlier).events > 0) {
            if (!sn_bytes_equal(old_text, text_of(arena, report)))
                sn_notes_add(notes, SN_NOTE_WARNING,
                             "%s: the events file beside it is the BVH file's, and is left as it is", job->output);
            return;
        }
        json_object_set_new(report, "clip", sn_json_text(sn_path_name(job->output)));
    }
    if (is_its_own && tally_of(earlier).corrections > tally_of(report).corrections &&
        !sn_file_same(job->input, job->output))
        sn_notes_add(notes, SN_NOTE_WARNING,
                     "%s: it had corrected events that its source lacks; to keep such corrections, make them on %s",
                     job->output, job->input);
    SN_PUSH(arena, *files, (sn_file){path, text_of(arena, report)});
}

void sn_events_file_restamp(sn_outcome *outcome) {
    for (sn_input *input = outcome->inputs.list.items;
         input && input < outcome->inputs.list.items + outcome->inputs.list.count; input++)
        for (int i = 0; input->is_events_file && i < outcome->outputs.count; i++)
            if (sn_text_equal(input->stamp.path, outcome->outputs.items[i].path))
                input->stamp = outcome->outputs.items[i];
}
