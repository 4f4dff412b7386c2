//! The module `verse`. The classical results are those of G. S. S. Murthy, Resonance 25(8), 2020.
#![cfg(feature = "verse")]

use std::ops::ControlFlow::{Break, Continue};

use turanga::tour::Tour;
use turanga::verse::{Example, Figure, Matching, Pattern, Script, Solutions, Verse};
use turanga::{Board, ErrorKind};

fn example(name: &str) -> Example {
    Example::named(name).unwrap()
}

#[test]
fn a_verse_is_read_and_written_in_any_script() {
    let text = format!("Paduka Sahasram\n\n{}\n(Chapter 30)", example("desika").texts()[0]);
    let verse = Verse::read(text, &"4x8".parse().unwrap(), None).unwrap();
    assert_eq!((verse.script(), verse.title()), (Script::DEVANAGARI, Some("Paduka Sahasram")));
    assert_eq!(verse.source(), Some("(Chapter 30)"));
    let first_in = |script| verse.in_script(script).unwrap().syllables().next().unwrap();
    assert_eq!([Script::IAST, Script::LOOSE, "kannada".parse().unwrap()].map(first_in), ["sthi", "sthi", "ಸ್ಥಿ"]);
    assert_eq!((verse.at(2, 1).as_deref(), verse.at(4, 0)), (Some("त्पा"), None));
    assert_eq!(verse.in_script(Script::ENGLISH).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert!(verse.along(&Tour::named("rudrata").unwrap()).unwrap().to_string().starts_with("स्थितासमयराजत्पा\n"));
}

#[test]
fn the_examples_are_solved() {
    assert_eq!(Vec::from_iter(Example::all().map(Example::name)), ["desika", "rudrata", "ratnakara"]);
    assert!(example("rudrata").source().contains("Kavyalankara"));
    for (name, tour, mismatches) in [("desika", "rudrata", 0), ("ratnakara", "ratnakara", 3)] {
        let solutions = example(name).board().solve(&example(name).reading(), "sound".parse().unwrap()).unwrap();
        assert!(solutions.is_complete() && solutions.is_exact() == (mismatches == 0));
        let fit = solutions.traditional().unwrap();
        assert_eq!((solutions.fewest_mismatches(), fit.mismatches().len()), (mismatches, mismatches));
        assert!(Some(fit.tour()) == Tour::named(tour).as_ref() && solutions.tours().any(|other| other == fit));
    }
}

#[test]
fn a_mismatch_names_both_syllables() {
    let ring = Board::mask("...\n.#.\n...").unwrap();
    let verse = |text| Verse::read(text, &ring, Some(Script::IAST)).unwrap();
    let solutions =
        verse("ka gha cha ca kha ga ja ṅa").solve(&verse("ka kha ga gha ṅa ca cha jī"), Matching::Exact).unwrap();
    let fit = solutions.tours().next().unwrap();
    let found: Vec<_> = fit.mismatches().iter().map(|at| (at.step(), at.board(), at.verse())).collect();
    assert_eq!((fit.tour().to_string().as_str(), &found[..]), ("1 4 7\n6 # 2\n3 8 5\n", &[(8, "ja", "jī")][..]));
}

#[test]
fn a_search_reports_its_progress_and_can_be_cancelled() {
    let verse: Verse = "ना".repeat(32).parse().unwrap();
    let mut shares = Vec::new();
    let watch = |share| {
        shares.push(share);
        Continue(())
    };
    let count = verse.solve_with_progress(&verse, Matching::Sound, watch).unwrap().tours().len();
    assert!(count == 62176 && count < Solutions::MAX_TOURS);
    assert!(shares.len() > 1 && shares.is_sorted() && shares.iter().all(|share| (0.0..=1.0).contains(share)));

    let once_tours_are_found = |share| if share > 0.0 { Break(()) } else { Continue(()) };
    let error = verse.solve_with_progress(&verse, Matching::Sound, once_tours_are_found).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
}

#[test]
fn figures_have_patterns() {
    assert_eq!(example("rudrata").board().figures(Matching::Sound), Ok(Vec::from_iter(Figure::all().last())));
    let zigzag: Figure = "gomutrika".parse().unwrap();
    assert!(zigzag.description().contains("zigzag"));
    assert!(zigzag.is_defined_on(&"4x11".parse().unwrap()) && !zigzag.is_defined_on(&"5".parse().unwrap()));
    // Bharavi, Kiratarjuniya 15.12, with its last syllable changed.
    let verse: Verse = "नासुरोऽयं न वा नागो धरसंस्थो न राक्षसः । ना सुखोऽयं नवाभोगो धरणिस्थो हि राजपः ॥".parse().unwrap();
    let near = &verse.near_misses(Matching::Sound).unwrap()[0];
    assert_eq!((near.figure(), near.pairs()), (zigzag, &[(16, 32)][..]));
    // Eight syllables of the second half repeat those of the first.
    assert_eq!(Vec::from_iter(zigzag.patterns().iter().map(Pattern::groups)), [24, 24]);
    let pattern = Pattern::of(&Tour::named("rudrata").unwrap());
    assert_eq!(
        (pattern.size(), pattern.groups(), pattern.group(0, 0), pattern.group(4, 0)),
        ((4, 8), 4, Some(0), None)
    );
}
