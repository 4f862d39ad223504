//! Stable grades of unsigned keys. Which one is best depends on how many keys there are and how
//! widely they are spread.

use super::lane::Lane;
use super::simd::simd;

/// The most keys that [`rows_by_ranking`] takes.
pub const FEW: usize = 192;

/// The bits that one of its keys may have.
pub const KEY_BITS: u32 = 23;

/// Counts, for each key, the keys below it. That is quadratic, but has no branches and vectorises.
#[inline(always)]
fn by_ranking(keys: &[u32], out: &mut [i32]) {
    /// The place breaks ties, which makes the grade stable. The keys after the last are below none.
    #[inline(always)]
    fn tagged<const N: usize>(keys: &[u32]) -> [i32; N] {
        let mut tagged = [i32::MAX; N];
        tagged
            .iter_mut()
            .zip(keys)
            .zip(0..)
            .for_each(|((out, &key), i)| *out = (key as i32) << (31 - KEY_BITS) | i);
        tagged
    }
    /// All the counts fit the vector registers, and go up together.
    #[inline(always)]
    fn rank<const N: usize>(keys: &[u32], out: &mut [i32]) {
        let (tagged, mut below) = (tagged::<N>(keys), [0_i32; N]);
        for &key in &tagged[..keys.len()] {
            (0..N).for_each(|i| below[i] += (key < tagged[i]) as i32);
        }
        below[..keys.len()].iter().zip(0..).for_each(|(&place, i)| out[place as usize] = i);
    }
    match keys.len() {
        ..=8 => rank::<8>(keys, out),
        9..=16 => rank::<16>(keys, out),
        17..=32 => rank::<32>(keys, out),
        33..=64 => rank::<64>(keys, out),
        65..=96 => rank::<96>(keys, out),
        len => {
            let tagged = tagged::<FEW>(keys);
            for (&key, i) in tagged[..len].iter().zip(0..) {
                let below: u32 = tagged[..len.next_multiple_of(32)]
                    .iter()
                    .map(|&other| u32::from(other < key))
                    .sum();
                out[below as usize] = i;
            }
        }
    }
}

/// Grades each row of `len` keys by ranking them.
pub fn rows_by_ranking(keys: &[u32], len: usize, out: &mut [i32]) {
    simd!(|_| for (keys, out) in keys.chunks_exact(len).zip(out.chunks_exact_mut(len)) {
        by_ranking(keys, out);
    })
}

/// Visits each item with its place, and polls after each million.
#[inline(always)]
fn polled<T: Copy, E>(
    items: &[T],
    poll: impl Fn() -> Result<(), E>,
    mut visit: impl FnMut(usize, T),
) -> Result<(), E> {
    const CHUNK: usize = 1 << 20;
    for (n, chunk) in items.chunks(CHUNK).enumerate() {
        if n > 0 {
            poll()?;
        }
        chunk.iter().enumerate().for_each(|(i, &item)| visit(n * CHUNK + i, item));
    }
    Ok(())
}

/// Turns counts into the place where each key's run starts.
fn to_starts(counts: &mut [u32]) {
    let mut total = 0;
    counts.iter_mut().for_each(|count| (*count, total) = (total, total + *count));
}

/// For keys below `counts.len()`. The counts start as zeros, and end as the end of each key's run.
pub fn by_counting<E>(
    keys: &[u32],
    counts: &mut [u32],
    out: &mut [i32],
    poll: impl Fn() -> Result<(), E>,
) -> Result<(), E> {
    polled(keys, &poll, |_, key| counts[key as usize] += 1)?;
    to_starts(counts);
    polled(keys, &poll, |i, key| {
        let next = &mut counts[key as usize];
        out[*next as usize] = i as i32;
        *next += 1;
    })
}

/// Sorts items from `low` up, which need no grade: equal ones cannot be told apart.
pub fn values_by_counting<T: Lane, E>(
    items: &[T],
    low: i32,
    down: bool,
    counts: &mut [i32],
    mut out: &mut [T],
    poll: impl Fn() -> Result<(), E>,
) -> Result<(), E> {
    polled(items, poll, |_, item| counts[item.to_i32().wrapping_sub(low) as u32 as usize] += 1)?;
    for i in 0..counts.len() {
        let i = if down { counts.len() - 1 - i } else { i };
        let run;
        (run, out) = out.split_at_mut(counts[i] as usize);
        run.fill(T::from_i32(low + i as i32));
    }
    Ok(())
}

const MOST_DIGITS: usize = 1 << 11;

