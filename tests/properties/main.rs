//! Seeded property tests. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a run longer or different.

#[path = "../common/mod.rs"]
mod common;

mod arrays;
mod csv;
mod html;
mod identities;
mod programs;
mod quick_paths;
mod regex;
mod robustness;
mod shortcuts;
mod storage;

use std::cell::Cell;

use proptest::test_runner::{Config, RngSeed};

fn config(cases: u32) -> Config {
    let given = Config::default();
    let is_set = |name| std::env::var_os(name).is_some();
    Config {
        cases: if is_set("PROPTEST_CASES") { given.cases } else { cases },
        rng_seed: if is_set("PROPTEST_RNG_SEED") { given.rng_seed } else { RngSeed::Fixed(52) },
        failure_persistence: None,
        max_shrink_iters: 200,
        max_global_rejects: u32::MAX,
        ..given
    }
}

/// What an expression gives: its value, in a name that is returned, or the name of its error.
fn attempt(apl: &mut common::Apl, name: &str, expression: &str) -> Result<(), String> {
    apl.session.evaluate(&format!("{name}←{expression}")).map(drop).map_err(|error| error.name())
}

/// Fails unless two expressions give matching arrays with one prototype, or the same kind of error.
fn assert_same(apl: &mut common::Apl, first: &str, second: &str, context: &str) {
    let (a, b) = (attempt(apl, "first", first), attempt(apl, "second", second));
    assert_eq!(a, b, "{first} and {second} end differently, after\n{context}");
    if a.is_ok() && !apl.holds("first{⎕CT←1E¯11 ⋄ ⍺≡⍵}second") {
        let shown = apl.run("⍴first\n⍴second\n]display 40↑,first\n]display 40↑,second");
        panic!("{first} differs from {second}, after\n{context}\n{shown}");
    }
    count(a.is_ok());
}

thread_local! {
    /// How many of this test's comparisons have been of values, and how many there have been.
    static TALLY: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

fn count(is_value: bool) {
    let (values, all) = TALLY.get();
    TALLY.set((values + usize::from(is_value), all + 1));
}

/// Runs a property. Two errors agree too easily, so `percent` of its comparisons must be of values.
fn with_values(percent: usize, property: impl FnOnce()) {
    TALLY.set((0, 0));
    property();
    let (values, all) = TALLY.get();
    println!("{values} of {all} comparisons were of values");
    assert!(all > 0 && 100 * values >= percent * all, "only {values} of {all} were of values");
}
