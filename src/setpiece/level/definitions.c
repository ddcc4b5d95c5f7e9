#include "setpiece/level/definitions.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"

#include <assert.h>
#include <expat.h>
#include <float.h>
#include <math.h>
#include <string.h>

const char *const sn_param_type_names[] = {"int", "float", "bool", "string", "node"};

typedef struct reader {
    sn_arena *arena;
    sn_definitions *all;
    XML_Parser parser;
    sn_error *err;
    bool has_failed;
    int depth;
    int definition, definition_depth, param; /* those that are open, or SN_NONE */
} reader;

static const char *attribute(const char **pairs, const char *name) {
    for (; *pairs; pairs += 2)
        if (sn_text_equal_folded(pairs[0], name)) return pairs[1];
    return NULL;
}

static bool read_number(const char *text, double *out) {
    text += strspn(text, " ");
    const char *end = sn_parse_double(text, text + strlen(text), out);
    return end && !end[strspn(end, " ")];
}

static bool open_definition(reader *in, bool is_event, const char **pairs) {
    const char *name = attribute(pairs, "name"), *id = attribute(pairs, "id");
    double number = -1;
    if (!name || !*name) return sn_fail(in->err, SN_ERR_INPUT, "an %s needs a name", is_event ? "event" : "entry");
    if (id && (!read_number(id, &number) || number != floor(number) || number < 0 || number > INT32_MAX))
        return sn_fail(in->err, SN_ERR_INPUT, "the id of \"%s\" must be a whole number, 0 or more", name);
    if (!is_event &&
        (sn_text_equal(name, "animation") || sn_text_equal(name, "timeline") || sn_text_equal(name, "event")))
        return sn_fail(in->err, SN_ERR_INPUT, "the entry \"%s\" is sinew's own, and has no parameters", name);
    const sn_definition *known = sn_find_definition(in->all, is_event, name);
    if (!known && in->all->count >= SN_MAX_DEFINITIONS)
        return sn_fail(in->err, SN_ERR_LIMIT, "it defines more than %d events and entries", SN_MAX_DEFINITIONS);
    in->definition = known ? (int)(known - in->all->items) : in->all->count;
    in->definition_depth = in->depth;
    if (!known)
        SN_PUSH(in->arena, *in->all,
                (sn_definition){sn_text_format(in->arena, "%s", name), is_event ? SN_RT_GAME_EVENT : SN_RT_CUSTOM});
    in->all->items[in->definition].id = (int)number;
    return true;
}

static bool read_initial(reader *in, sn_param_definition *param, const char *text) {
    double number = 0;
    json_t *value = NULL;
    if (param->type == SN_RT_STRING || param->type == SN_RT_NODE) value = sn_json_text(text);
    bool is_true = sn_text_equal_folded(text, "true") || sn_text_equal(text, "1");
    if (param->type == SN_RT_BOOL && (is_true || sn_text_equal_folded(text, "false") || sn_text_equal(text, "0")))
        value = json_boolean(is_true);
    if (param->type <= SN_RT_FLOAT && read_number(text, &number) && number >= param->least && number <= param->most &&
        (param->type == SN_RT_FLOAT || number == floor(number)))
        value = sn_json_number(number);
    if (value) param->initial = sn_json_own(in->arena, value);
    return value || sn_fail(in->err, SN_ERR_INPUT, "the default of \"%s\" is no %s within its range", param->name,
                            sn_param_type_names[param->type]);
}

static bool read_param(reader *in, const char **pairs, const sn_param_definition *known, sn_param_definition *param) {
    static const char *const types[] = {"Int", "Float", "Bool", "String", "NodeId"};
    const char *type = attribute(pairs, "type"), *shown = attribute(pairs, "uiname"),
               *initial = attribute(pairs, "def");
    const char *least = attribute(pairs, "min"), *most = attribute(pairs, "max");
    int kind = 0;
    while (kind < SN_COUNT(types) && !sn_text_equal_folded(type ? type : "", types[kind]))
        kind++;
    if (kind == SN_COUNT(types))
        return sn_fail(in->err, SN_ERR_INPUT, "the type of \"%s\" must be Int, Float, Bool, String or NodeId",
                       param->name);
    if (known && known->type != (sn_rt_param_type)kind)
        return sn_fail(in->err, SN_ERR_INPUT, "\"%s\" is of type %s already", param->name, types[known->type]);
    double widest = kind == SN_RT_INT ? INT32_MAX : FLT_MAX;
    *param = known ? *known : (sn_param_definition){param->name, param->name, (sn_rt_param_type)kind, -widest, widest};
    double low = param->least, high = param->most;
    if (shown) param->display_name = sn_text_format(in->arena, "%s", shown);
    if ((least && !read_number(least, &low)) || (most && !read_number(most, &high)) || low > high)
        return sn_fail(in->err, SN_ERR_INPUT, "the min and max of \"%s\" must be rising numbers", param->name);
    param->least = fmax(low, param->least);
    param->most = fmin(high, param->most);
    return !initial || read_initial(in, param, initial);
}

