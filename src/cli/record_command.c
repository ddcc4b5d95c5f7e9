#include "cli/command.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/terminal.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/versioning.h"
#include "engine/live.h"
#include "engine/operations.h"
#include "engine/saving.h"

static const double POLL_SECONDS = 0.02, STATUS_SECONDS = 0.5;

typedef struct record_options {
    const char *output, *raw;
    sn_live_settings live;
    sn_recording_settings recording;
    double wait, silence;
    sn_pose_look_options look;
    bool json;
} record_options;

#define RECORD_OPTION(key, kind, field) .name = (key), .type = (kind), .offset = offsetof(record_options, field)

static const sn_option options[] = {
    {RECORD_OPTION("output", SN_OPTION_FILE, output), .required = true,
     .help = "The file to write. Its extension picks the format."},
    {RECORD_OPTION("to", SN_OPTION_FILE, live.rig), .unit = "CHARACTER",
     .help = "The character to put the motion on, in place of the stream's own skeleton."},
    {RECORD_OPTION("to-map", SN_OPTION_FILE, live.rig_map), .unit = "FILE",
     .help = "The character's character file, in place of the one beside it."},
    {RECORD_OPTION("settings", SN_OPTION_FILE, live.rig_settings), .unit = "FILE",
     .help = "The character's retarget settings, in place of those beside it."},
    {RECORD_OPTION("raw", SN_OPTION_FILE, raw), .unit = "FILE",
     .help = "Save the take on the stream's own skeleton too."},
    {RECORD_OPTION("listen", SN_OPTION_TEXT, live.address), .unit = "ADDRESS", .initial = "127.0.0.1",
     .help = "The address of this computer to listen on; 0.0.0.0 takes packets from any other."},
    {RECORD_OPTION("port", SN_OPTION_INT, live.port), .initial = SN_VMC_PORT, .most = 65535,
     .help = "The UDP port; 0 for any free one."},
    {RECORD_OPTION("name", SN_OPTION_TEXT, recording.take_name), .unit = "NAME",
     .help = "The take's name, in place of the output's."},
    {RECORD_OPTION("fps", SN_OPTION_NUMBER, recording.fps), .unit = "rate", .least = 1, .most = 240,
     .help = "The take's frame rate, in place of the usual one that is nearest to the stream's."},
    {RECORD_OPTION("seconds", SN_OPTION_NUMBER, recording.seconds), .unit = "seconds", .initial = "3600", .least = 0.01,
     .most = SN_MOST_RECORDED_SECONDS, .help = "Stop when this much is recorded."},
    {RECORD_OPTION("wait", SN_OPTION_NUMBER, wait), .unit = "seconds", .initial = "60", .least = 0.01, .most = 86400,
     .help = "Give up if nothing comes for this long at the start."},
    {RECORD_OPTION("silence", SN_OPTION_NUMBER, silence), .unit = "seconds", .initial = "10", .least = 0.01,
     .most = SN_MOST_RECORDED_SECONDS, .help = "Stop and save when the stream has been silent for this long."},
    SN_POSE_LOOK_OPTIONS(record_options, look),
    {RECORD_OPTION("json", SN_OPTION_FLAG, json), .help = "Print the result as JSON."},
};

static const sn_op about = {
    .name = "record",
    .summary = "Record a live VMC stream as a take, on a character if you name one",
    .help = "Listens for the VMC protocol (OSC over UDP) and records from the first pose. Enter freezes the present "
            "pose as a coloured copy; type a colour before it to choose one. Ctrl-C, or q and Enter, stops and saves.\n"
            "Late packets are put in their places, repeated and malformed ones are left out, and gaps are bridged. If "
            "the output cannot be made, the raw take is saved in the current folder.",
    .example = "sinew record --to hero.fbx -o take01.fbx --ghost\n"
               "sinew record --to hero.glb --listen 0.0.0.0 --seconds 30 -o take02.glb",
    .options = options,
    .option_count = SN_COUNT(options),
};

typedef struct recorder {
    sn_arena *arena;
    record_options given;
    sn_plan plan;
    sn_notes notes;
    sn_live *live;
    bool is_stopped;
    json_t *poses, *result;
    sn_vcs vcs;
    sn_text_list written;
} recorder;

static void obey(recorder *r, const char *line) {
    r->is_stopped = sn_text_equal_folded(line, "q");
    if (r->is_stopped) return;
    sn_pose_look_options wish = r->given.look;
    if (*line) wish.colors = (sn_text_list){&line, 1, 1};
    sn_live_status status = sn_live_status_of(r->live);
    sn_pose_look look;
    sn_error err;
    const char *name =
        sn_pose_look_of(r->arena, &wish, status.frozen_count, &look, &err) ? sn_live_freeze(r->live, look, &err) : NULL;
    if (name) json_array_append_new(r->poses, json_string(name));
    sn_say(r->arena, name ? "froze %s" : "not frozen: %s", name ? name : err.message);
}

