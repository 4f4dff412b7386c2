//! `turanga verse solve`, and `example`, which solves a built-in pair.

use std::path::PathBuf;

use turanga::text::suggestion;
use turanga::verse::{Example, Matching, Script};

use super::given;
use super::report::Report;
use super::sheet::Format;
use crate::failure::{Failure, Outcome, refuse};
use crate::output::OutputArguments;

const TERMS_HELP: &str = "A tour fits if it spells the second verse. A mismatch is a step at which it lands on another \
                          syllable. A tour doubles if it can be joined to a shifted, turned or mirrored copy of \
                          itself, to make a tour of a board twice the size.";

#[derive(clap::Args)]
#[command(after_help = format!("{TERMS_HELP} If no tour fits, the exit status is 1."))]
pub struct Arguments {
    /// A file with the verse on the board, - for standard input, or a built-in name: desika, rudrata or ratnakara
    board_file: PathBuf,

    /// The second verse, which the knight is to spell: a file, -, or a built-in name
    reading_file: PathBuf,

    #[command(flatten)]
    board: given::BoardArguments,

    #[arg(long, value_name = "NAME[,NAME]", value_delimiter = ',')]
    #[arg(help = format!("{}. Give two names if the verses differ", given::SCRIPT_HELP))]
    script: Vec<Script>,

    #[arg(long = "match", value_name = "sound|exact", default_value = "sound", help = given::MATCH_HELP)]
    matching: Matching,

    #[command(flatten)]
    output: OutputArguments<Format>,

    /// The script of the output, such as iast or kannada [default: that of each verse]
    #[arg(long, value_name = "SCRIPT", help_heading = "Output")]
    to: Option<Script>,

    /// How many tours to list [default: 4 as text, 100 as JSON or on a page]
    #[arg(long, value_name = "N", help_heading = "Output")]
    show: Option<usize>,
}

#[derive(clap::Args)]
#[command(after_help = format!("{TERMS_HELP} The meanings are a language model's paraphrase of translations."))]
pub struct ExampleArguments {
    /// The poet: desika, rudrata or ratnakara
    #[arg(default_value = "desika")]
    name: String,

    /// The script of the verses and the board, such as iast or kannada
    #[arg(long, value_name = "SCRIPT", default_value = "devanagari")]
    to: Script,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (format, board) = (arguments.output.format()?, arguments.board.board()?);
    let Arguments { board_file, reading_file, script: scripts, show, .. } = arguments;
    if scripts.len() > 2 {
        refuse!("--script takes one name for both verses, or one for each, not {}", scripts.len());
    }
    if show.is_some() && format == Format::Svg {
        refuse!("a picture shows one tour; drop --show, or draw another with `turanga verse read --tour FILE`");
    }
    if *show == Some(0) && format == Format::Html {
        refuse!("a page shows at least one tour; give --show 1 or more");
    }
    if [board_file, reading_file].iter().all(|path| path.as_os_str() == "-") {
        refuse!("standard input holds only one verse; put the other in a file");
    }
    let first = given::verse(board_file, &board, scripts.first().copied(), given::first_text)?;
    let second = given::verse(reading_file, &board, scripts.last().copied(), given::second_text)?;

    let out = arguments.output.open()?;
    let mut solutions = first.solve(&second, arguments.matching)?;
    if let Some(to) = arguments.to {
        solutions = solutions.in_script(to)?;
        given::note_lost_letters(&[&first, &second], to);
    }
    Report { solutions: &solutions, example: None, show: *show }.write(out, format)?;
    if solutions.is_exact() { Ok(()) } else { Err(Failure::No("no tour reads the second verse off the first".into())) }
}

pub fn example(ExampleArguments { name, to, output }: &ExampleArguments) -> Outcome {
    let Some(example) = Example::named(name) else {
        let names: Vec<_> = Example::all().map(Example::name).collect();
        refuse!("`{name}` is not an example{}; write one of {}", suggestion(name, names.clone()), names.join(", "));
    };
    let format = output.format()?;
    let solutions = example.board().solve(&example.reading(), Matching::Sound)?.in_script(*to)?;
    Report { solutions: &solutions, example: Some(example), show: None }.write(output.open()?, format)
}
