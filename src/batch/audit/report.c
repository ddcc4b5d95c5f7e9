#include "batch/audit/report.h"

#include "base/number.h"
#include "base/text.h"
#include "batch/audit/standard.h"
#include "formats/space_text.h"

#include <limits.h>

enum { REPORT_VERSION = 1 };

static void add_row_text(const sn_audit_row *row, int rank, sn_buffer *out) {
    sn_arena *arena = out->arena;
    sn_buffer_format(out, "%4d  %s", rank, sn_text_printable(arena, row->file->name));
    if (row->file->quality.takes.count > 1)
        sn_buffer_format(out, ", take \"%s\"", sn_text_printable(arena, row->take->name));
    sn_buffer_add_text(out, "\n");
    for (int check = 0; check < SN_CHECK_COUNT; check++) {
        if (!row->flags[check]) continue;
        if (check < SN_MEASURE_COUNT)
            sn_buffer_format(out, "        %s\n", sn_measure_in_words(arena, &row->take->measures[check], check));
        else
            sn_buffer_format(out, "        its %s %s\n", sn_checks[check].title,
                             sn_text_printable(arena, row->file->mismatches[check]));
    }
}

static void add_tally_text(const sn_audit *audit, sn_buffer *out) {
    sn_buffer_format(out, "%-20s %8s  %s\n", "check", "flagged", "limit");
    for (int check = 0; check < SN_CHECK_COUNT; check++) {
        sn_buffer_format(out, "%-20s %8d", sn_checks[check].title, audit->flag_counts[check]);
        if (check < SN_MEASURE_COUNT) {
            sn_buffer_add_text(out, "  ");
            sn_buffer_add_double(out, audit->limits.most[check]);
            sn_buffer_format(out, "%s%s", *sn_checks[check].unit ? " " : "", sn_checks[check].unit);
        }
        sn_buffer_add_text(out, audit->limits.gates[check] && audit->flag_counts[check] ? "  FAILED\n" : "\n");
    }
    sn_buffer_format(out, "\nCompared with %s.\n",
                     sn_text_printable(out->arena, sn_audit_standard_in_words(out->arena, &audit->standard)));
    if (audit->bodiless_files > 0)
        sn_buffer_format(out, "No body was found in %d of the files, so their feet are not measured.\n",
                         audit->bodiless_files);
}

void sn_audit_to_text(const sn_audit *audit, int most_rows, sn_buffer *out) {
    int listed = 0;
    for (int i = 0; i < audit->rows.count && listed < most_rows; i++) {
        if (!audit->rows.items[i].is_flagged) continue;
        add_row_text(&audit->rows.items[i], i + 1, out);
        listed++;
    }
    if (listed < audit->flagged_rows) sn_buffer_format(out, "      and %d more\n", audit->flagged_rows - listed);
    if (audit->flagged_rows > 0) sn_buffer_add_text(out, "\n");
    for (const sn_audited_file *file = audit->files.items; file && file < audit->files.items + audit->files.count;
         file++)
        if (file->error)
            sn_buffer_format(out, "unreadable: %s: %s\n", sn_text_printable(out->arena, file->name),
                             sn_text_printable(out->arena, file->error));
    if (audit->unreadable_files > 0) sn_buffer_add_text(out, "\n");
    add_tally_text(audit, out);
}

static json_t *row_to_json(sn_arena *arena, const sn_audit_row *row) {
    const sn_audited_file *file = row->file;
    json_t *entry = sn_json_own(arena, json_pack("{so}", "file", sn_json_text(file->name))), *flags = json_array();
    sn_take_quality_to_json(row->take, entry);
    for (int check = 0; check < SN_CHECK_COUNT; check++) {
        if (check >= SN_MEASURE_COUNT)
            json_object_set_new(entry, sn_checks[check].name, sn_json_text(file->mismatches[check]));
        if (row->flags[check]) json_array_append_new(flags, json_string(sn_checks[check].name));
    }
    json_object_update_new(
        entry, json_pack("{so so so so ss si so so}", "flags", flags, "size", sn_json_number(file->quality.size), "fps",
                         sn_json_number(sn_rate_fps(file->rate)), "metres_per_unit",
                         sn_json_number(file->space.metres_per_unit), "up", sn_axis_name(file->space.up), "joints",
                         file->skeleton.joints->count, "no_body", sn_json_text(file->quality.why_no_body), "severity",
                         sn_json_number(row->severity)));
    return entry;
}

