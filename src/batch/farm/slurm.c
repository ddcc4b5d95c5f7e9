#include "batch/farm/slurm.h"

#include "base/process.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { JOB_FIELD, TASK_FIELD, STATE_FIELD, REASON_FIELD, FIELD_COUNT };

static const double PATIENCE_SECONDS = 120;

static const char *const final_states[] = {"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
                                           "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};

bool sn_slurm_open(sn_arena *arena, const char *name, sn_slurm *out, sn_error *err) {
    *out = (sn_slurm){sn_find_executable(arena, "sbatch"), sn_find_executable(arena, "squeue"),
                      sn_find_executable(arena, "scancel"), name};
    return (out->sbatch && out->squeue && out->scancel) ||
           sn_fail(err, SN_ERR_FILE, "--executor slurm needs sbatch, squeue and scancel on the PATH");
}

/* Returns what it printed, or NULL. */
static const char *run(sn_arena *arena, const char *const *words, sn_error *err) {
    sn_invocation_result result;
    if (!sn_process_check(arena, &(sn_invocation){words, .timeout = PATIENCE_SECONDS}, &result, err)) return NULL;
    return (const char *)result.output.data;
}

/* "--array=1-16", or "--array=3,7-8" */
static const char *array_option(sn_arena *arena, sn_int_list tasks) {
    sn_buffer option = {.arena = arena};
    for (int first = 0, last = 0; first < tasks.count; first = ++last) {
        while (last + 1 < tasks.count && tasks.items[last + 1] == tasks.items[last] + 1)
            last++;
        sn_buffer_format(&option, "%s%d", first == 0 ? "--array=" : ",", tasks.items[first]);
        if (last > first) sn_buffer_format(&option, "-%d", tasks.items[last]);
    }
    return sn_buffer_text(&option);
}

static const char *output_option(sn_arena *arena, const char *folder) {
    sn_buffer option = {.arena = arena};
    sn_buffer_add_text(&option, "--output=");
    for (; *folder; folder++)
        sn_buffer_repeat(&option, (uint8_t)*folder, *folder == '%' ? 2 : 1);
    sn_buffer_add_text(&option, "/%a.log");
    return sn_buffer_text(&option);
}

const char *sn_slurm_submit(sn_arena *arena, const sn_slurm *slurm, const sn_slurm_array *array, sn_error *err) {
    sn_text_list words = {0};
    SN_PUSH(arena, words, slurm->sbatch);
    for (int i = 0; i < array->options.count; i++) {
        const char *option = array->options.items[i];
        SN_PUSH(arena, words, *option == '-' ? option : sn_text_format(arena, "--%s", option));
    }
    /* Ours come last, and so overrule. A lost task is submitted again by us, with only the clips that it has left. */
    const char *own[] = {"--parsable", "--no-requeue", sn_text_format(arena, "--job-name=%s", slurm->name),
                         array_option(arena, array->tasks), output_option(arena, array->log_folder)};
    for (int i = 0; i < SN_COUNT(own); i++)
        SN_PUSH(arena, words, own[i]);
    for (int i = 0; i < array->script.count; i++)
        SN_PUSH(arena, words, array->script.items[i]);
    SN_PUSH(arena, words, NULL);
    const char *printed = run(arena, words.items, err);
    size_t digits = printed ? strspn(printed, "0123456789") : 0;
    if (printed && digits == 0) sn_error_set(err, SN_ERR_FILE, "sbatch gave no job number");
    return digits > 0 ? sn_text_copy(arena, printed, digits) : NULL;
}

static sn_slurm_task task_of_line(sn_arena *arena, const char *line) {
    const char *fields[FIELD_COUNT];
    for (int i = 0; i < FIELD_COUNT; i++) {
        size_t length = strcspn(line, i == REASON_FIELD ? "\n" : " \n");
        fields[i] = sn_text_copy(arena, line, length);
        line += length + (line[length] == ' ');
    }
    sn_slurm_task task = {fields[JOB_FIELD], (int)strtol(fields[TASK_FIELD], NULL, 10), fields[STATE_FIELD],
                          fields[REASON_FIELD]};
    for (int i = 0; i < SN_COUNT(final_states); i++)
        task.has_ended |= sn_text_equal(task.state, final_states[i]);
    return task;
}

bool sn_slurm_list(sn_arena *arena, const sn_slurm *slurm, sn_slurm_tasks *out, sn_error *err) {
    const char *words[] = {slurm->squeue, "--noheader",           "--array", "--all", "--states=all", "--name",
                           slurm->name,   "--format=%F %K %T %r", NULL};
    const char *line = run(arena, words, err);
    *out = (sn_slurm_tasks){0};
    if (!line) return false;
    for (; *line; line += strspn(line, "\n")) {
        SN_PUSH(arena, *out, task_of_line(arena, line));
        line += strcspn(line, "\n");
    }
    return true;
}

bool sn_slurm_cancel(sn_arena *arena, const sn_slurm *slurm, sn_error *err) {
    return run(arena, (const char *[]){slurm->scancel, "--name", slurm->name, NULL}, err) != NULL;
}
