#include "setpiece/simulate/setup.h"

#include "base/limits.h"
#include "op/node_choice.h"
#include "op/options.h"
#include "solve/rigid.h"

#include <string.h>

enum { VERSION = 1, FILE_OPTION_COUNT = 17, USUAL_STEPS = 180 };
#define FARTHEST 1e6 /* metres */
#define FASTEST 1000 /* metres a second */
#define USUAL_DENSITY 2400
#define USUAL_FRICTION 0.7
#define USUAL_BOUNCE 0.1
#define USUAL_GRAVITY 9.81

#define OPTION(option, kind, field, ...)                                                                               \
    { .name = (option), .type = SN_OPTION_##kind, .offset = offsetof(OWNER, field), __VA_ARGS__ }
#define WITHIN(low, high) .least = (low), .most = (high)
#define PLACE WITHIN(-FARTHEST, FARTHEST)
#define DENSITIES WITHIN(0.1, 1e6)
#define STRENGTHS WITHIN(0, 1e9)

#define OWNER sn_simulate_options
const sn_option sn_simulate_option_list[SN_SIMULATE_OPTION_COUNT] = {
    OPTION("piece", TEXTS, all.nodes, .unit = "NAME",
           .help = "What moves, with the meshes below it. Otherwise it is what fracture made, or else every mesh that "
                   "has no keys."),
    OPTION("obstacle", TEXTS, obstacles, .unit = "NAME",
           .help = "What is no piece, but is in their way, as every other mesh is."),
    OPTION("skip", TEXTS, ignored, .unit = "NAME", .help = "What takes no part."),
    OPTION("anchor", TEXTS, anchors, .unit = "NAME", .help = "Pieces that stay, and hold up those bonded to them."),
    OPTION("take", TEXT, take, .unit = "NAME",
           .help = "The take to bake into, whose keyed meshes push the pieces. It is made if need be. Otherwise it is "
                   "the first take with keys, or else a new Action_Collapse."),
    OPTION("duration", TIME, duration, .help = "The take's length. Otherwise it ends at rest, or after 20 seconds."),
    OPTION("release", TIME, all.release, .help = "When all the pieces let go."),
    OPTION("strength", NUMBER, all.strength, .unit = "MPa", STRENGTHS,
           .help = "The pull that touching pieces bear. Otherwise it is 1 for what fracture made, and 0 for others."),
    OPTION("density", NUMBER, all.density, .unit = "kg/m3", DENSITIES, .help = "Otherwise 2400, as of concrete."),
    OPTION("friction", NUMBER, all.friction, .unit = "ratio", WITHIN(0, 10), .help = "Otherwise 0.7."),
    OPTION("bounce", NUMBER, all.bounce, .unit = "ratio", WITHIN(0, 1),
           .help = "The share of its speed that a piece comes back with. Otherwise 0.1."),
    OPTION("velocity", NUMBERS, all.velocity, .unit = "X,Y,Z", WITHIN(-FASTEST, FASTEST),
           .help = "That the pieces start with, in metres a second."),
    OPTION("gravity", NUMBER, gravity, .unit = "m/s2", WITHIN(0, 1000), .help = "Otherwise 9.81."),
    OPTION("solid-floor", FLAG, has_ground, .initial = "true", .help = "Stop the pieces at an endless, level floor."),
    OPTION("floor", NUMBER, ground_height, .unit = "metres", PLACE,
           .help = "Its height. Otherwise it is at 0, or under the lowest mesh if that is lower."),
    OPTION("error", NUMBER, error, .unit = "cm", WITHIN(0.1, 1000),
           .help = "How far a piece's shapes may lie from its mesh, if it has no collision of its own. Otherwise "
                   "4% of its diagonal."),
    OPTION("steps", INT, steps, WITHIN(120, 10000),
           .help = "In a second. More are slower and stiffer. Otherwise 180, and more while pieces are fast."),
    OPTION("blast", NUMBERS, blast.at, .unit = "X,Y,Z", PLACE, .help = "Where a blast goes off, in metres with Y up."),
    OPTION("blast-time", TIME, blast.time, .help = "When, if not at the start."),
    OPTION("blast-radius", NUMBER, blast.radius, .unit = "metres", WITHIN(0.001, FARTHEST),
           .help = "It breaks all bonds within this, and pushes twice as far. Otherwise it fits the pieces."),
    OPTION("blast-speed", NUMBER, blast.speed, .unit = "m/s", WITHIN(0, FASTEST),
           .help = "That it gives to a piece at its centre. Otherwise 12."),
    OPTION("setup", FILE, file, .unit = "FILE",
           .help = "A JSON file with any of the above, and with joints, more blasts, and rules for some pieces."),
    SN_SETS_OPTION(sn_simulate_options, sets),
};
#undef OWNER

#define OWNER sn_piece_rule
static const sn_option PIECE_KEYS[] = {
    OPTION("node", TEXTS, nodes, .required = true),
    OPTION("whole", FLAG, is_whole, .initial = "false"),
    OPTION("density", NUMBER, density, DENSITIES),
    OPTION("mass", NUMBER, mass, WITHIN(0.001, 1e12)),
    OPTION("friction", NUMBER, friction, WITHIN(0, 10)),
    OPTION("bounce", NUMBER, bounce, WITHIN(0, 1)),
    OPTION("strength", NUMBER, strength, STRENGTHS),
    OPTION("anchored", FLAG, is_anchored, .initial = "true"),
    OPTION("velocity", NUMBERS, velocity, WITHIN(-FASTEST, FASTEST)),
    OPTION("spin", NUMBERS, spin, WITHIN(-10000, 10000)),
    OPTION("hold", TIME, hold, .unit = "TIME"),
    OPTION("release", TIME, release, .unit = "TIME"),
};
#undef OWNER

static const char *const LINKS[] = {
    [SN_RIGID_HINGE] = "hinge", [SN_RIGID_BALL] = "ball", [SN_RIGID_ROPE] = "rope", NULL};

#define OWNER sn_joint_rule
static const sn_option JOINT_KEYS[] = {
    OPTION("type", CHOICE, link, .required = true, .choices = LINKS),
    OPTION("piece", TEXT, piece, .required = true),
    OPTION("to", TEXT, to, .unit = "NAME"),
    OPTION("at", NUMBERS, at, PLACE),
    OPTION("to-at", NUMBERS, to_at, PLACE),
    OPTION("axis", NUMBERS, axis, PLACE),
    OPTION("limits", NUMBERS, limits, WITHIN(-180, 180)),
    OPTION("length", NUMBER, length, WITHIN(0.001, FARTHEST)),
    OPTION("cable", TEXT, cable, .unit = "NAME"),
    OPTION("breaks-at", NUMBER, strength, WITHIN(0, 1e15)),
    OPTION("release", TIME, release, .unit = "TIME"),
};
#undef OWNER

#define OWNER sn_blast_rule
static const sn_option BLAST_KEYS[] = {
    OPTION("at", NUMBERS, at, PLACE),
    OPTION("node", TEXT, node, .unit = "NAME"),
    OPTION("time", TIME, time, .unit = "TIME"),
    OPTION("radius", NUMBER, radius, WITHIN(0, FARTHEST)),
    OPTION("reach", NUMBER, reach, WITHIN(0.001, FARTHEST)),
    OPTION("speed", NUMBER, speed, WITHIN(0, FASTEST)),
    OPTION("direction", NUMBERS, direction, PLACE),
};
#undef OWNER

#define GROUP(keys) ((sn_option_group){keys, SN_COUNT(keys)})

/* Every list of numbers is a vector, but for a hinge's limits. */
static bool check_vectors(sn_option_group group, const void *bound, bool are_flags, sn_error *err) {
    for (const sn_option *option = group.options; option < group.options + group.count; option++) {
        if (option->type != SN_OPTION_NUMBERS) continue;
        const sn_numbers *numbers = (const sn_numbers *)((const char *)bound + option->offset);
        int wanted = strcmp(option->name, "limits") == 0 ? 2 : 3;
        if (numbers->count != 0 && numbers->count != wanted)
            return sn_fail(err, SN_ERR_USAGE, "%s%s%s takes %d numbers, not %d", are_flags ? "--" : "\"", option->name,
                           are_flags ? "" : "\"", wanted, numbers->count);
    }
    return true;
}

static bool bind_object(sn_arena *arena, const json_t *object, sn_option_group group, sn_text_list keys, void *out,
                        sn_error *err) {
    for (int i = 0; i < group.count; i++)
        SN_PUSH(arena, keys, group.options[i].name);
    return sn_json_check_keys(arena, object, keys.items, keys.count, err) &&
           sn_options_bind(arena, group, &(sn_arguments){.values = object}, out, err) &&
           check_vectors(group, out, false, err);
}

static bool add_rule(sn_arena *arena, const json_t *object, sn_sim_setup *setup, sn_error *err) {
    sn_piece_rule rule = {.states_anchored = json_object_get(object, "anchored")};
    if (!bind_object(arena, object, GROUP(PIECE_KEYS), (sn_text_list){0}, &rule, err)) return false;
    if (!isnan(rule.mass) && !isnan(rule.density))
        return sn_fail(err, SN_ERR_INPUT, "give \"mass\" or \"density\", not both");
    SN_PUSH(arena, setup->rules, rule);
    return true;
}

static bool add_joint(sn_arena *arena, const json_t *object, sn_sim_setup *setup, sn_error *err) {
    sn_joint_rule joint = {0};
    if (!bind_object(arena, object, GROUP(JOINT_KEYS), (sn_text_list){0}, &joint, err)) return false;
    if (joint.link != SN_RIGID_ROPE && (joint.to_at.count || joint.cable || !isnan(joint.length)))
        return sn_fail(err, SN_ERR_INPUT, "only a rope has \"to-at\", \"length\" and \"cable\"");
    if (joint.link != SN_RIGID_HINGE && (joint.axis.count || joint.limits.count))
        return sn_fail(err, SN_ERR_INPUT, "only a hinge has \"axis\" and \"limits\"");
    if (joint.link == SN_RIGID_ROPE && !joint.to && !joint.to_at.count)
        return sn_fail(err, SN_ERR_INPUT, "a rope needs \"to\" or \"to-at\" for its other end");
    if (joint.link == SN_RIGID_HINGE && !(sn_v3_length(sn_vector_or(joint.axis, sn_v3(0, 0, 0))) > 0))
        return sn_fail(err, SN_ERR_INPUT, "a hinge needs an \"axis\", such as [0, 1, 0]");
    if (joint.limits.count && (joint.limits.values[0] > 0 || joint.limits.values[1] < 0))
        return sn_fail(err, SN_ERR_INPUT, "\"limits\" count from the start, so 0 must lie between them");
    SN_PUSH(arena, setup->joints, joint);
    return true;
}

static bool add_blast(sn_arena *arena, const json_t *object, sn_sim_setup *setup, sn_error *err) {
    sn_blast_rule blast = {0};
    if (!bind_object(arena, object, GROUP(BLAST_KEYS), (sn_text_list){0}, &blast, err)) return false;
    if (!blast.at.count == !blast.node) return sn_fail(err, SN_ERR_INPUT, "give either \"at\" or \"node\"");
    if (blast.radius == 0 && isnan(blast.reach))
        return sn_fail(err, SN_ERR_INPUT, "with a \"radius\" of 0 it needs a \"reach\"");
    SN_PUSH(arena, setup->blasts, blast);
    return true;
}

static bool read_file(sn_arena *arena, sn_bytes text, sn_sim_setup *setup, sn_simulate_options *saved, sn_error *err) {
    static const struct {
        const char *key, *entry;
        bool (*add)(sn_arena *, const json_t *, sn_sim_setup *, sn_error *);
    } lists[] = {{"rules", "rule", add_rule}, {"joints", "joint", add_joint}, {"blasts", "blast", add_blast}};
    sn_text_list keys = {0};
    SN_PUSH(arena, keys, "version");
    for (int i = 0; i < SN_COUNT(lists); i++)
        SN_PUSH(arena, keys, lists[i].key);
    const json_t *file = sn_json_parse(arena, text, err);
    if (!file || !sn_json_check_version(file, VERSION, err) ||
        !bind_object(arena, file, (sn_option_group){sn_simulate_option_list, FILE_OPTION_COUNT}, keys, saved, err))
        return false;
    for (int i = 0; i < SN_COUNT(lists); i++) {
        const json_t *list = json_object_get(file, lists[i].key);
        if (list && !json_is_array(list)) return sn_fail(err, SN_ERR_INPUT, "\"%s\" must be a list", lists[i].key);
        if (json_array_size(list) > SN_MAX_SIMULATION_RULES)
            return sn_fail(err, SN_ERR_LIMIT, "there may be at most %d %s", SN_MAX_SIMULATION_RULES, lists[i].key);
        for (size_t k = 0; k < json_array_size(list); k++)
            if (!lists[i].add(arena, json_array_get(list, k), setup, err))
                return sn_fail_in(err, "%s %zu", lists[i].entry, k + 1);
    }
    return true;
}

static void lay_under(sn_arena *arena, sn_simulate_options *flags, const sn_simulate_options *saved) {
    for (const sn_option *option = sn_simulate_option_list; option < sn_simulate_option_list + FILE_OPTION_COUNT;
         option++) {
        void *own = (char *)flags + option->offset;
        const void *other = (const char *)saved + option->offset;
        switch (option->type) {
        case SN_OPTION_FLAG: *(bool *)own &= *(const bool *)other; break;
        case SN_OPTION_NUMBER: *(double *)own = sn_stated_or(*(double *)own, *(const double *)other); break;
        case SN_OPTION_INT:
            if (*(int *)own == SN_NONE) *(int *)own = *(const int *)other;
            break;
        case SN_OPTION_NUMBERS:
            if (!((sn_numbers *)own)->count) *(sn_numbers *)own = *(const sn_numbers *)other;
            break;
        case SN_OPTION_TIME:
            if (!((sn_time *)own)->text) *(sn_time *)own = *(const sn_time *)other;
            break;
        case SN_OPTION_TEXTS: {
            sn_text_list *names = own;
            SN_UNSHARE(arena, *names);
            for (int i = 0; i < ((const sn_text_list *)other)->count; i++)
                SN_PUSH(arena, *names, ((const sn_text_list *)other)->items[i]);
            break;
        }
        default:
            if (!*(const char **)own) *(const char **)own = *(const char *const *)other;
        }
    }
}

bool sn_sim_read_setup(sn_step *step, const sn_simulate_options *flags, sn_sim_setup *out, sn_error *err) {
    *out = (sn_sim_setup){*flags};
    sn_simulate_options *general = &out->general, saved = {0};
    sn_blast_rule blast = flags->blast;
    if (!check_vectors(GROUP(sn_simulate_option_list), flags, true, err)) return false;
    if (!blast.at.count && (blast.time.text || !isnan(blast.radius) || !isnan(blast.speed)))
        return sn_fail(err, SN_ERR_USAGE, "say where the blast is, with --blast X,Y,Z");
    if (flags->file) {
        sn_bytes text;
        if (!step->host->read(step->host->self, flags->file, true, &text, err)) return false;
        if (!read_file(step->arena, text, out, &saved, err)) {
            if (err->status == SN_ERR_USAGE) err->status = SN_ERR_INPUT; /* the call was right */
            return sn_fail_in(err, "%s", flags->file);
        }
        lay_under(step->arena, general, &saved);
    }
    blast.reach = NAN;
    if (blast.at.count) SN_PUSH(step->arena, out->blasts, blast);
    general->all.mass = NAN;
    general->all.density = sn_stated_or(general->all.density, USUAL_DENSITY);
    general->all.friction = sn_stated_or(general->all.friction, USUAL_FRICTION);
    general->all.bounce = sn_stated_or(general->all.bounce, USUAL_BOUNCE);
    general->gravity = sn_stated_or(general->gravity, USUAL_GRAVITY);
    if (general->steps == SN_NONE) general->steps = USUAL_STEPS;
    return true;
}
