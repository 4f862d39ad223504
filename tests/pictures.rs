//! `]plot`, `]view` and `⎕DRAW`: what is in their figures, and what they refuse.

mod common;

use aplomb::{Colours, Figure, Terminal, View};
use common::Apl;
use common::svg::{Element, elements, tagged, texts};

const SCREEN: Terminal = Terminal { columns: 80, rows: 24 };

fn figure(lines: &str) -> Figure {
    Apl::new().with_clicks().figure(lines)
}

fn has(figure: &Figure, words: &[&str]) -> bool {
    words.iter().all(|word| texts(figure).iter().any(|text| text == word))
}

/// The bars' heights, as shares of the first.
fn heights(figure: &Figure) -> Vec<f64> {
    let bars = tagged(figure, "rect");
    let share =
        |bar: &Element| (bar.number("height") / bars[0].number("height") * 10.0).round() / 10.0;
    bars.iter().map(share).collect()
}

/// The points of each series that is a line.
fn curves(figure: &Figure) -> Vec<Vec<[f64; 2]>> {
    let paths =
        tagged(figure, "path").into_iter().filter(|it| it.attributes["stroke"].starts_with('#'));
    let numbers = |path: Element| -> Vec<f64> {
        path.attributes["d"].split(['M', ' ']).skip(1).map(|it| it.parse().unwrap()).collect()
    };
    paths.map(|path| numbers(path).as_chunks().0.to_vec()).collect()
}

/// How far along its axis the tick with these words is.
fn tick(figure: &Figure, words: &str, axis: &str) -> f64 {
    tagged(figure, "text").iter().find(|it| it.text == words).unwrap().number(axis)
}

#[test]
fn a_line_goes_through_its_points_in_order() {
    let plot = figure("]plot (0 ¯40 20 10)(100 300 200 500)");
    let [a, b, c, d] = curves(&plot)[0][..] else { panic!() };
    let near = |x: f64, y: f64| assert!((x - y).abs() < 0.01, "{x} is not {y}");
    near((b[0] - a[0]) / (d[0] - a[0]), 0.5);
    near((c[0] - a[0]) / (d[0] - a[0]), 0.25);
    near((b[1] - a[1]) / (a[1] - c[1]), 2.0);
    near((tick(&plot, "¯40", "y") - tick(&plot, "0", "y")) / (b[1] - a[1]), 1.0);
}

#[test]
fn bars_stand_on_zero_and_have_their_names() {
    let plot = figure("]plot (2 4 ¯1)('ace' 'king' 'Q') -type=bar");
    assert_eq!(heights(&plot), [1.0, 2.0, 0.5]);
    let bars = tagged(&plot, "rect");
    assert!((bars[0].number("y") + bars[0].number("height") - bars[2].number("y")).abs() < 0.2);
    assert!(has(&plot, &["ace", "king", "Q"]));
}

#[test]
fn a_histogram_counts_every_item_once() {
    for (data, expected) in [
        ("3 3 4 6 6 6 6", &[1.0, 0.5, 0.0, 2.0][..]),
        ("0 0.1 0.2 0.3 0.3 0.4 -bins=4", &[1.0, 1.0, 1.0, 3.0]),
        ("⍳1000", &[1.0; 20]),
        ("5 5 5", &[1.0]),
        ("¯1E308 1E308 -bins=2", &[1.0, 1.0]),
    ] {
        assert_eq!(heights(&figure(&format!("]plot {data} -type=histogram"))), expected, "{data}");
    }
}

#[test]
fn each_way_to_give_series() {
    for (data, series, points) in [
        ("a", 1, 4),
        ("a b", 1, 4),
        ("(a b)", 2, 4),
        ("a b a", 3, 4),
        ("(a b) a", 2, 4),
        ("↑a b", 2, 4),
        ("(⍉↑a b) a", 2, 4),
        ("30 2⍴⍳60", 2, 30),
        ("⍪a", 1, 4),
        ("⊂a", 1, 4),
    ] {
        let found = curves(&figure(&format!("a←1 2 3 4 ⋄ b←9 7 8 6\n]plot {data}")));
        let found: Vec<_> = found.iter().map(Vec::len).filter(|&count| count > 2).collect();
        assert_eq!(found, vec![points; series], "{data}");
    }
}

