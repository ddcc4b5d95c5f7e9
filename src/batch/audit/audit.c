#include "batch/audit/audit.h"

#include "base/map.h"
#include "base/path.h"
#include "base/sort.h"
#include "base/text.h"
#include "base/thread.h"
#include "base/wildcard.h"
#include "batch/audit/standard.h"
#include "formats/gltf/gltf.h"

#include <string.h>

/* A library has thousands of clips and a handful of skeletons, so each worker keeps a skeleton's names once. */
typedef struct joint_shelf {
    sn_map places; /* by hash */
    SN_LIST(const sn_joint_set *) sets;
} joint_shelf;

typedef struct survey {
    const sn_audit_settings *settings;
    sn_audited_file *files;
    joint_shelf *shelves; /* one for each worker */
} survey;

/* One file's job. What it finds lies in the job's memory until it is kept. */
typedef struct visit {
    const survey *all;
    const sn_worker *worker;
    sn_audited_file found, *file;
    const sn_error *error; /* or NULL */
} visit;

static bool examine(sn_step *step, const void *options, sn_error *err) {
    visit *v = *(visit *const *)options;
    const sn_scene *scene = step->document->scene;
    v->found.skeleton = sn_skeleton_outline_of(step->arena, scene);
    v->found.space = scene->space;
    v->found.chooses_space = step->document->format != &sn_gltf_format;
    v->found.rate = scene->rate;
    return sn_step_measure(step, &v->all->settings->quality, (sn_text_list){0}, &v->found.quality, err);
}

static const char *keep_text(sn_arena *arena, const char *text) {
    return text ? sn_text_copy(arena, text, strlen(text)) : NULL;
}

static const sn_joint_set *keep_joints(sn_arena *arena, joint_shelf *shelf, const sn_joint_set *joints) {
    int place = sn_map_get(&shelf->places, (int64_t)joints->hash);
    if (place != SN_NONE) return shelf->sets.items[place];
    SN_PUSH(arena, shelf->sets, sn_joint_set_copy(arena, joints));
    sn_map_put(arena, &shelf->places, (int64_t)joints->hash, shelf->sets.count - 1);
    return *SN_LAST(shelf->sets);
}

static bool keep_findings(void *context, sn_error *err) {
    (void)err;
    visit *v = context;
    sn_arena *arena = v->worker->arena;
    if (v->error) {
        const char *place = sn_text_format(arena, "%s: ", v->file->path), *message = v->error->message;
        v->file->error = keep_text(arena, message + (sn_text_starts_with(message, place) ? strlen(place) : 0));
        return true;
    }
    sn_audited_file *found = &v->found;
    found->skeleton.bones = SN_COPY(arena, float, found->skeleton.bones, found->skeleton.joints->count);
    found->skeleton.joints = keep_joints(arena, &v->all->shelves[v->worker->index], found->skeleton.joints);
    found->quality.why_no_body = keep_text(arena, found->quality.why_no_body);
    SN_UNSHARE(arena, found->quality.takes);
    for (int i = 0; i < found->quality.takes.count; i++) {
        sn_take_quality *take = &found->quality.takes.items[i];
        take->name = keep_text(arena, take->name);
        for (int check = 0; check < SN_MEASURE_COUNT; check++)
            take->measures[check].joint = keep_text(arena, take->measures[check].joint);
    }
    *v->file = *found;
    v->file->state = SN_CLIP_BUILT;
    return true;
}

static sn_clip_state audit_file(void *self, const sn_worker *worker, int index) {
    static const sn_op examining = {.name = "audit", .run = examine};
    const survey *all = self;
    sn_audited_file *file = &all->files[index];
    visit v = {all, worker, *file, file}, *options = &v;
    sn_plan plan = {{&(sn_planned_step){&examining, &options}, 1, 1}, all->settings->read, sn_write_defaults()};
    sn_outcome outcome;
    sn_error err, out_of_memory;
    if (!sn_session_run(worker->session, &(sn_job){file->path, &plan, .watcher = worker->watcher}, &outcome, &err))
        v.error = &err;
    if (v.error && err.status == SN_ERR_CANCELLED) return SN_CLIP_WAITING;
    file->state = SN_CLIP_FAILED;
    if (!sn_arena_guard(worker->arena, keep_findings, &v, &out_of_memory)) file->error = "out of memory";
    return file->state;
}

