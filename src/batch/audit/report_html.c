/* The summary and its plots are plain markup. The table is data for page.js, which draws only the rows in view. */
#include "batch/audit/report.h"

#include "base/markup.h"
#include "base/number.h"
#include "base/text.h"
#include "batch/audit/standard.h"

/* The files of these names beside this one, which the build turns into text. */
extern const char sn_embedded_page_css[], sn_embedded_page_js[];

enum { BINS = 24, BINS_PER_DOUBLING = 2, BIN_WIDTH = 10, PLOT_HEIGHT = 56, ROWS_WITHOUT_SCRIPT = 200 };

/* The bins are a logarithmic scale with the limit between the middle two. */
static int bin_of(double value, double limit) {
    double place = BINS_PER_DOUBLING * sn_log2(fmax(value, 1e-9) / fmax(limit, 0.5));
    int bin = (int)sn_clamp(ceil(place) + BINS / 2.0 - 1, 0, BINS - 1);
    return value > limit ? SN_MAX(bin, BINS / 2) : SN_MIN(bin, BINS / 2 - 1);
}

static void add_histogram(sn_buffer *out, const sn_audit *audit, int check) {
    double limit = audit->limits.most[check], worst = 0;
    int counts[BINS] = {0}, tallest = 1, measured = 0;
    for (int i = 0; i < audit->rows.count; i++) {
        double value = audit->rows.items[i].take->measures[check].value;
        if (isnan(value)) continue;
        int *count = &counts[bin_of(value, limit)];
        tallest = SN_MAX(tallest, *count + 1);
        ++*count;
        worst = fmax(worst, value);
        measured++;
    }
    sn_buffer_format(out, "<span class=of>of %d</span><svg viewBox='0 0 %d %d' role=img aria-label='Takes by %s'>",
                     measured, BINS * BIN_WIDTH, PLOT_HEIGHT, sn_checks[check].title);
    for (int bin = 0; bin < BINS; bin++) {
        /* The square root keeps one bad take visible beside thousands of good ones. */
        int height = counts[bin] ? 2 + (int)((PLOT_HEIGHT - 2) * sqrt((double)counts[bin] / tallest)) : 0;
        if (height > 0)
            sn_buffer_format(out, "<rect class=%s x=%d y=%d width=%d height=%d><title>%d</title></rect>",
                             bin < BINS / 2 ? "good" : "bad", bin * BIN_WIDTH + 1, PLOT_HEIGHT - height, BIN_WIDTH - 2,
                             height, counts[bin]);
    }
    sn_buffer_format(out, "<path class=limit d='M%d 0V%d'/></svg><span class=axis><span>0</span><span>limit ",
                     BINS * BIN_WIDTH / 2, PLOT_HEIGHT);
    sn_buffer_add_double(out, limit);
    sn_buffer_format(out, " %s</span><span>worst ", sn_checks[check].unit);
    sn_buffer_add_double(out, round(worst));
    sn_buffer_add_text(out, "</span></span>");
}

static void add_card(sn_buffer *out, const sn_audit *audit, int check) {
    int count = audit->flag_counts[check];
    sn_buffer_format(out, "<button class=card data-check=%d aria-pressed=false><span class=name>%s</span>", check,
                     sn_checks[check].title);
    sn_buffer_format(out, "<b class=%s>%d</b>", count ? "bad" : "none", count);
    if (check < SN_MEASURE_COUNT) add_histogram(out, audit, check);
    sn_buffer_add_text(out, "</button>\n");
}

static void add_summary(sn_buffer *out, const sn_audit *audit) {
    bool is_gated = false, fails = audit->failing_rows > 0 || audit->unreadable_files > 0;
    for (int check = 0; check < SN_CHECK_COUNT; check++)
        is_gated |= audit->limits.gates[check];
    sn_buffer_add_text(out, "<header><h1><span>sinew audit</span> ");
    sn_html_add_text(out, audit->folder);
    sn_buffer_add_text(out, "</h1>");
    if (is_gated || fails)
        sn_buffer_format(out, "<b class='verdict %s'>%s</b>", fails ? "bad" : "good", fails ? "Failed" : "Passed");
    sn_buffer_format(out, "<p><b>%d</b> of %d takes are flagged, in %d files. Compared with ", audit->flagged_rows,
                     audit->rows.count, audit->files.count);
    sn_html_add_text(out, sn_audit_standard_in_words(out->arena, &audit->standard));
    sn_buffer_add_text(out, ".</p></header>\n<section class=cards>\n");
    for (int check = 0; check < SN_CHECK_COUNT; check++) {
        if (check == SN_MEASURE_COUNT) sn_buffer_add_text(out, "<div class=mismatches>");
        add_card(out, audit, check);
    }
    sn_buffer_add_text(out, "</div></section>\n");
}

