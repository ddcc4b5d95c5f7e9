#include "batch/vcs/perforce.h"

#include "base/map.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/text.h"
#include "batch/vcs/p4.h"
#include "batch/vcs/tally.h"

#include <string.h>

/* It lasts from the first check-out to the taking in. */
typedef struct sn_perforce {
    sn_arena *arena;
    sn_p4 p4;
    const char *changelist; /* its number or "default"; NULL until one is needed */
    bool made_changelist;
    sn_text_list checked_out; /* by this run, escaped */
    sn_tally shared, stale;
} sn_perforce;

typedef struct entry {
    sn_vcs_file *file;
    const char *local;
    sn_p4_record status; /* from fstat; empty if Perforce does not know the file */
} entry;

typedef SN_LIST(entry) entry_list;

static const char *field(const entry *item, const char *key) {
    return sn_p4_field(item->status, key);
}

static bool is_deletion(const char *action) {
    return action && sn_text_ends_with_folded(action, "delete");
}

static bool is_in_depot(const entry *item) {
    return field(item, "headAction") && !is_deletion(field(item, "headAction"));
}

static sn_perforce *connected(sn_vcs *vcs, const char *path, sn_error *err) {
    if (vcs->perforce) return vcs->perforce;
    sn_perforce *work = SN_NEW(vcs->arena, sn_perforce);
    work->arena = vcs->arena;
    if (sn_p4_connect(vcs, path, &work->p4, err)) vcs->perforce = work;
    return vcs->perforce;
}

static bool need_changelist(sn_perforce *work, sn_error *err) {
    const char *description = work->p4.vcs->settings.changelist;
    if (!description) work->changelist = "default";
    if (!work->changelist && !sn_p4_find_changelist(&work->p4, description, &work->changelist, err)) return false;
    if (work->changelist) return true;
    work->made_changelist = true;
    return sn_p4_make_changelist(&work->p4, description, &work->changelist, err);
}

/* Three dots are a wildcard that has no escape, and a line break would end the name. */
static bool can_be_named(const char *local) {
    return !strstr(local, "...") && !strpbrk(local, "\r\n");
}

static entry_list entries_of(const sn_perforce *work, sn_vcs_files *files, sn_tally *outside) {
    entry_list entries = {0};
    for (int i = 0; i < files->count; i++) {
        sn_vcs_file *file = &files->items[i];
        const char *local = sn_p4_local_path(&work->p4, file->path);
        if (!local)
            sn_tally_add(outside, file->path, work->p4.client);
        else if (!can_be_named(local))
            file->refusal = sn_text_format(work->arena, "%s: Perforce takes no name with \"...\" or a line break in it",
                                           file->path);
        else
            SN_PUSH(work->arena, entries, (entry){file, local});
    }
    return entries;
}

static const char *key_of(const sn_perforce *work, const char *local) {
    const char *path = sn_path_normalize(work->arena, local);
    return work->p4.ignores_case || SN_IS_WINDOWS ? sn_text_lower(work->arena, path) : path;
}

/* Each once, though clips may share a picture. */
static sn_text_list names_of(const sn_perforce *work, const entry_list *entries, bool escaped) {
    sn_text_list names = {0};
    sn_map listed = {0};
    for (int i = 0; i < entries->count; i++) {
        const char *local = entries->items[i].local;
        if (sn_map_get_text(&listed, local) != SN_NONE) continue;
        sn_map_put_text(work->arena, &listed, local, i);
        SN_PUSH(work->arena, names, escaped ? sn_p4_escape(work->arena, local) : local);
    }
    return names;
}

static sn_map index_records(const sn_perforce *work, const sn_p4_answer *answer) {
    sn_map by_path = {0};
    for (int i = 0; i < answer->records.count; i++) {
        const char *local = sn_p4_field(answer->records.items[i], "clientFile");
        if (local) sn_map_put_text(work->arena, &by_path, key_of(work, local), i);
    }
    return by_path;
}

