/* Runs jobs through the public interface and prints their reports:
 *
 *     run_job '{"input": "walk.bvh", "steps": [{"op": "convert", "fps": 30}], "output": "walk.glb"}'
 *
 * With no job it prints the operations that a step can name. */
#include <sinew/sinew.h>

#include <stdio.h>
#include <stdlib.h>

static bool show_progress(void *stream, double done) {
    fprintf((FILE *)stream, "%3.0f%%\r", done * 100);
    return true;
}

int main(int argc, char **argv) {
    sinew_session *session = sinew_session_new();
    if (!session) return EXIT_FAILURE;
    const char *operations = argc < 2 ? sinew_operations(session) : NULL;
    if (operations) fputs(operations, stdout);

    sinew_status status = SINEW_OK;
    for (int i = 1; i < argc && status == SINEW_OK; i++) {
        status = sinew_run(session, argv[i], show_progress, stderr);
        fputs(sinew_report(session), stdout);
    }
    if (status != SINEW_OK) fprintf(stderr, "sinew %s: %s\n", sinew_version(), sinew_error(session));
    sinew_session_free(session);
    return status == SINEW_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
