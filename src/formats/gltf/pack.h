/* Turns a draft into files. */
#pragma once

#include "formats/gltf/draft.h"

bool sn_gltf_wants_glb(const sn_writing *writing);

/* Adds a file by its path relative to the output. */
void sn_gltf_add_neighbour(const sn_writing *writing, sn_file file, sn_file_list *files);

/* Gives one .glb, or a .gltf with one .bin and the pictures that were beside the source. The draft is spent. */
bool sn_gltf_pack(sn_gltf_draft *draft, const sn_writing *writing, sn_file_list *files, sn_error *err);