#[test]
fn labels_are_what_was_written_or_what_is_asked_for() {
    let start = "wins←1 2 ⋄ losses←3 1 ⋄ day←5 6 ⋄ t←1\n]plot";
    for (rest, words) in [
        ("wins day", &["wins", "day"][..]),
        ("(wins losses) day", &["wins", "losses", "day"]),
        ("wins -losses", &["wins -losses", "index"]),
        ("wins -t=1", &["wins -t=1"]),
        ("wins -title=Net wins -xlabel=the day ⍝ remark", &["Net wins", "the day"]),
        ("-title='It''s -type=bar' wins -y=\"a b\"", &["It's -type=bar", "a b"]),
        ("↑wins losses -legend=mine, yours -type bar", &["mine", "yours"]),
    ] {
        assert!(has(&figure(&format!("{start} {rest}")), words), "{rest}");
    }
}

#[test]
fn a_million_points_make_a_small_figure_that_keeps_a_spike() {
    for kind in ["line", "scatter", "bar"] {
        let plot = figure(&format!("v←?1E6⍴0 ⋄ v[654321]←10\n]plot v -type={kind}"));
        assert!(plot.to_svg().len() < 500_000);
        let dots = tagged(&plot, "circle").into_iter().map(|dot| dot.number("cy"));
        let points = curves(&plot).concat().into_iter().map(|point| point[1]);
        let highest = points.chain(dots).fold(f64::MAX, f64::min);
        assert!((highest - tick(&plot, "10", "y")).abs() < 8.0, "{kind}");
    }
    assert!(figure("]plot (?1E5⍴0)(?1E5⍴0)").to_svg().len() < 500_000);
}

#[test]
fn any_numbers_are_plotted_within_any_screen() {
    let data = [
        "0",
        "7 7 7",
        "¯1E308 1E308",
        "1.7E308 1.79E308",
        "1E¯320 2E¯320",
        "1E15+⍳3",
        "1+1E¯12×⍳5",
        "2*⍳62",
        "(1 2 3)(5 5 5)",
        "(1 2)(¯1.7E308 1.7E308)",
        "(⍳40)(40⍴⊂'a long name')",
        "10 3⍴⍳30",
        "(1 2)('漢字' '')",
    ];
    for (data, kind) in
        data.iter().flat_map(|it| ["line", "bar", "scatter", "hist"].map(|kind| (it, kind)))
    {
        if kind == "hist" && data.contains('\'') {
            continue;
        }
        let plot = figure(&format!("]plot {data} -type={kind} -title={}", "long ".repeat(40)));
        let svg = plot.to_svg();
        assert!(
            !svg.contains("NaN") && !svg.contains("inf") && !elements(&plot).is_empty(),
            "{data}"
        );
        for screen in
            [SCREEN, Terminal { columns: 30, rows: 14 }, Terminal { columns: 300, rows: 90 }]
        {
            let text = plot.to_terminal(0, screen, Colours::None);
            let fits = text.lines().all(|line| line.chars().count() <= screen.columns);
            assert!(fits && text.lines().count() <= screen.rows - 2, "{data} {kind}\n{text}");
        }
    }
}

