#include "rig/puppet/request.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/document.h"
#include "rig/stock.h"

#include <string.h>

enum { VERSION = 1, MOST_NAMES = 12 };

bool sn_names_a_rig(const char *name) {
    return sn_stock_find(name) || !*sn_path_extension(name) || sn_text_ends_with_folded(name, SN_RIG_SUFFIX);
}

const char *sn_rig_name_from_option(const char *path) {
    return sn_stock_find(sn_path_name(path)) ? sn_path_name(path) : path;
}

typedef struct rig_folder {
    const sn_host *host;
    const char *main_file;
} rig_folder;

static bool read_used(void *self, const char *path, sn_bytes *out, sn_error *err) {
    const rig_folder *folder = self;
    return folder->host->read_beside(folder->host->self, folder->main_file, path, out, err);
}

static bool refuse_name(sn_arena *arena, sn_error *err) {
    sn_text_list names = {0};
    for (int i = 0; i < sn_stock_file_count; i++)
        SN_PUSH(arena, names, sn_stock_files[i].name);
    return sn_fail(err, SN_ERR_INPUT, "a rig is a " SN_RIG_SUFFIX " file, or one of the stock files %s",
                   sn_text_join(arena, names.items, names.count, MOST_NAMES));
}

static bool add_settings(sn_arena *arena, sn_text_list settings, sn_rig_source *source, sn_error *err) {
    for (int i = 0; i < settings.count; i++) {
        const char *text = settings.items[i], *sign = strchr(text, '=');
        if (!sign) return sn_fail(err, SN_ERR_USAGE, "a parameter is set as NAME=VALUE, not \"%s\"", text);
        SN_PUSH(arena, source->settings, (sn_rig_setting){sn_text_copy(arena, text, (size_t)(sign - text)), sign + 1});
    }
    return true;
}

const sn_rig *sn_step_load_rig(sn_step *step, const sn_rig_request *request, sn_error *err) {
    const sn_stock_file *stock = sn_stock_find(request->name);
    bool is_file = sn_text_ends_with_folded(request->name, SN_RIG_SUFFIX);
    rig_folder folder = {step->host, request->name};
    sn_rig_source source = {stock ? stock->text : (sn_bytes){0}, .read = is_file ? read_used : NULL, .self = &folder};
    source.fittings.items = request->fittings.items;
    source.fittings.count = request->fittings.count;
    if (is_file && !step->host->read(step->host->self, request->name, true, &source.text, err)) return NULL;
    bool is_ready = (stock || is_file || refuse_name(step->arena, err)) &&
                    add_settings(step->arena, request->settings, &source, err);
    const sn_rig *rig = is_ready ? sn_rig_compile(step->arena, &source, err) : NULL;
    if (!rig && !sn_text_equal(request->name, step->rig_input)) sn_error_locate(err, "%s", request->name);
    return rig;
}

const char *sn_rig_request_to_text(sn_arena *arena, const sn_rig_request *request) {
    json_t *settings = json_array(), *sockets = json_object();
    json_t *record =
        sn_json_own(arena, json_pack("{si so so so}", "version", VERSION, "rig",
                                     sn_json_text(sn_path_name(request->name)), "set", settings, "sockets", sockets));
    for (int i = 0; i < request->settings.count; i++)
        json_array_append_new(settings, sn_json_text(request->settings.items[i]));
    for (int i = 0; i < request->fittings.count; i++)
        json_object_set_new(sockets, sn_text_valid(arena, request->fittings.items[i].role),
                            sn_json_numbers(request->fittings.items[i].rest.origin.at, 3));
    sn_buffer text = {.arena = arena};
    sn_json_write(&text, record, false);
    return sn_buffer_text(&text);
}

static bool read_fittings(sn_arena *arena, json_t *sockets, sn_rig_request *out, sn_error *err) {
    for (void *entry = json_object_iter(sockets); entry; entry = json_object_iter_next(sockets, entry)) {
        sn_rig_fitting fitting = {json_object_iter_key(entry), sn_affine_identity()};
        sn_vec3 *at = &fitting.rest.origin;
        if (json_unpack(json_object_iter_value(entry), "[FFF!]", &at->x, &at->y, &at->z) != 0)
            return sn_fail(err, SN_ERR_INPUT, "the socket %s needs three numbers", fitting.role);
        SN_PUSH(arena, out->fittings, fitting);
    }
    return true;
}

bool sn_rig_request_from_text(sn_arena *arena, const char *text, sn_rig_request *out, sn_error *err) {
    static const char *const keys[] = {"version", "rig", "set", "sockets"};
    const json_t *record = sn_json_parse(arena, sn_bytes_of_text(text), err);
    if (!record || !sn_json_check_version(record, VERSION, err) ||
        !sn_json_check_keys(arena, record, keys, SN_COUNT(keys), err))
        return false;
    *out = (sn_rig_request){json_string_value(json_object_get(record, "rig"))};
    if (!out->name || out->name != sn_path_name(out->name))
        return sn_fail(err, SN_ERR_INPUT, "\"rig\" must be a name without a folder");
    const json_t *settings = json_object_get(record, "set");
    for (size_t i = 0; i < json_array_size(settings); i++) {
        SN_PUSH(arena, out->settings, json_string_value(json_array_get(settings, i)));
        if (!*SN_LAST(out->settings)) return sn_fail(err, SN_ERR_INPUT, "\"set\" must be a list of texts");
    }
    return read_fittings(arena, json_object_get(record, "sockets"), out, err);
}

bool sn_step_choose_meshes(sn_step *step, const char *path, sn_rig_request *request, sn_error *err) {
    const sn_document *document = path ? step->host->open(step->host->self, path, err) : NULL;
    if (document) request->meshes = document->scene;
    return document || !path;
}