static void add_unreadable(sn_buffer *out, const sn_audit *audit) {
    if (audit->unreadable_files == 0) return;
    sn_buffer_format(out, "<details open><summary>%d could not be read</summary><ul>\n", audit->unreadable_files);
    for (int i = 0; i < audit->files.count; i++) {
        if (!audit->files.items[i].error) continue;
        sn_buffer_add_text(out, "<li><b>");
        sn_html_add_text(out, audit->files.items[i].name);
        sn_buffer_add_text(out, "</b> ");
        sn_html_add_text(out, audit->files.items[i].error);
        sn_buffer_add_text(out, "\n");
    }
    sn_buffer_add_text(out, "</ul></details>\n");
}

static json_t *finding_data(const sn_audit_row *row, int check) {
    if (check >= SN_MEASURE_COUNT) return sn_json_text(row->file->mismatches[check]);
    const sn_measure *measure = &row->take->measures[check];
    if (isnan(measure->value)) return json_null();
    json_t *plot = json_array();
    for (int i = 0; check < SN_PLOTTED_COUNT && measure->value > 0 && i < row->take->plot_length; i++)
        json_array_append_new(plot, json_integer(row->take->plots[check][i]));
    return json_pack("[oooo]", sn_json_number(measure->value), sn_json_text(measure->joint),
                     sn_json_number(measure->frame), plot);
}

static void add_data(sn_buffer *out, const sn_audit *audit) {
    json_t *checks = sn_json_own(out->arena, json_array());
    for (int check = 0; check < SN_CHECK_COUNT; check++)
        json_array_append_new(
            checks, json_pack("{ss ss so}", "title", sn_checks[check].title, "unit", sn_checks[check].unit, "limit",
                              sn_json_number(check < SN_MEASURE_COUNT ? audit->limits.most[check] : NAN)));
    sn_buffer_add_text(out, "<script id=data type=application/json>{\"checks\":");
    sn_html_add_data(out, checks);
    sn_buffer_add_text(out, ",\"takes\":[");
    for (int i = 0; i < audit->rows.count; i++) {
        const sn_audit_row *row = &audit->rows.items[i];
        sn_arena *scratch = sn_arena_child(out->arena);
        json_t *data = sn_json_own(
            scratch, json_pack("[oooioo]", sn_json_text(row->file->name), sn_json_text(row->take->name),
                               sn_json_number(row->take->first_frame), row->take->frame_count,
                               sn_json_number(sn_rate_fps(row->file->rate)), sn_json_number(row->severity)));
        for (int check = 0; check < SN_CHECK_COUNT; check++)
            json_array_append_new(data, finding_data(row, check));
        sn_buffer_add_text(out, i ? ",\n" : "\n");
        sn_html_add_data(out, data);
        sn_arena_free(scratch);
    }
    sn_buffer_add_text(out, "]}</script>\n");
}

void sn_audit_to_html(const sn_audit *audit, sn_buffer *out) {
    sn_html_begin(out, sn_text_format(out->arena, "Audit of %s", audit->folder), sn_embedded_page_css);
    add_summary(out, audit);
    add_unreadable(out, audit);

    sn_buffer text = {.arena = out->arena};
    sn_audit_to_text(audit, ROWS_WITHOUT_SCRIPT, &text);
    sn_buffer_add_text(out, "<main><pre>");
    sn_html_add_text(out, sn_buffer_text(&text));
    sn_buffer_add_text(out, "</pre></main>\n");
    add_data(out, audit);
    sn_buffer_format(out, "<script>\n%s</script>\n", sn_embedded_page_js);
}
