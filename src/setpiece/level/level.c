/* Reads the level's files, and lays their instances out. */
#include "setpiece/level/reading.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "math/euler.h"

#define PLACED "position rotation scale"
#define INSTANCE "file speed overrides " PLACED

enum { USUAL_DEBRIS_POOL = 256 };
enum { MOST_ERRORS = 100000 }; /* then reading stops, since each instance of a faulty file repeats its faults */

static const double SCALE_RANGE = 100000;
static const double SPEED_RANGE = (double)SN_RT_FASTEST / SN_RT_UNIT_SPEED;

typedef struct opened_file {
    const json_t *content;
    int pack;
    const char *fault; /* or NULL */
} opened_file;

typedef struct expansion {
    sn_level *level;
    sn_arena *arena;
    SN_LIST(opened_file) files;
    sn_map texts, assets; /* to those, by path */
    sn_error *err;
} expansion;

static sn_level_node *at(const expansion *x, int node) {
    return &x->level->nodes.items[node];
}

static const json_t *read_text_file(sn_step *step, const char *path, sn_error *err) {
    sn_bytes text;
    if (!step->host->read(step->host->self, path, true, &text, err)) return NULL;
    const json_t *content = sn_json_parse(step->arena, text, err);
    if (content && !json_is_object(content)) sn_error_set(err, SN_ERR_INPUT, "it must be a JSON object");
    if (json_is_object(content) && sn_json_check_version(content, SN_LEVEL_FILE_VERSION, err)) return content;
    if (!sn_text_equal(path, step->input)) sn_error_locate(err, "%s", path);
    return NULL;
}

static const char *beside(sn_arena *arena, const char *holder, const char *name) {
    return sn_path_normalize(arena, sn_path_join(arena, sn_path_folder(arena, holder), name));
}

/* Each file is read once, however many instances it has. NULL if it is faulty. */
static const opened_file *open_file(expansion *x, int node, bool is_asset) {
    const char *name = sn_level_text(x->level, node, at(x, node)->stated, "file", true);
    if (!name) return NULL;
    const char *path = at(x, node)->file = beside(x->arena, at(x, node)->holder, name);
    sn_map *known = is_asset ? &x->assets : &x->texts;
    if (!x->files.items || sn_map_get_text(known, path) == SN_NONE) {
        sn_error cause;
        sn_pack pack;
        opened_file file = {is_asset ? NULL : read_text_file(x->level->step, path, &cause), x->level->packs.count};
        bool is_open =
            is_asset ? sn_pack_open(x->level->step, &x->level->packing, path, &pack, &cause) : file.content != NULL;
        if (is_open && is_asset) SN_PUSH(x->arena, x->level->packs, pack);
        if (!is_open) file.fault = sn_text_format(x->arena, "%s", cause.message);
        sn_map_put_text(x->arena, known, path, x->files.count);
        SN_PUSH(x->arena, x->files, file);
    }
    const opened_file *file = &x->files.items[sn_map_get_text(known, path)];
    if (file->fault) sn_level_error(x->level, node, "%s", file->fault);
    return file->fault ? NULL : file;
}

