/* The compiler's insides.
 *
 * Statements are first expanded into bindings, with loops and parts unrolled. A binding is evaluated when it is first
 * needed, so order does not matter, and one that is needed while it is being evaluated lies on a cycle. Evaluating
 * emits instructions and runs each at once: that folds constants, and leaves every value's rest state in the slots.
 *
 * The first error is kept. After it every function gives SN_VALUE_FAILED, so callers need check only to stop loops. */
#pragma once

#include "base/map.h"
#include "rig/compile.h"
#include "rig/language/syntax.h"

#define SN_SLOTS_OF(type) ((int)(sizeof(type) / sizeof(double)))

typedef struct sn_compiler sn_compiler;
typedef struct sn_scope sn_scope;
typedef struct sn_binding sn_binding;
typedef struct sn_draft_node sn_draft_node;
typedef struct sn_draft_mesh sn_draft_mesh;
typedef SN_LIST(sn_binding *) sn_bindings;

typedef enum sn_value_type {
    SN_VALUE_FAILED,
    /* These six lie in the slots, and can change from frame to frame. */
    SN_VALUE_NUMBER,
    SN_VALUE_VECTOR,
    SN_VALUE_ROTATION,
    SN_VALUE_MATRIX,
    SN_VALUE_CURVE,
    SN_VALUE_SURFACE,
    SN_VALUE_NODE,
    SN_VALUE_TEXT,
    SN_VALUE_LIST,
    SN_VALUE_FAMILY, /* a name with indices; it serves as a list too */
    SN_VALUE_INSTANCE,
    SN_VALUE_FUNCTION, /* or a part */
    SN_VALUE_NONE,
} sn_value_type;

typedef struct sn_spline {
    int size; /* slots */
    sn_bindings points;
    const double *weights; /* or NULL */
    int lengths;           /* the slot of its table, once there is one */
} sn_spline;

typedef struct sn_value {
    sn_value_type type;
    bool is_constant;
    int slot;
    union {
        const char *text;
        const sn_bindings *list;
        sn_scope *scope;
        sn_draft_node *node;
        sn_spline *spline;
    };
} sn_value;

#define SN_FAILED ((sn_value){SN_VALUE_FAILED})

struct sn_binding {
    const char *name;
    const char *label; /* for a cycle's path and a node's name; NULL for an argument or an item */
    enum { SN_WAITING, SN_EVALUATING, SN_EVALUATED } state;
    sn_value value;
    const sn_expression *expression;
    sn_scope *scope;
    const sn_statement *definition;                        /* of a function or a part */
    sn_value (*make)(sn_compiler *c, sn_binding *binding); /* in place of the expression */
    void *subject;                                         /* for `make` */
    sn_place place;
};

struct sn_scope {
    sn_scope *parent;
    sn_scope *home;         /* where indexed names go: a loop's belong to the file or part around it */
    const char *prefix;     /* of the names of what is declared here */
    const sn_place *caller; /* in the user's file, for errors inside a stock file */
    sn_bindings bindings;
    sn_map by_name;
    bool is_listed; /* a family that has been used whole */
    struct sn_draft_take *take;
};

typedef struct sn_declaration {
    const struct sn_declaration_kind *kind;
    const sn_statement *statement;
    sn_scope *scope;
    const char *label;
    int index;     /* in the rig's list of its kind */
    void *subject; /* the kind's own */
} sn_declaration;

/* When declarations are completed, after all are expanded. */
typedef enum sn_phase { SN_PHASE_ATTRIBUTES, SN_PHASE_NODES, SN_PHASE_LAST, SN_PHASE_COUNT } sn_phase;

typedef struct sn_declaration_kind {
    const char *word;
    const char *const *fields; /* ends with NULL */
    enum { SN_VALUE_FORBIDDEN, SN_VALUE_OPTIONAL, SN_VALUE_REQUIRED } takes_value;
    bool takes_body;
    /* Gives the declared name its value. NULL if it declares none. */
    sn_value (*make)(sn_compiler *c, sn_declaration *declaration);
    void (*complete[SN_PHASE_COUNT])(sn_compiler *c, sn_declaration *declaration);
} sn_declaration_kind;

/* A statement that sets a member. It waits until all nodes and attributes are known. */
typedef struct sn_assignment {
    const sn_statement *statement;
    sn_scope *scope;
} sn_assignment;

