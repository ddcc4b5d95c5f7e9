#include "cli/command.h"

#include "base/clock.h"
#include "base/desktop.h"
#include "base/file.h"
#include "base/path.h"
#include "base/terminal.h"
#include "cli/console.h"
#include "server/server.h"

typedef struct ui_options {
    int port;
    bool opens_browser;
} ui_options;

static const sn_option options[] = {
    {.name = "port",
     .type = SN_OPTION_INT,
     .offset = offsetof(ui_options, port),
     .initial = "0",
     .least = 0,
     .most = 65535,
     .help = "The port to listen on; 0 takes a free one."},
    {.name = "browser",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(ui_options, opens_browser),
     .initial = "true",
     .help = "Open the address, besides printing it."},
};

static const sn_op about = {
    .name = "ui",
    .summary = "Work on a project in the browser",
    .help =
        "Serves the page until Ctrl-C, to this computer alone. The first line of output is its address. The page "
        "reaches the files in the folder PROJECT and below. Without that, it takes the folder of the " SN_PROJECT_FILE
        " that lies here or above, or else the working folder.",
    .example = "sinew ui\n"
               "sinew ui game/animation --port 8000 --no-browser",
    .options = options,
    .option_count = SN_COUNT(options),
};

static bool enter_project(sn_arena *arena, const char *folder, sn_error *err) {
    sn_project project;
    if (!folder && !sn_project_find(arena, "", &project, err)) return false;
    if (!folder) folder = *project.folder ? project.folder : ".";
    return sn_enter_folder(arena, folder, err);
}

static bool serve(sn_arena *arena, const ui_options *given, sn_error *err) {
    static const double LOOK_EVERY_SECONDS = 0.02;
    sn_server *server = sn_server_start(arena, given->port, err);
    if (!server) return false;
    const char *address = sn_server_address(arena, server);
    sn_buffer line = {.arena = arena};
    sn_buffer_format(&line, "%s\n", address);
    if (!sn_print_text(&line, err)) return false;
    sn_error cause;
    if (given->opens_browser && !sn_open_in_browser(arena, address, &cause))
        sn_say(arena, "sinew: %s; open that address yourself", cause.message);
    sn_say(arena, "serving %s; Ctrl-C stops it", server->folder);
    while (!sn_interrupted()) {
        sn_server_tend(server);
        sn_clock_sleep(LOOK_EVERY_SECONDS);
    }
    return true;
}

static bool run_ui(const sn_call *call, sn_error *err) {
    ui_options given;
    if (!sn_call_bind(call, &given, err) || !enter_project(call->arena, call->operand, err)) return false;
    sn_catch_interrupts();
    sn_arena *arena = sn_arena_child(call->arena);
    bool has_served = serve(arena, &given, err);
    sn_arena_free(arena);
    return has_served;
}

sn_command sn_ui_command(sn_arena *arena) {
    sn_command command = sn_command_of(arena, &about, "PROJECT", run_ui);
    command.operand_optional = true;
    return command;
}