static void place(expansion *x, int node) {
    sn_level *level = x->level;
    sn_level_node *it = at(x, node);
    double scale = sn_level_number(level, node, it->stated, "scale", 1, 0.001, 1000);
    sn_trs trs = {sn_level_vector(level, node, it->stated, "position", 0),
                  sn_euler_to_quat(sn_level_vector(level, node, it->stated, "rotation", 0), SN_XYZ),
                  sn_v3(scale, scale, scale)};
    it->local = sn_affine_from_trs(&trs);
    it->world = sn_affine_mul(&it->world, &it->local);
    double size = sn_v3_length(it->world.axes[0]);
    if (size < 1 / SCALE_RANGE || size > SCALE_RANGE) {
        sn_level_error(level, node, "with those above it, its scale is not from 1/%.0f to %.0f", SCALE_RANGE,
                       SCALE_RANGE);
        it->world = it->local;
    }
    it->speed = sn_level_number(level, node, it->stated, "speed", 1, 1 / SPEED_RANGE, SPEED_RANGE);
    it->rate *= it->speed;
    if (it->rate < 1 / SPEED_RANGE || it->rate > SPEED_RANGE) {
        sn_level_error(level, node, "with those above it, its speed is not from 1/%g to %g", SPEED_RANGE, SPEED_RANGE);
        it->rate = 1;
    }
    it->start = it->stop = sn_level_time(level, node, it->stated, "time", 0);
    bool is_off = sn_level_flag(level, node, it->stated, "hidden", false) ||
                  !sn_level_flag(level, node, it->stated, "enabled", true);
    if (is_off || (it->parent != SN_NONE && at(x, it->parent)->thing == SN_RT_TIMELINE &&
                   (at(x, it->parent)->flags & SN_RT_STARTS_OFF)))
        it->flags |= SN_RT_STARTS_OFF;
}

/* Returns false only to give up. */
typedef bool member_reader(expansion *x, int parent, const char *holder, const char *id, const json_t *stated);

static bool read_members(expansion *x, int parent, const char *holder, const json_t *content, const char *key,
                         member_reader *read) {
    json_t *members = json_object_get(content, key);
    if (members && !json_is_object(members))
        sn_level_error(x->level, parent, "\"%s\" must map ids to objects, in %s", key, holder);
    for (void *it = json_object_iter(members); it; it = json_object_iter_next(members, it)) {
        if (x->level->nodes.count >= SN_MAX_NODES)
            return sn_fail(x->err, SN_ERR_LIMIT, "it has more than %d instances and entries", SN_MAX_NODES);
        if (x->level->error_count >= MOST_ERRORS) break;
        double done = parent == SN_NONE
                          ? 1 - 1.0 / (1 + x->level->counts[SN_RT_SETPIECE] / (double)json_object_size(members))
                          : 0;
        if ((parent == SN_NONE && !x->level->step->host->progress(x->level->step->host->self, done, x->err)) ||
            !read(x, parent, holder, json_object_iter_key(it), json_object_iter_value(it)))
            return false;
    }
    if (parent != SN_NONE) at(x, parent)->end = x->level->nodes.count;
    return true;
}

static int add_member(expansion *x, sn_rt_thing thing, int parent, const char *holder, const char *id,
                      const json_t *stated, const char *keys) {
    int node = sn_level_add_node(x->level, thing, parent, id, holder, stated);
    if (node != SN_NONE && sn_level_check_keys(x->level, node, stated, keys)) place(x, node);
    return node;
}

static bool is_nested_in_itself(expansion *x, int node) {
    int depth = 0;
    for (int above = at(x, node)->parent; above != SN_NONE; above = at(x, above)->parent, depth++)
        if (sn_text_equal(at(x, above)->file, at(x, node)->file)) {
            sn_level_error(x->level, node, "%s holds itself, through %s", at(x, node)->file, at(x, above)->path);
            return true;
        }
    if (depth > SN_RT_MOST_NESTING)
        sn_level_error(x->level, node, "it is nested more than %d deep", SN_RT_MOST_NESTING);
    return depth > SN_RT_MOST_NESTING;
}