static json_t *summary_to_json(sn_arena *arena, const sn_audit *audit) {
    json_t *checks = json_object(), *unreadable = json_array();
    for (int check = 0; check < SN_CHECK_COUNT; check++)
        json_object_set_new(checks, sn_checks[check].name,
                            json_pack("{so sb si}", "limit",
                                      sn_json_number(check < SN_MEASURE_COUNT ? audit->limits.most[check] : NAN),
                                      "gates", audit->limits.gates[check], "flagged", audit->flag_counts[check]));
    for (const sn_audited_file *file = audit->files.items; file && file < audit->files.items + audit->files.count;
         file++)
        if (file->error)
            json_array_append_new(
                unreadable, json_pack("{so so}", "file", sn_json_text(file->name), "error", sn_json_text(file->error)));
    const sn_audit_standard *standard = &audit->standard;
    json_t *compared =
        json_pack("{so so so}", "skeleton", sn_json_text(standard->skeleton ? standard->skeleton->name : NULL), "unit",
                  sn_json_text(standard->space ? standard->space->name : NULL), "rate",
                  sn_json_text(standard->rate ? standard->rate->name : NULL));
    bool passed = audit->failing_rows == 0 && audit->unreadable_files == 0;
    return sn_json_own(arena, json_pack("{si sb si si so so so}", "version", REPORT_VERSION, "passed", passed, "files",
                                        audit->files.count, "flagged", audit->flagged_rows, "checks", checks,
                                        "compared_with", compared, "unreadable", unreadable));
}

/* A take at a time and on a line of its own, so that a large library needs no tree of them all. */
void sn_audit_to_json(const sn_audit *audit, sn_buffer *out) {
    const char *key;
    json_t *summary = summary_to_json(out->arena, audit), *value;
    sn_buffer_add_text(out, "{\n");
    json_object_foreach (summary, key, value) {
        sn_buffer_format(out, "  \"%s\": ", key);
        sn_json_write(out, value, false);
        sn_buffer_add_text(out, ",\n");
    }
    sn_buffer_add_text(out, "  \"takes\": [");
    for (int i = 0; i < audit->rows.count; i++) {
        sn_arena *scratch = sn_arena_child(out->arena);
        sn_buffer_add_text(out, i ? ",\n    " : "\n    ");
        sn_json_write(out, row_to_json(scratch, &audit->rows.items[i]), false);
        sn_arena_free(scratch);
    }
    sn_buffer_add_text(out, "\n  ]\n}\n");
}

static void to_whole_text(const sn_audit *audit, sn_buffer *out) {
    sn_audit_to_text(audit, INT_MAX, out);
}

static const struct {
    const char *extension;
    void (*write)(const sn_audit *audit, sn_buffer *out);
} FORMS[] = {
    {".html", sn_audit_to_html}, {".csv", sn_audit_to_csv}, {".json", sn_audit_to_json}, {".txt", to_whole_text}};

bool sn_audit_check_output(const char *path, sn_error *err) {
    for (int i = 0; i < SN_COUNT(FORMS); i++)
        if (sn_text_ends_with_folded(path, FORMS[i].extension)) return true;
    return sn_fail(err, SN_ERR_USAGE, "%s: a report must end in .html, .csv, .json or .txt", path);
}

sn_file sn_audit_file(sn_arena *arena, const sn_audit *audit, const char *path) {
    sn_buffer content = {.arena = arena};
    for (int i = 0; i < SN_COUNT(FORMS); i++)
        if (sn_text_ends_with_folded(path, FORMS[i].extension)) FORMS[i].write(audit, &content);
    return (sn_file){path, sn_buffer_bytes(&content)};
}
