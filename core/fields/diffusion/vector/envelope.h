/* The upper envelope of a vector of cells, and the hops that it allows. diffusion.h says what those are. */
#ifndef HEX_FIELDS_DIFFUSION_VECTOR_ENVELOPE_H
#define HEX_FIELDS_DIFFUSION_VECTOR_ENVELOPE_H

#include "fields/diffusion/vector/cell_vector.h"

/* Of lanes that are read as 0 to 255: the larger of `most` and `value + more - less`, which stops at those ends. */
HEX_INLINE hex_lanes raise_to(hex_lanes most, hex_lanes value, hex_lanes more, hex_lanes less) {
#ifdef __AVX2__
    return (hex_lanes)_mm256_max_epu8((__m256i)most,
                                      _mm256_subs_epu8(_mm256_adds_epu8((__m256i)value, (__m256i)more), (__m256i)less));
#else
    typedef hex_unsigned_lanes bytes;
    bytes sum = (bytes)value + (bytes)more;
    sum |= (bytes)(sum < (bytes)value);
    sum = (sum - (bytes)less) & (bytes)(sum > (bytes)less);
    return hex_select(sum > (bytes)most, (hex_lanes)sum, most);
#endif
}

HEX_INLINE hex_lanes envelope_toward(const cell_vector *cells, int direction) {
    return cells->job->any_envelope ? cells->envelopes.toward[direction] : hex_lanes_of(0);
}

/* Raises the cells' next envelope to that of the neighbours in a direction, whose levels are higher by `rise`. */
HEX_INLINE void spread_envelope(cell_vector *cells, int direction, hex_lanes rise, hex_lanes open) {
    const hex_lanes more = ((rise > 0) & (ENVELOPE_UNIT - 1)) | (rise > 1);
    const hex_lanes less = ((rise < 1) & 1) | ((rise < 0) & hex_lanes_of(ENVELOPE_UNIT)) | (rise < -1) | ~open;
    cells->envelope = raise_to(cells->envelope, envelope_toward(cells, direction), more, less);
}

/* The edges in a direction, of those that differ by 1, whose end with the higher level is under its envelope. */
HEX_INLINE hex_lanes can_hop(const cell_vector *cells, int direction, hex_lanes gap, hex_lanes other_is_higher) {
    if (!cells->job->any_envelope) return hex_lanes_of(0);
    const hex_lanes *envelopes = cells->envelopes.toward;
    return (size_of(gap) == 1) & (hex_select(other_is_higher, envelopes[direction], envelopes[HEX_STILL]) != 0);
}

HEX_INLINE hex_lanes has_last_dither(const cell_vector *cells, int direction) {
    return cells->edges->dithers[direction] >= 2 * (EDGE_COLOURS - 1);
}

/* Those of them that a unit crosses on this tick. */
HEX_INLINE hex_lanes hops(const cell_vector *cells, int direction, hex_lanes able) {
    if (!(cells->edges->last_dithers >> direction & 1) || !to_bits(able)) return hex_lanes_of(0);
    return able & has_last_dither(cells, direction) &
           to_mask(hex_hop_coins(&cells->job->diffusion->draws, place_of(cells), direction));
}

#endif
