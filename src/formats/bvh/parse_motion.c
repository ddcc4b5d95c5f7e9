#include "formats/bvh/parse_motion.h"

#include "base/limits.h"
#include "base/number.h"

#include <limits.h>
#include <string.h>

#define SHORTEST_FRAME_TIME 1e-5 /* seconds */
#define LONGEST_FRAME_TIME 1e3

/* How far a stated rate may lie from the true one, as a share of it. The least forgives many digits worked out from
 * a rounded figure, and is a tenth of the gap to an NTSC rate. The most keeps 0.4 from becoming 2 or 3 fps. */
#define LEAST_RATE_TOLERANCE 1e-4
#define MOST_RATE_TOLERANCE 5e-3

static const sn_rate pose_rate = {30, 1};

/* Tools round a frame time or cut it off, so few digits fit many rates: 0.017 is 60 fps, though 59 is nearer. */
static sn_rate rate_of_frame_time(double seconds, sn_bvh_span text) {
    static const int usual_rates[] = {30, 60, 120, 24, 25, 50, 100, 48, 90, 240, 15};
    double fps = 1 / seconds, digit = sn_pow(10, sn_bvh_last_digit_place(text));
    bool is_whole = fabs(fps - round(fps)) <= fps * LEAST_RATE_TOLERANCE;
    for (int i = 0; i < SN_COUNT(usual_rates) && !is_whole; i++) {
        double lost = 1.0 / usual_rates[i] - seconds;
        if (lost >= -digit / 2 && lost < digit) return (sn_rate){usual_rates[i], 1};
    }
    return sn_rate_from_fps(fps, sn_clamp(digit / seconds, LEAST_RATE_TOLERANCE, MOST_RATE_TOLERANCE));
}

static bool parse_labelled_number(sn_bvh_scanner *scanner, const char *label, double *value, sn_bvh_span *text) {
    if (label && !sn_bvh_expect(scanner, label)) return false;
    sn_bvh_accept(scanner, ":");
    return sn_bvh_scan_number(scanner, value, text);
}

static bool parse_frame_time(sn_bvh_scanner *scanner, sn_bvh_tree *tree, double *seconds) {
    if (sn_bvh_accept(scanner, "FrameTime"))
        return parse_labelled_number(scanner, NULL, seconds, &tree->frame_time_text);
    return sn_bvh_expect(scanner, "Frame") && parse_labelled_number(scanner, "Time", seconds, &tree->frame_time_text);
}

static bool set_rate(const sn_bvh_scanner *scanner, sn_bvh_tree *tree, double seconds) {
    if (seconds >= SHORTEST_FRAME_TIME && seconds <= LONGEST_FRAME_TIME)
        tree->rate = rate_of_frame_time(seconds, tree->frame_time_text);
    else if (seconds == 0 && tree->frame_count == 1)
        tree->rate = pose_rate;
    else
        return sn_bvh_fail_at(scanner, tree->frame_time_text.start,
                              "Frame Time must be the seconds between frames, from 0.00001 to 1000");
    return true;
}

static size_t count_line_ends(const char *start, const char *end, char line_end) {
    size_t count = 0;
    for (const char *at = start; (at = memchr(at, line_end, (size_t)(end - at))) != NULL; at++)
        count += line_end == '\n' || at[1] != '\n';
    return count;
}

/* Room is made for what the text can hold, never for the count that the file claims. */
static size_t most_rows(const sn_bvh_scanner *scanner, int column_count) {
    const char *start = scanner->at, *end = scanner->text.end;
    size_t by_lines = count_line_ends(start, end, '\n') + count_line_ends(start, end, '\r');
    size_t by_size = (size_t)(end - start) / (2 * (size_t)column_count);
    return SN_MIN(by_lines, by_size) + 1;
}

static bool fail_uneven_row(const sn_bvh_scanner *scanner, const char *row, int column_count) {
    size_t count = 0;
    for (const char *at = row; at < scanner->text.end && !sn_bvh_is_line_end(*at); count++)
        at = sn_bvh_skip_blanks(sn_bvh_word_at(scanner, at).end);
    return sn_bvh_fail_at(scanner, row, "the row has %zu numbers, but the joints have %d channels", count,
                          column_count);
}