/// One pass of a radix sort: moves `item(i)` to where its digit's run has got to.
#[inline(always)]
fn distribute<S: Copy, T, E>(
    from: &[S],
    to: &mut [T],
    next: &mut [u32; MOST_DIGITS],
    digit: impl Fn(S) -> usize,
    item: impl Fn(usize, S) -> T,
    poll: impl Fn() -> Result<(), E>,
) -> Result<(), E> {
    polled(from, poll, |i, source| {
        let next = &mut next[digit(source) % MOST_DIGITS];
        to[*next as usize] = item(i, source);
        *next += 1;
    })
}

/// For keys below `1 << bits`, in two or three passes. `scratch` has two words for each key.
pub fn by_radix<E>(
    keys: &[u32],
    bits: u32,
    scratch: &mut [u64],
    out: &mut [i32],
    poll: impl Fn() -> Result<(), E>,
) -> Result<(), E> {
    let passes = bits.div_ceil(11).max(2);
    let width = bits.div_ceil(passes);
    let digit = move |key: u32, pass: u32| (key >> (pass * width) & ((1 << width) - 1)) as usize;
    let mut next = [[0; MOST_DIGITS]; 3];
    polled(keys, &poll, |_, key| {
        (0..3).for_each(|pass| next[pass][digit(key, pass as u32) % MOST_DIGITS] += 1);
    })?;
    next.iter_mut().for_each(|counts| to_starts(&mut counts[..1 << width]));
    let (mut tagged, mut spare) = scratch.split_at_mut(keys.len());
    let tag = |i: usize, key: u32| (key as u64) << 32 | i as u64;
    distribute(keys, tagged, &mut next[0], |key| digit(key, 0), tag, &poll)?;
    if passes == 3 {
        distribute(
            tagged,
            spare,
            &mut next[1],
            |both| digit((both >> 32) as u32, 1),
            |_, both| both,
            &poll,
        )?;
        std::mem::swap(&mut tagged, &mut spare);
    }
    let last = |both: u64| digit((both >> 32) as u32, passes - 1);
    distribute(tagged, out, &mut next[passes as usize - 1], last, |_, both| both as i32, &poll)
}

/// A stable merge sort whose comparison may fail. `scratch` is as long as `items`.
pub fn by_merging<E>(
    items: &mut [i32],
    scratch: &mut [i32],
    is_less: &mut impl FnMut(i32, i32) -> Result<bool, E>,
) -> Result<(), E> {
    let middle = items.len() / 2;
    if middle == 0 {
        return Ok(());
    }
    by_merging(&mut items[..middle], scratch, is_less)?;
    by_merging(&mut items[middle..], scratch, is_less)?;
    if !is_less(items[middle], items[middle - 1])? {
        return Ok(());
    }
    scratch[..middle].copy_from_slice(&items[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let takes_right = right < items.len() && is_less(items[right], scratch[left])?;
        items[left + right - middle] = if takes_right { items[right] } else { scratch[left] };
        (left, right) = (left + !takes_right as usize, right + takes_right as usize);
    }
    Ok(())
}

/// An integer that is ordered as the float is.
#[inline(always)]
pub fn float_key(x: f64) -> u64 {
    let bits = (x + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// Like [`intervals`], added to `first`, by comparing every item with every bound.
pub fn few_intervals<T: Lane>(bounds: &[T], items: &[T], first: i8, out: &mut [i8]) {
    simd!(|_| for (out, items) in out.chunks_mut(2048).zip(items.chunks(2048)) {
        out.fill(first);
        for bound in bounds {
            for (out, item) in out.iter_mut().zip(items) {
                *out = out.wrapping_add((bound <= item) as i8);
            }
        }
    })
}

/// For each item, how many of the sorted `bounds` are at or below it.
pub fn intervals<T: Copy + PartialOrd>(bounds: &[T], items: &[T], out: &mut [i32]) {
    // Eight searches at a time hide the wait for each one's next bound.
    for (out, items) in out.chunks_mut(8).zip(items.chunks(8)) {
        let items: [T; 8] = std::array::from_fn(|i| items[i.min(items.len() - 1)]);
        let (mut low, mut len) = ([0; 8], bounds.len() + 1);
        while len > 1 {
            let half = len / 2;
            for (low, item) in low.iter_mut().zip(items) {
                let is_past = bounds[*low + half - 1] <= item;
                *low = std::hint::select_unpredictable(is_past, *low + half, *low);
            }
            len -= half;
        }
        out.iter_mut().zip(low).for_each(|(out, low)| *out = low as i32);
    }
}

pub fn is_ascending<T: Lane>(items: &[T]) -> bool {
    simd!(|_| items
        .iter()
        .zip(items.get(1..).unwrap_or_default())
        .fold(true, |all, (a, b)| all & (a <= b)))
}
