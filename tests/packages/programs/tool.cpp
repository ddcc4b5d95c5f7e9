// Runs the job that it is given, from C++, and prints the report.
#include <sinew/sinew.h>

#include <cstdio>
#include <memory>

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    const std::unique_ptr<sinew_session, void (*)(sinew_session *)> session(sinew_session_new(), sinew_session_free);
    const auto go_on = [](void *, double) { return true; };
    const sinew_status status = sinew_run(session.get(), argv[1], go_on, nullptr);
    std::fputs(sinew_report(session.get()), stdout);
    return status == SINEW_OK ? 0 : 1;
}
