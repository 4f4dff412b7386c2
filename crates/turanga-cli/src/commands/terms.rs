//! The flags that give a sequence's terms.

use std::path::PathBuf;

use turanga::BigUint;
use turanga::guess::Terms;
use turanga::text::parse_number;

use crate::failure::Outcome;
use crate::input;

#[derive(clap::Args)]
pub struct TermsArguments {
    /// A b-file, an OEIS record, pairs of index and term, or a list of integers or fractions; - is standard input
    file: PathBuf,

    /// Give the first term the index K [default: as the file numbers it, or 0]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    pub offset: Option<i32>,

    /// The terms are known only modulo this prime, such as 10^9+7
    #[arg(long = "mod", value_name = "P", value_parser = parse_number, allow_hyphen_values = true)]
    pub modulus: Option<BigUint>,
}

impl TermsArguments {
    pub fn read(&self) -> Outcome<Terms> {
        let name = Some(self.file.display().to_string()).filter(|name| name != "-");
        let terms = Terms::read(input::read(&self.file)?);
        let mut terms = terms.map_err(|cause| cause.context(name.as_deref().unwrap_or("standard input")))?;
        if let Some(offset) = self.offset {
            terms = terms.with_first(offset);
        }
        if let Some(prime) = &self.modulus {
            terms = terms.modulo(prime.clone())?;
        }
        Ok(terms)
    }
}
