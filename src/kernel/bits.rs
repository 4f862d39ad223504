//! Packed booleans: item `i` is bit `i % 64` of word `i / 64`.

use super::lane::Lane;
use super::simd::{Isa, simd};

#[inline(always)]
pub fn words_for(len: usize) -> usize {
    len.div_ceil(64)
}

/// A word whose low `len` bits are set, for `len` up to 64.
#[inline(always)]
pub fn mask(len: usize) -> u64 {
    if len >= 64 { !0 } else { (1 << len) - 1 }
}

#[inline(always)]
pub fn get(words: &[u64], i: usize) -> bool {
    words[i / 64] >> (i % 64) & 1 == 1
}

#[inline(always)]
pub fn set(words: &mut [u64], i: usize, bit: bool) {
    words[i / 64] = words[i / 64] & !(1 << (i % 64)) | (bit as u64) << (i % 64);
}

/// The 64 bits from `start` on, with zeros past the last word.
#[inline(always)]
pub fn read(words: &[u64], start: usize) -> u64 {
    if let Some(&[low, high]) = words.get(start / 64..start / 64 + 2) {
        return ((u128::from(high) << 64 | u128::from(low)) >> (start % 64)) as u64;
    }
    words.get(start / 64).map_or(0, |word| word >> (start % 64))
}

/// Writes the low `len` bits of `bits` at `start`, for `len` from 1 to 64.
#[inline(always)]
pub fn write(words: &mut [u64], start: usize, len: usize, bits: u64) {
    let (i, shift, mask) = (start / 64, start % 64, mask(len));
    words[i] = words[i] & !(mask << shift) | (bits & mask) << shift;
    if shift + len > 64 {
        words[i + 1] = words[i + 1] & !(mask >> (64 - shift)) | (bits & mask) >> (64 - shift);
    }
}

/// Zeroes the bits past `len` in the last word.
#[inline(always)]
pub fn clear_tail(words: &mut [u64], len: usize) {
    if !len.is_multiple_of(64) {
        words[len / 64] &= mask(len % 64);
    }
}

#[inline(always)]
pub fn copy(to: &mut [u64], to_start: usize, from: &[u64], from_start: usize, len: usize) {
    if len > 64 {
        copy_long(to, to_start, from, from_start, len);
    } else if len > 0 {
        write(to, to_start, len, read(from, from_start));
    }
}

fn copy_long(to: &mut [u64], to_start: usize, from: &[u64], from_start: usize, len: usize) {
    let head = to_start.wrapping_neg() % 64;
    if head > 0 {
        write(to, to_start, head, read(from, from_start));
    }
    let (to, start) = (&mut to[words_for(to_start)..], from_start + head);
    let (whole, tail) = ((len - head) / 64, (len - head) % 64);
    let (body, source, shift) = (&mut to[..whole], &from[start / 64..], start % 64);
    if shift == 0 {
        body.copy_from_slice(&source[..whole]);
    } else {
        let (lows, highs) = (&source[..whole], &source[1..][..whole]);
        simd!(|_| shift_words(body, lows, highs, shift));
    }
    if tail > 0 {
        write(to, whole * 64, tail, read(from, start + whole * 64));
    }
}

/// As arguments, the slices are known not to overlap, which lets the loop be vectorised.
#[inline(always)]
fn shift_words(to: &mut [u64], lows: &[u64], highs: &[u64], shift: usize) {
    for i in 0..to.len().min(lows.len()).min(highs.len()) {
        to[i] = lows[i] >> (shift % 64) | highs[i] << ((64 - shift) % 64);
    }
}

#[inline]
pub fn fill(words: &mut [u64], start: usize, len: usize, bit: bool) {
    let word = if bit { !0 } else { 0 };
    let head = if len <= 64 { len } else { start.wrapping_neg() % 64 };
    if head > 0 {
        write(words, start, head, word);
    }
    let (first, whole, tail) = (words_for(start), (len - head) / 64, (len - head) % 64);
    if whole > 0 {
        words[first..first + whole].fill(word);
    }
    if tail > 0 {
        write(words, (first + whole) * 64, tail, word);
    }
}

/// Repeats the first `period` bits until there are `len`.
pub fn cycle(words: &mut [u64], period: usize, len: usize) {
    let mut done = period;
    // Once a repeat ends on a word boundary, the rest is a copy of whole words.
    while done < len && !done.is_multiple_of(64) {
        let count = done.min(len - done);
        let first = words_for(done);
        let head = (done.wrapping_neg() % 64).min(count);
        write(words, done, head, words[0]);
        let (from, to) = words.split_at_mut(first);
        copy(to, 0, from, head, count - head);
        done += count;
    }
    if done < len {
        super::copy::cycle(&mut words[..words_for(len)], done / 64);
    }
    clear_tail(words, len);
}

pub fn count(words: &[u64]) -> usize {
    simd!(|_| words.iter().map(|word| word.count_ones() as usize).sum())
}

#[inline(always)]
pub fn count_range(words: &[u64], start: usize, len: usize) -> usize {
    let whole = if len > 64 { len / 64 } else { 0 };
    let body: u32 = (0..whole).map(|i| read(words, start + i * 64).count_ones()).sum();
    (body + (read(words, start + whole * 64) & mask(len - whole * 64)).count_ones()) as usize
}

