#include "engine/report.h"

const char *sn_note_kind_name(sn_note_kind kind) {
    static const char *const names[] = {
        [SN_NOTE_INFO] = "note", [SN_NOTE_WARNING] = "warning", [SN_NOTE_DROPPED] = "dropped"};
    return names[kind];
}

json_t *sn_job_report(const sn_stamp_list *outputs, const sn_notes *notes, const char *error) {
    json_t *paths = json_array(), *texts = json_array();
    for (int i = 0; i < outputs->count; i++)
        json_array_append_new(paths, sn_json_text(outputs->items[i].path));
    for (int i = 0; i < notes->list.count; i++) {
        const sn_note *note = &notes->list.items[i];
        json_array_append_new(
            texts, json_pack("{ss so}", "kind", sn_note_kind_name(note->kind), "text", sn_json_text(note->text)));
    }
    return json_pack("{so so so}", "outputs", paths, "notes", texts, "error", sn_json_text(error));
}
