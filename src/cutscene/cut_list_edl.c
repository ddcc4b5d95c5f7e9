/* CMX 3600: `001  REEL  V  C  source-in source-out record-in record-out`. An out point is the frame after the last. */
#include "cutscene/cut_list_formats.h"

#include "base/text.h"
#include "math/timecode.h"

#include <string.h>

enum { TIMES = 4, FEWEST_WORDS = 8, MOST_WORDS = 12, REEL_LENGTH = 8, MOST_EVENTS = 999, TIMECODE_LENGTH = 11 };

typedef struct reader {
    sn_arena *arena;
    sn_cut_list *list;
    sn_notes *notes;
    bool drops;
    bool has_event, is_transition;
    sn_listed_cut event; /* its comments follow it, so it waits for the next */
} reader;

static bool parse_timecode(const reader *in, const char *word, int64_t *frame, sn_error *err) {
    int fields[4] = {0};
    bool is_shaped = strlen(word) == TIMECODE_LENGTH;
    for (int i = 0; i < TIMECODE_LENGTH && is_shaped; i++) {
        is_shaped = i % 3 == 2 ? strchr(":;.,", word[i]) != NULL : sn_ascii_is_digit(word[i]);
        if (i % 3 != 2) fields[i / 3] = 10 * fields[i / 3] + word[i] - '0';
    }
    if (!is_shaped) return sn_fail(err, SN_ERR_INPUT, "\"%s\" is no timecode", word);
    sn_timecode code = {fields[0], fields[1], fields[2], fields[3], in->drops || strpbrk(word, ";,") != NULL};
    in->list->drops |= code.drops;
    return sn_timecode_to_frame(code, in->list->rate, frame) ||
           sn_fail(err, SN_ERR_INPUT, "at %.5g fps no frame has the %stimecode %s", sn_rate_fps(in->list->rate),
                   code.drops ? "drop-frame " : "", word);
}

static bool finish_event(reader *in, sn_error *err) {
    bool had_event = in->has_event;
    in->has_event = false;
    return !had_event || sn_cut_list_overlay(in->arena, in->list, in->event, err);
}

static bool read_event(reader *in, const char *const *words, int count, sn_error *err) {
    int64_t times[TIMES];
    if (count < FEWEST_WORDS || count >= MOST_WORDS)
        return sn_fail(err, SN_ERR_INPUT, "an event has a number, a reel, a track, a transition and four timecodes");
    if (!finish_event(in, err)) return false;
    if (!strpbrk(words[2], "VvBb")) return true;
    for (int i = 0; i < TIMES; i++)
        if (!parse_timecode(in, words[count - TIMES + i], &times[i], err)) return false;
    bool is_black = sn_text_equal_folded(words[1], "BL") || sn_text_equal_folded(words[1], "BLACK");
    if (times[3] < times[2]) return sn_fail(err, SN_ERR_INPUT, "the event ends before it starts");
    if (!is_black && times[1] - times[0] != times[3] - times[2])
        return sn_fail(err, SN_ERR_INPUT,
                       "the source is not as long as the record; a shot cannot change speed, and the list may be at "
                       "another frame rate");
    in->is_transition = !sn_text_equal_folded(words[3], "C");
    if (in->is_transition) sn_notes_add(in->notes, SN_NOTE_WARNING, "dissolves and wipes are taken as cuts");
    in->event = (sn_listed_cut){is_black ? NULL : words[1], NULL, {times[0], times[1] - 1}, {times[2], times[3] - 1}};
    in->has_event = true;
    return true;
}

/* What follows the label, or NULL if the line starts otherwise. */
static const char *value_of(sn_arena *arena, const char *line, const char *label) {
    line += strspn(line, "* \t");
    size_t length = strlen(label);
    if (strlen(line) < length || !sn_text_equal_folded(sn_text_copy(arena, line, length), label)) return NULL;
    return line + length + strspn(line + length, " \t");
}

static void read_remark(reader *in, const char *line) {
    const char *title = value_of(in->arena, line, "TITLE:"), *mode = value_of(in->arena, line, "FCM:");
    const char *clip = value_of(in->arena, line, in->is_transition ? "TO CLIP NAME:" : "FROM CLIP NAME:");
    const char *camera = value_of(in->arena, line, "CAMERA:");
    if (title && *title) in->list->name = title;
    if (mode) in->drops = sn_ascii_lower(*mode) == 'd';
    if (clip && *clip && in->event.shot) in->event.shot = sn_shot_of_clip(in->arena, clip);
    if (camera && *camera) in->event.camera = camera;
}