typedef SN_LIST(sn_assignment) sn_assignments;

/* An instruction with the sizes that slicing needs. */
typedef struct sn_emitted {
    sn_instruction instruction;
    int out_size, in_sizes[SN_MAX_OPERANDS];
    bool is_node; /* it writes a node's world matrix */
} sn_emitted;

typedef SN_LIST(sn_emitted) sn_code;

typedef struct sn_draft_take {
    sn_place place;
    sn_assignments keys;
    sn_code stores; /* from the keys' values into the inputs */
} sn_draft_take;

struct sn_compiler {
    sn_arena *arena, *scratch; /* the rig's, and all else */
    const sn_rig_source *source;
    sn_rig *rig;
    SN_LIST(double) slots;
    sn_code code;
    SN_LIST(sn_declaration *) declarations;
    SN_LIST(sn_draft_take *) takes;
    SN_LIST(sn_draft_mesh *) meshes;
    sn_assignments drives;
    sn_bindings chain; /* being evaluated */
    sn_map used_files, first_overloads, node_names, mesh_names;
    int *next_overloads;
    sn_scope *root, *current;
    int depth, steps;
    bool has_failed;
    sn_error *err;
};

/* errors.c */
sn_value sn_refuse(sn_compiler *c, sn_place place, const char *format, ...) SN_PRINTF(3);
sn_value sn_refuse_cycle(sn_compiler *c, const sn_binding *binding);
const char *sn_value_type_name(sn_value_type type); /* "number" and so on */
bool sn_spend(sn_compiler *c, sn_place place, int steps);
bool sn_descend(sn_compiler *c, sn_place place); /* if it succeeds, the caller lowers `depth` again */

/* emit.c */
int sn_add_slots(sn_compiler *c, int count);
sn_value sn_constant(sn_compiler *c, sn_value_type type, const void *numbers);
sn_value sn_constant_number(sn_compiler *c, double number);
int sn_value_size(sn_value value);
sn_emitted sn_instruction_for(sn_kernel *run, int out, int out_size, const sn_value *operands, int count);
void sn_emit(sn_compiler *c, sn_emitted emitted, bool is_constant);
bool sn_is_overload(const sn_compiler *c, const char *name);
sn_value sn_apply(sn_compiler *c, sn_place place, const char *name, const sn_value *operands, int count);
#define SN_APPLY(c, place, name, ...)                                                                                  \
    sn_apply(c, place, name, (const sn_value[]){__VA_ARGS__}, SN_COUNT(((const sn_value[]){__VA_ARGS__})))
sn_kernel *sn_copy_kernel(const sn_compiler *c, sn_value_type type);
/* A node or a matrix serves as a position or a rotation, and either of those as a matrix. */
sn_value sn_convert(sn_compiler *c, sn_place place, sn_value value, sn_value_type type);
sn_value sn_at_rest(sn_compiler *c, sn_place place, sn_value value);
/* These need a value that is known when the rig is built. On failure they give 0, "" or an empty list. */
double sn_known_number(sn_compiler *c, sn_place place, sn_value value);
int sn_known_whole(sn_compiler *c, sn_place place, sn_value value);
const char *sn_known_text(sn_compiler *c, sn_place place, sn_value value);
sn_bindings sn_known_list(sn_compiler *c, sn_place place, sn_value value);

/* scopes.c */
sn_scope *sn_scope_new(sn_compiler *c, sn_scope *parent);
sn_binding *sn_scope_own(const sn_scope *scope, const char *name);
sn_binding *sn_scope_find(const sn_scope *scope, const char *name);
sn_binding *sn_scope_find_function(const sn_scope *scope, const char *name);
void sn_scope_add(sn_compiler *c, sn_scope *scope, sn_binding *binding);
const char *sn_scope_suggestion(sn_compiler *c, const sn_scope *scope, const char *name, bool with_parents);
sn_binding *sn_bind_expression(sn_compiler *c, const char *name, const sn_expression *expression, sn_scope *scope);
sn_binding *sn_bind_value(sn_compiler *c, const char *name, sn_place place, sn_value value);
sn_binding *sn_bind_alias(sn_compiler *c, const char *name, sn_binding *other);
sn_value sn_force(sn_compiler *c, sn_binding *binding);
sn_value sn_list_value(sn_compiler *c, sn_bindings items);

