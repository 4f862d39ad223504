//! Random operands, chains, loops and assignments give the same values, the same errors and the
//! same order of effects with the short cuts on as with them off.

use proptest::prelude::*;
use proptest::sample::select;

use crate::common::Apl;
use crate::{config, count, with_values};

/// A grammar. Each capital letter that has a rule stands for one of that rule's alternatives, of
/// which the first two lead to no deeper nesting.
type Grammar = [(char, &'static str)];

/// `S` is a scalar, `V` a vector, `W` a vector as long as `v`, `M` a matrix and `C` a condition.
const OPERANDS: &Grammar = &[
    ('F', "+; -; ×; ⌈; ⌊; |; =; <; ≥; ≠; +; -; ÷; ∧; ∨"),
    ('K', "2; 1; 3; 0; ¯1; ¯2"),
    ('C', "2|≢v; (⊃v)>2; S<S; S=S; V≡V; v≡2 1; V≢V; ∨/W>S; ∧/W≠S; S∊V; 0=≢V; ~C; 1↑W>S"),
    (
        'S',
        "(⊃v); (≢v); K; (F/V); (F/W); (SFS); (-S); (|S); (⌊S÷2); (⊃V); (≢V); (C); (V⍳S); (W+.×W); (W∧.=W); (2⊥V); \
         (1⊃V,0); ((V,S)[1]); (v[1⌈(≢v)⌊⌊|S]); (t[1+4|⌊S]); (m[1+2|⌊S;1+3|⌊S]); (+/,M); (M[1;1]); ((+/÷≢)V); (g V); \
         (S g V); (⊃{⍺+2×⍵}/V,1); ({⍵>2:⍵-1 ⋄ ⍵×2}S); (S(F⍨)S); ((1∘+⍣2)S); (⊢/W); (≢⍕S); (⎕IO+S); (≢∪V); (≢⊃n[1+2|⌊S])",
    ),
    (
        'W',
        "v; (⌽v); (WFW); (SFW); (WFS); (-W); (|W); (F\\W); (K⌽W); (⍋W); (⍒W); ({⍵[⍋⍵]}W); ({⍵[⍒⍵]}W); (≠W); (W∊V); (V⍳W); \
         (⍳≢v); (W[⍋W]); (t[1+4|⌊W]); (t⍸W); ({⍵×⍵}¨W); (W{⍺>⍵:⍺ ⋄ 0}¨W); (S+¨W); (+/W∘.FW); (F⌿↑W W); (0@1⊢W); (⎕UCS⎕UCS 97+4|⌊W); \
         (≢¨W,¨S); (⊃W W); (2⊃S W); (∊⊂W)",
    ),
    (
        'V',
        "v; t; W; W; (V,V); (S,V); (V,S); (S S); (S S S); (K↑V); (K↓V); (S↓V); ((W>S)/W); ((3|⌊W)/W); ((C)/V); (K/V); (∪V); (V~V); (V∩V); (V∪V); \
         (⍸W>S); (⍳4|⌊S); (2F/V); (3+/V,0 0); (,M); (F/M); (F⌿M); ({≢⍵}⌸W); (W{+/⍵}⌸W); ({⊃⍵}⌸W); (3 4⊤⌊S); (10⊥⍣¯1⊢⌊|S); (⍴V); (3⍴V); \
         (V[2 1]); (1 0 1\\2↑V); (⌽V); (∊V V); (1 1⍉M); (⊃⌽↓M); (≢¨(W>S)⊆W); (,S)",
    ),
    (
        'M',
        "(2 2⍴v); m; (2 3⍴V); (⍉M); (⊖M); (MFS); (V∘.FV); (↑V V); (M,S); (M⍪S); (⌽[1]M); (2 2↑M); (+\\M); (+⍀M); (⍪V); (2 2⊤⌊V); (W,[0.5]W)",
    ),
    ('R', "S; V; S; V; V; M; S V; ⊂V; V V; 'ab'[1+2|⌊V]; 'n',V; ↓M; n[1+2|⌊S]"),
    // `E` is rare, and has an effect or is an error.
    ('E', "0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; ÷S; log,←S; ⎕←S; ?9; ⍎'1'; h S"),
    (
        'B',
        "R; R; R; R; C:R ⋄ R; C:S ⋄ C:S ⋄ S; a←V ⋄ C:a ⋄ b←S ⋄ C:b,a ⋄ a b; (a b)←S V ⋄ a←a,b ⋄ a,←1 ⋄ a; a←E ⋄ R; C:E ⋄ R; f←F ⋄ S f V",
    ),
    (
        'X',
        "{v←⍵ ⋄ B}¨r; {v←⍵ ⋄ B}¨↓x; ({v←⍵ ⋄ B}⍤1)x; ({v←⍵ ⋄ B}⍤1)x; {v←⍵,1 ⋄ B}¨,x; (⊣/x){v←⍺,⍵ ⋄ B}¨r; x({v←⍺F⍵ ⋄ B}⍤1)⊖x; \
         (,x){v←⍵ ⋄ B}⌸,⊖x; {v←⍺,⍵ ⋄ B}⌸,x; {v←,⍵ ⋄ B}⌺3 3⊢x; {v←⍺,,⍵ ⋄ B}⌺(2 2⍴3 2 1 2)⊢x; {v←⍵ ⋄ B}⌺3⊢,x; t∘.{v←⍺ ⍵ ⋄ B}⊣/x; \
         (F/F⌈/)¨r; (⊢F≢)¨↓x; ((⌽,∪)⍤1)x; ({v←,⍵ ⋄ B}⍤2)(≢x)2 2⍴x; {⍵{v←⍵ ⋄ (≢⍺)+B}¨r}t",
    ),
];

/// Any function between any cells, whether or not it makes sense for them.
const PRIMITIVES: &Grammar = &[
    (
        'U',
        "+; -; ×; ÷; |; ⌊; ~; ≠; ∪; ≡; ≢; ∊; ⍳; ⍸; ⍋; ⍒; ⌷; ⌽; ⊖; ⍉; ⍴; ,; ⍪; ↑; ↓; ⊂; ⊆; ⊃; ⍕; +/; -/; ×/; ⌈/; ⌊⌿; ∧/; ∨/; ≠/; =/; ,/; ⊢/; \
         +\\; -\\; ⌈⍀; ∧\\; <\\; ,\\; ≢¨; ⊃¨; ⌽¨; ⊂¨; ⍳¨; {⍵ ⍵}¨; {≢⍵}⌸; {⍺}⌸; {⊂⍵}⌸; ⎕UCS; ⊂[1]; ,[0.5]; ↑[0.5]; +/[1]; {⍵[⍋⍵]}; \
         {⍺,⍵}/; {⍺-⍵}\\; 2∘⊥⍣¯1; ∘.=⍨; +.×⍨; ⍳⍨; /⍨⍨",
    ),
    (
        'D',
        "+; -; ×; ⌈; |; =; <; ∧; ~; ∩; ∪; ≡; ≢; ∊; ⍷; ⍳; ⍸; ⌷; ⌽; ⊖; ⍉; ⍴; ,; ⍪; ↑; ↓; ⊂; ⊆; ⊃; ⊤; ⊥; /; ⌿; \\; +/; ,/; =/; ,¨; ⊃¨; ↑¨; ≡¨; \
         ∘.+; ∘.,; +.×; ∧.=; {+/⍵}⌸; ,[0.5]; ↑[1]; +[1]; {⍵[⍺]}; {⍵[⍺;]}; {⍺[⍵;⍵]}; {⍺ ⍵}",
    ),
    ('K', "1; 2; 0; ¯1; (,1); 2 1; 1 0 1; 0 1; ⍬; ''; 'a'; 'ab'; (2 2⍴⍳4); (⊂1 2); ((1 2)3); 0.5"),
    ('A', "⍵; ⍺; (UA); (UA); (UA); (KDA); (KDA); (ADK); (ADA); (ADA)"),
    (
        'X',
        "a{UA}¨w; a{ADA}¨w; a{KDA}¨w; (↑a)({UA}⍤¯1)↑w; (↑a)({ADA}⍤¯1)↑w; (↑a){UA}⌸↑w; (⊂⊃a)∘.{ADA}w",
    ),
];

/// Seventy cells, given a function `f` that makes an array of any shape.
const CELLS: &[&str] = &[
    ",f 70 1",
    "↓f 70 1",
    "↓f 70 2",
    "↓f 70 3",
    "↓f 70 12",
    "⊂⍤2⊢f 70 2 2",
    "(l-1)↑¨↓f 70 3",
    "l⍴¨↓f 70 3",
    "⊂¨↓f 70 2",
];

/// Arrays of the shape `⍵`.
const ITEMS: &[&str] = &[
    "?⍵⍴5",
    "?⍵⍴5",
    "¯3+?⍵⍴9",
    "1=?⍵⍴2",
    "?⍵⍴300",
    "(?⍵⍴9)÷4",
    "0.1×?⍵⍴99",
    "1E9×?⍵⍴3",
    "'abc'[?⍵⍴3]",
    "1 2 'a'(3 4)[?⍵⍴4]",
];

/// Single numbers, and chains that are also tried on arrays that are long enough to be fused.
const FORMULAS: &Grammar = &[
    ('F', "+; -; ×; ⌈; ⌊; |; =; <; ≥; ≠; +; -; ÷; ∧; *"),
    ('A', "a; b; 2; 0.5; 100; (AFA); (AFA); (AFA); (AFA); (-A); (⌊A); (|A); (×A); (⊢A)"),
    ('I', "i; j; 1; (1+3|⌊S); (i+1); (⊃k); (≢k)"),
    (
        'S',
        "i; j; 3; 0.5; 'a'; 200; (SFS); (SFS); (SFS); (-S); (⌊S); v[I]; v[I]; m[I;I]; (I⊃v); (I⌷v); 'abc'[I]; (≢v); (⊃v); (⊢S); (S=S)",
    ),
    (
        'T',
        "v[I]←S; m[I;I]←S; v[I]F←S; m[I;I]F←S; log,←S; log,←⊂S S; u←v; log,←{S>S:⍵ ⋄ S}0; {v[I]←S ⋄ 0}0; s.c←S; s.cF←S; log,←s.c",
    ),
    ('X', "T ⋄ T ⋄ T ⋄ T ⋄ T; T ⋄ T"),
];

/// Changes to part of `v`, `m` or the nested `n`, of which `u` may be another name.
const CHANGES: &Grammar = &[
    ('K', "1; 2; 3; 0; ¯1; ¯2; i; (i-1); 70; 999"),
    ('N', "7; 0.5; 'a'; (8 9); (⊂8 9); (3↑v); 300; (,5); ⍬"),
    ('F', "+; ,; ; ; ; ; ×; ⊢"),
    (
        'T',
        "(K↑v)F←N; (K↓v)F←N; (⊃v)F←N; (K⌷v)F←N; (K⊃v)F←N; ((v=⊃v)/v)F←N; (K K↑m)F←N; (K↓m)F←N; (K⌷m)F←N; (K K⌷m)F←N; ((⊂K K)⊃m)F←N; \
         (K⊃n)[K]F←N; (K⊃K⊃n)F←N; (K K⊃n)F←N; (K↑K⊃n)F←N; (⊃⊃n)F←N; (K⊃n)F←N; (3⊃n)[K;]F←N; (K↑n)F←N; (⊃n)[K K]F←N; \
         v←N@K⊢v; v←(N∘+)@1 2⊢v; m←N@K⊢m; n←N@(⊂1 2)⊢n; v←K↓v; v↓⍨←K; v,←N; v←(K↓v),N; m←K↓m; m⍪←K; u←v; u←1↓v; u←n; u←,m; u←K⊃n; u,←N; \
         v[K]←N; v←{⍵,N}v; v←3{⍺=0:⍵ ⋄ log,←≢⍵ ⋄ (⍺-1)∇(1↓⍵),⍺}v; v←(0+v){⍵=0:⍺ ⋄ a←⍺,⍵ ⋄ log,←⊂¯2↑⍺ ⋄ a∇⍵-1}3; v←{N@K⊢⍵}v; m←⌽m; v←,2 2⍴1↓v",
    ),
];

/// Writes out a letter, choosing by the numbers that `choices` gives.
fn expand(
    grammar: &Grammar,
    text: &str,
    depth: usize,
    choices: &mut impl Iterator<Item = usize>,
) -> String {
    let mut out = String::new();
    for letter in text.chars() {
        let is_in_system_name =
            out.trim_end_matches(|c: char| c.is_ascii_uppercase()).ends_with('⎕');
        match grammar.iter().find(|rule| rule.0 == letter && !is_in_system_name) {
            Some((_, rule)) => {
                let all: Vec<&str> = rule.split("; ").collect();
                let among = if depth == 0 && !"FKNEUD".contains(letter) { 2 } else { all.len() };
                let chosen = all[choices.next().unwrap() % among];
                let inner = expand(grammar, chosen, depth.saturating_sub(1), choices);
                out += &if letter == 'F' { inner } else { format!(" {inner} ") };
            }
            None => out.push(letter),
        }
    }
    out
}

/// Everything that can be seen of each line: what it shows or why it fails, and then some names.
fn observe(is_quick: bool, setup: &str, lines: &[String], names: &str) -> Vec<(bool, String)> {
    let mut apl = Apl::new();
    apl.session.set_shortcuts(is_quick);
    apl.session.evaluate("⎕PP←17 ⋄ log←⍬ ⋄ z←0 ").unwrap();
    // An array with its shapes and prototypes, as a simple vector.
    apl.session.evaluate("all←{1≥|≡⍵:(⍴⍵),(⎕DR ⍵),,⍵ ⋄ (⍴⍵),'(',(∊∇¨(1⌈×/⍴⍵)⍴⍵),')'}").unwrap();
    apl.session.evaluate(setup).unwrap();
    let see = |line: &String| {
        let outcome = apl.session.evaluate(line).map(drop).map_err(|error| error.to_string());
        let state = apl.value(&format!("all {names} log(?1E9)"));
        let state = state
            .items()
            .map(|item| item.numbers().map_or(item.to_string(), |x| format!("{:?}", x[0] + 0.0)));
        (
            outcome.is_ok(),
            format!("{outcome:?} {} {}", apl.take_shown(), state.collect::<Vec<_>>().join(" ")),
        )
    };
    lines.iter().map(see).collect()
}

fn compare(setup: &str, lines: &[String], names: &str) -> Result<(), TestCaseError> {
    let [plain, quick] = [false, true].map(|is_quick| observe(is_quick, setup, lines, names));
    for (i, (plain, quick)) in plain.iter().zip(&quick).enumerate() {
        let same = plain.1.chars().zip(quick.1.chars()).take_while(|(a, b)| a == b).count();
        let around =
            |text: &str| text.chars().skip(same.saturating_sub(60)).take(200).collect::<String>();
        prop_assert!(
            plain == quick,
            "\n{setup}\n{}\nplain: {}\nquick: {}\n",
            lines[..=i].join("\n"),
            around(&plain.1),
            around(&quick.1)
        );
        count(plain.0);
    }
    Ok(())
}

/// Eight lines, chosen by a seed.
fn lines(grammar: &Grammar, text: &str, depth: usize, seed: u32) -> Vec<String> {
    let next = |state: &u64| {
        Some(state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407))
    };
    let mut choices =
        std::iter::successors(Some(seed.into()), next).skip(2).map(|state| (state >> 40) as usize);
    (0..8).map(|i| expand(grammar, text, depth - i % 2, &mut choices)).collect()
}

fn seed() -> impl Strategy<Value = u32> {
    (1..1_000_000_u32).no_shrink()
}

#[test]
fn an_operand_gives_the_same_over_the_whole_frame() {
    let sizes = (select(vec![17, 40, 130]), select(vec![1, 2, 3, 5, 9, 20, 45]));
    with_values(50, || {
        proptest!(config(250), |(seed in seed(), (rows, columns) in sizes, items in select(ITEMS), shortest in 0..3)| {
            let setup = format!(
                "⎕RL←{seed} ⋄ x←{{{items}}}{rows} {columns} ⋄ r←({shortest}+¯1+?{rows}⍴5)⍴¨↓x ⋄ t←1 3 4 8 ⋄ m←2 3⍴⍳6 ⋄ n←(1 2)'abc' ⋄ \
                 g←{{⍺←1 ⋄ ⍺+≢⍵}} ⋄ h←{{log,←⍵ ⋄ ⍵}}"
            );
            compare(&setup, &lines(OPERANDS, "z←X", 6, seed), "z")?;
        })
    });
}

#[test]
fn any_primitive_gives_the_same_over_the_whole_frame() {
    let side = || {
        (
            select(vec![
                "?⍵⍴2",
                "?⍵⍴3",
                "¯1+?⍵⍴2",
                "¯2+?⍵⍴4",
                "'ab'[?⍵⍴2]",
                "0.5×?⍵⍴4",
                "1 'a'[?⍵⍴2]",
                "1 0J1[?⍵⍴2]",
            ]),
            select(CELLS),
        )
    };
    with_values(30, || {
        proptest!(config(800), |(seed in seed(), (first, left) in side(), (second, right) in side())| {
            let setup = format!("⎕RL←{seed} ⋄ l←?70⍴4 ⋄ f←{{{first}}} ⋄ a←{left} ⋄ f←{{{second}}} ⋄ w←{right} ⋄ z←0");
            compare(&setup, &lines(PRIMITIVES, "z←X", 3, seed), "z")?;
        })
    });
}

#[test]
fn a_formula_gives_the_same_on_registers() {
    with_values(25, || {
        proptest!(config(200), |(seed in seed(), items in select(ITEMS))| {
            let setup = format!("⎕RL←{seed} ⋄ v←{{{items}}}4 ⋄ m←{{{items}}}3 4 ⋄ i←2 ⋄ j←3 ⋄ k←1 2 ⋄ u←0 ⋄ s←⎕NS'' ⋄ s.c←1");
            compare(&setup, &lines(FORMULAS, "X", 4, seed), "v m u s.c")?;
        })
    });
}

#[test]
fn a_chain_gives_the_same_when_it_is_fused() {
    let items = || select(&ITEMS[..8]);
    with_values(50, || {
        proptest!(config(12), |(seed in seed(), first in items(), second in items())| {
            // The last item is of another size, so that the result has to be widened late.
            let setup = format!("⎕RL←{seed} ⋄ a←1E5,⍨{{{first}}}7E4 ⋄ b←0.5,⍨{{{second}}}7E4");
            let sample = |chain: &String| format!("z←{{(+/⍵),(⌈/⍵),(+/⍵×⍳≢⍵),¯3↑⍵}}{chain}");
            compare(&setup, &lines(FORMULAS, "aFAFA", 3, seed).iter().map(sample).collect::<Vec<_>>(), "z")?;
        })
    });
}

#[test]
fn a_change_in_place_gives_the_same_as_a_copy() {
    with_values(50, || {
        proptest!(config(400), |(seed in seed(), items in select(ITEMS), len in select(vec![4, 90, 400]))| {
            let setup = format!("⎕RL←{seed} ⋄ v←{{{items}}}{len} ⋄ m←{{{items}}}{len} 3 ⋄ n←v(1(2 3)'ab')(2 2⍴v)⍬ 5 ⋄ i←2 ⋄ u←0");
            compare(&setup, &lines(CHANGES, "T", 3, seed), "v m n u")?;
        })
    });
}
