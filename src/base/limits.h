/* What sinew refuses. docs/limits.md lists these for users. */
#pragma once

#include <stddef.h>

#define SN_MAX_MEMORY ((size_t)8 << 30)    /* held by one session */
#define SN_MAX_FILE_SIZE ((size_t)2 << 30) /* one file, on disk or with its arrays inflated */
#define SN_MAX_ARRAY_LENGTH (1 << 28)      /* numbers in one array */
#define SN_MAX_RECORD_DEPTH 64             /* nesting of a file's own records */
#define SN_MAX_JSON_DEPTH 256              /* nesting of lists and objects */
#define SN_MAX_JSON_VALUES 20000000        /* in one text */
#define SN_MAX_NODES 1000000               /* in one scene */
#define SN_MAX_NODE_DEPTH 1000             /* parents above one node */
#define SN_MAX_FRAMES 5000000              /* sampled from one take: 11 hours at 120 fps */
#define SN_MAX_LOOSE_PARTS 1000            /* chains, bounces and colliders of one rig */
#define SN_MAX_CUTS 10000                  /* in one cut list */
#define SN_MAX_PLAYBLAST_FRAMES 500000     /* in one video */

#define SN_MAX_SHARDS 10000 /* of one batch */

#define SN_MAX_FRACTURE_PIECES 10000      /* asked for */
#define SN_MAX_FRACTURE_BODIES 20000      /* that are separate to begin with, or that planes make */
#define SN_MAX_FRACTURE_TRIANGLES 2000000 /* in one mesh to break */
#define SN_MAX_FRACTURE_BUMPS 300         /* of noise, across that mesh */

#define SN_MAX_MESH_SHAPES 256         /* collision shapes made for one mesh */
#define SN_MAX_HULL_POINTS 255         /* of one of them */
#define SN_MAX_COLLISION_REACH 1000000 /* metres from the origin */

#define SN_MAX_SIMULATED_PIECES 20000   /* with the obstacles */
#define SN_MAX_SIMULATED_SECONDS 600    /* in one take */
#define SN_MAX_SIMULATED_POSES 20000000 /* frames times the scene's nodes */
#define SN_MAX_SIMULATION_RULES 1000    /* in one set-up; also its joints, and its blasts */

#define SN_MAX_DEFINITIONS_TEXT (16 << 20) /* bytes in a game's file of events */
#define SN_MAX_DEFINITIONS 10000           /* events and kinds of entry */
#define SN_MAX_PARAMS 256                  /* of one of those */

#define SN_MAX_DECLARED_OPTIONS 200  /* of one recipe or script */
#define SN_MAX_FILE_PATTERNS 1000    /* that choose a recipe's files */
#define SN_MAX_SCRIPT_TEXT (4 << 20) /* bytes in a script whose header is looked for */

#define SN_MAX_CLIP_POSES 50000000 /* joints times frames of one compressed clip */
#define SN_MAX_CLIP_NUMBER 1e9     /* its positions and scales */

#define SN_MAX_RIG_TEXT (4 << 20) /* bytes in one rig file */
#define SN_MAX_RIG_NESTING 100    /* of its brackets and blocks */
#define SN_MAX_RIG_CHAIN 2000     /* values that wait for each other while it is built */
#define SN_MAX_RIG_STEPS 5000000  /* of work to build it, loops and calls unrolled */
#define SN_MAX_RIG_NODES 20000    /* joints and controls */