static bool survey(const sn_perforce *work, entry_list *entries, sn_error *err) {
    sn_text_list names = names_of(work, entries, true);
    sn_p4_answer answer;
    if (!sn_p4_run(&work->p4, (const char *[]){"fstat", NULL}, &names, &answer, err)) return false;
    sn_map by_path = index_records(work, &answer);
    for (int i = 0; i < entries->count; i++) {
        int found = sn_map_get_text(&by_path, key_of(work, entries->items[i].local));
        entries->items[i].status = found == SN_NONE ? (sn_p4_record){0} : answer.records.items[found];
    }
    return true;
}

/* With `p4 lock`, or by opening a file of a +l type. The lock's number is its holder's among those who have it open. */
static const char *lock_holder(const entry *item) {
    for (int i = 0; i + 1 < item->status.count; i += 2)
        if (sn_text_starts_with(item->status.items[i], "otherLock") && *item->status.items[i + 1] &&
            sn_ascii_is_digit(item->status.items[i][strlen("otherLock")]))
            return item->status.items[i + 1];
    const char *type = field(item, "headType"), *modifiers = type ? strchr(type, '+') : NULL;
    return field(item, "otherLock") || (modifiers && strchr(modifiers, 'l')) ? field(item, "otherOpen0") : NULL;
}

/* Returns whether anything stands in the way of writing the file. */
static bool refuse_if_barred(const sn_perforce *work, const entry *item) {
    const char *holder = lock_holder(item), *action = field(item, "action"), *why = NULL;
    if (holder)
        why = sn_text_format(work->arena, "is locked in Perforce by %s", holder);
    else if (is_deletion(action))
        why = "is open for delete in Perforce; revert that first";
    else if (!action && is_in_depot(item) && !field(item, "haveRev"))
        why = "is in the depot, but not in your workspace; sync it first";
    else if (!action && !is_in_depot(item) && field(item, "otherOpen0"))
        why = sn_text_format(work->arena, "is being added to Perforce by %s", field(item, "otherOpen0"));
    if (why) item->file->refusal = sn_text_format(work->arena, "%s: %s", item->file->path, why);
    return why != NULL;
}

static bool open_in_changelist(sn_perforce *work, const char *command, const sn_text_list *names, sn_p4_answer *answer,
                               sn_error *err) {
    if (names->count > 0 && !need_changelist(work, err)) return false;
    const char *words[] = {command, "-c", work->changelist, sn_text_equal(command, "add") ? "-f" : NULL, NULL};
    return sn_p4_try(&work->p4, words, names, answer, err);
}

/* p4 words them as "<file> - <reason>". */
static sn_map index_messages(const sn_perforce *work, const sn_p4_answer *answer) {
    sn_map by_file = {0};
    for (int i = answer->messages.count - 1; i >= 0; i--) {
        const char *message = answer->messages.items[i];
        for (const char *dash = strstr(message, " - "); dash; dash = strstr(dash + 1, " - "))
            sn_map_put_text(work->arena, &by_file, sn_text_copy(work->arena, message, (size_t)(dash - message)), i);
    }
    return by_file;
}

static const char *reason_for(const entry *item, const sn_p4_answer *answer, const sn_map *by_file) {
    const char *depot = field(item, "depotFile");
    int found = depot ? sn_map_get_text(by_file, depot) : SN_NONE;
    if (found == SN_NONE) found = sn_map_get_text(by_file, item->local);
    if (found != SN_NONE) return answer->messages.items[found];
    if (answer->failure) return answer->failure;
    return answer->messages.count > 0 ? answer->messages.items[0] : "p4 gave no reason";
}

