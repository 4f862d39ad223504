//! Keeps the items, or finds the places, where a mask has a 1.

use bytemuck::{Pod, cast, cast_slice, cast_slice_mut};

use super::bits;
use super::lane::Lane;
use super::simd::{HAS_SIMD128, Isa, prefer_avx2, simd};

/// For each byte, the places of its ones, with every place split into `parts` smaller ones.
const fn places<const N: usize>(parts: usize) -> [[u8; N]; 256] {
    let mut table = [[0; N]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut place, mut count) = (0, 0);
        while place < N {
            if byte >> (place / parts) & 1 == 1 {
                table[byte][count] = place as u8;
                count += 1;
            }
            place += 1;
        }
        byte += 1;
    }
    table
}

static PLACES: [[u8; 8]; 256] = places(1);
static PAIRED_PLACES: [[u8; 16]; 256] = places(2);
static QUARTERED_PLACES: [[u8; 16]; 256] = places(4);

#[inline(always)]
fn pick_u32(isa: Isa, items: [u32; 8], places: [u8; 8]) -> [u32; 8] {
    prefer_avx2!(isa, pick_u32(items, places));
    places.map(|place| items[place as usize % 8])
}

/// Writes the chosen ones of eight items, and then rubbish, to eight places.
#[inline(always)]
fn eight<T: Pod>(isa: Isa, byte: u8, items: &[T; 8], out: &mut [T]) {
    let (from, byte) = (cast_slice::<T, u8>(items), byte as usize);
    match size_of::<T>() {
        1 => {
            let [items, places] = [from, &PLACES[byte]]
                .map(|eight| bytemuck::pod_read_unaligned::<u64>(eight).into());
            cast_slice_mut(&mut out[..8])
                .copy_from_slice(&(isa.shuffle_whole(items, places) as u64).to_ne_bytes());
        }
        2 => {
            let kept = isa.shuffle_whole(
                bytemuck::pod_read_unaligned(from),
                bytemuck::pod_read_unaligned(&PAIRED_PLACES[byte]),
            );
            cast_slice_mut(&mut out[..8]).copy_from_slice(bytemuck::bytes_of(&kept));
        }
        4 if HAS_SIMD128 => {
            let mut done = 0;
            for (half, nibble) in [(&from[..16], byte & 15), (&from[16..], byte >> 4)] {
                let kept =
                    isa.shuffle(bytemuck::pod_read_unaligned(half), QUARTERED_PLACES[nibble]);
                cast_slice_mut(&mut out[done..done + 4]).copy_from_slice(&kept);
                done += nibble.count_ones() as usize;
            }
        }
        4 => {
            let kept = pick_u32(isa, bytemuck::pod_read_unaligned(from), PLACES[byte]);
            cast_slice_mut(&mut out[..8]).copy_from_slice(&kept);
        }
        8 if !HAS_SIMD128 => {
            let mut done = 0;
            for (half, nibble) in [(&from[..32], byte & 15), (&from[32..], byte >> 4)] {
                let [places, _]: [[u8; 8]; 2] = cast(PAIRED_PLACES[nibble]);
                let kept = pick_u32(isa, bytemuck::pod_read_unaligned(half), places);
                cast_slice_mut(&mut out[done..done + 4]).copy_from_slice(&kept);
                done += nibble.count_ones() as usize;
            }
        }
        _ => (0..8).for_each(|i| out[i] = items[PLACES[byte][i] as usize % 8]),
    }
}

/// Runs `dense(byte, place, out)` on each eight bits of the mask while `out` has room for its
/// rubbish, and `single(place)` on the ones that are left, or on them all if they are few.
#[inline(always)]
fn by_density<T>(
    mask: &[u64],
    len: usize,
    out: &mut [T],
    dense: impl Fn(u8, usize, &mut [T]),
    single: impl Fn(usize) -> T,
) {
    let (mut word, mut done, mut skipped) = (0, 0, 0);
    if out.len() as u64 * 24 > len as u64 {
        while word < len / 64 && done + 64 <= out.len() {
            let room = &mut out[done..done + 64];
            let mut used = 0;
            for (i, byte) in mask[word].to_le_bytes().into_iter().enumerate() {
                dense(byte, word * 64 + i * 8, &mut room[used..used + 8]);
                used += byte.count_ones() as usize;
            }
            (word, done) = (word + 1, done + used);
        }
        let mut place = word * 64;
        while let Some(room) = out.get_mut(done..done + 8).filter(|_| place + 8 <= len) {
            let byte = (mask[place / 64] >> (place % 64)) as u8;
            dense(byte, place, room);
            (place, done) = (place + 8, done + byte.count_ones() as usize);
        }
        (word, skipped) = (place / 64, bits::mask(place % 64));
    }
    for (i, ones) in (word..).zip(&mask[word..]) {
        let mut rest = ones & !std::mem::take(&mut skipped);
        while rest != 0 {
            out[done] = single(i * 64 + rest.trailing_zeros() as usize);
            (done, rest) = (done + 1, rest & (rest - 1));
        }
    }
}

/// `out` has as many items as `mask` has ones.
pub fn compress<T: Pod>(mask: &[u64], items: &[T], out: &mut [T]) {
    simd!(|isa| {
        let eights = items.as_chunks::<8>().0;
        by_density(
            mask,
            items.len(),
            out,
            #[inline(always)]
            |byte, place, out| eight(isa, byte, &eights[place / 8], out),
            |place| items[place],
        )
    })
}

/// The writer comes back, so that a long mask can be done in parts.
pub fn compress_bits<'a>(
    mask: &[u64],
    items: &[u64],
    mut out: bits::Writer<'a>,
) -> bits::Writer<'a> {
    simd!(|isa| {
        for (&mask, &word) in mask.iter().zip(items) {
            out.push(isa.extract(word, mask), mask.count_ones() as usize);
        }
        out
    })
}

/// The places of the ones, counted from `origin`. `out` has one item for each.
pub fn places_of_ones<T: Lane>(mask: &[u64], origin: i32, out: &mut [T]) {
    simd!(|isa| by_density(
        mask,
        mask.len() * 64,
        out,
        #[inline(always)]
        |byte, place, out| {
            let places = isa.offset(origin.wrapping_add(place as i32), PLACES[byte as usize]);
            out[..8].copy_from_slice(&places.map(T::from_i32));
        },
        |place| T::from_i32(origin + place as i32),
    ))
}
