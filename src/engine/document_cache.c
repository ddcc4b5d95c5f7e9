#include "engine/document_cache.h"

#include "base/text.h"

#include <string.h>

typedef struct sn_cached_document {
    const sn_document *document; /* NULL if it failed to load or has gone stale */
    sn_inputs inputs;            /* whose arena holds all of the entry */
    sn_notes notes;
} cached_document;

static bool files_unchanged(cached_document *entry) {
    for (int i = 0; i < entry->inputs.list.count; i++) {
        sn_stamp *stamp = &entry->inputs.list.items[i].stamp;
        sn_stamp now = sn_stamp_again(entry->inputs.arena, stamp);
        if (!sn_stamp_same_content(stamp, &now)) return false;
        *stamp = now;
    }
    return true;
}

static void move_to_end(sn_document_cache *cache, int index) {
    cached_document *entries = cache->entries.items, moved = entries[index];
    memmove(entries + index, entries + index + 1, (size_t)(cache->entries.count - index - 1) * sizeof *entries);
    *SN_LAST(cache->entries) = moved;
}

static cached_document *find_current(sn_document_cache *cache, const char *path) {
    for (int i = 0; i < cache->entries.count; i++) {
        cached_document *entry = &cache->entries.items[i];
        if (!entry->document || !sn_text_equal(entry->document->path, path)) continue;
        if (files_unchanged(entry)) {
            move_to_end(cache, i);
            return SN_LAST(cache->entries);
        }
        entry->document = NULL;
    }
    return NULL;
}

/* The entry is listed before it is filled, so that running out of memory leaves it for the next trim. */
static cached_document *load_entry(sn_document_cache *cache, const char *path, sn_fence fence, sn_error *err) {
    SN_RESERVE(cache->arena, cache->entries, cache->entries.count + 1);
    sn_arena *arena = sn_arena_child(cache->arena);
    SN_PUSH(cache->arena, cache->entries, (cached_document){.inputs = {arena, .fence = fence}, .notes.arena = arena});
    cached_document *entry = SN_LAST(cache->entries);
    sn_read_options as_stated = sn_read_defaults();
    sn_document *document = sn_load_document(&entry->inputs, path, &as_stated, &entry->notes, err);
    if (document) {
        document->findings = SN_NEW(arena, sn_findings);
        *document->findings = (sn_findings){arena, document->scene};
    }
    entry->document = document;
    return entry;
}

const sn_document *sn_document_cache_open(sn_document_cache *cache, const char *path, sn_inputs *inputs,
                                          sn_notes *notes, sn_error *err) {
    if (!sn_inputs_may_read(inputs, path, err)) return NULL;
    const cached_document *entry = find_current(cache, path);
    if (!entry) entry = load_entry(cache, path, inputs->fence, err);
    for (int i = 0; i < entry->inputs.list.count; i++)
        SN_PUSH(inputs->arena, inputs->list, entry->inputs.list.items[i]);
    for (int i = 0; i < entry->notes.list.count; i++)
        sn_notes_add(notes, entry->notes.list.items[i].kind, "%s", entry->notes.list.items[i].text);
    return entry->document;
}

void sn_document_cache_trim(sn_document_cache *cache) {
    int surplus = -SN_CACHED_DOCUMENTS, kept = 0;
    for (int i = 0; i < cache->entries.count; i++)
        surplus += cache->entries.items[i].document != NULL;
    for (int i = 0; i < cache->entries.count; i++) {
        cached_document entry = cache->entries.items[i];
        if (entry.document && surplus-- <= 0)
            cache->entries.items[kept++] = entry;
        else
            sn_arena_free(entry.inputs.arena);
    }
    cache->entries.count = kept;
}
