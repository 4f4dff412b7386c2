//! `asymptotics`, the kinds of `guess`, and `sweep analyse`.

use serde_json::{Value, json};

use crate::common::Sandbox;

fn assert_within(figure: &Value, truth: f64, most: f64) {
    let [value, error] = ["value", "error"].map(|key| figure[key].as_f64().unwrap());
    assert!((value - truth).abs() <= error && error <= most, "{figure} for {truth}");
}

#[test]
fn an_estimate_holds_against_denisov_and_wachtels_formula() {
    let sandbox = Sandbox::new();
    sandbox.ok("turanga table -b quarter-plane --moves 'W N E SE S' --end start -s 0..200 -f bfile -o terms.b");
    let found = sandbox.json("turanga asymptotics terms.b -f json");
    assert_within(&found["rho"], 4.729031537980931, 1e-6);
    assert_within(&found["alpha"], -3.320191962134961, 1e-3);
    assert_eq!([&found["method"], &found["period"]], [&json!("estimate"), &json!(1)]);
    assert!(sandbox.ok("turanga asymptotics terms.b -f svg").contains(">Extrapolated ratios<"));
    sandbox.fails("turanga asymptotics terms.b --mod 10^9+7", 2, "residues have no asymptotics");
    sandbox.fails("head -n 14 terms.b | turanga asymptotics -", 1, "too few");
    sandbox.fails("head -n 5 terms.b | turanga asymptotics -", 2, "too few terms");
}

#[test]
fn a_guess_with_constant_coefficients_agrees_with_the_proven_recurrence() {
    let sandbox = Sandbox::new();
    for problem in ["-b 5", "-b 4x5 --start corner --piece king", "-b 6 --start a1 --end b3"] {
        let proven = sandbox.json(&format!("turanga recurrence {problem} -f json"));
        let guessed = sandbox.json(&format!("turanga table {problem} -s 0..120 -f data | turanga guess - -f json"));
        for key in ["order", "signature", "numerator", "denominator"] {
            assert_eq!(guessed[key], proven[key], "{problem}: {key}");
        }
    }
}

#[test]
fn a_sweep_is_analysed_in_every_format() {
    let sandbox = Sandbox::new();
    sandbox.write("spec.toml", "boards = 'half-line'\nmoves = '@sets'\nends = 'start'\nsteps = '0..80:2'");
    sandbox.write("sets", "Dyck_&_co: 1 -1\nup: 1\n");
    sandbox.ok("turanga sweep run spec.toml --dir out");
    let rows = sandbox.json("turanga sweep analyse out -f json");
    assert_eq!([&rows[0]["terms"], &rows[0]["algebraic"]], [&json!(41), &json!({"order": 2, "degree": 1})]);
    assert_eq!([&rows[0]["alpha"]["exact"], &rows[0]["note"]], ["-3/2", "a(n) is the row of index 2 n"]);
    assert_within(&rows[0]["constants"][0], std::f64::consts::PI.powf(-0.5), 1e-10);
    assert!(rows[1]["rho"].is_null() && rows[1]["note"].as_str().unwrap().contains("zeros"));
    assert!(sandbox.ok("turanga sweep analyse out -f csv").contains("\nDyck_&_co,41,1,1,2,2,2,1,4.0,0.0,x - 4,-1.5,"));
    let latex = sandbox.ok("turanga sweep analyse out -f latex");
    assert!(latex.contains(r"Dyck\_\&\_co & 41 & 1, 1 & 2, 2 & 2, 1 & $4$ & $-3/2$ & $0.564190$ \\"), "{latex}");
}

#[test]
fn an_empty_chart_is_never_written() {
    let sandbox = Sandbox::new();
    for (modulus, folder) in [("exact", "exact"), ("10^9+7", "residues")] {
        sandbox.write("spec.toml", format!("boards = 'quarter-plane'\nsteps = '0..20'\nmod = '{modulus}'"));
        sandbox.ok(&format!("turanga sweep run spec.toml --dir {folder}"));
    }
    assert_eq!(sandbox.ok("turanga sweep plot exact > /dev/null && ls exact/plots"), "counts.svg\n");
    sandbox.fails("turanga sweep plot residues", 2, "nothing to chart");
    assert!(sandbox.ok("turanga sweep analyse residues").contains("have no asymptotics"));
}