/* p4 can refuse a file and still succeed, so what counts is the file's status afterwards. */
static bool edit(sn_perforce *work, entry_list *entries, sn_error *err) {
    sn_text_list names = names_of(work, entries, true);
    for (int i = 0; i < names.count; i++)
        SN_PUSH(work->arena, work->checked_out, names.items[i]);
    sn_p4_answer answer;
    if (!open_in_changelist(work, "edit", &names, &answer, err) || !survey(work, entries, err)) return false;
    sn_map messages = index_messages(work, &answer);
    for (int i = 0; i < entries->count; i++) {
        const entry *item = &entries->items[i];
        const char *path = item->file->path;
        if (refuse_if_barred(work, item)) continue;
        if (!field(item, "action"))
            item->file->refusal = sn_text_format(work->arena, "%s: cannot be checked out: %s", path,
                                                 reason_for(item, &answer, &messages));
        else if (field(item, "otherOpen0"))
            sn_tally_add(&work->shared, path, field(item, "otherOpen0"));
        else if (!sn_text_equal(field(item, "haveRev"), field(item, "headRev")))
            sn_tally_add(&work->stale, path, NULL);
    }
    return true;
}

bool sn_perforce_check_out(sn_vcs *vcs, sn_vcs_files *files, sn_error *err) {
    sn_perforce *work = connected(vcs, files->items[0].path, err);
    if (!work) return false;
    entry_list entries = entries_of(work, files, &(sn_tally){0}), closed = {0};
    if (!survey(work, &entries, err)) return false;
    for (int i = 0; i < entries.count; i++) {
        const entry *item = &entries.items[i];
        if (!refuse_if_barred(work, item) && is_in_depot(item) && !field(item, "action"))
            SN_PUSH(work->arena, closed, *item);
    }
    return edit(work, &closed, err);
}

/* Files that could be written without a check-out, as in a workspace with the allwrite option. */
static bool edit_if_changed(sn_perforce *work, const entry_list *writable, sn_error *err) {
    sn_text_list names = names_of(work, writable, true);
    sn_p4_answer answer;
    if (!sn_p4_run(&work->p4, (const char *[]){"diff", "-se", NULL}, &names, &answer, err)) return false;
    sn_map differing = index_records(work, &answer);
    entry_list changed = {0};
    for (int i = 0; i < writable->count; i++) {
        const entry *item = &writable->items[i];
        bool differs = !field(item, "haveRev") || sn_map_get_text(&differing, key_of(work, item->local)) != SN_NONE;
        if (differs && !refuse_if_barred(work, item)) SN_PUSH(work->arena, changed, *item);
    }
    return edit(work, &changed, err);
}

/* What P4IGNORE or the workspace's view leaves out is left out on purpose, and no failure. */
static bool add(sn_perforce *work, entry_list *entries, sn_error *err) {
    sn_text_list names = names_of(work, entries, false);
    sn_p4_answer answer;
    if (!open_in_changelist(work, "add", &names, &answer, err)) return false;
    if (answer.failure) return sn_fail(err, SN_ERR_FILE, "p4 add: %s", answer.failure);
    if (!survey(work, entries, err)) return false;
    sn_map messages = index_messages(work, &answer);
    sn_tally left_out = {0};
    for (int i = 0; i < entries->count; i++) {
        const entry *item = &entries->items[i];
        if (!field(item, "action")) sn_tally_add(&left_out, item->file->path, reason_for(item, &answer, &messages));
    }
    sn_tally_warn(&left_out, work->p4.vcs->notes, "not added: ");
    return true;
}

/* Files that were open before this run. */
static bool move_to_changelist(sn_perforce *work, const entry_list *open, sn_error *err) {
    if (open->count == 0 || !work->p4.vcs->settings.changelist) return true;
    if (!need_changelist(work, err)) return false;
    entry_list elsewhere = {0};
    for (int i = 0; i < open->count; i++)
        if (!sn_text_equal(field(&open->items[i], "change"), work->changelist))
            SN_PUSH(work->arena, elsewhere, open->items[i]);
    sn_text_list names = names_of(work, &elsewhere, true);
    sn_p4_answer answer;
    return sn_p4_run(&work->p4, (const char *[]){"reopen", "-c", work->changelist, NULL}, &names, &answer, err);
}

