#include "cutscene/cut_list.h"

#include "base/text.h"
#include "support/check.h"

static const sn_rate NTSC = {30000, 1001}, FILM = {24, 1};

/* "shot/camera first-last@record", or the error. */
static const char *summary(sn_arena *arena, const char *path, const char *text, sn_rate rate) {
    sn_cut_list list;
    sn_error err;
    if (!sn_cut_list_read(arena, path, sn_bytes_of_text(text), rate, &list, NULL, &err))
        return sn_text_format(arena, "%s", err.message);
    sn_buffer out = {.arena = arena};
    for (const sn_listed_cut *cut = list.cuts.items; cut < list.cuts.items + list.cuts.count; cut++) {
        assert_int_equal(cut->source.last - cut->source.first, cut->record.last - cut->record.first);
        sn_buffer_format(&out, "%s/%s %d-%d@%d ", cut->shot, cut->camera ? cut->camera : "", (int)cut->source.first,
                         (int)cut->source.last, (int)cut->record.first);
    }
    sn_buffer_format(&out, "%d/%d%s", list.rate.frames, list.rate.seconds, list.drops ? " drop" : "");
    return sn_buffer_text(&out);
}

static const char *written(sn_arena *arena, const sn_cut_list *list, const char *path) {
    sn_buffer out = {.arena = arena};
    sn_error err;
    assert_ok(sn_cut_list_write(list, path, &out, NULL, &err), err);
    return sn_buffer_text(&out);
}

static void a_list_comes_back_from_both_formats(void **state) {
    sn_cut_list list = {"Bridge", NTSC, true};
    SN_PUSH(*state, list.cuts, (sn_listed_cut){"1010", "cam a", {1, 30}, {101, 130}});
    SN_PUSH(*state, list.cuts, (sn_listed_cut){"Grüße 20", NULL, {1800, 1809}, {107957, 107966}});
    const char *edl = written(*state, &list, "a.EDL");
    assert_contains(edl, "FCM: DROP FRAME");
    assert_contains(edl, "002  AX       V     C        00:01:00;02 00:01:00;12 01:00:02;05 01:00:02;15");
    const char *wanted = "1010/cam a 1-30@101 Grüße 20/ 1800-1809@107957 30000/1001 drop";
    assert_string_equal(summary(*state, "a.edl", edl, NTSC), wanted);
    assert_string_equal(summary(*state, "a.otio", written(*state, &list, "a.otio"), FILM), wanted);

    sn_error err;
    list.cuts.items[0].source = (sn_frame_range){-5, 24};
    assert_false(sn_cut_list_write(&list, "a.edl", &(sn_buffer){.arena = *state}, NULL, &err));
    assert_contains(err.message, "a.edl: shot 1010: an EDL has no timecode for frame -5");
}

static const char EDITORS_EDL[] =
    "\xEF\xBB\xBFtitle: cut\rfcm: non-drop frame\r\n\r\n"
    "000001 1010 B C 00:00:00:00 00:00:02:00 00:00:00:00 00:00:02:00\n"
    "002 MUSIC A2 C 00:00:00:00 00:00:09:00 00:00:00:00 00:00:09:00\n* FROM CLIP NAME: song\n"
    "003 BL V C 00:00:00:00 00:00:00:00 00:00:02:00 00:00:02:00\n"
    "003 AX V D 012 00:00:01:00 00:00:02:00 00:00:02:00 00:00:03:00 \n*FROM CLIP NAME: BLACK\n*TO CLIP NAME:  "
    "1020.mov\n"
    "\t004 1015 AA/V C 00:00:00:05 00:00:00:10 00:00:01:00 00:00:01:05";

static void an_editors_edl_gives_what_is_seen(void **state) {
    assert_string_equal(summary(*state, "a.edl", EDITORS_EDL, FILM),
                        "1010/ 0-23@0 1015/ 5-9@24 1010/ 29-47@29 1020/ 24-47@48 24/1");
}

#define TIME(value, rate) "{\"OTIO_SCHEMA\":\"RationalTime.1\",\"rate\":" #rate ",\"value\":" #value "}"
#define RANGE(start, count, rate) "{\"start_time\":" TIME(start, rate) ",\"duration\":" TIME(count, rate) "}"
#define ITEM(schema, name, start, count)                                                                               \
    "{\"OTIO_SCHEMA\":\"" schema "\",\"name\":\"" name "\",\"source_range\":" RANGE(start, count, 24)
