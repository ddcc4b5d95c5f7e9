#include "animate/ops.h"

#include "animate/channels.h"
#include "animate/desk.h"
#include "animate/moments.h"
#include "animate/order.h"
#include "base/layout.h"
#include "base/text.h"
#include "formats/document.h"
#include "op/node_choice.h"
#include "op/unsaved.h"
#include "scene/sampler.h"

#define WORTHWHILE 1.0 /* degrees by which another order must beat the present one */

enum { TO_BEST = SN_ORDER_COUNT };

static const char *const targets[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx", "best", NULL};

typedef struct options {
    sn_text_list nodes, takes, rigs;
    const char *sets;
    int to;
    bool only_keys;
    sn_when when;
} options;

static const sn_option option_list[] = {
    SN_NODES_OPTION(options, nodes, false, SN_KNOB_NODES_HELP " All by default."),
    SN_SETS_OPTION(options, sets),
    {.name = "to",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(options, to),
     .choices = targets,
     .help = "The new order, whose first letter turns first, as in Maya. best is each node's suggestion."},
    {.name = "keys-only",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, only_keys),
     .help = "Add no keys between the present ones. Their poses stay, but those between them may move."},
    SN_WHEN_OPTIONS(options, when, "Judge the orders by this frame alone.", "Judge the orders by these frames alone."),
    {.name = "take",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, takes),
     .unit = "NAME",
     .help = "Judge the orders by these takes alone."},
    SN_RIG_FILES_OPTION(options, rigs),
};

/* Where one order of one node comes nearest to gimbal lock. */
typedef struct nearest {
    double margin;
    const sn_take *take; /* NULL at rest */
    sn_ticks time;
} nearest;

typedef struct judging {
    const options *o;
    sn_int_list nodes;
    nearest (*worst)[SN_ORDER_COUNT];
} judging;

static void judge(const judging *j, sn_sampler *sampler, const sn_take *take, sn_frames frames) {
    for (int index = 0; index < j->nodes.count; index++) {
        for (int frame = 0; frame < frames.count; frame++) {
            double margins[SN_ORDER_COUNT];
            sn_gimbal_margins(sn_sampler_rotation(sampler, frames.times[frame], j->nodes.items[index]), margins);
            for (int order = 0; order < SN_ORDER_COUNT; order++)
                if (margins[order] < j->worst[index][order].margin)
                    j->worst[index][order] = (nearest){margins[order], take, frames.times[frame]};
        }
    }
}

static bool judge_take(sn_sitting *sitting, void *context, sn_error *err) {
    const judging *j = context;
    const sn_scene *scene = sitting->desk->scene;
    sn_span span;
    sn_frames frames;
    if (!sn_when_span(&j->o->when, sitting->take, scene->rate, false, &span, err) ||
        !sn_span_frames(sitting->scratch, span, sitting->take, scene->rate, 1, &frames, err))
        return false;
    judge(j, sn_sampler_new(sitting->scratch, scene, sitting->take), sitting->take, frames);
    return true;
}

static sn_euler_order suggestion(const nearest *worst, sn_euler_order present) {
    int best = 0;
    for (int order = 1; order < SN_ORDER_COUNT; order++)
        if (worst[order].margin > worst[best].margin) best = order;
    return worst[best].margin > worst[present].margin + WORTHWHILE ? (sn_euler_order)best : present;
}

static json_t *figures_of(const sn_scene *scene, const nearest *worst) {
    json_t *figures = json_object();
    for (int order = 0; order < SN_ORDER_COUNT; order++) {
        const sn_take *take = worst[order].take;
        json_object_set_new(figures, sn_euler_order_names[order],
                            json_pack("{so so so}", "degrees_from_lock",
                                      sn_json_number(round(worst[order].margin * 100) / 100), "take",
                                      sn_json_text(take ? take->name : NULL), "frame",
                                      sn_json_number(take ? sn_shown_frame(scene->rate, worst[order].time) : NAN)));
    }
    return figures;
}

