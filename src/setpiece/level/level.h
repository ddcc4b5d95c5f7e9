/* A level as its text files describe it, with every instance laid out. docs/levels.md gives the files' forms. */
#pragma once

#include "base/map.h"
#include "setpiece/level/definitions.h"
#include "setpiece/level/pack.h"

#define SN_LEVEL_SUFFIX ".level.json"
#define SN_SETPIECE_SUFFIX ".setpiece.json"
#define SN_TIMELINE_SUFFIX ".timeline.json"
#define SN_USUAL_BLEND_SECONDS 0.25

enum { SN_LEVEL_FILE_VERSION = 1 };

typedef struct sn_level_param {
    const json_t *value; /* NULL if it is faulty */
    int scope;           /* the node from which a path in it is looked for */
    int target;          /* the node that it names, or SN_NONE */
} sn_level_param;

/* A placed set piece, a trigger, a timeline's instance, or an entry. What it holds follows it. */
typedef struct sn_level_node {
    sn_rt_thing thing;
    const char *path;   /* the ids from the level down, parted by slashes */
    const char *holder; /* the file that lists it */
    const char *file;   /* that it is an instance of, or NULL */
    int parent, end;    /* `end` is the first node that it does not hold */
    int row;            /* its index among the things of its kind, as in the runtime */
    const json_t *stated;
    const json_t *content; /* of that file, if it is one of text and could be read */
    sn_affine local, world;
    double speed, rate;   /* against its parent, and against the world */
    sn_ticks start, stop; /* on its parent's clock; a timeline's `stop` is that of its first pass */
    unsigned flags;       /* the runtime's */
    int power_level;      /* of a set piece */
    sn_ticks duration;    /* of a timeline, on its own clock */
    sn_int_list links;    /* the set pieces that a trigger starts */

    sn_rt_entry_kind kind;
    const sn_definition *definition; /* NULL for an animation, and for an entry that is faulty */
    const char *clip_event;          /* the name of an event that an animation's clip brings along, or NULL */
    sn_level_param *params;          /* one for each of the definition's */
    int rides, bone;                 /* an animation's node and its joint; or SN_NONE */
    int pack;                        /* of an animation; or SN_NONE */
    sn_ticks blend;
    SN_LIST(sn_rt_stage_data) stages; /* whose clips are the pack's */
} sn_level_node;

typedef struct sn_level_problem {
    bool is_error;
    const char *path, *file, *text; /* the first is "" for the level itself */
} sn_level_problem;

typedef struct sn_level {
    sn_step *step;
    const char *path;
    const json_t *content;
    sn_definitions definitions;
    sn_packing packing;
    int debris_pool;
    SN_LIST(sn_level_node) nodes;
    sn_map by_path;
    int counts[SN_RT_ENTRY + 1];
    SN_LIST(sn_pack) packs;
    SN_LIST(sn_level_problem) problems;
    int error_count;
} sn_level;

/* Reads and checks all of it. It fails only if the level's own file cannot be used, past a limit, or when cancelled;
 * any other fault is among its problems. Its packs are fit for building if it `compresses`. */
bool sn_level_read(sn_step *step, const char *path, bool compresses, sn_level *out, sn_error *err);

/* Fails with the first error, as a check does, after putting all the problems into the step's result. */
bool sn_level_require_sound(const sn_level *level, sn_error *err);
void sn_describe_level_problems(const json_t *result, sn_buffer *out);

/* "setpiece", "trigger", "timeline", "animation", "event", or the name of an entry's definition. */
const char *sn_level_kind_name(const sn_level_node *node);

/* The runtime's data, aligned for it. The level must be sound, and have been read with `compresses`. */
bool sn_level_build(const sn_level *level, sn_bytes *out, sn_error *err);

/* Zeroed, and aligned for the runtime. */
void *sn_runtime_memory(sn_arena *arena, size_t size);
