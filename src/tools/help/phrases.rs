//! Finds phrases by what they do. `docs/phrases/README.md` describes the search, and holds its words.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use super::english::{GLOSSARY, respelt, stem, terms, words};
use super::phrase_book::CHAPTERS;
pub use super::phrase_book::Phrase;
use crate::view::markdown;
use crate::view::page::{Block, Inline};

/// A question is tried against each of a phrase's titles. A word fits fully if it is in that title,
/// and this well if it is in another of them, or only in the sentences.
const IN_ANOTHER_TITLE: f64 = 0.7;
const IN_SENTENCE: f64 = 0.35;

/// A synonym counts for less than the word that was typed, and a hidden title than the heading.
const SYNONYM: f64 = 0.85;
const OTHER_TITLE: f64 = 0.97;

/// The weight of a word that no phrase has. It is small, since such a word often just names the
/// data, as in `sort people by age`.
const UNKNOWN: f64 = 1.8;

/// The weight of filler that has a synonym. `Is` only hints that a check is wanted.
const HINT: f64 = 1.0;

/// The least share of a question that a phrase must fit.
const ENOUGH: f64 = 0.38;

/// What is added to that share if the question covers the whole title, and is in the title's order.
const WHOLE_TITLE: f64 = 0.4;
const SAME_ORDER: f64 = 0.08;

/// A phrase's own heading scores more than any other question can.
const TOP_SCORE: f64 = 1.1 + WHOLE_TITLE + SAME_ORDER;

/// No more words of a question are read, so a huge one takes no longer.
const MOST_WORDS: usize = 24;

/// A phrase that answers a question.
pub struct Found {
    pub phrase: &'static Phrase,
    /// Higher is better. It compares only the answers to one question.
    pub score: f64,
    /// Whether the phrase's titles fit the whole question, and not just its sentences.
    pub is_named: bool,
    /// Whether a word of the question was taken for a slip.
    pub is_respelt: bool,
}

/// The phrases that do what a question asks, best first.
pub fn search(question: &str) -> Vec<Found> {
    let typed: Vec<String> = words(question).take(MOST_WORDS).collect();
    let meant: Vec<&str> = typed.iter().map(|word| INDEX.spelling(word)).collect();
    let slips = typed.iter().zip(&meant).filter(|(typed, meant)| typed != meant).count();
    let (ideas, is_respelt) = (ideas(&meant), slips > 0);
    // A known word is enough to carry two unknown ones, or one if its spelling was a guess.
    let known = ideas.iter().filter(|idea| idea.weight.is_some()).count();
    if ideas.len() - known + slips > 2 * known {
        return Vec::new();
    }
    let answer = |entry: &Entry| {
        let is_heading = entry.heading == meant;
        let score = if is_heading { TOP_SCORE } else { entry.score(&ideas)? };
        let is_named = ideas.iter().all(|idea| entry.fit(&idea.wordings, &[]) > IN_SENTENCE);
        Some(Found { phrase: entry.phrase, score, is_named, is_respelt })
    };
    let mut found: Vec<Found> = INDEX.entries.iter().filter_map(answer).collect();
    // The sort is stable, so a tie goes to the earlier phrase, which is the more basic.
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    found
}

/// The stems that the book might say something with, and how much that way of saying it counts.
type Wording = (Vec<String>, f64);

/// One thing that a question asks for: a word, or several that go together, as `get rid of` does.
struct Idea {
    wordings: Vec<Wording>,
    /// The fewer phrases have it, the more it tells. This is `None` if no phrase has it.
    weight: Option<f64>,
}

impl Idea {
    fn weight(&self) -> f64 {
        self.weight.unwrap_or(UNKNOWN)
    }
}

fn ideas(question: &[&str]) -> Vec<Idea> {
    let stems: Vec<String> = question.iter().map(|word| stem(word)).collect();
    let (mut ideas, mut at) = (Vec::new(), 0);
    while at < stems.len() {
        let synonyms = || INDEX.synonyms.iter().filter(|(said, _)| stems[at..].starts_with(said));
        let length = synonyms().map(|(said, _)| said.len()).max().unwrap_or(1);
        let longest = synonyms().filter(|(said, _)| said.len() == length);
        let mut wordings: Vec<_> = longest.map(|(_, book)| (book.clone(), SYNONYM)).collect();
        let own = terms(&question[at..at + length].join(" "));
        let is_filler = own.is_empty();
        // A number, as in `round to 3 places`, is only an example.
        if !own.iter().all(|term| term.chars().all(|c| c.is_ascii_digit())) {
            wordings.push((own, 1.0));
        }
        if !wordings.is_empty() {
            let weight = if is_filler { Some(HINT) } else { rarity(&wordings) };
            ideas.push(Idea { wordings, weight });
        }
        at += length;
    }
    ideas
}

fn rarity(wordings: &[Wording]) -> Option<f64> {
    let having: f64 = INDEX.entries.iter().map(|entry| entry.fit(wordings, &[])).sum();
    (having > 0.0).then(|| (INDEX.entries.len() as f64 / (1.0 + having)).ln())
}

