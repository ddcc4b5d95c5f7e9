#include "cutscene/manifest.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { MANIFEST_VERSION = 1, LISTED_ROLES = 12 };

static const char SPACED_PROPS_KEY[] = "rigid object tags";

static const char *const scene_keys[] = {"version", "campaign",       "scene",
                                         "shots",   "characters",     "vehicles",
                                         "weapons", SPACED_PROPS_KEY, "rigid_object_tags"};
static const char *const shot_keys[] = {
    "version",        "campaign",     "scene",       "shot",           "start_frame",      "end_frame",
    "character_tags", "vehicle_tags", "weapon_tags", SPACED_PROPS_KEY, "rigid_object_tags"};

/* A studio's own keys are welcome, but one that is nearly ours is likely a slip. */
static const json_t *read_object(sn_step *step, const char *path, const char *const *keys, int count, sn_error *err) {
    sn_bytes text;
    if (!step->host->read(step->host->self, path, true, &text, err)) return NULL;
    json_t *object = sn_json_parse(step->arena, text, err);
    if (object && !json_is_object(object)) sn_error_set(err, SN_ERR_INPUT, "a manifest is a JSON object");
    if (!json_is_object(object) || !sn_json_check_version(object, MANIFEST_VERSION, err)) {
        if (!sn_text_equal(path, step->input)) sn_error_locate(err, "%s", path);
        return NULL;
    }
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        int nearest = sn_text_nearest(key, keys, count);
        if (nearest != SN_NONE && !json_object_get(object, keys[nearest]))
            sn_notes_add(step->notes, SN_NOTE_WARNING, "%s: \"%s\" is ignored; did you mean \"%s\"?", path, key,
                         keys[nearest]);
    }
    return object;
}

static const char *word_of(sn_arena *arena, const json_t *value) {
    return json_is_integer(value) ? sn_text_format(arena, "%lld", (long long)json_integer_value(value))
                                  : json_string_value(value);
}

static json_t *member_for(const json_t *object, sn_asset_kind kind, const char *key) {
    json_t *value = json_object_get(object, key);
    return value || kind != SN_PROP ? value : json_object_get(object, SPACED_PROPS_KEY);
}

/* A map from names to roles or, in a scene's manifest, a list of roles. */
static bool read_tags(sn_arena *arena, json_t *value, sn_asset_kind kind, bool may_be_list, sn_tag_list *tags) {
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        sn_tag tag = {kind, json_string_value(json_object_iter_value(at)), json_object_iter_key(at)};
        if (!tag.role || !*tag.role || !*tag.name) return false;
        SN_PUSH(arena, *tags, tag);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (!may_be_list || !json_is_string(json_array_get(value, i))) return false;
        SN_PUSH(arena, *tags, (sn_tag){kind, json_string_value(json_array_get(value, i))});
    }
    return !value || json_is_null(value) || json_is_object(value) || json_is_array(value);
}

static bool read_frame(const json_t *object, const char *key, int64_t *out, sn_error *err) {
    const json_t *value = json_object_get(object, key);
    double frame = json_number_value(value);
    if (!json_is_number(value) || frame != floor(frame) || fabs(frame) > SN_LAST_FRAME)
        return sn_fail(err, SN_ERR_INPUT, "it needs \"%s\" as a whole number, such as 101", key);
    *out = (int64_t)frame;
    return true;
}

static bool check_tags_differ(sn_arena *arena, const sn_tag_list *tags, sn_error *err) {
    sn_map roles = {0}, names = {0};
    for (int i = 0; i < tags->count; i++) {
        const sn_tag *tag = &tags->items[i];
        int twin = sn_map_get_text(&roles, tag->role);
        if (twin != SN_NONE)
            return sn_fail(err, SN_ERR_INPUT, "both \"%s\" and \"%s\" play \"%s\"; give each a role of its own",
                           tags->items[twin].name, tag->name, tag->role);
        if (sn_map_get_text(&names, tag->name) != SN_NONE)
            return sn_fail(err, SN_ERR_INPUT, "\"%s\" has two roles", tag->name);
        sn_map_put_text(arena, &roles, tag->role, i);
        sn_map_put_text(arena, &names, tag->name, i);
    }
    return true;
}

