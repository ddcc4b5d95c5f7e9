/* All the measures of a file's takes, and the limits that they are held to. docs/audit.md defines them. */
#pragma once

#include "motion/quality/fault.h"
#include "op/op.h"

#include <stdint.h>

typedef enum sn_check {
    SN_CHECK_SLIDE,
    SN_CHECK_PENETRATION,
    SN_CHECK_POP,
    SN_CHECK_FLIPS,
    SN_CHECK_SEAM,
    SN_MEASURE_COUNT,
    SN_CHECK_SKELETON = SN_MEASURE_COUNT, /* these three compare a file with others */
    SN_CHECK_UNIT,
    SN_CHECK_RATE,
    SN_CHECK_COUNT
} sn_check;

typedef struct sn_check_info {
    const char *name;  /* in flags and JSON */
    const char *title; /* in sentences */
    const char *unit;  /* "mm", or "" for a count */
    double limit;      /* unless the user sets one */
} sn_check_info;

extern const sn_check_info sn_checks[SN_CHECK_COUNT];

enum { SN_PLOT_LENGTH = 48, SN_PLOTTED_COUNT = SN_CHECK_POP + 1 };

typedef struct sn_measure {
    double value;      /* millimetres to a tenth, or a count; NAN where it does not apply */
    const char *joint; /* of the worst place; NULL if the value is 0 or NAN */
    double frame;      /* on the take's own clock */
} sn_measure;

typedef struct sn_take_quality {
    const char *name;
    double first_frame;
    int frame_count;
    bool is_in_place;
    sn_measure measures[SN_MEASURE_COUNT];
    int plot_length;
    uint16_t plots[SN_PLOTTED_COUNT][SN_PLOT_LENGTH]; /* the worst millimetres in each equal part of the take */
} sn_take_quality;

/* An operation's options begin with this, and its list holds SN_QUALITY_OPTIONS. */
typedef struct sn_quality_options {
    double limits[SN_MEASURE_COUNT]; /* NAN where the user set none */
    sn_text_list fail_on, loops;
    double floor;
    const char *map;
} sn_quality_options;

/* clang-format off */
#define SN_QUALITY_LIMIT(key, check, unit_name) .name = (key), .type = SN_OPTION_NUMBER, .unit = (unit_name), \
    .offset = offsetof(sn_quality_options, limits) + (check) * sizeof(double), .most = 1000000
#define SN_QUALITY_OPTIONS \
    {SN_QUALITY_LIMIT("max-slide", SN_CHECK_SLIDE, "mm"), \
     .help = "Fail if a planted foot slides further than this."}, \
    {SN_QUALITY_LIMIT("max-penetration", SN_CHECK_PENETRATION, "mm"), \
     .help = "Fail if a sole sinks further than this under the floor."}, \
    {SN_QUALITY_LIMIT("max-pop", SN_CHECK_POP, "mm"), \
     .help = "Fail if a joint jumps further than this between two frames."}, \
    {SN_QUALITY_LIMIT("max-flips", SN_CHECK_FLIPS, NULL), \
     .help = "Fail if a take's Euler curves flip more often than this."}, \
    {SN_QUALITY_LIMIT("max-seam", SN_CHECK_SEAM, "mm"), \
     .help = "Fail if a loop ends further than this from its first pose."}, \
    {.name = "fail-on", .type = SN_OPTION_TEXTS, .offset = offsetof(sn_quality_options, fail_on), .unit = "CHECK", \
     .help = "Fail if this check flags a take at its usual limit: slide, penetration, pop, flips, seam, in an audit " \
             "also skeleton, unit and rate, or all."}, \
    {.name = "loop", .type = SN_OPTION_TEXTS, .offset = offsetof(sn_quality_options, loops), .unit = "PATTERN", \
     .help = "Takes or files with such a name are meant to loop, in place of those with the word loop or cycle."}, \
    {.name = "floor", .type = SN_OPTION_NUMBER, .offset = offsetof(sn_quality_options, floor), .unit = "metres", \
     .initial = "0", .least = -10000, .most = 10000, .help = "The height of the floor."}, \
    {.name = "map", .type = SN_OPTION_FILE, .offset = offsetof(sn_quality_options, map), .unit = "FILE", \
     .help = "A character file for the skeleton, in place of the one beside each clip."}
/* clang-format on */

typedef struct sn_limits {
    double most[SN_MEASURE_COUNT]; /* a take past one of these is flagged */
    bool gates[SN_CHECK_COUNT];    /* a flag of these checks fails the run */
} sn_limits;

/* The user may name the first `check_count` checks. */
bool sn_limits_of(sn_arena *arena, const sn_quality_options *options, int check_count, sn_limits *out, sn_error *err);

typedef struct sn_clip_quality {
    SN_LIST(sn_take_quality) takes;
    /* Millimetres are divided by this. It is 1 unless the body is a giant's or a mouse's, as it is in a file that is
     * wrong about its unit. */
    double size;
    const char *why_no_body; /* or NULL; without a body the feet are not measured */
} sn_clip_quality;

/* Measures the takes of the step's document that the names choose, or with none those that hold animation. */
bool sn_step_measure(sn_step *step, const sn_quality_options *options, sn_text_list take_names, sn_clip_quality *out,
                     sn_error *err);

static inline bool sn_measure_is_flagged(const sn_take_quality *take, const sn_limits *limits, int check) {
    return take->measures[check].value > limits->most[check];
}

/* "foot slide 84 mm (LeftFoot, frame 31)" */
const char *sn_measure_in_words(sn_arena *arena, const sn_measure *measure, int check);

/* Adds "take", "frames", "in_place", and each measure under its name: {"value", "joint", "frame"} or null. */
void sn_take_quality_to_json(const sn_take_quality *take, json_t *out);

extern const sn_op sn_quality_op;
