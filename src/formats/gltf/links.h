/* The indices by which records refer to each other. One table serves checking, sweeping and renumbering. */
#pragma once

#include "formats/gltf/fields.h"

/* `index` is the JSON value that stands where an index into `target` belongs. */
typedef void sn_gltf_link_visitor(void *context, sn_gltf_part target, json_t *index);

/* Visits the links of one record of `part`: those of core glTF and of the known extensions. */
void sn_gltf_visit_links(sn_gltf_part part, const json_t *record, sn_gltf_link_visitor *visit, void *context);

/* Whether every link of this extension is visited, and sinew can read nodes and motion from a file with it. */
bool sn_gltf_extension_known(const char *name);

/* Every whole number within the extensions that are not known, since any of them may be an index. */
sn_int_list sn_gltf_foreign_numbers(sn_arena *arena, const json_t *root);