static bool read_line(reader *in, const char *line, sn_error *err) {
    const char *words[MOST_WORDS];
    int count = 0;
    for (const char *at = line + strspn(line, " \t"); *at && count < MOST_WORDS; at += strspn(at, " \t")) {
        size_t length = strcspn(at, " \t");
        words[count++] = sn_text_copy(in->arena, at, length);
        at += length;
    }
    if (count == 0) return true;
    if (sn_ascii_is_digit(words[0][0])) return read_event(in, words, count, err);
    if (sn_text_equal_folded(words[0], "M2") && in->has_event)
        return sn_fail(err, SN_ERR_INPUT, "a shot cannot change speed");
    read_remark(in, line);
    return true;
}

bool sn_edl_read(sn_arena *arena, const char *text, sn_cut_list *list, sn_notes *notes, sn_error *err) {
    reader in = {arena, list, notes};
    for (int number = 1; *text; number++) {
        size_t length = strcspn(text, "\r\n"), used = length;
        while (used > 0 && (unsigned char)text[used - 1] <= ' ')
            used--;
        if (!read_line(&in, sn_text_copy(arena, text, used), err)) return sn_fail_in(err, "line %d", number);
        text += length;
        text += sn_text_starts_with(text, "\r\n") ? 2 : *text != 0;
    }
    return finish_event(&in, err);
}

static bool add_timecode(const sn_cut_list *list, int64_t frame, sn_buffer *out, sn_error *err) {
    enum { HOURS = 24, MOST_LABELS = 100 };
    bool drops = list->drops && sn_rate_can_drop(list->rate);
    sn_timecode code = sn_timecode_of_frame(SN_MAX(frame, 0), list->rate, drops);
    if (frame < 0 || code.hours >= HOURS || sn_rate_fps(list->rate) > MOST_LABELS)
        return sn_fail(err, SN_ERR_INPUT, "an EDL has no timecode for frame %lld at %.5g fps; save as .otio",
                       (long long)frame, sn_rate_fps(list->rate));
    sn_buffer_format(out, " %02d:%02d:%02d%c%02d", code.hours, code.minutes, code.seconds, drops ? ';' : ':',
                     code.frames);
    return true;
}

/* A reel is up to eight plain letters. AX stands for any other, and the comment holds the whole name. */
static const char *reel_of(const char *shot) {
    size_t plain = strspn(shot, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    bool is_black = sn_text_equal_folded(shot, "BL") || sn_text_equal_folded(shot, "BLACK");
    return plain > 0 && plain <= REEL_LENGTH && !shot[plain] && !is_black ? shot : "AX";
}

bool sn_edl_write(const sn_cut_list *list, sn_buffer *out, sn_notes *notes, sn_error *err) {
    if (list->cuts.count > MOST_EVENTS)
        sn_notes_add(notes, SN_NOTE_WARNING, "some editors read only %d events of an EDL", MOST_EVENTS);
    sn_buffer_format(out, "TITLE: %s\r\nFCM: %sDROP FRAME\r\n", sn_text_printable(out->arena, list->name),
                     list->drops && sn_rate_can_drop(list->rate) ? "" : "NON-");
    for (int i = 0; i < list->cuts.count; i++) {
        const sn_listed_cut *cut = &list->cuts.items[i];
        const int64_t times[TIMES] = {cut->source.first, cut->source.last + 1, cut->record.first, cut->record.last + 1};
        sn_buffer_format(out, "\r\n%03d  %-8s V     C       ", i + 1, reel_of(cut->shot));
        for (int k = 0; k < TIMES; k++)
            if (!add_timecode(list, times[k], out, err)) return sn_fail_in(err, "shot %s", cut->shot);
        sn_buffer_format(out, "\r\n* FROM CLIP NAME: %s\r\n", sn_text_printable(out->arena, cut->shot));
        if (cut->camera) sn_buffer_format(out, "* CAMERA: %s\r\n", sn_text_printable(out->arena, cut->camera));
    }
    return true;
}