static bool parse_shot(sn_arena *arena, sn_shot_manifest *shot, sn_error *err) {
    const char *name = word_of(arena, json_object_get(shot->stated, "shot"));
    if (name && !sn_text_equal(name, shot->name)) return sn_fail(err, SN_ERR_INPUT, "it says that it is shot %s", name);
    if (!read_frame(shot->stated, "start_frame", &shot->frames.first, err) ||
        !read_frame(shot->stated, "end_frame", &shot->frames.last, err))
        return false;
    if (shot->frames.last < shot->frames.first)
        return sn_fail(err, SN_ERR_INPUT, "its \"end_frame\" comes before its \"start_frame\"");
    for (int kind = 0; kind < SN_ROLE_KINDS; kind++) {
        const char *key = sn_asset_kinds[kind].shot_key;
        if (!read_tags(arena, member_for(shot->stated, kind, key), kind, false, &shot->tags))
            return sn_fail(err, SN_ERR_INPUT, "\"%s\" must map namespaces to roles, as in {\"hero_rig\": \"hero\"}",
                           key);
    }
    return check_tags_differ(arena, &shot->tags, err);
}

/* Finds files in any letter case, as Windows does. A folder is listed once, when a name is first missed there. */
typedef struct finder {
    sn_arena *arena;
    sn_map folders, by_lower_path;
    sn_text_list paths;
} finder;

/* NULL if there is none. */
static const char *find_file(finder *f, const char *folder, const char *name) {
    const char *path = sn_path_join(f->arena, folder, name);
    if (sn_file_stat(path, &(sn_file_info){0})) return path;
    sn_text_list names = {0};
    if (sn_map_get_text(&f->folders, folder) == SN_NONE)
        sn_folder_list(f->arena, *folder ? folder : ".", false, &names, &(sn_error){0});
    sn_map_put_text(f->arena, &f->folders, folder, 0);
    for (int i = 0; i < names.count; i++) {
        SN_PUSH(f->arena, f->paths, sn_path_join(f->arena, folder, names.items[i]));
        sn_map_put_text(f->arena, &f->by_lower_path, sn_text_lower(f->arena, *SN_LAST(f->paths)), f->paths.count - 1);
    }
    int place = sn_map_get_text(&f->by_lower_path, sn_text_lower(f->arena, path));
    return place == SN_NONE || !f->paths.items ? NULL : f->paths.items[place];
}

static const char *find_shot_file(finder *f, const char *folder, const char *shot) {
    const char *name = sn_text_format(f->arena, SN_SHOT_PREFIX "%s.fbx", shot);
    const char *above = sn_path_normalize(f->arena, sn_path_join(f->arena, folder, ".."));
    const char *found = find_file(f, above, name);
    if (!found) found = find_file(f, folder, name);
    return sn_path_normalize(f->arena, found ? found : sn_path_join(f->arena, above, name));
}

static bool read_shot(sn_step *step, finder *f, const char *folder, sn_shot_manifest *shot, sn_error *err) {
    const char *name = sn_text_format(step->arena, SN_SHOT_PREFIX "%s.json", shot->name),
               *found = find_file(f, folder, name);
    shot->path = found ? found : sn_path_join(step->arena, folder, name);
    shot->file = find_shot_file(f, folder, shot->name);
    shot->stated = read_object(step, shot->path, shot_keys, SN_COUNT(shot_keys), err);
    return shot->stated && (parse_shot(step->arena, shot, err) || sn_fail_in(err, "%s", shot->path));
}

const char *sn_shot_of_file_name(sn_arena *arena, const char *name) {
    const char *stem = sn_path_stem(arena, name);
    return sn_text_starts_with(sn_text_lower(arena, stem), SN_SHOT_PREFIX) ? stem + strlen(SN_SHOT_PREFIX) : NULL;
}

bool sn_manifest_check_kinds(sn_arena *arena, const sn_manifest *manifest, sn_error *err) {
    sn_map kinds = {0};
    for (const sn_shot_manifest *shot = manifest->shots.items; shot <= SN_LAST(manifest->shots); shot++)
        for (int i = 0; i < shot->tags.count; i++) {
            const sn_tag *tag = &shot->tags.items[i];
            int earlier = sn_map_get_text(&kinds, tag->role);
            if (earlier != SN_NONE && earlier != (int)tag->kind)
                return sn_fail(err, SN_ERR_INPUT, "shot %s: \"%s\" is a %s here, but a %s in an earlier shot",
                               shot->name, tag->role, sn_asset_kinds[tag->kind].word, sn_asset_kinds[earlier].word);
            sn_map_put_text(arena, &kinds, tag->role, (int)tag->kind);
        }
    return true;
}

