#include "batch/vcs/git.h"

#include "base/clock.h"
#include "base/map.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "batch/vcs/tally.h"

#include <string.h>

/* git holds every file that it meets against every path that it was given, so many files are asked for by folder. */
enum { MOST_NAMED_FILES = 32 };

static const double LOCKS_PATIENCE_SECONDS = 20, INDEX_PATIENCE_SECONDS = 10, INDEX_PAUSE_SECONDS = 0.1;

typedef struct repository {
    const char *root;
    sn_text_list names; /* relative to the root */
    SN_LIST(sn_vcs_file *) files;
} repository;

typedef struct repositories {
    sn_arena *arena;
    SN_LIST(repository) list;
    sn_map of_folder;
    sn_tally outside;
} repositories;

/* The nearest one above, so that a submodule's files go to the submodule. NULL if there is none. */
static repository *repository_of(repositories *all, const char *folder) {
    int known = sn_map_get_text(&all->of_folder, folder);
    if (known != SN_NONE) return &all->list.items[known];
    sn_file_info info;
    const char *parent = sn_path_folder(all->arena, folder);
    repository *found = NULL;
    if (sn_file_stat(sn_path_join(all->arena, folder, ".git"), &info)) {
        SN_PUSH(all->arena, all->list, (repository){folder});
        found = SN_LAST(all->list);
    } else if (*parent && strlen(parent) < strlen(folder)) {
        found = repository_of(all, parent);
    }
    if (found) sn_map_put_text(all->arena, &all->of_folder, folder, (int)(found - all->list.items));
    return found;
}

static void place_file(repositories *all, sn_vcs_file *file) {
    const char *real = sn_file_destination(all->arena, file->path);
    repository *home = real ? repository_of(all, sn_path_folder(all->arena, real)) : NULL;
    const char *name = home ? sn_path_under(home->root, real) : NULL;
    if (!name) {
        sn_tally_add(&all->outside, file->path, NULL);
        return;
    }
    SN_PUSH(all->arena, home->names, name);
    SN_PUSH(all->arena, home->files, file);
}

/* NULL follows the last of `words`. */
static sn_invocation git(const sn_vcs *vcs, const char *root, const char *const *words, sn_text_list paths) {
    static const char *const environment[] = {"GIT_TERMINAL_PROMPT=0", NULL};
    sn_text_list line = {0};
    SN_PUSH(vcs->arena, line, vcs->program);
    for (; *words; words++)
        SN_PUSH(vcs->arena, line, *words);
    for (int i = 0; i < paths.count; i++)
        SN_PUSH(vcs->arena, line, paths.items[i]);
    SN_PUSH(vcs->arena, line, NULL);
    return (sn_invocation){line.items, root, environment, .wants_to_stop = vcs->wants_to_stop, .self = vcs->self};
}

/* Without Git LFS or its server, a read-only file is refused all the same when it comes to be written. */
static void name_lock_holders(const sn_vcs *vcs, const repository *home) {
    sn_invocation call = git(vcs, home->root, (const char *[]){"lfs", "locks", "--json", NULL}, (sn_text_list){0});
    call.timeout = LOCKS_PATIENCE_SECONDS;
    sn_invocation_result result;
    sn_error unknown;
    if (!sn_process_check(vcs->arena, &call, &result, &unknown)) return;
    const json_t *locks = sn_json_parse(vcs->arena, result.output, &unknown);
    sn_map by_name = {0};
    for (int i = 0; i < home->names.count; i++)
        sn_map_put_text(vcs->arena, &by_name, home->names.items[i], i);
    for (size_t i = 0; i < json_array_size(locks); i++) {
        const json_t *lock = json_array_get(locks, i);
        const char *name = json_string_value(json_object_get(lock, "path"));
        const char *holder = json_string_value(json_object_get(json_object_get(lock, "owner"), "name"));
        int index = name && holder ? sn_map_get_text(&by_name, name) : SN_NONE;
        if (index == SN_NONE) continue;
        sn_vcs_file *file = home->files.items[index];
        file->refusal = sn_text_format(vcs->arena, "%s: is locked in Git LFS by %s", file->path, holder);
    }
}

void sn_git_find_locks(sn_vcs *vcs, sn_vcs_files *files) {
    repositories all = {vcs->arena};
    sn_file_info info;
    for (int i = 0; i < files->count; i++)
        if (sn_file_stat(files->items[i].path, &info) && info.is_read_only) place_file(&all, &files->items[i]);
    for (int i = 0; i < all.list.count; i++)
        name_lock_holders(vcs, &all.list.items[i]);
}