static void settle_duration(expansion *x, int node) {
    sn_level_node *it = at(x, node);
    bool is_stated = json_object_get(it->content, "duration") != NULL;
    it->duration = sn_level_time(x->level, node, it->content, "duration", 0);
    for (int held = node + 1; held < it->end; held = at(x, held)->end) {
        sn_level_node *entry = at(x, held);
        sn_ticks needed = entry->stop == SN_RT_ENDLESS ? entry->start : entry->stop;
        if (!is_stated) it->duration = SN_MAX(it->duration, needed);
        if (is_stated && entry->start > it->duration)
            sn_level_error(x->level, held, "it starts after its timeline has ended");
        /* The clock stops there, so an effect that outlasted it would never end. */
        else if (is_stated && needed > it->duration && entry->definition)
            entry->stop = it->duration;
    }
    if (it->duration > SN_RT_LONGEST_TIME) sn_level_error(x->level, node, "it is longer than 27 hours");
    it->duration = SN_MIN(it->duration, SN_RT_LONGEST_TIME);
    it->stop = it->start + (sn_ticks)ceil((double)it->duration / it->speed);
    if (!sn_level_flag(x->level, node, it->content, "loop", false)) return;
    it->flags |= SN_RT_LOOPS;
    if (sn_ticks_to_seconds(it->duration) / it->rate < 2 * sn_ticks_to_seconds(SN_RT_SHORTEST_LOOP))
        sn_level_error(x->level, node, "a loop needs a \"duration\" of 2 ms or more");
}

static member_reader read_entry;

static bool open_timeline(expansion *x, int node) {
    const opened_file *file = node == SN_NONE ? NULL : open_file(x, node, false);
    if (!file || is_nested_in_itself(x, node)) return true;
    const json_t *content = at(x, node)->content = file->content;
    sn_level_check_keys(x->level, node, content, "version duration loop entries");
    if (!read_members(x, node, at(x, node)->file, content, "entries", read_entry)) return false;
    settle_duration(x, node);
    return true;
}

static void define_entry(expansion *x, int node, bool is_event, const char *name) {
    sn_level_node *it = at(x, node);
    it->kind = SN_RT_GAME_EVENT;
    it->definition = name ? sn_find_definition(&x->level->definitions, is_event, name) : NULL;
    if (it->definition) {
        it->kind = it->definition->kind;
    } else if (name) {
        static const char *const own_kinds[] = {"animation", "timeline", "event"};
        sn_text_list known = sn_definition_names(x->arena, &x->level->definitions, is_event);
        for (int i = 0; i < SN_COUNT(own_kinds) && !is_event; i++)
            SN_PUSH(x->arena, known, own_kinds[i]);
        sn_level_error(x->level, node, "there is no %s \"%s\"%s", is_event ? "event" : "kind of entry", name,
                       sn_text_suggestion(x->arena, name, known.items, known.count));
    }
    bool lasts = it->kind != SN_RT_GAME_EVENT && it->kind != SN_RT_DEBRIS;
    it->stop = lasts && !json_object_get(it->stated, "duration")
                   ? SN_RT_ENDLESS
                   : it->start + sn_level_time(x->level, node, it->stated, "duration", 0);
}

static bool read_entry(expansion *x, int parent, const char *holder, const char *id, const json_t *stated) {
    const char *kind = json_string_value(json_object_get(stated, "kind"));
    if (sn_text_equal(kind, "timeline"))
        return open_timeline(x,
                             add_member(x, SN_RT_TIMELINE, parent, holder, id, stated, "kind time hidden " INSTANCE));
    bool is_animation = sn_text_equal(kind, "animation"), is_event = sn_text_equal(kind, "event");
    int node = add_member(x, SN_RT_ENTRY, parent, holder, id, stated,
                          is_animation ? "kind time hidden file speed clips blend " PLACED
                          : is_event   ? "kind time hidden event params"
                                       : "kind time hidden duration on bone params " PLACED);
    if (node == SN_NONE) return true;
    const opened_file *file = is_animation ? open_file(x, node, true) : NULL;
    if (file) at(x, node)->pack = file->pack;
    if (file) sn_level_read_stages(x->level, node);
    if (!is_animation)
        define_entry(x, node, is_event, sn_level_text(x->level, node, stated, is_event ? "event" : "kind", true));
    return true;
}

