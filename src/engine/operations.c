#include "engine/operations.h"

#include "base/text.h"
#include "engine/catalog.h"
#include "formats/document.h"
#include "formats/profile.h"
#include "op/op_json.h"

_Static_assert(sizeof(sn_up) == sizeof(int) && sizeof(sn_encoding) == sizeof(int) && sizeof(sn_target) == sizeof(int),
               "a choice is stored as an int");

static const char *const up_names[] = {[SN_UP_Y] = "y", [SN_UP_Z] = "z", NULL};
static const char *const encoding_names[] = {[SN_ENCODING_BINARY] = "binary", [SN_ENCODING_ASCII] = "ascii", NULL};

static const sn_option read_options[] = {
    {.name = "units",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(sn_read_options, metres_per_unit),
     .unit = "metres",
     .least = 0.0001,
     .most = 1000,
     .help = "Metres in one of the input's units, in place of what it states or sinew infers: 0.01 for centimetres."},
    {.name = "up",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(sn_read_options, up),
     .choices = up_names,
     .help = "The input's up axis, in place of what it states or sinew infers."},
};

static const sn_option write_options[] = {
    {.name = "for",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(sn_write_options, target),
     .choices = sn_target_names,
     .help = "Set the units, axes, version and root that this program wants, and warn of what it will dislike."},
    {.name = "to-units",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(sn_write_options, metres_per_unit),
     .unit = "metres",
     .least = 0.0001,
     .most = 1000,
     .help = "Convert to a unit of this many metres, leaving no scale on the roots: 0.01 for centimetres."},
    {.name = "to-up",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(sn_write_options, up),
     .choices = up_names,
     .help = "Convert to this up axis, leaving no quarter turn on the roots."},
    {.name = "left-handed",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(sn_write_options, is_left_handed),
     .help = "Convert to left-handed axes, for an engine whose importer does not."},
    {.name = "debug-copy",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(sn_write_options, has_debug_copy),
     .help = "Also write the scene as ASCII FBX, in a file that ends in " SN_DEBUG_COPY_SUFFIX "."},
    {.name = "encoding",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(sn_write_options, encoding),
     .choices = encoding_names,
     .help = "The form of an FBX output, in place of the source's own."},
    {.name = "fbx-version",
     .type = SN_OPTION_INT,
     .offset = offsetof(sn_write_options, fbx_year),
     .unit = "year",
     .least = 2014,
     .most = 2020,
     .help = "The version of an FBX output, in place of the source's own."},
};

const sn_option_group sn_read_group = {read_options, SN_COUNT(read_options)};
const sn_option_group sn_write_group = {write_options, SN_COUNT(write_options)};

const sn_op *sn_op_find(sn_arena *arena, const char *name, sn_error *err) {
    sn_text_list names = {0};
    for (int i = 0; i < sn_catalog_count; i++) {
        if (sn_text_equal(sn_catalog[i]->name, name)) return sn_catalog[i];
        SN_PUSH(arena, names, sn_catalog[i]->name);
    }
    const char *suggestion = sn_text_suggestion(arena, name, names.items, names.count);
    sn_error_set(err, SN_ERR_USAGE, "no operation \"%s\"%s", name,
                 *suggestion ? suggestion : "; `sinew ops` lists them");
    return NULL;
}

sn_option_groups sn_op_groups(sn_arena *arena, const sn_op *op) {
    sn_option_groups groups = {0};
    SN_PUSH(arena, groups, (sn_option_group){op->options, op->option_count});
    SN_PUSH(arena, groups, sn_read_group);
    if (op->output != SN_OUTPUT_NONE && !op->product_suffix) SN_PUSH(arena, groups, sn_write_group);
    return groups;
}

json_t *sn_operations_to_json(sn_arena *arena) {
    json_t *operations = sn_json_own(arena, json_array());
    for (int i = 0; i < sn_catalog_count; i++) {
        sn_option_groups groups = sn_op_groups(arena, sn_catalog[i]);
        json_array_append(operations, sn_op_to_json(arena, sn_catalog[i], &groups));
    }
    return sn_json_own(arena, json_pack("{ss sO}", "sinew", SN_VERSION, "operations", operations));
}