static bool explain_no_pose(const sn_live_status *status, sn_error *err) {
    if (status->counts.packets > 0)
        return sn_fail(err, SN_ERR_INPUT,
                       "%lld packets came to %s, %lld of them malformed, but no VMC pose; nothing was written",
                       (long long)status->counts.packets, status->address, (long long)status->counts.malformed);
    return sn_fail(
        err, SN_ERR_INPUT,
        "nothing came to %s, so nothing was written; check the sender's address and port, and give --listen if "
        "it runs on another computer",
        status->address);
}

static bool is_over(recorder *r, const sn_live_status *status, double waited) {
    if (!status->has_pose) return waited > r->given.wait;
    if (status->is_full) sn_notes_add(&r->notes, SN_NOTE_WARNING, "stopped, since a take can be no longer");
    if (status->silent > r->given.silence)
        sn_notes_add(&r->notes, SN_NOTE_WARNING, "stopped, since the stream fell silent");
    return status->is_full || status->silent > r->given.silence || status->recorded >= r->given.recording.seconds;
}

/* The socket is emptied after a key or Ctrl-C is seen, so that all that was sent before it counts. */
static bool listen_to_the_end(void *context, sn_error *err) {
    recorder *r = context;
    sn_terminal_input input = {0};
    double started = sn_clock_seconds(), shown = 0;
    while (!r->is_stopped) {
        const char *line = sn_terminal_line(&input);
        r->is_stopped = !line && sn_interrupted();
        if (!sn_live_poll(r->live, line || r->is_stopped ? 0 : POLL_SECONDS, err)) return false;
        if (line) obey(r, line);
        sn_live_status status = sn_live_status_of(r->live);
        r->is_stopped |= is_over(r, &status, sn_clock_seconds() - started);
        if (status.recorded < shown + STATUS_SECONDS || !sn_terminal_is_live()) continue;
        shown = status.recorded;
        sn_show("\r%.1f s, %lld frames ", shown, (long long)status.counts.frames);
    }
    if (shown > 0) sn_show("\n");
    return true;
}

typedef struct saving {
    recorder *r;
    sn_arena *arena;
    const char *path;
    const sn_plan *plan;
    bool is_raw;
} saving;

static bool encode_and_write(void *context, sn_error *err) {
    const saving *s = context;
    recorder *r = s->r;
    sn_recording_settings settings = r->given.recording;
    settings.is_raw = s->is_raw;
    const sn_document *document = sn_live_recording(r->live, s->arena, &settings, err);
    sn_job job = {"the stream", s->plan, s->path, .may_replace_input = true};
    sn_file_list files = {0};
    sn_input_index inputs = sn_index_inputs(sn_live_inputs(r->live));
    if (!document || !sn_job_encode(s->arena, &job, document, NULL, &r->notes, &files, err) ||
        !sn_job_protect_inputs(&job, &inputs, &files, err) || !sn_files_write(s->arena, files.items, files.count, err))
        return false;
    sn_rate rate = document->scene->rate;
    json_object_update_new(
        r->result, json_pack("{so so so}", "take", sn_json_text(settings.take_name), "frames",
                             sn_json_number(round(sn_ticks_to_frames(rate, document->scene->takes.items[0].stop)) + 1),
                             "fps", sn_json_number(sn_rate_fps(rate))));
    for (int i = 0; i < files.count; i++) {
        sn_say(s->arena, "wrote %s", files.items[i].path);
        SN_PUSH(r->arena, r->written, sn_text_format(r->arena, "%s", files.items[i].path));
    }
    return true;
}

static bool save(recorder *r, const char *path, bool is_raw, sn_error *err) {
    sn_plan plain = {.write = sn_write_defaults()};
    saving s = {r, sn_arena_child(r->arena), path, is_raw ? &plain : &r->plan, is_raw};
    bool saved = sn_arena_guard(s.arena, encode_and_write, &s, err);
    sn_arena_free(s.arena);
    return saved;
}

/* A performance cannot be run again, so whatever went wrong, it is kept under a name that is free. */
static void rescue(recorder *r) {
    const char *path;
    sn_file_info info;
    int number = 1;
    do
        path = sn_text_format(r->arena, "%s.rescued%d.glb", sn_path_stem(r->arena, r->given.output), number++);
    while (sn_file_stat(path, &info));
    sn_error err;
    if (!save(r, path, true, &err)) sn_say(r->arena, "the raw take could not be rescued: %s", err.message);
}

