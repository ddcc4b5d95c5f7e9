/* Joints, controls and sockets. Each has a few bindings of its own, so that a cycle through nodes has a path too. */
#include "rig/language/compiler.h"

#include "base/limits.h"
#include "base/text.h"
#include "rig/kernels.h"

#include <stddef.h>

enum { PARENT, REST, INHERITED, FRAME, WORLD, MOTION, NAME, OWN_BINDING_COUNT };

static const double USUAL_SIZE = 0.1;

struct sn_draft_node {
    const sn_declaration *declaration;
    sn_binding own[OWN_BINDING_COUNT];
    sn_binding *driver; /* or NULL */
    bool drives_offset; /* from where its parent carries it, and not in the world */
    sn_scope *attributes;
};

static sn_rig_node *node_of(const sn_compiler *c, const sn_draft_node *draft) {
    return &c->rig->nodes.items[draft->declaration->index];
}

static sn_place place_of(const sn_draft_node *draft, const char *field) {
    const sn_expression *given = sn_field(draft->declaration, field);
    return given ? given->place : draft->declaration->statement->place;
}

static sn_value own(sn_compiler *c, sn_draft_node *draft, int which) {
    return sn_force(c, &draft->own[which]);
}

static sn_value driver_of(sn_compiler *c, const sn_draft_node *draft) {
    return sn_convert(c, draft->driver->place, sn_force(c, draft->driver), SN_VALUE_MATRIX);
}

static sn_value make_parent(sn_compiler *c, sn_binding *binding) {
    const sn_draft_node *draft = binding->subject;
    sn_value parent = sn_field_value(c, draft->declaration, "parent");
    return parent.type == SN_VALUE_NONE ? parent : sn_convert(c, place_of(draft, "parent"), parent, SN_VALUE_NODE);
}

static sn_value make_name(sn_compiler *c, sn_binding *binding) {
    const sn_declaration *declaration = ((const sn_draft_node *)binding->subject)->declaration;
    return (sn_value){SN_VALUE_TEXT, .text = sn_field_text(c, declaration, "name", declaration->label)};
}

static sn_value fixed_matrix(sn_compiler *c, sn_place place, sn_value value) {
    return sn_convert(c, place, sn_at_rest(c, place, value), SN_VALUE_MATRIX);
}

static sn_value make_rest(sn_compiler *c, sn_binding *binding) {
    sn_draft_node *draft = binding->subject;
    const sn_declaration *declaration = draft->declaration;
    const char *role = sn_field_text(c, declaration, "role", NULL);
    for (int i = 0; i < c->source->fittings.count; i++)
        if (sn_text_equal(c->source->fittings.items[i].role, role))
            return sn_constant(c, SN_VALUE_MATRIX, &c->source->fittings.items[i].rest);
    sn_value at = sn_field_value(c, declaration, "at"), offset = sn_field_value(c, declaration, "offset");
    if (at.type == SN_VALUE_NONE && offset.type == SN_VALUE_NONE && draft->driver && !draft->drives_offset)
        return sn_at_rest(c, binding->place, driver_of(c, draft));
    if (at.type == SN_VALUE_NONE) at = own(c, draft, PARENT);
    sn_affine identity = sn_affine_identity();
    at = at.type == SN_VALUE_NONE ? sn_constant(c, SN_VALUE_MATRIX, &identity)
                                  : fixed_matrix(c, place_of(draft, "at"), at);
    if (offset.type == SN_VALUE_NONE) return at;
    return SN_APPLY(c, binding->place, "*", at, fixed_matrix(c, place_of(draft, "offset"), offset));
}

/* Where the node is when something carries it from its rest place. The offset is folded to a constant. */
static sn_value carried_by(sn_compiler *c, sn_place place, sn_value carrier, sn_draft_node *draft) {
    sn_value to_carrier = SN_APPLY(c, place, "inverse", fixed_matrix(c, place, carrier));
    sn_value offset = SN_APPLY(c, place, "*", to_carrier, own(c, draft, REST));
    return SN_APPLY(c, place, "*", sn_convert(c, place, carrier, SN_VALUE_MATRIX), offset);
}

