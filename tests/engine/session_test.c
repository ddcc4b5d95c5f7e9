#include "engine/session.h"

#include "base/text.h"
#include "engine/document_cache.h"
#include "support/check.h"
#include "support/text_files.h"

/* An operation that does what each test asks of it. */
typedef struct errand {
    const char *open, *read;
    const sn_document **opened;
    bool tags;
    size_t memory;
} errand;

static bool run_errand(sn_step *step, const void *options, sn_error *err) {
    const errand *asked = options;
    const sn_host *host = step->host;
    sn_bytes ignored;
    if (asked->open && !(*asked->opened = host->open(host->self, asked->open, err))) return false;
    if (asked->read && !host->read(host->self, asked->read, false, &ignored, err)) return false;
    if (asked->tags) SN_PUSH(step->arena, step->document->scene->takes.items[0].events, (sn_event){"Bang", 0, 0});
    sn_alloc_unset(step->arena, asked->memory, 1);
    step->product = sn_bytes_of_text("picture");
    return host->progress(host->self, 0.5, err);
}

static const sn_op errand_op = {.name = "errand", .run = run_errand};
static const sn_op tagging_op = {.name = "tagging", .run = run_errand, .tags_events = true};
static const sn_op picture_op = {.name = "picture", .run = run_errand, .product_suffix = ".sheet.png"};

enum { BUDGET = 16 << 20 };

typedef struct fixture {
    const temporary_folder *files;
    sn_session *session;
    sn_job job;
    sn_outcome outcome;
    sn_error err;
} fixture;

static void release_session(void *session) {
    sn_session_free(session);
}

static fixture set_up(const temporary_folder *files) {
    fixture test = {files, sn_session_new(BUDGET)};
    sn_arena_defer(files->arena, release_session, test.session);
    test.job.input = write_text_file(test.files, "in.bvh", SLIDING_BVH);
    return test;
}

static bool run(fixture *test, const sn_op *op, errand asked, const char *output) {
    sn_plan plan = {.read = {0.01, SN_UP_Y}, .write = sn_write_defaults()};
    SN_PUSH(test->files->arena, plan.steps, (sn_planned_step){op, &asked});
    sn_job job = test->job;
    job.plan = &plan;
    job.output = output ? path_inside(test->files, output) : NULL;
    return sn_session_run(test->session, &job, &test->outcome, &test->err);
}

static void an_opened_document_is_kept_until_its_file_changes(void **state) {
    fixture test = set_up(*state);
    const sn_document *first = NULL, *again = NULL;
    const char *hero = write_text_file(test.files, "hero.bvh", SLIDING_BVH);
    assert_ok(run(&test, &errand_op, (errand){.open = hero, .opened = &first}, NULL) && first, test.err);
    first->scene->rate.frames = 77; /* a mark that parsing it anew would wipe */
    int note_count = test.outcome.notes.list.count;

    assert_ok(run(&test, &errand_op, (errand){.open = hero, .opened = &again}, NULL) && again, test.err);
    assert_int_equal(again->scene->rate.frames, 77);
    assert_int_equal(test.outcome.inputs.list.count, 4); /* each with its events file */
    assert_true(note_count > 0 && test.outcome.notes.list.count == note_count);

    char *same_size = sn_text_format(test.files->arena, "%s", SLIDING_BVH);
    strstr(same_size, "Hips")[0] = 'L';
    write_text_file(test.files, "hero.bvh", same_size);
    assert_ok(run(&test, &errand_op, (errand){.open = hero, .opened = &again}, NULL), test.err);
    assert_string_equal(again->scene->nodes.items[0].name, "Lips");
}

static void the_document_unused_for_longest_is_dropped(void **state) {
    fixture test = set_up(*state);
    const sn_document *opened = NULL;
    static const int order[] = {0, 1, 2, 3, 0, 4, 0, 1}, was_kept[] = {0, 0, 0, 0, 1, 0, 1, 0};
    assert_int_equal(SN_CACHED_DOCUMENTS, 4);
    for (int i = 0; i < SN_COUNT(order); i++) {
        const char *path =
            write_text_file(test.files, sn_text_format(test.files->arena, "%d.bvh", order[i]), SLIDING_BVH);
        assert_ok(run(&test, &errand_op, (errand){.open = path, .opened = &opened}, NULL) && opened, test.err);
        assert_int_equal(opened->scene->rate.frames == 77, was_kept[i]);
        opened->scene->rate.frames = 77;
    }
}

static void a_missing_file_counts_as_an_input(void **state) {
    fixture test = set_up(*state);
    const char *absent = path_inside(test.files, "absent.json");
    assert_ok(run(&test, &errand_op, (errand){.read = absent}, NULL), test.err);
    assert_string_equal(test.outcome.inputs.list.items[2].stamp.path, absent);
    assert_false(test.outcome.inputs.list.items[2].stamp.found);
    assert_false(run(&test, &errand_op, (errand){.read = test.files->path}, NULL));
}

