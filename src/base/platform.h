/* The little that differs on Windows and needs no call to the system. */
#pragma once

#ifdef _WIN32
enum { SN_IS_WINDOWS = 1 };
#else
enum { SN_IS_WINDOWS = 0 };
#endif

#ifdef _MSC_VER
#define SN_THREAD_LOCAL __declspec(thread)
#else
#define SN_THREAD_LOCAL _Thread_local
#endif