#define TRACK(kind) "{\"OTIO_SCHEMA\":\"Track.1\",\"kind\":\"" kind "\",\"source_range\":null,\"children\":["
#define TIMELINE(tracks)                                                                                               \
    "{\"OTIO_SCHEMA\":\"Timeline.1\",\"global_start_time\":null,\"tracks\":{\"OTIO_SCHEMA\":\"Stack.1\",\"children\":" \
    "[" tracks "]}}"

/* clang-format off */
static const char EDITORS_OTIO[] = TIMELINE(
    TRACK("Audio") ITEM("Clip.2", "song", 0, 500) "}]},"
    TRACK("Video") ITEM("Clip.2", "a.mp4", 10, 20) "}, {\"OTIO_SCHEMA\":\"Transition.1\"},"
        "{\"OTIO_SCHEMA\":\"Clip.2\",\"name\":\"b\",\"source_range\":null,\"active_media_reference_key\":\"x\","
        "\"media_references\":{\"x\":{\"available_range\":" RANGE(100, 20, 48) "}}},"
        ITEM("Stack.1", "nest", 3, 4) ",\"children\":[" TRACK("Video") ITEM("Clip.1", "c", 0, 5) "}," ITEM("Clip.1", "d", 0, 5) "}]}]}]},"
    TRACK("Video") ITEM("Gap.1", "", 0, 2) "}," ITEM("Clip.2", "off", 0, 3) ",\"enabled\":false}," ITEM("Clip.2", "over", 0, 5) "}]}");
/* clang-format on */

static void an_editors_timeline_gives_what_is_seen(void **state) {
    assert_string_equal(summary(*state, "a.otio", EDITORS_OTIO, NTSC),
                        "a/ 10-14@0 over/ 0-4@5 a/ 20-29@10 b/ 50-59@20 c/ 3-4@30 d/ 0-1@32 24/1");
}

static void what_cannot_be_cut_is_refused_with_its_place(void **state) {
    static const char *const cases[][3] = {
        {"a.xml", "", "must end in .otio or .edl"},
        {"a.edl", "TITLE: x", "a.edl: it holds no video clip"},
        {"a.edl", "\n001 A V C 00:00:00:00", "a.edl: line 2: an event has"},
        {"a.edl", "001 A V C 00:00:00:00 00:00:00:25 00:00:00:00 00:00:00:25",
         "at 24 fps no frame has the timecode 00:00:00:25"},
        {"a.edl", "001 A V C 00:00:00;00 00:00:00;05 00:00:00;00 00:00:00;05", "drop-frame timecode"},
        {"a.edl", "001 A V C 00:00:00:00 00:00:00:05 00:00:00:00 00:00:00:10", "cannot change speed"},
        {"a.edl", "001 A V C 00:00:00:00 00:00:00:05 00:00:00:00 00:00:00:05\nM2 A 048.0 00:00:00:00",
         "line 2: a shot cannot change speed"},
        {"a.otio", "{}", "no OpenTimelineIO timeline"},
        {"a.otio", TIMELINE(ITEM("Clip.1", "slow", 0, 5) ",\"effects\":[{\"time_scalar\":0.5}]}"),
         "\"slow\" changes speed"},
        {"a.otio", TIMELINE(ITEM("Clip.1", "long", 0, 1e30) "}"), "\"long\": a time is over"},
    };
    for (int i = 0; i < SN_COUNT(cases); i++)
        assert_contains(summary(*state, cases[i][0], cases[i][1], FILM), cases[i][2]);
}

static void damaged_lists_are_read_or_refused(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        const char *source = round % 2 ? EDITORS_EDL : EDITORS_OTIO;
        char *text = sn_text_copy(*state, source, strlen(source));
        for (int i = 0; i < 2; i++)
            text[random_bits(&seed) % strlen(source)] = "0123456789:;-e\n "[random_bits(&seed) % 17];
        assert_true(*summary(*state, round % 2 ? "a.edl" : "a.otio", text, FILM));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_list_comes_back_from_both_formats),    arena_test(an_editors_edl_gives_what_is_seen),
        arena_test(an_editors_timeline_gives_what_is_seen), arena_test(what_cannot_be_cut_is_refused_with_its_place),
        arena_test(damaged_lists_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