static void running_out_of_memory_costs_one_job(void **state) {
    fixture test = set_up(*state);
    assert_false(run(&test, &errand_op, (errand){.memory = BUDGET}, "out.bvh"));
    assert_int_equal(test.err.status, SN_ERR_LIMIT);
    assert_contains(test.err.message, "in.bvh: out of memory");
    for (int i = 0; i < 5; i++)
        assert_ok(run(&test, &errand_op, (errand){.memory = BUDGET / 2}, NULL), test.err);
}

typedef struct patience {
    int calls_left;
    double done;
} patience;

static bool wait_a_while(void *self, double done) {
    patience *watcher = self;
    assert_true(done >= watcher->done);
    watcher->done = done;
    return watcher->calls_left-- > 0;
}

static void a_job_cancelled_at_any_point_writes_nothing(void **state) {
    fixture test = set_up(*state);
    int calls = 0;
    patience watcher = {0};
    test.job.watcher = (sn_watcher){&watcher, wait_a_while};
    for (; !run(&test, &errand_op, (errand){0}, "out.bvh"); watcher = (patience){++calls}) {
        assert_int_equal(test.err.status, SN_ERR_CANCELLED);
        assert_null(read_text_file(test.files, "out.bvh"));
    }
    assert_true(calls >= 3);
    assert_near(watcher.done, 1, 0);
}

static void inputs_are_overwritten_only_when_named(void **state) {
    fixture test = set_up(*state);
    const sn_document *opened = NULL;
    errand opens_hero = {.open = write_text_file(test.files, "hero.bvh", SLIDING_BVH), .opened = &opened};
    assert_false(run(&test, &errand_op, (errand){0}, "./in.bvh"));
    assert_contains(test.err.message, "would overwrite the input");
    assert_false(run(&test, &errand_op, opens_hero, "hero.bvh"));

    test.job.may_replace_input = true;
    assert_ok(run(&test, &errand_op, opens_hero, "hero.bvh"), test.err);
    const char *side_file = write_text_file(test.files, "out.events.json", "mine");
    assert_false(run(&test, &tagging_op, (errand){.read = side_file}, "out.bvh"));
    assert_string_equal(read_text_file(test.files, "out.events.json"), "mine");
    assert_null(read_text_file(test.files, "out.bvh"));
}

static void the_events_file_follows_its_clip(void **state) {
    fixture test = set_up(*state);
    assert_ok(run(&test, &errand_op, (errand){0}, "a.bvh"), test.err);
    assert_null(read_text_file(test.files, "a.events.json"));
    assert_ok(run(&test, &tagging_op, (errand){0}, "a.bvh"), test.err);
    assert_contains(read_text_file(test.files, "a.events.json"), "\"events\": []");
    assert_ok(run(&test, &errand_op, (errand){.tags = true}, "a.bvh"), test.err);
    assert_contains(read_text_file(test.files, "a.events.json"), "Bang");

    assert_ok(run(&test, &errand_op, (errand){0}, "a.glb"), test.err);
    assert_contains(read_text_file(test.files, "a.events.json"), "Bang");
    assert_contains(SN_LAST(test.outcome.notes.list)->text, "another clip's");
    assert_ok(run(&test, &errand_op, (errand){0}, "a.bvh"), test.err);
    assert_contains(read_text_file(test.files, "a.events.json"), "\"events\": []");

    write_text_file(test.files, "a.events.json", "{\"mine\": 1}");
    assert_ok(run(&test, &errand_op, (errand){0}, "a.bvh"), test.err);
    assert_string_equal(read_text_file(test.files, "a.events.json"), "{\"mine\": 1}");
}

static void a_product_goes_beside_a_scene_or_is_the_whole_output(void **state) {
    fixture test = set_up(*state);
    assert_ok(run(&test, &picture_op, (errand){0}, "a.bvh"), test.err);
    assert_string_equal(read_text_file(test.files, "a.bvh"), SLIDING_BVH);
    assert_string_equal(read_text_file(test.files, "a.sheet.png"), "picture");
    assert_ok(run(&test, &picture_op, (errand){.tags = true}, "b.PNG"), test.err);
    assert_int_equal(test.outcome.outputs.count, 1);
    assert_string_equal(read_text_file(test.files, "b.PNG"), "picture");
}

static void a_side_file_that_cannot_be_written_keeps_the_output_as_it_was(void **state) {
    fixture test = set_up(*state);
    write_text_file(test.files, "a.bvh", "before");
    write_text_file(test.files, "a.sheet.png/in the way", "");
    assert_false(run(&test, &picture_op, (errand){0}, "a.bvh"));
    assert_string_equal(read_text_file(test.files, "a.bvh"), "before");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(an_opened_document_is_kept_until_its_file_changes),
        folder_test(the_document_unused_for_longest_is_dropped),
        folder_test(a_missing_file_counts_as_an_input),
        folder_test(running_out_of_memory_costs_one_job),
        folder_test(a_job_cancelled_at_any_point_writes_nothing),
        folder_test(inputs_are_overwritten_only_when_named),
        folder_test(the_events_file_follows_its_clip),
        folder_test(a_product_goes_beside_a_scene_or_is_the_whole_output),
        folder_test(a_side_file_that_cannot_be_written_keeps_the_output_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
