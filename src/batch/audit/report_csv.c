#include "batch/audit/report.h"

#include "base/markup.h"
#include "base/number.h"

static void add_text(sn_buffer *out, const char *text) {
    sn_buffer_add_text(out, ",");
    sn_csv_add_text(out, text);
}

static void add_number(sn_buffer *out, double value) {
    sn_buffer_add_text(out, ",");
    if (!isnan(value)) sn_buffer_add_double(out, value);
}

static void add_heading(sn_buffer *out) {
    sn_buffer_add_text(out, SN_CSV_START "rank,file,take,severity,flags,frames,fps");
    for (int check = 0; check < SN_CHECK_COUNT; check++) {
        const char *name = sn_checks[check].name, *unit = sn_checks[check].unit;
        sn_buffer_format(out, ",%s%s%s", name, *unit ? "_" : "", unit);
        if (check < SN_MEASURE_COUNT) sn_buffer_format(out, ",%s_joint,%s_frame", name, name);
    }
    sn_buffer_add_text(out, ",error\r\n");
}

static void add_row(sn_buffer *out, const sn_audit_row *row, int rank) {
    sn_buffer_add_int(out, rank);
    add_text(out, row->file->name);
    add_text(out, row->take->name);
    add_number(out, row->severity);
    sn_buffer_add_text(out, ",");
    for (int check = 0, listed = 0; check < SN_CHECK_COUNT; check++)
        if (row->flags[check]) sn_buffer_format(out, "%s%s", listed++ ? " " : "", sn_checks[check].name);
    add_number(out, row->take->frame_count);
    add_number(out, round(sn_rate_fps(row->file->rate) * 1000) / 1000);
    for (int check = 0; check < SN_MEASURE_COUNT; check++) {
        const sn_measure *measure = &row->take->measures[check];
        add_number(out, measure->value);
        add_text(out, measure->joint);
        add_number(out, measure->joint ? measure->frame : NAN);
    }
    for (int check = SN_MEASURE_COUNT; check < SN_CHECK_COUNT; check++)
        add_text(out, row->file->mismatches[check]);
    sn_buffer_add_text(out, ",\r\n");
}

static void add_unreadable(sn_buffer *out, const sn_audited_file *file) {
    enum { EMPTY_CELLS = 2 + 3 * SN_MEASURE_COUNT + SN_CHECK_COUNT - SN_MEASURE_COUNT };
    add_text(out, file->name);
    sn_buffer_add_text(out, ",,,unreadable");
    sn_buffer_repeat(out, ',', EMPTY_CELLS);
    add_text(out, file->error);
    sn_buffer_add_text(out, "\r\n");
}

void sn_audit_to_csv(const sn_audit *audit, sn_buffer *out) {
    add_heading(out);
    for (int i = 0; i < audit->files.count; i++)
        if (audit->files.items[i].error) add_unreadable(out, &audit->files.items[i]);
    for (int i = 0; i < audit->rows.count; i++)
        add_row(out, &audit->rows.items[i], i + 1);
}
