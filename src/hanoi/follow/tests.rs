use super::{Breach, Doubt, Evidence, IllegalMove, MoveReader, Start, Towers};
use crate::hanoi::Rod;

fn after(dialogue: &str, moves: &[(i64, i64)]) -> Towers {
    let mut transcript = dialogue.to_owned();
    for (from, to) in moves {
        transcript += &format!("move disc on rod {from} to rod {to}\n");
    }
    MoveReader::default().follow(transcript.as_bytes()).unwrap()
}

fn start(dialogue: &str) -> Result<Start, Doubt> {
    Start::told_by(dialogue.as_bytes())
}

#[test]
fn an_answer_belongs_to_its_question_in_any_order_and_on_any_line() {
    let dialogues = [
        "Number of discs (<16): 3\nSource rod (1,2,3): 2\n",
        "Source rod (1,2,3): 2\nNumber of discs (<16): 3\n",
        "Number of discs (<16): 3 2 1 y 0\nSource rod (1,2,3): Destination rod (1,2,3): ",
        "Your age: 9\nNUMBER OF DISCS? 99\nNo.\nNumber of discs? 3\nSource rod: 2\n",
        "Number of discs: 3\nSource rod: 2\nTo: 2\nNot the source rod.\nTo: 1\n",
    ];

    let source = Rod::Middle;
    for dialogue in dialogues {
        let expected = Ok(Start { discs: 3, source });
        assert_eq!(start(dialogue), expected, "{dialogue}");
    }
}

#[test]
fn other_questions_leave_the_start_in_doubt() {
    assert_eq!(start("From: 1\nHow many: 3\n"), Err(Doubt::NotAsked));

    let one_between = "Number of discs: 3 1 2\nDestination rod: Source rod: ";
    assert_eq!(start(one_between), Err(Doubt::NotAnswered));
}

#[test]
fn a_doubtful_start_gives_no_verdict_on_legal_moves() {
    let towers = after("To: 1\nHow many: 2\n", &[(3, 2), (3, 1), (2, 1)]);

    assert_eq!(towers.illegal, None);
    assert_eq!(towers.doubt, Some(Doubt::NotAsked));
    assert_eq!(towers.rods, [vec![2, 1], vec![], vec![]]);
}

#[test]
fn a_move_to_any_rod_that_is_not_there_is_illegal() {
    for rod in [0, 4, -1, 12] {
        let towers = after("", &[(1, 2), (1, rod), (2, 3)]);

        let expected = IllegalMove {
            breach: Breach::NoSuchRod(rod),
            evidence: Evidence::Printed(28),
        };
        assert_eq!(towers.illegal, Some(expected));
        assert_eq!(towers.moves, Some(1));
    }
}

#[test]
fn a_sure_start_finds_a_first_move_from_the_wrong_rod() {
    let towers = after("Number of discs: 2\nSource rod: 1\n", &[(2, 3)]);

    assert_eq!(
        towers.illegal.unwrap().breach,
        Breach::EmptyRod(Rod::Middle)
    );
}

#[test]
fn asking_again_starts_another_puzzle() {
    let questions = "Number of discs: 1\nSource rod: 1\n";
    let first_round = format!("{questions}move disc on rod 1 to rod 3\n");
    let towers = after(&(first_round + questions), &[(1, 2)]);

    assert_eq!(towers.illegal, None);
    assert_eq!(towers.rods, [vec![], vec![1], vec![]]);
}

#[test]
fn a_reader_that_has_read_before_gives_what_a_new_one_does() {
    let questions = "Number of discs: 2\nSource rod: 1\n";
    let moves = "move disc on rod 1 to rod 2\nmove disc on rod 1 to rod 3\n";
    let transcripts = [
        format!("{questions}{moves}{questions}{moves}move disc on rod 2 to rod 31\n"),
        format!("{questions}{moves}").replace("discs: 2", "discs: 3"),
    ];

    // Forward a byte at a time, then back, then on to another run.
    let mut reader = MoveReader::default();
    for transcript in transcripts.iter().map(String::as_bytes) {
        let ends = 0..=transcript.len();
        for end in ends.clone().chain(ends.rev()).chain([transcript.len()]) {
            let printed = &transcript[..end];
            let afresh = MoveReader::default().follow(printed);
            assert_eq!(reader.follow(printed), afresh, "at {end}");
        }
        assert_eq!(reader.follow(transcript).unwrap().moves, Some(2));
    }
}
