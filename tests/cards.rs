//! The `cards` workspace, and the solitaires as drawings that are clicked.

mod common;

use aplomb::{Colours, Figure, Terminal};
use common::Apl;
use common::svg::{tagged, texts};

/// The line behind the topmost shape that has these words.
fn behind(figure: &Figure, words: &str) -> String {
    let text = tagged(figure, "text").into_iter().rfind(|it| it.text == words);
    text.and_then(|it| it.line).unwrap_or_else(|| panic!("nothing is behind {words}"))
}

fn game(name: &str, start: &str) -> (Apl, Figure) {
    let mut apl = Apl::with_workspace(name).with_clicks();
    let table = apl.figure(start);
    (apl, table)
}

#[test]
fn the_marked_runs_are_those_that_score() {
    let mut apl = Apl::with_workspace("p2");
    apl.run(")copy cards\n⎕RL←4");
    for count in [1, 3, 7, 15, 26].repeat(4) {
        apl.run(&format!("d←DEAL {count} ⋄ t←Deal d[;;?⍨{count}]"));
        apl.run(&format!("marked←+/0,(t[;4]∊⊂'run')/{{(6+⊃2↓⍵)÷Spacing {count}}}¨t[;2]"));
        assert!(apl.holds("(⊃marked)=+/⍎¨↓(d SCORE 0)[2 5;⍳7]"), "{}", apl.run("d"));
    }
}

#[test]
fn sets_are_tagged_in_either_origin() {
    for origin in [0, 1] {
        let mut apl = Apl::with_workspace("p2").with_clicks();
        let deal = apl.figure(&format!("⎕IO←{origin} ⋄ DRAW 2 7⍴'7A7KQ72','SSHSSDC'"));
        let tags = tagged(&deal, "rect").into_iter().filter(|it| it.attributes["width"] == "24");
        assert_eq!(tags.map(|it| it.number("x")).collect::<Vec<_>>(), [90.0, 120.0, 150.0]);
        assert_eq!(texts(&deal).iter().filter(|it| *it == "run").count(), 1);
    }
}

#[test]
fn a_card_and_then_a_pile_make_a_move() {
    let (mut apl, table) = game("klondike", "⎕RL←3 ⋄ NEW 3");
    assert_eq!(behind(&table, "A♦"), "PICK 1 1");
    let picked = apl.figure("PICK 1 1");
    assert_eq!([behind(&picked, "9"), behind(&picked, "A♦")], ["1 1 MOVE 9", "SHOW"]);
    let refused = apl.figure(&behind(&picked, "9♣"));
    assert!(texts(&refused).iter().any(|it| it.starts_with("A♦ cannot go on 9♣")));
    assert_eq!(behind(&apl.figure("1 1 MOVE 9"), "A♦"), "PICK 9 1");
    let buttons = ["Stock", "Undo", "Hint", "Play", "New 1", "New 3"].map(|it| behind(&table, it));
    assert_eq!(buttons, ["STOCK", "UNDO", "HINT", "PLAY", "NEW 1", "NEW 3"]);
}

#[test]
fn a_drawing_tells_nothing_of_the_face_down_cards() {
    for name in ["spider", "klondike"] {
        let (mut apl, table) = game(name, "NEW 1");
        let again = apl.figure("down←⍸~UP ⋄ DECK[;down]←DECK[;⌽down] ⋄ SHOW");
        assert_eq!(table.to_svg(), again.to_svg());
    }
}

#[test]
fn the_strategist_is_watched_move_by_move_to_the_same_end() {
    for (name, variant) in [("spider", 1), ("klondike", 3)] {
        let start = format!("WIDTH←12 ⋄ PATIENCE←3 ⋄ ⎕IO←0 ⋄ ⎕RL←1 ⋄ NEW {variant}");
        let (mut apl, _) = game(name, &start);
        apl.run("PLAY");
        let frames = apl.world.borrow().figures.clone();
        assert!(frames.iter().all(|it| it.name() == Some("table")));
        assert!(apl.holds(&format!("{}=1+≢MOVES", frames.len())));
        let piped = Apl::with_workspace(name).run(&format!("{start}\nPLAY"));
        assert!(texts(frames.last().unwrap()).contains(&piped.lines().last().unwrap().into()));
    }
}

#[test]
fn a_terminal_has_the_same_table_with_its_red_suits_red() {
    let mut apl = Apl::with_workspace("klondike");
    let piped = apl.run("⎕RL←3 ⋄ NEW 3");
    apl.world.borrow_mut().shows_drawings = true;
    assert_eq!(apl.run("SHOW"), piped);
    let screen = Terminal { columns: 80, rows: 24 };
    let coloured = apl.figure("SHOW").to_terminal(0, screen, Colours::Indexed);
    let red = coloured.split("\x1b[31m").skip(1).map(|it| it.split('\x1b').next().unwrap());
    assert_eq!(red.collect::<Vec<_>>(), ["A♦", "8♦", "5♥"]);
}

#[test]
fn a_file_called_cards_is_still_found_and_spoils_no_game() {
    for file in ["cards.apl", "Cards.apl", "cards.dyalog"] {
        let mut apl = Apl::new().with_clicks();
        apl.world.borrow_mut().files.insert(file.into(), "mine←7".into());
        assert!(apl.run(")load cards\nmine").ends_with("\n7"), "{file}");
        assert!(texts(&apl.figure(")load spider\nNEW 1")).contains(&"Undo".into()));
    }
}

#[test]
fn a_saved_game_can_still_be_clicked() {
    let (mut apl, table) = game("klondike", "NEW 1");
    assert_eq!(apl.figure(")save mine\n)clear\n)load mine\nSHOW").to_svg(), table.to_svg());
}
