/* The scans of integers, over one vocabulary. The build compiles this for each backend, and once
 * more for the CPUs that can add products of 16-bit integers to a sum in one instruction. */
#include "core/simd/integers.h"

#define PACKING AS_BYTES
#define FORMAT bytes
#define TILES integers
#include "core/simd/scan.inc"

#define PACKING AS_SHORTS
#define FORMAT shorts
#define TILES integers
#include "core/simd/scan.inc"

const packed_kernels PASTE(pla_integer_scans, BACKEND)[PACKINGS] = {
    [AS_BYTES] = {scan_bytes, scan_jointly_bytes, estimate_bytes},
    [AS_SHORTS] = {scan_shorts, scan_jointly_shorts, estimate_shorts}};
