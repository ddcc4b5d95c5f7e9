#include "support/rig_steps.h"

#include "base/text.h"
#include "engine/plan.h"
#include "support/check.h"

static bool read_rig(void *self, const char *path, bool required, sn_bytes *out, sn_error *err) {
    (void)path, (void)err;
    *out = required ? sn_bytes_of_text(((const rig_bench *)self)->rig) : (sn_bytes){0};
    return true;
}

static bool go_on(void *self, double done, sn_error *err) {
    (void)self, (void)done, (void)err;
    return true;
}

const json_t *run_rig_step(rig_bench *bench, const char *op, const char *fields) {
    sn_arena *arena = bench->arena;
    bool builds = sn_text_equal(op, "rig build");
    char *text = sn_text_format(arena, "[{'op': '%s'%s%s%s}]", op, builds ? "" : ", 'rig': 'test.rig'",
                                *fields ? ", " : "", fields);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    sn_error err;
    sn_plan plan;
    assert_ok(sn_plan_steps(arena, sn_json_parse(arena, sn_bytes_of_text(text), &err), "", &plan, &err), err);
    sn_host host = {bench, .read = read_rig, .progress = go_on};
    sn_step step = {arena, &host, &bench->notes, sn_document_wrap(arena, bench->scene),
                    sn_json_own(arena, json_object())};
    assert_ok(plan.steps.items[0].op->run(&step, plan.steps.items[0].options, &err), err);
    if (builds) bench->rig = (const char *)step.product.data;
    return step.result;
}

rig_bench bench_with_biped(sn_arena *arena, sn_scene *scene) {
    rig_bench bench = {arena, scene, .notes.arena = arena};
    run_rig_step(&bench, "rig build", "");
    return bench;
}