/// The place of the first `bit` from `start` on, or `len` if there is none.
#[inline]
pub fn position(words: &[u64], start: usize, len: usize, bit: bool) -> usize {
    let flip = if bit { 0 } else { !0 };
    let mut at = start;
    while at < len {
        let word = (words[at / 64] ^ flip) >> (at % 64);
        if word != 0 {
            return len.min(at + word.trailing_zeros() as usize);
        }
        at = (at / 64 + 1) * 64;
    }
    len
}

/// The places of the ones, in order.
pub fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(i, &word)| {
        let mut rest = word;
        std::iter::from_fn(move || {
            let place = (rest != 0).then(|| i * 64 + rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            place
        })
    })
}

pub fn not(words: &mut [u64], len: usize) {
    let all = &mut *words;
    simd!(|_| all.iter_mut().for_each(|word| *word = !*word));
    clear_tail(words, len);
}

/// Reverses `len` bits that start at `start` in both slices.
pub fn reverse(to: &mut [u64], from: &[u64], start: usize, len: usize) {
    let mut done = 0;
    if start == 0 && len > 128 {
        let (whole, shift) = (len / 64, len % 64);
        let (to, from) = (&mut to[..whole], &from[..words_for(len)]);
        simd!(|_| match shift {
            0 => to
                .iter_mut()
                .zip(from.iter().rev())
                .for_each(|(to, word)| *to = word.reverse_bits()),
            _ =>
                for (to, (low, high)) in to.iter_mut().zip(from.iter().zip(&from[1..]).rev()) {
                    *to = (low >> shift | high << (64 - shift)).reverse_bits();
                },
        });
        done = whole * 64;
    }
    for done in (done..len).step_by(64) {
        let count = (len - done).min(64);
        let word = read(from, start + len - done - count).reverse_bits() >> (64 - count);
        write(to, start + done, count, word);
    }
}

/// One bit for each item, written so that `test` vectorises.
#[inline(always)]
pub fn from_test<T: Copy>(isa: Isa, items: &[T], out: &mut [u64], test: impl Fn(T) -> bool) {
    let (chunks, rest) = items.as_chunks::<64>();
    let mut bytes = [0; 64];
    for (word, chunk) in out.iter_mut().zip(chunks) {
        (0..64).for_each(|i| bytes[i] = (test(chunk[i]) as u8).wrapping_neg());
        *word = isa.pack(&bytes);
    }
    if !rest.is_empty() {
        let mut bytes = [0; 64];
        bytes.iter_mut().zip(rest).for_each(|(byte, &x)| *byte = (test(x) as u8).wrapping_neg());
        out[chunks.len()] = isa.pack(&bytes);
    }
}

/// Packs items that are 0 or 1.
pub fn pack<T: Lane>(items: &[T], out: &mut [u64]) {
    simd!(|isa| from_test(isa, items, out, |x| x != T::default()))
}

/// Which integers are odd.
pub fn odd<T: Lane>(items: &[T], out: &mut [u64]) {
    simd!(|isa| from_test(isa, items, out, |x| x.to_i32() & 1 == 1))
}

/// Widens the bits from `start` on into `out`.
pub fn unpack<T: Lane>(words: &[u64], start: usize, out: &mut [T]) {
    #[inline(always)]
    fn word<T: Lane>(isa: Isa, word: u64, out: &mut [T; 64]) {
        if size_of::<T>() == 1 {
            return bytemuck::cast_slice_mut(out).copy_from_slice(&isa.unpack(word));
        }
        if size_of::<T>() == 2 {
            let bytes = isa.unpack(word);
            for i in 0..64 {
                out[i] = bytes[i].cast();
            }
            return;
        }
        for (byte, out) in word.to_le_bytes().into_iter().zip(out.as_chunks_mut::<8>().0) {
            *out = std::array::from_fn(|i| T::from_i32(byte as i32 >> i & 1));
        }
    }
    simd!(|isa| {
        let (chunks, rest) = out.as_chunks_mut::<64>();
        if !rest.is_empty() {
            let last = isa.unpack(read(words, start + chunks.len() * 64));
            rest.iter_mut().zip(last.iter()).for_each(|(out, byte)| *out = byte.cast());
        }
        if start.is_multiple_of(64) {
            for (chunk, &bits) in chunks.iter_mut().zip(&words[start / 64..]) {
                word(isa, bits, chunk);
            }
        } else {
            for (i, chunk) in chunks.iter_mut().enumerate() {
                word(isa, read(words, start + i * 64), chunk);
            }
        }
    })
}

/// Writes bits one run after another, without reading what is there.
pub struct Writer<'a> {
    words: &'a mut [u64],
    len: usize,
    pending: u64,
}

impl<'a> Writer<'a> {
    #[inline(always)]
    pub fn new(words: &'a mut [u64]) -> Writer<'a> {
        Writer { words, len: 0, pending: 0 }
    }

    /// Appends `count` bits, up to 64. The higher bits of `bits` must be zero.
    #[inline(always)]
    pub fn push(&mut self, bits: u64, count: usize) {
        let used = self.len % 64;
        self.pending |= bits << used;
        if used + count >= 64 {
            self.words[self.len / 64] = self.pending;
            self.pending = bits >> 1 >> (63 - used);
        }
        self.len += count;
    }

    #[inline(always)]
    pub fn finish(self) {
        if !self.len.is_multiple_of(64) {
            self.words[self.len / 64] = self.pending;
        }
    }
}
