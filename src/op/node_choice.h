/* The one way in which operations choose nodes: by name, by `#12`, by a pattern with * and ?, or by a selection set.
 *
 * A set is `@arms`, or just `arms` if no node has that name; `@hero:arms` is its part in one namespace. */
#pragma once

#include "op/op.h"
#include "scene/scene.h"

enum { SN_SETS_FILE_VERSION = 1 };

/* The entry for `--node` in a list of options. The field is an sn_text_list. */
#define SN_NODES_OPTION(options_type, field, is_required, words)                                                       \
    {                                                                                                                  \
        .name = "node", .type = SN_OPTION_TEXTS, .offset = offsetof(options_type, field), .required = (is_required),   \
        .unit = "NAME", .help = (words)                                                                                \
    }

/* The entry for `--sets` in a list of options. The field is a const char *. */
#define SN_SETS_OPTION(options_type, field)                                                                            \
    {                                                                                                                  \
        .name = "sets", .type = SN_OPTION_FILE, .offset = offsetof(options_type, field), .unit = "FILE",               \
        .help = "A file of selection sets that names may refer to, besides the scene's own."                           \
    }

/* The nodes that any of the names fits, in the file's order; with no names, none. A node's own name is never read as a
 * pattern or a set. Fails if a name fits nothing. `sets_file` may be NULL; a set of the scene's own wins over it. */
bool sn_choose_nodes(sn_step *step, const sn_scene *scene, sn_text_list names, const char *sets_file, sn_int_list *out,
                     sn_error *err);

/* The same where one node is wanted. Returns SN_NONE on failure, which includes a name that stands for several. */
int sn_choose_node(sn_step *step, const sn_scene *scene, const char *name, const char *sets_file, sn_error *err);

/* The same two for one name, with the scene's own sets alone. */
bool sn_add_named_nodes(sn_arena *arena, const sn_scene *scene, const char *name, sn_int_list *out, sn_error *err);
int sn_named_node(sn_arena *arena, const sn_scene *scene, const char *name, sn_error *err);

/* The object under "sets" in such a file, checked: each set is a list of names and patterns. NULL on failure. */
json_t *sn_read_sets_file(sn_step *step, const char *path, sn_error *err);

/* The nodes that one of that file's lists fits, under any namespace. Entries that fit nothing are passed over. */
sn_int_list sn_listed_nodes(sn_arena *arena, const sn_scene *scene, const json_t *list);

/* Whether the name lies in that namespace, or in one within it. */
bool sn_is_in_namespace(const char *name, const char *space);
