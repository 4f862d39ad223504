//! Whatever the input, the process takes no more than twice its budget and the pool of freed arrays.
//!
//! Each shape is run at several sizes, in a process of its own, whose peak Linux then reports.
//! `BUDGET_MIB`, `BUDGET_SIZES` and `BUDGET_SEED` make a run larger, longer or different, and
//! `BUDGET_ONLY=text` runs the shapes that contain the text. `--nocapture` shows every peak.
#![cfg(all(target_os = "linux", feature = "cli"))]

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

const POOL_MIB: u64 = 128;

/// What the shapes can use, beside `N`, which is from a 256th of the budget's bytes to all of them.
/// `Shared` gives `R` items that are all one array of `R`, and so `16×N` if they are written out.
const SETUP: &str = "LF←⎕UCS 10 ⋄ R←⌈4×N*0.5 ⋄ Shared←{R⍴⊂R⍴⍵} ⋄ Json5←⎕JSON⍠'Dialect' 'JSON5'
    Array←{'[',((N-(≢⍵)|N)⍴⍵),'0]'} ⋄ File←{'f'⊣⍵ ⎕NPUT 'f'}";

/// Each line is an expression. To cover another function, add a test with its own lines.
#[test]
fn csv_import() {
    check(
        r#"⎕CSV (N⍴',') 'S'
        ⎕CSV (N⍴LF) 'S'
        ⎕CSV (N⍴'a',LF) 'S'
        ⎕CSV (N⍴'1,') 'S' 3
        ⎕CSV (N⍴'1,x,') 'S' 4 1
        ⎕CSV (N⍴'é') 'S' 2
        ⎕CSV (N⍴'1') 'S' 2
        ⎕CSV ('"',(N⍴'♠""'),'x"') 'S'
        ⎕CSV (Shared ',') 'N'
        ⎕CSV (N 0⍴'') 'N'
        ⎕CSV 'a' 'S' (N⍴1)
        ⎕CSV (File N⍴'é,') ''
        ⎕CSV N⍴'é'
        ⎕CSV 'f' (N⍴'é')
        (⎕CSV⍠1) (N⍴'a,') 'S'
        (⎕CSV⍠1) ((R⍴'a'),N⍴LF) 'S'
        (⎕CSV⍠2) (N⍴',') 'S' 5
        (⎕CSV⍠'EscapeChar' '\') (N⍴'\\') 'S'
        (⎕CSV⍠'Ragged' 1) (R⍴LF) 'S' (R⍴1)
        (⎕CSV⍠'Widths' (N⍴1)) (N⍴'a') 'S'
        (⎕CSV⍠('Widths' N)('Ragged' 1)('Trim' 0)) (9⍴LF) 'S'
        (⎕CSV⍠'Decimal' (N⍴'é')) 'a' 'S'
        (⎕CSV⍠(R⍴⊂(R⍴'a') 1)) 'a' 'S'"#,
    );
}

#[test]
fn execute() {
    check(
        r#"⍎N⍴'1 '
        ⍎((N-4|N)⍴'1.5 '),'1'
        ⍎(N⍴'⊢'),'1'
        ⍎(N⍴'1+'),' 1'
        ⍎(N⍴'R '),' 1'
        ⍎(N⍴'⋄'),'1'
        ⍎(N⍴'1⋄'),' 1'
        ⍎((N-3|N)⍴'{⍵}'),'1'
        ⍎((N-3|N)⍴'(1)'),'1'
        ⍎((N-4|N)⍴''' '' '),'1'
        ⍎((N-2|N)⍴'x←'),'1'
        ⍎'{',(N⍴'1⋄'),'}1'
        ⍎'(',(N⍴'1⋄'),')'
        ⍎'[',(N⍴'1⋄'),']'
        ⍎'(',((N-4|N)⍴'a:1⋄'),')'
        ⍎'''',(N⍴'é'),''''
        ⍎'1⍝',N⍴'é'
        ⍎'0⊣',(N⍴'é'),'←1'
        ⍎'0⊣(',(,'a',' ',⍨'ZI9'⎕FMT⍳⌈N÷11),')←1'
        {2::0 ⋄ ⍎⍵}N⍴'('
        {2::0 ⋄ ⍎⍵}N⍴'"'
        {2::0 ⋄ ⍎⍵}'1[',(N⍴';'),']'"#,
    );
}

#[test]
fn csv_export() {
    check(
        r#"(⍪Shared 'a') ⎕CSV ''
        (⍪Shared '"') ⎕CSV '' 'N'
        (Shared ⊂'ab') ⎕CSV ''
        (⍪Shared 'é') ⎕CSV 'f' 'UTF-32'
        (N 0⍴0) ⎕CSV '' 'N'
        (N 1⍴'é') ⎕CSV ''
        (1 1⍴⊂N⍴'é,') (⎕CSV⍠'QuoteChar' '') ''
        (9 1⍴1) (⎕CSV⍠'Widths' N) ''
        (1 1⍴⊂N⍴'é') (⎕CSV⍠'Widths' 1) ''
        (1 1⍴1) (⎕CSV⍠'ForceQuotes' (N⍴1)) ''"#,
    );
}

#[test]
fn json_import() {
    check(
        r#"⎕JSON Array '1,'
        ⎕JSON Array '"",'
        ⎕JSON Array '[1],'
        ⎕JSON Array '{},'
        ⎕JSON Array '{"a":{}},'
        ⎕JSON (200⍴'{"a":'),(Array '{},'),40⍴'}'
        (⎕JSON⍠'M') Array '{},'
        Json5 Array 'NaN,'
        ⎕JSON '{',(,'"',(⍕⍪⍳⌈N÷64),⍤1⊢'":0,'),'"":0}'
        ⎕JSON '"',(N⍴'é'),'\n"'
        Json5 '{"',(N⍴' '),'\n":0}'
        ⎕JSON '0.',N⍴'1'
        ⎕JSON N⍴'['
        ⎕JSON N 0⍴''
        0 ⎕JSON Shared ' '"#,
    );
}

#[test]
fn json_export() {
    check(
        r#"1 ⎕JSON Shared 'a'
        1 ⎕JSON N⍴⎕UCS 1
        ⎕JSON ⊂N⍴'é'
        (⎕JSON⍠'Compact' 0) (,∘⊂⍣200) N⍴0
        (⎕JSON⍠'HighRank' 'Split') N 9 0⍴0
        ⎕JSON {(a:⍵ ⋄ b:⍵)}⍣60⊢R⍴'a'
        ⎕JSON ⊂3 ((1 R⍴0) (Shared 'a'))
        ⎕JSON ⊂3 ((N 0⍴0) ⍬)
        (⎕JSON⍠'M') 0 '' ⍬ 1⍪R 4⍴1 (R⍴'é') 0 3"#,
    );
}

#[test]
fn fmt() {
    check(
        r#"((N⍴'I1,'),'I1') ⎕FMT 1
        (N⍴'(') ⎕FMT 1
        ((N⍴'O<>'),'I1') ⎕FMT 1
        ('S<',(N⍴'*?'),'a>I1') ⎕FMT 1
        ('G<',(N⍴'9'),'>') ⎕FMT 1
        ('I',N⍴'9') ⎕FMT 1
        ('O',(N⍴'¯'),'<>I1') ⎕FMT 1
        ('ZI',⍕N) ⎕FMT 1
        ((⍕N),'<ab>,I1') ⎕FMT 1
        'A1' ⎕FMT Shared 'a'
        'I1' ⎕FMT 1 N⍴1
        ⎕FMT Shared 'a'
        ⎕FMT N⍴¯100
        ⎕FMT 1 N⍴÷3
        ⎕FMT N⍴1 'a'
        ⎕FMT N 0⍴1
        ⎕FMT N⍴'a',LF
        ⎕FMT {(R⍴1),⊂⍵}⍣(⌈R÷64)⊢1"#,
    );
}

#[test]
fn files_and_characters() {
    check(
        r#"⎕NGET File N⍴'é',⎕UCS 13
        ⎕NGET (File N⍴'a',LF) 1
        ⎕NGET (File N⍴LF) 2
        ⎕NGET (File (R⍴'♠'),N⍴LF) 2
        'ANSI' ⎕NGET File N⍴'€'
        ⎕NGET N⍴'é'
        (Shared 'é') ⎕NPUT 'f'
        (N 0⍴'') ⎕NPUT 'f'
        ((N⍴LF) 'UTF-32' (13 10)) ⎕NPUT 'f'
        ('a' (N⍴1)) ⎕NPUT 'f'
        'UTF-8' ⎕UCS N⍴'é'
        'UTF-8' ⎕UCS N⍴1
        'UTF-16' ⎕UCS N⍴9824
        (N⍴'é') ⎕UCS 1
        ⎕VFI N⍴'1 '
        ⎕VFI N⍴'1J1 '
        ',' ⎕VFI N⍴','
        (N⍴'é') ⎕VFI R⍴'1'
        ⎕C N⍴'É'
        ⎕C Shared 'A' 1
        ⎕C ⊂⍣(⌈N÷128)⊢'ab'"#,
    );
}

#[test]
fn regex_documents() {
    check(
        r#"'a' ⎕S 0⊢N⍴'a'
        '.' ⎕S 0 1⊢N⍴'é'
        '.' ⎕S '%'⊢N⍴'a'
        'a' ⎕R '%'⊢N⍴'a'
        'a' ⎕R {⍵.Block} N⍴'a'
        'a' ⎕R 'b'⊢Shared 'é'
        ('a' ⎕R 'b'⍠'ResultText' 'Nested') N⍴'b',LF
        ('a' ⎕R 'b'⍠'NEOL' 1) N⍴LF
        'a' ⎕R (N⍴'&é')⊢R⍴'a'
        'a' ⎕S (N⍴0)⊢R⍴'a'
        {F←{'a' ⎕R {F ⍵.Block} ⍵} ⋄ F ⍵} N⍴'a'"#,
    );
}

#[test]
fn regex_patterns() {
    check(
        r#"(N⍴'a') ⎕S 0⊢'a'
        (R⍴'a') ⎕S 0⊢R⍴'a'
        (N⍴'(') ⎕S 0⊢'a'
        ((3×R)⍴'\pL') ⎕S 0⊢R⍴'a'
        ((3×⌈R÷8)⍴'(a)') ⎕S {⍵.Offsets} R⍴'a'
        (Shared 'a') ⎕S 0⊢'a'
        ((⌈N÷64)⍴'ab' 'c') ⎕S 0⊢'a'
        ({'\b',⍕⍵}¨⍳⌈R÷8) ⎕S 0⊢⍕⍳9
        {('\pL{9}(.)',⍕⍵) ⎕S 0⊢R⍴'aé♠'}¨⍳99
        ({'^(a|b)*(?=x)|^x',⍕⍵}¨⍳9) ⎕S 0⊢(⍕⍳9),⍨(⌈N÷256)⍴'a'
        '(?:(?=a)(a)|b)*$' ⎕S 0⊢N⍴'a'
        ('(?:',(400⍴'()'),'a)*') ⎕S 0⊢N⍴'a'
        '(a(?1)?(?1)?(?1)?b)' ⎕S 0⊢N⍴'a'"#,
    );
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

fn check(shapes: &str) {
    let (budget, sizes) = (setting("BUDGET_MIB", 32), setting("BUDGET_SIZES", 3));
    let seed = setting("BUDGET_SEED", 52).to_le_bytes().repeat(4);
    let only = std::env::var("BUDGET_ONLY").unwrap_or_default();
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed);
    let mut failures = Vec::new();
    for shape in shapes.lines().map(str::trim) {
        for step in 0..sizes {
            // The worst size is the largest that fits, so the sizes are spread over each doubling.
            let halvings = 8.0 * (step as f64 + random.random::<f64>()) / sizes as f64;
            let size = ((budget << 20) as f64 / halvings.exp2()) as u64;
            if !shape.contains(&only) {
                continue;
            }
            match run(shape, size, budget) {
                Ok((peak, event)) if peak <= 2 * budget + POOL_MIB => {
                    println!("{peak:5} MiB, event {event:>2}, N←{size} ⋄ {shape}")
                }
                other => failures.push(format!("N←{size} ⋄ {shape} gives {other:?}")),
            }
        }
    }
    assert!(failures.is_empty(), "with {budget} MiB:\n{}", failures.join("\n"));
}

/// The peak of resident memory in MiB, and the number of the error, which is 0 if there was none.
fn run(shape: &str, size: u64, budget: u64) -> Result<(u64, String), String> {
    let folder = tempfile::tempdir().unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_aplomb"))
        .args(["--max-memory", &format!("{budget}M")])
        .current_dir(&folder)
        .env("HOME", folder.path())
        .env_remove("XDG_STATE_HOME")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    // The input stays open, so that the process is still there to be measured.
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "N←{size} ⋄ {SETUP}\n{{0::⎕EN ⋄ 0⊣{shape}}}0\n'end'").unwrap();
    let output = BufReader::new(child.stdout.take().unwrap());
    let event = output.lines().next().and_then(Result::ok).unwrap_or_default();
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id()));
    let _ = child.kill();
    let exit = child.wait().unwrap();
    // A SYNTAX or VALUE ERROR would show that the shape itself is wrong.
    if matches!(event.parse(), Err(_) | Ok(2_u32 | 6)) {
        return Err(format!("the output '{event}', and {exit}"));
    }
    let status = status.unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    Ok((peak.trim_end_matches("kB").trim().parse::<u64>().unwrap() / 1024, event))
}