bool sn_manifest_read(sn_step *step, const char *path, sn_manifest *out, sn_error *err) {
    sn_arena *arena = step->arena;
    if (!sn_text_ends_with_folded(path, ".json"))
        return sn_fail(err, SN_ERR_INPUT, "a scene's manifest is wanted, such as " SN_MANIFEST_FOLDER "/duel.json");
    const json_t *object = read_object(step, path, scene_keys, SN_COUNT(scene_keys), err);
    if (!object) return false;
    const json_t *shots = json_object_get(object, "shots");
    if (json_array_size(shots) == 0)
        return sn_fail(err, SN_ERR_INPUT, "a scene's manifest needs \"shots\" as a list, such as [\"1010\", \"1020\"]");
    if (json_array_size(shots) > SN_MAX_CUTS)
        return sn_fail(err, SN_ERR_LIMIT, "it lists more than %d shots", SN_MAX_CUTS);
    const char *campaign = word_of(arena, json_object_get(object, "campaign"));
    const char *scene = word_of(arena, json_object_get(object, "scene"));
    *out = (sn_manifest){campaign ? campaign : "", scene ? scene : sn_path_stem(arena, path), .path = path,
                         .stated = object};
    for (int kind = 0; kind < SN_ROLE_KINDS; kind++) {
        const char *key = sn_asset_kinds[kind].scene_key;
        if (!read_tags(arena, member_for(object, kind, key), kind, true, &out->roles))
            return sn_fail(err, SN_ERR_INPUT, "\"%s\" must list roles, or map namespaces to them", key);
    }
    finder f = {arena};
    for (size_t i = 0; i < json_array_size(shots); i++) {
        sn_shot_manifest shot = {word_of(arena, json_array_get(shots, i))};
        if (!shot.name) return sn_fail(err, SN_ERR_INPUT, "entry %zu of \"shots\" is no shot's number", i + 1);
        if (!sn_check_file_word("shot", shot.name, err)) return false;
        if (sn_manifest_shot(out, shot.name)) return sn_fail(err, SN_ERR_INPUT, "it lists shot %s twice", shot.name);
        if (!read_shot(step, &f, sn_path_folder(arena, path), &shot, err)) return sn_fail_in(err, "shot %s", shot.name);
        sn_map_put_text(arena, &out->shot_places, shot.name, out->shots.count);
        SN_PUSH(arena, out->shots, shot);
    }
    return sn_manifest_check_kinds(arena, out, err);
}

const char *sn_shot_file_in(sn_arena *arena, const char *folder, const char *shot) {
    return sn_path_join(arena, folder, sn_text_format(arena, SN_SHOT_PREFIX "%s.fbx", shot));
}

bool sn_manifest_of_shot_file(sn_step *step, const char *file, sn_shot_manifest *out, sn_error *err) {
    const char *shot = sn_shot_of_file_name(step->arena, file), *beside = sn_path_folder(step->arena, file);
    const char *const folders[] = {sn_path_join(step->arena, beside, SN_MANIFEST_FOLDER), beside};
    finder f = {step->arena};
    *out = (sn_shot_manifest){0};
    for (int i = 0; i < SN_COUNT(folders) && shot; i++) {
        if (!find_file(&f, folders[i], sn_text_format(step->arena, SN_SHOT_PREFIX "%s.json", shot))) continue;
        out->name = shot;
        return read_shot(step, &f, folders[i], out, err);
    }
    return true;
}

const sn_shot_manifest *sn_manifest_shot(const sn_manifest *manifest, const char *name) {
    int place = sn_map_get_text(&manifest->shot_places, name);
    return place == SN_NONE ? NULL : &manifest->shots.items[place];
}

sn_tag_list sn_manifest_cast(sn_arena *arena, const sn_manifest *manifest) {
    sn_tag_list cast = {0};
    sn_map seen = {0};
    for (int shot = 0; shot < manifest->shots.count; shot++)
        for (int i = 0; i < manifest->shots.items[shot].tags.count; i++) {
            const sn_tag *tag = &manifest->shots.items[shot].tags.items[i];
            if (sn_map_get_text(&seen, tag->role) != SN_NONE) continue;
            sn_map_put_text(arena, &seen, tag->role, 0);
            SN_PUSH(arena, cast, *tag);
        }
    return cast;
}

const sn_tag *sn_shot_manifest_tag(const sn_shot_manifest *shot, const char *role) {
    for (int i = 0; i < shot->tags.count; i++)
        if (sn_text_equal(shot->tags.items[i].role, role)) return &shot->tags.items[i];
    return NULL;
}