/* A row may run over several lines, but ends with one: so a missing number cannot shift all that follow it. */
static bool parse_row(sn_bvh_scanner *scanner, double *values, size_t stride, int column_count) {
    const char *row = scanner->at, *at = row, *end = scanner->text.end;
    for (int column = 0; column < column_count; column++, values += stride) {
        const char *start = sn_bvh_skip_space(at);
        at = sn_parse_double(start, end, values);
        if (at && sn_bvh_is_space(*at)) continue;
        if (start == end)
            return sn_bvh_fail_at(scanner, row, "the file is cut short: its last row has %d of %d numbers", column,
                                  column_count);
        scanner->at = start;
        if (!sn_bvh_scan_number(scanner, values, NULL)) return false;
        at = scanner->at;
    }
    scanner->at = sn_bvh_skip_blanks(at);
    return scanner->at == end || sn_bvh_is_line_end(*scanner->at) || fail_uneven_row(scanner, row, column_count);
}

/* Whole files may lack their last line end too, so a cut shows only in the digits: the last number is shorter than
 * all others in the last two rows. Where frames are missing as well, shorter than the one above it is proof enough. */
static bool ends_inside_number(const sn_bvh_scanner *scanner, const char *last_rows, int column_count,
                               bool lacks_frames) {
    if (sn_bvh_is_space(scanner->text.end[-1])) return false;
    int coarsest = INT_MIN, above = INT_MAX;
    sn_bvh_span word = sn_bvh_word_at(scanner, last_rows);
    for (int i = 0; word.end < scanner->text.end; i++, word = sn_bvh_word_at(scanner, word.end)) {
        int place = sn_bvh_last_digit_place(word);
        coarsest = SN_MAX(coarsest, place);
        if (i == column_count - 1) above = place;
    }
    return sn_bvh_last_digit_place(word) > (lacks_frames ? SN_MIN(above, coarsest) : coarsest);
}

static void attach_columns(sn_bvh_tree *tree, const double *values, size_t stride) {
    for (int j = 0; j < tree->joints.count; j++) {
        sn_bvh_joint *joint = &tree->joints.items[j];
        for (int i = 0; i < joint->channel_count; i++)
            joint->channels[i].values = values + (size_t)(joint->first_column + i) * stride;
    }
}

static bool parse_rows(sn_bvh_scanner *scanner, sn_bvh_tree *tree, double stated_count) {
    size_t stride = SN_MIN(most_rows(scanner, tree->column_count), (size_t)SN_MAX_FRAMES);
    double *values = SN_ARRAY_UNSET(scanner->arena, double, stride *(size_t)tree->column_count);
    const char *row = NULL, *row_above = NULL;
    while ((scanner->at = sn_bvh_skip_space(scanner->at)) < scanner->text.end) {
        if (tree->frame_count == SN_MAX_FRAMES)
            return sn_fail(scanner->err, SN_ERR_LIMIT, "it has more than %d frames; split it", SN_MAX_FRAMES);
        row_above = row;
        row = scanner->at;
        if (!parse_row(scanner, values + tree->frame_count++, stride, tree->column_count)) return false;
    }
    if (!row) return sn_bvh_fail_at(scanner, tree->frame_time_text.end, "no frames follow the header");
    bool lacks_frames = tree->frame_count < stated_count;
    if ((row_above || lacks_frames) &&
        ends_inside_number(scanner, row_above ? row_above : row, tree->column_count, lacks_frames))
        return sn_bvh_fail_at(scanner, scanner->text.end,
                              "the file is cut short inside its last number; if it is whole, end its last line");
    attach_columns(tree, values, stride);
    return true;
}

static void note_frame_count(const sn_bvh_tree *tree, double stated_count, sn_notes *notes) {
    if (stated_count == tree->frame_count) return;
    /* Some exporters state the last frame's number, so a count that is out by one says nothing of damage. */
    bool seems_cut = stated_count > tree->frame_count + 1;
    sn_notes_add(notes, SN_NOTE_WARNING, "the header says %.0f frames, but the file holds %d%s", stated_count,
                 tree->frame_count, seems_cut ? "; it may have been cut short" : "");
}

bool sn_bvh_parse_motion(sn_bvh_scanner *scanner, sn_bvh_tree *tree, sn_notes *notes) {
    double stated_count = 0, frame_time = 0;
    if (!parse_labelled_number(scanner, "Frames", &stated_count, &tree->frame_count_text)) return false;
    if (stated_count < 0 || stated_count != floor(stated_count))
        return sn_bvh_fail_at(scanner, scanner->at, "Frames must be a whole number that is not negative");
    if (!parse_frame_time(scanner, tree, &frame_time)) return false;
    if (tree->column_count == 0) return sn_bvh_fail_at(scanner, scanner->at, "no joint has CHANNELS, so no frames");
    if (!parse_rows(scanner, tree, stated_count) || !set_rate(scanner, tree, frame_time)) return false;
    note_frame_count(tree, stated_count, notes);
    return true;
}
