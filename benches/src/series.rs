//! The accuracy of `asymptotics` against Denisov and Wachtel's formula, and the speed of the analysis of series.

use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::harness::{self, Bench, heading, verdict};

const MODELS: &str = include_str!("../../examples/quarter-plane.toml");
const COMPASS: [(&str, [i32; 2]); 8] = [
    ("N", [0, 1]),
    ("NE", [1, 1]),
    ("E", [1, 0]),
    ("SE", [1, -1]),
    ("S", [0, -1]),
    ("SW", [-1, -1]),
    ("W", [-1, 0]),
    ("NW", [-1, 1]),
];
/// Random step sets with weights and longer steps, on which no constant of the estimates was tuned.
const OTHER_MODELS: usize = 24;

/// A step and its weight.
type Step = ([i32; 2], u32);

pub fn run(bench: &Bench) -> Result<()> {
    accuracy(bench)?;
    speed(bench)
}

fn accuracy(bench: &Bench) -> Result<()> {
    heading(
        "Asymptotics of excursions in the quarter plane",
        "Models | Steps | With figures | Alpha within 1e-3 | False errors | Largest share of an error used | Target",
    );
    let of_name = |name: &str| {
        let named = COMPASS.iter().filter(|(point, _)| name.split(' ').any(|word| word == *point));
        Vec::from_iter(named.map(|&(_, step)| (step, 1)))
    };
    let spec = MODELS.replace("steps = \"0..400\"", "steps = \"0..600\"\nends = \"start\"");
    let small = Score::of(&analyse(bench, "excursions", &spec)?, of_name)?;
    let target = verdict("none false, 70 within", small.false_errors == 0 && small.close >= 70);
    println!("| The 74 with small steps | 600 | {} | {target} |", small.cells());

    let mut rng = fastrand::Rng::with_seed(1);
    let models = Vec::from_iter((0..OTHER_MODELS).map(|_| random_model(&mut rng)));
    let line = |(number, model): (usize, &Vec<Step>)| {
        let steps = Vec::from_iter(model.iter().map(|([x, y], weight)| format!("{x},{y}:{weight}")));
        format!("'m{number}: {}',", steps.join(" "))
    };
    let lines = String::from_iter(models.iter().enumerate().map(line));
    let spec =
        format!("boards = 'quarter-plane'\nmoves = '@m'\nends = 'start'\nsteps = '0..300'\n[step_sets]\nm = [{lines}]");
    let of_number = |name: &str| name[1..].parse().map_or(Vec::new(), |number: usize| models[number].clone());
    let other = Score::of(&analyse(bench, "others", &spec)?, of_number)?;
    let target = verdict("none false", other.false_errors == 0);
    println!("| {OTHER_MODELS} with weights and longer steps | 300 | {} | {target} |", other.cells());
    Ok(())
}

/// The four unit steps, so that it can return, and two more.
fn random_model(rng: &mut fastrand::Rng) -> Vec<Step> {
    let mut steps = vec![[0, 1], [1, 0], [0, -1], [-1, 0]];
    while steps.len() < 6 {
        let step = [rng.i32(-2..=2), rng.i32(-1..=1)];
        if step != [0, 0] && !steps.contains(&step) {
            steps.push(step);
        }
    }
    steps.into_iter().map(|step| (step, rng.u32(1..4))).collect()
}

/// Runs a spec, and gives its analysis as CSV.
fn analyse(bench: &Bench, name: &str, spec: &str) -> Result<String> {
    fs::write(bench.scratch.path().join(format!("{name}.toml")), spec)?;
    bench.once(&format!("sweep run {name}.toml --dir {name}"))?;
    bench.once(&format!("sweep analyse {name} --format csv"))?.output()
}

#[derive(Default)]
struct Score {
    answered: usize,
    close: usize,
    false_errors: usize,
    largest_share: f64,
}

impl Score {
    fn of(csv: &str, steps: impl Fn(&str) -> Vec<Step>) -> Result<Self> {
        let mut rows = csv.lines().map(|line| Vec::from_iter(line.split(',')));
        let names = rows.next().context("the table has a header")?;
        let mut score = Self::default();
        for row in rows {
            let cell = |name: &str| row[names.iter().position(|&column| column == name)?].parse::<f64>().ok();
            let cells = ["rho", "rho_error", "alpha", "alpha_error"].map(cell);
            let [Some(rho), Some(rho_error), Some(alpha), Some(alpha_error)] = cells else { continue };
            let [true_rho, true_alpha] = denisov_wachtel(&steps(row[0]));
            // The formula is rounded too.
            let share = |value: f64, truth: f64, error: f64| (value - truth).abs() / (error + 1e-13 * truth.abs());
            let share = share(rho, true_rho, rho_error).max(share(alpha, true_alpha, alpha_error));
            score.answered += 1;
            score.close += usize::from(alpha_error <= 1e-3);
            score.false_errors += usize::from(share > 1.0);
            score.largest_share = score.largest_share.max(share);
        }
        Ok(score)
    }

