//! The ways in which people write and paste a grid.

use super::sudoku::{drawn, first_of, plain, sudoku};

/// Checks that a puzzle written by `write` comes back as its solution written the same way.
#[track_caller]
fn check_form(set: &str, write: impl Fn(&str) -> String) {
    let [puzzle, solution] = first_of(set).map(|grid| write(&grid));
    let solved = sudoku(&[], &puzzle);
    assert_eq!((solved.status, solved.errors.as_str()), (0, ""), "{puzzle}");
    assert_eq!(solved.output, solution);
}

#[test]
fn rulers_of_all_kinds_are_kept() {
    for ruler in [
        "-".repeat(25),
        "|-------|-------|".into(),
        ".---.---.".into(),
        "├──┼──┤".into(),
    ] {
        check_form("9x9-minimal", |grid| {
            let draw_row = |index, row: Vec<String>| {
                let boxes: Vec<_> = row.chunks(3).map(|cells| cells.join(" ")).collect();
                let above = if index % 3 == 0 {
                    format!("{ruler}\n")
                } else {
                    String::new()
                };
                format!("{above}| {} |", boxes.join(" │ "))
            };
            format!("{}{ruler}\n", drawn(grid, draw_row)).repeat(2)
        });
    }
}

#[test]
fn titles_of_all_kinds_are_kept() {
    let titles = [
        "SUDOKU",
        "Easy",
        "1.",
        "No. 1234",
        "# 12",
        "2024-01-15",
        "2024-01-15 10:30:00",
        "数独 第1問",
    ];
    for set in ["4x4", "6x6", "16x16-newspaper"] {
        check_form(set, |grid| {
            titles
                .map(|title| format!("{title}\n{}", plain(grid)))
                .concat()
        });
    }
}

#[test]
fn a_spreadsheet_may_leave_its_blanks_empty() {
    for (set, separator) in [
        ("9x9-minimal", ","),
        ("4x4", ";"),
        ("16x16-newspaper", "\t"),
    ] {
        check_form(set, |grid| {
            drawn(grid, |_, row| row.join(separator).replace('-', ""))
        });
    }
    check_form("6x6", |grid| {
        drawn(grid, |_, row| {
            format!("\"{}\"", row.join("\",\"").replace('-', ""))
        })
    });
}

#[test]
fn other_ways_of_pasting_are_understood() {
    let set = "9x9-minimal";
    check_form(set, |grid| {
        drawn(grid, |_, row| {
            format!("  [{}],", row.join(", ").replace('-', "0"))
        })
    });
    check_form(set, |grid| {
        drawn(grid, |_, row| row.concat() + "\n").repeat(2)
    });
    check_form(set, |grid| plain(grid).repeat(2).replace('\n', "\r"));
    check_form(set, |grid| format!("{grid}  # rated 9.1\n"));
    check_form(set, |grid| {
        format!("```\n{}```\n", plain(grid).replace('-', "–"))
    });
    check_form("25x25", |grid| plain(grid).to_lowercase());
}

#[test]
fn two_digit_numbers_keep_their_columns() {
    let forms: [fn(String) -> String; 3] = [
        |cell| format!("{cell:<3}"),
        |cell| format!("|{cell:>2}"),
        |cell| format!("{cell:0>2} ").replace("0-", "00"),
    ];
    for form in forms {
        let decimal =
            |cell: String| u8::from_str_radix(&cell, 13).map_or(cell, |number| number.to_string());
        check_form("12x12", |grid| {
            drawn(grid, |_, row| {
                row.into_iter().map(decimal).map(form).collect()
            })
        });
    }
}

#[test]
fn any_symbol_may_stand_for_all_the_blanks() {
    for mark in ["x", "*", "?", "□", "!"] {
        check_form("9x9-minimal", |grid| plain(grid).replace('-', mark));
        check_form("9x9-minimal", |grid| {
            format!("{grid}\n").replace('-', mark).repeat(40)
        });
        check_form("16x16-newspaper", |grid| plain(grid).replace('-', mark));
    }
    let solved = sudoku(&[], "****\n34*2\n2*43\n4321\n****\n");
    assert_eq!(solved.output, "1234\n3412\n2143\n4321\n****\n");
}

#[test]
fn such_a_symbol_is_stray_if_it_is_not_the_only_blank() {
    let refused = sudoku(&[], "x2x4\nx4x2\nx1x3\n432-\n");
    assert!(
        refused.errors.contains("input:1: `x` in row 1, column 1"),
        "{}",
        refused.errors
    );
}

#[test]
fn a_frame_may_leave_its_blanks_as_spaces() {
    for width in [1, 3] {
        check_form("9x9-minimal", |grid| {
            drawn(grid, |_, row| {
                let boxes: Vec<_> = row.chunks(width).map(|cells| cells.join(" ")).collect();
                format!("| {} |\n+---+", boxes.join(" | ").replace('-', " "))
            })
        });
    }
    let padded = "| 1   2 | 3   4 |\n| 3   4 | 1   2 |\n| 2   1 | 4   3 |\n| 4   3 | 2   1 |\n";
    assert_eq!(sudoku(&["--count"], padded).output, "1\n");
}

