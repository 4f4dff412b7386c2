//! The real PARI/GP evaluates the forms that `turanga recurrence` prints, far beyond the terms that found them.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell::{read, release_binary};
use crate::system;

const STEPS: u32 = 700;

const PROBLEMS: [&str; 8] = [
    "--board 5",
    "--board 1",
    "--board 3 --start corner --end centre",
    "--board 8 --start a1 --end h8",
    "--board 4x7 --start all --piece king --cumulative",
    "--board 5 --wrap torus --start all --end start",
    "--board 6 --piece queen --start corner",
    "--board 31",
];

pub fn run() -> Result<()> {
    if !system::has_program("gp") {
        system::install(&["pari-gp"], "This check needs PARI/GP", "see pari.math.u-bordeaux.fr")?;
    }
    let (binary, folder) = (release_binary()?, tempfile::tempdir()?);
    let turanga = |arguments: String| read(Command::new(&binary).args(arguments.split(' ')));
    let gp = |program: String| {
        let script = folder.path().join("check.gp");
        std::fs::write(&script, program + "\nquit\n")?;
        read(Command::new("gp").args(["-q", "-f", "-s", "256M"]).arg(script).stdin(std::process::Stdio::null()))
    };
    for problem in PROBLEMS {
        let table = turanga(format!("table {problem} --steps 0..{STEPS} --method stencil --format bfile"))?;
        let form = turanga(format!("recurrence {problem} --format pari"))?;
        let by_series =
            gp(format!("{form}\ns = gf + O(x^{STEPS} * x); for(n = 0, {STEPS}, print(n, \" \", polcoeff(s, n)))"))?;
        ensure!(
            by_series.ends_with(&table),
            "{problem}: PARI's series of the generating function differs from the stencil"
        );
        let by_function = gp(format!("{form}\nprint({STEPS}, \" \", a({STEPS}))"))?;
        ensure!(
            by_function.lines().last() == table.lines().last(),
            "{problem}: PARI's a({STEPS}) differs from the stencil"
        );

        let oeis = turanga(format!("recurrence {problem} --format oeis"))?;
        let formula =
            oeis.lines().find_map(|line| line.strip_prefix("G.f.: ")).unwrap_or_default().trim_end_matches('.');
        let difference = gp(format!("{form}\nprint(gf - ({formula}))"))?;
        ensure!(difference.lines().last() == Some("0"), "{problem}: the OEIS form is another function: {difference}");
        println!("PARI/GP agrees on {problem}");
    }
    Ok(())
}
