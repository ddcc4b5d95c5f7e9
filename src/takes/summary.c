#include "takes/summary.h"

#include "base/layout.h"
#include "op/times.h"

enum { FRAME_DECIMALS = 3 };

int64_t sn_take_key_count(const sn_take *take) {
    int64_t count = 0;
    for (const sn_layer *layer = take->layers.items; layer < take->layers.items + take->layers.count; layer++) {
        for (int place = 0; place < 4 * layer->tracks.count; place++) {
            const sn_curve *curve = layer->tracks.items[place / 4].curves[place % 4];
            count += curve ? curve->key_count : 0;
        }
    }
    return count;
}

int sn_take_event_count(const sn_take *take) {
    int count = 0;
    for (int event = 0; event < take->events.count; event++)
        count += !take->events.items[event].is_deleted;
    return count;
}

static json_t *take_list(json_t *result, const sn_scene *scene) {
    if (!json_object_get(result, "takes"))
        json_object_update_new(result, json_pack("{so s[]}", "fps", sn_json_number(sn_rate_fps(scene->rate)), "takes"));
    return json_object_get(result, "takes");
}

json_t *sn_summarize_take(json_t *result, const sn_scene *scene, const sn_take *take) {
    sn_ticks length = take->stop - take->start;
    json_t *entry = json_pack("{so so so sI so si sI si}", "name", sn_json_text(take->name), "start_frame",
                              sn_json_number(sn_shown_frame(scene->rate, take->start)), "end_frame",
                              sn_json_number(sn_shown_frame(scene->rate, take->stop)), "frames",
                              (json_int_t)llround(sn_ticks_to_frames(scene->rate, length)) + 1, "seconds",
                              sn_json_number(sn_ticks_to_seconds(length)), "layers", take->layers.count, "keys",
                              (json_int_t)sn_take_key_count(take), "events", sn_take_event_count(take));
    json_array_append_new(take_list(result, scene), entry);
    return entry;
}

void sn_summarize_scene(json_t *result, const sn_scene *scene) {
    take_list(result, scene);
    for (int take = 0; take < scene->takes.count; take++)
        sn_summarize_take(result, scene, &scene->takes.items[take]);
}

void sn_describe_take_columns(const json_t *result, const sn_take_column *columns, int count, sn_buffer *out) {
    const json_t *takes = json_object_get(result, "takes");
    if (json_array_size(takes) == 0) {
        sn_buffer_add_text(out, "no takes\n");
        return;
    }
    sn_buffer alignment = {.arena = out->arena};
    sn_buffer_add_text(&alignment, "l");
    sn_buffer_repeat(&alignment, 'r', (size_t)count);
    sn_table table = {.arena = out->arena, .columns = sn_buffer_text(&alignment)};
    sn_table_add(&table, "take");
    for (int column = 0; column < count; column++)
        sn_table_add(&table, columns[column].heading);
    for (size_t row = 0; row < json_array_size(takes); row++) {
        const json_t *take = json_array_get(takes, row);
        sn_table_add(&table, json_string_value(json_object_get(take, "name")));
        for (int column = 0; column < count; column++) {
            double value = json_number_value(json_object_get(take, columns[column].key));
            sn_table_add_number(&table, value, value == floor(value) ? 0 : columns[column].decimals);
        }
    }
    sn_table_write(out, &table, 0);
}

void sn_describe_takes(const json_t *result, sn_buffer *out) {
    static const sn_take_column columns[] = {{"start_frame", "first", FRAME_DECIMALS},
                                             {"end_frame", "last", FRAME_DECIMALS},
                                             {"frames", "frames"},
                                             {"seconds", "seconds", FRAME_DECIMALS},
                                             {"layers", "layers"},
                                             {"keys", "keys"},
                                             {"events", "events"}};
    sn_describe_take_columns(result, columns, SN_COUNT(columns), out);
}
