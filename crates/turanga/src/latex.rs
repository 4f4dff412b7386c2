//! The matrix of a board's classes in LaTeX.

use turanga_core::bail;

use crate::{Classes, Result};

/// A wider matrix fits on no page, even scaled down.
const MAX_CLASSES: usize = 128;

/// The transition matrix of a board's [`Classes`] as a displayed LaTeX formula, which needs no package. Fails past 128
/// classes.
///
/// ```
/// use turanga::{Board, Classes, Problem};
///
/// let classes = Classes::new(&Problem::builder(Board::square(5)?).build()?)?;
/// assert!(turanga::text::latex_matrix(&classes)?.contains(r"8 & 0 & 2 & 0 & 0 \\"));
/// # Ok::<(), turanga::Error>(())
/// ```
pub fn latex_matrix(classes: &Classes) -> Result<String> {
    let size = classes.sizes().len();
    if size > MAX_CLASSES {
        bail!(
            TooLarge,
            "{size} classes are over the limit of {MAX_CLASSES} for a matrix in LaTeX; choose another format"
        );
    }
    let mut matrix = vec![vec![0; size]; size];
    for transition in classes.transitions() {
        matrix[transition.to][transition.from] = transition.moves;
    }
    let rows = matrix.iter().map(|row| Vec::from_iter(row.iter().map(u64::to_string)).join(" & "));
    let rows = Vec::from_iter(rows).join(" \\\\\n");
    let columns = "r".repeat(size);
    // An array has no limit on its columns, where a pmatrix stops at ten.
    Ok(format!(
        r"% Row i, column j holds the moves from one square of class j into class i.
\[ A = \left( \begin{{array}}{{{columns}}}
{rows}
\end{{array}} \right) \]
"
    ))
}