static bool check_call(const sn_step *step, const options *o, sn_error *err) {
    if (o->to == SN_NONE) return true;
    sn_step_warn_if_unsaved(step);
    if (step->output && sn_text_ends_with_folded(step->output, ".bvh") &&
        !(step->document->format && sn_text_equal(step->document->format->extensions[0], ".bvh")))
        return sn_fail(err, SN_ERR_USAGE,
                       "a new BVH file gets orders of its own; convert to BVH first, and then change them");
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    judging j = {o};
    sn_desk desk;
    if (!check_call(step, o, err) || !sn_desk_open(step, o->rigs, &desk, err) ||
        !sn_desk_choose(&desk, o->nodes, o->sets, &j.nodes, err))
        return false;
    sn_scene *scene = desk.scene;
    j.worst = sn_alloc(step->arena, (size_t)j.nodes.count, sizeof *j.worst);
    for (int place = 0; place < j.nodes.count * SN_ORDER_COUNT; place++)
        j.worst[place / SN_ORDER_COUNT][place % SN_ORDER_COUNT].margin = INFINITY;
    if (scene->takes.count == 0 && o->takes.count == 0)
        judge(&j, sn_sampler_new(step->arena, scene, NULL), NULL, (sn_frames){&(sn_ticks){0}, 1});
    else if (!sn_desk_each_take(&desk, o->takes, NULL, judge_take, &j, err))
        return false;

    sn_euler_order *orders = SN_ARRAY_UNSET(step->arena, sn_euler_order, scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++)
        orders[node] = scene->nodes.items[node].transform.order;
    json_t *nodes = json_array();
    json_object_set_new(step->result, "nodes", nodes);
    for (int index = 0; index < j.nodes.count; index++) {
        int node = j.nodes.items[index];
        sn_euler_order was = orders[node], best = suggestion(j.worst[index], was);
        if (o->to != SN_NONE) orders[node] = o->to == TO_BEST ? best : (sn_euler_order)o->to;
        json_array_append_new(nodes, json_pack("{so ss ss ss so}", "name", sn_json_text(desk.labels[node]), "was",
                                               targets[was], "order", targets[orders[node]], "suggested", targets[best],
                                               "orders", figures_of(scene, j.worst[index])));
    }
    if (o->to == SN_NONE) return true;
    if (!sn_scene_change_orders(scene, orders, o->only_keys, err)) return false;
    for (int take = 0; o->only_keys && take < scene->takes.count; take++)
        if (!sn_step_show_rigs(step, o->rigs, &scene->takes.items[take], err)) return false;
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    sn_table table = {.arena = out->arena, .columns = "lllrrrrrr"};
    sn_table_add(&table, "node");
    sn_table_add(&table, "order");
    sn_table_add(&table, "best");
    for (int order = 0; order < SN_ORDER_COUNT; order++)
        sn_table_add(&table, targets[order]);
    const json_t *nodes = json_object_get(result, "nodes");
    for (size_t index = 0; index < json_array_size(nodes); index++) {
        const json_t *node = json_array_get(nodes, index);
        const char *was = sn_result_text(node, "was"), *now = sn_result_text(node, "order");
        sn_table_add(&table, sn_result_text(node, "name"));
        sn_table_add(&table, sn_text_equal(was, now) ? now : sn_text_format(out->arena, "%s to %s", was, now));
        sn_table_add(&table, sn_result_text(node, "suggested"));
        for (int order = 0; order < SN_ORDER_COUNT; order++)
            sn_table_add_number(
                &table,
                sn_result_number(json_object_get(json_object_get(node, "orders"), targets[order]), "degrees_from_lock"),
                0);
    }
    sn_table_write(out, &table, 0);
    sn_buffer_add_text(out, "Each figure is the fewest degrees from gimbal lock; more is better.\n");
}

const sn_op sn_rotation_order_op = {
    .name = "rotation-order",
    .summary = "Suggest or change rotation orders without moving the pose",
    .help =
        "It reports how near each of the six orders comes to gimbal lock, and suggests the one that stays farthest. An "
        "order belongs to the node, so --to rewrites the rest pose and every layer of every take, with a key on each "
        "frame where the node turns.",
    .example = "sinew rotation-order shot.fbx --node '*Arm'\nsinew rotation-order shot.fbx --node @arms --to best -o "
               "shot.fbx",
    .revision = 1,
    .output = SN_OUTPUT_OPTIONAL,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
