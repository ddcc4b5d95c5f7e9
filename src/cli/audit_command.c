#include "cli/command.h"

#include "base/clock.h"
#include "base/terminal.h"
#include "base/text.h"
#include "batch/audit/report.h"
#include "cli/console.h"
#include "cli/progress.h"
#include "cli/versioning.h"
#include "engine/operations.h"

typedef struct audit_options {
    sn_quality_options quality;
    sn_text_list outputs, only, skip;
    const char *reference;
    int sort, top, jobs;
    bool json;
} audit_options;

static const char *const sort_choices[SN_MEASURE_COUNT + 1] = {[SN_CHECK_SLIDE] = "slide",
                                                               [SN_CHECK_PENETRATION] = "penetration",
                                                               [SN_CHECK_POP] = "pop",
                                                               [SN_CHECK_FLIPS] = "flips",
                                                               [SN_CHECK_SEAM] = "seam"};

static const sn_option options[] = {
    {.name = "output",
     .type = SN_OPTION_FILES,
     .offset = offsetof(audit_options, outputs),
     .help = "A report to write: .html, .csv, .json or .txt."},
    {.name = "reference",
     .type = SN_OPTION_FILE,
     .offset = offsetof(audit_options, reference),
     .unit = "FILE",
     .help = "Compare skeletons, units and frame rates with this file's, and not with the majority's."},
    {.name = "only",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(audit_options, only),
     .unit = "PATTERN",
     .help = "Only the files with such a name or path."},
    {.name = "skip",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(audit_options, skip),
     .unit = "PATTERN",
     .help = "Leave out the files with such a name or path."},
    SN_QUALITY_OPTIONS,
    {.name = "sort",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(audit_options, sort),
     .choices = sort_choices,
     .help = "Rank by this measure alone."},
    {.name = "top",
     .type = SN_OPTION_INT,
     .offset = offsetof(audit_options, top),
     .initial = "20",
     .most = 10000000,
     .help = "Flagged takes to print. Reports hold them all."},
    {.name = "jobs",
     .type = SN_OPTION_INT,
     .offset = offsetof(audit_options, jobs),
     .least = 1,
     .most = 1024,
     .help = "Clips to work on at once, in place of one for each core."},
    {.name = "json",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(audit_options, json),
     .help = "Print the whole report as JSON."},
};

static const sn_op about = {
    .name = "audit",
    .summary = "Rank a library's takes by their faults, as text, JSON, CSV or a page with plots",
    .help = "Reads every FBX, glTF and BVH file under the folder, and changes none. It measures foot slide, ground "
            "penetration, pops, Euler flips and loop seams, and finds the files whose skeleton, unit or frame rate "
            "differs from the others'.\n"
            "The exit status is 1 if a file cannot be read, or if a take is past a limit that you set or is flagged by "
            "a check named with --fail-on. The reports are written even then.",
    .example = "sinew audit clips -o audit.html -o audit.csv\n"
               "sinew audit clips --reference hero.fbx --max-slide 30 --fail-on skeleton --fail-on rate",
    .options = options,
    .option_count = SN_COUNT(options),
};

static bool write_reports(sn_arena *arena, const sn_audit *audit, const audit_options *given, sn_vcs *vcs,
                          sn_error *err) {
    sn_file_list files = {0};
    for (int i = 0; i < given->outputs.count; i++)
        SN_PUSH(arena, files, sn_audit_file(arena, audit, given->outputs.items[i]));
    if (files.count > 0 && !sn_vcs_write(vcs, files.items, files.count, err)) return false;
    for (int i = 0; i < files.count; i++)
        sn_say(arena, "wrote %s", files.items[i].path);
    sn_say_vcs_notes(vcs, false);
    return true;
}

static bool conclude(sn_arena *arena, const sn_audit *audit, double seconds, sn_error *err) {
    sn_buffer tally = {.arena = arena};
    sn_buffer_format(&tally, "%d file%s: %d of %d takes flagged", audit->files.count,
                     audit->files.count == 1 ? "" : "s", audit->flagged_rows, audit->rows.count);
    if (audit->failing_rows > 0) sn_buffer_format(&tally, ", %d failed", audit->failing_rows);
    if (audit->unreadable_files > 0) sn_buffer_format(&tally, ", %d unreadable", audit->unreadable_files);
    sn_buffer_format(&tally, " (%s)", sn_duration_in_words(seconds).text);
    if (audit->failing_rows > 0 || audit->unreadable_files > 0)
        return sn_fail(err, SN_ERR_INPUT, "%s", sn_buffer_text(&tally));
    sn_say(arena, "%s", sn_buffer_text(&tally));
    return true;
}

static bool run_audit(const sn_call *call, sn_error *err) {
    sn_arena *arena = call->arena;
    audit_options given;
    sn_read_options read = sn_read_defaults();
    if (!sn_call_bind(call, &given, err) || !sn_options_bind(arena, sn_read_group, &call->arguments, &read, err))
        return false;
    for (int i = 0; i < given.outputs.count; i++)
        if (!sn_audit_check_output(given.outputs.items[i], err)) return false;
    sn_vcs vcs;
    if (!sn_call_vcs(call, given.outputs.count > 0 ? given.outputs.items[0] : NULL, &vcs, err)) return false;

    sn_progress_display display = {.is_live = sn_terminal_is_live()};
    sn_audit_settings settings = {given.quality,   read,       given.only, given.skip,
                                  given.reference, given.sort, given.jobs, sn_progress_watcher(&display)};
    sn_audit audit;
    double started = sn_clock_seconds();
    sn_catch_interrupts();
    bool done = sn_audit_run(arena, call->operand, &settings, &audit, err);
    sn_progress_clear(&display);
    if (!done) return false;

    sn_buffer text = {.arena = arena};
    if (given.json)
        sn_audit_to_json(&audit, &text);
    else
        sn_audit_to_text(&audit, given.top, &text);
    return write_reports(arena, &audit, &given, &vcs, err) && sn_print_text(&text, err) &&
           conclude(arena, &audit, sn_clock_seconds() - started, err);
}

sn_command sn_audit_command(sn_arena *arena) {
    sn_command command = sn_command_of(arena, &about, "FOLDER", run_audit);
    SN_PUSH(arena, command.groups, sn_read_group);
    SN_PUSH(arena, command.groups, sn_vcs_options);
    return command;
}