static sn_value make_inherited(sn_compiler *c, sn_binding *binding) {
    sn_draft_node *draft = binding->subject;
    sn_value parent = own(c, draft, PARENT);
    if (!sn_field(draft->declaration, "spaces"))
        return parent.type == SN_VALUE_NONE ? own(c, draft, REST) : carried_by(c, binding->place, parent, draft);
    sn_place place = place_of(draft, "spaces");
    sn_bindings spaces = sn_known_list(c, place, sn_field_value(c, draft->declaration, "spaces"));
    sn_value chosen = sn_node_member(c, place, draft, "space"), result = SN_FAILED;
    for (int i = 0; i < spaces.count && !c->has_failed; i++) {
        sn_value carried = carried_by(c, place, sn_force(c, spaces.items[i]), draft);
        result = i == 0 ? carried
                        : SN_APPLY(c, place, "if", SN_APPLY(c, place, "==", chosen, sn_constant_number(c, i)), carried,
                                   result);
    }
    return result;
}

static sn_value make_frame(sn_compiler *c, sn_binding *binding) {
    sn_draft_node *draft = binding->subject;
    if (!draft->driver) return own(c, draft, INHERITED);
    sn_value driver = driver_of(c, draft);
    return draft->drives_offset ? SN_APPLY(c, binding->place, "*", own(c, draft, INHERITED), driver) : driver;
}

static sn_value make_world(sn_compiler *c, sn_binding *binding) {
    sn_draft_node *draft = binding->subject;
    sn_value frame = own(c, draft, FRAME), world = {SN_VALUE_MATRIX, false, sn_add_slots(c, SN_SLOTS_OF(sn_affine))};
    sn_rig_node *node = node_of(c, draft);
    node->frame = frame.slot;
    node->world = world.slot;
    sn_emitted emitted =
        sn_instruction_for(sn_copy_kernel(c, SN_VALUE_MATRIX), world.slot, SN_SLOTS_OF(sn_affine), &frame, 1);
    emitted.is_node = true;
    if (node->kind != SN_RIG_JOINT) {
        emitted.instruction.run = sn_run_control;
        emitted.instruction.in[1] = node->input;
        emitted.in_sizes[1] = SN_SLOTS_OF(sn_control_input);
    }
    sn_emit(c, emitted, false);
    return world;
}

static sn_value make_motion(sn_compiler *c, sn_binding *binding) {
    sn_draft_node *draft = binding->subject;
    sn_value from_rest = SN_APPLY(c, binding->place, "inverse", own(c, draft, REST));
    return SN_APPLY(c, binding->place, "*", own(c, draft, WORLD), from_rest);
}

/* By the enum above. Only two have labels: the others would lengthen a cycle's path and tell nothing. */
static const struct {
    const char *member, *label;
    sn_value (*make)(sn_compiler *c, sn_binding *binding);
} OWN[OWN_BINDING_COUNT] = {
    {"parent", NULL, make_parent}, {"rest", ".rest", make_rest}, {"inherited", NULL, make_inherited},
    {"frame", NULL, make_frame},   {"world", "", make_world},    {"motion", NULL, make_motion},
    {"name", NULL, make_name}};

static const char *const CHANNELS[] = {"translate", "rotate", "scale", NULL}; /* as the lock bits */
static const char ANGLES[] = "angles";
static const char *const WORLD_MEMBERS[] = {"position", "rotation", "x_axis", "y_axis", "z_axis", "x", "y", "z"};

static sn_text_list member_names(sn_arena *arena) {
    sn_text_list names = {0};
    for (int i = 0; i < OWN_BINDING_COUNT; i++)
        SN_PUSH(arena, names, OWN[i].member);
    for (int i = 0; CHANNELS[i]; i++)
        SN_PUSH(arena, names, CHANNELS[i]);
    SN_PUSH(arena, names, ANGLES);
    for (int i = 0; i < SN_COUNT(WORLD_MEMBERS); i++)
        SN_PUSH(arena, names, WORLD_MEMBERS[i]);
    return names;
}

bool sn_is_node_member(sn_compiler *c, const char *name) {
    sn_text_list names = member_names(c->scratch);
    for (int i = 0; i < names.count; i++)
        if (sn_text_equal(names.items[i], name)) return true;
    return false;
}

