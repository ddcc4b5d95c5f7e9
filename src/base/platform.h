/* For the few rules that differ on Windows and need no call to the system. */
#pragma once

#ifdef _WIN32
enum { SN_IS_WINDOWS = 1 };
#else
enum { SN_IS_WINDOWS = 0 };
#endif