static bool audit_files(sn_arena *arena, const sn_audit_settings *settings, sn_audited_file *files, int count,
                        sn_error *err) {
    int worker_count = settings->worker_count == SN_NONE ? sn_core_count() : settings->worker_count;
    survey all = {settings, files, SN_ARRAY(arena, joint_shelf, worker_count)};
    sn_workers_run(arena, &(sn_shared_work){&all, count, audit_file}, worker_count, &settings->watcher);
    for (int i = 0; i < count; i++)
        if (files[i].state == SN_CLIP_WAITING) return sn_fail(err, SN_ERR_CANCELLED, "stopped; nothing was written");
    return true;
}

static bool fits_any(const sn_text_list *patterns, const char *name) {
    for (int i = 0; i < patterns->count; i++)
        if (sn_wildcard_fits(patterns->items[i], name) || sn_wildcard_fits(patterns->items[i], sn_path_name(name)))
            return true;
    return false;
}

static bool list_files(sn_arena *arena, const char *path, const sn_audit_settings *settings, sn_audit *out,
                       sn_error *err) {
    sn_file_info info;
    if (!sn_file_stat(path, &info)) return sn_fail(err, SN_ERR_FILE, "%s: there is no such folder or file", path);
    if (!info.is_folder) {
        SN_PUSH(arena, out->files, (sn_audited_file){path, sn_path_name(path)});
        return true;
    }
    sn_text_list names = {0};
    if (!sn_folder_list(arena, path, true, &names, err)) return false;
    int clip_count = 0;
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!sn_path_may_hold_takes(name)) continue;
        clip_count++;
        if ((settings->only.count == 0 || fits_any(&settings->only, name)) && !fits_any(&settings->skip, name))
            SN_PUSH(arena, out->files, (sn_audited_file){sn_path_join(arena, path, name), name});
    }
    if (clip_count == 0) return sn_fail(err, SN_ERR_INPUT, "%s: the folder holds no FBX, glTF or BVH file", path);
    return out->files.count > 0 ||
           sn_fail(err, SN_ERR_INPUT, "%s: --only and --skip leave none of its %d files", path, clip_count);
}

static void add_row(sn_arena *arena, sn_audit *audit, const sn_audited_file *file, const sn_take_quality *take) {
    sn_audit_row row = {file, take};
    double nearest = 0;
    bool fails = false;
    for (int check = 0; check < SN_CHECK_COUNT; check++) {
        bool is_measure = check < SN_MEASURE_COUNT;
        /* The added 1 gives a limit of 0 a scale too. */
        double ratio = is_measure ? (take->measures[check].value + 1) / (audit->limits.most[check] + 1) : 2;
        row.flags[check] =
            is_measure ? sn_measure_is_flagged(take, &audit->limits, check) : file->mismatches[check] != NULL;
        if (is_measure && take->measures[check].value > 0) nearest = fmax(nearest, ratio);
        if (!row.flags[check]) continue;
        row.severity += 1 + sn_log2(ratio);
        row.is_flagged = true;
        fails |= audit->limits.gates[check];
        audit->flag_counts[check]++;
    }
    row.severity = row.is_flagged ? ceil(row.severity * 100) / 100 : floor(nearest * 100) / 100;
    audit->flagged_rows += row.is_flagged;
    audit->failing_rows += fails;
    SN_PUSH(arena, audit->rows, row);
}