sn_value sn_node_input(sn_compiler *c, sn_draft_node *draft, const char *name) {
    static const struct {
        sn_value_type type;
        size_t offset;
    } channels[] = {{SN_VALUE_VECTOR, offsetof(sn_trs, position)},
                    {SN_VALUE_ROTATION, offsetof(sn_trs, rotation)},
                    {SN_VALUE_VECTOR, offsetof(sn_trs, scale)}};
    const sn_rig_node *node = node_of(c, draft);
    for (int i = 0; CHANNELS[i] && node->kind != SN_RIG_JOINT; i++)
        if (sn_text_equal(CHANNELS[i], name))
            return (sn_value){channels[i].type, false, node->input + (int)(channels[i].offset / sizeof(double))};
    if (node->kind != SN_RIG_JOINT && sn_text_equal(name, ANGLES))
        return (sn_value){SN_VALUE_VECTOR, false,
                          node->input + (int)(offsetof(sn_control_input, angles) / sizeof(double))};
    const sn_binding *attribute = sn_scope_own(draft->attributes, name);
    return attribute ? attribute->value : (sn_value){SN_VALUE_NONE};
}

sn_value sn_node_member(sn_compiler *c, sn_place place, sn_draft_node *draft, const char *name) {
    for (int i = 0; i < OWN_BINDING_COUNT; i++)
        if (sn_text_equal(OWN[i].member, name)) return own(c, draft, i);
    sn_value input = sn_node_input(c, draft, name);
    /* A pinned control's channels are known only once it is placed. */
    if (input.type == SN_VALUE_VECTOR || input.type == SN_VALUE_ROTATION) own(c, draft, WORLD);
    if (input.type == SN_VALUE_VECTOR && sn_text_equal(name, ANGLES))
        ((sn_control_input *)(c->slots.items + node_of(c, draft)->input))->counts_turns = true;
    if (input.type != SN_VALUE_NONE) return input;
    const char *of_world = sn_text_format(c->scratch, ".%s", name);
    if (sn_is_overload(c, of_world)) return SN_APPLY(c, place, of_world, own(c, draft, WORLD));
    if (sn_is_node_member(c, name))
        return sn_refuse(c, place, "%s is a joint, and only controls have .%s", draft->declaration->label, name);
    sn_text_list names = member_names(c->scratch);
    for (int i = 0; i < draft->attributes->bindings.count; i++)
        SN_PUSH(c->scratch, names, draft->attributes->bindings.items[i]->name);
    return sn_refuse(c, place, "%s has no \"%s\"%s", draft->declaration->label, name,
                     sn_text_suggestion(c->scratch, name, names.items, names.count));
}

int sn_node_index(const sn_draft_node *draft) {
    return draft->declaration->index;
}

const char *sn_node_name(sn_compiler *c, sn_draft_node *draft) {
    return sn_known_text(c, place_of(draft, "name"), own(c, draft, NAME));
}

sn_value sn_node_world(sn_compiler *c, sn_draft_node *draft) {
    return own(c, draft, WORLD);
}

sn_value sn_node_rest(sn_compiler *c, sn_draft_node *draft) {
    return own(c, draft, REST);
}

sn_scope *sn_node_attributes(sn_draft_node *draft) {
    return draft->attributes;
}

void sn_drive_node(sn_compiler *c, const sn_assignment *drive) {
    const sn_expression *target = drive->statement->target;
    sn_value subject =
        sn_convert(c, target->subject->place, sn_evaluate(c, target->subject, drive->scope), SN_VALUE_NODE);
    if (subject.type != SN_VALUE_NODE) return;
    sn_draft_node *draft = subject.node;
    const char *label = draft->declaration->label;
    bool is_offset = sn_text_equal(target->text, "offset");
    if (!is_offset && !sn_text_equal(target->text, "world"))
        sn_refuse(c, target->place, "outside a take, only a node's .world or .offset can be set");
    if (draft->driver)
        sn_refuse(c, target->place, "%s is driven already, in line %d", label, draft->driver->place.line);
    if (draft->own[FRAME].state != SN_WAITING)
        sn_refuse(c, target->place, "a for or if has used %s before it is driven; use %s.rest there", label, label);
    draft->driver = sn_bind_expression(c, NULL, drive->statement->value, drive->scope);
    draft->drives_offset = is_offset;
}

