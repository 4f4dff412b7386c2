//! A web page on which the knight walks a board of syllables while the verse that it reads appears.

use crate::surface::escape;
use crate::tour::TourPicture;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// One self-contained HTML file, with play, pause and step. Without scripts it shows the whole tour and verse.
#[derive(Clone, Copy, Debug)]
pub struct VersePage<'a> {
    /// The board and the tour.
    pub picture: TourPicture<'a>,
    /// A syllable for each step of the path.
    pub verse: &'a [String],
    /// Paragraphs to go below.
    pub notes: &'a [String],
}

impl VersePage<'_> {
    /// The whole page.
    pub fn html(&self) -> String {
        let TourPicture { title, squares, path, .. } = self.picture;
        let board = TourPicture { title: "", subtitle: "", ..self.picture }.svg();
        let item = |(&(row, column), syllable): (&(usize, usize), &String)| {
            let is_marked = squares.at(row, column).as_ref().is_some_and(|label| label.is_marked);
            format!("<li{}>{}</li>", if is_marked { r#" class="marked""# } else { "" }, escape(syllable))
        };
        let syllables: String = path.iter().zip(self.verse).map(item).collect();
        let notes: String = self.notes.iter().map(|note| format!("<p>{}</p>\n", escape(note))).collect();
        let (title, columns) = (escape(title), squares.shape().1);
        format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{STYLE}</style>
<main>
<h1>{title}</h1>
{board}<nav hidden>
<button id="play">Play</button>
<button id="back">Back</button>
<button id="step">Step</button>
<button id="restart">Restart</button>
<output></output>
</nav>
<ol id="verse" translate="no" style="--columns: {columns}">{syllables}</ol>
{notes}</main>
<script type="module">
{SCRIPT}</script>
</html>
"#
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grid;
    use crate::tour::Label;

    #[test]
    fn text_never_becomes_markup() {
        let text = "</svg><b>&";
        let squares = Grid::from_fn(1, 1, |_, _| Some(Label { text: text.into(), ..Label::default() }));
        let picture = TourPicture { title: text, subtitle: "", squares: &squares, path: &[(0, 0)], is_closed: false };
        let html = VersePage { picture, verse: &[text.into()], notes: &[text.into()] }.html();
        assert!(!html.contains("<b>"));
        // The title twice, the square, the verse and the note.
        assert_eq!(html.matches("&lt;/svg&gt;&lt;b&gt;&amp;").count(), 5);
    }
}
