//! What the first release, commit 40b80a1, printed and returned for commands and formats that the manual
//! shows. Every later release must do the same.

#[test]
fn commands_print_what_they_did() {
    let sandbox = crate::common::Sandbox::new();
    let transcript = format!("\n{}", include_str!("transcript.txt").trim_end());
    let entries = Vec::from_iter(transcript.split("\n$ ").skip(1).map(|entry| format!("{entry}\n")));
    for (command, expected) in entries.iter().flat_map(|entry| entry.split_once('\n')) {
        let ran = sandbox.run(&format!("set +o pipefail; {command}"));
        let status = if ran.status == 0 { String::new() } else { format!("[status {}]\n", ran.status) };
        assert_eq!(ran.stdout + &status, expected, "{command}: {}", ran.stderr);
    }
    assert_eq!(entries.len(), 48);
}
