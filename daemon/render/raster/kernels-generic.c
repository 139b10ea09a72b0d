/* The vector kernels with no vector instructions, for 32-bit Arm without NEON, such as a Pi Zero.
 */
#include "daemon/render/raster/kernels.h"

#ifdef __arm__
#define LANES 4
#define KERNELS kernels_generic
#define KERNELS_NAME "generic"
#define KERNEL_TARGET

#include "daemon/render/raster/kernels-vector.h"
#endif
