#include "takes/timing.h"

#include "takes/curve_cut.h"

/* What lay at `from` goes to `to`, and distances from there grow by `factor`. */
typedef struct time_map {
    sn_arena *arena;
    sn_ticks from, to;
    double factor;
    const sn_curve *latest, *latest_mapped; /* so that curves go on sharing their times */
} time_map;

static sn_ticks mapped(const time_map *map, sn_ticks time) {
    if (fabs(map->factor) == 1) return map->to + (map->factor < 0 ? map->from - time : time - map->from);
    return map->to + sn_seconds_to_ticks(sn_ticks_to_seconds(time - map->from) * map->factor);
}

static const sn_ticks *mapped_times(const time_map *map, const sn_curve *curve) {
    int count = curve->key_count;
    if (map->latest && map->latest->times == curve->times && map->latest->key_count == count)
        return map->latest_mapped->times;
    sn_ticks *times = SN_ARRAY_UNSET(map->arena, sn_ticks, count);
    for (int key = 0; key < count; key++)
        times[map->factor < 0 ? count - 1 - key : key] = mapped(map, curve->times[key]);
    return times;
}

static sn_segment reversed_segment(sn_segment old) {
    sn_interpolation way = old.interpolation == SN_HOLD        ? SN_HOLD_NEXT
                           : old.interpolation == SN_HOLD_NEXT ? SN_HOLD
                                                               : old.interpolation;
    return (sn_segment){way, old.end_slope, old.start_slope, old.end_weight, old.start_weight};
}

static const sn_segment *mapped_segments(const time_map *map, const sn_curve *curve) {
    if (!curve->segments || map->factor == 1) return curve->segments;
    int count = curve->key_count;
    sn_segment *segments = SN_ARRAY_UNSET(map->arena, sn_segment, count);
    for (int key = 0; key < count; key++) {
        segments[key] =
            map->factor < 0 ? reversed_segment(curve->segments[SN_MAX(count - 2 - key, 0)]) : curve->segments[key];
        segments[key].start_slope /= map->factor;
        segments[key].end_slope /= map->factor;
    }
    return segments;
}

static const sn_curve *mapped_curve(time_map *map, const sn_curve *old) {
    if (!old) return NULL;
    sn_curve *curve = SN_COPY(map->arena, sn_curve, old, 1);
    curve->times = mapped_times(map, old);
    curve->segments = mapped_segments(map, old);
    if (map->factor < 0) {
        double *values = SN_ARRAY_UNSET(map->arena, double, old->key_count);
        for (int key = 0; key < old->key_count; key++)
            values[key] = old->values[old->key_count - 1 - key];
        curve->values = values;
        curve->before = old->after;
        curve->after = old->before;
    }
    map->latest = old;
    return map->latest_mapped = curve;
}

static void map_foreign_curves(time_map *map, sn_layer *layer) {
    if (layer->foreign_count == 0) return;
    sn_foreign_curve *curves = SN_COPY(map->arena, sn_foreign_curve, layer->foreign_curves, layer->foreign_count);
    for (int index = 0; index < layer->foreign_count; index++)
        curves[index].curve = mapped_curve(map, curves[index].curve);
    layer->foreign_curves = curves;
}

static void map_take(time_map *map, sn_take *take) {
    for (sn_layer *layer = take->layers.items; layer < take->layers.items + take->layers.count; layer++) {
        layer->weight_curve = mapped_curve(map, layer->weight_curve);
        map_foreign_curves(map, layer);
        for (int track = 0; track < layer->tracks.count; track++)
            for (int part = 0; part < 4; part++)
                layer->tracks.items[track].curves[part] = mapped_curve(map, layer->tracks.items[track].curves[part]);
    }
    for (int index = 0; index < take->events.count; index++) {
        sn_event *event = &take->events.items[index];
        sn_ticks begins = mapped(map, event->time), ends = mapped(map, event->time + event->duration);
        event->time = SN_MIN(begins, ends);
        event->duration = SN_MAX(begins, ends) - event->time;
    }
    for (int cut = 0; cut < take->cuts.count; cut++)
        take->cuts.items[cut].time = mapped(map, take->cuts.items[cut].time);
    sn_ticks start = mapped(map, take->start), stop = mapped(map, take->stop);
    take->start = SN_MIN(start, stop);
    take->stop = SN_MAX(start, stop);
}

void sn_take_shift(sn_arena *arena, sn_take *take, sn_ticks by) {
    if (by != 0) map_take(&(time_map){arena, 0, by, 1}, take);
}

/* The cuts have their new times but their old order. A shot now begins on the frame that used to be its last. */
static void reverse_cuts(sn_arena *arena, sn_take *take, sn_ticks frame) {
    int count = take->cuts.count;
    const sn_cut *old = SN_COPY(arena, sn_cut, take->cuts.items, count);
    for (int cut = 0; cut < count; cut++) {
        sn_ticks time = cut > 0 ? old[count - cut].time + frame : SN_MIN(take->start, old[count - 1].time);
        take->cuts.items[cut] = (sn_cut){time, old[count - 1 - cut].camera};
    }
}

void sn_take_stretch(sn_scene *scene, sn_take *take, double factor) {
    if (factor == 1) return;
    map_take(&(time_map){scene->arena, factor < 0 ? take->stop : take->start, take->start, factor}, take);
    if (factor > 0) return;
    sn_take_sort_events(scene->arena, take);
    reverse_cuts(scene->arena, take, sn_frames_to_ticks(scene->rate, -factor));
}

static void trim_events(sn_take *take) {
    int kept = 0;
    for (int index = 0; index < take->events.count; index++) {
        sn_event event = take->events.items[index];
        sn_ticks begins = SN_MAX(event.time, take->start), ends = SN_MIN(event.time + event.duration, take->stop);
        if (ends < begins || (ends == begins && event.time < take->start)) continue;
        event.time = begins;
        event.duration = ends - begins;
        take->events.items[kept++] = event;
    }
    take->events.count = kept;
}

static void trim_cuts(sn_take *take) {
    int kept = 0;
    for (int index = 0; index < take->cuts.count; index++) {
        sn_cut cut = take->cuts.items[index];
        if (cut.time > take->stop && kept > 0) break;
        if (cut.time <= take->start) kept = 0;
        if (cut.time < take->start || cut.time > take->stop) cut.time = take->start;
        take->cuts.items[kept++] = cut;
    }
    take->cuts.count = kept;
}

void sn_take_trim(sn_arena *arena, sn_take *take, sn_span span) {
    sn_cutter cutter = {arena, span};
    for (sn_layer *layer = take->layers.items; layer < take->layers.items + take->layers.count; layer++) {
        layer->weight_curve = sn_cut_curve(&cutter, layer->weight_curve);
        for (int track = 0; track < layer->tracks.count; track++)
            sn_cut_track(&cutter, &layer->tracks.items[track]);
    }
    take->start = span.start;
    take->stop = span.stop;
    trim_events(take);
    trim_cuts(take);
}
