//! The real PARI/GP evaluates the forms that `recurrence` and `guess` print, far beyond the terms that found them.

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

/// Every second count is taken, modulo a prime or not, and numbered from the offset.
const GUESSED: [(&str, &str, i32); 4] = [
    ("--board infinite --end start", "", 0),
    ("--board infinite --end start", " --mod 1000000007", 1),
    ("--board quarter-plane --piece wazir --end start", "", -2),
    ("--board 5", "", 0),
];

/// Each is guessed as a differential and as an algebraic equation, from every so many counts.
const SERIES: [(&str, u32, &str, i32); 4] = [
    ("--board quarter-plane --moves NE,S,W --end start", 3, "", 0),
    ("--board quarter-plane --moves NE,S,W --end start", 1, " --mod 1000000007", 0),
    ("--board infinite --piece wazir --end x=0", 1, "", 2),
    ("--board 5", 1, "", 1),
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

    let terms = folder.path().join("terms.b");
    for (problem, modulus, offset) in GUESSED {
        let table = |last: u32| {
            turanga(format!("table {problem}{modulus} --steps 0..{}:2 --format bfile --offset {offset}", 2 * last))
        };
        std::fs::write(&terms, table(80)?)?;
        let guess = |form: &str| {
            let arguments = format!("guess{modulus} --format {form}");
            read(Command::new(&binary).args(arguments.split(' ')).arg(&terms))
        };
        let (form, further, last) = (guess("pari")?, table(200)?, offset + 200);
        let listed = gp(format!("{form}\nv = terms({last}); for(k = 1, #v, print(k - 1 + {offset}, \" \", v[k]))"))?;
        ensure!(listed.ends_with(&further), "{problem}{modulus}: the guess does not give the further terms in PARI");

        if form.contains("gf = ") {
            let difference = gp(format!("{form}\nprint(polcoef(gf + O(x^({last} + 1)), {last}) == a({last}))"))?;
            ensure!(difference.lines().last() == Some("1"), "{problem}: the guess has another generating function");
        }

        let oeis = guess("oeis")?;
        let sum = oeis.split("recurrence ").nth(1).and_then(|rest| rest.split(" =").next()).unwrap_or_default();
        let reduced = modulus.replace(" --mod ", " % ");
        let value = gp(format!("{form}\nn = {last}; print(({sum}){reduced})"))?;
        ensure!(value.lines().last() == Some("0"), "{problem}{modulus}: the OEIS form does not hold: {value}");
        println!("PARI/GP agrees on the guess for {problem}{modulus}");
    }

    for (problem, stride, modulus, offset) in SERIES {
        let table = |last: u32| {
            let steps = format!("0..{}:{stride}", stride * last);
            turanga(format!("table {problem}{modulus} --steps {steps} --format bfile --offset {offset}"))
        };
        std::fs::write(&terms, table(100)?)?;
        let further = table(150)?;
        let last = offset + 150;
        for kind in ["differential", "algebraic"] {
            let arguments = format!("guess{modulus} --kind {kind} --format pari");
            let form = read(Command::new(&binary).args(arguments.split(' ')).arg(&terms))?;
            let listed =
                gp(format!("{form}\nv = terms({last}); for(k = 1, #v, print(k - 1 + {offset}, \" \", v[k]))"))?;
            ensure!(listed.ends_with(&further), "{problem}{modulus}: the {kind} equation gives other terms in PARI");
            println!("PARI/GP agrees on the {kind} equation for {problem}{modulus}");
        }
    }
    Ok(())
}
