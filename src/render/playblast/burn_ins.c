#include "render/playblast/burn_ins.h"

#include "base/number.h"
#include "base/text.h"
#include "math/timecode.h"
#include "render/palette.h"

#include <stdlib.h>

static const double LINGERING_SECONDS = 0.25; /* an event of one frame could not be read */

static const char *timecode_text(sn_arena *arena, int64_t frame, sn_rate rate, bool drops) {
    sn_timecode code = sn_timecode_of_frame(llabs(frame), rate, drops && sn_rate_can_drop(rate));
    return sn_text_format(arena, "%s%02d:%02d:%02d%c%0*d", frame < 0 ? "-" : "", code.hours, code.minutes, code.seconds,
                          code.drops ? ';' : ':', sn_rate_fps(rate) > 100 ? 3 : 2, code.frames);
}

static const char *camera_text(sn_arena *arena, const sn_setup *setup) {
    if (!setup->camera) return "";
    sn_buffer text = {.arena = arena};
    sn_buffer_add_text(&text, sn_name_without_namespace(setup->camera));
    if (setup->lens.focal_length > 0) {
        sn_buffer_add_text(&text, "   ");
        sn_buffer_add_fixed(&text, setup->lens.focal_length, 1);
        sn_buffer_add_text(&text, " mm");
    }
    return sn_buffer_text(&text);
}

/* An event shows from the frame nearest to it. */
static void play_events(const sn_take *take, sn_ticks time, sn_ticks half_frame, sn_playhead *head) {
    for (; head->next_event < take->events.count; head->next_event++) {
        const sn_event *event = &take->events.items[head->next_event];
        if (event->time >= time + half_frame) break;
        if (event->is_deleted) continue;
        head->shown_count = SN_MIN(head->shown_count + 1, SN_MOST_SHOWN_EVENTS);
        for (int i = head->shown_count - 1; i > 0; i--)
            head->shown[i] = head->shown[i - 1];
        head->shown[0] = head->next_event;
    }
    sn_ticks lingering = SN_MAX(sn_seconds_to_ticks(LINGERING_SECONDS), half_frame);
    int kept = 0;
    for (int i = 0; i < head->shown_count; i++) {
        const sn_event *event = &take->events.items[head->shown[i]];
        if (time - event->time <= SN_MAX(event->duration, lingering)) head->shown[kept++] = head->shown[i];
    }
    head->shown_count = kept;
}

sn_burn_ins sn_burn_ins_at(sn_arena *arena, const sn_screening *screening, int version, int frame,
                           const sn_setup *setup, sn_playhead *playhead) {
    const sn_version *v = &screening->versions[version];
    const sn_figure *figure = &v->subject.figure;
    sn_ticks time = sn_screening_time(screening, version, frame);
    int64_t number = llround(sn_ticks_to_frames(figure->scene->rate, time));
    bool has_ghost = screening->version_count > sn_screening_pane_count(screening);
    sn_burn_ins words = {.title = v->title,
                         .ghost = has_ghost ? screening->versions[1].title : "",
                         .comment = screening->comment ? screening->comment : "",
                         .camera = camera_text(arena, setup),
                         .timecode = timecode_text(arena, number, figure->scene->rate, screening->drops_frames),
                         .frame = sn_text_format(arena, "%04lld", (long long)number)};
    while (playhead->shot + 1 < v->shots.count && v->shots.items[playhead->shot + 1].first <= number)
        playhead->shot++;
    if (v->shots.count > 0) {
        const sn_screened_shot *shot = &v->shots.items[playhead->shot];
        long long own = number - shot->first + shot->own_first;
        words.title = sn_text_format(arena, "%s   shot %s", v->title, shot->name);
        if (own != number) words.frame = sn_text_format(arena, "in shot %04lld   %s", own, words.frame);
    }
    play_events(figure->take, time, sn_frames_to_ticks(screening->rate, 0.5), playhead);
    for (int i = 0; i < playhead->shown_count; i++)
        words.events[i] = figure->take->events.items[playhead->shown[i]].name;
    return words;
}

void sn_paint_burn_ins(sn_lettering *lettering, const sn_image *image, const sn_burn_ins *words) {
    int line = sn_lettering_line_height(lettering), margin = line / 2, pitch = line + line / 8;
    int left = margin, right = image->width - margin, bottom = image->height - margin - line, room = right - left;
    int taken = sn_lettering_paint(lettering, image, (sn_plate){right, margin, SN_ALIGN_RIGHT, room / 2, SN_RGB_TEXT},
                                   words->camera);
    sn_plate heading = {left, margin, SN_ALIGN_LEFT, room - taken - margin, SN_RGB_TEXT};
    if (sn_lettering_paint(lettering, image, heading, words->title)) heading.top += pitch;
    heading.rgb = SN_RGB_GHOST;
    if (sn_lettering_paint(lettering, image, heading, words->ghost)) heading.top += pitch;
    heading.rgb = SN_RGB_TEXT;
    sn_lettering_paint(lettering, image, heading, words->comment);

    sn_lettering_paint(lettering, image, (sn_plate){left, bottom, SN_ALIGN_LEFT, room / 2, SN_RGB_TEXT},
                       words->timecode);
    sn_lettering_paint(lettering, image, (sn_plate){right, bottom, SN_ALIGN_RIGHT, room / 2, SN_RGB_TEXT},
                       words->frame);
    for (int i = 0; i < SN_MOST_SHOWN_EVENTS && words->events[i]; i++) {
        sn_rgb rgb = sn_side_rgb(sn_side_named(words->events[i]));
        sn_lettering_paint(lettering, image, (sn_plate){left, bottom - (i + 1) * pitch, SN_ALIGN_LEFT, room / 2, rgb},
                           words->events[i]);
    }
}
