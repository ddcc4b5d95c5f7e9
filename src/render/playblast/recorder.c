#include "render/playblast/recorder.h"

#include "base/process.h"
#include "base/spool.h"
#include "base/text.h"
#include "render/playblast/projector.h"
#include "render/playblast/yuv.h"

typedef struct recorder {
    sn_step *step;
    sn_arena *scratch;
    const sn_screening *screening;
    const char *ffmpeg;
    sn_projector *projector;
    sn_spool *spool;
} recorder;

static bool tell_progress(const recorder *r, int frame, sn_error *err) {
    return r->step->host->progress(r->step->host->self, (double)frame / r->screening->frame_count, err);
}

/* One thread, since the bytes depend on their number. A key frame every second keeps scrubbing quick. A fixed
 * quantizer spares x264 a second look at each frame. */
static sn_process *start_ffmpeg(const recorder *r, sn_error *err) {
    sn_arena *arena = r->scratch;
    const sn_screening *screening = r->screening;
    const char *size = sn_text_format(arena, "%dx%d", sn_screening_pane_count(screening) * screening->size.width,
                                      screening->size.height);
    const char *rate = sn_text_format(arena, "%d/%d", screening->rate.frames, screening->rate.seconds);
    const char *key_interval = sn_text_format(arena, "%d", (int)ceil(sn_rate_fps(screening->rate)));
    /* clang-format off */
    const char *const words[] = {
        r->ffmpeg, "-hide_banner", "-loglevel", "error", "-y",
        "-filter_threads", "1", "-probesize", "32",
        "-f", "rawvideo", "-pixel_format", "yuv420p", "-video_size", size, "-framerate", rate, "-i", "pipe:0",
        "-c:v", "libx264", "-preset", "ultrafast", "-qp", "20", "-g", key_interval, "-threads", "1",
        /* ffmpeg 7 takes frames that state nothing for BT.601, and would convert them. */
        "-vf", "setparams=colorspace=bt709:range=tv",
        "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1", "-color_range", "tv",
        "-fflags", "+bitexact", "-movflags", "+faststart",
        "-f", "mp4", sn_text_format(arena, "file:%s", sn_spool_path(r->spool)), NULL};
    /* clang-format on */
    return sn_process_start(arena, words, err);
}

static bool encode_frames(const recorder *r, sn_error *err) {
    sn_process *ffmpeg = start_ffmpeg(r, err);
    if (!ffmpeg) return false;
    uint8_t *yuv = NULL;
    for (int frame = 0; frame < r->screening->frame_count; frame++) {
        if (!tell_progress(r, frame, err)) return false;
        const sn_image *image = sn_projector_draw(r->projector, frame);
        if (!yuv) yuv = SN_ARRAY_UNSET(r->scratch, uint8_t, sn_yuv_size(image));
        sn_image_to_yuv(image, yuv);
        if (!sn_process_feed(ffmpeg, (sn_bytes){yuv, sn_yuv_size(image)}, err)) return false;
    }
    return sn_process_finish(ffmpeg, err);
}

static bool record_video(const recorder *r, sn_error *err) {
    sn_step *step = r->step;
    sn_product_part video = {".mp4"};
    if (!encode_frames(r, err)) {
        /* An interrupt from the terminal reaches ffmpeg too, and is then the real cause. */
        if (tell_progress(r, r->screening->frame_count, err))
            sn_error_locate(err, "cannot encode the video (--png needs no ffmpeg)");
        return false;
    }
    if (!sn_spool_content(r->spool, &video.content, err)) return false;
    if (video.content.size == 0) return sn_fail(err, SN_ERR_FILE, "%s wrote no video", r->ffmpeg);
    SN_PUSH(step->arena, step->product_parts, video);
    return true;
}

static bool record_frames(const recorder *r, sn_error *err) {
    sn_step *step = r->step;
    int first = step->product_parts.count;
    for (int frame = 0; frame < r->screening->frame_count; frame++) {
        sn_arena *scratch = sn_arena_child(r->scratch);
        sn_bytes png;
        if (!tell_progress(r, frame, err) ||
            !sn_image_to_png(scratch, sn_projector_draw(r->projector, frame), &png, err) ||
            !sn_spool_add(r->spool, png, err))
            return false;
        const char *suffix =
            sn_text_format(step->arena, "_frames/%04lld.png", (long long)r->screening->first_frame + frame);
        SN_PUSH(step->arena, step->product_parts, (sn_product_part){suffix, {NULL, png.size}});
        sn_arena_free(scratch);
    }
    sn_bytes all;
    if (!sn_spool_content(r->spool, &all, err)) return false;
    for (int i = first; i < step->product_parts.count; i++) {
        step->product_parts.items[i].content.data = all.data;
        all.data += step->product_parts.items[i].content.size;
    }
    return true;
}

bool sn_record_screening(sn_step *step, sn_arena *scratch, sn_screening *screening, const char *ffmpeg, sn_error *err) {
    recorder r = {
        step, scratch, screening, ffmpeg, sn_projector_new(scratch, screening), sn_spool_new(step->arena, err)};
    return r.spool && (ffmpeg ? record_video(&r, err) : record_frames(&r, err));
}