static sn_value make_node(sn_compiler *c, sn_declaration *declaration) {
    const sn_statement *statement = declaration->statement;
    if (c->rig->nodes.count == SN_MAX_RIG_NODES)
        return sn_refuse(c, statement->place, "a rig may have %d nodes", SN_MAX_RIG_NODES);
    sn_draft_node *draft = declaration->subject = SN_NEW(c->scratch, sn_draft_node);
    draft->declaration = declaration;
    draft->attributes = sn_scope_new(c, NULL);
    if (statement->value) draft->driver = sn_bind_expression(c, NULL, statement->value, declaration->scope);
    for (int i = 0; i < OWN_BINDING_COUNT; i++) {
        const char *label = OWN[i].label ? sn_text_format(c->scratch, "%s%s", declaration->label, OWN[i].label) : NULL;
        draft->own[i] = (sn_binding){
            NULL, label, .scope = declaration->scope, .make = OWN[i].make, .subject = draft, .place = statement->place};
    }
    sn_rig_kind kind = declaration->kind == &sn_joint_kind    ? SN_RIG_JOINT
                       : declaration->kind == &sn_socket_kind ? SN_RIG_SOCKET
                                                              : SN_RIG_CONTROL;
    sn_rig_node node = {.kind = kind, .input = SN_NONE, .match = SN_NONE, .walk = {SN_NONE, SN_NONE, SN_NONE, SN_NONE}};
    if (kind != SN_RIG_JOINT) {
        node.input = sn_add_slots(c, SN_SLOTS_OF(sn_control_input));
        ((sn_control_input *)(c->slots.items + node.input))->channels = sn_trs_identity();
    }
    declaration->index = c->rig->nodes.count;
    SN_PUSH(c->arena, c->rig->nodes, node);
    return (sn_value){SN_VALUE_NODE, .node = draft};
}

static const char *space_name(sn_compiler *c, sn_place place, sn_binding *space) {
    if (space->expression && space->expression->kind == SN_EXPRESSION_NAME &&
        sn_text_equal(space->expression->text, "world"))
        return "world";
    sn_value value = sn_force(c, space);
    if (value.type == SN_VALUE_NODE) return sn_node_name(c, value.node);
    sn_refuse(c, place, "a space that is not a node or world needs a name in space_names");
    return "";
}

static void declare_spaces(sn_compiler *c, sn_declaration *declaration) {
    sn_draft_node *draft = declaration->subject;
    if (!sn_field(declaration, "spaces")) return;
    sn_place place = place_of(draft, "spaces");
    sn_bindings spaces = sn_known_list(c, place, sn_field_value(c, declaration, "spaces"));
    bool has_names = sn_field(declaration, "space_names") != NULL;
    sn_bindings names = has_names ? sn_known_list(c, place, sn_field_value(c, declaration, "space_names")) : spaces;
    if (spaces.count == 0 || names.count != spaces.count)
        sn_refuse(c, place, "it needs at least one space, and as many names");
    sn_rig_attribute attribute = {"space", "What it follows.", .most = spaces.count - 1};
    for (int i = 0; i < names.count && !c->has_failed; i++) {
        const char *name =
            has_names ? sn_known_text(c, place, sn_force(c, names.items[i])) : space_name(c, place, names.items[i]);
        SN_PUSH(c->arena, attribute.choices, sn_keep_text(c, name));
    }
    sn_add_attribute(c, place, draft, attribute);
}

static int linked_node(sn_compiler *c, sn_place place, sn_value value) {
    if (value.type != SN_VALUE_NONE) value = sn_convert(c, place, value, SN_VALUE_NODE);
    return value.type == SN_VALUE_NODE ? sn_node_index(value.node) : SN_NONE;
}

static int locks_of(sn_compiler *c, const sn_draft_node *draft) {
    sn_place place = place_of(draft, "lock");
    sn_value given = sn_field_value(c, draft->declaration, "lock");
    if (given.type == SN_VALUE_NONE) return 0;
    if (given.type == SN_VALUE_TEXT) return 1 << sn_known_choice(c, place, given, CHANNELS);
    sn_bindings names = sn_known_list(c, place, given);
    int locks = 0;
    for (int i = 0; i < names.count && sn_spend(c, place, 1); i++)
        locks |= 1 << sn_known_choice(c, place, sn_force(c, names.items[i]), CHANNELS);
    return locks;
}

static sn_vec3 vector_field(sn_compiler *c, const sn_draft_node *draft, const char *field, sn_vec3 fallback) {
    sn_value value = sn_field_value(c, draft->declaration, field);
    if (value.type != SN_VALUE_NONE) value = sn_convert(c, place_of(draft, field), value, SN_VALUE_VECTOR);
    return value.type == SN_VALUE_VECTOR ? *(const sn_vec3 *)(c->slots.items + value.slot) : fallback;
}

