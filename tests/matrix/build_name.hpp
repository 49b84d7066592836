#pragma once

// CMakeLists.txt passes on what scripts/matrix.sh calls the platform.
#ifndef BUILD_NAME
#define BUILD_NAME "an unnamed build"
#endif
