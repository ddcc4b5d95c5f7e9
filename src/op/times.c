#include "op/times.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

#define SHOWN_STEPS 1000 /* in a frame */

enum { TIMECODE_FIELDS = 4, MOST_FIELD_DIGITS = 4 };

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " ");
}

/* Moves past the word, in any letter case, if it comes next. */
static bool skip_word(const char **text, const char *word) {
    size_t length = strlen(word);
    for (size_t i = 0; i < length; i++)
        if (sn_ascii_lower((*text)[i]) != word[i]) return false;
    *text = skip_spaces(*text + length);
    return true;
}

static bool parse_timecode(const char *text, sn_timecode *out) {
    int *fields[TIMECODE_FIELDS] = {&out->hours, &out->minutes, &out->seconds, &out->frames};
    for (int field = 0; field < TIMECODE_FIELDS; field++) {
        if (field > 0 && *text != ':' && *text != ';') return false;
        if (field > 0) out->drops = *text++ == ';';
        size_t digits = strspn(text, "0123456789");
        if (digits == 0 || digits > MOST_FIELD_DIGITS) return false;
        for (; digits > 0; digits--)
            *fields[field] = *fields[field] * 10 + (*text++ - '0');
    }
    return !*skip_spaces(text);
}

static bool parse_amount(const char *text, sn_time *out) {
    if (strpbrk(text, ":;")) {
        out->unit = SN_TIME_CODE;
        out->amount = 1;
        return parse_timecode(text, &out->code);
    }
    const char *rest = *text == '-' || *text == '+' ? NULL : sn_parse_double(text, strchr(text, 0), &out->amount);
    if (!rest) return false;
    rest = skip_spaces(rest);
    if (!skip_word(&rest, "f") && skip_word(&rest, "s")) out->unit = SN_TIME_SECONDS;
    return !*rest;
}

bool sn_time_parse(const char *text, sn_time *out) {
    *out = (sn_time){text};
    text = skip_spaces(text);
    out->anchor = skip_word(&text, "start") ? SN_FROM_START : skip_word(&text, "end") ? SN_FROM_END : SN_FROM_ZERO;
    if (out->anchor != SN_FROM_ZERO && !*text) return true;
    bool is_negative = skip_word(&text, "-"), has_sign = is_negative || skip_word(&text, "+");
    if ((out->anchor != SN_FROM_ZERO && !has_sign) || !parse_amount(text, out)) return false;
    if (is_negative) out->amount = -out->amount;
    return true;
}

static bool parse_ends(sn_arena *arena, const char *text, const char *split, const char *last, sn_range *out) {
    const char *first = sn_text_copy(arena, text, (size_t)(split - text));
    return sn_time_parse(*skip_spaces(first) ? first : "start", &out->first) &&
           sn_time_parse(*skip_spaces(last) ? last : "end", &out->last);
}

bool sn_range_parse(sn_arena *arena, const char *text, sn_range *out) {
    out->text = text;
    const char *dots = strstr(text, "..");
    if (dots) return dots[2] != '.' && parse_ends(arena, text, dots, dots + 2, out);
    /* Animators write 10-40, which can mean nothing else. */
    const char *dash = sn_ascii_is_digit(*text) ? strchr(text, '-') : NULL;
    return dash && sn_ascii_is_digit(*skip_spaces(dash + 1)) && parse_ends(arena, text, dash, dash + 1, out);
}

static bool amount_in_ticks(const sn_time *time, sn_rate rate, sn_ticks *out, sn_error *err) {
    int64_t frame = 0;
    if (time->unit != SN_TIME_CODE) {
        *out =
            time->unit == SN_TIME_SECONDS ? sn_seconds_to_ticks(time->amount) : sn_frames_to_ticks(rate, time->amount);
        return true;
    }
    if (time->code.drops && !sn_rate_can_drop(rate))
        return sn_fail(err, SN_ERR_INPUT, "%s is drop-frame timecode, but %.5g fps drops none; write it with colons",
                       time->text, sn_rate_fps(rate));
    if (!sn_timecode_to_frame(time->code, rate, &frame))
        return sn_fail(err, SN_ERR_INPUT, "no frame has the timecode %s at %.5g fps", time->text, sn_rate_fps(rate));
    *out = sn_frame_to_ticks(rate, time->amount < 0 ? -frame : frame);
    return true;
}

bool sn_time_resolve(const sn_time *time, const sn_take *take, sn_rate rate, sn_ticks *out, sn_error *err) {
    if (!amount_in_ticks(time, rate, out, err)) return false;
    if (time->anchor == SN_FROM_ZERO) return true;
    if (!take)
        return sn_fail(err, SN_ERR_USAGE, "\"%s\" is no length of time; give one such as 12 or 0.5s", time->text);
    *out += time->anchor == SN_FROM_START ? take->start : take->stop;
    return true;
}

bool sn_range_resolve(const sn_range *range, const sn_take *take, sn_rate rate, bool may_overhang, sn_span *out,
                      sn_error *err) {
    *out = (sn_span){take->start, take->stop};
    if (!range->text) return true;
    if (!sn_time_resolve(&range->first, take, rate, &out->start, err) ||
        !sn_time_resolve(&range->last, take, rate, &out->stop, err))
        return false;
    double overhang = sn_ticks_to_frames(rate, SN_MAX(take->start - out->start, out->stop - take->stop));
    bool misses = out->start > take->stop || out->stop < take->start;
    bool is_outside = !may_overhang && (overhang > SN_ON_FRAME || (misses && out->start > out->stop));
    if (!is_outside && out->start <= out->stop) return true;
    return sn_fail(err, SN_ERR_INPUT, "the range %s %s take \"%s\", which has frames %.10g to %.10g", range->text,
                   is_outside ? "reaches outside" : "runs backwards in", take->name, sn_shown_frame(rate, take->start),
                   sn_shown_frame(rate, take->stop));
}

double sn_shown_frame(sn_rate rate, sn_ticks time) {
    return round(sn_ticks_to_frames(rate, time) * SHOWN_STEPS) / SHOWN_STEPS + 0.0; /* the sum turns -0 into 0 */
}