static void describe_control(sn_compiler *c, sn_draft_node *draft, sn_rig_node *node) {
    static const char *const shapes[] = {"ring", "box", "sphere", "diamond", "cross", "arrow", "none", NULL};
    static const char *const directions[SN_WALK_COUNT] = {"up", "down", "left", "right"};
    const sn_declaration *declaration = draft->declaration;
    sn_value order = sn_field_value(c, declaration, "order"), shape = sn_field_value(c, declaration, "shape");
    sn_value match = sn_field_value(c, declaration, "match");
    if (order.type != SN_VALUE_NONE)
        node->order = (sn_euler_order)sn_known_choice(c, place_of(draft, "order"), order, sn_euler_order_names);
    node->shape = shapes[shape.type == SN_VALUE_NONE ? 0 : sn_known_choice(c, place_of(draft, "shape"), shape, shapes)];
    node->size = sn_field_number(c, declaration, "size", USUAL_SIZE);
    node->role = sn_field_text(c, declaration, "role", NULL);
    node->locks = locks_of(c, draft);
    node->color = vector_field(c, draft, "color", sn_v3(1, 0.8, 0.1));
    node->axis = vector_field(c, draft, "axis", sn_v3(0, 1, 0));
    if (match.type != SN_VALUE_NONE) node->match = sn_convert(c, place_of(draft, "match"), match, SN_VALUE_MATRIX).slot;
    for (int i = 0; i < SN_WALK_COUNT; i++)
        node->walk[i] = linked_node(c, place_of(draft, directions[i]), sn_field_value(c, declaration, directions[i]));
    if (node->kind == SN_RIG_SOCKET && !node->role)
        sn_refuse(c, place_of(draft, "role"), "a socket needs a role, such as \"left_hand\"");
    sn_control_input *input = (sn_control_input *)(c->slots.items + node->input);
    input->locks = node->locks;
    input->order = node->order;
}

static void complete_node(sn_compiler *c, sn_declaration *declaration) {
    sn_draft_node *draft = declaration->subject;
    sn_place place = declaration->statement->place;
    sn_value world = own(c, draft, WORLD);
    sn_rig_node node = *node_of(c, draft);
    node.name = sn_node_name(c, draft);
    node.parent = linked_node(c, place, own(c, draft, PARENT));
    node.is_driven = draft->driver != NULL;
    if (node.kind != SN_RIG_JOINT) describe_control(c, draft, &node);
    if (c->has_failed) return;
    node.rest = *(const sn_affine *)(c->slots.items + world.slot);
    if (!isfinite(sn_v3_length(node.rest.origin) + sn_affine_determinant(&node.rest)))
        sn_refuse(c, place, "the numbers of %s are too large", node.name);
    if (sn_map_get_text(&c->node_names, node.name) != SN_NONE)
        sn_refuse(c, place, "another node is named %s too; in a loop, give each an index, as in %s[i]", node.name,
                  declaration->label);
    sn_map_put_text(c->scratch, &c->node_names, node.name, declaration->index);
    *node_of(c, draft) = node;
}

static void check_ancestors(sn_compiler *c, sn_declaration *declaration) {
    const sn_rig_node *nodes = c->rig->nodes.items;
    int depth = 0;
    for (int above = nodes[declaration->index].parent; above != SN_NONE && !c->has_failed;
         above = nodes[above].parent) {
        if (above == declaration->index)
            sn_refuse(c, place_of(declaration->subject, "parent"), "%s lies under itself", nodes[above].name);
        if (++depth >= SN_MAX_NODE_DEPTH)
            sn_refuse(c, place_of(declaration->subject, "parent"), "it has more than %d parents above it",
                      SN_MAX_NODE_DEPTH - 1);
    }
}

#define CONTROL_FIELDS                                                                                                 \
    "parent", "at", "offset", "name", "spaces", "space_names", "match", "order", "lock", "shape", "size", "color",     \
        "axis", "up", "down", "left", "right"
static const char *const joint_fields[] = {"parent", "at", "offset", "name", NULL},
                         *const control_fields[] = {CONTROL_FIELDS, NULL},
                         *const socket_fields[] = {"role", CONTROL_FIELDS, NULL};

const sn_declaration_kind sn_joint_kind = {"joint", joint_fields, SN_VALUE_OPTIONAL,
                                           false,   make_node,    {NULL, complete_node, check_ancestors}};
const sn_declaration_kind sn_control_kind = {
    "control", control_fields, SN_VALUE_OPTIONAL, false, make_node, {declare_spaces, complete_node, check_ancestors}};
const sn_declaration_kind sn_socket_kind = {"socket", socket_fields, SN_VALUE_OPTIONAL,
                                            false,    make_node,     {declare_spaces, complete_node, check_ancestors}};