static bool open_param(reader *in, const char **pairs) {
    sn_definition *owner = &in->all->items[in->definition];
    const char *name = attribute(pairs, "name");
    if (!name || !*name) return sn_fail(in->err, SN_ERR_INPUT, "a parameter of \"%s\" needs a name", owner->name);
    for (in->param = 0; in->param < owner->params.count && !sn_text_equal(owner->params.items[in->param].name, name);)
        in->param++;
    if (in->param == SN_MAX_PARAMS)
        return sn_fail(in->err, SN_ERR_LIMIT, "\"%s\" has more than %d parameters", owner->name, SN_MAX_PARAMS);
    bool is_new = in->param == owner->params.count;
    sn_param_definition param = {sn_text_format(in->arena, "%s", name)};
    if (!read_param(in, pairs, is_new ? NULL : &owner->params.items[in->param], &param)) return false;
    if (is_new) SN_PUSH(in->arena, owner->params, param);
    owner->params.items[in->param] = param;
    return true;
}

/* Other tools call a set piece a powerplay, and put that before the name of each kind. */
static bool add_filter(reader *in, const char **pairs) {
    static const char PREFIX[] = "powerplay_";
    const char *value = attribute(pairs, "value");
    if (!value) return sn_fail(in->err, SN_ERR_INPUT, "a filter needs a value, such as \"Trigger\"");
    const char *kind = sn_text_lower(in->arena, value);
    kind = sn_text_equal(kind, "powerplay")    ? "setpiece"
           : sn_text_starts_with(kind, PREFIX) ? kind + strlen(PREFIX)
                                               : kind;
    sn_text_list *filters = &in->all->items[in->definition].params.items[in->param].filters;
    if (filters->count == 0 || !sn_text_equal(*SN_LAST(*filters), kind)) SN_PUSH(in->arena, *filters, kind);
    return true;
}

static bool open_element(reader *in, const char *name, const char **pairs) {
    if (++in->depth > SN_MAX_RECORD_DEPTH)
        return sn_fail(in->err, SN_ERR_LIMIT, "it is nested more than %d deep", SN_MAX_RECORD_DEPTH);
    bool is_event = sn_text_equal_folded(name, "event");
    if (in->definition == SN_NONE)
        return !(is_event || sn_text_equal_folded(name, "entry")) || open_definition(in, is_event, pairs);
    if (sn_text_equal_folded(name, "param")) return open_param(in, pairs);
    return in->param == SN_NONE || !sn_text_equal_folded(name, "filter") || add_filter(in, pairs);
}

static void stop(reader *in) {
    in->has_failed = true;
    XML_StopParser(in->parser, XML_FALSE);
}

static void on_start(void *self, const char *name, const char **pairs) {
    if (!((reader *)self)->has_failed && !open_element(self, name, pairs)) stop(self);
}

static void on_end(void *self, const char *name) {
    reader *in = self;
    if (sn_text_equal_folded(name, "param")) in->param = SN_NONE;
    if (in->depth-- == in->definition_depth) in->definition = in->param = SN_NONE;
}

static void on_doctype(void *self, const char *name, const char *system, const char *public, int has_subset) {
    (void)name, (void)system, (void)public;
    if (!has_subset) return;
    sn_error_set(((reader *)self)->err, SN_ERR_INPUT, "it may not declare entities");
    stop(self);
}

static void release_parser(void *parser) {
    XML_ParserFree(parser);
}