#[test]
fn what_cannot_be_shown_is_refused_with_its_reason() {
    for (line, reason) in [
        ("]plot", "needs an expression"),
        ("]plot ⍬", "nothing to plot"),
        ("]plot 'abc'", "Y must hold numbers"),
        ("]plot 1 'a' 3", "the character 'a'"),
        ("]plot 1 2J3", "2J3"),
        ("]plot 2 2 2⍴1", "a vector or a matrix"),
        ("]plot 20 20⍴1", "10 series"),
        ("]plot (1 2)(2 2⍴1)", "X must be a vector"),
        ("]plot (1 2)⍬(3 4)", "empty"),
        ("]plot 1 2 -type=pie", "line, bar, scatter or histogram"),
        ("]plot 1 2 -colour=red", "no modifier -colour"),
        ("]plot 1 2 -bins=0", "from 1 to 1000"),
        ("]plot 1 2 -legend=a,b", "2 names for 1 series"),
        ("]plot 1 2 -title='open", "not closed"),
        ("]plot 1 2 -file=a.png", "only as SVG"),
        ("]plot 1 2 -file=", "needs a value"),
        ("]plot {}0", "gives no array"),
        ("]view 0 3⍴0", "nothing to see"),
        ("]view 2 2⍴⊂1 2", "real numbers"),
        ("]view 1 1 1 1⍴0", "up to three axes"),
        ("]view 1001 1 1⍴0", "1000 frames"),
        ("]view ⎕A", "10 different characters"),
        ("]draw -file=a.svg", "no picture yet"),
        ("⎕DRAW 1 2 3", "a row for each shape"),
        ("⎕DRAW '<svg/>'", "a row for each shape"),
        ("⎕DRAW 'star' (1 2)", "rect, circle, line or text"),
        ("⎕DRAW ('circle' (1 2 3))('rect' (1 2 3))", "shape 2 of 2: the place of a rect"),
        ("⎕DRAW 'line' (1 2 3 4 5)", "x y for each"),
        ("⎕DRAW 'circle' (1 2 ¯3)", "negative"),
        ("⎕DRAW 'circle' (1 2 1E9)", "to 1E6"),
        ("⎕DRAW 'circle' (1 2 3) 'url(#a)'", "is not a colour"),
        ("⎕DRAW 'circle' (1 2 3) (1 2 300)", "is not a colour"),
        ("⎕DRAW 'circle' (1 2 3) '' '' ('1',(⎕UCS 10),'2')", "one line"),
        ("⎕DRAW 1E6⍴⊂'circle' (1 2 3)", "100000 shapes"),
        ("⎕DRAW 1E4⍴⊂'text' (1 2) '' (1E6⍴'a')", "100000 shapes"),
        ("1 ⎕DRAW 'circle' (1 2 3)", "the name on the left"),
    ] {
        let shown = Apl::new().run(line);
        assert!(shown.contains("ERROR") && shown.contains(reason), "{line}\n{shown}");
    }
}

#[test]
fn an_array_has_a_colour_for_each_number_and_a_legend() {
    let image = figure("]view 2 3⍴5 5 7 6 7 7");
    let paths = tagged(&image, "path");
    let runs: Vec<_> =
        paths.iter().map(|it| &it.attributes["d"][..]).filter(|it| it.contains('h')).collect();
    assert_eq!(runs, ["M0 1h1", "M2 0h1M1 1h2"]);
    assert!(has(&image, &["5", "6", "7", "shape 2 3"]));
    assert!(has(&figure("]view 2 2⍴¯1.5 0 3 250"), &["¯1.5", "250"]));
    assert!(has(&figure("]view 2 2⍴'#. #'"), &["'#'", "'.'", "' '"]));
}

#[test]
fn one_item_of_a_huge_boolean_matrix_can_be_seen() {
    let image = figure("m←2000 2000⍴0 ⋄ m[1234;567]←1\n]view m");
    assert_eq!(tagged(&image, "path").len(), 1);
    let text = image.to_terminal(0, SCREEN, Colours::None);
    assert_eq!(text.chars().filter(|c| ('⠁'..='⣿').contains(c)).count(), 1, "{text}");
    assert!(text.contains("each cell is") && text.lines().count() <= 22);
}

#[test]
fn each_plane_is_a_frame() {
    let animation = figure("]view 3 1 3⍴1 0 0 0 1 0 0 0 1");
    let row = |frame| {
        animation.to_terminal(frame, SCREEN, Colours::None).lines().nth(1).unwrap().to_string()
    };
    assert_eq!([0, 1, 2].map(row), ["│██· · │", "│· ██· │", "│· · ██│"]);
    assert_eq!((animation.frames(), tagged(&animation, "animate").len()), (3, 3));
    assert_eq!(View::Figure(animation).to_text().matches("frame").count(), 3);
}

