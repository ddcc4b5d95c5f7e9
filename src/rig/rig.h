/* A compiled rig: its nodes and attributes, and flat programs over one array of numbers, the slots.
 * It works in metres with Y up, never changes, and may be shared between threads. rig/state.h runs it. */
#pragma once

#include "base/list.h"
#include "math/euler.h"
#include "scene/mesh.h"

enum { SN_MAX_OPERANDS = 5 };

typedef struct sn_instruction sn_instruction;
typedef void sn_kernel(const sn_instruction *at, double *slots);

struct sn_instruction {
    sn_kernel *run;
    int out, in[SN_MAX_OPERANDS]; /* the first slot of each */
};

typedef SN_LIST(sn_instruction) sn_program;

typedef enum sn_rig_kind {
    SN_RIG_JOINT,
    SN_RIG_CONTROL,
    SN_RIG_SOCKET, /* a control that follows a character's joint once the rig is attached */
} sn_rig_kind;

enum { SN_LOCK_TRANSLATE = 1, SN_LOCK_ROTATE = 2, SN_LOCK_SCALE = 4 };

typedef enum sn_walk { SN_WALK_UP, SN_WALK_DOWN, SN_WALK_LEFT, SN_WALK_RIGHT, SN_WALK_COUNT } sn_walk;

/* What a control reads, as it lies in the slots. */
typedef struct sn_control_input {
    sn_trs channels; /* within its frame; the identity at rest */
    sn_vec3 angles;  /* the same rotation as the animator keyed it, with its whole turns */
    double order, locks, is_pinned;
    double counts_turns; /* the rig reads `angles` */
    sn_affine pin;       /* the world matrix for which the channels are worked out, if it is pinned */
} sn_control_input;

typedef struct sn_rig_node {
    const char *name;
    sn_rig_kind kind;
    int parent;     /* or SN_NONE; it may come later in the list */
    sn_affine rest; /* its world matrix with every input at its default */
    int world;      /* slot */
    bool is_driven; /* by an expression; otherwise it, or a control's frame, only rides on its parent */
    /* For controls and sockets. */
    int frame, input, match; /* slots; `match` may be SN_NONE */
    sn_euler_order order;
    int locks;
    const char *shape, *role; /* a socket's role is one of a character file */
    double size;
    sn_vec3 color, axis;     /* a ring lies about its axis, and an arrow along it */
    int walk[SN_WALK_COUNT]; /* nodes, or SN_NONE */
} sn_rig_node;

typedef struct sn_rig_attribute {
    const char *name, *help, *group; /* the last two may be NULL */
    int node, slot;
    double initial, least, most; /* the bounds may be infinite */
    sn_text_list choices;        /* if it has any, its value is an index */
    /* The controls that take their `match` when it is switched to 0 and to 1. If it has none, switching it holds its
     * own control still. */
    sn_int_list matches[2];
} sn_rig_attribute;

/* A blend shape's weight. */
typedef struct sn_rig_morph {
    const char *name;
    int slot;
} sn_rig_morph;

typedef struct sn_rig_parameter {
    const char *name, *help;
    const char *text;          /* its value if it is text, and otherwise NULL */
    double value, least, most; /* the bounds may be infinite */
} sn_rig_parameter;

typedef struct sn_rig_set {
    const char *name;
    sn_int_list nodes;
} sn_rig_set;

/* Bound in the rest pose. */
typedef struct sn_rig_mesh {
    const char *name;
    const sn_mesh *mesh;
    SN_LIST(const sn_material *) materials;
    sn_int_list joints; /* the node for each joint that its influences name */
} sn_rig_mesh;

typedef struct sn_rig_take {
    const char *name;
    double seconds;
    sn_program program; /* sets inputs from the time */
} sn_rig_take;

typedef struct sn_rig {
    SN_LIST(sn_rig_node) nodes;
    SN_LIST(sn_rig_attribute) attributes;
    SN_LIST(sn_rig_morph) morphs;
    SN_LIST(sn_rig_parameter) parameters;
    SN_LIST(sn_rig_set) sets;
    SN_LIST(sn_rig_take) takes;
    SN_LIST(sn_rig_mesh) meshes;
    sn_program program;    /* from the inputs to every node's world matrix */
    sn_program matching;   /* from the nodes' world matrices to each control's `match` */
    SN_LIST(double) slots; /* at rest */
    int time, duration;    /* slots */
} sn_rig;