static void add_rows(sn_arena *arena, sn_audit *audit) {
    static const sn_take_quality no_take = {.measures = {{NAN}, {NAN}, {NAN}, {NAN}, {NAN}}};
    for (int i = 0; i < audit->files.count; i++) {
        const sn_audited_file *file = &audit->files.items[i];
        audit->unreadable_files += file->state == SN_CLIP_FAILED;
        if (file->state == SN_CLIP_FAILED) continue;
        audit->bodiless_files += file->quality.why_no_body && file->quality.takes.count > 0;
        for (int take = 0; take < file->quality.takes.count; take++)
            add_row(arena, audit, file, &file->quality.takes.items[take]);
        if (file->quality.takes.count == 0) add_row(arena, audit, file, &no_take);
    }
}

typedef struct ranked_row {
    double key;
    int place; /* by file and take, which settles ties */
    sn_audit_row row;
} ranked_row;

static int worst_first(const void *a, const void *b) {
    const ranked_row *first = a, *second = b;
    if (first->key != second->key) return first->key < second->key ? 1 : -1;
    return first->place - second->place;
}

static void rank(sn_arena *arena, sn_audit *audit, int measure) {
    sn_arena *scratch = sn_arena_child(arena);
    ranked_row *ranked = SN_ARRAY_UNSET(scratch, ranked_row, audit->rows.count);
    for (int i = 0; i < audit->rows.count; i++) {
        const sn_audit_row *row = &audit->rows.items[i];
        ranked[i] =
            (ranked_row){measure == SN_NONE ? row->severity : fmax(row->take->measures[measure].value, -1), i, *row};
    }
    sn_sort(ranked, (size_t)audit->rows.count, sizeof *ranked, worst_first);
    for (int i = 0; i < audit->rows.count; i++)
        audit->rows.items[i] = ranked[i].row;
    sn_arena_free(scratch);
}

/* The options that say how to read and characterize the clips are not about it. */
static bool audit_reference(sn_arena *arena, const sn_audit_settings *settings, sn_audit_standard *out, sn_error *err) {
    sn_audit_settings plain = *settings;
    plain.read = sn_read_defaults();
    plain.quality.map = NULL;
    sn_audited_file *file = SN_NEW(arena, sn_audited_file);
    file->path = file->name = settings->reference;
    if (!audit_files(arena, &plain, file, 1, err)) return false;
    if (file->state == SN_CLIP_FAILED) return sn_fail(err, SN_ERR_INPUT, "reference %s: %s", file->path, file->error);
    *out = sn_audit_standard_of(arena, file, 1);
    out->is_reference = true;
    return true;
}

bool sn_audit_run(sn_arena *arena, const char *path, const sn_audit_settings *settings, sn_audit *out, sn_error *err) {
    *out = (sn_audit){path};
    sn_bytes map;
    if (!sn_limits_of(arena, &settings->quality, SN_CHECK_COUNT, &out->limits, err) ||
        (settings->quality.map && !sn_file_read(arena, settings->quality.map, &map, err)) ||
        !list_files(arena, path, settings, out, err) ||
        (settings->reference && !audit_reference(arena, settings, &out->standard, err)) ||
        !audit_files(arena, settings, out->files.items, out->files.count, err))
        return false;
    /* What a reference leaves open, as a rig without takes does the frame rate, is up to the majority. */
    sn_audit_standard usual = sn_audit_standard_of(arena, out->files.items, out->files.count);
    if (!out->standard.skeleton) out->standard.is_reference = false;
    if (!out->standard.skeleton) out->standard.skeleton = usual.skeleton;
    if (!out->standard.space) out->standard.space = usual.space;
    if (!out->standard.rate) out->standard.rate = usual.rate;
    for (int i = 0; i < out->files.count; i++)
        if (out->files.items[i].state == SN_CLIP_BUILT) sn_audit_compare(arena, &out->standard, &out->files.items[i]);
    add_rows(arena, out);
    rank(arena, out, settings->sort);
    return true;
}
