/* What differs between the C compiler and nvcc. Apart from texture_sample, the other headers are C that both accept. */
#pragma once

#include <assert.h>
#include <math.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Inlining is forced so that a constant feature mask removes the code that a scene does not need. */
#ifdef __CUDACC__
#define KERNEL static __host__ __device__ __forceinline__
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define KERNEL static inline /* Inlined and instrumented, the variants take minutes to compile. */
#else
#define KERNEL static inline __attribute__((always_inline))
#endif

/* ON_GPU picks between an instruction of the GPU and its portable meaning. */
#ifdef __CUDA_ARCH__
#define ON_GPU(gpu, portable) (gpu)
#define UNROLL _Pragma("unroll")
#else
#define ON_GPU(gpu, portable) (portable)
#define UNROLL
#endif

/* A stored truth value as wide as a float, so that it fits the same lane of a vector. */
typedef uint32_t LaneBool;

KERNEL uint32_t float_to_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

KERNEL float bits_to_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Both return `b` when `a` is NaN. */
KERNEL float float_min(float a, float b) {
    return ON_GPU(fminf(a, b), a < b ? a : b);
}

KERNEL float float_max(float a, float b) {
    return ON_GPU(fmaxf(a, b), a > b ? a : b);
}

/* A product that is never fused with a later sum. Host code is compiled with contraction off. */
KERNEL float rounded_product(float a, float b) {
    return ON_GPU(__fmul_rn(a, b), a * b);
}

KERNEL uint32_t count_bits(uint32_t bits) {
    return (uint32_t)ON_GPU(__popc(bits), __builtin_popcount(bits));
}

/* `bits` must not be 0. */
KERNEL uint32_t highest_bit(uint32_t bits) {
    return 31u - (uint32_t)ON_GPU(__clz((int)bits), __builtin_clz(bits));
}

KERNEL uint32_t reverse_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __brev(bits);
#else
    bits = (bits & 0x55555555u) << 1 | (bits >> 1 & 0x55555555u);
    bits = (bits & 0x33333333u) << 2 | (bits >> 2 & 0x33333333u);
    return __builtin_bswap32((bits & 0x0f0f0f0fu) << 4 | (bits >> 4 & 0x0f0f0f0fu));
#endif
}

/* One byte of `word` as a float, plus a bias. Writing it into a mantissa is four times as fast on the GPU as converting
 * it. There are two ways, which run on different units, and the second gives twice the byte. */
#define BYTE_FLOAT_BIAS 65536.0f
#define BYTE_FLOAT_BIAS_BITS 0x47800000u
#ifdef __CUDACC__
/* An instruction has room for one immediate. Hiding this one from the compiler leaves that to the selector. */
static __constant__ uint32_t hidden_bias_bits = BYTE_FLOAT_BIAS_BITS;
#endif

KERNEL float biased_byte(uint32_t word, uint32_t byte) {
    return bits_to_float(ON_GPU(__dp4a(word, 0x80u << 8 * byte, hidden_bias_bits),
                                BYTE_FLOAT_BIAS_BITS | (word >> 8 * byte & 0xffu) << 7));
}

KERNEL float biased_doubled_byte(uint32_t word, uint32_t byte) {
    return bits_to_float(ON_GPU(__byte_perm(word, hidden_bias_bits, 0x7604u | byte << 4),
                                BYTE_FLOAT_BIAS_BITS | (word >> 8 * byte & 0xffu) << 8));
}

/* The largest of three floats and 0. Floats that are not negative order as integers, which Hopper takes in threes. */
KERNEL float max3_or_zero(float a, float b, float c) {
    return ON_GPU(__int_as_float(__vimax3_s32_relu(__float_as_int(a), __float_as_int(b), __float_as_int(c))),
                  float_max(float_max(a, b), float_max(c, 0.0f)));
}

/* The smallest of three floats, or any negative one of them. */
KERNEL float min3_or_negative(float a, float b, float c) {
    return ON_GPU(__int_as_float(__vimin3_s32(__float_as_int(a), __float_as_int(b), __float_as_int(c))),
                  float_min(float_min(a, b), c));
}

/* Shifts the sign of `value` into the low end of `bits`. */
KERNEL uint32_t append_sign(uint32_t bits, float value) {
    return ON_GPU(__funnelshift_l(__float_as_uint(value), bits, 1), bits << 1 | float_to_bits(value) >> 31);
}

/* Reads a 16-byte aligned record that no running kernel writes, in wide loads through the GPU's read-only cache. */
#ifdef __CUDA_ARCH__
template <typename Record>
static __device__ __forceinline__ Record load_record(const Record *address) {
    static_assert(alignof(Record) >= 16, "records are read 16 bytes at a time");
    uint4 words[sizeof(Record) / 16];
    UNROLL
    for (unsigned i = 0; i < sizeof(Record) / 16; i++)
        words[i] = __ldg(reinterpret_cast<const uint4 *>(address) + i);
    Record record;
    memcpy(&record, words, sizeof record);
    return record;
}
#define LOAD(address) load_record(address)
#else
#define LOAD(address) (*(address))
#endif