#[test]
fn a_table_of_shapes_in_any_form_draws_the_same() {
    let rows = "('rect' (10 20 80 40) 'navy' 'Go' '1+1')('circle' (5 6 7) (255 136 0))('line' (0 0 9 9 0 9))";
    let drawing = figure(&format!("⎕DRAW {rows}"));
    assert_eq!(drawing.to_svg(), figure(&format!("⎕DRAW ↑{rows}")).to_svg());
    let [rectangle, circle, line, text] =
        ["rect", "circle", "path", "text"].map(|it| tagged(&drawing, it).remove(0));
    assert_eq!(
        ["x", "y", "width", "height"].map(|it| rectangle.number(it)),
        [10.0, 20.0, 80.0, 40.0]
    );
    let fills = [&rectangle, &circle, &text].map(|it| &it.attributes["fill"][..]);
    assert_eq!(fills, ["#000080", "#ff8800", "#ffffff"]);
    assert_eq!(line.attributes["d"], "M0 0 9 9 0 9");
    assert_eq!(
        [rectangle.line, text.line, circle.line],
        [Some("1+1".into()), Some("1+1".into()), None]
    );
    assert_eq!(figure("'board'⎕DRAW'circle'(1 1 1)").name(), Some("board"));
}

#[test]
fn hostile_text_stays_text() {
    let hostile = "</text><script>alert(1)</script>]]>&amp;\"<!--";
    let odd = "(⎕UCS 0 1 13 27 155 65534 65535)";
    for lines in [
        format!("]plot 1 2 -title='{hostile}' -xlabel='{hostile}' -legend='{hostile}\x1b\x01'"),
        format!("]plot (1 2)('<b>&' {odd}) -type=bar -ylabel='{hostile}'"),
        format!("]view 2 2⍴'<&',⎕UCS 27 0 -title='{hostile}'"),
        format!(
            "'{hostile}'⎕DRAW('text'(0 0)'' '{hostile}' '{hostile}')('rect'(0 20 90 20)''{odd})"
        ),
    ] {
        let figure = figure(&lines);
        let tags = ["svg", "g", "title", "rect", "path", "text"];
        assert!(elements(&figure).iter().all(|it| tags.contains(&&it.tag[..])), "{lines}");
        assert!(has(&figure, &[hostile]), "{lines}");
        let view = View::Figure(figure);
        assert!(!view.to_html().contains("<script"));
        assert!(!view.to_text().contains(|c: char| c.is_control() && c != '\n'), "{lines}");
    }
}

#[test]
fn a_drawing_is_shown_only_where_a_host_wants_it() {
    let lines = "⎕DRAW ⍬ ⋄ ⎕DRAW'clicks' ⋄ +⎕DRAW'text'(0 0)'' 'seen'";
    assert_eq!(Apl::new().run(lines), "0\n0\n0");
    let mut apl = Apl::new().with_clicks();
    assert_eq!(apl.run(lines), "1\n1\nseen\n1");
    assert_eq!(apl.run("⊃2⊃⎕CAPTURE'⎕DRAW ⍬'"), "0");
}

#[test]
fn colours_are_written_only_as_a_terminal_can_take_them() {
    let drawing = figure("⎕DRAW('text'(0 0)'red' 'a')('text'(10 0)'#123456' 'b')");
    let text = |colours| drawing.to_terminal(0, SCREEN, colours);
    assert_eq!(text(Colours::None), "ab\n");
    assert_eq!(text(Colours::Any), "\x1b[31ma\x1b[0m\x1b[38;2;18;52;86mb\x1b[0m\n");
    assert!(text(Colours::Indexed).contains("\x1b[38;5;"));
}

#[test]
fn any_picture_is_saved_and_no_other_file_is_lost() {
    let mut apl = Apl::new();
    apl.world.borrow_mut().files.insert("old.svg".into(), b"mine".into());
    for (line, file, part) in [
        ("]plot 1 2 -file=a", "a.svg", "<path"),
        ("]view 1 2 -file='b c.SVG'", "b c.SVG", "shape 2"),
        ("]draw 'circle'(5 5 5) -file=a.svg", "a.svg", "<circle"),
        ("⎕DRAW'text'(0 0)'' 'latest'\n]draw -file=d.svg", "d.svg", "latest"),
        ("]draw ⎕DRAW'text'(0 0)'' 'inner' -file=e.svg", "e.svg", "inner"),
    ] {
        assert_eq!(apl.run(line), format!("{file} written"));
        let svg = String::from_utf8(apl.world.borrow().files[file].clone()).unwrap();
        assert!(roxmltree::Document::parse(&svg).is_ok() && svg.contains(part), "{line}");
    }
    assert!(apl.run("]plot 1 2 -file=old.svg").contains("since old.svg exists"));
    assert_eq!(apl.run("]plot 1 2 -file=old.svg -force"), "old.svg written");
}