    fn cells(&self) -> String {
        format!("{} | {} | {} | {:.2}", self.answered, self.close, self.false_errors, self.largest_share)
    }
}

/// rho is the least value of the step polynomial, and alpha is -1 - pi / arccos(-c), for the steps' correlation there.
fn denisov_wachtel(steps: &[Step]) -> [f64; 2] {
    let moment = |[u, v]: [f64; 2], i: i32, j: i32| {
        let term = |&(step, weight): &Step| {
            let [x, y] = step.map(f64::from);
            f64::from(weight) * (u * x + v * y).exp() * x.powi(i) * y.powi(j)
        };
        steps.iter().map(term).sum::<f64>()
    };
    let newton = |at: [f64; 2], _| {
        let [x, y, xx, xy, yy] = [(1, 0), (0, 1), (2, 0), (1, 1), (0, 2)].map(|(i, j)| moment(at, i, j));
        let determinant = xx * yy - xy * xy;
        [at[0] - (yy * x - xy * y) / determinant, at[1] - (xx * y - xy * x) / determinant]
    };
    let least = (0..50).fold([0.0; 2], newton);
    let correlation = moment(least, 1, 1) / (moment(least, 2, 0) * moment(least, 0, 2)).sqrt();
    [moment(least, 0, 0), -1.0 - std::f64::consts::PI / (-correlation).acos()]
}

fn speed(bench: &Bench) -> Result<()> {
    heading("The analysis of series", "Job | Time | Memory | Beside it | Target");
    let save = |name: &str, problem: &str| {
        let line = bench.once(&format!("table --board quarter-plane {problem} --format data"))?.output()?;
        fs::write(bench.scratch.path().join(name), &line)?;
        anyhow::Ok(line)
    };
    for (kind, moves) in [("with a recurrence", "N_NE_SE_S_SW_NW"), ("with none", "N_E_SE_S_W")] {
        save("terms", &format!("--moves {moves} --steps 0..999"))?;
        let run = bench.turanga("asymptotics terms --format json")?;
        let target = verdict("2 s", run.seconds < 2.0);
        println!(
            "| `asymptotics` on 1000 terms {kind} | {:.2} s | {:.0} MB | | {target} |",
            run.seconds, run.megabytes
        );
    }

    fs::write(bench.scratch.path().join("models.toml"), MODELS)?;
    bench.once("sweep run models.toml --dir models")?;
    let run = bench.once("sweep analyse models --format csv")?;
    let found = run.output()?.lines().skip(1).filter(|line| line.split(',').nth(2) != Some("")).count();
    let target = verdict("30 s, and 23", run.seconds < 30.0 && found == 23);
    println!(
        "| `sweep analyse` on the 79 models | {:.1} s | {:.0} MB | {found} recurrences | {target} |",
        run.seconds, run.megabytes
    );

    let terms = save("gessel", "--moves NE_E_SW_W --steps 0..300")?;
    let ours = bench.turanga("guess gessel --kind algebraic")?;
    ensure!(ours.output()?.contains("order    8\ndegree   9\n"), "Gessel's walks have another equation");
    let mut beside = "PARI/GP is not installed |".to_owned();
    if Command::new("gp").arg("--version").stdin(Stdio::null()).output().is_ok() {
        let script = bench.scratch.path().join("gessel.gp");
        fs::write(&script, format!("print(poldegree(seralgdep(Ser([{}], 't), 8, 9)))\nquit\n", terms.trim()))?;
        let theirs = bench.median(|| harness::run(Command::new("gp").args(["-q", "-f", "-s", "256M"]).arg(&script)))?;
        ensure!(theirs.output()?.trim() == "8", "PARI finds no equation");
        let target = verdict("as fast", ours.seconds <= theirs.seconds);
        beside = format!("{:.3} s for `seralgdep`, given the degrees | {target}", theirs.seconds);
    }
    println!(
        "| An algebraic guess from Gessel's 301 terms | {:.3} s | {:.0} MB | {beside} |",
        ours.seconds, ours.megabytes
    );
    Ok(())
}
