#include "batch/farm/settings.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"

#include <string.h>

enum { DEFAULT_SHARDS = 16, DEFAULT_RETRIES = 2, MOST_RETRIES = 100 };

typedef enum executor { EXECUTOR_LOCAL, EXECUTOR_SLURM } executor;

typedef struct farm_options {
    const char *shard, *assignment;
    int executor;
    sn_slurm_settings slurm;
} farm_options;

static const char *const executor_names[] = {[EXECUTOR_LOCAL] = "local", [EXECUTOR_SLURM] = "slurm", NULL};

static const sn_option options[] = {
    {.name = "shard",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(farm_options, shard),
     .unit = "I/N",
     .help = "Build only the I-th of N shares of the clips, counted from 1, for a render farm."},
    {.name = "executor",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(farm_options, executor),
     .choices = executor_names,
     .initial = "local",
     .help = "Build on this machine, or as a Slurm job array."},
    {.name = "shards",
     .type = SN_OPTION_INT,
     .offset = offsetof(farm_options, slurm.shards),
     .least = 1,
     .most = SN_MAX_SHARDS,
     .help = "The tasks of that array, in place of the project's number or 16."},
    {.name = "retries",
     .type = SN_OPTION_INT,
     .offset = offsetof(farm_options, slurm.retries),
     .most = MOST_RETRIES,
     .help = "How often a lost shard is submitted again, in place of the project's number or 2."},
    {.name = "slurm-option",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(farm_options, slurm.options),
     .unit = "NAME=VALUE",
     .help = "An option for sbatch, such as partition=render."},
    {.name = "assignment",
     .type = SN_OPTION_FILE,
     .offset = offsetof(farm_options, assignment),
     .help = "The shard's clips, as --executor slurm hands them to it."},
};

const sn_option_group sn_farm_options = {options, SN_COUNT(options)};

static const char *const project_keys[] = {"shards", "retries", "options"};

static const sn_option project_options[] = {
    {.name = "shards",
     .type = SN_OPTION_INT,
     .offset = offsetof(sn_slurm_settings, shards),
     .least = 1,
     .most = SN_MAX_SHARDS},
    {.name = "retries", .type = SN_OPTION_INT, .offset = offsetof(sn_slurm_settings, retries), .most = MOST_RETRIES},
    {.name = "options", .type = SN_OPTION_TEXTS, .offset = offsetof(sn_slurm_settings, options)},
};

static bool parse_shard(const char *text, sn_shard *out, sn_error *err) {
    int64_t number = 0, count = 0;
    const char *end = strchr(text, 0), *slash = sn_parse_int64(text, end, &number);
    if (!slash || *slash != '/' || sn_parse_int64(slash + 1, end, &count) != end || number < 1 || number > count ||
        count > SN_MAX_SHARDS)
        return sn_fail(err, SN_ERR_USAGE, "--shard takes I/N, with I from 1 to N and N up to %d, not \"%s\"",
                       SN_MAX_SHARDS, text);
    out->number = (int)number;
    out->count = (int)count;
    return true;
}

bool sn_farm_settings_read(sn_arena *arena, const sn_arguments *flags, sn_farm_settings *out, sn_error *err) {
    farm_options given;
    if (!sn_options_bind(arena, sn_farm_options, flags, &given, err)) return false;
    *out = (sn_farm_settings){{.assignment = given.assignment}, given.executor == EXECUTOR_SLURM, given.slurm};
    if (out->uses_slurm && given.shard)
        return sn_fail(err, SN_ERR_USAGE, "--executor slurm makes the shards itself; --shards says how many");
    if (!out->uses_slurm &&
        (given.slurm.shards != SN_NONE || given.slurm.retries != SN_NONE || given.slurm.options.count))
        return sn_fail(err, SN_ERR_USAGE, "--shards, --retries and --slurm-option need --executor slurm");
    if (given.assignment && !given.shard) return sn_fail(err, SN_ERR_USAGE, "--assignment needs --shard");
    return !given.shard || parse_shard(given.shard, &out->shard, err);
}

static int first_given(int flag, int project, int otherwise) {
    if (flag != SN_NONE) return flag;
    return project != SN_NONE ? project : otherwise;
}

bool sn_slurm_settings_complete(sn_arena *arena, const json_t *section, sn_slurm_settings *settings, sn_error *err) {
    sn_slurm_settings project = {SN_NONE, SN_NONE};
    if (section && (!sn_json_check_keys(arena, section, project_keys, SN_COUNT(project_keys), err) ||
                    !sn_options_bind(arena, (sn_option_group){project_options, SN_COUNT(project_options)},
                                     &(sn_arguments){section}, &project, err)))
        return sn_fail_in(err, "\"slurm\"");
    for (int i = 0; i < settings->options.count; i++) /* sbatch lets the later ones overrule */
        SN_PUSH(arena, project.options, settings->options.items[i]);
    *settings = (sn_slurm_settings){first_given(settings->shards, project.shards, DEFAULT_SHARDS),
                                    first_given(settings->retries, project.retries, DEFAULT_RETRIES), project.options};
    return true;
}
