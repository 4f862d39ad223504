//! The phrase book, and the search that `]help` makes in it. `transcripts.rs` runs its examples.

mod common;

use std::collections::HashSet;
use std::path::Path;

use common::{Apl, files_under};

/// A phrase as its page has it.
struct Phrase {
    page: String,
    title: String,
    body: String,
}

fn phrases() -> Vec<Phrase> {
    let mut phrases = Vec::new();
    for path in files_under(Path::new("docs/phrases"), "md") {
        let page = path.file_stem().unwrap().to_str().unwrap();
        let text = std::fs::read_to_string(&path).unwrap();
        for section in text.split("\n## ").skip(1).filter(|_| page != "README") {
            let (title, body) = section.split_once('\n').unwrap();
            phrases.push(Phrase { page: page.into(), title: title.into(), body: body.into() });
        }
    }
    phrases
}

impl Phrase {
    fn example(&self) -> &str {
        let (_, rest) = self.body.split_once("```apl\n").expect(&self.title);
        rest.split_once("\n```").expect(&self.title).0
    }
}

fn help(question: &str) -> String {
    Apl::new().run(&format!("]help {question}"))
}

/// With the question and the next prompt, it must fit 80 columns and 24 lines.
fn fits_a_screen(shown: &str) -> bool {
    shown.lines().count() <= 22 && shown.lines().all(|line| line.chars().count() < 80)
}

#[test]
fn there_are_many_phrases_and_no_title_is_repeated() {
    let phrases = phrases();
    assert!(phrases.len() >= 250);
    let mut seen = HashSet::new();
    for phrase in phrases {
        assert!(seen.insert(phrase.title.to_lowercase()), "{} is repeated", phrase.title);
    }
}

#[test]
fn each_phrase_has_other_titles_one_paragraph_and_one_example() {
    for phrase in phrases() {
        let parts: Vec<&str> = phrase.body.trim().split("\n\n").collect();
        assert!(
            matches!(parts[..], [others, prose, _] if others.ends_with("-->") && prose.ends_with('.')),
            "{}",
            phrase.title
        );
        assert!(
            phrase.example().lines().all(|line| line.chars().count() <= 78),
            "{}",
            phrase.title
        );
    }
}

/// A page is replayed as one session, which would hide an example that needs an earlier one.
#[test]
fn each_example_works_by_itself() {
    for phrase in phrases() {
        let mut apl = Apl::new();
        let inputs = phrase.example().lines().filter_map(|line| line.strip_prefix("      "));
        apl.world.borrow_mut().input = inputs.map(String::from).collect();
        let next = || apl.world.borrow_mut().input.pop_front();
        for line in std::iter::from_fn(next) {
            apl.session.enter(&line);
        }
        let outputs = phrase.example().lines().filter(|line| !line.starts_with("      "));
        let shown = common::trimmed(&apl.take_shown());
        assert_eq!(shown, outputs.collect::<Vec<_>>().join("\n"), "{}", phrase.title);
    }
}

#[test]
fn every_page_is_compiled_in_and_can_be_listed() {
    let (topics, index) = (help("phrases"), include_str!("../docs/phrases/README.md"));
    assert!(fits_a_screen(&topics));
    for page in phrases().chunk_by(|a, b| a.page == b.page) {
        let name = &page[0].page;
        assert!(topics.contains(&format!("\n  {name} ")), "{name} is not compiled in");
        assert!(index.contains(&format!("({name}.md)")), "{name} is not in the index");
        let list = help(&format!("phrases {name}"));
        let listed: Vec<&str> = list.lines().filter_map(|line| line.strip_prefix("- ")).collect();
        assert_eq!(listed, page.iter().map(|phrase| &phrase.title).collect::<Vec<_>>());
    }
}

#[test]
fn each_title_finds_its_own_phrase_first() {
    for phrase in phrases() {
        let shown = help(&phrase.title);
        assert_eq!(shown.lines().next(), Some(&*phrase.title));
        assert!(shown.contains(phrase.example()) && fits_a_screen(&shown), "{shown}");
    }
}

/// Each line of the file is a question, and then after bars the titles that would answer it.
#[test]
fn a_question_in_other_words_finds_its_phrase_among_the_first_three() {
    let titles: HashSet<String> = phrases().into_iter().map(|phrase| phrase.title).collect();
    let mut misses = Vec::new();
    for line in include_str!("phrases/questions.txt").lines() {
        let (question, wanted) = line.split_once(" | ").unwrap();
        let shown = help(question);
        assert!(fits_a_screen(&shown), "{shown}");
        let lines = shown.lines().map(|line| line.trim_start_matches("- "));
        let first: Vec<&str> = lines.filter(|line| titles.contains(*line)).take(3).collect();
        if !wanted.split(" | ").any(|title| first.contains(&title)) {
            misses.push(format!("{question} gave {first:?}, and not {wanted}"));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn a_name_comes_first_and_points_to_phrases() {
    for (name, start) in [("reverse", "⌽"), ("sort", "⍋"), ("unique", "∪")] {
        let (shown, question) = (help(name), format!("phrases for {name}"));
        let (page, pointer) = shown.rsplit_once("\n\n").unwrap();
        assert_eq!(page, help(start));
        let best = help(&question).lines().next().unwrap().to_string();
        assert!(pointer.starts_with(&format!("See also ]help {question},")), "{pointer}");
        assert!(pointer.replace('\n', " ").contains(&best), "{pointer}");
    }
}

#[test]
fn only_a_name_in_the_same_case_comes_before_a_phrase() {
    let mut apl = Apl::new();
    assert!(apl.run("AVERAGE←1 ⋄ Average←+/÷≢\n]help average").starts_with("Find the average\n"));
    let shown = apl.run("average←2\n]help average");
    assert!(shown.starts_with("average is a variable") && shown.contains("Find the average"));
}

#[test]
fn nonsense_finds_nothing() {
    for question in [
        "xyzzy plugh",
        "how do I",
        "how do I bake a cake?",
        "is it raining",
        "how do I connect to a database",
        "purple monkey dishwasher",
        "make me a sandwich",
        "colourless green ideas sleep furiously",
        "ééé İİİing 日本語s",
    ] {
        assert!(help(question).starts_with("VALUE ERROR: there is no help on"), "{question}");
    }
}

#[test]
fn a_huge_question_is_answered_from_its_start() {
    assert!(help(&"sort each row ".repeat(20_000)).starts_with("Sort each row of a matrix\n"));
    assert!(help(&"z".repeat(200_000)).starts_with("VALUE ERROR: there is no help on"));
}
