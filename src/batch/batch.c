#include "batch/batch.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/temporary.h"
#include "base/text.h"
#include "batch/changes.h"
#include "batch/crew.h"
#include "batch/farm/dispatch.h"
#include "batch/farm/shard.h"
#include "batch/record.h"
#include "batch/run_log.h"
#include "batch/vcs/batch_outputs.h"
#include "batch/wire.h"
#include "batch/worker.h"

#include <string.h>

static const double SECONDS_BETWEEN_TRIES = 0.05;

typedef struct selection {
    sn_recipe recipe;
    sn_clip_list all;    /* the record keeps those that are not picked too */
    sn_clip_list picked; /* the first of those */
    uint64_t hash;
} selection;

static bool load_recipe(sn_arena *arena, const char *path, const sn_batch_settings *settings, sn_recipe *out,
                        sn_error *err) {
    if (!sn_recipe_load(arena, path, &settings->choices, out, err)) return false;
    out->vcs = sn_vcs_settings_or(settings->vcs, sn_vcs_settings_or(out->vcs, out->project.vcs));
    if (out->writes_only_logs) out->vcs.system = SN_VCS_NONE;
    out->shard = sn_shard_name(arena, settings->farm.shard);
    return true;
}

static bool select_clips(sn_arena *arena, const char *recipe_path, const sn_batch_settings *settings, selection *out,
                         sn_error *err) {
    const sn_recipe *recipe = &out->recipe;
    if (!load_recipe(arena, recipe_path, settings, &out->recipe, err) || !sn_clips_find(arena, recipe, &out->all, err))
        return false;
    out->picked = out->all;
    if (!sn_clips_pick(arena, recipe, settings->roles, &out->picked, err)) return false;

    if (!sn_shard_pick(arena, recipe, settings->farm.shard, &out->picked, err)) return false;
    if (recipe->shard) out->all = out->picked;

    sn_buffer names = {.arena = sn_arena_child(arena)};
    sn_wire_add_number(&names, recipe->fingerprint);
    for (int i = 0; i < out->picked.count; i++)
        sn_wire_add_text(&names, out->picked.items[i].input);
    out->hash = sn_hash(sn_buffer_bytes(&names));
    sn_arena_free(names.arena);
    return true;
}

/* Two runs of one recipe would build the same clips, so they take turns. Without a lock file the run goes ahead. */
static bool take_turn(sn_arena *arena, const sn_recipe *recipe, const sn_batch_watcher *watcher, sn_leftovers *out,
                      sn_error *err) {
    const char *path = sn_record_path(arena, recipe, ".lock");
    sn_error unwritable;
    *out = (sn_leftovers){arena, sn_journal_open(arena, path, &unwritable)};
    if (!out->journal) return true;
    for (bool has_waited = false; !sn_journal_try_lock(out->journal); has_waited = true) {
        if (!has_waited && watcher->waits) watcher->waits(watcher->self, recipe->path);
        if (watcher->wants_to_stop(watcher->self))
            return sn_fail(err, SN_ERR_CANCELLED, "stopped while another run of %s was under way", recipe->path);
        sn_clock_sleep(SECONDS_BETWEEN_TRIES);
    }
    sn_leftovers_remove_earlier(arena, path);
    sn_journal_empty(out->journal, &unwritable);
    sn_leftovers_add_process(out, sn_own_process_id());
    sn_leftovers_add_folder(out, sn_path_folder(arena, path));
    sn_leftovers_add_folder(out, sn_record_path(arena, recipe, ".runs"));
    return true;
}

static void count_clips(sn_batch *batch) {
    memset(batch->counts, 0, sizeof batch->counts);
    for (int i = 0; i < batch->clips.count; i++)
        batch->counts[batch->clips.items[i].state]++;
}

void sn_batch_build(sn_arena *arena, const sn_recipe *recipe, const sn_batch_settings *settings, sn_batch *batch) {
    sn_build_with_vcs(arena, recipe, settings, batch, settings->farm.uses_slurm ? sn_slurm_build : sn_crew_build);
    count_clips(batch);
}

static void build_and_record(sn_arena *arena, selection *chosen, const sn_batch_settings *settings, sn_batch *batch) {
    sn_error unsaved;
    if (batch->counts[SN_CLIP_WAITING] > 0)
        sn_record_save(arena, &chosen->recipe, &chosen->all, &unsaved); /* to add to */
    sn_batch_build(arena, &chosen->recipe, settings, batch);
    if (!chosen->recipe.shard) sn_record_load_shards(arena, &chosen->recipe, &chosen->all); /* that ended meanwhile */
    if (!sn_record_save(arena, &chosen->recipe, &chosen->all, &unsaved))
        sn_notes_add(&batch->notes, SN_NOTE_WARNING, "%s; the next run will build these clips again", unsaved.message);
}

static void run_in_turn(sn_arena *arena, sn_arena *turn, selection *chosen, const sn_batch_settings *settings,
                        sn_batch *batch) {
    sn_record_load(arena, &chosen->recipe, &chosen->all);
    for (int i = 0; i < batch->clips.count && settings->force; i++)
        batch->clips.items[i].reason = "it is forced";
    if (!settings->force) sn_clips_mark_up_to_date(arena, &batch->clips, &settings->watcher);
    count_clips(batch);
    batch->log = sn_run_log_start(turn, &chosen->recipe, settings, batch);
    if (!settings->dry_run) build_and_record(arena, chosen, settings, batch);
    sn_run_log_end(batch->log, batch);
    sn_error only_costs_a_look;
    if (batch->leftovers.journal) sn_journal_empty(batch->leftovers.journal, &only_costs_a_look);
}

bool sn_batch_run(sn_arena *arena, const char *recipe_path, const sn_batch_settings *settings, sn_batch *out,
                  sn_error *err) {
    selection chosen;
    if (!select_clips(arena, recipe_path, settings, &chosen, err)) return false;
    *out = (sn_batch){chosen.picked, .notes.arena = arena, .selection = chosen.hash};
    sn_arena *turn = sn_arena_child(arena); /* holds the lock and the log */
    bool has_turn = settings->dry_run || take_turn(turn, &chosen.recipe, &settings->watcher, &out->leftovers, err);
    if (has_turn) run_in_turn(arena, turn, &chosen, settings, out);
    sn_arena_free(turn);
    out->log = NULL;
    out->leftovers = (sn_leftovers){0};
    return has_turn;
}

bool sn_batch_serve(sn_arena *arena, const char *recipe_path, const sn_batch_settings *settings, sn_error *err) {
    sn_recipe recipe;
    return load_recipe(arena, recipe_path, settings, &recipe, err) && sn_worker_serve(arena, &recipe, err);
}

bool sn_batch_has_changed(sn_arena *arena, const char *recipe_path, const sn_batch_settings *settings, sn_batch *last,
                          bool *changed, sn_error *err) {
    sn_arena *scratch = sn_arena_child(arena);
    selection now;
    bool is_sound = select_clips(scratch, recipe_path, settings, &now, err);
    *changed =
        is_sound && (now.hash != last->selection || sn_clips_have_changed(scratch, &last->clips, &settings->watcher));
    sn_arena_free(scratch);
    return is_sound;
}
