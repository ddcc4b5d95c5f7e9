/* The CPU time of evaluating rigs, and of the tools on the mannequin's biped, without reading or writing a file.
 * rig_speed [RIG..] times those rig files or stock rigs instead. */
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "engine/operations.h"
#include "engine/plan.h"
#include "rig/compile.h"
#include "rig/state.h"
#include "rig/stock.h"
#include "samples/samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 7, FRAMES = 1000, FPS = 30 };

static const double BIPED_MICROSECONDS = 20, PROP_MICROSECONDS = 200, TOOL_MILLISECONDS = 50;

static void require(bool holds, const sn_error *err) {
    if (holds) return;
    fprintf(stderr, "rig_speed: %s\n", err->message);
    exit(1);
}

static double seconds_now(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool report(const char *name, double figure, const char *unit, double most) {
    printf("  %-28s %7.1f %s%s\n", name, figure, unit, figure < most ? "" : "  MISSED");
    return figure < most;
}

/* Every control is off its rest and every switch half on, which leaves the evaluator no short cut. */
static bool time_evaluation(sn_arena *arena, const char *name, sn_bytes text, double most) {
    sn_error err;
    const sn_rig *rig = sn_rig_compile(arena, &(sn_rig_source){text}, &err);
    require(rig, &err);
    sn_rig_state state = sn_rig_state_new(arena, rig);
    for (int i = 0; i < rig->nodes.count; i++) {
        if (rig->nodes.items[i].kind == SN_RIG_JOINT) continue;
        sn_rig_channels(&state, i)->position = sn_v3_scale(sn_v3(sin(i), cos(i), sin(2 * i)), 0.01);
        sn_rig_set_angles(&state, i, sn_v3(7, -5, 3));
    }
    for (int i = 0; i < rig->attributes.count; i++)
        if (rig->attributes.items[i].matches[1].count > 0) sn_rig_set_attribute(&state, i, 0.5);
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds_now();
        for (int frame = 0; frame < FRAMES; frame++) {
            sn_rig_set_time(&state, (double)frame / FPS, (double)FRAMES / FPS);
            sn_rig_evaluate(&state);
        }
        best = fmin(best, seconds_now() - start);
    }
    return report(sn_text_format(arena, "%s, %d nodes", name, rig->nodes.count), best / FRAMES * 1e6,
                  "microseconds a frame", most);
}

/* The only files that the operations ask for. */
typedef struct files {
    const sn_document *mannequin;
    sn_bytes rig;
} files;

static const sn_document *open_mannequin(void *self, const char *path, sn_error *err) {
    (void)path, (void)err;
    return ((const files *)self)->mannequin;
}

static bool read_rig(void *self, const char *path, bool required, sn_bytes *out, sn_error *err) {
    (void)path, (void)err;
    *out = required ? ((const files *)self)->rig : (sn_bytes){0};
    return true;
}

static bool go_on(void *self, double done, sn_error *err) {
    (void)self, (void)done, (void)err;
    return true;
}

static sn_step run_step(sn_arena *arena, const sn_host *host, const sn_document *input, const char *step_text) {
    sn_error err;
    sn_plan plan;
    require(sn_plan_steps(arena, sn_json_parse(arena, sn_bytes_of_text(sn_text_format(arena, "[%s]", step_text)), &err),
                          "", &plan, &err),
            &err);
    sn_step step = {arena, host, NULL, sn_document_clone(arena, input), sn_json_own(arena, json_object())};
    require(plan.steps.items[0].op->run(&step, plan.steps.items[0].options, &err), &err);
    return step;
}

static bool time_tool(sn_arena *arena, const sn_host *host, const sn_document *input, const char *name,
                      const char *step) {
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        sn_arena *scratch = sn_arena_child(arena);
        double start = seconds_now();
        run_step(scratch, host, input, step);
        best = fmin(best, seconds_now() - start);
        sn_arena_free(scratch);
    }
    return report(name, best * 1000, "ms", TOOL_MILLISECONDS);
}

static bool time_stock(sn_arena *arena) {
    static const char *const props[] = {"parachute", "wingsuit", "grapple"};
    static const char apply[] = "{\"op\": \"rig apply\", \"rig\": \"hero.rig\"}";
    files given = {sn_document_wrap(arena, sample_mannequin(arena))};
    sn_host host = {&given, open_mannequin, read_rig, go_on};
    given.rig = run_step(arena, &host, given.mannequin, "{\"op\": \"rig build\"}").product;
    bool holds = time_evaluation(arena, "biped", given.rig, BIPED_MICROSECONDS);
    for (int i = 0; i < SN_COUNT(props); i++)
        holds &= time_evaluation(arena, props[i], sn_stock_find(props[i])->text, PROP_MICROSECONDS);

    printf("Tools on %d frames of the biped, compiling it included\n", FRAMES);
    const sn_document *walk = sn_document_wrap(arena, sample_actor(arena, SAMPLE_WALK, FPS, FRAMES).scene);
    const sn_document *clip = run_step(arena, &host, walk, "{\"op\": \"retarget\", \"to\": \"hero.fbx\"}").document;
    const sn_document *controls = run_step(arena, &host, clip, apply).document;
    holds &= time_tool(arena, &host, clip, "rig apply", apply);
    holds &= time_tool(arena, &host, controls, "rig match, all limbs to IK",
                       "{\"op\": \"rig match\", \"rig\": \"hero.rig\", \"to\": \"ik\"}");
    holds &= time_tool(
        arena, &host, controls, "rig space, nine controls",
        "{\"op\": \"rig space\", \"rig\": \"hero.rig\", \"control\": \"followers\", \"to\": \"driver_root\"}");
    return time_tool(arena, &host, controls, "rig bake", "{\"op\": \"rig bake\", \"rig\": \"hero.rig\"}") && holds;
}

int main(int argc, char **argv) {
    sn_arena *arena = sn_arena_root(SN_MAX_MEMORY);
    printf("CPU time of rigs; the best of %d\n", ROUNDS);
    bool holds = argc > 1 || time_stock(arena);
    for (int i = 1; i < argc; i++) {
        const sn_stock_file *stock = sn_stock_find(argv[i]);
        sn_bytes text = stock ? stock->text : (sn_bytes){0};
        sn_error err;
        require(stock || sn_file_read(arena, argv[i], &text, &err), &err);
        time_evaluation(arena, argv[i], text, INFINITY);
    }
    sn_arena_free(arena);
    return !holds;
}
