#include "cli/git_diff.h"

#include "base/environment.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "diff/diff_op.h"
#include "engine/operations.h"

#include <stdlib.h>
#include <string.h>

enum { PATH, OLD_FILE, OLD_HASH, OLD_MODE, NEW_FILE, NEW_HASH, NEW_MODE, USUAL_COUNT, NEW_PATH = USUAL_COUNT };
enum { UNMERGED_COUNT = 1, RENAMED_COUNT = 9, MODE_LENGTH = 6 };

/* A dot stands for a version that is not there. */
static bool is_mode(const char *word) {
    return sn_text_equal(word, ".") || (strlen(word) == MODE_LENGTH && strspn(word, "01234567") == MODE_LENGTH);
}

int sn_git_diff_word_count(sn_arena *arena, const sn_command *command, char *const *words, int count) {
    static const int forms[] = {USUAL_COUNT, RENAMED_COUNT};
    if (command->about != &sn_diff_op) return 0;
    for (int i = 0; i < SN_COUNT(forms); i++)
        if (count >= forms[i] && is_mode(words[count - forms[i] + OLD_MODE]) &&
            is_mode(words[count - forms[i] + NEW_MODE]))
            return forms[i];
    /* A lone path could be a user's slip, so git's own variable has to vouch for it. */
    return count > 0 && sn_environment(arena, "GIT_DIFF_PATH_TOTAL") &&
           (count == 1 || sn_text_equal(words[count - 2], "--"));
}

/* Git hands over the one file, so what lies beside it is of another version or not there, and is never read. */
static bool load_version(sn_arena *arena, const char *path, char *const *version, const sn_read_options *options,
                         const sn_document **out, sn_error *err) {
    sn_bytes bytes;
    *out = NULL;
    if (sn_text_equal(version[OLD_MODE - OLD_FILE], ".")) return true;
    if (!sn_file_read(arena, version[0], &bytes, err)) return false;
    *out = sn_document_parse(arena, path, bytes, (sn_neighbours){0}, options, NULL, err);
    return *out != NULL;
}

static bool compare_versions(const sn_call *call, char *const *git, const char *new_path,
                             const sn_diff_options *options, const sn_read_options *reading, json_t *result,
                             sn_error *err) {
    const sn_document *before, *after;
    if (!load_version(call->arena, git[PATH], git + OLD_FILE, reading, &before, err))
        return sn_fail_in(err, "The earlier version cannot be read");
    if (!load_version(call->arena, new_path, git + NEW_FILE, reading, &after, err))
        return sn_fail_in(err, "The later version cannot be read");
    return sn_diff(call->arena, before, after, sn_diff_tolerance(options), NULL, result, err);
}

bool sn_git_diff(sn_arena *arena, const sn_command *command, char *const *words, int count, sn_error *err) {
    int git_count = sn_git_diff_word_count(arena, command, words, count), own_count = count - git_count;
    char *const *git = words + own_count;
    sn_buffer text = {.arena = arena};
    if (git_count == UNMERGED_COUNT) {
        sn_buffer_format(&text, "* Unmerged path %s\n", git[PATH]);
        return sn_print_text(&text, err);
    }
    char *new_path = git[git_count == RENAMED_COUNT ? NEW_PATH : PATH];

    /* Our own flags are read as in a call on two files. */
    char **usual = SN_ARRAY(arena, char *, own_count + 2);
    usual[0] = usual[1] = "git";
    memcpy(usual + 2, words, (size_t)own_count * sizeof *words);
    sn_call call;
    sn_diff_options options;
    sn_read_options reading = sn_read_defaults();
    if (!sn_flags_parse(arena, command, usual, own_count + 2, &call, err) || !sn_call_bind(&call, &options, err) ||
        !sn_options_bind(arena, sn_read_group, &call.arguments, &reading, err))
        return false;

    json_t *result = sn_json_own(arena, json_pack("{so}", "path", sn_json_text(new_path)));
    sn_error failure;
    bool compared = compare_versions(&call, git, new_path, &options, &reading, result, &failure);
    if (!compared) json_object_set_new(result, "error", sn_json_text(failure.message));
    if (sn_text_equal(json_string_value(json_object_get(call.arguments.values, "json")), "true"))
        return sn_print_json(arena, result, err);

    sn_buffer_format(&text, "diff --sinew a/%s b/%s\n", sn_text_printable(arena, git[PATH]),
                     sn_text_printable(arena, new_path));
    if (sn_text_equal(git[OLD_MODE], ".")) sn_buffer_add_text(&text, "The file was added\n");
    if (sn_text_equal(git[NEW_MODE], ".")) sn_buffer_add_text(&text, "The file was removed\n");
    if (compared)
        sn_diff_describe(result, &text);
    else
        sn_buffer_format(&text, "%s\n", failure.message);
    return sn_print_text(&text, err);
}