bool sn_shot_manifest_holds(const sn_shot_manifest *shot, sn_text_list roles) {
    for (int i = 0; i < roles.count; i++)
        if (sn_shot_manifest_tag(shot, roles.items[i])) return true;
    return roles.count == 0;
}

bool sn_check_roles(sn_arena *arena, sn_tag_list cast, sn_text_list roles, sn_error *err) {
    sn_text_list known = {0};
    sn_map places = {0};
    for (int i = 0; i < cast.count; i++) {
        SN_PUSH(arena, known, cast.items[i].role);
        sn_map_put_text(arena, &places, cast.items[i].role, i);
    }
    for (int i = 0; i < roles.count; i++)
        if (sn_map_get_text(&places, roles.items[i]) == SN_NONE)
            return sn_fail(err, SN_ERR_INPUT, "no shot holds \"%s\"; the roles are %s", roles.items[i],
                           known.count ? sn_text_join(arena, known.items, known.count, LISTED_ROLES) : "none");
    return true;
}

static void save_json(sn_step *step, const char *path, const json_t *value, bool may_replace_input) {
    sn_buffer text = {.arena = step->arena};
    sn_json_write(&text, value, true);
    SN_PUSH(step->arena, step->parts, (sn_saved_part){path, NULL, sn_buffer_bytes(&text), may_replace_input});
}

static json_t *start_manifest(sn_arena *arena, const sn_manifest *manifest, const json_t *stated) {
    json_t *object = sn_json_own(arena, stated ? json_deep_copy(stated) : json_object());
    json_object_set_new(object, "campaign", sn_json_text(manifest->campaign));
    json_object_set_new(object, "scene", sn_json_text(manifest->scene));
    return object;
}

static void put_tags(sn_arena *arena, json_t *object, const char *key, sn_tag_list tags, sn_asset_kind kind,
                     bool as_list) {
    json_t *value = as_list ? json_array() : json_object();
    for (int i = 0; i < tags.count; i++) {
        const sn_tag *tag = &tags.items[i];
        if (tag->kind != kind) continue;
        if (as_list)
            json_array_append_new(value, sn_json_text(tag->role));
        else
            json_object_set_new(value, sn_text_valid(arena, tag->name), sn_json_text(tag->role));
    }
    bool is_spaced = kind == SN_PROP && json_object_get(object, SPACED_PROPS_KEY) && !json_object_get(object, key);
    json_object_set_new(object, is_spaced ? SPACED_PROPS_KEY : key, value);
}

void sn_manifest_save(sn_step *step, const sn_manifest *manifest, const char *folder, bool may_replace_input) {
    sn_arena *arena = step->arena;
    const char *data = sn_path_join(arena, folder, SN_MANIFEST_FOLDER);
    json_t *scene = start_manifest(arena, manifest, manifest->stated), *names = json_array();
    json_object_set_new(scene, "shots", names);
    for (int i = 0; i < manifest->shots.count; i++) {
        const sn_shot_manifest *shot = &manifest->shots.items[i];
        json_t *object = start_manifest(arena, manifest, shot->stated);
        json_object_set_new(object, "shot", sn_json_text(shot->name));
        json_object_set_new(object, "start_frame", json_integer(shot->frames.first));
        json_object_set_new(object, "end_frame", json_integer(shot->frames.last));
        for (int kind = 0; kind < SN_ROLE_KINDS; kind++)
            put_tags(arena, object, sn_asset_kinds[kind].shot_key, shot->tags, kind, false);
        const char *file =
            shot->path ? sn_path_name(shot->path) : sn_text_format(arena, SN_SHOT_PREFIX "%s.json", shot->name);
        save_json(step, sn_path_join(arena, data, file), object, may_replace_input);
        json_array_append_new(names, sn_json_text(shot->name));
    }
    sn_tag_list cast = sn_manifest_cast(arena, manifest);
    for (int kind = 0; kind < SN_ROLE_KINDS; kind++)
        put_tags(arena, scene, sn_asset_kinds[kind].scene_key, cast, kind, kind != SN_PROP);
    const char *name = manifest->path ? sn_path_name(manifest->path)
                                      : sn_text_format(arena, "%s.json", sn_as_file_word(arena, manifest->scene));
    save_json(step, sn_path_join(arena, data, name), scene, may_replace_input);
}