/// A phrase, made ready for searching.
struct Entry {
    phrase: &'static Phrase,
    /// The words of its heading.
    heading: Vec<String>,
    /// The stems of each title, and how much that title counts.
    titles: Vec<Wording>,
    /// How well each of its stems fits it, when that is not in the title being tried.
    fits: HashMap<String, f64>,
}

impl Entry {
    /// How well the best of some wordings fits, from 0 to 1. A wording needs all of its stems.
    fn fit(&self, wordings: &[Wording], title: &[String]) -> f64 {
        let of_term = |term| match self.fits.get(term) {
            Some(_) if title.contains(term) => 1.0,
            Some(&fit) => fit,
            None => 0.0,
        };
        let fits = wordings.iter().map(|(terms, counts)| {
            counts * terms.iter().map(of_term).reduce(f64::min).unwrap_or(0.0)
        });
        fits.fold(0.0, f64::max)
    }

    fn score(&self, ideas: &[Idea]) -> Option<f64> {
        let score = |(title, counts): &Wording| Some(counts * self.score_as(title, ideas)?);
        self.titles.iter().filter_map(score).reduce(f64::max)
    }

    fn score_as(&self, title: &[String], ideas: &[Idea]) -> Option<f64> {
        let asked: f64 = ideas.iter().map(Idea::weight).sum();
        let answered: f64 =
            ideas.iter().map(|idea| idea.weight() * self.fit(&idea.wordings, title)).sum();
        if answered <= HINT.max(ENOUGH * asked) {
            return None;
        }
        // Of `Sum a vector` and `Sum each row`, the first says less that `sum` did not ask for.
        let places = places(title, ideas);
        let covered = places.len() as f64 / title.len().max(1) as f64;
        // Only their order tells `text to number` from `number to text`.
        let order = if places.is_sorted() { SAME_ORDER } else { 0.0 };
        // A short title is easily covered, so these count only as far as the question is answered.
        Some(answered / asked * (1.0 + WHOLE_TITLE * covered + order))
    }
}

/// Where a title has the ideas of a question. An idea is found once, and a place is taken once.
fn places(title: &[String], ideas: &[Idea]) -> Vec<usize> {
    let mut places = Vec::new();
    for idea in ideas {
        let place =
            |term: &String| (0..title.len()).find(|at| title[*at] == *term && !places.contains(at));
        // The words that were typed are the last wording, and are tried first.
        let found: Option<Vec<usize>> =
            idea.wordings.iter().rev().find_map(|(terms, _)| terms.iter().map(place).collect());
        places.extend(found.unwrap_or_default());
    }
    places
}

#[derive(Default)]
struct Index {
    entries: Vec<Entry>,
    /// The stems of what a person might say, and of what the book says.
    synonyms: Vec<(Vec<String>, Vec<String>)>,
    /// Every word that the search knows, and the stems of those.
    words: BTreeSet<String>,
    stems: BTreeSet<String>,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index::default();
    for phrase in CHAPTERS.iter().flat_map(|chapter| &chapter.phrases) {
        index.add(phrase);
    }
    for (said, book) in &GLOSSARY.synonyms {
        index.words.extend(words(said));
        let said: Vec<String> = words(said).map(|word| stem(&word)).collect();
        index.synonyms.extend((!said.is_empty()).then(|| (said, terms(book))));
    }
    index.words.extend(GLOSSARY.filler.iter().cloned());
    index.stems = index.words.iter().map(|word| stem(word)).collect();
    index
});

impl Index {
    fn add(&mut self, phrase: &'static Phrase) {
        let mut titles = vec![(self.learn(&phrase.title), 1.0)];
        titles.extend(phrase.other_titles.iter().map(|title| (self.learn(title), OTHER_TITLE)));
        let mut fits = HashMap::new();
        if let Block::Paragraph(prose) = markdown::paragraph(phrase.sentences) {
            // Code is left out, since its names mean nothing.
            for inline in prose {
                let Inline::Text(text) = inline else { continue };
                fits.extend(self.learn(&text).into_iter().map(|term| (term, IN_SENTENCE)));
            }
        }
        let in_titles = titles.iter().flat_map(|(terms, _)| terms);
        fits.extend(in_titles.map(|term| (term.clone(), IN_ANOTHER_TITLE)));
        self.entries.push(Entry { phrase, heading: words(&phrase.title).collect(), titles, fits });
    }

    /// Remembers the words of a text, and gives its terms.
    fn learn(&mut self, text: &str) -> Vec<String> {
        self.words.extend(words(text));
        terms(text)
    }

    /// A word as it was typed, or else the known word that it is a slip for.
    fn spelling<'a>(&'a self, word: &'a str) -> &'a str {
        if self.stems.contains(&stem(word)) {
            return word;
        }
        respelt(word, self.words.iter().map(String::as_str)).unwrap_or(word)
    }
}
