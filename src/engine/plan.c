#include "engine/plan.h"

#include "base/text.h"
#include "engine/operations.h"
#include "engine/take_files.h"
#include "formats/fbx/fbx.h"

#include <string.h>

static sn_plan empty_plan(void) {
    return (sn_plan){.read = sn_read_defaults(), .write = sn_write_defaults()};
}

static bool add_step(sn_arena *arena, sn_plan *plan, const sn_op *op, const sn_arguments *arguments, sn_error *err) {
    char *options = sn_alloc(arena, 1, op->options_size);
    if (!sn_options_bind(arena, (sn_option_group){op->options, op->option_count}, arguments, options, err))
        return false;
    for (int i = 0; i < op->option_count; i++) {
        sn_text_list paths = sn_option_files(arena, &op->options[i], options);
        for (int p = 0; p < paths.count; p++)
            SN_PUSH(arena, plan->files,
                    (sn_step_file){paths.items[p], plan->steps.count, op->options[i].may_be_folder});
    }
    SN_PUSH(arena, plan->steps, (sn_planned_step){op, options});
    return true;
}

static bool bind_job_options(sn_arena *arena, sn_plan *plan, const sn_arguments *arguments, sn_error *err) {
    return sn_options_bind(arena, sn_read_group, arguments, &plan->read, err) &&
           sn_options_bind(arena, sn_write_group, arguments, &plan->write, err);
}

bool sn_plan_op(sn_arena *arena, const sn_op *op, const sn_arguments *arguments, sn_plan *out, sn_error *err) {
    *out = empty_plan();
    out->product_only = op->product_suffix != NULL;
    return add_step(arena, out, op, arguments, err) && bind_job_options(arena, out, arguments, err);
}

static bool gather_job_options(sn_option_group group, const json_t *step, json_t *gathered, sn_error *err) {
    for (int i = 0; i < group.count; i++) {
        const char *name = group.options[i].name;
        json_t *value = json_object_get(step, name);
        const json_t *earlier = json_object_get(gathered, name);
        if (!value || json_is_null(value)) continue;
        if (earlier && !json_equal(earlier, value))
            return sn_fail(err, SN_ERR_USAGE, "\"%s\" holds for the whole job, and an earlier step gives another value",
                           name);
        json_object_set(gathered, name, value);
    }
    return true;
}

static bool check_product_is_new(const sn_plan *plan, const sn_op *op, sn_error *err) {
    for (int i = 0; op->product_suffix && i < plan->steps.count; i++)
        if (sn_text_equal(plan->steps.items[i].op->product_suffix, op->product_suffix))
            return sn_fail(err, SN_ERR_USAGE, "step %d writes the %s file already", i + 1, op->product_suffix);
    return true;
}

static bool check_place(const sn_plan *plan, const sn_op *op, sn_error *err) {
    if (op->own_input && plan->steps.count > 0) return sn_fail(err, SN_ERR_USAGE, "it must be the first step");
    return !sn_plan_saves_parts(plan) ||
           sn_fail(err, SN_ERR_USAGE, "no step can follow %s", SN_LAST(plan->steps)->op->name);
}

static bool add_json_step(sn_arena *arena, sn_plan *plan, const sn_op *op, const sn_arguments *step, json_t *gathered,
                          sn_error *err) {
    sn_option_groups groups = sn_op_groups(arena, op);
    sn_text_list keys = sn_options_names(arena, &groups);
    SN_PUSH(arena, keys, "op");
    return sn_json_check_keys(arena, step->values, keys.items, keys.count, err) && check_place(plan, op, err) &&
           check_product_is_new(plan, op, err) && add_step(arena, plan, op, step, err) &&
           gather_job_options(sn_read_group, step->values, gathered, err) &&
           gather_job_options(sn_write_group, step->values, gathered, err) &&
           bind_job_options(arena, plan, &(sn_arguments){.values = gathered}, err);
}

