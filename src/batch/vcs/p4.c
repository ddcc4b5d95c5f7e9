#include "batch/vcs/p4.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 4, SEVERITY_WARNING = 2 };

static bool take_word(sn_bytes *rest, uint32_t *out) {
    if (rest->size < WORD_BYTES) return false;
    *out = 0;
    for (int i = 0; i < WORD_BYTES; i++)
        *out |= (uint32_t)rest->data[i] << (8 * i);
    *rest = (sn_bytes){rest->data + WORD_BYTES, rest->size - WORD_BYTES};
    return true;
}

static bool take_tag(sn_bytes *rest, char tag) {
    if (rest->size == 0 || rest->data[0] != (uint8_t)tag) return false;
    *rest = (sn_bytes){rest->data + 1, rest->size - 1};
    return true;
}

/* A text or an integer, as text; NULL if it is neither. */
static const char *take_value(sn_arena *arena, sn_bytes *rest) {
    uint32_t word;
    if (take_tag(rest, 'i')) return take_word(rest, &word) ? sn_text_format(arena, "%u", (unsigned)word) : NULL;
    if (!take_tag(rest, 's') || !take_word(rest, &word) || word > rest->size) return NULL;
    const char *text = sn_text_copy(arena, (const char *)rest->data, word);
    *rest = (sn_bytes){rest->data + word, rest->size - word};
    return text;
}

const char *sn_p4_field(sn_p4_record record, const char *key) {
    for (int i = 0; i + 1 < record.count; i += 2)
        if (sn_text_equal(record.items[i], key)) return record.items[i + 1];
    return NULL;
}

static char *without_trailing(sn_arena *arena, const char *text, const char *letters) {
    size_t length = strlen(text);
    while (length > 0 && strchr(letters, text[length - 1]))
        length--;
    return sn_text_copy(arena, text, length);
}

static const char *as_one_line(sn_arena *arena, const char *message) {
    char *line = without_trailing(arena, message, "\r\n\t .");
    for (char *gap = strpbrk(line, "\r\n\t"); gap; gap = strpbrk(gap, "\r\n\t"))
        *gap = ' ';
    return line;
}

static void add_record(sn_arena *arena, sn_p4_record record, sn_p4_answer *out) {
    const char *data = sn_p4_field(record, "data"), *severity = sn_p4_field(record, "severity");
    if (sn_text_equal(sn_p4_field(record, "code"), "stat")) {
        SN_PUSH(arena, out->records, record);
    } else if (data) {
        const char *line = as_one_line(arena, data);
        SN_PUSH(arena, out->messages, line);
        if (!out->failure && severity && strtol(severity, NULL, 10) > SEVERITY_WARNING) out->failure = line;
    }
}

bool sn_p4_parse(sn_arena *arena, sn_bytes printed, sn_p4_answer *out) {
    while (take_tag(&printed, '{')) {
        sn_p4_record record = {0};
        while (!take_tag(&printed, '0')) {
            const char *key = take_value(arena, &printed), *value = key ? take_value(arena, &printed) : NULL;
            if (!value) return false;
            SN_PUSH(arena, record, key);
            SN_PUSH(arena, record, value);
        }
        add_record(arena, record, out);
    }
    return printed.size == 0;
}

static sn_invocation invocation(const sn_p4 *p4, const char *const *options, const char *const *words) {
    const sn_vcs *vcs = p4->vcs;
    sn_text_list line = {0};
    const char *const *parts[] = {(const char *[]){vcs->program, "-d", p4->folder, NULL}, options, words};
    for (int i = 0; i < SN_COUNT(parts); i++)
        for (const char *const *word = parts[i]; *word; word++)
            SN_PUSH(vcs->arena, line, *word);
    SN_PUSH(vcs->arena, line, NULL);
    return (sn_invocation){line.items, p4->folder, .wants_to_stop = vcs->wants_to_stop, .self = vcs->self};
}

bool sn_p4_try(const sn_p4 *p4, const char *const *words, const sn_text_list *files, sn_p4_answer *out, sn_error *err) {
    sn_arena *arena = p4->vcs->arena;
    *out = (sn_p4_answer){0};
    if (files && files->count == 0) return true;
    sn_invocation call = invocation(p4, (const char *[]){"-G", files ? "-x" : NULL, "-", NULL}, words);
    sn_buffer lines = {.arena = arena};
    for (int i = 0; files && i < files->count; i++)
        sn_buffer_format(&lines, "%s\n", files->items[i]);
    call.input = sn_buffer_bytes(&lines);
    sn_invocation_result result;
    if (!sn_process_run(arena, &call, &result, err)) return false;
    if (!sn_p4_parse(arena, result.output, out))
        return sn_fail(err, SN_ERR_FILE, "p4 %s: its answer is not in the form that -G asks for", words[0]);
    if (result.status == 0 || (out->messages.count > 0 && result.errors.size == 0)) return true;
    return sn_fail(err, SN_ERR_FILE, "p4 %s failed with status %d: %s", words[0], result.status,
                   out->failure ? out->failure : as_one_line(arena, (const char *)result.errors.data));
}