static bool read_timeline(expansion *x, int parent, const char *holder, const char *id, const json_t *stated) {
    int node = add_member(x, SN_RT_TIMELINE, parent, holder, id, stated, "autoplay hidden " INSTANCE);
    if (node != SN_NONE && sn_level_flag(x->level, node, stated, "autoplay", false))
        at(x, node)->flags |= SN_RT_AUTOPLAYS;
    return open_timeline(x, node);
}

static bool read_setpiece(expansion *x, int parent, const char *holder, const char *id, const json_t *stated) {
    static const char *const flags[] = {"repeatable", "ai_can_trigger", "route_changing", "opens_shortcut"};
    int node = add_member(x, SN_RT_SETPIECE, parent, holder, id, stated, INSTANCE);
    const opened_file *file = node == SN_NONE ? NULL : open_file(x, node, false);
    if (!file) return true;
    const json_t *content = at(x, node)->content = file->content;
    sn_level_check_keys(
        x->level, node, content,
        "version repeatable ai_can_trigger route_changing opens_shortcut power_level budgets timelines");
    for (int i = 0; i < SN_COUNT(flags); i++)
        at(x, node)->flags |= (unsigned)sn_level_flag(x->level, node, content, flags[i], 1 << i == SN_RT_AI_CAN_TRIGGER)
                              << i;
    at(x, node)->power_level = (int)sn_level_number(x->level, node, content, "power_level", 0, 0, 100);
    return read_members(x, node, at(x, node)->file, content, "timelines", read_timeline);
}

static bool read_trigger(expansion *x, int parent, const char *holder, const char *id, const json_t *stated) {
    int node = add_member(x, SN_RT_TRIGGER, parent, holder, id, stated, "position rotation size starts enabled");
    if (node == SN_NONE) return true;
    sn_vec3 size = sn_level_vector(x->level, node, stated, "size", 1);
    if (fmin(size.x, fmin(size.y, size.z)) < 0.001)
        sn_level_error(x->level, node, "each side of its \"size\" must be 1 mm or more");
    for (int axis = 0; axis < 3; axis++)
        at(x, node)->world.axes[axis] = sn_v3_scale(at(x, node)->world.axes[axis], size.at[axis] / 2);
    return true;
}

static void read_definitions(sn_level *level) {
    const char *name = sn_level_text(level, SN_NONE, level->content, "events", false);
    const char *path = name ? beside(level->step->arena, level->path, name) : NULL;
    sn_bytes xml;
    sn_error cause;
    level->definitions = sn_built_in_definitions(level->step->arena);
    if (path &&
        !(level->step->host->read(level->step->host->self, path, true, &xml, &cause) &&
          (sn_definitions_add(level->step->arena, &level->definitions, xml, &cause) || sn_fail_in(&cause, "%s", path))))
        sn_level_error(level, SN_NONE, "%s", cause.message);
}

bool sn_level_read(sn_step *step, const char *path, bool compresses, sn_level *out, sn_error *err) {
    *out = (sn_level){step, path, read_text_file(step, path, err)};
    if (!out->content) return false;
    sn_level_check_keys(out, SN_NONE, out->content, "version events debris_pool clip_error budgets setpieces triggers");
    out->debris_pool =
        (int)sn_level_number(out, SN_NONE, out->content, "debris_pool", USUAL_DEBRIS_POOL, 0, SN_RT_MOST_DEBRIS);
    sn_clip_precision precision = {sn_level_number(out, SN_NONE, out->content, "clip_error", 0.001, 0.00001, 1), 1};
    out->packing = (sn_packing){sn_path_folder(step->arena, path), precision, compresses};
    read_definitions(out);
    expansion x = {out, step->arena, .err = err};
    if (!read_members(&x, SN_NONE, path, out->content, "setpieces", read_setpiece) ||
        !read_members(&x, SN_NONE, path, out->content, "triggers", read_trigger))
        return false;
    if (out->error_count < MOST_ERRORS) sn_level_link(out);
    if (out->error_count == 0) sn_level_check_stages(out);
    sn_level_check_budgets(out);
    return true;
}
