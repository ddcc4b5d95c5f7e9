#include "cli/farm_flags.h"

#include "base/process.h"
#include "base/text.h"

/* A shard gets these from the dispatcher, or has no use for them. */
static const char *const kept_flags[] = {"executor", "shards", "retries", "slurm-option", "version-control",
                                         "jobs",     "force",  "json",    "dry-run",      "watch"};

static bool is_kept(const char *name) {
    for (int i = 0; i < SN_COUNT(kept_flags); i++)
        if (sn_text_equal(name, kept_flags[i])) return true;
    return false;
}

static sn_text_list shard_words(const sn_call *call) {
    sn_arena *arena = call->arena;
    sn_text_list words = {0};
    SN_PUSH(arena, words, sn_own_executable(arena));
    SN_PUSH(arena, words, call->command->about->name);
    SN_PUSH(arena, words, *call->operand == '-' ? sn_text_format(arena, "./%s", call->operand) : call->operand);
    const char *name;
    json_t *given;
    json_object_foreach ((json_t *)call->arguments.values, name, given) {
        size_t count = json_is_array(given) ? json_array_size(given) : 1;
        for (size_t i = 0; i < count && !is_kept(name); i++) {
            const char *value = json_string_value(json_is_array(given) ? json_array_get(given, i) : given);
            SN_PUSH(arena, words, sn_text_format(arena, "--%s=%s", name, value));
        }
    }
    return words;
}

sn_command sn_with_farm_flags(sn_arena *arena, sn_command command) {
    SN_PUSH(arena, command.groups, sn_vcs_options);
    SN_PUSH(arena, command.groups, sn_farm_options);
    return command;
}

bool sn_call_farm_settings(const sn_call *call, bool watches, sn_batch_settings *settings, sn_error *err) {
    if (!sn_vcs_settings_read(call->arena, &call->arguments, &settings->vcs, err) ||
        !sn_farm_settings_read(call->arena, &call->arguments, &settings->farm, err))
        return false;
    if (!settings->farm.uses_slurm) return true;
    settings->farm.shard_words = shard_words(call);
    return !watches || sn_fail(err, SN_ERR_USAGE, "give --watch or --executor slurm, not both");
}