static bool open_outputs(sn_perforce *work, sn_vcs_files *files, sn_error *err) {
    sn_tally outside = {0};
    entry_list entries = entries_of(work, files, &outside), open = {0}, unknown = {0}, writable = {0};
    sn_tally_warn(&outside, work->p4.vcs->notes, "not added: outside the workspace ");
    if (!survey(work, &entries, err)) return false;
    for (int i = 0; i < entries.count; i++) {
        const entry *item = &entries.items[i];
        sn_file_info info;
        if (field(item, "action")) {
            if (!item->file->is_untouched) SN_PUSH(work->arena, open, *item);
        } else if (!is_in_depot(item)) {
            if (!refuse_if_barred(work, item)) SN_PUSH(work->arena, unknown, *item);
        } else if (sn_file_stat(item->file->path, &info) && !info.is_read_only) {
            SN_PUSH(work->arena, writable, *item);
        }
    }
    return edit_if_changed(work, &writable, err) && add(work, &unknown, err) && move_to_changelist(work, &open, err);
}

static bool tell_of_changelist(const sn_perforce *work, sn_error *err) {
    sn_notes *notes = work->p4.vcs->notes;
    const char *description = work->p4.vcs->settings.changelist;
    sn_p4_answer answer;
    if (!sn_p4_run(&work->p4, (const char *[]){"opened", "-c", work->changelist, NULL}, NULL, &answer, err))
        return false;
    int count = answer.records.count;
    if (count == 0 && work->made_changelist) sn_p4_drop_changelist(&work->p4, work->changelist);
    if (count == 0) return true;
    sn_tally_warn(&work->shared, notes, "also checked out by ");
    sn_tally_warn(&work->stale, notes, "the depot has a newer revision, which must be resolved before a submit");
    const char *name = description ? sn_text_format(work->arena, "changelist %s (%s)", work->changelist, description)
                                   : "the default changelist";
    sn_notes_add(notes, SN_NOTE_INFO, "%s holds %d file%s", name, count, count == 1 ? "" : "s");
    return true;
}

bool sn_perforce_take_in(sn_vcs *vcs, sn_vcs_files *files, sn_error *err) {
    if (!vcs->perforce && files->count == 0) return true;
    sn_perforce *work = vcs->perforce ? vcs->perforce : connected(vcs, files->items[0].path, err);
    vcs->perforce = NULL;
    if (!work) return false;
    sn_p4_answer answer;
    /* With -a, revert touches only files whose content is the depot's. */
    return open_outputs(work, files, err) &&
           sn_p4_run(&work->p4, (const char *[]){"revert", "-a", NULL}, &work->checked_out, &answer, err) &&
           (!work->changelist || tell_of_changelist(work, err));
}

bool sn_perforce_sync(sn_vcs *vcs, sn_text_list folders, sn_error *err) {
    sn_p4 p4;
    if (!sn_p4_connect(vcs, folders.items[0], &p4, err)) return false;
    sn_text_list trees = {0};
    sn_tally outside = {0};
    for (int i = 0; i < folders.count; i++) {
        const char *local = sn_p4_local_path(&p4, folders.items[i]);
        if (local && can_be_named(local))
            SN_PUSH(vcs->arena, trees, sn_path_join(vcs->arena, sn_p4_escape(vcs->arena, local), "..."));
        else
            sn_tally_add(&outside, folders.items[i], p4.client);
    }
    sn_tally_warn(&outside, vcs->notes, "not synced: outside the workspace ");
    /* With -s, a file that was changed without a check-out is not overwritten even in an allwrite workspace. */
    sn_p4_answer answer;
    if (!sn_p4_run(&p4, (const char *[]){"sync", "-s", NULL}, &trees, &answer, err)) return false;
    for (int i = 0; i < answer.messages.count; i++)
        if (!strstr(answer.messages.items[i], "up-to-date") && !strstr(answer.messages.items[i], "no such file"))
            sn_notes_add(vcs->notes, SN_NOTE_WARNING, "%s", answer.messages.items[i]);
    sn_notes_add(vcs->notes, SN_NOTE_INFO, "synced %d file%s", answer.records.count,
                 answer.records.count == 1 ? "" : "s");
    return true;
}
