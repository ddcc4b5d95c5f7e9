/* Runs an operation on a scene, as a recipe step would, where there are no files. */
#pragma once

#include "formats/document.h"
#include "op/options.h"
#include "support/check.h"

static inline bool no_file_to_read(void *self, const char *path, bool required, sn_bytes *out, sn_error *err) {
    (void)self;
    *out = (sn_bytes){NULL, 0};
    return !required || sn_fail(err, SN_ERR_FILE, "%s: no such file", path);
}

static inline bool never_cancelled(void *self, double done, sn_error *err) {
    (void)self, (void)done, (void)err;
    return true;
}

/* `arguments` is a JSON object with ' for ". Returns the edited copy of the scene. */
static inline sn_scene *after_step(const sn_op *op, const sn_scene *scene, const char *arguments) {
    sn_arena *arena = scene->arena;
    sn_error err;
    char *text = SN_COPY(arena, char, arguments, strlen(arguments) + 1);
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    const json_t *values = sn_json_parse(arena, sn_bytes_of_text(text), &err);
    void *options = sn_alloc(arena, 1, op->options_size);
    assert_ok(values && sn_options_bind(arena, (sn_option_group){op->options, op->option_count},
                                        &(sn_arguments){values}, options, &err),
              err);
    sn_step step = {arena, &(sn_host){.read = no_file_to_read, .progress = never_cancelled}, NULL,
                    sn_document_wrap(arena, sn_scene_clone(arena, scene)), sn_json_own(arena, json_object())};
    assert_ok(op->run(&step, options, &err), err);
    return step.document->scene;
}