/* evaluate.c */
sn_value sn_evaluate(sn_compiler *c, const sn_expression *expression, sn_scope *scope);
const char *sn_index_key(sn_compiler *c, sn_place place, sn_value index);

/* calls.c */
sn_value sn_call(sn_compiler *c, const sn_expression *call, sn_scope *scope);
/* The scope in which a function's or part's body runs. */
sn_scope *sn_bind_arguments(sn_compiler *c, const sn_binding *callee, const sn_expression *call, sn_scope *scope);

/* build_functions.c and splines.c: what works on lists, and so exists only while the rig is built. */
typedef struct sn_build_function {
    const char *name;
    const char *parameters[SN_MAX_OPERANDS]; /* ends with NULL */
    int required;
    sn_value (*run)(sn_compiler *c, sn_place place, const sn_value *arguments); /* one left out is none */
} sn_build_function;

const sn_build_function *sn_find_build_function(const char *name, int argument_count);
void sn_list_build_functions(sn_arena *arena, sn_text_list *names);
sn_value sn_make_curve(sn_compiler *c, sn_place place, const sn_value *arguments);
sn_value sn_make_bezier(sn_compiler *c, sn_place place, const sn_value *arguments);
sn_value sn_make_surface(sn_compiler *c, sn_place place, const sn_value *arguments);
sn_value sn_reshape(sn_compiler *c, sn_place place, const sn_value *arguments);
sn_value sn_curve_length(sn_compiler *c, sn_place place, const sn_value *arguments);
sn_value sn_curve_along(sn_compiler *c, sn_place place, const sn_value *arguments);

/* expand.c */
void sn_expand(sn_compiler *c, const sn_block *block, sn_scope *scope);
bool sn_parse_file(sn_compiler *c, sn_rig_file file, sn_bytes text, sn_block *out);

/* declarations.c */
const sn_declaration_kind *sn_find_declaration_kind(sn_compiler *c, const sn_statement *statement);
const sn_expression *sn_field(const sn_declaration *declaration, const char *name);           /* or NULL */
sn_value sn_field_value(sn_compiler *c, const sn_declaration *declaration, const char *name); /* none if not given */
double sn_field_number(sn_compiler *c, const sn_declaration *declaration, const char *name, double fallback);
const char *sn_field_text(sn_compiler *c, const sn_declaration *declaration, const char *name, const char *fallback);
/* One of `choices`, which ends with NULL, as its index. */
int sn_known_choice(sn_compiler *c, sn_place place, sn_value value, const char *const *choices);
/* A node, or lists of them to any depth. */
void sn_gather_nodes(sn_compiler *c, sn_place place, sn_value value, sn_int_list *nodes);
const char *sn_keep_text(sn_compiler *c, const char *text); /* in the rig's arena; NULL stays NULL */

sn_value sn_make_nothing(sn_compiler *c, sn_declaration *declaration); /* for a kind whose name has no value */

/* nodes.c, attributes.c, takes.c, meshes.c */
extern const sn_declaration_kind sn_joint_kind, sn_control_kind, sn_socket_kind, sn_attribute_kind, sn_take_kind,
    sn_mesh_kind;
void sn_finish_meshes(sn_compiler *c);
int sn_node_index(const sn_draft_node *draft);
const char *sn_node_name(sn_compiler *c, sn_draft_node *draft);
sn_value sn_node_member(sn_compiler *c, sn_place place, sn_draft_node *draft, const char *name);
sn_value sn_node_world(sn_compiler *c, sn_draft_node *draft);
sn_value sn_node_rest(sn_compiler *c, sn_draft_node *draft);
sn_scope *sn_node_attributes(sn_draft_node *draft);
bool sn_is_node_member(sn_compiler *c, const char *name);
sn_value sn_node_input(sn_compiler *c, sn_draft_node *draft, const char *name); /* a channel or attribute, or none */
void sn_drive_node(sn_compiler *c, const sn_assignment *drive);
sn_value sn_add_attribute(sn_compiler *c, sn_place place, sn_draft_node *draft, sn_rig_attribute attribute);

/* link.c: cuts the code into the rig's programs, and packs the slots that they use. */
void sn_link(sn_compiler *c);
