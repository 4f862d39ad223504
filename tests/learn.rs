//! `]learn`, as a learner and a teacher use it.

mod common;

use aplomb::{Host, Session, Status, Terminal};
use common::{Apl, Memory};

const PROGRESS: &str = "state/learn-progress.txt";
const SAMPLE: &str = include_str!("../docs/learn/sample/blackjack.md");

/// What the lines show, with the wrapping and the indents taken out.
fn words(apl: &mut Apl, lines: &str) -> String {
    apl.run(lines).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn says(apl: &mut Apl, lines: &str, expected: &str) {
    let shown = words(apl, lines);
    assert!(shown.contains(expected), "{lines}\nshould say: {expected}\nbut says: {shown}");
}

fn with_file(path: &str, bytes: impl Into<Vec<u8>>) -> Apl {
    let apl = Apl::new();
    apl.world.borrow_mut().files.insert(path.into(), bytes.into());
    apl
}

fn at(exercise: &str) -> Apl {
    let mut apl = Apl::new();
    apl.run(&format!("]learn {exercise}"));
    apl
}

fn progress(apl: &Apl) -> Vec<u8> {
    apl.world.borrow().files[PROGRESS].clone()
}

/// The open exercise's solution, as it is shown.
fn solution(apl: &mut Apl) -> String {
    let shown = apl.run("]learn solution");
    shown.lines().take_while(|line| line.starts_with("      ")).collect::<Vec<_>>().join("\n")
}

/// A session at an exercise, with `⎕IO←0` and the functions that the exercise builds on.
fn from_zero(exercise: &str) -> Apl {
    let mut apl = Apl::new();
    apl.run(&format!("⎕IO←0\n]learn {exercise}\n]learn fetch"));
    apl
}

/// The text of each lesson, in order.
fn lessons() -> Vec<String> {
    let mut paths: Vec<_> = std::fs::read_dir("docs/learn").unwrap().flatten().collect();
    paths.retain(|entry| entry.file_name().to_string_lossy().starts_with(char::is_numeric));
    paths.sort_by_key(|entry| entry.file_name());
    paths.iter().map(|entry| std::fs::read_to_string(entry.path()).unwrap()).collect()
}

#[test]
fn the_whole_course_rejects_each_wrong_answer_and_accepts_each_solution() {
    let (mut apl, mut count) = (Apl::with_workspace("p2"), 0);
    for exercise in lessons().iter().flat_map(|text| text.split("### Exercise: ").skip(1)) {
        let name = exercise.lines().next().unwrap();
        says(&mut apl, "]learn next", &format!(": {name} ("));
        assert!(!words(&mut apl, "]learn hint").contains("no hint"), "{name}");
        let mistakes: Vec<_> = exercise.lines().filter_map(|l| l.strip_prefix("wrong: ")).collect();
        assert!(!mistakes.is_empty(), "{name}");
        for mistake in mistakes {
            let shown = words(&mut apl, &format!("{name}←{mistake}"));
            let advice = mistake.split_once("⍝ ").map_or("", |(_, advice)| advice).replace('`', "");
            assert!(shown.starts_with("Not yet.") && shown.contains(&advice), "{mistake}: {shown}");
        }
        let solution = solution(&mut apl);
        says(&mut apl, &solution, "Right!");
        count += 1;
    }
    assert!(count >= 60 && lessons().len() >= 12);
    says(&mut apl, "]learn", &format!("You have done {count} of {count} exercises."));

    // What the learner has built is the assignment's answer.
    apl.run(")save rummy\n)load p2start\n)pcopy rummy\n⎕CY'p2check'");
    assert!(apl.holds("3.1 3.1≡⎕NC'DEAL' 'SCORE'"));
    says(&mut apl, "CHECK", "PASSED: every requirement holds");
    apl.run("hands←DEAL¨⍳26 ⋄ mine←hands SCORE¨0\n⎕CY'p2'");
    assert!(apl.holds("mine≡hands SCORE¨0"));
}

#[test]
fn the_examples_are_true() {
    says(&mut Apl::new(), "]learn verify", "Every solution passes");
}

#[test]
fn each_lesson_has_a_loop_and_says_how_to_type_its_new_glyphs() {
    let mut taught = String::new();
    for lesson in lessons() {
        let after_python = lesson.split_once("```python").unwrap().1;
        assert!(after_python.split_once("```\n\n").unwrap().1.starts_with("```apl"));
        // The title may name the glyph that the lesson is about.
        for section in lesson.split_once('\n').unwrap().1.split("\n## ") {
            taught.extend(section.split("\n\n").filter(|text| text.starts_with("**To type:**")));
            let shown = section.split("<!--").next().unwrap();
            let untaught = shown.chars().find(|&c| !c.is_ascii() && !taught.contains(c));
            assert_eq!(untaught, None, "{section}");
        }
    }
}

#[test]
fn a_wrong_answer_is_shown_the_input_with_both_values_and_shapes() {
    let expected = "Hand 'DD' Expected (shape 2 2): T9 DD Yours (shape 2 4): T9DD T9DD";
    says(&mut at("2.5"), "Hand←{2 4⍴⍺,⍵}", expected);
    let expected = "Expected (shape ⍬, a scalar): 47 Yours (shape 1): 47 Yours is a vector of one";
    says(&mut at("2.2"), "Left←{52-⍴⍵}", expected);
    says(&mut at("4.1"), "High←{(1⌈+/⍵≥10)↑(⍵≥10)/⍵}", "(shape 0, empty)");
}

#[test]
fn any_style_of_function_will_do() {
    let looping = "∇R←Double V;X\nR←⍬\n:For X :In V\nR,←X+X\n:EndFor\nR←(⍴V)⍴R\n∇";
    for answer in ["Double←+⍨", "Twice←2∘×\nDouble←{Twice¨⍵}", looping, "]learn check {⍵÷0.5}"]
    {
        says(&mut at("1.2"), answer, "Right!");
    }
    says(&mut at("14.1"), "Range←{(⌈/⍵)-⌊/⍵}", "Now write Range without {");
}

#[test]
fn an_answer_that_fails_or_never_ends_is_survived() {
    let mut apl = at("1.1");
    for (answer, expected) in [
        ("Bonus←{⍵+'a'}", "DOMAIN ERROR"),
        ("Bonus←{∇⍵}", "for ever"),
        ("Bonus←{0::∇⍵ ⋄ 1+∇⍵}", "for ever"),
        ("Bonus←1∘+⍣≡", "for ever"),
        ("∇R←Bonus X\n→1\n∇", "for ever"),
        ("∇R←Bonus X\n:While 1\n⎕←X\n:EndWhile\n∇", "for ever"),
        ("∇Bonus X\nX+10\n∇", "no result. It printed this, which is not its result: 13 10 35"),
        ("∇R←Bonus X\n⎕OFF\n∇", "would end the session"),
        ("]learn check {⍵+", "SYNTAX ERROR"),
    ] {
        says(&mut apl, answer, expected);
    }
    assert_eq!(apl.session.enter("Bonus←{⍵÷0}"), Status::Done);
    says(&mut apl, "Bonus←{⍵+10}", "Right!");
}

#[test]
fn a_random_answer_must_vary_and_keep_the_rules() {
    let mut apl = at("15.2");
    says(&mut apl, "Draw←{(2,⍵)⍴⍳52}", "It should vary");
    says(&mut apl, "Draw←{?(2,⍵)⍴52}", "No card may come twice");
    says(&mut apl, "Draw←{(2×⍵)?52}", "Yours (shape 10)");
    says(&mut apl, "Draw←{⍉⍵ 2⍴52?52}", "Right!");
}

#[test]
fn the_workspace_is_neither_changed_nor_relied_on() {
    let mut apl = Apl::new();
    apl.run("⎕IO←0 ⋄ ⎕RL←5 ⋄ kept←1 2 3 ⋄ Value←'mine'\n1÷0");
    says(&mut apl, "]learn 2.1", "Your ⎕IO is 0");
    says(&mut apl, "∇R←Lowest N\nkept←#.leaked←?9\nR←1+⍳N\n∇", "Right!");
    assert!(apl.holds("(0 5 11(1 2 3)≡⎕IO(⊃⎕RL)⎕EN kept)∧'Lowest' 'Value' 'kept'≡⎕NL-2 3"));
    says(&mut apl, "]learn 6.5\n]learn fetch", "Defined Values and Keys.");
    assert!(apl.holds("Value≡'mine'"));
    says(&mut apl, "Tidy←{⍵[;⍒Keys ⍵]}", "The fault may be in your Value");
    says(&mut apl, "⎕EX'Value'\n]learn fetch\n]learn check", "Right!");
}

#[test]
fn the_functions_of_p2_are_not_the_learners_answer() {
    let mut apl = at("15.4");
    assert!(!words(&mut apl, ")load p2").contains("DEAL"));
    says(&mut apl, "]learn check", "came with the workspace");
}

#[test]
fn a_newcomers_slips_are_met_with_what_to_type() {
    let mut apl = Apl::new();
    says(&mut apl, "]learn hint", "Type ]learn next to open one.");
    says(&mut apl, "]learn 99", "there is no lesson 99");
    says(&mut apl, "]learn 1.0", "there is no exercise 1.0");
    says(&mut apl, "]learn nxt", "]learn help lists");
    says(&mut apl, "]learn masks", "Lesson 3: Masks");
    says(&mut apl, "]learn 1\n]learn check", "There is no Bonus to check yet");
    says(&mut apl, "bonus←{⍵+10}", "Capitals count");
    says(&mut apl, "{⍵+10}", "Bonus←{⍵+10}");
    says(&mut apl, "Bonus←13 10 35", ")erase Bonus");
    says(&mut apl, "hint", "type ]learn hint");
    assert_eq!(apl.run("1+1"), "2");
    says(&mut apl, "]learn next", "Skipped Bonus: ]learn 1.1 goes back");
    assert!(!words(&mut apl, "]learn stop\nDouble←{2×⍵}").contains("Right"));
}

#[test]
fn the_loop_stands_beside_the_array_form_if_there_is_room() {
    for (columns, is_beside) in [(80, true), (36, false)] {
        let mut apl = Apl::new();
        apl.world.borrow_mut().terminal = Some(Terminal { columns, rows: 24 });
        let shown = apl.run("]learn 3");
        assert_eq!(shown.contains("│ APL"), is_beside);
        assert!(shown.lines().all(|line| line.chars().count() < columns), "{shown}");
    }
}

#[test]
fn nothing_scrolls_off_an_ordinary_screen() {
    let mut apl = Apl::new();
    apl.world.borrow_mut().terminal = Some(Terminal { columns: 80, rows: 24 });
    assert!(apl.run("]learn").lines().count() < 24);
    for name in lessons().concat().lines().filter_map(|line| line.strip_prefix("### Exercise: ")) {
        let mut screens = vec![apl.run("]learn next")];
        if screens[0].ends_with("for the exercise.") {
            screens.push(apl.run("]learn next"));
        }
        assert!(screens.last().unwrap().contains(&format!(": {name} (")), "{name}");
        for screen in screens {
            let fits = screen.lines().all(|line| line.chars().count() < 80);
            assert!(fits && screen.lines().count() < 24, "{screen}");
        }
    }
}

#[test]
fn progress_carries_over_to_the_next_session() {
    let mut first = at("3");
    first.run("Spades←{⍵='S'}\nSpades←'S'∘=");
    assert_eq!(progress(&first), b"aplomb progress 1\ndone Spades\n");
    let mut second = with_file(PROGRESS, progress(&first));
    says(&mut second, "]learn", "Masks 1/5");
    says(&mut second, "]learn next", "Exercise 3.2");
}

#[test]
fn progress_of_version_1_opens() {
    let mut apl = with_file(PROGRESS, include_bytes!("formats/progress-1.txt"));
    says(&mut apl, "]learn", "Right to left 3/5");
    says(&mut apl, "]learn next", "Exercise 1.4");
    apl.world.borrow_mut().files.insert("b.md".into(), SAMPLE.into());
    says(&mut apl, "]learn b.md", "Blackjack 1/1 done");

    let mut apl = with_file(PROGRESS, include_bytes!("formats/progress-1-whole.txt"));
    says(&mut apl, "]learn", "You have done 75 of");
    says(&mut apl, "]learn next", "Exercise 17.1");
}

#[test]
fn an_exercise_keeps_its_number_when_others_are_put_in() {
    let names = include_str!("formats/progress-1-whole.txt").lines();
    let mut names = names.filter_map(|line| line.strip_prefix("done "));
    let mut apl = Apl::new();
    for (lesson, count) in (1..).zip([5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 4, 4, 5, 4, 4, 4]) {
        for exercise in 1..=count {
            let heading = format!("Exercise {lesson}.{exercise}: {} (", names.next().unwrap());
            says(&mut apl, &format!("]learn {lesson}.{exercise}"), &heading);
        }
    }
    says(
        &mut apl,
        "]learn",
        "14 Trains 0/4 14a ∇ functions 0/5 14b Editing 0/3 14c Debugging 0/4 15",
    );
    says(&mut apl, "]learn 14a", "Lesson 14a: ∇ functions");
    says(&mut apl, "]learn 14B.2", "Exercise 14b.2: Prize");
    says(&mut apl, "]learn 16.1\n]learn next", "Exercise 16.1a: BothKeys");
    says(&mut apl, "]learn next", "]learn 16.1a goes back");
    says(&mut apl, "]learn 14d", "there is no lesson 14d");
    says(&mut apl, "]learn 14b.4", "lesson 14b has 14b.1, 14b.2, 14b.3");
}

#[test]
fn no_two_exercises_have_the_same_name() {
    let text = lessons().concat();
    let mut apl = Apl::with_workspace("p2");
    let mut seen = std::collections::HashSet::new();
    for name in text.lines().filter_map(|line| line.strip_prefix("### Exercise: ")) {
        assert!(seen.insert(name), "{name}");
        assert_eq!(apl.holds(&format!("0≠⎕NC'{name}'")), ["DEAL", "SCORE"].contains(&name));
    }
}

#[test]
fn the_lesson_on_del_functions_checks_what_it_teaches() {
    let mean = "MEAN←(+/S)÷≢S\nR←S-MEAN\n∇";
    let suit = "R←(13/'SHDC')[C]\n∇";
    for (exercise, answer, expected) in [
        ("14a.1", "Pot←{+/⍵}".into(), "Now write it as a ∇ function"),
        ("14a.1", "∇Pot B\n+/B\n∇".into(), "Its header names no result"),
        ("14a.1", "∇Z←Pot B\n+/B\n∇".into(), "a line must assign it: Z←…"),
        ("14a.2", format!("∇R←Margins S\n{mean}"), "end the header with ;MEAN"),
        ("14a.2", format!("K←1\n∇R←Margins S;MEAN\nK←1\n{mean}"), "a call changes K"),
        ("14a.2", "∇R←Margins S\nR←S-(+/S)÷≢S ⍝ MEAN\n∇".into(), "Now write Margins with MEAN"),
        ("14a.4", "Capped←{⍺←20 ⋄ ⍺⌊⍵}".into(), "such as ∇R←{A} Capped B"),
        ("14a.5", format!("∇R←SuitOf C\n{suit}"), "if the caller has set ⎕IO←0"),
        ("14a.5", format!("∇R←SuitOf C;⎕IO\n{suit}"), "if the caller has set ⎕IO←0"),
        ("14a.5", format!("∇R←SuitOf C\n⎕IO←1\n{suit}"), "a call changes ⎕IO"),
        ("14a.5", "∇R←SuitOf C;⎕IO\n⎕IO←0\nR←(13/'SHDC')[C-1]\n∇".into(), "Right!"),
    ] {
        let mut apl = at(exercise);
        says(&mut apl, &answer, expected);
        assert_eq!(apl.world.borrow().files.contains_key(PROGRESS), expected == "Right!");
    }
}

#[test]
fn answers_in_braces_and_hand_by_hand_still_count() {
    let mut apl = at("15.4");
    says(&mut apl, "]learn fetch\nDEAL←{Hands SortRows Draw ⍵}", "done. Now write it as a ∇");
    let table = "Table←{(1 Block ⍵[1;;]) Stack 2 Block ⍵[2;;]}";
    says(&mut apl, &format!("]learn 16.2\n]learn fetch\n{table}"), "This builds on Block");
    says(&mut apl, "]learn fetch\n]learn check", "5 inputs. That scores each hand in turn");
    says(&mut apl, "]learn 16.4\nSCORE←{⍺←DEAL ⍵ ⋄ Table ⍺}", "Right!");
}

#[test]
fn a_starter_is_handed_out_and_never_replaces_work() {
    let mut apl = Apl::new();
    let shown = words(&mut apl, "]learn 14b.1\n)save a\n)load a\n)erase Rake\n]learn fetch");
    assert!(shown.contains("Defined Rake") && !shown.contains("Not yet"), "{shown}");
    says(&mut apl, "]learn check", "Not yet.");
    says(&mut apl, "∇Rake[2] PART←POTS×5÷100∇", "Now lower the most");
    says(&mut apl, "]learn 1\n]learn 14b.1\n]learn fetch", "You have your own Rake");
    assert!(apl.holds("5=Rake 100"));
    says(&mut apl, "Penalty←'mine'\n]learn 14c.4", ")erase Penalty and ]learn fetch");
    assert!(apl.holds("Penalty≡'mine'"));
}

#[test]
fn a_fix_in_a_paused_call_is_checked_and_the_call_goes_on() {
    let mut apl = at("14c.2");
    says(&mut apl, "Podium 9 2 14 5\n]debug\nORDER", "14 9 5 2");
    says(&mut apl, "∇Podium[2] ORDER←⍒SCORES∇", "Right!");
    assert!(apl.run("→2").ends_with("SN"));

    says(&mut apl, "]learn 14c.4\n]break Deadwood 2\nDeadwood 3 10 13\n]step", "Penalty[2]");
    says(&mut apl, "∇Penalty[2] SMALL←VALUES<10∇", "A call is still paused");
    assert_eq!(apl.run("]continue"), "23");
}

#[test]
fn a_right_answer_that_counts_from_0_passes() {
    for (exercise, answer) in [
        ("2.1", "Lowest←{2+⍳⍵}"),
        ("2.3", "Seats←{⍵⍴1+⍳⍺}"),
        ("4.5", "Aces←{1+⍸⍵='A'}"),
        ("5.1", "Face←{'23456789TJQKA'[⍵-2]}"),
        ("5.2", "Value←2+'23456789TJQKA'∘⍳"),
        ("5.3", "Values←{Value ⍵[0;]}"),
        ("5.4", "Pick←{⍵[;⍺-1]}"),
        ("5.5", "Cards←{(2 52⍴(52⍴'AKQJT98765432'),13/'SHDC')[;⍵-1]}"),
        ("6.4", "Keys←{(Values ⍵)+20×1+'CDHS'⍳⍵[1;]}"),
        ("6.5", "Tidy←{⍵[;⍒Keys ⍵]}"),
        ("7.3", "Flush←{∧/⍵=⍵[0]}"),
        ("9.5", "Bars←{'.*'[⍵∘.>⍳5]}"),
        ("14a.5", "∇R←SuitOf C;⎕IO\n⎕IO←0\nR←'SHDC'[⌊(C-1)÷13]\n∇"),
        ("15.2", "Draw←{(2,⍵)⍴1+(2×⍵)?52}"),
        ("15.3", "Valid←{(⊂⍵)∊1+⍳26}"),
        ("15.4", "∇R←DEAL N;⎕IO\n⎕IO←0\nR←Hands SortRows Draw N\n∇"),
        ("16.1a", "BothKeys←{(Value ⍵[;0;])+20×1+'CDHS'⍳⍵[;1;]}"),
        ("16.2", "Table←{(1 Block ⍵[0;;]) Stack 2 Block ⍵[1;;]}\n]learn fetch\n]learn check"),
        ("16.4", "SCORE←{⍺←DEAL ⍵ ⋄ Table ⍺}"),
    ] {
        let shown = words(&mut from_zero(exercise), answer);
        assert!(
            shown.contains("Right!")
                && !shown.contains("The check ran")
                && !shown.contains("inputs. That is with"),
            "{answer}: {shown}"
        );
    }
}

#[test]
fn the_check_says_which_origin_it_used() {
    says(&mut from_zero("2.1"), "Lowest←{1+⍳⍵}", "4 inputs. That is with ⎕IO←1.");
    says(&mut from_zero("2.1"), "Lowest←{⍳⍵}", "0 1 2 3 That was with your ⎕IO←0.");
    assert!(!words(&mut from_zero("1.1"), "Bonus←{⍵+1}").contains("⎕IO"));
    says(&mut at("2.1"), "Lowest←{2+⍳⍵}", "Not yet.");
    // It must be right throughout in one origin, and not on some inputs in each.
    says(&mut from_zero("15.3"), "Valid←{(⊂⍵)∊⍳27}", "Not yet.");

    let mut apl = at("5.3");
    says(&mut apl, "]learn fetch\n⎕IO←0\nValues←{Value ⍵[0;]}", "The check ran Value with ⎕IO←1");
    says(&mut apl, "Values←{2+Value ⍵[0;]}", "Not yet.");
}

#[test]
fn no_wrong_answer_passes_by_counting_from_0() {
    let mut apl = Apl::new();
    apl.run("⎕IO←0");
    for exercise in lessons().iter().flat_map(|text| text.split("### Exercise: ").skip(1)) {
        let name = exercise.lines().next().unwrap();
        apl.run("]learn next\n]learn fetch");
        for mistake in exercise.lines().filter_map(|line| line.strip_prefix("wrong: ")) {
            says(&mut apl, &format!("{name}←{mistake}"), "Not yet.");
        }
        apl.run(&format!(")erase {name}"));
    }
}

#[test]
fn what_is_not_understood_is_kept() {
    let old = "aplomb progress 1\r\ndone Unheard\r\nstars Bonus 3";
    let mut apl = with_file(PROGRESS, old);
    apl.run("]learn next\nBonus←{⍵+10}");
    assert_eq!(progress(&apl), format!("{old}\ndone Bonus\n").as_bytes());

    for unreadable in [&b"aplomb progress 2\ndone Bonus\n"[..], b"\xff\x00", b"notes"] {
        let mut apl = with_file(PROGRESS, unreadable);
        says(&mut apl, "]learn next", "Progress is not kept");
        says(&mut apl, "Bonus←{⍵+10}\n]learn", "done 1 of");
        assert_eq!(progress(&apl), unreadable);
    }
}

#[test]
fn the_course_works_without_files() {
    struct Bare(Memory);
    impl Host for Bare {
        fn write_output(&mut self, text: &str) -> std::io::Result<()> {
            self.0.write_output(text)
        }
        fn write_message(&mut self, text: &str) {
            self.0.write_message(text)
        }
    }
    let memory = Memory::default();
    let mut apl = Apl { world: memory.0.clone(), session: Session::new(Bare(memory)) };
    says(&mut apl, "]learn next", "Progress is not kept");
    says(&mut apl, "Bonus←{∇⍵}", "for ever");
    says(&mut apl, "Bonus←{⍵+10}\n]learn", "done 1 of");
    says(&mut apl, "]learn b.md", "no access to files");
}

#[test]
fn a_teachers_lesson_runs_in_any_encoding() {
    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [SAMPLE.into(), windows.into_bytes(), wide] {
        let mut apl = with_file("week 1.md", bytes);
        says(&mut apl, "]learn week 1.md", "Exercise 1.1: Worth");
        says(&mut apl, "]learn verify", "Every solution passes");
        says(&mut apl, "Worth←{10⌊+/⍵}", "It belongs on each card.");
        says(&mut apl, "Worth←+/10∘⌊", "You have done every exercise.");
        says(&mut apl, "]learn stop\n]learn", "You have done 0 of");
    }
}

#[test]
fn a_folder_is_a_course() {
    let mut apl = with_file("class/b.md", SAMPLE);
    let first = SAMPLE.replace("Worth", "Sum").replace("Blackjack", "Pontoon");
    let files = [("class/a.md", first), ("class/README.md", "Welcome".into())];
    apl.world.borrow_mut().files.extend(files.map(|(path, text)| (path.into(), text.into())));
    says(&mut apl, "]learn class/", "1 Pontoon 0/1 2 Blackjack 0/1");
    apl.world.borrow_mut().files.insert("class/c.md".into(), SAMPLE.into());
    says(&mut apl, "]learn class", "class/c.md:18: there is an exercise Worth already");
}

#[test]
fn a_flaw_in_a_lesson_is_reported_with_its_line() {
    for (good, bad, expected) in [
        ("# Blackjack", "Blackjack", "1: a lesson starts with its title"),
        ("### Exercise: Worth", "### Worth", "28: this belongs under a heading"),
        ("Exercise: Worth", "Exercise: Net worth", "18: an exercise is named after its function"),
        ("3 5 5\n```", "3 5 5", "13: this has no closing ```"),
        ("      Worth 13", "Worth 13", "24: an example starts with six blanks"),
        ("\n19\n", "\n20\n", "24: the solution's result is 19"),
        (">Hint<", ">Clue<", "28: a <summary> must say Hint or Solution"),
        ("them.\n\n</details>", "them.\n\n", "28: this has no closing </details>"),
        (">Solution<", ">Hint<", "18: exercise Worth has no <summary>Solution"),
        ("Worth←{+/10⌊⍵}", "Worth←{+/10⌊⍵", "36: this fails with SYNTAX ERROR"),
        ("Worth←{+/10⌊⍵}", "Wroth←{+/10⌊⍵}", "36: this does not make Worth a function"),
        ("Worth←{+/10⌊⍵}", "Worth←{?1e9}", "24: the solution's result varies"),
        ("input: Worth ⍬", "try: Worth ⍬", "43: a check starts with input:"),
        ("input: Worth ⍬", "input: ⍬", "43: an input is a call"),
        ("input: Worth ⍬", "input: Worth 'A'", "43: this fails with DOMAIN ERROR"),
        ("input: Worth ⍬", "rule: {1}", "43: a rule ends with ⍝"),
        ("{10⌊+/⍵}", "{+/⍵⌊10}", "45: no input catches this wrong answer"),
        ("input: Worth ⍬", "needs: tea", "43: this takes header, locals and origin"),
        ("input: Worth ⍬", "needs: header", "36: the solution would be told: Now write it as"),
        ("input: Worth ⍬", "number: 2", "43: a number: ends in a letter"),
        ("input: Worth ⍬", "advice: ¨", "43: advice ends with ⍝"),
        ("input: Worth ⍬", "portable: {⎕IO×+/10⌊⍵}", "43: with ⎕IO←0, this fails Worth"),
        (">Hint<", ">Starter<", "28: a starter has an apl block"),
        (
            ">Hint</summary>",
            ">Starter</summary>\n```apl\nWorth←+/10∘⌊\n```",
            "30: the starter passes",
        ),
        ("-->", "", "41: this has no closing -->"),
    ] {
        let mut apl = with_file("b.md", SAMPLE.replace(good, bad));
        says(&mut apl, "]learn b.md\n]learn verify", &format!("b.md:{expected}"));
    }
    says(&mut with_file("b.md", "# Title"), "]learn b.md", "b.md:1: there is no heading");
}

const RICH: &str = "# Rich

1. Shuffle the deck, which takes a good deal longer than you might expect it to take, and then
   cut it.
2. Deal `2*3` cards.
   - 2*3*4 is no emphasis.
3. Count them:
   ```apl
   ≢hand
   ```
4.

| Card | Worth |
|---|--:|
| **Ace** | `1\\|11` |

See [the rules](https://example.org/rules) and ![a fan of cards](fan.png).

";

fn rich_lesson() -> Apl {
    with_file("rich.md", format!("{RICH}{}", &SAMPLE[SAMPLE.find("### Exercise").unwrap()..]))
}

#[test]
fn lists_tables_links_and_images_work_in_text() {
    let expected = "\
1. Shuffle the deck, which takes a good deal longer than you might expect it
   to take, and then cut it.
2. Deal 2*3 cards.
   - 2*3*4 is no emphasis.
3. Count them:
   ≢hand
4.

Card  Worth
────  ─────
Ace   1|11

See the rules (https://example.org/rules) and [picture: a fan of cards]
(fan.png).";
    let shown = rich_lesson().run("]learn rich.md");
    assert!(shown.contains(expected), "{shown}");
}

#[test]
fn lists_tables_links_and_images_work_in_html() {
    let mut apl = rich_lesson();
    apl.world.borrow_mut().html = Some(String::new());
    apl.run("]learn rich.md");
    let html = apl.world.borrow_mut().html.take().unwrap();
    for part in [
        r#"<ol start="1"><li><p>Shuffle"#,
        "<tr><td><strong>Ace</strong></td><td><code>1|11</code></td></tr>",
        r#"<a href="https://example.org/rules">the rules</a>"#,
        r#"<img src="fan.png" alt="a fan of cards">"#,
    ] {
        assert!(html.contains(part), "{part} is not in {html}");
    }
}

#[test]
fn a_lesson_may_be_laid_out_loosely() {
    let close =
        SAMPLE.replace("</summary>\n\n", "</summary>\n").replace("\n\n</details>", "\n</details>");
    let set_in = SAMPLE
        .replace("```apl\n      Worth←{+/10⌊⍵}\n```", "    ```apl\n    Worth←{+/10⌊⍵}\n    ```");
    let quoting = SAMPLE.replace("capped = []", "<!-- not a comment\n</details>");
    let html = SAMPLE
        .replace("```example", "<img src=\"a.png\">\n```example")
        .replace("### Ex", "<pre>\n     ### Ex");
    let remarked = SAMPLE
        .replace("```apl\n      Worth←", "    A remark.\n\n- In a list:\n  ```apl\n      Worth←");
    for lesson in [close, set_in, quoting, html, remarked] {
        assert_ne!(lesson, SAMPLE);
        let mut apl = with_file("a.md", lesson);
        says(&mut apl, "]learn a.md\n]learn verify", "Every solution passes");
        says(&mut apl, "]learn hint", "Put a ceiling of 10");
        says(&mut apl, "Worth←{⍵}", "Worth 13 7 2");
    }
}
