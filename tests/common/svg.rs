//! Reads a figure's SVG back with a strict XML parser.

use std::collections::BTreeMap;

use aplomb::Figure;

#[derive(Clone, Debug)]
pub struct Element {
    pub tag: String,
    pub attributes: BTreeMap<String, String>,
    pub text: String,
    /// The line that a click on it enters.
    pub line: Option<String>,
}

impl Element {
    pub fn number(&self, name: &str) -> f64 {
        self.attributes[name].parse().unwrap()
    }
}

/// Every element in order, but for the white ground.
pub fn elements(figure: &Figure) -> Vec<Element> {
    let svg = figure.to_svg();
    let document = roxmltree::Document::parse(&svg).unwrap_or_else(|why| panic!("{why}: {svg}"));
    let element = |node: roxmltree::Node| Element {
        tag: node.tag_name().name().into(),
        attributes: node.attributes().map(|it| (it.name().into(), it.value().into())).collect(),
        text: node.text().unwrap_or_default().into(),
        line: node.ancestors().find_map(|it| it.attribute("data-line")).map(Into::into),
    };
    let mut all: Vec<Element> =
        document.descendants().filter(|it| it.is_element()).map(element).collect();
    all.remove(1);
    all
}

pub fn tagged(figure: &Figure, tag: &str) -> Vec<Element> {
    elements(figure).into_iter().filter(|it| it.tag == tag).collect()
}

pub fn texts(figure: &Figure) -> Vec<String> {
    tagged(figure, "text").into_iter().map(|it| it.text).filter(|it| !it.is_empty()).collect()
}