#[test]
fn a_ruler_may_look_like_a_row_of_blanks() {
    for (blank, wall) in [("-", "|"), (".", "|"), ("0", ""), ("-", "")] {
        let ruler = ["---"; 3].join(wall) + "\n";
        check_form("9x9-minimal", |grid| {
            let rows = drawn(&grid.replace('-', blank), |index, row| {
                let boxes: Vec<_> = row.chunks(3).map(<[String]>::concat).collect();
                ruler.repeat(usize::from(index % 3 == 0)) + &boxes.join(wall)
            });
            format!("{rows}{ruler}")
        });
    }
    check_form("9x9-minimal", |grid| {
        format!("Wednesday\n---------\n{}", plain(grid))
    });
}

#[test]
fn program_text_around_a_list_of_lists_is_kept() {
    for (before, blank, after) in [("problem(1, ", "_", ")."), ("board = ", "0", "")] {
        check_form("9x9-minimal", |grid| {
            let rows = drawn(grid, |_, row| {
                format!("[{}],", row.join(",").replace('-', blank))
            });
            format!("{before}[{}]{after}\n", rows.trim_end_matches([',', '\n']))
        });
    }
}

#[test]
fn walls_may_be_exclamation_marks() {
    check_form("9x9-minimal", |grid| {
        drawn(&grid.replace('-', "."), |index, row| {
            let boxes: Vec<_> = row.chunks(3).map(<[String]>::concat).collect();
            "---!---!---\n".repeat(usize::from(index == 3 || index == 6)) + &boxes.join("!")
        })
    });
}

#[test]
fn a_table_may_have_labels_and_margins() {
    for (header, before, after) in [
        (",0,1,2,3,4,5,6,7,8\n", "N,", ""),
        ("0,1,2,3,4,5,6,7,8\n", "", ""),
        ("A,B,C,D,E,F,G,H,I\n", "", ""),
        ("", "N,", ""),
        ("", "", ","),
        ("Monday,,,,,,,,,,,\n,,,,,,,,,,,\n", ",", ",,"),
    ] {
        for blank in ["", "0"] {
            check_form("9x9-minimal", |grid| {
                let rows = drawn(grid, |index, row| {
                    let label = before.replace('N', &index.to_string());
                    label + &row.join(",").replace('-', blank) + after
                });
                format!("{header}{rows}")
            });
        }
    }
}

#[test]
fn json_may_be_on_one_line_or_indented() {
    for blank in ["null", "None", "NaN", "0"] {
        for separator in [", ", ",\n    "] {
            check_form("9x9-minimal", |grid| {
                let rows = drawn(grid, |_, row| row.concat());
                let list =
                    |row: &str| Vec::from_iter(row.split_inclusive(|_| true)).join(separator);
                let rows = Vec::from_iter(rows.lines().map(list)).join(&format!("]{separator}["));
                format!("{{\"grid\": [[{}]]}}\n", rows.replace('-', blank))
            });
        }
    }
}

#[test]
fn whole_numbers_may_be_written_as_floats() {
    let solved = sudoku(&[], ",,4.0,1.0\n,,2.0,\n,4.0,,\n3.0,2.0,,\n");
    assert_eq!(
        solved.output,
        "2,3,4.0,1.0\n4,1,2.0,3\n1,4.0,3,2\n3.0,2.0,1,4\n"
    );
    let numpy = "[[0. 0. 4. 1.]\n [0. 0. 2. 0.]\n [0. 4. 0. 0.]\n [3. 2. 0. 0.]]\n";
    assert_eq!(sudoku(&["--count"], numpy).output, "1\n");
}

#[test]
fn a_blank_first_row_is_a_row_under_a_number_and_above_another_grid() {
    let solved = sudoku(&[], "7\n----\n3412\n2143\n4321\n=====\n".repeat(2));
    assert_eq!(
        solved.output,
        "7\n1234\n3412\n2143\n4321\n=====\n".repeat(2)
    );
}

#[test]
fn utf16_is_read() {
    let [puzzle, solution] = first_of("4x4");
    let text = format!("\u{feff}{puzzle}");
    let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(sudoku(&[], bytes).output, solution);
}

#[test]
fn a_puzzle_with_odd_cells_is_not_taken_for_a_title() {
    let wide_digits = "１０２０".repeat(20);
    for (input, words) in [
        (format!("id,puzzle\n1,{wide_digits}３\n"), "input:2: `１`"),
        ("1,,,4\n,4,1,\n,n/a,4,\n4,,,1\n".into(), "line 3 has text"),
    ] {
        let refused = sudoku(&[], &input);
        assert!(
            refused.status == 2 && refused.errors.contains(words),
            "{}",
            refused.errors
        );
    }
}
