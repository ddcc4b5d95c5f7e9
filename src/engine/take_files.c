#include "engine/take_files.h"

#include "base/text.h"
#include "base/unique.h"

#include <string.h>

enum { LONGEST_NAME = 120, DELETE = 0x7F }; /* bytes, which leaves room for the rest of a name of 255 */

bool sn_output_is_per_take(const char *output) {
    return output && strstr(output, SN_TAKE_FIELD);
}

/* Windows takes these for devices, with any extension. */
static bool is_device(sn_arena *arena, const char *name) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "com#", "lpt#"};
    char *stem = sn_text_copy(arena, name, strcspn(name, "."));
    size_t length = strlen(stem);
    if (length > 0 && sn_ascii_is_digit(stem[length - 1])) stem[length - 1] = '#';
    for (int i = 0; i < SN_COUNT(devices); i++)
        if (sn_text_equal_folded(stem, devices[i])) return true;
    return false;
}

static const char *safe_name(sn_arena *arena, const char *take) {
    const char *valid = sn_text_valid(arena, take);
    size_t length = SN_MIN(strlen(valid), LONGEST_NAME);
    while ((valid[length] & 0xC0) == 0x80)
        length--;
    if (length == 0) return "take";
    char *name = sn_text_copy(arena, valid, length);
    for (size_t i = 0; i < length; i++) {
        bool is_at_end = i == 0 || i + 1 == length;
        if ((unsigned char)name[i] < ' ' || name[i] == DELETE || strchr("<>:\"/\\|?*", name[i]) ||
            (is_at_end && strchr(". ", name[i])))
            name[i] = '_';
    }
    return is_device(arena, name) ? sn_text_format(arena, "_%s", name) : name;
}

static const char *with_name(sn_arena *arena, const char *output, const char *name) {
    sn_buffer path = {.arena = arena};
    for (const char *field; (field = strstr(output, SN_TAKE_FIELD)); output = field + strlen(SN_TAKE_FIELD)) {
        sn_buffer_add(&path, output, (size_t)(field - output));
        sn_buffer_add_text(&path, name);
    }
    sn_buffer_add_text(&path, output);
    return sn_buffer_text(&path);
}

const char **sn_take_paths(sn_arena *arena, const char *output, const sn_scene *scene, sn_notes *notes) {
    const char **paths = SN_ARRAY_UNSET(arena, const char *, scene->takes.count);
    sn_names_in_use used = {arena};
    for (int take = 0; take < scene->takes.count; take++) {
        const char *safe = safe_name(arena, scene->takes.items[take].name), *name = sn_claim_name(&used, safe);
        paths[take] = with_name(arena, output, name);
        if (name != safe)
            sn_notes_add(notes, SN_NOTE_WARNING, "take \"%s\" goes to %s, since another has its file name",
                         scene->takes.items[take].name, paths[take]);
    }
    return paths;
}

typedef struct sn_take_note {
    sn_note note;     /* without the path in front */
    const char *path; /* the first that it was about, or NULL */
    int others;
} take_note;

void sn_take_notes_gather(sn_take_notes *gathered, const char *path, const sn_notes *notes) {
    const char *place = sn_text_format(notes->arena, "%s: ", path);
    for (int i = 0; i < notes->list.count; i++) {
        sn_note note = notes->list.items[i];
        bool is_placed = sn_text_starts_with(note.text, place);
        if (is_placed) note.text += strlen(place);
        int known = sn_map_get_text(&gathered->by_text, note.text);
        if (known != SN_NONE) {
            gathered->list.items[known].others++;
            continue;
        }
        note.text = sn_text_format(gathered->arena, "%s", note.text);
        sn_map_put_text(gathered->arena, &gathered->by_text, note.text, gathered->list.count);
        SN_PUSH(gathered->arena, gathered->list, (take_note){note, is_placed ? path : NULL});
    }
}

void sn_take_notes_tell(const sn_take_notes *gathered, sn_notes *notes) {
    for (int i = 0; i < gathered->list.count; i++) {
        const take_note *entry = &gathered->list.items[i];
        if (!entry->path)
            sn_notes_add(notes, entry->note.kind, "%s", entry->note.text);
        else if (entry->others == 0)
            sn_notes_add(notes, entry->note.kind, "%s: %s", entry->path, entry->note.text);
        else
            sn_notes_add(notes, entry->note.kind, "%s and %d more: %s", entry->path, entry->others, entry->note.text);
    }
}

sn_document *sn_document_of_take(sn_arena *arena, const sn_document *document, int take) {
    sn_scene scene = *document->scene;
    scene.takes.items += take;
    scene.takes.count = 1;
    sn_document alone = *document;
    alone.scene = &scene;
    return sn_document_clone(arena, &alone);
}
