/* An entry in the journal is a process's number and an empty text, or else 0 and a folder. */
#include "batch/leftovers.h"

#include "base/temporary.h"
#include "base/text.h"
#include "batch/wire.h"

static void write_entry(const sn_leftovers *leftovers, int id, const char *folder) {
    if (!leftovers->journal) return;
    sn_buffer entry = {.arena = leftovers->arena};
    sn_wire_add_number(&entry, (uint64_t)id);
    sn_wire_add_text(&entry, folder);
    sn_error costs_only_a_stray_file;
    sn_journal_add(leftovers->journal, sn_buffer_bytes(&entry), &costs_only_a_stray_file);
}

void sn_leftovers_add_process(sn_leftovers *leftovers, int id) {
    sn_map_put(leftovers->arena, &leftovers->process_ids, id, 0);
    write_entry(leftovers, id, "");
}

void sn_leftovers_add_folder(sn_leftovers *leftovers, const char *folder) {
    if (sn_map_get_text(&leftovers->known_folders, folder) != SN_NONE) return;
    sn_arena *arena = leftovers->arena;
    sn_map_put_text(arena, &leftovers->known_folders, sn_text_format(arena, "%s", folder), 0);
    const char *absolute = sn_file_destination(arena, folder); /* the next run may start elsewhere */
    if (!absolute) return;
    SN_PUSH(arena, leftovers->folders, absolute);
    write_entry(leftovers, 0, absolute);
}

void sn_leftovers_remove(const sn_leftovers *leftovers) {
    for (int i = 0; i < leftovers->folders.count; i++)
        sn_remove_temporaries(leftovers->folders.items[i], &leftovers->process_ids);
}

void sn_leftovers_remove_earlier(sn_arena *arena, const char *journal_path) {
    sn_bytes entries;
    sn_error missing;
    if (!sn_file_read(arena, journal_path, &entries, &missing)) return;
    sn_leftovers earlier = {arena};
    for (sn_wire_reader reader = sn_wire_open(entries); reader.at < reader.end && !reader.failed;) {
        int id = (int)sn_wire_number(&reader);
        const char *folder = sn_wire_text(&reader);
        if (*folder)
            SN_PUSH(arena, earlier.folders, folder);
        else
            sn_leftovers_add_process(&earlier, id);
    }
    sn_leftovers_remove(&earlier);
}