bool sn_plan_chosen_steps(sn_arena *arena, const json_t *steps, const sn_op *const *ops, const char *folder,
                          sn_plan *out, sn_error *err) {
    *out = empty_plan();
    json_t *gathered = sn_json_own(arena, json_object());
    for (size_t i = 0; i < json_array_size(steps); i++) {
        sn_arguments step = {.values = json_array_get(steps, i), .folder = folder};
        if (ops[i] && !add_json_step(arena, out, ops[i], &step, gathered, err))
            return sn_fail_in(err, "step %zu (%s)", i + 1, ops[i]->name);
    }
    return true;
}

bool sn_plan_steps(sn_arena *arena, const json_t *steps, const char *folder, sn_plan *out, sn_error *err) {
    if (!json_is_array(steps))
        return sn_fail(err, SN_ERR_USAGE, "\"steps\" must be a list, such as [{\"op\": \"convert\"}]");
    const sn_op **ops = SN_ARRAY(arena, const sn_op *, json_array_size(steps));
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(steps, i), "op"));
        if (!name)
            return sn_fail(err, SN_ERR_USAGE, "step %zu: it must name its operation, as in {\"op\": \"convert\"}",
                           i + 1);
        ops[i] = sn_op_find(arena, name, err);
        if (!ops[i]) return sn_fail_in(err, "step %zu", i + 1);
    }
    return sn_plan_chosen_steps(arena, steps, ops, folder, out, err);
}

static const char *product_extension(const sn_op *op) {
    return strrchr(op->product_suffix, '.');
}

int sn_plan_product_step(const sn_plan *plan, const char *output) {
    for (int i = 0; i < plan->steps.count; i++) {
        const sn_op *op = plan->steps.items[i].op;
        if (op->product_suffix && sn_text_ends_with_folded(output, product_extension(op))) return i;
    }
    return SN_NONE;
}

int sn_plan_first_product(const sn_plan *plan) {
    int step = 0;
    while (step < plan->steps.count && !plan->steps.items[step].op->product_suffix)
        step++;
    return step;
}

/* Products are made for each take alone, when the other steps have settled which takes there are. */
static bool check_products_come_last(const sn_plan *plan, sn_error *err) {
    int first = sn_plan_first_product(plan);
    for (int step = first; step < plan->steps.count; step++)
        if (!plan->steps.items[step].op->product_suffix)
            return sn_fail(err, SN_ERR_USAGE, "with " SN_TAKE_FIELD " in the output, %s must come after %s",
                           plan->steps.items[first].op->name, plan->steps.items[step].op->name);
    return true;
}

bool sn_plan_saves_parts(const sn_plan *plan) {
    return plan->steps.count > 0 && SN_LAST(plan->steps)->op->saves_parts;
}

bool sn_plan_check_output(const sn_plan *plan, const char *output, sn_error *err) {
    if (sn_plan_saves_parts(plan))
        return sn_plan_first_product(plan) == plan->steps.count ||
               sn_fail(err, SN_ERR_USAGE, "%s cannot share a job with %s", SN_LAST(plan->steps)->op->name,
                       plan->steps.items[sn_plan_first_product(plan)].op->name);
    const sn_format *format = NULL;
    if (sn_output_is_per_take(output) && !check_products_come_last(plan, err)) return false;
    if (output && sn_plan_product_step(plan, output) == SN_NONE) {
        if (plan->product_only)
            return sn_fail(err, SN_ERR_USAGE, "%s: the output must end in %s", output,
                           product_extension(plan->steps.items[0].op));
        format = sn_format_for_output(output, err);
        if (!format) return false;
    }
    bool has_fbx_options = plan->write.encoding != SN_ENCODING_KEEP || plan->write.fbx_year != SN_NONE;
    if (has_fbx_options && format != &sn_fbx_format)
        return sn_fail(err, SN_ERR_USAGE, "the options encoding and fbx-version need an output that ends in .fbx");
    return true;
}
