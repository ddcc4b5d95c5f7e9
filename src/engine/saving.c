#include "engine/saving.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "engine/events_file.h"
#include "engine/operations.h"

static void add_product(sn_arena *arena, const char *path, const sn_product *product, sn_file_list *files) {
    if (product->parts.count == 0) SN_PUSH(arena, *files, (sn_file){path, product->content});
    for (int i = 0; i < product->parts.count; i++) {
        const sn_product_part *part = &product->parts.items[i];
        bool is_whole = sn_text_equal_folded(part->suffix, sn_path_extension(path));
        SN_PUSH(arena, *files,
                (sn_file){is_whole ? path : sn_path_with_suffix(arena, path, part->suffix), part->content});
    }
    if (product->picture.data)
        SN_PUSH(arena, *files, (sn_file){sn_path_with_suffix(arena, path, ".png"), product->picture});
}

/* It shares the output's pictures, and would only repeat its notes. */
static bool add_debug_copy(sn_arena *arena, const sn_job *job, const sn_document *document, sn_file_list *files,
                           sn_error *err) {
    sn_write_options options = job->plan->write;
    options.encoding = SN_ENCODING_ASCII;
    sn_file_list made = {0};
    if (!sn_document_encode(arena, document, sn_path_with_suffix(arena, job->output, SN_DEBUG_COPY_SUFFIX), &options,
                            &(sn_notes){arena}, &made, err))
        return false;
    SN_PUSH(arena, *files, made.items[0]);
    return true;
}

bool sn_job_encode(sn_arena *arena, const sn_job *job, const sn_document *document, const sn_product *products,
                   sn_notes *notes, sn_file_list *files, sn_error *err) {
    const sn_plan *plan = job->plan;
    int product_step = sn_plan_product_step(plan, job->output);
    if (product_step != SN_NONE) {
        add_product(arena, job->output, &products[product_step], files);
        return true;
    }
    if (!sn_document_encode(arena, document, job->output, &plan->write, notes, files, err)) return false;
    sn_events_file_encode(arena, job, document->scene, notes, files);
    if (plan->write.has_debug_copy && !add_debug_copy(arena, job, document, files, err)) return false;
    for (int i = 0; i < plan->steps.count; i++) {
        const char *suffix = plan->steps.items[i].op->product_suffix;
        if (suffix) add_product(arena, sn_path_with_suffix(arena, job->output, suffix), &products[i], files);
    }
    return true;
}

sn_input_index sn_index_inputs(const sn_inputs *inputs) {
    sn_map by_serial = {0};
    sn_file_info info;
    for (int i = inputs->list.count - 1; i >= 0; i--) {
        const sn_stamp *stamp = &inputs->list.items[i].stamp;
        if (stamp->found && sn_file_stat(stamp->path, &info)) sn_map_put(inputs->arena, &by_serial, info.serial, i);
    }
    return (sn_input_index){inputs, by_serial};
}

static const sn_input *input_at(const sn_input_index *known, const char *path) {
    sn_file_info info;
    int index = sn_file_stat(path, &info) ? sn_map_get(&known->by_serial, info.serial) : SN_NONE;
    const sn_input *input = index == SN_NONE ? NULL : &known->inputs->list.items[index];
    return input && sn_file_same(input->stamp.path, path) ? input : NULL;
}

/* A side file's name may come from the input, and a link on its way could lead anywhere. */
static bool check_stays_beside(sn_arena *arena, const char *output, const char *path, sn_error *err) {
    const char *folder = sn_file_destination(arena, sn_path_folder(arena, output));
    const char *destination = sn_file_destination(arena, path);
    if (folder && destination && sn_path_under(folder, destination)) return true;
    return sn_fail(err, SN_ERR_FILE, "%s: a link leads %s outside the output's folder; remove it or save elsewhere",
                   output, path);
}

/* Saving a scene over itself takes its own buffers and pictures along. An events file has rules of its own. */
static bool is_named_by_user(const sn_job *job, const sn_input *input, bool is_side_file) {
    if (is_side_file && input->is_events_file) return true;
    if (!job->may_replace_input) return false;
    return !is_side_file || (input->named_by && sn_file_same(input->named_by, job->output));
}

bool sn_job_protect_inputs(const sn_job *job, const sn_input_index *known, sn_file_list *files, sn_error *err) {
    int kept = 0;
    for (int i = 0; i < files->count; i++) {
        sn_file file = files->items[i];
        const sn_input *input = input_at(known, file.path);
        bool is_side_file = i > 0;
        if (input && is_side_file && input->stamp.hash == sn_hash(file.content)) continue;
        if (input && !is_named_by_user(job, input, is_side_file))
            return sn_fail(err, SN_ERR_FILE, "%s: saving it would overwrite the input %s; choose another output",
                           job->output, input->stamp.path);
        if (is_side_file && !check_stays_beside(known->inputs->arena, job->output, file.path, err)) return false;
        file.can_be_remade = !input;
        files->items[kept++] = file;
    }
    files->count = kept;
    return true;
}
