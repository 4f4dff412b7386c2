//! Parsers for what the crate draws.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use roxmltree::{Document, Node};
use turanga_draw::Rgb;

/// Parses an SVG, and checks what must hold of every one.
pub fn parse(svg: &str) -> Document<'_> {
    let document = Document::parse(svg).expect("well-formed XML");
    let root = document.root_element();
    assert_eq!(root.tag_name().namespace(), Some("http://www.w3.org/2000/svg"));

    let background = elements(root, "rect")[0];
    assert_eq!(background.attribute("fill"), Some("#ffffff"));
    for side in ["width", "height"] {
        assert_eq!(number(background, side), number(root, side));
    }
    for attribute in root.descendants().flat_map(|node| node.attributes()).filter(|a| a.name() != "href") {
        assert!(!attribute.value().contains("NaN") && !attribute.value().contains("inf"), "{attribute:?}");
    }
    document
}

pub fn elements<'a>(parent: Node<'a, 'a>, tag: &str) -> Vec<Node<'a, 'a>> {
    parent.descendants().filter(|node| node.has_tag_name(tag)).collect()
}

pub fn number(element: Node, attribute: &str) -> f64 {
    element.attribute(attribute).unwrap().parse().unwrap()
}

/// The visible text, in document order.
pub fn texts<'a>(parent: Node<'a, 'a>) -> Vec<&'a str> {
    elements(parent, "text").iter().filter_map(Node::text).collect()
}

/// The group that has this tooltip.
pub fn described<'a>(document: &'a Document, tooltip: &str) -> Node<'a, 'a> {
    let title = elements(document.root(), "title").into_iter().find(|title| title.text() == Some(tooltip));
    title.and_then(|title| title.parent()).unwrap_or_else(|| panic!("nothing is described as {tooltip:?}"))
}

pub struct Image {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Rgb>,
    pub title: Option<String>,
}

impl Image {
    pub fn decode(png: &[u8]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
        let mut channels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut channels).unwrap();
        assert_eq!(frame.color_type, png::ColorType::Rgb, "opaque");
        Self {
            width: frame.width as usize,
            height: frame.height as usize,
            pixels: channels.chunks(3).map(|pixel| Rgb(pixel[0], pixel[1], pixel[2])).collect(),
            title: reader.info().utf8_text.first().map(|chunk| chunk.get_text().unwrap()),
        }
    }

    /// The first image inside an SVG.
    pub fn embedded(document: &Document) -> Self {
        let source = elements(document.root(), "image")[0].attribute(("http://www.w3.org/1999/xlink", "href")).unwrap();
        Self::decode(&BASE64_STANDARD.decode(source.strip_prefix("data:image/png;base64,").unwrap()).unwrap())
    }
}
