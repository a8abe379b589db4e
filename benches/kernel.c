/* The least that cubic mixing can be: one AVX2 loop over floats that are ready, with no seams, ramps or ceiling. */
#include "bench.h"

#if defined __x86_64__ || defined __i386__
#include <immintrin.h>
#include <string.h>

enum { BITS = 24, ONE = 1 << BITS };

static float source[SAMPLE_RATE], left[BLOCK], right[BLOCK];

__attribute__((target("avx2,fma"), noinline)) static void mix(uint64_t position, uint32_t step, float gain) {
    const __m256i offsets = _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32((int)step));
    const __m256i mask = _mm256_set1_epi32(ONE - 1);
    for (int frame = 0; frame < BLOCK; frame += 8, position += 8 * step) {
        const __m256i lanes = _mm256_add_epi32(_mm256_set1_epi32((int)(position % ONE)), offsets);
        const __m256i index = _mm256_srli_epi32(lanes, BITS);
        const __m256 t = _mm256_cvtepi32_ps(_mm256_and_si256(lanes, mask)) * (1.0f / ONE);
        const float *at = source + (position >> BITS);
        const __m256 a = _mm256_permutevar8x32_ps(_mm256_loadu_ps(at), index);
        const __m256 b = _mm256_permutevar8x32_ps(_mm256_loadu_ps(at + 1), index);
        const __m256 c = _mm256_permutevar8x32_ps(_mm256_loadu_ps(at + 2), index);
        const __m256 d = _mm256_permutevar8x32_ps(_mm256_loadu_ps(at + 3), index);
        const __m256 third = (d - a) * (1.0f / 6) + (b - c) * 0.5f;
        const __m256 value = ((third * t + ((a + c) * 0.5f - b)) * t + ((c - a) * 0.5f - third)) * t + b;
        _mm256_storeu_ps(left + frame, _mm256_loadu_ps(left + frame) + value * gain);
        _mm256_storeu_ps(right + frame, _mm256_loadu_ps(right + frame) + value * (gain / 2));
    }
}

double mix_bare_kernel(int blocks) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return 0;
    const int16_t *pcm = tone();
    for (int i = 0; i < SAMPLE_RATE; i++) source[i] = pcm[i];
    const double start = now_ns();
    for (int block = 0; block < blocks; block++) {
        memset(left, 0, sizeof left);
        memset(right, 0, sizeof right);
        for (int voice = 0; voice < VOICES; voice++) {
            const uint32_t step = (uint32_t)((0.9 + 0.2 * voice / (VOICES - 1)) * SAMPLE_RATE / RATE * ONE);
            mix((uint64_t)(block % 80) * BLOCK * step, step, 0.1f);
        }
    }
    const double time = now_ns() - start;
    require(left[BLOCK - 1] != 0 && right[BLOCK - 1] != 0, "mix with the bare kernel");
    return time / (VOICES * blocks * BLOCK);
}

#else
double mix_bare_kernel(int blocks) {
    (void)blocks;
    return 0;
}
#endif
