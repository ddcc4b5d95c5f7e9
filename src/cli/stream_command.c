#include "cli/command.h"

#include "base/clock.h"
#include "base/terminal.h"
#include "base/udp.h"
#include "cli/console.h"
#include "engine/operations.h"
#include "engine/plain_host.h"
#include "motion/cast.h"
#include "motion/live/sender.h"
#include "motion/retarget/casting.h"

typedef struct stream_options {
    const char *host, *map;
    int port, repeat;
    sn_text_list takes;
    double speed;
} stream_options;

#define STREAM_OPTION(key, kind, field) .name = (key), .type = (kind), .offset = offsetof(stream_options, field)

static const sn_option options[] = {
    {STREAM_OPTION("host", SN_OPTION_TEXT, host), .unit = "ADDRESS", .initial = "127.0.0.1",
     .help = "The computer to send to."},
    {STREAM_OPTION("port", SN_OPTION_INT, port), .initial = SN_VMC_PORT, .least = 1, .most = 65535,
     .help = "Its UDP port."},
    SN_TAKE_OPTION(stream_options, takes),
    {STREAM_OPTION("repeat", SN_OPTION_INT, repeat), .initial = "1", .least = 1, .most = 1000000,
     .help = "How many times to play the takes."},
    {STREAM_OPTION("speed", SN_OPTION_NUMBER, speed), .initial = "1", .least = 0.01, .most = 1000,
     .help = "Send this many times as fast. The times in the stream stay the clip's."},
    {STREAM_OPTION("map", SN_OPTION_FILE, map), .unit = "FILE",
     .help = "A character file for the clip's skeleton, in place of the one beside it."},
};

static const sn_op about = {
    .name = "stream",
    .summary = "Send a humanoid's clip as a live VMC stream",
    .help = "Plays the takes one after another at their own frame rate, with their blend shapes, to `sinew record` or "
            "any other program that takes the VMC protocol. Ctrl-C stops it.",
    .example = "sinew stream walk.bvh\nsinew stream clips.fbx --take Idle --repeat 100 --host 192.168.1.20",
    .options = options,
    .option_count = SN_COUNT(options),
};

typedef struct player {
    sn_arena *arena;
    stream_options given;
    const sn_scene *scene;
    sn_character character;
    sn_int_list takes;
    sn_udp *socket;
    double started;
    int64_t frames_sent;
} player;

static bool send_frame(player *p, const sn_vmc_sender *sender, sn_ticks time, sn_error *err) {
    double seconds = (double)p->frames_sent++ / sn_rate_fps(p->scene->rate);
    sn_arena *scratch = sn_arena_child(p->arena);
    sn_packets packets = sn_vmc_packets_at(scratch, sender, time, seconds);
    sn_clock_sleep(p->started + seconds / p->given.speed - sn_clock_seconds());
    bool sent = true;
    for (int i = 0; i < packets.count && sent; i++)
        sent = sn_udp_send(p->socket, packets.items[i], err);
    sn_arena_free(scratch);
    return sent;
}

static bool play(player *p, const sn_take *take, sn_error *err) {
    sn_arena *scratch = sn_arena_child(p->arena);
    sn_vmc_sender sender = sn_vmc_sender_of(scratch, p->scene, take, &p->character);
    sn_frames frames;
    bool going = sn_take_frames(scratch, take, p->scene->rate, &frames, err);
    for (int frame = 0; going && frame < frames.count && !sn_interrupted(); frame++)
        going = send_frame(p, &sender, frames.times[frame], err);
    sn_arena_free(scratch);
    return going;
}

static bool load(player *p, const char *path, const sn_read_options *read, sn_error *err) {
    sn_notes *notes = SN_NEW(p->arena, sn_notes);
    notes->arena = p->arena;
    sn_plain_host *files = sn_plain_host_new(p->arena, notes);
    sn_document *document = sn_load_document(&files->inputs, path, read, notes, err);
    if (!document) return false;
    p->scene = document->scene;
    sn_step step = {p->arena, &files->host, notes, document};
    if (p->scene->takes.count == 0) return sn_fail(err, SN_ERR_INPUT, "%s: it holds no animation to send", path);
    if (!sn_choose_acted_takes(p->arena, p->scene, p->given.takes, &p->takes, err) ||
        !sn_step_characterize(&step, document, p->given.map, &p->character, err) ||
        !sn_require_humanoid(&p->character, "VMC", err))
        return sn_fail_in(err, "%s", path);
    for (int i = 0; i < notes->list.count; i++)
        sn_say_note(p->arena, &notes->list.items[i]);
    return true;
}

static bool run_stream(const sn_call *call, sn_error *err) {
    player p = {call->arena};
    sn_read_options read = sn_read_defaults();
    if (!sn_call_bind(call, &p.given, err) || !sn_options_bind(p.arena, sn_read_group, &call->arguments, &read, err) ||
        !load(&p, call->operand, &read, err))
        return false;
    p.socket = sn_udp_aim(p.arena, p.given.host, p.given.port, err);
    if (!p.socket) return false;
    sn_catch_interrupts();
    p.started = sn_clock_seconds();
    for (int lap = 0; lap < p.given.repeat && !sn_interrupted(); lap++)
        for (int i = 0; i < p.takes.count; i++)
            if (!play(&p, &p.scene->takes.items[p.takes.items[i]], err)) return false;
    sn_say(p.arena, "sent %lld frames to %s", (long long)p.frames_sent, sn_udp_address(p.socket));
    return true;
}

sn_command sn_stream_command(sn_arena *arena) {
    sn_command command = sn_command_of(arena, &about, "FILE", run_stream);
    SN_PUSH(arena, command.groups, sn_read_group);
    return command;
}