static size_t line_of(XML_Parser parser) {
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
    return (size_t)XML_GetCurrentLineNumber64(parser);
#else
    return (size_t)XML_GetCurrentLineNumber(parser);
#endif
}

bool sn_definitions_add(sn_arena *arena, sn_definitions *all, sn_bytes xml, sn_error *err) {
    if (xml.size > SN_MAX_DEFINITIONS_TEXT)
        return sn_fail(err, SN_ERR_LIMIT, "it is larger than %d MB", SN_MAX_DEFINITIONS_TEXT >> 20);
    const char *text = sn_text_valid(arena, (const char *)sn_text_decode(arena, xml).data);
    reader in = {arena, all, XML_ParserCreate("UTF-8"), err, .definition = SN_NONE, .param = SN_NONE};
    if (!in.parser) return sn_fail(err, SN_ERR_LIMIT, "out of memory");
    sn_arena_defer(arena, release_parser, in.parser);
    XML_SetUserData(in.parser, &in);
    XML_SetElementHandler(in.parser, on_start, on_end);
    XML_SetStartDoctypeDeclHandler(in.parser, on_doctype);
    size_t blank = strspn(text, " \t\r\n"), lines = 0;
    for (size_t i = 0; i < blank; i++)
        lines += text[i] == '\n';
    if (XML_Parse(in.parser, text + blank, (int)strlen(text + blank), XML_TRUE) == XML_STATUS_OK) return true;
    if (!in.has_failed) sn_error_set(err, SN_ERR_INPUT, "%s", XML_ErrorString(XML_GetErrorCode(in.parser)));
    return sn_fail_in(err, "line %zu", lines + line_of(in.parser));
}

/* The file lists them in the order of the runtime's effects, and then of its kinds. */
sn_definitions sn_built_in_definitions(sn_arena *arena) {
    sn_definitions all = {0};
    bool is_read = sn_definitions_add(arena, &all, sn_bytes_of_text(sn_embedded_built_in_xml), &(sn_error){0});
    assert(is_read);
    for (int i = 0, effect = SN_RT_SHOW, kind = SN_RT_EMITTER; i < all.count && is_read; i++)
        if (all.items[i].kind == SN_RT_GAME_EVENT)
            all.items[i].effect = (sn_rt_effect)effect++;
        else
            all.items[i].kind = (sn_rt_entry_kind)kind++;
    return all;
}

const sn_definition *sn_find_definition(const sn_definitions *all, bool is_event, const char *name) {
    for (int i = 0; i < all->count; i++)
        if ((all->items[i].kind == SN_RT_GAME_EVENT) == is_event && sn_text_equal(all->items[i].name, name))
            return &all->items[i];
    return NULL;
}

sn_text_list sn_definition_names(sn_arena *arena, const sn_definitions *all, bool of_events) {
    sn_text_list names = {0};
    for (int i = 0; i < all->count; i++)
        if ((all->items[i].kind == SN_RT_GAME_EVENT) == of_events) SN_PUSH(arena, names, all->items[i].name);
    return names;
}

static json_t *param_to_json(const sn_param_definition *param) {
    json_t *filters = json_array();
    for (int i = 0; i < param->filters.count; i++)
        json_array_append_new(filters, sn_json_text(param->filters.items[i]));
    bool is_number = param->type <= SN_RT_FLOAT;
    return json_pack("{so so ss so so so so}", "name", sn_json_text(param->name), "display_name",
                     sn_json_text(param->display_name), "type", sn_param_type_names[param->type], "min",
                     sn_json_number(is_number ? param->least : NAN), "max",
                     sn_json_number(is_number ? param->most : NAN), "default",
                     param->initial ? json_deep_copy(param->initial) : json_null(), "kinds", filters);
}

json_t *sn_definitions_to_json(const sn_definitions *all) {
    json_t *events = json_array(), *entries = json_array();
    for (int i = 0; i < all->count; i++) {
        const sn_definition *it = &all->items[i];
        json_t *params = json_array();
        for (int k = 0; k < it->params.count; k++)
            json_array_append_new(params, param_to_json(&it->params.items[k]));
        json_array_append_new(it->kind == SN_RT_GAME_EVENT ? events : entries,
                              json_pack("{so so}", "name", sn_json_text(it->name), "params", params));
    }
    return json_pack("{so so}", "events", events, "entries", entries);
}
