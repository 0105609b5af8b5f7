//! The check `hanoi`, and the rubric that is made of it.

use crate::sandbox::{Sandbox, project, text};

fn hanoi() -> String {
    text(project("asm/hanoi.pep"))
}

fn changed(old: &str, new: &str) -> String {
    let program = hanoi();
    assert!(program.contains(old), "{old}");
    program.replace(old, new)
}

/// The points for the case, the moves, the rods, the total, all together and the layout.
fn points(program: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", text(project("asm/hanoi-rubric.toml")));
    sandbox.write("p.pep", program);
    let sheet = sandbox.run("test s.toml p.pep --csv -").out;
    let row = sheet.lines().nth(1).unwrap();
    row.split(',').skip(3).collect::<Vec<_>>().join(",")
}

#[test]
fn wording_costs_nothing_and_the_vertical_layout_earns_more() {
    let reworded = changed("\"move disc on rod ", "\"Move disk from peg ");
    assert_eq!(points(&reworded), "0,20,15,10,5,10");
}

#[test]
fn a_recursive_solution_earns_full_marks() {
    assert_eq!(
        points(&text(project("fixtures/hanoi/recursive.pep"))),
        "0,20,15,10,5,0"
    );
}

#[test]
fn moves_rods_and_total_earn_their_points_apart() {
    assert_eq!(
        points(&changed("\"move disc on rod ", "\"move disc on rod 1")),
        "0,0,15,10,0,10"
    );
    assert_eq!(
        points(&changed("\"After move ", "\"After move 1")),
        "0,20,0,10,0,0"
    );
    assert_eq!(
        points(&changed("\"Total moves: ", "\"Total moves: 1")),
        "0,20,15,0,0,10"
    );
    assert_eq!(points("STOP\n.END\n"), "0,0,0,0,0,0");
}

#[test]
fn the_check_compares_as_the_top_of_the_specification_says() {
    let passes = |keys: &str, program: &str| {
        let sandbox = Sandbox::new();
        sandbox.write(
            "s.toml",
            format!("{keys}\n[[check]]\nhanoi = 'either'\nhanoi-part = 'total'"),
        );
        sandbox.write("p.pep", program);
        sandbox.run("test s.toml p.pep").code == 0
    };
    let capital = changed("Total moves: ", "Total Moves: ");
    let reworded = changed("Total moves: ", "Total Moves = ");

    assert!(!passes("", &capital));
    assert!(passes("ignore = ['case']", &capital));
    assert!(!passes("ignore = ['case']", &reworded));
    assert!(passes("match = 'numbers'", &reworded));
}