bool sn_p4_run(const sn_p4 *p4, const char *const *words, const sn_text_list *files, sn_p4_answer *out, sn_error *err) {
    return sn_p4_try(p4, words, files, out, err) &&
           (!out->failure || sn_fail(err, SN_ERR_FILE, "p4 %s: %s", words[0], out->failure));
}

static const char *nearest_folder(sn_arena *arena, const char *path) {
    sn_file_info info;
    while (path && *path && !(sn_file_stat(path, &info) && info.is_folder)) {
        const char *parent = sn_path_folder(arena, path);
        path = strlen(parent) < strlen(path) ? parent : NULL;
    }
    return path && *path ? path : ".";
}

bool sn_p4_connect(const sn_vcs *vcs, const char *path, sn_p4 *out, sn_error *err) {
    *out = (sn_p4){vcs, nearest_folder(vcs->arena, sn_file_destination(vcs->arena, path))};
    sn_p4_answer answer;
    if (!sn_p4_run(out, (const char *[]){"info", NULL}, NULL, &answer, err)) return false;
    sn_p4_record info = answer.records.count > 0 ? answer.records.items[0] : (sn_p4_record){0};
    const char *root = sn_p4_field(info, "clientRoot");
    out->user = sn_p4_field(info, "userName");
    out->client = sn_p4_field(info, "clientName");
    out->ignores_case = sn_text_equal(sn_p4_field(info, "caseHandling"), "insensitive");
    if (!root || !out->user || !out->client)
        return sn_fail(err, SN_ERR_FILE, "p4 knows no workspace for %s; set P4CLIENT or P4CONFIG", out->folder);
    if (sn_text_equal(root, "null")) return true; /* a workspace on several drives */
    out->root = root;
    out->real_root = sn_file_destination(vcs->arena, root);
    return true;
}

const char *sn_p4_local_path(const sn_p4 *p4, const char *path) {
    sn_arena *arena = p4->vcs->arena;
    const char *real = sn_file_destination(arena, path);
    if (!real || !p4->real_root) return real;
    if (sn_text_equal(real, p4->real_root)) return p4->root;
    const char *rest = sn_path_under(p4->real_root, real);
    return rest ? sn_path_join(arena, p4->root, rest) : NULL;
}

const char *sn_p4_escape(sn_arena *arena, const char *path) {
    if (!strpbrk(path, "@#%*")) return path;
    sn_buffer escaped = {.arena = arena};
    for (; *path; path++)
        sn_buffer_format(&escaped, strchr("@#%*", *path) ? "%%%02X" : "%c", *path);
    return sn_buffer_text(&escaped);
}

bool sn_p4_find_changelist(const sn_p4 *p4, const char *description, const char **number, sn_error *err) {
    const char *words[] = {"changes", "-l", "-s", "pending", "-u", p4->user, "-c", p4->client, NULL};
    sn_p4_answer answer;
    *number = NULL;
    if (!sn_p4_run(p4, words, NULL, &answer, err)) return false;
    for (int i = 0; i < answer.records.count; i++) { /* the newest come first */
        const char *text = sn_p4_field(answer.records.items[i], "desc");
        if (text && sn_text_equal(without_trailing(p4->vcs->arena, text, "\r\n\t "), description))
            *number = sn_p4_field(answer.records.items[i], "change");
    }
    return true;
}

void sn_p4_drop_changelist(const sn_p4 *p4, const char *number) {
    sn_p4_answer answer;
    sn_error stays;
    sn_p4_try(p4, (const char *[]){"change", "-d", number, NULL}, NULL, &answer, &stays);
}

bool sn_p4_make_changelist(const sn_p4 *p4, const char *description, const char **number, sn_error *err) {
    sn_arena *arena = p4->vcs->arena;
    /* The form lists no files, so those of the default changelist stay where they are. */
    sn_invocation call = invocation(p4, (const char *[]){NULL}, (const char *[]){"change", "-i", NULL});
    call.input = sn_bytes_of_text(
        sn_text_format(arena, "Change:\tnew\n\nClient:\t%s\n\nUser:\t%s\n\nStatus:\tnew\n\nDescription:\n\t%s\n",
                       p4->client, p4->user, description));
    sn_invocation_result result;
    if (!sn_process_check(arena, &call, &result, err)) return false;
    const char *digits = strpbrk((const char *)result.output.data, "0123456789"); /* "Change 12 created." */
    if (!digits) return sn_fail(err, SN_ERR_FILE, "p4 change did not name the changelist that it made");
    const char *own = sn_text_copy(arena, digits, strspn(digits, "0123456789"));

    /* Shards that start together each make one, and all then agree on the oldest. */
    if (!sn_p4_find_changelist(p4, description, number, err)) return false;
    if (!*number) *number = own; /* a trigger on the server may have rewritten the description */
    if (!sn_text_equal(*number, own)) sn_p4_drop_changelist(p4, own);
    return true;
}
