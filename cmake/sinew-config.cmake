# Gives sinew::sinew (the shared library), sinew::static and sinew::runtime, as far as they were built.

# Found through a link, as /lib is to /usr/lib, the targets would look for their files under the wrong prefix.
get_filename_component(_sinew_targets "${CMAKE_CURRENT_LIST_DIR}/sinew-targets.cmake" REALPATH)
include("${_sinew_targets}")
unset(_sinew_targets)