/* Paths that cover all the files. None stands for the whole repository. */
static sn_text_list covering_paths(sn_arena *arena, sn_text_list names) {
    if (names.count <= MOST_NAMED_FILES) return names;
    const char *first = names.items[0];
    size_t shared = strlen(first);
    for (int i = 1; i < names.count; i++)
        while (shared > 0 && (first[shared - 1] != '/' || strncmp(first, names.items[i], shared) != 0))
            shared--;
    sn_text_list folder = {0};
    if (shared > 0) SN_PUSH(arena, folder, sn_text_copy(arena, first, shared));
    return folder;
}

/* Another batch or shard may hold the index for a moment. */
static bool update_index(const sn_vcs *vcs, const char *root, sn_bytes names, sn_error *err) {
    sn_invocation call =
        git(vcs, root, (const char *[]){"update-index", "--add", "-z", "--stdin", NULL}, (sn_text_list){0});
    call.input = names;
    double deadline = sn_clock_seconds() + INDEX_PATIENCE_SECONDS;
    sn_invocation_result result;
    while (!sn_process_check(vcs->arena, &call, &result, err)) {
        bool is_held = result.errors.size > 0 && strstr((const char *)result.errors.data, "index.lock");
        if (!is_held || sn_clock_seconds() > deadline) return false;
        sn_clock_sleep(INDEX_PAUSE_SECONDS);
    }
    return true;
}

/* ls-files tags a path with ? if it is new and C if it has changed, and leaves out what is ignored. */
static bool stage_in(const sn_vcs *vcs, const repository *home, int *staged, sn_tally *ignored, sn_error *err) {
    static const char *const listing[] = {
        "--literal-pathspecs", "ls-files",           "-z", "-t", "--cached", "--others",
        "--modified",          "--exclude-standard", "--", NULL};
    sn_invocation call = git(vcs, home->root, listing, covering_paths(vcs->arena, home->names));
    sn_invocation_result result;
    if (!sn_process_check(vcs->arena, &call, &result, err)) return false;
    sn_map differs = {0};
    const char *entry = (const char *)result.output.data, *end = entry + result.output.size;
    for (; entry < end && strlen(entry) > 2; entry += strlen(entry) + 1)
        if (sn_map_get_text(&differs, entry + 2) != 1)
            sn_map_put_text(vcs->arena, &differs, entry + 2, entry[0] == '?' || entry[0] == 'C');

    sn_buffer names = {.arena = vcs->arena};
    for (int i = 0; i < home->names.count; i++) {
        const char *name = home->names.items[i];
        int state = sn_map_get_text(&differs, name);
        if (state == SN_NONE && !home->files.items[i]->is_untouched)
            sn_tally_add(ignored, home->files.items[i]->path, NULL);
        if (state != 1) continue;
        sn_buffer_add(&names, name, strlen(name) + 1);
        sn_map_put_text(vcs->arena, &differs, name, 0); /* clips may share a picture */
        ++*staged;
    }
    return names.size == 0 || update_index(vcs, home->root, sn_buffer_bytes(&names), err);
}

bool sn_git_stage(sn_vcs *vcs, sn_vcs_files *files, sn_error *err) {
    repositories all = {vcs->arena};
    for (int i = 0; i < files->count; i++)
        place_file(&all, &files->items[i]);
    int staged = 0;
    sn_tally ignored = {0};
    for (int i = 0; i < all.list.count; i++)
        if (!stage_in(vcs, &all.list.items[i], &staged, &ignored, err))
            return sn_fail_in(err, "the outputs are written, but not staged in %s", all.list.items[i].root);
    sn_tally_warn(&all.outside, vcs->notes, "not staged: in no git repository");
    sn_tally_warn(&ignored, vcs->notes, "not staged: ignored by git");
    if (staged > 0) sn_notes_add(vcs->notes, SN_NOTE_INFO, "staged %d file%s in git", staged, staged == 1 ? "" : "s");
    return true;
}

bool sn_git_pull(sn_vcs *vcs, sn_text_list folders, sn_error *err) {
    static const char *const pulling[] = {"pull", "--ff-only", "--no-rebase", "--no-autostash", "--quiet", NULL};
    repositories all = {vcs->arena};
    for (int i = 0; i < folders.count; i++) {
        const char *real = sn_file_destination(vcs->arena, folders.items[i]);
        if (!real || !repository_of(&all, real)) sn_tally_add(&all.outside, folders.items[i], NULL);
    }
    sn_tally_warn(&all.outside, vcs->notes, "not synced: in no git repository");
    for (int i = 0; i < all.list.count; i++) {
        const char *root = all.list.items[i].root;
        sn_invocation call = git(vcs, root, pulling, (sn_text_list){0});
        sn_invocation_result result;
        if (!sn_process_check(vcs->arena, &call, &result, err)) return sn_fail_in(err, "%s", root);
        sn_notes_add(vcs->notes, SN_NOTE_INFO, "pulled %s", root);
    }
    return true;
}
