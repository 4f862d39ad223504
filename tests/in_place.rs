//! Changes that must cost only what they touch. There is room for the array, but not for a copy.

mod common;

use common::Apl;

/// `v` takes 4 MB of the 7 that there are.
fn with_little_room() -> Apl {
    let mut apl = Apl::new();
    apl.session.set_memory_limit(7_000_000);
    apl.session.evaluate("v←⍳1E6 ⋄ i←9").unwrap();
    assert_eq!(apl.session.evaluate("⌽v").unwrap_err().name(), "WS FULL");
    apl
}

#[test]
fn an_assignment_to_part_of_an_array_makes_no_copy() {
    for (change, fact) in [
        ("(⊃v)←7", "7 2≡2↑v"),
        ("(i⌷v)←0", "8 0 10≡v[8 9 10]"),
        ("((i+1)⌷v)×←2", "9 20 11≡v[9 10 11]"),
        ("(3↑v)←7 8 9", "7 8 9 4≡4↑v"),
        ("(¯2↑v)←0", "999998 0 0≡¯3↑v"),
        ("v←5@7⊢v", "6 5 8≡v[6 7 8]"),
        ("v←-@2 3⊢v", "1 ¯2 ¯3 4≡4↑v"),
        ("v←v 'ab' ⋄ (1⊃v)[7]←5", "6 5 8≡(1⊃v)[6 7 8]"),
        ("v←'ab'(0 v) ⋄ (2↑2⊃2⊃v)←0", "0 0 3≡3↑2 2⊃v"),
        ("v←1000 1000⍴v ⋄ (2 2↑v)←0", "0 0 1003≡3↑v[2;]"),
    ] {
        let mut apl = with_little_room();
        apl.session.evaluate(change).unwrap_or_else(|error| panic!("{change}: {error}"));
        assert!(apl.holds(fact), "{change}");
    }
}

#[test]
fn a_stack_or_a_queue_makes_no_copy() {
    for (change, fact) in [
        ("v↓⍨←¯2 ⋄ v,←0", "(999999=≢v)∧999998 0≡¯2↑v"),
        ("v←1↓v ⋄ v←1↓v ⋄ v[1]←0 ⋄ v,←1", "(0 4≡2↑v)∧1E6 1≡¯2↑v"),
        ("v←¯5↓v ⋄ v←v,7 8 ⋄ i←0", "999995 7 8≡¯3↑v"),
    ] {
        let mut apl = with_little_room();
        apl.session.evaluate(change).unwrap_or_else(|error| panic!("{change}: {error}"));
        assert!(apl.holds(fact), "{change}");
    }
}

#[test]
fn an_argument_that_is_passed_on_grows_where_it_is() {
    let mut apl = with_little_room();
    assert!(apl.holds("v←0 ⋄ 9E5 3 2 1≡¯4↑(¯1E5↓⍳1E6){⍵=0:⍺ ⋄ (⍺,⍵)∇⍵-1}3"));
    assert!(apl.holds("4 3 2 1≡(¯1E5↓⍳1E6){⍵=0:(⊃⍺),¯3↑⍺ ⋄ ((1↓⍺),⍵)∇⍵-1}3"));
}

#[test]
fn a_small_part_does_not_keep_the_whole() {
    let mut apl = with_little_room();
    assert!(apl.holds("v←1000↑v ⋄ 1E6=≢⍳1E6"));
}

#[test]
fn a_chain_of_scalar_functions_needs_room_only_for_its_result() {
    let mut apl = with_little_room();
    assert!(apl.holds("5E5=+/(v×v)<0.5+(v×5E5)"));
}