static bool report(recorder *r, sn_error *err) {
    sn_stream_counts c = sn_live_status_of(r->live).counts;
    json_object_update_new(r->result, json_pack("{sI sI sI sI sI sI sO}", "received", (json_int_t)c.frames, "packets",
                                                (json_int_t)c.packets, "late", (json_int_t)c.late, "repeated",
                                                (json_int_t)c.repeated, "malformed", (json_int_t)c.malformed,
                                                "restarts", (json_int_t)c.restarts, "poses", r->poses));
    if (r->given.json) return sn_print_json(r->arena, r->result, err);
    sn_buffer text = {.arena = r->arena};
    sn_buffer_format(&text,
                     "%s: %.0f frames at %g fps, from %lld received (%lld late, %lld repeated, %lld malformed)\n",
                     r->given.recording.take_name, json_number_value(json_object_get(r->result, "frames")),
                     json_number_value(json_object_get(r->result, "fps")), (long long)c.frames, (long long)c.late,
                     (long long)c.repeated, (long long)c.malformed);
    return sn_print_text(&text, err);
}

static bool check_path(const sn_plan *plan, const char *path, sn_error *err) {
    sn_file_info info;
    if (sn_file_stat(path, &info) && (info.is_folder || info.is_read_only))
        return sn_fail(err, SN_ERR_FILE, "%s: it is %s", path, info.is_folder ? "a folder" : "read-only");
    return sn_plan_check_output(plan, path, err);
}

/* Now, so that saving the performance waits for no server. */
static bool check_out(recorder *r, const sn_call *call, sn_error *err) {
    sn_file files[] = {{r->given.output}, {r->given.raw}};
    return sn_call_vcs(call, r->given.output, &r->vcs, err) &&
           sn_vcs_check_out_all(&r->vcs, files, r->given.raw ? 2 : 1, err);
}

/* All that can be refused is refused before anyone performs. */
static bool prepare(recorder *r, const sn_call *call, sn_error *err) {
    record_options *given = &r->given;
    sn_pose_look look;
    if (!sn_call_bind(call, given, err) ||
        !sn_options_bind(r->arena, sn_write_group, &call->arguments, &r->plan.write, err) || !check_out(r, call, err) ||
        !check_path(&r->plan, given->output, err) ||
        (given->raw && !check_path(&(sn_plan){.write = sn_write_defaults()}, given->raw, err)) ||
        !sn_pose_look_of(r->arena, &given->look, 0, &look, err))
        return false;
    if (!given->live.rig && (given->raw || given->live.rig_map || given->live.rig_settings))
        return sn_fail(err, SN_ERR_USAGE, "--raw, --to-map and --settings need --to");
    if (!given->recording.take_name) given->recording.take_name = sn_path_stem(r->arena, given->output);
    r->live = sn_live_open(r->arena, &given->live, &r->notes, err);
    return r->live != NULL;
}

static bool perform(recorder *r, sn_error *err) {
    sn_arena *arena = r->arena;
    sn_catch_interrupts();
    sn_say(arena, "listening on %s; Enter freezes a pose, Ctrl-C stops and saves", sn_live_status_of(r->live).address);
    sn_error cut_short;
    if (!sn_arena_guard(arena, listen_to_the_end, r, &cut_short))
        sn_notes_add(&r->notes, SN_NOTE_WARNING, "stopped early: %s", cut_short.message);

    sn_live_status status = sn_live_status_of(r->live);
    bool saved_raw = status.has_pose && r->given.raw && save(r, r->given.raw, true, err);
    bool saved = status.has_pose && save(r, r->given.output, false, err);
    if (status.has_pose && !saved && !saved_raw) rescue(r);
    for (int i = 0; i < r->notes.list.count; i++)
        sn_say_note(arena, &r->notes.list.items[i]);
    if (!status.has_pose) return explain_no_pose(&status, err);
    return saved && (saved_raw || !r->given.raw) && report(r, err);
}

static bool run_record(const sn_call *call, sn_error *err) {
    sn_arena *arena = call->arena;
    recorder r = {arena, .plan.write = sn_write_defaults(), .notes = {arena}, .poses = sn_json_own(arena, json_array()),
                  .result = sn_json_own(arena, json_object())};
    bool done = prepare(&r, call, err) && perform(&r, err);
    if (!r.vcs.program) return done;
    sn_error second;
    done = sn_vcs_take_in_all(&r.vcs, r.written, done ? err : &second) && done;
    sn_say_vcs_notes(&r.vcs, false);
    return done;
}

sn_command sn_record_command(sn_arena *arena) {
    sn_command command = sn_command_of(arena, &about, NULL, run_record);
    command.operand_optional = true;
    SN_PUSH(arena, command.groups, sn_write_group);
    SN_PUSH(arena, command.groups, sn_vcs_options);
    return command;
}
